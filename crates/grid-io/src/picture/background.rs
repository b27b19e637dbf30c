//! The cells themselves: their shade, the hazards and the walls.

use std::collections::BTreeSet;

use grid_core::internal::{Buffer, low_bits};
use grid_core::{Cell, Error, Mask};

use super::canvas::{Canvas, Spot};
use super::colour::{
    HAZARD, INFINITE, INK, INSIDE_WALL, OPEN, PAPER, Palette, Rgb, WALL, category,
};
use super::contours::Contours;
use super::frame::Frame;
use super::map::{Meaning, Picture, Shade};
use super::relief::Relief;
use super::scale::Scale;

/// Cells of at least this many pixels have lines between them, and solid walls.
const COUNTABLE: f32 = 16.0;

/// This many categories take the colours in order, so that they are distinct.
const RANKED_CATEGORIES: usize = 20;

/// What was painted, for the legend.
#[derive(Default)]
pub(super) struct Background {
    pub(super) colouring: Option<Colouring>,
    pub(super) has_infinite: bool,
    pub(super) has_walls: bool,
    /// Whether the inside of thick walls is pale.
    pub(super) hollow_walls: bool,
    pub(super) has_hazards: bool,
    pub(super) contour_labels: Vec<(String, Spot)>,
}

/// How the values of the shade become colours.
pub(super) enum Colouring {
    /// With its colours at 256 positions.
    Scale(Scale, Vec<Rgb>),
    /// The lowest of those that are shown, rising.
    Categories(Vec<usize>),
}

impl Colouring {
    /// The one that suits the visible `values` of `shade`.
    fn new(
        picture: &Picture<'_>,
        shade: &Shade<'_>,
        values: impl Iterator<Item = f64> + Clone,
    ) -> Option<Self> {
        let scale = match shade.meaning {
            Meaning::Categories(_) => {
                let mut lowest = BTreeSet::new();
                for value in values.filter(|value| value.is_finite()) {
                    if lowest.insert(value as usize) && lowest.len() > RANKED_CATEGORIES {
                        lowest.pop_last();
                    }
                }
                return Some(Self::Categories(lowest.into_iter().collect()));
            }
            Meaning::Corridor => Scale::of_lowest(values),
            Meaning::Heights => Scale::fitted(values, Palette::Heights),
            Meaning::Quantity if picture.alternatives.is_empty() => {
                Scale::fitted(values, picture.palette)
            }
            Meaning::Quantity => Scale::fitted(values, Palette::Faded),
        }?;
        let colours = (0..=255).map(|step| scale.colour_at(f64::from(step) / 255.0)).collect();
        Some(Self::Scale(scale, colours))
    }

    fn colour(&self, value: f64) -> Rgb {
        match self {
            Self::Scale(scale, colours) => {
                colours[(255.0 * scale.position(value)).round() as usize]
            }
            Self::Categories(lowest) => {
                // Ids in steps of 10 or 100 must not all fall on one colour.
                let scattered =
                    |_| ((value as u64).wrapping_mul(0x9E37_79B9_7F4A_7C15) >> 40) as usize;
                category(lowest.binary_search(&(value as usize)).unwrap_or_else(scattered))
            }
        }
    }
}

/// Views of a volume share their colours, which suit `all_values`.
pub(super) fn paint(
    picture: &Picture<'_>,
    frame: &Frame,
    all_values: Option<&[f64]>,
    canvas: &mut Canvas,
) -> Result<Background, Error> {
    let (width, height) = (frame.across.pixels, frame.down.pixels);
    let walls = coverage(frame, |index| picture.walls.bits(index), picture.walls)?;
    let hazards = match picture.hazards {
        Some(mask) => coverage(frame, |index| mask.bits(index) & !picture.walls.bits(index), mask)?,
        None => Buffer::zeroed(width * height)?,
    };
    let values = samples(picture, frame)?;
    let visible = || (0..values.len()).filter(|&at| walls[at].max(hazards[at]) < 1.0);
    let shade = picture.shown_shade();
    let colouring = shade.and_then(|shade| match all_values {
        Some(all) => Colouring::new(picture, shade, all.iter().copied()),
        None => Colouring::new(picture, shade, visible().map(|at| values[at])),
    });
    let relief =
        picture.heights.as_ref().map(|heights| Relief::new(frame, &heights.value)).transpose()?;
    // Shadows must not be taken for the values of another shade.
    let relief_strength = if picture.shade.is_some() { 0.6 } else { 1.0 };
    let has_borders = matches!(colouring, Some(Colouring::Categories(_))) && {
        20 * (0..values.len()).filter(|&at| is_border(&values, width, at)).count() < values.len()
    };

    let contours = match (&colouring, &picture.shade) {
        (Some(Colouring::Scale(scale, _)), Some(shade)) if picture.has_contours => {
            Some(Contours::new(frame, &shade.value, scale.levels(), |at| {
                walls[at].max(hazards[at]) > 0.5
            })?)
        }
        _ => None,
    };

    let countable = frame.cell_side() >= COUNTABLE;
    let rim = frame.cell_side().ceil().clamp(2.0, 4.0) as usize;
    let is_inside = |x: usize, y: usize| {
        let around = |at: usize, end: usize| at.saturating_sub(rim)..end.min(at + rim + 1);
        around(y, height).all(|y| around(x, width).all(|x| walls[y * width + x] >= 1.0))
    };
    let is_line = |x: usize, y: usize| {
        frame.across.block(x) != frame.across.block(x.saturating_sub(1))
            || frame.down.block(y) != frame.down.block(y.saturating_sub(1))
    };
    let mut hollow_walls = false;
    for at in 0..width * height {
        let (x, y) = (at % width, at / width);
        let mut shade = match (&colouring, values[at]) {
            (_, value) if value.is_infinite() => INFINITE,
            (Some(colouring), value) if !value.is_nan() => colouring.colour(value),
            _ => OPEN,
        };
        if let Some(relief) = &relief {
            shade = relief.lit(shade, at, relief_strength);
        }
        if has_borders && is_border(&values, width, at) {
            shade = shade.mixed(INK, 0.55);
        }
        if let Some(contours) = &contours {
            shade =
                shade.mixed(if shade.is_dark() { PAPER } else { INK }, 0.8 * contours.cover[at]);
        }
        let mut colour: Rgb = shade.mixed(HAZARD, hazards[at]).mixed(WALL, walls[at]);
        if countable && is_line(x, y) {
            colour = colour.mixed(INK, 0.16);
        } else if !countable && walls[at] >= 1.0 && is_inside(x, y) {
            (colour, hollow_walls) = (INSIDE_WALL, true);
        }
        canvas.set(frame.corner.x as usize + x, frame.corner.y as usize + y, colour);
    }
    Ok(Background {
        colouring,
        has_infinite: visible().any(|at| values[at].is_infinite()),
        has_walls: walls.iter().any(|&share| share > 0.0),
        hollow_walls,
        has_hazards: hazards.iter().any(|&share| share > 0.0),
        contour_labels: contours.map(|contours| contours.labels).unwrap_or_default(),
    })
}

