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
//! All are on by default, and none needs a C compiler or a system library.
//!
//! | Feature | Adds |
//! |---|---|
//! | `text` | Reading delimited text, character grids and JSON |
//! | `npy` | Reading NumPy arrays |
//! | `image` | Reading PNG, JPEG, PBM, PGM and BMP |
//! | `ros` | Reading ROS maps, and `image` |
//! | `movingai` | Reading the maps of the Moving AI benchmarks |
//! | `gis` | GeoTIFF, ASCII rasters and GeoJSON, in and out, and coordinate reference systems |
//! | `picture` | Drawing maps as PNG, and plots as SVG |

mod error;
mod geo;
mod map;
#[cfg(feature = "picture")]
mod picture;
#[cfg_attr(
    not(feature = "text"),
    allow(dead_code, unused_imports, reason = "the formats share parts")
)]
mod read;
mod sample;
#[cfg(feature = "gis")]
mod tiff;
#[cfg_attr(not(feature = "gis"), expect(dead_code, reason = "some options serve only GIS formats"))]
mod write;

pub use error::{Cause, Error, Place, Warning};
pub use geo::{Crs, Extent, Georeference, Point, Unit};
pub use grid_core::{
    Border, Cell, CellSize, Charge, Error as CoreError, Grid, GridView, Ground, Mask, Message,
    Metric, Monitor, Moves, Number, Progress, Shape, Stage, Terrain, Values, ValuesView,
};
pub use map::{CostTable, Map, MapBuilder, Obstacles, PlaceId, PlaceSet, Purpose, ValueList};
#[cfg(feature = "picture")]
pub use picture::{Picture, Plot, Profile};
pub use read::{
    Format, GradeTable, Layer, Legend, Nodata, Queries, Query, Reader, Source, Unknown,
};
pub use write::{
    Compression, Destination, Figure, OutputFormat, Outputs, RasterWriter, RouteWriter,
};
