//! From a request's sources to a map, its ends and its tables.

use std::path::PathBuf;

use grid_core::{Monitor, Stage};
use grid_io::{
    CostTable, Format, GradeTable, Layer, Map, MapBuilder, PlaceSet, Purpose, Unit, ValueList,
};
use grid_paths::SlopeCost;

use crate::doubts::doubts;
use crate::job::{Warnings, timed};
use crate::questions::{ArrowMarks, QueryFile};

use crate::{
    Error, Inputs, MapContext, Message, Options, Question, Raster, Request, Result, Set, SlopeRule,
    Source, Table, Timings,
};

const METRES_PER_FOOT: f64 = 0.3048;

/// All that a request's files hold.
pub(crate) struct Loaded {
    pub(crate) map: Map,
    pub(crate) context: MapContext,
    /// Empty unless the question is of arrows.
    pub(crate) arrow_marks: ArrowMarks,
    pub(crate) slope_cost: Option<SlopeCost>,
    pub(crate) queries: Option<QueryFile>,
    pub(crate) names_hazards: bool,
    /// Every file that was opened.
    pub(crate) files: Vec<PathBuf>,
    pub(crate) timings: Timings,
}

pub(crate) fn load(
    request: Request,
    monitor: &Monitor,
    warnings: &mut Warnings<'_>,
) -> Result<Loaded> {
    let (has_slopes, has_goal) = (request.has_slopes(), request.has_goal());
    let Request { question, map, mut inputs, ref options, rasters } = request;
    let (starts, goals, queries) =
        (inputs.start_places.take(), inputs.goal_places.take(), inputs.queries.take());
    let names_hazards = options.hazard_values.is_some() || !inputs.hazards.is_empty();
    let mut timings = Timings::default();

    let main = timed(&mut timings.read, || map.read_map(options, monitor))?;
    let (name, purpose) = (main.name().to_owned(), purpose(question, &main, &inputs));
    let has_goal = has_goal || main.goal().is_some() || options.pairs.is_some();
    let arrow_marks = match question {
        Question::Arrows => ArrowMarks::of(&main, options, &rasters)?,
        _ => ArrowMarks::default(),
    };
    let builder =
        Map::builder(main).purpose(purpose).values_as_heights(has_slopes && inputs.dem.is_none());
    let builder = timed(&mut timings.read, || describe(builder, inputs, options, monitor))?;
    monitor.report(Stage::Measuring, 0, 1)?;
    let map = timed(&mut timings.solve, || builder.build())?;
    if map.terrain().ground().is_some() {
        let ground = "this raster in degrees is measured on the ground, and that";
        options.check_ground(
            ground,
            "reproject it (gdalwarp -t_srs), or give --cell-size W,H in metres",
        )?;
    }

    map.warnings().iter().for_each(|warning| warnings.add(warning));
    let infers_hazards = purpose == Purpose::Hazards && !names_hazards;
    doubts(&map, &name, infers_hazards, options).for_each(|doubt| warnings.add(doubt));
    if rasters.contains(&Raster::Corridor) && !has_goal {
        let corner = map.goal();
        warnings.add(Message::new(format!(
            "no goal was given, so the corridor runs to the corner {corner}; give --to ROW,COL"
        )));
    }

    let mut files = map.files().to_vec();
    let mut places = |source, values: &Option<ValueList>, no_costs| -> Result<_> {
        let read = || read_places(source, values.as_ref(), no_costs, &map);
        let places = timed(&mut timings.read, read)?;
        for places in places.iter() {
            places.warnings().iter().for_each(|warning| warnings.add(warning));
            files.extend_from_slice(places.files());
        }
        Ok(places)
    };
    let starts = places(starts, &options.start_values, options.pairs.map(|_| "--pairs"))?;
    let goals = places(goals, &options.goal_values, Some("a goal"))?;
    let context = MapContext::new(name, &map, options)?.with_places(starts, goals);
    let slope_cost =
        options.slope_cost.as_ref().map(|rule| slope_cost(rule, map.unit(), &mut files, warnings));
    let slope_cost = slope_cost.transpose()?;
    let queries = queries.map(|it| QueryFile::read(it, &map, options, warnings)).transpose()?;
    Ok(Loaded { map, context, arrow_marks, slope_cost, queries, names_hazards, files, timings })
}

