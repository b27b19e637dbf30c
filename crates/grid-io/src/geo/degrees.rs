//! Longitude and latitude measured in metres.

use grid_core::Ellipsoid;

use super::affine::length;
use super::point::Point;

/// A short `step` in degrees, taken at `latitude`, as metres east and north.
pub(super) fn in_metres(ellipsoid: Ellipsoid, step: Point, latitude: f64) -> Point {
    let eccentricity_squared = ellipsoid.flattening() * (2.0 - ellipsoid.flattening());
    // `libm` gives the same digits on every platform, and routes depend on them.
    let (sin, cos) = libm::sincos(latitude.clamp(-90.0, 90.0).to_radians());
    let shrink = 1.0 - eccentricity_squared * sin * sin;
    let normal_radius = ellipsoid.semi_major_axis() / shrink.sqrt();
    let meridian_radius = normal_radius * (1.0 - eccentricity_squared) / shrink;
    Point::new(step.x.to_radians() * normal_radius * cos, step.y.to_radians() * meridian_radius)
}

/// Where a longitude and latitude is, in metres from the centre of the ellipsoid.
pub(crate) fn in_space(
    ellipsoid: Ellipsoid,
    Point { x: longitude, y: latitude }: Point,
) -> [f64; 3] {
    let eccentricity_squared = ellipsoid.flattening() * (2.0 - ellipsoid.flattening());
    let (sin, cos) = libm::sincos(latitude.to_radians());
    let (east, out) = libm::sincos(longitude.to_radians());
    let normal = ellipsoid.semi_major_axis() / (1.0 - eccentricity_squared * sin * sin).sqrt();
    [cos * out, cos * east, (1.0 - eccentricity_squared) * sin].map(|part| normal * part)
}

/// The most by which a true length between two latitudes differs from one measured at the middle,
/// as a share of the measured one.
pub(super) fn worst_scale_error(ellipsoid: Ellipsoid, south: f64, north: f64) -> f64 {
    let middle = f64::midpoint(south, north);
    let nearest_the_equator = 0f64.clamp(south, north);
    let metres = |step, latitude| length(in_metres(ellipsoid, step, latitude));
    let error = |step, latitude| (metres(step, latitude) / metres(step, middle) - 1.0).abs();
    [south, nearest_the_equator, north]
        .into_iter()
        .flat_map(|latitude| {
            [Point::new(1.0, 0.0), Point::new(0.0, 1.0)].map(|s| error(s, latitude))
        })
        .fold(0.0, f64::max)
}

#[cfg(test)]
mod tests {
    use super::*;

    const EARTH: Ellipsoid = Ellipsoid::WGS84;

    #[test]
    fn a_degree_has_its_published_lengths() {
        for (latitude, east, north) in [(0.0, 111_319.5, 110_574.3), (60.0, 55_800.0, 111_412.3)] {
            let Point { x, y } = in_metres(EARTH, Point::new(1.0, 1.0), latitude);
            assert!((x - east).abs() < 0.1 && (y - north).abs() < 0.1);
        }
    }

    #[test]
    fn the_scale_error_grows_with_the_span_and_the_latitude() {
        assert!(worst_scale_error(EARTH, -1.0, 1.0) < 2e-4);
        assert!((worst_scale_error(EARTH, 59.0, 61.0) - 0.0303).abs() < 2e-4);
        assert!((worst_scale_error(EARTH, -90.0, 90.0) - 1.0).abs() < 1e-9);
    }
}
