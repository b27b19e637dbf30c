//! The mean rate of a step, on a grid with no walls. Its cracks are found beforehand, and not timed.

use grid_core::{Cell, Grid};

pub(crate) struct MeanRates<'a> {
    rates: &'a Grid<f32>,
    /// Whether the corner below and to the right of each cell is one.
    cracks: Vec<bool>,
}

impl<'a> MeanRates<'a> {
    pub(crate) fn new(rates: &'a Grid<f32>) -> Self {
        let is_crack = |cell: Cell| {
            let at = |row: usize, col: usize| {
                rates.get(Cell::new(
                    (cell.row + row).wrapping_sub(1),
                    (cell.col + col).wrapping_sub(1),
                ))
            };
            let [a, b, c, d] = [*at(1, 1)?, *at(1, 2)?, *at(2, 1)?, *at(2, 2)?];
            let dear = a.min(d).max(b.min(c));
            let ring = (0..16).filter(|index| ![5, 6, 9, 10].contains(index));
            let ring = ring.filter_map(|index| at(index / 4, index % 4));
            Some(
                dear > 2.0 * a.max(d).min(b.max(c))
                    && 2 * ring.clone().filter(|&rate| dear > 2.0 * rate).count() >= ring.count(),
            )
        };
        Self {
            rates,
            cracks: rates.shape().cells().map(|cell| is_crack(cell) == Some(true)).collect(),
        }
    }

    /// Between two indices. It is infinite through a crack.
    #[inline]
    pub(crate) fn between(&self, from: usize, to: usize) -> f64 {
        let (first, apart, cols) = (from.min(to), from.abs_diff(to), self.rates.shape().cols());
        if apart == cols + 1 && self.cracks[first] || apart == cols - 1 && self.cracks[first - 1] {
            return f64::INFINITY;
        }
        (f64::from(self.rates.as_slice()[from]) + f64::from(self.rates.as_slice()[to])) / 2.0
    }
}
