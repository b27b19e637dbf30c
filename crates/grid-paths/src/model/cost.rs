//! What a step costs. Every engine gets its costs from these formulas, so that a route can be traced
//! back by its costs alone.

use grid_core::internal::{ChargeKind, Element, RateRange, Wrap};
use grid_core::{Cell, Charge, GridView, Terrain, ValuesView, with_view};

use super::cracks::Cracks;
use super::geodesics::Geodesics;
use super::lanes::Lanes;
use super::neighbourhood::Neighbourhood;
use super::offset::Offset;
use super::slopes::Slopes;

/// The share of a step's rate that each of its two cells gives.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Shares {
    left: f64,
    entered: f64,
}

impl Shares {
    const ENTER: Self = Self { left: 0.0, entered: 1.0 };
    const MEAN: Self = Self { left: 0.5, entered: 0.5 };

    /// The cost of a level step, from the rates of the cell left and the cell entered.
    #[inline(always)]
    pub(crate) fn step_cost<T: Lanes>(self, left: T, entered: T, length: T) -> T {
        (left * self.left + entered * self.entered) * length
    }

    /// The same for a knight's step. Under the mean, the two cells that it crosses count too.
    #[inline(always)]
    pub(crate) fn knight_cost<T: Lanes>(
        self,
        left: T,
        entered: T,
        crossed: [T; 2],
        length: T,
    ) -> T {
        if self == Self::MEAN {
            self.step_cost((left + entered) * 0.5, (crossed[0] + crossed[1]) * 0.5, length)
        } else {
            self.step_cost(left, entered, length)
        }
    }
}

/// What steps cost: the rates and how they are charged, the lengths, the slopes and the cracks.
#[derive(Clone, Copy, Debug)]
pub(crate) struct CostModel<'a> {
    /// With none, every rate is `range.lowest`. A blocked cell may hold anything, NaN included.
    pub(crate) rates: Option<ValuesView<'a>>,
    pub(crate) range: RateRange,
    pub(crate) shares: Shares,
    /// With none, steps have the lengths that the neighbourhood gives them.
    pub(crate) geodesics: Option<&'a Geodesics>,
    pub(crate) slopes: Option<Slopes<'a>>,
    pub(crate) cracks: Option<Cracks<'a>>,
}

impl<'a> CostModel<'a> {
    /// A step costs its length.
    pub(crate) const LENGTH: Self = Self {
        rates: None,
        range: RateRange::UNIT,
        shares: Shares::ENTER,
        geodesics: None,
        slopes: None,
        cracks: None,
    };

    pub(crate) fn new(rates: Option<ValuesView<'a>>, range: RateRange, charge: Charge) -> Self {
        let shares = match charge.kind() {
            ChargeKind::Enter => Shares::ENTER,
            ChargeKind::Mean => Shares::MEAN,
        };
        Self {
            rates: rates.filter(|_| range.lowest < range.highest),
            range,
            shares,
            ..Self::LENGTH
        }
    }

    pub(crate) fn of(terrain: &'a Terrain, charge: Charge) -> Self {
        Self::new(terrain.rates().map(|rates| rates.view()), terrain.rate_range(), charge)
    }

    /// The model in which each step costs what its opposite does in this one.
    pub(crate) fn reversed(self) -> Self {
        let shares = Shares { left: self.shares.entered, entered: self.shares.left };
        Self {
            shares,
            slopes: self.slopes.map(|slopes| Slopes { scale: -slopes.scale, ..slopes }),
            ..self
        }
    }

    /// Whether each step is known to cost what its opposite does.
    pub(crate) fn is_symmetric(&self) -> bool {
        self.slopes.is_none() && (self.rates.is_none() || self.shares == Shares::MEAN)
    }

    /// No step costs less than this times its length in the neighbourhood.
    pub(crate) fn least_rate(&self) -> f64 {
        let rate = self
            .slopes
            .map_or(self.range.lowest, |slopes| slopes.cost.least_rate(self.range.lowest));
        rate * self.geodesics.map_or(1.0, |geodesics| geodesics.least_share)
    }

    /// Whether every step costs [`Self::least_rate`] times its length in the neighbourhood.
    pub(crate) fn is_constant(&self) -> bool {
        self.rates.is_none() && self.is_flat()
    }

    /// Whether a step's cost is made only of rates and its length in the neighbourhood.
    #[inline(always)]
    pub(crate) fn is_flat(&self) -> bool {
        self.geodesics.is_none() && self.slopes.is_none()
    }

    /// The rate of an open cell of a flat map.
    #[inline(always)]
    pub(crate) fn rate(&self, cell: Cell) -> f64 {
        match self.rates {
            Some(rates) => with_view!(rates, rates => rates.row(cell.row)[cell.col].to_f64()),
            None => self.range.lowest,
        }
    }

    /// Whether steps of infinite cost may part two cells that legal steps join.
    pub(crate) fn may_forbid(&self) -> bool {
        self.slopes.is_some_and(|slopes| slopes.may_forbid())
    }

    /// The length of `step` from `cell`.
    #[inline(always)]
    pub(crate) fn step_length(
        &self,
        neighbourhood: &Neighbourhood,
        cell: Cell,
        step: Offset,
    ) -> f64 {
        self.geodesics.map_or_else(|| neighbourhood.length(step), |it| it.length(cell, step))
    }

    /// The sum of the lengths of a route's steps.
    pub(crate) fn route_length(&self, neighbourhood: &Neighbourhood, cells: &[Cell]) -> f64 {
        self.geodesics
            .map_or_else(|| neighbourhood.route_length(cells), |it| it.route_length(cells))
    }

    /// The cost of a legal step, which is infinite if its slope or a crack forbids it.
    #[inline(always)]
    pub(crate) fn step_cost(&self, neighbourhood: &Neighbourhood, from: Cell, to: Cell) -> f64 {
        let (step, wrap) = (neighbourhood.step(from, to), neighbourhood.wrap);
        let length = match neighbourhood.is_volume {
            true => neighbourhood.length_between(from, to),
            false => self.step_length(neighbourhood, from, step),
        };
        if let Some(cracks) = &self.cracks
            && step.is_diagonal()
            && cracks.is_after(
                if step.rows > 0 { from.row } else { to.row },
                if step.cols > 0 { from.col } else { to.col },
            )
        {
            return f64::INFINITY;
        }
        let level_cost = match self.rates {
            Some(rates) => {
                with_view!(rates, rates => self.level_cost(rates, wrap, from, to, length))
            }
            None => self.range.lowest * length,
        };
        match &self.slopes {
            Some(slopes) => slopes.step_cost(
                level_cost,
                slopes.profile(step, slopes.around(wrap, from)),
                length,
            ),
            None => level_cost,
        }
    }

    #[inline(always)]
    fn level_cost<T: Element>(
        &self,
        rates: GridView<'_, T>,
        wrap: Wrap,
        from: Cell,
        to: Cell,
        length: f64,
    ) -> f64 {
        let rate = |cell: Cell| rates.row(rates.shape().stacked_row(cell))[cell.col].to_f64();
        match Offset::within(wrap, from, to).knight_crossing() {
            Some(crossed) => self.shares.knight_cost(
                rate(from),
                rate(to),
                crossed.map(|step| rate(step.around(wrap, from))),
                length,
            ),
            None => self.shares.step_cost(rate(from), rate(to), length),
        }
    }
}
