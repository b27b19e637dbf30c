//! The common projections and their parameters, as GeoTIFF, well-known text and PROJ name them.

use super::wkt::{Wkt, same_name};
use crate::Point;

pub(super) struct Method {
    /// The value of `ProjMethodGeoKey`.
    pub geotiff: Option<u16>,
    /// GDAL's first, then its variants and ESRI's.
    pub names: &'static [&'static str],
    pub proj: &'static str,
}

const fn method(
    geotiff: Option<u16>,
    proj: &'static str,
    names: &'static [&'static str],
) -> Method {
    Method { geotiff, names, proj }
}

pub(super) const METHODS: &[Method] = &[
    method(Some(1), "tmerc", &["Transverse_Mercator", "Gauss_Kruger"]),
    method(Some(7), "merc", &["Mercator_1SP", "Mercator_2SP", "Mercator"]),
    method(Some(8), "lcc", &["Lambert_Conformal_Conic_2SP", "Lambert_Conformal_Conic"]),
    method(Some(9), "lcc", &["Lambert_Conformal_Conic_1SP"]),
    method(Some(10), "laea", &["Lambert_Azimuthal_Equal_Area"]),
    method(Some(11), "aea", &["Albers_Conic_Equal_Area", "Albers"]),
    method(
        Some(15),
        "stere",
        &["Polar_Stereographic", "Stereographic_North_Pole", "Stereographic_South_Pole"],
    ),
    method(Some(16), "sterea", &["Oblique_Stereographic", "Double_Stereographic"]),
    method(Some(14), "stere", &["Stereographic"]),
    method(Some(12), "aeqd", &["Azimuthal_Equidistant"]),
    method(Some(17), "eqc", &["Equirectangular", "Equidistant_Cylindrical", "Plate_Carree"]),
    method(Some(24), "sinu", &["Sinusoidal"]),
    method(Some(28), "cea", &["Cylindrical_Equal_Area"]),
    method(None, "moll", &["Mollweide"]),
    method(None, "somerc", &["Hotine_Oblique_Mercator_Azimuth_Center"]),
    method(None, "webmerc", &["Mercator_Auxiliary_Sphere"]),
];

#[derive(Clone, Copy)]
pub(super) struct Parameter {
    /// The GeoKeys that may hold it, whatever the method.
    pub keys: &'static [u16],
    /// The usual one first.
    pub names: &'static [&'static str],
}

pub(super) const ORIGIN_LATITUDE: Parameter =
    Parameter { keys: &[3081, 3085, 3089], names: &["latitude_of_origin", "latitude_of_center"] };
pub(super) const ORIGIN_LONGITUDE: Parameter = Parameter {
    keys: &[3095, 3080, 3084, 3088],
    names: &["central_meridian", "longitude_of_center", "longitude_of_origin"],
};
pub(super) const FIRST_PARALLEL: Parameter =
    Parameter { keys: &[3078], names: &["standard_parallel_1"] };
pub(super) const SECOND_PARALLEL: Parameter =
    Parameter { keys: &[3079], names: &["standard_parallel_2"] };
pub(super) const SCALE: Parameter = Parameter { keys: &[3092, 3093], names: &["scale_factor"] };
pub(super) const EASTING: Parameter =
    Parameter { keys: &[3082, 3086, 3090], names: &["false_easting"] };
pub(super) const NORTHING: Parameter =
    Parameter { keys: &[3083, 3087, 3091], names: &["false_northing"] };
const AZIMUTH: Parameter = Parameter { keys: &[], names: &["azimuth"] };

/// A method, by its name in WKT, and its parameters in degrees and the system's unit.
pub(super) struct Projection {
    pub method: &'static str,
    pub parameters: Vec<(Parameter, f64)>,
}

impl Projection {
    /// The `PROJCS` on the `geographic` system's WKT, with a unit of so many `metres`.
    pub(super) fn to_wkt(&self, name: &str, geographic: &str, metres: f64) -> String {
        let mut wkt = format!("PROJCS[\"{name}\",{geographic},PROJECTION[\"{}\"],", self.method);
        for (parameter, value) in &self.parameters {
            wkt += &format!("PARAMETER[\"{}\",{value}],", parameter.names[0]);
        }
        let unit = if metres == 1.0 { "metre" } else { "unknown" };
        wkt + &format!("UNIT[\"{unit}\",{metres}]]")
    }
}

