//! Confines the hazards outside a map to its margins, where the map's own are dense enough.
//!
//! The cells that are nearest to one hazard form a star-shaped region. So if every cell at some depth from
//! the edge has a hazard nearer than the edge, none outside matters deeper in. The map is then measured as
//! if it were alone, and only its margins are [lowered](crate::lowering).

use grid_core::internal::for_each;
use grid_core::{Cell, Error, Values};

use crate::kernel::{Job, Part, select};
use crate::level::{Levels, with_levels};
use crate::lowering;
use crate::metric::Norm;
use crate::patch::{Patch, is_local, is_worthwhile, widened};
use crate::sink::RowSink;
use crate::window::{Side, Window};

/// The depths that are tried, in cells.
const DEPTHS: [usize; 2] = [32, 128];

/// The levels of one side of a map.
pub(crate) struct Margin {
    window: Window,
    levels: Values,
    /// Where the window starts in `levels`.
    corner: Cell,
}

/// Writes every cell's level.
pub(crate) fn measure(job: Job, part: Option<Part>, mut sink: RowSink) -> Result<(), Error> {
    let Some(margins) = part.is_none().then(|| find(job)).transpose()?.flatten() else {
        return lowering::measure(job, part, sink);
    };
    select::measure(lowering::alone(job), sink.reborrow())?;
    for Margin { window, levels, corner } in margins {
        for (row, own_row) in window.rows.clone().zip(corner.row..) {
            let first = own_row * levels.shape().cols() + corner.col;
            with_levels!(Levels::stored_in(&levels), levels => {
                sink.put_at(Cell::new(row, window.cols.start), &levels[first..][..window.cols.len()])?
            });
        }
    }
    Ok(())
}

/// The four margins beyond which no hazard outside matters, if there are any and they are narrow.
pub(crate) fn find(job: Job) -> Result<Option<Vec<Margin>>, Error> {
    if job.outside.is_empty() || !is_local(job) {
        return Ok(None);
    }
    let mut tries = DEPTHS.into_iter().map(|depth| at_depth(job, depth));
    tries.find_map(Result::transpose).transpose()
}

fn at_depth(job: Job, depth: usize) -> Result<Option<Vec<Margin>>, Error> {
    let (shape, size) = (job.shape(), job.cell_size);
    let (rows, cols) = (shape.rows(), shape.cols());
    let to_edge = depth as f64 * size.width().min(size.height());
    // A region may slip between two centres, so the limit is a step short of the edge.
    let length = to_edge - size.width().max(size.height());
    if rows.min(cols) <= depth || length <= 0.0 {
        return Ok(None);
    }
    let patches = [
        (0..depth, 0..cols, Side::Bottom),
        (rows - depth..rows, 0..cols, Side::Top),
        (0..rows, 0..depth, Side::Right),
        (0..rows, cols - depth..cols, Side::Left),
    ]
    .map(|(rows, cols, inner)| {
        let window = Window { rows, cols };
        (Patch { surroundings: widened(&window, [to_edge; 4], job), window }, inner)
    });
    if !is_worthwhile(job, patches.iter().map(|(patch, _)| &patch.surroundings)) {
        return Ok(None);
    }
    // Levels on square cells count cells.
    let limit = if size.is_square() { length / size.width() } else { length };
    let limit = if job.norm == Norm::Euclidean { limit * limit } else { limit };
    let mut margins = [const { None }; 4];
    for_each(shape.area(), patches.into_iter().zip(&mut margins), |((patch, inner), margin)| {
        let ((levels, corner), window) = (patch.measure(job)?, patch.window);
        let side = window.side(inner, shape).expect("a margin is narrower than the map");
        let is_near = |cell: Cell| {
            let (row, col) = (cell.row - window.rows.start, cell.col - window.cols.start);
            levels.get(Cell::new(corner.row + row, corner.col + col)).is_some_and(|it| it < limit)
        };
        let confines = (0..side.area()).all(|along| is_near(side.cell_along(along)));
        *margin = confines.then_some(Margin { window, levels, corner });
        Ok::<_, Error>(())
    })?;
    Ok(margins.into_iter().collect())
}
