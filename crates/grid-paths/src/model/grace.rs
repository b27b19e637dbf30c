//! The cells near the ends that count as infinitely clear.

use grid_core::internal::{TOLERANCE, low_bits, ones};
use grid_core::{Cell, CellSize, Mask};
use grid_field::Field;

use super::ends::EndSets;

/// A disc around each end, less the hazards in it, and the cells that are tighter than that end by more
/// than half a cell's diagonal.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Grace<'a> {
    pub(crate) ends: EndSets<'a>,
    pub(crate) radius: f64,
    pub(crate) cell_size: CellSize,
    pub(crate) hazards: &'a Mask,
    pub(crate) field: &'a Field,
}

impl Grace<'_> {
    pub(crate) fn contains(&self, cell: Cell) -> bool {
        self.among(cell, 1) != 0
    }

    /// The least clearance that is graced between two points, which are in rows and columns. It is
    /// infinite unless one disc holds both.
    pub(crate) fn least_between(&self, points: [[f64; 2]; 2]) -> f64 {
        let holds = |end: Cell, [row, col]: [f64; 2]| {
            self.cell_size.span(row - end.row as f64, col - end.col as f64) <= self.reach()
        };
        let ends = self.ends.cells().filter(|&end| points.iter().all(|&point| holds(end, point)));
        ends.map(|end| self.least_near(end)).fold(f64::INFINITY, f64::min)
    }

    /// Which are graced of some `cells` of the map. Bit 0 is `first`, and the others follow along its row.
    pub(crate) fn among(&self, first: Cell, cells: u64) -> u64 {
        let index = first.row * self.hazards.shape().cols() + first.col;
        let (before, mut graced) = (|col: usize| low_bits(col.saturating_sub(first.col)), 0);
        for end in self.ends.cells() {
            let Some(reach) = self.half_chord(first.row.abs_diff(end.row)) else { continue };
            let chord = before(end.col.saturating_add(reach).saturating_add(1))
                & !before(end.col.saturating_sub(reach));
            let near = cells & chord & !graced & !self.hazards.bits(index);
            if near != 0 {
                let least = self.least_near(end);
                let is_roomy = |&bit: &usize| {
                    self.field.get(Cell::new(first.row, first.col + bit)) >= Some(least)
                };
                graced |= ones(near).filter(is_roomy).fold(0, |all, bit| all | 1 << bit);
            }
        }
        graced
    }

    /// Whether any disc reaches `row`.
    pub(crate) fn reaches(&self, row: usize) -> bool {
        self.ends.cells().any(|end| self.half_chord(row.abs_diff(end.row)).is_some())
    }

    /// The least clearance that is graced near `end`.
    fn least_near(&self, end: Cell) -> f64 {
        (self.field.get(end).unwrap_or(0.0) - self.cell_size.span(0.5, 0.5)) * (1.0 - TOLERANCE)
    }

    fn reach(&self) -> f64 {
        self.radius * (1.0 + TOLERANCE)
    }

    /// How many columns a disc reaches to each side, so many `rows` from its centre.
    fn half_chord(&self, rows: usize) -> Option<usize> {
        let (down, reach) = (rows as f64 * self.cell_size.height(), self.reach());
        (down <= reach)
            .then(|| (((reach - down) * (reach + down)).sqrt() / self.cell_size.width()) as usize)
    }
}
