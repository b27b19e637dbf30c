//! Every option, declared once. The flags, the Python keywords, their help and the manual's
//! reference all come from here.
//!
//! An option's comment is its help. The first paragraph must fit a line of `-h`, and `{keyword}`
//! names another option.

use grid_core::{Border, Charge, Metric, Moves, Shape};
use grid_io::{
    Compression, CostTable, Crs, Extent, Format, Legend, Nodata, Obstacles, Unknown, ValueList,
};
use grid_paths::{Codes, Planner};

use super::declare::{Slot, options};
use super::kinds::*;
use super::question::Question::{self, *};
use super::source::{Source, Table};
use super::spec::{Fronts, OptionSpec};
use super::types::{BurnOption, CellSides, End, Pairs, SlopeRule};
use super::value::Value;
use crate::error::Result;
use crate::set::Set;

type Questions = &'static [Question];

const LEAST_COST: Questions = &[Route, Cheapest];
const PLANNED: Questions = &[Safest, Route, Cheapest, Tradeoff];
const STEPPED: Questions = &[Safest, Route, Cheapest, Tradeoff, Walk, Bottleneck];
const ROUTES: Questions = &[Safest, Route, Cheapest, Tradeoff, Walk, Arrows, Bottleneck];
const MEASURED: Questions = &[Safest, Route, Cheapest, Tradeoff, Field];
const BORDERED: Questions = &[Safest, Route, Cheapest, Tradeoff, Field, Info];
const HAZARDOUS: Questions = &[Safest, Route, Cheapest, Tradeoff, Walk, Field, Info];
const RATED: Questions = &[Safest, Route, Cheapest, Tradeoff, Info];
const ALL: Questions = &[Safest, Route, Cheapest, Tradeoff, Walk, Arrows, Bottleneck, Field, Info];

