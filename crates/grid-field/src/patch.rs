//! Measures windows of a grid, such as those around some edits, by the usual kernels.

use std::collections::BTreeMap;

use grid_core::internal::{TOLERANCE, low_bits};
use grid_core::{Border, Cell, Error, Mask, Position, Shape, Values};

use crate::kernel::{Job, Part};
use crate::level::WORD;
use crate::lowering::levels;
use crate::metric::Norm;
use crate::outside::size_of_grid;
use crate::window::{Side, Window};

/// The edits within one tile of this side share a window.
const TILE: usize = 64;
/// Merging windows takes the square of their number in time.
const MOST_TILES: usize = 1024;

/// A window to measure again, and one around it that holds the hazard of each of its cells.
pub(crate) struct Patch {
    pub(crate) window: Window,
    pub(crate) surroundings: Window,
}

impl Patch {
    /// The levels of the surroundings, and where the window starts in them.
    pub(crate) fn measure(&self, job: Job) -> Result<(Values, Cell), Error> {
        let (Self { window, surroundings }, shape) = (self, job.shape());
        // The part of the border that the surroundings touch becomes hazards around them.
        let rim = Side::ALL.map(|side| {
            usize::from(job.border == Border::Hazard && surroundings.side(side, shape).is_none())
        });
        let hazards = crop(job.hazards, surroundings, rim)?;
        let walls = job.walls.map(|walls| crop(walls, surroundings, rim)).transpose()?;
        let cropped = Job { hazards: &hazards, walls: walls.as_ref(), border: Border::Open, ..job };
        let cropped = cropped.without_idle_walls();
        let [top, _, left, _] = rim;
        let row = window.rows.start - surroundings.rows.start + top;
        let top_left =
            Position::new(surroundings.rows.start as i64, surroundings.cols.start as i64);
        let part = Part { top_left, whole: size_of_grid(shape), ..Part::default() };
        Ok((
            levels(cropped, (!job.outside.is_empty()).then_some(part))?,
            Cell::new(row, window.cols.start - surroundings.cols.start + left),
        ))
    }
}

/// A `window` of `mask`, with a `rim` of so many set cells on each side.
fn crop(mask: &Mask, window: &Window, rim: [usize; 4]) -> Result<Mask, Error> {
    let ([top, bottom, left, right], cols) = (rim, window.cols.len());
    let shape = Shape::new(top + window.rows.len() + bottom, left + cols + right)?;
    Mask::from_row_words(shape, |row, words| {
        let Some(row) = row.checked_sub(top).filter(|&row| row < window.rows.len()) else {
            return words.fill(u64::MAX);
        };
        let start = (window.rows.start + row) * mask.shape().cols() + window.cols.start;
        words[0] = mask.bits(start) << left | low_bits(left);
        for (at, word) in words.iter_mut().enumerate().skip(1) {
            *word = mask.bits(start + at * WORD - left);
        }
        words[(shape.cols() - 1) / WORD] |= (right as u64) << ((shape.cols() - 1) % WORD);
    })
}

/// Whether a window and its surroundings can be measured alone.
pub(crate) fn is_local(job: Job) -> bool {
    // Where the separable kernel finds a tie, its choice depends on the window, and the two
    // distances may differ in the last digit.
    (job.cell_size.is_square() || job.norm == Norm::Euclidean)
        && job.ground.is_none()
        && !job.is_in_planes()
        && (job.walls.is_none() || job.outside.is_empty())
}

/// A window for the edits of each tile, unless there are too many.
pub(crate) fn grouped(edited: &[Cell]) -> Option<impl Iterator<Item = Window> + use<>> {
    let mut tiles = BTreeMap::new();
    for &cell in edited {
        let own = Window::of_cell(cell);
        let edits = tiles.entry((cell.row / TILE, cell.col / TILE)).or_insert_with(|| own.clone());
        *edits = edits.hull(&own);
        if tiles.len() > MOST_TILES {
            return None;
        }
    }
    Some(tiles.into_values())
}

/// Whether `windows` are under half of the grid. Their cells are also cropped and pasted.
pub(crate) fn is_worthwhile<'w>(job: Job, windows: impl IntoIterator<Item = &'w Window>) -> bool {
    let costs = windows.into_iter().map(|window| window.area() + job.sizes.window_cells);
    costs.fold(0, usize::saturating_add) < job.shape().area() / 2
}

/// A `window` with each side moved out by its length.
pub(crate) fn widened(window: &Window, lengths: [f64; 4], job: Job) -> Window {
    let mut wider = window.clone();
    for (side, length) in Side::ALL.into_iter().zip(lengths) {
        let [_, step] = side.along_and_across([job.cell_size.height(), job.cell_size.width()]);
        wider.extend(side, (length / step * (1.0 + TOLERANCE)) as usize, job.shape());
    }
    wider
}
