//! Between a map's coordinates and longitude and latitude.

use grid_core::Ellipsoid;
use proj4rs::Proj;
use proj4rs::adaptors::transform_xy;

use super::datums::DATUMS;
use super::epsg::is_withdrawn;
use super::projections::{Outline, ProjString};
use super::system::{Axes, Crs};
use super::wkt::{Wkt, same_name};
use super::{datums, projections};
use crate::Point;
use crate::geo::affine::length;
use crate::geo::point::nearest;

/// A conversion between a map's coordinates and longitude and latitude.
///
/// Where x is in proportion to the longitude, each keeps rising with the other past the edge of the
/// world, so that no line breaks there.
pub(crate) struct LonLat {
    /// The map's and that of the degrees, unless they are the same.
    projections: Option<[Proj; 2]>,
    definition: Definition,
    /// The x of the central meridian, and how far x runs round the world.
    cylinder: Option<[f64; 2]>,
}

/// A system, in as much detail as its conversion needs.
struct Definition {
    projection: ProjString,
    ellipsoid: Ellipsoid,
    datum: String,
    shift: Option<Vec<f64>>,
}

impl Definition {
    fn of(crs: &Crs) -> Option<Self> {
        let text = in_wkt1(crs)?;
        let root = Wkt::parse(&text)?;
        let system = root.horizontal();
        let (geographic, projection) = match system.axes() {
            Axes::Degrees => (system, ProjString::degrees()),
            Axes::Lengths { metres } => {
                (system.child(&["GEOGCS"])?, projections::to_proj(system, metres)?)
            }
            Axes::Unknown => return None,
        };
        // Degrees from Greenwich, and axes that point east and north. At a pole, none does.
        let is_polar = projection.origin.y.abs() == 90.0;
        let is_conventional = geographic.axes() == Axes::Degrees
            && geographic.child(&["PRIMEM"])?.number(1)? == 0.0
            && (is_polar || !system.children(&["AXIS"]).any(runs_backwards));
        let datum = geographic.child(&["DATUM"]).filter(|_| is_conventional)?;
        let (ellipsoid, shift) = (datum.ellipsoid()?, datums::shift_to_wgs84(datum));
        Some(Self { projection, ellipsoid, datum: datums::bare_name(datum), shift })
    }

    fn shares_datum(&self, other: &Self) -> bool {
        self.datum == other.datum && datums::are_alike(self.ellipsoid, other.ellipsoid)
    }
}

impl LonLat {
    /// On WGS 84. `None` unless both the datum and the projection are known to convert well.
    pub(crate) fn new(crs: &Crs) -> Option<Self> {
        Self::of(Definition::of(crs).filter(|definition| definition.shift.is_some())?)
    }

    /// On the system's own datum, whatever that is, which is enough to measure lengths.
    pub(crate) fn on_own_datum(crs: &Crs) -> Option<Self> {
        Self::of(Definition { shift: None, ..Definition::of(crs)? })
    }

    /// For two systems, on their own datum if they share it, and otherwise on WGS 84.
    pub(crate) fn pair(one: &Crs, other: &Crs) -> Option<[Self; 2]> {
        let mut pair = [Definition::of(one)?, Definition::of(other)?];
        if pair[0].shares_datum(&pair[1]) {
            pair.iter_mut().for_each(|definition| definition.shift = Some(Vec::new()));
        }
        let [one, other] = pair.map(|it| it.shift.is_some().then(|| Self::of(it))?);
        Some([one?, other?])
    }

    fn of(mut definition: Definition) -> Option<Self> {
        definition.shift.take_if(|shift| datums::is_null(shift));
        let Definition { projection, ellipsoid, shift, .. } = &definition;
        let radius = ellipsoid.semi_major_axis();
        let own = format!("+a={radius} +b={}", radius * (1.0 - ellipsoid.flattening()));
        let parse = |projection: &str, datum: &str| {
            Proj::from_proj_string(&format!("{projection} {datum}")).ok()
        };
        let unshifted = [parse(&projection.text, &own)?, parse("+proj=longlat", &own)?];
        let Point { x: meridian, .. } = projection.origin;
        let x_at = |longitude| {
            Some(transform(&unshifted[1], &unshifted[0], Point::new(longitude, 0.0))?.x)
        };
        let cylinder = match projection.outline {
            _ if unshifted[0].is_latlong() => Some([0.0, 360.0]),
            Outline::Cylinder => {
                Some([x_at(meridian)?, 4.0 * (x_at(meridian + 90.0)? - x_at(meridian)?)])
            }
            _ => None,
        };
        let projections = match shift {
            None => Some(unshifted).filter(|[map, _]| !map.is_latlong()),
            Some(shift) => {
                let terms = Vec::from_iter(shift.iter().map(f64::to_string)).join(",");
                let shifted = parse(&projection.text, &format!("{own} +towgs84={terms}"))?;
                Some([shifted, parse("+proj=longlat", "+datum=WGS84")?])
            }
        };
        Some(Self { projections, definition, cylinder })
    }

