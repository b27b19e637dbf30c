//! Lowers the costs in a flat window of the [tile search](super::tiles) by fast sweeping, a whole line at a
//! time, as in the parallel marching method (Weber and others, 2008).
//!
//! A *sweep* lowers each line from the one before it, so the cells of a line do not depend on one another, and
//! fill four vectors. The window is kept twice, by rows and by columns, so that all four headings are alike.
//! Only lines behind which a cost has fallen are lowered, until there is none.
//!
//! | Module | Job |
//! |---|---|
//! | [`sweep`] | The order of the lines |
//! | [`patch`], [`lengths`] | The rates, walls and cracks in a window, and the lengths of its steps |
//! | [`plane`], [`line`](mod@line) | A number for each cell of a window, and of a line |

mod lengths;
mod line;
mod patch;
mod plane;
mod sweep;

pub(super) use self::lengths::Lengths;
pub(super) use self::line::{Line, Vectors};
pub(super) use self::patch::{Patch, widen, widen_row};
pub(super) use self::plane::{Plane, SIDE};
pub(super) use self::sweep::{Advance, Sweeps};
