//! Connected components, by run-based labelling with union-find (He, Chao and Suzuki, 2008).
//!
//! Two open cells have one label exactly when a route joins them, so "no route" needs no search.
//!
//! What is ours: an edit keeps the labels if a look around its cell shows that no component was split
//! or joined.

use std::collections::{BTreeSet, HashMap};

use grid_core::internal::{Wrap, low_bits, push};
use grid_core::{Cell, Error, Mask, Shape};

use crate::model::ends::EndSets;
use crate::model::neighbourhood::Neighbourhood;
use crate::model::offset::OFFSETS;

/// One repair takes about as long as labelling this many runs.
const RUNS_PER_REPAIR: usize = 16;
/// So many repairs are allowed however few the runs are.
const FEW_REPAIRS: usize = 1 << 12;
/// The side of the square in which a way round a new obstacle is looked for.
const WINDOW: usize = 64;

/// Open cells side by side in one row.
#[derive(Clone, Copy, Debug)]
struct Run {
    /// The index of its first cell.
    first: u32,
    /// One past that of its last.
    end: u32,
    /// An earlier run of its component, or itself. Once all are joined, the earliest.
    component: u32,
}

/// The components of a mask, found in O(cells / 64 + runs).
#[derive(Debug)]
pub(crate) struct Components {
    shape: Shape,
    runs: Vec<Run>,
    slips_diagonally: bool,
    wrap: Wrap,
    /// The components of the cells that edits have opened.
    opened: HashMap<Cell, u32>,
    repairs: usize,
}

impl Components {
    pub(crate) fn new(blocked: &Mask, neighbourhood: &Neighbourhood) -> Result<Self, Error> {
        let mut components = Self {
            shape: blocked.shape(),
            runs: Vec::new(),
            slips_diagonally: neighbourhood.slips_diagonally(),
            wrap: neighbourhood.wrap,
            opened: HashMap::new(),
            repairs: 0,
        };
        let mut above = 0;
        for row in 0..components.shape.rows() {
            let first = components.runs.len();
            components.add_runs(blocked, row)?;
            components.join_rows(above, first, usize::from(neighbourhood.slips_diagonally()));
            above = first;
        }
        for pair in neighbourhood.wrap.pairs(components.shape, components.slips_diagonally) {
            if !pair.iter().any(|&cell| blocked.contains(cell)) {
                components.join(pair.map(|cell| components.run_of(cell)));
            }
        }
        for run in 0..components.runs.len() {
            components.runs[run].component =
                components.runs[components.runs[run].component as usize].component;
        }
        Ok(components)
    }

    /// Whether no start shares a component with a goal. All must be open.
    pub(crate) fn separate(&self, ends: EndSets<'_>) -> bool {
        if let Some(ends) = ends.single() {
            return self.component_of(ends.start) != self.component_of(ends.goal);
        }
        !ends.goals.cells.iter().copied().any(self.joined_to(ends.starts.cells))
    }

