//! How a map's lengths are measured.

use grid_core::internal::{TOLERANCE, setting};
use grid_core::{Border, CellSize, Ground, Message, message};

use super::recipe::{Purpose, Recipe};
use crate::geo::georeference::Space;
use crate::geo::locator::is_lon_lat;
use crate::{Error, Extent, Georeference, Unit};

/// Lengths on a flat map may differ from those on the ground by this share, and pass for them.
const WORST_SCALE_ERROR: f64 = 0.02;

/// Past this cosine of the angle between rows and columns, a diagonal is over 0.1% out.
const WORST_SKEW: f64 = 2e-3;

/// How a map's lengths are measured.
pub(super) struct Measure {
    pub cell_size: CellSize,
    /// It takes the place of the cell size.
    pub ground: Option<Ground>,
    pub unit: Unit,
    pub warning: Option<Message>,
}

impl Measure {
    pub(super) fn of(
        georeference: &Georeference,
        recipe: &Recipe,
        has_slopes: bool,
    ) -> Result<Self, Error> {
        let own = Measure {
            cell_size: georeference.cell_size(),
            ground: None,
            unit: georeference.unit(),
            warning: None,
        };
        if let Some(cell_size) = recipe.cell_size {
            if recipe.ground {
                return Err(Error::invalid(message![
                    setting("ground"),
                    " measures the cells, so it takes no ",
                    setting("cell_size")
                ])
                .with_mend("leave one of the two out"));
            }
            let unit = match own.unit {
                Unit::Cells if cell_size != CellSize::UNIT => Unit::MapUnits,
                _ if counts_cells(cell_size, own.cell_size) => Unit::Cells,
                unit => unit,
            };
            return Ok(Measure { cell_size, unit, ..own });
        }
        if has_slopes && may_be_degrees(georeference) {
            return Err(Error::invalid(
                "it has no CRS, and if its coordinates are degrees, its slopes are far too steep",
            )
            .with_mend(message![
                "add ",
                setting("crs").to_text("EPSG:4326"),
                " if they are, or else give ",
                size_in_metres()
            ]));
        }
        let Some(ground) = chosen_ground(georeference, recipe)? else {
            let skew = (georeference.skew().abs() > WORST_SKEW).then(skewed);
            return match skew {
                Some(error) if recipe.purpose != Purpose::Info => Err(error),
                skew => Ok(Measure {
                    warning: skew
                        .map(|error| error.message())
                        .or_else(|| flat_warning(georeference)),
                    ..own
                }),
            };
        };
        if recipe.border == Some(Border::Hazard) {
            let border = setting("border").to_text("hazard");
            return Err(Error::invalid(message![border, " cannot be measured on the ground"])
                .with_mend(message![
                    "leave it out, or measure a flat map with ",
                    size_in_metres()
                ]));
        }
        Ok(Measure { ground: Some(ground), unit: Unit::Metres, ..own })
    }
}

fn skewed() -> Error {
    let cause = "its rows and columns are not at right angles, so diagonal lengths would be wrong";
    Error::invalid(cause)
        .with_mend("warp it with gdalwarp, or give it as a layer of another raster")
}

/// Whether a raster with no CRS has the size and the place of one in degrees.
fn may_be_degrees(georeference: &Georeference) -> bool {
    let (Extent { min, max }, size) = (georeference.extent(), georeference.cell_size());
    georeference.space == Space::Gis
        && georeference.crs().is_none()
        && size.width().max(size.height()) < 0.01
        && is_lon_lat(min)
        && is_lon_lat(max)
}

/// The ground, if it was asked for or no one cell size would do.
fn chosen_ground(georeference: &Georeference, recipe: &Recipe) -> Result<Option<Ground>, Error> {
    if recipe.ground {
        return georeference.ground().map(Some);
    }
    let measures_distance = matches!(recipe.purpose, Purpose::Hazards | Purpose::Rates);
    match georeference.scale_error().filter(|&error| measures_distance && error > WORST_SCALE_ERROR)
    {
        None => Ok(None),
        Some(error) => georeference.ground().map(Some).map_err(|_| {
            Error::invalid(in_degrees(georeference, error))
                .with_mend(message!["reproject it (gdalwarp -t_srs), or give ", size_in_metres()])
        }),
    }
}

fn size_in_metres() -> Message {
    message![setting("cell_size").to_each(["W", "H"]), " in metres"]
}

/// How far the lengths of a map that is taken as flat are from the truth, if that is worth saying.
fn flat_warning(georeference: &Georeference) -> Option<Message> {
    if let Some(error) = georeference.scale_error() {
        let is_ground = error > WORST_SCALE_ERROR && georeference.ground().is_ok();
        let note = if is_ground { "; `route` and its like measure it on the ground" } else { "" };
        return Some(message![in_degrees(georeference, error), note]);
    }
    let error = georeference.distortion().filter(|&error| error > WORST_SCALE_ERROR)?;
    let mend = match georeference.ground() {
        Ok(_) => message![setting("ground"), " measures true ones"],
        Err(_) => "for true ones, reproject it (gdalwarp -t_srs)".into(),
    };
    let percent = 100.0 * error;
    Some(message![
        "its projection makes lengths differ from those on the ground by up to {percent:.1}%; ",
        mend
    ])
}

fn in_degrees(georeference: &Georeference, error: f64) -> String {
    format!(
        "the raster is in degrees, and with cells of {:.2} by {:.2} m, as at its middle latitude, \
         lengths are out by up to {:.2}%",
        georeference.cell_size().width(),
        georeference.cell_size().height(),
        100.0 * error
    )
}

/// Whether `given` puts 1 in the place of a file's `own` size. With `1,H`, lengths are in cell
/// widths, as in GRASS `r.cost`.
fn counts_cells(given: CellSize, own: CellSize) -> bool {
    let replaces = |given: f64, own: f64| given == 1.0 && (own - 1.0).abs() > TOLERANCE;
    replaces(given.width(), own.width())
        || (given.width() == 1.0 && replaces(given.height(), own.height()))
}
