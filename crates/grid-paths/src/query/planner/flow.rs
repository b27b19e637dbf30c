//! The way from everywhere to the cheapest goal, on a map that changes.

use std::task::Poll;

use grid_core::internal::{Buffer, MovesKind, push};
use grid_core::{Cell, Error, Grid};

use super::route::Route;
use super::staleness::Dependence;
use super::state::Planner;
use crate::index::journal::{Layer, Revision};

use crate::model::ends::EndSets;
use crate::model::outcome::{NoRoute, Outcome, found};
use crate::model::places::{Places, Start};
use crate::model::problem::Problem;
use crate::model::sources::Sources;
use crate::search::backtrace;
use crate::search::lpa::PathTree;
use crate::solve::path_tree::KeptTree;

/// The way from every cell to the cheapest of some goals, from [`Planner::flow_to`]. Any number of
/// travellers can share one, and a single traveller's route is repaired as by D* Lite.
///
/// It borrows nothing, so the planner can be edited while it lives. Each question takes the planner, and
/// is answered for its map as it is now. The first one searches the whole map. After edits, a question
/// repairs only the cells that have changed and cost less than its own, or searches afresh if that
/// proves quicker. With another planner, or one whose settings have changed, it starts afresh.
///
/// It holds 12 bytes per cell.
///
/// ```
/// use grid_paths::{Cell, Planner, Shape, Terrain};
///
/// let mut planner = Planner::new(Terrain::open(Shape::new(2, 3)?));
/// let (unit, camp) = (Cell::new(0, 0), Cell::new(0, 2));
/// let mut flow = planner.flow_to([camp])?;
/// assert_eq!(flow.next(&planner, unit)?, Some(Cell::new(0, 1)));
///
/// planner.set_wall(Cell::new(0, 1), true)?;
/// assert_eq!(flow.next(&planner, unit)?, Some(Cell::new(1, 0)));
/// assert_eq!(flow.cost(&planner, unit)?, 4.0);
/// # Ok::<(), grid_paths::Error>(())
/// ```
///
/// # Work in parts
///
/// [`Self::advance`] does a fixed amount of work, so a game can spread it over frames with no clock. A
/// question that the planner's [monitor](Planner::monitor) cancels can be asked again, and gets further
/// each time. Work in parts runs on one thread, and takes some tens of times as long in all, so a flow
/// that was cancelled only once or twice is finished by a new search. The planner's
/// own work on its field and comfort is done whole or not at all, and so is the search of [`Self::route`]
/// for the reason that there is no route.
#[derive(Clone, Debug)]
pub struct FlowField {
    /// One place, in order of cell and then of cost.
    goals: Places,
    tree: KeptTree,
    /// The tree has been told of every edit up to here.
    revision: Revision,
}

/// Flow fields.
impl Planner {
    /// A flow field towards `goals`, which are [`Cell`]s or [`Start`]s. This does no search.
    ///
    /// A goal's cost counts in the cost of every route that ends there, and a route goes on through a goal
    /// if another is cheaper in all. With costs that fall away from a threat, below 0 if need be, the flow
    /// flees from it. A goal is left out while it is blocked or below the floor.
    ///
    /// The flow keeps the floor and the [limit](Self::max_cost), and pays for comfort and slopes. With
    /// [grace](Self::grace) each traveller would have its own map, so that is [`Error::BadOption`].
    ///
    /// ```
    /// use grid_paths::{Cell, Planner, Shape, Start, Terrain};
    ///
    /// let planner = Planner::new(Terrain::open(Shape::new(1, 9)?));
    /// let (wolf, sheep) = (Cell::new(0, 2), Cell::new(0, 3));
    /// // Each cell that the wolf can reach is a goal, and the farther ones are the cheaper.
    /// let reach = planner.within(wolf, f64::INFINITY)??;
    /// let mut flight = planner.flow_to(reach.iter().map(|at| Start::new(at.cell, -1.2 * at.cost)))?;
    /// assert_eq!(flight.next(&planner, sheep)?, Some(Cell::new(0, 4)));
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn flow_to(&self, goals: impl IntoIterator<Item: Into<Start>>) -> Result<FlowField, Error> {
        let (mut sorted, mut place) = (Vec::<Start>::new(), Places::new());
        goals.into_iter().try_for_each(|goal| push(&mut sorted, goal.into()))?;
        sorted.sort_unstable_by(|a, b| a.cell.cmp(&b.cell).then(a.cost.total_cmp(&b.cost)));
        place.push(sorted).map_err(|error| match error {
            Error::BadOption { problem, .. } => Error::bad_option("goals", problem),
            other => other,
        })?;
        self.check_flow(&place)?;
        Ok(FlowField {
            goals: place,
            tree: KeptTree::default(),
            revision: self.caches.journal.now(),
        })
    }

