//! Where a route starts and ends.

use grid_core::{Cell, Error, Shape};

use super::places::PlacesView;
use super::sources::{KeptSources, Sources};

/// The two ends of a route. Both are part of it.
///
/// For the [cheapest route](crate::Planner::route), each may also be several cells, or
/// [`Places`](crate::Places): whatever makes a [`PlacesView`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[cfg_attr(any(test, feature = "serde"), derive(serde::Serialize, serde::Deserialize))]
pub struct Ends<S = Cell, G = Cell> {
    /// The first cell.
    pub start: S,
    /// The last cell.
    pub goal: G,
}

impl<S, G> Ends<S, G> {
    /// From `start` to `goal`.
    pub const fn new(start: S, goal: G) -> Self {
        Self { start, goal }
    }

    pub(crate) fn into_views<'a>(self) -> Ends<PlacesView<'a>, PlacesView<'a>>
    where
        S: Into<PlacesView<'a>>,
        G: Into<PlacesView<'a>>,
    {
        Ends::new(self.start.into(), self.goal.into())
    }
}

impl Ends<PlacesView<'_>, PlacesView<'_>> {
    /// Only starts may have starting costs.
    pub(crate) fn checked_sets(&self) -> Result<EndSets<'_>, Error> {
        Ok(EndSets {
            starts: self.start.sources(),
            goals: self.goal.sources().without_costs("goals")?,
        })
    }
}

impl Ends {
    /// From the top left to the bottom right, as puzzles ask.
    pub const fn corners(shape: Shape) -> Self {
        Self::new(shape.top_left(), shape.bottom_right())
    }

    pub(crate) fn rows_apart(self) -> usize {
        self.start.row.abs_diff(self.goal.row)
    }

    pub(crate) fn cols_apart(self) -> usize {
        self.start.col.abs_diff(self.goal.col)
    }

    /// The fewest steps between them on eight moves, or on 26.
    pub(crate) fn steps_apart(self) -> usize {
        let [slices, rows, cols] = self.start.apart(self.goal);
        slices.max(rows).max(cols)
    }

    pub(crate) fn check_inside(self, shape: Shape) -> Result<(), Error> {
        shape.index_of(self.start).and(shape.index_of(self.goal)).map(drop)
    }

    pub(crate) fn as_sets(&self) -> EndSets<'_> {
        EndSets {
            starts: Sources::at(std::slice::from_ref(&self.start)),
            goals: Sources::at(std::slice::from_ref(&self.goal)),
        }
    }
}

/// Any of several starts, to any of several goals. With no goal, a search covers all it can reach.
#[derive(Clone, Copy, Debug)]
pub(crate) struct EndSets<'a> {
    pub(crate) starts: Sources<'a>,
    pub(crate) goals: Sources<'a>,
}

impl<'a> EndSets<'a> {
    pub(crate) fn single(self) -> Option<Ends> {
        match (self.starts.cells, self.goals.cells) {
            (&[start], &[goal]) => Some(Ends::new(start, goal)),
            _ => None,
        }
    }

    pub(crate) fn cells(self) -> impl Iterator<Item = Cell> + 'a {
        self.starts.cells.iter().chain(self.goals.cells).copied()
    }

    pub(crate) fn check_inside(self, shape: Shape) -> Result<(), Error> {
        self.starts.check_inside(shape).and(self.goals.check_inside(shape))
    }

    /// The ends that pass `test`, unless that leaves no start or no goal.
    pub(crate) fn filtered(
        self,
        test: impl Fn(Cell) -> bool,
    ) -> Result<Option<KeptEnds<'a>>, Error> {
        let kept =
            KeptEnds { starts: self.starts.filtered(&test)?, goals: self.goals.filtered(&test)? };
        let EndSets { starts, goals } = kept.as_sets();
        Ok((!starts.cells.is_empty() && !goals.cells.is_empty()).then_some(kept))
    }
}

/// What is left of some [`EndSets`].
#[derive(Clone, Debug)]
pub(crate) struct KeptEnds<'a> {
    starts: KeptSources<'a>,
    goals: KeptSources<'a>,
}

impl KeptEnds<'_> {
    pub(crate) fn as_sets(&self) -> EndSets<'_> {
        EndSets { starts: self.starts.view(), goals: self.goals.view() }
    }
}