options! {
    "Ends" {
        /// The start [default: S, or the top left]
        ///
        /// A cell of a volume is SLICE,ROW,COL.
        start: Vec<End> = CELLS, ROUTES, flag("from"), in_chunks();
        /// The goal [default: G, or the bottom right]
        goal: Vec<End> = CELLS, ROUTES, flag("to"), in_chunks();
        /// The start, in the map's coordinates
        start_xy where start = POINTS, ROUTES, flag("from-xy"), in_chunks();
        /// The goal, in the map's coordinates
        goal_xy where goal = POINTS, ROUTES, flag("to-xy"), in_chunks();
        /// The start, in longitude and latitude on WGS 84
        start_lonlat where start = LON_LATS, ROUTES, flag("from-lonlat"), in_chunks();
        /// The goal, in longitude and latitude on WGS 84
        goal_lonlat where goal = LON_LATS, ROUTES, flag("to-lonlat"), in_chunks();
        /// What each start has already cost
        start_costs: Vec<f64> = NUMBERS, LEAST_COST, only(Fronts::Python), in_chunks();
        /// If the goal is blocked or out of reach, go as near to it as a route can
        or_nearest: bool = SWITCH, LEAST_COST;
        /// Move an end that is blocked or off the map to an open cell within D
        ///
        /// It moves places of one point too, and ends that are too near a hazard.
        snap: Option<f64> = amount("D"), LEAST_COST;
    }
    "Places" {
        /// Start from places in a raster, table or vector file
        ///
        /// A raster has a place for each value that is not 0. A table has the columns row,col or
        /// x,y or lon,lat, and may have id or name, and the cost that a start has already had.
        start_places: Option<Source> = LAYER, LEAST_COST, flag("from-file"), in_chunks();
        /// Go to places in a raster, table or vector file
        goal_places: Option<Source> = LAYER, LEAST_COST, flag("to-file"), in_chunks();
        /// Start from the map's cells that hold these values
        start_values: Option<ValueList> = VALUE_LIST, LEAST_COST, flag("from-values"), in_chunks();
        /// Go to the map's cells that hold these values
        goal_values: Option<ValueList> = VALUE_LIST, LEAST_COST, flag("to-values"), in_chunks();
        /// The field or column that holds the places' ids
        ///
        /// By default it is `id`, or else the only one that ends in `_id`. Rows or features with one
        /// id are one place. With no id, each is a place that is called by its `name`.
        id_field: Option<String> = FIELD, LEAST_COST, in_chunks();
        /// Join places: all pairs, a tree, or neighbours
        ///
        /// `all` gives the cost from each start to each goal, or with no goal to each other start.
        /// `tree` gives the cheapest network that joins the starts. `adjacent` links the starts whose
        /// zones in an allocation touch, as Linkage Mapper does.
        pairs: Option<Pairs> = choice::<Pairs>("KIND"), LEAST_COST;
    }
    "Slopes" {
        /// Take the heights from another map
        ///
        /// Without it, the other options of slopes make `route` take the map's own values.
        dem: Option<Source> = LAYER, LEAST_COST, in_chunks();
        /// The value of {dem} that means no data
        dem_nodata: Option<f64> = CELL_VALUE, LEAST_COST, needs("dem"), in_chunks();
        /// length, tobler, grass, or a table of grade,factor
        ///
        /// `length`, the default, is the length over the slopes. `tobler` and `grass` (r.walk) are
        /// seconds on foot. In a table, grades are in percent, and those outside it are forbidden.
        slope_cost: Option<SlopeRule> = SLOPE_RULE, LEAST_COST, in_chunks();
        /// Forbid steps that are steeper, up or down
        max_grade: Option<f64> = amount("PERCENT"), LEAST_COST, in_chunks();
        /// Multiply the heights by this, to bring them to the map's unit
        height_scale: Option<f64> = amount("F"), LEAST_COST, in_chunks();
    }
    "Question" {
        /// Give the squares of Euclidean distances
        squared: bool = SWITCH, &[Field], in_chunks();
        /// Make distances negative inside hazards
        signed: bool = SWITCH, &[Field], in_chunks();
        /// Take the values as labels, and measure to the nearest other one
        ///
        /// A cell that is 0 or no-data is background, and has the distance 0.
        labels: bool = SWITCH, &[Field];
        /// Write each cell's nearest hazard as a raster
        ///
        /// A cell holds row * cols + col of the hazard, or -1 if there is none on the map.
        nearest = OUTPUT, &[Field], in_chunks();
        /// The walker survives if at least 1 of this is left
        health: Option<u64> = count::<u64>(), &[Walk], in_chunks();
        /// Take the fewest steps that the walker survives
        shortest: bool = SWITCH, &[Walk];
        /// Which value stands for which arrow
        ///
        /// `puzzle`, the default, is 1 right, 2 left, 3 down and 4 up. The others are D8 flow
        /// directions, and a GIS raster needs one named.
        codes: Option<Codes> = choice::<Codes>("TABLE"), &[Arrows], in_chunks();
        /// Write the grid with its arrows turned
        repaired = OUTPUT, &[Arrows];
        /// Keep the highest value low instead, as a pass does
        minimax: bool = SWITCH, &[Bottleneck], in_chunks();
        /// Keep routes that are this far apart in clearance
        spacing: Option<f64> = amount("D"), &[Tradeoff] => Planner::spacing;
    }
    "Keeping clear (lengths are in the map's unit)" {
        /// Keep at least this far from every hazard
        min_clearance: Option<f64> = amount("D"), PLANNED, in_chunks() => Planner::min_clearance;
        /// Fit a disc of this radius past walls and hazards
        ///
        /// Walls become hazards, the metric is Euclidean, and the route keeps the radius plus half
        /// a cell's diagonal.
        radius: Option<f64> = amount("R"), PLANNED => Planner::radius;
        /// Give up this much clearance for a cheaper route
        slack: Option<f64> = amount("D"), &[Safest] => Planner::slack;
        /// Let a route start and end in a tight place
        ///
        /// Cells this near to an end count as clear, if they are as clear as that end.
        grace: Option<f64> = amount("D"), PLANNED => Planner::grace;
        /// Stay this far from hazards where there is room
        ///
        /// At a distance D, each rate is multiplied by 1 + W * max(0, 1 - clearance / D)^2.
        comfort: Option<f64> = amount("D"), PLANNED => Planner::comfort;
        /// The W of {comfort} [default: 10]
        comfort_weight: Option<f64> = amount("W"), PLANNED, needs("comfort")
            => Planner::comfort_weight;
        /// Also give the route as a few straight segments
        waypoints: bool = SWITCH, PLANNED => Planner::waypoints;
    }
    "Steps and distances" {
        /// How clearance is measured
        ///
        /// The default is manhattan on a plain grid, and otherwise euclidean. `walking` is the
        /// shortest 4-way walk around walls; the others go through them.
        metric: Option<Metric> = choice::<Metric>("NAME"), MEASURED, in_chunks();
        /// The steps allowed
        ///
        /// Through the sides; also diagonally; also as a knight; or in any direction, which gives a
        /// `line` and approximate costs. The default is 4 on a plain grid and in `walk`, and
        /// otherwise 8. In a volume they are 6, 18 or 26: through faces; also edges; also corners.
        moves: Option<Moves> = choice::<Moves>("N"), STEPPED, in_chunks();
        /// Let a step cut the corner of a wall or a barrier, as GRASS and scikit-image do
        cut_corners: bool = SWITCH, STEPPED, in_chunks();
        /// Make a diagonal cost what a side does, as in most roguelikes
        ///
        /// It needs 8 moves and square cells. The length is still the true one.
        equal_steps: bool = SWITCH, LEAST_COST, in_chunks();
        /// Measure in metres on the ellipsoid, whatever the projection
        ///
        /// It is the default in degrees, and where a projection puts some length out by more than 2%.
        ground: Option<bool> = SWITCH, ALL, in_chunks();
        /// Measure on the flat map, in its own unit
        ///
        /// A raster in degrees then has one size of cell, that of its middle latitude.
        no_ground: bool = SWITCH, ALL, in_chunks();
        /// Which rate a step pays
        ///
        /// That of the cell entered, which is the default on a plain grid, or the mean over the
        /// step.
        charge: Option<Charge> = choice::<Charge>("RULE"), PLANNED, in_chunks();
    }
    "Surfaces and many queries" {
        /// Write each cell's least cost from any start
        ///
        /// With this or {allocation}, a route is sought only if a goal is given.
        surface = OUTPUT, LEAST_COST, in_chunks();
        /// Write each cell's cheapest start: its id, or its position from 0, or -1
        allocation = OUTPUT, LEAST_COST, in_chunks();
        /// Write the cost of the best route through each cell
        corridor = OUTPUT, LEAST_COST;
        /// Make a surface or an allocation that of travelling to a start, and not from it
        inbound: bool = SWITCH, LEAST_COST, in_chunks();
        /// Search no further than this cost
        max_cost: Option<f64> = amount("C"), LEAST_COST, in_chunks() => Planner::max_cost;
        /// Answer many pairs of ends, in parallel
        ///
        /// The file has CSV rows of from_row,from_col,to_row,to_col, or the same with x,y or
        /// lon,lat and perhaps a name, or is a Moving AI scenario; - is standard input. Each answer
        /// is one line, in the file's order, and {output} writes all the routes.
        queries: Option<Source> = LAYER, &[Safest, Route, Cheapest], only(Fronts::Command);
        /// List the lengths that are over 0.01 from a scenario's, and then exit with 1
        check: bool = SWITCH, &[Route], needs("queries"), only(Fronts::Command);
    }
    "Walls, hazards and rates" {
        /// Make hazards of these values, such as 2,5..9
        ///
        /// Ranges include their ends, and may be open: 2000.. or ..0. Unless hazards are named,
        /// those of a plain grid or GIS raster are its values that are not 0 and have no other use.
        hazard_values: Option<ValueList> = VALUE_LIST, HAZARDOUS, in_chunks();
        /// Make hazards of what another map or a vector layer marks
        hazards: Vec<Source> = LAYERS, HAZARDOUS, in_chunks();
        /// Make walls of these values, such as 11 or 2000..
        wall_values: Option<ValueList> = VALUE_LIST, ALL, in_chunks();
        /// Make walls of what another map or a vector layer marks
        walls: Vec<Source> = LAYERS, ALL, in_chunks();
        /// Whether the map's obstacles are hazards too, or only walls [default: hazard]
        obstacles: Option<Obstacles> = choice::<Obstacles>("KIND"), BORDERED, in_chunks();
        /// What lies just outside [default: hazard on a ROS map, otherwise open]
        border: Option<Border> = choice::<Border>("KIND"), BORDERED, in_chunks();
        /// Take the rates from another map
        costs: Option<Source> = LAYER, RATED, in_chunks();
        /// The value of {costs} that means no data
        costs_nodata: Option<f64> = CELL_VALUE, RATED, needs("costs"), in_chunks();
        /// Turn classes into rates, by rows of value,cost
        ///
        /// A cost may be `wall`. The classes are those of {costs} if it is given, and otherwise the
        /// map's.
        cost_table: Option<Table<CostTable>> = COST_TABLE, RATED, in_chunks();
        /// Give a rate to what another map or a vector layer marks
        ///
        /// The rate is a number or `wall`; or the name of a field that holds each feature's; or a
        /// field and a cost table, as FIELD:TABLE. Of two layers the later wins, so a road can
        /// bridge a river.
        burn: Vec<BurnOption> = BURNS, RATED, in_chunks();
    }
    "Reading the map" {
        /// The format, if the content does not tell
        format: Option<Format> = choice::<Format>("NAME"), ALL;
        /// Take only this part of the map, in its coordinates
        bounds: Option<Extent> = BOUNDS, ALL;
        /// The size of a cell, in place of the map's own
        cell_size: Option<CellSides> = CELL_SIZE, ALL, in_chunks();
        /// The same, with a number for each of the array's axes in turn, as in SciPy
        sampling where cell_size = SAMPLING, ALL, only(Fronts::Python), in_chunks();
        /// Take this slice of a volume, from 0, as a flat map
        slice: Option<usize> = count::<usize>(), ALL;
        /// A no-data value, or none to ignore the map's own
        nodata: Option<Nodata> = NODATA, ALL, in_chunks();
        /// The band of a GeoTIFF [default: 1], or a stack's channel
        band: Option<usize> = from_one_to::<{ u16::MAX as usize }>(), ALL;
        /// The coordinate system, in place of the map's own
        crs: Option<Crs> = CRS, ALL, in_chunks();
        /// Pass over so many lines at the top of a text grid
        skip_rows: Option<usize> = count::<usize>(), ALL;
        /// What the empty fields of a text grid hold
        empty: Option<f64> = CELL_VALUE, ALL;
        /// What characters of a text grid mean, such as a..z=1..26 or ~=wall
        ///
        /// Before the = is one character or a range. After it is a number, a range, wall, start or
        /// goal.
        legend: Vec<Legend> = LEGENDS, ALL;
        /// Take an image's light pixels as the obstacles
        invert: bool = SWITCH, ALL;
        /// What a ROS map's unexplored cells are [default: obstacle]
        unknown: Option<Unknown> = choice::<Unknown>("KIND"), ALL;
        /// Refuse any map of more cells [default: 1073741824]
        max_cells: Option<usize> = from_one_to::<{ Shape::MAX_CELLS }>(), ALL, in_chunks();
    }
    "Output" {
        /// Write .png, .csv, .json or .geojson files
        output = OUTPUTS, ALL;
        /// Answer with one line of JSON
        json: bool = SWITCH, ALL, only(Fronts::Command);
        /// Give only the optimum and no route, which is much faster
        value_only: bool = SWITCH, &[Safest, Route, Cheapest, Walk, Arrows, Bottleneck], in_chunks();
        /// How each .tif is compressed [default: none]
        compress: Option<Compression> = choice::<Compression>("METHOD"),
            &[Route, Cheapest, Arrows, Field, Info], only(Fronts::Command);
        /// How many threads to use. The answer is the same [default: one per core]
        threads: Option<usize> = from_one_to::<1024>(), ALL, in_chunks();
    }
}
