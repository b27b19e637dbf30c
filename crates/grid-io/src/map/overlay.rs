//! A raster that is laid on a map.

use std::borrow::Cow;
use std::fmt;
use std::path::Path;

use grid_core::{Cell, Grid, Mask, Monitor, Number, Position, Shape, Values};

use super::frame::{Frame, Remarks};
use crate::geo::conversion::{Conversion, shifts};
use crate::geo::region::Region;
use crate::raster::runs::cut_mask;
use crate::raster::window::Window;
use crate::resample::marks::lay_marks;
use crate::resample::numbers::{Resampling, lay_numbers};
use crate::resample::tile::Numbers;
use crate::resample::warp::Warp;
use crate::sample::SampleType;
use crate::{Error, Extent, Layer, Placement, Point, Warning};

/// A layer of so many cells is read to see whether a region has any marks.
const MOST_GLANCED: usize = 1 << 22;

/// Picks some of a layer's cells, from any part of it.
pub(crate) type Select<'a> = dyn Fn(&Layer) -> Result<Mask, Error> + 'a;

/// A raster that is laid on a map. Its parts are read as they are needed.
pub(crate) struct Overlay {
    /// Some part of it, which has all that is said of the whole.
    pub layer: Layer,
    alignment: Alignment,
    map: Placement,
    pub monitor: Monitor,
}

enum Alignment {
    /// One of the two has no coordinates, and the map's top left cell is here in the layer's file.
    Fixed(Position),
    /// The layer's whole file lies here.
    Placed(Placement, Box<Conversion>),
}

/// How a region of the map lies on the layer.
pub(crate) enum Fit {
    /// Their cells line up, and it is this region of the layer's whole file.
    Aligned(Region),
    Warped(Warp),
}

/// A layer's content on the cells of a map.
pub(crate) struct Laid<T> {
    pub content: T,
    /// How many of the cells, or of those of a slice, have their centres on the layer.
    pub covered: usize,
    pub is_resampled: bool,
}

/// Numbers, and the cells at which they mean nothing.
pub(crate) struct Partial {
    pub values: Values,
    pub missing: Mask,
}

impl Overlay {
    /// Reads the part that the map needs, if their cells line up.
    pub(crate) fn new(layer: Layer, frame: &Frame) -> Result<Self, Error> {
        let (ours, theirs) = (frame.shape(), layer.shape());
        if (ours.is_volume() || theirs.is_volume()) && ours != theirs {
            let [own, its] =
                [ours, theirs].map(|it| if it.is_volume() { "a volume of " } else { "" });
            let cause = format!("the layer is {its}{theirs} cells, but the map is {own}{ours}");
            return Err(Error::invalid(cause).with_mend("give the two one shape"));
        }
        let placed =
            layer.georeference().filter(|own| !own.is_pixels() && !frame.georeference.is_pixels());
        let alignment = match placed {
            Some(own) => {
                let conversion = Conversion::new(own.crs(), frame.georeference.crs())?;
                Alignment::Placed(
                    own.placement.part(layer.window.surroundings()),
                    conversion.into(),
                )
            }
            None => Alignment::Fixed(shift_by_shape(frame, layer.window)?),
        };
        let mut this = Self {
            layer,
            alignment,
            map: frame.placement().clone(),
            monitor: frame.monitor.clone(),
        };
        if let Some(needed) =
            this.aligned(frame.region()).and_then(|region| region.overlap(this.whole()))
            && !this.layer.window.region().holds(needed)
            && !frame.is_outline
        {
            this.layer = this.layer.part(needed, &this.monitor)?;
        }
        Ok(this)
    }

    /// The rest of the file of which the `main` layer is a part.
    pub(super) fn around(main: &Layer, frame: &Frame) -> Result<Self, Error> {
        let map = frame.placement().clone();
        let alignment = match map.crs() {
            // The file's other side may be near.
            Some(crs) => Alignment::Placed(
                map.part(main.window.surroundings()),
                Conversion::new(None, Some(crs))?.into(),
            ),
            None => Alignment::Fixed(main.window.top_left),
        };
        let layer = main.cut(Region { top: 0, left: 0, bottom: 1, right: 1 })?;
        Ok(Self { layer, alignment, map, monitor: frame.monitor.clone() })
    }

    /// All of the layer's file.
    pub(crate) fn whole(&self) -> Region {
        Region::of(self.layer.window.whole)
    }

    fn aligned(&self, region: Region) -> Option<Region> {
        let top_left = match &self.alignment {
            Alignment::Fixed(shift) => region.moved(*shift).top_left(),
            Alignment::Placed(layer, conversion) => {
                conversion.aligned(&self.map.part(region), layer)?
            }
        };
        Some(Region::of(region.size()).moved(top_left))
    }

