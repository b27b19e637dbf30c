//! The types that a raster's values can have.

use std::fmt::{Debug, Display};

use crate::internal::Element;

/// A type that cells can hold as numbers: the integers of 8 to 64 bits, `f32` and `f64`.
///
/// The trait is sealed.
pub trait Number:
    Element + Copy + Default + PartialOrd + Debug + Display + Send + Sync + 'static
{
}

impl<T: Element + Default + PartialOrd + Debug + Display + Send + Sync> Number for T {}
