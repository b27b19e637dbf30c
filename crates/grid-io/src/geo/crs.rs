//! Coordinate reference systems.

use std::fmt;

use super::Unit;

/// A coordinate reference system, as a file declared it. It displays as its name.
#[derive(Clone, Debug, PartialEq)]
pub struct Crs {
    name: String,
    epsg: Option<u16>,
    unit: Unit,
    in_degrees: bool,
}

impl Crs {
    /// The EPSG code, if the system has one.
    pub fn epsg(&self) -> Option<u16> {
        self.epsg
    }

    pub(super) fn unit(&self) -> Unit {
        self.unit
    }

    pub(super) fn in_degrees(&self) -> bool {
        self.in_degrees
    }
}

impl fmt::Display for Crs {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.name)
    }
}
