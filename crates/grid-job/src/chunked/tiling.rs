//! Where the chunks lie, and the seams between them.
//!
//! A *seam* is the first row or column of a chunk that has another before it. A chunk's *window* is
//! the chunk with the seams after it. Every step between neighbours, with its footprint, lies within
//! some window, so a search needs nothing of two windows but the costs on the seam that they share.

use std::ops::Range;

use grid_core::{Cell, Position};
use serde::{Deserialize, Serialize};

/// A chunk's place among the chunks.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct ChunkIndex {
    /// Counted from the top.
    pub row: usize,
    /// Counted from the left.
    pub col: usize,
}

/// How a raster is cut along one axis.
#[derive(Clone, Debug)]
pub(super) struct Axis {
    /// The first line of each chunk, and then the raster's length.
    pub(super) edges: Vec<usize>,
    /// Whether the first line follows the last, as round the Earth.
    pub(super) wraps: bool,
}

/// A window along one axis, with what it reads around it. It counts from the first line that it reads.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(super) struct Span {
    /// That line, which is −1 if it is the raster's last.
    pub(super) first: i64,
    /// How many lines it reads.
    pub(super) len: usize,
    /// Those of its chunk.
    pub(super) chunk: Range<usize>,
    /// Those that a route may enter: the chunk's, and the seam after it.
    pub(super) open: Range<usize>,
}

/// A window with what it reads around it. Its *local* cells count from the first that it reads.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(super) struct Window {
    pub(super) rows: Span,
    pub(super) cols: Span,
}

/// How a raster is cut.
#[derive(Clone, Debug)]
pub(super) struct Tiling {
    pub(super) rows: Axis,
    pub(super) cols: Axis,
    /// How many cells a window reads on each side of those that it enters.
    pub(super) halo: usize,
}

impl Axis {
    pub(super) fn count(&self) -> usize {
        self.edges.len() - 1
    }

    pub(super) fn len(&self) -> usize {
        self.edges[self.count()]
    }

    pub(super) fn chunk(&self, index: usize) -> Range<usize> {
        self.edges[index]..self.edges[index + 1]
    }

    fn chunk_of(&self, line: usize) -> usize {
        self.edges.partition_point(|&edge| edge <= line) - 1
    }

    /// Which seam `line` is, counted from 0.
    fn seam_at(&self, line: usize) -> Option<usize> {
        self.edges[..self.count()].binary_search(&line).ok().filter(|_| line > 0 || self.wraps)
    }

    fn span(&self, index: usize, halo: usize) -> Span {
        let Range { start, end } = self.chunk(index);
        let room = |lines: usize| if self.wraps { usize::MAX } else { lines };
        let (before, after) = (halo.min(room(start)), (1 + halo).min(room(self.len() - end)));
        let chunk = before..before + end - start;
        let open = before..chunk.end + after.min(1);
        Span { first: start as i64 - before as i64, len: chunk.end + after, chunk, open }
    }

    fn whole(&self, span: &Span, local: usize) -> usize {
        (span.first + local as i64).rem_euclid(self.len() as i64) as usize
    }

    /// Each chunk whose window enters `line`, with how far into that chunk it lies.
    fn windows_of(&self, line: usize) -> impl Iterator<Item = (usize, usize)> + Clone {
        let own = self.chunk_of(line);
        let before = self.seam_at(line).map(|_| (own + self.count() - 1) % self.count());
        let before = before.map(|before| (before, self.chunk(before).len()));
        [(own, line - self.edges[own])].into_iter().chain(before)
    }

    fn neighbours(&self, index: usize) -> impl Iterator<Item = usize> + Clone {
        let count = self.count() as isize;
        let around = index as isize - 1..=index as isize + 1;
        let inside = around.filter(move |at| self.wraps || (0..count).contains(at));
        inside.map(move |at| at.rem_euclid(count) as usize)
    }

    /// The lines that some window reads outside its own chunk, in order.
    pub(super) fn shared_lines(&self, halo: usize) -> Vec<usize> {
        let mut lines = Vec::new();
        for span in (0..self.count()).map(|index| self.span(index, halo)) {
            let outer = (0..span.chunk.start).chain(span.chunk.end..span.len);
            lines.extend(outer.map(|local| self.whole(&span, local)));
        }
        lines.sort_unstable();
        lines.dedup();
        lines
    }
}

impl Window {
    /// The first cell of its chunk, in the whole raster.
    pub(super) fn origin(&self) -> Position {
        let of = |span: &Span| span.first + span.chunk.start as i64;
        Position::new(of(&self.rows), of(&self.cols))
    }

