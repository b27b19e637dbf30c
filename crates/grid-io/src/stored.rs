//! Layers and features as bytes, in a form that every later release reads.
//!
//! The form is a line of JSON, and then arrays in little-endian order. A later release may add
//! members that have a default, and must change none.

use std::io;
use std::sync::Arc;

use grid_core::internal::reserve;
use grid_core::{Cell, CellSize, Grid, Mask, Message, Monitor, Number, Shape, Values, with_view};
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use crate::cursor::Cursor;
use crate::geo::crs::geokeys::GeoKeys;
use crate::geo::crs::system::Axes;
use crate::geo::georeference::Space;
use crate::geo::region::{Region, Size};
use crate::geo::unit::Calibration;
use crate::raster::layer::{Darkness, Health};
use crate::raster::window::Window;
use crate::sample::{SampleType, call_as, swap_if_big_endian};
use crate::vector::fields::Field;
use crate::vector::wkb;
use crate::{Crs, Error, Features, Georeference, Layer, Placement, Unit, ValueList, Warning};

#[derive(Serialize, Deserialize)]
struct StoredLayer {
    name: String,
    format: String,
    /// As NumPy names it, such as `u1` or `f8`.
    dtype: String,
    /// The rows and the columns of the whole file, of the cells that follow, and of the layer.
    whole: [usize; 2],
    held: StoredRegion,
    own: StoredRegion,
    /// Numbers are text here, since JSON has no infinity.
    nodata: Vec<String>,
    nodata_roundings: Vec<[f64; 2]>,
    height_unit: Option<f64>,
    /// Of the layer itself.
    georeference: Option<StoredGeoreference>,
    /// An image's light values, whether those are its obstacles, and whether they are classes.
    darkness: Option<(String, bool, bool)>,
    start: Option<Vec<usize>>,
    goal: Option<Vec<usize>>,
    health: Option<(u64, bool)>,
    warnings: Vec<String>,
    guesses: Vec<String>,
    /// After the values come the words of the obstacles, and then of the masked cells.
    mask_words: [usize; 2],
    /// Those that it was read from, so that no answer is saved over one.
    #[serde(default)]
    files: Vec<String>,
    /// Those of a volume.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    slices: Option<usize>,
    /// A stack's width, height and depth of a cell, and their unit as ImageJ names it.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    calibration: Option<([f64; 3], String)>,
}

/// The top, the left, the bottom and the right.
type StoredRegion = [u32; 4];

#[derive(Serialize, Deserialize)]
struct StoredGeoreference {
    /// `pixels`, `local` or `gis`.
    space: String,
    transform: [f64; 6],
    is_from_bottom: bool,
    cell_size: [f64; 2],
    crs: Option<StoredCrs>,
}

#[derive(Serialize, Deserialize)]
struct StoredCrs {
    name: String,
    epsg: Option<u16>,
    prj: Option<String>,
    geokeys: Option<(Vec<u16>, Vec<f64>, Vec<u8>)>,
    height_unit: Option<f64>,
}

/// After it come the features, each as the length of its well-known binary and then that.
#[derive(Serialize, Deserialize)]
struct StoredFeatures {
    name: String,
    crs: Option<StoredCrs>,
    fields: Vec<(String, Vec<(usize, String)>)>,
}

impl Layer {
    /// All of the layer, which then needs no file, in a form that every later release reads.
    ///
    /// A part of a file keeps the cells around it too, as far out as it is long, for their hazards.
    #[doc(hidden)]
    pub fn to_bytes(&self) -> Result<Vec<u8>, Error> {
        let (own, whole) = (self.window.region(), self.window.whole);
        let margin = self.shape().rows().max(self.shape().cols()) as i64;
        let wider = own
            .grown(margin)
            .overlap(Region::of(whole))
            .filter(|wider| *wider != own && self.rest.is_some());
        let wider = wider.map(|region| self.part(region, &Monitor::default())).transpose();
        let wider = wider.map_err(|error| error.in_file(&self.name))?;
        let held = wider.as_ref().unwrap_or(self);
        let region = |Region { top, left, bottom, right }| {
            [top, left, bottom, right].map(|edge| edge as u32)
        };
        let cell = |cell: Option<Cell>| cell.map(|cell| cell.indices().collect());
        let masks = [&held.obstacles, &held.masked].map(Mask::words);
        let mut bytes = header(&StoredLayer {
            name: self.name.display().to_string(),
            format: self.format.name().into(),
            dtype: SampleType::of_values(self.values.view()).dtype(),
            whole: [whole.rows, whole.cols],
            held: region(held.window.region()),
            own: region(own),
            nodata: self.nodata.iter().map(f64::to_string).collect(),
            nodata_roundings: self
                .nodata_roundings
                .iter()
                .map(|range| [*range.start(), *range.end()])
                .collect(),
            height_unit: self.height_unit,
            georeference: self.georeference().map(StoredGeoreference::of),
            darkness: self
                .darkness
                .as_ref()
                .map(|it| (it.light.to_string(), it.invert, it.has_classes)),
            start: cell(self.start),
            goal: cell(self.goal),
            health: self.health.map(|health| (health.points, health.asks_fewest_steps)),
            warnings: self.warnings.iter().map(|warning| warning.message().to_string()).collect(),
            guesses: self.guesses.iter().map(Message::to_string).collect(),
            mask_words: masks.map(<[u64]>::len),
            slices: self.shape().depth(),
            calibration: self.calibration.map(|Calibration { cell_size: size, unit }| {
                ([size.width(), size.height(), size.depth()], unit.name_in_stack().into())
            }),
            files: (self.files.iter())
                .map(|file| std::path::absolute(file).unwrap_or(file.clone()).display().to_string())
                .collect(),
        })?;
        with_view!(held.values.view(), view => view.rows().try_for_each(|row| append(row, &mut bytes)))?;
        masks.into_iter().try_for_each(|words| append(words, &mut bytes))?;
        Ok(bytes)
    }

