//! Vertex capacities: how good each cell is to pass through, as integers in the order of its values.

use grid_core::internal::{Element, ones};
use grid_core::{Cell, Error, GridView, Mask, Number, ValuesView, with_view};

use super::grace::Grace;
use super::lipschitz::LipschitzField;
use super::neighbourhood::Neighbourhood;

/// A value's place among all that its type can hold. Higher is better.
pub(crate) type Rank = u64;

/// Which values are better.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Objective {
    Maximin,
    Minimax,
}

impl Objective {
    /// Turns a key into a rank, and back.
    #[inline(always)]
    fn flip<T: Number>(self, key: u64) -> u64 {
        if self == Self::Maximin { key } else { T::HIGHEST.to_key() - key }
    }
}

/// A grid of values, seen through their ranks so that searches need not know their type.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Capacities<'a> {
    /// With none, every cell has rank 0.
    pub(crate) values: Option<ValuesView<'a>>,
    pub(crate) objective: Objective,
    /// They hold every NaN.
    pub(crate) walls: &'a Mask,
    /// These cells have the top rank.
    pub(crate) grace: Option<Grace<'a>>,
    /// The field whose levels the values are, if they change no faster than distances do. The objective
    /// is then [`Objective::Maximin`].
    pub(crate) lipschitz: Option<LipschitzField<'a>>,
}

/// The worst cell of a route's footprint.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Pinch {
    pub(crate) cell: Cell,
    pub(crate) rank: Rank,
}

/// Evaluates `$body` with `$view` bound to the values, or gives `$flat` if it has none.
macro_rules! with_values {
    ($capacities:expr, $view:pat => $body:expr, else $flat:expr) => {
        match $capacities.values {
            Some(values) => with_view!(values, $view => $body),
            None => $flat,
        }
    };
}

impl<'a> Capacities<'a> {
    pub(crate) fn flat(walls: &'a Mask) -> Self {
        Self { values: None, objective: Objective::Maximin, walls, grace: None, lipschitz: None }
    }

    pub(crate) fn top(&self) -> Rank {
        fn top<T: Number>(_: GridView<'_, T>) -> Rank {
            T::HIGHEST.to_key()
        }
        with_values!(self, view => top(view), else 0)
    }

    /// The rank of a cell that is no wall.
    #[inline]
    pub(crate) fn rank(&self, cell: Cell) -> Rank {
        if self.grace.is_some_and(|grace| grace.contains(cell)) {
            return self.top();
        }
        with_values!(self, view => self.rank_of(view[cell]), else 0)
    }

    /// The lowest rank among `cells`, which are no walls.
    pub(crate) fn lowest(&self, cells: impl Iterator<Item = Cell>) -> Option<Rank> {
        match self.values {
            Some(values) if self.grace.is_none() => {
                with_view!(values, view => cells.map(|cell| self.rank_of(view[cell])).min())
            }
            _ => cells.map(|cell| self.rank(cell)).min(),
        }
    }

    /// The highest rank among `cells`, which are no walls.
    pub(crate) fn highest(&self, cells: impl Iterator<Item = Cell>) -> Option<Rank> {
        match self.values {
            Some(values) if self.grace.is_none() => {
                with_view!(values, view => cells.map(|cell| self.rank_of(view[cell])).max())
            }
            _ => cells.map(|cell| self.rank(cell)).max(),
        }
    }

    /// The ranks along a row, grace aside. Those of walls mean nothing.
    pub(crate) fn row_ranks(&self, row: usize, ranks: &mut [Rank]) {
        with_values!(self, view => ranks.iter_mut().zip(view.row(row)).for_each(|(rank, &value)| *rank = self.rank_of(value)), else ranks.fill(0));
    }

    pub(crate) fn value_of(&self, rank: Rank) -> f64 {
        with_values!(self, view => self.value_at(view, rank).to_f64(), else 0.0)
    }

    /// The lowest rank that a step needs, other than that of the cell it leaves.
    #[inline]
    pub(crate) fn step_rank(&self, neighbourhood: &Neighbourhood, from: Cell, to: Cell) -> Rank {
        let mut lowest = Rank::MAX;
        neighbourhood.for_footprint(from, to, |cell| lowest = lowest.min(self.rank(cell)));
        lowest
    }

    /// The first of the worst cells of a route that has none below `floor`.
    pub(crate) fn pinch(
        &self,
        neighbourhood: &Neighbourhood,
        route: &[Cell],
        floor: Rank,
    ) -> Pinch {
        let mut pinch = Pinch { cell: route[0], rank: self.rank(route[0]) };
        for step in route.windows(2) {
            if pinch.rank <= floor {
                break;
            }
            neighbourhood.for_footprint(step[0], step[1], |cell| {
                let rank = self.rank(cell);
                if rank < pinch.rank {
                    pinch = Pinch { cell, rank };
                }
            });
        }
        pinch
    }

    /// The walls, and the cells whose rank is below `floor`.
    pub(crate) fn below(&self, floor: Rank) -> Result<Mask, Error> {
        let shape = self.walls.shape();
        let mut below = with_values!(self, view => {
            let [least, most] = self.values_at_least(view, floor);
            Mask::matching(view, move |&value| (value < least) | (value > most))?
        }, else Mask::empty(shape));
        if let Some(grace) = self.grace {
            let at = |row: usize, col: usize| shape.cell_at(row * shape.cols() + col);
            for row in (0..shape.stacked().rows()).filter(|&row| grace.reaches(at(row, 0))) {
                for word in 0..shape.cols().div_ceil(64) {
                    let graced = grace.among(at(row, 64 * word), below.row_word(row, word));
                    ones(graced).try_for_each(|bit| below.set(at(row, 64 * word + bit), false))?;
                }
            }
        }
        below.union(self.walls)
    }

    /// The least and the greatest value of rank `floor` or more: one test then serves both objectives.
    pub(crate) fn values_at_least<T: Number>(
        &self,
        values: GridView<'_, T>,
        floor: Rank,
    ) -> [T; 2] {
        let limit = self.value_at(values, floor);
        if self.objective == Objective::Maximin { [limit, T::HIGHEST] } else { [T::LOWEST, limit] }
    }

    #[inline(always)]
    fn rank_of<T: Number>(&self, value: T) -> Rank {
        if value.partial_cmp(&value).is_none() {
            0
        } else {
            self.objective.flip::<T>(value.to_key())
        }
    }

    #[inline(always)]
    fn value_at<T: Number>(&self, _: GridView<'_, T>, rank: Rank) -> T {
        T::from_key(self.objective.flip::<T>(rank))
    }
}
