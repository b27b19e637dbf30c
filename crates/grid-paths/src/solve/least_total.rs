//! Least totals of whole-number costs, as `walk` and `arrows` ask for.

use grid_core::internal::RateRange;
use grid_core::{Cell, CellSize, Charge, Error, Mask, ValuesView};

use super::least_cost;
use super::scratch::Scratch;
use crate::model::cost::CostModel;
use crate::model::problem::{Problem, StopAt, TieBreak, TotalProblem, WholeCosts};
use crate::search::one_dimensional::Line;
use crate::search::select::{Engine, Question, answered_by, select};
use crate::search::zero_one_bfs::ZeroOneGraph;
use crate::search::{constrained_bfs, lexicographic, zero_one_bfs};

/// Whole-number costs that come from a grid of values, which may hold mistakes.
pub(crate) trait CheckedCosts: WholeCosts {
    type Planes: ZeroOnePlanes;

    /// Fails on the first cell outside `walls` whose value has no meaning.
    fn check(&self, walls: &Mask) -> Result<(), Error>;

    /// The costs as bit planes, if every cell outside `walls` has a valid value that costs 0 or 1.
    fn planes(&self, walls: &Mask) -> Result<Option<Self::Planes>, Error>;

    /// The values, if each step costs that of the cell that it enters.
    fn as_rates(&self) -> Option<ValuesView<'_>> {
        None
    }
}

/// Costs of 0 and 1, in the form that the 0-1 search reads.
pub(crate) trait ZeroOnePlanes {
    fn graph(&self) -> impl ZeroOneGraph;
}

/// An engine with its input.
enum Ready<Planes> {
    OneDimensional(Line),
    ZeroOneBfs(Planes),
    Lexicographic,
}

/// Checks every value, and readies the engine. Making the planes is a check too.
fn ready<C: CheckedCosts>(
    problem: &TotalProblem<'_, C>,
    tie_break: Option<TieBreak>,
) -> Result<Ready<C::Planes>, Error> {
    let TotalProblem { walls, neighbourhood, costs, ends, .. } = problem;
    let engine = select(Question::Total {
        shape: walls.shape(),
        neighbourhood,
        tie_break,
        is_flat: problem.geodesics.is_none(),
    });
    if engine == Engine::ZeroOneBfs
        && let Some(planes) = costs.planes(walls)?
    {
        return Ok(answered_by(engine, Ready::ZeroOneBfs(planes)));
    }
    costs.check(walls)?;
    Ok(match engine {
        Engine::OneDimensional => {
            answered_by(engine, Ready::OneDimensional(Line::new(walls.shape(), *ends)))
        }
        _ => answered_by(Engine::Lexicographic, Ready::Lexicographic),
    })
}

/// The least total of a route's steps, or `None` if there is no route. No end is a wall.
pub(crate) fn total(problem: &TotalProblem<'_, impl CheckedCosts>) -> Result<Option<f64>, Error> {
    let TotalProblem { walls, ref costs, ends, monitor, .. } = *problem;
    Ok(match ready(problem, None)? {
        Ready::OneDimensional(line) => {
            line.if_open(walls).map(|line| costs.route_cost(line.cells()))
        }
        Ready::ZeroOneBfs(planes) => {
            zero_one_bfs::least_cost(planes.graph(), ends, monitor)?.map(|total| total as f64)
        }
        Ready::Lexicographic => with_totals(problem, |total_at| {
            Ok(Some(total_at(ends.goal)).filter(|total| total.is_finite()))
        })?,
    })
}

/// Of the routes with the least total, the best by `tie_break`.
pub(crate) fn route(
    problem: &TotalProblem<'_, impl CheckedCosts>,
    tie_break: TieBreak,
) -> Result<Option<Vec<Cell>>, Error> {
    match ready(problem, Some(tie_break))? {
        Ready::OneDimensional(line) => line.route(problem.walls),
        Ready::ZeroOneBfs(planes) => {
            zero_one_bfs::least_cost_route(planes.graph(), problem.ends, problem.monitor)
        }
        Ready::Lexicographic => {
            with_totals(problem, |total_at| lexicographic::route(problem, tie_break, total_at))
        }
    }
}

/// The route of fewest steps among those whose total is at most `spare`. The values have been checked.
pub(crate) fn fewest_steps(
    problem: &TotalProblem<'_, impl WholeCosts>,
    spare: f64,
) -> Result<Option<Vec<Cell>>, Error> {
    answered_by(Engine::ConstrainedBfs, constrained_bfs::fewest_steps(problem, spare))
}

/// Lends `read` the totals from the start, as far as the goal. Costs that are rates make a problem of
/// least cost, in which every step has a length of 1.
fn with_totals<T>(
    problem: &TotalProblem<'_, impl CheckedCosts>,
    read: impl FnOnce(&dyn Fn(Cell) -> f64) -> Result<T, Error>,
) -> Result<T, Error> {
    let TotalProblem { walls, neighbourhood, ref costs, ends, monitor, .. } = *problem;
    let Some(rates) = costs.as_rates() else {
        let found = lexicographic::totals_to_goal(problem)?;
        return read(&|cell| found.get(cell));
    };
    let range = rates
        .range(walls)?
        .map_or(RateRange::UNIT, |[lowest, highest]| RateRange { lowest, highest });
    let steps = Problem::shortest(
        walls,
        neighbourhood.on_cells(CellSize::UNIT).with_equal_steps(),
        ends.as_sets(),
        monitor,
    );
    let (weighted, mut scratch) = (
        Problem { cost_model: CostModel::new(Some(rates), range, Charge::Enter), ..steps },
        Scratch::default(),
    );
    let totals = least_cost::partial_costs(&weighted, StopAt::AnyGoal, &mut scratch)?;
    read(&|cell| totals.cost(cell))
}
