//! ESRI ASCII grids, and the `.prj` file beside them.

use std::fs;
use std::io::Write;

use super::destination::Destination;
use super::samples::Samples;
use super::target::explain;
use super::text::{self, Spelling};
use crate::sample::{Sample, call_as};
use crate::{Crs, Error, Georeference, Warning};

pub(super) fn write(
    samples: &Samples<'_>,
    georeference: Option<&Georeference>,
    destination: &Destination,
) -> Result<Vec<Warning>, Error> {
    let grid = destination.file.draft(|out| {
        let header = header(samples, georeference)?;
        let nodata = call_as!(samples.stored_as, unused_value(samples))?;
        let start = &format!("{header}NODATA_value {nodata}\n");
        let spelling = Spelling { start, nodata: &nodata, has_infinity: false, ..Spelling::SPACED };
        text::write(samples, &spelling, out)
    })?;

    samples.report(samples.shape().area())?;

    let (mut warnings, crs) = (Vec::new(), georeference.and_then(Georeference::crs));
    if let Some(prj) = &destination.prj {
        if let Some(text) = crs.and_then(Crs::prj) {
            prj.draft(|out| Ok(out.write_all(text.as_bytes())?))?.publish()?;
        } else {
            // An older one would be taken for its CRS.
            if prj.path.exists() {
                fs::remove_file(&prj.path).map_err(|error| explain(error.into(), &prj.path))?;
            }
            warnings.extend(crs.map(|crs| {
                format!("its CRS, {crs}, could not be put into a .prj file; a .tif keeps it")
            }));
        }
    }
    let left_behind = destination.publish(grid)?;
    Ok(warnings
        .into_iter()
        .map(|message| Warning::new(message).in_file(destination.path()))
        .chain(left_behind)
        .collect())
}

/// The first five or six lines.
fn header(samples: &Samples<'_>, georeference: Option<&Georeference>) -> Result<String, Error> {
    let (rows, cols) = (samples.shape().rows(), samples.shape().cols());
    let (x, y, width, height) = match georeference {
        None => (0.0, 0.0, 1.0, 1.0),
        Some(georeference) => match georeference.transform() {
            [_, width, 0.0, _, 0.0, step] if width > 0.0 && step < 0.0 => {
                let corner = georeference.extent().min;
                (corner.x, corner.y, width, -step)
            }
            _ => {
                let cause =
                    "an ESRI ASCII grid has north at the top, and this map is turned or flipped";
                return Err(Error::invalid(cause).with_mend("write it as .tif"));
            }
        },
    };
    // ArcGIS reads only `cellsize`, so it is used wherever it misplaces no cell by a millionth.
    let size = if (height / width - 1.0).abs() * (rows as f64) < 1e-6 {
        format!("cellsize {width}")
    } else {
        format!("dx {width}\ndy {height}")
    };
    Ok(format!("ncols {cols}\nnrows {rows}\nxllcorner {x}\nyllcorner {y}\n{size}\n"))
}

/// −9999, which tools expect, or else the nearest to it that is free.
fn unused_value<T: Sample>(samples: &Samples<'_>) -> Result<String, Error> {
    const USUAL: i128 = -9999;
    let candidates = || [USUAL, -99_999, -999_999, -9_999_999, i32::MIN.into()].into_iter();
    let in_range = Vec::from_iter(candidates().map_while(T::from_whole));
    let unused = samples.first_unused(&in_range)?.and_then(T::to_whole);
    let out_of_range = || candidates().find(|&whole| T::from_whole(whole).is_none());
    Ok(unused.or_else(out_of_range).map_or("nan".into(), |whole| whole.to_string()))
}