    /// The layer that [`to_bytes`](Self::to_bytes) stored, in this release or an earlier one.
    #[doc(hidden)]
    pub fn from_bytes(bytes: &[u8]) -> Result<Self, Error> {
        fn values<T: Number>(shape: Shape, rest: &mut Cursor<'_>) -> Result<Values, Error> {
            let bytes = rest.take(shape.area().saturating_mul(size_of::<T>()))?;
            let mut grid = Grid::<T>::zeros(shape)?;
            fill(grid.as_mut_slice(), bytes);
            Ok(grid.into())
        }
        let (stored, mut rest) = split::<StoredLayer>(bytes)?;
        let whole = Size { rows: stored.whole[0], cols: stored.whole[1] };
        let [held, own] = [stored.held, stored.own].map(|edges| {
            let [top, left, bottom, right] = edges.map(i64::from);
            Region { top, left, bottom, right }.overlap(Region::of(whole)).ok_or_else(damaged)
        });
        let (held, own) = (held?, own?);
        if stored.slices.is_some()
            && (held != Region::of(whole) || own != held || stored.georeference.is_some())
        {
            return Err(damaged());
        }
        let shape = Shape::of(stored.slices, held.size().rows, held.size().cols)?;
        let sample_type = SampleType::of_dtype(&stored.dtype).ok_or_else(damaged)?;
        let mut layer =
            Self::new(stored.format.parse()?, call_as!(sample_type, values(shape, &mut rest))?);
        for (mask, words) in [&mut layer.obstacles, &mut layer.masked]
            .into_iter()
            .zip(stored.mask_words)
            .filter(|&(_, words)| words > 0)
        {
            let mut read = Mask::empty(shape);
            fill(read.words_mut()?, rest.take(words.saturating_mul(8))?);
            // That leaves no bit set past the last cell.
            *mask = read.complement()?.complement()?;
        }
        layer.window = Window { whole, top_left: held.top_left(), shape };
        layer.nodata = stored
            .nodata
            .iter()
            .map(|text| text.parse().map_err(|_| damaged()))
            .collect::<Result<_, _>>()?;
        layer.nodata_roundings =
            stored.nodata_roundings.iter().map(|&[low, high]| low..=high).collect();
        layer.height_unit = stored.height_unit;
        if let Some(([width, height, depth], unit)) = stored.calibration {
            let cell_size = CellSize::cuboid(width, height, depth)?;
            layer.calibration = Some(Calibration { cell_size, unit: Unit::of_stack(&unit).0 });
        }
        if let Some((light, invert, has_classes)) = stored.darkness {
            let light = if light.is_empty() { ValueList::new() } else { light.parse()? };
            layer.darkness = Some(Darkness { light, invert, has_classes });
        }
        let georeference =
            stored.georeference.map(|stored| stored.rebuilt(own.size())).transpose()?;
        layer.georeference = georeference
            .as_ref()
            .map(|it| it.part(held.counted_from(own.top_left())))
            .transpose()?;
        layer.warnings = stored.warnings.into_iter().map(Warning::new).collect();
        layer.files = stored.files.into_iter().map(Into::into).collect();
        layer.guesses = stored.guesses.into_iter().map(Message::from).collect();
        let layer = layer.named(stored.name.as_ref()).cropped(own.counted_from(held.top_left()))?;
        let [start, goal] = [stored.start, stored.goal].map(|end| Cell::from_indices(&end?));
        let health =
            stored.health.map(|(points, asks_fewest_steps)| Health { points, asks_fewest_steps });
        Ok(Self { georeference, start, goal, health, ..layer })
    }
}

