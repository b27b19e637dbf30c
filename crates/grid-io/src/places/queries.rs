//! Many pairs of ends: CSV, or a Moving AI scenario.

use std::path::Path;

use grid_core::internal::push;
use grid_core::{Cell, Shape};

use super::coordinates::Coordinates;
use crate::read::lex::{Text, is_blank, lines, parse_value};
use crate::read::table::{Row, Schema, Table, read_text};
use crate::{Error, Map, Place, Source, Warning};

const PAIRS: Schema = Schema {
    values: 4,
    is_value: |field| parse_value(field).is_some(),
    layout: "write rows of from_row,from_col,to_row,to_col under a header of those four words",
};

const SCENARIO: Schema = Schema {
    values: 8,
    layout: "write rows of bucket, map, width, height, start x, start y, goal x, goal y and length",
    ..PAIRS
};

const PAIRS_IN_VOLUME: Schema = Schema {
    values: 6,
    layout: "as the map is a volume, write rows of from_slice,from_row,from_col,to_slice,to_row,to_col",
    ..PAIRS
};
const SCENARIO_IN_VOLUME: Schema = Schema {
    values: 7,
    layout: "as the map is a volume, write rows of x y z of the start and of the goal, and the length",
    ..PAIRS
};

/// One route to find.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Query {
    /// The start.
    pub from: Cell,
    /// The goal.
    pub to: Cell,
    /// In a scenario, the length of the shortest route with 8 or 26 moves that cuts no corner.
    pub published_length: Option<f64>,
    /// Its line in the file, counted from 1.
    pub line: usize,
}

/// The queries of a file, in its order.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Queries {
    queries: Vec<Query>,
    /// One for each query, or none.
    names: Vec<String>,
    warnings: Vec<Warning>,
}

impl Queries {
    /// Reads a Moving AI `.scen`, or rows of `from_row,from_col,to_row,to_col`, of
    /// `from_x,from_y,to_x,to_y` in the coordinates of `map`, or of
    /// `from_lon,from_lat,to_lon,to_lat` on WGS 84. An end outside the map is an error.
    ///
    /// In a volume it reads a `.3dscen`, or rows of `from_slice,from_row,from_col,to_slice,to_row,to_col`.
    ///
    /// Any separator and encoding that a text grid may have will do. A header that names the four
    /// columns lets them stand in any order among others.
    pub fn read(source: impl Into<Source>, map: &Map) -> Result<Self, Error> {
        read_text(source.into(), |text, input| Self::parse(text, input.name(), map))
    }

    /// What the column `name` holds for the query at `position`, unless it is missing or empty.
    pub fn name(&self, position: usize) -> Option<&str> {
        self.names.get(position).map(String::as_str).filter(|name| !name.is_empty())
    }

    /// The queries. There is at least one.
    pub fn as_slice(&self) -> &[Query] {
        &self.queries
    }

    /// Whether the file was a Moving AI scenario, so that each query has a published length.
    pub fn is_scenario(&self) -> bool {
        self.queries.iter().any(|query| query.published_length.is_some())
    }

    /// What may have been taken otherwise than it was meant.
    pub fn warnings(&self) -> &[Warning] {
        &self.warnings
    }

    fn parse(text: &Text<'_>, path: &Path, map: &Map) -> Result<Self, Error> {
        let first = lines(text.as_str()).find(|line| !is_blank(line)).unwrap_or_default();
        let is_scenario = path
            .extension()
            .is_some_and(|end| ["scen", "3dscen"].iter().any(|it| end.eq_ignore_ascii_case(it)))
            || first.trim_start().get(..7).is_some_and(|word| word.eq_ignore_ascii_case("version"));
        let mut this = Self::default();
        let warnings = match (is_scenario, map.shape().is_volume()) {
            (true, true) => this.parse_scenario_in_volume(text, map.shape()),
            (true, false) => this.parse_scenario(text, map.shape()),
            (false, _) => this.parse_pairs(text, map),
        };
        this.warnings = warnings?.into_iter().map(|warning| warning.in_file(path)).collect();
        Ok(this)
    }

