//! A question about a raster in chunks, as the client asks it.

use std::collections::HashMap;

use grid_core::internal::setting;
use grid_core::{Charge, Corners, Message, Metric, Moves, Position, message};
use grid_paths::chunks;

use super::beyond;
use super::ends::{SurveyedEnds, joined_places};
use super::search::{Search, admitted};
use super::task::{Beyond, Outermost, Scheduler, Task, Work, decode, encode};
use super::tiling::{Axis, ChunkIndex, Tiling};
use super::windows::Windows;
use crate::load::Scope;
use crate::observer::Warnings;
use crate::questions::{field, route};
use crate::{
    EndList, Error, Job, Observer, Question, Request, Result, Setup, Side, Solution, Source, Word,
};

/// A checked request about a raster that is cut into chunks. It holds none of the cells.
#[derive(Debug)]
pub struct ChunkedJob {
    /// Its map has only a shape and a place.
    outline: Job,
    tiling: Tiling,
}

/// What a search finds.
#[derive(Debug)]
pub struct Searched {
    /// It has no rasters.
    pub solution: Solution,
    /// For each chunk, the task that [fills](super::ChunkJob::fill) its part of a raster that is wanted.
    pub fills: Vec<Vec<u8>>,
    /// The highest number that an allocation may hold.
    pub highest_label: i64,
}

fn refusal(what: impl Into<Message>) -> Error {
    Error::invalid(message![
        what.into(),
        " does not work on Dask; leave it out, or compute the arrays first"
    ])
}

impl ChunkedJob {
    /// The layers of `request` that are in chunks need only their outlines. `edges` has the first row
    /// of each row of chunks and then the height, and the columns likewise.
    pub fn open(request: Request, edges: [Vec<usize>; 2], observer: Observer) -> Result<Self> {
        request.check()?;
        let refused = match (request.given().find(|spec| !spec.works_in_chunks), &request.options) {
            _ if request.question == Question::Tradeoff => Some(setting("tradeoff")),
            (Some(spec), _) => Some(setting(spec.keyword)),
            (_, options) if options.metric == Some(Metric::Walking) => {
                Some(setting("metric").to_text("walking"))
            }
            (_, options) => options
                .moves
                .filter(|it| ![Moves::Four, Moves::Eight].contains(it))
                .map(|it| setting("moves").to(it.word())),
        };
        refused.map_or(Ok(()), |option| Err(refusal(option)))?;
        let outline = Job::open_in(Scope::Outline, request, observer)?;
        let (setup, terrain) = (&outline.setup, outline.terrain());

        if setup.question == Question::Field {
            // Options that the transform refuses are an error now, and not in every task.
            outline.transform().check(terrain.hazards())?;
        }
        let has_cracks =
            matches!(setup.question, Question::Safest | Question::Route | Question::Cheapest)
                && (setup.charge, setup.terms.moves, setup.options.corners())
                    == (Charge::Mean, Some(Moves::Eight), Corners::Avoid);
        let ([rows, cols], wrap) =
            (edges, terrain.ground().map(|it| it.wrap(setup.context.shape)).unwrap_or_default());
        let rows = Axis { edges: rows, wraps: wrap.rows > 0 };
        let cols = Axis { edges: cols, wraps: wrap.cols > 0 };
        Ok(Self { tiling: Tiling { rows, cols, halo: has_cracks.into() }, outline })
    }

    /// The job whose map is the raster's outline.
    pub fn outline(&self) -> &Job {
        &self.outline
    }

    fn task(&self, index: ChunkIndex, beyond: Option<Beyond>, work: Work) -> Vec<u8> {
        encode(&Task { window: self.tiling.window(index), whole: self.tiling.size(), beyond, work })
    }

    /// The first pass of a field: a task for each chunk, row by row.
    pub fn first_pass(&self) -> Vec<(ChunkIndex, Vec<u8>)> {
        self.tiling
            .indices()
            .map(|index| (index, self.task(index, None, Work::Outermost)))
            .collect()
    }

    /// The second: the tasks that [fill](super::ChunkJob::fill) each chunk, from the `replies` to the
    /// first, and the hazards `outside` the map.
    pub fn second_pass(&self, replies: &[Vec<u8>], outside: &[Position]) -> Result<Vec<Vec<u8>>> {
        let tasks = self.tiling.indices().zip(self.beyond(replies, outside)?);
        Ok(tasks.map(|(index, beyond)| self.task(index, Some(beyond), Work::Measure)).collect())
    }

    fn beyond(&self, replies: &[Vec<u8>], outside: &[Position]) -> Result<Vec<Beyond>> {
        if let Some(ground) = self.outline.terrain().ground() {
            let rims = replies.iter().map(|it| decode(it)).collect::<Result<_>>()?;
            let (shape, border) =
                (self.outline.setup.context.shape, self.outline.terrain().border());
            return beyond::find_on_ground(ground, shape, border, rims, outside);
        }
        let outermost = replies.iter().map(|it| decode(it)).collect::<Result<Vec<Outermost>>>()?;
        let transform = field::transform(&self.outline.setup, self.outline.terrain());
        beyond::find(&transform, &self.tiling, &outermost, outside)
    }