    /// Whether the two give every point the same coordinates.
    pub(crate) fn is_same(&self, other: &Self) -> bool {
        let (ours, theirs) = (&self.definition, &other.definition);
        (&ours.projection.text, &ours.shift) == (&theirs.projection.text, &theirs.shift)
            && (self.is_identity() || datums::are_alike(ours.ellipsoid, theirs.ellipsoid))
    }

    /// Whether the map's coordinates are longitude and latitude already.
    pub(crate) fn is_identity(&self) -> bool {
        self.projections.is_none()
    }

    /// How far x runs round the world, if it is in proportion to the longitude.
    pub(crate) fn period(&self) -> Option<f64> {
        self.cylinder.map(|[_, period]| period)
    }

    /// The longitudes of the map's two sides, if the projection cuts the world open along them.
    pub(crate) fn sides(&self) -> Option<[f64; 2]> {
        let ProjString { outline, origin, .. } = self.definition.projection;
        (outline == Outline::Cut).then_some([origin.x - 180.0, origin.x + 180.0])
    }

    /// The longitude and latitude of a point of the map. `None` if it is not on the Earth.
    pub(crate) fn unproject(&self, point: Point) -> Option<Point> {
        let lon_lat = self.inverse(point).filter(|lon_lat| lon_lat.y.abs() <= 90.0)?;
        // Past the edge of the world, a projection may give the place of another point.
        let is_doubtful = self.cylinder.is_none() && (self.sides().is_some() || self.is_far(point));
        let returns = || {
            let back = self.forward(lon_lat)?;
            Some(length(Point::new(back.x - point.x, back.y - point.y)) < 100.0)
        };
        (!is_doubtful || returns()?).then_some(lon_lat)
    }

    /// The map's coordinates of a longitude and latitude. `None` where the projection has none.
    pub(crate) fn project(&self, lon_lat: Point) -> Option<Point> {
        let point = self.forward(lon_lat)?;
        let across = |longitude: f64| nearest(longitude, lon_lat.x, 360.0) - lon_lat.x;
        // Far from its origin, a projection's series may give any point, even one on the map.
        let is_doubtful = self.definition.projection.outline == Outline::Whole
            && across(self.definition.projection.origin.x).abs() > 45.0;
        let returns = || {
            let back = self.inverse(point)?;
            let east = across(back.x) * libm::cos(lon_lat.y.to_radians());
            Some(east.abs().max((back.y - lon_lat.y).abs()) < 1e-3)
        };
        (!is_doubtful || returns()?).then_some(point)
    }

    /// Whether `point` is further from the origin than any map of a part of the world reaches.
    fn is_far(&self, point: Point) -> bool {
        let ProjString { false_origin, metres, .. } = self.definition.projection;
        let [east, north] = [point.x - false_origin.x, point.y - false_origin.y];
        east.abs() * metres > 3e6 || north.abs() * metres > 9e6
    }

    fn inverse(&self, point: Point) -> Option<Point> {
        let Some([map, degrees]) = &self.projections else { return Some(point) };
        let Point { x, y } = transform(map, degrees, point)?;
        let east =
            self.cylinder.map_or(0.0, |[middle, period]| (point.x - middle) / period * 360.0);
        Some(Point::new(nearest(x, self.definition.projection.origin.x + east, 360.0), y))
    }

    fn forward(&self, lon_lat: Point) -> Option<Point> {
        let Some([map, degrees]) = &self.projections else { return Some(lon_lat) };
        let meridian = self.definition.projection.origin.x;
        let within = Point::new(nearest(lon_lat.x, meridian, 360.0), lon_lat.y);
        let point = transform(degrees, map, within)?;
        let Some([middle, period]) = self.cylinder else { return Some(point) };
        let due = middle + (lon_lat.x - meridian) / 360.0 * period;
        Some(Point::new(nearest(point.x, due, period), point.y))
    }
}

