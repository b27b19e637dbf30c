//! The figure of the Earth, or of another body.

use geographiclib_rs::{Geodesic, InverseGeodesic};

use crate::Error;

/// An ellipsoid of revolution, on which a [`Ground`](crate::Ground) is measured.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Ellipsoid {
    semi_major_axis: f64,
    flattening: f64,
}

/// A circle of latitude, in metres. Not public API.
#[derive(Clone, Copy, Debug)]
pub struct Parallel {
    /// The distance from the polar axis.
    pub radius: f64,
    /// The distance north of the equator's plane.
    pub height: f64,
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

    pub(crate) fn squared_eccentricity(self) -> f64 {
        self.flattening * (2.0 - self.flattening)
    }

    /// The parallel of a `latitude` in radians.
    pub(crate) fn parallel(self, latitude: f64) -> Parallel {
        let ((sin, cos), squared) = (libm::sincos(latitude), self.squared_eccentricity());
        let normal = self.semi_major_axis / (1.0 - squared * sin * sin).sqrt();
        Parallel { radius: normal * cos, height: normal * (1.0 - squared) * sin }
    }

    /// The geodesic between two `latitudes` that lie `across` apart in longitude, all in radians.
    pub(crate) fn geodesic(self, latitudes: [f64; 2], across: f64) -> f64 {
        let [from, to] = latitudes.map(|latitude| self.parallel(latitude));
        let (outward, upward) = (from.radius - to.radius, from.height - to.height);
        let around = 2.0 * libm::sin(across / 2.0);
        let square =
            outward * outward + upward * upward + from.radius * to.radius * around * around;
        // An arc is longer than its chord by this share, to first order.
        let excess = square / (24.0 * self.mean_radius() * self.mean_radius());
        // Below this, what the ellipsoid adds to a sphere is under 10⁻⁸ on the Earth, and the chord
        // is far quicker than Karney's method.
        if excess < 2e-7 {
            return square.sqrt() * (1.0 + excess);
        }
        let [from, to] = latitudes.map(|latitude| latitude.to_degrees().clamp(-90.0, 90.0));
        let solver = Geodesic::new(self.semi_major_axis, self.flattening);
        solver.inverse(from, 0.0, to, across.to_degrees())
    }
}
