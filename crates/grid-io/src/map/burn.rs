//! Burning a vector file's features into a map's cells.

use grid_core::internal::{low_bits, push};
use grid_core::{Cell, Mask, message};

use super::Frame;
use crate::error::{any_crs, quoted};
use crate::geo::rasterize::{self, Run};
use crate::geo::{Locator, LonLat, Offset, is_lon_lat};
use crate::read::features::{DeclaredCrs, Features, Geometry};
use crate::{Error, Georeference, Place, Point, Warning};

/// Vertices are rounded to this many parts of a cell, so that a conversion's noise decides no tie.
const PARTS_OF_A_CELL: f64 = (1 << 20) as f64;

/// Takes a run of cells that a feature covers, with that feature's position in its file.
pub(crate) type Sink<'a> = dyn FnMut(usize, Run) -> Result<(), Error> + 'a;

/// The way from a file's coordinates to a map's cells.
struct Burner<'a> {
    map: &'a Georeference,
    /// From the file's CRS to longitude and latitude, if it has another.
    source: Option<LonLat>,
    /// From longitude and latitude to the map, unless the file is in the map's coordinates.
    locator: Option<Locator<'a>>,
    /// Whether x and y are read the other way round, to see if that was meant.
    is_swapped: bool,
}

impl Frame<'_> {
    /// Hands `sink` the cells of each feature. A cell may come more than once.
    pub(crate) fn burn(&self, file: &Features, sink: &mut Sink<'_>) -> Result<Vec<Warning>, Error> {
        let pixels = self.window.pixels()?;
        let mut burn = || {
            let burner = Burner::new(file, self.georeference.unwrap_or(&pixels))?;
            let mut is_on_map = false;
            let warning = burner.burn(file, &mut |feature, run| {
                is_on_map = true;
                sink(feature, run)
            })?;
            if !is_on_map && (Burner { is_swapped: true, ..burner }).reaches_map(file) {
                return Err(Error::invalid(
                    "no feature is on the map, but some would be with x and y swapped",
                )
                .with_mend("put the longitude or x first in each position"));
            }
            Ok(Vec::from_iter(warning.map(|warning| warning.in_file(&file.name))))
        };
        burn().map_err(|error: Error| error.in_file(&file.name))
    }

    /// The cells of all the features.
    pub(super) fn marks(
        &self,
        file: &Features,
        warnings: &mut Vec<Warning>,
    ) -> Result<Mask, Error> {
        let mut mask = Mask::empty(self.window.shape);
        let (words, width) = (mask.words_mut()?, self.window.shape.cols());
        warnings.extend(self.burn(file, &mut |_, Run { row, cols }| {
            let (first, end) = (row * width + cols.start, row * width + cols.end);
            for (word, at) in
                words[first / 64..end.div_ceil(64)].iter_mut().zip((first / 64 * 64..).step_by(64))
            {
                *word |= low_bits(end - at) & !low_bits(first.saturating_sub(at));
            }
            Ok(())
        })?);
        if mask.is_empty() {
            warnings.push(Warning::new(self.nothing_on_map(file).to_string()).in_file(&file.name));
        }
        Ok(mask)
    }

    /// Why `file` may have given no cell.
    pub(super) fn nothing_on_map(&self, file: &Features) -> Error {
        if file.features.is_empty() {
            return Error::invalid("it has no features").with_mend("export it again with some");
        }
        let locator = self.georeference.and_then(|georeference| Locator::new(georeference).ok());
        let whereabouts = locator.map(|locator| locator.whereabouts()).unwrap_or_default();
        Error::invalid(format!("no feature is on the map{whereabouts}")).with_mend(
            match self.georeference.and_then(Georeference::crs) {
                Some(_) => "check the CRS of each".into(),
                None => {
                    message!["give the map's own x and y, or give the map its CRS with ", any_crs()]
                }
            },
        )
    }

    /// Whether some vertex of `file` is outside the map.
    pub(super) fn is_overhung_by_features(&self, file: &Features) -> Result<bool, Error> {
        let pixels = self.window.pixels()?;
        let burner = Burner::new(file, self.georeference.unwrap_or(&pixels))?;
        for part in file.features.iter().flat_map(|feature| &feature.parts) {
            let paths = burner.project_part(part)?;
            if !paths.iter().flatten().all(|vertex| vertex.is_some_and(|at| burner.holds(at))) {
                return Ok(true);
            }
        }
        Ok(false)
    }
}

impl<'a> Burner<'a> {
    fn new(file: &Features, map: &'a Georeference) -> Result<Self, Error> {
        let in_map = Self { map, source: None, locator: None, is_swapped: false };
        let inconvertible = |name: &str| {
            Error::invalid(format!("its CRS, {name}, is not the map's and cannot be converted"))
                .with_mend("reproject it with ogr2ogr -t_srs EPSG:4326")
        };
        let source = match (map.crs(), &file.crs) {
            (None, _) => return Ok(in_map),
            (Some(ours), &DeclaredCrs::Epsg(code)) if ours.epsg() == Some(code) => {
                return Ok(in_map);
            }
            (_, DeclaredCrs::LonLat) => None,
            (_, &DeclaredCrs::Epsg(code)) => {
                Some(LonLat::of_epsg(code).ok_or_else(|| inconvertible(&format!("EPSG:{code}")))?)
            }
            (_, DeclaredCrs::Unknown(name)) => return Err(inconvertible(&quoted(name))),
        };
        let locator = Locator::new(map).map_err(|error| {
            error.with_mend(match map.crs().and_then(|crs| crs.epsg()) {
                Some(code) => message!["reproject the file with ogr2ogr -t_srs EPSG:{code}"],
                None => message!["make the file a raster with gdal_rasterize, or add ", any_crs()],
            })
        })?;
        Ok(Self { source, locator: Some(locator), ..in_map })
    }

