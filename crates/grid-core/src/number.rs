//! The types that a raster's values can have.

use std::fmt::{Debug, Display};

use crate::internal::{Buffer, Element};
use crate::{Error, Grid, Shape};

/// A type that cells can hold as numbers: the integers of 8 to 64 bits, `f32` and `f64`.
///
/// The trait is sealed.
pub trait Number:
    Element + Copy + Default + PartialOrd + Debug + Display + Send + Sync + 'static
{
}

impl<T: Element + Default + PartialOrd + Debug + Display + Send + Sync> Number for T {}

impl<T: Number> Grid<T> {
    /// A grid of zeros. Its memory is not touched until it is written.
    pub fn zeros(shape: Shape) -> Result<Self, Error> {
        Self::from_buffer(shape, Buffer::zeroed(shape.area())?)
    }
}
