//! Cheapest routes and cost surfaces.
//!
//! Between ends that are close, a short A* is tried before a tile is loaded or the map is compared with a
//! floor. A flood fill looks for ends that are walled off before the search does. Once such a pair has been
//! slow to find, or a few dozen long routes have been found, the connected components are labelled.

use grid_core::{Cell, Error, Grid, Shape, Stage};

use super::scratch::Scratch;
use crate::graph::{GraphSearch, Step};
use crate::index::obstacle_map::ObstacleMap;
use crate::model::canonical;
use crate::model::capacity::{Capacities, Rank};
use crate::model::ends::Ends;
use crate::model::line::Path;
use crate::model::octile::OctileProblem;
use crate::model::outcome::Reached;
use crate::model::problem::{CapacityProblem, Problem, StopAt};
use crate::model::sources::Sources;
use crate::search::backtrace::Costs;

use crate::search::cost_surface::CostSurface;
use crate::search::fallback::{Attempt, Fallback};
use crate::search::one_dimensional::Line;
use crate::search::select::{
    Engine, Question, SMALL_MAP, SetUp, answered_by, select, trial_radius, trial_visits,
};
use crate::search::tiles::TiledCosts;
use crate::search::zero_one_bfs::Unweighted;
use crate::search::{
    astar, backtrace, bidirectional_dijkstra, direct, eikonal, one_dimensional, step_search,
    zero_one_bfs,
};

/// A look at this many blocks finds an end that is walled in, and spares a search of the whole map.
const PROBE_BLOCKS: usize = 192;
const LONG_ROUTES_PER_LABELLING: usize = 32;

/// The cheapest route from any source to any goal. `None` if there is none within the budget, though
/// one beyond it may be given. `obstacles` has the problem's own blocked cells.
pub(crate) fn route(
    problem: &Problem<'_>,
    obstacles: &ObstacleMap,
    scratch: &mut Scratch,
) -> Result<Option<Path>, Error> {
    let engine =
        select(Question::Route { problem, has_subgoal_graph: obstacles.subgoal_graph().is_some() });
    if let Some(components) = obstacles.components() {
        let is_apart = components.separate(problem.ends());
        return if is_apart { Ok(None) } else { search(engine, problem, obstacles, scratch) };
    }
    // In a volume the search starts from both ends, and so soon finds one that is walled in.
    let shape = problem.shape();
    if engine == Engine::OneDimensional || shape.area() < SMALL_MAP || shape.is_volume() {
        return search(engine, problem, obstacles, scratch);
    }
    let steps = problem.ends().single().map_or(0, Ends::steps_apart);
    let is_apart = match engine {
        // It notices that the ends are apart as soon as the probe would.
        Engine::ZeroOneBfs => false,
        Engine::SubgoalGraph | Engine::Jps => is_disconnected(problem, scratch, PROBE_BLOCKS)?,
        // A search that visits every cell takes so long that a longer probe adds little to it.
        _ => {
            is_disconnected(problem, scratch, (steps.saturating_mul(steps) / 4).max(PROBE_BLOCKS))?
        }
    };
    let route = if is_apart { None } else { search(engine, problem, obstacles, scratch)? };
    // Labels spare later routes the probe. They cost about as much as many long routes, or as ends that
    // took long to prove apart.
    let is_long = steps > problem.shape().area().isqrt() / 8;
    if is_long && obstacles.count_long_route().is_multiple_of(LONG_ROUTES_PER_LABELLING)
        || route.is_none()
            && (is_apart || problem.budget.is_infinite())
            && !is_disconnected(problem, scratch, PROBE_BLOCKS)?
    {
        obstacles.label_components(&problem.neighbourhood)?;
    }
    Ok(route)
}

/// [`route`], by `engine` or whichever that falls back to.
fn search(
    engine: Engine,
    problem: &Problem<'_>,
    obstacles: &ObstacleMap,
    scratch: &mut Scratch,
) -> Result<Option<Path>, Error> {
    if problem.is_any_direction() {
        return answered_by(engine, line(engine, problem, scratch));
    }
    Ok(steps(engine, problem, obstacles, scratch)?.map(Path::from))
}

