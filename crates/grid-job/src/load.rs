//! From a request's sources to a map, its ends and its tables.

use std::mem::{replace, take};
use std::path::PathBuf;
use std::sync::Arc;
use std::time::Instant;

use grid_core::internal::setting;
use grid_core::{Metric, Monitor, Position, Shape, Stage, message};
use grid_io::{
    Burn, CostTable, Format, GradeTable, Layer, Map, MapBuilder, PlaceSet, Purpose, Queries,
    Reader, Surroundings, Unit,
};
use grid_paths::SlopeCost;

use crate::doubts::doubts;
use crate::observer::Warnings;
use crate::questions::arrows::ArrowMarks;
use crate::request::BurnOption;
use crate::set::Set;
use crate::{
    EndList, Error, MapContext, Options, Question, Raster, Request, Result, Side, SlopeRule,
    Source, Table, Timings,
};

const METRES_PER_FOOT: f64 = 0.3048;

/// What a map is loaded for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Scope {
    /// One question about all of it.
    Whole,
    /// Edits, and any question of a planner.
    Kept,
    /// What can be said of a raster in chunks without its cells.
    Outline,
    /// One part of such a raster. Only the client places the ends that are cells or points.
    Chunk { origin: Position, whole: Shape, has_places: bool, sees_hazards: bool },
}

/// All that a request's files hold.
pub(crate) struct Loaded {
    pub(crate) map: Map,
    pub(crate) context: MapContext,
    /// Empty unless the question is of arrows.
    pub(crate) arrow_marks: ArrowMarks,
    pub(crate) slope_cost: Option<SlopeCost>,
    pub(crate) queries: Option<Queries>,
    pub(crate) timings: Timings,
}

/// Takes the layers out of `request`, so that none outlives its use.
pub(crate) fn load(
    scope: Scope,
    request: &mut Request,
    warnings: &mut Warnings<'_>,
) -> Result<Loaded> {
    let Request { question, map, options, rasters } = request;
    let (monitor, mut timings) = (&warnings.observer.monitor, Timings::default());
    let source = replace(map, Source::StandardInput);
    let main = timed(&mut timings.read, || read_map(source, options, monitor))?;
    let (name, purpose) = (main.name().to_owned(), purpose(*question, &main, options));
    let cell_size = options.check_dimensions(main.shape(), warnings.observer.spelling);
    let cell_size = cell_size.map_err(|fault| Error::in_file(&name, fault))?;
    let has_goal = options.has_goal() || main.goal().is_some() || options.pairs.is_some();
    let arrow_marks = match question {
        Question::Arrows => ArrowMarks::of(&main, options, rasters)?,
        _ => ArrowMarks::default(),
    };
    let builder = Map::builder(main)
        .set(cell_size, MapBuilder::cell_size)
        .purpose(purpose)
        .surroundings(surroundings(scope, *question, options));
    let builder = if let Scope::Chunk { origin, whole, .. } = scope {
        builder.chunk(origin, whole)
    } else {
        builder
    };
    let builder = timed(&mut timings.read, || describe(builder, options, monitor))?;
    monitor.report(Stage::Measuring, 0, 1)?;
    let map = timed(&mut timings.solve, || builder.build())?;

    warnings.add_all(map.warnings());
    warnings.tell(map.notes());
    options.shortest |=
        *question == Question::Walk && options.health.is_none() && map.asks_fewest_steps();
    let infers_hazards = purpose == Purpose::Hazards && !options.names_hazards();
    doubts(&map, &name, infers_hazards, options).for_each(|doubt| warnings.add(doubt));
    if rasters.contains(&Raster::Corridor) && !has_goal {
        let (corner, goal) = (map.goal(), setting("goal").to_each(["ROW", "COL"]));
        warnings.add(message![
            "no goal was given, so the corridor runs to the corner {corner}; give ",
            goal
        ]);
    }

    let (mut context, mut files) = (MapContext::of(name, &map), map.files().to_vec());
    let reads_places = !matches!(scope, Scope::Outline | Scope::Chunk { has_places: false, .. });
    for side in [Side::Start, Side::Goal].into_iter().filter(|_| reads_places) {
        let places = timed(&mut timings.read, || read_places(side, &map, options))?;
        if let Some(places) = places {
            warnings.add_all(places.warnings());
            warnings.tell(places.notes());
            files.extend_from_slice(places.files());
            *context.ends_mut(side) = EndList::Places(Arc::new(places));
        }
    }
    // Snapping places the ends itself, once there is a planner.
    if !matches!(scope, Scope::Chunk { .. }) && options.snap.is_none() {
        context.set_ends(Side::Start, &options.start)?;
        context.set_ends(Side::Goal, &options.goal)?;
    }
    let slope_cost = slope_cost(options, map.unit(), &mut files, warnings)?;
    let queries = read_queries(options, &map, warnings)?;
    // An answer may be saved later, from another folder.
    context.files =
        files.iter().map(|file| std::path::absolute(file).unwrap_or(file.clone())).collect();
    Ok(Loaded { map, context, arrow_marks, slope_cost, queries, timings })
}

