//! Every option that is no layer and no file.

use std::collections::BTreeMap;

use grid_core::{Border, Cell, CellSize, Charge, Corners, Metric, Moves, Shape};
use grid_io::{Compression, Crs, Extent, Format, Legend, Obstacles, Point, Unknown, ValueList};
use grid_paths::Codes;
use serde::Deserialize;

use super::value::{
    Parsed, Value, amount, bounds, cell_size, cells, count, legends, list, nodata, number, numbers,
    parsed, points, slope_rule, switch, up_to, word,
};
use crate::message::{flag, keyword};
use crate::{Error, Result, Table};

pub(super) const START_COSTS: &str = "start_costs";

/// A start or a goal, as it was given.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum End {
    /// A row and a column.
    Cell(Cell),
    /// In the map's coordinates.
    Point(Point),
    /// A longitude and a latitude on WGS 84.
    LonLat(Point),
}

impl End {
    /// What follows `from` or `to` in the flag that gives it.
    pub(crate) fn suffix(&self) -> &'static str {
        match self {
            Self::Cell(_) => "",
            Self::Point(_) => "-xy",
            Self::LonLat(_) => "-lonlat",
        }
    }
}

pub use grid_io::Nodata;

/// Which pairs of places are joined.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Pairs {
    /// Each start with each goal.
    All,
    /// Those of a minimum spanning forest of the starts.
    Tree,
}

/// What a slope costs.
#[derive(Clone, Debug, PartialEq)]
pub enum SlopeRule {
    /// The length over the surface.
    Length,
    /// Tobler's hiking function.
    Tobler,
    /// As GRASS `r.walk`.
    Grass,
    /// Rows of a grade in percent and a factor.
    Table(Table<Vec<[f64; 2]>>),
}

/// Declares each option once, with its type and its parser. Its name is its keyword.
macro_rules! options {
    ($($name:ident: $type:ty = $parser:expr,)*) => {
        /// The options, as given. What is not given has the map's default.
        ///
        /// Serde fills it from a map of keywords: see [`Self::from_keywords`].
        #[derive(Clone, Debug, Default, PartialEq, Deserialize)]
        #[serde(try_from = "BTreeMap<String, Value>")]
        pub struct Options {
            /// Those of `from` and its kin, in order. With none, the map's own is taken.
            pub starts: Vec<End>,
            /// Those of `to` and its kin, likewise.
            pub goals: Vec<End>,
            /// What each of the `starts` has already cost. It has a keyword and no flag.
            pub start_costs: Vec<f64>,
            /// Those of `legend`, in order.
            pub legend: Vec<Legend>,
            $(
                #[doc = concat!("The option `", stringify!($name), "` of docs/commands.md.")]
                pub $name: $type,
            )*
        }

        impl Options {
            /// `None` if there is no such field.
            fn set_field(&mut self, name: &str, value: &Value) -> Option<Parsed<()>> {
                match name {
                    $(stringify!($name) => Some($parser(value).map(|it| self.$name = it.into())),)*
                    _ => None,
                }
            }

            fn given_fields(&self) -> impl Iterator<Item = &'static str> {
                let fields = [$((stringify!($name), self.$name != <$type>::default())),*];
                fields.into_iter().filter_map(|(name, is_given)| is_given.then_some(name))
            }
        }
    };
}