/// What `question` uses the values of `main` for.
fn purpose(question: Question, main: &Layer, inputs: &Inputs) -> Purpose {
    match question {
        // With rates from elsewhere, an image keeps its obstacles.
        Question::Cheapest if inputs.costs.is_some() && main.format() == Format::Image => {
            Purpose::Hazards
        }
        Question::Cheapest => Purpose::Rates,
        Question::Safest | Question::Route | Question::Tradeoff | Question::Field => {
            Purpose::Hazards
        }
        Question::Walk => Purpose::Damage,
        Question::Arrows => Purpose::Arrows,
        Question::Bottleneck => Purpose::Heights,
        Question::Info => Purpose::Info,
    }
}

/// Reads the other layers, and says what all their values mean.
fn describe(
    mut builder: MapBuilder,
    inputs: Inputs,
    options: &Options,
    monitor: &Monitor,
) -> Result<MapBuilder> {
    builder = inputs.walls.into_iter().fold(builder, MapBuilder::walls);
    builder = inputs.hazards.into_iter().fold(builder, MapBuilder::hazards);
    let table = inputs.cost_table.map(|table| match table {
        Table::File(path) => CostTable::read(path),
        Table::Given(table) => Ok(table),
    });
    Ok(builder
        .set(inputs.costs, MapBuilder::costs)
        .set(inputs.dem, MapBuilder::dem)
        .set(options.costs_nodata, MapBuilder::costs_nodata)
        .set(options.dem_nodata, MapBuilder::dem_nodata)
        .set(options.max_cells, MapBuilder::max_cells)
        .monitor(monitor.clone())
        .values_as_numbers(options.start_values.is_some() || options.goal_values.is_some())
        .ground(options.ground)
        .set(table.transpose()?, MapBuilder::cost_table)
        .set(options.wall_values.clone(), MapBuilder::wall_values)
        .set(options.hazard_values.clone(), MapBuilder::hazard_values)
        .set(options.obstacles, MapBuilder::obstacles)
        .set(options.cell_size, MapBuilder::cell_size)
        .set(options.border, MapBuilder::border)
        .set(options.crs.clone(), MapBuilder::crs)
        .read_files()?)
}

/// The places of one end. `no_costs` names what forbids them to have starting costs, if anything.
fn read_places(
    source: Option<Source>,
    values: Option<&ValueList>,
    no_costs: Option<&str>,
    map: &Map,
) -> Result<Option<PlaceSet>> {
    let Some(source) = source else {
        return Ok(values.map(|list| PlaceSet::from_values(list, map)).transpose()?);
    };
    let name = source.name().to_owned();
    let places = PlaceSet::read(source, map)?;
    match no_costs.filter(|_| places.has_costs()) {
        None => Ok(Some(places)),
        Some(what) => {
            let cause =
                format!("`cost` is what a start has already cost, and {what} can have none");
            Err(Error::in_file(&name, format!("{cause}; remove or rename it")))
        }
    }
}

fn slope_cost(
    rule: &SlopeRule,
    unit: Unit,
    files: &mut Vec<PathBuf>,
    warnings: &mut Warnings<'_>,
) -> Result<SlopeCost> {
    let cost = match rule {
        SlopeRule::Length => SlopeCost::length(),
        SlopeRule::Tobler => SlopeCost::tobler(),
        SlopeRule::Grass => SlopeCost::grass(),
        SlopeRule::Table(Table::Given(rows)) => SlopeCost::table(rows.iter().copied())?,
        SlopeRule::Table(Table::File(path)) => {
            let table = GradeTable::read(path)?;
            table.warnings().iter().for_each(|warning| warnings.add(warning));
            files.push(path.clone());
            SlopeCost::table(table.rows().iter().copied())?
        }
    };
    Ok(cost.metres_per_unit(if unit == Unit::Feet { METRES_PER_FOOT } else { 1.0 }))
}
