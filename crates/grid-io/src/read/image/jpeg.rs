//! JPEG, baseline and progressive.

use grid_core::Stage;
use zune_jpeg::JpegDecoder;
use zune_jpeg::errors::DecodeErrors;
use zune_jpeg::zune_core::bytestream::ZCursor;
use zune_jpeg::zune_core::colorspace::ColorSpace;
use zune_jpeg::zune_core::options::DecoderOptions;

use super::errors::{damaged, require_bytes};
use super::pixels::{Image, Samples};
use crate::cursor::Cursor;
use crate::read::options::ReadOptions;
use crate::{Error, Warning};

/// A block of 64 pixels takes at least one bit.
const MOST_PIXELS_PER_BYTE: usize = 512;

pub(super) fn recognises(head: &[u8]) -> bool {
    head.starts_with(b"\xFF\xD8\xFF")
}

pub(super) fn decode(bytes: &[u8], options: &ReadOptions) -> Result<Image, Error> {
    let failed = |error: DecodeErrors| {
        let cause = error.to_string().replace('"', "");
        damaged("JPEG", cause.trim()).with_mend("save it again, best as PNG")
    };
    // Unless it is strict, the decoder paints the missing part of a damaged file grey.
    let settings = DecoderOptions::default()
        .set_strict_mode(true)
        .set_max_width(usize::MAX)
        .set_max_height(usize::MAX);
    let mut decoder = JpegDecoder::new_with_options(ZCursor::new(bytes), settings);
    decoder.decode_headers().map_err(failed)?;
    let (width, height) = decoder.dimensions().unwrap_or_default();
    let shape = options.shape(height, width)?;
    require_bytes(bytes, shape.area() / MOST_PIXELS_PER_BYTE, shape)?;

    let is_grey = decoder.input_colorspace() == Some(ColorSpace::Luma);
    let colours = if is_grey { ColorSpace::Luma } else { ColorSpace::RGB };
    decoder.set_options(settings.jpeg_set_out_colorspace(colours));
    let mut image = Image::new(shape, Samples { channels: colours.num_components(), max: 255 })?;
    options.monitor.report(Stage::Reading, 0, 1)?;
    decoder.decode_into(&mut image.bytes).map_err(failed)?;

    if decoder.exif().is_some_and(|exif| is_turned(exif).unwrap_or(false)) {
        image.warnings.push(Warning::new(
            "its EXIF tag tells viewers to turn or flip it, and it was read as it is stored; \
             to read it as they show it, save it as PNG",
        ));
    }
    Ok(image)
}

/// Whether the first table of tags gives an orientation other than upright.
fn is_turned(exif: &[u8]) -> Result<bool, Error> {
    const ORIENTATION: usize = 274;
    let start = Cursor { rest: exif, is_big_endian: exif.starts_with(b"MM") };
    let mut table = start.at(start.at(4)?.u32()?)?;
    for _ in 0..table.u16()? {
        if table.u16()? == ORIENTATION {
            return Ok((2..=8).contains(&table.at(6)?.u16()?));
        }
        table.take(10)?;
    }
    Ok(false)
}
