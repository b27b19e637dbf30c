//! What an edit makes stale, and where.

use grid_core::internal::push;
use grid_core::{Cell, Error};

use super::state::Planner;
use crate::index::journal::{Layer, Revision};
use crate::model::cracks;
use crate::model::region::{Reach, Region};

/// How something that is known of each cell depends on the terrain.
#[derive(Clone, Copy, Debug)]
pub(super) struct Dependence {
    /// It reads these, in the cell itself.
    pub(super) layers: &'static [Layer],
    /// It reads the cell's clearance, but all from this length up are alike to it.
    pub(super) clearance: f64,
    /// It reads the same of the cells that are so many rows and columns away.
    pub(super) margin: usize,
}

impl Planner {
    /// Notes that `layer` has just changed in `cell`.
    pub(super) fn note_edit(&mut self, cell: Cell, layer: Layer) {
        let (caches, moves_field) =
            (&mut self.caches, self.options.field_layers().contains(&layer));
        let last = caches.journal.now();
        caches.journal.record(cell, layer);
        if moves_field {
            caches.field.expire(last);
        }
        if moves_field || layer == Layer::Rate {
            caches.comfort.expire(last);
        }
        if layer == Layer::Wall {
            caches.walls.expire(last);
        }
        if layer != Layer::Rate {
            caches.walls_and_hazards.expire(last);
            caches.clear.expire(last);
            caches.merge_tree.flip((cell, layer), |_| false);
        }
    }

    /// Adds to a `region`, which holds every cell beside an edit, those whose cracks may have changed
    /// since `then`. `None` as for [`Self::stale_region`].
    pub(super) fn with_changed_cracks(
        &self,
        region: Region,
        then: Revision,
        most: usize,
    ) -> Result<Option<Region>, Error> {
        let Some(cracks) = self.cracks() else { return Ok(Some(region)) };
        let layers = &[Layer::Wall, Layer::Rate];
        let near = self.stale_region(
            then,
            Dependence { layers, clearance: 0.0, margin: cracks::REACH },
            most,
        )?;
        let Some(near) = near else { return Ok(None) };
        let mut corners = Vec::new();
        near.cells()
            .filter(|&cell| cracks.may_follow(cell))
            .try_for_each(|cell| push(&mut corners, cell))?;
        region.with_around(
            &corners,
            Reach { rows: 1, cols: 1 },
            (self.terrain.shape(), self.terrain.wrap()),
            most,
        )
    }

    /// The cells in which something with this `dependence` may have changed since `then`. `None` if
    /// they are not known, or are more than `most`.
    pub(super) fn stale_region(
        &self,
        then: Revision,
        Dependence { layers, clearance, margin }: Dependence,
        most: usize,
    ) -> Result<Option<Region>, Error> {
        let (journal, shape) = (&self.caches.journal, (self.terrain.shape(), self.terrain.wrap()));
        let field_layers = if clearance > 0.0 { self.options.field_layers() } else { &[] };
        let edits = journal.changed_since(then, layers)?;
        let Some((own, moved)) = edits.zip(journal.changed_since(then, field_layers)?) else {
            return Ok(None);
        };
        // On the ground, a short way can span many columns, or cross the map's edge or a pole.
        if self.terrain.ground().is_some() && !moved.is_empty() {
            return Ok(None);
        }
        // A region has no slices.
        if self.terrain.shape().is_volume() && !(own.is_empty() && moved.is_empty()) {
            return Ok(None);
        }
        // By every metric, a cell is at least as far as its rows, and as its columns.
        let reach = |length: f64| {
            let cells = |side: f64| ((length / side).ceil() as usize).saturating_add(margin);
            let size = self.terrain.cell_size();
            Reach { rows: cells(size.height()), cols: cells(size.width()) }
        };
        let region = Region::default().with_around(&own, reach(0.0), shape, most)?;
        region.map_or(Ok(None), |region| region.with_around(&moved, reach(clearance), shape, most))
    }
}
