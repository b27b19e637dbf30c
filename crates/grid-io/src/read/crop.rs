//! Cropping and padding a layer that is in memory.

use std::ops::Range;

use grid_core::internal::setting;
use grid_core::{Cell, Grid, GridView, Mask, Number, Shape, Values, message, with_view};

use super::Window;
use crate::geo::Shift;
use crate::{Error, Layer, Warning};

/// The rows and columns of a new grid that an old one covers.
struct Overlap {
    rows: Range<usize>,
    cols: Range<usize>,
    shift: Shift,
    shape: Shape,
}

impl Layer {
    /// The part of its file that the layer holds.
    pub(crate) fn window(&self) -> Window {
        self.window.unwrap_or(Window::all_of(self.shape()))
    }

    /// The cells of `window`, which is a part of this layer.
    pub(crate) fn cropped(self, window: Window) -> Result<Self, Error> {
        let (outer, inner) = (self.window(), window.top_left);
        let top_left = Cell::new(outer.top_left.row + inner.row, outer.top_left.col + inner.col);
        let had_ends = [self.start, self.goal].map(|end| end.is_some());
        let (mut layer, _) = self.moved(inner.into(), window.shape)?;
        if had_ends != [layer.start, layer.goal].map(|end| end.is_some()) {
            let message = message![
                "the start or the goal that it marks is outside ",
                setting("bounds"),
                ", and is left out"
            ];
            layer.warnings.push(Warning::new(message).in_file(&layer.name));
        }
        layer.window = Some(Window { whole: outer.whole, top_left, shape: window.shape });
        Ok(layer)
    }

    /// The grid of `shape` whose top left cell is at `shift` in this one, and how many of its cells
    /// this one covers. The others are no-data.
    pub(crate) fn moved(mut self, shift: Shift, shape: Shape) -> Result<(Self, usize), Error> {
        if shift == Shift::default() && shape == self.shape() {
            return Ok((self, shape.area()));
        }
        let overlap = Overlap::new(self.shape(), shift, shape);
        self.values = with_view!(self.values.view(), view => overlap.values(view))?;
        self.obstacles = overlap.mask(&self.obstacles, false)?;
        self.masked = overlap.mask(&self.masked, true)?;
        self.georeference = self.georeference.map(|old| old.moved(shift, shape)).transpose()?;
        [self.start, self.goal] = [self.start, self.goal].map(|end| overlap.new_cell(end?));
        self.window = None;
        Ok((self, overlap.area()))
    }
}

impl Overlap {
    fn new(old: Shape, shift: Shift, shape: Shape) -> Self {
        let span = |shift: i64, old: usize, new: usize| {
            let inside = |index: i64| index.clamp(0, new as i64) as usize;
            inside(-shift)..inside(old as i64 - shift)
        };
        let cols = span(shift.cols, old.cols(), shape.cols());
        let rows = if cols.is_empty() { 0..0 } else { span(shift.rows, old.rows(), shape.rows()) };
        Self { rows, cols, shift, shape }
    }

    fn area(&self) -> usize {
        self.rows.len() * self.cols.len()
    }

    /// Where a cell of the overlap was.
    fn old_cell(&self, row: usize, col: usize) -> Cell {
        Cell::new((row as i64 + self.shift.rows) as usize, (col as i64 + self.shift.cols) as usize)
    }

    fn new_cell(&self, old: Cell) -> Option<Cell> {
        let row = usize::try_from(old.row as i64 - self.shift.rows).ok()?;
        let col = usize::try_from(old.col as i64 - self.shift.cols).ok()?;
        Some(Cell::new(row, col)).filter(|&cell| self.shape.contains(cell))
    }

    fn values<T: Number>(&self, old: GridView<'_, T>) -> Result<Values, Error> {
        let mut new = Grid::<T>::zeros(self.shape)?;
        for row in self.rows.clone() {
            let from = self.old_cell(row, self.cols.start);
            new.as_mut_slice()[row * self.shape.cols()..][self.cols.clone()]
                .copy_from_slice(&old.row(from.row)[from.col..][..self.cols.len()]);
        }
        Ok(new.into())
    }

    /// `outside` says whether the cells that `old` does not cover are in the new mask.
    fn mask(&self, old: &Mask, outside: bool) -> Result<Mask, Error> {
        if old.is_empty() && (!outside || self.area() == self.shape.area()) {
            return Ok(Mask::empty(self.shape));
        }
        Ok(Mask::from_fn(self.shape, |Cell { row, col, .. }| {
            let is_covered = self.rows.contains(&row) && self.cols.contains(&col);
            if is_covered { old.contains(self.old_cell(row, col)) } else { outside }
        })?)
    }
}
