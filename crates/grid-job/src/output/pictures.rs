//! What the picture of each answer and raster shows.
//!
//! A picture borrows what it shows, so each is lent to a closure.

use grid_core::{Cell, Mask, Terrain, ValuesView};
use grid_io::{Georeference, Picture, Unit};

use super::arrows::arrow_at;
use crate::job::Prepared;
use crate::questions::{bottleneck, field};
use crate::set::Set;
use crate::{
    CostMeasure, EndList, Job, MapContext, Nullable, Plan, Question, Raster, Result, Setup,
    Solution, Trip, TripLabel,
};

impl Solution {
    /// Lends `show` the picture of the answer: over the map of `job`, or else the route alone.
    pub(super) fn with_picture<T>(
        &self,
        job: Option<&Job>,
        show: impl FnOnce(Picture<'_>) -> Result<T>,
    ) -> Result<T> {
        let (answer, context) = (&self.answer, &self.context);
        let size = context.georeference().map(Georeference::cell_size).unwrap_or_default();
        let (open, turned) = (Terrain::open(context.shape).with_cell_size(size), self.turned());
        let picture = self.blank_picture(job.map_or(&open, Job::terrain));
        let picture = match job.map(|job| (job, &job.prepared)) {
            None => self.with_clearance_pinch(picture),
            Some((job, Prepared::Plan(plan))) => {
                self.with_clearance_pinch(plan_shade(picture, job, plan)?)
            }
            Some((_, Prepared::Walk(map))) => {
                picture.hazards(false).shade("damage", value_of(map.damage()))
            }
            Some((job, Prepared::Arrows(_))) => self.with_arrows(picture, job, &turned),
            Some((job, Prepared::Bottleneck(map))) => (picture.hazards(false))
                .shade("value", value_of(map.values()))
                .set(answer.route.pinch, |it, cell| {
                    it.pinch(bottleneck::worst(&job.setup.options), cell)
                }),
            Some((_, Prepared::Field(_))) => return show(picture),
            Some((job, Prepared::Info(map))) => {
                // On heights or classes, nearly every cell is a hazard for want of a better word,
                // and painting them would hide the values.
                let are_marks = match &answer.range {
                    Some(Nullable(Some(range))) => {
                        range.iter().all(|end| (0.0..=1.0).contains(end))
                    }
                    _ => true,
                };
                let picture = picture.hazards(job.setup.options.names_hazards() || are_marks);
                // With no shade, a volume is seen through.
                let has_shade = !(are_marks && context.shape.is_volume());
                let values = has_shade.then(|| value_of(map.values()));
                return show(picture.set(values, |it, values| it.shade("value", values)));
            }
        };
        show(
            self.with_routes(picture)
                .set(answer.route.line.as_deref(), Picture::line)
                .caption(&self.caption()),
        )
    }

    pub(super) fn with_raster_picture<T>(
        &self,
        raster: Raster,
        values: ValuesView<'_>,
        job: &Job,
        show: impl FnOnce(Picture<'_>) -> Result<T>,
    ) -> Result<T> {
        let (context, value) = (&self.context, value_of(values));
        let (nothing, turned) = (Mask::empty(context.shape), self.turned());
        let picture = self.blank_picture(job.terrain());
        let (cost, per_unit) = cost_scale(&job.setup, values);
        let scaled = move |cell| value(cell) / per_unit;
        let index = move |cell| Some(value(cell)).filter(|&at| at >= 0.0).map(|at| at as usize);
        let (starts, way) =
            (&context.starts, if job.setup.options.inbound { "to" } else { "from" });
        let over_relief = |picture| Picture::set(picture, heights(job), |it, at| it.relief("", at));
        show(match raster {
            Raster::Distances => {
                let quantity = field::quantity(&job.setup).to_lowercase();
                let (label, per_unit) = match job.setup.options.squared {
                    true => (format!("{quantity} ({})", field::unit(&job.setup)), 1.0),
                    false => length_scale(context, &quantity),
                };
                let picture = picture
                    .infinite("no hazard in reach")
                    .shade(&label, move |cell| value(cell) / per_unit);
                match job.setup.options.signed {
                    true => picture.signed(true).hazards(false).walls("", &nothing),
                    false => picture.set(
                        job.setup.options.labels.then_some(job.terrain().hazards()),
                        |it, background| it.walls("background", background),
                    ),
                }
            }
            Raster::Nearest => {
                let hazard = move |index| context.shape.cell_at(index).to_string();
                picture
                    .title("The nearest hazard")
                    .infinite("none")
                    .categories("hazard", index, hazard)
            }
            Raster::Repaired => self
                .with_routes(self.with_arrows(picture, job, &turned))
                .title("The repaired arrows"),
            Raster::Surface => over_relief(self.with_starts(picture, &[]))
                .title(&format!("The least cost {way} a start"))
                .infinite("out of reach")
                .shade(&cost, scaled)
                .contours(true),
            Raster::Allocation => {
                let holds_ids = starts.raster_ids().is_some();
                let name = move |owner: usize| {
                    if holds_ids { owner.to_string() } else { starts.id(owner).to_string() }
                };
                let picture =
                    over_relief(self.with_starts(picture, &[])).title("The cheapest start");
                picture.infinite("out of reach").categories("start", index, name)
            }
            Raster::Corridor => {
                let (picture, label) = match self.answer.links {
                    Some(_) => (self.with_routes(picture), format!("extra {cost}")),
                    None => (
                        self.with_ends(picture)
                            .title("The cost of the best route through each cell"),
                        cost,
                    ),
                };
                let picture = over_relief(picture);
                picture.infinite("out of reach").corridor(&label, scaled)
            }
        })
    }

    /// The walls and hazards, under the headline and the map's name.
    fn blank_picture<'a>(&'a self, terrain: &'a Terrain) -> Picture<'a> {
        let context = &self.context;
        let picture = (Picture::new(terrain).georeference(context.georeference()))
            .set(self.ground(), Picture::ground)
            .set(context.is_gis().then_some(context.unit), Picture::scale_bar);
        picture.title(&context.for_picture(&self.headline)).caption(&context.short_name())
    }

    fn with_routes<'a>(&'a self, picture: Picture<'a>) -> Picture<'a> {
        let (route, context) = (&self.answer.route, &self.context);
        let alternatives = self.answer.front.as_ref().map(|front| {
            front
                .iter()
                .filter_map(|it| Some((it.corners()?, it.clearance.unwrap_or(f64::INFINITY))))
        });
        let picture = (picture.set(route.cells.as_deref(), Picture::route))
            .set(route.waypoints.as_deref(), Picture::waypoints)
            .set(alternatives, |it, routes| {
                it.alternatives(&context.label("route's clearance"), routes)
            });
        let picture =
            self.trips.iter().flatten().fold(picture, |picture, Trip { label, route }| {
                let name = match label {
                    TripLabel::Query(name) => name.to_string(),
                    TripLabel::Pair(..) => String::new(),
                };
                (picture.set(route.corners(), |picture, cells| picture.and_route(&name, cells)))
                    .set(route.line.as_deref(), Picture::line)
            });
        let has_places = context.starts.places().or(context.goals.places()).is_some();
        // Queries have ends of their own.
        if self.trips.is_some() && self.answer.from_ids.is_none() {
            picture
        } else if let Some(cells) = route.cells.as_deref().filter(|_| has_places) {
            // The route's own ends show where it leaves one place and meets the other.
            self.with_ends(picture).route(cells)
        } else {
            self.with_ends(picture)
        }
    }

    fn with_ends<'a>(&'a self, picture: Picture<'a>) -> Picture<'a> {
        let goals = &self.context.goals;
        match goals {
            EndList::Cells(cells) | EndList::Points(cells) => self.with_starts(picture, cells),
            EndList::Places(_) => {
                with_places(self.with_starts(picture, &[]), goals, Picture::goal_place)
            }
        }
    }

    /// Marks the starts, and the `goals` that are single cells.
    fn with_starts<'a>(&'a self, picture: Picture<'a>, goals: &'a [Cell]) -> Picture<'a> {
        match &self.context.starts {
            EndList::Cells(cells) | EndList::Points(cells) if self.answer.from_ids.is_none() => {
                picture.ends(cells, goals)
            }
            starts => with_places(picture.ends(&[], goals), starts, Picture::start_place),
        }
    }

