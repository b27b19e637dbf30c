//! GeoTIFF.
//!
//! The container is parsed here, and only the compressions come from other crates. That lets
//! every size be checked before memory is taken, and blocks be unpacked straight into the grid.

mod blocks;
mod codec;
mod directory;
mod errors;
mod layout;
mod lerc;
mod masks;
mod rows;
mod stack;
mod tags;
mod unpack;

use std::collections::HashSet;

use grid_core::internal::{push, setting};
use grid_core::message;

use self::directory::Directory;
use self::errors::damaged;
use self::layout::{BlockLayout, band_count};
use self::masks::Masks;
use self::stack::Stack;
use super::decoder::Decoder;
use super::input::Input;
use super::options::{Nodata, ReadOptions};
use crate::geo::affine::Affine;
use crate::read::gis::place::set_georeference;
use crate::read::gis::sidecars::Sidecars;
use crate::tiff::tag;
use crate::{Error, Format, Layer, Placement, Warning};

pub(super) const DECODER: Decoder = Decoder {
    format: Format::GeoTiff,
    extensions: &["tif", "tiff"],
    recognises: |head| directory::signature(head).is_some(),
    read,
};

/// Pages may share the values of their tags, so a small file could take any time to read. None that is
/// sound has so many values for each of its bytes.
const MOST_WEIGHT: usize = 64;

/// Bits of the subfile type.
const OVERVIEW: usize = 1;
const MASK: usize = 4;

fn read(input: &Input, options: &ReadOptions) -> Result<Layer, Error> {
    let Images { mut pages, mask } = Images::of(input)?;
    let is_placed = [tag::TIEPOINTS, tag::TRANSFORMATION]
        .iter()
        .any(|&tag| pages[0].doubles(tag).is_ok_and(|it| !it.is_empty()));
    if let Some(stack) = if is_placed { None } else { Stack::of(&pages)? } {
        let mut layer = stack.read(&pages, options)?;
        layer.warnings.extend(mask.map(|_| Warning::new("the masks of a stack are not read")));
        return Ok(layer);
    }
    let (has_more_pages, main) = (pages.len() > 1, pages.swap_remove(0));
    let (bands, number) = (band_count(&main)?, options.band.unwrap_or(1));
    if !(1..=bands).contains(&number) {
        return Err(Error::invalid(format!("there is no band {number}")).with_mend(message![
            "give a ",
            setting("band"),
            " from 1 to {bands}"
        ]));
    }
    let (band, mut sidecars) = (number - 1, Sidecars::of(input));
    // As in GDAL, an `.aux.xml` overrules the tags.
    let mut metadata = sidecars.aux_xml(band).or(tags::metadata(&main, band)?);
    if metadata.transform.is_none() {
        metadata.transform = sidecars.world_file()?.map(tags::to_corners);
    }

    let pixels = Placement::pixels(layout::size(&main)?);
    let whole =
        Placement { transform: metadata.transform.map_or(pixels.transform, Affine::of), ..pixels };
    let window = options.window(&whole)?;
    let layout = BlockLayout::new(&main, band, window, options)?;
    let warning = layout.warning();
    let values = blocks::decode(&[layout], window.shape, input, metadata.nodata, &options.monitor)?;
    let mut layer = Layer::new(Format::GeoTiff, values);
    layer.window = window;
    layer.warnings.extend(warning);
    if options.nodata != Some(Nodata::None) {
        let masks = Masks { options, band, window };
        layer.masked = match mask {
            Some(image) => masks.of_image(&image)?,
            None => match sidecars.mask() {
                Some(path) => masks.of_file(&path)?,
                None => masks.of_other_bands(&main, &metadata)?,
            },
        };
    }
    let mut layer = metadata.describe(layer, options)?;
    sidecars.report_to(&mut layer);

    if bands - usize::from(metadata.alpha_band.is_some()) > 1 && options.band.is_none() {
        layer.warnings.push(Warning::new(message![
            "it has {bands} bands, and band 1 was read; ",
            setting("band").to("N"),
            " takes another"
        ]));
    }
    if has_more_pages {
        layer.warnings.push(Warning::new("it has several pages, and the first was read"));
    }
    match metadata.transform {
        Some(_) => set_georeference(&mut layer, whole.part(window.region()).terms(), metadata.crs)?,
        None => count_pixels(&mut layer, &main)?,
    }
    Ok(layer)
}

/// Gives the coordinates of an image to a TIFF that has no transform.
fn count_pixels(layer: &mut Layer, image: &Directory<'_>) -> Result<(), Error> {
    layer.georeference = Some(layer.window.pixels()?);
    if image.doubles(tag::TIEPOINTS)?.is_empty() {
        layer.calibration = Stack::calibration_of(image)?;
        layer.guesses.push("it is not georeferenced, so x is the column and y the row".into());
    } else {
        let message =
            "it is placed only by control points, so lengths are in cells; warp it in a GIS first";
        layer.warnings.push(Warning::new(message));
    }
    Ok(())
}

/// The images of a file, without its overviews.
struct Images<'a> {
    /// There is at least one.
    pages: Vec<Directory<'a>>,
    /// Zero where the first page has no data.
    mask: Option<Directory<'a>>,
}

impl<'a> Images<'a> {
    fn of(input: &'a Input) -> Result<Self, Error> {
        let (mut pages, mut mask, mut seen) = (Vec::new(), None, HashSet::new());
        let (mut next, mut weight) = (Some(Directory::first(input)?), 0usize);
        // A chain of directories may loop.
        while let Some(image) = next.filter(|image| seen.insert(image.offset)) {
            weight = weight.saturating_add(image.weight());
            if weight / MOST_WEIGHT > input.len() + (1 << 18) {
                return Err(damaged("its tables of tags claim far more than it holds"));
            }
            input.report(0)?;
            next = image.next()?;
            match image.integer(tag::SUBFILE_TYPE)?.unwrap_or(0) & (OVERVIEW | MASK) {
                0 => push(&mut pages, image)?,
                MASK if pages.len() < 2 => mask = mask.or(Some(image)),
                _ => {}
            }
        }
        // GDAL's `.ovr` files hold nothing but overviews.
        if pages.is_empty() {
            pages.push(Directory::first(input)?);
        }
        Ok(Self { pages, mask })
    }
}
