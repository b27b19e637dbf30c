//! What a band's stored numbers stand for: no-data, scale and offset, by GDAL's rules.

use std::ops::RangeInclusive;

use grid_core::internal::Element;
use grid_core::{message, with_view};

use crate::error::{broken, quoted};
use crate::{Error, Layer};

/// GDAL takes a float within this share of the no-data value for it, in either width.
const NODATA_TOLERANCE: f64 = 4.0 * f32::EPSILON as f64;

/// The greatest `f32` and `f64`, to any number of digits from two up.
const ROUNDED_EXTREMES: [RangeInclusive<f64>; 2] = [3.39999e38..=3.40301e38, 1.79e308..=f64::MAX];

/// A stored number times `scale`, plus `offset`, is the value.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(in crate::read) struct Scaling {
    pub scale: f64,
    pub offset: f64,
}

impl Default for Scaling {
    fn default() -> Self {
        Self { scale: 1.0, offset: 0.0 }
    }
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

pub(super) fn parse_number(text: &str, name: &str) -> Result<f64, Error> {
    let number = text.replace(',', ".").parse();
    number.map_err(|_| broken(format!("its {name}, {}, is not a number", quoted(text))))
}

/// Makes `declared` the no-data of `layer`, and with it the floats that it may be a rounding of.
pub(in crate::read) fn declare_nodata(layer: &mut Layer, declared: f64) {
    if declared.is_nan() {
        return;
    }
    layer.nodata.push(declared);
    let greatest = match layer.values.type_name() {
        "f32" if declared.is_finite() => f32::MAX.into(),
        "f64" if declared.is_finite() => f64::MAX,
        _ => return,
    };
    let size = declared.abs();
    let is_extreme = |size: f64| ROUNDED_EXTREMES.into_iter().find(|range| range.contains(&size));
    // ArcGIS declares the extreme of `f64` for bands of `f32` too.
    let (low, high) = match is_extreme(size).and_then(|_| is_extreme(size.min(greatest))) {
        Some(range) => range.into_inner(),
        None if size > greatest => return,
        None => (size * (1.0 - NODATA_TOLERANCE), size * (1.0 + NODATA_TOLERANCE)),
    };
    let high = high.min(greatest);
    layer.nodata_roundings = Some(if declared < 0.0 { -high..=-low } else { low..=high });
}

/// Replaces the stored numbers by their values, which need `f64`, with NaN for no-data.
pub(in crate::read) fn unscale(layer: &mut Layer, scaling: Option<Scaling>) -> Result<(), Error> {
    let Some(Scaling { scale, offset }) = scaling.filter(|&given| given != Scaling::default())
    else {
        return Ok(());
    };
    let nodata = layer.nodata()?;
    let mut values = with_view!(layer.values.view(), stored => {
        stored.map(|stored| stored.to_f64() * scale + offset)
    })?;
    nodata.cells().for_each(|cell| values[cell] = f64::NAN);
    layer.values = values.into();
    (layer.nodata, layer.nodata_roundings) = (Vec::new(), None);
    layer.guesses.push(message!["a value is the stored number times {scale}, plus {offset}"]);
    Ok(())
}
