//! ArcInfo's `.prj` files, which have lines such as `Projection UTM` and `Zone 11`.
//!
//! The order and units of the parameters are those of GDAL's `importFromESRI`.

use super::projections::{
    self, EASTING, FIRST_PARALLEL, NORTHING, ORIGIN_LATITUDE, ORIGIN_LONGITUDE, Parameter,
    Projection, SCALE, SECOND_PARALLEL,
};
use super::system::{Axes, Crs};
use crate::geo::unit::{US_SURVEY_FOOT, metres_in};

/// Each datum's name here, and the EPSG code of its geographic system.
const DATUMS: &[(&str, u16)] = &[
    ("WGS84", 4326),
    ("WGS72", 4322),
    ("NAD83", 4269),
    ("NAD27", 4267),
    ("ED50", 4230),
    ("GDA94", 4283),
];

const CONIC: &[Parameter] = &[FIRST_PARALLEL, SECOND_PARALLEL, ORIGIN_LONGITUDE, ORIGIN_LATITUDE];

/// Each projection's name here and in WKT, and its parameters before the false origin.
const PROJECTIONS: &[(&str, &str, &[Parameter])] = &[
    ("ALBERS", "Albers_Conic_Equal_Area", CONIC),
    ("LAMBERT", "Lambert_Conformal_Conic_2SP", CONIC),
    ("MERCATOR", "Mercator_2SP", &[ORIGIN_LONGITUDE, FIRST_PARALLEL]),
    ("TRANSVERSE", "Transverse_Mercator", &[SCALE, ORIGIN_LONGITUDE, ORIGIN_LATITUDE]),
];

pub(super) struct ArcInfo<'a>(&'a str);

impl<'a> ArcInfo<'a> {
    pub(super) fn new(text: &'a str) -> Self {
        Self(text)
    }

    pub(super) fn name(&self) -> &'a str {
        self.field("projection").unwrap_or_default()
    }

    pub(super) fn axes(&self) -> Axes {
        match self.field("units").unwrap_or_default().to_ascii_lowercase().as_str() {
            "dd" => Axes::Degrees,
            "meters" => Axes::Lengths { metres: 1.0 },
            "feet" => Axes::Lengths { metres: US_SURVEY_FOOT },
            per_metre => match per_metre.parse::<f64>() {
                Ok(count @ 1e-9..1e9) => Axes::Lengths { metres: 1.0 / count },
                _ => Axes::Unknown,
            },
        }
    }

    pub(super) fn height_unit(&self) -> Option<f64> {
        self.field("zunits").and_then(metres_in)
    }

    /// `None` unless the datum and the projection are both among those above.
    pub(super) fn crs(&self) -> Option<Crs> {
        let datum = self.field("datum").or(self.field("spheroid"))?;
        let &(datum, code) = DATUMS.iter().find(|(name, _)| name.eq_ignore_ascii_case(datum))?;
        let (geographic, name) = (Crs::from_epsg(code)?, self.name().to_ascii_uppercase());
        let shift = |name| self.field(name).map_or(Some(0.0), |text| text.parse::<f64>().ok());
        let (x_shift, y_shift) = (shift("xshift")?, shift("yshift")?.abs());
        let (metres, projection) = match (name.as_str(), self.axes(), x_shift, y_shift) {
            ("GEOGRAPHIC", Axes::Degrees, 0.0, 0.0) => return Some(geographic),
            ("UTM", Axes::Lengths { metres }, 0.0, 0.0 | 1e7) => {
                let zone =
                    self.field("zone")?.parse().ok().filter(|zone| (1..=60).contains(zone))?;
                let is_south = y_shift != 0.0;
                if let Some(code) = utm_code(code, zone, is_south).filter(|_| metres == 1.0) {
                    return Crs::from_epsg(code);
                }
                (metres, projections::utm(zone, is_south, metres))
            }
            (name, Axes::Lengths { metres }, 0.0, 0.0) => (metres, self.projection(name, metres)?),
            _ => return None,
        };
        Crs::from_wkt(&projection.to_wkt(&format!("{datum} / {name}"), &geographic.wkt?, metres))
    }

    fn projection(&self, name: &str, metres: f64) -> Option<Projection> {
        let &(_, method, names) = PROJECTIONS.iter().find(|row| row.0 == name)?;
        let is_heading = |line: &&str| line.eq_ignore_ascii_case("parameters");
        let mut values = self.lines().skip_while(|line| !is_heading(line)).skip(1).map(number);
        let mut parameters = Vec::new();
        for &name in names {
            parameters.push((name, values.next()??));
        }
        // The false origin is in metres, whatever the unit.
        for name in [EASTING, NORTHING] {
            parameters.push((name, values.next()?? / metres));
        }
        Some(Projection { method, parameters })
    }

    /// Without comments and blank lines.
    fn lines(&self) -> impl Iterator<Item = &'a str> {
        let content = |line: &'a str| line.split("/*").next().unwrap_or_default().trim();
        self.0.split(['\n', '\r']).map(content).filter(|line| !line.is_empty())
    }

    fn field(&self, name: &str) -> Option<&'a str> {
        let mut fields = self.lines().filter_map(|line| line.split_once([' ', '\t']));
        fields.find(|(key, _)| key.eq_ignore_ascii_case(name)).map(|(_, value)| value.trim())
    }
}

/// One number, or degrees, minutes and seconds.
fn number(line: &str) -> Option<f64> {
    let parts = line.split_whitespace().zip([1.0, 60.0, 3600.0]);
    let size = parts.map(|(part, per_degree)| Some(part.parse::<f64>().ok()?.abs() / per_degree));
    Some(size.sum::<Option<f64>>()? * if line.starts_with('-') { -1.0 } else { 1.0 })
}

/// The EPSG code of a UTM zone on the `geographic` system, where they are numbered in order.
fn utm_code(geographic: u16, zone: u16, is_south: bool) -> Option<u16> {
    match (geographic, is_south, zone) {
        (4326, false, _) => Some(32600 + zone),
        (4326, true, _) => Some(32700 + zone),
        (4269, false, ..=23) => Some(26900 + zone),
        (4267, false, ..=22) => Some(26700 + zone),
        _ => None,
    }
}
