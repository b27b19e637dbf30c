//! From the ends as they were given to cells of the map.

use std::sync::Arc;

use grid_core::internal::{reserve, setting};
use grid_core::{Cell, Message, Setting, message};
use grid_io::{Extent, Georeference, Point};
use grid_paths::Unsnapped;

use crate::{End, EndList, Error, MapContext, Result};

/// One end of a route.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Side {
    /// Where it begins.
    Start,
    /// Where it ends.
    Goal,
}

impl Side {
    /// The option that gives this side as a cell, and the noun for it.
    pub fn keyword(self) -> &'static str {
        if self == Self::Start { "start" } else { "goal" }
    }

    /// The option that would give this side as `end`.
    pub fn setting(self, end: End) -> Setting {
        let named = |start, goal| setting(if self == Self::Start { start } else { goal });
        match end {
            End::Cell(cell) => named("start", "goal").to_each(cell.indices()),
            End::Point(Point { x, y }) => named("start_xy", "goal_xy").to_each([x, y]),
            End::LonLat(Point { x, y }) => named("start_lonlat", "goal_lonlat").to_each([x, y]),
        }
    }
}

impl MapContext {
    /// Makes `ends` the starts or the goals, unless there are none.
    pub(crate) fn set_ends(&mut self, side: Side, ends: &[End]) -> Result<()> {
        self.set_ends_by(side, ends, |_| Ok(None))
    }

    /// The same, but `snap` may give a cell in place of each. It is told where the end lies on the
    /// map's cells continued, if anywhere.
    pub(crate) fn set_ends_by(
        &mut self,
        side: Side,
        ends: &[End],
        mut snap: impl FnMut(Option<Unsnapped>) -> Result<Option<Cell>>,
    ) -> Result<()> {
        if ends.is_empty() {
            return Ok(());
        }
        let mut cells = Vec::new();
        reserve(&mut cells, ends.len())?;
        for &end in ends {
            let cell = self.locate(side, end);
            let position =
                cell.as_ref().map_or_else(|_| self.position_of(end), |&it| Some(it.into()));
            let cell = snap(position)?.map_or(cell, Ok);
            cells.push(
                cell.map_err(|why| Error::in_file(&self.name, message![side.setting(end), why]))?,
            );
        }
        let are_places = ends.iter().any(|end| matches!(end, End::LonLat(_)));
        *self.ends_mut(side) =
            if are_places { EndList::Points(Arc::new(cells)) } else { cells.into() };
        Ok(())
    }

    pub(crate) fn ends_mut(&mut self, side: Side) -> &mut EndList {
        if side == Side::Start { &mut self.starts } else { &mut self.goals }
    }

    fn position_of(&self, end: End) -> Option<Unsnapped> {
        match end {
            End::Cell(cell) => {
                let fits = cell.indices().all(|index| i64::try_from(index).is_ok());
                (fits && cell.slice().is_some() == self.shape.is_volume()).then(|| cell.into())
            }
            End::Point(point) => self.coordinates.as_ref()?.position_at(point).map(Into::into),
            End::LonLat(point) => {
                self.coordinates.as_ref()?.position_at_lonlat(point).ok().map(Into::into)
            }
        }
    }

    /// The error is the rest of a sentence about the end.
    fn locate(&self, side: Side, end: End) -> Result<Cell, Message> {
        match (end, &self.coordinates) {
            (End::Cell(cell), _) if self.shape.contains(cell) => Ok(cell),
            (End::Cell(cell), _) => {
                let [slice, row, col] = self.shape.bottom_right().axes();
                let slices = if self.shape.is_volume() {
                    format!("slices are 0 to {slice}, rows")
                } else {
                    "rows are".into()
                };
                Err(match (cell.slice(), self.shape.is_volume()) {
                    (None, true) => {
                        message![" needs a slice before its row and column, as the map is a volume"]
                    }
                    (Some(_), false) => {
                        message![" has a slice, and the map is flat; give a row and a column"]
                    }
                    _ => message![
                        " is outside the map, whose {slices} 0 to {row} and columns 0 to {col}"
                    ],
                })
            }
            _ if self.shape.is_volume() => {
                Err(message![" needs a flat map, and this one is a volume"])
            }
            (End::Point(point), Some(coordinates)) => coordinates.cell_at(point).ok_or_else(|| {
                let extent = coordinates.extent();
                message![
                    " is outside the map, which has {extent}",
                    self.likely_slip(point, coordinates)
                ]
            }),
            (End::LonLat(point), Some(coordinates)) => (coordinates.cell_at_lonlat(point))
                .map_err(|error| message![": ", Error::from(error).message]),
            (_, None) => Err(message![
                " needs coordinates, and a plain grid has none; use ",
                setting(side.keyword()).to_each(["ROW", "COL"]),
            ]),
        }
    }

    /// What to add to the error for a point that is off the map.
    fn likely_slip(&self, Point { x, y }: Point, georeference: &Georeference) -> Message {
        let could_be_degrees = |x: f64, y: f64| x.abs().max(y.abs()) <= 360.0;
        let Extent { min, max, .. } = georeference.extent();
        let is_projected = !could_be_degrees(min.x, min.y) && !could_be_degrees(max.x, max.y);
        if georeference.cell_at(Point::new(y, x)).is_some() {
            message!["; x comes first, so swap the two"]
        } else if self.format.is_gis() && is_projected && could_be_degrees(x, y) {
            let options = message![setting("start_lonlat"), " and ", setting("goal_lonlat")];
            message!["; for longitude and latitude, use ", options]
        } else {
            message![]
        }
    }
}
