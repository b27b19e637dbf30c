//! The cells of a layer under one patch, widened so that one kernel serves every number type.

use grid_core::internal::reserve;
use grid_core::{Mask, Position, ValuesView};

use crate::Error;
use crate::geo::affine::Offset;
use crate::geo::region::Region;
use crate::raster::runs::runs_of_row;
use crate::sample::widen;

/// Part of a layer, as it was read.
pub(crate) struct Numbers<'a> {
    pub values: ValuesView<'a>,
    /// The cells whose values mean nothing.
    pub missing: &'a Mask,
    /// Where its first cell is in the layer.
    pub origin: Position,
}

/// A rectangle of a layer's values, with NaN for those that are missing.
#[derive(Default)]
pub(super) struct Tile {
    pub values: Vec<f64>,
    pub cols: usize,
}

/// Where the cell with this top left `corner` is among the values of a tile of so many `cols`.
#[inline(always)]
pub(super) fn index(corner: Offset, cols: usize) -> usize {
    // Adding 2⁵² leaves a whole number in the low bits, which vectorises where `as` does not.
    (corner.rows * cols as f64 + corner.cols + (1u64 << 52) as f64).to_bits() as u32 as usize
}

impl Tile {
    /// Takes the cells of `region`. Where that reaches past the numbers, it holds `padding`, or
    /// with none, the nearest number.
    pub(super) fn load(
        &mut self,
        numbers: &Numbers<'_>,
        region: Region,
        padding: Option<f64>,
    ) -> Result<(), Error> {
        let (region, all) =
            (region.counted_from(numbers.origin), Region::of(numbers.values.shape()));
        self.cols = region.size().cols;
        self.values.clear();
        reserve(&mut self.values, region.area())?;
        let cols =
            region.left.clamp(0, all.right - 1) as usize..region.right.clamp(1, all.right) as usize;
        let before = (cols.start as i64 - region.left).clamp(0, self.cols as i64 - 1) as usize;
        for row in region.top..region.bottom {
            let (start, nearest) = (self.values.len(), row.clamp(0, all.bottom - 1) as usize);
            self.values.resize(start + before, 0.0);
            widen(numbers.values, nearest, cols.clone(), &mut self.values)?;
            let (pad, own) = self.values[start..].split_at_mut(before);
            for run in runs_of_row(numbers.missing, nearest, cols.clone()) {
                own[run.start - cols.start..run.end - cols.start].fill(f64::NAN);
            }
            if let Some(padding) = padding.filter(|_| nearest as i64 != row) {
                own.fill(padding);
            }
            pad.fill(padding.unwrap_or(own[0]));
            let after = padding.unwrap_or(own[own.len() - 1]);
            self.values.resize(start + self.cols, after);
        }
        Ok(())
    }
}
