//! Chooses the engine for a question. The choice depends on the input alone, so that the same
//! question gets the same route on any CPU and any number of threads.

use grid_core::internal::MovesKind;
use grid_core::{Corners, Shape};

use crate::model::ends::Ends;
use crate::model::neighbourhood::Neighbourhood;
use crate::model::problem::{CapacityProblem, Problem, TieBreak};

/// Below this many cells, no search is long enough to be worth a step that might avoid it.
pub(crate) const SMALL_MAP: usize = 1 << 14;

/// A way to answer a question.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Engine {
    OneDimensional,
    Eikonal,
    ZeroOneBfs,
    SubgoalGraph,
    Jps,
    Direct,
    DeltaStepping,
    AStar,
    /// A* can take all that it can, so it is only [tried](trial_visits) before another.
    BidirectionalDijkstra,
    Lexicographic,
    MergeTree,
    WidestPath,
    /// The one engine for the fewest steps within a limit.
    ConstrainedBfs,
    /// It runs first on a tree that was kept, for as long as it is [allowed](repair_allowance).
    Lpa,
}

/// What the choice of an engine depends on.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Question<'a> {
    /// The cheapest route to a goal.
    Route { problem: &'a Problem<'a>, has_subgoal_graph: bool },
    /// The least costs as far as the goals, or of every cell if there is no goal.
    Costs(&'a Problem<'a>),
    /// The least whole-number total, and with a tie-break its route.
    Total {
        shape: Shape,
        neighbourhood: &'a Neighbourhood,
        tie_break: Option<TieBreak>,
        is_flat: bool,
    },
    /// The best bottleneck.
    Widest { problem: &'a CapacityProblem<'a>, has_merge_tree: bool },
}

impl Engine {
    /// Of the engines that can take a question, the first is the fastest.
    pub(crate) const ALL: [Self; 12] = [
        Self::OneDimensional,
        Self::Eikonal,
        Self::ZeroOneBfs,
        Self::SubgoalGraph,
        Self::Jps,
        Self::Direct,
        Self::DeltaStepping,
        Self::AStar,
        Self::BidirectionalDijkstra,
        Self::Lexicographic,
        Self::MergeTree,
        Self::WidestPath,
    ];

    /// Whether it can search a map whose edges are joined.
    fn crosses_seams(self) -> bool {
        use Engine::*;
        !matches!(self, OneDimensional | ZeroOneBfs | SubgoalGraph | Jps)
    }

    fn can_take(self, question: Question<'_>) -> bool {
        let is_joined = match question {
            Question::Route { problem, .. } | Question::Costs(problem) => {
                problem.neighbourhood.wrap
            }
            Question::Total { neighbourhood, .. } => neighbourhood.wrap,
            Question::Widest { problem, .. } => problem.neighbourhood.wrap,
        }
        .is_joined();
        if is_joined && !self.crosses_seams() {
            return false;
        }
        let is_a_line = |shape: Shape| {
            (shape.rows() == 1 || shape.cols() == 1) && !is_joined && !shape.is_volume()
        };
        match question {
            // Along a single row, a line is its steps.
            Question::Route { problem, .. } | Question::Costs(problem)
                if problem.is_any_direction() && self != Self::OneDimensional =>
            {
                self == Self::Eikonal
            }
            Question::Route { problem, has_subgoal_graph } => {
                let (is_single, neighbourhood) =
                    (problem.ends().single().is_some(), problem.neighbourhood);
                let is_shortest = |moves| {
                    is_single && problem.is_uniform() && neighbourhood.moves.kind() == moves
                };
                match self {
                    Self::OneDimensional => {
                        is_single && is_a_line(problem.shape()) && !problem.cost_model.may_forbid()
                    }
                    Self::ZeroOneBfs => is_shortest(MovesKind::Four),
                    Self::SubgoalGraph => {
                        is_shortest(MovesKind::Eight)
                            && has_subgoal_graph
                            && neighbourhood.corners == Corners::Avoid
                    }
                    Self::Jps => is_shortest(MovesKind::Eight),
                    Self::Direct => {
                        is_single
                            && neighbourhood.is_volume
                            && problem.cost_model.is_constant()
                            && problem.cost_model.least_rate() > 0.0
                    }
                    Self::BidirectionalDijkstra => is_single,
                    _ => self.can_take(Question::Costs(problem)),
                }
            }
            Question::Costs(problem) => match self {
                Self::OneDimensional => {
                    is_a_line(problem.shape()) && problem.goals.cells.is_empty()
                }
                Self::DeltaStepping => !is_a_line(problem.shape()),
                _ => self == Self::AStar,
            },
            Question::Total { shape, neighbourhood, tie_break, is_flat } => match self {
                Self::OneDimensional => is_a_line(shape),
                // It hands on any value but 0 and 1. It breaks ties by steps,
                // which is by length only on the square cells of a flat map.
                Self::ZeroOneBfs => {
                    neighbourhood.moves.kind() == MovesKind::Four
                        && (tie_break != Some(TieBreak::Length)
                            || is_flat && neighbourhood.cell_size().is_square())
                }
                _ => self == Self::Lexicographic,
            },
            Question::Widest { problem, has_merge_tree } => match self {
                Self::OneDimensional => {
                    problem.ends.single().is_some() && is_a_line(problem.capacities.walls.shape())
                }
                Self::MergeTree => problem.ends.single().is_some() && has_merge_tree,
                _ => self == Self::WidestPath,
            },
        }
    }
}

