//! Lays a picture out: its headings, the map with its axes, and the legend.

use grid_core::{Cell, Mask};

use super::axes::{self, Axes};
use super::background::{self, Colouring};
use super::canvas::{Anchor, Canvas, Spot};
use super::colour::{FAINT_INK, INK, Palette};
use super::frame::Frame;
use super::legend::{self, Legend};
use super::map::{Meaning, Picture};
use super::marks;
use super::scale::Scale;
use super::scale_bar::ScaleBar;
use crate::Georeference;

const MARGIN: f32 = 28.0;
/// A narrow map still leaves room for the title and the legend.
const LEAST_WIDTH: f32 = 760.0;

impl Picture<'_> {
    fn marked_cells(&self) -> impl Iterator<Item = Cell> {
        let lists = [self.route.cells, self.waypoints, self.starts, self.goals, self.highlights];
        let routes = self.alternatives.iter().map(|route| route.cells);
        let routes = routes.chain(self.routes.iter().map(|(_, route)| route.cells));
        let named = [&self.start_places, &self.goal_places].into_iter().flatten();
        lists
            .into_iter()
            .chain(routes)
            .chain(named.map(|named| &*named.cells))
            .flatten()
            .copied()
            .chain(self.pinch)
    }

    /// The canvas, and how many of its rows were used.
    pub(super) fn draw(&self) -> Result<(Canvas, usize), grid_core::Error> {
        let shape = self.walls.shape();
        let layers = [self.hazards.map(Mask::shape), self.georeference.map(Georeference::shape)];
        layers.into_iter().flatten().try_for_each(|layer| shape.check_same(layer))?;
        self.marked_cells().try_for_each(|cell| shape.index_of(cell).map(drop))?;

        let mut frame = Frame::new(self.walls, self.marked_cells(), self.cell_size);
        frame.wrap = self.ground.as_ref().map(|ground| ground.wrap(shape)).unwrap_or_default();
        let axes = Axes::new(self.georeference);
        let headings = [(&self.title, 26.0, INK), (&self.caption, 17.0, FAINT_INK)];
        let headings = Vec::from_iter(headings.into_iter().filter(|(text, ..)| !text.is_empty()));
        let top = MARGIN + 34.0 * headings.len() as f32 + 24.0;
        frame.corner = Spot::new(MARGIN + axes.width(&frame), top);
        let width = LEAST_WIDTH.max(frame.corner.x + frame.width() + 2.0 * MARGIN);
        let foot = frame.corner.moved(0.0, frame.height() + axes::HEIGHT + 6.0);
        let mut canvas = Canvas::new(width as usize, (foot.y + legend::MOST_HEIGHT) as usize)?;

        for (line, &(text, size, colour)) in headings.iter().enumerate() {
            let spot = Spot::new(frame.corner.x, MARGIN + 14.0 + 34.0 * line as f32);
            let fitting = (width - spot.x - MARGIN) / canvas.text_width(text, 1.0);
            canvas.text(text, spot, Anchor::Left, fitting.min(size), colour);
        }
        let background = background::paint(self, &frame, &mut canvas)?;
        axes.draw(&frame, &mut canvas);
        let clearances = self.alternatives.iter().map(|route| route.clearance);
        let route_scale = Scale::linear(clearances, Palette::Routes);
        marks::draw(self, &frame, route_scale.as_ref(), &background.contour_labels, &mut canvas)?;

        let mut legend = Legend::new(&mut canvas, foot, width - MARGIN);
        ScaleBar::of(self, &frame).inspect(|bar| legend.scale_bar(bar));
        legend.keys(self, &background);
        if let Some(scale) = &route_scale {
            legend.bar(scale, &self.alternatives_label);
        }
        match (&background.colouring, self.shown_shade()) {
            (Some(Colouring::Scale(scale, _)), Some(shade)) => legend.bar(scale, &shade.label),
            (Some(Colouring::Categories(shown)), Some(shade)) => {
                if let Meaning::Categories(name) = &shade.meaning {
                    legend.categories(&shade.label, shown, name);
                }
            }
            _ => {}
        }
        let height = legend.finish() + MARGIN / 2.0;
        Ok((canvas, height as usize))
    }
}
