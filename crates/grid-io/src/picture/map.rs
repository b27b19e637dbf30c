//! What a picture shows.

use std::borrow::Cow;
use std::fmt;

use grid_core::{Cell, CellSize, Ground, Mask, Terrain, Vertex};

use super::colour::Palette;
use super::ticks::spelled;
use crate::write::line::Course;
use crate::{Destination, Error, Georeference, OutputFormat, Unit};

/// A map as a PNG picture, with axes and a legend.
///
/// The map takes at most 1400×1000 pixels. A small one has its values written in its cells, a large
/// one keeps its thin walls, and a wide margin of walls is cut away. Time is one pass over the
/// masks and the marked cells, and a few calls of the shade per pixel. Memory is at most 64 MB, and
/// a little for each place and route.
///
/// A volume is seen along each of its axes, with its routes projected. With a shade, the views are sections
/// through the pinch, or else the middle. With none, they count the obstacles along each line of sight.
///
/// ```
/// use grid_core::{Cell, Grid, Terrain};
/// use grid_io::{Destination, Picture};
///
/// # let folder = tempfile::tempdir()?;
/// # let path = folder.path().join("route.png");
/// let terrain = Terrain::from_hazards(&Grid::from_rows([[0, 1], [0, 0]])?)?;
/// let heights = Grid::from_rows([[3.0, 4.5], [2.0, 1.0]])?;
/// let route = [Cell::new(0, 0), Cell::new(1, 0), Cell::new(1, 1)];
/// Picture::new(&terrain)
///     .shade("height (m)", |cell| heights[cell])
///     .route(&route)
///     .write(&Destination::new(&path, Picture::FORMATS)?)?;
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[must_use]
pub struct Picture<'a> {
    pub(super) walls: &'a Mask,
    pub(super) hazards: Option<&'a Mask>,
    pub(super) cell_size: CellSize,
    pub(super) georeference: Option<&'a Georeference>,
    pub(super) ground: Option<Ground>,
    /// That of the scale bar, if there is one.
    pub(super) unit: Option<Unit>,
    pub(super) shade: Option<Shade<'a>>,
    pub(super) heights: Option<Shade<'a>>,
    pub(super) palette: Palette,
    pub(super) labels: Option<Box<dyn Fn(Cell) -> String + 'a>>,
    pub(super) has_contours: bool,
    pub(super) route: Course<'a>,
    pub(super) alternatives: Vec<Alternative<'a>>,
    pub(super) routes: Vec<(String, Course<'a>)>,
    pub(super) start_places: Vec<Named<'a>>,
    pub(super) goal_places: Vec<Named<'a>>,
    pub(super) waypoints: &'a [Cell],
    pub(super) starts: &'a [Cell],
    pub(super) goals: &'a [Cell],
    pub(super) pinch: Option<Cell>,
    pub(super) highlights: &'a [Cell],
    pub(super) pinch_label: String,
    pub(super) highlight_label: String,
    pub(super) wall_label: String,
    pub(super) infinite_label: String,
    pub(super) alternatives_label: String,
    pub(super) title: String,
    pub(super) caption: String,
}

pub(super) struct Shade<'a> {
    pub(super) label: String,
    pub(super) value: Box<dyn Fn(Cell) -> f64 + 'a>,
    pub(super) meaning: Meaning<'a>,
}

/// What the values of a shade are, which decides their colours.
pub(super) enum Meaning<'a> {
    Quantity,
    Heights,
    Corridor,
    /// With the name of each.
    Categories(Box<dyn Fn(usize) -> String + 'a>),
}

impl<'a> Shade<'a> {
    pub(super) fn new(label: &str, meaning: Meaning<'a>, value: impl Fn(Cell) -> f64 + 'a) -> Self {
        Self { label: label.into(), value: Box::new(value), meaning }
    }
}

/// A place.
pub(super) struct Named<'a> {
    pub(super) name: String,
    pub(super) cells: Cow<'a, [Cell]>,
}

pub(super) struct Alternative<'a> {
    pub(super) cells: &'a [Cell],
    pub(super) clearance: f64,
}

impl<'a> Picture<'a> {
    /// The formats that [`write`](Self::write) knows.
    pub const FORMATS: &'static [OutputFormat] = &[OutputFormat::Png];

