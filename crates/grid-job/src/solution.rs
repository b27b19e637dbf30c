//! All that solving gives.

use grid_core::Values;
use grid_io::{OutputFormat, PlaceId};
use grid_paths::NoRoute;

use crate::{Answer, MapContext, Question, Raster, RouteFields};

/// How much is kept of each of many routes.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub enum Detail {
    /// What the answer has.
    Cost,
    /// Enough for a table.
    Length,
    /// Enough to draw it.
    #[default]
    Whole,
}

impl Detail {
    /// What a file of this `format` shows.
    pub fn of(format: OutputFormat) -> Self {
        match format {
            OutputFormat::Json => Self::Cost,
            OutputFormat::Csv => Self::Length,
            _ => Self::Whole,
        }
    }
}

/// One of many routes. Its fields are all `None` if there is none.
#[derive(Clone, Debug)]
pub struct Trip {
    /// What it is called.
    pub label: TripLabel,
    /// It has no `points`.
    pub route: RouteFields,
}

impl Trip {
    pub(crate) fn new(label: TripLabel, route: RouteFields) -> Self {
        Self { label, route: RouteFields { points: None, ..route } }
    }
}

/// What a [`Trip`] is called.
#[derive(Clone, Debug)]
pub enum TripLabel {
    /// The ids of its start and its goal.
    Pair(PlaceId, PlaceId),
    /// A query's name, or else its position.
    Query(PlaceId),
}

/// A point of a route's profile, in the map's unit.
#[derive(Clone, Copy, Debug, PartialEq, serde::Serialize, serde::Deserialize)]
pub struct Station {
    /// How far along the route it is.
    pub distance: f64,
    /// How high.
    pub height: f64,
}

/// An answer, and what goes with it. It owns its data and has no copy of the map.
#[derive(Debug)]
pub struct Solution {
    /// What was asked.
    pub question: Question,
    /// The fields of the JSON.
    pub answer: Answer,
    /// The answer in one line for a person. It is also the title of a picture.
    pub headline: String,
    /// Where the answer's cells lie.
    pub context: MapContext,
    /// All that the search says of why there is no route.
    pub no_route: Option<NoRoute>,
    /// Those that were asked for and could be made.
    pub rasters: Vec<(Raster, Values)>,
    /// The routes of many pairs or queries, which only files and pictures show.
    pub trips: Option<Vec<Trip>>,
    /// In their place, for a table alone: a length for each of the answer's costs, row by row.
    pub lengths: Option<Vec<f64>>,
    /// The heights along a route over slopes, as they were when it was found.
    pub profile: Option<Vec<Station>>,
}

impl Solution {
    /// A solution with no rasters, as of an answer that was stored.
    pub fn new(question: Question, answer: Answer, headline: String, context: MapContext) -> Self {
        let (no_route, rasters, trips, profile) = (None, Vec::new(), None, None);
        Self {
            question,
            answer,
            headline,
            context,
            no_route,
            rasters,
            trips,
            lengths: None,
            profile,
        }
    }

    /// Adds a route for each of the answer's links, or else for each of its costs, row by row.
    pub fn with_routes_of_pairs(self, routes: Option<Vec<RouteFields>>) -> Self {
        let links = self.answer.links.iter().flatten();
        let linked = links.flat_map(|it| it.from_id.iter().zip(&it.to_id));
        let labels = linked
            .chain(self.answer.pairs())
            .map(|(from, to)| TripLabel::Pair(from.clone(), to.clone()));
        let trips = routes
            .map(|routes| labels.zip(routes).map(|(label, it)| Trip::new(label, it)).collect());
        Self { trips, ..self }
    }

    /// One of the rasters.
    pub fn raster(&self, raster: Raster) -> Option<&Values> {
        self.rasters.iter().find(|(kind, _)| *kind == raster).map(|(_, values)| values)
    }
}
