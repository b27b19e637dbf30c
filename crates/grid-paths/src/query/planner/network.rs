//! Many pairs of places: the cost of each, the cheapest network that joins them, and its corridors.

use std::collections::HashSet;
use std::sync::OnceLock;
use std::sync::atomic::{AtomicUsize, Ordering};

use grid_core::internal::{for_each, push, require};
use grid_core::{Error, Grid, Shape};
use petgraph::unionfind::UnionFind;

use super::route::Route;
use super::state::Planner;
use crate::index::obstacle_map::ObstacleMap;
use crate::model::ends::{EndSets, KeptEnds};
use crate::model::places::Places;
use crate::model::problem::{Problem, StopAt};
use crate::model::sources::{KeptSources, Source};

use crate::solve::least_cost;
use crate::solve::least_cost::PartialCosts;
use crate::solve::scratch::Scratch;
use crate::solve::zones::Zones;

/// Searches run side by side only while their cells add up to fewer than this, which is about 2 GiB.
const CELLS_AT_ONCE: usize = 1 << 28;

/// A route from one of some [`Places`] to another.
#[derive(Clone, Debug, PartialEq)]
#[cfg_attr(any(test, feature = "serde"), derive(serde::Serialize, serde::Deserialize))]
#[non_exhaustive]
pub struct Link {
    /// The position of the place that it starts in.
    pub from: usize,
    /// The position of the place that it ends in.
    pub to: usize,
    /// The cheapest between them.
    pub route: Route,
}

/// Many pairs of places. No place may have starting costs, and these refuse a floor with
/// [grace](Self::grace), which would give each pair a map of its own.
impl Planner {
    /// The least cost from each of the `starts` to each of the `goals`: a row for each start, with
    /// infinity where there is no route. It takes one search for each row.
    ///
    /// ```
    /// use grid_paths::{Cell, Places, Planner, Shape, Terrain};
    ///
    /// let towns = Places::from_cells(&[0, 2, 7].map(|col| Cell::new(0, col)))?;
    /// let planner = Planner::new(Terrain::open(Shape::new(4, 8)?));
    /// assert_eq!(planner.cost_matrix(&towns, &towns)?.view().row(0), [0.0, 2.0, 7.0]);
    ///
    /// let roads = planner.spanning_tree(&towns)?;
    /// assert_eq!(Vec::from_iter(roads.iter().map(|road| (road.from, road.to))), [(0, 1), (1, 2)]);
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn cost_matrix(&self, starts: &Places, goals: &Places) -> Result<Grid<f64>, Error> {
        let all = |_| Ok(goals.sources().into());
        let rows = self.for_each_start(starts, goals, all, |_, _, reached| Ok(reached))?;
        let mut matrix = Grid::from_fn(Shape::new(starts.len(), goals.len())?, |_| f64::INFINITY)?;
        for (costs, reached) in matrix.as_mut_slice().chunks_mut(goals.len()).zip(rows) {
            reached.iter().for_each(|goal| costs[goal.label as usize] = goal.cost);
        }
        Ok(matrix)
    }

    /// The routes of [`Self::cost_matrix`], row by row, less the pairs that have none.
    pub fn links(&self, starts: &Places, goals: &Places) -> Result<Vec<Link>, Error> {
        self.map_links(starts, goals, |link| link)
    }

    /// What `keep` makes of each of the [links](Self::links), which are never all in memory.
    #[doc(hidden)]
    pub fn map_links<T: Send + Sync>(
        &self,
        starts: &Places,
        goals: &Places,
        keep: fn(Link) -> T,
    ) -> Result<Vec<T>, Error> {
        self.links_to(starts, goals, |_| Ok(goals.sources().into()), keep)
    }