    fn with_clearance_pinch<'a>(&self, picture: Picture<'a>) -> Picture<'a> {
        let clearance = self.answer.route.clearance.or(self.answer.best_clearance);
        picture.set(self.answer.route.pinch.zip(clearance), |picture, (cell, clearance)| {
            let label = format!("pinch, {}", self.context.length(clearance));
            picture.pinch(&self.context.for_picture(&label), cell)
        })
    }

    fn with_arrows<'a>(
        &'a self,
        picture: Picture<'a>,
        job: &'a Job,
        turned: &'a [Cell],
    ) -> Picture<'a> {
        let picture = picture.hazards(false).highlight("turned", turned);
        picture.labels(|cell| arrow_at(job, cell, &self.answer).into())
    }

    fn turned(&self) -> Vec<Cell> {
        self.answer.edits.iter().flatten().map(|edit| edit.cell).collect()
    }
}

/// What a scale of `costs` is called, and how much cost its unit is. Times take a unit that suits them.
fn cost_scale(setup: &Setup, costs: ValuesView<'_>) -> (String, f64) {
    let rows = costs.downcast::<f64>().into_iter().flat_map(|grid| grid.rows());
    let most = rows.flatten().copied().filter(|it| it.is_finite()).fold(0.0, f64::max);
    match (setup.measure, most) {
        (CostMeasure::Seconds, 18_000.0..) => ("time (h)".into(), 3600.0),
        (CostMeasure::Seconds, 300.0..) => ("time (min)".into(), 60.0),
        (CostMeasure::Length | CostMeasure::SurfaceLength, _) => {
            length_scale(&setup.context, "length")
        }
        _ => (setup.measure.label(&setup.context), 1.0),
    }
}

