//! The route of fewest steps, by Hadlock's rule: a step toward the goal is free, and a step away
//! costs one detour, which makes the route two steps longer.

use grid_core::internal::reserve;
use grid_core::{Cell, Error, Monitor};

use super::flood::Watch;
use super::notes::Parents;
use super::{Gates, Steps, Wave, Waves, unless_thin};
use crate::Ends;
use crate::kernel::tiles::{Place, Side, Tiling, bit_of, each_side, first_cols, first_rows};

#[derive(Clone, Copy)]
struct Toward<S> {
    steps: S,
    goal: Cell,
}

impl<S: Steps> Toward<S> {
    /// By side, the cells of `tile` that the goal lies beyond.
    #[inline(always)]
    fn short_of_goal(self, tile: usize) -> [u64; 4] {
        let (first, goal) = (self.tiling().place(tile).first_cell(), self.goal);
        each_side!(side => match side {
            Side::Right => first_cols(goal.col.saturating_sub(first.col)),
            Side::Left => !first_cols((goal.col + 1).saturating_sub(first.col)),
            Side::Down => first_rows(goal.row.saturating_sub(first.row)),
            Side::Up => !first_rows((goal.row + 1).saturating_sub(first.row)),
        })
    }
}

impl<S: Steps> Steps for Toward<S> {
    #[inline(always)]
    fn tiling(self) -> Tiling {
        self.steps.tiling()
    }

    #[inline(always)]
    fn open(self, tile: usize) -> u64 {
        self.steps.open(tile)
    }

    #[inline(always)]
    fn any(self, tile: usize) -> Gates {
        self.steps.any(tile)
    }

    #[inline(always)]
    fn free(self, tile: usize) -> Gates {
        let (any, nearing) = (self.any(tile), self.short_of_goal(tile));
        Gates {
            leave: each_side!(side => any.leave[side as usize] & nearing[side as usize]),
            ..any
        }
    }

    /// Told by the cell that a step leaves, so that a visit works out only its own tile's place.
    #[inline(always)]
    fn free_backwards(self, tile: usize) -> Gates {
        let (any, nearing) = (self.any(tile).reversed(), self.short_of_goal(tile));
        Gates {
            leave: each_side!(side => any.leave[side as usize] & !nearing[side as usize]),
            ..any
        }
    }
}

/// Halts at one cell.
#[derive(Clone, Copy)]
struct Arrival {
    tile: usize,
    bit: u64,
}

impl Watch for Arrival {
    #[inline(always)]
    fn halts_at(self, tile: usize, cells: u64) -> bool {
        tile == self.tile && cells & self.bit != 0
    }
}

/// The route of fewest steps among `steps.any`, or `None` if there is none.
pub(crate) fn shortest_route(
    waves: &mut Waves,
    steps: impl Steps + Send,
    ends: Ends,
    monitor: &Monitor,
) -> Result<Option<Vec<Cell>>, Error> {
    let tiling = steps.tiling();
    let Some(met) =
        unless_thin(waves.meet::<Parents>(Toward { steps, goal: ends.goal }, ends, monitor))?
    else {
        return crawled_route(&mut waves.forward, steps, ends, monitor);
    };
    let Some(middle) = met.then(|| waves.meeting_cell(tiling)).flatten() else { return Ok(None) };
    let mut cells = waves.forward.route(
        tiling,
        Ends::new(ends.start, middle),
        steps_with(ends, waves.cost()),
    )?;
    cells.extend(waves.backward.lineage(tiling, middle, ends.goal).skip(1));
    Ok(Some(cells))
}

/// As [`shortest_route`], from the start alone and on one thread.
pub(super) fn one_way_route(
    wave: &mut Wave,
    steps: impl Steps,
    ends: Ends,
    monitor: &Monitor,
) -> Result<Option<Vec<Cell>>, Error> {
    let tiling = steps.tiling();

    wave.reset::<Parents>(tiling)?;
    wave.seed(tiling.tile_of(ends.start), bit_of(ends.start));
    let arrived = Arrival { tile: tiling.tile_of(ends.goal), bit: bit_of(ends.goal) };
    let toward = Toward { steps, goal: ends.goal };
    let Some(found) =
        unless_thin(wave.run::<Parents>(toward, Place::of(ends.goal), monitor, arrived))?
    else {
        return crawled_route(wave, steps, ends, monitor);
    };
    found.then(|| wave.route(tiling, ends, steps_with(ends, wave.level))).transpose()
}

fn crawled_route(
    wave: &mut Wave,
    steps: impl Steps,
    ends: Ends,
    monitor: &Monitor,
) -> Result<Option<Vec<Cell>>, Error> {
    wave.crawl(steps, ends, monitor)?
        .map(|count| wave.route(steps.tiling(), ends, count))
        .transpose()
}

/// The steps of a route with so many `detours`.
fn steps_with(ends: Ends, detours: usize) -> usize {
    ends.rows_apart() + ends.cols_apart() + 2 * detours
}

impl Wave {
    /// The route from the wave's source, with room for so many `steps`.
    fn route(&self, tiling: Tiling, ends: Ends, steps: usize) -> Result<Vec<Cell>, Error> {
        let mut cells = Vec::new();
        reserve(&mut cells, steps + 1)?;
        self.lineage(tiling, ends.goal, ends.start).for_each(|cell| cells.push(cell));
        cells.reverse();
        Ok(cells)
    }

    /// From `cell` back to the wave's `source`, by the parents that it noted.
    fn lineage(&self, tiling: Tiling, cell: Cell, source: Cell) -> impl Iterator<Item = Cell> {
        let notes = &*self.notes;
        std::iter::successors(Some(cell), move |&cell| {
            let ([low, high], bit) = (notes[tiling.tile_of(cell)], bit_of(cell));
            // Branches, which the CPU predicts along a straight run, and so does not wait for the note.
            match (low & bit != 0, high & bit != 0) {
                _ if cell == source => None,
                (false, false) => Some(Side::Left.offset().from(cell)),
                (true, false) => Some(Side::Right.offset().from(cell)),
                (false, true) => Some(Side::Up.offset().from(cell)),
                (true, true) => Some(Side::Down.offset().from(cell)),
            }
        })
    }
}
