//! The one place that chooses a kernel. No kernel imports it.

use grid_core::{Border, CellSize, Error, Mask};

use super::{Job, bfs, chamfer, euclidean, filtering, line, separable, transpose, volume};
use crate::level::{LevelType, WORD};
use crate::metric::{Lengths, Norm, Squares, Steps};
use crate::sink::RowSink;

/// So few columns leave most of each vector empty. As rows, they are still only one band, which a
/// transposed sink must be.
const FEW_COLS: usize = 5;

/// The [table of kernels](super) describes each.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Kernel<'a> {
    Bfs { walls: &'a Mask, sweeps: bool },
    Chamfer,
    Euclidean,
    Filtering,
    Line,
    Meridians,
    Separable,
    Volume,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Choice<'a> {
    pub(crate) kernel: Kernel<'a>,
    /// Whether the kernel is given the columns as rows.
    pub(crate) transposed: bool,
}

/// What measures `job`'s distances.
pub(crate) fn choose(job: Job) -> Choice {
    let (rows, cols) = (job.shape().rows(), job.shape().cols());
    let is_narrow = cols <= FEW_COLS && rows > WORD;
    let (kernel, transposed) = match (job.walls, job.ground, job.norm) {
        _ if job.is_in_planes() => (Kernel::Volume, false),
        (Some(walls), _, _) => (Kernel::Bfs { walls, sweeps: has_few_edges(walls) }, false),
        (_, Some(ground), _) => {
            let is_alone = job.outside.is_empty() && job.border == Border::Open;
            let is_served = is_alone && euclidean::ground::serves(ground, cols);
            (if is_served { Kernel::Meridians } else { Kernel::Filtering }, false)
        }
        _ if rows == 1 || cols == 1 => (Kernel::Line, rows > 1),
        (_, _, Norm::Euclidean) => (Kernel::Euclidean, is_narrow),
        (_, _, Norm::Manhattan | Norm::Chessboard) => {
            (if job.cell_size.is_square() { Kernel::Chamfer } else { Kernel::Separable }, is_narrow)
        }
    };
    Choice { kernel, transposed }
}

/// Whether the walls' outline is short enough that most walks seldom turn back.
fn has_few_edges(walls: &Mask) -> bool {
    const CELLS_PER_EDGE: usize = 12;

    let edges = (0..).step_by(WORD).zip(walls.words()).map(|(index, word)| {
        let [right, below] = [1, walls.shape().cols()].map(|step| word ^ walls.bits(index + step));
        (right.count_ones() + below.count_ones()) as usize
    });
    edges.sum::<usize>() <= walls.shape().area() / CELLS_PER_EDGE
}

/// Writes every cell's level.
pub(crate) fn measure(job: Job, sink: RowSink) -> Result<(), Error> {
    let Choice { kernel, transposed } = choose(job);
    if !transposed {
        return run(kernel, job, sink);
    }
    let cell_size = CellSize::new(job.cell_size.height(), job.cell_size.width())?;
    run(
        kernel,
        Job { hazards: &transpose::mask(job.hazards)?, cell_size, ..job },
        sink.transposed(),
    )
}

fn run(kernel: Kernel, job: Job, sink: RowSink) -> Result<(), Error> {
    use LevelType::{F64, U16, U32, U64};

    let lengths = Lengths { norm: job.norm, cell_size: job.cell_size };
    match (kernel, job.level_type) {
        (Kernel::Bfs { walls, sweeps }, _) => bfs::measure(job, walls, sweeps, sink),
        (Kernel::Chamfer, U16) => chamfer::measure::<u16>(job, sink),
        (Kernel::Chamfer, _) => chamfer::measure::<u32>(job, sink),
        (Kernel::Euclidean, F64) if job.shape().rows() <= u16::MAX.into() => {
            euclidean::on_oblong_cells::<u16>(job, lengths, sink)
        }
        (Kernel::Euclidean, F64) => euclidean::on_oblong_cells::<u32>(job, lengths, sink),
        (Kernel::Euclidean, U32) => euclidean::on_square_cells::<u16, u32>(job, sink),
        (Kernel::Euclidean, _) => euclidean::on_square_cells::<u32, u64>(job, sink),
        (Kernel::Meridians | Kernel::Filtering, _) => on_ground(kernel, job, sink),
        (Kernel::Line, U16) => line::measure(job, Steps::<u16>::default(), sink),
        (Kernel::Line, U32) if job.norm == Norm::Euclidean => {
            line::measure(job, Squares::<u32>::default(), sink)
        }
        (Kernel::Line, U32) => line::measure(job, Steps::<u32>::default(), sink),
        (Kernel::Line, U64) => line::measure(job, Squares::<u64>::default(), sink),
        (Kernel::Line, F64) => line::measure(job, lengths, sink),
        (Kernel::Separable, _) => separable::measure(job, lengths, sink),
        (Kernel::Volume, _) => volume::measure(job, sink),
    }
}

fn on_ground(kernel: Kernel, job: Job, mut sink: RowSink) -> Result<(), Error> {
    let ground = job.ground.expect("these kernels are chosen for it");
    if kernel == Kernel::Meridians && euclidean::ground::run(job, ground, sink.reborrow())? {
        return Ok(());
    }
    filtering::run(job, ground, None, sink)
}

/// Writes the index of a hazard nearest to each cell as a `u32` level, infinite for none.
pub(crate) fn locate(job: Job, sink: RowSink) -> Result<(), Error> {
    let Job { norm, cell_size, .. } = job;
    match (choose(job).kernel, norm) {
        (Kernel::Bfs { walls, .. }, _) => bfs::locate(job, walls, sink),
        (kernel @ (Kernel::Meridians | Kernel::Filtering), _) => on_ground(kernel, job, sink),
        (Kernel::Volume, _) => volume::locate(job, sink),
        _ if !cell_size.is_square() => separable::locate(job, Lengths { norm, cell_size }, sink),
        (_, Norm::Euclidean) => separable::locate(job, Squares::<u64>::default(), sink),
        (_, Norm::Manhattan | Norm::Chessboard) => {
            separable::locate(job, Lengths { norm, cell_size: CellSize::UNIT }, sink)
        }
    }
}
