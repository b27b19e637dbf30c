//! One visit to a tile: from the costs to a window, and back.

use grid_core::internal::ones;

use super::agenda::Call;
use super::costs::{Part, TiledCosts};
use super::stencil::{Relaxed, Stencil};
use super::tiling::{Frame, Span};
use super::window::{Lowered, Window};

/// What copying a window and its part of the map takes, as [effort](Relaxed::effort).
const SET_UP: usize = 100;

/// Passes on the `lowered` costs of `tile`, and gives the effort. `call` gets each other tile that then has some.
pub(super) fn visit<S: Stencil>(
    stencil: &S,
    costs: &TiledCosts,
    (tile, lowered): (usize, Lowered),
    window: &mut S::Window,
    call: impl FnMut(Call),
) -> usize {
    let frame = costs.tiling.frame(tile);
    read(costs, &frame, window);
    let Relaxed { lowered, effort } = stencil.relax(&frame, lowered, window);
    write(costs, &frame, lowered, window, call);
    SET_UP + effort
}

fn read<W: Window>(costs: &TiledCosts, frame: &Frame, window: &mut W) {
    let window = window.costs();
    if (0..3).any(|axis| frame.extent(axis).len < W::SIDES[axis]) {
        window.fill(f64::INFINITY);
    }
    frame.for_parts(|spans @ [slices, rows, cols], _| {
        let part = opened(costs, spans);
        for slice in 0..slices.len {
            for row in 0..rows.len {
                let (stored, line) = (part.row(slice, row), index::<W>(spans, slice, row));
                match &mut window[line..line + cols.len] {
                    [cost] => *cost = part.load(&stored[0]),
                    line => {
                        line.iter_mut().zip(stored).for_each(|(to, from)| *to = part.load(from))
                    }
                }
            }
        }
    });
}

fn write<W: Window>(
    costs: &TiledCosts,
    frame: &Frame,
    Lowered(lowered): Lowered,
    window: &mut W,
    mut call: impl FnMut(Call),
) {
    let window = window.costs();
    frame.for_parts(|spans, is_own| {
        let [slices, rows, cols] = std::array::from_fn(|axis| {
            u64::from(lowered[axis] & spans[axis].bits()) >> spans[axis].at
        });
        if slices == 0 || rows == 0 || cols == 0 {
            return;
        }
        let (part, mut key, mut fallen) = (opened(costs, spans), f64::INFINITY, [0; 3]);
        for slice in ones(slices) {
            for row in ones(rows) {
                let line = &window[index::<W>(spans, slice, row)..][..spans[2].len];
                let cells = line.iter().zip(part.row(slice, row));
                if is_own {
                    cells.for_each(|(&cost, stored)| part.store(stored, cost));
                    continue;
                }
                for (col, (&cost, stored)) in cells.enumerate() {
                    if cost < part.load(stored) {
                        part.store(stored, cost);
                        key = if cost < key { cost } else { key };
                        fallen =
                            [fallen[0] | 1 << slice, fallen[1] | 1 << row, fallen[2] | 1 << col];
                    }
                }
            }
        }
        if key < f64::INFINITY {
            let home = costs.tiling.at_home(spans);
            let lowered = Lowered(std::array::from_fn(|axis| fallen[axis] << home[axis]));
            call(Call { tile: costs.tiling.tile_of(spans), key, lowered });
        }
    });
}

#[inline(always)]
fn opened(costs: &TiledCosts, spans: [Span; 3]) -> Part<'_> {
    costs.part(spans).expect("opened before the round")
}

/// Where one row of a part begins in the window.
#[inline(always)]
fn index<W: Window>([slices, rows, cols]: [Span; 3], slice: usize, row: usize) -> usize {
    ((slices.at + slice) * W::SIDES[1] + rows.at + row) * W::SIDES[2] + cols.at
}
