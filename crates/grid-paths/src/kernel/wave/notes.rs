//! What a wave notes of each cell, in two bits.

use crate::kernel::tiles::Side;

pub(super) trait Notes {
    /// The cell's level, modulo 4.
    const LEVELS: bool = false;
    /// The side by which it was reached. Free steps must have no cycle.
    const PARENTS: bool = false;
}

pub(super) struct Nothing;
pub(super) struct Levels;
pub(super) struct Parents;

impl Notes for Nothing {}

impl Notes for Levels {
    const LEVELS: bool = true;
}

impl Notes for Parents {
    const PARENTS: bool = true;
}

/// Notes the low two bits of `value` for `cells`, which have no note yet.
#[inline(always)]
pub(super) fn note([low, high]: &mut [u64; 2], cells: u64, value: usize) {
    *low |= cells & (value as u64 & 1).wrapping_neg();
    *high |= cells & (value as u64 >> 1 & 1).wrapping_neg();
}

/// Notes for each of `cells` the first side by which a step `landed` on it.
#[inline(always)]
pub(super) fn note_parents(notes: &mut [u64; 2], mut cells: u64, landed: [u64; 4]) {
    for side in Side::ALL {
        note(notes, cells & landed[side as usize], side as usize);
        cells &= !landed[side as usize];
    }
}
