//! Units of length.

use std::fmt;

use grid_core::CellSize;

pub(crate) const FOOT: f64 = 0.3048;
pub(crate) const US_SURVEY_FOOT: f64 = 1200.0 / 3937.0;

/// What a map's lengths are measured in. It displays as `cells`, `map units`, or a symbol such as `m`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Unit {
    /// The side of a cell.
    #[default]
    Cells,
    /// Metres.
    Metres,
    /// Feet, international or US survey.
    Feet,
    /// Any other unit, or one that the file does not name.
    MapUnits,
    /// Millimetres, in a stack of images.
    Millimetres,
    /// Micrometres, likewise.
    Micrometres,
    /// Nanometres, likewise.
    Nanometres,
}

impl fmt::Display for Unit {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(match self {
            Self::Cells => "cells",
            Self::Metres => "m",
            Self::Feet => "ft",
            Self::MapUnits => "map units",
            Self::Millimetres => "mm",
            Self::Micrometres => "µm",
            Self::Nanometres => "nm",
        })
    }
}

/// The size of the cells of a stack of images, which lies nowhere.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct Calibration {
    pub cell_size: CellSize,
    pub unit: Unit,
}

impl Calibration {
    /// That of one slice.
    pub(crate) fn flat(self) -> Result<Self, grid_core::Error> {
        let cell_size = CellSize::new(self.cell_size.width(), self.cell_size.height())?;
        Ok(Self { cell_size, ..self })
    }
}

/// The units of stacks, the metres in each, and their names in ImageJ and OME. We write the first.
const STACK_UNITS: [(Unit, f64, &[&str]); 6] = [
    (Unit::Micrometres, 1e-6, &["micron", "microns", "um", "µm", "μm", "\\u00b5m", "micrometer"]),
    (Unit::Nanometres, 1e-9, &["nm", "nanometer"]),
    (Unit::Millimetres, 1e-3, &["mm", "millimeter"]),
    (Unit::Metres, 1.0, &["m", "meter"]),
    (Unit::Feet, FOOT, &["ft"]),
    (Unit::Cells, f64::NAN, &["pixel", "pixels", "cells"]),
];

impl Unit {
    /// The unit that a stack calls `name`, and the metres in it or else NaN.
    #[doc(hidden)]
    pub fn of_stack(name: &str) -> (Self, f64) {
        let name = name.trim().to_lowercase();
        let known = STACK_UNITS.iter().find(|(.., names)| names.contains(&&*name));
        let other = || (Self::MapUnits, metres_in(&name).unwrap_or(f64::NAN));
        known.map_or_else(other, |&(unit, metres, _)| (unit, metres))
    }

    /// What a stack calls it.
    pub(crate) fn name_in_stack(self) -> &'static str {
        STACK_UNITS.iter().find(|(unit, ..)| *unit == self).map_or("unit", |(.., names)| names[0])
    }
}

/// The metres in a unit of height, as GDAL, CF and people spell it.
pub(crate) fn metres_in(name: &str) -> Option<f64> {
    let name = name.to_lowercase();
    let words = Vec::from_iter(name.split(|c: char| !c.is_alphanumeric()));
    let has = |spellings: &[&str]| words.iter().any(|word| spellings.contains(word));
    let is_feet = has(&["ft", "foot", "feet"]);
    let units: [(bool, f64); 8] = [
        (has(&["ftus", "usft"]) || is_feet && has(&["us", "survey"]), US_SURVEY_FOOT),
        (is_feet, FOOT),
        (has(&["fathom", "fathoms"]), 6.0 * FOOT),
        (has(&["km", "kilometre", "kilometres", "kilometer", "kilometers"]), 1e3),
        (has(&["dm", "decimetre", "decimetres", "decimeter", "decimeters"]), 0.1),
        (has(&["cm", "centimetre", "centimetres", "centimeter", "centimeters"]), 0.01),
        (has(&["mm", "millimetre", "millimetres", "millimeter", "millimeters"]), 0.001),
        (has(&["m", "metre", "metres", "meter", "meters"]), 1.0),
    ];
    // CF may put a factor first, as in `0.1 m`.
    let factor = name.split_whitespace().next()?.parse().unwrap_or(1.0);
    let &(_, metres) = units.iter().find(|(is_named, _)| *is_named)?;
    Some(factor * metres).filter(|metres| (1e-9..1e9).contains(metres))
}
