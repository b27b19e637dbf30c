//! The cells that have no data whatever they hold. GDAL's RFC 15 gives the sources and their order.

use std::path::Path;

use grid_core::{Mask, Values};

use super::blocks;
use super::directory::Directory;
use super::errors::damaged;
use super::layout::{BlockLayout, band_count, size};
use crate::raster::window::Window;
use crate::read::gis::gdal_metadata::Metadata;
use crate::read::input::Input;
use crate::read::options::ReadOptions;
use crate::{Error, ValueList};

/// Reads the mask of one band.
pub(super) struct Masks<'a> {
    pub options: &'a ReadOptions,
    /// Counted from 0.
    pub band: usize,
    pub window: Window,
}

impl Masks<'_> {
    /// The zeros of a mask image, which has one band for all or one for each.
    pub(super) fn of_image(&self, image: &Directory<'_>) -> Result<Mask, Error> {
        self.zeros(image, if self.band < band_count(image)? { self.band } else { 0 })
    }

    /// The zeros of a `.msk` file.
    pub(super) fn of_file(&self, path: &Path) -> Result<Mask, Error> {
        let read = || self.of_image(&Directory::first(&Input::open(path, &self.options.monitor)?)?);
        read().map_err(|error| error.in_file(path).with_mend("make it again, or move it away"))
    }

    /// The cells where every band holds its joint no-data value, or else the transparent ones.
    pub(super) fn of_other_bands(
        &self,
        image: &Directory<'_>,
        metadata: &Metadata,
    ) -> Result<Mask, Error> {
        let (bands, none) = (band_count(image)?, Mask::empty(self.window.shape));
        if let Some(values) = metadata.joint_nodata.as_ref().filter(|all| all.len() == bands) {
            let mut held = none;
            for (band, &value) in values.iter().enumerate() {
                let blank =
                    ValueList::new().value(value).matches(self.decode(image, band)?.view())?;
                held = held.union(&blank.complement()?)?;
            }
            return Ok(held.complement()?);
        }
        match metadata.alpha_band.filter(|&alpha| alpha != self.band && alpha < bands) {
            Some(alpha) if metadata.nodata.is_none() => self.zeros(image, alpha),
            _ => Ok(none),
        }
    }

    fn zeros(&self, image: &Directory<'_>, band: usize) -> Result<Mask, Error> {
        Ok(self.decode(image, band)?.view().nonzero()?.complement()?)
    }

    fn decode(&self, image: &Directory<'_>, band: usize) -> Result<Values, Error> {
        if size(image)? != self.window.whole {
            return Err(damaged("the mask has another shape than the raster"));
        }
        let layout = BlockLayout::new(image, band, self.window, self.options)?;
        blocks::decode(&[layout], self.window.shape, image.input(), None, &self.options.monitor)
    }
}