fn line(
    engine: Engine,
    problem: &Problem<'_>,
    scratch: &mut Scratch,
) -> Result<Option<Path>, Error> {
    if let (Engine::OneDimensional, Some(ends)) = (engine, problem.ends().single()) {
        let cells = Line::new(problem.shape(), ends).route(problem.blocked)?;
        return Ok(cells.map(|cells| Path::straight(problem, cells)));
    }
    let costs = eikonal::partial_costs(problem, StopAt::AnyGoal, &mut scratch.tiles)?;
    let goals = problem.goals.cells.iter().map(|&goal| (goal, costs.cost(goal)));
    let cheapest = goals.min_by(|one, other| one.1.total_cmp(&other.1));
    let goal = cheapest.filter(|&(_, cost)| cost.is_finite() && cost <= problem.budget);
    goal.map(|(goal, _)| eikonal::path_to(problem, goal, &|cell| costs.cost(cell))).transpose()
}

fn steps(
    engine: Engine,
    problem: &Problem<'_>,
    obstacles: &ObstacleMap,
    scratch: &mut Scratch,
) -> Result<Option<Vec<Cell>>, Error> {
    if let Some((visits, ends)) = trial_visits(problem).zip(problem.ends().single())
        && engine != Engine::OneDimensional
        && let Ok(route) = bidirectional_dijkstra::route(problem, ends, visits)?
    {
        return answered_by(Engine::BidirectionalDijkstra, Ok(route));
    }
    let attempt = match (engine, problem.ends().single()) {
        (Engine::OneDimensional, Some(ends)) => {
            Ok(Line::new(problem.shape(), ends).route(problem.blocked)?)
        }
        (Engine::ZeroOneBfs, Some(ends)) => {
            let open = Unweighted(obstacles.open_blocks()?);
            Ok(zero_one_bfs::shortest_route(
                &mut scratch.zero_one_bfs,
                open,
                ends,
                problem.monitor,
            )?)
        }
        (Engine::SubgoalGraph | Engine::Jps, Some(ends)) => {
            match octile_route(engine, problem, ends, obstacles, scratch)? {
                Err(Fallback) if is_disconnected(problem, scratch, usize::MAX)? => Ok(None),
                Err(Fallback) => return steps(Engine::DeltaStepping, problem, obstacles, scratch),
                route => route,
            }
        }
        (Engine::BidirectionalDijkstra, Some(ends)) => {
            bidirectional_dijkstra::route(problem, ends, usize::MAX)?
        }
        (Engine::Direct, Some(ends)) => match direct::route(problem, ends)? {
            Ok(cells) => Ok(Some(cells)),
            Err(Fallback) => return steps(Engine::DeltaStepping, problem, obstacles, scratch),
        },

        (Engine::DeltaStepping, _) => match trial(SetUp::Tiles, problem, scratch, |_| true)? {
            Some(cells) => return Ok(Some(cells)),
            None => Ok(step_search::route(problem, &mut scratch.tiles)?),
        },
        _ => Err(Fallback),
    };
    match attempt {
        Ok(route) => answered_by(engine, Ok(route)),
        Err(Fallback) => answered_by(
            Engine::AStar,
            astar::route(problem, &mut scratch.astar, usize::MAX, |_| true),
        ),
    }
}

