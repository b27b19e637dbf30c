//! A raster that is too large for memory: its outline, and the parts that are read of it.

use std::ops::Range;

use grid_core::{Grid, Monitor, Shape, Values};

use super::frame::{Frame, Remarks};
use super::layers::Layers;
use super::marker::Marker;
use super::overlay::{Laid, Overlay};
use crate::geo::region::Region;
use crate::raster::window::Window;
use crate::{Error, Features, Georeference, Layer};

#[doc(hidden)]
impl Layer {
    /// A layer that has a `shape`, which may be [vast](Shape::outline), and no cells. A map that is built
    /// of one is open ground, with the unit, the warnings and the surroundings of the whole.
    pub fn outline(shape: Shape) -> Result<Self, Error> {
        let values = Values::from(Grid::<u8>::zeros(Shape::new(1, 1)?)?);
        Ok(Self { window: Window::all_of(shape), is_outline: true, ..values.into() })
    }
}

#[doc(hidden)]
impl Georeference {
    /// The rows and columns of `layer` that some `rows` and `cols` of this grid need, if any.
    pub fn window_in(
        &self,
        [rows, cols]: [Range<i64>; 2],
        layer: &Self,
    ) -> Result<Option<[Range<usize>; 2]>, Error> {
        let part = Region { top: rows.start, left: cols.start, bottom: rows.end, right: cols.end };
        self.placement.part(part).window_in(&layer.placement)
    }

    /// `features`, made quick to lay on each part of this grid.
    pub fn prepare(&self, features: &Features, monitor: &Monitor) -> Result<Features, Error> {
        features.prepared_for(&self.placement, monitor)
    }
}

/// Says of `layers` what would be said when they were laid on the whole map.
pub(super) fn report_layers(
    layers: &Layers,
    frame: &Frame,
    remarks: &mut Remarks,
) -> Result<(), Error> {
    let markers =
        layers.hazards.iter().map(|it| (it, true)).chain(layers.walls.iter().map(|it| (it, false)));
    let markers = markers.chain(layers.burns.iter().map(|burning| (&burning.marker, false)));
    for (marker, may_miss) in markers {
        match marker {
            Marker::Raster(raster) => report(raster, frame, "unmarked", may_miss, remarks)?,
            Marker::Vector(vector) => {
                let is_near = (may_miss && !vector.features.shapes.parts.is_empty())
                    || vector.may_cross(frame.region());
                // With no side on the map, a polygon covers all of it or none.
                let first = Region { top: 0, left: 0, bottom: 1, right: 1 };
                vector.report(is_near || !vector.marks(first)?.is_empty(), remarks)?
            }
        }
    }
    layers
        .dem
        .iter()
        .chain(&layers.costs)
        .try_for_each(|it| report(it, frame, "no-data", false, remarks))
}

pub(crate) fn report(
    raster: &Overlay,
    frame: &Frame,
    taken_as: &str,
    may_miss: bool,
    remarks: &mut Remarks,
) -> Result<(), Error> {
    remarks.add(&raster.layer.warnings, &raster.layer.files);
    let laid = Laid { content: (), covered: raster.covered(), is_resampled: false };
    laid.report(&raster.layer.name, frame, taken_as, may_miss, remarks)
}
