//! The cells near the ends that count as infinitely clear.

use grid_core::internal::{TOLERANCE, low_bits, ones};
use grid_core::{Cell, Terrain};
use grid_field::Field;

use super::ends::EndSets;
use super::ruler::Ruler;

/// A disc or a ball around each end, less the hazards in it, and the cells that are tighter than that end by more
/// than half a cell's diagonal.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Grace<'a> {
    pub(crate) ends: EndSets<'a>,
    pub(crate) radius: f64,
    pub(crate) terrain: &'a Terrain,
    pub(crate) field: &'a Field,
}

/// From one corner of a cell to the opposite one, off the ground.
pub(crate) fn cell_diagonal(terrain: &Terrain) -> f64 {
    terrain.cell_size().span_of([terrain.shape().is_volume().into(), 1.0, 1.0])
}

impl Grace<'_> {
    pub(crate) fn contains(&self, cell: Cell) -> bool {
        self.among(cell, 1) != 0
    }

    /// The least clearance that is graced between two points, which are in slices, rows and columns. It is
    /// infinite unless one disc holds both.
    pub(crate) fn least_between(&self, points: [[f64; 3]; 2]) -> f64 {
        let holds = |end: Cell, point: [f64; 3]| {
            let apart = [0, 1, 2].map(|axis| point[axis] - end.axes()[axis] as f64);
            self.terrain.cell_size().span_of(apart) <= self.reach()
        };
        let ends = self.ends.cells().filter(|&end| points.iter().all(|&point| holds(end, point)));
        ends.map(|end| self.least_near(end)).fold(f64::INFINITY, f64::min)
    }

    /// Which are graced of some `cells` of the map. Bit 0 is `first`, and the others follow along its row.
    pub(crate) fn among(&self, first: Cell, cells: u64) -> u64 {
        let index = self.terrain.shape().index(first);
        let (cells, mut graced) = (cells & !self.terrain.hazards().bits(index), 0);
        for end in self.ends.cells() {
            let near = self.in_disc(end, first, cells & !graced);
            if near != 0 {
                let least = self.least_near(end);
                let is_roomy = |&bit: &usize| {
                    let mut cell = first;
                    cell.col += bit;
                    self.field.get(cell) >= Some(least)
                };
                graced |= ones(near).filter(is_roomy).fold(0, |all, bit| all | 1 << bit);
            }
        }
        graced
    }

    /// Which of such `cells` lie in the disc around `end`.
    #[inline]
    fn in_disc(&self, end: Cell, first: Cell, cells: u64) -> u64 {
        let Some(last) = cells.checked_ilog2() else { return 0 };
        if self.terrain.ground().is_some() {
            let ruler = Ruler::at(self.terrain, end);
            let at = |bit: usize| Cell::new(first.row, first.col + bit);
            if ruler.least_to([at(cells.trailing_zeros() as usize), at(last as usize)])
                > self.reach()
            {
                return 0;
            }
            let near = ones(cells).filter(|&bit| ruler.distance(at(bit)) <= self.reach());
            return near.fold(0, |all, bit| all | 1 << bit);
        }
        let before = |col: usize| low_bits(col.saturating_sub(first.col));
        self.half_chord(end, first).map_or(0, |reach| {
            cells
                & before(end.col.saturating_add(reach).saturating_add(1))
                & !before(end.col.saturating_sub(reach))
        })
    }

    /// Whether any disc may reach the row of `cell`.
    pub(crate) fn reaches(&self, cell: Cell) -> bool {
        self.terrain.ground().is_some()
            || self.ends.cells().any(|end| self.half_chord(end, cell).is_some())
    }

    /// The least clearance that is graced near `end`.
    fn least_near(&self, end: Cell) -> f64 {
        let flat = || cell_diagonal(self.terrain);
        let diagonal = self.terrain.ground().map_or_else(flat, |ground| ground.diagonal(end));
        (self.field.get(end).unwrap_or(0.0) - diagonal / 2.0) * (1.0 - TOLERANCE)
    }

    fn reach(&self) -> f64 {
        self.radius * (1.0 + TOLERANCE)
    }

    /// How many columns the disc around `end` reaches to each side, in the row of `cell`.
    fn half_chord(&self, end: Cell, cell: Cell) -> Option<usize> {
        let [slices, rows, _] = end.apart(cell).map(|cells| cells as f64);
        let (down, reach) = (self.terrain.cell_size().span_of([slices, rows, 0.0]), self.reach());
        (down <= reach).then(|| {
            (((reach - down) * (reach + down)).sqrt() / self.terrain.cell_size().width()) as usize
        })
    }
}
