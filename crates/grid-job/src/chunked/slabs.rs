//! The tasks of the field of a volume.
//!
//! A worker opens an ordinary [`Job`] on the planes that a [`Slab`] holds. It gives the slab's margins, and
//! later its distances, as [`grid_field::Transform::margins`] describes.

use grid_core::internal::setting;
use grid_core::{Metric, message};
use grid_field::Slab;

use crate::{Error, Job, Result};

/// Thinner slabs spend most of their time on their margins.
const FEWEST_PLANES: usize = 4;

impl Job {
    /// Cuts a volume of these `sides` into slabs of about so many `cells`. This job has its options, on a
    /// stand-in of any size. A slab ends where a chunk does, at one of the `edges` of its axis, or else lies
    /// within one.
    pub fn slabs(
        &self,
        sides: [usize; 3],
        edges: [&[usize]; 2],
        cells: usize,
    ) -> Result<Vec<Slab>> {
        let options = &self.setup.options;
        let walking =
            (self.setup.metric == Metric::Walking).then(|| setting("metric").to_text("walking"));
        let cropping =
            ["slice", "bounds"].into_iter().find(|keyword| options.is_given(keyword)).map(setting);
        if let Some(option) = walking.or(cropping) {
            return Err(Error::invalid(message![option, " does not work on a volume in chunks"]));
        }
        let axis = usize::from(sides[0] < sides[1]);
        let (whole, halo) = (sides[axis], usize::from(options.labels));
        let most = (cells / sides[1 - axis].saturating_mul(sides[2]).max(1)).max(FEWEST_PLANES);
        let (mut slabs, mut start) = (Vec::new(), 0);
        while start < whole {
            let (before, after) =
                edges[axis].split_at(edges[axis].partition_point(|&it| it <= start + most));
            let rest = after.first().unwrap_or(&whole) - start;
            let end = before.last().copied().filter(|&edge| edge > start);
            let end = end.unwrap_or(start + rest.div_ceil(rest.div_ceil(most)));
            let held = start.saturating_sub(halo)..whole.min(end + halo);
            slabs.push(Slab { axis, whole, own: start..end, held });
            start = end;
        }
        Ok(slabs)
    }
}
