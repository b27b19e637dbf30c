//! Exact, vectorised and parallel distance transforms.
//!
//! ```
//! use grid_field::{Cell, Grid, Mask, Metric, Transform};
//!
//! let map = Grid::from_rows([
//!     [0, 0, 0, 1],
//!     [0, 0, 0, 0],
//!     [1, 0, 0, 0],
//! ])?;
//! let hazards = Mask::nonzero(&map)?;
//!
//! let distances = Transform::new(Metric::Manhattan).distances(&hazards)?;
//! assert_eq!(distances, Grid::from_rows([
//!     [2.0, 2.0, 1.0, 0.0],
//!     [1.0, 2.0, 2.0, 1.0],
//!     [0.0, 1.0, 2.0, 2.0],
//! ])?);
//!
//! let field = Transform::new(Metric::Euclidean).field(&hazards)?;
//! assert_eq!(field.get(Cell::new(1, 1)), Some(2f64.sqrt()));
//! assert_eq!(field.at_least(2.0)?.count(), 4);
//! # Ok::<(), grid_field::Error>(())
//! ```
//!
//! A [`Transform`] says how to measure, and a [`Mask`] holds the hazards. [`Mask::matching`] packs
//! one straight from a [`GridView`] of any buffer, such as a cropped `image`, and
//! [`Mask::matching_rows`] from separate rows, such as those of an `ndarray` view.
//!
//! | Question | Call |
//! |---|---|
//! | Distances, in a new grid or in your own buffer of any number type | [`Transform::distances`], [`Transform::distances_into`] |
//! | Which hazard is nearest | [`Transform::nearest`], [`Transform::nearest_into`] |
//! | An exact field to look up, and to keep up to date as the map changes | [`Transform::field`], [`Transform::repair`] |
//! | Distances within each label of a segmentation | [`Transform::labels`] |
//! | Hazards beyond the edge of a cropped map | [`Transform::outside`] |
//! | Metres on a raster in degrees, or in any projection | [`Transform::ground`] |
//!
//! A mask may be a [volume](Shape::volume), with cells of any [three sizes](CellSize::cuboid).
//!
//! Work runs on the current rayon pool, with the widest vectors that the CPU has. No result
//! depends on either.

#[doc(hidden)]
pub mod chunks;
mod encoding;
mod field;
mod kernel;
mod level;
mod lowering;
mod margins;
mod memory;
mod metric;
mod nearest;
mod outside;
mod patch;
mod repair;
mod scale;
mod sink;
mod slabs;
#[cfg(test)]
mod tests;
mod transform;
mod window;

pub use field::Field;
pub use grid_core::{
    Border, Cell, CellSize, Ellipsoid, Error, Grid, GridView, GridViewMut, Ground, Mask, Message,
    Metric, Monitor, Number, Outside, Position, Progress, Role, Setting, SettingValue, Shape,
    Stage, Values, ValuesView,
};
#[doc(hidden)]
pub use kernel::volume::Slab;
pub use nearest::Nearest;
pub use transform::Transform;

#[cfg(doctest)]
#[doc = include_str!("../README.md")]
struct Readme;
