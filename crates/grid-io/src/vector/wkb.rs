//! Well-known binary (OGC Simple Features), with ISO's and PostGIS's marks for Z and M.

use grid_core::internal::reserve;

use super::shapes::{Dimension, Part, Shapes};
use crate::cursor::Cursor;
use crate::error::broken;
use crate::{Error, Point};

/// Collections nest no deeper in any real file.
const MOST_DEPTH: usize = 16;

/// Adds the parts of one geometry, or none for no bytes.
pub(crate) fn read(bytes: &[u8], shapes: &mut Shapes) -> Result<(), Error> {
    if bytes.is_empty() {
        return Ok(());
    }
    geometry(&mut Cursor::new(bytes), shapes, MOST_DEPTH)
}

fn geometry(bytes: &mut Cursor<'_>, shapes: &mut Shapes, depth: usize) -> Result<(), Error> {
    bytes.is_big_endian = bytes.take(1)? == [0];
    let code = bytes.u32()?;
    let [has_z, has_m, has_srid] = [31, 30, 29].map(|bit| code >> bit & 1);
    bytes.take(4 * has_srid)?;
    let (thousands, kind) = ((code & 0xFFFF) / 1000, (code & 0xFFFF) % 1000);
    let extra_bytes = 8 * (has_z + has_m + thousands.div_ceil(2));
    let mut path = |bytes: &mut Cursor<'_>, count: usize| {
        for _ in 0..count {
            let point = bytes.point()?;
            bytes.take(extra_bytes)?;
            // That is how an empty point is written.
            if !(point.x.is_nan() && point.y.is_nan()) {
                shapes.add_point(point)?;
            }
        }
        shapes.end_path()
    };
    let mut counted_path =
        |bytes: &mut Cursor<'_>| bytes.u32().and_then(|count| path(bytes, count));
    match kind {
        1 => path(bytes, 1).and_then(|()| shapes.end_part(Dimension::Point)),
        2 => counted_path(bytes).and_then(|()| shapes.end_part(Dimension::Line)),
        3 | 17 => {
            (0..bytes.u32()?).try_for_each(|_| counted_path(bytes))?;
            shapes.end_part(Dimension::Polygon)
        }
        // Every kind of collection, and a compound curve.
        4..=7 | 9 | 11 | 12 | 15 | 16 if depth > 0 => {
            (0..bytes.u32()?).try_for_each(|_| geometry(bytes, shapes, depth - 1))
        }
        8 | 10 => Err(Error::invalid("its geometry has curves")
            .with_mend("straighten them with ogr2ogr -nlt CONVERT_TO_LINEAR")),
        _ => Err(broken("its geometry is damaged".into())),
    }
}

/// Appends some `parts` of `shapes` as one collection.
pub(crate) fn write(shapes: &Shapes, parts: &[Part], out: &mut Vec<u8>) -> Result<(), Error> {
    let count = |out: &mut Vec<u8>, count: usize| out.extend((count as u32).to_le_bytes());
    let start = |out: &mut Vec<u8>, kind: u8| out.extend([1, kind, 0, 0, 0]);
    let point = |out: &mut Vec<u8>, point: &Point| {
        out.extend([point.x, point.y].map(f64::to_le_bytes).as_flattened())
    };
    start(out, 7);
    count(out, parts.len());
    for part in parts {
        let paths = shapes.paths(part);
        start(out, if part.dimension == Dimension::Polygon { 3 } else { 7 });
        count(out, paths.clone().count());
        for path in paths {
            reserve(out, 32 * path.len() + 64)?;
            match part.dimension {
                Dimension::Point => start(out, 4),
                Dimension::Line => start(out, 2),
                Dimension::Polygon => {}
            }
            count(out, path.len());
            for vertex in path {
                if part.dimension == Dimension::Point {
                    start(out, 1);
                }
                point(out, vertex);
            }
        }
    }
    Ok(())
}
