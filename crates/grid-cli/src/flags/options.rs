//! Every option, with its help.

use std::path::PathBuf;

use clap::{Arg, Args, Command};
use grid_core::{Border, CellSize, Charge, Metric, Moves, Shape};
use grid_io::{Compression, Crs, Format, Obstacles, Unknown, ValueList};
use grid_paths::Codes;

use super::End;
use super::values::{amount, cell, cell_size, count, number, point, up_to, word};

const ENDS: &str = "Ends";
const QUESTION: &str = "Question";
const KEEPING_CLEAR: &str = "Keeping clear (lengths are in the map's unit)";
const MEASURING: &str = "Steps and distances";
const MANY: &str = "Surfaces and many queries";
const MEANING: &str = "Walls, hazards and rates";
const READING: &str = "Reading MAP";
pub(super) const OUTPUT: &str = "Output";

#[derive(Args, Debug)]
pub(crate) struct Options {
    #[command(flatten)]
    ends: EndOptions,
    #[command(flatten)]
    pub(crate) field: FieldOptions,
    #[command(flatten)]
    pub(crate) walk: WalkOptions,
    #[command(flatten)]
    pub(crate) arrows: ArrowOptions,
    /// Keep the highest value low instead, as a pass does
    #[arg(long, help_heading = QUESTION)]
    pub(crate) minimax: bool,
    #[command(flatten)]
    pub(crate) route: RouteOptions,
    #[command(flatten)]
    pub(crate) map: MapOptions,
    #[command(flatten)]
    pub(crate) run: RunOptions,
}

impl Options {
    /// A command that takes them all.
    pub(super) fn declared() -> Command {
        // A negative number must reach its parser to be refused for the right reason.
        let lenient = |arg: Arg| match arg.get_action().takes_values() {
            true => arg.allow_negative_numbers(true).ignore_case(true),
            false => arg,
        };
        Self::augment_args(Command::new("options")).mut_args(lenient)
    }
}

// They are read from the matches, which know their order.
#[derive(Args, Debug)]
#[command(next_help_heading = ENDS)]
struct EndOptions {
    /// The start [default: S, or the top left]
    #[arg(long, value_name = "ROW,COL", value_parser = cell, allow_hyphen_values = true)]
    from: Vec<End>,
    /// The goal [default: G, or the bottom right]
    #[arg(long, value_name = "ROW,COL", value_parser = cell, allow_hyphen_values = true)]
    to: Vec<End>,
    /// The start, in the map's coordinates
    #[arg(long, value_name = "X,Y", value_parser = point, allow_hyphen_values = true)]
    from_xy: Vec<End>,
    /// The goal, in the map's coordinates
    #[arg(long, value_name = "X,Y", value_parser = point, allow_hyphen_values = true)]
    to_xy: Vec<End>,
}

#[derive(Args, Debug)]
#[command(next_help_heading = QUESTION)]
pub(crate) struct FieldOptions {
    /// Give the squares of Euclidean distances
    #[arg(long)]
    pub(crate) squared: bool,
    /// Make distances negative inside hazards
    #[arg(long)]
    pub(crate) signed: bool,
    /// Write each cell's nearest hazard as a raster
    ///
    /// A cell holds row * cols + col of the hazard, or -1 if there is none or it is the border.
    #[arg(long, value_name = "FILE")]
    pub(crate) nearest: Option<PathBuf>,
}

#[derive(Args, Debug)]
#[command(next_help_heading = QUESTION)]
pub(crate) struct WalkOptions {
    /// The walker survives if at least 1 of this is left
    #[arg(long, value_name = "N", value_parser = count)]
    pub(crate) health: Option<usize>,
    /// Take the fewest steps that the walker survives
    #[arg(long)]
    pub(crate) shortest: bool,
}

#[derive(Args, Debug)]
#[command(next_help_heading = QUESTION)]
pub(crate) struct ArrowOptions {
    /// The codes: puzzle, esri, whitebox, grass or ldd
    ///
    /// `puzzle`, the default, is 1 right, 2 left, 3 down and 4 up. The others are D8 flow
    /// directions, and a GIS raster needs one named.
    #[arg(long, value_name = "TABLE", value_parser = word::<Codes>(), hide_possible_values = true)]
    pub(crate) codes: Option<Codes>,
    /// Write the grid with its arrows turned
    #[arg(long, value_name = "FILE")]
    pub(crate) repaired: Option<PathBuf>,
}

#[derive(Args, Debug)]
pub(crate) struct RouteOptions {
    /// Keep routes that are at least D apart in clearance
    #[arg(long, value_name = "D", value_parser = amount, help_heading = QUESTION)]
    pub(crate) spacing: Option<f64>,

