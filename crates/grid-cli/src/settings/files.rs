//! The files to write, checked before the long work.

use std::path::PathBuf;

use grid_io::{Destination, OutputFormat, Outputs, Picture, Plot, RasterWriter, RouteWriter};

use crate::flags::{Command, Flags, Options};
use crate::{Failure, Result};

#[derive(Debug)]
pub(crate) struct Files {
    /// Those of `-o`.
    pub(crate) output: Vec<Destination>,
    pub(crate) nearest: Option<Destination>,
    pub(crate) repaired: Option<Destination>,
    pub(crate) surface: Option<Destination>,
    pub(crate) allocation: Option<Destination>,
    pub(crate) corridor: Option<Destination>,
}

impl Files {
    pub(super) fn claim(flags: &Flags, guard: &mut Outputs) -> Result<Self> {
        let Options { map, route, field, arrows, run, .. } = &flags.options;
        let layers = map.walls.iter().chain(&map.hazards).chain(&map.costs);
        for input in layers.chain([&map.path]).chain(&map.cost_table).chain(&route.queries) {
            guard.protect(input)?;
        }

        let raster_formats = [RasterWriter::FORMATS, Picture::FORMATS].concat();
        let route_formats =
            [Picture::FORMATS, RouteWriter::FORMATS, &[OutputFormat::Json]].concat();
        let formats = match flags.command {
            Command::Field | Command::Info => raster_formats.clone(),
            Command::Tradeoff => [Plot::FORMATS, &route_formats].concat(),
            _ => route_formats,
        };
        let output = run.output.iter().map(|path| guard.claim(path, &formats));
        let output = output.collect::<Result<_, _>>()?;
        let mut raster = |path: &Option<PathBuf>| {
            path.as_ref().map(|path| guard.claim(path, &raster_formats)).transpose()
        };
        let files = Self {
            output,
            nearest: raster(&field.nearest)?,
            repaired: raster(&arrows.repaired)?,
            surface: raster(&route.surface)?,
            allocation: raster(&route.allocation)?,
            corridor: raster(&route.corridor)?,
        };

        if run.compress.is_some() && !files.all().any(|it| it.format() == OutputFormat::GeoTiff) {
            return Err(Failure::new("--compress is for .tif files, and none is to be written"));
        }
        let needs_route = files.output.iter().find(|it| it.format() != OutputFormat::Json);
        let (file, need) = match needs_route {
            Some(file) if run.value_only => (file, "the route; leave --value-only out"),
            Some(file) if flags.is_surface_alone() => {
                (file, "a route, and a surface alone has none; add --to")
            }
            _ => return Ok(files),
        };
        Err(Failure::new(format!("{} needs {need}", file.path().display())))
    }

    fn all(&self) -> impl Iterator<Item = &Destination> {
        let others =
            [&self.nearest, &self.repaired, &self.surface, &self.allocation, &self.corridor];
        self.output.iter().chain(others.into_iter().flatten())
    }
}
