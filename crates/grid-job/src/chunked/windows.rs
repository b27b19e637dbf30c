//! What the client knows of a raster after one reading of each chunk: its seams and its ends.

use std::collections::BTreeMap;

use grid_core::Cell;

use super::patch::Samples;
use super::task::{Beyond, Scheduler, Survey, Task, Work, run};
use super::tiling::{Axis, ChunkIndex, Tiling, Window};
use crate::Result;

/// The lines that windows share, from which any window's task can be made.
pub(super) struct Windows<'a> {
    pub(super) tiling: &'a Tiling,
    /// For each chunk, if the question measures clearance.
    beyond: Option<Vec<Beyond>>,
    rows: BTreeMap<usize, Samples>,
    cols: BTreeMap<usize, Samples>,
}

impl<'a> Windows<'a> {
    /// Reads every chunk, which also checks its values. The surveys tell of the `ends` of each.
    pub(super) fn survey(
        tiling: &'a Tiling,
        beyond: Option<Vec<Beyond>>,
        ends: &[Vec<Cell>],
        scheduler: &mut dyn Scheduler,
    ) -> Result<(Self, Vec<Survey>)> {
        let mut windows = Self { tiling, beyond, rows: BTreeMap::new(), cols: BTreeMap::new() };
        let (rows, cols) =
            (tiling.rows.shared_lines(tiling.halo), tiling.cols.shared_lines(tiling.halo));
        let own = |lines: &[usize], axis: &Axis, index| {
            let chunk = axis.chunk(index);
            Vec::from_iter(
                lines.iter().filter(|line| chunk.contains(line)).map(|line| line - chunk.start),
            )
        };
        let lines = |index: ChunkIndex| {
            (own(&rows, &tiling.rows, index.row), own(&cols, &tiling.cols, index.col))
        };
        let tasks = tiling.indices().zip(ends).map(|(index, ends)| {
            let (rows, cols) = lines(index);
            let (top, left) = (tiling.rows.edges[index.row], tiling.cols.edges[index.col]);
            let ends = ends.iter().map(|end| Cell::new(end.row - top, end.col - left)).collect();
            (index, windows.task(index, tiling.window(index), Work::Survey { rows, cols, ends }))
        });
        let mut surveys: Vec<Survey> = run(scheduler, "survey", tasks)?;
        // Chunks come row by row, so each line grows in order.
        for (index, survey) in tiling.indices().zip(&mut surveys) {
            let ((rows, cols), down, across) =
                (lines(index), tiling.rows.chunk(index.row), tiling.cols.chunk(index.col));
            for (row, samples) in rows.into_iter().zip(survey.rows.drain(..)) {
                windows.rows.entry(down.start + row).or_default().extend(&samples, 0, across.len());
            }
            for (col, samples) in cols.into_iter().zip(survey.cols.drain(..)) {
                windows.cols.entry(across.start + col).or_default().extend(&samples, 0, down.len());
            }
        }
        Ok((windows, surveys))
    }

    /// The task whose `work` is made of the window and the samples of its margin.
    pub(super) fn window_task(
        &self,
        index: ChunkIndex,
        work: impl FnOnce(&Window, Samples) -> Work,
    ) -> (ChunkIndex, Task) {
        let (window, mut margin) = (self.tiling.window(index), Samples::default());
        for local in window.margin() {
            let cell = self.tiling.whole(&window, local);
            match window.rows.chunk.contains(&local.row) {
                true => margin.extend(&self.cols[&cell.col], cell.row, 1),
                false => margin.extend(&self.rows[&cell.row], cell.col, 1),
            }
        }
        let work = work(&window, margin);
        (index, self.task(index, window, work))
    }

    fn task(&self, index: ChunkIndex, window: Window, work: Work) -> Task {
        let beyond = self.beyond.as_ref().map(|all| all[self.tiling.number(index)].clone());
        Task { window, whole: self.tiling.size(), beyond, work }
    }
}
