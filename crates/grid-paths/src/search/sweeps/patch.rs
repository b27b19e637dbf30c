//! The part of the map under a window: its rates, walls and cracks.

use bytemuck::{Pod, Zeroable};
use fearless_simd::Simd;
use grid_core::internal::{Element, ones, simd, transpose_block};
use grid_core::{ValuesView, dispatch, with_view};

use super::line::Line;
use super::plane::{Plane, SIDE};
use crate::model::cracks::{CONTRAST, Cracks, is_crack};
use crate::model::problem::Problem;
use crate::search::tiles::Frame;

/// A window, with the cells around it that its cracks depend on.
const WIDE: usize = SIDE + 2;

/// Each pair is by rows, and then by columns.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub(crate) struct Patch {
    /// Infinite in a cell that is blocked or off the map.
    pub(crate) rates: [Plane; 2],
    /// By line, a bit for each lane whose cell is neither.
    pub(crate) open: [[u32; SIDE]; 2],
    /// Bit `lane` of a line says whether the *square* between it, the next line and the next lane may be
    /// crossed: its four cells are open, and it has no crack.
    pub(crate) squares: [[u32; SIDE]; 2],
    /// The rates that cracks are found from. Walls and cells off the map are NaN.
    plain: [[f64; WIDE]; WIDE],
    to_a_cache_line: [f64; 4],
}

impl Patch {
    pub(crate) fn load(&mut self, problem: &Problem<'_>, frame: &Frame) {
        let (model, open) = (&problem.cost_model, &mut self.open[0]);
        *open = frame.open(problem.blocked);
        self.squares[0] = std::array::from_fn(|line| {
            let both = open[line] & open.get(line + 1).unwrap_or(&0);
            both & both >> 1
        });
        if let Some(cracks) = model.cracks {
            self.close_cracks(cracks, frame);
        }
        let [by_rows, by_cols] = &mut self.rates;
        let is_plain =
            model.cracks.zip(model.rates).is_some_and(|(cracks, rates)| cracks.reads(rates));
        if let Some(rates) = model.rates.filter(|_| !is_plain) {
            widen(rates, frame, by_rows);
        }
        dispatch!(simd::level(), simd => {
            for (line, open) in self.open[0].into_iter().enumerate() {
                let [_, plain @ .., _] = &self.plain[line + 1];
                let all = match model.rates {
                    Some(_) => Line::load(simd, if is_plain { plain } else { &by_rows[line] }),
                    None => Line::splat(simd, model.range.lowest),
                };
                all.only(open).store(&mut by_rows[line]);
            }
            by_rows.transpose_to(simd, by_cols, !0, !0);
            [self.open[1], self.squares[1]] = transposed([self.open[0], self.squares[0]]);
        });
    }

    fn close_cracks(&mut self, Cracks { rates, walls, .. }: Cracks<'_>, frame: &Frame) {
        let Self { plain, squares: [squares, _], .. } = self;
        if [1, 2].into_iter().any(|axis| frame.runs(axis, 1).all(|run| run.len < WIDE)) {
            plain.as_flattened_mut().fill(f64::NAN);
        }
        copy(rates, frame, plain);
        if !walls.words().is_empty() {
            for (rates, walls) in plain.iter_mut().zip(frame.bits::<WIDE>(walls, 1)) {
                ones(walls).for_each(|col| rates[col] = f64::NAN);
            }
        }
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

/// Copies what a window covers of `source`.
pub(crate) fn widen(source: ValuesView<'_>, frame: &Frame, plane: &mut Plane) {
    copy(source, frame, &mut plane.lines);
}

/// The same for a window that may have a margin.
fn copy<const LEN: usize>(source: ValuesView<'_>, frame: &Frame, window: &mut [[f64; LEN]; LEN]) {
    let margin = (LEN - SIDE) / 2;
    for cols in frame.runs(2, margin) {
        for rows in frame.runs(1, margin) {
            dispatch!(simd::level(), _ => with_view!(source, source => {
                for (line, row) in rows.places() {
                    widen_row(&source.row(row)[cols.on_map()], cols.at, &mut window[line]);
                }
            }));
        }
    }
}

/// Copies `values` to a `line`, from lane `first` on.
#[inline(always)]
pub(crate) fn widen_row<T: Element, const LEN: usize>(
    values: &[T],
    first: usize,
    line: &mut [f64; LEN],
) {
    // With a length that is known, the usual case is a few vectors.
    match values.first_chunk::<LEN>() {
        Some(whole) => {
            let whole = *whole;
            for lane in 0..LEN {
                line[lane] = whole[lane].to_f64();
            }
        }
        None => {
            line[first..].iter_mut().zip(values).for_each(|(wide, value)| *wide = value.to_f64())
        }
    }
}

#[inline(always)]
fn transposed([one, other]: [[u32; SIDE]; 2]) -> [[u32; SIDE]; 2] {
    if other[..SIDE - 1] == [!0 >> 1; SIDE - 1] {
        return [one, other];
    }
    let mut block = [0; 2 * SIDE];
    (0..SIDE).for_each(|line| block[line] = u64::from(one[line]) | u64::from(other[line]) << SIDE);
    transpose_block(&mut block);
    [0, SIDE].map(|first| std::array::from_fn(|line| block[first + line] as u32))
}
