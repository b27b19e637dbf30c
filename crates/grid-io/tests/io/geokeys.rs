//! A GeoTIFF's place and CRS.

use grid_core::internal::testing::Dice;
use grid_io::{Crs, Georeference, Layer, Map, RasterWriter, Reader, Unit};

use crate::routes::line_on;
use crate::support::{assert_refused, assert_warns, damaged, layer_of, write_and_read};
use crate::tiff_builder::{Tag, Tiff};

/// The centre of the top left cell is at `x` and `y`.
pub(crate) fn placed(
    tiff: Tiff,
    [x, y]: [f64; 2],
    side: f64,
    codes: &[[u16; 2]],
    numbers: &[(u16, f64)],
) -> Tiff {
    let mut keys = Vec::from_iter(codes.iter().map(|&[id, code]| [id, 0, 1, code]));
    keys.extend(numbers.iter().zip(0..).map(|(&(id, _), position)| [id, 34736, 1, position]));
    keys.push([1026, 34737, 6, 0]);
    keys.sort();
    keys.insert(0, [1, 1, 0, keys.len() as u16]);
    tiff.with(33550, Tag::Doubles(vec![side, side, 0.0]))
        .with(33922, Tag::Doubles(vec![0.5, 0.5, 0.0, x, y, 0.0]))
        .with(34735, Tag::Shorts(keys.concat()))
        .with(34736, Tag::Doubles(numbers.iter().map(|&(_, value)| value).collect()))
        .with(34737, Tag::Text("Côte|"))
}

/// Zeros in the system `epsg`, whose top left corner is at `x` and `y`.
pub(crate) fn raster(epsg: u16, [rows, cols]: [usize; 2], [x, y]: [f64; 2], side: f64) -> Layer {
    let keys = if (4000..5000).contains(&epsg) {
        [[1024, 2], [2048, epsg]]
    } else {
        [[1024, 1], [3072, epsg]]
    };
    let centre = [x + side / 2.0, y - side / 2.0];
    layer_of(placed(Tiff::new(rows, &vec![0; rows * cols]), centre, side, &keys, &[]).bytes())
}

/// The origin of the projection is the centre of the top left cell.
pub(crate) fn in_albers(tiff: Tiff) -> Tiff {
    let codes = [[1024, 1], [2048, 4269], [3072, 32767], [3075, 11], [3076, 9003]];
    let numbers =
        [(3078, 29.5), (3079, 45.5), (3080, -96.0), (3081, 23.0), (3082, 700.0), (3083, 0.0)];
    placed(tiff, [700.0, 0.0], 30.0, &codes, &numbers)
}

fn small() -> Tiff {
    Tiff::new(2, &[1, 2, 3, 4])
}

fn place_of(tiff: &Tiff) -> Georeference {
    layer_of(tiff.bytes()).georeference().unwrap().clone()
}

#[test]
fn a_crs_that_is_spelled_out_converts_and_survives_every_format() {
    let utm = [[1024, 1], [2050, 6326], [3072, 32767], [3074, 16133], [3076, 9001]];
    let cases = [
        (in_albers(small()), Unit::Feet, [-96.0, 23.0]),
        (placed(small(), [5e5, 1e7], 1.0, &utm, &[]), Unit::Metres, [15.0, 0.0]),
    ];
    for (tiff, unit, origin) in cases {
        let (folder, mut layer) = (tempfile::tempdir().unwrap(), layer_of(tiff.bytes()));
        for name in ["a.tif", "b.asc", "c.tif"] {
            let writer = RasterWriter::new(layer.values()).georeference(layer.georeference());
            layer = write_and_read(&writer, &folder.path().join(name));
            let place = layer.georeference().unwrap();
            assert_eq!((place.unit(), place.crs().unwrap().to_string()), (unit, "Côte".into()));
            assert_eq!(line_on(place).0[0], origin);
        }
    }
}