    pub(super) fn is_open(&self, local: Cell) -> bool {
        self.rows.open.contains(&local.row) && self.cols.open.contains(&local.col)
    }

    /// The local cells that are not its chunk's.
    pub(super) fn margin(&self) -> impl Iterator<Item = Cell> + '_ {
        (0..self.rows.len).flat_map(move |row| {
            let own = if self.rows.chunk.contains(&row) { self.cols.chunk.clone() } else { 0..0 };
            (0..own.start).chain(own.end..self.cols.len).map(move |col| Cell::new(row, col))
        })
    }
}

impl Tiling {
    pub(super) fn indices(&self) -> impl Iterator<Item = ChunkIndex> + use<> {
        let cols = self.cols.count();
        (0..self.rows.count())
            .flat_map(move |row| (0..cols).map(move |col| ChunkIndex { row, col }))
    }

    /// The position of a chunk among [`Self::indices`].
    pub(super) fn number(&self, index: ChunkIndex) -> usize {
        index.row * self.cols.count() + index.col
    }

    pub(super) fn chunk_of(&self, cell: Cell) -> ChunkIndex {
        ChunkIndex { row: self.rows.chunk_of(cell.row), col: self.cols.chunk_of(cell.col) }
    }

    /// The numbers of rows and columns.
    pub(super) fn size(&self) -> Position {
        Position::new(self.rows.len() as i64, self.cols.len() as i64)
    }

    pub(super) fn window(&self, index: ChunkIndex) -> Window {
        Window {
            rows: self.rows.span(index.row, self.halo),
            cols: self.cols.span(index.col, self.halo),
        }
    }

    pub(super) fn whole(&self, window: &Window, local: Cell) -> Cell {
        Cell::new(
            self.rows.whole(&window.rows, local.row),
            self.cols.whole(&window.cols, local.col),
        )
    }

    /// Each window that enters `cell`, and its local cell there. Its own chunk's comes first.
    pub(super) fn windows_of(&self, cell: Cell) -> impl Iterator<Item = (ChunkIndex, Cell)> {
        let cols = self.cols.windows_of(cell.col);
        self.rows.windows_of(cell.row).flat_map(move |(row, down)| {
            cols.clone().map(move |(col, across)| {
                let Window { rows, cols } = self.window(ChunkIndex { row, col });
                (
                    ChunkIndex { row, col },
                    Cell::new(rows.chunk.start + down, cols.chunk.start + across),
                )
            })
        })
    }

    /// The windows that may share a seam with that of `index`, and itself.
    pub(super) fn around(&self, index: ChunkIndex) -> impl Iterator<Item = ChunkIndex> {
        let cols = self.cols.neighbours(index.col);
        (self.rows.neighbours(index.row))
            .flat_map(move |row| cols.clone().map(move |col| ChunkIndex { row, col }))
    }

    /// Whether a window has one seam at both its ends.
    pub(super) fn meets_itself(&self) -> bool {
        [&self.rows, &self.cols].iter().any(|axis| axis.wraps && axis.count() == 1)
    }

    /// Seam cells have numbers below this.
    pub(super) fn seam_cells(&self) -> usize {
        self.rows.count() * self.cols.len() + self.cols.count() * self.rows.len()
    }

    pub(super) fn seam_number(&self, cell: Cell) -> Option<usize> {
        let on_rows = self.rows.count() * self.cols.len();
        let on_row = self.rows.seam_at(cell.row).map(|seam| seam * self.cols.len() + cell.col);
        on_row.or_else(|| Some(on_rows + self.cols.seam_at(cell.col)? * self.rows.len() + cell.row))
    }

    /// The local cells of a window that lie on seams, with their numbers.
    pub(super) fn border(&self, window: &Window) -> Vec<(Cell, usize)> {
        let ends = |span: &Span| {
            Vec::from_iter(
                [span.open.start, span.chunk.end].into_iter().filter(|it| span.open.contains(it)),
            )
        };
        let (rows, cols) = (ends(&window.rows), ends(&window.cols));
        let mut border = Vec::new();
        for row in window.rows.open.clone() {
            let mut add = |col| {
                let local = Cell::new(row, col);
                border.extend(self.seam_number(self.whole(window, local)).map(|it| (local, it)));
            };
            match rows.contains(&row) {
                true => window.cols.open.clone().for_each(add),
                false => cols.iter().for_each(|&col| add(col)),
            }
        }
        border
    }
}
