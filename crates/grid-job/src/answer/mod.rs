//! The answer: the fields of the JSON, and the attributes of Python's.

mod field;
mod status;

use std::io::{self, Write};

pub use field::Nullable;
use field::record;
use grid_core::{Cell, Metric, Moves, Vertex};
use grid_io::{Format, PlaceId, Point, RouteWriter, Unit};
use grid_paths::{Limit, NoRoute};
pub use status::{Reason, Status};

pub(crate) use self::field::Field;
use crate::set::Set;

record! {
    /// An answer to any question. A field that does not apply is `None`, and is not serialised.
    pub struct Answer {
        /// A query's name.
        name: Option<String>,
        /// A query's start.
        from: Option<Cell>,
        /// A query's goal.
        to: Option<Cell>,
        /// How it turned out.
        status: Status,
        /// Why there is no route.
        reason: Option<Reason>,
        /// How clearance was measured.
        metric: Option<Metric>,
        /// The steps that were allowed.
        moves: Option<Moves>,
        /// The unit of every length.
        unit: Option<Unit>,
        /// It is there, and true, if lengths are measured on the ground.
        ground: Option<bool>,

        /// The place that the route starts in.
        from_id: Option<PlaceId>,
        /// The place that it ends in.
        to_id: Option<PlaceId>,
        /// How far the start was snapped.
        start_moved: Option<f64>,
        /// How far the goal was.
        goal_moved: Option<f64>,
        /// Every start, by position.
        from_ids: Option<Vec<PlaceId>>,
        /// Every goal.
        to_ids: Option<Vec<PlaceId>>,
        /// A row for each start, with its least cost to each goal.
        costs: Option<Vec<Vec<f64>>>,
        /// A network, with its cheapest link first.
        links: Option<Vec<Link>>,

        /// The highest clearance that any route has.
        best_clearance: Option<f64>,
        /// What keeps that from being higher, unless it is infinite.
        limited_by: Option<Nullable<Limit>>,
        /// The worst value on the route.
        bottleneck: Option<f64>,
        /// What the walker loses.
        damage: Option<u64>,
        /// Whether at least 1 of the health is left.
        survives: Option<bool>,
        /// The health less the damage.
        health_left: Option<i128>,
        /// How many arrows are turned.
        changes: Option<usize>,
        /// Which, in the route's order.
        edits: Option<Vec<Edit>>,
        /// The route, whose fields are serialised among these.
        #[serde(flatten)]
        route: RouteFields,
        /// The routes of a trade-off, from the cheapest to the safest.
        front: Option<Vec<RouteFields>>,

        /// The map's format.
        format: Option<Format>,
        /// Its depth, if it is a volume.
        slices: Option<usize>,
        /// Its height.
        rows: Option<usize>,
        /// Its width.
        cols: Option<usize>,
        /// The type of its values.
        #[serde(rename = "type")]
        value_type: Option<String>,
        /// The lowest and highest of them.
        range: Option<Nullable<Vec<f64>>>,
        /// A cell's width and height, and in a volume its depth.
        cell_size: Option<Vec<f64>>,
        /// The least x and y, and the greatest.
        extent: Option<Nullable<Vec<f64>>>,
        /// The name of its coordinate reference system.
        crs: Option<Nullable<String>>,
        /// How many cells are walls.
        walls: Option<usize>,
        /// How many are hazards.
        hazards: Option<usize>,
        /// How many have no data.
        nodata: Option<usize>,
        /// What its file left unsaid.
        guesses: Option<Vec<String>>,

        /// In the front's spelling.
        warnings: Vec<String>,
        /// How long it took.
        timings: Option<Timings>,
    }