options! {
    // The question.
    squared: bool = switch,
    signed: bool = switch,
    health: Option<u64> = count::<u64>,
    shortest: bool = switch,
    codes: Option<Codes> = word::<Codes>,
    minimax: bool = switch,
    spacing: Option<f64> = amount,
    max_cost: Option<f64> = amount,
    or_nearest: bool = switch,
    check: bool = switch,
    value_only: bool = switch,

    // Places.
    start_values: Option<ValueList> = list,
    goal_values: Option<ValueList> = list,
    inbound: bool = switch,
    pairs: Option<Pairs> = word::<Pairs>,

    // Slopes.
    slope_cost: Option<SlopeRule> = slope_rule,
    dem_nodata: Option<f64> = number,
    max_grade: Option<f64> = amount,
    height_scale: Option<f64> = amount,

    // Keeping clear.
    min_clearance: Option<f64> = amount,
    radius: Option<f64> = amount,
    slack: Option<f64> = amount,
    grace: Option<f64> = amount,
    comfort: Option<f64> = amount,
    comfort_weight: Option<f64> = amount,
    waypoints: bool = switch,

    // Steps and distances.
    metric: Option<Metric> = word::<Metric>,
    moves: Option<Moves> = word::<Moves>,
    cut_corners: bool = switch,
    equal_steps: bool = switch,
    ground: bool = switch,
    charge: Option<Charge> = word::<Charge>,

    // Walls, hazards and rates.
    hazard_values: Option<ValueList> = list,
    wall_values: Option<ValueList> = list,
    obstacles: Option<Obstacles> = word::<Obstacles>,
    border: Option<Border> = word::<Border>,
    costs_nodata: Option<f64> = number,

    // Reading the map.
    format: Option<Format> = word::<Format>,
    bounds: Option<Extent> = bounds,
    cell_size: Option<CellSize> = cell_size,
    nodata: Option<Nodata> = nodata,
    band: Option<usize> = up_to(u16::MAX.into()),
    crs: Option<Crs> = parsed::<Crs>,
    skip_rows: Option<usize> = count::<usize>,
    empty: Option<f64> = number,
    invert: bool = switch,
    unknown: Option<Unknown> = word::<Unknown>,
    max_cells: Option<usize> = up_to(Shape::MAX_CELLS),

    // Running and writing.
    compress: Option<Compression> = word::<Compression>,
    threads: Option<usize> = up_to(1024),
}

impl Options {
    /// Options from Python's keywords, such as `cell_size` and `start_xy`. A null is not given.
    pub fn from_keywords<K: AsRef<str>>(
        keywords: impl IntoIterator<Item = (K, Value)>,
    ) -> Result<Self> {
        let mut options = Self::default();
        for (name, value) in keywords.into_iter().filter(|(_, value)| *value != Value::Null) {
            let name = name.as_ref();
            let unknown = || Error::unknown_option(format!("there is no option `{name}`"));
            let outcome = options.set_keyword(name, &value).ok_or_else(unknown)?;
            outcome.map_err(|why| Error::invalid(format!("{name}={value} is not valid: {why}")))?;
        }
        Ok(options)
    }

    /// Sets the option of `flag`, which has no dashes, or adds to the ends. The error is a clause
    /// that says what the value must be.
    pub fn set_flag(&mut self, flag: &str, value: &Value) -> Result<(), String> {
        self.set_keyword(&keyword(flag), value).unwrap_or(Err("there is no such option".into()))
    }

    fn set_keyword(&mut self, name: &str, value: &Value) -> Option<Parsed<()>> {
        let (ends, given) = match name {
            "start" => (&mut self.starts, cells(value)),
            "goal" => (&mut self.goals, cells(value)),
            "start_xy" => (&mut self.starts, points(value, End::Point)),
            "goal_xy" => (&mut self.goals, points(value, End::Point)),
            "start_lonlat" => (&mut self.starts, points(value, End::LonLat)),
            "goal_lonlat" => (&mut self.goals, points(value, End::LonLat)),
            START_COSTS => return Some(numbers(value).map(|given| self.start_costs = given)),
            "legend" => return Some(legends(value).map(|given| self.legend.extend(given))),
            _ => return self.set_field(name, value),
        };
        Some(given.map(|given| ends.extend(given)))
    }

    /// The flags of those that were given, without their dashes.
    pub(super) fn given(&self) -> Vec<String> {
        let ends =
            [("from", &self.starts), ("to", &self.goals)].into_iter().flat_map(|(side, ends)| {
                let kinds = ends.chunk_by(|one, other| one.suffix() == other.suffix());
                kinds.map(move |kind| format!("{side}{}", kind[0].suffix()))
            });
        ends.chain(self.given_fields().map(flag)).collect()
    }

    /// Whether they ask routes to keep some clearance.
    pub(crate) fn has_floor(&self) -> bool {
        self.min_clearance.is_some() || self.radius.is_some()
    }

    pub(crate) fn corners(&self) -> Corners {
        if self.cut_corners { Corners::Cut } else { Corners::Avoid }
    }
}

impl TryFrom<BTreeMap<String, Value>> for Options {
    type Error = Error;

    fn try_from(keywords: BTreeMap<String, Value>) -> Result<Self> {
        Self::from_keywords(keywords)
    }
}
