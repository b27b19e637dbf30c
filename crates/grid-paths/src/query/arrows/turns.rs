//! What a step costs among arrows: one change, unless its arrow already points that way.

use std::collections::BTreeSet;

use grid_core::internal::{Element, Wrap};
use grid_core::{Cell, Error, Mask, Role, ValuesView, with_view};

use super::codes::{Arrow, Codes};
use super::planes::ArrowPlanes;
use crate::model::ends::Ends;
use crate::model::offset::Offset;
use crate::model::problem::WholeCosts;
use crate::query::bad_values::first_bad;
use crate::solve::least_total::CheckedCosts;

#[derive(Clone, Copy, Debug)]
pub(super) struct Turns<'a> {
    pub(super) values: ValuesView<'a>,
    pub(super) codes: Codes,
    /// The cells that may hold a 0 among [`Codes::Puzzle`], as the `ends` may.
    pub(super) pits: &'a BTreeSet<Cell>,
    pub(super) ends: Ends,
    pub(super) wrap: Wrap,
}

impl Turns<'_> {
    #[inline]
    fn value(&self, cell: Cell) -> f64 {
        with_view!(self.values, view => view[cell].to_f64())
    }

    fn is_allowed_pit(&self, cell: Cell) -> bool {
        (cell == self.ends.start || cell == self.ends.goal || self.pits.contains(&cell))
            && self.value(cell) == 0.0
    }
}

impl WholeCosts for Turns<'_> {
    #[inline]
    fn step_cost(&self, from: Cell, to: Cell) -> f64 {
        f64::from(
            (self.value(from) as i32).abs()
                != self.codes.code_of(Offset::within(self.wrap, from, to)),
        )
    }
}

impl CheckedCosts for Turns<'_> {
    type Planes = ArrowPlanes;

    fn check(&self, walls: &Mask) -> Result<(), Error> {
        let is_puzzle = self.codes == Codes::Puzzle;
        let suspect = |value: f64| {
            self.codes.arrow(value).is_none_or(|arrow| is_puzzle && arrow == Arrow::Pit)
        };
        let bad =
            first_bad(self.values, walls, suspect, |cell| is_puzzle && self.is_allowed_pit(cell));
        bad.map_or(Ok(()), |cell| {
            Err(Error::BadValue { cell, value: self.value(cell), role: Role::Arrow })
        })
    }

    /// Only puzzle codes have four moves, so only they are asked for planes.
    fn planes(&self, walls: &Mask) -> Result<Option<ArrowPlanes>, Error> {
        ArrowPlanes::new(self.values, walls, &|cell| self.is_allowed_pit(cell))
    }
}