    /// A route, or as much of one as was asked for.
    pub struct RouteFields {
        /// The lowest in its footprint.
        clearance: Option<f64>,
        /// What was minimised.
        cost: Option<f64>,
        /// How far from the goal it ends, if it may stop short.
        short_by: Option<f64>,
        /// Where it is tightest.
        pinch: Option<Cell>,
        /// The sum of the steps' lengths.
        length: Option<f64>,
        /// The sum of the rises.
        climb: Option<f64>,
        /// The sum of the falls, from 0 up.
        descent: Option<f64>,
        /// The grade of the steepest step, up or down, in percent.
        steepest: Option<f64>,
        /// One less than the cells.
        steps: Option<usize>,
        /// From the start to the goal, both included.
        cells: Option<Vec<Cell>>,
        /// A few of the cells, to join by straight lines.
        waypoints: Option<Vec<Cell>>,
        /// In any direction, the route itself: straight segments, in fractions of a cell.
        line: Option<Vec<Vertex>>,
        /// The line, or the centres of the waypoints or else of the cells, on a georeferenced map.
        points: Option<Vec<Point>>,
    }

    /// Two places that a network joins.
    pub struct Link {
        /// Where its cheaper direction starts.
        from_id: Option<PlaceId>,
        /// Where that ends.
        to_id: Option<PlaceId>,
        /// What it costs.
        cost: f64,
    }

    /// One arrow to turn.
    pub struct Edit {
        /// Where it is.
        cell: Cell,
        /// The code that it has.
        old: i32,
        /// The code that it needs.
        new: i32,
    }

    /// Seconds.
    pub struct Timings {
        /// Decoding the files.
        read: f64,
        /// From their numbers to the answer in memory.
        solve: f64,
        /// Encoding files, which the front counts.
        write: f64,
    }
}

impl Answer {
    /// Writes one line of JSON, in which infinity is `null`.
    pub fn write_line(&self, mut out: impl Write) -> io::Result<()> {
        serde_json::to_writer(&mut out, self)?;
        out.write_all(b"\n")
    }

    /// Whether the user has what they wanted: there is a route if one was sought, and a walker
    /// survives it.
    pub fn is_met(&self) -> bool {
        self.status != Status::NoRoute && self.survives != Some(false)
    }

    /// The route, or those of a front, each with its figures. `None` if there is no route.
    pub fn route_writer(&self) -> Option<RouteWriter<'_>> {
        let routes = [&self.route].into_iter().chain(self.front.iter().flatten());
        let mut writer: Option<RouteWriter<'_>> = None;
        for route in routes {
            let Some(cells) = route.corners() else { continue };
            let begun = writer.map_or_else(|| RouteWriter::new(cells), |it| it.and_route(cells));
            let begun = begun.set(route.line.as_deref(), RouteWriter::line);
            let with_answer = self.route.add_figures(self.add_figures(begun));
            writer = Some(route.add_figures(with_answer).pinch(route.pinch));
        }
        writer
    }

    /// The start and the goal of each of its costs, row by row.
    pub(crate) fn pairs(&self) -> impl Iterator<Item = (&PlaceId, &PlaceId)> {
        let goals = || self.to_ids.iter().flatten();
        self.from_ids.iter().flatten().flat_map(move |from| goals().map(move |to| (from, to)))
    }

    pub(crate) fn found(self) -> Self {
        Self { status: Status::Found, ..self }
    }

    pub(crate) fn no_route(self, no_route: &NoRoute) -> Self {
        let mut answer = Self { status: Status::NoRoute, ..self };
        answer.reason = Some(match *no_route {
            NoRoute::StartBlocked { .. } => Reason::StartBlocked,
            NoRoute::GoalBlocked { .. } => Reason::GoalBlocked,
            NoRoute::TooNarrow { best_clearance, pinch, .. } => {
                (answer.best_clearance, answer.route.pinch) = (Some(best_clearance), Some(pinch));
                Reason::TooNarrow
            }
            NoRoute::TooSteep => Reason::TooSteep,
            NoRoute::OverBudget => Reason::OverBudget,
            _ => Reason::WalledOff,
        });
        answer
    }
}

impl RouteFields {
    /// The waypoints if they were asked for, and otherwise the cells.
    pub fn corners(&self) -> Option<&[Cell]> {
        self.waypoints.as_deref().or(self.cells.as_deref())
    }
}
