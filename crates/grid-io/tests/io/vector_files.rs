//! Shapefiles and GeoPackages.

use std::fs;
use std::io::{Cursor, Write};
use std::path::Path;

use grid_core::internal::testing::Dice;
use grid_io::{Crs, Error, Map, PlaceSet, Source};
use zip::write::SimpleFileOptions;

use crate::geojson::in_degrees;
use crate::places::listed;
use crate::support::{assert_refused, assert_warns, damaged, file};
use crate::vectors::{Xy, rectangle, wkb};

const DEGREE: f64 = 111_319.490_793;
const EXPECTED: &str = r#""Forêt": 0,0 0,1 0,2 1,0 1,2 2,0 2,1 2,2; "Mill": 3,4; "Nowhere":"#;

/// In Web Mercator, which so near the equator is nearly in degrees.
fn square(left: f64, low: f64, side: f64) -> Vec<Xy> {
    let corners = [(0.0, 0.0), (0.0, side), (side, side), (side, 0.0), (0.0, 0.0)];
    corners.map(|(x, y)| [(left + x) * DEGREE, (low + y) * DEGREE]).into()
}

fn forest() -> [Vec<Xy>; 2] {
    [square(10.1, 1.1, 2.8), square(11.1, 2.1, 0.8).into_iter().rev().collect()]
}

/// Each file of a Shapefile with a hole, heights, a deleted row and a feature with no shape.
fn shapefile() -> Vec<(&'static str, Vec<u8>)> {
    let polygon = |rings: &[Vec<Xy>]| {
        let (points, starts) = (rings.concat(), (0..rings.len() as u32).map(|ring| 5 * ring));
        let counts = [rings.len() as u32, points.len() as u32]
            .into_iter()
            .chain(starts)
            .flat_map(u32::to_le_bytes);
        let numbers = points
            .as_flattened()
            .iter()
            .copied()
            .chain(vec![7.0; 2 + points.len()])
            .flat_map(f64::to_le_bytes);
        Vec::from_iter([15, 0, 0, 0].into_iter().chain([0; 32]).chain(counts).chain(numbers))
    };
    let records = [
        polygon(&forest()),
        polygon(&[square(13.0, 3.0, 1.0)]),
        polygon(&[square(14.1, 0.1, 0.8)]),
        vec![0; 4],
    ];
    let words = |bytes: usize| (bytes as u32 / 2).to_be_bytes();
    let (mut shp, mut shx) = (Vec::new(), Vec::new());
    for record in records {
        shx.extend([words(100 + shp.len()), words(record.len())].as_flattened());
        shp.extend([&[0; 4][..], &words(record.len()), &record].concat());
    }
    let with_header = |body: Vec<u8>| {
        [&9994u32.to_be_bytes()[..], &[0; 20], &words(100 + body.len()), &[0; 72], &body].concat()
    };
    let descriptor = |name: &str, kind, width| {
        [format!("{name:\0<11}").as_bytes(), &[kind, 0, 0, 0, 0, width], &[0; 15]].concat()
    };
    let rows = b" For\xEAt    1*Gone     2 Mill     3 Nowhere***";
    let dbf = [
        &[3, 0, 0, 0, 4, 0, 0, 0, 97, 0, 11, 0][..],
        &[0; 20],
        &descriptor("NAME", b'C', 7),
        &descriptor("AREA", b'N', 3),
        b"\r",
        rows,
    ]
    .concat();
    let prj = Crs::from_epsg(3857).unwrap().wkt().unwrap().into();
    vec![
        ("shp", with_header(shp)),
        ("shx", with_header(shx)),
        ("DBF", dbf),
        ("prj", prj),
        ("cpg", b"ANSI 1252\r\n".into()),
    ]
}

fn zipped(stems: &[&str], files: &[(&str, Vec<u8>)]) -> Vec<u8> {
    let mut archive = zip::ZipWriter::new(Cursor::new(Vec::new()));
    for (stem, (extension, bytes)) in
        stems.iter().flat_map(|stem| files.iter().map(move |file| (stem, file)))
    {
        archive.start_file(format!("{stem}.{extension}"), SimpleFileOptions::default()).unwrap();
        archive.write_all(bytes).unwrap();
    }
    archive.finish().unwrap().into_inner()
}

/// It stays open, so that its changes are still in its log.
fn geopackage(path: &Path, layers: &[&str]) -> rusqlite::Connection {
    let database = rusqlite::Connection::open(path).unwrap();
    let schema = "PRAGMA page_size = 512; PRAGMA journal_mode = WAL;
        CREATE TABLE gpkg_spatial_ref_sys (srs_id, organization, organization_coordsys_id, definition);
        INSERT INTO gpkg_spatial_ref_sys VALUES (7, 'epsg', 3857, 'undefined');
        CREATE TABLE gpkg_geometry_columns (table_name, column_name, srs_id);";
    database.execute_batch(schema).unwrap();
    let blob = |flags: u8, envelope: usize, wkb: Vec<u8>| {
        Some([&[b'G', b'P', 0, flags][..], &vec![0; 4 + envelope], &wkb].concat())
    };
    let (forest, mill) = (forest(), square(14.1, 0.1, 0.8));
    for layer in layers {
        let table = format!("\"{}\"", layer.replace('"', "\"\""));
        database
            .execute(&format!("CREATE TABLE {table} (fid INTEGER PRIMARY KEY, Geom, name)"), [])
            .unwrap();
        database
            .execute("INSERT INTO gpkg_geometry_columns VALUES (?, 'geom', 7)", [layer])
            .unwrap();
        for row in [
            (blob(3, 32, wkb(3, &[&forest[0], &forest[1]])), "Forêt"),
            (blob(1, 0, rectangle(mill[0], mill[2])), "Mill"),
            (None, "Nowhere"),
        ] {
            database.execute(&format!("INSERT INTO {table} VALUES (NULL, ?, ?)"), row).unwrap();
        }
    }
    database
}

