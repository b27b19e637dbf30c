//! From results to the files that the settings name.

use std::ops::ControlFlow;

use grid_core::{Monitor, Stage};
use grid_io::{Destination, OutputFormat, Picture, RasterWriter, Warning};

use super::{Job, timed};
use crate::Result;
use crate::report::Report;
use crate::settings::Set;
use crate::site::Site;
use crate::terminal::Ticker;

impl<'a> Job<'a> {
    /// Has `files` written with the JSON answer, once it is whole.
    pub(crate) fn keep_answer_in(&mut self, files: impl IntoIterator<Item = &'a Destination>) {
        self.answer_files.extend(files);
    }

    /// Writes a raster to each of `files`, as its numbers or as a picture.
    pub(crate) fn write_raster<'p>(
        &mut self,
        files: impl IntoIterator<Item = &'p Destination>,
        site: &Site,
        numbers: RasterWriter<'_>,
        picture: impl Fn() -> Picture<'p>,
    ) -> Result<()> {
        let numbers = (numbers.georeference(site.georeference()))
            .set(self.settings.run.compress, RasterWriter::compression);
        files.into_iter().try_for_each(|file| {
            self.write(file, |monitor| match file.format() {
                OutputFormat::Png => picture().write(file).map(|()| vec![]),
                _ => numbers.clone().monitor(monitor).write(file),
            })
        })
    }

    /// Writes the files of `-o` for a route, or for the lack of one. A plot is left to the caller.
    pub(crate) fn write_route<'p>(
        &mut self,
        report: &Report<'_>,
        site: &Site,
        picture: impl Fn() -> Result<Picture<'p>>,
    ) -> Result<()> {
        for file in &self.settings.files.output {
            match (file.format(), report.answer.route_writer()) {
                (OutputFormat::Json, _) => self.keep_answer_in([file]),
                (OutputFormat::Png, _) => {
                    let picture = timed(&mut self.timings.write, &picture)?;
                    let picture = picture.title(&report.text.headline).set(
                        report.answer.trace(),
                        |picture, trace| {
                            picture.caption(&format!(
                                "{}, length {}",
                                site.short_name(),
                                site.length(trace.length)
                            ))
                        },
                    );
                    self.write(file, |_| picture.write(file).map(|()| vec![]))?;
                }
                (_, None) => self.skip(file),
                (OutputFormat::Svg, _) => {}
                (_, Some(route)) => {
                    self.write(file, |_| route.georeference(site.georeference()).write(file))?;
                }
            }
        }
        Ok(())
    }

    /// Says that there is nothing to put in `file`, lest an older one be taken for the answer.
    pub(crate) fn skip(&mut self, file: &Destination) {
        self.warn(format_args!("{}: not written, as there is no route", file.path().display()));
    }

    /// Writes one file. The monitor cancels the write on Ctrl-C.
    pub(crate) fn write(
        &mut self,
        file: &Destination,
        write: impl FnOnce(Monitor) -> Result<Vec<Warning>, grid_io::Error>,
    ) -> Result<()> {
        self.show_progress(Stage::Writing, 0.0);
        let (show, interrupted) =
            (self.ticker.as_ref().map(Ticker::listener), self.interrupt.watcher());
        let monitor = Monitor::new(move |progress| {
            show.iter().for_each(|show| show(progress.stage, progress.fraction));
            if interrupted() { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
        });
        let warnings = timed(&mut self.timings.write, || self.interrupt.defer(|| write(monitor)))?;
        warnings.iter().for_each(|warning| self.warn(warning));
        self.written.push(file.path().display().to_string());
        Ok(())
    }
}
