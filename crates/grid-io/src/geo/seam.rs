//! Where a line leaves one edge of a map of the whole Earth, and comes back at the other.

use grid_core::internal::Wrap;

use super::point::Point;

/// The two edges of a map that meet on the Earth. A line between two points goes the shorter way round.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Seam {
    /// Halfway between them.
    pub middle: Point,
    /// From one to the other.
    pub turn: Point,
}

impl Seam {
    /// That of a map whose edges `wrap` joins, if any. `point` places so many rows and columns from
    /// its corner.
    pub(crate) fn of(wrap: Wrap, point: impl Fn(f64, f64) -> Point) -> Option<Self> {
        let (first, last) = (point(0.0, 0.0), point(wrap.rows as f64, wrap.cols as f64));
        let turn = Point::new(last.x - first.x, last.y - first.y);
        wrap.is_joined().then(|| Self { middle: first.toward(last, 0.5), turn })
    }

    /// Where the line `from` one point `to` another leaves the map and where it comes back, if it does.
    pub(crate) fn cut(self, from: Point, to: Point) -> Option<[Point; 2]> {
        let Point { x, y } = self.turn;
        let turns =
            |at: Point| ((at.x - self.middle.x) * x + (at.y - self.middle.y) * y) / (x * x + y * y);
        let moved = |at: Point, turns: f64| Point::new(at.x + turns * x, at.y + turns * y);
        let (first, last) = (turns(from), turns(to));
        ((first - last).abs() > 0.5).then(|| {
            let side = 1f64.copysign(first);
            let across = last + side - first;
            let share = if across == 0.0 { 0.0 } else { (side / 2.0 - first) / across };
            let exit = from.toward(moved(to, side), share);
            [exit, moved(exit, -side)]
        })
    }
}
