//! Where a map lies, and how its lengths are measured.

use grid_core::internal::{TOLERANCE, setting};
use grid_core::{Border, CellSize, Ground, Message, message};

use super::{MapBuilder, Purpose};
use crate::{Error, Georeference, Unit, Warning};

/// Lengths on a flat map may differ from those on the ground by this share, and pass for them.
const WORST_SCALE_ERROR: f64 = 0.02;

/// How a map's lengths are measured.
pub(super) struct Measure {
    pub cell_size: CellSize,
    /// It takes the place of the cell size.
    pub ground: Option<Ground>,
    pub unit: Unit,
    pub warning: Option<Warning>,
}

impl MapBuilder {
    pub(super) fn georeference(&self) -> Result<Option<Georeference>, Error> {
        match (&self.crs, self.main.georeference()) {
            (None, georeference) => Ok(georeference.cloned()),
            (Some(crs), Some(georeference)) if !georeference.is_pixels() => {
                Ok(Some(georeference.with_crs(crs.clone())?))
            }
            (Some(_), _) => {
                Err(Error::invalid(message![setting("crs"), " needs a map that has coordinates"])
                    .with_mend("leave it out"))
            }
        }
    }

    pub(super) fn measure(&self, georeference: Option<&Georeference>) -> Result<Measure, Error> {
        let pixels = Georeference::pixels(self.main.shape());
        let georeference = georeference.unwrap_or(&pixels);
        let own = Measure {
            cell_size: georeference.cell_size(),
            ground: None,
            unit: georeference.unit(),
            warning: None,
        };
        if let Some(cell_size) = self.cell_size {
            if self.ground {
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
        let Some(ground) = self.chosen_ground(georeference)? else {
            let warning =
                flat_warning(georeference).map(|text| Warning::new(text).in_file(&self.main.name));
            return Ok(Measure { warning, ..own });
        };
        if self.border == Some(Border::Hazard) {
            let border = setting("border").to_text("hazard");
            return Err(Error::invalid(message![border, " cannot be measured on the ground"])
                .with_mend(message![
                    "leave it out, or measure a flat map with ",
                    size_in_metres()
                ]));
        }
        Ok(Measure { ground: Some(ground), unit: Unit::Metres, ..own })
    }

    /// The ground, if it was asked for or no one cell size would do.
    fn chosen_ground(&self, georeference: &Georeference) -> Result<Option<Ground>, Error> {
        if self.ground {
            return georeference.ground().map(Some);
        }
        let measures_distance = matches!(self.purpose, Purpose::Hazards | Purpose::Rates);
        match georeference
            .scale_error()
            .filter(|&error| measures_distance && error > WORST_SCALE_ERROR)
        {
            None => Ok(None),
            Some(error) => georeference.ground().map(Some).map_err(|_| {
                Error::invalid(in_degrees(georeference, error)).with_mend(message![
                    "reproject it (gdalwarp -t_srs), or give ",
                    size_in_metres()
                ])
            }),
        }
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