/// The same of lengths, which are in kilometres on a map that is many of those across.
fn length_scale(context: &MapContext, quantity: &str) -> (String, f64) {
    let width = context
        .georeference()
        .map_or(0.0, |it| it.cell_size().width() * context.shape.cols() as f64);
    match context.unit {
        Unit::Metres if width > 1e5 => (format!("{quantity} (km)"), 1e3),
        _ => (context.label(quantity), 1.0),
    }
}

fn with_places<'a>(
    picture: Picture<'a>,
    list: &'a EndList,
    add: fn(Picture<'a>, &str, Vec<Cell>) -> Picture<'a>,
) -> Picture<'a> {
    (0..list.len()).fold(picture, |picture, at| {
        add(picture, &list.id(at).to_string(), list.cells(at).collect())
    })
}

fn value_of(values: ValuesView<'_>) -> impl Fn(Cell) -> f64 + Copy {
    move |cell| values.get(cell).unwrap_or(f64::NAN)
}

/// Shades by clearance, or by the rates or the heights where those decide the route.
fn plan_shade<'a>(picture: Picture<'a>, job: &'a Job, plan: &'a Plan) -> Result<Picture<'a>> {
    let (rates, is_level) = (job.terrain().rates(), job.terrain().heights().is_none());
    let picture =
        picture.set(heights(job), |it, at| it.relief(&job.setup.context.label("height"), at));
    if ((rates.is_none() && is_level) || job.setup.question == Question::Safest)
        && plan.has_hazards()
        // A section would hide most of what a route goes round.
        && !job.terrain().shape().is_volume()
    {
        let field = plan.planner.field()?;
        let (label, per_unit) = length_scale(&job.setup.context, "clearance");
        let clearance = move |cell| field.get(cell).unwrap_or(f64::NAN) / per_unit;
        return Ok(picture.infinite("no hazard in reach").shade(&label, clearance));
    }
    Ok(picture.set(rates, |picture, rates| picture.shade("rate", value_of(rates.view()))))
}

/// Each cell's height in the map's unit, if there are slopes.
fn heights(job: &Job) -> Option<impl Fn(Cell) -> f64> {
    let (heights, scale) =
        (job.terrain().heights()?, job.setup.options.height_scale.unwrap_or(1.0));
    Some(move |cell| scale * heights.get(cell).unwrap_or(f64::NAN))
}