/// As [`route`], over the cells whose rank is `floor` or more. The problem blocks only the `walls`.
pub(crate) fn route_above(
    problem: &Problem<'_>,
    walls: &ObstacleMap,
    capacities: &Capacities<'_>,
    floor: Rank,
    scratch: &mut Scratch,
) -> Result<Option<Path>, Error> {
    let Some(kept) = problem.ends().filtered(|cell| capacities.rank(cell) >= floor)? else {
        return Ok(None);
    };
    let problem = problem.between(kept.as_sets());
    if floor == 0 {
        return route(&problem, walls, scratch);
    }
    let allowed =
        |step: Step| capacities.step_rank(&problem.neighbourhood, step.from, step.to) >= floor;
    if let Some(cells) = trial(SetUp::FloorMask, &problem, scratch, allowed)? {
        return Ok(Some(cells.into()));
    }
    // This engine reads only bitboards, which are quicker to make from the values than through a mask.
    let engine = select(Question::Route { problem: &problem, has_subgoal_graph: false });
    if let (Engine::ZeroOneBfs, Some(ends)) = (engine, problem.ends().single()) {
        let open = Unweighted(scratch.widest_path.open_blocks(
            capacities,
            &problem.neighbourhood,
            floor,
        )?);
        let route =
            zero_one_bfs::shortest_route(&mut scratch.zero_one_bfs, open, ends, problem.monitor);
        return answered_by(engine, Ok(route?.map(Path::from)));
    }
    let obstacles = ObstacleMap::new(capacities.below(floor)?);
    route(&Problem { blocked: obstacles.blocked(), ..problem }, &obstacles, scratch)
}

/// The cheapest route, if the ends are close and a short A* search finds it.
fn trial(
    set_up: SetUp,
    problem: &Problem<'_>,
    scratch: &mut Scratch,
    allowed: impl Fn(Step) -> bool,
) -> Result<Option<Vec<Cell>>, Error> {
    let Some(radius) = trial_radius(set_up, problem) else { return Ok(None) };
    let route = astar::route(problem, &mut scratch.astar, (2 * radius + 1).pow(2), allowed)?;
    Ok(route.map(|cells| answered_by(Engine::AStar, cells)))
}

fn octile_route(
    engine: Engine,
    problem: &Problem<'_>,
    ends: Ends,
    obstacles: &ObstacleMap,
    scratch: &mut Scratch,
) -> Attempt<Option<Vec<Cell>>> {
    problem.monitor.report(Stage::Searching, 0, 1)?;
    if canonical::is_clear(problem.blocked, ends.start, ends.goal) {
        return canonical::cells(&[ends.goal, ends.start]).map(Some).map(Ok);
    }
    let (octile, open) = (OctileProblem::new(problem, ends), obstacles.bit_grid()?);
    match obstacles.subgoal_graph().filter(|_| engine == Engine::SubgoalGraph) {
        Some(graph) => graph.route(&mut scratch.subgoal_graph, open, octile).map(Ok),
        None => scratch.jps.route(open, octile),
    }
}

/// Whether a look at about so many `blocks` shows that blocked cells part the ends.
pub(crate) fn is_disconnected(
    problem: &Problem<'_>,
    scratch: &mut Scratch,
    blocks: usize,
) -> Result<bool, Error> {
    let Problem { blocked, neighbourhood, monitor, .. } = *problem;
    let flat = CapacityProblem {
        capacities: &Capacities::flat(blocked),
        neighbourhood,
        ends: problem.ends(),
        monitor,
    };
    scratch.connectivity.is_disconnected(&flat, blocks)
}

/// Builds now whatever many calls of [`route`] like this one would share.
pub(crate) fn prepare(problem: &Problem<'_>, obstacles: &ObstacleMap) -> Result<(), Error> {
    if problem.shape().is_volume() {
        return Ok(());
    }
    obstacles.label_components(&problem.neighbourhood)?;
    match select(Question::Route { problem, has_subgoal_graph: true }) {
        Engine::ZeroOneBfs => obstacles.open_blocks().map(drop),
        Engine::SubgoalGraph => obstacles.build_subgoal_graph(problem.monitor),
        Engine::Jps => obstacles.bit_grid().map(drop),
        _ => Ok(()),
    }
}

