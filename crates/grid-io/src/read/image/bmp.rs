//! Windows bitmaps.

use grid_core::Stage;
use grid_core::internal::Meter;

use super::errors::{damaged, require_bytes};
use super::pixels::{Image, Pixel, Samples, unpack};
use crate::Error;
use crate::cursor::Cursor;
use crate::error::cut_short;
use crate::read::options::ReadOptions;

/// A run of 255 pixels takes two bytes. Runs can also be skipped, which no program does for a map.
const MOST_PIXELS_PER_BYTE: usize = 128;
const FILE_HEADER: usize = 14;
const OLDEST_HEADER: usize = 12;
const USUAL_HEADER: usize = 40;

/// Text can start with `BM` too, but the length of the header follows.
pub(super) fn recognises(head: &[u8]) -> bool {
    head.starts_with(b"BM") && matches!(head.get(14..18), Some([12..=124, 0, 0, 0]))
}

pub(super) fn decode(bytes: &[u8], options: &ReadOptions) -> Result<Image, Error> {
    let mut header = Cursor::new(bytes).at(10)?;
    let (start, header_bytes) = (header.u32()?, header.u32()?);
    let is_oldest = header_bytes == OLDEST_HEADER;
    let mut side =
        || Ok::<_, Error>(if is_oldest { header.u16()? as i32 } else { header.u32()? as i32 });
    let (width, height) = (side()?, side()?);
    let (_planes, bits) = (header.u16()?, header.u16()?);
    let compression = if header_bytes < 20 { 0 } else { header.u32()? };
    let shape = options.shape(height.unsigned_abs() as usize, width.max(0) as usize)?;
    let data = bytes.get(start..).unwrap_or_default();
    let (is_packed, stride) =
        (matches!((compression, bits), (1, 8) | (2, 4)), (shape.cols() * bits).div_ceil(32) * 4);
    if !is_packed && !matches!((compression, bits), (0, 1 | 2 | 4 | 8 | 24) | (0 | 3 | 6, 16 | 32))
    {
        let cause =
            format!("a BMP image of {bits} bits with the compression {compression} cannot be read");
        return Err(Error::invalid(cause).with_mend("convert it to PNG"));
    }
    require_bytes(
        data,
        if is_packed {
            shape.area() / MOST_PIXELS_PER_BYTE
        } else {
            stride.saturating_mul(shape.rows())
        },
        shape,
    )?;

    let masks = match (compression, bits) {
        (3 | 6, _) => {
            let (mut masks, has_alpha) = (
                Cursor::new(bytes).at(FILE_HEADER + USUAL_HEADER)?,
                compression == 6 || header_bytes >= 56,
            );
            [masks.u32()?, masks.u32()?, masks.u32()?, if has_alpha { masks.u32()? } else { 0 }]
        }
        (_, 16) => [0x7C00, 0x03E0, 0x001F, 0],
        _ => [0xFF_0000, 0xFF00, 0xFF, 0],
    };
    let channels = if bits <= 8 { 1 } else { 3 + usize::from(masks[3] != 0) };
    let mut image = Image::new(shape, Samples { channels, max: 255 })?;
    if bits <= 8 {
        let entries = bytes
            .get(FILE_HEADER + header_bytes..start)
            .ok_or_else(|| damaged("BMP", "its pixels are not after its palette"))?;
        let used = if header_bytes < USUAL_HEADER { 0 } else { header.at(12)?.u32()? };
        let entries = entries.chunks_exact(if is_oldest { 3 } else { 4 }).take(if used == 0 {
            1 << bits
        } else {
            used.min(256)
        });
        image.palette =
            Some(entries.map(|entry| Pixel::opaque([entry[2], entry[1], entry[0]])).collect());
    }
    let meter = Meter::new(&options.monitor, Stage::Reading, shape.rows());
    let (mut rows, mut runs) = (image.bytes.chunks_mut(shape.cols() * channels), Cursor::new(data));
    // The bottom row comes first, unless the height is negative.
    while let Some(row) = if height < 0 { rows.next() } else { rows.next_back() } {
        match bits {
            _ if is_packed => unpack_runs(&mut runs, bits, row)
                .map_err(|_| damaged("BMP", "its runs leave pixels out"))?,
            ..=8 => unpack(runs.take(stride)?, bits, row),
            _ => unmask(runs.take(stride)?, bits / 8, &masks[..channels], row),
        }
        meter.advance(1)?;
    }
    Ok(image)
}

/// Takes each channel of each pixel from the bits of its mask.
fn unmask(stored: &[u8], pixel_bytes: usize, masks: &[usize], row: &mut [u8]) {
    for (pixel, samples) in stored.chunks_exact(pixel_bytes).zip(row.chunks_mut(masks.len())) {
        let bits = pixel.iter().rfold(0, |bits, &byte| bits << 8 | u64::from(byte));
        for (sample, mask) in samples.iter_mut().zip(masks.iter().map(|&mask| mask as u64)) {
            *sample = match mask >> mask.trailing_zeros().min(63) {
                255 => (bits >> mask.trailing_zeros()) as u8,
                _ => ((bits & mask) * 255 + mask / 2).checked_div(mask).unwrap_or(0) as u8,
            };
        }
    }
}

/// Fills one `row` from run-length codes. A pixel that they skip has no value, so that is an error.
fn unpack_runs(runs: &mut Cursor<'_>, bits: usize, row: &mut [u8]) -> Result<(), Error> {
    let (mut filled, mut samples) = (0, [0; 256]);
    loop {
        let count = match *runs.take(2)? {
            // The end of the row, or of the image, which is left for any further row to find.
            [0, end @ (0 | 1)] if filled >= row.len() => {
                runs.rest = if end == 1 { &[] } else { runs.rest };
                return Ok(());
            }
            [0, count @ (3..)] => {
                let count = usize::from(count);
                unpack(runs.take((count * bits).div_ceil(16) * 2)?, bits, &mut samples[..count]);
                count
            }
            [count @ (1..), value] => {
                unpack(&[value; 256], bits, &mut samples[..count.into()]);
                count.into()
            }
            _ => return Err(cut_short("a row ends early")),
        };
        // Some writers pad a row.
        row.iter_mut()
            .skip(filled)
            .zip(&samples[..count])
            .for_each(|(pixel, &sample)| *pixel = sample);
        filled += count;
    }
}
