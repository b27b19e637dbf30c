//! Windows bitmaps, whose decoder takes up to 65,535 pixels on a side.

use std::io::Cursor;

use grid_core::Stage;
use grid_core::internal::Buffer;
use image::ImageDecoder;
use image::codecs::bmp::BmpDecoder;

use super::damaged;
use super::pixels::{Pixels, Samples};
use crate::error::cut_short;
use crate::{Error, Reader};

/// A run of 255 pixels takes two bytes. Runs can also be skipped, which no program does for a map.
const MOST_PIXELS_PER_BYTE: usize = 128;

/// Text can start with `BM` too, but the length of the header follows.
pub(super) fn recognises(head: &[u8]) -> bool {
    head.starts_with(b"BM") && matches!(head.get(14..18), Some([12..=124, 0, 0, 0]))
}

pub(super) fn decode(bytes: &[u8], reader: &Reader) -> Result<Pixels, Error> {
    let failed = |error| match error {
        image::ImageError::Unsupported(what) => {
            Error::invalid(what.to_string()).with_mend("convert it to PNG")
        }
        other => damaged("BMP", other).with_mend("save it again, as PNG if a side is over 65535"),
    };
    let decoder = BmpDecoder::new(Cursor::new(bytes)).map_err(failed)?;
    let (width, height) = decoder.dimensions();
    let shape = reader.shape(height as usize, width as usize)?;
    if shape.area() / MOST_PIXELS_PER_BYTE > bytes.len() {
        return Err(cut_short(format!("{} bytes cannot hold {shape} pixels", bytes.len())));
    }
    let samples = Samples { channels: decoder.color_type().channel_count().into(), max: 255 };
    let mut decoded = Buffer::zeroed(shape.area().saturating_mul(samples.pixel_bytes()))?;
    reader.monitor.report(Stage::Reading, 0, 2)?;
    decoder.read_image(&mut decoded).map_err(failed)?;
    reader.monitor.report(Stage::Reading, 1, 2)?;
    let mut pixels = Pixels::new(shape, samples)?;
    pixels.extend(&decoded);
    Ok(pixels)
}