#[test]
fn the_keys_and_the_transform_are_written_as_they_came() {
    let matrix = [[3.0, 4.0, 0.0, 100.0], [4.0, -3.0, 0.0, 200.0], [0.0; 4], [0.0, 0.0, 0.0, 1.0]];
    let point = placed(small(), [100.0, 200.0], 2.0, &[[1024, 1], [1025, 2], [3072, 32633]], &[]);
    let mut turned = point.clone().with(34264, Tag::Doubles(matrix.concat()));
    turned.tags.remove(&33550);
    let cases =
        [(point, [98.0, 2.0, 0.0, 202.0, 0.0, -2.0]), (turned, [96.5, 3.0, 4.0, 199.5, 4.0, -3.0])];
    for (tiff, transform) in cases {
        let (folder, layer) = (tempfile::tempdir().unwrap(), layer_of(tiff.bytes()));
        assert_eq!(layer.georeference().unwrap().transform(), transform);
        let writer = RasterWriter::new(layer.values()).georeference(layer.georeference());
        assert_eq!(
            write_and_read(&writer, &folder.path().join("copy.tif")).georeference(),
            layer.georeference()
        );
    }
}

#[test]
fn the_unit_comes_from_the_code_unless_a_key_overrules_it() {
    let crs_of = |codes: &[[u16; 2]]| {
        let place = place_of(&placed(small(), [0.0, 0.0], 1.0, codes, &[]));
        (place.unit(), place.crs().unwrap().epsg())
    };
    assert_eq!(crs_of(&[[1024, 1], [3072, 2263]]), (Unit::Feet, Some(2263)));
    assert_eq!(crs_of(&[[1024, 1], [3072, 2263], [3076, 9001]]), (Unit::Metres, None));
    assert_eq!(crs_of(&[[1024, 1], [3072, 1234]]), (Unit::MapUnits, Some(1234)));
}

#[test]
fn degrees_are_measured_in_metres_at_the_middle_latitude() {
    let in_degrees = |y| placed(small(), [10.0, y], 1.0, &[[1024, 2], [2048, 4326]], &[]);
    let place = place_of(&in_degrees(60.5));
    assert_eq!((place.unit(), place.cell_size().width().round()), (Unit::Metres, 55_800.0));
    assert!((place.scale_error().unwrap() - 0.03).abs() < 0.001);

    let mislabelled = layer_of(in_degrees(5e6).bytes());
    assert_eq!(mislabelled.georeference().unwrap().unit(), Unit::MapUnits);
    assert!(mislabelled.warnings()[0].to_string().contains("degrees"));
}

#[test]
fn a_layer_that_is_off_the_grid_of_the_map_is_laid_on_it_with_a_note() {
    let at = |x, code| {
        layer_of(placed(small(), [x, 0.0], 30.0, &[[1024, 1], [3072, code]], &[]).bytes())
    };
    let with_walls = |layer| Map::builder(at(0.0, 32633)).walls(layer).build();
    assert_eq!(with_walls(at(0.2, 32633)).unwrap().notes(), []);
    assert_warns(with_walls(at(15.0, 32633)).unwrap().notes(), "laid on the map");
    assert_refused(with_walls(at(0.0, 32632)), &["map"]);
}

#[test]
fn a_damaged_prj_gives_a_line_or_an_error() {
    let (folder, dice) = (tempfile::tempdir().unwrap(), &mut Dice(5));
    let (path, layer) = (folder.path().join("map.asc"), layer_of(in_albers(small()).bytes()));
    write_and_read(&RasterWriter::new(layer.values()).georeference(layer.georeference()), &path);
    let prj = std::fs::read(path.with_extension("prj")).unwrap();
    for _ in 0..150 {
        std::fs::write(path.with_extension("prj"), damaged(&prj, dice)).unwrap();
        match Reader::new().read(&path) {
            Ok(layer) => assert_eq!(line_on(layer.georeference().unwrap()).0.len(), 2),
            Err(error) => assert_eq!(error.file(), Some(&*path.with_extension("prj"))),
        }
    }
}

#[test]
fn a_code_is_parsed_as_people_type_it() {
    for text in ["EPSG:32633", "epsg: 32633", "32633"] {
        assert_eq!(text.parse::<Crs>().unwrap().to_string(), "WGS 84 / UTM zone 33N (EPSG:32633)");
    }
    assert!(["UTM33", "EPSG:1", "EPSG:999999", ""].iter().all(|text| text.parse::<Crs>().is_err()));
}
