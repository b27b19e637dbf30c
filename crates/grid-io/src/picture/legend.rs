//! What the colours and marks mean, in rows under the map.

use super::background::Background;
use super::canvas::{Anchor, Canvas, Spot};
use super::colour::{
    FAINT_INK, GOAL, HAZARD, INFINITE, INK, INSIDE_WALL, PAPER, ROUTE, Rgb, START, WALL, category,
};
use super::labels::shortened;
use super::map::Picture;
use super::marks::{Mark, lettered};
use super::scale::Scale;
use super::scale_bar::ScaleBar;

const SIZE: f32 = 16.0;
const ROW: f32 = 38.0;
const SYMBOL: f32 = 26.0;
const BAR_WIDTH: f32 = 400.0;
const BAR_HEIGHT: f32 = 16.0;
/// With more categories than this, none is listed.
const MOST_CATEGORIES: usize = 16;
/// No legend is taller.
pub(super) const MOST_HEIGHT: f32 = 18.0 * ROW;

enum Symbol {
    Patch { fill: Rgb, rim: Rgb },
    Line(f32, Rgb),
    Dot(Rgb),
    Mark(Mark, f32),
}

/// Lays entries out as words are, from the left and wrapping.
pub(super) struct Legend<'a> {
    canvas: &'a mut Canvas,
    left: f32,
    right: f32,
    next: Spot,
    /// A bar starts no further left than the one above.
    bar_indent: f32,
}

impl<'a> Legend<'a> {
    pub(super) fn new(canvas: &'a mut Canvas, corner: Spot, right: f32) -> Self {
        Self { canvas, left: corner.x, right, next: corner.moved(0.0, ROW / 2.0), bar_indent: 0.0 }
    }

    /// Returns where the legend ends.
    pub(super) fn finish(mut self) -> f32 {
        self.break_row();
        self.next.y - ROW / 2.0
    }

    pub(super) fn keys(&mut self, picture: &Picture<'_>, background: &Background) {
        let solid = |fill| Symbol::Patch { fill, rim: fill };
        let inside = if background.hollow_walls { INSIDE_WALL } else { WALL };
        let area = |colour: Rgb| Symbol::Patch { fill: colour.mixed(PAPER, 0.28), rim: colour };
        let (starts, goals) = (lettered(picture.starts), lettered(picture.goals));
        let has_start_places =
            !picture.start_places.is_empty() || starts.len() < picture.starts.len();
        let has_goal_places = !picture.goal_places.is_empty() || goals.len() < picture.goals.len();
        let has_named_routes = picture.routes.iter().any(|(name, _)| !name.is_empty());
        let has_plain_routes = picture.routes.iter().any(|(name, _)| name.is_empty());
        let keys = [
            (!starts.is_empty(), Symbol::Mark(Mark::Start, 11.0), "start"),
            (!goals.is_empty(), Symbol::Mark(Mark::Goal, 11.0), "goal"),
            (
                has_start_places,
                area(START),
                if has_plain_routes && !has_goal_places { "places" } else { "starts" },
            ),
            (has_goal_places, area(GOAL), "goals"),
            (has_named_routes, Symbol::Dot(START), "start"),
            (has_named_routes, Symbol::Dot(GOAL), "goal"),
            (picture.route.cells.len() > 1 || has_plain_routes, Symbol::Line(4.0, ROUTE), "route"),
            (!picture.waypoints.is_empty(), Symbol::Line(1.2, INK), "cell by cell"),
            (!picture.waypoints.is_empty(), Symbol::Mark(Mark::Waypoint, 12.0), "waypoint"),
            (picture.pinch.is_some(), Symbol::Mark(Mark::Pinch, 3.0), &picture.pinch_label),
            (
                !picture.highlights.is_empty(),
                Symbol::Mark(Mark::Highlight, 6.0),
                &picture.highlight_label,
            ),
            (!background.contour_labels.is_empty(), Symbol::Line(1.2, INK), "contour"),
            (background.has_hazards, solid(HAZARD), "hazard"),
            (background.has_walls, Symbol::Patch { fill: inside, rim: WALL }, &picture.wall_label),
            (background.has_infinite, solid(INFINITE), &picture.infinite_label),
        ];
        for (_, symbol, label) in keys.into_iter().filter(|&(shown, ..)| shown) {
            self.key(&symbol, label);
        }
        self.break_row();
    }

