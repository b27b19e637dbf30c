//! The types of options that no library has.

use grid_core::{Cell, CellSize};
use grid_io::{Burn, CostTable, Point};

use super::source::{Source, Table};
use crate::words::words;

/// A start or a goal, as it was given.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum End {
    /// A row and a column, after a slice in a volume.
    Cell(Cell),
    /// In the map's coordinates.
    Point(Point),
    /// A longitude and a latitude on WGS 84.
    LonLat(Point),
}

/// The size of a cell, as it was given.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct CellSides {
    pub(crate) size: CellSize,
    /// How many numbers there were. One stands for every side.
    pub(crate) count: usize,
}

/// Which pairs of places are joined.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Pairs {
    /// Each start with each goal.
    All,
    /// Those of a minimum spanning forest of the starts.
    Tree,
    /// The starts whose zones in an allocation are a step apart.
    Adjacent,
}

/// A layer to burn into the rates.
#[derive(Clone, Debug)]
pub struct BurnOption {
    pub(crate) source: Source,
    pub(crate) rates: Burn,
    /// It has the rate of each class that a field holds.
    pub(crate) table: Option<Table<CostTable>>,
}

/// What a slope costs.
#[derive(Clone, Debug)]
pub enum SlopeRule {
    /// The length over the surface.
    Length,
    /// Tobler's hiking function.
    Tobler,
    /// As GRASS `r.walk`.
    Grass,
    /// Rows of a grade in percent and a factor.
    Table(Table<Vec<[f64; 2]>>),
}

words! { Pairs { "all" => All, "tree" => Tree, "adjacent" => Adjacent } }
