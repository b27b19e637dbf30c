//! Solutions as files.

mod arrows;
mod pictures;
mod plots;
mod trips;

pub use arrows::{arrow_at, arrow_of, arrow_towards};
use grid_core::internal::setting;
use grid_core::{Ground, Message, ValuesView, message};
use grid_io::{Destination, Georeference, OutputFormat, RasterWriter};

use crate::job::Prepared;
use crate::set::Set;
use crate::{Error, Job, Raster, Result, Solution, Status};

/// Why a route has no plot.
pub fn needs_slopes() -> Message {
    let slopes = message![setting("dem"), " or ", setting("slope_cost")];
    message!["an .svg is the profile of one route over slopes; give ", slopes, ", or write a .png"]
}

impl Solution {
    /// Whether there is anything to put in a file of `format`: a table or a plot needs a route.
    pub fn fills(&self, format: OutputFormat) -> bool {
        self.answer.status != Status::NoRoute
            || matches!(format, OutputFormat::Json | OutputFormat::Png)
    }

    /// Writes the answer, in one of its question's [formats](crate::Question::formats), and gives
    /// the warnings. Without its `job`, a picture shows the route alone.
    pub fn save(&self, file: &Destination, job: Option<&Job>) -> Result<Vec<Message>> {
        match (job.map(|job| (job, &job.prepared)), file.format()) {
            (Some((job, Prepared::Field(_))), _) => {
                return self.save_raster(Raster::Distances, file, job);
            }
            (_, OutputFormat::Png) => self.with_picture(job, |picture| Ok(picture.write(file)?))?,
            (Some((job, Prepared::Info(map))), _) => {
                let numbers = RasterWriter::new(map.values()).nodata(map.nodata());
                return write_numbers(numbers.keep_infinity(true), file, job);
            }
            (_, OutputFormat::Json) => file.write_with(|out| self.answer.write_line(out))?,
            (_, OutputFormat::Svg) => match (self.plot(), self.profile_plot()) {
                (Some(plot), _) => plot.write(file)?,
                (_, Some(profile)) => profile.write(file)?,
                _ => return Err(Error::in_file(file.path(), needs_slopes())),
            },
            _ => return self.save_routes(file, self.context.georeference()),
        }
        Ok(Vec::new())
    }

    /// Writes the routes as a table or as GeoJSON, with the coordinates that `georeference` gives.
    pub fn save_routes(
        &self,
        file: &Destination,
        georeference: Option<&Georeference>,
    ) -> Result<Vec<Message>> {
        if let (Some(lengths), OutputFormat::Csv) = (&self.lengths, file.format()) {
            return trips::write_matrix(&self.answer, lengths, file).map(|()| Vec::new());
        }
        let lack = match self.answer.costs {
            Some(_) => {
                "it needs the routes, and the answer has kept only their costs; ask again, and save at once"
            }
            None => "it needs a route, and the answer has none",
        };
        let lacks_route = || Error::in_file(file.path(), lack);
        let routes = match &self.trips {
            Some(trips) => trips::writer(trips, &self.answer, file.format()),
            None => self.answer.route_writer().ok_or_else(lacks_route)?,
        };
        let routes =
            routes.set(self.ground(), |it, ground| it.wrap(ground.wrap(self.context.shape)));
        Ok(messages(&routes.georeference(georeference).write(file)?))
    }

    /// The map's cells on the ellipsoid, if the answer was measured there.
    fn ground(&self) -> Option<Ground> {
        self.answer.ground.and(self.context.georeference())?.ground().ok()
    }

    /// Writes one of the rasters, as its numbers or as a picture, and gives the warnings.
    pub fn save_raster(
        &self,
        raster: Raster,
        file: &Destination,
        job: &Job,
    ) -> Result<Vec<Message>> {
        let lacking = || Error::in_file(file.path(), "the answer has no such raster");
        let values: ValuesView<'_> = self.raster(raster).ok_or_else(lacking)?.into();
        if file.format() == OutputFormat::Png {
            self.with_raster_picture(raster, values, job, |picture| Ok(picture.write(file)?))?;
            return Ok(Vec::new());
        }
        let numbers = RasterWriter::new(values);
        let numbers = match &job.prepared {
            Prepared::Arrows(arrows) => numbers.nodata(arrows.marks.blank.as_ref()),
            Prepared::Field(_) if values.downcast::<i16>().is_some() => numbers.stored_as::<i32>(),
            _ => numbers,
        };
        write_numbers(numbers, file, job)
    }
}

fn write_numbers(numbers: RasterWriter<'_>, file: &Destination, job: &Job) -> Result<Vec<Message>> {
    let numbers = (numbers.georeference(job.setup.context.georeference()))
        .cell_size(job.terrain().cell_size(), job.setup.context.unit)
        .set(job.setup.options.compress, RasterWriter::compression);
    Ok(messages(&numbers.write(file)?))
}

fn messages(warnings: &[grid_io::Warning]) -> Vec<Message> {
    warnings.iter().map(crate::observer::of_file).collect()
}
