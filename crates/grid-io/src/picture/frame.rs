//! Which cells are shown, and where each lies in the picture.

use std::ops::Range;

use grid_core::internal::Wrap;
use grid_core::{Cell, CellSize, Mask, Shape, Vertex};

use super::canvas::Spot;
use crate::Point;
use crate::geo::seam::Seam;

const MOST_WIDTH: f64 = 1400.0;
const MOST_HEIGHT: f64 = 1000.0;
const MOST_CELL: f64 = 104.0;
/// A strip is stretched to this many pixels across.
const LEAST_SIDE: f64 = 48.0;

/// The cells of one direction, laid over its pixels.
#[derive(Clone, Debug)]
pub(super) struct Span {
    pub(super) cells: Range<usize>,
    pub(super) pixels: usize,
}

impl Span {
    fn new(cells: Range<usize>, per_cell: f64) -> Self {
        let count = cells.len() as f64;
        // Cells that are large enough to be counted must all be the same size.
        let per_cell = if per_cell >= 8.0 { per_cell.floor() } else { per_cell };
        Self { cells, pixels: (count * per_cell).max(LEAST_SIDE).round() as usize }
    }

    pub(super) fn per_cell(&self) -> f64 {
        self.pixels as f64 / self.cells.len() as f64
    }

    /// The pixels from the frame's edge to a position that is counted in cells.
    pub(super) fn offset(&self, position: f64) -> f32 {
        ((position - self.cells.start as f64) * self.per_cell()) as f32
    }

    /// The pixels over `cell`, which must be shown: at least one.
    pub(super) fn pixels_of(&self, cell: usize) -> Range<usize> {
        let edge =
            |cell: usize| ((cell - self.cells.start) as f64 * self.per_cell()).round() as usize;
        let start = edge(cell).min(self.pixels - 1);
        start..edge(cell + 1).clamp(start + 1, self.pixels)
    }

    /// The cells under `pixel`: at least one, and no cell is left out.
    pub(super) fn block(&self, pixel: usize) -> Range<usize> {
        let (count, pixels) = (self.cells.len() as u64, self.pixels as u64);
        let cell =
            |halves: usize| self.cells.start + (halves as u64 * count / (2 * pixels)) as usize;
        if count <= pixels {
            cell(2 * pixel + 1)..cell(2 * pixel + 1) + 1
        } else {
            cell(2 * pixel)..cell(2 * pixel + 2)
        }
    }
}

#[derive(Clone, Debug)]
pub(super) struct Frame {
    pub(super) down: Span,
    pub(super) across: Span,
    pub(super) corner: Spot,
    pub(super) wrap: Wrap,
}

impl Frame {
    /// Shows the cells outside `walls`, and those to `keep`, with a little of what is around them.
    pub(super) fn new(walls: &Mask, keep: impl Iterator<Item = Cell>, size: CellSize) -> Self {
        let [rows, cols] = shown(walls, keep);
        let longer = size.width().max(size.height());
        let (width, height) = (size.width() / longer, size.height() / longer);
        let zoom = (MOST_WIDTH / (cols.len() as f64 * width))
            .min(MOST_HEIGHT / (rows.len() as f64 * height))
            .min(MOST_CELL);
        Self::of(Span::new(rows, zoom * height), Span::new(cols, zoom * width))
    }

    /// All the cells along each axis of a volume, at one scale, so that its three views fit a picture.
    pub(super) fn spans_of_volume(shape: Shape, size: CellSize) -> [Span; 3] {
        let (counts, sides) = (
            [shape.slices(), shape.rows(), shape.cols()],
            [size.depth(), size.height(), size.width()],
        );
        let [deep, high, wide] = [0, 1, 2].map(|axis| counts[axis] as f64 * sides[axis]);
        let zoom = (MOST_WIDTH / (wide + deep))
            .min(MOST_HEIGHT / (high + deep))
            .min(MOST_CELL / sides.into_iter().fold(0.0, f64::max));
        [0, 1, 2].map(|axis| Span::new(0..counts[axis], zoom * sides[axis]))
    }