pub(super) fn utm(zone: u16, is_south: bool, metres: f64) -> Projection {
    let parameters = vec![
        (ORIGIN_LATITUDE, 0.0),
        (ORIGIN_LONGITUDE, 6.0 * f64::from(zone) - 183.0),
        (SCALE, 0.9996),
        (EASTING, 5e5 / metres),
        (NORTHING, if is_south { 1e7 / metres } else { 0.0 }),
    ];
    Projection { method: "Transverse_Mercator", parameters }
}

fn is_among(names: &[&str], node: &Wkt<'_>) -> bool {
    names.iter().any(|name| same_name(name, node.name()))
}

fn value_of(system: &Wkt<'_>, parameter: Parameter) -> Option<f64> {
    system.children(&["PARAMETER"]).find(|node| is_among(parameter.names, node))?.number(1)
}

/// PROJ's name for the method of a `PROJCS`.
fn method_of(system: &Wkt<'_>) -> Option<&'static str> {
    let named = system.child(&["PROJECTION"])?;
    let method = METHODS.iter().find(|method| is_among(method.names, named))?;
    // WKT 1 cannot describe Web Mercator, so GDAL marks it with this extension.
    let is_web = |node: &Wkt<'_>| node.values().concat().contains("+nadgrids=@null");
    Some(if system.child(&["EXTENSION"]).is_some_and(is_web) { "webmerc" } else { method.proj })
}

/// How a projection lays out the whole world.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Outline {
    /// x is in proportion to the longitude.
    Cylinder,
    /// It is cut open along the meridian opposite the central one.
    Cut,
    /// It has no cut, and is of use only some way from its origin.
    Whole,
}

/// A projection in PROJ's words.
pub(super) struct ProjString {
    pub text: String,
    pub outline: Outline,
    /// In degrees.
    pub origin: Point,
    /// The same, in the map's coordinates.
    pub false_origin: Point,
    /// The size of the unit.
    pub metres: f64,
}

impl ProjString {
    pub(super) fn degrees() -> Self {
        let (text, origin) = ("+proj=longlat".into(), Point::default());
        Self { text, outline: Outline::Cylinder, origin, false_origin: origin, metres: 1.0 }
    }
}

/// The projection of a `PROJCS` whose unit is so many `metres`.
pub(super) fn to_proj(system: &Wkt<'_>, metres: f64) -> Option<ProjString> {
    let (proj, value) = (method_of(system)?, |parameter| value_of(system, parameter));
    let mut latitude = value(ORIGIN_LATITUDE).unwrap_or(0.0);
    let first = value(FIRST_PARALLEL).unwrap_or(latitude);
    let second = value(SECOND_PARALLEL).unwrap_or(first);
    let parallels = match proj {
        "lcc" | "aea" => format!("+lat_1={first} +lat_2={second}"),
        "merc" if first != 0.0 => format!("+lat_ts={first}"),
        "cea" | "eqc" => format!("+lat_ts={}", value(FIRST_PARALLEL).unwrap_or(0.0)),
        "stere" if !same_name(system.child(&["PROJECTION"])?.name(), "Stereographic") => {
            latitude = 90f64.copysign(first);
            format!("+lat_ts={first}")
        }
        // Only Switzerland's case of the oblique Mercator.
        "somerc" if value(AZIMUTH) != Some(90.0) => return None,
        _ => String::new(),
    };
    let (longitude, scale) = (value(ORIGIN_LONGITUDE)?, value(SCALE).unwrap_or(1.0));
    let [x, y] = [EASTING, NORTHING].map(|offset| value(offset).unwrap_or(0.0));
    // Writers round a foot and a false origin differently.
    let text = format!(
        "+proj={proj} +lat_0={latitude} +lon_0={longitude} {parallels} +k_0={scale} \
     +x_0={:.6} +y_0={:.6} +to_meter={metres:.15}",
        x * metres,
        y * metres
    );
    let outline = match proj {
        "merc" | "webmerc" | "cea" | "eqc" => Outline::Cylinder,
        "lcc" | "aea" | "sinu" | "moll" => Outline::Cut,
        _ => Outline::Whole,
    };
    Some(ProjString {
        text,
        outline,
        origin: Point::new(longitude, latitude),
        false_origin: Point::new(x, y),
        metres,
    })
}
