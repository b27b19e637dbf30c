//! Lays a layer's numbers on a map.

use std::ops::Range;

use grid_core::internal::{Meter, for_each};
use grid_core::{Mask, Monitor, Number, Stage};

use super::area::{Averager, OFF_THE_LAYER};
use super::bilinear::bilinear;
use super::tile::{Numbers, Tile};
use super::warp::{BAND_ROWS, LARGEST, Patch, Piece, Strip};
use crate::Error;
use crate::geo::region::Region;
use crate::raster::runs::set_run;

/// How a cell gets its number.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Resampling {
    /// The mean by area of the numbers that overlap it, none of which is negative.
    Area,
    /// Interpolated at its centre.
    Bilinear,
}

/// Fills the cells of `out` whose centres are in a piece, and adds them to `covered`.
pub(crate) fn lay_numbers<T: Number>(
    piece: &Piece<'_>,
    numbers: &Numbers<'_>,
    resampling: Resampling,
    out: &mut [T],
    covered: &mut Mask,
    monitor: &Monitor,
) -> Result<(), Error> {
    let shape = covered.shape();
    let (band_cells, bands) = (shape.cols() * BAND_ROWS, piece.bands(shape.rows())?);
    let outputs = out.chunks_mut(band_cells).zip(covered.words_mut()?.chunks_mut(band_cells / 64));
    let meter = Meter::new(monitor, Stage::Reading, bands.len());
    for_each(shape.area(), outputs.zip(bands).enumerate(), |(band, ((out, covered), patches))| {
        let top = band * BAND_ROWS;
        let mut store = |strip: &Strip, values: &[f64]| {
            let first = (strip.row - top) * shape.cols();
            let cells = first + strip.cols.start..first + strip.cols.end;
            out[cells.clone()]
                .iter_mut()
                .zip(values)
                .for_each(|(out, &value)| *out = T::from_f64(value));
            set_run(covered, cells);
        };
        lay_band(
            &patches,
            top..top + BAND_ROWS,
            piece.layer,
            numbers,
            resampling,
            &meter,
            &mut store,
        )
    })
}

fn lay_band(
    patches: &[&Patch],
    rows: Range<usize>,
    layer: Region,
    numbers: &Numbers<'_>,
    resampling: Resampling,
    meter: &Meter<'_>,
    store: &mut dyn FnMut(&Strip, &[f64]),
) -> Result<(), Error> {
    let (mut tile, mut averager, mut values) = (Tile::default(), Averager::new(), [0.0; LARGEST]);
    for patch in patches {
        let under = patch.under_rows(rows.clone());
        // One cell past the layer serves as well as any number.
        let Some(region) = under.overlap(layer).and(under.overlap(layer.grown(1))) else {
            continue;
        };
        tile.load(numbers, region, (resampling == Resampling::Area).then_some(OFF_THE_LAYER))?;
        let (origin, layer) = (region.top_left(), layer.counted_from(region.top_left()));
        for strip in patch.strips(rows.clone(), origin).filter_map(|strip| strip.centred_in(layer))
        {
            let values = &mut values[..strip.cols.len()];
            match resampling {
                Resampling::Area => averager.mean(&strip, &tile, values)?,
                Resampling::Bilinear => bilinear(&strip, &tile, values),
            }
            store(&strip, values);
        }
        meter.advance(0)?;
    }
    Ok(meter.advance(1)?)
}
