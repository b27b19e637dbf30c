//! The cost model, in the form in which a tile's steps read it.

use grid_core::internal::reserve;
use grid_core::{Cell, Error};

use super::block::BLOCK;
use super::geodesic_planes::{LengthPlane, lengths_from};
use super::layout::{HALO, LEN, LocalIndex, STRIDE, beside, shift};
use super::tile::{Extras, Tile};
use crate::model::cost::{CostModel, Shares};
use crate::model::offset::OFFSETS;
use crate::model::problem::Problem;
use crate::model::slopes::Slopes;

/// By way, the lengths of the steps from the cells of one row.
type Lengths = [f64; OFFSETS.len()];

/// For each row, or just one if all are the same.
pub(super) struct StepLengths(Vec<Lengths>);

impl StepLengths {
    pub(super) fn new(problem: &Problem<'_>) -> Result<Self, Error> {
        let vary = problem.cost_model.geodesics.is_some_and(|it| it.vary_by_row_alone());
        let rows = if vary { problem.shape().rows() } else { 1 };
        let mut lengths = Vec::new();
        reserve(&mut lengths, rows)?;
        lengths.extend((0..rows).map(|row| OFFSETS.map(|step| problem.step_length(row, step))));
        Ok(Self(lengths))
    }

    /// The costs in the tile at `origin`, which has these `extras`.
    #[inline]
    pub(super) fn within<'a>(
        &'a self,
        problem: &'a Problem<'a>,
        origin: Cell,
        extras: &'a Extras,
    ) -> TileCosts<'a> {
        // A new field of the model must be heeded here, or when the tile is loaded.
        let CostModel { shares, ref slopes, rates: _, range: _, geodesics: _, cracks: _ } =
            problem.cost_model;
        let lengths = &self.0[origin.row.min(self.0.len() - 1)..];
        TileCosts {
            first: &lengths[0],
            later: &lengths[1..],
            moves: problem.neighbourhood.moves.count(),
            shares,
            slopes: slopes.as_ref().zip(extras.heights.first()),
            planes: &extras.lengths,
        }
    }
}

#[derive(Clone, Copy)]
pub(super) struct TileCosts<'a> {
    /// The lengths in the tile's first row, and in the later ones if they differ.
    first: &'a Lengths,
    later: &'a [Lengths],
    pub(super) moves: usize,
    pub(super) shares: Shares,
    pub(super) slopes: Option<(&'a Slopes<'a>, &'a [f64; LEN])>,
    /// If there are any, they have the lengths.
    pub(super) planes: &'a [LengthPlane],
}

impl<'a> TileCosts<'a> {
    #[inline(always)]
    fn lengths(self, local: usize) -> &'a Lengths {
        self.later.get((local / STRIDE).wrapping_sub(HALO + 1)).unwrap_or(self.first)
    }

    /// The length of step `way` in each row of the blocks whose top left cells are `firsts`.
    #[inline(always)]
    pub(super) fn lengths_below<const LANES: usize>(
        self,
        firsts: [LocalIndex; LANES],
        way: usize,
    ) -> [[f64; LANES]; BLOCK] {
        if self.later.is_empty() {
            return [[self.first[way]; LANES]; BLOCK];
        }
        std::array::from_fn(|row| {
            firsts.map(|first| self.lengths(usize::from(first) + row * STRIDE)[way])
        })
    }

    /// The cost of the legal step `way` of [`OFFSETS`].
    #[inline(always)]
    pub(super) fn step_cost(self, tile: &Tile, from: LocalIndex, way: usize) -> f64 {
        let (left, entered) = (usize::from(from), usize::from(beside(from, way)));
        let (rates, length) = match self.planes {
            [] => (&tile.rates, self.lengths(left)[way]),
            planes => (&tile.rates, lengths_from(planes, left, way)[0]),
        };
        let level_cost = match if way < 8 { None } else { OFFSETS[way].knight_crossing() } {
            Some(crossed) => {
                let crossed = crossed.map(|step| rates[left.wrapping_add_signed(shift(step))]);
                self.shares.knight_cost(rates[left], rates[entered], crossed, length)
            }
            None => self.shares.step_cost(rates[left], rates[entered], length),
        };
        match self.slopes {
            Some((slopes, heights)) => {
                let height = |step| heights[left.wrapping_add_signed(shift(step))];
                slopes.step_cost(level_cost, slopes.profile(OFFSETS[way], height), length)
            }
            None => level_cost,
        }
    }
}
