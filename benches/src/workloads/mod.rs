//! Seeded generators of everything that is raced on.

pub(crate) mod hazards;
pub(crate) mod maps;
pub(crate) mod own;
pub(crate) mod values;

use anyhow::Result;
use fastrand::Rng;
use grid_core::{Cell, Grid, Number, Shape};
use grid_paths::Ends;

/// A grid, and the ends of the route to find on it.
pub(crate) struct Problem<T> {
    pub(crate) grid: Grid<T>,
    pub(crate) ends: Ends,
}

type Generator<T> = dyn Fn(&mut Rng) -> Result<Problem<T>>;

/// A named problem, which is only generated if a race on it is run.
pub(crate) struct Workload<T> {
    pub(crate) name: String,
    generator: Box<Generator<T>>,
}

impl<T: Number> Workload<T> {
    pub(crate) fn new(
        name: impl Into<String>,
        generator: impl Fn(&mut Rng) -> Result<Problem<T>> + 'static,
    ) -> Self {
        Self { name: name.into(), generator: Box::new(generator) }
    }

    /// One whose cells do not depend on each other, crossed from corner to corner.
    pub(crate) fn of_cells(
        name: impl Into<String>,
        shape: Shape,
        value: impl Fn(&mut Rng, Cell) -> T + 'static,
    ) -> Self {
        Self::new(name, move |rng| corner_to_corner(shape, |cell| value(rng, cell)))
    }

    /// With its side in its name, where that is not the run's.
    pub(crate) fn sized(self, side: usize) -> Self {
        Self { name: format!("{}, {side}²", self.name), ..self }
    }

    pub(crate) fn map<U: Number>(self, convert: fn(T) -> U) -> Workload<U> {
        Workload::new(self.name, move |rng| {
            let Problem { grid, ends } = (self.generator)(rng)?;
            Ok(Problem { ends, ..corner_to_corner(grid.shape(), |cell| convert(grid[cell]))? })
        })
    }

    pub(crate) fn generate(&self, seed: u64) -> Result<Problem<T>> {
        (self.generator)(&mut Rng::with_seed(seed))
    }
}

/// The grid is on huge pages, as it is when read from a file.
fn corner_to_corner<T: Number>(
    shape: Shape,
    mut value: impl FnMut(Cell) -> T,
) -> Result<Problem<T>> {
    let mut grid = Grid::zeros(shape)?;
    grid.as_mut_slice().iter_mut().zip(shape.cells()).for_each(|(slot, cell)| *slot = value(cell));
    Ok(Problem { grid, ends: Ends::corners(shape) })
}

/// A copy on huge pages, for a call that takes the grid.
pub(crate) fn copy<T: Number>(grid: &Grid<T>) -> Result<Grid<T>> {
    let mut copy = Grid::zeros(grid.shape())?;
    copy.as_mut_slice().copy_from_slice(grid.as_slice());
    Ok(copy)
}

pub(crate) fn square(side: usize) -> Shape {
    Shape::new(side, side).expect("--size is checked")
}

/// Hills from 0 to 1: random heights on a lattice, and smooth slopes between them.
struct Hills {
    heights: Vec<f32>,
    across: usize,
    spacing: usize,
}

impl Hills {
    fn new(rng: &mut Rng, shape: Shape, spacing: usize) -> Self {
        let (down, across) = (shape.rows() / spacing + 2, shape.cols() / spacing + 2);
        Self { heights: (0..down * across).map(|_| rng.f32()).collect(), across, spacing }
    }

    fn at(&self, cell: Cell) -> f32 {
        let blend = |from: f32, to: f32, position: usize| {
            let share = (position % self.spacing) as f32 / self.spacing as f32;
            from + (to - from) * share * share * (3.0 - 2.0 * share)
        };
        let corner = cell.row / self.spacing * self.across + cell.col / self.spacing;
        let along = |left: usize| blend(self.heights[left], self.heights[left + 1], cell.col);
        blend(along(corner), along(corner + self.across), cell.row)
    }
}
