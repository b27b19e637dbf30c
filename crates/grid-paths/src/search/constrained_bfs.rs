//! A resource-constrained shortest path (Joksch, 1966), by breadth-first search: the fewest steps
//! within a limit on the total.
//!
//! A *label* is a route to a cell. Labels are made in layers of equal steps, so one is kept only if
//! its total is lower than any that its cell had before. That is the invariant: after a layer, each
//! cell has the least total of any route of so many steps or fewer.
//!
//! A cell can have as many labels as the limit allows, so only two layers are held. As in sparse-memory
//! graph search (Zhou and Hansen, 2003), some layers are recorded as checkpoints, and the route between
//! two checkpoints is searched for again. What is ours: the checkpoints thin out as they grow in number,
//! and labels are pruned by the exact least totals to the goal and by a bound on the detour that widens
//! until a route is found.

use grid_core::internal::{Buffer, CELLS_PER_REPORT, push};
use grid_core::{Cell, Error, Stage};

use super::lexicographic;
use crate::model::ends::Ends;
use crate::model::problem::{TotalProblem, WholeCosts};

/// The bound on the detour, and the layers between checkpoints, grow by this factor.
const GROWTH: usize = 4;
/// The checkpoints thin out after half as many as there are cells, or this many if that is fewer.
const MOST_CHECKPOINTS_AT_ONE_SPACING: usize = 1 << 22;

#[derive(Clone, Copy)]
struct Label {
    total: f64,
    cell: u32,
    /// The position of the last checkpoint on its route. The start is checkpoint 0, and its own.
    checkpoint: u32,
}

/// A part of the route: its ends, and the most that it may add to the total.
#[derive(Clone, Copy)]
struct Leg {
    ends: Ends,
    spare: f64,
}

/// How one search of a leg ended.
enum Pass {
    Found(Label),
    /// Some label was pruned for its steps alone.
    NeedsMoreSteps,
    NoRoute,
}

struct Search<'a, C> {
    problem: &'a TotalProblem<'a, C>,
    /// The complement of the bits of each cell's least total, which makes untouched memory the worst.
    least: Buffer<u64>,
    reached: Vec<u32>,
    checkpoints: Vec<Label>,
}

/// The route of fewest steps among those whose total is at most `spare`, in O(cells) memory.
pub(crate) fn fewest_steps(
    problem: &TotalProblem<'_, impl WholeCosts>,
    spare: f64,
) -> Result<Option<Vec<Cell>>, Error> {
    let (ends, backwards) = (problem.ends, |from, to| problem.costs.step_cost(to, from));
    let to_goal = lexicographic::totals(problem, ends.goal, backwards, |_, total| total > spare)?;
    let least = Buffer::zeroed(problem.walls.shape().area())?;
    let mut search = Search { problem, least, reached: Vec::new(), checkpoints: Vec::new() };

    // The next leg is the last.
    let (mut legs, mut cells) = (Vec::new(), vec![ends.start]);
    if !search.split(Leg { ends, spare }, |cell| to_goal.get(cell), &mut legs)? {
        return Ok(None);
    }
    while let Some(leg) = legs.pop() {
        if search.is_one_step(leg) {
            push(&mut cells, leg.ends.goal)?;
        } else {
            search.split(leg, |_| 0.0, &mut legs)?;
        }
    }
    Ok(Some(cells))
}

