//! Files to terrain, and results to files.
//!
//! ```
//! # #[cfg(feature = "text")] {
//! use grid_io::{Cell, Destination, Map, RouteWriter};
//!
//! # let folder = tempfile::tempdir()?;
//! # let (map_csv, route_csv) = (folder.path().join("map.csv"), folder.path().join("route.csv"));
//! std::fs::write(&map_csv, "0;0;1\n0;#;0\n")?;
//! // The same call reads a robot's `map.yaml`, a GeoTIFF or a PNG.
//! let map = Map::open(&map_csv)?;
//! assert!(map.terrain().walls().cells().eq([Cell::new(1, 1)]));
//! assert_eq!(map.terrain().hazards().count(), 2);
//!
//! // A search of `grid-paths` takes the terrain and gives the cells of a route.
//! let route = [Cell::new(0, 0), Cell::new(0, 1)];
//! let destination = Destination::new(&route_csv, RouteWriter::FORMATS)?;
//! RouteWriter::new(&route).georeference(map.georeference()).write(&destination)?;
//! # }
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```
//!
//! A [`Reader`] decodes a file of any [`Format`] into a [`Layer`], and a [`MapBuilder`] makes layers
//! a [`Map`]: a terrain with its coordinates, unit and defaults. [`RasterWriter`] and
//! [`RouteWriter`] write to a [`Destination`], whole or not at all.
//!
//! Bad input is an [`Error`] that names the file, the place, the cause and the mend. What was read,
//! but may not be what was meant, is a [`Warning`].
//!
//! # Features
//!
//! All are on by default, and none needs a system library.
//!
//! | Feature | Adds |
//! |---|---|
//! | `text` | Reading delimited text, character grids and JSON |
//! | `npy` | Reading NumPy arrays |
//! | `image` | Reading PNG, JPEG, PBM, PGM and BMP |
//! | `ros` | Reading ROS maps, and `image` |
//! | `movingai` | Reading the maps of the Moving AI benchmarks |
//! | `gis` | GeoTIFF, ASCII rasters and GeoJSON, in and out; Shapefiles; coordinate reference systems |
//! | `geopackage` | Reading GeoPackages, and `gis`. It alone needs a C compiler, for SQLite |
//! | `picture` | Drawing maps as PNG, and plots as SVG |

#![cfg_attr(
    not(all(feature = "gis", feature = "image", feature = "text")),
    allow(dead_code, unused_imports, unused_variables, reason = "the formats share parts")
)]

mod cursor;
mod error;
mod geo;
mod map;
#[cfg(feature = "picture")]
mod picture;
mod places;
mod raster;
mod read;
mod resample;
mod sample;
#[cfg(feature = "gis")]
mod stored;
#[cfg(feature = "gis")]
mod tiff;
mod vector;
mod write;

pub use error::{Cause, Error, Place, Warning};
pub use geo::crs::system::Crs;
pub use geo::georeference::Georeference;
pub(crate) use geo::placement::Placement;
pub use geo::point::{Extent, Point};
pub use geo::unit::Unit;
pub use grid_core::{
    Border, Cell, CellSize, Charge, Error as CoreError, Grid, GridView, Ground, Mask, Message,
    Metric, Monitor, Moves, Number, Position, Progress, Shape, Stage, Terrain, Values, ValuesView,
    Vertex,
};
pub use map::builder::MapBuilder;
pub use map::built::Map;
pub use map::burn::Burn;
pub use map::recipe::{Obstacles, Purpose, Surroundings};
#[cfg(feature = "picture")]
pub use picture::{Picture, Plot, Profile};
pub use places::id::PlaceId;
pub use places::queries::{Queries, Query};
pub use places::set::PlaceSet;
pub use raster::cost_table::CostTable;
pub use raster::format::Format;
pub use raster::layer::Layer;
pub use raster::value_list::ValueList;
pub use read::grades::GradeTable;
pub use read::legend::Legend;
pub use read::options::{Nodata, Unknown};
pub use read::reader::Reader;
pub use read::source::Source;
pub use vector::features::Features;
pub use write::destination::Destination;
pub use write::format::{Compression, OutputFormat};
pub use write::line::Figure;
pub use write::outputs::Outputs;
pub use write::raster::RasterWriter;
pub use write::route::RouteWriter;