/// The engine for `question`. Some can find, once started, that they do not suit the values, and hand it on.
pub(crate) fn select(question: Question<'_>) -> Engine {
    #[cfg(test)]
    if let Some(engine) = testing::preferred().filter(|engine| engine.can_take(question)) {
        return engine;
    }
    let mut engines = Engine::ALL.into_iter();
    engines.find(|engine| engine.can_take(question)).expect("each question has a general engine")
}

/// Work that comes before a search, however close its ends are.
#[derive(Clone, Copy, Debug)]
pub(crate) enum SetUp {
    /// The tile search loads a tile at each end.
    Tiles,
    /// The whole map is compared with a floor.
    FloorMask,
}

/// If the ends are so close that a plain search may be over before `set_up` would be, how many steps
/// from the start that search should look.
pub(crate) fn trial_radius(set_up: SetUp, problem: &Problem<'_>) -> Option<usize> {
    #[cfg(test)]
    if testing::preferred().is_some() {
        return None;
    }
    let (shape, steps) = (problem.shape(), stepped_ends(problem)?.steps_apart());
    match set_up {
        // The labels of a plain search lie too far apart there.
        _ if shape.is_volume() => None,
        SetUp::Tiles => (steps <= 3).then_some(3),
        // Visiting one cell takes about as long as comparing 1,024 with the floor.
        SetUp::FloorMask => Some((shape.area() / 1024).isqrt() / 2)
            .filter(|&radius| steps <= radius && shape.area() >= SMALL_MAP),
    }
}

/// If steps can be free and the ends are close, how many cells a search from both ends may visit
/// before one from the start would have crossed all the free cells of the map.
pub(crate) fn trial_visits(problem: &Problem<'_>) -> Option<usize> {
    /// Visiting one cell takes about as long as the tile search spends on half this many.
    const CELLS_PER_VISIT: usize = 128;
    #[cfg(test)]
    if testing::preferred().is_some() {
        return None;
    }
    let (visits, ends) = (problem.shape().area() / CELLS_PER_VISIT, stepped_ends(problem)?);
    let is_close = 2 * ends.steps_apart() < visits.isqrt() && problem.shape().area() >= SMALL_MAP;
    (is_close && problem.cost_model.least_rate() == 0.0).then_some(visits)
}

/// The two ends of a problem that a search by steps can be tried on.
fn stepped_ends(problem: &Problem<'_>) -> Option<Ends> {
    problem.ends().single().filter(|_| !problem.is_any_direction())
}

/// How many repairs of a kept tree may be made before a new search of the whole map is started. They
/// take about a tenth as long as that search, so little is lost when they are not enough.
pub(crate) fn repair_allowance(shape: Shape) -> usize {
    const CELLS_PER_REPAIR: usize = 256;
    /// So many take as long as setting up a search.
    const FEW: usize = 256;
    shape.area() / CELLS_PER_REPAIR + FEW
}

/// Marks `answer` as the work of `engine`, for the tests.
#[cfg_attr(not(test), expect(unused_variables))]
#[inline(always)]
pub(crate) fn answered_by<T>(engine: Engine, answer: T) -> T {
    #[cfg(test)]
    testing::record(engine);
    answer
}

/// Lets a test steer the choice, and see which engines answered.
#[cfg(test)]
pub(crate) mod testing {
    use std::cell::{Cell, RefCell};

    use super::Engine;

    thread_local! {
        static PREFERRED: Cell<Option<Engine>> = const { Cell::new(None) };
        static ANSWERED: RefCell<Vec<Engine>> = const { RefCell::new(Vec::new()) };
    }

    pub(super) fn preferred() -> Option<Engine> {
        PREFERRED.get()
    }

    pub(super) fn record(engine: Engine) {
        ANSWERED.with_borrow_mut(|engines| {
            engines.extend((!engines.contains(&engine)).then_some(engine))
        });
    }

    /// The engines that answered the questions of `job`, in the order in which each first did.
    pub(crate) fn engines_of(job: impl FnOnce()) -> Vec<Engine> {
        ANSWERED.take();
        job();
        ANSWERED.take()
    }

    /// Runs `job` with `engine` taking every question that it can, and says whether it answered one.
    pub(crate) fn preferring(engine: Engine, job: impl FnOnce()) -> bool {
        PREFERRED.set(Some(engine));
        let engines = engines_of(job);
        PREFERRED.set(None);
        engines.contains(&engine)
    }

    /// Runs `job` once for each engine, and checks that just the `expected` ones answered it.
    #[track_caller]
    pub(crate) fn on_every_engine(expected: &[Engine], job: impl Fn()) {
        let reached = Engine::ALL.into_iter().filter(|&engine| preferring(engine, &job));
        assert_eq!(Vec::from_iter(reached), expected);
    }
}
