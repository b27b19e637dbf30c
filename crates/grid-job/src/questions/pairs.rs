//! Many pairs of places: the cost of each, or the cheapest network that joins them.

use grid_core::internal::{reserve, setting};
use grid_core::{Cell, Grid, Shape, message};
use grid_paths::{Ends, NoRoute, Places};

use super::planned::fields_of;
use crate::numbers::counted;
use crate::observer::Warnings;
use crate::{
    Answer, Detail, EndList, Error, Link, Pairs, Plan, Raster, Result, RouteFields, Setup, Solution,
};

/// Every pair's cost is held in memory. With more, a raster of rates was probably taken for ids.
const MOST_PAIRS: usize = 1 << 24;

/// The starts or the goals.
struct Side<'a> {
    list: &'a EndList,
    /// The same, as a search takes them.
    places: Places,
}

impl<'a> Side<'a> {
    fn new(list: &'a EndList) -> Result<Self> {
        Ok(Self { list, places: list.to_places(&[])? })
    }

    fn is_blocked(&self, plan: &Plan) -> bool {
        self.list.all_cells().all(|cell| plan.planner.is_blocked(cell))
    }
}

pub(super) fn solve(
    setup: &Setup,
    plan: &Plan,
    pairs: Pairs,
    warnings: &mut Warnings<'_>,
) -> Result<Solution> {
    let [starts, goals] = setup.paired();
    if setup.pair_count() > Some(MOST_PAIRS) {
        let (starts, goals) = (starts.len(), goals.len());
        return Err(Error::invalid(message![
            setting("pairs"),
            " takes up to {MOST_PAIRS} pairs, and there are {starts} starts and {goals} goals; give \
             fewer places, or the same id to the cells of one",
        ]));
    }
    if starts.len() == 1 && !setup.options.has_goal() {
        warnings.add(message![
            "there is only one place, so ",
            setting("pairs"),
            " has nothing to join; cells with one value or id are one place even if they lie \
             apart, so give each patch its own id",
        ]);
    }
    let (starts, goals) = (Side::new(starts)?, Side::new(goals)?);
    if (starts.is_blocked(plan) || goals.is_blocked(plan))
        && let Err(reason) = plan.planner.route(Ends::new(&starts.places, &goals.places))?
    {
        return Ok(setup.no_route(reason));
    }
    if setup.options.has_floor() {
        warn_below_floor(plan, starts.list, warnings)?;
        if setup.options.has_goal() {
            warn_below_floor(plan, goals.list, warnings)?;
        }
    }
    let mut solution = match pairs {
        Pairs::All => matrix(setup, plan, &starts, &goals),
        Pairs::Tree | Pairs::Adjacent => network(setup, plan, pairs, &starts),
    }?;
    if !setup.options.has_goal() {
        solution.context.goals = Vec::new().into();
    }
    Ok(solution)
}

/// Names the places that are too near a hazard for any route, even one that goes nowhere.
fn warn_below_floor(plan: &Plan, list: &EndList, warnings: &mut Warnings<'_>) -> Result<()> {
    for position in (0..list.len()).filter(|&position| list.cells(position).next().is_some()) {
        let cells = &Vec::from_iter(list.cells(position));
        if let Err(NoRoute::TooNarrow { .. }) = plan.planner.route(Ends::new(cells, cells))? {
            let name = list.name(position);
            warnings.add(format!("the place {name} is too near a hazard, and is left out"));
        }
    }
    Ok(())
}

fn matrix(setup: &Setup, plan: &Plan, from: &Side<'_>, to: &Side<'_>) -> Result<Solution> {
    let (starts, goals) = (from.list, to.list);
    let (planner, count) = (&plan.planner, starts.len() * goals.len());
    let no_costs = || Grid::from_fn(Shape::new(starts.len(), goals.len())?, |_| f64::INFINITY);
    let position = |from: usize, to: usize| from * goals.len() + to;
    let (mut routes, mut lengths) = (None, None);
    let costs = match setup.detail {
        Detail::Cost => planner.cost_matrix(&from.places, &to.places)?,
        Detail::Length => {
            let (mut costs, lengths) = (no_costs()?, lengths.insert(filled(count, f64::INFINITY)?));
            let figures = |it: grid_paths::Link| (it.from, it.to, it.route.cost, it.route.length);
            for (from, to, cost, length) in planner.map_links(&from.places, &to.places, figures)? {
                (costs[Cell::new(from, to)], lengths[position(from, to)]) = (cost, length);
            }
            costs
        }
        Detail::Whole => {
            let (mut costs, routes) =
                (no_costs()?, routes.insert(filled(count, RouteFields::default())?));
            for link in planner.links(&from.places, &to.places)? {
                costs[Cell::new(link.from, link.to)] = link.route.cost;
                routes[position(link.from, link.to)] = fields_of(setup, link.route)?;
            }
            costs
        }
    };
    let costs = costs.rows().map(Vec::from).collect();
    let (from_ids, to_ids) = (Some(starts.ids()), Some(goals.ids()));
    let answer = Answer { from_ids, to_ids, costs: Some(costs), ..setup.terms.clone() };
    let headline = match setup.options.has_goal() {
        true => format!(
            "Least costs from {} to {}",
            counted(starts.len(), "start"),
            counted(goals.len(), "goal")
        ),
        false => format!("Least costs among {}", counted(starts.len(), "place")),
    };
    Ok(Solution { lengths, ..setup.solution(answer, headline).with_routes_of_pairs(routes) })
}

fn filled<T: Clone>(count: usize, value: T) -> Result<Vec<T>> {
    let mut all = Vec::new();
    reserve(&mut all, count)?;
    all.resize(count, value);
    Ok(all)
}

fn network(
    setup: &Setup,
    plan: &Plan,
    pairs: Pairs,
    Side { list, places }: &Side<'_>,
) -> Result<Solution> {
    let (name, found) = match pairs {
        Pairs::Adjacent => ("Network of neighbours", plan.planner.adjacent_links(places)?),
        _ => ("Cheapest network", plan.planner.spanning_tree(places)?),
    };
    let links = Vec::from_iter(found.iter().map(|link| Link {
        from_id: Some(list.id(link.from)),
        to_id: Some(list.id(link.to)),
        cost: link.route.cost,
    }));
    let headline = format!(
        "{name}: {} among {}, {}",
        counted(links.len(), "link"),
        counted(list.len(), "place"),
        setup.measure.amount(links.iter().map(|link| link.cost).sum(), &setup.context)
    );
    let answer = Answer { from_ids: Some(list.ids()), links: Some(links), ..setup.terms.clone() };
    let mut solution = setup.solution(answer, headline);
    if setup.wants(Raster::Corridor) {
        solution.rasters.push((Raster::Corridor, plan.planner.corridors(places, &found)?.into()));
    }
    let routes = found.into_iter().map(|link| fields_of(setup, link.route));
    let routes = (!setup.options.value_only).then(|| routes.collect::<Result<_>>()).transpose()?;
    Ok(solution.with_routes_of_pairs(routes))
}