pub(crate) fn timed<T>(seconds: &mut f64, work: impl FnOnce() -> T) -> T {
    let begun = Instant::now();
    let result = work();
    *seconds += begun.elapsed().as_secs_f64();
    result
}

/// Decodes the main layer, which the options for reading describe.
pub fn read_map(source: Source, options: &Options, monitor: &Monitor) -> Result<Layer> {
    let reader = (Reader::new().monitor(monitor.clone()).invert(options.invert))
        .set(options.max_cells, Reader::max_cells)
        .set(options.format, Reader::format)
        .set(options.bounds, Reader::bounds)
        .set(options.band, Reader::band)
        .set(options.slice, Reader::slice)
        .set(options.nodata, Reader::nodata)
        .set(options.skip_rows, Reader::skip_rows)
        .set(options.empty, Reader::empty)
        .set(options.unknown, Reader::unknown);
    Ok(options.legend.iter().cloned().fold(reader, Reader::legend).read(source)?)
}

/// What `question` uses the values of `main` for.
fn purpose(question: Question, main: &Layer, options: &Options) -> Purpose {
    match question {
        // With rates from elsewhere, an image keeps its obstacles.
        Question::Cheapest if options.costs.is_some() && main.format() == Format::Image => {
            Purpose::Hazards
        }
        Question::Cheapest => Purpose::Rates,
        Question::Field if options.labels => Purpose::Labels,
        Question::Safest | Question::Route | Question::Tradeoff | Question::Field => {
            Purpose::Hazards
        }
        Question::Walk => Purpose::Damage,
        Question::Arrows => Purpose::Arrows,
        Question::Bottleneck => Purpose::Heights,
        Question::Info => Purpose::Info,
    }
}

/// What `question` needs from beyond the map's edge.
fn surroundings(scope: Scope, question: Question, options: &Options) -> Surroundings {
    let hazards =
        scope == Scope::Kept || question == Question::Field || options.measures_clearance(question);
    Surroundings {
        hazards,
        walls: options.radius.is_some(),
        open: options.signed,
        is_final: scope != Scope::Kept && options.metric != Some(Metric::Walking),
    }
}

