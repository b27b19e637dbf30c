//! The one error type of `grid-core`, `grid-field` and `grid-paths`.

use std::fmt;

use crate::internal::in_full;
use crate::message::{Message, Setting, setting};
use crate::{Cell, Position, Shape};

/// Why a call gave no answer. "No route" is an answer, and never one of these.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// A grid has no cells, or too many.
    #[error("a grid must have from 1 to {} cells, and this one is {rows}×{cols}", Shape::MAX_CELLS)]
    BadShape {
        /// The height asked for.
        rows: usize,
        /// The width asked for.
        cols: usize,
    },
    /// A volume has no cells, or too many.
    #[error(
        "a volume must have from 1 to {} cells, and this one is {slices}×{rows}×{cols}",
        Shape::MAX_CELLS
    )]
    BadVolume {
        /// The depth asked for.
        slices: usize,
        /// The height asked for.
        rows: usize,
        /// The width asked for.
        cols: usize,
    },
    /// A row differs in length from the first.
    #[error("row {row} has {found} cells, but the first row has {expected}")]
    RaggedRow {
        /// Counted from 0.
        row: usize,
        /// The length of the first row.
        expected: usize,
        /// The length of this row.
        found: usize,
    },
    /// A buffer is the wrong length for its shape.
    #[error("the shape needs a buffer of {expected} values, and this one has {found}")]
    BadLength {
        /// What the shape and stride need.
        expected: usize,
        /// The length of the buffer.
        found: usize,
    },
    /// Two layers of one map differ in shape.
    #[error("the layer is {found} cells, but the map is {expected}")]
    ShapeMismatch {
        /// The shape of the map.
        expected: Shape,
        /// The shape of the layer.
        found: Shape,
    },
    /// A cell is not in the grid.
    #[error(
        "cell {cell} is outside the {}, whose last cell is {}",
        if shape.is_volume() { "volume" } else { "grid" },
        shape.bottom_right()
    )]
    Outside {
        /// The cell asked for.
        cell: Cell,
        /// The shape of the grid.
        shape: Shape,
    },
    /// A cell holds a value that cannot be used as it was meant.
    #[error("cell {cell} holds {}, which is not {role}", in_full(*value))]
    BadValue {
        /// The first such cell, row by row.
        cell: Cell,
        /// What it holds.
        value: f64,
        /// What it was meant as.
        role: Role,
    },
    /// An option is out of range, or cannot be honoured beside another.
    #[error("{option} {problem}")]
    BadOption {
        /// The name of the setter or the argument, such as `min_clearance`.
        option: &'static str,
        /// The rest of a sentence that starts with that name.
        problem: Message,
    },
    /// A total that must be a whole number has passed what can be counted exactly.
    #[error(
        "the total on the best route is 2^53 or more, which is too much to count exactly; scale the values down"
    )]
    TotalTooLarge,

    /// The system refused a large buffer.
    #[error("not enough memory: another {} MiB could not be had", bytes.div_ceil(1 << 20))]
    OutOfMemory {
        /// The size of the buffer.
        bytes: usize,
    },
    /// The [`Monitor`](crate::Monitor) asked to stop.
    #[error("cancelled")]
    Cancelled,
}

impl Error {
    /// The same about a part of a map, with its cell counted in the whole. The part begins at `origin`.
    #[doc(hidden)]
    pub fn moved(self, origin: Position) -> Self {
        let Self::BadValue { mut cell, value, role } = self else { return self };
        (cell.row, cell.col) = (cell.row + origin.row as usize, cell.col + origin.col as usize);
        Self::BadValue { cell, value, role }
    }

    /// What it displays, with each option as data, for a program that spells them in its own way.
    pub fn message(&self) -> Message {
        match self {
            Self::BadOption { option, problem } => {
                Message::from(setting(option)).and(" ").and(problem.clone())
            }
            other => other.to_string().into(),
        }
    }

    #[doc(hidden)]
    #[cold]
    pub fn bad_option(option: &'static str, problem: impl Into<Message>) -> Self {
        Self::BadOption { option, problem: problem.into() }
    }
}

/// Fails with an [`Error::BadOption`] unless a condition `holds`.
#[inline]
pub fn require(holds: bool, option: &'static str, problem: &str) -> Result<(), Error> {
    if holds { Ok(()) } else { Err(Error::bad_option(option, problem)) }
}

/// As [`require`], for an `option` that `needs` another.
#[inline]
pub fn require_setting(
    holds: bool,
    option: &'static str,
    needs: impl FnOnce() -> Setting,
) -> Result<(), Error> {
    if holds {
        Ok(())
    } else {
        Err(Error::bad_option(option, Message::from("needs ").and(needs())))
    }
}

/// What a cell's value was meant as, in [`Error::BadValue`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Role {
    /// The cost of a unit of length.
    Rate,
    /// The health that entering a cell takes.
    Damage,
    /// The code of a direction.
    Arrow,
    /// The height of the land.
    Height,
}

impl fmt::Display for Role {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Rate => "a rate (a number from 0 to 1e100)",
            Self::Damage => "a damage (a whole number from 0 to 2^53)",
            Self::Arrow => "an arrow code",
            Self::Height => "a height (a number from -1e100 to 1e100)",
        })
    }
}
