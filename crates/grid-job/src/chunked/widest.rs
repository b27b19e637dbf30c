//! The best bottleneck between some starts and goals, in one pass.
//!
//! Each window's maximum spanning forest is reduced to its border and the ends. The forests are merged
//! some rows of chunks at a time, and each time reduced to the seam below them.

use grid_core::Cell;
use grid_paths::chunks::{WideEdge, reduce};

use super::task::{Edge, Scheduler, Work, run};
use super::windows::Windows;
use crate::Result;

/// The nodes that stand for all starts and for all goals, and the first of those on seams.
const STARTS: i64 = 0;
const GOALS: i64 = 1;
const SEAMS: i64 = 2;

/// The client holds the forests of about so many chunks at once.
const BATCH: usize = 256;

/// The highest width that a route can keep, if there is a route.
pub(super) fn widest(
    windows: &Windows<'_>,
    starts: impl Iterator<Item = Cell>,
    goals: impl Iterator<Item = Cell>,
    scheduler: &mut dyn Scheduler,
) -> Result<Option<f64>> {
    let tiling = windows.tiling;
    let indices = Vec::from_iter(tiling.indices());
    let mut ends = vec![Vec::new(); indices.len()];
    for (cell, node) in starts.map(|it| (it, STARTS)).chain(goals.map(|it| (it, GOALS))) {
        tiling
            .windows_of(cell)
            .take(1)
            .for_each(|(index, local)| ends[tiling.number(index)].push((local, node)));
    }
    let mut forest = Vec::new();
    for batch in indices.chunks(BATCH.next_multiple_of(tiling.cols.count())) {
        let tasks = batch.iter().map(|&index| {
            windows.window_task(index, |window, margin| {
                let border =
                    tiling.border(window).into_iter().map(|(cell, it)| (cell, SEAMS + it as i64));
                let terminals = border.chain(ends[tiling.number(index)].iter().copied()).collect();
                Work::Forest { margin, terminals }
            })
        });
        let edges = run::<Vec<Edge>>(scheduler, "forest", tasks)?.into_iter().flatten();
        forest.extend(edges.map(|Edge { ends, width }| WideEdge { ends, width }));
        let below = Cell::new(tiling.rows.edges[batch[batch.len() - 1].row + 1], 0);
        let first = tiling.seam_number(below).filter(|_| below.row < tiling.rows.len());
        let seam =
            first.map_or(0..0, |it| SEAMS + it as i64..SEAMS + (it + tiling.cols.len()) as i64);
        // The last row of chunks may meet the first.
        let is_last = below.row == tiling.rows.len();
        let first_seam = if tiling.rows.wraps && !is_last { tiling.cols.len() as i64 } else { 0 };
        forest = reduce(forest, |node| node < SEAMS + first_seam || seam.contains(&node))?;
    }
    Ok(forest.first().map(|edge| edge.width))
}
