//! What is needed of a map to speak of it, once its terrain has been handed on.

use std::path::PathBuf;
use std::sync::Arc;

use grid_core::{Cell, Shape};
use grid_io::{Extent, Format, Georeference, Map, PlaceSet, Point, Unit};
use grid_paths::Ends;

use crate::end_list::EndList;
use crate::numbers::{rounded, to_within};
use crate::{End, Error, Options, Result};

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
    /// The starts that were given, or else the map's own. It is not empty. Of places, it has only
    /// the first cell.
    pub starts: Vec<Cell>,
    /// The goals, likewise. A solution of pairs among the starts has none.
    pub goals: Vec<Cell>,
    /// The starts, if they are places.
    pub start_places: Option<Arc<PlaceSet>>,
    /// The goals, if they are places.
    pub goal_places: Option<Arc<PlaceSet>>,
}

impl MapContext {
    /// The context of a map that is not at hand, with its corners as the ends.
    pub fn bare(
        name: PathBuf,
        format: Format,
        shape: Shape,
        unit: Unit,
        coordinates: Option<Georeference>,
    ) -> Self {
        let (starts, goals) = (vec![shape.top_left()], vec![shape.bottom_right()]);
        Self {
            name,
            format,
            shape,
            unit,
            coordinates,
            starts,
            goals,
            start_places: None,
            goal_places: None,
        }
    }

    pub(crate) fn new(name: PathBuf, map: &Map, options: &Options) -> Result<Self> {
        let bare =
            Self::bare(name, map.format(), map.shape(), map.unit(), map.georeference().cloned());
        let mut context = Self { starts: vec![map.start()], goals: vec![map.goal()], ..bare };
        if !options.starts.is_empty() {
            context.starts = context.locate(&options.starts, "--from")?;
        }
        if !options.goals.is_empty() {
            context.goals = context.locate(&options.goals, "--to")?;
        }
        Ok(context)
    }

    pub(crate) fn locate(&self, ends: &[End], option: &str) -> Result<Vec<Cell>> {
        let locate = |end: &End| match (*end, &self.coordinates) {
            (End::Cell(cell), _) if self.shape.contains(cell) => Ok(cell),
            (End::Cell(Cell { row, col, .. }), _) => {
                let last = self.shape.bottom_right();
                let extent = format!("rows are 0 to {} and columns 0 to {}", last.row, last.col);
                Err(format!("{option} {row},{col} is outside the map, whose {extent}"))
            }
            (End::Point(point), Some(coordinates)) => coordinates.cell_at(point).ok_or_else(|| {
                let extent = coordinates.extent();
                let mend = self.likely_slip(point, coordinates);
                format!("{option}-xy {point} is outside the map, which has {extent}{mend}")
            }),
            (End::LonLat(point), Some(coordinates)) => (coordinates.cell_at_lonlat(point))
                .map_err(|error| format!("{option}-lonlat {},{}: {error}", point.x, point.y)),
            (End::LonLat(_), None) => Err(format!(
                "a plain grid has no longitude and latitude for {option}-lonlat; use {option} ROW,COL"
            )),
            (End::Point(_), None) => {
                Err(format!("a plain grid has no x and y for {option}-xy; use {option} ROW,COL"))
            }
        };
        ends.iter()
            .map(locate)
            .collect::<Result<_, _>>()
            .map_err(|text| Error::in_file(&self.name, text))
    }

    /// What to add to the error for a point that is off the map.
    fn likely_slip(&self, Point { x, y }: Point, georeference: &Georeference) -> &'static str {
        let could_be_degrees = |x: f64, y: f64| x.abs().max(y.abs()) <= 360.0;
        let Extent { min, max, .. } = georeference.extent();
        let is_projected = !could_be_degrees(min.x, min.y) && !could_be_degrees(max.x, max.y);
        if georeference.cell_at(Point::new(y, x)).is_some() {
            "; x comes first, so swap the two"
        } else if self.format.is_gis() && is_projected && could_be_degrees(x, y) {
            "; for longitude and latitude, use --from-lonlat and --to-lonlat"
        } else {
            ""
        }
    }

    pub(crate) fn with_places(mut self, starts: Option<PlaceSet>, goals: Option<PlaceSet>) -> Self {
        let first_cell = |places: &PlaceSet| {
            (0..places.ids().len()).find_map(|at| places.cells(at).first().copied())
        };
        for (cells, places) in [(&mut self.starts, &starts), (&mut self.goals, &goals)] {
            if let Some(cell) = places.as_ref().and_then(first_cell) {
                *cells = vec![cell];
            }
        }
        Self { start_places: starts.map(Arc::new), goal_places: goals.map(Arc::new), ..self }
    }

    pub(crate) fn start_list(&self) -> EndList<'_> {
        self.start_places.as_deref().map_or(EndList::Cells(&self.starts), EndList::Places)
    }

    pub(crate) fn goal_list(&self) -> EndList<'_> {
        self.goal_places.as_deref().map_or(EndList::Cells(&self.goals), EndList::Places)
    }

    /// The first start and the first goal.
    pub fn ends(&self) -> Ends {
        Ends::new(self.starts[0], self.goals[0])
    }

    /// The coordinates, unless they only count pixels.
    pub fn georeference(&self) -> Option<&Georeference> {
        self.coordinates.as_ref().filter(|coordinates| !coordinates.is_pixels())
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

    /// The option that would make `cell` an end, in the form in which `given` was.
    pub fn option_for(&self, option: &str, cell: Cell, given: Option<&End>) -> String {
        match (given, &self.coordinates) {
            (Some(End::Point(_)), Some(georeference)) if georeference.is_pixels() => {
                format!("{option}-xy {},{}", cell.col, cell.row)
            }
            (Some(End::Point(_)), Some(georeference)) => {
                format!("{option}-xy {}", Self::xy(georeference, cell).join(","))
            }
            _ => format!("{option} {},{}", cell.row, cell.col),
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
