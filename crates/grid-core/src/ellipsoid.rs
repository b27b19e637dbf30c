//! The figure of the Earth, or of another body.

use geographiclib_rs::{Geodesic, InverseGeodesic};

use crate::Error;

/// An ellipsoid of revolution, on which a [`Ground`](crate::Ground) is measured.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Ellipsoid {
    semi_major_axis: f64,
    flattening: f64,
}

/// A point in metres from the centre of an ellipsoid, whose axis is z. Not public API.
pub type Geocentric = [f64; 3];

/// Stands for a place that is not on the Earth.
pub(crate) const NOWHERE: Geocentric = [f64::NAN; 3];

/// The square of the straight line between two points. Not public API.
#[inline(always)]
pub fn squared_chord(one: Geocentric, other: Geocentric) -> f64 {
    let [x, y, z] = [one[0] - other[0], one[1] - other[1], one[2] - other[2]];
    x * x + y * y + z * z
}

/// A circle of latitude, in metres. Both are NaN off the Earth. Not public API.
#[derive(Clone, Copy, Debug)]
pub struct Parallel {
    /// The distance from the polar axis.
    pub radius: f64,
    /// The distance north of the equator's plane.
    pub height: f64,
}

impl Parallel {
    /// Its point at the longitude that has this sine and cosine.
    #[inline(always)]
    pub(crate) fn at(self, (sine, cosine): (f64, f64)) -> Geocentric {
        [self.radius * cosine, self.radius * sine, self.height]
    }
}

impl PartialEq for Parallel {
    fn eq(&self, other: &Self) -> bool {
        self.radius.total_cmp(&other.radius).then(self.height.total_cmp(&other.height)).is_eq()
    }
}

/// Turns short chords into geodesics, with no branch or division, so that it vectorises. Not public API.
#[derive(Clone, Copy, Debug)]
pub struct Arcs {
    /// Of the equator's diameter.
    inverse_square: f64,
    /// The square of the second eccentricity.
    bulge: f64,
    /// It is right to 10⁻⁶ up to this length, which is about 1,000 km on the Earth.
    pub longest: f64,
}

impl Arcs {
    /// The arc of the ellipsoid's own curvature between two points. It is the same either way.
    #[inline(always)]
    pub fn between(self, one: Geocentric, other: Geocentric) -> f64 {
        let (square, rise, heights) =
            (squared_chord(one, other), one[2] - other[2], one[2] + other[2]);
        // The surface curves more along a meridian, and less near the poles.
        let flatness = square * (heights * heights * self.inverse_square);
        let sine = (square + self.bulge * (2.0 * rise * rise - flatness)) * self.inverse_square;
        square.sqrt() * (1.0 + sine * (1.0 / 6.0 + sine * (3.0 / 40.0)))
    }
}

impl Ellipsoid {
    /// The ellipsoid of GPS, and of most rasters in degrees.
    pub const WGS84: Self =
        Self { semi_major_axis: 6_378_137.0, flattening: 1.0 / 298.257_223_563 };

    /// The equator's radius in metres, and a flattening from 0 (a sphere) to 0.1 (as Saturn's).
    pub fn new(semi_major_axis: f64, flattening: f64) -> Result<Self, Error> {
        if (1e-3..=1e12).contains(&semi_major_axis) && (0.0..=0.1).contains(&flattening) {
            return Ok(Self { semi_major_axis, flattening });
        }
        let problem = format!(
            "needs a radius from 0.001 to 1e12 m and a flattening from 0 to 0.1, and has \
             {semi_major_axis:?} and {flattening:?}"
        );
        Err(Error::bad_option("ellipsoid", problem))
    }

    /// The equator's radius in metres.
    pub fn semi_major_axis(self) -> f64 {
        self.semi_major_axis
    }

    /// How much shorter the polar radius is than the equator's, as a share of that.
    pub fn flattening(self) -> f64 {
        self.flattening
    }

    /// The mean of the three semi-axes.
    #[doc(hidden)]
    #[inline]
    pub fn mean_radius(self) -> f64 {
        self.semi_major_axis * (1.0 - self.flattening / 3.0)
    }

    fn squared_eccentricity(self) -> f64 {
        self.flattening * (2.0 - self.flattening)
    }

    /// The parallel of a `latitude` in degrees. `libm` gives the same digits on every platform.
    pub(crate) fn parallel(self, latitude: Option<f64>) -> Parallel {
        let Some(latitude) = latitude.filter(|latitude| latitude.abs() <= 90.0) else {
            return Parallel { radius: f64::NAN, height: f64::NAN };
        };
        let ((sin, cos), squared) =
            (libm::sincos(latitude.to_radians()), self.squared_eccentricity());
        let normal = self.semi_major_axis / (1.0 - squared * sin * sin).sqrt();
        Parallel { radius: normal * cos, height: normal * (1.0 - squared) * sin }
    }

    #[doc(hidden)]
    #[inline]
    pub fn arcs(self) -> Arcs {
        let (radius, squared) = (self.semi_major_axis, self.squared_eccentricity());
        let (inverse_square, bulge) = (0.25 / (radius * radius), squared * (1.0 + squared));
        Arcs { inverse_square, bulge, longest: radius / 6.0 }
    }

    /// The geodesic between two points of the surface, or NaN if one is.
    #[doc(hidden)]
    #[inline]
    pub fn geodesic(self, one: Geocentric, other: Geocentric) -> f64 {
        let arcs = self.arcs();
        let arc = arcs.between(one, other);
        if arc > arcs.longest { self.by_karney([one, other]) } else { arc }
    }

    #[inline(never)]
    fn by_karney(self, mut ends: [Geocentric; 2]) -> f64 {
        // One order gives one answer.
        if ends[1] < ends[0] {
            ends.reverse();
        }
        let [from, to] = ends.map(|[x, y, z]| {
            let outward = (x * x + y * y).sqrt() * (1.0 - self.squared_eccentricity());
            [libm::atan2(z, outward), libm::atan2(y, x)].map(f64::to_degrees)
        });
        Geodesic::new(self.semi_major_axis, self.flattening).inverse(from[0], from[1], to[0], to[1])
    }
}