    fn parse_pairs(&mut self, text: &Text<'_>, map: &Map) -> Result<Vec<Warning>, Error> {
        let is_volume = map.shape().is_volume();
        let table = Table::new(text, if is_volume { &PAIRS_IN_VOLUME } else { &PAIRS })?;
        let layout_of = |(names, bare): (Vec<String>, Vec<String>)| {
            Some((named_columns(&names, map).or_else(|| named_columns(&bare, map))?, names))
        };
        let header =
            table.headers().zip(table.headers_without_units()).filter_map(layout_of).last();
        let (Layout { coordinates, columns }, names) = match header {
            Some((layout, names)) => (layout?, names),
            None => (
                match is_volume {
                    true => Layout::of_cells(table.value_columns::<6>()?),
                    false => Layout::of_cells(table.value_columns::<4>()?),
                },
                table.headers().last().unwrap_or_default(),
            ),
        };
        let name = names.iter().position(|name| name == "name");
        table.with_names(name).read(&columns, |row| {
            if let Some(column) = name {
                push(&mut self.names, row.name(column))?;
            }
            let ends = match &coordinates {
                Some(coordinates) => located(row, &columns, coordinates, map)?,
                None => cells(row, &columns, map.shape())?,
            };
            self.add(row, ends, None)
        })
    }

    fn parse_scenario(&mut self, text: &Text<'_>, shape: Shape) -> Result<Vec<Warning>, Error> {
        let mut misfit = None;
        let mut warnings = Table::new(text, &SCENARIO)?.read(&[], |row| {
            // The map's name may hold spaces, so the numbers count from the end.
            let last = row.fields.len().max(9) - 1;
            let [width, height, from_x, from_y, to_x, to_y] =
                [6, 5, 4, 3, 2, 1].map(|back| last - back);
            let length = length(row, last)?;
            let sides = (index(row, height)?, index(row, width)?);
            if sides != (shape.rows(), shape.cols()) {
                misfit.get_or_insert(sides);
            }
            self.add(row, cells(row, &[from_y, from_x, to_y, to_x], shape)?, Some(length))
        })?;
        warnings.extend(misfit.map(|(rows, cols)| {
            Warning::new(format!(
                "the scenario is for a map of {rows}×{cols}, and this one is {shape}"
            ))
        }));
        Ok(warnings)
    }

    fn parse_scenario_in_volume(
        &mut self,
        text: &Text<'_>,
        shape: Shape,
    ) -> Result<Vec<Warning>, Error> {
        Table::new(text, &SCENARIO_IN_VOLUME)?.read(&[], |row| {
            self.add(row, cells(row, &[2, 1, 0, 5, 4, 3], shape)?, Some(length(row, 6)?))
        })
    }

    fn add(
        &mut self,
        row: &Row<'_>,
        [from, to]: [Cell; 2],
        published_length: Option<f64>,
    ) -> Result<(), Error> {
        Ok(push(&mut self.queries, Query { from, to, published_length, line: row.line })?)
    }
}

fn length(row: &Row<'_>, column: usize) -> Result<f64, Error> {
    let length = parse_value(row.field(column)).filter(|length| length.is_finite());
    length.ok_or_else(|| row.wrong(column, "a length"))
}

/// The start and the goal, whose indices are in `columns`.
fn cells(row: &Row<'_>, columns: &[usize], shape: Shape) -> Result<[Cell; 2], Error> {
    let (start, goal) = columns.split_at(columns.len() / 2);
    let end = |columns: &[usize]| {
        let mut axes = [0; 3];
        for (axis, &column) in axes[3 - columns.len()..].iter_mut().zip(columns) {
            *axis = index(row, column)?;
        }
        let cell = shape.top_left().with_axes(axes);
        shape.index_of(cell).map(|_| cell).map_err(|outside| {
            Error::from(outside)
                .at(Place::Line(row.line))
                .with_mend("count from 0, and check that the file is for this map")
        })
    };
    Ok([end(start)?, end(goal)?])
}

