//! What the scheduler asks of a kind of search.

use std::iter::Sum;
use std::ops::{Add, RangeInclusive};

use bytemuck::Zeroable;
use grid_core::{Cell, Error};

use crate::model::outcome::Reached;

/// A box of cells, with their costs and whatever else of the map its [`Stencil`] copies.
pub(crate) trait Tile: Zeroable + Send {
    /// It is 1 on a flat map.
    const SLICES: usize;
    const ROWS: usize;
    const COLS: usize;

    /// What goes with a tile and cannot be plain bytes, such as its waiting cells. It is used again for
    /// another tile once none waits.
    type State: Default + Send;

    /// One thread's working memory.
    type Scratch: Zeroable + Send;

    /// What one tile tells another. As a `Reached`, it is a cell of the receiver, and a cost that the
    /// offer cannot bring that cell below. A source is such an offer too.
    type Offer: Copy + Send + From<Reached> + Into<Reached>;

    /// The costs along one of its rows.
    fn row(&self, slice: usize, row: usize) -> &[f64];

    fn row_mut(&mut self, slice: usize, row: usize) -> &mut [f64];

    /// The cells whose costs have fallen since they were last expanded.
    fn waiting(&self, state: &Self::State, origin: Cell) -> impl Iterator<Item = Reached>;
}

/// How the costs within a tile lower one another. No result may depend on the CPU or the thread.
pub(crate) trait Stencil: Sync {
    type Tile: Tile;

    /// The least and the greatest Δ that can be of use. The least is above 0.
    fn deltas(&self) -> RangeInclusive<f64>;

    /// A cell's *key* is its cost and this. Keys must not fall along any route.
    fn potential(&self, cell: Cell) -> f64;

    /// Makes `tile` the one whose first cell is `origin`, with every cost infinite.
    fn load(
        &self,
        origin: Cell,
        tile: &mut Self::Tile,
        state: &mut <Self::Tile as Tile>::State,
    ) -> Result<(), Error>;

    /// Takes the offers, and expands all in the tile whose key is below the horizon.
    fn relax(&self, visit: Visit<'_, Self::Tile>) -> Result<Relaxed, Error>;

    /// A key that the search must pass before no offer can lower a cost in `tile`, in which none waits.
    /// One that is too low costs time, and nothing else.
    fn final_key(&self, origin: Cell, tile: &Self::Tile) -> f64;
}

/// One tile's part in a round.
pub(crate) struct Visit<'a, T: Tile> {
    pub(crate) origin: Cell,
    pub(crate) horizon: f64,
    pub(crate) tile: &'a mut T,
    #[allow(dead_code)]
    pub(crate) state: &'a mut T::State,
    pub(crate) scratch: &'a mut T::Scratch,
    /// What has been offered since the last visit.
    pub(crate) inbox: &'a [T::Offer],
    /// For what this tile offers others.
    pub(crate) outbox: &'a mut Vec<T::Offer>,
}

pub(crate) struct Relaxed {
    pub(crate) work: Work,
    /// The least key that still waits in the tile: infinite if none does.
    pub(crate) lowest: f64,
}

/// Counts of what visits did. They depend on the input alone.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Work {
    pub(crate) visits: usize,
    /// How much was due. Δ is chosen to bring it to [`Self::FULL`] for each visit.
    pub(crate) due: usize,
    /// The time taken, in expansions of a single cell.
    pub(crate) effort: usize,
}

impl Work {
    pub(crate) const FULL: usize = 512;
}

impl Add for Work {
    type Output = Self;

    fn add(self, other: Self) -> Self {
        Self {
            visits: self.visits + other.visits,
            due: self.due + other.due,
            effort: self.effort + other.effort,
        }
    }
}

impl Sum for Work {
    fn sum<I: Iterator<Item = Self>>(parts: I) -> Self {
        parts.fold(Self::default(), Self::add)
    }
}
