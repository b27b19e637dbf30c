//! GDAL's metadata in XML: a `PAMDataset` in an `.aux.xml` file, or a TIFF's `GDALMetadata` tag.

use quick_xml::escape::unescape;
use quick_xml::events::{BytesStart, Event};

use crate::error::{broken, quoted};
use crate::read::options::ReadOptions;
use crate::{Crs, Error, Layer, Nodata};

/// What is known of a raster and one of its bands, beyond the stored numbers.
#[derive(Default)]
pub(in crate::read) struct Metadata {
    pub nodata: Option<f64>,
    /// One value for each band. A cell has no data where every band holds its own.
    pub joint_nodata: Option<Vec<f64>>,
    /// A stored number times the scale, plus the offset, is the value.
    pub scale: Option<f64>,
    pub offset: Option<f64>,
    /// What the values count.
    pub unit: Option<String>,
    /// Counted from 0.
    pub alpha_band: Option<usize>,
    /// In GDAL's order, to the corners of cells.
    pub transform: Option<[f64; 6]>,
    pub crs: Option<Crs>,
}

impl Metadata {
    /// Reads what `xml` says of the whole raster and of `band`, which counts from 0.
    pub(in crate::read) fn parse(xml: &str, band: usize) -> Result<Self, Error> {
        let (mut this, mut reader) = (Self::default(), quick_xml::Reader::from_str(xml));
        reader.config_mut().allow_dangling_amp = true;
        // The band whose `PAMRasterBand` element the reader is in.
        let mut inside = None;
        loop {
            let element = match reader.read_event().map_err(malformed)? {
                Event::Start(element) => element,
                Event::End(end) if end.name().0.eq_ignore_ascii_case("PAMRasterBand") => {
                    inside = None;
                    continue;
                }
                Event::Eof => return Ok(this),
                _ => continue,
            };
            let number = |name| attribute(&element, name)?.parse::<usize>().ok();
            // An item is named by an attribute, and a TIFF's tag counts the bands from 0.
            let (name, of_band) = match element.name().0.to_ascii_lowercase() {
                name if name == "pamrasterband" => {
                    inside = number("band").and_then(|band| band.checked_sub(1));
                    continue;
                }
                name if name == "item" || name == "mdi" => match attribute(&element, "role") {
                    Some(role) => (role, number("sample")),
                    None => {
                        let key = attribute(&element, "name").or(attribute(&element, "key"));
                        (key.filter(|key| key == "nodata_values").unwrap_or_default(), inside)
                    }
                },
                name => (name, inside),
            };
            let mut text = || {
                let raw = reader.read_text(element.name()).map_err(malformed)?;
                Ok::<_, Error>(unescape(&raw).map_err(malformed)?.trim().to_owned())
            };
            let is_ours = of_band == Some(band);
            match name.as_str() {
                "nodatavalue" if is_ours => this.nodata = parse_nodata(&text()?)?,
                "scale" if is_ours => this.scale = Some(parse_number(&text()?, "scale")?),
                "offset" if is_ours => this.offset = Some(parse_number(&text()?, "offset")?),
                "unittype" if is_ours => this.unit = Some(text()?),
                "colorinterp" if text()?.eq_ignore_ascii_case("alpha") => this.alpha_band = of_band,
                "nodata_values" => this.joint_nodata = Some(numbers(&text()?, "NODATA_VALUES")?),
                "geotransform" => this.transform = Some(transform(&text()?)?),
                "srs" => this.crs = crs(&text()?).or(this.crs),
                // ArcGIS puts the CRS here. GDAL takes it if there is no `SRS`.
                "wkt" if this.crs.is_none() => this.crs = crs(&text()?),
                _ => {}
            }
        }
    }

    /// Fills the gaps from `other`.
    pub(in crate::read) fn or(self, other: Self) -> Self {
        let scaled = if self.scale.or(self.offset).is_some() { &self } else { &other };
        let (scale, offset) = (scaled.scale, scaled.offset);
        Self {
            scale,
            offset,
            nodata: self.nodata.or(other.nodata),
            joint_nodata: self.joint_nodata.or(other.joint_nodata),
            unit: self.unit.or(other.unit),
            alpha_band: self.alpha_band.or(other.alpha_band),
            transform: self.transform.or(other.transform),
            crs: self.crs.or(other.crs),
        }
    }

    /// Gives `layer` what its stored numbers stand for.
    pub(in crate::read) fn describe(
        &self,
        mut layer: Layer,
        options: &ReadOptions,
    ) -> Result<Layer, Error> {
        if let Some(nodata) = self.nodata.filter(|_| options.nodata != Some(Nodata::None)) {
            layer = layer.with_nodata(nodata);
        }
        layer
            .with_height_unit(self.unit.as_deref().unwrap_or_default())
            .with_scale(self.scale.unwrap_or(1.0), self.offset.unwrap_or(0.0))
    }

    /// Names what is known, for a message.
    pub(super) fn subjects(&self) -> Vec<&'static str> {
        let subjects = [
            ("no-data", self.nodata.is_some() || self.joint_nodata.is_some()),
            ("scale", self.scale.or(self.offset).is_some()),
            ("unit", self.unit.is_some()),
            ("alpha band", self.alpha_band.is_some()),
            ("place", self.transform.is_some()),
            ("CRS", self.crs.is_some()),
        ];
        subjects.into_iter().filter_map(|(subject, known)| known.then_some(subject)).collect()
    }
}

/// In lower case, as GDAL ignores the case of names.
fn attribute(element: &BytesStart<'_>, name: &str) -> Option<String> {
    let mut attributes = element.attributes().map_while(Result::ok);
    let found = attributes.find(|attribute| attribute.key.0.eq_ignore_ascii_case(name))?;
    Some(found.value.trim().to_ascii_lowercase())
}

fn crs(text: &str) -> Option<Crs> {
    (!text.is_empty()).then(|| Crs::from_prj(text))
}

fn numbers(text: &str, name: &str) -> Result<Vec<f64>, Error> {
    let words = text.split(|c: char| c == ',' || c.is_whitespace()).filter(|word| !word.is_empty());
    words.take(1 << 16).map(|word| parse_number(word, name)).collect()
}

fn transform(text: &str) -> Result<[f64; 6], Error> {
    let six = numbers(text, "GeoTransform")?.try_into();
    six.map_err(|_| {
        Error::invalid(format!("its GeoTransform, {}, is not six numbers", quoted(text)))
    })
}

fn malformed(cause: impl ToString) -> Error {
    Error::invalid(format!("its XML is damaged ({})", quoted(cause.to_string())))
}

/// A no-data value as GDAL or another C program printed it. `None` if `text` is empty.
pub(in crate::read) fn parse_nodata(text: &str) -> Result<Option<f64>, Error> {
    let value = match text.trim().to_ascii_lowercase().as_str() {
        "" => return Ok(None),
        // Windows' C library prints `1.#QNAN`, `-1.#IND` and `1.#INF`.
        nan if nan.contains("nan") || nan.contains("#ind") => f64::NAN,
        infinite if infinite.contains("inf") && infinite.starts_with('-') => f64::NEG_INFINITY,
        infinite if infinite.contains("inf") => f64::INFINITY,
        // Rounded up, the greatest `f64` would parse as infinity.
        finite => parse_number(finite, "no-data")?.clamp(f64::MIN, f64::MAX),
    };
    Ok(Some(value))
}

fn parse_number(text: &str, name: &str) -> Result<f64, Error> {
    let number = text.replace(',', ".").parse();
    number.map_err(|_| broken(format!("its {name}, {}, is not a number", quoted(text))))
}
