//! What is drawn over the cells: places, routes, their ends and the pinch.

use grid_core::{Cell, Error};

use super::canvas::{Anchor, Canvas, Spot};
use super::colour::{GOAL, INK, PAPER, PINCH, ROUTE, Rgb, START, of_route};
use super::frame::Frame;
use super::labels::{self, Label};
use super::map::Picture;
use super::places::{Place, Places};
use super::scale::Scale;
use crate::write::line::Course;

/// Cells of at least this many pixels have room for a label.
const LABELLED: f32 = 26.0;
/// Cells of at least this many pixels have room for a label beside the route.
const ROOMY: f32 = 56.0;

/// More starts or goals than this are drawn as a place.
const MOST_LETTERED: usize = 30;

#[derive(Clone, Copy)]
pub(super) enum Mark {
    Start,
    Goal,
    Waypoint,
    Pinch,
    Highlight,
}

impl Mark {
    /// `radius` is that of an end.
    pub(super) fn draw(self, canvas: &mut Canvas, centre: Spot, radius: f32) {
        let mut end = |letter, colour| {
            canvas.disc(centre, radius + 2.0, PAPER);
            canvas.disc(centre, radius, colour);
            canvas.text(letter, centre, Anchor::Middle, 1.3 * radius, PAPER);
        };
        match self {
            Self::Start => end("S", START),
            Self::Goal => end("G", GOAL),
            Self::Waypoint => {
                canvas.disc(centre, 0.46 * radius, INK);
                canvas.disc(centre, 0.46 * radius - 1.6, PAPER);
            }
            Self::Pinch => {
                canvas.ring(centre, radius + 6.0, 6.5, PAPER);
                canvas.ring(centre, radius + 6.0, 3.5, PINCH);
            }
            Self::Highlight => {
                canvas.disc(centre, radius + 1.0, PAPER);
                canvas.disc(centre, radius, PINCH);
            }
        }
    }
}

/// `scale` colours the alternatives.
pub(super) fn draw(
    picture: &Picture<'_>,
    frame: &Frame,
    scale: Option<&Scale>,
    contour_labels: &[(String, Spot)],
    canvas: &mut Canvas,
) -> Result<(), Error> {
    let mut places = Places::new(places_of(picture), frame)?;
    places.draw_areas(frame, canvas);

    let side = frame.cell_side();
    let width = (0.13 * side).clamp(4.0, 8.0);
    let radius = (0.2 * side).clamp(12.0, 17.0);

    let colour = |clearance| scale.map_or(ROUTE, |scale| scale.colour(clearance));
    let routes = picture.alternatives.iter();
    let mut lines =
        Vec::from_iter(routes.map(|it| (trace(frame, it.cells.into()), colour(it.clearance))));
    for (index, &(ref name, route @ Course { cells, .. })) in picture.routes.iter().enumerate() {
        let colour = if name.is_empty() { ROUTE } else { of_route(index) };
        lines.push((trace(frame, route), colour));
        if let Some(&middle) = cells.get(cells.len() / 2).filter(|_| !name.is_empty()) {
            places.labels.push(Label { name, spot: frame.centre(middle), colour, may_cover: true });
            places.add_dot(frame.centre(cells[0]), START);
            places.add_dot(frame.centre(cells[cells.len() - 1]), GOAL);
        }
    }
    let thin = if lines.len() > 12 { 0.65 * width } else { width };
    cased(canvas, frame, &lines, thin);
    if picture.waypoints.is_empty() {
        cased(canvas, frame, &[(trace(frame, picture.route), ROUTE)], width);
    } else {
        draw_line(canvas, frame, &trace(frame, picture.route), 1.2, INK);
        cased(canvas, frame, &[(trace(frame, picture.waypoints.into()), ROUTE)], width);
    }

    let crowd = |cells: &[Cell]| if cells.len() > 150 { 0.5 } else { 1.0 };
    let highlight = (0.16 * side).clamp(5.0 * crowd(picture.highlights), 12.0);
    let marks = [
        (Mark::Waypoint, picture.waypoints, radius * crowd(picture.waypoints)),
        (Mark::Highlight, picture.highlights, highlight),
        (Mark::Pinch, picture.pinch.as_slice(), radius),
        (Mark::Goal, lettered(picture.goals), radius),
        (Mark::Start, lettered(picture.starts), radius),
    ];
    if side >= LABELLED {
        label_cells(picture, frame, canvas);
    } else {
        let labels = contour_labels.iter();
        places.labels.extend(labels.map(|(name, spot)| Label {
            name,
            spot: *spot,
            colour: INK,
            may_cover: true,
        }));
    }
    places.draw_dots(canvas);
    for (mark, cells, radius) in marks {
        cells.iter().for_each(|&cell| mark.draw(canvas, frame.centre(cell), radius));
    }
    let ends = [picture.starts, picture.goals].map(lettered).concat();
    let covered = Vec::from_iter(ends.into_iter().map(|cell| frame.centre(cell)));
    labels::draw(&places.labels, &covered, frame, canvas);
    Ok(())
}

