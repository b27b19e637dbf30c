//! The words for choices, which are the same in options and in answers.

use grid_core::{Border, Charge, Metric, Moves};
use grid_io::{Compression, Format, Obstacles, Unit, Unknown};
use grid_paths::{Codes, Limit};

/// A choice among a few words.
pub trait Word: Copy + PartialEq + Send + Sync + 'static {
    /// Every choice, with its word.
    fn words() -> impl Iterator<Item = (&'static str, Self)>;

    /// The words alone.
    fn spellings() -> Vec<&'static str> {
        Self::words().map(|(word, _)| word).collect()
    }

    /// The word for this choice.
    fn word(self) -> &'static str {
        Self::words().find(|&(_, value)| value == self).map_or("other", |(word, _)| word)
    }

    /// The choice that `given` names, in any letter case.
    fn from_word(given: &str) -> Option<Self> {
        Self::words().find(|(word, _)| word.eq_ignore_ascii_case(given)).map(|(_, value)| value)
    }
}

macro_rules! words {
    ($($type:ty { $($word:literal => $variant:ident),* })*) => {
        $(impl $crate::words::Word for $type {
            fn words() -> impl Iterator<Item = (&'static str, Self)> {
                [$(($word, Self::$variant)),*].into_iter()
            }
        })*
    };
}

pub(crate) use words;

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
    Moves { "4" => Four, "8" => Eight, "16" => Sixteen, "any" => Any, "6" => Six, "18" => Eighteen, "26" => TwentySix }
    Obstacles { "hazard" => Hazard, "wall" => Wall }
    Unit { "cells" => Cells, "m" => Metres, "ft" => Feet, "map units" => MapUnits, "mm" => Millimetres, "µm" => Micrometres, "nm" => Nanometres }
    Unknown { "obstacle" => Obstacle, "free" => Free }
}

impl Word for Format {
    fn words() -> impl Iterator<Item = (&'static str, Self)> {
        Self::ALL.iter().map(|&format| (format.name(), format))
    }
}
