//! The cells that a search starts from.

use std::borrow::Cow;

use grid_core::internal::{push, require};
use grid_core::{Cell, Error, Shape};

/// One cell that a search starts from.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Source {
    pub(crate) cell: Cell,
    /// What a route has already cost when it starts here.
    pub(crate) cost: f64,
    /// What an allocation calls the cells whose routes start here.
    pub(crate) label: u32,
}

/// Cells with starting costs and labels. A cell may be listed more than once.
///
/// Goals have this type too, as they are the sources of a search that runs backwards.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Sources<'a> {
    pub(crate) cells: &'a [Cell],
    /// One for each cell, or none if all are 0.
    pub(crate) costs: &'a [f64],
    /// One for each cell, or none if each is labelled with its position.
    pub(crate) labels: &'a [u32],
}

impl<'a> Sources<'a> {
    /// Sources that cost nothing, labelled with their positions.
    pub(crate) fn at(cells: &'a [Cell]) -> Self {
        Self { cells, ..Self::default() }
    }

    pub(crate) fn iter(self) -> impl DoubleEndedIterator<Item = Source> + Clone + 'a {
        self.cells.iter().enumerate().map(move |(position, &cell)| Source {
            cell,
            // Adding 0 turns −0 into 0, so that equal costs have equal bits.
            cost: self.costs.get(position).map_or(0.0, |cost| cost + 0.0),
            label: self.labels.get(position).map_or(position as u32, |&label| label),
        })
    }

    /// Fails if there is no cell, with an error of `option`.
    pub(crate) fn check_any(self, option: &'static str) -> Result<(), Error> {
        require(!self.cells.is_empty(), option, "must hold at least one cell")
    }

    /// Fails, with an error of `option`, if there are starting costs where they would mean nothing.
    pub(crate) fn without_costs(self, option: &'static str) -> Result<Self, Error> {
        match self.iter().find(|source| source.cost != 0.0) {
            Some(Source { cell, cost, .. }) => {
                let problem = format!("cannot have starting costs here, and {cell} has {cost}");
                Err(Error::bad_option(option, problem))
            }
            None => Ok(self),
        }
    }

    pub(crate) fn check_inside(self, shape: Shape) -> Result<(), Error> {
        self.cells.iter().try_for_each(|&cell| shape.index_of(cell).map(drop))
    }

    /// The cheapest source in `cell`, and of equals the first.
    pub(crate) fn cheapest_at(self, cell: Cell) -> Option<Source> {
        self.iter()
            .filter(|source| source.cell == cell)
            .min_by(|one, other| one.cost.total_cmp(&other.cost))
    }

    /// For each run of sources with one label, the one whose cell has the least `cost`, with that cost.
    pub(crate) fn least_by_label(self, cost: impl Fn(Cell) -> f64) -> impl Iterator<Item = Source> {
        let mut costed =
            self.iter().map(move |source| Source { cost: cost(source.cell), ..source }).peekable();
        std::iter::from_fn(move || {
            let mut least = costed.next()?;
            while let Some(next) = costed.next_if(|next| next.label == least.label) {
                least = if next.cost < least.cost { next } else { least };
            }
            Some(least)
        })
    }

    /// The sources whose cells pass `test`, with the labels that they had.
    pub(crate) fn filtered(self, test: impl Fn(Cell) -> bool) -> Result<KeptSources<'a>, Error> {
        if self.cells.iter().all(|&cell| test(cell)) {
            return Ok(self.into());
        }
        KeptSources::of(self.iter().filter(|source| test(source.cell)))
    }
}

/// What is left of some [`Sources`]. Nothing is copied if all are left.
#[derive(Clone, Debug, Default)]
pub(crate) struct KeptSources<'a> {
    cells: Cow<'a, [Cell]>,
    costs: Cow<'a, [f64]>,
    labels: Cow<'a, [u32]>,
}

impl<'a> From<Sources<'a>> for KeptSources<'a> {
    fn from(Sources { cells, costs, labels }: Sources<'a>) -> Self {
        Self { cells: cells.into(), costs: costs.into(), labels: labels.into() }
    }
}

impl KeptSources<'_> {
    pub(crate) fn of(sources: impl Iterator<Item = Source>) -> Result<Self, Error> {
        let mut kept = Self::default();
        for Source { cell, cost, label } in sources {
            push(kept.cells.to_mut(), cell)?;
            push(kept.costs.to_mut(), cost)?;
            push(kept.labels.to_mut(), label)?;
        }
        Ok(kept)
    }

    pub(crate) fn view(&self) -> Sources<'_> {
        Sources { cells: &self.cells, costs: &self.costs, labels: &self.labels }
    }
}