    /// A test of whether an open cell shares a component with one of the open `starts`.
    pub(crate) fn joined_to(&self, starts: &[Cell]) -> impl Fn(Cell) -> bool + use<'_> {
        let components = self.components_of(starts);
        move |cell| components.contains(&self.component_of(cell))
    }

    /// The first and the last cell of some runs, which hold all that are [joined to](Self::joined_to) the `starts`.
    /// After edits, they hold a few others too.
    pub(crate) fn runs_around(&self, starts: &[Cell]) -> impl Iterator<Item = [Cell; 2]> + use<'_> {
        let components = self.components_of(starts);
        let runs = self.runs.iter().filter(move |run| components.contains(&run.component));
        let ends = runs
            .map(|run| [run.first, run.end - 1].map(|index| self.shape.cell_at(index as usize)));
        ends.chain(self.opened.keys().map(|&cell| [cell; 2]))
    }

    fn components_of(&self, cells: &[Cell]) -> BTreeSet<u32> {
        cells.iter().map(|&cell| self.component_of(cell)).collect()
    }

    /// Takes in that `cell` has just been blocked or opened. False, with no change to the labels, if new
    /// ones are needed or would be quicker.
    pub(crate) fn repair(&mut self, blocked: &Mask, cell: Cell) -> bool {
        self.repairs += 1;
        if self.repairs > FEW_REPAIRS + self.runs.len() / RUNS_PER_REPAIR
            || self.wrap.is_near(cell, 1)
        {
            return false;
        }
        let shape = self.shape;
        let steps = &OFFSETS[..if self.slips_diagonally { 8 } else { 4 }];
        let beside = steps.iter().map(|step| step.from(cell));
        let mut beside = beside.filter(|&at| shape.contains(at) && !blocked.contains(at));
        let Some(first) = beside.next() else { return blocked.contains(cell) };
        if blocked.contains(cell) {
            return self.joined_nearby(blocked, first, beside);
        }
        let component = self.component_of(first);
        let joins_none = beside.all(|other| self.component_of(other) == component);
        if joins_none {
            self.opened.insert(cell, component);
        }
        joins_none
    }

    /// Whether a flood fill of the window around `from` reaches all the `others`, which are close to it.
    fn joined_nearby(
        &self,
        blocked: &Mask,
        from: Cell,
        others: impl Iterator<Item = Cell> + Clone,
    ) -> bool {
        let [top, left] = [from.row, from.col].map(|at| at.saturating_sub(WINDOW / 2));
        let (rows, cols) = (self.shape.rows(), self.shape.cols());
        let open_row = |row: usize| !blocked.bits(row * cols + left) & low_bits(cols - left);
        // A row of nothing lies above and below.
        let mut reached = [0u64; WINDOW + 2];
        let place = |cell: Cell| (cell.row - top + 1, 1 << (cell.col - left));
        let (start_row, start_bit) = place(from);
        reached[start_row] = start_bit;
        for sweep in 1.. {
            if others.clone().map(place).all(|(row, bit)| reached[row] & bit != 0) {
                break;
            }
            let mut has_spread = false;
            for row in start_row.saturating_sub(sweep).max(1)
                ..=(start_row + sweep).min(WINDOW.min(rows - top))
            {
                let (own, adjacent) = (reached[row], reached[row - 1] | reached[row + 1]);
                let wide = if self.slips_diagonally { own | adjacent } else { own };
                reached[row] = (own | adjacent | wide << 1 | wide >> 1) & open_row(top + row - 1);
                has_spread |= reached[row] != own;
            }
            if !has_spread {
                return false;
            }
        }
        true
    }

    fn component_of(&self, cell: Cell) -> u32 {
        if let Some(&component) = self.opened.get(&cell) {
            return component;
        }
        self.runs[self.run_of(cell)].component
    }

    fn run_of(&self, cell: Cell) -> usize {
        let index = (cell.row * self.shape.cols() + cell.col) as u32;
        self.runs.partition_point(|run| run.end <= index)
    }

    #[inline]
    fn join(&mut self, runs: [usize; 2]) {
        let [one, other] = runs.map(|run| self.root(run));
        self.runs[one.max(other)].component = one.min(other) as u32;
    }

    fn add_runs(&mut self, blocked: &Mask, row: usize) -> Result<(), Error> {
        let cols = self.shape.cols();
        let (mut first, mut carry) = (None, 0);
        for word in 0..=cols / 64 {
            let open = blocked.open_word(row, word);
            let mut edges = open ^ (open << 1 | carry);
            carry = open >> 63;
            while edges != 0 {
                let index = (row * cols + 64 * word) as u32 + edges.trailing_zeros();
                edges &= edges - 1;
                let component = self.runs.len() as u32;
                match first.take() {
                    Some(first) => push(&mut self.runs, Run { first, end: index, component })?,
                    None => first = Some(index),
                }
            }
        }
        Ok(())
    }

    /// Joins the runs from `below` on to those from `above` on that they overlap, given `slip`.
    fn join_rows(&mut self, mut above: usize, mut below: usize, slip: usize) {
        let (last_above, cols) = (below, self.shape.cols());
        while above < last_above && below < self.runs.len() {
            let (upper, lower) = (self.runs[above], self.runs[below]);
            let (upper_first, upper_end) = (upper.first as usize + cols, upper.end as usize + cols);
            if upper_first < lower.end as usize + slip && (lower.first as usize) < upper_end + slip
            {
                self.join([above, below]);
            }
            if upper_end < lower.end as usize { above += 1 } else { below += 1 }
        }
    }

    fn root(&mut self, mut run: usize) -> usize {
        while self.runs[run].component as usize != run {
            self.runs[run].component = self.runs[self.runs[run].component as usize].component;
            run = self.runs[run].component as usize;
        }
        run
    }
}