/// Whether the pixel `at` has another category than the one to its left, or the one above.
fn is_border(values: &[f64], width: usize, at: usize) -> bool {
    let differs =
        |near: usize| values[near] != values[at] && (values[near] + values[at]).is_finite();
    (!at.is_multiple_of(width) && differs(at - 1)) || (at >= width && differs(at - width))
}

/// The shade's value under the middle of each pixel: NaN in a wall, and with no shade.
pub(super) fn samples(picture: &Picture<'_>, frame: &Frame) -> Result<Buffer<f64>, Error> {
    let mut values = Buffer::zeroed(frame.across.pixels * frame.down.pixels)?;
    let middle = |block: std::ops::Range<usize>| block.start.midpoint(block.end);
    let cols = Vec::from_iter((0..frame.across.pixels).map(|x| middle(frame.across.block(x))));
    for (y, line) in values.chunks_mut(cols.len()).enumerate() {
        let row = middle(frame.down.block(y));
        for (value, &col) in line.iter_mut().zip(&cols) {
            let cell = Cell::new(row, col);
            let shade = picture.shown_shade().filter(|_| !picture.walls.contains(cell));
            *value = shade.map_or(f64::NAN, |shade| (shade.value)(cell));
        }
    }
    Ok(values)
}

/// How strongly each pixel shows a set of cells, from 0 to 1. `bits` gives 64 cells of the set,
/// which is a part of `mask`.
///
/// A line one cell wide stays nearly solid however far it is shrunk. Cells that are scattered
/// over most pixels would then hide all else, so they are shown by their true share.
fn coverage(frame: &Frame, bits: impl Fn(usize) -> u64, mask: &Mask) -> Result<Buffer<f32>, Error> {
    let mut shares = Buffer::<f32>::zeroed(frame.across.pixels * frame.down.pixels)?;
    if mask.is_empty() {
        return Ok(shares);
    }
    let blocks = Vec::from_iter((0..frame.across.pixels).map(|x| frame.across.block(x)));
    for (y, line) in shares.chunks_mut(blocks.len()).enumerate() {
        let rows = frame.down.block(y);
        for (share, cols) in line.iter_mut().zip(&blocks) {
            let mut count = 0;
            for start in rows.clone().map(|row| row * mask.shape().cols()) {
                for col in cols.clone().step_by(64) {
                    count += (bits(start + col) & low_bits(cols.end - col)).count_ones() as usize;
                }
            }
            *share = count as f32 / (rows.len() * cols.len()) as f32;
        }
    }
    let is_partial = |share: f32| share > 0.0 && share < 1.0;
    if 4 * shares.iter().filter(|&&share| is_partial(share)).count() < shares.len() {
        for share in shares.iter_mut().filter(|share| is_partial(**share)) {
            *share = 0.8 + 0.19 * *share;
        }
    }
    if frame.cell_side() < 2.0 {
        enlarge_specks(&mut shares, blocks.len());
    }
    Ok(shares)
}

/// Grows each pixel that stands alone to three by three, if they are few, so that it can be seen.
fn enlarge_specks(shares: &mut [f32], width: usize) {
    let height = shares.len() / width;
    let around = |at: usize| {
        let near = |at: usize, end: usize| at.saturating_sub(1)..end.min(at + 2);
        near(at / width, height)
            .flat_map(move |y| near(at % width, width).map(move |x| y * width + x))
    };
    let is_speck =
        |&at: &usize| shares[at] > 0.0 && around(at).all(|near| near == at || shares[near] == 0.0);
    let most = shares.len() / 200;
    let specks = Vec::from_iter((0..shares.len()).filter(is_speck).take(most + 1));
    if specks.len() <= most {
        specks.into_iter().flat_map(around).for_each(|at| shares[at] = 0.9);
    }
}
