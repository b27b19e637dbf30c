//! Units of length.

use std::fmt;

pub(crate) const FOOT: f64 = 0.3048;
pub(crate) const US_SURVEY_FOOT: f64 = 1200.0 / 3937.0;

/// What a map's lengths are measured in. It displays as `cells`, `m`, `ft` or `map units`.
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
}

impl fmt::Display for Unit {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(match self {
            Self::Cells => "cells",
            Self::Metres => "m",
            Self::Feet => "ft",
            Self::MapUnits => "map units",
        })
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
