//! What a question is given beside its map's cells, and the parts that all its answers share.

use std::sync::Arc;

use grid_core::internal::reserve;
use grid_core::{Cell, Charge, Metric};
use grid_paths::{NoRoute, SlopeCost};

use crate::numbers::told_apart;
use crate::observer::Warnings;
use crate::{
    Answer, CostMeasure, Detail, EndList, MapContext, Observer, Options, Pairs, Question, Raster,
    Result, RouteFields, Solution,
};

/// A question with all its terms settled.
#[derive(Clone, Debug)]
pub struct Setup {
    /// What is asked.
    pub question: Question,
    /// As they were given, but for the layers, which the map has taken.
    pub options: Arc<Options>,
    /// The map's name, unit, coordinates and ends.
    pub context: MapContext,
    /// What a cost is.
    pub measure: CostMeasure,
    /// What every answer has: the metric, moves and unit, and the warnings so far.
    pub terms: Answer,
    /// How much of the routes of all pairs a solution keeps. A front may lower it before it solves.
    pub detail: Detail,
    /// How clearance is measured, whether or not the question involves it.
    pub(crate) metric: Metric,
    pub(crate) charge: Charge,
    pub(crate) slope_cost: Option<SlopeCost>,
    pub(crate) rasters: Vec<Raster>,
    pub(crate) is_surface_alone: bool,
    /// With `snap`, how far each start was moved, and each goal.
    pub(crate) distances_moved: [Arc<[f64]>; 2],
    pub(crate) observer: Observer,
}

impl Setup {
    /// The starts and the goals of `pairs`.
    pub(crate) fn paired(&self) -> [&EndList; 2] {
        let starts = &self.context.starts;
        [starts, if self.options.has_goal() { &self.context.goals } else { starts }]
    }

    /// How many costs the answer's matrix has, if it has one.
    pub fn pair_count(&self) -> Option<usize> {
        let [starts, goals] = self.paired().map(EndList::len);
        (self.options.pairs == Some(Pairs::All)).then_some(starts.saturating_mul(goals))
    }

    pub(crate) fn wants(&self, raster: Raster) -> bool {
        self.rasters.contains(&raster)
    }

    /// Gives what `solve` finds the warnings so far, and those that it adds.
    pub(crate) fn with_warnings(
        &self,
        solve: impl FnOnce(&mut Warnings<'_>) -> Result<Solution>,
    ) -> Result<Solution> {
        let mut warnings = Warnings { observer: &self.observer, all: self.terms.warnings.clone() };
        let mut solution = solve(&mut warnings)?;
        solution.answer.warnings = warnings.all;
        Ok(solution)
    }

    /// An answer that has a route, and nothing yet but the terms.
    pub(crate) fn found(&self) -> Answer {
        self.terms.clone().found()
    }

    /// A solution with no rasters yet.
    pub(crate) fn solution(&self, answer: Answer, headline: String) -> Solution {
        Solution::new(self.question, answer, headline, self.context.clone())
    }

    pub(crate) fn no_route(&self, reason: NoRoute) -> Solution {
        let headline = format!("No route: {}", self.cause(&reason));
        let solution = self.solution(self.terms.clone().no_route(&reason), headline);
        Solution { no_route: Some(reason), ..solution }
    }

    /// Why there is no route, as a clause.
    pub fn cause(&self, reason: &NoRoute) -> String {
        match *reason {
            NoRoute::StartBlocked { .. } => "the start is blocked".into(),
            NoRoute::GoalBlocked { .. } => "the goal is blocked".into(),
            NoRoute::TooNarrow { best_clearance, floor, .. } => {
                let [best, floor] =
                    told_apart([best_clearance, floor]).map(|it| self.context.with_unit(it));
                format!("the best clearance is {best}, and {floor} is needed")
            }
            NoRoute::TooSteep => "every way has a step that is too steep".into(),
            NoRoute::OverBudget => "none is within the cost limit".into(),
            _ => "the goal is walled off from the start".into(),
        }
    }

    /// The fields that every route has.
    pub(crate) fn route_fields(
        &self,
        cells: Vec<Cell>,
        length: f64,
        waypoints: Option<Vec<Cell>>,
    ) -> Result<RouteFields> {
        let mut points = None;
        if let Some(georeference) = self.context.georeference() {
            let (line, points) = (waypoints.as_ref().unwrap_or(&cells), points.insert(Vec::new()));
            reserve(points, line.len())?;
            points.extend(line.iter().map(|&cell| georeference.rounded_centre(cell)));
        }
        let (length, steps) = (Some(length), Some(cells.len().saturating_sub(1)));
        let cells = Some(cells);
        Ok(RouteFields { length, steps, cells, waypoints, points, ..RouteFields::default() })
    }
}