    /// Keep at least D from every hazard
    #[arg(long, value_name = "D", value_parser = amount, help_heading = KEEPING_CLEAR)]
    pub(crate) min_clearance: Option<f64>,
    /// Fit a disc of radius R past every wall and hazard
    ///
    /// Walls become hazards, the metric is Euclidean, and the route keeps R plus half a cell's
    /// diagonal.
    #[arg(long, value_name = "R", value_parser = amount, help_heading = KEEPING_CLEAR)]
    pub(crate) radius: Option<f64>,
    /// Give up D of the clearance for a cheaper route
    #[arg(long, value_name = "D", value_parser = amount, help_heading = KEEPING_CLEAR)]
    pub(crate) slack: Option<f64>,
    /// Count open cells within D of an end as clear, so that a robot can leave its dock
    #[arg(long, value_name = "D", value_parser = amount, help_heading = KEEPING_CLEAR)]
    pub(crate) grace: Option<f64>,
    /// Stay about D from hazards wherever there is room
    ///
    /// Each rate is multiplied by 1 + W * max(0, 1 - clearance / D)^2.
    #[arg(long, value_name = "D", value_parser = amount, help_heading = KEEPING_CLEAR)]
    pub(crate) comfort: Option<f64>,
    /// The W of --comfort [default: 10]
    #[arg(long, value_name = "W", value_parser = amount, help_heading = KEEPING_CLEAR)]
    pub(crate) comfort_weight: Option<f64>,
    /// Also give the route as a few straight segments
    #[arg(long, help_heading = KEEPING_CLEAR)]
    pub(crate) waypoints: bool,

    /// manhattan, chessboard, euclidean or walking
    ///
    /// This is how clearance is measured. The default is manhattan on a plain grid, and otherwise
    /// euclidean. `walking` is the shortest 4-way walk around walls; the others go through them.
    #[arg(long, value_name = "NAME", value_parser = word::<Metric>())]
    #[arg(hide_possible_values = true, help_heading = MEASURING)]
    pub(crate) metric: Option<Metric>,
    /// The steps allowed
    ///
    /// Through the sides; also diagonally; also as a knight. The default is 4 on a plain grid and
    /// in `walk`, and otherwise 8.
    #[arg(long, value_name = "N", value_parser = word::<Moves>(), help_heading = MEASURING)]
    pub(crate) moves: Option<Moves>,
    /// Let a step pass the corner of a wall, as GRASS and scikit-image do
    #[arg(long, help_heading = MEASURING)]
    pub(crate) cut_corners: bool,
    /// Which rate a step pays
    ///
    /// That of the cell entered, which is the default on a plain grid, or the mean over the step.
    #[arg(long, value_name = "RULE", value_parser = word::<Charge>(), help_heading = MEASURING)]
    pub(crate) charge: Option<Charge>,

    /// Write each cell's least cost from any start
    ///
    /// With this or --allocation, a route is sought only if a goal is given.
    #[arg(long, value_name = "FILE", help_heading = MANY)]
    pub(crate) surface: Option<PathBuf>,
    /// Write each cell's cheapest start, counted from 0, or -1
    #[arg(long, value_name = "FILE", help_heading = MANY)]
    pub(crate) allocation: Option<PathBuf>,
    /// Write the cost of the best route through each cell
    #[arg(long, value_name = "FILE", help_heading = MANY)]
    pub(crate) corridor: Option<PathBuf>,
    /// Search no further than the cost C
    #[arg(long, value_name = "C", value_parser = amount, help_heading = MANY)]
    pub(crate) max_cost: Option<f64>,
    /// Answer many pairs of ends, in parallel
    ///
    /// FILE has CSV rows of from_row,from_col,to_row,to_col, or is a Moving AI scenario; - is
    /// standard input. Each answer is one line, in the file's order.
    #[arg(long, value_name = "FILE", help_heading = MANY)]
    pub(crate) queries: Option<PathBuf>,
    /// List the lengths that are over 0.01 from a scenario's, and then exit with 1
    #[arg(long, help_heading = MANY)]
    pub(crate) check: bool,
}

#[derive(Args, Debug)]
pub(crate) struct MapOptions {
    /// A grid, image, ROS or Moving AI map, or GIS raster; - is stdin
    #[arg(value_name = "MAP", help_heading = None)]
    pub(crate) path: PathBuf,

