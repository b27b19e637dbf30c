//! A *crack* is a corner at which a dear barrier, such as a river one cell wide, is joined only
//! diagonally. A diagonal step through it would pay for none of the barrier, so none may pass.
//!
//! Both cells of one diagonal are more than twice as dear as both of the other, and as at least half of
//! the twelve cells around those four. The second test tells a thin river from a thin road.
//!
//! A crack never parts two cells, as the step's footprint is open and has a way round. Nothing is
//! stored: a crack is found from the rates when a step or a tile needs it.

use grid_core::internal::{Element, Wrap};
use grid_core::{Cell, GridView, Mask, Terrain, ValuesView, with_view};

pub(crate) const CONTRAST: f64 = 2.0;

/// An edit changes the cracks beside the cells that are so many rows and columns from it.
pub(crate) const REACH: usize = 2;

/// The rates of the 4×4 cells around a corner. Walls and cells off the map are NaN.
pub(crate) type Window = [[f64; 4]; 4];

/// What decides where the cracks of a map are.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Cracks<'a> {
    /// Without comfort.
    pub(crate) rates: ValuesView<'a>,
    pub(crate) walls: &'a Mask,
    pub(crate) wrap: Wrap,
}

impl<'a> Cracks<'a> {
    /// `None` if the rates are too much alike to have any.
    pub(crate) fn of(terrain: &'a Terrain) -> Option<Self> {
        let range = terrain.rate_range();
        let rates = terrain.rates().filter(|_| range.highest > CONTRAST * range.lowest)?;
        Some(Self { rates: rates.view(), walls: terrain.walls(), wrap: terrain.wrap() })
    }

    /// Whether `rates` are the very same in memory.
    pub(crate) fn reads(&self, rates: ValuesView<'_>) -> bool {
        let address =
            |rates: ValuesView<'_>| with_view!(rates, rates => rates.row(0).as_ptr().addr());
        address(self.rates) == address(rates)
    }

    /// Whether the corner below and to the right of a cell is one.
    pub(crate) fn is_after(&self, top: usize, left: usize) -> bool {
        self.has_contrast_at(top, left) && is_crack(&self.window(top, left))
    }

    /// Whether the corner below and to the right of `cell` passes the first test, so that the cells around
    /// it decide.
    pub(crate) fn may_follow(&self, cell: Cell) -> bool {
        self.walls.shape().contains(self.wrap.moved(cell, 1, 1))
            && self.has_contrast_at(cell.row, cell.col)
    }

    #[inline(always)]
    fn has_contrast_at(&self, top: usize, left: usize) -> bool {
        if self.wrap.is_near(Cell::new(top, left), 1) {
            let [_, [_, a, b, _], [_, c, d, _], _] = self.window(top, left);
            return has_contrast([[a, b], [c, d]]);
        }
        has_contrast(
            with_view!(self.rates, rates => [pair(rates, top, left), pair(rates, top + 1, left)]),
        )
    }

    #[inline(never)]
    fn window(&self, top: usize, left: usize) -> Window {
        let rate = |row: usize, col: usize| {
            let cell = self.wrap.moved(Cell::new(top, left), row as isize - 1, col as isize - 1);
            self.rates.get(cell).filter(|_| !self.walls.contains(cell)).unwrap_or(f64::NAN)
        };
        std::array::from_fn(|row| std::array::from_fn(|col| rate(row, col)))
    }
}

#[inline(always)]
fn pair<T: Element>(rates: GridView<'_, T>, row: usize, col: usize) -> [f64; 2] {
    let pair = &rates.row(row)[col..col + 2];
    [pair[0].to_f64(), pair[1].to_f64()]
}

#[inline(always)]
fn lesser(one: f64, other: f64) -> f64 {
    if one < other { one } else { other }
}

#[inline(always)]
fn greater(one: f64, other: f64) -> f64 {
    if one > other { one } else { other }
}

/// The first test, on the four cells at a corner. If one is a wall, the answer does not matter.
#[inline(always)]
pub(crate) fn has_contrast([[a, b], [c, d]]: [[f64; 2]; 2]) -> bool {
    (lesser(a, d) > CONTRAST * greater(b, c)) | (lesser(b, c) > CONTRAST * greater(a, d))
}

/// The second test, on a corner that has passed the first.
#[inline(always)]
pub(crate) fn is_crack(window: &Window) -> bool {
    let [_, [_, a, b, _], [_, c, d, _], _] = *window;
    let dear = greater(lesser(a, d), lesser(b, c));
    // Of the four in the middle, two are cheap and two are not, so they do not tip the vote.
    let vote = |&rate: &f64| i64::from(dear > CONTRAST * rate) - i64::from(dear <= CONTRAST * rate);
    window.as_flattened().iter().map(vote).sum::<i64>() >= 0
}