    /// The warning names a feature that could be placed only in part.
    fn burn(&self, file: &Features, sink: &mut Sink<'_>) -> Result<Option<Warning>, Error> {
        let mut cut = None;
        for (position, feature) in file.features.iter().enumerate() {
            for part in &feature.parts {
                let mut is_on_map = false;
                let burnt = self.burn_part(part, &mut |run| {
                    is_on_map = true;
                    sink(position, run)
                });
                let is_whole = burnt.map_err(|error| error.at(Place::Feature(position)))?;
                cut = cut.or((is_on_map && !is_whole).then_some(position));
            }
        }
        Ok(cut.map(|position| {
            Warning::new(format!(
                "feature {position} has vertices too far away for the map's projection, which were \
                 left out; clip it to the map first"
            ))
        }))
    }

    fn reaches_map(&self, file: &Features) -> bool {
        let mut found = false;
        let outcome = self.burn(file, &mut |_, _| {
            found = true;
            Ok(())
        });
        found && outcome.is_ok()
    }

    /// Returns whether every vertex could be projected.
    fn burn_part(
        &self,
        part: &Geometry,
        sink: &mut dyn FnMut(Run) -> Result<(), Error>,
    ) -> Result<bool, Error> {
        let paths = self.project_part(part)?;
        let (shape, mut runs) = (self.map.shape(), 0);
        let mut counted = |run| {
            runs += 1;
            sink(run)
        };
        for shift in self.shifts() {
            let offset = |point: &Point| self.offset(Point::new(point.x + shift, point.y));
            match part {
                Geometry::Point(_) => {}
                Geometry::Line(_) => {
                    for ends in paths[0].array_windows() {
                        let [Some(from), Some(to)] = ends else { continue };
                        rasterize::segment(shape, [from, to].map(offset))
                            .try_for_each(&mut counted)?;
                    }
                }
                Geometry::Polygon(_) => {
                    let rings =
                        paths.iter().map(|ring| ring.iter().flatten().map(offset).collect());
                    let runs = rasterize::polygon(shape, &Vec::from_iter(rings))?;
                    runs.into_iter().try_for_each(&mut counted)?;
                }
            }
        }
        // A point is the cell that holds it, and so is a polygon too small to hold a centre.
        if let (0, Some(Some(Point { x, y }))) = (runs, paths.iter().flatten().next())
            && let Some(Cell { row, col, .. }) =
                self.shifts().find_map(|shift| self.map.cell_at(Point::new(x + shift, *y)))
        {
            sink(Run { row, cols: col..col + 1 })?;
        }
        Ok(paths.iter().flatten().all(Option::is_some))
    }

    /// Whether `point` is inside the map or on its edge.
    fn holds(&self, Point { x, y }: Point) -> bool {
        let shape = self.map.shape();
        self.shifts().map(|shift| self.offset(Point::new(x + shift, y))).any(
            |Offset { rows, cols }| {
                (0.0..=shape.rows() as f64).contains(&rows)
                    && (0.0..=shape.cols() as f64).contains(&cols)
            },
        )
    }

    /// A point, a line, or each ring of a polygon.
    fn project_part(&self, part: &Geometry) -> Result<Vec<Vec<Option<Point>>>, Error> {
        Ok(match part {
            Geometry::Point(point) => vec![self.project(&[*point])?],
            Geometry::Line(line) => vec![self.project(line)?],
            Geometry::Polygon(rings) => {
                rings.iter().map(|ring| self.project(ring)).collect::<Result<_, _>>()?
            }
        })
    }

    /// The map's coordinates of each vertex, where it has any.
    fn project(&self, vertices: &[Point]) -> Result<Vec<Option<Point>>, Error> {
        let mut points = Vec::new();
        for &given @ Point { x, y } in vertices {
            let vertex = if self.is_swapped { Point::new(y, x) } else { given };
            let point = match (&self.source, &self.locator) {
                (_, None) => Some(vertex),
                (Some(source), Some(locator)) => {
                    source.convert(vertex).and_then(|at| locator.project(at))
                }
                (None, Some(locator)) if is_lon_lat(vertex) => locator.project(vertex),
                (None, Some(locator)) if is_lon_lat(Point::new(y, x)) => {
                    return Err(locator.outside(vertex));
                }
                (None, Some(locator)) => {
                    return Err(locator.outside(vertex).with_mend(
                        "name its CRS in a crs member, or convert it with \
                         ogr2ogr -s_srs EPSG:N -t_srs EPSG:4326",
                    ));
                }
            };
            push(&mut points, point)?;
        }
        Ok(points)
    }

    fn shifts(&self) -> impl Iterator<Item = f64> {
        [0.0].into_iter().chain(self.locator.iter().flat_map(|locator| locator.shifts().skip(1)))
    }

    fn offset(&self, point: Point) -> Offset {
        let Offset { rows, cols } = self.map.offset_of(point);
        // So far out, a vertex still gives its edges' directions, and no product overflows.
        let bounded = |cells: f64| if cells.is_nan() { 1e100 } else { cells.clamp(-1e100, 1e100) };
        let [rows, cols] =
            [rows, cols].map(|cells| (bounded(cells) * PARTS_OF_A_CELL).round() / PARTS_OF_A_CELL);
        Offset { rows, cols }
    }
}
