//! Decodes a source as a map, a layer, places or queries.

use std::path::Path;

use grid_core::Monitor;
use grid_io::{Layer, Map, Queries, Reader};

use crate::{Options, Result, Set, Source};

impl Source {
    /// Decodes it as the main layer, which the options for reading describe.
    pub fn read_map(self, options: &Options, monitor: &Monitor) -> Result<Layer> {
        let reader = (reader(options, monitor).invert(options.invert))
            .set(options.format, Reader::format)
            .set(options.bounds, Reader::bounds)
            .set(options.band, Reader::band)
            .set(options.nodata, Reader::nodata)
            .set(options.skip_rows, Reader::skip_rows)
            .set(options.empty, Reader::empty)
            .set(options.unknown, Reader::unknown);
        Ok(options.legend.iter().cloned().fold(reader, Reader::legend).read(self)?)
    }

    pub(crate) fn name(&self) -> &Path {
        match self {
            Self::File(path) => path,
            Self::Stream { name, .. } => name.as_ref(),
            Self::Layer(layer) => layer.name(),
        }
    }

    pub(crate) fn read_queries(self, map: &Map) -> Result<Queries> {
        Ok(Queries::read(self, map)?)
    }
}

impl From<Source> for grid_io::Source {
    fn from(source: Source) -> Self {
        match source {
            Source::File(path) => Self::File(path),
            Source::Stream { name, bytes } => Self::Stream { name, bytes },
            Source::Layer(layer) => Self::Layer(layer),
        }
    }
}

/// A reader with the options that hold for every layer.
pub(crate) fn reader(options: &Options, monitor: &Monitor) -> Reader {
    Reader::new().monitor(monitor.clone()).set(options.max_cells, Reader::max_cells)
}
