//! The lowest and highest values of a grid.

use std::sync::Mutex;

use crate::internal::{PARALLEL_CELLS, for_each, low_bits, ones, simd};
use crate::{Error, Mask, Number, ValuesView, dispatch, with_view};

const NOTHING: [f64; 2] = [f64::INFINITY, f64::NEG_INFINITY];

impl ValuesView<'_> {
    /// The lowest and the highest value, other than NaN and the cells to `skip`. It is `None` if no
    /// cell is left.
    #[doc(hidden)]
    pub fn range(self, skip: &Mask) -> Result<Option<[f64; 2]>, Error> {
        self.shape().check_same(skip.shape())?;
        let (shape, total) = (self.shape(), Mutex::new(NOTHING));
        let is_packed = with_view!(self, view => view.as_slice().is_some());
        let len = if is_packed { PARALLEL_CELLS } else { shape.cols() };
        for_each(shape.area(), (0..shape.area()).step_by(len), |first| {
            let range = with_view!(self, view => {
                let values = match view.as_slice() {
                    Some(values) => &values[first..values.len().min(first + len)],
                    None => view.row(first / len),
                };
                dispatch!(simd::level(), _ => extremes(values, first, skip))
            });
            let mut total = total.lock().expect("no holder panics");
            *total = merged(*total, range);
            Ok::<_, Error>(())
        })?;
        let [low, high] = total.into_inner().expect("no holder panics");
        Ok((low <= high).then_some([low, high]))
    }
}

fn merged([low, high]: [f64; 2], [least, most]: [f64; 2]) -> [f64; 2] {
    [low.min(least), high.max(most)]
}

#[inline(always)]
fn extremes<T: Number>(values: &[T], first_index: usize, skip: &Mask) -> [f64; 2] {
    let (mut lowest, mut highest) = ([T::HIGHEST; 64], [T::LOWEST; 64]);
    for (word, chunk) in values.chunks(64).enumerate() {
        let skipped = skip.bits(first_index + 64 * word);
        // A value that is skipped stands in as one that changes nothing, so that every lane does the same.
        let mut kept;
        let [for_lowest, for_highest] = match (<&[T; 64]>::try_from(chunk), skipped) {
            (Ok(chunk), 0) => [chunk; 2],
            _ => {
                kept = [[T::HIGHEST; 64], [T::LOWEST; 64]];
                for lane in ones(!skipped & low_bits(chunk.len())) {
                    (kept[0][lane], kept[1][lane]) = (chunk[lane], chunk[lane]);
                }
                kept.each_ref()
            }
        };
        for lane in 0..64 {
            let (low, high) = (for_lowest[lane], for_highest[lane]);
            lowest[lane] = if low < lowest[lane] { low } else { lowest[lane] };
            highest[lane] = if high > highest[lane] { high } else { highest[lane] };
        }
    }
    let used = lowest.into_iter().zip(highest).filter(|(lowest, highest)| lowest <= highest);
    used.map(|(lowest, highest)| [lowest.to_f64(), highest.to_f64()]).fold(NOTHING, merged)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{Cell, Grid, Shape};

    #[test]
    fn nan_and_skipped_cells_are_left_out() {
        let shape = Shape::new(3, 70).unwrap();
        let value = |row, col| if col == 0 { f32::NAN } else { (100 * row + col) as f32 };
        let grid = Grid::from_fn(shape, |cell| value(cell.row, cell.col)).unwrap();
        let skip = Mask::from_fn(shape, |cell| cell.col > 66).unwrap();
        let values = ValuesView::from(&grid);
        assert_eq!(values.range(&skip), Ok(Some([1.0, 266.0])));
        assert_eq!(values.range(&Mask::empty(shape).complement().unwrap()), Ok(None));

        let part = grid.view().crop(Cell::new(1, 2), Shape::new(2, 66).unwrap()).unwrap();
        let skip = Mask::from_fn(part.shape(), |cell| cell == Cell::new(1, 65)).unwrap();
        assert_eq!(ValuesView::from(part).range(&skip), Ok(Some([102.0, 266.0])));
    }
}
