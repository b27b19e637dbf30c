//! Brings a field up to date after edits, by running the usual kernels on windows around them.
//!
//! An edit can change only the cells that are no farther from it than from their old hazard: its
//! Voronoi region. That is star-shaped, so a window holds all of it once the window's sides touch
//! none of it. Dynamic brushfire would visit fewer cells, but slowly, and is not exact.
//!
//! Invariant: no distance changes outside the windows, or on a side of one that is not the grid's
//! edge. So the old distances on a side say how far beyond it a hazard can still matter.

use grid_core::internal::{TOLERANCE, for_each};
use grid_core::{Cell, Error, Grid, Mask, Metric, Number, ValuesView, match_typed};

use crate::field::Field;
use crate::kernel::Job;
use crate::metric::{Lengths, Norm};
use crate::patch::{Patch, grouped, is_local, is_worthwhile, widened};
use crate::transform::Transform;
use crate::window::{Side, Window};

impl Transform<'_> {
    /// Makes `field` what [`field`](Self::field) would now give.
    ///
    /// `field` must come from a transform with the same options. `hazards` and any
    /// [`walls`](Self::walls) are as they are now, and `edited` lists each cell that has changed in
    /// either, in any order. It may list others too. After an error, `field` is as it was.
    ///
    /// It takes time in proportion to the area around the edits that is nearer to them than to other
    /// hazards. Where that would be slower, it measures the whole grid afresh. It always does in a
    /// volume, with labels, on the [`ground`](Self::ground), for Manhattan and chessboard distances on
    /// cells that are not square, and for walks from [outside](Self::outside).
    ///
    /// ```
    /// use grid_field::{Cell, Mask, Metric, Shape, Transform};
    ///
    /// let mut hazards = Mask::from_fn(Shape::new(1000, 1000)?, |cell| cell.row % 50 == 0)?;
    /// let transform = Transform::new(Metric::Euclidean);
    /// let mut field = transform.field(&hazards)?;
    ///
    /// let person = Cell::new(520, 500);
    /// hazards.set(person, true)?;
    /// transform.repair(&mut field, &hazards, &[person])?;
    /// assert_eq!(field, transform.field(&hazards)?);
    /// # Ok::<(), grid_field::Error>(())
    /// ```
    pub fn repair(&self, field: &mut Field, hazards: &Mask, edited: &[Cell]) -> Result<(), Error> {
        if !self.repair_in_windows(field, hazards, edited)? {
            *field = self.field(hazards)?;
        }
        Ok(())
    }

    /// Gives `false`, and leaves `field` as it is, if the whole grid must be measured afresh.
    pub(crate) fn repair_in_windows(
        &self,
        field: &mut Field,
        hazards: &Mask,
        edited: &[Cell],
    ) -> Result<bool, Error> {
        let (job, shape) = (self.field_job(hazards)?, field.shape());
        shape.check_same(hazards.shape())?;
        edited.iter().try_for_each(|&cell| shape.index_of(cell).map(drop))?;
        let is_local = is_local(job) && field.is_stored_as(job.level_type, self.scale(job.norm));
        let old = OldField { field, job, is_walking: self.metric == Metric::Walking };
        let Some(patches) = is_local.then(|| old.patches(edited)).flatten() else {
            return Ok(false);
        };

        let mut measured = vec![None; patches.len()];
        let cells = patches.iter().map(|patch| patch.surroundings.area()).sum();
        for_each(cells, patches.iter().zip(&mut measured), |(patch, measured)| {
            patch.measure(job).map(|levels| *measured = Some(levels))
        })?;
        for (patch, (levels, corner)) in patches.iter().zip(measured.iter().flatten()) {
            match_typed!(TypedGrid, field.levels_mut()?, grid => paste(levels.view(), *corner, &patch.window, grid));
        }
        Ok(true)
    }

    /// Gives `visit` each cell within `reach` of the `edited` ones, and some others, with its distance.
    /// One that is over `reach` may be overstated. It needs no field, and its time does not grow with the grid.
    ///
    /// It gives `false`, and visits none, if the whole grid would be as quick or must be measured.
    #[doc(hidden)]
    pub fn visit_near(
        &self,
        hazards: &Mask,
        edited: &[Cell],
        reach: f64,
        visit: &mut dyn FnMut(Cell, f64) -> Result<(), Error>,
    ) -> Result<bool, Error> {
        let job = self.field_job(hazards)?;
        let Some(groups) = grouped(edited).filter(|_| is_local(job)) else { return Ok(false) };
        let patches = Vec::from_iter(groups.map(|edits| {
            let window = widened(&edits, [reach; 4], job);
            Patch { surroundings: widened(&window, [reach; 4], job), window }
        }));
        if !is_worthwhile(job, patches.iter().map(|patch| &patch.surroundings)) {
            return Ok(false);
        }
        for patch in &patches {
            let (levels, corner) = patch.measure(job)?;
            let field = Field::new(levels, job.level_type, self.scale(job.norm));
            for (row, own_row) in patch.window.rows.clone().zip(corner.row..) {
                for (col, own_col) in patch.window.cols.clone().zip(corner.col..) {
                    let distance = field.get(Cell::new(own_row, own_col));
                    visit(Cell::new(row, col), distance.unwrap_or(f64::INFINITY))?;
                }
            }
        }
        Ok(true)
    }
}

