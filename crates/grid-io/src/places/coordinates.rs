//! The columns of a table that say where a point is.

use grid_core::{Cell, Position};

use crate::geo::locator::{Locator, is_lon_lat};
use crate::geo::region::floor;
use crate::read::lex::parse_value;
use crate::read::table::Row;
use crate::{Error, Georeference, Map, Point};

/// What a table's two columns of coordinates count.
pub(super) enum Coordinates<'a> {
    LonLat(Box<Locator<'a>>),
    Xy(&'a Georeference),
    /// The column is x, and the row y.
    Cells,
}

pub(super) fn finite(row: &Row<'_>, column: usize, expected: &str) -> Result<f64, Error> {
    let number = parse_value(row.field(column)).filter(|number| number.is_finite());
    number.ok_or_else(|| row.wrong(column, expected).or_mend("write a finite number there"))
}

impl<'a> Coordinates<'a> {
    /// The first kind that `map` can use, with its columns. `find` is given the names of an x and
    /// of a y, and looks for them in the header.
    ///
    /// Longitude and latitude hold whatever the map's CRS and bounds, so they come first, and rows
    /// and columns last.
    pub(super) fn named<Columns>(
        map: &'a Map,
        find: impl Fn(&[&str], &[&str]) -> Option<Columns>,
    ) -> Option<Result<(Self, Columns), Error>> {
        let georeference = || {
            map.georeference().ok_or_else(|| {
                if map.shape().is_volume() {
                    return Error::invalid("the header names coordinates, and a volume has none")
                        .with_mend("give slice,row,col");
                }
                Error::invalid("the header names coordinates, and a plain grid has none")
                    .with_mend("give row,col, or for queries from_row,from_col,to_row,to_col")
            })
        };
        let lon_lat = find(&["lon", "longitude", "long", "lng"], &["lat", "latitude"])
            .map(|at| Ok((Self::LonLat(Locator::new(georeference()?)?.into()), at)));
        let xy = find(&["x", "easting"], &["y", "northing"])
            .map(|at| Ok((Self::Xy(georeference()?), at)));
        let cells = find(&["col", "column"], &["row"]).map(|at| Ok((Self::Cells, at)));
        [lon_lat, xy, cells].into_iter().flatten().min_by_key(Result::is_err)
    }

    /// The point whose x and y are in `columns` of `row`.
    pub(super) fn point(&self, row: &Row<'_>, [x, y]: [usize; 2]) -> Result<Point, Error> {
        Ok(Point::new(self.number(row, x)?, self.number(row, y)?))
    }

    pub(super) fn number(&self, row: &Row<'_>, column: usize) -> Result<f64, Error> {
        match (self, finite(row, column, "a number")?) {
            (Self::Cells, number) if number.fract() != 0.0 => {
                Err(row.wrong(column, "a whole number"))
            }
            (_, number) => Ok(number),
        }
    }

    /// On the map's cells continued. `None` where its projection has no place.
    pub(super) fn position(&self, point: Point, map: &Map) -> Result<Option<Position>, Error> {
        Ok(match self {
            Self::LonLat(locator) if is_lon_lat(point) => locator.position_at(point),
            Self::LonLat(_) => return Err(self.outside(point, map)),
            Self::Xy(georeference) => georeference.position_at(point),
            Self::Cells => {
                let origin = map.frame.chunk.map_or(Position::new(0, 0), |chunk| chunk.top_left);
                Some(Position::new(
                    floor(point.y - origin.row as f64),
                    floor(point.x - origin.col as f64),
                ))
            }
        })
    }

    /// `None` outside the map.
    pub(super) fn find(&self, point: Point, map: &Map) -> Result<Option<Cell>, Error> {
        Ok(self.position(point, map)?.and_then(|position| map.frame.placement().cell(position)))
    }

    /// The error for a point that is not on the map, with the likeliest mistake as its mend.
    pub(super) fn outside(&self, point @ Point { x, y }: Point, map: &Map) -> Error {
        let (cause, georeference) = match self {
            Self::LonLat(locator) if locator.find(Point::new(y, x)).is_some() => {
                let mend =
                    "longitude and latitude are swapped, so swap the names of the two columns";
                return locator.outside(point).with_mend(mend);
            }
            Self::LonLat(locator) => return locator.outside(point),
            Self::Xy(georeference) => {
                (format!("{point} is outside {}", georeference.extent()), Some(georeference))
            }
            Self::Cells => {
                (format!("row {y}, column {x} is outside its {} cells", map.shape()), None)
            }
        };
        Error::invalid(cause).with_mend(if let Ok(Some(_)) = self.find(Point::new(y, x), map) {
            "the two columns are swapped, so swap their names"
        } else if georeference
            .is_some_and(|georeference| georeference.cell_at_lonlat(point).is_ok())
        {
            "these are longitude and latitude, so name the columns lon,lat"
        } else {
            "check that the file is for this map"
        })
    }
}
