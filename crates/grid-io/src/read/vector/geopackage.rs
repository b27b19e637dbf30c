//! The feature tables of an OGC GeoPackage.

use std::fs;
use std::sync::Arc;

use rusqlite::config::DbConfig;
use rusqlite::types::ValueRef;
use rusqlite::{Connection, OpenFlags};

use super::choice::chosen_layer;
use crate::cursor::Cursor;
use crate::error::{broken, quoted};
use crate::geo::crs::system::Axes;
use crate::read::input::Input;
use crate::vector::fields::Fields;
use crate::vector::shapes::Shapes;
use crate::vector::wkb;
use crate::{Crs, Error, Features};

/// A table of features.
struct FeatureTable {
    name: String,
    geometry_column: String,
    crs: Option<Crs>,
}

pub(super) fn read(input: &Input, wants_fields: bool) -> Result<Features, Error> {
    // SQLite leaves files beside one whose latest changes are in a log, so it gets a copy of both.
    let log = input
        .path()
        .map(|path| [path.as_os_str(), "-wal".as_ref()].join("".as_ref() as &std::ffi::OsStr));
    let log = log.filter(|log| fs::metadata(log).is_ok_and(|found| found.len() > 0));
    let folder;
    let database = match input.path().filter(|path| log.is_none() && path.is_file()) {
        Some(path) => {
            let path = std::path::absolute(path)?;
            let escaped = String::from_iter(
                path.as_os_str().as_encoded_bytes().iter().map(|byte| format!("%{byte:02X}")),
            );
            Connection::open_with_flags(
                format!("file:{escaped}?immutable=1"),
                OpenFlags::SQLITE_OPEN_READ_ONLY | OpenFlags::SQLITE_OPEN_URI,
            )
        }
        None => {
            folder = tempfile::tempdir()?;
            fs::write(folder.path().join("copy"), &*input.bytes()?)?;
            log.map(|log| fs::copy(log, folder.path().join("copy-wal"))).transpose()?;
            Connection::open(folder.path().join("copy"))
        }
    };
    let database = database.map_err(damaged)?;
    // A view is a program of the file's own, which need never end.
    for risk in [DbConfig::SQLITE_DBCONFIG_ENABLE_VIEW, DbConfig::SQLITE_DBCONFIG_TRUSTED_SCHEMA] {
        database.set_db_config(risk, false).map_err(damaged)?;
    }
    let mut tables = feature_tables(&database).map_err(damaged)?;
    if tables.is_empty() {
        return Err(Error::invalid("it has no layer of features")
            .with_mend("convert its raster with gdal_translate FILE map.tif"));
    }
    let position =
        chosen_layer(input, &Vec::from_iter(tables.iter().map(|table| table.name.as_str())))?;
    read_table(&database, tables.swap_remove(position), input, wants_fields)
}

fn feature_tables(database: &Connection) -> rusqlite::Result<Vec<FeatureTable>> {
    if !database.table_exists(None, "gpkg_geometry_columns")? {
        return Ok(Vec::new());
    }
    let mut query = database.prepare(
        "SELECT table_name, column_name, organization, organization_coordsys_id, definition \
         FROM gpkg_geometry_columns LEFT JOIN gpkg_spatial_ref_sys USING (srs_id)",
    )?;
    let tables = query.query_map([], |row| {
        let is_epsg = row.get(2).is_ok_and(|by: String| by.eq_ignore_ascii_case("EPSG"));
        let code = row.get(3).ok().filter(|_| is_epsg);
        let defined = || Crs::from_wkt(&row.get::<_, String>(4).ok()?);
        let crs = code
            .and_then(Crs::from_epsg)
            .or_else(defined)
            .or_else(|| Some(Crs::undefined("", Some(code?), Axes::Unknown)));
        Ok(FeatureTable { name: row.get(0)?, geometry_column: row.get(1)?, crs })
    })?;
    tables.collect()
}

fn read_table(
    database: &Connection,
    table: FeatureTable,
    input: &Input,
    wants_fields: bool,
) -> Result<Features, Error> {
    // In double quotes, with its own doubled, any name is only a name.
    let mut query = database
        .prepare(&format!("SELECT * FROM \"{}\"", table.name.replace('"', "\"\"")))
        .map_err(damaged)?;
    let names = Vec::from_iter(query.column_names().map(String::from));
    let geometry = query.column_index(&table.geometry_column).map_err(damaged)?;
    let (mut shapes, mut fields, mut rows) =
        (Shapes::default(), Fields::default(), query.raw_query());
    while let Some(row) = rows.next().map_err(damaged)? {
        for (column, name) in
            names.iter().enumerate().filter(|&(column, _)| wants_fields && column != geometry)
        {
            let text = match row.get_ref(column).map_err(damaged)? {
                ValueRef::Integer(integer) => integer.to_string().into(),
                ValueRef::Real(real) => real.to_string().into(),
                ValueRef::Text(text) => String::from_utf8_lossy(text),
                ValueRef::Null | ValueRef::Blob(_) => "".into(),
            };
            fields.named(name).set(shapes.count, &text)?;
        }
        shapes.add_feature(|shapes| match row.get_ref(geometry).map_err(damaged)? {
            ValueRef::Null => Ok(()),
            // The flags say how large a box comes before the geometry.
            ValueRef::Blob([b'G', b'P', _, flags, _, _, _, _, rest @ ..])
                if flags >> 1 & 7 <= 4 =>
            {
                wkb::read(
                    Cursor::new(rest).at([0, 32, 48, 48, 64][usize::from(flags >> 1 & 7)])?.rest,
                    shapes,
                )
            }
            _ => Err(broken("its geometry is damaged".into())),
        })?;
        input.report(0)?;
    }
    Ok(Features {
        crs: table.crs.map(Arc::new),
        shapes: shapes.into(),
        fields: fields.into(),
        ..Features::default()
    })
}

fn damaged(error: rusqlite::Error) -> Error {
    Error::invalid(format!("the GeoPackage cannot be read ({})", quoted(error.to_string())))
        .with_mend("copy or download it again, or save the layer anew with ogr2ogr")
}