/// Copies the levels from `corner` on to a `window` of `grid`.
fn paste<L: Number>(levels: ValuesView, corner: Cell, window: &Window, grid: &mut Grid<L>) {
    let (levels, cols) =
        (levels.downcast::<L>().expect("the field's own type"), grid.shape().cols());
    for (row, levels) in window.rows.clone().zip(levels.rows().skip(corner.row)) {
        let levels = &levels[corner.col..][..window.cols.len()];
        grid.as_mut_slice()[row * cols..][window.cols.clone()].copy_from_slice(levels);
    }
}

/// The field before the edits, and the job after them.
struct OldField<'a> {
    field: &'a Field,
    job: Job<'a>,
    /// A walking distance may jump from one cell to the next, as no other does.
    is_walking: bool,
}

impl OldField<'_> {
    /// What to measure again, or `None` if the whole grid would be as quick.
    fn patches(&self, edited: &[Cell]) -> Option<Vec<Patch>> {
        let mut windows = Vec::<Window>::new();
        for edits in grouped(edited)? {
            let mut window = self.enclose(&edits)?;
            while let Some(at) = windows.iter().position(|other| other.overlaps(&window)) {
                window = window.hull(&windows.swap_remove(at));
            }
            windows.push(window);
            if !is_worthwhile(self.job, &windows) {
                return None;
            }
        }
        let patches = Vec::from_iter(windows.into_iter().map(|window| self.surround(window)));
        is_worthwhile(self.job, patches.iter().map(|patch| &patch.surroundings)).then_some(patches)
    }

    /// A window around `edits` whose sides they cannot change.
    fn enclose(&self, edits: &Window) -> Option<Window> {
        let (shape, mut window) = (self.job.shape(), edits.clone());
        loop {
            let mut is_settled = true;
            for side in Side::ALL {
                let Some(cells) = window.side(side, shape) else { continue };
                if let Some(cell) = self.first_in_reach(edits, &cells, side) {
                    let [_, offset] = side.along_and_across(edits.offsets(cell));
                    window.extend(side, 4 + offset / 4, shape);
                    is_settled = false;
                }
            }
            if is_settled || !is_worthwhile(self.job, [&window]) {
                return is_settled.then_some(window);
            }
        }
    }

    /// The first of the `cells` of a side that may be as near to `edits` as to its old hazard.
    fn first_in_reach(&self, edits: &Window, cells: &Window, side: Side) -> Option<Cell> {
        let Job { norm, cell_size, .. } = self.job;
        let [step, _] = side.along_and_across([cell_size.height(), cell_size.width()]);
        let mut along = 0;
        while along < cells.area() {
            let cell = cells.cell_along(along);
            let [rows, cols] = edits.offsets(cell);
            let level = Lengths { norm, cell_size }.between(rows as f64, cols as f64);
            let length = if norm == Norm::Euclidean { level.sqrt() } else { level };
            // The region may slip between two centres, which the step allows for.
            let reach = self.distance(cell).map_or(0.0, |old| (old + step) * (1.0 + TOLERANCE));
            if length <= reach {
                return Some(cell);
            }
            // From cell to cell, the two lengths close in by two steps at most.
            let skipped = if self.is_walking { 0.0 } else { (length - reach) / (2.0 * step) };
            along = along.saturating_add((skipped as usize).max(1));
        }
        None
    }

    fn surround(&self, window: Window) -> Patch {
        let shape = self.job.shape();
        let mut farthest = Side::ALL.map(|side| {
            let Some(cells) = window.side(side, shape) else { return 0.0 };
            (0..cells.area())
                .filter_map(|along| self.distance(cells.cell_along(along)))
                .fold(0.0, f64::max)
        });
        if self.is_walking {
            // A walk may leave by one side and end beyond another.
            farthest = [farthest.into_iter().fold(0.0, f64::max); 4];
        }
        Patch { surroundings: widened(&window, farthest, self.job), window }
    }

    /// The old distance, unless no walk can pass through `cell`.
    fn distance(&self, cell: Cell) -> Option<f64> {
        self.field.get(cell).filter(|_| !self.job.walls.is_some_and(|walls| walls.contains(cell)))
    }
}