fn places(source: impl Into<Source>) -> Result<PlaceSet, Error> {
    PlaceSet::read(source, &Map::open(in_degrees()).unwrap())
}

fn names_in(folder: &Path) -> Vec<String> {
    let mut names = Vec::from_iter(
        fs::read_dir(folder)
            .unwrap()
            .map(|entry| entry.unwrap().file_name().into_string().unwrap()),
    );
    names.sort();
    names
}

#[test]
fn a_shapefile_is_read_with_its_table_and_its_crs() {
    let folder = tempfile::tempdir().unwrap();
    let path = |extension| folder.path().join("cores").with_extension(extension);
    shapefile()
        .into_iter()
        .for_each(|(extension, bytes)| fs::write(path(extension), bytes).unwrap());
    let whole = places(path("shp")).unwrap();
    assert_eq!((listed(&whole).as_str(), whole.files().len()), (EXPECTED, 5));
    fs::remove_file(path("shx")).unwrap();
    assert_eq!(listed(&places(path("shp")).unwrap()), EXPECTED);
    fs::remove_file(path("DBF")).unwrap();
    assert_warns(places(path("shp")).unwrap().warnings(), "no .dbf");
    assert_refused(Map::open(path("shp")), &["Shapefile", "`walls`"]);
    assert_refused(Map::builder(in_degrees()).costs(path("shp")).build(), &["cores.shp", "`burn`"]);
}

#[test]
fn an_archive_or_a_geopackage_of_several_layers_needs_one_named() {
    let folder = tempfile::tempdir().unwrap();
    let odd = r#"a"; DROP TABLE mills; --"#;
    let [archive, package] = ["all.zip", "all ?%.gpkg"].map(|name| folder.path().join(name));
    fs::write(&archive, zipped(&["x/mills", odd, "__MACOSX/x/._mills"], &shapefile())).unwrap();
    drop(geopackage(&package, &["mills", odd]));
    for path in [archive, package] {
        let before = fs::read(&path).unwrap();
        assert_refused(places(&path), &["2 layers", "mills", "FILE:LAYER"]);
        let layer = |name: &str| places(format!("{}:{name}", path.display()));
        assert_refused(layer("ponds"), &["no layer", "ponds", "mills"]);
        for name in [odd, "Mills"] {
            let found = layer(name).unwrap();
            assert_eq!((listed(&found).as_str(), found.files()), (EXPECTED, &[path.clone()][..]));
        }
        assert_eq!(fs::read(&path).unwrap(), before);
    }
    assert_eq!(names_in(folder.path()), ["all ?%.gpkg", "all.zip"]);
    assert_refused(
        places(file("book", zipped(&["sheet"], &[("xml", Vec::new())]))),
        &["no Shapefile"],
    );
}

#[test]
fn a_geopackage_that_is_open_in_an_editor_is_read_as_it_stands() {
    let folder = tempfile::tempdir().unwrap();
    let editor = geopackage(&folder.path().join("a.gpkg"), &["mills"]);
    let before = names_in(folder.path());
    assert_eq!(listed(&places(folder.path().join("a.gpkg")).unwrap()), EXPECTED);
    assert_eq!(names_in(folder.path()), before);
    let endless = "ALTER TABLE mills RENAME TO old;
        CREATE VIEW mills AS WITH RECURSIVE n(geom) AS (SELECT NULL UNION ALL SELECT geom FROM n) SELECT geom FROM n";
    editor.execute_batch(endless).unwrap();
    assert_refused(places(folder.path().join("a.gpkg")), &["a.gpkg", "cannot be read"]);
}

#[test]
fn any_damage_gives_places_or_an_error_that_names_the_file() {
    let (folder, dice) = (tempfile::tempdir().unwrap(), &mut Dice(5));
    drop(geopackage(&folder.path().join("a.gpkg"), &["mills"]));
    let (package, archive) =
        (fs::read(folder.path().join("a.gpkg")).unwrap(), zipped(&["a"], &shapefile()));
    let mut refused = 0;
    for round in 0..1200 {
        let bytes = match round % 6 {
            0 => damaged(&package, dice),
            1 => damaged(&archive, dice),
            _ => {
                let mut files = shapefile();
                let (_, bytes) = &mut files[dice.pick(&[0, 0, 0, 1, 2, 2, 3])];
                *bytes = damaged(bytes, dice);
                zipped(&["a"], &files)
            }
        };
        let walls = Map::builder(in_degrees()).hazards(file("shapes", &bytes)).build();
        for error in places(file("shapes", bytes)).err().into_iter().chain(walls.err()) {
            assert!(error.to_string().starts_with("shapes"), "{error}");
            refused += 1;
        }
    }
    assert!((400..2300).contains(&refused), "{refused}");
}
