//! ESRI Shapefiles, alone or in a zip archive.
//!
//! The `shapefile` crate stops early in a file whose records were edited in place, and rounds the
//! numbers of its table to floats, so the few kinds of record are parsed here.

use std::collections::HashSet;
use std::fmt::Display;
use std::io::Read;
use std::ops::Range;
use std::path::Path;
use std::sync::Arc;
use std::{fs, io};

use grid_core::internal::reserve;
use zip::ZipArchive;

use super::choice::chosen_layer;
use super::dbase::Dbase;
use crate::cursor::Cursor;
use crate::error::{broken, cut_short, quoted};
use crate::read::input::Input;
use crate::read::lex::Text;
use crate::vector::fields::Fields;
use crate::vector::shapes::{Dimension, Shapes};
use crate::{Crs, Error, Features, Warning};

const HEADER_BYTES: usize = 100;

/// Gives the bytes of the file with this extension, if there is one.
type Sibling<'a> = dyn FnMut(&str) -> Result<Option<Vec<u8>>, Error> + 'a;

pub(super) fn read(input: &Input, wants_fields: bool) -> Result<Features, Error> {
    let stem = input.path().and_then(Path::file_stem).unwrap_or_default().to_string_lossy();
    chosen_layer(input, &[&stem])?;
    let mut files = Vec::new();
    let mut sibling = |extension: &str| {
        let spellings = [extension.to_owned(), extension.to_uppercase()];
        let mut paths = input
            .path()
            .into_iter()
            .flat_map(|path| spellings.each_ref().map(|end| path.with_extension(end)));
        let Some(path) = paths.find(|path| path.is_file()) else { return Ok(None) };
        let bytes = fs::read(&path).map_err(|error| Error::from(error).in_file(&path))?;
        files.push(path);
        Ok(Some(bytes))
    };
    let features = decode(&input.bytes()?, input, wants_fields, &mut sibling)?;
    Ok(Features { files, ..features })
}

pub(super) fn read_zipped(input: &Input, wants_fields: bool) -> Result<Features, Error> {
    let damaged =
        |cause: &dyn Display| broken(format!("the zip archive is damaged or cut short ({cause})"));
    let bytes = input.bytes()?;
    let mut archive = ZipArchive::new(io::Cursor::new(&*bytes)).map_err(|error| damaged(&error))?;
    let entries = Vec::from_iter((0..archive.len()).map(|index| {
        archive
            .by_index_raw(index)
            .map_or(String::new(), |entry| String::from_utf8_lossy(entry.name_raw()).into())
    }));
    let file_name = |entry: &str| entry.rsplit(['/', '\\']).next().unwrap_or_default().to_owned();
    // macOS adds a hidden twin of each file.
    let is_shapefile = |entry: &&String| {
        entry.to_ascii_lowercase().ends_with(".shp") && !file_name(entry).starts_with("._")
    };
    let stems = Vec::from_iter(
        entries.iter().filter(is_shapefile).map(|entry| &entry[..entry.len() - ".shp".len()]),
    );
    if stems.is_empty() {
        return Err(Error::invalid("this is a zip archive with no Shapefile in it")
            .with_mend("unpack it first"));
    }
    let names = Vec::from_iter(stems.iter().map(|stem| file_name(stem)));
    let are_distinct = HashSet::<&String>::from_iter(&names).len() == names.len();
    let stem = stems[chosen_layer(
        input,
        &if are_distinct { names.iter().map(String::as_str).collect() } else { stems.clone() },
    )?];
    let mut sibling = |extension: &str| {
        let wanted = format!("{stem}.{extension}");
        let Some(index) = entries.iter().position(|entry| entry.eq_ignore_ascii_case(&wanted))
        else {
            return Ok(None);
        };
        let mut entry = archive.by_index(index).map_err(|error| {
            Error::invalid(format!("its {} cannot be unpacked ({error})", quoted(&wanted)))
                .with_mend("unpack it first")
        })?;
        let mut content = Vec::new();
        const BLOCK: usize = 1 << 20;
        loop {
            reserve(&mut content, BLOCK)?;
            if entry
                .by_ref()
                .take(BLOCK as u64)
                .read_to_end(&mut content)
                .map_err(|error| damaged(&error))?
                < BLOCK
            {
                return Ok(Some(content));
            }
            input.report(0)?;
        }
    };
    decode(&sibling("shp")?.unwrap_or_default(), input, wants_fields, &mut sibling)
}

