//! Lines, shapes and text on pixels, with a font that is built in.

use std::io::{self, Write};

use tiny_skia::{
    FillRule, IntSize, LineCap, LineJoin, Paint, Path, PathBuilder, Pixmap, Rect, Stroke, Transform,
};
use ttf_parser::{Face, GlyphId, OutlineBuilder};

use super::colour::{PAPER, Rgb};

/// In pixels from the top left.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct Spot {
    pub(super) x: f32,
    pub(super) y: f32,
}

impl Spot {
    pub(super) const fn new(x: f32, y: f32) -> Self {
        Self { x, y }
    }

    pub(super) fn moved(self, right: f32, down: f32) -> Self {
        Self::new(self.x + right, self.y + down)
    }
}

/// Which part of a text lies at its spot. Up and down, it is always the middle of a capital.
#[derive(Clone, Copy)]
pub(super) enum Anchor {
    Left,
    Middle,
    Right,
}

pub(super) struct Canvas {
    pixmap: Pixmap,
    font: Face<'static>,
}

impl Canvas {
    pub(super) fn new(width: usize, height: usize) -> Result<Self, grid_core::Error> {
        let mut bytes = Vec::new();
        grid_core::internal::reserve(&mut bytes, 4 * width * height)?;
        bytes.resize(4 * width * height, u8::MAX);
        let size = IntSize::from_wh(width as u32, height as u32);
        let pixmap = size.and_then(|size| Pixmap::from_vec(bytes, size));
        Ok(Self {
            pixmap: pixmap.expect("a layout has a few million pixels"),
            font: Face::parse(dejavu::sans::regular(), 0).expect("the font is built in"),
        })
    }

    pub(super) fn set(&mut self, x: usize, y: usize, colour: Rgb) {
        let at = 4 * (y * self.pixmap.width() as usize + x);
        self.pixmap.data_mut()[at..at + 3].copy_from_slice(&colour.0);
    }

    pub(super) fn colour_at(&self, spot: Spot) -> Rgb {
        // Past the end of a row, the pixmap would give a pixel of the next.
        let (x, y) = (spot.x as u32, spot.y as u32);
        let pixel = self.pixmap.pixel(x, y).filter(|_| x < self.pixmap.width());
        pixel.map_or(PAPER, |pixel| Rgb([pixel.red(), pixel.green(), pixel.blue()]))
    }

    pub(super) fn rectangle(&mut self, corner: Spot, width: f32, height: f32, colour: Rgb) {
        let rect = Rect::from_xywh(corner.x.round(), corner.y.round(), width, height);
        self.fill(rect.map(PathBuilder::from_rect), colour);
    }

    /// A hairline just outside a rectangle.
    pub(super) fn outline(&mut self, corner: Spot, width: f32, height: f32, colour: Rgb) {
        self.rectangle(corner.moved(-1.0, -1.0), width + 2.0, 1.0, colour);
        self.rectangle(corner.moved(-1.0, height), width + 2.0, 1.0, colour);
        self.rectangle(corner.moved(-1.0, 0.0), 1.0, height, colour);
        self.rectangle(corner.moved(width, 0.0), 1.0, height, colour);
    }

    pub(super) fn disc(&mut self, centre: Spot, radius: f32, colour: Rgb) {
        self.fill(PathBuilder::from_circle(centre.x, centre.y, radius), colour);
    }

    pub(super) fn ring(&mut self, centre: Spot, radius: f32, width: f32, colour: Rgb) {
        self.stroke(PathBuilder::from_circle(centre.x, centre.y, radius), width, colour);
    }

    pub(super) fn line(&mut self, spots: &[Spot], width: f32, colour: Rgb) {
        // In pieces, since filling an outline is slower than linear in its edges.
        const PIECE: usize = 512;
        for first in (0..spots.len().saturating_sub(1)).step_by(PIECE) {
            let mut path = PathBuilder::new();
            path.move_to(spots[first].x, spots[first].y);
            spots[first + 1..].iter().take(PIECE).for_each(|spot| path.line_to(spot.x, spot.y));
            self.stroke(path.finish(), width, colour);
        }
    }

    pub(super) fn text_width(&self, text: &str, size: f32) -> f32 {
        self.glyphs(text).map(|(_, advance)| advance).sum::<f32>() * size / self.em()
    }