impl<C: WholeCosts> Search<'_, C> {
    fn is_one_step(&self, Leg { ends: Ends { start, goal }, spare }: Leg) -> bool {
        let TotalProblem { walls, neighbourhood, costs, .. } = self.problem;
        neighbourhood.neighbours(walls, start).any(|next| next == goal)
            && costs.step_cost(start, goal) <= spare
    }

    /// Finds the best route for `leg`, and appends to `legs` those between its checkpoints, from the last
    /// to the first. False if there is no route. No route from a cell has a total below `to_goal`.
    fn split(
        &mut self,
        leg: Leg,
        to_goal: impl Fn(Cell) -> f64,
        legs: &mut Vec<Leg>,
    ) -> Result<bool, Error> {
        let shape = self.problem.walls.shape();
        let (direct, mut detour) = (self.steps_apart(leg.ends), 0usize);
        let mut label = loop {
            match self.pass(leg, &to_goal, direct.saturating_add(detour))? {
                Pass::Found(label) => break label,
                Pass::NeedsMoreSteps => detour = detour.saturating_mul(GROWTH).max(2),
                Pass::NoRoute => return Ok(false),
            }
        };
        while shape.cell_at(label.cell as usize) != leg.ends.start {
            let checkpoint = self.checkpoints[label.checkpoint as usize];
            let [start, goal] = [checkpoint, label].map(|label| shape.cell_at(label.cell as usize));
            push(
                legs,
                Leg { ends: Ends::new(start, goal), spare: label.total - checkpoint.total },
            )?;
            label = checkpoint;
        }
        Ok(true)
    }

    fn steps_apart(&self, ends: Ends) -> usize {
        self.problem.neighbourhood.fewest_steps(ends.start, ends.goal)
    }

    /// Searches among the routes of at most `most_steps`.
    fn pass(
        &mut self,
        Leg { ends, spare }: Leg,
        to_goal: impl Fn(Cell) -> f64,
        most_steps: usize,
    ) -> Result<Pass, Error> {
        let TotalProblem { walls, neighbourhood, costs, monitor, .. } = self.problem;
        let shape = walls.shape();
        let goal = shape.index_of(ends.goal)? as u32;
        let start = Label { total: 0.0, cell: shape.index_of(ends.start)? as u32, checkpoint: 0 };
        self.reached.drain(..).for_each(|cell| self.least[cell as usize] = 0);
        self.checkpoints.clear();

        let (mut layer, mut next_layer, mut failure) = (Vec::new(), Vec::new(), Pass::NoRoute);
        let (mut steps, mut next_checkpoints, mut expanded) = (0usize, 0, 0);
        self.keep(start, &mut layer)?;
        while !layer.is_empty() {
            if let Some(&label) = layer.iter().find(|label| label.cell == goal) {
                return Ok(Pass::Found(label));
            }
            if steps == next_checkpoints {
                next_checkpoints = steps.saturating_add(self.record(&mut layer)?);
            }
            steps += 1;
            for label in layer.drain(..) {
                if expanded % CELLS_PER_REPORT == 0 {
                    monitor.report(Stage::Searching, steps, most_steps)?;
                }
                expanded += 1;
                let cell = shape.cell_at(label.cell as usize);
                for next in neighbourhood.neighbours(walls, cell) {
                    let total = label.total + costs.step_cost(cell, next);
                    let index = shape.index(next);
                    if !total.to_bits() <= self.least[index] || total + to_goal(next) > spare {
                        continue;
                    }
                    if steps + self.steps_apart(Ends::new(next, ends.goal)) > most_steps {
                        failure = Pass::NeedsMoreSteps;
                    } else {
                        self.keep(Label { total, cell: index as u32, ..label }, &mut next_layer)?;
                    }
                }
            }
            next_layer.retain(|label| !label.total.to_bits() == self.least[label.cell as usize]);
            std::mem::swap(&mut layer, &mut next_layer);
        }
        Ok(failure)
    }

    #[inline(always)]
    fn keep(&mut self, label: Label, layer: &mut Vec<Label>) -> Result<(), Error> {
        if std::mem::replace(&mut self.least[label.cell as usize], !label.total.to_bits()) == 0 {
            push(&mut self.reached, label.cell)?;
        }
        push(layer, label)
    }

    /// Makes each label of `layer` a checkpoint, and gives the number of layers until the next such.
    fn record(&mut self, layer: &mut [Label]) -> Result<usize, Error> {
        let share = self.least.len().div_ceil(2).min(MOST_CHECKPOINTS_AT_ONE_SPACING);
        // The first spacing is 1, so a leg always splits into shorter ones.
        let spacing = GROWTH.saturating_pow((self.checkpoints.len() / share) as u32);
        for label in layer {
            let position = u32::try_from(self.checkpoints.len())
                .map_err(|_| Error::OutOfMemory { bytes: size_of_val(&*self.checkpoints) })?;
            push(&mut self.checkpoints, *label)?;
            label.checkpoint = position;
        }
        Ok(spacing)
    }
}