fn decode(
    shp: &[u8],
    input: &Input,
    wants_fields: bool,
    sibling: &mut Sibling<'_>,
) -> Result<Features, Error> {
    let (file, index) = (checked(shp, ".shp")?, sibling("shx")?);
    let mut index =
        index.as_deref().map(|index| checked(index, ".shx")?.at(HEADER_BYTES)).transpose()?;
    let (dbf, code_page) = (sibling("dbf")?, sibling("cpg")?);
    let table = dbf.as_deref().map(|dbf| Dbase::new(dbf, code_page.as_deref())).transpose()?;
    let (mut shapes, mut fields, mut warnings) = (Shapes::default(), Fields::default(), Vec::new());
    let (mut next, mut number, mut unread) = (file.at(HEADER_BYTES)?, 0, file.rest.len());
    while !index.unwrap_or(next).rest.is_empty() {
        if let Some(index) = &mut index {
            next = file.at(index.u32()?.saturating_mul(2))?;
            index.u32()?;
        }
        let length = next.u32().and_then(|_| next.u32())?.saturating_mul(2);
        let record = Cursor::new(next.take(length)?);
        // A damaged index could list one record any number of times.
        unread = unread
            .checked_sub(length)
            .ok_or_else(|| broken("its .shx lists more than its .shp holds".into()))?;
        let row = table.as_ref().map(|table| table.row(number)).transpose()?;
        number += 1;
        if row.is_some_and(Dbase::is_deleted) {
            continue;
        }
        if let Some((table, row)) = table.as_ref().zip(row).filter(|_| wants_fields) {
            table.add_fields(row, shapes.count, &mut fields)?;
        }
        shapes.add_feature(|shapes| add_record(record, shapes))?;
        input.report(input.len())?;
    }
    if wants_fields && table.is_none() {
        warnings
            .push(Warning::new("there is no .dbf file beside it, so its features have no fields"));
    }
    let prj = sibling("prj")?.map(|bytes| Text::of_head(&bytes).into_owned());
    let crs = prj.filter(|text| !text.trim().is_empty()).map(|text| Arc::new(Crs::from_prj(&text)));
    Ok(Features {
        crs,
        shapes: shapes.into(),
        fields: fields.into(),
        warnings,
        ..Features::default()
    })
}

/// As much of a `.shp` or a `.shx` as its header says there is. Lengths are big-endian, in 16-bit words.
fn checked<'a>(bytes: &'a [u8], extension: &str) -> Result<Cursor<'a>, Error> {
    let mut file = Cursor { rest: bytes, is_big_endian: true };
    if file.at(0)?.u32()? != 9994 {
        return Err(broken(format!("its {extension} does not start as a Shapefile's does")));
    }
    let length = file.at(24)?.u32()?.saturating_mul(2);
    let short = || {
        cut_short(format!("its {extension} should have {length} bytes, and has {}", bytes.len()))
    };
    file.rest = bytes.get(..length).ok_or_else(short)?;
    Ok(file)
}

/// Heights and measures come after all that is read.
fn add_record(mut record: Cursor<'_>, shapes: &mut Shapes) -> Result<(), Error> {
    const BOX_BYTES: usize = 32;
    let kind = record.u32()?;
    let (dimension, paths, points) = match kind {
        0 => return Ok(()),
        1 | 11 | 21 => (Dimension::Point, 0, 1),
        8 | 18 | 28 => (Dimension::Point, 0, record.take(BOX_BYTES).and_then(|_| record.u32())?),
        3 | 13 | 23 | 5 | 15 | 25 => {
            record.take(BOX_BYTES)?;
            (
                if kind % 10 == 3 { Dimension::Line } else { Dimension::Polygon },
                record.u32()?,
                record.u32()?,
            )
        }
        31 => {
            return Err(Error::invalid("it is a multipatch")
                .with_mend("flatten it with ogr2ogr -nlt MULTIPOLYGON"));
        }
        _ => return Err(broken(format!("{kind} is no type of shape"))),
    };
    let starts = record
        .take(paths.saturating_mul(4))?
        .as_chunks()
        .0
        .iter()
        .map(|&start| u32::from_le_bytes(start) as usize);
    let vertices = record.take(points.saturating_mul(16))?;
    let mut spans = Vec::new();
    reserve(&mut spans, paths + 1)?;
    for end in starts.skip(1).chain([points]) {
        let start = spans.last().map_or(0, |last: &Range<usize>| last.end);
        if !(start..=points).contains(&end) {
            return Err(broken("its parts are out of order".into()));
        }
        spans.push(start..end);
    }
    let path = |span: &Range<usize>| {
        let mut rest = Cursor::new(&vertices[16 * span.start..16 * span.end]);
        std::iter::from_fn(move || rest.point().ok()).take(span.len())
    };
    // Outer rings run clockwise. A hole may stand anywhere among them, so with any they stay together.
    let is_hole = |span| {
        path(span).zip(path(span).skip(1)).map(|(a, b)| (a.x - b.x) * (a.y + b.y)).sum::<f64>()
            > 0.0
    };
    let is_one_part =
        dimension == Dimension::Polygon && spans.len() > 1 && spans.iter().any(is_hole);
    for span in &spans {
        path(span).try_for_each(|point| shapes.add_point(point))?;
        if is_one_part { shapes.end_path() } else { shapes.end_part(dimension) }?;
    }
    shapes.end_part(dimension)
}
