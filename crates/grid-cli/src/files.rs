//! The files to write, which are checked before the long work.

use grid_io::{Destination, OutputFormat, Outputs};
use grid_job::{Detail, Question, Raster, Request, Spelling, needs_slopes};

use crate::failure::{Failure, Result};
use crate::flags::Flags;

/// The files to write.
#[derive(Debug)]
pub(crate) struct Files {
    /// Those of `-o`.
    pub(crate) output: Vec<Destination>,
    pub(crate) rasters: Vec<(Raster, Destination)>,
    /// Keeps the outputs off the inputs.
    pub(crate) guard: Outputs,
}

impl Files {
    pub(crate) fn claim(flags: &Flags) -> Result<Self> {
        let (mut guard, formats) = (Outputs::new(), flags.request.question.formats());
        flags.inputs.iter().try_for_each(|path| guard.protect(path))?;
        let output = flags.output.iter().map(|path| guard.claim(path, &formats));
        let output = output.collect::<Result<_, _>>()?;
        let mut rasters = Vec::new();
        for (raster, path) in &flags.rasters {
            rasters.push((*raster, guard.claim(path, &Raster::formats())?));
        }
        let files = Self { output, rasters, guard };
        files.check(&flags.request).map(|()| files)
    }

    /// The most that one of them shows of each of many routes.
    pub(crate) fn detail(&self) -> Detail {
        self.output.iter().map(|file| Detail::of(file.format())).max().unwrap_or(Detail::Cost)
    }

    fn check(&self, request: &Request) -> Result<()> {
        let (has_queries, has_pairs) =
            (request.options.queries.is_some(), request.options.pairs.is_some());
        for file in &self.output {
            let fault = match file.format() {
                OutputFormat::Json if has_queries => {
                    "the JSON of --queries goes to standard output; use --json"
                }
                OutputFormat::Svg if has_queries || has_pairs => {
                    "an .svg is the profile of one route; for --pairs or --queries, write a .png"
                }
                OutputFormat::Svg
                    if !request.options.has_slopes() && request.question != Question::Tradeoff =>
                {
                    &Spelling::Flags.of(&needs_slopes())
                }
                _ => continue,
            };
            return Err(Failure::new(format!("{}: {fault}", file.path().display())));
        }
        let has_lines =
            |file: &Destination| matches!(file.format(), OutputFormat::GeoJson | OutputFormat::Png);
        if has_pairs && request.options.waypoints && !self.output.iter().any(has_lines) {
            return Err(Failure::new(
                "with --pairs, only a .geojson or a .png shows --waypoints; add one with -o",
            ));
        }
        let mut all = self.output.iter().chain(self.rasters.iter().map(|(_, file)| file));
        if request.options.compress.is_some() && !all.any(|it| it.format() == OutputFormat::GeoTiff)
        {
            return Err(Failure::new("--compress is for .tif files, and none is to be written"));
        }
        let needs_route = self.output.iter().find(|it| it.format() != OutputFormat::Json);
        let (file, need) = match needs_route {
            Some(file) if request.options.value_only => (file, "the route; leave --value-only out"),
            Some(file) if request.is_surface_alone() => {
                (file, "a route, and a surface alone has none; add --to")
            }
            _ => return Ok(()),
        };
        Err(Failure::new(format!("{} needs {need}", file.path().display())))
    }
}