/// Reads the other layers, and says what all their values mean.
fn describe(builder: MapBuilder, options: &mut Options, monitor: &Monitor) -> Result<MapBuilder> {
    let mut builder = builder.values_as_heights(options.has_slopes() && options.dem.is_none());
    builder = take(&mut options.walls).into_iter().fold(builder, MapBuilder::walls);
    builder = take(&mut options.hazards).into_iter().fold(builder, MapBuilder::hazards);
    let read_table = |table| match table {
        Table::File(path) => CostTable::read(path),
        Table::Given(table) => Ok(table),
    };
    for BurnOption { source, rates, table } in take(&mut options.burn) {
        builder = builder.burn(
            source,
            match (rates, table) {
                (Burn::Field(field), Some(table)) => Burn::Classes(field, read_table(table)?),
                (rates, _) => rates,
            },
        );
    }
    let table = options.cost_table.take().map(read_table);
    Ok(builder
        .raw_heights(options.height_scale.is_some())
        .snap_points(options.snap.is_some())
        .set(options.id_field.clone(), MapBuilder::id_field)
        .set(options.costs.take(), MapBuilder::costs)
        .set(options.dem.take(), MapBuilder::dem)
        .set(options.costs_nodata, MapBuilder::costs_nodata)
        .set(options.dem_nodata, MapBuilder::dem_nodata)
        .set(options.max_cells, MapBuilder::max_cells)
        .monitor(monitor.clone())
        .values_as_numbers(options.start_values.is_some() || options.goal_values.is_some())
        .set(options.no_ground.then_some(false).or(options.ground), MapBuilder::ground)
        .set(options.needing_flat_map(), MapBuilder::flat_for)
        .set(table.transpose()?, MapBuilder::cost_table)
        .set(options.wall_values.clone(), MapBuilder::wall_values)
        .set(options.hazard_values.clone(), MapBuilder::hazard_values)
        .set(options.obstacles, MapBuilder::obstacles)
        .set(options.slice, MapBuilder::slice)
        .set(options.border, MapBuilder::border)
        .set(options.crs.clone(), MapBuilder::crs)
        .read_files()?)
}

/// The places of one side, if it is given as places.
fn read_places(side: Side, map: &Map, options: &mut Options) -> Result<Option<PlaceSet>> {
    let (source, values) = match side {
        Side::Start => (options.start_places.take(), &options.start_values),
        Side::Goal => (options.goal_places.take(), &options.goal_values),
    };
    let Some(source) = source else {
        return Ok(values.as_ref().map(|list| PlaceSet::from_values(list, map)).transpose()?);
    };
    let name = source.name().to_owned();
    let places = PlaceSet::read(source, map)?;
    let what = match side {
        Side::Goal if places.has_costs() => message!["a goal"],
        Side::Start if places.has_costs() && options.pairs.is_some() => setting("pairs").into(),
        _ => return Ok(Some(places)),
    };
    let cause = message!["`cost` is what a start has already cost, and ", what, " can have none"];
    Err(Error::in_file(&name, cause.and("; remove or rename it")))
}

fn read_queries(
    options: &mut Options,
    map: &Map,
    warnings: &mut Warnings<'_>,
) -> Result<Option<Queries>> {
    let Some(source) = options.queries.take() else { return Ok(None) };
    let name = source.name().to_owned();
    let queries = Queries::read(source, map)?;
    warnings.add_all(queries.warnings());
    if options.check && !queries.is_scenario() {
        let cause = " needs the published lengths of a Moving AI scenario, and this has none";
        return Err(Error::in_file(&name, message![setting("check"), cause]));
    }
    Ok(Some(queries))
}

fn slope_cost(
    options: &Options,
    unit: Unit,
    files: &mut Vec<PathBuf>,
    warnings: &mut Warnings<'_>,
) -> Result<Option<SlopeCost>> {
    let cost = match &options.slope_cost {
        None => return Ok(None),
        Some(SlopeRule::Length) => SlopeCost::length(),
        Some(SlopeRule::Tobler) => SlopeCost::tobler(),
        Some(SlopeRule::Grass) => SlopeCost::grass(),
        Some(SlopeRule::Table(Table::Given(rows))) => SlopeCost::table(rows.iter().copied())?,
        Some(SlopeRule::Table(Table::File(file))) => {
            let table = GradeTable::read(file.clone())?;
            warnings.add_all(table.warnings());
            files.extend(matches!(file, Source::File(_)).then(|| file.name().into()));
            SlopeCost::table(table.rows().iter().copied())?
        }
    };
    Ok(Some(cost.metres_per_unit(if unit == Unit::Feet { METRES_PER_FOOT } else { 1.0 })))
}