/// The start and the goal, whose x and y are in `columns`.
fn located(
    row: &Row<'_>,
    columns: &[usize],
    coordinates: &Coordinates<'_>,
    map: &Map,
) -> Result<[Cell; 2], Error> {
    let end = |at: usize| {
        let point = coordinates.point(row, [columns[at], columns[at + 1]])?;
        let cell = coordinates
            .find(point, map)
            .and_then(|cell| cell.ok_or_else(|| coordinates.outside(point, map)));
        cell.map_err(|error| error.at(Place::Line(row.line)))
    };
    Ok([end(0)?, end(2)?])
}

fn index(row: &Row<'_>, column: usize) -> Result<usize, Error> {
    let whole =
        parse_value(row.field(column)).filter(|value| *value >= 0.0 && value.fract() == 0.0);
    whole.map(|value| value as usize).ok_or_else(|| row.wrong(column, "a whole number from 0 up"))
}

/// How a table gives the ends of its queries.
struct Layout<'a> {
    /// `None` for rows and columns.
    coordinates: Option<Coordinates<'a>>,
    /// The start's and then the goal's, each as x and y or as the indices of a cell.
    columns: Vec<usize>,
}

impl Layout<'_> {
    fn of_cells(columns: impl Into<Vec<usize>>) -> Self {
        Self { coordinates: None, columns: columns.into() }
    }
}

/// Where `names` put the four numbers, if they are a header.
fn named_columns<'a>(names: &[String], map: &'a Map) -> Option<Result<Layout<'a>, Error>> {
    const FROM: &[&str] = &["from", "start", "source", "src", "origin", "s", "1"];
    const TO: &[&str] = &["to", "goal", "end", "target", "dest", "dst", "destination", "g", "2"];
    const ROW: &[&str] = &["row", "r"];
    const COL: &[&str] = &["column", "col", "c"];
    let find = |ends: &[&str], axes: &[&str]| {
        let is_end = |rest: Option<&str>| rest.is_some_and(|rest| ends.contains(&rest));
        names.iter().position(|name| {
            axes.iter()
                .any(|axis| is_end(name.strip_prefix(axis)) || is_end(name.strip_suffix(axis)))
        })
    };
    let found = [find(FROM, ROW), find(FROM, COL), find(TO, ROW), find(TO, COL)];
    let slices = [FROM, TO].map(|ends| find(ends, &["slice"]));
    if map.shape().is_volume() {
        let all = [slices[0], found[0], found[1], slices[1], found[2], found[3]];
        let is_header = all.iter().any(Option::is_some) || find(FROM, &["x", "lon"]).is_some();
        let lacking = || {
            Error::invalid("the header does not name all six columns")
                .with_mend(PAIRS_IN_VOLUME.layout)
        };
        let columns = all.into_iter().collect::<Option<Vec<_>>>();
        return (is_header && names.len() > 1)
            .then(|| columns.map(Layout::of_cells).ok_or_else(lacking));
    }
    if slices.iter().all(Option::is_some) {
        return Some(Err(
            Error::invalid("the header names slices, and the map is flat").with_mend(PAIRS.layout)
        ));
    }
    if let [Some(from_row), Some(from_col), Some(to_row), Some(to_col)] = found {
        return Some(Ok(Layout::of_cells([from_row, from_col, to_row, to_col])));
    }
    let find_ends =
        |x: &[&str], y: &[&str]| Some([find(FROM, x)?, find(FROM, y)?, find(TO, x)?, find(TO, y)?]);
    if let Some(named) = Coordinates::named(map, find_ends) {
        return Some(named.map(|(coordinates, columns)| Layout {
            coordinates: Some(coordinates),
            columns: columns.into(),
        }));
    }
    const COORDINATES: &[&str] = &["x", "lon", "long", "lng", "longitude", "easting"];
    let cause = if find(FROM, COORDINATES).or(find(TO, COORDINATES)).is_some() {
        "the header names only some of from_x,from_y,to_x,to_y or from_lon,from_lat,to_lon,to_lat"
    } else if found.iter().enumerate().any(|(due, at)| at.is_some_and(|at| at != due))
        && names.len() > 1
    {
        "the header names only some of the four columns, and not in their usual places"
    } else {
        return None;
    };
    Some(Err(Error::invalid(cause).with_mend(PAIRS.layout)))
}
