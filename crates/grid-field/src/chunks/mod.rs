//! The field of a raster that is too large for memory, a chunk at a time. Not public API.
//!
//! 1. [`Extremes::of`] gives each chunk's first and last hazard in each row and column.
//! 2. The caller carries those along from chunk to chunk. [`Transform::seam`] then finds, for each
//!    side of each chunk, the hazards beyond it that are the nearest to some point of it.
//! 3. [`Transform::chunk_into`] runs the usual kernel on a chunk, and lowers it by those hazards and by
//!    the raster's [outside](Transform::outside) ones.

//!
//! On the ground, [`Rim::of`] and [`Rim::share`] take the first two steps.
#![allow(missing_docs)]

mod rims;
mod seams;

pub use grid_core::Position;
use grid_core::internal::{Block, require};
use grid_core::{Error, GridViewMut, Mask, Metric, Number};

pub use self::rims::Rim;
pub use self::seams::{Extremes, Line};
use crate::encoding::Content;
use crate::kernel::{Job, Part};
use crate::lowering;
use crate::outside::extent;
use crate::sink::RowSink;
use crate::transform::Transform;

/// What a chunk needs to know of the rest of the raster.
#[derive(Clone, Copy, Debug)]
pub struct Chunk<'a> {
    pub top_left: Position,
    /// The raster's numbers of rows and columns.
    pub whole: Position,
    /// What [`Transform::seam`] gave for the chunk's four sides, in any order.
    pub hazards: &'a [Position],
    /// The same for the cells that are no hazards. Only a signed transform reads it.
    pub open: &'a [Position],
    /// On the ground, what [`Rim::share`] gave for the hazards and for those cells.
    pub blocks: [&'a [Block]; 2],
}

impl<'a> Chunk<'a> {
    /// For the hazards, and for the cells that are none.
    fn parts(&self) -> [Option<Part<'a>>; 2] {
        let Self { top_left, whole, hazards, open, blocks } = *self;
        [(hazards, blocks[0]), (open, blocks[1])]
            .map(|(hazards, blocks)| Some(Part { top_left, whole, hazards, blocks }))
    }
}

impl Transform<'_> {
    /// Writes one chunk of what [`distances_into`](Self::distances_into) gives for the whole raster.
    #[doc(hidden)]
    pub fn chunk_into<T: Number>(
        &self,
        hazards: &Mask,
        chunk: &Chunk,
        target: GridViewMut<T>,
    ) -> Result<(), Error> {
        let job = self.chunk_job(hazards, chunk)?;
        job.shape().check_same(target.shape())?;
        self.check_type::<T>(job)?;
        let sink = RowSink::new(target, Content::Distances(self.scale(job.norm)));
        self.write(job, chunk.parts(), sink)
    }

    /// Writes the index in the whole raster of a hazard nearest to each cell of a chunk, or −1.
    #[doc(hidden)]
    pub fn chunk_nearest_into(
        &self,
        hazards: &Mask,
        chunk: &Chunk,
        target: GridViewMut<i64>,
    ) -> Result<(), Error> {
        let job = self.chunk_job(hazards, chunk)?;
        job.shape().check_same(target.shape())?;
        lowering::locate(job, chunk.parts()[0], RowSink::new(target, Content::Indices))
    }

    /// Checks the options and the chunk.
    fn chunk_job<'b>(&'b self, hazards: &'b Mask, chunk: &Chunk) -> Result<Job<'b>, Error> {
        let (shape, &Chunk { top_left, whole, .. }) = (hazards.shape(), chunk);
        let fits =
            |first: i64, len: usize, end| first >= 0 && first.saturating_add(len as i64) <= end;
        require(
            fits(top_left.row, shape.rows(), whole.row)
                && fits(top_left.col, shape.cols(), whole.col)
                && whole.row.saturating_mul(whole.col) <= 1 << 53,
            "chunk",
            "must lie within a raster of at most 2^53 cells",
        )?;
        require(
            self.metric != Metric::Walking,
            "metric",
            "cannot be walking on a raster in chunks",
        )?;

        let own = self.job_within(hazards, [shape.rows() as u64, shape.cols() as u64])?;
        let own = own.without_idle_walls();
        Ok(Job { extent: extent(whole, self.outside_positions())?, ..own })
    }
}