    /// The routes from each of the `starts` to those of the `goals` that are `wanted` for it.
    fn links_to<'a, T: Send + Sync>(
        &self,
        starts: &Places,
        goals: &Places,
        wanted: impl Fn(usize) -> Result<KeptSources<'a>, Error> + Sync,
        keep: fn(Link) -> T,
    ) -> Result<Vec<T>, Error> {
        let rows = self.for_each_start(starts, goals, wanted, |problem, costs, reached| {
            let mut links = Vec::new();
            for goal in reached {
                let (from, to) = (problem.sources.labels[0] as usize, goal.label as usize);
                let ends = EndSets { starts: problem.sources, goals: goals.place(to) };
                let route = self.measure(problem, costs.route_to(problem, goal.cell)?);
                push(
                    &mut links,
                    keep(Link { from, to, route: self.with_clearance(route, ends)? }),
                )?;
            }
            Ok(links)
        })?;
        Ok(rows.into_iter().flatten().collect())
    }

    /// The cheapest network that joins all `places` that can be joined: a minimum spanning forest, by
    /// Kruskal's algorithm. Each link runs in its cheaper direction, and the cheapest comes first.
    /// It takes one surface, or two where the way back may cost more or less than the way there.
    pub fn spanning_tree(&self, places: &Places) -> Result<Vec<Link>, Error> {
        let obstacles = self.obstacles_for_pairs(places, places)?;
        let Some(open) = open_places(places, obstacles)? else { return Ok(Vec::new()) };
        let problem = self.problem(obstacles, open.as_sets())?;
        let (mut joined, mut links) = (UnionFind::new(places.len()), Vec::new());
        // A line is not two lines and a step between them, so each needs a search of its own.
        if problem.is_any_direction() {
            links = self.adjacent_links(places)?;
            links.retain(|link| joined.union(link.from, link.to));
            return Ok(links);
        }
        let (left, is_symmetric) = (Zones::of(&problem)?, problem.cost_model.is_symmetric());
        let reached = (!is_symmetric).then(|| Zones::of(&problem.reversed())).transpose()?;
        let entered = reached.as_ref().unwrap_or(&left);
        for crossing in left.crossings(entered, &problem)? {
            let (from, to) = (crossing.from, crossing.to);
            if crossing.cost <= problem.budget
                && (from < to || !is_symmetric)
                && joined.union(from, to)
            {
                let ends = EndSets { starts: places.place(from), goals: places.place(to) };
                let route =
                    self.measure(&problem.between(ends), left.route(entered, &problem, &crossing)?);
                push(&mut links, Link { from, to, route: self.with_clearance(route, ends)? })?;
            }
        }
        Ok(cheapest_first(links))
    }

    /// A link for each two `places` whose zones in an [allocation](crate::Surface::allocation) are
    /// a step apart, or that share a cell. Each runs in its cheaper direction, and the cheapest comes
    /// first. It takes a surface, and a search from each place as far as its neighbours.
    pub fn adjacent_links(&self, places: &Places) -> Result<Vec<Link>, Error> {
        let obstacles = self.obstacles_for_pairs(places, places)?;
        let Some(open) = open_places(places, obstacles)? else { return Ok(Vec::new()) };
        let problem = self.problem(obstacles, open.as_sets())?;
        let crossings = Zones::of(&problem).and_then(|zones| zones.crossings(&zones, &problem))?;
        let mut pairs =
            Vec::from_iter(crossings.iter().flat_map(|it| [(it.from, it.to), (it.to, it.from)]));
        pairs.retain(|(from, to)| from < to || !problem.cost_model.is_symmetric());
        pairs.sort_unstable();
        pairs.dedup();
        let neighbours = |place: usize| {
            let own = pairs[pairs.partition_point(|&(from, _)| from < place)..].iter();
            let own = own.take_while(|&&(from, _)| from == place);
            KeptSources::of(own.flat_map(|&(_, to)| places.place(to).iter()))
        };
        let (mut links, mut seen) = (
            cheapest_first(self.links_to(places, places, neighbours, |link| link)?),
            HashSet::new(),
        );
        links.retain(|link| seen.insert((link.from.min(link.to), link.from.max(link.to))));
        Ok(links)
    }

    /// For each cell, the least detour that any of the `links` among `places` needs to pass through
    /// it: 0 along a link, and infinite out of reach. It takes two surfaces for each link.
    pub fn corridors(&self, places: &Places, links: &[Link]) -> Result<Grid<f64>, Error> {
        let obstacles = self.obstacles_for_pairs(places, places)?;
        let is_known = |link: &Link| link.from.max(link.to) < places.len();
        require(links.iter().all(is_known), "links", "must join the places that are given")?;
        let mut least = Grid::from_fn(self.terrain.shape(), |_| f64::INFINITY)?;
        for link in links {
            let problem = self.problem(
                obstacles,
                EndSets { starts: places.place(link.from), goals: places.place(link.to) },
            )?;
            let through = least_cost::corridor(&problem, &least_cost::surface(&problem)?.costs)?;
            for (least, through) in least.as_mut_slice().iter_mut().zip(through.as_slice()) {
                // Sums that were taken from the two ends may round to just below the link's cost.
                *least = least.min((through - link.route.cost).max(0.0));
            }
        }
        Ok(least)
    }

    /// Checks the settings and the places.
    fn obstacles_for_pairs(&self, starts: &Places, goals: &Places) -> Result<&ObstacleMap, Error> {
        self.options.check()?;
        let ends = EndSets {
            starts: starts.sources().without_costs("starts")?,
            goals: goals.sources().without_costs("goals")?,
        };
        ends.check_inside(self.terrain.shape())?;
        require(!starts.is_empty(), "starts", "must hold at least one place")?;
        require(!goals.is_empty(), "goals", "must hold at least one place")?;
        let problem = "lies around two ends, and cannot be used with many pairs";
        require(!self.has_graced_floor(), "grace", problem)?;
        self.clear_obstacles()
    }

    /// Searches from each start as far as every goal that is `wanted` for it. `read` gets the search's
    /// costs, and the cheapest cell of each of those that is in reach.
    fn for_each_start<'a, Row: Default + Send + Sync>(
        &self,
        starts: &Places,
        goals: &Places,
        wanted: impl Fn(usize) -> Result<KeptSources<'a>, Error> + Sync,
        read: impl Fn(&Problem<'_>, &PartialCosts<'_>, Vec<Source>) -> Result<Row, Error> + Sync,
    ) -> Result<Vec<Row>, Error> {
        let obstacles = self.obstacles_for_pairs(starts, goals)?;
        let everywhere =
            self.problem(obstacles, EndSets { starts: starts.sources(), goals: goals.sources() })?;
        let search = |scratch: &mut Scratch, position: usize| {
            let goals = wanted(position)?;
            let ends = EndSets { starts: starts.place(position), goals: goals.view() };
            let Some(kept) = ends.filtered(|cell| !obstacles.blocked().contains(cell))? else {
                return Ok(Row::default());
            };
            let problem = everywhere.between(kept.as_sets());
            let costs = least_cost::partial_costs(&problem, StopAt::EveryLabel, scratch)?;
            let cheapest = problem.goals.least_by_label(|cell| costs.cost(cell));
            read(
                &problem,
                &costs,
                cheapest
                    .filter(|goal| goal.cost.is_finite() && goal.cost <= problem.budget)
                    .collect(),
            )
        };
        let (area, next) = (self.terrain.shape().area(), AtomicUsize::new(0));
        let rows = Vec::from_iter((0..starts.len()).map(|_| OnceLock::new()));
        let at_once = rayon::current_num_threads().min(CELLS_AT_ONCE / area).clamp(1, rows.len());
        for_each(area.saturating_mul(rows.len()), 0..at_once, |_| {
            self.with_scratch(|scratch| {
                loop {
                    let position = next.fetch_add(1, Ordering::Relaxed);
                    let Some(row) = rows.get(position) else { return Ok(()) };
                    let found = search(scratch, position)?;
                    row.get_or_init(|| found);
                }
            })
        })?;
        Ok(rows.into_iter().filter_map(OnceLock::into_inner).collect())
    }
}

/// The cells of `places` that a route may use, as both the starts and the goals, if there are any.
fn open_places<'a>(
    places: &'a Places,
    obstacles: &ObstacleMap,
) -> Result<Option<KeptEnds<'a>>, Error> {
    let ends = EndSets { starts: places.sources(), goals: places.sources() };
    ends.filtered(|cell| !obstacles.blocked().contains(cell))
}

fn cheapest_first(mut links: Vec<Link>) -> Vec<Link> {
    links.sort_unstable_by(|one, other| {
        let pair = |link: &Link| (link.from, link.to);
        one.route.cost.total_cmp(&other.route.cost).then(pair(one).cmp(&pair(other)))
    });
    links
}
