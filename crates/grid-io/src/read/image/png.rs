//! PNG of any colour type, a row at a time.

use std::io::Cursor;

use grid_core::Stage;
use grid_core::internal::{Buffer, Meter};
use png::{BitDepth, DecodingError, Limits, Transformations};

use super::damaged;
use super::pixels::{Pixels, Samples};
use crate::error::cut_short;
use crate::{Error, Reader};

/// Deflate cannot shrink anything by more.
const BEST_COMPRESSION: usize = 1032;
/// The decoder holds a few rows in memory that it cannot fail to get.
const LONGEST_ROW: usize = 1 << 26;

pub(super) fn recognises(head: &[u8]) -> bool {
    head.starts_with(b"\x89PNG")
}

pub(super) fn decode(bytes: &[u8], reader: &Reader) -> Result<Pixels, Error> {
    let failed = |error| match error {
        DecodingError::LimitsExceeded => Error::invalid(format!(
            "a row or a chunk of the PNG image takes over {} MiB",
            LONGEST_ROW >> 20
        ))
        .with_mend("convert it to PGM or NPY"),
        other => damaged("PNG", other),
    };
    let mut decoder =
        png::Decoder::new_with_limits(Cursor::new(bytes), Limits { bytes: LONGEST_ROW });
    decoder.set_transformations(Transformations::EXPAND);
    decoder.set_ignore_text_chunk(true);
    decoder.set_ignore_iccp_chunk(true);
    let header = decoder.read_header_info().map_err(failed)?;
    let shape = reader.shape(header.height as usize, header.width as usize)?;
    if shape.area() / 8 / BEST_COMPRESSION * header.bits_per_pixel() > bytes.len() {
        return Err(cut_short(format!("{} bytes cannot hold {shape} pixels", bytes.len())));
    }
    let mut image = decoder.read_info().map_err(failed)?;
    if image
        .info()
        .frame_control
        .is_some_and(|frame| (frame.width, frame.height) != image.info().size())
    {
        return Err(damaged("PNG", "its first frame is not the whole image"));
    }

    let (colour, depth) = image.output_color_type();
    let samples = Samples {
        channels: colour.samples(),
        max: if depth == BitDepth::Sixteen { u16::MAX } else { 255 },
    };
    let mut pixels = Pixels::new(shape, samples)?;
    let meter = Meter::new(&reader.monitor, Stage::Reading, shape.area() * samples.pixel_bytes());
    // The rows of an interlaced image come in seven passes, so all of it must be held.
    let stride = shape.cols() * samples.pixel_bytes();
    let mut woven =
        Buffer::zeroed(if image.info().interlaced { stride * shape.rows() } else { 0 })?;
    while let Some(row) = image.next_interlaced_row().map_err(failed)? {
        match row.interlace() {
            png::InterlaceInfo::Adam7(pass) => {
                png::expand_interlaced_row(
                    &mut woven,
                    stride,
                    row.data(),
                    pass,
                    8 * samples.pixel_bytes() as u8,
                );
            }
            png::InterlaceInfo::Null(_) => pixels.extend(row.data()),
        }
        meter.advance(row.data().len())?;
    }
    pixels.extend(&woven);
    Ok(pixels)
}