impl Features {
    /// All of the features, with no path to any file, in a form that every later release reads.
    #[doc(hidden)]
    pub fn to_bytes(&self) -> Result<Vec<u8>, Error> {
        let filled = |field: &Field| {
            Vec::from_iter(field.values().map(|(feature, text)| (feature, text.into())))
        };
        let mut bytes = header(&StoredFeatures {
            name: self.name.display().to_string(),
            crs: self.crs.as_deref().map(StoredCrs::of),
            fields: self
                .fields
                .all
                .iter()
                .map(|field| (field.name.clone(), filled(field)))
                .collect(),
        })?;
        let (mut rest, mut geometry) = (&self.shapes.parts[..], Vec::new());
        for feature in 0..self.shapes.count {
            let parts;
            (parts, rest) = rest.split_at(rest.partition_point(|part| part.feature == feature));
            geometry.clear();
            wkb::write(&self.shapes, parts, &mut geometry)?;
            append(&[geometry.len() as u32], &mut bytes)?;
            append(&geometry, &mut bytes)?;
        }
        Ok(bytes)
    }

    /// The features that [`to_bytes`](Self::to_bytes) stored, in this release or an earlier one.
    #[doc(hidden)]
    pub fn from_bytes(bytes: &[u8]) -> Result<Self, Error> {
        let (stored, mut rest) = split::<StoredFeatures>(bytes)?;
        let mut features =
            Self { crs: stored.crs.map(|crs| crs.rebuilt().into()), ..Self::new(stored.name) };
        while !rest.rest.is_empty() {
            features.push_wkb(rest.u32().and_then(|length| rest.take(length))?)?;
        }
        for (name, values) in stored.fields {
            let field = Arc::make_mut(&mut features.fields).named(&name);
            values.iter().try_for_each(|(feature, text)| field.set(*feature, text))?;
        }
        Ok(features)
    }
}

const SPACES: [(Space, &str); 3] =
    [(Space::Pixels, "pixels"), (Space::Local, "local"), (Space::Gis, "gis")];

impl StoredGeoreference {
    fn of(georeference: &Georeference) -> Self {
        let (placement, size) = (&georeference.placement, georeference.cell_size());
        Self {
            space: SPACES
                .iter()
                .filter(|(space, _)| *space == georeference.space)
                .map(|(_, name)| *name)
                .collect(),
            transform: placement.transform.terms(),
            is_from_bottom: placement.is_from_bottom,
            cell_size: [size.width(), size.height()],
            crs: placement.crs().map(StoredCrs::of),
        }
    }

    fn rebuilt(self, Size { rows, cols }: Size) -> Result<Georeference, Error> {
        let &(space, _) =
            SPACES.iter().find(|(_, name)| *name == self.space).ok_or_else(damaged)?;
        let placement =
            Placement::new(self.transform, self.crs.map(StoredCrs::rebuilt), rows, cols)?;
        let cell_size = CellSize::new(self.cell_size[0], self.cell_size[1])?;
        Ok(Georeference::of(
            Placement { is_from_bottom: self.is_from_bottom, ..placement },
            space,
            cell_size,
        )?)
    }
}

impl StoredCrs {
    fn of(crs: &Crs) -> Self {
        let geokeys = crs.keys.clone().map(|keys| (keys.directory, keys.doubles, keys.ascii));
        Self {
            name: crs.name.clone(),
            epsg: crs.epsg,
            prj: crs.prj().map(String::from),
            geokeys,
            height_unit: crs.height_unit,
        }
    }

    fn rebuilt(self) -> Crs {
        let crs = (self.geokeys.and_then(|(directory, doubles, ascii)| {
            GeoKeys { directory, doubles, ascii }.into_crs()
        }))
        .or_else(|| self.prj.as_deref().map(Crs::from_prj))
        .or_else(|| Crs::from_epsg(self.epsg?))
        .unwrap_or_else(|| Crs::undefined(&self.name, self.epsg, Axes::Unknown));
        Crs { height_unit: self.height_unit, ..crs }
    }
}

fn header(stored: &impl Serialize) -> Result<Vec<u8>, Error> {
    let mut bytes = serde_json::to_vec(stored).map_err(io::Error::from)?;
    bytes.push(b'\n');
    Ok(bytes)
}

fn split<T: DeserializeOwned>(bytes: &[u8]) -> Result<(T, Cursor<'_>), Error> {
    let end = memchr::memchr(b'\n', bytes).ok_or_else(damaged)?;
    Ok((
        serde_json::from_slice(&bytes[..end]).map_err(|_| damaged())?,
        Cursor::new(&bytes[end + 1..]),
    ))
}

fn append<T: Number>(values: &[T], bytes: &mut Vec<u8>) -> Result<(), Error> {
    let start = bytes.len();
    reserve(bytes, size_of_val(values))?;
    bytes.extend_from_slice(bytemuck::cast_slice(values));
    swap_if_big_endian(&mut bytes[start..], size_of::<T>());
    Ok(())
}

fn fill<T: Number>(values: &mut [T], bytes: &[u8]) {
    let own: &mut [u8] = bytemuck::cast_slice_mut(values);
    let count = own.len().min(bytes.len());
    own[..count].copy_from_slice(&bytes[..count]);
    swap_if_big_endian(own, size_of::<T>());
}

fn damaged() -> Error {
    Error::invalid("the stored layer is damaged, or is from a later release")
        .with_mend("read its file again")
}
