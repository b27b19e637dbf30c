//! The types that the `grid` crates share: grids, bit masks and the terrain.
//!
//! ```
//! use grid_core::{Cell, CellSize, Grid, Mask, Terrain};
//!
//! let map = Grid::from_rows([[0, 0, 1], [0, 9, 0]])?;
//! let terrain = Terrain::open(map.shape())
//!     .with_hazards(Mask::matching(&map, |&value| value == 1)?)?
//!     .with_walls(Mask::matching(&map, |&value| value == 9)?)?
//!     .with_cell_size(CellSize::square(0.05)?);
//!
//! assert!(terrain.hazards().contains(Cell::new(0, 2)));
//! assert_eq!(terrain.walls().count(), 1);
//! # Ok::<(), grid_core::Error>(())
//! ```
//!
//! A cell is `(row, col)`, with row 0 at the top, or in a [volume](Shape::volume) `(slice, row, col)`.
//! Bad data is an [`Error`] and never a panic.
//! Parallel work runs on the current rayon pool, and no result depends on the number of threads or
//! on the CPU.
//!
//! In all the `grid` crates, a buffer with a value for each cell of a grid gives
//! [`Error::OutOfMemory`] if the system refuses it, unless it is made by `clone`. Any other
//! allocation may abort the process, as usual in Rust: a search's queues, lists of ends and of a
//! route's cells, and the working memory of decoders and encoders.
//!
//! With the `serde` feature, a [`Cell`], [`Shape`], [`Grid`] or [`Mask`] can be stored, in a form
//! that every later release reads.

mod cell;
mod ellipsoid;
mod error;
mod grid;
mod ground;
#[doc(hidden)]
pub mod internal;
mod marks;
mod mask;
mod measure;
mod message;
mod monitor;
mod movement;
mod number;
mod outside;
mod range;
mod rates;
mod shape;
mod shape_checks;
#[cfg(any(test, feature = "serde"))]
mod stored;
mod terrain;
mod values;
mod vertex;
mod view;
mod wrap;

pub use cell::Cell;
pub use ellipsoid::Ellipsoid;
pub use error::{Error, Role};
pub use grid::Grid;
pub use ground::Ground;
pub use mask::Mask;
pub use measure::{Border, CellSize, Metric};
pub use message::{Message, Setting, SettingValue};
pub use monitor::{Monitor, Progress, Stage};
pub use movement::{Charge, Corners, Moves};
pub use number::Number;
pub use outside::{Outside, Position};
pub use shape::Shape;
pub use terrain::Terrain;
pub use values::{Values, ValuesView};
pub use vertex::Vertex;
pub use view::{GridView, GridViewMut};
