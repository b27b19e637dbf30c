//! A TIFF whose pages are the slices of a volume, and what ImageJ and OME say of them.

use grid_core::internal::{push, setting};
use grid_core::{CellSize, message};
use quick_xml::escape::unescape;
use quick_xml::events::{BytesStart, Event};

use super::blocks;
use super::directory::Directory;
use super::errors::damaged;
use super::layout::{BlockLayout, band_count, check_unpacked, sample_type, size};
use super::tags;
use crate::error::quoted;
use crate::geo::unit::Calibration;
use crate::raster::window::Window;
use crate::read::options::ReadOptions;
use crate::tiff::tag;
use crate::{Error, Format, Layer, Placement, Unit, Warning};

/// What a stack's pages stand for.
pub(super) struct Stack {
    slices: usize,
    channels: usize,
    times: usize,
    /// Whether a slice's channels lie side by side, and not a channel's slices.
    is_interleaved: bool,
    calibration: Option<Calibration>,
    /// The calibration has the width in its place.
    lacks_depth: bool,
}

impl Stack {
    /// `None` unless `pages` are of one size and type, and are several or are said to be slices.
    pub(super) fn of(pages: &[Directory<'_>]) -> Result<Option<Self>, Error> {
        let kind = |page| Ok::<_, Error>((size(page)?, band_count(page)?, sample_type(page)?));
        let first = kind(&pages[0])?;
        if pages[1..].iter().any(|page| kind(page).ok() != Some(first)) {
            return Ok(None);
        }
        let text = pages[0].text(tag::DESCRIPTION).unwrap_or_default();
        let plain = Self::plain(pages.len());
        let stack = match text.starts_with("ImageJ=") {
            true if pages.len() > 1 || text.contains("\nslices=") => {
                plain.by_imagej(&text, &pages[0])?
            }
            _ if pages.len() == 1 => return Ok(None),
            false if is_ome(&text) => plain.by_ome(&text)?,
            _ => plain.by_tifffile(&text, first.1)?,
        };
        let claimed = stack.slices.saturating_mul(stack.channels).saturating_mul(stack.times);
        if claimed != pages.len() {
            let cause =
                format!("its description has {claimed} images, and it has {} pages", pages.len());
            return Err(Error::invalid(cause).with_mend("save the one stack alone, as OME-TIFF"));
        }
        Ok(Some(stack))
    }

    fn plain(slices: usize) -> Self {
        Self {
            slices,
            channels: 1,
            times: 1,
            is_interleaved: true,
            calibration: None,
            lacks_depth: false,
        }
    }

    /// The size of the pixels of a lone `page`, if ImageJ's or OME's metadata give one.
    pub(super) fn calibration_of(page: &Directory<'_>) -> Result<Option<Calibration>, Error> {
        let text = page.text(tag::DESCRIPTION).unwrap_or_default();
        let plane = match text.starts_with("ImageJ=") && text.contains("\nunit=") {
            true => Self::plain(1).by_imagej(&text, page)?,
            false if is_ome(&text) => Self::plain(1).by_ome(&text)?,
            false => return Ok(None),
        };
        Ok(plane.calibration.map(Calibration::flat).transpose()?)
    }

    /// Lines of `key=value`. The width and the height are the page's resolution.
    fn by_imagej(self, text: &str, page: &Directory<'_>) -> Result<Self, Error> {
        let said =
            |key: &str| text.lines().find_map(|line| line.strip_prefix(key)?.strip_prefix('='));
        let [slices, channels, times] =
            ["slices", "channels", "frames"].map(|key| number(key, said(key)));
        let (channels, times) = (channels?.unwrap_or(1), times?.unwrap_or(1));
        let rest = self.slices / usize::max(1, usize::saturating_mul(channels, times));
        let spacing = number("spacing", said("spacing"))?.map(f64::abs);
        let sides =
            [page.reciprocal(tag::X_RESOLUTION)?, page.reciprocal(tag::Y_RESOLUTION)?, spacing];
        let units =
            ["unit", "yunit", "zunit"].map(|key| said(key).or(said("unit")).unwrap_or("pixel"));
        // ImageJ leaves out a side of 1.
        let calibration = Some(calibration(sides.map(|side| side.unwrap_or(1.0)), units)?);
        Ok(Self { slices: slices?.unwrap_or(rest), channels, times, calibration, ..self })
    }

    /// The attributes of the first `Pixels` element of OME-XML.
    fn by_ome(self, xml: &str) -> Result<Self, Error> {
        let (mut reader, is_pixels) = (quick_xml::Reader::from_str(xml), |it: &BytesStart<'_>| {
            it.name().0.rsplit(':').next() == Some("Pixels")
        });
        let pixels = loop {
            match reader.read_event() {
                Ok(Event::Start(element) | Event::Empty(element)) if is_pixels(&element) => {
                    break element;
                }
                Ok(Event::Eof) => return Ok(self),
                Ok(_) => {}
                Err(_) => return Err(damaged("its OME-XML is malformed")),
            }
        };
        let said = |name: &str| {
            let found = pixels.attributes().map_while(Result::ok).find(|it| it.key.0 == name)?;
            Some(unescape(&found.value).ok()?.into_owned())
        };
        let [slices, channels, times] = ["SizeZ", "SizeC", "SizeT"]
            .map(|name| number(name, said(name).as_deref()).map(|count| count.unwrap_or(1)));
        let (slices, channels, times) = (slices?, channels?, times?);
        let names = ["X", "Y", "Z"].map(|axis| format!("PhysicalSize{axis}"));
        let [width, height, depth] =
            names.each_ref().map(|name| number(name, said(name).as_deref()));
        let units = names.map(|name| said(&(name + "Unit")).unwrap_or("µm".into()));
        let [of_width, of_height, of_depth] = units.each_ref().map(String::as_str);
        let (calibration, lacks_depth) = match (width?, height?, depth?) {
            (Some(width), Some(height), Some(depth)) => {
                (Some(calibration([width, height, depth], [of_width, of_height, of_depth])?), false)
            }
            (Some(width), Some(height), None) => {
                (Some(calibration([width, height, width], [of_width, of_height, of_width])?), true)
            }
            _ => (None, false),
        };
        let order = said("DimensionOrder").unwrap_or_default();
        // The samples of a colour count as channels, though they share a page.
        let channels = if slices == self.slices && times == 1 { 1 } else { channels };
        Ok(Self {
            slices,
            channels,
            times,
            is_interleaved: order.find('C') < order.find('Z'),
            calibration,
            lacks_depth,
        })
    }

