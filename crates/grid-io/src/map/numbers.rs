//! Rates and heights, from a map's own values or from its layers.

use std::path::PathBuf;

use grid_core::internal::{in_full, setting};
use grid_core::{Mask, Message, Terrain, ValuesView, message};

use super::frame::{Frame, Remarks};
use super::overlay::{Overlay, Partial};
use crate::resample::numbers::Resampling;
use crate::sample::scaled;
use crate::{CostTable, Crs, Error, Georeference, Layer, Unit};

/// The cells of a layer of numbers that have none: its obstacles and its no-data.
pub(super) fn blanks(layer: &Layer) -> Result<Mask, Error> {
    Ok(layer.obstacles_as(true)?.union(&layer.nodata()?)?)
}

/// Adds the rates of a layer of `costs`, which may be classes in a `table`.
pub(super) fn with_costs(
    terrain: Terrain,
    costs: Overlay,
    table: Option<&CostTable>,
    frame: &Frame,
    remarks: &mut Remarks,
) -> Result<Terrain, Error> {
    let name = report(&costs.layer, remarks);
    let take = |layer: Layer, is_resampled: bool| {
        let missing = blanks(&layer)?;
        // Once it is in a mean, a bad value can no longer be told, or excused by a wall of the map.
        let excused =
            if is_resampled { Mask::empty(layer.shape()) } else { terrain.walls().try_clone()? };
        let rates = match table {
            Some(table) => priced(table, layer.values.view(), missing, excused)?,
            None => Partial { values: layer.values, missing },
        };
        if is_resampled
            && let Some([lowest @ ..0.0, _]) = rates.values.view().range(&rates.missing)?
        {
            let cause = format!("it holds {}, which is not a rate", in_full(lowest));
            return Err(Error::invalid(cause).with_mend(if_no_data("costs_nodata", lowest)));
        }
        Ok(rates)
    };
    let laid = costs.numbers(Resampling::Area, &take);
    let rates = laid.and_then(|laid| laid.report(&name, frame, "no-data", false, remarks));
    rates
        .and_then(|rates| with_rates(terrain, rates, "costs_nodata"))
        .map_err(|error| error.in_file(name))
}

/// The rates of `classes`. A cell that is `missing` has none, and one that is `excused` needs none.
pub(super) fn priced(
    table: &CostTable,
    classes: ValuesView<'_>,
    missing: Mask,
    excused: Mask,
) -> Result<Partial, Error> {
    let (values, unpriced) = table.apply(classes, &excused.union(&missing)?)?;
    Ok(Partial { values, missing: unpriced.union(&missing)? })
}

/// `nodata` is the option that would make a bad rate no-data.
pub(super) fn with_rates(
    terrain: Terrain,
    rates: Partial,
    nodata: &'static str,
) -> Result<Terrain, Error> {
    terrain.with_missing_rates(rates.missing)?.with_rates(rates.values).map_err(|error| match error
    {
        grid_core::Error::BadValue { value, .. } => {
            Error::from(error).with_mend(if_no_data(nodata, value))
        }
        other => other.into(),
    })
}

fn if_no_data(option: &'static str, value: f64) -> Message {
    message!["if it means no data, add ", setting(option).to(in_full(value))]
}

/// Adds the heights of `dem`, times `scale`.
pub(super) fn with_dem(
    terrain: Terrain,
    dem: Overlay,
    scale: f64,
    frame: &Frame,
    remarks: &mut Remarks,
) -> Result<Terrain, Error> {
    let name = report(&dem.layer, remarks);
    let take = |layer: Layer, _| Ok(Partial { missing: blanks(&layer)?, values: layer.values });
    let add = || {
        let laid = dem.numbers(Resampling::Bilinear, &take)?;
        let Partial { values, missing } = laid.report(&name, frame, "no-data", false, remarks)?;
        let values = if scale == 1.0 { values } else { scaled(values.view(), scale, 0.0)?.into() };
        Ok(terrain.with_missing_heights(missing)?.with_heights(values)?)
    };
    add().map_err(|error: Error| error.in_file(&name))
}

/// What turns the heights of `layer` into the `unit` of the map's lengths.
pub(super) fn height_scale(
    layer: &Layer,
    crs: Option<&Crs>,
    frame: &Frame,
    unit: Unit,
    remarks: &mut Remarks,
) -> f64 {
    let own = frame.georeference.metres_per_unit().filter(|_| unit != Unit::Cells);
    let declared = layer.height_unit.or(crs.and_then(|crs| crs.height_unit));
    let across = layer.georeference().and_then(Georeference::metres_per_unit);
    let doubt = match (declared, own) {
        (Some(declared), Some(own)) => return declared / own,
        (Some(declared), None) if declared != 1.0 => {
            "its heights are not in metres, and the map's unit is not known"
        }
        (None, Some(own)) if across.is_some_and(|across| (across / own - 1.0).abs() > 0.01) => {
            "it does not say what its heights count, and its CRS has another unit than the map's"
        }
        _ => return 1.0,
    };
    let mend = message![
        ", so they are taken to be in the map's unit; if they are not, add ",
        setting("height_scale").to("F")
    ];
    remarks.warn(&layer.name, message![doubt, mend]);
    1.0
}

/// Passes on what was said of a layer whose values are used as numbers, and returns its name.
fn report(layer: &Layer, remarks: &mut Remarks) -> PathBuf {
    remarks.add(&layer.warnings, &layer.files);
    warn_of_palette(layer, remarks);
    layer.name.clone()
}

/// A palette's picture may look grey, and then nothing shows that its numbers are no grey levels.
pub(super) fn warn_of_palette(layer: &Layer, remarks: &mut Remarks) {
    if layer.darkness.as_ref().is_some_and(|darkness| darkness.has_classes) {
        remarks.warn(
            &layer.name,
            "its palette has colours, so its values are the indices, and not grey levels",
        );
    }
}
