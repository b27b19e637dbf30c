//! What is needed of a map to speak of it, once its terrain has been handed on.

use std::path::PathBuf;
use std::sync::Arc;

use grid_core::{Cell, Shape};
use grid_io::{Format, Georeference, Map, Point, Unit};
use grid_paths::Ends;

use crate::numbers::{in_round_figures, rounded, to_within};
use crate::{End, EndList};

/// A map's name, unit, coordinates and ends.
#[derive(Clone, Debug)]
pub struct MapContext {
    /// What messages call the map.
    pub name: PathBuf,
    /// What kind of file it was.
    pub format: Format,
    /// Its rows and columns.
    pub shape: Shape,
    /// The unit of every length.
    pub unit: Unit,
    /// Its coordinates, even if they only count pixels.
    pub coordinates: Option<Georeference>,
    /// The starts that were given, or else the map's own.
    pub starts: EndList,
    /// The goals, likewise. A solution of pairs among the starts has none.
    pub goals: EndList,
    /// Every file that the map, its layers and its places were read from, so that none is written over.
    pub files: Arc<[PathBuf]>,
}

impl MapContext {
    /// With the map's own ends, and no files yet.
    pub(crate) fn of(name: PathBuf, map: &Map) -> Self {
        Self {
            name,
            format: map.format(),
            shape: map.shape(),
            unit: map.unit(),
            coordinates: map.georeference().cloned(),
            starts: vec![map.start()].into(),
            goals: vec![map.goal()].into(),
            files: Arc::default(),
        }
    }

    /// The first cell of the starts, and that of the goals.
    pub fn ends(&self) -> Ends {
        let first = |list: &EndList| list.all_cells().next().unwrap_or(self.shape.top_left());
        Ends::new(first(&self.starts), first(&self.goals))
    }

    /// The coordinates, unless they only count pixels.
    pub fn georeference(&self) -> Option<&Georeference> {
        self.coordinates.as_ref().filter(|coordinates| !coordinates.is_pixels())
    }

    /// Whether it is a map of part of the Earth.
    pub(crate) fn is_gis(&self) -> bool {
        self.georeference().is_some_and(|it| it.crs().is_some() || self.format.is_gis())
    }

    /// `text` as a picture has it.
    pub(crate) fn for_picture(&self, text: &str) -> String {
        if self.is_gis() { in_round_figures(text) } else { text.into() }
    }

    /// A length with its unit.
    pub fn length(&self, length: f64) -> String {
        self.with_unit(rounded(length))
    }

    pub(crate) fn with_unit(&self, length: String) -> String {
        match (self.unit, &*length) {
            (_, "infinite") => length,
            (Unit::Cells, "1") => "1 cell".into(),
            (unit, _) => format!("{length} {unit}"),
        }
    }

    /// What a scale or a column of lengths is called.
    pub fn label(&self, quantity: &str) -> String {
        format!("{quantity} ({})", self.unit)
    }

    /// A cell, and where it lies.
    pub fn describe(&self, cell: Cell) -> String {
        let xy = self.georeference().map(|georeference| Self::xy(georeference, cell));
        xy.map_or_else(|| cell.to_string(), |[x, y]| format!("{cell} at x {x}, y {y}"))
    }

    /// `cell` as an end, in the form in which another was `given`.
    pub fn end_like(&self, cell: Cell, given: Option<&End>) -> End {
        match (given, &self.coordinates) {
            (Some(End::Point(_)), Some(georeference)) if georeference.is_pixels() => {
                End::Point(Point::new(cell.col as f64, cell.row as f64))
            }
            (Some(End::Point(_)), Some(georeference)) => {
                let [x, y] = Self::xy(georeference, cell).map(|it| it.parse().unwrap_or_default());
                End::Point(Point::new(x, y))
            }
            _ => End::Cell(cell),
        }
    }

    /// The centre of `cell`, with enough digits to tell it from the cell's edges.
    fn xy(georeference: &Georeference, cell: Cell) -> [String; 2] {
        let Point { x, y } = georeference.centre(cell);
        let [_, a, b, _, c, d] = georeference.transform();
        [x, y].map(|value| to_within(value, a.hypot(c).min(b.hypot(d)) / 10.0))
    }

    /// The file and its folder, which tells one `map.yaml` from another.
    pub(crate) fn short_name(&self) -> String {
        let parts = Vec::from_iter(self.name.iter());
        PathBuf::from_iter(&parts[parts.len().saturating_sub(2)..]).display().to_string()
    }
}
