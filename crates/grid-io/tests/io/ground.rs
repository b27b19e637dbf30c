//! When a raster is measured on the ground, and where longitude and latitude lie on it.

use grid_core::{Border, Cell, CellSize, Shape};
use grid_io::{Crs, Georeference, Map, MapBuilder, Point, Purpose, Unit};

use crate::geokeys::raster;
use crate::support::{assert_refused, assert_warns, layer_of};

fn degrees(north: f64, side: f64) -> MapBuilder {
    Map::builder(raster(4326, [2, 2], [10.0, north], side))
}

fn placed(epsg: u16, transform: [f64; 6]) -> Georeference {
    Georeference::gis(Shape::new(2, 360).unwrap(), transform, Crs::from_epsg(epsg)).unwrap()
}

#[test]
fn the_ground_is_the_default_where_one_cell_size_is_two_percent_out() {
    let metre = CellSize::square(9.0).unwrap();
    for (builder, is_ground, warns) in [
        (degrees(61.0, 1.0), true, false),
        (degrees(61.0, 1.0).purpose(Purpose::Rates), true, false),
        (degrees(61.0, 1.0).purpose(Purpose::Info), false, true),
        (degrees(61.0, 1.0).purpose(Purpose::Heights), false, true),
        (degrees(61.0, 1.0).cell_size(metre), false, false),
        (degrees(61.0, 0.1), false, true),
        (degrees(61.0, 0.1).ground(true), true, false),
    ] {
        let map = builder.build().unwrap();
        let found = (
            map.terrain().ground().is_some(),
            map.warnings().iter().any(|said| said.to_string().contains("degrees")),
            map.unit(),
        );
        assert_eq!(found, (is_ground, warns, Unit::Metres));
    }
}

#[test]
fn what_cannot_be_measured_on_the_ground_is_refused() {
    assert_refused(degrees(61.0, 1.0).border(Border::Hazard).build(), &["`border(hazard)"]);
    assert_refused(
        degrees(1.0, 1.0).ground(true).cell_size(CellSize::UNIT).build(),
        &["`cell_size"],
    );
    assert_refused(Map::builder(layer_of("0")).ground(true).build(), &["`ground", "CRS"]);
    assert_refused(placed(32633, [0.0, 1.0, 0.0, 0.0, 0.0, -1.0]).ground(), &["UTM zone 33N"]);
    assert_refused(placed(4326, [0.0, 0.1, 0.1, 0.0, 0.1, -0.1]).ground(), &["east and west"]);
}

#[test]
fn a_rows_steps_are_those_of_its_latitude() {
    // A code, a row's y and the side of a cell, and a step east in metres by PROJ 9.5.
    for (epsg, y, side, east) in [
        (4326, 60.0, 0.01, 558.00002),
        (3857, 8400000.0, 100.0, 50.12421),
        (3395, -8400000.0, 100.0, 49.87254),
        (3994, -3500000.0, 100.0, 103.60920),
        (5641, 9000000.0, 100.0, 98.83366),
    ] {
        for down in [side, -side] {
            let place = placed(epsg, [0.0, side, 0.0, y + 1.5 * down, 0.0, -down]);
            let step = place.ground().unwrap().distance((1, 0).into(), (1, 1).into());
            assert!((step / east - 1.0).abs() < 1e-6, "EPSG:{epsg}: {step}");
        }
    }
}

#[test]
fn a_projection_that_distorts_lengths_gets_a_warning() {
    let map = |epsg, corner| Map::builder(raster(epsg, [2, 2], corner, 10.0));
    let warnings = |builder: MapBuilder| builder.build().unwrap().warnings().to_vec();
    assert_warns(&warnings(map(3857, [1e6, 8.4e6])), "99.8%; `ground`");
    assert_warns(&warnings(map(3031, [-10.0, 10.0])), "2.7%; for true ones, reproject");
    // NAD27 is not converted to WGS 84, but its lengths can still be checked.
    assert_warns(&warnings(map(26717, [2.5e6, 4e6])), "reproject");
    for quiet in [
        map(32633, [3e5, 5e6]),
        map(2263, [1e6, 2e5]),
        map(3857, [0.0, 0.0]),
        map(3857, [1e6, 8.4e6]).ground(true),
    ] {
        assert_eq!(warnings(quiet), []);
    }
}

#[test]
fn a_longitude_is_found_across_any_meridian() {
    let col = |place: &Georeference, x| place.cell_at_lonlat(Point::new(x, 0.001)).unwrap().col;
    let east = placed(4326, [0.0, 1.0, 0.0, 1.0, 0.0, -1.0]);
    assert_eq!([0.0, -0.5, 359.5, 180.0, -179.5].map(|x| col(&east, x)), [0, 359, 359, 180, 180]);
    // From 170° E, in degrees of longitude.
    let degree = 111_319.490_793;
    let pacific = placed(3857, [170.0 * degree, degree, 0.0, degree, 0.0, -degree]);
    assert_eq!([170.5, -179.5, 169.5].map(|x| col(&pacific, x)), [0, 10, 359]);
}

#[test]
fn a_longitude_and_latitude_that_cannot_be_used_says_why() {
    let transform = [499_000.0, 1000.0, 0.0, 5_000_000.0, 0.0, -1000.0];
    let at = |epsg, x, y| placed(epsg, transform).cell_at_lonlat(Point::new(x, y));
    assert_eq!(at(32633, 15.001, 45.14).unwrap(), Cell::new(1, 1));
    assert_refused(at(32633, 45.14, 15.001), &["outside", "swapped"]);
    assert_refused(at(32633, 5e5, 4_999_000.0), &["not a longitude", "own coordinates"]);
    assert_refused(at(32633, -165.0, -45.14), &["outside", "latitude 45.1"]);
    assert_refused(at(26717, -81.0, 45.14), &["NAD27", "2 m"]);
    assert_refused(at(0, 15.0, 45.0), &["no CRS", "`crs"]);
}
