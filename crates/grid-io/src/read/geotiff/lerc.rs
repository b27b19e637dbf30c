//! LERC blocks, which cannot be streamed.

use std::io::Read;

use grid_core::internal::reserve;
use lerc_reader::{DecodedF64, InspectOptions};

use super::errors::invalid;
use super::layout::{BlockLayout, WIDEST_PADDING};
use crate::Error;
use crate::sample::{Sample, call_as, swap_if_big_endian};
use crate::tiff::check_memory;

/// A whole block as it would be stored uncompressed, as far as the wanted band goes.
pub(super) fn unpack(stream: impl Read, layout: &BlockLayout) -> Result<Vec<u8>, Error> {
    let most_rows = layout.block_rows.min(layout.window.whole.rows.saturating_add(WIDEST_PADDING));
    let most_bytes = layout.row.bytes.saturating_mul(2 * most_rows).saturating_add(1 << 16);
    let mut blobs = Vec::new();
    stream.take(most_bytes as u64).read_to_end(&mut blobs)?;

    let mut band = decode(&blobs, None, most_rows, layout)?;
    // Bands whose no-data differs come one after another, and not interleaved.
    let mut rest = &blobs[..];
    let earlier_bands = if band.info.depth > 1 { 0 } else { layout.row.position };
    for _ in 0..earlier_bands {
        rest = rest.get(band.info.blob_size..).unwrap_or_default();
        band = decode(rest, band.mask.as_deref(), most_rows, layout)?;
    }
    call_as!(layout.sample_type, to_bytes(&band, layout))
}

/// A blob may leave its mask out, if it is that of the one before.
fn decode(
    blob: &[u8],
    earlier_mask: Option<&[u8]>,
    most_rows: usize,
    layout: &BlockLayout,
) -> Result<DecodedF64, Error> {
    let cheaply = InspectOptions::new().with_compute_value_range(false);
    let (info, mask) = match (lerc_reader::inspect_first_with_options(blob, cheaply), earlier_mask)
    {
        (Err(_), Some(mask)) => (lerc_reader::inspect_first_with_mask(blob, mask), Some(mask)),
        (info, _) => (info, None),
    };
    let info = info.map_err(invalid)?;
    let [rows, cols, depth] = [info.height, info.width, info.depth].map(|size| size as usize);
    let is_whole_type = layout.row.bits == 8 * layout.sample_type.bytes;
    if rows > most_rows
        || cols != layout.block_cols
        || ![1, layout.row.bands].contains(&depth)
        || !is_whole_type
    {
        return Err(invalid("its size is not the block's").into());
    }
    // The decoder holds the values twice, in up to 8 bytes each, and a mask.
    check_memory((rows * cols).saturating_mul(16 * depth + 1))?;
    let decoded = match mask {
        Some(mask) => lerc_reader::decode_first_to_f64_with_mask(blob, mask),
        None => lerc_reader::decode_first_to_f64(blob),
    };
    Ok(decoded.map_err(invalid)?)
}

/// A masked cell is NaN, or 0 among integers. libtiff swaps the bytes of a big-endian file's
/// values before it encodes them, so they are left in little-endian order here in either case.
fn to_bytes<T: Sample>(band: &DecodedF64, layout: &BlockLayout) -> Result<Vec<u8>, Error> {
    let depth = band.info.depth as usize;
    let mut bytes = Vec::new();
    reserve(
        &mut bytes,
        (band.pixels.len() / depth).saturating_mul(layout.row.bands * size_of::<T>()),
    )?;
    for (index, cell) in band.pixels.chunks_exact(depth).enumerate() {
        let is_masked = band.mask.as_ref().is_some_and(|mask| mask.get(index) == Some(&0));
        let value =
            T::from_f64(if is_masked { f64::NAN } else { cell[layout.row.position % depth] });
        (0..layout.row.bands).for_each(|_| bytes.extend_from_slice(bytemuck::bytes_of(&value)));
    }
    swap_if_big_endian(&mut bytes, size_of::<T>());
    Ok(bytes)
}
