//! When a raster is measured on the ground, and where longitude and latitude lie on it.

use grid_core::internal::setting;
use grid_core::{Cell, CellSize, Shape};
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
fn the_ground_is_the_default_in_degrees_and_where_a_projection_is_two_percent_out() {
    let projected = |epsg, corner| Map::builder(raster(epsg, [2, 2], corner, 10.0));
    for (builder, is_ground, warning) in [
        (degrees(61.0, 1.0), true, None),
        (degrees(61.0, 0.001).purpose(Purpose::Info), true, None),
        (degrees(61.0, 1.0).cell_size(CellSize::square(9.0).unwrap()), false, None),
        (degrees(61.0, 1.0).ground(false), false, Some("out by up to 3.03%")),
        (degrees(61.0, 0.1).flat_for(setting("squared")), false, Some("in degrees")),
        (projected(3857, [1e6, 8.4e6]), true, None),
        (projected(3857, [1e6, 8.4e6]).ground(false), false, None),
        (projected(3857, [0.0, 0.0]), false, None),
        (projected(3031, [-10.0, 10.0]), true, None),
        (projected(6933, [1e6, 6e6]), true, None),
        // NAD27 is not converted to WGS 84, but its lengths can still be measured.
        (projected(26717, [2.5e6, 4e6]), true, None),
        (projected(32633, [3e5, 5e6]), false, None),
        (projected(32633, [3e5, 5e6]).ground(true), true, None),
        (projected(27572, [6e5, 2e6]), false, Some("cannot be converted")),
        (projected(27572, [6e5, 2e6]).ground(false), false, None),
    ] {
        let map = builder.build().unwrap();
        assert_eq!((map.terrain().ground().is_some(), map.unit()), (is_ground, Unit::Metres));
        match warning {
            Some(text) => assert_warns(map.warnings(), text),
            None => assert_eq!(map.warnings(), []),
        }
    }
}

#[test]
fn what_cannot_be_measured_on_the_ground_is_refused() {
    let squared = |builder: MapBuilder| builder.flat_for(setting("squared")).build();
    assert_refused(squared(degrees(61.0, 1.0)), &["`squared`", "3.0%", "`no_ground`"]);
    assert_refused(squared(degrees(1.0, 0.1).ground(true)), &["`squared`", "`ground`"]);
    assert_refused(
        degrees(1.0, 1.0).ground(true).cell_size(CellSize::UNIT).build(),
        &["`cell_size"],
    );
    assert_refused(Map::builder(layer_of("0")).ground(true).build(), &["`ground", "CRS"]);
    assert_refused(placed(27572, [0.0, 1.0, 0.0, 0.0, 0.0, -1.0]).ground(), &["NTF", "converted"]);
}

#[test]
fn a_raster_in_degrees_has_the_same_lengths_whichever_way_up_it_is() {
    let (shape, crs) = (Shape::new(3, 3).unwrap(), Crs::from_epsg(4326));
    let ground =
        |transform| Georeference::gis(shape, transform, crs.clone()).unwrap().ground().unwrap();
    let step = |transform, ends: [(usize, usize); 2]| {
        ground(transform).distance(ends[0].into(), ends[1].into())
    };
    let expected = step([0.0, 1.0, 0.0, 60.0, 0.0, -2.0], [(0, 0), (1, 2)]);
    for found in [
        step([0.0, 1.0, 0.0, 56.0, 0.0, 2.0], [(1, 0), (0, 2)]),
        step([0.0, 0.0, 1.0, 60.0, -2.0, 0.0], [(0, 0), (2, 1)]),
        step([0.0, 1.0, 1e-9, 60.0, 0.0, -2.0], [(0, 0), (1, 2)]),
    ] {
        assert!((found / expected - 1.0).abs() < 1e-9, "{found}, not {expected}");
    }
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