/// The `ends`, if they are few enough for a lettered mark each.
pub(super) fn lettered(ends: &[Cell]) -> &[Cell] {
    if ends.len() <= MOST_LETTERED { ends } else { &[] }
}

/// The goals and then the starts, so that a cell of both shows as a start.
fn places_of<'a>(picture: &'a Picture<'_>) -> impl Iterator<Item = Place<'a>> {
    let sides = [
        (&picture.goal_places, picture.goals, GOAL),
        (&picture.start_places, picture.starts, START),
    ];
    sides.into_iter().flat_map(|(places, ends, colour)| {
        let crowd = (ends.len() > MOST_LETTERED).then_some(Place { id: "", cells: ends, colour });
        let places = places.iter().map(move |it| Place { id: &it.name, cells: &it.cells, colour });
        crowd.into_iter().chain(places)
    })
}

fn draw_line(canvas: &mut Canvas, frame: &Frame, spots: &[Spot], width: f32, colour: Rgb) {
    frame.parts(spots).iter().for_each(|part| canvas.line(part, width, colour));
}

/// Draws lines with a pale edge, so that they show on any colour.
fn cased(canvas: &mut Canvas, frame: &Frame, lines: &[(Vec<Spot>, Rgb)], width: f32) {
    let length = |spots: &[Spot]| -> f32 {
        spots
            .windows(2)
            .map(|pair| (pair[1].x - pair[0].x).abs() + (pair[1].y - pair[0].y).abs())
            .sum()
    };
    // A route through a maze would paint the whole map.
    let longest = lines.iter().map(|(spots, _)| length(spots)).fold(1.0, f32::max);
    let room = 0.2 * frame.width().max(400.0) * frame.height().max(400.0) / longest;
    if room >= width {
        lines.iter().for_each(|(spots, _)| draw_line(canvas, frame, spots, width + 3.0, PAPER));
    }
    lines.iter().for_each(|(spots, colour)| {
        draw_line(canvas, frame, spots, room.clamp(1.0, width), *colour)
    });
}

/// The points of a `route`, less those that are too close together to tell apart.
fn trace(frame: &Frame, route: Course<'_>) -> Vec<Spot> {
    let (mut spots, count) = (Vec::<Spot>::new(), route.vertices().len());
    for (index, vertex) in route.vertices().enumerate() {
        let spot = frame.centre(vertex);
        let near = |last: &Spot| (spot.x - last.x).abs().max((spot.y - last.y).abs()) < 1.5;
        if index + 1 == count || !spots.last().is_some_and(near) {
            spots.push(spot);
        }
    }
    spots
}

fn label_cells(picture: &Picture<'_>, frame: &Frame, canvas: &mut Canvas) {
    let side = frame.cell_side();
    let crossed = !picture.route.cells.is_empty() || !picture.alternatives.is_empty();
    let in_corner = crossed && side >= ROOMY;
    let (shift, room) = if in_corner { (-0.29 * side, 0.38 * side) } else { (0.0, 0.8 * side) };
    for cell in frame.cells().filter(|&cell| !picture.walls.contains(cell)) {
        let Some(label) = picture.label_of(cell) else { continue };
        let spot = frame.centre(cell).moved(shift, shift);
        let corner = frame.centre(cell).moved(-0.45 * side, -0.45 * side);
        let colour = if canvas.colour_at(corner).is_dark() { PAPER } else { INK };
        let size = (0.45 * side).min(19.0).min(room / canvas.text_width(&label, 1.0));
        if size >= 8.0 {
            canvas.text(&label, spot, Anchor::Middle, size, colour);
        }
    }
}
