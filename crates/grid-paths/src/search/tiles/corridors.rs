//! Follows corridors that are one cell wide from cell to cell. A window would take many times as long to copy.

use grid_core::internal::ones;

use super::agenda::Call;
use super::costs::TiledCosts;
use super::stencil::Stencil;
use super::tiling::Frame;
use super::window::Lowered;

/// With more lowered cells than this at once, a window is quicker.
const FEW: usize = 16;
/// So it is after this many, as a tile with many loops may have its cells lowered again and again.
const MOST: usize = 1000;

/// Passes on what it can of the `lowered` costs of a tile, and gives the rest. `call` gets each other tile that it
/// comes to.
pub(super) fn follow(
    stencil: &impl Stencil,
    costs: &TiledCosts,
    frame: &Frame,
    lowered: Lowered,
    call: &mut impl FnMut(Call),
) -> Lowered {
    if lowered.0.iter().map(|bits| bits.count_ones() as usize).product::<usize>() > FEW {
        return lowered;
    }
    let (problem, tiling, own) = (stencil.problem(), &costs.tiling, frame.own_part());
    let (part, mut rest) = (costs.opened(own), Lowered::default());
    let (mut queue, mut queued) = ([[0; 3]; FEW], 0);
    frame.for_cells(lowered, |place| (queue[queued], queued) = (place, queued + 1));
    let mut leave = |place: [usize; 3]| {
        rest |= Lowered::at(std::array::from_fn(|axis| own[axis].run.at + place[axis]))
    };
    let mut done = 0;
    while done < queued {
        let place @ [slice, row, col] = queue[done % FEW];
        done += 1;
        let (cell, cost) = (tiling.cell_at(frame, place), part.load(&part.row(slice, row)[col]));
        let ways = problem.neighbourhood.legal_steps(problem.blocked, cell);
        if cost == f64::INFINITY {
            continue;
        }
        if !problem.is_narrow(ways)
            || queued - done + ways.count_ones() as usize > FEW
            || done > MOST
        {
            leave(place);
            continue;
        }
        for next in ones(ways.into()).map(|way| problem.neighbourhood.take(way, cell).0) {
            let axes = next.axes();
            let place @ [slice, row, col] =
                std::array::from_fn(|axis| axes[axis].wrapping_sub(own[axis].run.first));
            if (0..3).all(|axis| place[axis] < own[axis].run.len) {
                let stored = &part.row(slice, row)[col];
                if cost < part.load(stored)
                    && part.lower(stored, cost + problem.step_cost(cell, next))
                {
                    (queue[queued % FEW], queued) = (place, queued + 1);
                }
            } else {
                let total = cost + problem.step_cost(cell, next);
                costs
                    .lower(next, total, total + stencil.potential(axes))
                    .into_iter()
                    .for_each(&mut *call);
            }
        }
    }
    rest
}