    /// Answers any question but `field`. The hazards `outside` the map count if it measures clearance.
    pub fn search(&self, outside: &[Position], scheduler: &mut dyn Scheduler) -> Result<Searched> {
        let mut setup = self.outline.setup.clone();
        if setup.is_surface_alone {
            setup.context.goals = Vec::new().into();
        }
        let first_pass = setup.terms.metric.map(|_| scheduler.run("outermost", self.first_pass()));
        let beyond = first_pass.map(|replies| self.beyond(&replies?, outside)).transpose()?;
        let (windows, starts, goals) = self.survey(&mut setup, beyond, scheduler)?;
        let mut fills = Vec::new();
        let solution = setup.with_warnings(|warnings| {
            if starts.is_blocked() || goals.is_blocked() {
                return Ok(setup.no_route(chunks::blocked(starts.is_blocked())));
            }
            warn_of_ends(&setup, [&starts, &goals], warnings);
            let mut search = Search {
                setup: &setup,
                windows: &windows,
                starts: &starts,
                goals: &goals,
                scheduler,
            };
            if !setup.is_surface_alone {
                return search.solve();
            }
            fills = search.fills()?.iter().map(encode).collect();
            Ok(route::surface_alone(&setup))
        })?;
        let highest_label = starts.sources.iter().map(|source| source.label).max().unwrap_or(0);
        Ok(Searched { solution, fills, highest_label })
    }

    /// Reads every chunk once, and gives `setup` the places and the warnings that depend on the cells.
    fn survey(
        &self,
        setup: &mut Setup,
        beyond: Option<Vec<Beyond>>,
        scheduler: &mut dyn Scheduler,
    ) -> Result<(Windows<'_>, SurveyedEnds, SurveyedEnds)> {
        let (tiling, context) = (&self.tiling, &mut setup.context);
        let mut ends = vec![Vec::new(); tiling.indices().count()];
        for cell in context.starts.all_cells().chain(context.goals.all_cells()) {
            ends[tiling.number(tiling.chunk_of(cell))].push(cell);
        }
        let (windows, mut surveys) = Windows::survey(tiling, beyond, &ends, scheduler)?;
        let facts = surveys.iter().flat_map(|survey| survey.ends.iter().copied());
        let mut facts = HashMap::from_iter(ends.into_iter().flatten().zip(facts));
        // What is said of every chunk holds for the whole.
        let is_common = |text: &&String| surveys.iter().all(|it| it.warnings.contains(text));
        let mut warnings =
            Warnings { observer: &setup.observer, all: std::mem::take(&mut setup.terms.warnings) };
        let common = Vec::from_iter(
            surveys[0]
                .warnings
                .iter()
                .filter(is_common)
                .filter(|it| !warnings.all.contains(it))
                .cloned(),
        );
        warnings.all.extend(common);
        let options = &setup.options;
        let sides = [
            (Side::Start, &options.start_places, &options.start_values),
            (Side::Goal, &options.goal_places, &options.goal_values),
        ];
        for (at, (side, file, values)) in sides.into_iter().enumerate() {
            let name = file.as_ref().map(Source::name).or(values.as_ref().map(|_| &*context.name));
            if let (Some(name), Some(outline)) = (name, self.outline.map()) {
                let parts = surveys.iter_mut().map(|survey| std::mem::take(&mut survey.places[at]));
                let raster =
                    if let Some(Source::Layer(layer)) = file { Some(&**layer) } else { None };
                let places = joined_places(name, raster, outline, tiling, parts, &mut facts)?;
                warnings.add_all(places.warnings());
                *context.ends_mut(side) = EndList::Places(places.into());
            }
        }
        (setup.terms.warnings, setup.measure) = (warnings.all, surveys[0].measure);
        let starts = SurveyedEnds::new(&context.starts, &setup.options.start_costs, &facts);
        Ok((windows, starts, SurveyedEnds::new(&context.goals, &[], &facts)))
    }
}

fn warn_of_ends(setup: &Setup, [starts, goals]: [&SurveyedEnds; 2], warnings: &mut Warnings<'_>) {
    let context = &setup.context;
    let mut all = Vec::new();
    for (side, list, ends) in
        [(Side::Start, &context.starts, starts), (Side::Goal, &context.goals, goals)]
    {
        // Places have a warning of their own.
        let blocked = ends.wholly(|facts| facts.is_blocked).filter(|_| list.places().is_none());
        all.extend(route::left_out(side, list, blocked, "blocked"));
    }
    if let Some(floor) = setup.options.min_clearance.filter(|_| setup.is_surface_alone) {
        all.extend(route::too_near(
            &context.starts,
            starts.wholly(|it| !it.is_blocked && it.width < admitted(floor)),
        ));
    }
    all.into_iter().for_each(|warning| warnings.add(warning));
}
