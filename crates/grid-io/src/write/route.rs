//! Routes, to CSV or GeoJSON.

use grid_core::internal::Wrap;
use grid_core::{Cell, Vertex};

use super::destination::Destination;
use super::format::OutputFormat;
use super::line::{Figure, Line};
use super::route_csv;
use crate::{Error, Georeference, Warning};

/// Writes a route, in the format that the destination's extension names.
///
/// - `.csv` has a header, then `row,col` and, on a georeferenced map, `x,y`. In a volume it has
///   `slice,row,col`.
/// - `.geojson` has a line through the cells' centres, with the figures as its properties, and a
///   point at the pinch. It is in longitude and latitude where the map's CRS can be converted, and
///   otherwise in the map's coordinates, with a warning.
///
/// ```
/// use grid_core::Cell;
/// use grid_io::{Destination, RouteWriter};
///
/// # let folder = tempfile::tempdir()?;
/// # let path = folder.path().join("route.csv");
/// let destination = Destination::new(&path, RouteWriter::FORMATS)?;
/// let cells = [Cell::new(0, 0), Cell::new(0, 1)];
/// RouteWriter::new(&cells).figure("length", 1.0).write(&destination)?;
/// assert_eq!(std::fs::read_to_string(&path)?, "row,col\n0,0\n0,1\n");
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug)]
#[must_use]
pub struct RouteWriter<'a> {
    lines: Vec<Line<'a>>,
    /// The figures that are a CSV file's columns, if it has a row for each route.
    columns: Option<&'a [&'a str]>,
    georeference: Option<&'a Georeference>,
    wrap: Wrap,
}

impl<'a> RouteWriter<'a> {
    /// The formats that [`write`](Self::write) knows.
    pub const FORMATS: &'static [OutputFormat] = &[
        OutputFormat::Csv,
        #[cfg(feature = "gis")]
        OutputFormat::GeoJson,
    ];

    /// Writes the route through `cells`, start first. They need not be neighbours.
    pub fn new(cells: &'a [Cell]) -> Self {
        Self { lines: Vec::new(), columns: None, georeference: None, wrap: Wrap::default() }
            .and_route(cells)
    }

    /// Starts a table of routes, which [`and_route`](Self::and_route) adds to. Its CSV file has one
    /// row for each route, with the figures called `columns`.
    ///
    /// A figure that is missing or infinite is an empty field. A word that a spreadsheet would take
    /// for a formula gets a `'` before it. In GeoJSON, a route of no cells has no geometry.
    ///
    /// ```
    /// use grid_core::Cell;
    /// use grid_io::{Destination, RouteWriter};
    ///
    /// # let folder = tempfile::tempdir()?;
    /// # let path = folder.path().join("trips.csv");
    /// let cells = [Cell::new(0, 0), Cell::new(0, 1)];
    /// RouteWriter::table(&["name", "cost"])
    ///     .and_route(&cells).figure("name", "home").figure("cost", 1.5)
    ///     .and_route(&[]).figure("name", "island")
    ///     .write(&Destination::new(&path, RouteWriter::FORMATS)?)?;
    /// assert_eq!(std::fs::read_to_string(&path)?, "name,cost\nhome,1.5\nisland,\n");
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn table(columns: &'a [&'a str]) -> Self {
        Self {
            lines: Vec::new(),
            columns: Some(columns),
            georeference: None,
            wrap: Wrap::default(),
        }
    }

    /// Adds another route, to which the figures and the pinch that follow belong. A CSV file of
    /// several routes numbers them from 0 in a last column, `route`.
    pub fn and_route(mut self, cells: &'a [Cell]) -> Self {
        self.lines.push(Line { course: cells.into(), figures: Vec::new(), pinch: None });
        self
    }

    /// Writes the route through these `vertices`, and not from cell to cell.
    pub fn line(mut self, vertices: &'a [Vertex]) -> Self {
        if let Some(line) = self.lines.last_mut() {
            line.course.line = Some(vertices);
        }
        self
    }

    /// Sets a property of the route's line.
    pub fn figure(mut self, name: &str, value: impl Into<Figure>) -> Self {
        if let Some(line) = self.lines.last_mut() {
            line.figures.retain(|(other, _)| other != name);
            line.figures.push((name.into(), value.into()));
        }
        self
    }

    /// The cell where the route is tightest.
    pub fn pinch(mut self, cell: impl Into<Option<Cell>>) -> Self {
        if let Some(line) = self.lines.last_mut() {
            line.pinch = cell.into();
        }
        self
    }

    /// Where the cells lie.
    pub fn georeference(mut self, georeference: impl Into<Option<&'a Georeference>>) -> Self {
        self.georeference = georeference.into();
        self
    }

    /// Says which edges of the map are joined, so that a line in its own coordinates is cut there.
    #[doc(hidden)]
    pub fn wrap(self, wrap: Wrap) -> Self {
        Self { wrap, ..self }
    }

    /// Writes the CSV file of a [table](Self::table) whose `rows` are never all in memory.
    #[doc(hidden)]
    pub fn write_table(
        columns: &[&str],
        rows: &mut dyn Iterator<Item = Vec<Option<Figure>>>,
        destination: &Destination,
    ) -> Result<(), Error> {
        destination.write_with(|out| route_csv::write_table(columns, rows, out))
    }

    /// Writes the file, whole or not at all. The warnings say what the format could not hold.
    pub fn write(&self, destination: &Destination) -> Result<Vec<Warning>, Error> {
        let georeference = self.georeference.filter(|georeference| !georeference.is_pixels());
        match destination.format() {
            OutputFormat::Csv => {
                destination.write_with(|out| match self.columns {
                    Some(columns) => {
                        let mut rows = self.lines.iter().map(|line| line.figures_called(columns));
                        route_csv::write_table(columns, &mut rows, out)
                    }
                    None => route_csv::write_cells(&self.lines, georeference, out),
                })?;
                Ok(Vec::new())
            }
            OutputFormat::GeoJson if self.lines.iter().any(Line::is_in_volume) => {
                let error = Error::invalid("GeoJSON cannot hold a route through a volume");
                Err(error.with_mend("end the name in .csv").in_file(destination.path()))
            }
            #[cfg(feature = "gis")]
            OutputFormat::GeoJson => {
                super::geojson::write(&self.lines, self.georeference, self.wrap, destination)
            }
            _ => Err(destination.is_none_of(Self::FORMATS)),
        }
    }
}
