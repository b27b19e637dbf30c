//! What is needed of a map to speak of it, once its terrain has been handed on.

use std::path::PathBuf;

use grid_core::{Cell, Moves, Shape, Terrain};
use grid_io::{Extent, Format, Georeference, Map, Picture, Point, Unit};
use grid_paths::Ends;

use crate::flags::End;
use crate::report::Answer;
use crate::report::numbers::{rounded, to_within};
use crate::{Failure, Result};

#[derive(Debug)]
pub(crate) struct Site {
    pub(crate) name: PathBuf,
    pub(crate) format: Format,
    pub(crate) shape: Shape,
    pub(crate) unit: Unit,
    /// The ends that were given, or else the map's own. Neither is empty.
    pub(crate) starts: Vec<Cell>,
    pub(crate) goals: Vec<Cell>,
    coordinates: Option<Georeference>,
}

impl Site {
    pub(crate) fn new(name: PathBuf, map: &Map, starts: &[End], goals: &[End]) -> Result<Self> {
        let mut site = Self {
            name,
            format: map.format(),
            shape: map.shape(),
            unit: map.unit(),
            starts: vec![map.start()],
            goals: vec![map.goal()],
            coordinates: map.georeference().cloned(),
        };
        if !starts.is_empty() {
            site.starts = site.locate(starts, "--from")?;
        }
        if !goals.is_empty() {
            site.goals = site.locate(goals, "--to")?;
        }
        Ok(site)
    }

    fn locate(&self, ends: &[End], option: &str) -> Result<Vec<Cell>> {
        let name = self.name.display();
        let locate = |end: &End| match (*end, &self.coordinates) {
            (End::Cell(cell), _) if self.shape.contains(cell) => Ok(cell),
            (End::Cell(Cell { row, col }), _) => {
                let last = self.shape.bottom_right();
                let extent = format!("rows are 0 to {} and columns 0 to {}", last.row, last.col);
                Err(format!("{name}: {option} {row},{col} is outside the map, whose {extent}"))
            }
            (End::Point(point), Some(coordinates)) => coordinates.cell_at(point).ok_or_else(|| {
                let extent = coordinates.extent();
                let mend = self.likely_slip(point, coordinates);
                format!("{name}: {option}-xy {point} is outside the map, which has {extent}{mend}")
            }),
            (End::Point(_), None) => Err(format!(
                "{name}: a plain grid has no x and y for {option}-xy; use {option} ROW,COL"
            )),
        };
        ends.iter().map(locate).collect::<Result<_, _>>().map_err(Failure::new)
    }

    /// What to add to the error for a point that is off the map.
    fn likely_slip(&self, Point { x, y }: Point, place: &Georeference) -> &'static str {
        let could_be_degrees = |x: f64, y: f64| x.abs().max(y.abs()) <= 360.0;
        let Extent { min, max, .. } = place.extent();
        let is_projected = !could_be_degrees(min.x, min.y) && !could_be_degrees(max.x, max.y);
        if place.cell_at(Point::new(y, x)).is_some() {
            "; x comes first, so swap the two"
        } else if self.format.is_gis() && is_projected && could_be_degrees(x, y) {
            "; give the raster's own coordinates, not longitude and latitude"
        } else {
            ""
        }
    }

    /// The first start and the first goal.
    pub(crate) fn ends(&self) -> Ends {
        Ends::new(self.starts[0], self.goals[0])
    }

    /// The fields that say how a route was measured.
    pub(crate) fn terms(&self, moves: Moves) -> Answer<'static> {
        Answer::default().with("moves", moves.count()).with("unit", self.unit.to_string())
    }

    /// The coordinates, unless they only count pixels.
    pub(crate) fn georeference(&self) -> Option<&Georeference> {
        self.coordinates.as_ref().filter(|coordinates| !coordinates.is_pixels())
    }

    /// A length with its unit.
    pub(crate) fn length(&self, length: f64) -> String {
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
    pub(crate) fn label(&self, quantity: &str) -> String {
        format!("{quantity} ({})", self.unit)
    }

    /// A cell, and where it lies.
    pub(crate) fn place(&self, cell: Cell) -> String {
        let xy = self.georeference().map(|place| Self::xy(place, cell));
        xy.map_or_else(|| cell.to_string(), |[x, y]| format!("{cell} at x {x}, y {y}"))
    }

    /// The option that would make `cell` an end, in the form in which `given` was.
    pub(crate) fn option_for(&self, option: &str, cell: Cell, given: Option<&End>) -> String {
        match (given, &self.coordinates) {
            (Some(End::Point(_)), Some(place)) if place.is_pixels() => {
                format!("{option}-xy {},{}", cell.col, cell.row)
            }
            (Some(End::Point(_)), Some(place)) => {
                format!("{option}-xy {}", Self::xy(place, cell).join(","))
            }
            _ => format!("{option} {},{}", cell.row, cell.col),
        }
    }

    /// The centre of `cell`, with enough digits to tell it from the cell's edges.
    fn xy(place: &Georeference, cell: Cell) -> [String; 2] {
        let Point { x, y } = place.centre(cell);
        let [_, a, b, _, c, d] = place.transform();
        [x, y].map(|value| to_within(value, a.hypot(c).min(b.hypot(d)) / 10.0))
    }

    /// The file and its folder, which tells one `map.yaml` from another.
    pub(crate) fn short_name(&self) -> String {
        let parts = Vec::from_iter(self.name.iter());
        PathBuf::from_iter(&parts[parts.len().saturating_sub(2)..]).display().to_string()
    }

    /// The walls and hazards, under the map's name.
    pub(crate) fn picture<'a>(&'a self, terrain: &'a Terrain) -> Picture<'a> {
        Picture::new(terrain).georeference(self.georeference()).caption(&self.short_name())
    }
}