    /// Shows the walls and hazards of `terrain`, in cells of its proportions.
    pub fn new(terrain: &'a Terrain) -> Self {
        Self {
            walls: terrain.walls(),
            hazards: Some(terrain.hazards()),
            cell_size: terrain.cell_size(),
            georeference: None,
            ground: terrain.ground().cloned(),
            unit: None,
            shade: None,
            heights: None,
            palette: Palette::Sequential,
            labels: None,
            has_contours: false,
            route: Course::default(),
            alternatives: Vec::new(),
            routes: Vec::new(),
            start_places: Vec::new(),
            goal_places: Vec::new(),
            waypoints: &[],
            starts: &[],
            goals: &[],
            pinch: None,
            highlights: &[],
            pinch_label: String::new(),
            highlight_label: String::new(),
            wall_label: "wall".into(),
            infinite_label: "infinite".into(),
            alternatives_label: String::new(),
            title: String::new(),
            caption: String::new(),
        }
    }

    /// Shows `cells` as the walls, in place of the terrain's, and calls them `label`.
    pub fn walls(self, label: &str, cells: &'a Mask) -> Self {
        Self { walls: cells, wall_label: label.into(), ..self }
    }

    /// Whether hazards are painted over the shade, as they are by default.
    pub fn hazards(self, shown: bool) -> Self {
        Self { hazards: self.hazards.filter(|_| shown), ..self }
    }

    /// Numbers the edges with the map's x and y, unless it is turned.
    pub fn georeference(self, georeference: impl Into<Option<&'a Georeference>>) -> Self {
        Self { georeference: georeference.into(), ..self }
    }

    /// Adds a scale bar. The terrain's lengths are in this `unit`.
    pub fn scale_bar(self, unit: Unit) -> Self {
        Self { unit: Some(unit), ..self }
    }

    /// Takes `ground` in place of the terrain's own, for the scale bar and for routes round the Earth.
    #[doc(hidden)]
    pub fn ground(self, ground: Ground) -> Self {
        Self { ground: Some(ground), ..self }
    }

    /// Colours each open cell by its `value`, on a scale called `label`. NaN is left blank.
    ///
    /// The scale is linear if that tells most cells apart. Otherwise it has a colour for each of a
    /// few values, or is logarithmic, or goes by quantiles. The legend says which.
    pub fn shade(self, label: &str, value: impl Fn(Cell) -> f64 + 'a) -> Self {
        Self { shade: Some(Shade::new(label, Meaning::Quantity, value)), ..self }
    }

    /// As [`shade`](Self::shade), for a `cost` of which only the lowest values matter. They are the
    /// darkest, and take nearly all of the scale.
    pub fn corridor(self, label: &str, cost: impl Fn(Cell) -> f64 + 'a) -> Self {
        Self { shade: Some(Shade::new(label, Meaning::Corridor, cost)), ..self }
    }

    /// In place of a shade, gives each `category` a colour of its own, and a `name` in the legend
    /// if there are few. A cell that has none is shown as [infinite](Self::infinite).
    pub fn categories(
        self,
        label: &str,
        category: impl Fn(Cell) -> Option<usize> + 'a,
        name: impl Fn(usize) -> String + 'a,
    ) -> Self {
        let value = move |cell| category(cell).map_or(f64::INFINITY, |category| category as f64);
        Self { shade: Some(Shade::new(label, Meaning::Categories(Box::new(name)), value)), ..self }
    }

    /// Shades the slopes of `height`, which may be in any unit, as if lit from the top left. If
    /// there is no other shade, the cells are also coloured by height, on a scale called `label`.
    pub fn relief(self, label: &str, height: impl Fn(Cell) -> f64 + 'a) -> Self {
        Self { heights: Some(Shade::new(label, Meaning::Heights, height)), ..self }
    }

    /// Whether lines join the equal values of the [shade](Self::shade), at round numbers that are written on them.
    pub fn contours(self, shown: bool) -> Self {
        Self { has_contours: shown, ..self }
    }

    /// Whether the shade's negative values have a colour of their own.
    pub fn signed(self, signed: bool) -> Self {
        Self { palette: if signed { Palette::Signed } else { Palette::Sequential }, ..self }
    }

    /// What the legend calls an infinite value of the shade.
    pub fn infinite(self, label: &str) -> Self {
        Self { infinite_label: label.into(), ..self }
    }

    /// What is written in each open cell of a small map, in place of the shade's value.
    pub fn labels(self, label: impl Fn(Cell) -> String + 'a) -> Self {
        Self { labels: Some(Box::new(label)), ..self }
    }

    /// Draws a line through `cells`, and marks the first and last as its ends.
    pub fn route(self, cells: &'a [Cell]) -> Self {
        let (starts, goals) = (cells.get(..1), cells.get(cells.len().saturating_sub(1)..));
        Self { route: cells.into(), ..self.ends(starts.unwrap_or(&[]), goals.unwrap_or(&[])) }
    }