/// Angles are in degrees here, and in radians in `proj4rs`.
fn transform(from: &Proj, to: &Proj, Point { x, y }: Point) -> Option<Point> {
    let (x, y) = if from.is_latlong() { (x.to_radians(), y.to_radians()) } else { (x, y) };
    let (x, y) = transform_xy(from, to, x, y).ok()?;
    let (x, y) = if to.is_latlong() { (x.to_degrees(), y.to_degrees()) } else { (x, y) };
    (x.is_finite() && y.is_finite()).then_some(Point::new(x, y))
}

/// WKT 2 is not interpreted, but its EPSG code finds a built-in definition. Those of systems with
/// ellipsoidal heights are in WKT 2 as well, and have the names of their twins without.
fn in_wkt1(crs: &Crs) -> Option<String> {
    if crs.epsg.is_some_and(is_withdrawn) {
        return None;
    }
    let is_wkt1 = |text: &String| {
        Wkt::parse(text).is_some_and(|root| root.horizontal().is(&["PROJCS", "GEOGCS"]))
    };
    crs.wkt.clone().filter(is_wkt1).or_else(|| {
        let built_in = Crs::from_epsg(crs.epsg?)?;
        let twins = DATUMS.iter().filter_map(|&(code, _)| Crs::from_epsg(code));
        let twins = twins.filter(|twin| twin.name == built_in.name).map(|twin| twin.wkt);
        [built_in.wkt.clone()].into_iter().chain(twins).flatten().find(is_wkt1)
    })
}

fn runs_backwards(axis: &Wkt<'_>) -> bool {
    axis.values().get(1).is_some_and(|way| same_name(way, "south") || same_name(way, "west"))
}

#[cfg(test)]
mod tests {
    use super::*;

    /// An EPSG code, a point, and its longitude and latitude by PROJ 9.7.
    const PROJ_FIGURES: &[(u16, [f64; 2], [f64; 2])] = &[
        (32633, [577830.18, 7454802.98], [16.8000000, 67.2000000]),
        (32755, [692611.88, 8230230.47], [148.8000000, -16.0000000]),
        (3857, [12022505.01, 6627664.18], [108.0000000, 51.0360000]),
        (3395, [12022505.01, 6623426.82], [108.0000000, 51.2000000]),
        (3031, [2515475.31, -817327.47], [108.0000000, -66.0000000]),
        (3413, [295336.50, 579630.51], [108.0000000, 84.0000000]),
        (4326, [108.000000, 54.000000], [108.0000000, 54.0000000]),
        (5070, [1383843.94, 2505227.34], [-78.4860000, 44.3860000]),
        (2263, [1454732.67, 357017.32], [-72.2920000, 41.1340000]),
        (2926, [2186445.36, 612092.81], [-118.5740000, 48.6560000]),
        (3724, [649851.63, 4614258.76], [-79.2000000, 41.6660000]),
        (6350, [1383843.94, 2505227.34], [-78.4860000, 44.3860000]),
        (2958, [550185.73, 8383950.69], [-79.2000000, 75.5340000]),
        (3979, [829512.65, 3263738.24], [-60.7860000, 76.8100000]),
        (31983, [700123.76, 9712919.61], [-43.2000000, -2.5960000]),
        (3116, [1098484.48, 1482049.95], [-73.1820000, 8.9540000]),
        (3035, [4944288.94, 5591038.63], [28.7480000, 72.7040000]),
        (25832, [553877.11, 8270202.43], [10.8080000, 74.5140000]),
        (2154, [941493.07, 6936053.55], [6.3320000, 49.4780000]),
        (3006, [784649.99, 7361992.21], [21.3420000, 66.2480000]),
        (2157, [704361.10, 876063.10], [-6.3840000, 54.6220000]),
        (27700, [504580.75, 987003.92], [-0.1940000, 58.7580000]),
        (28992, [223891.57, 569737.29], [6.4160000, 53.1100000]),
        (31370, [237625.90, 200507.07], [5.6200000, 51.1080000]),
        (2056, [2762355.34, 1253246.37], [9.5900000, 47.4100000]),
        (4148, [36.946000, -27.768000], [36.9460000, -27.7680000]),
        (4547, [576105.37, 4503649.78], [114.9000000, 40.6640000]),
        (2451, [66027.87, 27544.04], [140.5680000, 36.2460000]),
        (6677, [66027.87, 27544.04], [140.5680000, 36.2460000]),
        (5186, [253202.34, 521588.01], [127.6000000, 37.2920000]),
        (3577, [1445387.16, -1847183.61], [145.5220000, -16.6280000]),
        (7855, [691892.80, 8057358.22], [148.8080000, -17.5620000]),
        (2193, [1883745.41, 5928593.40], [176.1780000, -36.7460000]),
        (6794, [162542.53, 138233.30], [-120.2080000, 44.7360000]),
        (4277, [-0.192029, 58.758348], [-0.1940000, 58.7580000]),
        (6933, [10420518.27, 5711999.36], [108.0, 51.2]),
        (3410, [10400516.37, 5733480.61], [108.0, 51.2]),
        (4087, [12022505.01, 5699557.93], [108.0, 51.2]),
        (6931, [1987424.42, 645753.34], [108.0, 71.2]),
    ];

