//! How a map's lengths are measured.

use grid_core::internal::{TOLERANCE, setting};
use grid_core::{CellSize, Ground, Message, Setting, message};

use super::recipe::{Purpose, Recipe};
use crate::geo::crs::LonLat;
use crate::geo::georeference::Space;
use crate::geo::locator::is_lon_lat;
use crate::geo::unit::Calibration;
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
        calibration: Option<Calibration>,
        recipe: &Recipe,
        has_slopes: bool,
    ) -> Result<Self, Error> {
        let Calibration { cell_size, unit } = calibration.unwrap_or(Calibration {
            cell_size: georeference.cell_size(),
            unit: georeference.unit(),
        });
        let own = Measure { cell_size, ground: None, unit, warning: None };
        if let Some(cell_size) = recipe.cell_size {
            if recipe.ground == Some(true) {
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
        let is_skewed = georeference.skew().abs() > WORST_SKEW;
        if let Some(ground) = chosen_ground(georeference, recipe, is_skewed)? {
            return Ok(Measure { ground: Some(ground), unit: Unit::Metres, ..own });
        }
        match is_skewed.then(skewed) {
            Some(error) if recipe.purpose != Purpose::Info => Err(error),
            Some(error) => Ok(Measure { warning: Some(error.message()), ..own }),
            None => Ok(Measure { warning: flat_warning(georeference, recipe), ..own }),
        }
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

/// The ground, if it was asked for or is the default.
fn chosen_ground(
    georeference: &Georeference,
    recipe: &Recipe,
    is_skewed: bool,
) -> Result<Option<Ground>, Error> {
    let no_meaning = |option: &Setting| message![option.clone(), " has no meaning on the ground"];
    match (recipe.ground, &recipe.needs_flat) {
        (Some(false), _) => return Ok(None),
        (Some(true), None) => return georeference.ground().map(Some),
        (Some(true), Some(option)) => {
            let mend = message!["leave it or ", setting("ground"), " out"];
            return Err(Error::invalid(no_meaning(option)).with_mend(mend));
        }
        (None, _) => {}
    }
    let in_degrees = georeference.scale_error();
    let Some(error) = in_degrees.or_else(|| georeference.distortion()) else { return Ok(None) };
    let flat_serves = error <= WORST_SCALE_ERROR && !is_skewed;
    match &recipe.needs_flat {
        _ if flat_serves && in_degrees.is_none() => Ok(None),
        None => georeference.ground().map(Some),
        Some(_) if flat_serves => Ok(None),
        Some(option) => {
            let how_far = match 100.0 * error {
                percent @ ..1000.0 if !is_skewed => format!("out by up to {percent:.1}%"),
                _ => "far out".into(),
            };
            Err(Error::invalid(message![
                no_meaning(option),
                ", and on a flat map its lengths are {how_far}"
            ])
            .with_mend(message!["leave it out, or add ", setting("no_ground")]))
        }
    }
}

fn size_in_metres() -> Message {
    message![setting("cell_size").to_each(["W", "H"]), " in metres"]
}

/// How far the lengths of a map that is taken as flat are from the truth, if that is worth saying.
fn flat_warning(georeference: &Georeference, recipe: &Recipe) -> Option<Message> {
    if let Some(error) = georeference.scale_error() {
        let (size, percent) = (georeference.cell_size(), 100.0 * error);
        let (width, height) = (size.width(), size.height());
        return Some(message![
            "the raster is in degrees, and with cells of {width:.2} by {height:.2} m, as at its middle \
             latitude, lengths are out by up to {percent:.2}%"
        ]);
    }
    let crs = georeference.crs().filter(|crs| recipe.ground.is_none() && crs.is_projected())?;
    LonLat::on_own_datum(crs).is_none().then(|| {
        message![
            "{crs} cannot be converted, so lengths are the map's own and may differ from those on the \
             ground; if they serve, add ",
            setting("no_ground")
        ]
    })
}

/// Whether `given` puts 1 in the place of a file's `own` size. With `1,H`, lengths are in cell
/// widths, as in GRASS `r.cost`.
fn counts_cells(given: CellSize, own: CellSize) -> bool {
    let replaces = |given: f64, own: f64| given == 1.0 && (own - 1.0).abs() > TOLERANCE;
    replaces(given.width(), own.width())
        || (given.width() == 1.0 && replaces(given.height(), own.height()))
}
