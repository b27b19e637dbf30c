//! The scheduler under the plainest stencil: Dijkstra's algorithm in the bricks of a volume.

use std::collections::BTreeSet;
use std::ops::RangeInclusive;

use grid_core::internal::testing::{Dice, on_every_backend};
use grid_core::{Cell, Error, Grid, Monitor, Shape};

use super::tiling::Tiling;
use super::{Memory, Relaxed, Search, Stencil, Tile, Visit, Work, meet, surface};
use crate::model::outcome::Reached;
use crate::model::sources::Sources;

#[derive(Clone, Copy, bytemuck::Zeroable)]
struct Brick([[[f64; 5]; 4]; 3]);

/// Costs by their bits, with their cells.
type Queue = BTreeSet<(u64, Cell)>;

impl Tile for Brick {
    const SLICES: usize = 3;
    const ROWS: usize = 4;
    const COLS: usize = 5;
    type State = Queue;
    type Scratch = u8;
    type Offer = Reached;

    fn row(&self, slice: usize, row: usize) -> &[f64] {
        &self.0[slice][row]
    }

    fn row_mut(&mut self, slice: usize, row: usize) -> &mut [f64] {
        &mut self.0[slice][row]
    }

    fn waiting(&self, queue: &Queue, _: Cell) -> impl Iterator<Item = Reached> {
        queue.iter().map(|&(bits, cell)| Reached { cell, cost: f64::from_bits(bits) })
    }
}

/// Six moves, charged by the mean.
struct Faces(Grid<f64>);

impl Faces {
    fn steps(&self, from: Cell, cost: f64) -> impl Iterator<Item = Reached> {
        let beside = move |way: usize| {
            let mut axes = Tiling::<Brick>::axes(from);
            axes[way / 2] = axes[way / 2].wrapping_add_signed([1, -1][way % 2]);
            let cell = Cell::in_slice(axes[0], axes[1], axes[2]);
            self.0.get(cell).map(|rate| Reached { cell, cost: cost + rate.midpoint(self.0[from]) })
        };
        (0..6).filter_map(beside)
    }
}

impl Stencil for Faces {
    type Tile = Brick;

    fn deltas(&self) -> RangeInclusive<f64> {
        1.0..=20.0
    }

    fn potential(&self, _: Cell) -> f64 {
        0.0
    }

    fn load(&self, _: Cell, brick: &mut Brick, _: &mut Queue) -> Result<(), Error> {
        *brick = Brick([[[f64::INFINITY; 5]; 4]; 3]);
        Ok(())
    }

    fn relax(&self, visit: Visit<'_, Brick>) -> Result<Relaxed, Error> {
        let Visit { origin, horizon, tile, state: queue, inbox, outbox, .. } = visit;
        let (tiling, mut due) = (Tiling::<Brick>::new(self.0.shape()), 0);
        let mut take = |offer @ Reached { cell, cost }: Reached, queue: &mut Queue| {
            let [slice, row, col] = Tiling::<Brick>::within(cell);
            if tiling.number_of(cell) != tiling.number_of(origin) {
                outbox.push(offer);
            } else if cost < tile.0[slice][row][col] {
                tile.0[slice][row][col] = cost;
                queue.insert((cost.to_bits(), cell));
            }
        };
        inbox.iter().for_each(|&offer| take(offer, queue));
        let lowest =
            |queue: &Queue| queue.first().map_or(f64::INFINITY, |first| f64::from_bits(first.0));
        while lowest(queue) < horizon {
            let (bits, cell) = queue.pop_first().unwrap();
            self.steps(cell, f64::from_bits(bits)).for_each(|offer| take(offer, queue));
            due += 1;
        }
        Ok(Relaxed {
            work: Work { visits: 1, due: 32 * due, effort: 2 * due },
            lowest: lowest(queue),
        })
    }

    /// Too low, so that bricks are evicted and come back.
    fn final_key(&self, _: Cell, _: &Brick) -> f64 {
        0.0
    }
}

#[test]
fn the_bricks_of_a_volume_have_the_least_costs() {
    let (mut dice, monitor) = (Dice(4), Monitor::default());
    for [slices, rows, cols] in [[1, 9, 11], [7, 3, 16], [13, 17, 21]] {
        let shape = Shape::volume(slices, rows, cols).unwrap();
        let faces = Faces(Grid::from_fn(shape, |_| 1.0 + dice.below(9) as f64).unwrap());
        let ends = [[dice.cell(shape)], [dice.cell(shape)]];
        let [starts, goals] = [Sources::at(&ends[0]), Sources::at(&ends[1])];
        let costs = on_every_backend(|| surface(&faces, shape, starts, f64::INFINITY, &monitor));
        let costs = costs.unwrap().unwrap();
        for cell in shape.cells() {
            let by_step = faces.steps(cell, 0.0).map(|step| step.cost + costs[step.cell]);
            assert_eq!(
                costs[cell],
                if [cell] == ends[0] { 0.0 } else { by_step.fold(f64::MAX, f64::min) }
            );
        }

        let mut kept = [None, None];
        let [one, other] = kept.each_mut().map(|kept| Memory::sized(kept, shape).unwrap());
        let mut forward = Search::new(&faces, starts, &monitor, one).unwrap();
        let mut backward = Search::new(&faces, goals, &monitor, other).unwrap();
        let meeting = meet([&mut forward, &mut backward], goals, f64::INFINITY).unwrap().unwrap();
        assert_eq!(meeting.unwrap().total(), costs[ends[1][0]]);
    }
}
