//! A raster or a vector file that marks cells of a map.

use std::fmt;
use std::path::Path;

use grid_core::{Mask, Position, message};

use super::frame::{Frame, Remarks};
use super::overlay::Overlay;
use crate::error::{any_crs, needs_flat_map};
use crate::geo::conversion::{Conversion, shifts};
use crate::geo::crs::system::Axes;
use crate::geo::locator::Locator;
use crate::geo::point::nearest;
use crate::geo::region::Region;
use crate::read::reader::Content;
use crate::vector::clip::clip_segment;
use crate::vector::rasterize::{Coverage, Rasterizer};
use crate::vector::reproject::reproject;
use crate::vector::shapes::Shapes;
use crate::{Error, Extent, Features, Layer, Point};

/// A raster or a vector file that marks cells of a map.
#[derive(Debug)]
pub(crate) enum Marker {
    Raster(Box<Overlay>),
    Vector(Box<VectorOverlay>),
}

/// Features that are laid on a map.
pub(crate) struct VectorOverlay {
    pub features: Features,
    conversion: Conversion,
    /// That of the map's x.
    period: Option<f64>,
    frame: Frame,
}

impl Marker {
    pub(crate) fn new(content: Content, frame: &Frame) -> Result<Self, Error> {
        Ok(match content {
            Content::Raster(layer) => Self::Raster(Overlay::new(*layer, frame)?.into()),
            Content::Vector(features) => Self::Vector(VectorOverlay::new(features, frame)?.into()),
        })
    }

    pub(crate) fn name(&self) -> &Path {
        match self {
            Self::Raster(raster) => &raster.layer.name,
            Self::Vector(vector) => &vector.features.name,
        }
    }

    /// The cells of the map that it marks. A raster that misses the map is an error, unless it
    /// `may_miss`.
    pub(crate) fn cells(
        &self,
        frame: &Frame,
        may_miss: bool,
        remarks: &mut Remarks,
    ) -> Result<Mask, Error> {
        let mut find = || match self {
            Self::Raster(raster) => {
                remarks.add(&raster.layer.warnings, &raster.layer.files);
                let laid = raster.marks(frame.region(), &Layer::marked)?;
                let may_miss = may_miss || !laid.content.is_empty();
                laid.report(self.name(), frame, "unmarked", may_miss, remarks)
            }
            Self::Vector(vector) => {
                let cells = vector.marks(frame.region())?;
                vector.report(!cells.is_empty(), remarks).map(|()| cells)
            }
        };
        find().map_err(|error| error.in_file(self.name()))
    }
}

impl VectorOverlay {
    pub(crate) fn new(features: Features, frame: &Frame) -> Result<Self, Error> {
        if frame.shape().is_volume() {
            return Err(needs_flat_map("a vector layer"));
        }
        let conversion = features.conversion_to(frame.placement())?;
        let period =
            conversion.projections.as_ref().map_or(conversion.period, |[_, map]| map.period());
        Ok(Self { features, conversion, period, frame: frame.clone() })
    }

    /// Hands `work` the way to the features' cells in a `region` of the map.
    pub(crate) fn rasterize<T>(
        &self,
        region: Region,
        coverage: Coverage,
        work: impl FnOnce(&Rasterizer<'_>) -> Result<T, Error>,
    ) -> Result<T, Error> {
        let (map, monitor) = (self.frame.placement().part(region), &self.frame.monitor);
        let shapes = reproject(&self.features.shapes, &self.conversion, &map, monitor)?;
        work(&Rasterizer::new(&shapes, &map, self.period, coverage, monitor)?)
    }

    pub(crate) fn marks(&self, region: Region) -> Result<Mask, Error> {
        self.rasterize(region, Coverage::Overlapped, |rasterizer| rasterizer.mask())
    }

    /// The cell that holds a point of the features, on the map's cells continued.
    pub(crate) fn position_of(&self, point: Point) -> Option<Position> {
        let (mut point, Extent { min, max }) =
            (self.conversion.to_map(point)?, self.frame.georeference.extent());
        point.x = self
            .period
            .map_or(point.x, |period| nearest(point.x, f64::midpoint(min.x, max.x), period));
        self.frame.georeference.position_at(point)
    }

    /// False only if every feature is within the map.
    pub(crate) fn overhangs(&self) -> bool {
        let map = self.frame.placement();
        self.conversion.projections.is_some()
            || !map.region().grown(-1).holds(map.region_under(self.features.shapes.extent()))
    }

    /// False only if no point, line or side of a polygon is in a `region` of the map.
    pub(crate) fn may_cross(&self, region: Region) -> bool {
        let (shapes, extent) = (
            &self.features.shapes,
            self.conversion.cover(&self.frame.placement().part(region.grown(1))).extent,
        );
        shapes.parts.iter().any(|part| {
            shifts(part.extent, extent, self.conversion.period).any(|shift| {
                shapes.edges(part).any(|edge| clip_segment(edge, extent.moved(-shift)).is_some())
            })
        })
    }

    /// Passes on what was said of the file, and warns unless some feature `is_on_map`.
    pub(crate) fn report(&self, is_on_map: bool, remarks: &mut Remarks) -> Result<(), Error> {
        remarks.add(&self.features.warnings, &self.features.files);
        if !is_on_map && self.frame.chunk.is_none() {
            remarks.warn(&self.features.name, self.why_off_the_map()?.message());
        }
        Ok(())
    }

    /// Why the features may have covered no cell. It fails if their x and y look swapped.
    pub(crate) fn why_off_the_map(&self) -> Result<Error, Error> {
        let (shapes, mut swapped) = (&self.features.shapes, Shapes::default());
        if shapes.parts.is_empty() {
            return Ok(Error::invalid("it has no features").with_mend("export it again with some"));
        }
        // Only a format that people write by hand is at risk, and its CRS is in degrees.
        if self.features.crs.as_ref().is_some_and(|crs| crs.axes == Axes::Degrees)
            && self.frame.georeference.crs().is_some()
        {
            shapes.parts.iter().try_for_each(|part| {
                swapped.copy_part(shapes, part, |Point { x, y }| Point::new(y, x))
            })?;
            let swapped = Self::new(
                Features { shapes: swapped.into(), ..self.features.clone() },
                &self.frame,
            );
            if let Ok(swapped) = swapped
                && !swapped.marks(self.frame.region())?.is_empty()
            {
                return Err(Error::invalid(
                    "no feature is on the map, but some would be with x and y swapped",
                )
                .with_mend("put the longitude first in each position"));
            }
        }
        let whereabouts =
            Locator::new(&self.frame.georeference).map(|locator| locator.whereabouts());
        let cause = format!("no feature is on the map{}", whereabouts.unwrap_or_default());
        Ok(Error::invalid(cause).with_mend(match self.frame.georeference.crs() {
            Some(_) => "check the CRS of each".into(),
            None => {
                message!["give the map's own x and y, or give the map its CRS with ", any_crs()]
            }
        }))
    }
}

impl fmt::Debug for VectorOverlay {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("VectorOverlay").field(&self.features.name).finish()
    }
}
