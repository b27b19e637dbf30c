//! PNG of any colour type, a row at a time.

use std::io::Cursor;

use grid_core::Stage;
use grid_core::internal::{Buffer, Meter};
use png::{BitDepth, ColorType, DecodingError, InterlaceInfo, Limits, Transformations};

use super::errors::{damaged, require_bytes};
use super::pixels::{Image, Pixel, Samples, unpack};
use crate::Error;
use crate::read::options::ReadOptions;

/// Deflate cannot shrink anything by more.
const BEST_COMPRESSION: usize = 1032;
/// The decoder holds a few rows in memory that it cannot fail to get.
const LONGEST_ROW: usize = 1 << 26;

pub(super) fn recognises(head: &[u8]) -> bool {
    head.starts_with(b"\x89PNG")
}

pub(super) fn decode(bytes: &[u8], options: &ReadOptions) -> Result<Image, Error> {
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
    decoder.set_ignore_text_chunk(true);
    decoder.set_ignore_iccp_chunk(true);
    let header = decoder.read_header_info().map_err(failed)?;
    let shape = options.shape(header.height as usize, header.width as usize)?;
    require_bytes(bytes, shape.area() / 8 / BEST_COMPRESSION * header.bits_per_pixel(), shape)?;
    let index_bits = (header.color_type == ColorType::Indexed).then(|| header.bits_per_pixel());
    if index_bits.is_none() {
        decoder.set_transformations(Transformations::EXPAND);
    }
    let mut file = decoder.read_info().map_err(failed)?;
    let info = file.info();
    if info.frame_control.is_some_and(|frame| (frame.width, frame.height) != info.size()) {
        return Err(damaged("PNG", "its first frame is not the whole image"));
    }

    let (colour, depth) = file.output_color_type();
    let max = if depth == BitDepth::Sixteen { u16::MAX } else { 255 };
    let samples = Samples { channels: colour.samples(), max };
    let mut image = Image::new(shape, samples)?;
    image.palette = index_bits.map(|_| palette(info)).transpose()?;
    let meter = Meter::new(&options.monitor, Stage::Reading, image.bytes.len());
    let stride = shape.cols() * samples.pixel_bytes();
    let mut indices = Buffer::zeroed(index_bits.map_or(0, |_| stride))?;
    let mut filled = 0;
    while let Some(row) = file.next_interlaced_row().map_err(failed)? {
        let data = match index_bits {
            Some(bits @ ..8) => {
                let indices = &mut indices[..stride.min(8 / bits * row.data().len())];
                unpack(row.data(), bits, indices);
                indices
            }
            _ => row.data(),
        };
        match row.interlace() {
            InterlaceInfo::Adam7(pass) => {
                let bits = 8 * samples.pixel_bytes() as u8;
                png::expand_interlaced_row(&mut image.bytes, stride, data, pass, bits);
            }
            InterlaceInfo::Null(_) => image.bytes[filled..][..stride].copy_from_slice(data),
        }
        filled += data.len();
        meter.advance(data.len())?;
    }
    Ok(image)
}

fn palette(info: &png::Info<'_>) -> Result<Vec<Pixel>, Error> {
    let colours =
        info.palette.as_deref().ok_or_else(|| damaged("PNG", "its palette is missing"))?;
    let alphas = info.trns.as_deref().unwrap_or_default().iter().chain(std::iter::repeat(&255));
    let entries = colours.as_chunks().0.iter().zip(alphas);
    Ok(entries.map(|(&rgb, &alpha)| Pixel { alpha, ..Pixel::opaque(rgb) }).collect())
}
