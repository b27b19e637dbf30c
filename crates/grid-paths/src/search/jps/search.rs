//! The search: its pruning rules and its jumps.

use fearless_simd::Level;
use grid_core::internal::{CELLS_PER_REPORT, push, simd};
use grid_core::{Cell, Corners, Error, Stage, dispatch};

use super::node_pool::NodePool;
use crate::collections::bucket_queue::BucketQueue;
use crate::index::bitgrid::{BitGrid, Until};
use crate::model::canonical;
use crate::model::canonical::Run;
use crate::model::octile::{Octile, OctileProblem};
use crate::model::offset::{OFFSETS, Offset};
use crate::search::fallback::{Attempt, Fallback};

const UNITS: Octile = Octile::WIDE;
/// Among scattered obstacles, each jump point is arrived at from many others. So many arrivals take as long as the
/// tile search does on a block of the map.
const ARRIVALS_PER_BLOCK: usize = 256;
/// It goes on for at least so many arrivals, and one more for each so many cells. Those take a twentieth of the time
/// of a surface.
const FEW_ARRIVALS: usize = 1 << 16;
const CELLS_PER_ARRIVAL: usize = 256;

/// The buffers of one thread's searches.
#[derive(Debug, Default)]
pub(crate) struct JumpPointSearch {
    queue: BucketQueue,
    nodes: NodePool,
    /// Where the legs of a route meet, from the goal back to the start.
    turns: Vec<Cell>,
}

impl JumpPointSearch {
    /// A shortest route, if there is one within the problem's limit. It gives up if a search of every cell would
    /// be quicker.
    pub(crate) fn route(
        &mut self,
        open: &BitGrid,
        problem: OctileProblem<'_>,
    ) -> Attempt<Option<Vec<Cell>>> {
        let Ok(is_found) = dispatch!(simd::level(), _ => find_turns(self, open, problem))? else {
            return Ok(Err(Fallback));
        };
        is_found.then(|| canonical::cells(&self.turns)).transpose().map(Ok)
    }
}

#[inline(always)]
fn find_turns(
    scratch: &mut JumpPointSearch,
    open: &BitGrid,
    problem: OctileProblem<'_>,
) -> Attempt<bool> {
    let JumpPointSearch { nodes, queue, turns } = scratch;
    let (start, goal) = (problem.ends.start, problem.ends.goal);
    nodes.reset(problem.blocked.shape())?;
    queue.reset(UNITS.between(start, goal) >> UNITS.grain());
    let goal_node = nodes.at(goal)?;
    // As if a route just too long had been found.
    let too_long = problem.too_long(UNITS);
    nodes[goal_node].length = too_long;

    let corners = problem.corners;
    let mut search = Search {
        level: simd::level(),
        open,
        corners,
        nodes,
        queue,
        goal,
        parent: 0,
        horizon: 0,
        work: 0,
        arrivals: 0,
    };
    search.reach(start, 0, Offset { rows: 0, cols: 0 })?;
    let mut next_report = CELLS_PER_REPORT / 8;
    let mut next_look = FEW_ARRIVALS + problem.blocked.shape().area() / CELLS_PER_ARRIVAL;
    while let Some(number) = search.queue.pop(search.nodes[goal_node].length >> UNITS.grain())? {
        if search.work >= next_report {
            problem.monitor.report(
                Stage::Searching,
                search.work,
                problem.blocked.shape().area(),
            )?;
            next_report = search.work + CELLS_PER_REPORT / 8;
        }
        if search.arrivals >= next_look {
            if search.arrivals
                > ARRIVALS_PER_BLOCK * search.nodes.count_blocks(problem.blocked.shape())?
            {
                return Ok(Err(Fallback));
            }
            next_look = 2 * search.arrivals;
        }
        search.expand(number, search.nodes[goal_node].length)?;
    }

    turns.clear();
    let mut number = goal_node;
    while number != 0 {
        push(turns, nodes[number].cell())?;
        number = nodes[number].parent;
    }
    Ok(Ok(nodes[goal_node].length < too_long))
}

