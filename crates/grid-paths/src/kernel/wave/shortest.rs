//! The route of fewest steps, by Hadlock's rule: a step toward the goal is free, and a step away
//! costs one detour, which makes the route two steps longer.

use grid_core::internal::reserve;
use grid_core::{Cell, Error, Monitor};

use super::{Gates, Parents, Steps, Wave};
use crate::Ends;
use crate::kernel::tiles::{Place, Side, Tiling, bit_of, each_side, first_cols, first_rows};

struct Toward<'a, S> {
    steps: &'a S,
    goal: Cell,
}

impl<S: Steps> Steps for Toward<'_, S> {
    fn tiling(&self) -> Tiling {
        self.steps.tiling()
    }

    #[inline(always)]
    fn any(&self, tile: usize) -> Gates {
        self.steps.any(tile)
    }

    #[inline(always)]
    fn free(&self, tile: usize) -> Gates {
        let (any, first, goal) =
            (self.any(tile), self.tiling().place(tile).first_cell(), self.goal);
        let nearing = each_side!(side => match side {
            Side::Right => first_cols(goal.col.saturating_sub(first.col)),
            Side::Left => !first_cols((goal.col + 1).saturating_sub(first.col)),
            Side::Down => first_rows(goal.row.saturating_sub(first.row)),
            Side::Up => !first_rows((goal.row + 1).saturating_sub(first.row)),
        });
        Gates {
            leave: each_side!(side => any.leave[side as usize] & nearing[side as usize]),
            ..any
        }
    }
}

/// The route of fewest steps among `steps.any`, or `None` if there is none.
pub(crate) fn shortest_route(
    wave: &mut Wave,
    steps: &impl Steps,
    ends: Ends,
    monitor: &Monitor,
) -> Result<Option<Vec<Cell>>, Error> {
    let tiling = steps.tiling();
    let (goal_tile, goal_bit) = (tiling.tile_of(ends.goal), bit_of(ends.goal));
    wave.reset::<Parents>(tiling)?;
    wave.seed(tiling.tile_of(ends.start), bit_of(ends.start));
    let arrived = |tile, cells: u64| tile == goal_tile && cells & goal_bit != 0;
    if !wave.run::<Parents>(
        &Toward { steps, goal: ends.goal },
        Place::of(ends.goal),
        monitor,
        arrived,
    )? {
        return Ok(None);
    }

    let len = ends.rows_apart() + ends.cols_apart() + 2 * wave.level + 1;
    let (mut cells, mut cell, notes) = (Vec::new(), ends.goal, &*wave.notes);
    reserve(&mut cells, len)?;
    cells.push(cell);
    cells.extend((1..len).map(|_| {
        let [low, high] = notes[tiling.tile_of(cell)].map(|plane| plane & bit_of(cell) != 0);
        cell = Side::ALL[usize::from(low) + 2 * usize::from(high)].opposite().offset().from(cell);
        cell
    }));
    cells.reverse();
    Ok(Some(cells))
}
