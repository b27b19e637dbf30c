//! The cells of a plain grid, as they are parsed.

use grid_core::internal::{push, reserve};
use grid_core::{Cell, Mask, Shape};

use crate::read::legend::Token;
use crate::read::lex::PackedNumbers;
use crate::read::options::ReadOptions;
use crate::{Error, Format, Layer, Warning};

/// A run of cells, row by row.
#[derive(Default)]
pub(super) struct Cells {
    numbers: PackedNumbers,
    /// A bit for each cell, up to the last obstacle.
    obstacles: Vec<u64>,
    start: End,
    goal: End,
}

/// The cells that are marked as the start, or as the goal.
#[derive(Clone, Copy, Default)]
struct End {
    first: Option<usize>,
    count: usize,
}

impl End {
    fn add(&mut self, later: Self, offset: usize) {
        self.first = self.first.or(later.first.map(|index| index + offset));
        self.count += later.count;
    }
}

impl Cells {
    pub(super) fn len(&self) -> usize {
        self.numbers.len()
    }

    #[inline(always)]
    pub(super) fn push(&mut self, token: Token) -> Result<(), grid_core::Error> {
        const HERE: End = End { first: Some(0), count: 1 };
        match token {
            Token::Value(value) => return self.numbers.push(value),
            Token::Obstacle => self.add_obstacles(self.len(), 1)?,
            Token::Start => self.start.add(HERE, self.numbers.len()),
            Token::Goal => self.goal.add(HERE, self.numbers.len()),
        }
        self.numbers.push(0.0)
    }

    /// Adds the set `bits` of the 64 cells from `index` on.
    #[inline]
    fn add_obstacles(&mut self, index: usize, bits: u64) -> Result<(), grid_core::Error> {
        let word = index / 64;
        while self.obstacles.len() < word + 2 {
            push(&mut self.obstacles, 0)?;
        }
        let spread = u128::from(bits) << (index % 64);
        self.obstacles[word] |= spread as u64;
        self.obstacles[word + 1] |= (spread >> 64) as u64;
        Ok(())
    }

    /// Frees the spare capacity, once no more cells will come.
    pub(super) fn close(&mut self) -> Result<(), grid_core::Error> {
        self.numbers.close()
    }

    pub(super) fn append(&mut self, later: Self) -> Result<(), grid_core::Error> {
        let offset = self.len();
        reserve(&mut self.obstacles, later.obstacles.len())?;
        for (word, &bits) in later.obstacles.iter().enumerate() {
            self.add_obstacles(offset + 64 * word, bits)?;
        }
        self.start.add(later.start, offset);
        self.goal.add(later.goal, offset);
        self.numbers.append(later.numbers)
    }

    /// The cell that the next one would be, in rows of `cols`.
    pub(super) fn next_cell(&self, cols: usize) -> Cell {
        Cell::new(self.len() / cols.max(1), self.len() % cols.max(1))
    }

    pub(super) fn into_layer(
        self,
        format: Format,
        cols: usize,
        options: &ReadOptions,
    ) -> Result<Layer, Error> {
        let shape = options.shape(self.next_cell(cols).row, cols)?;
        self.into_layer_of(format, shape)
    }

    pub(super) fn into_layer_of(self, format: Format, shape: Shape) -> Result<Layer, Error> {
        let mut layer = Layer::new(format, self.numbers.into_values(shape)?);
        if !self.obstacles.is_empty() {
            let mut obstacles = Mask::empty(shape);
            let words = obstacles.words_mut()?.iter_mut();
            words.zip(self.obstacles).for_each(|(word, bits)| *word = bits);
            layer.obstacles = obstacles;
        }
        [layer.start, layer.goal] =
            [(self.start, "start"), (self.goal, "goal")].map(|(end, name)| {
                let cell = shape.cell_at(end.first?);
                layer.warnings.extend((end.count > 1).then(|| {
                    let count = end.count;
                    Warning::new(format!(
                        "{count} cells are marked as the {name}; {cell} is the default"
                    ))
                }));
                Some(cell)
            });
        Ok(layer)
    }
}