struct Search<'a> {
    /// There is no vector code here, but the newer levels also count bits in one instruction.
    level: Level,
    open: &'a BitGrid,
    corners: Corners,
    nodes: &'a mut NodePool,
    queue: &'a mut BucketQueue,
    goal: Cell,
    /// The node being expanded.
    parent: u32,
    /// The most steps in one jump. A longer one leaves a node from which to go on, so that open
    /// cells cost in proportion to the route and not to the map.
    horizon: usize,
    work: usize,
    arrivals: usize,
}

impl Search<'_> {
    /// The queue rounds its priorities, so a node may be reached by a shorter way after it was
    /// expanded. It then waits again.
    #[inline(always)]
    fn reach(&mut self, cell: Cell, length: u64, step: Offset) -> Result<(), Error> {
        self.arrivals += 1;
        let number = self.nodes.at(cell)?;
        let node = &mut self.nodes[number];
        if length < node.length {
            node.reach(length, self.parent, step);
            self.queue.push((length + UNITS.between(cell, self.goal)) >> UNITS.grain(), number)?;
        }
        Ok(())
    }

    #[inline(always)]
    fn expand(&mut self, number: u32, best: u64) -> Result<(), Error> {
        let node = self.nodes[number];
        let (cell, length) = (node.cell(), node.length);
        let estimate = length + UNITS.between(cell, self.goal);
        if !node.is_waiting || estimate >= best {
            return Ok(());
        }
        self.nodes[number].is_waiting = false;
        self.parent = number;
        self.horizon = (estimate / UNITS.straight) as usize + 16;
        self.work += 1;
        let step = node.arrival();
        match (step.rows, step.cols) {
            (0, 1) => self.go_on_straight(cell, length, OFFSETS[0]),
            (0, -1) => self.go_on_straight(cell, length, OFFSETS[1]),
            (1, 0) => self.go_on_straight(cell, length, OFFSETS[2]),
            (-1, 0) => self.go_on_straight(cell, length, OFFSETS[3]),
            (0, 0) => self.fan_out(cell, length, &OFFSETS[..4], &OFFSETS[4..8]),
            _ => {
                for turn in self.diagonal_turns(cell, step).into_iter().flatten() {
                    self.sweep(cell, length, turn)?;
                }
                self.fan_out(cell, length, &sides(step), &[step])
            }
        }
    }

    #[inline(never)]
    fn fan_out(
        &mut self,
        cell: Cell,
        length: u64,
        straight: &[Offset],
        diagonal: &[Offset],
    ) -> Result<(), Error> {
        straight.iter().try_for_each(|&step| self.jump_from_node(cell, length, step))?;
        diagonal.iter().try_for_each(|&step| self.sweep(cell, length, step))
    }

    /// Jumps ahead, and round any wall that ends here.
    #[inline(always)]
    fn go_on_straight(&mut self, cell: Cell, length: u64, step: Offset) -> Result<(), Error> {
        self.turn(cell, length, step, Offset { rows: step.cols, cols: step.rows })?;
        self.turn(cell, length, step, Offset { rows: -step.cols, cols: -step.rows })?;
        self.jump_from_node(cell, length, step)
    }

    #[inline(always)]
    fn turn(&mut self, cell: Cell, length: u64, step: Offset, side: Offset) -> Result<(), Error> {
        let behind = Offset { rows: side.rows - step.rows, cols: side.cols - step.cols };
        let diagonal = Offset { rows: side.rows + step.rows, cols: side.cols + step.cols };
        if self.corners == Corners::Cut {
            if self.is_behind_wall(cell, diagonal, side) {
                self.sweep(cell, length, diagonal)?;
            }
        } else if self.is_behind_wall(cell, side, behind) {
            self.jump_from_node(cell, length, side)?;
            self.sweep(cell, length, diagonal)?;
        }
        Ok(())
    }

    /// The right-angle turns round any corner that the diagonal `step` to `cell` has cut.
    #[inline(always)]
    fn diagonal_turns(&self, cell: Cell, step: Offset) -> [Option<Offset>; 2] {
        if self.corners != Corners::Cut {
            return [None; 2];
        }
        let round = |turn, wall| self.is_behind_wall(cell, turn, wall).then_some(turn);
        [
            round(Offset { rows: -step.rows, ..step }, Offset { rows: -step.rows, cols: 0 }),
            round(Offset { cols: -step.cols, ..step }, Offset { rows: 0, cols: -step.cols }),
        ]
    }

    /// Whether one neighbour of `cell` is open, and the `wall` that bars the other way to it stands.
    #[inline(always)]
    fn is_behind_wall(&self, cell: Cell, neighbour: Offset, wall: Offset) -> bool {
        self.open.is_open(neighbour.from(cell)) & !self.open.is_open(wall.from(cell))
    }

    #[inline(always)]
    fn allows(&self, cell: Cell, diagonal: Offset) -> bool {
        if self.corners == Corners::Cut {
            self.open.is_open(diagonal.from(cell))
        } else {
            self.open.allows(cell, diagonal)
        }
    }

    /// A straight jump that stops at the goal.
    #[inline(always)]
    fn jump_from_node(&mut self, cell: Cell, length: u64, step: Offset) -> Result<(), Error> {
        let apart = Offset::between(cell, self.goal);
        let (ahead, aside) = if step.rows == 0 {
            (apart.cols * step.cols, apart.rows)
        } else {
            (apart.rows * step.rows, apart.cols)
        };
        self.jump(
            cell,
            length,
            step,
            if aside == 0 && ahead > 0 { ahead as usize } else { self.horizon },
        )
    }

    #[inline(always)]
    fn jump(&mut self, cell: Cell, length: u64, step: Offset, limit: usize) -> Result<(), Error> {
        let stop = self.open.scan(cell, step, Until::Turn(self.corners), limit);
        if stop.is_open {
            let end = Run { step, count: stop.steps }.from(cell);
            self.reach(end, length + stop.steps as u64 * UNITS.straight, step)?;
        }
        Ok(())
    }

    /// Goes along a diagonal as far as its first turn, and jumps along both of its sides from each cell.
    #[inline(always)]
    fn sweep(&mut self, cell: Cell, length: u64, step: Offset) -> Result<(), Error> {
        if !self.allows(cell, step) {
            return Ok(());
        }
        match (step.rows > 0, step.cols > 0) {
            (true, true) => self.sweep_toward::<1, 1>(cell, length),
            (true, false) => self.sweep_toward::<1, -1>(cell, length),
            (false, true) => self.sweep_toward::<-1, 1>(cell, length),
            (false, false) => self.sweep_toward::<-1, -1>(cell, length),
        }
    }

    #[inline(never)]
    fn sweep_toward<const ROWS: isize, const COLS: isize>(
        &mut self,
        cell: Cell,
        length: u64,
    ) -> Result<(), Error> {
        dispatch!(self.level, _ => self.sweep_along::<ROWS, COLS>(cell, length))
    }

    #[inline(always)]
    fn sweep_along<const ROWS: isize, const COLS: isize>(
        &mut self,
        mut cell: Cell,
        mut length: u64,
    ) -> Result<(), Error> {
        let step = Offset { rows: ROWS, cols: COLS };
        let [across, down] = sides(step);
        // A node in line with the goal spares the jumps before it from looking out for the goal.
        // A diagonal that leads away is put off early, as it may never be needed.
        let apart = Offset::between(cell, self.goal);
        let to_goal_line = (apart.rows * ROWS).min(apart.cols * COLS);
        let limit = if to_goal_line > 0 { to_goal_line as usize } else { self.horizon / 16 };
        for _ in 1..limit {
            (cell, length) = (step.from(cell), length + UNITS.diagonal);
            self.work += 1;
            if self.diagonal_turns(cell, step).iter().any(Option::is_some) {
                return self.reach(cell, length, step);
            }
            self.jump(cell, length, across, self.horizon)?;
            self.jump(cell, length, down, self.horizon)?;
            if !self.allows(cell, step) {
                return Ok(());
            }
        }
        self.reach(step.from(cell), length + UNITS.diagonal, step)
    }
}

/// The two straight steps that make up a diagonal one.
#[inline(always)]
fn sides(diagonal: Offset) -> [Offset; 2] {
    [Offset { rows: 0, ..diagonal }, Offset { cols: 0, ..diagonal }]
}