    /// Python's tifffile gives only the shape of its array, each of whose pages has so many `bands`.
    fn by_tifffile(self, json: &str, bands: usize) -> Result<Self, Error> {
        #[derive(serde::Deserialize)]
        struct Shaped {
            shape: Vec<usize>,
        }
        let shape = serde_json::from_str(json).map_or(Vec::new(), |Shaped { shape }| shape);
        let outer = &shape[..shape.len().saturating_sub(if bands > 1 { 3 } else { 2 })];
        if outer.iter().filter(|&&side| side > 1).count() > 1 {
            let cause =
                format!("its shape is {shape:?}, so it has channels or times beside its slices");
            return Err(Error::invalid(cause).with_mend("save one of them alone"));
        }
        Ok(self)
    }

    /// Reads the slices of one channel, or the one that is wanted.
    pub(super) fn read(
        &self,
        pages: &[Directory<'_>],
        options: &ReadOptions,
    ) -> Result<Layer, Error> {
        let (first, input, bands) = (&pages[0], pages[0].input(), band_count(&pages[0])?);
        let channel = self.channel(bands, options)?;
        let (band, channel) = (channel % bands, channel / bands);
        let window = options.window_of_volume(self.slices, &Placement::pixels(size(first)?))?;
        let (mut layouts, mut unpacked) = (Vec::new(), 0usize);
        for slice in options.slice.map_or(0..self.slices, |slice| slice..slice + 1) {
            let page = match self.is_interleaved {
                true => slice * self.channels + channel,
                false => channel * self.slices + slice,
            };
            let window = Window { shape: window.shape.flat(), ..window };
            let layout = BlockLayout::new(&pages[page], band, window, options)?;
            unpacked = unpacked.saturating_add(layout.unpacked);
            check_unpacked(unpacked, input.len(), options)?;
            push(&mut layouts, layout)?;
        }
        let metadata = tags::metadata(first, band)?;
        let values =
            blocks::decode(&layouts, window.shape, input, metadata.nodata, &options.monitor)?;
        let mut layer =
            Layer { window, calibration: self.calibration, ..Layer::new(Format::GeoTiff, values) };
        layer.warnings.extend(layouts.iter().find_map(BlockLayout::warning));
        let size = setting("cell_size").to_each(["W", "H", "D"]);
        if self.calibration.is_none() {
            layer.guesses.push(message!["it does not give a voxel's sides; ", size, " does"]);
        } else if self.lacks_depth && options.slice.is_none() {
            let cause = "it gives no depth for its voxels, which is taken to be their width; ";
            layer.warnings.push(Warning::new(message![cause, size, " gives one"]));
        }
        if options.slice.is_some() {
            (layer.slice, layer.georeference) = (options.slice, Some(window.pixels()?));
            layer.calibration = self.calibration.map(Calibration::flat).transpose()?;
        }
        metadata.describe(layer, options)
    }

    /// The one that is wanted, from 0, among those of the pages and of their `bands`.
    fn channel(&self, bands: usize, options: &ReadOptions) -> Result<usize, Error> {
        let (channels, times) = (self.channels * bands, self.times);
        let relabel = "if they are slices, say so in ImageJ's Image > Properties";
        if times > 1 {
            return Err(Error::invalid(format!("the stack has {times} times, and a map has one"))
                .with_mend(format!("save one alone, or {relabel}")));
        }
        let band = options.band.or((channels == 1).then_some(1));
        band.filter(|band| (1..=channels).contains(band)).map(|band| band - 1).ok_or_else(|| {
            let or = if self.slices == 1 { format!(", or {relabel}") } else { String::new() };
            let noun = if channels == 1 { "channel" } else { "channels" };
            Error::invalid(format!("the stack has {channels} {noun}")).with_mend(message![
                "take one with a ",
                setting("band"),
                " from 1 to {channels}{or}"
            ])
        })
    }
}

fn is_ome(description: &str) -> bool {
    description.contains("<OME") || description.contains(":OME")
}

fn number<T: std::str::FromStr>(name: &str, text: Option<&str>) -> Result<Option<T>, Error> {
    let wrong = |text| damaged(format!("its {name}, {}, is not a number that fits", quoted(text)));
    text.map(|text| text.trim().parse().map_err(|_| wrong(text))).transpose()
}

/// The width, height and depth, each in its own unit, in that of the width.
fn calibration(sides: [f64; 3], units: [&str; 3]) -> Result<Calibration, Error> {
    let (unit, metres) = Unit::of_stack(units[0]);
    let [width, height, depth] = [0, 1, 2].map(|axis| match Unit::of_stack(units[axis]) {
        (_, own) if units[axis] == units[0] || own == metres => sides[axis],
        (_, own) => sides[axis] * own / metres,
    });
    let cell_size = CellSize::cuboid(width, height, depth).map_err(|_| {
        Error::invalid(format!(
            "its voxels have no usable size: {sides:?} in {:?}",
            units.map(quoted)
        ))
        .with_mend("set it again in ImageJ's Image > Properties")
    })?;
    let is_scaled = unit == Unit::Cells && width != 1.0;
    Ok(Calibration { cell_size, unit: if is_scaled { Unit::MapUnits } else { unit } })
}
