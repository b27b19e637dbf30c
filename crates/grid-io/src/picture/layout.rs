//! Lays a picture out: its headings, the map with its axes, and the legend.

use grid_core::{Cell, Mask};

use super::axes::{self, Axes};
use super::background::{self, Background, Colouring};
use super::canvas::{Anchor, Canvas, Spot};
use super::colour::{FAINT_INK, INK, Palette, Rgb};
use super::frame::Frame;
use super::legend::{self, Legend};
use super::map::{Meaning, Picture};
use super::marks;
use super::scale::Scale;
use super::scale_bar::ScaleBar;
use super::views::{AXIS_NAMES, Direction, View};
use crate::Georeference;

const MARGIN: f32 = 28.0;
/// A narrow map still leaves room for the title and the legend.
const LEAST_WIDTH: f32 = 760.0;

/// Between the views of a volume, beside their axes.
const GAP: f32 = 36.0;

/// A flat picture in its place on the canvas.
struct Panel<'a, 'b> {
    picture: &'a Picture<'b>,
    frame: Frame,
    axes: Axes,
    /// What is written above it.
    name: String,
}

impl Picture<'_> {
    fn marked_cells(&self) -> impl Iterator<Item = Cell> {
        self.cell_lists().flatten().copied()
    }

    fn headings(&self) -> impl Iterator<Item = (&String, f32, Rgb)> {
        let headings = [(&self.title, 26.0, INK), (&self.caption, 17.0, FAINT_INK)];
        headings.into_iter().filter(|(text, ..)| !text.is_empty())
    }

    /// The canvas, and how many of its rows were used.
    pub(super) fn draw(&self) -> Result<(Canvas, usize), grid_core::Error> {
        let shape = self.walls.shape();
        let layers = [self.hazards.map(Mask::shape), self.georeference.map(Georeference::shape)];
        layers.into_iter().flatten().try_for_each(|layer| shape.check_same(layer))?;
        self.marked_cells().try_for_each(|cell| shape.index_of(cell).map(drop))?;

        let top = MARGIN + 34.0 * self.headings().count() as f32 + 24.0;
        if shape.is_volume() {
            return self.draw_volume(top);
        }
        let mut frame = Frame::new(self.walls, self.marked_cells(), self.cell_size);
        frame.wrap = self.ground.as_ref().map(|ground| ground.wrap(shape)).unwrap_or_default();
        let axes = Axes::new(self.georeference);
        frame.corner = Spot::new(MARGIN + axes.width(&frame), top);
        self.draw_panels(&[Panel { picture: self, frame, axes, name: String::new() }], None)
    }

    fn draw_volume(&self, top: f32) -> Result<(Canvas, usize), grid_core::Error> {
        let views = Direction::ALL.map(|direction| View::new(self, direction));
        let views = views.into_iter().collect::<Result<Vec<_>, _>>()?;
        let pictures = Vec::from_iter(views.iter().map(|view| view.picture(self)));
        let spans = Frame::spans_of_volume(self.walls.shape(), self.cell_size);
        let mut panels = Vec::from_iter(views.iter().zip(&pictures).map(|(view, picture)| {
            let Direction { down, across, .. } = view.direction;
            let frame = Frame::of(spans[down].clone(), spans[across].clone());
            let axes = Axes::counting(AXIS_NAMES[down], AXIS_NAMES[across]);
            Panel { picture, frame, axes, name: view.name() }
        }));
        let room = panels.iter().map(|it| it.axes.width(&it.frame)).fold(MARGIN + 12.0, f32::max);
        let (first, main) = (Spot::new(MARGIN + room, top), &panels[0].frame);
        let beside = first.moved(main.width() + GAP + room, 0.0);
        let below = first.moved(0.0, main.height() + GAP + axes::HEIGHT);
        let mut values = Vec::new();
        for (panel, corner) in panels.iter_mut().zip([first, beside, below]) {
            panel.frame.corner = corner;
            values.extend_from_slice(&background::samples(panel.picture, &panel.frame)?);
        }
        self.draw_panels(&panels, Some(&values))
    }

    /// The legend is that of the first panel, with the keys of all.
    fn draw_panels(
        &self,
        panels: &[Panel<'_, '_>],
        all_values: Option<&[f64]>,
    ) -> Result<(Canvas, usize), grid_core::Error> {
        let Panel { picture: first, frame: main, .. } = &panels[0];
        let ends =
            panels.iter().map(|it| it.frame.corner.moved(it.frame.width(), it.frame.height()));
        let width = ends.clone().map(|end| end.x + 2.0 * MARGIN).fold(LEAST_WIDTH, f32::max);
        let bottom = ends.map(|end| end.y).fold(0.0, f32::max);
        let foot = Spot::new(main.corner.x, bottom + axes::HEIGHT + 6.0);
        let mut canvas = Canvas::new(width as usize, (foot.y + legend::MOST_HEIGHT) as usize)?;
        for (line, (text, size, colour)) in self.headings().enumerate() {
            let spot = Spot::new(main.corner.x, MARGIN + 14.0 + 34.0 * line as f32);
            let fitting = (width - spot.x - MARGIN) / canvas.text_width(text, 1.0);
            canvas.text(text, spot, Anchor::Left, fitting.min(size), colour);
        }

        let clearances = self.alternatives.iter().map(|route| route.clearance);
        let route_scale = Scale::linear(clearances, Palette::Routes);
        let mut background = Background::default();
        for Panel { picture, frame, axes, name } in panels {
            let own = background::paint(picture, frame, all_values, &mut canvas)?;
            axes.draw(frame, &mut canvas);
            canvas.text(name, frame.corner.moved(4.0, -22.0), Anchor::Left, 14.0, INK);
            marks::draw(picture, frame, route_scale.as_ref(), &own.contour_labels, &mut canvas)?;
            background = Background {
                has_infinite: own.has_infinite || background.has_infinite,
                has_walls: own.has_walls || background.has_walls,
                has_hazards: own.has_hazards || background.has_hazards,
                ..own
            };
        }

        let mut legend = Legend::new(&mut canvas, foot, width - MARGIN);
        ScaleBar::of(first, main).inspect(|bar| legend.scale_bar(bar));
        legend.keys(first, &background);
        if let Some(scale) = &route_scale {
            legend.bar(scale, &self.alternatives_label);
        }
        match (&background.colouring, first.shown_shade()) {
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
