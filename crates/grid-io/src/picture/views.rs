//! A volume as three flat pictures, seen along its axes.
//!
//! With a shade, each view is a section through one cell. With none, it counts the walls and hazards along
//! each line of sight, as an X-ray does. Routes and places are projected whole.

use grid_core::internal::reserve;
use grid_core::{Cell, Error, Grid, Mask, Shape, Terrain};

use super::map::{Meaning, Picture, Shade};

pub(super) const AXIS_NAMES: [&str; 3] = ["slice", "row", "col"];

/// Which of a volume's axes runs down a view, which across it, and which away from the eye.
#[derive(Clone, Copy)]
pub(super) struct Direction {
    pub(super) down: usize,
    pub(super) across: usize,
    away: usize,
}

impl Direction {
    /// The second shares its rows with the first, and the third its columns.
    pub(super) const ALL: [Self; 3] = [
        Self { down: 1, across: 2, away: 0 },
        Self { down: 1, across: 0, away: 2 },
        Self { down: 0, across: 2, away: 1 },
    ];

    fn flatten(self, cell: Cell) -> Cell {
        Cell::new(cell.axes()[self.down], cell.axes()[self.across])
    }

    /// The cell at `flat` in the section through `focus`.
    fn in_section(self, flat: Cell, focus: Cell) -> Cell {
        let mut axes = focus.axes();
        (axes[self.down], axes[self.across]) = (flat.row, flat.col);
        focus.with_axes(axes)
    }
}

/// What the flat picture of one view borrows.
pub(super) struct View {
    pub(super) direction: Direction,
    focus: Cell,
    terrain: Terrain,
    /// The X-ray, if it is one.
    counts: Option<Grid<u32>>,
    /// Each of the picture's [lists](Picture::cell_lists), projected.
    lists: Vec<Vec<Cell>>,
}

impl View {
    pub(super) fn new(volume: &Picture<'_>, direction: Direction) -> Result<Self, Error> {
        let last = volume.walls.shape().bottom_right();
        let on_route = volume.route.cells.get(volume.route.cells.len() / 2);
        let middle = last.with_axes(last.axes().map(|last| last.div_ceil(2)));
        let focus = volume.pinch.or(on_route.or(volume.starts.first()).copied()).unwrap_or(middle);
        let corner = direction.flatten(last);
        let shape = Shape::new(corner.row + 1, corner.col + 1)?;
        let (mut terrain, mut counts) = (Terrain::open(shape), None);
        if volume.shade.is_some() {
            let section = |mask: &Mask| {
                Mask::from_fn(shape, |at| mask.contains(direction.in_section(at, focus)))
            };
            terrain = terrain.with_walls(section(volume.walls)?)?;
            if let Some(hazards) = volume.hazards {
                terrain = terrain.with_hazards(section(hazards)?)?;
            }
        } else {
            let counts = counts.insert(Grid::<u32>::zeros(shape)?);
            let hazards = volume.hazards.into_iter().flat_map(Mask::cells);
            let blocked =
                hazards.filter(|&cell| !volume.walls.contains(cell)).chain(volume.walls.cells());
            blocked.for_each(|cell| counts[direction.flatten(cell)] += 1);
        }
        let project = |cells: &[Cell]| {
            let mut flat = Vec::new();
            reserve(&mut flat, cells.len())?;
            flat.extend(cells.iter().map(|&cell| direction.flatten(cell)));
            Ok(flat)
        };
        let lists = volume.cell_lists().map(project).collect::<Result<_, Error>>()?;
        Ok(Self { direction, focus, terrain, counts, lists })
    }

    /// What is written above it.
    pub(super) fn name(&self) -> String {
        let (axis, at) = (AXIS_NAMES[self.direction.away], self.focus.axes()[self.direction.away]);
        if self.counts.is_some() { format!("all {axis}s") } else { format!("{axis} {at}") }
    }

    pub(super) fn picture<'a>(&'a self, volume: &'a Picture<'_>) -> Picture<'a> {
        let mut picture = Picture::new(&self.terrain)
            .walls(&volume.wall_label, self.terrain.walls())
            .infinite(&volume.infinite_label);
        if let Some(counts) =
            self.counts.as_ref().filter(|it| it.as_slice().iter().any(|&count| count > 0))
        {
            let count = |cell| if counts[cell] == 0 { f64::NAN } else { counts[cell].into() };
            picture = picture.shade("obstacles in line", count);
        } else if let Some(Shade { label, value, meaning }) = &volume.shade {
            let meaning = match meaning {
                Meaning::Quantity | Meaning::Heights => Meaning::Quantity,
                Meaning::Corridor => Meaning::Corridor,
                Meaning::Categories(name) => Meaning::Categories(Box::new(name)),
            };
            let value = |cell| value(self.direction.in_section(cell, self.focus));
            (picture.shade, picture.palette) =
                (Some(Shade::new(label, meaning, value)), volume.palette);
        }

        let mut lists = self.lists.iter().map(Vec::as_slice);
        let mut next = || lists.next().unwrap_or_default();
        picture = picture.route(next()).waypoints(next()).ends(next(), next());
        picture = picture.highlight(&volume.highlight_label, next());
        let alternatives = volume.alternatives.iter().map(|it| (next(), it.clearance));
        picture = picture.alternatives(&volume.alternatives_label, alternatives);
        picture = volume.routes.iter().fold(picture, |it, (name, _)| it.and_route(name, next()));
        picture = volume
            .start_places
            .iter()
            .fold(picture, |it, place| it.start_place(&place.name, next()));
        picture =
            volume.goal_places.iter().fold(picture, |it, place| it.goal_place(&place.name, next()));
        next().iter().fold(picture, |it, &pinch| it.pinch(&volume.pinch_label, pinch))
    }
}
