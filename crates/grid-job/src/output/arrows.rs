//! Arrows as characters.

use grid_core::Cell;

use crate::{Answer, Job};

/// The arrow that leads so many rows down and columns right, by their signs.
pub fn arrow_towards(heading: [isize; 2]) -> &'static str {
    let [down, right] = heading.map(|count| (count.signum() + 1) as usize);
    [["↖", "↑", "↗"], ["←", "·", "→"], ["↙", "↓", "↘"]][down][right]
}

/// The arrow that `code` stands for, or a dot for a pit.
pub fn arrow_of(job: &Job, code: i32) -> &'static str {
    arrow_towards(job.setup.options.codes.unwrap_or_default().heading(code).unwrap_or_default())
}

/// The arrow at `cell` once the edits of `answer` are made. It reads them all, so it is for small
/// maps.
pub fn arrow_at(job: &Job, cell: Cell, answer: &Answer) -> &'static str {
    let new = answer.edits.iter().flatten().find(|edit| edit.cell == cell).map(|edit| edit.new);
    let old = || job.map().and_then(|map| map.values().get(cell)).unwrap_or(0.0) as i32;
    arrow_of(job, new.unwrap_or_else(old))
}
