//! The layers of a chunk or a window, once they have been fitted to the map's cells.

use grid_core::{Cell, Error, Grid, GridView, Mask, Number, Shape, Values, ValuesView, with_view};
use serde::{Deserialize, Serialize};

use super::tiling::Window;

const WALL: u8 = 1;
const HAZARD: u8 = 2;

/// What a search reads of a chunk.
#[derive(Debug)]
pub(super) struct Patch<'a> {
    pub(super) walls: &'a Mask,
    pub(super) hazards: &'a Mask,
    pub(super) planes: Planes<ValuesView<'a>>,
}

/// The same of a window.
#[derive(Debug)]
pub(super) struct WidePatch {
    pub(super) walls: Mask,
    pub(super) hazards: Mask,
    pub(super) planes: Planes<Values>,
}

/// The layers of numbers that the question has.
#[derive(Debug)]
pub(super) struct Planes<T> {
    pub(super) rates: Option<T>,
    pub(super) heights: Option<T>,
    /// Damages or arrows.
    pub(super) values: Option<T>,
    /// Clearances, or the values whose bottleneck is sought.
    pub(super) levels: Option<T>,
}

/// The same of a list of cells.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(super) struct Samples {
    marks: Vec<u8>,
    /// For each cell in turn, one number for each plane that there is.
    numbers: Vec<f64>,
}

impl<T> Planes<T> {
    pub(super) const NONE: Self = Self { rates: None, heights: None, values: None, levels: None };

    fn present(&self) -> impl Iterator<Item = &T> {
        [&self.rates, &self.heights, &self.values, &self.levels].into_iter().flatten()
    }

    fn present_mut(&mut self) -> impl Iterator<Item = &mut T> {
        [&mut self.rates, &mut self.heights, &mut self.values, &mut self.levels]
            .into_iter()
            .flatten()
    }
}

impl Samples {
    /// Adds `count` cells of `other`, from its cell `first` on.
    pub(super) fn extend(&mut self, other: &Self, first: usize, count: usize) {
        let planes = other.numbers.len() / other.marks.len();
        self.marks.extend(&other.marks[first..][..count]);
        self.numbers.extend(&other.numbers[first * planes..][..count * planes]);
    }
}

impl Patch<'_> {
    pub(super) fn sample(&self, cells: impl Iterator<Item = Cell>) -> Samples {
        let mut samples = Samples::default();
        for cell in cells {
            let mark = |mask: &Mask, mark| if mask.contains(cell) { mark } else { 0 };
            samples.marks.push(mark(self.walls, WALL) | mark(self.hazards, HAZARD));
            samples.numbers.extend(self.planes.present().filter_map(|plane| plane.get(cell)));
        }
        samples
    }

    /// The patch of `window`, from that of its chunk and the samples of its [margin](Window::margin).
    pub(super) fn widened(&self, window: &Window, margin: &Samples) -> Result<WidePatch, Error> {
        let shape = Shape::new(window.rows.len, window.cols.len)?;
        let corner = Cell::new(window.rows.chunk.start, window.cols.chunk.start);
        let moved = |plane: Option<ValuesView<'_>>| {
            plane.map(|it| with_view!(it, view => moved_values(view, shape, corner).map(Values::from))).transpose()
        };
        let Planes { rates, heights, values, levels } = self.planes;
        let mut wide = WidePatch {
            walls: moved_mask(self.walls, shape, corner)?,
            hazards: moved_mask(self.hazards, shape, corner)?,
            planes: Planes {
                rates: moved(rates)?,
                heights: moved(heights)?,
                values: moved(values)?,
                levels: moved(levels)?,
            },
        };
        let mut numbers = margin.numbers.iter();
        for (cell, marks) in window.margin().zip(&margin.marks) {
            wide.walls.set(cell, marks & WALL != 0)?;
            wide.hazards.set(cell, marks & HAZARD != 0)?;
            for (plane, &number) in wide.planes.present_mut().zip(&mut numbers) {
                plane.set(cell, number)?;
            }
        }
        Ok(wide)
    }
}

/// `mask` on a larger `shape`, with its first cell at `corner`, whose column is below 64.
fn moved_mask(mask: &Mask, shape: Shape, corner: Cell) -> Result<Mask, Error> {
    let (rows, own_words) =
        (corner.row..corner.row + mask.shape().rows(), mask.shape().cols().div_ceil(64));
    Mask::from_row_words(shape, |row, words| {
        let mut carried = 0;
        for (at, word) in words.iter_mut().enumerate() {
            let is_own = rows.contains(&row) && at < own_words;
            let own = if is_own { mask.row_word(row - corner.row, at) } else { 0 };
            let moved = u128::from(own) << corner.col | carried;
            (*word, carried) = (moved as u64, moved >> 64);
        }
    })
}

fn moved_values<T: Number>(
    view: GridView<'_, T>,
    shape: Shape,
    corner: Cell,
) -> Result<Grid<T>, Error> {
    let mut grid = Grid::zeros(shape)?;
    for (to, from) in grid.view_mut().into_rows().skip(corner.row).zip(view.rows()) {
        to[corner.col..][..from.len()].copy_from_slice(from);
    }
    Ok(grid)
}
