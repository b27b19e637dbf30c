//! The cells near some others, as runs along rows.

use std::ops::Range;

use grid_core::internal::{Wrap, push};
use grid_core::{Cell, Error, Shape};

/// How far something extends to each side of a cell.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Reach {
    pub(crate) rows: usize,
    pub(crate) cols: usize,
}

/// Cells side by side in one row.
#[derive(Clone, Debug)]
pub(crate) struct Run {
    pub(crate) row: usize,
    pub(crate) cols: Range<usize>,
}

/// A set of cells whose size does not depend on the map's.
#[derive(Debug, Default)]
pub(crate) struct Region {
    /// In order. No two touch.
    runs: Vec<Run>,
}

impl Region {
    /// Adds the cells within `reach` of `cells`. `None` if the region would then have
    /// more than `most` cells, or take longer to build than to visit so many.
    pub(crate) fn with_around(
        mut self,
        cells: &[Cell],
        reach: Reach,
        (shape, wrap): (Shape, Wrap),
        most: usize,
    ) -> Result<Option<Self>, Error> {
        // Where edges are joined, what passes one comes back at the other.
        let around = |at: usize, reach: usize, len: usize, turn: usize| {
            let end = at.saturating_add(reach).saturating_add(1);
            let (before, after) =
                (reach.saturating_sub(at).min(turn), end.saturating_sub(len).min(turn));
            let spans = [at.saturating_sub(reach)..len.min(end), 0..after, len - before..len];
            spans.into_iter().filter(|span| !span.is_empty())
        };
        let mut widened = Self::default();
        for cell in cells {
            for cols in around(cell.col, reach.cols, shape.cols(), wrap.cols) {
                push(&mut widened.runs, Run { row: cell.row, cols })?;
            }
        }
        widened.join_runs();
        for Run { row, cols } in widened.runs {
            for row in around(row, reach.rows, shape.rows(), wrap.rows).flatten() {
                push(&mut self.runs, Run { row, cols: cols.clone() })?;
            }
            if self.runs.len() > most {
                return Ok(None);
            }
        }

        self.join_runs();
        Ok((self.area() <= most).then_some(self))
    }

    /// Puts the runs in order, and joins those that touch.
    fn join_runs(&mut self) {
        self.runs.sort_unstable_by_key(|run| (run.row, run.cols.start));
        self.runs.dedup_by(|run, kept| {
            let touches = run.row == kept.row && run.cols.start <= kept.cols.end;
            if touches {
                kept.cols.end = kept.cols.end.max(run.cols.end);
            }
            touches
        });
    }

    pub(crate) fn runs(&self) -> &[Run] {
        &self.runs
    }

    pub(crate) fn area(&self) -> usize {
        self.runs.iter().map(|run| run.cols.len()).sum()
    }

    pub(crate) fn cells(&self) -> impl Iterator<Item = Cell> {
        self.runs.iter().flat_map(|run| run.cols.clone().map(|col| Cell::new(run.row, col)))
    }
}
