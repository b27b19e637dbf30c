//! The options that describe a file.

use grid_core::internal::setting;
use grid_core::{Message, Monitor, Shape, message};

use super::legend::Legend;
use crate::error::needs_flat_map;
use crate::geo::region::{Region, Size};
use crate::raster::window::{Window, centres_in};
use crate::{Error, Extent, Format, Placement};

const USUAL_MAX_CELLS: usize = 1 << 30;

/// What a [`Reader`](crate::Reader) tells a decoder.
#[derive(Clone, Debug)]
pub(crate) struct ReadOptions {
    pub format: Option<Format>,
    pub band: Option<usize>,
    pub slice: Option<usize>,
    pub nodata: Option<Nodata>,
    pub skip_rows: Option<usize>,
    pub empty: Option<f64>,
    pub legend: Vec<Legend>,
    pub invert: bool,
    pub unknown: Option<Unknown>,
    pub crop: Option<Crop>,
    pub max_cells: usize,
    /// Whether the limit is on the whole file, even if only a part is wanted.
    pub is_limit_for_whole: bool,
    pub monitor: Monitor,
}

/// The part of a file that is wanted.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Crop {
    /// The cells whose centres are in a box.
    Bounds(Extent),
    Region(Region),
}

/// Which cells have no data, beside those that hold NaN.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Nodata {
    /// Those that hold this value, and those that the file declares or masks.
    Value(f64),
    /// None, whatever the file says. Its cells are read as the numbers that they hold.
    None,
}

impl From<f64> for Nodata {
    fn from(value: f64) -> Self {
        Self::Value(value)
    }
}

/// What the unexplored cells of a ROS map are.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Unknown {
    /// Obstacles, as the occupied cells are.
    #[default]
    Obstacle,
    /// Open ground.
    Free,
}

impl Default for ReadOptions {
    fn default() -> Self {
        Self {
            format: None,
            band: None,
            slice: None,
            nodata: None,

            skip_rows: None,
            empty: None,
            legend: Vec::new(),
            invert: false,
            unknown: None,
            crop: None,
            max_cells: USUAL_MAX_CELLS,
            is_limit_for_whole: false,
            monitor: Monitor::default(),
        }
    }
}

impl ReadOptions {
    /// The part to read of a `grid`, if it is within the limit on cells. Call it before taking memory.
    pub(super) fn window(&self, grid: &Placement) -> Result<Window, Error> {
        let region = match self.crop {
            Some(Crop::Bounds(bounds)) if grid.size.rows.min(grid.size.cols) > 0 => {
                centres_in(bounds, grid)?
            }
            Some(Crop::Region(region)) => region.overlap(grid.region()).unwrap_or(grid.region()),
            _ => grid.region(),
        };
        let Size { rows, cols } = region.size();
        Ok(Window { whole: grid.size, top_left: region.top_left(), shape: self.shape(rows, cols)? })
    }

    /// As [`window`](Self::window), for a volume of so many `slices` that each lie as `grid` does.
    /// It is all of them, unless one is wanted.
    pub(super) fn window_of_volume(
        &self,
        slices: usize,
        grid: &Placement,
    ) -> Result<Window, Error> {
        match self.slice_among(slices)? {
            Some(_) => self.window(grid),
            None => self.volume(slices, grid.size.rows, grid.size.cols).map(Window::all_of),
        }
    }

    /// The slice that is wanted of a volume of so many, if any.
    pub(super) fn slice_among(&self, slices: usize) -> Result<Option<usize>, Error> {
        match (self.slice, self.crop) {
            (Some(slice), _) if slice >= slices => Err(Error::invalid(format!(
                "there is no slice {slice}, as the volume has {slices}"
            ))
            .with_mend(message!["count ", setting("slice"), " from 0"])),
            (None, Some(Crop::Bounds(_))) => Err(needs_flat_map(setting("bounds"))),
            (slice, _) => Ok(slice),
        }
    }

    /// For a format that can only be decoded whole, before it is cropped.
    pub(super) fn for_whole(&self) -> Self {
        let least = if (self.crop.is_some() || self.slice.is_some()) && !self.is_limit_for_whole {
            USUAL_MAX_CELLS
        } else {
            0
        };
        Self { max_cells: self.max_cells.max(least), ..self.clone() }
    }

    /// Fails if an option is for another format.
    pub(super) fn check_format(&self, format: Format) -> Result<(), Error> {
        let options = [
            ("band", self.band.is_some_and(|band| band != 1), Format::GeoTiff),
            ("skip_rows", self.skip_rows.is_some(), Format::Text),
            ("empty", self.empty.is_some(), Format::Text),
            ("legend", !self.legend.is_empty() && format != Format::Json, Format::Text),
            ("invert", self.invert, Format::Image),
            ("unknown", self.unknown.is_some(), Format::Ros),
        ];
        match options.into_iter().find(|&(_, given, only)| given && format != only) {
            None => Ok(()),
            Some((name, _, only)) => Err(Error::invalid(message![
                setting(name),
                " is for the format {only}, and this file's is {format}"
            ])
            .with_mend("leave it out")),
        }
    }

    /// The shape that a file claims, if it is within the limit. Call it before taking memory.
    pub(crate) fn shape(&self, rows: usize, cols: usize) -> Result<Shape, Error> {
        let part = self.crop.is_none().then(|| message!["take a part with ", setting("bounds")]);
        self.check_cells(&[rows, cols], "grid", part)?;
        Ok(Shape::new(rows, cols)?)
    }

    /// As [`shape`](Self::shape), of a volume.
    pub(crate) fn volume(&self, slices: usize, rows: usize, cols: usize) -> Result<Shape, Error> {
        self.check_cells(&[slices, rows, cols], "volume", None)?;
        Ok(Shape::volume(slices, rows, cols)?)
    }

    /// `part` says how to take less.
    fn check_cells(&self, sides: &[usize], noun: &str, part: Option<Message>) -> Result<(), Error> {
        let cells = sides.iter().copied().fold(1, usize::saturating_mul);
        let sides = || Vec::from_iter(sides.iter().map(usize::to_string)).join("×");
        if cells == 0 {
            return Err(Error::invalid(format!("the {noun} is empty: it is {}", sides())));
        }
        if cells <= self.max_cells {
            return Ok(());
        }
        let cause =
            format!("the {noun} is {}, over the limit of {} cells", sides(), self.max_cells);
        let (limit, most) = (setting("max_cells"), Shape::MAX_CELLS);
        let mend = match cells <= most {
            true => message!["raise it with ", limit.to(cells)],
            false => message!["resample it, as ", limit, " stops at {most}"],
        };
        Err(Error::invalid(cause)
            .with_mend(part.map(|it| it.and(", or ")).unwrap_or_default().and(mend)))
    }
}
