//! Clipping to a box: Sutherland and Hodgman's algorithm (1974) for rings, and Liang and Barsky's
//! (1984) for segments.

use grid_core::internal::push;

use crate::{Error, Extent, Point};

/// Cuts `ring` down to `window`. Where it leaves and comes back, it runs along the window's side.
pub(super) fn clip_ring(ring: &mut Vec<Point>, window: Extent) -> Result<(), Error> {
    let mut kept = Vec::new();
    for side in 0..4 {
        let Some(mut last) = ring.last().copied() else { break };
        for &point in ring.iter() {
            let [before, now] = [last, point].map(|point| depths(point, window)[side]);
            if (before < 0.0) != (now < 0.0) {
                push(&mut kept, last.toward(point, before / (before - now)))?;
            }
            if now >= 0.0 {
                push(&mut kept, point)?;
            }
            last = point;
        }
        std::mem::swap(ring, &mut kept);
        kept.clear();
    }
    Ok(())
}

/// The part of a segment that is in `window`. An end that is inside stays exactly as it is.
pub(crate) fn clip_segment([from, to]: [Point; 2], window: Extent) -> Option<[Point; 2]> {
    let (mut enters, mut leaves) = (0f64, 1f64);
    for (start, end) in depths(from, window).into_iter().zip(depths(to, window)) {
        match (start < 0.0, end < 0.0) {
            (true, true) => return None,
            (true, false) => enters = enters.max(start / (start - end)),
            (false, true) => leaves = leaves.min(start / (start - end)),
            (false, false) => {}
        }
    }
    (enters <= leaves).then(|| [from.toward(to, enters), to.toward(from, 1.0 - leaves)])
}

/// How far `point` is inside each side.
fn depths(Point { x, y }: Point, Extent { min, max }: Extent) -> [f64; 4] {
    [x - min.x, max.x - x, y - min.y, max.y - y]
}
