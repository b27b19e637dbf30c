//! The widest path, or maximum capacity route (Pollack, 1960), by bisecting on a threshold.
//!
//! Each round flood-fills from both ends over the cells at or above one threshold, the *floor*. If the
//! floods touch, the floor holds and the round is undone.
//!
//! What is ours: the floods work on bitboards, and a failed round is not wasted. If one flood runs out
//! of cells, all that it reached is reachable at every lower floor too, so it is kept, and the best
//! cell on its boundary is the next floor worth trying. Failed rounds thus take linear time in all.
//! The others head for the far end, and so seldom see much of the map.

mod flood;
mod round;
#[cfg(test)]
mod tests;
mod threshold;
mod volume;

use fearless_simd::prelude::*;
use grid_core::internal::simd;
use grid_core::{Cell, Error, dispatch};

use self::flood::Flood;
use self::round::{Round, Verdict};
use self::threshold::Threshold;
use self::volume::VolumeFloods;
use crate::bitboard::{Bit, Board, Planes, Tiling};
use crate::model::capacity::{Capacities, Rank};
use crate::model::neighbourhood::Neighbourhood;
use crate::model::problem::CapacityProblem;

/// The buffers of the search.
#[derive(Debug, Default)]
pub(crate) struct Floods {
    floods: [Flood; 2],
    in_volume: VolumeFloods,
    /// The flood that last ran out of cells. It holds all that its end reaches above the best rank.
    enclosed: Option<usize>,
}

impl Floods {
    /// The best rank that a route can keep, or `None` if walls part the ends. No end is a wall.
    pub(crate) fn widest(&mut self, problem: &CapacityProblem<'_>) -> Result<Option<Rank>, Error> {
        let CapacityProblem { capacities, ref neighbourhood, ends, monitor } = *problem;
        let is_volume = neighbourhood.is_volume;
        if is_volume {
            self.enclosed = None;
            self.in_volume.reset(problem)?;
        } else {
            self.reset(capacities)?;
        }
        let sources = [ends.starts.cells, ends.goals.cells];
        let best_of = |cells: &[Cell]| cells.iter().map(|&cell| capacities.rank(cell)).max();
        let (mut held, mut ceiling) = (None, best_of(sources[0]).min(best_of(sources[1])));
        // Ceilings are ranks that cells have, and often the answer, so every third try is one.
        let mut until_ceiling = 0;
        while let Some(highest) = ceiling.filter(|_| held < ceiling) {
            let floor = if until_ceiling == 0 {
                highest
            } else {
                highest - (highest - held.map_or(0, |rank| rank + 1)) / 2
            };
            until_ceiling = (until_ceiling + 2) % 3;
            if is_volume {
                match self.in_volume.run(problem, floor)? {
                    Some(end) => {
                        (ceiling, self.enclosed) =
                            (self.in_volume.boundary(problem, end), Some(end));
                    }
                    None => held = Some(floor),
                }
                continue;
            }
            let threshold = Threshold::new(capacities, neighbourhood, floor);
            match Round::new(&mut self.floods, &threshold, monitor).run(sources, usize::MAX)? {
                Verdict::Enclosed(end) => {
                    let boundary = self.floods[end].keep(&threshold)?;
                    let waiting = sources[end]
                        .iter()
                        .map(|&cell| capacities.rank(cell))
                        .filter(|&rank| rank < floor)
                        .max();
                    (ceiling, self.enclosed) = (boundary.max(waiting), Some(end));
                }
                _ => held = Some(floor),
            }
            self.floods.iter_mut().for_each(Flood::undo);
        }
        Ok(held)
    }

    /// Leaves the floods as [`Self::widest`] would, for a caller who already knows the `best` rank.
    pub(crate) fn enclose(
        &mut self,
        problem: &CapacityProblem<'_>,
        best: Rank,
    ) -> Result<(), Error> {
        self.reset(problem.capacities)?;
        if best < problem.capacities.top()
            && let Verdict::Enclosed(end) = self.probe(problem, best + 1, usize::MAX)?
        {
            self.enclosed = Some(end);
        }
        Ok(())
    }

    /// The cell that limits a `route` of the `best` rank, after [`Self::widest`] has found that.
    ///
    /// A short route hugs its floor among open cells too, so its first worst cell may be no obstacle.
    /// This is an end, or else where the route last touches what one end reaches above that rank.
    pub(crate) fn bottleneck_cell(
        &self,
        capacities: &Capacities<'_>,
        neighbourhood: &Neighbourhood,
        route: &[Cell],
        best: Rank,
    ) -> Cell {
        if let Some(end) =
            [route[0], route[route.len() - 1]].into_iter().find(|&end| capacities.rank(end) <= best)
        {
            return end;
        }
        let threshold = Threshold::new(capacities, neighbourhood, best);
        let crossing = self.enclosed.and_then(|end| {
            let (mut last_block, mut halo) = (0, Board::default());
            let mut is_near = |cell: Cell| {
                if neighbourhood.is_volume {
                    return self.in_volume.has_seen(end, capacities.walls.shape(), cell);
                }
                let block = threshold.tiling.block_of(cell);
                if block != last_block {
                    last_block = block;
                    halo = dispatch!(simd::level(), simd => self.floods[end].halo(simd, &threshold, block).to_array());
                }
                Bit::of(cell).is_in(&halo)
            };
            match end {
                0 => route.windows(2).rfind(|step| is_near(step[0])),
                _ => route.windows(2).find(|step| is_near(step[1])),
            }
        });
        capacities.pinch(neighbourhood, crossing.unwrap_or(route), best).cell
    }

    /// Whether a look at about `visits` blocks shows that walls part the ends. In a volume it has no limit.
    pub(crate) fn is_disconnected(
        &mut self,
        problem: &CapacityProblem<'_>,
        visits: usize,
    ) -> Result<bool, Error> {
        if problem.neighbourhood.is_volume {
            self.in_volume.reset(problem)?;
            return Ok(self.in_volume.run(problem, 0)?.is_some());
        }
        self.reset(problem.capacities)?;
        Ok(matches!(self.probe(problem, 0, visits / 2)?, Verdict::Enclosed(_)))
    }

    /// The open cells whose rank is `floor` or more. The floods keep what they have reached.
    pub(crate) fn open_blocks(
        &mut self,
        capacities: &Capacities<'_>,
        neighbourhood: &Neighbourhood,
        floor: Rank,
    ) -> Result<Planes<'_, 1>, Error> {
        self.floods[0].open_blocks(&Threshold::new(capacities, neighbourhood, floor))
    }

    /// Forgets the last search.
    pub(crate) fn reset(&mut self, capacities: &Capacities<'_>) -> Result<(), Error> {
        self.enclosed = None;
        self.floods
            .iter_mut()
            .try_for_each(|flood| flood.reset(Tiling::new(capacities.walls.shape())))
    }

    /// One round at `floor`.
    fn probe(
        &mut self,
        problem: &CapacityProblem<'_>,
        floor: Rank,
        visits: usize,
    ) -> Result<Verdict, Error> {
        let CapacityProblem { capacities, ref neighbourhood, ends, monitor } = *problem;
        let threshold = Threshold::new(capacities, neighbourhood, floor);
        Round::new(&mut self.floods, &threshold, monitor)
            .run([ends.starts.cells, ends.goals.cells], visits)
    }
}
