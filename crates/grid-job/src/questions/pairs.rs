//! Many pairs of places: the cost of each, or the cheapest network that joins them.

use grid_paths::{NoRoute, Places};

use super::plan::{Plan, fields_of};
use crate::end_list::EndList;
use crate::job::Warnings;
use crate::numbers::counted;
use crate::{Answer, Error, Job, Link, Message, Pairs, Raster, Result, RouteFields, Solution};

/// Every pair's cost is held in memory. With more, a raster of rates was probably taken for ids.
const MOST_PAIRS: usize = 1 << 24;

/// The starts or the goals.
struct Side<'a> {
    list: EndList<'a>,
    /// The same, as a search takes them.
    places: Places,
}

impl<'a> Side<'a> {
    fn new(list: EndList<'a>) -> Result<Self> {
        Ok(Self { list, places: list.to_places(&[])? })
    }

    fn is_blocked(&self, plan: &Plan) -> bool {
        self.list.all_cells().all(|cell| plan.planner.is_blocked(cell))
    }
}

pub(super) fn solve(
    job: &Job,
    plan: &Plan,
    pairs: Pairs,
    warnings: &mut Warnings<'_>,
) -> Result<Solution> {
    let starts = job.context.start_list();
    let goals = if job.has_goal { job.context.goal_list() } else { starts };
    if starts.len().saturating_mul(goals.len()) > MOST_PAIRS {
        return Err(Error::invalid(format!(
            "--pairs takes up to {MOST_PAIRS} pairs, and there are {} starts and {} goals; give \
             fewer places, or the same id to the cells of one",
            starts.len(),
            goals.len()
        )));
    }
    if starts.len() == 1 && !job.has_goal {
        warnings.add(Message::new(
            "there is only one place, so --pairs has nothing to join; cells with one value or id \
             are one place even if they lie apart, so give each patch its own id in --from-file",
        ));
    }
    let (starts, goals) = (Side::new(starts)?, Side::new(goals)?);
    if (starts.is_blocked(plan) || goals.is_blocked(plan))
        && let Err(reason) =
            plan.planner.route(grid_paths::Ends::new(&starts.places, &goals.places))?
    {
        return Ok(job.no_route(reason));
    }
    if job.options.has_floor() {
        warn_below_floor(plan, starts.list, warnings)?;
        if job.has_goal {
            warn_below_floor(plan, goals.list, warnings)?;
        }
    }
    let mut solution = match pairs {
        Pairs::All => matrix(job, plan, &starts, &goals),
        Pairs::Tree => tree(job, plan, &starts),
    }?;
    if !job.has_goal {
        solution.context.goals.clear();
    }
    Ok(solution)
}

/// Names the places that are too near a hazard for any route, even one that goes nowhere.
fn warn_below_floor(plan: &Plan, list: EndList<'_>, warnings: &mut Warnings<'_>) -> Result<()> {
    for position in (0..list.len()).filter(|&position| !list.cells(position).is_empty()) {
        let cells = list.cells(position);
        if let Err(NoRoute::TooNarrow { .. }) =
            plan.planner.route(grid_paths::Ends::new(cells, cells))?
        {
            let name = list.name(position);
            warnings.add(Message::new(format!(
                "the place {name} is too near a hazard, and is left out"
            )));
        }
    }
    Ok(())
}

fn matrix(job: &Job, plan: &Plan, from: &Side<'_>, to: &Side<'_>) -> Result<Solution> {
    let (starts, goals) = (from.list, to.list);
    let (costs, routes) = if job.options.value_only {
        (plan.planner.cost_matrix(&from.places, &to.places)?.rows().map(Vec::from).collect(), None)
    } else {
        let mut routes = vec![RouteFields::default(); starts.len() * goals.len()];
        for link in plan.planner.links(&from.places, &to.places)? {
            routes[link.from * goals.len() + link.to] = fields_of(job, link.route)?;
        }
        let row = |routes: &[RouteFields]| {
            routes.iter().map(|route| route.cost.unwrap_or(f64::INFINITY)).collect()
        };
        (routes.chunks(goals.len()).map(row).collect(), Some(routes))
    };
    let (from_ids, to_ids) = (Some(starts.ids()), Some(goals.ids()));
    let answer = Answer { from_ids, to_ids, costs: Some(costs), ..job.terms.clone() };
    let headline = match job.has_goal {
        true => format!(
            "Least costs from {} to {}",
            counted(starts.len(), "start"),
            counted(goals.len(), "goal")
        ),
        false => format!("Least costs among {}", counted(starts.len(), "place")),
    };
    Ok(job.solution(answer, headline).with_routes_of_pairs(routes))
}

fn tree(job: &Job, plan: &Plan, Side { list, places }: &Side<'_>) -> Result<Solution> {
    let found = plan.planner.spanning_tree(places)?;
    let links = Vec::from_iter(found.iter().map(|link| Link {
        from_id: Some(list.id(link.from)),
        to_id: Some(list.id(link.to)),
        cost: link.route.cost,
    }));
    let headline = format!(
        "Cheapest network: {} among {}, {}",
        counted(links.len(), "link"),
        counted(list.len(), "place"),
        plan.amount(links.iter().map(|link| link.cost).sum(), &job.context)
    );
    let answer = Answer { from_ids: Some(list.ids()), links: Some(links), ..job.terms.clone() };
    let mut solution = job.solution(answer, headline);
    if job.wants(Raster::Corridor) {
        solution.rasters.push((Raster::Corridor, plan.planner.corridors(places, &found)?.into()));
    }
    let routes = found.into_iter().map(|link| fields_of(job, link.route));
    let routes = (!job.options.value_only).then(|| routes.collect::<Result<_>>()).transpose()?;
    Ok(solution.with_routes_of_pairs(routes))
}
