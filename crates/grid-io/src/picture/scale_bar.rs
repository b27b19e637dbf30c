//! A bar of a round length, by which distances on the map can be judged.

use grid_core::Cell;

use super::frame::Frame;
use super::map::Picture;
use super::ticks::{round_step, spelled};
use crate::Unit;

const LEAST_PIXELS: f64 = 70.0;

pub(super) struct ScaleBar {
    pub(super) pixels: f32,
    pub(super) label: String,
}

impl ScaleBar {
    /// For lengths across the `picture`, if it has a unit for them.
    pub(super) fn of(picture: &Picture<'_>, frame: &Frame) -> Option<Self> {
        let [row, col] =
            [&frame.down, &frame.across].map(|it| it.cells.start.midpoint(it.cells.end));
        let (unit, middle) = (picture.unit?, Cell::new(row, col));
        let (width, place) = match &picture.ground {
            Some(ground) => (ground.distance(middle, Cell::new(row, col + 1)), " at the middle"),
            None => (picture.cell_size.width(), ""),
        };
        let per_pixel = Some(width / frame.across.per_cell()).filter(|it| it.is_normal())?;
        let length = round_step(LEAST_PIXELS * per_pixel);
        let label = match unit {
            Unit::Metres if length >= 1000.0 => {
                format!("{} km{place}", spelled(length / 1000.0, 3))
            }
            _ => format!("{} {unit}{place}", spelled(length, 3)),
        };
        Some(Self { pixels: (length / per_pixel) as f32, label })
    }
}