    fn check_flow(&self, goals: &Places) -> Result<(), Error> {
        self.options.check_without_grace("a flow field")?;
        goals.sources().check_any("goals")?;
        goals.sources().check_inside(self.terrain.shape())
    }

    /// The routes to `goals`, as a search from them sees them.
    fn inbound_problem<'a>(&'a self, goals: &'a Places) -> Result<Problem<'a>, Error> {
        let ends = EndSets { starts: Sources::default(), goals: goals.sources() };
        // The limit applies to the answers, so that the tree outlives a change of it.
        Ok(Problem {
            budget: f64::INFINITY,
            ..self.problem(self.clear_obstacles()?, ends)?.reversed()
        })
    }
}

impl FlowField {
    /// The cells of the goals, in order, blocked or not.
    #[doc(hidden)]
    pub fn goals(&self) -> &[Cell] {
        self.goals.cells(0)
    }

    /// The cell to step to from `cell`: itself where its route ends, and `None` if it has no route.
    /// Following these never loops.
    pub fn next(&mut self, planner: &Planner, cell: Cell) -> Result<Option<Cell>, Error> {
        Ok(self.tree_reaching(planner, cell)?.map(|tree| tree.parent(cell)))
    }

    /// What [`Self::next`] gives, or [`Poll::Pending`] if that would need a search. It never holds up
    /// a frame, and threads can share the flow. After an edit, every cell is pending until the next
    /// call that takes `&mut self`, such as [`Self::advance`].
    pub fn poll_next(&self, planner: &Planner, cell: Cell) -> Result<Poll<Option<Cell>>, Error> {
        planner.options.check()?;
        planner.terrain.shape().index_of(cell)?;
        let is_current = self.revision == planner.caches.journal.now();
        Ok(match is_current.then(|| self.tree.if_final(Some(cell))).flatten() {
            Some(tree) => Poll::Ready(has_route(planner, tree, cell).then(|| tree.parent(cell))),
            None => Poll::Pending,
        })
    }

    /// The least cost from `cell` to a goal, which is infinite if it has no route.
    pub fn cost(&mut self, planner: &Planner, cell: Cell) -> Result<f64, Error> {
        Ok(self.tree_reaching(planner, cell)?.map_or(f64::INFINITY, |tree| tree.costs()[cell]))
    }

    /// A copy of every cell's [cost](Self::cost).
    pub fn costs(&mut self, planner: &Planner) -> Result<Grid<f64>, Error> {
        let costs = self.settled(planner, None)?.expect("no cell is left to repair").costs();
        let (mut copy, budget) = (Buffer::copy_of(costs.as_slice())?, planner.options.budget());
        if budget.is_finite() {
            copy.iter_mut().filter(|cost| **cost > budget).for_each(|cost| *cost = f64::INFINITY);
        }
        Grid::from_buffer(costs.shape(), copy)
    }

    /// The route that [`Self::next`] leads along from `start`, with all that [`Planner::route`] gives.
    pub fn route(&mut self, planner: &Planner, start: Cell) -> Result<Outcome<Route>, Error> {
        let Some(tree) = self.tree_reaching(planner, start)? else {
            return self.explain(planner, start);
        };
        let cells = backtrace::ancestors(tree.parents(), planner.terrain.shape(), start)?;
        let last = cells[cells.len() - 1];
        let (goal_cost, ends) = (tree.costs()[last], [start, last]);
        let ends = EndSets { starts: Sources::at(&ends[..1]), goals: Sources::at(&ends[1..]) };
        let route = planner.measure(&planner.problem(planner.clear_obstacles()?, ends)?, cells);
        planner.with_clearance(Route { cost: route.cost + goal_cost, ..route }, ends).map(Ok)
    }

