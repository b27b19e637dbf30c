//! The route of fewest steps, by Hadlock's rule: a step toward the goal is free, and a step away
//! costs one detour, which makes the route two steps longer.

use grid_core::internal::reserve;
use grid_core::{Cell, Error, Monitor};

use super::flood::Watch;
use super::notes::Parents;
use super::{Gates, Steps, Wave, Waves};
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
    let met = waves.meet::<Parents>(Toward { steps, goal: ends.goal }, ends, monitor)?;
    let Some(middle) = met.then(|| waves.meeting_cell(tiling)).flatten() else { return Ok(None) };
    let mut cells =
        route_to(&waves.forward, tiling, Ends::new(ends.start, middle), ends, waves.cost())?;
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
    let found = wave.run::<Parents>(
        Toward { steps, goal: ends.goal },
        Place::of(ends.goal),
        monitor,
        arrived,
    )?;
    found.then(|| route_to(wave, tiling, ends, ends, wave.level)).transpose()
}

/// The `part` that `wave` found, with room for the `whole` route of so many `detours`.
fn route_to(
    wave: &Wave,
    tiling: Tiling,
    part: Ends,
    whole: Ends,
    detours: usize,
) -> Result<Vec<Cell>, Error> {
    let mut cells = Vec::new();
    reserve(&mut cells, whole.rows_apart() + whole.cols_apart() + 2 * detours + 1)?;
    cells.extend(wave.lineage(tiling, part.goal, part.start));
    cells.reverse();
    Ok(cells)
}

impl Wave {
    /// From `cell` back to the wave's `source`, by the parents that it noted.
    fn lineage(&self, tiling: Tiling, cell: Cell, source: Cell) -> impl Iterator<Item = Cell> {
        let notes = &*self.notes;
        std::iter::successors(Some(cell), move |&cell| {
            let [low, high] = notes[tiling.tile_of(cell)];
            let side =
                usize::from(low & bit_of(cell) != 0) + 2 * usize::from(high & bit_of(cell) != 0);
            (cell != source).then(|| Side::ALL[side].opposite().offset().from(cell))
        })
    }
}