    /// Adds one of many routes, such as a link of a network. If it has a `name`, that is written on
    /// it where there is room, and it gets a colour of its own.
    pub fn and_route(mut self, name: &str, cells: &'a [Cell]) -> Self {
        self.routes.push((name.into(), cells.into()));
        self
    }

    /// Draws the route that was added last, or else the one [route](Self::route), through these `vertices`
    /// and not from cell to cell.
    pub fn line(mut self, vertices: &'a [Vertex]) -> Self {
        self.routes.last_mut().map_or(&mut self.route, |(_, route)| route).line = Some(vertices);
        self
    }

    /// Draws several routes, each with its clearance, coloured on a scale called `label`.
    pub fn alternatives(
        self,
        label: &str,
        routes: impl IntoIterator<Item = (&'a [Cell], f64)>,
    ) -> Self {
        let routes = routes.into_iter().map(|(cells, clearance)| Alternative { cells, clearance });
        Self { alternatives: routes.collect(), alternatives_label: label.into(), ..self }
    }

    /// Draws straight segments between `cells`, and the route itself as a hairline.
    pub fn waypoints(self, cells: &'a [Cell]) -> Self {
        Self { waypoints: cells, ..self }
    }

    /// Marks the starts and goals, in place of any that are marked already. Many are drawn as
    /// areas or small dots.
    pub fn ends(self, starts: &'a [Cell], goals: &'a [Cell]) -> Self {
        Self { starts, goals, ..self }
    }

    /// Adds a place to start from, drawn as an area or a dot, with its `id` where there is room.
    pub fn start_place(mut self, id: &str, cells: impl Into<Cow<'a, [Cell]>>) -> Self {
        self.start_places.push(Named { name: id.into(), cells: cells.into() });
        self
    }

    /// Adds a place to go to, drawn as a [start's](Self::start_place) is, in another colour.
    pub fn goal_place(mut self, id: &str, cells: impl Into<Cow<'a, [Cell]>>) -> Self {
        self.goal_places.push(Named { name: id.into(), cells: cells.into() });
        self
    }

    /// Rings `cell`, and calls it `label`.
    pub fn pinch(self, label: &str, cell: Cell) -> Self {
        Self { pinch: Some(cell), pinch_label: label.into(), ..self }
    }

    /// Puts a dot on each of `cells`, and calls them `label`.
    pub fn highlight(self, label: &str, cells: &'a [Cell]) -> Self {
        Self { highlights: cells, highlight_label: label.into(), ..self }
    }

    /// The first line above the map.
    pub fn title(self, title: &str) -> Self {
        Self { title: title.into(), ..self }
    }

    /// A smaller line under the title.
    pub fn caption(self, caption: &str) -> Self {
        Self { caption: caption.into(), ..self }
    }

    /// Writes the file, whole or not at all. A marked cell outside the map is an error.
    pub fn write(&self, destination: &Destination) -> Result<(), Error> {
        destination.require(Self::FORMATS)?;
        let (canvas, height) =
            self.draw().map_err(|error| Error::from(error).in_file(destination.path()))?;
        destination.write_with(|out| canvas.write_png(height, out))
    }

    /// Every list of cells that is marked.
    pub(super) fn cell_lists(&self) -> impl Iterator<Item = &[Cell]> {
        let lists = [self.route.cells, self.waypoints, self.starts, self.goals, self.highlights];
        let routes = self.alternatives.iter().map(|route| route.cells);
        let routes = routes.chain(self.routes.iter().map(|(_, route)| route.cells));
        let named = [&self.start_places, &self.goal_places].into_iter().flatten();
        lists
            .into_iter()
            .chain(routes)
            .chain(named.map(|named| &*named.cells))
            .chain([self.pinch.as_slice()])
    }

    pub(super) fn label_of(&self, cell: Cell) -> Option<String> {
        if let Some(label) = &self.labels {
            return Some(label(cell));
        }
        let shade = self.shown_shade()?;
        let value = Some((shade.value)(cell)).filter(|value| value.is_finite())?;
        Some(match &shade.meaning {
            Meaning::Categories(name) => name(value as usize),
            _ => spelled(value, 3),
        })
    }

    pub(super) fn shown_shade(&self) -> Option<&Shade<'a>> {
        self.shade.as_ref().or(self.heights.as_ref())
    }
}

impl fmt::Debug for Picture<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut picture = f.debug_struct("Picture");
        picture.field("shape", &self.walls.shape()).field("title", &self.title);
        picture.finish_non_exhaustive()
    }
}