    pub(super) fn of(down: Span, across: Span) -> Self {
        Self { down, across, corner: Spot::new(0.0, 0.0), wrap: Wrap::default() }
    }

    pub(super) fn width(&self) -> f32 {
        self.across.pixels as f32
    }

    pub(super) fn height(&self) -> f32 {
        self.down.pixels as f32
    }

    /// The shorter side of a cell, in pixels.
    pub(super) fn cell_side(&self) -> f32 {
        self.down.per_cell().min(self.across.per_cell()) as f32
    }

    pub(super) fn centre(&self, cell: impl Into<Vertex>) -> Spot {
        let Vertex { row, col, .. } = cell.into();
        self.corner.moved(self.across.offset(col + 0.5), self.down.offset(row + 0.5))
    }

    /// The line through `spots`, cut wherever it crosses the edges that are joined.
    pub(super) fn parts(&self, spots: &[Spot]) -> Vec<Vec<Spot>> {
        let point = |spot: Spot| Point::new(spot.x.into(), spot.y.into());
        let seam = Seam::of(self.wrap, |row, col| {
            point(self.corner.moved(self.across.offset(col), self.down.offset(row)))
        });
        let (mut parts, mut part) = (Vec::new(), Vec::<Spot>::new());
        for &spot in spots {
            let cut =
                seam.zip(part.last()).and_then(|(seam, &last)| seam.cut(point(last), point(spot)));
            if let Some([exit, entry]) =
                cut.map(|ends| ends.map(|it| Spot::new(it.x as f32, it.y as f32)))
            {
                part.push(exit);
                parts.push(std::mem::replace(&mut part, vec![entry]));
            }
            part.push(spot);
        }
        parts.push(part);
        parts
    }

    /// The index of the frame's pixel at `spot`, if it is inside.
    pub(super) fn pixel_at(&self, spot: Spot) -> Option<usize> {
        let (x, y) = (spot.x - self.corner.x, spot.y - self.corner.y);
        let is_inside = (0.0..self.width()).contains(&x) && (0.0..self.height()).contains(&y);
        is_inside.then(|| y as usize * self.across.pixels + x as usize)
    }

    pub(super) fn cells(&self) -> impl Iterator<Item = Cell> {
        let in_row = |row| self.across.cells.clone().map(move |col| Cell::new(row, col));
        self.down.cells.clone().flat_map(in_row)
    }
}

/// The rows and columns that are left when a wide margin of walls is cut away.
fn shown(walls: &Mask, keep: impl Iterator<Item = Cell>) -> [Range<usize>; 2] {
    const LEAST_MARGIN: usize = 4;
    let shape = walls.shape();
    let (mut first, mut last) = (shape.bottom_right(), shape.top_left());
    let mut include = |cell: Cell| {
        first = Cell::new(first.row.min(cell.row), first.col.min(cell.col));
        last = Cell::new(last.row.max(cell.row), last.col.max(cell.col));
    };
    for row in 0..shape.rows() {
        let mut open = (0..shape.cols().div_ceil(64)).filter_map(|word| {
            let inside = grid_core::internal::low_bits(shape.cols() - 64 * word);
            Some((64 * word, !walls.row_word(row, word) & inside)).filter(|&(_, bits)| bits != 0)
        });
        for (col, bits) in [open.next(), open.next_back()].into_iter().flatten() {
            include(Cell::new(row, col + bits.trailing_zeros() as usize));
            include(Cell::new(row, col + bits.ilog2() as usize));
        }
    }
    keep.for_each(include);
    if first.row > last.row || first.col > last.col {
        return [0..shape.rows(), 0..shape.cols()];
    }
    let margin = LEAST_MARGIN.max((last.row - first.row).max(last.col - first.col) / 40);
    let widened = |first: usize, last: usize, count: usize| {
        first.saturating_sub(margin)..count.min(last + 1 + margin)
    };
    [widened(first.row, last.row, shape.rows()), widened(first.col, last.col, shape.cols())]
}