    pub(crate) fn fit(&self, region: Region) -> Result<Fit, Error> {
        Ok(match (self.aligned(region), &self.alignment) {
            (None, Alignment::Placed(layer, conversion)) => {
                Fit::Warped(Warp::new(&self.map.part(region), layer, conversion, &self.monitor)?)
            }
            (aligned, _) => Fit::Aligned(aligned.unwrap_or(region)),
        })
    }

    /// The centre of the layer's cell at `position`, and the cell of the map that it is in.
    pub(crate) fn cell_under(&self, position: Position) -> Option<(Point, Cell)> {
        let Alignment::Placed(layer, conversion) = &self.alignment else { return None };
        let centre = layer.centre(position);
        Some((centre, self.map.cell(self.map.position_at(conversion.to_map(centre)?)?)?))
    }

    /// A part that holds `region`, and not much more.
    pub(crate) fn part(&self, region: Region) -> Result<Cow<'_, Layer>, Error> {
        let held = self.layer.window.region();
        if held.holds(region) && held.area() <= 2 * region.area() {
            return Ok(Cow::Borrowed(&self.layer));
        }
        self.layer.part(region, &self.monitor).map(Cow::Owned)
    }

    /// The cells in a `region` of the map that a selected cell overlaps.
    pub(crate) fn marks(&self, region: Region, select: &Select<'_>) -> Result<Laid<Mask>, Error> {
        if self.layer.shape().is_volume() {
            return Ok(Laid {
                content: select(&self.layer)?,
                covered: region.area(),
                is_resampled: false,
            });
        }
        let mut marks = Mask::empty(region.shape()?);
        match self.fit(region)? {
            Fit::Aligned(under) => {
                let shared = under.overlap(self.whole());
                if let Some(part) = shared.map(|shared| self.part(shared)).transpose()? {
                    marks = cut_mask(&select(&part)?, under.counted_from(part.window.top_left))?;
                }
                Ok(Laid {
                    content: marks,
                    covered: shared.map_or(0, Region::area),
                    is_resampled: false,
                })
            }
            Fit::Warped(warp) => {
                let mut covered = marks.clone();
                for piece in warp.pieces(self.whole()) {
                    let part = self.part(piece.region)?;
                    lay_marks(
                        &piece,
                        &select(&part)?,
                        part.window.top_left,
                        [&mut marks, &mut covered],
                        &self.monitor,
                    )?;
                }
                Ok(Laid { content: marks, covered: covered.count(), is_resampled: true })
            }
        }
    }

    /// How many of the map's cells have their centres on the layer. Unless their cells line up, this is
    /// judged from a lattice of them.
    pub(super) fn covered(&self) -> usize {
        const SIDE: usize = 256;
        let (map, size) = (self.map.region(), self.map.size);
        let (None, Alignment::Placed(layer, conversion)) = (self.aligned(map), &self.alignment)
        else {
            return self
                .aligned(map)
                .and_then(|under| under.overlap(self.whole()))
                .map_or(0, Region::area);
        };
        let lines = |len: usize| {
            (0..len.min(SIDE)).map(move |at| (at * (len - 1) / (len.min(SIDE) - 1).max(1)) as i64)
        };
        let is_covered = |&position: &Position| {
            let Some(point) = conversion.to_layer(self.map.centre(position)) else { return false };
            let mut turns = shifts(Extent::around([point]), layer.extent(), conversion.period);
            turns.any(|shift| {
                layer
                    .position_at(Point::new(point.x + shift, point.y))
                    .and_then(|it| layer.cell(it))
                    .is_some()
            })
        };
        let lattice = lines(size.rows)
            .flat_map(|row| lines(size.cols).map(move |col| Position::new(row, col)));
        let share = lattice.filter(is_covered).count() as f64
            / (size.rows.min(SIDE) * size.cols.min(SIDE)) as f64;
        // A layer may be so small that it lies between them.
        let overlaps = !matches!(self.map.window_in(layer), Ok(None));
        ((share * map.area() as f64).round() as usize).max(overlaps.into())
    }

    /// Whether the layer has any cell that is not under the map.
    pub(crate) fn overhangs(&self) -> bool {
        !self.layer.is_outline
            && !self.aligned(self.map.region()).is_some_and(|under| under.holds(self.whole()))
    }

    /// False only if no selected cell overlaps a `region` of the map, which may be vast.
    pub(crate) fn may_mark(&self, region: Region, select: &Select<'_>) -> Result<bool, Error> {
        let under = match &self.alignment {
            Alignment::Fixed(shift) => region.moved(*shift).overlap(self.whole()),
            Alignment::Placed(layer, conversion) => {
                let extent = conversion.cover(&self.map.part(region)).extent;
                let turns = shifts(extent, layer.extent(), conversion.period);
                turns
                    .filter_map(|shift| {
                        layer.region_under(extent.moved(shift)).overlap(self.whole())
                    })
                    .reduce(Region::hull)
            }
        };
        match under {
            // A layer that is no coarser than the map costs as much to glance at as to lay.
            Some(under) if under.area() <= MOST_GLANCED.min(region.area() / 4) => {
                Ok(!select(&*self.part(under)?)?.is_empty())
            }
            under => Ok(under.is_some()),
        }
    }

    /// The numbers that `take` finds in the layer, on the map's cells. It is also told whether they
    /// will be resampled.
    pub(crate) fn numbers(
        mut self,
        resampling: Resampling,
        take: &dyn Fn(Layer, bool) -> Result<Partial, Error>,
    ) -> Result<Laid<Partial>, Error> {
        let (whole, shape) = (self.whole(), self.map.region().shape()?);
        let warp = match self.fit(self.map.region())? {
            Fit::Warped(warp) => warp,
            Fit::Aligned(under) => {
                let (layer, covered) = (self.layer, under.overlap(whole).map_or(0, Region::area));
                let is_exact = layer.window.region() == under;
                let layer = if is_exact {
                    layer
                } else {
                    layer.cut(under.counted_from(layer.window.top_left))?
                };
                return Ok(Laid { content: take(layer, false)?, covered, is_resampled: false });
            }
        };
        self.layer = self.layer.shared()?;
        let (mut covered, mut narrow, mut wide) = (Mask::empty(shape), None, None);
        for piece in warp.pieces(whole) {
            let part = self.part(piece.region)?.into_owned();
            let (origin, Partial { values, missing }) = (part.window.top_left, take(part, true)?);
            let numbers = Numbers { values: values.view(), missing: &missing, origin };
            fn zeros<T: Number>(
                slot: &mut Option<Grid<T>>,
                shape: Shape,
            ) -> Result<&mut [T], Error> {
                let grid = slot.take().map_or_else(|| Grid::zeros(shape), Ok)?;
                Ok(slot.insert(grid).as_mut_slice())
            }
            match SampleType::of_values(values.view()).as_float().bytes {
                4 => lay_numbers::<f32>(
                    &piece,
                    &numbers,
                    resampling,
                    zeros(&mut narrow, shape)?,
                    &mut covered,
                    &self.monitor,
                ),
                _ => lay_numbers::<f64>(
                    &piece,
                    &numbers,
                    resampling,
                    zeros(&mut wide, shape)?,
                    &mut covered,
                    &self.monitor,
                ),
            }?;
        }
        let values = match (narrow, wide) {
            (_, Some(wide)) => wide.into(),
            (narrow, None) => narrow.map_or_else(|| Grid::zeros(shape), Ok)?.into(),
        };
        Ok(Laid {
            covered: covered.count(),
            content: Partial { values, missing: covered.complement()? },
            is_resampled: true,
        })
    }
}

