//! The field of a volume that is too large for memory, a [`Slab`] at a time.
//!
//! All that a slab needs of the others is the nearest hazard before it and after it, on each line along the
//! axis that was cut. So each slab first gives its *margins*, and those of several slabs are joined by taking
//! the least at each place.

use grid_core::internal::require;
use grid_core::{Border, Error, Grid, GridViewMut, Mask, Metric, Number, Shape};

use crate::encoding::Content;
use crate::kernel::Job;
use crate::kernel::volume::{Slab, margins, measure_slab};
use crate::sink::RowSink;
use crate::transform::Transform;

#[doc(hidden)]
impl Transform<'_> {
    /// What a slab tells the slabs before it, and what it tells those after it.
    pub fn margins(&self, hazards: &Mask, slab: &Slab) -> Result<[Grid<u32>; 2], Error> {
        let (job, plane) = self.slab_job(hazards, slab)?;
        let shape = Shape::new(1 + usize::from(self.signed), plane)?;
        let mut both = [Grid::zeros(shape)?, Grid::zeros(shape)?];
        let open = self.signed.then(|| hazards.try_clone()?.complement()).transpose()?;
        for (row, hazards) in [hazards].into_iter().chain(&open).enumerate() {
            for (grid, own) in both.iter_mut().zip(margins(Job { hazards, ..job }, slab)?) {
                grid.as_mut_slice()[row * plane..][..plane].copy_from_slice(&own[..plane]);
            }
        }
        Ok(both)
    }

    /// Writes the distances of a slab's own planes. `told` has the joined [margins](Self::margins) from the
    /// slabs before it, and from those after it. Each is empty if there are none.
    pub fn slab_distances_into<T: Number>(
        &self,
        hazards: &Mask,
        slab: &Slab,
        told: [&[u32]; 2],
        target: GridViewMut<'_, T>,
    ) -> Result<(), Error> {
        let (job, plane) = self.slab_job(hazards, slab)?;
        let mut sides = hazards.shape().bottom_right().axes().map(|last| last + 1);
        sides[slab.axis] = slab.own.len();
        Shape::volume(sides[0], sides[1], sides[2])?.check_same(target.shape())?;
        self.check_type::<T>(job)?;
        let scale = self.scale(job.norm);
        let mut sink = RowSink::new(target, Content::Distances(scale));
        let part = |row: usize| told.map(|all| all.chunks(plane).nth(row).unwrap_or_default());
        measure_slab(job, slab, part(0), sink.reborrow())?;
        if self.signed {
            let open = hazards.try_clone()?.complement()?;
            let inside = Job { hazards: &open, border: Border::Open, ..job };
            measure_slab(inside, slab, part(1), sink.with_content(Content::Depths(scale)))?;
        }
        Ok(())
    }

    /// Checks the options, and counts the cells of a plane.
    fn slab_job<'b>(&'b self, hazards: &'b Mask, slab: &Slab) -> Result<(Job<'b>, usize), Error> {
        require(
            self.metric != Metric::Walking,
            "metric",
            "cannot be walking on a volume in chunks",
        )?;
        let (shape, Slab { axis, whole, own, held }) = (hazards.shape(), slab);
        let is_nested =
            held.start <= own.start && !own.is_empty() && own.end <= held.end && held.end <= *whole;
        let fits = shape.is_volume() && shape.sides().take(2).nth(*axis) == Some(held.len());
        require(is_nested && fits && *whole < u32::MAX as usize, "slab", "does not fit its grid")?;
        Ok((self.job(hazards)?, shape.area() / held.len()))
    }
}
