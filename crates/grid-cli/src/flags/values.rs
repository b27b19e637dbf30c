//! How the values of options are spelled.

use clap::builder::{PossibleValuesParser, TypedValueParser};
use grid_core::{Border, Cell, CellSize, Charge, Metric, Moves};
use grid_io::{Compression, Format, Obstacles, Point, Unknown};
use grid_paths::{Codes, Limit};

use super::End;

/// A choice among a few words, which are the same in options and in answers.
pub(crate) trait Word: Copy + PartialEq + Send + Sync + 'static {
    fn words() -> Vec<(&'static str, Self)>;

    fn word(self) -> &'static str {
        let found = Self::words().into_iter().find(|&(_, value)| value == self);
        found.map_or("other", |(word, _)| word)
    }
}

macro_rules! words {
    ($($type:ty { $($word:literal => $variant:ident),* })*) => {
        $(impl Word for $type {
            fn words() -> Vec<(&'static str, Self)> {
                vec![$(($word, Self::$variant)),*]
            }
        })*
    };
}

words! {
    Border { "open" => Open, "hazard" => Hazard }
    Charge { "enter" => Enter, "mean" => Mean }
    Codes {
        "puzzle" => Puzzle, "esri" => Esri, "whitebox" => Whitebox, "grass" => Grass, "ldd" => Ldd
    }
    Compression { "none" => None, "deflate" => Deflate }
    Limit { "start" => Start, "goal" => Goal, "passage" => Passage }
    Metric {
        "manhattan" => Manhattan, "chessboard" => Chessboard,
        "euclidean" => Euclidean, "walking" => Walking
    }
    Moves { "4" => Four, "8" => Eight, "16" => Sixteen }
    Obstacles { "hazard" => Hazard, "wall" => Wall }
    Unknown { "obstacle" => Obstacle, "free" => Free }
}

impl Word for Format {
    fn words() -> Vec<(&'static str, Self)> {
        Self::ALL.iter().map(|&format| (format.name(), format)).collect()
    }
}

pub(super) fn word<T: Word>() -> impl TypedValueParser<Value = T> {
    PossibleValuesParser::new(T::words().into_iter().map(|(word, _)| word)).try_map(|given| {
        let found = T::words().into_iter().find(|(word, _)| word.eq_ignore_ascii_case(&given));
        found.map(|(_, value)| value).ok_or("it is none of the choices")
    })
}

type Parsed<T> = Result<T, &'static str>;

/// Two values between commas, also in the brackets that answers put around them.
fn pair<T>(text: &str, parse: impl Fn(&str) -> Option<T>) -> Option<(T, T)> {
    let (first, second) = text.trim().trim_matches(['(', ')', '[', ']']).split_once(',')?;
    parse(first.trim()).zip(parse(second.trim()))
}

fn finite(text: &str) -> Option<f64> {
    text.trim().parse().ok().filter(|number: &f64| number.is_finite())
}

pub(super) fn cell(text: &str) -> Parsed<End> {
    match pair(text, |index| index.parse().ok()) {
        Some((row, col)) => Ok(End::Cell(Cell::new(row, col))),
        None if pair(text, finite).is_some() => Err("rows and columns are whole numbers from 0; \
                 for the map's coordinates, use --from-xy and --to-xy"),
        None => Err("write a row and a column, such as 3,14"),
    }
}

pub(super) fn point(text: &str) -> Parsed<End> {
    let (x, y) = pair(text, finite).ok_or("write two numbers, such as -7,2.5")?;
    Ok(End::Point(Point::new(x, y)))
}

pub(super) fn cell_size(text: &str) -> Parsed<CellSize> {
    let sides = pair(text, finite).or_else(|| finite(text).map(|side| (side, side)));
    let size = sides.and_then(|(width, height)| CellSize::new(width, height).ok());
    size.ok_or("a cell's size is one or two numbers from 1e-100 to 1e100, such as 0.05 or 30,20")
}

pub(super) fn amount(text: &str) -> Parsed<f64> {
    let amount = finite(text).filter(|&amount| amount >= 0.0).map(f64::abs);
    amount.ok_or("it must be a finite number, 0 or more, with no unit")
}

pub(super) fn number(text: &str) -> Parsed<f64> {
    text.trim().parse().map_err(|_| "it must be a number")
}

pub(super) fn count(text: &str) -> Parsed<usize> {
    text.trim().parse().map_err(|_| "it must be a whole number, 0 or more")
}

/// A whole number from 1 to `most`.
pub(super) fn up_to(most: u64) -> impl Fn(&str) -> Result<u64, String> + Clone {
    move |text| {
        let number = text.trim().parse().ok().filter(|number| (1..=most).contains(number));
        number.ok_or_else(|| format!("it must be a whole number from 1 to {most}"))
    }
}