    pub(super) fn text(&mut self, text: &str, spot: Spot, anchor: Anchor, size: f32, colour: Rgb) {
        const HALF_CAPITAL: f32 = 0.365;
        let before = match anchor {
            Anchor::Left => 0.0,
            Anchor::Middle => self.text_width(text, size) / 2.0,
            Anchor::Right => self.text_width(text, size),
        };
        let origin = Spot::new(spot.x - before, (spot.y + HALF_CAPITAL * size).round());
        let mut pen = Pen { path: PathBuilder::new(), origin, scale: size / self.em() };
        for (glyph, advance) in self.glyphs(text) {
            self.font.outline_glyph(glyph, &mut pen);
            pen.origin.x += advance * pen.scale;
        }
        self.fill(pen.path.finish(), colour);
    }

    /// Encodes the rows above `height`.
    pub(super) fn write_png(&self, height: usize, out: &mut dyn Write) -> io::Result<()> {
        let height = self.pixmap.height().min(height as u32);
        let mut encoder = png::Encoder::new(out, self.pixmap.width(), height);
        encoder.set_color(png::ColorType::Rgb);
        let mut writer = encoder.write_header()?;
        let mut stream = writer.stream_writer()?;
        let mut row = Vec::new();
        let rows = self.pixmap.data().chunks(4 * self.pixmap.width() as usize);
        for pixels in rows.take(height as usize) {
            row.clear();
            pixels.chunks(4).for_each(|pixel| row.extend_from_slice(&pixel[..3]));
            stream.write_all(&row)?;
        }
        stream.finish()?;
        Ok(writer.finish()?)
    }

    fn em(&self) -> f32 {
        self.font.units_per_em().into()
    }

    fn glyphs(&self, text: &str) -> impl Iterator<Item = (GlyphId, f32)> {
        let glyphs = text.chars().map(|letter| self.font.glyph_index(letter).unwrap_or_default());
        glyphs.map(|glyph| (glyph, self.font.glyph_hor_advance(glyph).unwrap_or(0).into()))
    }

    fn fill(&mut self, path: Option<Path>, colour: Rgb) {
        let Some(path) = path else { return };
        let rule = FillRule::Winding;
        self.pixmap.fill_path(&path, &paint(colour), rule, Transform::identity(), None);
    }

    fn stroke(&mut self, path: Option<Path>, width: f32, colour: Rgb) {
        let (line_cap, line_join) = (LineCap::Round, LineJoin::Round);
        let stroke = Stroke { width, line_cap, line_join, ..Stroke::default() };
        self.fill(path.and_then(|path| path.stroke(&stroke, 1.0)), colour);
    }
}

fn paint(Rgb([red, green, blue]): Rgb) -> Paint<'static> {
    let mut paint = Paint::default();
    paint.set_color_rgba8(red, green, blue, u8::MAX);
    paint
}

/// Copies outlines from the font's coordinates, in which y is up.
struct Pen {
    path: PathBuilder,
    origin: Spot,
    scale: f32,
}

impl Pen {
    fn spot(&self, x: f32, y: f32) -> Spot {
        self.origin.moved(x * self.scale, -y * self.scale)
    }
}

impl OutlineBuilder for Pen {
    fn move_to(&mut self, x: f32, y: f32) {
        let to = self.spot(x, y);
        self.path.move_to(to.x, to.y);
    }

    fn line_to(&mut self, x: f32, y: f32) {
        let to = self.spot(x, y);
        self.path.line_to(to.x, to.y);
    }

    fn quad_to(&mut self, x1: f32, y1: f32, x: f32, y: f32) {
        let (via, to) = (self.spot(x1, y1), self.spot(x, y));
        self.path.quad_to(via.x, via.y, to.x, to.y);
    }

    fn curve_to(&mut self, x1: f32, y1: f32, x2: f32, y2: f32, x: f32, y: f32) {
        let (first, second, to) = (self.spot(x1, y1), self.spot(x2, y2), self.spot(x, y));
        self.path.cubic_to(first.x, first.y, second.x, second.y, to.x, to.y);
    }

    fn close(&mut self) {
        self.path.close();
    }
}
