//! The costs of tiles that a search has passed.

use grid_core::internal::Buffer;
use grid_core::{Cell, Error, Shape};

use super::arena::Arena;
use super::stencil::Tile;
use super::tiling::Tiling;

/// Each tile's costs have a *page*, which [`Archive::add_page`] numbers.
pub(super) enum Archive {
    /// Takes memory only for the tiles that it holds.
    Packed(Arena<f64>),
    /// The whole map, row by row.
    Surface(Buffer<f64>),
}

impl Archive {
    pub(super) fn surface(shape: Shape) -> Result<Self, Error> {
        Buffer::zeroed(shape.area()).map(Self::Surface)
    }

    /// The form that takes less memory for a search of part of the map.
    pub(super) fn sparing<T: Tile>(shape: Shape) -> Result<Self, Error> {
        if shape.slices() < T::SLICES || shape.rows() < T::ROWS || shape.cols() < T::COLS {
            Self::surface(shape)
        } else {
            Ok(Self::Packed(Arena::new(Tiling::<T>::CELLS)))
        }
    }

    pub(super) fn add_page(&mut self) -> Result<usize, Error> {
        match self {
            Self::Packed(pages) => pages.grow(),
            Self::Surface(_) => Ok(0),
        }
    }

    #[inline]
    pub(super) fn cost<T: Tile>(&self, tiling: &Tiling<T>, page: usize, cell: Cell) -> f64 {
        match self {
            Self::Packed(pages) => {
                let [slice, row, col] = Tiling::<T>::within(cell);
                pages.get(page)[(slice * T::ROWS + row) * T::COLS + col]
            }
            Self::Surface(costs) => {
                costs[tiling.shape.stacked_row(cell) * tiling.shape.cols() + cell.col]
            }
        }
    }

    pub(super) fn store<T: Tile>(
        &mut self,
        tiling: &Tiling<T>,
        page: usize,
        origin: Cell,
        tile: &T,
    ) {
        self.for_rows(tiling, page, origin, |slice, row, kept| {
            kept.copy_from_slice(&tile.row(slice, row)[..kept.len()])
        });
    }

    pub(super) fn restore<T: Tile>(
        &mut self,
        tiling: &Tiling<T>,
        page: usize,
        origin: Cell,
        tile: &mut T,
    ) {
        self.for_rows(tiling, page, origin, |slice, row, kept| {
            tile.row_mut(slice, row)[..kept.len()].copy_from_slice(kept)
        });
    }

    /// Gives `visit` each slice and row of the tile at `origin`, with its costs.
    pub(super) fn for_rows<T: Tile>(
        &mut self,
        tiling: &Tiling<T>,
        page: usize,
        origin: Cell,
        mut visit: impl FnMut(usize, usize, &mut [f64]),
    ) {
        let (shape, [slices, rows, cols]) = (tiling.shape, tiling.extent(origin));
        let (costs, height, width) = match self {
            Self::Packed(pages) => (pages.get_mut(page), T::ROWS, T::COLS),
            Self::Surface(costs) => (
                &mut costs[shape.stacked_row(origin) * shape.cols() + origin.col..],
                shape.rows(),
                shape.cols(),
            ),
        };
        for slice in 0..slices {
            (0..rows).for_each(|row| {
                visit(slice, row, &mut costs[(slice * height + row) * width..][..cols])
            });
        }
    }
}