    /// Does at most so many `steps` of the search or the repair that is due, and says whether all is done.
    /// If it is, questions need no search until the next edit.
    ///
    /// A step takes a fraction of a microsecond, and each cell that changes takes a few. Besides its steps,
    /// a call looks at the cells around any new edits, and the first fills the memory.
    ///
    /// ```
    /// use grid_paths::{Cell, Planner, Shape, Terrain};
    ///
    /// let planner = Planner::new(Terrain::open(Shape::new(100, 100)?));
    /// let mut flow = planner.flow_to([Cell::new(0, 0)])?;
    /// while !flow.advance(&planner, 2000)? {
    ///     // Draw a frame.
    /// }
    /// assert_eq!(flow.cost(&planner, Cell::new(99, 99))?, 198.0);
    /// # Ok::<(), grid_paths::Error>(())
    /// ```
    pub fn advance(&mut self, planner: &Planner, steps: usize) -> Result<bool, Error> {
        self.catch_up(planner)?;
        self.tree.advance(&planner.inbound_problem(&self.goals)?, None, steps)
    }

    /// The tree, repaired as far as `cell`. It is `None` if the cell has no route within the limit.
    #[inline(always)]
    fn tree_reaching(&mut self, planner: &Planner, cell: Cell) -> Result<Option<&PathTree>, Error> {
        planner.terrain.shape().index_of(cell)?;
        Ok(self.settled(planner, Some(cell))?.filter(|tree| has_route(planner, tree, cell)))
    }

    /// The tree, repaired as far as `cell`, or everywhere if none is given. A blocked cell has no
    /// route whatever the tree says, so nothing is repaired for it, and it may get `None`.
    #[inline(always)]
    fn settled(
        &mut self,
        planner: &Planner,
        cell: Option<Cell>,
    ) -> Result<Option<&PathTree>, Error> {
        self.catch_up(planner)?;
        if self.tree.if_final(cell).is_none() {
            let problem = planner.inbound_problem(&self.goals)?;
            if cell.is_none_or(|cell| !problem.blocked.contains(cell)) {
                self.tree.settle(&problem, cell)?;
            }
        }
        Ok(self.tree.if_final(cell))
    }

    /// Tells the tree of the edits that it has not seen.
    #[inline(always)]
    fn catch_up(&mut self, planner: &Planner) -> Result<(), Error> {
        planner.options.check()?;
        if self.revision == planner.caches.journal.now() {
            Ok(())
        } else {
            self.notice_edits(planner)
        }
    }

    fn notice_edits(&mut self, planner: &Planner) -> Result<(), Error> {
        let (options, now) = (&planner.options, planner.caches.journal.now());
        let steps = Dependence {
            layers: &[Layer::Wall, Layer::Hazard, Layer::Rate],
            clearance: options.floor().max(options.comfort.unwrap_or(0.0)),
            margin: match options.neighbourhood.moves.kind() {
                MovesKind::Sixteen => 2,
                _ => 1,
            },
        };
        let most = self.tree.most_repairs(planner.terrain.shape());
        let stale = planner.stale_region(self.revision, steps, most)?;
        let stale = stale
            .map(|stale| planner.with_changed_cracks(stale, self.revision, most))
            .transpose()?
            .flatten();
        if stale.is_none() {
            // This may be another planner.
            planner.check_flow(&self.goals)?;
        }
        self.tree.notice(&planner.inbound_problem(&self.goals)?, stale.as_ref())?;
        self.revision = now;
        Ok(())
    }

    /// Why `start` has no route.
    fn explain(&self, planner: &Planner, start: Cell) -> Result<Outcome<Route>, Error> {
        if self.tree.if_final(Some(start)).is_some_and(|tree| tree.costs()[start].is_finite()) {
            return Ok(Err(NoRoute::OverBudget));
        }
        let starts = Sources::at(std::slice::from_ref(&start));
        let ends = EndSets { starts, goals: Sources::at(self.goals()) };
        let kept = found!(planner.check_ends(ends)?);
        planner.with_scratch(|scratch| planner.explain(scratch, kept.as_sets())).map(Err)
    }
}

/// Whether a final `cell` of `tree` has a route within the planner's limit.
fn has_route(planner: &Planner, tree: &PathTree, cell: Cell) -> bool {
    tree.costs()[cell] <= planner.options.budget().min(f64::MAX)
}