    /// A projection with no code on a datum with no name, and where PROJ 9.5 puts 108° E, 51.2° N.
    const UNCODED_FIGURES: &[(&str, &str, [f64; 2], [f64; 2])] = &[
        ("Mollweide", "6378137,298.257223563", [0.0, 0.0], [8083639.45, 5998552.61]),
        ("Sinusoidal", "6378137,298.257223563", [0.0, 0.0], [7548709.43, 5674335.76]),
        ("Sinusoidal", "6371007.181,0", [0.0, 0.0], [7524926.28, 5693186.66]),
        ("Stereographic", "6378137,298.257222101", [100.0, 40.0], [564414.65, 1277436.01]),
        ("Azimuthal_Equidistant", "6378137,298.257223563", [100.0, 40.0], [561785.03, 1272025.07]),
    ];

    fn assert_agrees(crs: &Crs, [x, y]: [f64; 2], [longitude, latitude]: [f64; 2]) {
        let found =
            LonLat::new(crs).and_then(|to| to.unproject(Point::new(x, y))).expect(&crs.name);
        let step = Point::new(found.x - longitude, found.y - latitude);
        let metres = length(crate::geo::degrees::in_metres(crs.ellipsoid, step, latitude));
        assert!(metres < 2.0, "{crs} is {metres} m out");

        let back = LonLat::new(crs).unwrap().project(Point::new(longitude, latitude)).unwrap();
        let two_metres = if let Axes::Lengths { metres } = crs.axes { 2.0 / metres } else { 2e-5 };
        assert!((back.x - x).hypot(back.y - y) < two_metres, "{crs} gives {back}");
        assert!(LonLat::on_own_datum(crs).is_some_and(|own| own.unproject(back).is_some()));
    }

    #[test]
    fn every_datum_and_projection_is_within_two_metres_of_proj() {
        let mut tested = String::new();
        for &(code, point, expected) in PROJ_FIGURES {
            let crs = Crs::from_epsg(code).unwrap();
            assert_agrees(&crs, point, expected);
            tested += crs.prj().unwrap();
        }
        for &(method, spheroid, [longitude, latitude], point) in UNCODED_FIGURES {
            let wkt = format!(
                r#"PROJCS["unknown",GEOGCS["unknown",DATUM["unknown",SPHEROID["unknown",{spheroid}]],
                PRIMEM["Greenwich",0],UNIT["degree",0.0174532925199433]],PROJECTION["{method}"],
                PARAMETER["central_meridian",{longitude}],PARAMETER["latitude_of_origin",{latitude}],UNIT["metre",1]]"#
            );
            assert_agrees(&Crs::from_prj(&wkt), point, [108.0, 51.2]);
            tested += &wkt;
        }
        for (code, name) in DATUMS {
            assert!(tested.contains(&format!(r#""EPSG","{code}""#)), "no figure for {name}");
        }
        for method in projections::METHODS.iter().filter(|method| method.proj != "webmerc") {
            assert!(tested.contains(method.names[0]), "no figure for {}", method.names[0]);
        }
    }

    #[test]
    fn esri_names_and_no_codes_convert_too() {
        let crs = Crs::from_prj(
            r#"PROJCS["Web",GEOGCS["GCS_WGS_1984",DATUM["D_WGS_1984",
            SPHEROID["WGS_1984",6378137.0,298.257223563]],PRIMEM["Greenwich",0.0],
            UNIT["Degree",0.0174532925199433]],PROJECTION["Mercator_Auxiliary_Sphere"],
            PARAMETER["Central_Meridian",0.0],UNIT["Meter",1.0]]"#,
        );
        let (_, point, expected) = *PROJ_FIGURES.iter().find(|row| row.0 == 3857).unwrap();
        assert_agrees(&crs, point, expected);
    }

    #[test]
    fn what_is_not_known_to_convert_well_is_left_alone() {
        // NAD27, a meridian through Paris, axes to the south and west, and withdrawn codes.
        for code in [26717, 27572, 2046, 2244, 3973, 6996] {
            assert!(LonLat::new(&Crs::from_epsg(code).unwrap()).is_none(), "{code}");
        }
    }
}
