//! Where a raster's cells lie on an ellipsoid.
//!
//! A [`Ground`] gives any one point, slowly. [`Centres`] has those of a whole map, quickly, and every
//! length is worked out from two of them.

#[allow(missing_docs)]
mod ball;
#[allow(missing_docs)]
mod centres;
mod layout;
mod mesh;
#[cfg(test)]
mod tests;

pub use self::ball::{Ball, Block};
pub use self::centres::Centres;
pub use self::layout::Ground;
