//! One visit to a tile: from the costs to a window, and back.

use grid_core::internal::ones;

use super::agenda::{Call, Due};
use super::corridors;
use super::costs::TiledCosts;
use super::stencil::{Keys, Relaxed, Stencil};
use super::tiling::{Frame, Span, Tiling};
use super::window::{Lowered, Window, WindowMemory};

/// A [`Stencil`] of any kind, so that the rest of the scheduler is compiled once.
pub(in crate::search) trait Visitor: Keys {
    fn tiling(&self) -> Tiling;

    fn window_bytes(&self) -> usize;

    /// Passes on the lowered costs of a tile. `calls` gets each tile that then has some. Gives the
    /// [lines](Relaxed::lines) that it took.
    fn visit(
        &self,
        costs: &TiledCosts,
        due: Due,
        memory: &mut WindowMemory,
        calls: &mut Vec<Call>,
    ) -> usize;
}

impl<S: Stencil> Visitor for S {
    fn tiling(&self) -> Tiling {
        Tiling::new::<S::Window>(self.problem())
    }

    fn window_bytes(&self) -> usize {
        size_of::<S::Window>()
    }

    fn visit(
        &self,
        costs: &TiledCosts,
        due: Due,
        memory: &mut WindowMemory,
        calls: &mut Vec<Call>,
    ) -> usize {
        let Due { tile, lowered, limit } = due;
        let (frame, window) = (costs.tiling.frame(tile), memory.get());
        let lowered = corridors::follow(self, costs, &frame, lowered, calls);
        if lowered.is_empty() {
            return 0;
        }
        read(costs, &frame, window);
        let Relaxed { lowered, deferred, least_deferred, lines } =
            self.relax(&frame, lowered, limit, window);
        write(self, costs, &frame, lowered, window, calls);
        if !deferred.is_empty() {
            calls.push(Call { tile, key: least_deferred, lowered: deferred });
        }
        lines
    }
}

fn read<W: Window>(costs: &TiledCosts, frame: &Frame, window: &mut W) {
    let window = window.costs();
    if !frame.fills(W::SIDES) {
        window.fill(f64::INFINITY);
    }
    frame.for_parts(|spans, _| {
        let (part, [slices, rows, cols]) = (costs.opened(spans), spans.map(|span| span.run.len));
        for slice in 0..slices {
            for row in 0..rows {
                let (stored, line) = (part.row(slice, row), index::<W>(spans, slice, row));
                match &mut window[line..line + cols] {
                    [cost] => *cost = part.load(&stored[0]),
                    line => {
                        line.iter_mut().zip(stored).for_each(|(to, from)| *to = part.load(from))
                    }
                }
            }
        }
    });
}

fn write<S: Stencil>(
    stencil: &S,
    costs: &TiledCosts,
    frame: &Frame,
    Lowered(lowered): Lowered,
    window: &mut S::Window,
    calls: &mut Vec<Call>,
) {
    let window = window.costs();
    frame.for_parts(|spans, is_own| {
        let runs = spans.map(|span| span.run);
        let [slices, rows, cols] = std::array::from_fn(|axis| {
            (u64::from(lowered[axis]) & runs[axis].bits()) >> runs[axis].at
        });
        if slices == 0 || rows == 0 || cols == 0 {
            return;
        }
        let (part, mut least, mut fallen) =
            (costs.opened(spans), f64::INFINITY, Lowered::default());
        for slice in ones(slices) {
            for row in ones(rows) {
                let line = &window[index::<S::Window>(spans, slice, row)..][..runs[2].len];
                let cells = line.iter().zip(part.row(slice, row));
                if is_own {
                    cells.for_each(|(&cost, stored)| part.store(stored, cost));
                    continue;
                }
                for (col, (&cost, stored)) in cells.enumerate() {
                    if cost < part.load(stored) {
                        part.store(stored, cost);
                        let cell =
                            [runs[0].first + slice, runs[1].first + row, runs[2].first + col];
                        let key = cost + stencil.potential(cell);
                        least = if key < least { key } else { least };
                        fallen |= Lowered::at([slice, row, col]);
                    }
                }
            }
        }
        if !fallen.is_empty() {
            let home = costs.tiling.at_home(spans);
            let lowered = Lowered(std::array::from_fn(|axis| fallen.0[axis] << home[axis]));
            calls.push(Call { tile: costs.tiling.tile_of(spans), key: least, lowered });
        }
    });
}

/// Where one row of a part begins in the window.
#[inline(always)]
fn index<W: Window>([slices, rows, cols]: [Span; 3], slice: usize, row: usize) -> usize {
    ((slices.run.at + slice) * W::SIDES[1] + rows.run.at + row) * W::SIDES[2] + cols.run.at
}