    /// Make hazards of these values, such as 2,5..9
    ///
    /// Ranges include their ends, and may be open: 2000.. or ..0. Unless hazards are named, those
    /// of a plain grid or GIS raster are its values that are not 0 and have no other use.
    #[arg(long, value_name = "LIST", allow_hyphen_values = true, help_heading = MEANING)]
    pub(crate) hazard_values: Option<ValueList>,
    /// Make hazards of the marked cells of another map. May repeat
    #[arg(long, value_name = "FILE", help_heading = MEANING)]
    pub(crate) hazards: Vec<PathBuf>,
    /// Make walls of these values, such as 11 or 2000..
    #[arg(long, value_name = "LIST", allow_hyphen_values = true, help_heading = MEANING)]
    pub(crate) wall_values: Option<ValueList>,
    /// Make walls of the marked cells of another map. May repeat
    #[arg(long, value_name = "FILE", help_heading = MEANING)]
    pub(crate) walls: Vec<PathBuf>,
    /// Whether MAP's obstacles are hazards too, or only walls [default: hazard]
    #[arg(long, value_name = "KIND", value_parser = word::<Obstacles>(), help_heading = MEANING)]
    pub(crate) obstacles: Option<Obstacles>,
    /// What lies just outside [default: hazard on a ROS map, otherwise open]
    #[arg(long, value_name = "KIND", value_parser = word::<Border>(), help_heading = MEANING)]
    pub(crate) border: Option<Border>,
    /// Take the rates from another map
    #[arg(long, value_name = "FILE", help_heading = MEANING)]
    pub(crate) costs: Option<PathBuf>,
    /// The value of --costs that means no data
    #[arg(long, value_name = "V", value_parser = number, allow_hyphen_values = true)]
    #[arg(help_heading = MEANING)]
    pub(crate) costs_nodata: Option<f64>,
    /// Turn classes into rates by CSV rows of value,cost
    ///
    /// A cost may be `wall`. The classes are those of --costs if it is given, and otherwise MAP's.
    #[arg(long, value_name = "FILE", help_heading = MEANING)]
    pub(crate) cost_table: Option<PathBuf>,

    /// The format, if the content does not tell
    #[arg(long, value_name = "NAME", value_parser = word::<Format>(), help_heading = READING)]
    pub(crate) format: Option<Format>,
    /// The size of a cell, in place of the file's
    #[arg(long, value_name = "W[,H]", value_parser = cell_size, allow_hyphen_values = true)]
    #[arg(help_heading = READING)]
    pub(crate) cell_size: Option<CellSize>,
    /// A value that means no data. Such cells are walls
    #[arg(long, value_name = "V", value_parser = number, allow_hyphen_values = true)]
    #[arg(help_heading = READING)]
    pub(crate) nodata: Option<f64>,
    /// The band of a GeoTIFF [default: 1]
    #[arg(long, value_name = "N", value_parser = up_to(u16::MAX.into()), help_heading = READING)]
    pub(crate) band: Option<u64>,
    /// The coordinate system, in place of the file's
    #[arg(long, value_name = "EPSG:N", help_heading = READING)]
    pub(crate) crs: Option<Crs>,
    /// Pass over the first N lines of a text grid
    #[arg(long, value_name = "N", value_parser = count, help_heading = READING)]
    pub(crate) skip_rows: Option<usize>,
    /// Read the empty fields of a text grid as V
    #[arg(long, value_name = "V", value_parser = number, allow_hyphen_values = true)]
    #[arg(help_heading = READING)]
    pub(crate) empty: Option<f64>,
    /// Take an image's light pixels as the obstacles
    #[arg(long, help_heading = READING)]
    pub(crate) invert: bool,
    /// What a ROS map's unexplored cells are [default: obstacle]
    #[arg(long, value_name = "KIND", value_parser = word::<Unknown>(), help_heading = READING)]
    pub(crate) unknown: Option<Unknown>,
    /// Refuse any map of more cells [default: 1073741824]
    #[arg(long, value_name = "N", value_parser = up_to(Shape::MAX_CELLS as u64))]
    #[arg(help_heading = READING)]
    pub(crate) max_cells: Option<u64>,
}

#[derive(Args, Debug)]
#[command(next_help_heading = OUTPUT)]
pub(crate) struct RunOptions {
    /// Write .png, .csv, .json or .geojson. May repeat
    #[arg(short, long, value_name = "FILE")]
    pub(crate) output: Vec<PathBuf>,
    /// Answer with one line of JSON
    #[arg(long)]
    pub(crate) json: bool,
    /// Give only the optimum and no route, which is much faster
    #[arg(long)]
    pub(crate) value_only: bool,
    /// How each .tif is compressed [default: none]
    #[arg(long, value_name = "METHOD", value_parser = word::<Compression>())]
    pub(crate) compress: Option<Compression>,
    /// How many threads to use. The answer is the same [default: one per core]
    #[arg(long, value_name = "N", value_parser = up_to(1024))]
    pub(crate) threads: Option<u64>,
}