/// Every cell's least cost from the sources. Blocked sources, and any goals, are ignored.
pub(crate) fn surface(problem: &Problem<'_>) -> Result<CostSurface, Error> {
    let open = problem.sources.filtered(|cell| !problem.blocked.contains(cell))?;
    let problem = &Problem { sources: open.view(), goals: Sources::default(), ..*problem };
    let engine = select(Question::Costs(problem));
    let costs = match engine {
        Engine::OneDimensional => one_dimensional::surface(problem)?,
        Engine::Eikonal => eikonal::surface(problem)?,
        Engine::DeltaStepping => step_search::surface(problem)?,
        _ => {
            let (costs, parents) = astar::surface(problem)?;
            return answered_by(Engine::AStar, Ok(CostSurface { costs, parents: Some(parents) }));
        }
    };
    answered_by(engine, Ok(CostSurface { costs, parents: None }))
}

/// Each cell within the budget and its least cost, unless there are more than `most`. Any goals are
/// ignored. Unlike a [`surface`], this touches no memory for the other cells.
pub(crate) fn reached(
    problem: &Problem<'_>,
    scratch: &mut Scratch,
    most: usize,
) -> Result<Option<Vec<Reached>>, Error> {
    let problem = Problem { goals: Sources::default(), ..*problem };
    answered_by(Engine::AStar, astar::reached(&problem, &mut scratch.astar, most))
}

/// For each cell, the cost of the best route through it to a goal, given its `outward` cost from
/// the sources.
pub(crate) fn corridor(problem: &Problem<'_>, outward: &Grid<f64>) -> Result<Grid<f64>, Error> {
    // A negative starting cost leaves more for the rest of the way.
    let budget = problem.budget - problem.sources.costs.iter().copied().fold(0.0, f64::min);
    let mut through = surface(&Problem { budget, ..problem.reversed() })?.costs;
    for (total, outward) in through.as_mut_slice().iter_mut().zip(outward.as_slice()) {
        *total = Some(*total + outward)
            .filter(|&total| total <= problem.budget)
            .unwrap_or(f64::INFINITY);
    }
    Ok(through)
}

/// The least costs of every cell of every cheapest route to the goals. Other cells have the cost of some
/// route, or infinity.
pub(crate) fn partial_costs<'s>(
    problem: &Problem<'_>,
    stop_at: StopAt,
    scratch: &'s mut Scratch,
) -> Result<PartialCosts<'s>, Error> {
    let (engine, tiles) = (select(Question::Costs(problem)), &mut scratch.tiles);
    let costs = match engine {
        Engine::Eikonal => PartialCosts::Eikonal(eikonal::partial_costs(problem, stop_at, tiles)?),
        Engine::DeltaStepping => {
            PartialCosts::DeltaStepping(step_search::partial_costs(problem, stop_at, tiles)?)
        }
        _ => {
            astar::partial_costs(problem, stop_at, &mut scratch.astar)?;
            let costs = PartialCosts::AStar { shape: problem.shape(), search: &scratch.astar };
            return answered_by(Engine::AStar, Ok(costs));
        }
    };
    answered_by(engine, Ok(costs))
}

/// The costs that a search for a goal left in its buffers.
#[derive(Debug)]
pub(crate) enum PartialCosts<'a> {
    AStar { shape: Shape, search: &'a GraphSearch },
    DeltaStepping(&'a TiledCosts),

    Eikonal(&'a TiledCosts),
}

impl PartialCosts<'_> {
    #[inline]
    pub(crate) fn cost(&self, cell: Cell) -> f64 {
        match self {
            Self::AStar { shape, search } => search.labels.get(shape.index(cell)),
            Self::DeltaStepping(costs) | Self::Eikonal(costs) => costs.cost(cell),
        }
    }

    /// The route to a `goal` that the search went as far as.
    pub(crate) fn route_to(&self, problem: &Problem<'_>, goal: Cell) -> Result<Path, Error> {
        match self {
            Self::AStar { search, .. } => {
                search.trace(&astar::graph(problem), goal).map(Path::from)
            }
            Self::DeltaStepping(costs) => {
                backtrace::route_to(problem, goal, *costs).map(Path::from)
            }
            Self::Eikonal(costs) => eikonal::path_to(problem, goal, &|cell| costs.cost(cell)),
        }
    }
}
