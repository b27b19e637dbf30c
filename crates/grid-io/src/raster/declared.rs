//! What a raster's stored numbers stand for: no-data, scale and offset, by GDAL's rules.

use std::ops::RangeInclusive;

use grid_core::message;

use super::layer::Layer;
use super::runs::runs_in;
use crate::Error;
use crate::geo::unit::metres_in;
use crate::sample::scaled;

/// GDAL takes a float within this share of the no-data value for it, in either width.
const NODATA_TOLERANCE: f64 = 4.0 * f32::EPSILON as f64;

/// The greatest `f32` and `f64`, to any number of digits from two up.
const ROUNDED_EXTREMES: [RangeInclusive<f64>; 2] = [3.39999e38..=3.40301e38, 1.79e308..=f64::MAX];

impl Layer {
    /// Adds a value that means no data. Among floats, so do those that it may be a rounding of.
    #[must_use]
    pub fn with_nodata(mut self, value: f64) -> Self {
        if !value.is_nan() {
            self.nodata.push(value);
            self.nodata_roundings.extend(roundings(value, self.values.type_name()));
        }
        self
    }

    /// Replaces each stored number by itself times `scale`, plus `offset`. That takes `f64`, and the
    /// no-data that has been given so far becomes NaN.
    pub fn with_scale(mut self, scale: f64, offset: f64) -> Result<Self, Error> {
        if (scale, offset) == (1.0, 0.0) {
            return Ok(self);
        }
        let (nodata, mut values) = (self.nodata()?, scaled(self.values.view(), scale, offset)?);
        runs_in(nodata.words(), 0..values.shape().area())
            .for_each(|run| values.as_mut_slice()[run].fill(f64::NAN));
        self.guesses.push(message!["a value is the stored number times {scale}, plus {offset}"]);
        Ok(Self { values: values.into(), nodata: Vec::new(), nodata_roundings: Vec::new(), ..self })
    }

    /// Says what the values count if they are heights, such as `ft`, `US survey foot` or `0.01 m`. A
    /// name that is no unit of length says nothing.
    #[must_use]
    pub fn with_height_unit(self, name: &str) -> Self {
        let multiple = || {
            let (factor, unit) = name.trim().split_once(' ')?;
            Some(factor.parse::<f64>().ok().filter(|it| it.is_normal())? * metres_in(unit)?)
        };
        Self { height_unit: metres_in(name).or_else(multiple), ..self }
    }

    /// The metres in a unit of its values as heights, if it says.
    pub fn height_unit(&self) -> Option<f64> {
        self.height_unit
    }
}

/// The floats of the type called `type_name` that `declared` may be a rounding of.
fn roundings(declared: f64, type_name: &str) -> Option<RangeInclusive<f64>> {
    let greatest = match type_name {
        "f32" if declared.is_finite() => f32::MAX.into(),
        "f64" if declared.is_finite() => f64::MAX,
        _ => return None,
    };
    let size = declared.abs();
    let is_extreme = |size: f64| ROUNDED_EXTREMES.into_iter().find(|range| range.contains(&size));
    // ArcGIS declares the extreme of `f64` for bands of `f32` too.
    let (low, high) = match is_extreme(size).and_then(|_| is_extreme(size.min(greatest))) {
        Some(range) => range.into_inner(),
        None if size > greatest => return None,
        None => (size * (1.0 - NODATA_TOLERANCE), size * (1.0 + NODATA_TOLERANCE)),
    };
    let high = high.min(greatest);
    Some(if declared < 0.0 { -high..=-low } else { low..=high })
}
