//! Writing routes.

use grid_core::{Cell, Shape};
use grid_io::{Crs, Destination, Georeference, Point, RouteWriter, Warning};
use serde_json::{Value, json};

const CELLS: [Cell; 2] = [Cell::new(0, 0), Cell::new(1, 1)];

fn written(writer: &RouteWriter<'_>, name: &str) -> (String, Vec<Warning>) {
    let folder = tempfile::tempdir().unwrap();
    let destination = Destination::new(folder.path().join(name), RouteWriter::FORMATS).unwrap();
    let warnings = writer.write(&destination).unwrap();
    (std::fs::read_to_string(destination.path()).unwrap(), warnings)
}

fn features(writer: &RouteWriter<'_>) -> (Value, Vec<Warning>) {
    let (text, warnings) = written(writer, "route.geojson");
    (serde_json::from_str::<Value>(&text).unwrap()["features"].take(), warnings)
}

/// The positions of a route from the top left cell.
pub(crate) fn line_on(place: &Georeference) -> (Vec<[f64; 2]>, Vec<Warning>) {
    let (mut features, warnings) = features(&RouteWriter::new(&CELLS).georeference(place));
    (serde_json::from_value(features[0]["geometry"]["coordinates"].take()).unwrap(), warnings)
}

fn north_up(left: f64, top: f64, epsg: u16) -> Georeference {
    Georeference::gis(
        Shape::new(2, 2).unwrap(),
        [left, 1.0, 0.0, top, 0.0, -1.0],
        Crs::from_epsg(epsg),
    )
    .unwrap()
}

#[test]
fn csv_has_tidy_coordinates_where_the_map_has_a_place() {
    let shape = Shape::new(2, 2).unwrap();
    let ros = Georeference::ros(shape, Point::new(-0.1, 0.1), 0.05, 0.0).unwrap();
    let csv = |writer| written(&writer, "route.csv").0;
    assert_eq!(
        csv(RouteWriter::new(&CELLS).georeference(&ros)),
        "row,col,x,y\n0,0,-0.075,0.175\n1,1,-0.025,0.125\n"
    );
    let pixels = Georeference::pixels(shape);
    let two = RouteWriter::new(&CELLS).and_route(&CELLS[1..]).georeference(&pixels);
    assert_eq!(csv(two), "row,col,route\n0,0,0\n1,1,0\n1,1,1\n");
}

#[test]
fn geojson_has_the_line_its_figures_and_the_pinch() {
    let place = north_up(10.0, 50.0, 4326);
    let writer = RouteWriter::new(&CELLS[..1]).georeference(&place).pinch(CELLS[1]);
    let (features, warnings) = features(
        &writer.figure("clearance", f64::INFINITY).figure("steps", 0usize).figure("a\"", "b\n"),
    );
    let properties = json!({"feature": "route", "clearance": null, "steps": 0, "a\"": "b\n"});
    assert_eq!((&features[0]["properties"], warnings.len()), (&properties, 0));
    assert_eq!(features[0]["geometry"]["coordinates"], json!([[10.5, 49.5], [10.5, 49.5]]));
    assert_eq!(features[1]["geometry"], json!({"type": "Point", "coordinates": [11.5, 48.5]}));
}

#[test]
fn a_line_is_cut_at_the_180th_meridian() {
    let place = north_up(179.0, 1.0, 4326);
    let (features, _) = features(&RouteWriter::new(&CELLS).georeference(&place));
    let parts = json!([[[179.5, 0.5], [180, 0]], [[-180, 0], [-179.5, -0.5]]]);
    assert_eq!(features[0]["geometry"], json!({"type": "MultiLineString", "coordinates": parts}));
}

#[test]
fn a_crs_that_cannot_be_converted_gives_map_coordinates_and_a_warning() {
    for (epsg, named) in [(26717, "NAD27"), (0, "`crs")] {
        let (line, warnings) = line_on(&north_up(5e5, 4e6, epsg));
        assert_eq!(line[0], [500_000.5, 3_999_999.5]);
        assert!(warnings[0].to_string().contains(named));
    }
}

#[test]
fn a_table_has_a_row_for_each_route_and_names_stay_text() {
    let names = ["=1+1", " @x", "-2.5", "a,\"b\"\nc", "x;=1"];
    let mut table = RouteWriter::table(&["name", "cost"]);
    assert_eq!(written(&table, "none.csv").0, "name,cost\n");
    assert_eq!(features(&table).0, json!([]));
    for name in names {
        table = table.and_route(&CELLS).figure("name", name).figure("cost", 2.0);
    }
    table = table.and_route(&[]).figure("name", -7i64).figure("cost", f64::INFINITY);
    let rows = "'=1+1,2.0\n' @x,2.0\n-2.5,2.0\n\"a,\"\"b\"\"\nc\",2.0\n\"x;=1\",2.0\n-7,\n";
    assert_eq!(written(&table, "trips.csv").0, format!("name,cost\n{rows}"));
    let (features, _) = features(&table);
    assert!(names.iter().enumerate().all(|(at, name)| features[at]["properties"]["name"] == *name));
    assert_eq!(features[5]["geometry"], Value::Null);
}