    pub(super) fn scale_bar(&mut self, ScaleBar { pixels, label }: &ScaleBar) {
        let spot = self.place(pixels + 20.0 + self.canvas.text_width(label, SIZE));
        self.canvas.rectangle(spot.moved(0.0, -4.0), pixels / 2.0, 8.0, INK);
        self.canvas.outline(spot.moved(0.0, -4.0), pixels.round(), 8.0, INK);
        self.canvas.text(label, spot.moved(pixels + 8.0, 0.0), Anchor::Left, SIZE, INK);
    }

    pub(super) fn bar(&mut self, scale: &Scale, label: &str) {
        self.bar_indent = self.bar_indent.max(self.canvas.text_width(label, SIZE).ceil() + 14.0);
        let label_width = self.bar_indent;
        let spot = self.place(label_width + BAR_WIDTH);
        self.canvas.text(label, spot, Anchor::Left, SIZE, INK);
        let corner = spot.moved(label_width, -BAR_HEIGHT / 2.0);
        for x in 0..BAR_WIDTH as u16 {
            let colour = scale.bar_colour(f64::from(x) / f64::from(BAR_WIDTH - 1.0));
            self.canvas.rectangle(corner.moved(x.into(), 0.0), 1.0, BAR_HEIGHT, colour);
        }
        self.canvas.outline(corner, BAR_WIDTH, BAR_HEIGHT, FAINT_INK);
        let mut written = f32::NEG_INFINITY;
        for (along, label) in scale.bar_labels() {
            let tick = corner.moved(along as f32 * (BAR_WIDTH - 1.0), BAR_HEIGHT);
            let half = self.canvas.text_width(&label, 14.0) / 2.0;
            if tick.x - half > written + 4.0 {
                self.canvas.rectangle(tick, 1.0, 5.0, FAINT_INK);
                self.canvas.text(&label, tick.moved(0.0, 16.0), Anchor::Middle, 14.0, FAINT_INK);
                written = tick.x + half;
            }
        }
        let (row, note) = (self.next.y, scale.description());
        let spot = self.place(self.canvas.text_width(&note, 14.0));
        let spot = if spot.y == row { spot } else { spot.moved(label_width, 6.0) };
        self.canvas.text(&note, spot, Anchor::Left, 14.0, FAINT_INK);
        self.break_row();
        self.next.y += 14.0;
    }

    /// Lists the categories that are `shown`, if they are few.
    pub(super) fn categories(
        &mut self,
        label: &str,
        shown: &[usize],
        name: &dyn Fn(usize) -> String,
    ) {
        let are_few = shown.len() <= MOST_CATEGORIES;
        let label = if are_few {
            format!("{label}:")
        } else {
            format!("colours tell one {label} from the next")
        };
        let spot = self.place(self.canvas.text_width(&label, SIZE) - 12.0);
        self.canvas.text(&label, spot, Anchor::Left, SIZE, INK);
        for (rank, &id) in shown.iter().enumerate().filter(|_| are_few) {
            let fill = category(rank);
            self.key(&Symbol::Patch { fill, rim: fill }, &shortened(&name(id)));
        }
        self.break_row();
    }

    fn key(&mut self, symbol: &Symbol, label: &str) {
        let spot = self.place(SYMBOL + 8.0 + self.canvas.text_width(label, SIZE));
        match *symbol {
            Symbol::Patch { fill, rim } => {
                self.canvas.rectangle(spot.moved(4.0, -9.0), 18.0, 18.0, rim);
                self.canvas.rectangle(spot.moved(7.0, -6.0), 12.0, 12.0, fill);
                self.canvas.outline(spot.moved(5.0, -8.0), 16.0, 16.0, rim.mixed(INK, 0.4));
            }
            Symbol::Line(width, colour) => {
                self.canvas.line(&[spot, spot.moved(SYMBOL - 2.0, 0.0)], width, colour);
            }
            Symbol::Dot(colour) => self.canvas.disc(spot.moved(SYMBOL / 2.0, 0.0), 5.5, colour),
            Symbol::Mark(mark, radius) => {
                mark.draw(self.canvas, spot.moved(SYMBOL / 2.0, 0.0), radius);
            }
        }
        self.canvas.text(label, spot.moved(SYMBOL + 8.0, 0.0), Anchor::Left, SIZE, INK);
    }

    fn place(&mut self, width: f32) -> Spot {
        if self.next.x + width > self.right {
            self.break_row();
        }
        let spot = self.next;
        self.next.x += (width + 24.0).ceil();
        spot
    }

    fn break_row(&mut self) {
        if self.next.x > self.left {
            self.next = Spot::new(self.left, self.next.y + ROW);
        }
    }
}
