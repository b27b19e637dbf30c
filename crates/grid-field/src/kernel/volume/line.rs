//! The lower envelope of one line, by Meijster's stack. It takes linear time whatever the line holds, and
//! can say which site won each cell.

use grid_core::internal::Buffer;
use grid_core::{CellSize, Error, Position};

use super::axes::{Axis, Lane};
use crate::metric::{Lengths, Norm};
use crate::outside::{Envelope, Site};

pub(super) struct Line {
    axis: Axis,
    envelope: Envelope,
    /// The levels as they were.
    weights: Buffer<f64>,
    /// The position that each level came from.
    pub(super) winners: Buffer<u32>,
}

impl Line {
    pub(super) fn new(axis: Axis) -> Result<Self, Error> {
        let lengths = Lengths { norm: axis.norm, cell_size: CellSize::new(axis.step, 1.0)? };
        let envelope = Envelope::new(lengths, 0.0..=(axis.len - 1) as f64);
        let (weights, winners) = (Buffer::sparse(axis.len)?, Buffer::sparse(axis.len)?);
        Ok(Self { axis, envelope, weights, winners })
    }

    /// Lowers each of the `levels` that lie `stride` apart by the others.
    pub(super) fn lower<L: Lane>(&mut self, levels: &mut [L], stride: usize) -> Result<(), Error> {
        let axis = self.axis;
        self.envelope.clear();
        for (at, &level) in levels.iter().step_by(stride).take(axis.len).enumerate() {
            (self.weights[at], self.winners[at]) = (level.to_f64(), at as u32);
            if level < L::FAR {
                let gap = if axis.norm == Norm::Euclidean {
                    level.to_f64().sqrt()
                } else {
                    level.to_f64()
                };
                self.envelope.add(Site { hazard: Position::default(), along: at as f64, gap })?;
            }
        }
        for (site, run) in self.envelope.runs() {
            let site = site.along as usize;
            // Neighbouring runs overlap by a cell, so that rounding cannot choose between them.
            for at in *run.start() as usize..axis.len.min(*run.end() as usize + 2) {
                let (weight, offset) =
                    (self.weights[site], f64::of_gap(at.abs_diff(site) as u32, axis));
                let level = if axis.norm == Norm::Chessboard {
                    weight.max(offset)
                } else {
                    weight + offset
                };
                if level < levels[at * stride].to_f64() {
                    (levels[at * stride], self.winners[at]) = (L::from_f64(level), site as u32);
                }
            }
        }
        Ok(())
    }
}
