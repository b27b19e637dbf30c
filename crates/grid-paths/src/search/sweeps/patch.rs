//! The part of the map under a window: its rates, walls and cracks.

use bytemuck::Zeroable;
use fearless_simd::Simd;
use grid_core::internal::{Element, low_bits, ones, simd, transpose_block};
use grid_core::{Mask, ValuesView, dispatch, with_view};

use super::line::Line;
use super::plane::{Plane, SIDE};
use crate::model::cracks::{CONTRAST, Cracks, is_crack};
use crate::model::problem::Problem;
use crate::search::tiles::{Frame, Span};

/// A window, with the cells around it that its cracks depend on.
const WIDE: usize = SIDE + 2;

/// Each pair is by rows, and then by columns.
#[derive(Clone, Copy, Zeroable)]
pub(crate) struct Patch {
    /// Infinite in a cell that is blocked or off the map.
    pub(crate) rates: [Plane; 2],
    /// Bit `lane` of a line says whether the *square* between it, the next line and the next lane may be
    /// crossed: its four cells are open, and it has no crack.
    pub(crate) squares: [[u32; SIDE]; 2],
    /// The rates that cracks are found from. Walls and cells off the map are NaN.
    plain: [[f64; WIDE]; WIDE],
}

impl Patch {
    pub(crate) fn load(&mut self, problem: &Problem<'_>, frame: &Frame) {
        let extent = [frame.extent(1), frame.extent(2)];
        let mut open = [0; SIDE];
        for_rows(problem.blocked, extent, |row, blocked| {
            open[row] = extent[1].bits() & !blocked as u32;
        });
        for row in 0..SIDE - 1 {
            let both = open[row] & open[row + 1];
            self.squares[0][row] = both & both >> 1;
        }
        let model = &problem.cost_model;
        if let Some(cracks) = model.cracks {
            self.close_cracks(cracks, extent);
        }
        let [by_rows, by_cols] = &mut self.rates;
        if let Some(rates) = model.rates {
            widen(rates, extent, by_rows.0.as_flattened_mut(), SIDE);
        }
        dispatch!(simd::level(), simd => {
            for (rates, open) in by_rows.0.iter_mut().zip(open) {
                let all = match model.rates {
                    Some(_) => Line::load(simd, rates),
                    None => Line::splat(simd, model.range.lowest),
                };
                all.only(open).store(rates);
            }
            by_rows.transpose_to(simd, by_cols, !0, !0);
        });
        self.squares[1] = transposed(&self.squares[0]);
    }

    fn close_cracks(&mut self, Cracks { rates, walls, .. }: Cracks<'_>, [rows, cols]: [Span; 2]) {
        let Self { plain, squares: [squares, _], .. } = self;
        let extent = [rows.widened(walls.shape().rows()), cols.widened(walls.shape().cols())];
        if extent.iter().any(|span| span.len < WIDE) {
            plain.as_flattened_mut().fill(f64::NAN);
        }
        widen(rates, extent, plain.as_flattened_mut(), WIDE);
        for_rows(walls, extent, |row, walls| {
            ones(walls).for_each(|col| plain[row][col] = f64::NAN)
        });
        dispatch!(simd::level(), simd => {
            for (row, squares) in squares[..SIDE - 1].iter_mut().enumerate() {
                for col in ones(u64::from(*squares & contrasts(simd, &plain[row + 1], &plain[row + 2]))) {
                    let around = std::array::from_fn(|down| {
                        *plain[row + down][col..].first_chunk().expect("a square lies in the window")
                    });
                    *squares &= !(u32::from(is_crack(&around)) << col);
                }
            }
        });
    }
}

/// The squares between two rows that pass the [first test](crate::model::cracks::has_contrast) of a crack.
#[inline(always)]
fn contrasts<S: Simd>(simd: S, above: &[f64; WIDE], below: &[f64; WIDE]) -> u32 {
    let ([_, a @ .., _], [_, _, b @ ..]) = (above, above);
    let ([_, c @ .., _], [_, _, d @ ..]) = (below, below);
    let (a, b) = (Line::load(simd, a), Line::load(simd, b));
    let (c, d) = (Line::load(simd, c), Line::load(simd, d));
    ((b.max(c) * CONTRAST).lt(a.min(d)) | (a.max(d) * CONTRAST).lt(b.min(c))).bits()
}

/// Gives `visit` each row of a window, and its cells that are in `mask`.
#[inline(always)]
fn for_rows(mask: &Mask, [rows, cols]: [Span; 2], mut visit: impl FnMut(usize, u64)) {
    for (at, row) in (rows.at..).zip(rows.on_map()) {
        let bits = mask.bits(row * mask.shape().cols() + cols.first);
        visit(at, (bits & low_bits(cols.len)) << cols.at);
    }
}

/// Copies what a window covers of `source`.
fn widen(source: ValuesView<'_>, [rows, cols]: [Span; 2], window: &mut [f64], stride: usize) {
    #[inline(always)]
    fn widen_row<T: Element>(source: &[T], wide: &mut [f64]) {
        // A length that is known lets the usual case be four vectors.
        let (whole, rest) = source.as_chunks::<SIDE>();
        for part in whole.iter().take(1) {
            wide[..SIDE].iter_mut().zip(part).for_each(|(wide, value)| *wide = value.to_f64());
        }
        let after = wide[source.len() - rest.len()..].iter_mut();
        after.zip(rest).for_each(|(wide, value)| *wide = value.to_f64());
    }
    dispatch!(simd::level(), _ => with_view!(source, source => {
        for (at, row) in (rows.at..).zip(rows.on_map()) {
            widen_row(&source.row(row)[cols.on_map()], &mut window[at * stride + cols.at..]);
        }
    }));
}

fn transposed(squares: &[u32; SIDE]) -> [u32; SIDE] {
    if squares[..SIDE - 1].iter().all(|&line| line == !0 >> 1) {
        return *squares;
    }
    let mut block = std::array::from_fn(|line| squares.get(line).map_or(0, |&bits| bits.into()));
    transpose_block(&mut block);
    std::array::from_fn(|line| block[line] as u32)
}
