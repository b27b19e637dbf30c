//! The problems that the engines solve, as plain data.

use grid_core::{Cell, Mask, Monitor, Moves, Shape};

use super::capacity::Capacities;
use super::cost::CostModel;
use super::ends::{EndSets, Ends};
use super::geodesics::Geodesics;
use super::neighbourhood::Neighbourhood;
use super::sources::Sources;

/// Least costs from some sources. No source and no goal is blocked.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Problem<'a> {
    /// The cells that no step's footprint may hold.
    pub(crate) blocked: &'a Mask,
    pub(crate) neighbourhood: Neighbourhood,
    pub(crate) cost_model: CostModel<'a>,
    pub(crate) sources: Sources<'a>,
    /// With none, a search covers all that it can reach.
    pub(crate) goals: Sources<'a>,
    /// Costs above this are of no interest, so an engine may stop there.
    pub(crate) budget: f64,
    pub(crate) monitor: &'a Monitor,
}

impl<'a> Problem<'a> {
    /// The shortest route between `ends`, however long.
    pub(crate) fn shortest(
        blocked: &'a Mask,
        neighbourhood: Neighbourhood,
        ends: EndSets<'a>,
        monitor: &'a Monitor,
    ) -> Self {
        Self {
            blocked,
            neighbourhood,
            cost_model: CostModel::LENGTH,
            sources: ends.starts,
            goals: ends.goals,
            budget: f64::INFINITY,
            monitor,
        }
    }

    pub(crate) fn shape(&self) -> Shape {
        self.blocked.shape()
    }

    pub(crate) fn ends(&self) -> EndSets<'a> {
        EndSets { starts: self.sources, goals: self.goals }
    }

    pub(crate) fn between(self, ends: EndSets<'a>) -> Self {
        Self { sources: ends.starts, goals: ends.goals, ..self }
    }

    /// The same routes, searched from the goals. Each step costs what its opposite did.
    pub(crate) fn reversed(self) -> Self {
        Self {
            cost_model: self.cost_model.reversed(),
            sources: self.goals,
            goals: self.sources,
            ..self
        }
    }

    /// What the step between two neighbouring cells costs.
    #[inline(always)]
    pub(crate) fn step_cost(&self, from: Cell, to: Cell) -> f64 {
        self.cost_model.step_cost(&self.neighbourhood, from, to)
    }

    /// The sum of the costs of the steps of a route, which passes no crack.
    pub(crate) fn route_cost(&self, cells: &[Cell]) -> f64 {
        if self.cost_model.is_constant() {
            return self.cost_model.least_rate() * self.neighbourhood.route_length(cells);
        }
        let passable = Self { cost_model: CostModel { cracks: None, ..self.cost_model }, ..*self };
        cells.windows(2).fold(0.0, |total, step| total + passable.step_cost(step[0], step[1]))
    }

    /// The same, and the starting cost of its first cell.
    pub(crate) fn total_cost(&self, cells: &[Cell]) -> f64 {
        self.sources.cheapest_at(cells[0]).map_or(0.0, |source| source.cost)
            + self.route_cost(cells)
    }

    /// The cells that a legal step from `cell` leads to. Such a step is legal backwards too.
    #[inline]
    pub(crate) fn neighbours(&self, cell: Cell) -> impl Iterator<Item = Cell> + use<> {
        self.neighbourhood.neighbours(self.blocked, cell)
    }

    /// Whether a cell whose legal steps are these `ways` has few, and no other way out.
    #[inline(always)]
    pub(crate) fn is_narrow(&self, ways: u32) -> bool {
        ways >> 4 == 0 || !self.is_any_direction() && ways.count_ones() <= 4
    }

    /// Whether routes are lines, and not steps.
    pub(crate) fn is_any_direction(&self) -> bool {
        self.neighbourhood.moves == Moves::Any
    }

    /// Whether every step costs the same positive multiple of its true length, on square cells.
    pub(crate) fn is_uniform(&self) -> bool {
        self.cost_model.is_constant()
            && self.cost_model.least_rate() > 0.0
            && self.neighbourhood.is_octile()
    }
}

/// The highest capacity that a route between the ends can keep. No end is a wall.
#[derive(Clone, Copy, Debug)]
pub(crate) struct CapacityProblem<'a> {
    pub(crate) capacities: &'a Capacities<'a>,
    pub(crate) neighbourhood: Neighbourhood,
    pub(crate) ends: EndSets<'a>,
    pub(crate) monitor: &'a Monitor,
}

/// The least total of steps whose costs are whole numbers, whatever their lengths.
#[derive(Clone, Copy, Debug)]
pub(crate) struct TotalProblem<'a, C> {
    pub(crate) walls: &'a Mask,
    pub(crate) neighbourhood: Neighbourhood,
    pub(crate) costs: C,
    /// They break ties on the ground.
    pub(crate) geodesics: Option<&'a Geodesics>,
    pub(crate) ends: Ends,
    pub(crate) monitor: &'a Monitor,
}

/// The whole-number costs of a [`TotalProblem`].
pub(crate) trait WholeCosts {
    fn step_cost(&self, from: Cell, to: Cell) -> f64;

    /// The total over the steps between `cells`.
    fn route_cost(&self, cells: impl Iterator<Item = Cell> + Clone) -> f64 {
        cells.clone().zip(cells.skip(1)).map(|(from, to)| self.step_cost(from, to)).sum()
    }
}

/// What tells two routes of one total apart.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum TieBreak {
    Length,
    Steps,
}

/// How far a search for goals must go.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum StopAt {
    /// As far as the cheapest goal.
    AnyGoal,
    /// As far as the cheapest goal of each label. Goals with one label are listed together.
    EveryLabel,
}