impl fmt::Debug for Overlay {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("Overlay").field(&self.layer.name).finish()
    }
}

impl<T> Laid<T> {
    /// Says how the layer called `name` was laid, and that where it falls short, the map's cells are
    /// `taken_as` something. Unless it `may_miss` the map, that is an error.
    pub(crate) fn report(
        self,
        name: &Path,
        frame: &Frame,
        taken_as: &str,
        may_miss: bool,
        remarks: &mut Remarks,
    ) -> Result<T, Error> {
        let (covered, cells) = (self.covered, frame.region().area());
        match covered {
            _ if frame.chunk.is_some() => return Ok(self.content),
            0 if may_miss => remarks.warn(
                name,
                format!(
                    "it covers the centre of no cell of the map, which has {}",
                    frame.georeference.extent()
                ),
            ),
            0 => {
                let cause =
                    format!("it lies outside the map, which has {}", frame.georeference.extent());
                return Err(Error::invalid(cause)
                    .with_mend("check the place and the CRS of each")
                    .in_file(name));
            }
            _ if covered < cells => remarks.warn(
                name,
                format!(
                    "it covers {covered} of the map's {cells} cells, and the rest is {taken_as}"
                ),
            ),
            _ => {}
        }
        if self.is_resampled {
            let note = "it has another grid or CRS than the map, and was laid on the map's cells";
            remarks.notes.push(Warning::new(note).in_file(name));
        }
        Ok(self.content)
    }
}

/// Without coordinates, a layer's file must have the shape of the map's.
fn shift_by_shape(frame: &Frame, theirs: Window) -> Result<Position, Error> {
    let ours = frame.chunk.filter(|chunk| chunk.whole == theirs.whole).unwrap_or(frame.window);
    if theirs.whole == ours.whole {
        return Ok(ours.top_left);
    }
    if !ours.is_part() && ours.shape == theirs.shape {
        return Ok(theirs.top_left);
    }
    let map = if ours.is_part() { "the map's whole file" } else { "the map" };
    let is_transposed =
        (ours.whole.rows, ours.whole.cols) == (theirs.whole.cols, theirs.whole.rows);
    let verb = if is_transposed { "transpose" } else { "crop or resample" };
    Err(Error::invalid(format!("the layer is {} cells, but {map} is {}", theirs.whole, ours.whole))
        .with_mend(format!("{verb} it to match {}", frame.name.display())))
}
