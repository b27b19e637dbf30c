//! Sets of cells that a route may start or end in.

use grid_core::internal::push;
use grid_core::{Cell, Error};

use super::sources::Sources;

/// With the limits on rates, this keeps every total finite.
const MAX_COST: f64 = 1e100;

/// A list of *places*, each a set of cells: a clinic, a habitat patch, a road. Answers name a place
/// by its position in the list.
///
/// ```
/// use grid_paths::{Cell, Ends, Places, Planner, Shape, Start, Terrain};
///
/// let mut depots = Places::new();
/// depots.push([Cell::new(0, 0), Cell::new(1, 0)])?;
/// // It costs 6 to open this one.
/// depots.push([Start::new(Cell::new(0, 8), 6.0)])?;
///
/// let planner = Planner::new(Terrain::open(Shape::new(2, 9)?));
/// let route = planner.route(Ends::new(&depots, Cell::new(1, 6)))??;
/// assert_eq!((depots.position_of(route.cells[0]), route.cost), (Some(0), 6.0));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Places {
    cells: Vec<Cell>,
    costs: Vec<f64>,
    /// The position of each cell's place.
    labels: Vec<u32>,
    len: usize,
}

/// A cell of a place, and what a route has already cost when it starts there.
///
/// As a goal of a [flow field](crate::Planner::flow_to), its cost is paid by a route that ends there.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Start {
    /// Where it is.
    pub cell: Cell,
    /// From −10¹⁰⁰ to 10¹⁰⁰. It counts in every total, and against the
    /// [limit](crate::Planner::max_cost). A negative one makes the search several times slower.
    pub cost: f64,
}

impl Start {
    /// A start in `cell` that has already cost `cost`.
    pub const fn new(cell: Cell, cost: f64) -> Self {
        Self { cell, cost }
    }
}

/// A start that has cost nothing.
impl From<Cell> for Start {
    fn from(cell: Cell) -> Self {
        Self::new(cell, 0.0)
    }
}

/// A start that has cost nothing.
impl From<&Cell> for Start {
    fn from(cell: &Cell) -> Self {
        Self::from(*cell)
    }
}

impl From<&Start> for Start {
    fn from(start: &Start) -> Self {
        *start
    }
}

/// A start in a row and a column, which has cost nothing.
impl From<(usize, usize)> for Start {
    fn from(cell: (usize, usize)) -> Self {
        Cell::from(cell).into()
    }
}

/// A start in a slice, a row and a column, which has cost nothing.
impl From<(usize, usize, usize)> for Start {
    fn from(cell: (usize, usize, usize)) -> Self {
        Cell::from(cell).into()
    }
}

impl Places {
    /// No place yet.
    pub fn new() -> Self {
        Self::default()
    }

    /// One place for each cell.
    pub fn from_cells(cells: &[Cell]) -> Result<Self, Error> {
        let mut places = Self::new();
        cells.iter().try_for_each(|&cell| places.push([cell]).map(drop)).map(|()| places)
    }

    /// Adds a place of [`Cell`]s or [`Start`]s, and gives its position. It may have none. If this
    /// fails, nothing is added.
    pub fn push(&mut self, cells: impl IntoIterator<Item: Into<Start>>) -> Result<usize, Error> {
        let (before, label) = (self.cells.len(), self.len as u32);
        let added = cells.into_iter().map(Into::into).try_for_each(|Start { cell, cost }| {
            if !(-MAX_COST..=MAX_COST).contains(&cost) {
                let problem =
                    format!("must have costs from -1e100 to 1e100, and {cell} has {cost}");
                return Err(Error::bad_option("starts", problem));
            }
            push(&mut self.cells, cell)?;
            push(&mut self.costs, cost)?;
            push(&mut self.labels, label)
        });
        if added.is_err() {
            self.cells.truncate(before);
            self.costs.truncate(before);
            self.labels.truncate(before);
        }
        added?;
        self.len += 1;
        Ok(self.len - 1)
    }

    /// The number of places.
    pub fn len(&self) -> usize {
        self.len
    }

    /// Whether there is no place.
    pub fn is_empty(&self) -> bool {
        self.len == 0
    }

    /// The cells of the place at `position`, or none if there is no such place.
    pub fn cells(&self, position: usize) -> &[Cell] {
        self.place(position).cells
    }

    /// The position of the place that holds `cell`. Of several, it is the one whose starting cost there
    /// is least, and then the first: the one that a route from `cell` starts in.
    pub fn position_of(&self, cell: Cell) -> Option<usize> {
        self.sources().cheapest_at(cell).map(|source| source.label as usize)
    }

    /// Every cell, labelled with its place's position.
    pub(crate) fn sources(&self) -> Sources<'_> {
        Sources { cells: &self.cells, costs: &self.costs, labels: &self.labels }
    }

    pub(crate) fn place(&self, position: usize) -> Sources<'_> {
        let first_of = |position| self.labels.partition_point(|&label| (label as usize) < position);
        let (first, end) = (first_of(position), first_of(position.saturating_add(1)));
        Sources {
            cells: &self.cells[first..end],
            costs: &self.costs[first..end],
            labels: &self.labels[first..end],
        }
    }
}

/// Where a route may start or end, borrowed: a [`Cell`], some cells that are each a place, or [`Places`].
#[derive(Clone, Copy, Debug)]
pub struct PlacesView<'a>(Given<'a>);

#[derive(Clone, Copy, Debug)]
enum Given<'a> {
    Cell(Cell),
    Cells(&'a [Cell]),
    Places(&'a Places),
}

impl PlacesView<'_> {
    pub(crate) fn sources(&self) -> Sources<'_> {
        match &self.0 {
            Given::Cell(cell) => Sources::at(std::slice::from_ref(cell)),
            Given::Cells(cells) => Sources::at(cells),
            Given::Places(places) => places.sources(),
        }
    }
}

impl From<Cell> for PlacesView<'_> {
    fn from(cell: Cell) -> Self {
        Self(Given::Cell(cell))
    }
}

impl<'a, C: AsRef<[Cell]> + ?Sized> From<&'a C> for PlacesView<'a> {
    fn from(cells: &'a C) -> Self {
        Self(Given::Cells(cells.as_ref()))
    }
}

impl<'a> From<&'a Places> for PlacesView<'a> {
    fn from(places: &'a Places) -> Self {
        Self(Given::Places(places))
    }
}
