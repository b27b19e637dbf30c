//! GeoJSON as walls and hazards.

use grid_core::internal::testing::Dice;
use grid_io::{Cell, Destination, Error, Layer, Map, RouteWriter};

use crate::geokeys::raster;
use crate::support::{assert_refused, assert_warns, damaged, file, layer_of, picture};

/// 4 rows of 5 cells of 1°, from 10° E and 4° N.
pub(crate) fn in_degrees() -> Layer {
    raster(4326, [4, 5], [10.0, 4.0], 1.0)
}

pub(crate) fn geometry(kind: &str, coordinates: &str) -> String {
    format!(r#"{{"type": "{kind}", "coordinates": {coordinates}}}"#)
}

/// Each feature is the inside of its properties, and its geometry.
pub(crate) fn collection(features: &[(&str, String)]) -> String {
    let features = features.iter().map(|(properties, geometry)| {
        format!(r#"{{"type": "Feature", "properties": {{{properties}}}, "geometry": {geometry}}}"#)
    });
    format!(
        r#"{{"type": "FeatureCollection", "features": [{}]}}"#,
        Vec::from_iter(features).join(",\n")
    )
}

fn with_hazards(main: Layer, content: impl AsRef<[u8]>) -> Result<Map, Error> {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("shapes.geojson");
    std::fs::write(&path, content).unwrap();
    Map::builder(main).hazards(path).build()
}

fn drawn(main: Layer, content: &str) -> String {
    picture(with_hazards(main, content).unwrap().terrain().hazards())
}

#[test]
fn each_geometry_covers_its_cells() {
    let ring = "[[10,4],[14,4],[14,1],[10,1],[10,4]]";
    for (kind, coordinates, expected) in [
        ("Point", "[11, 3, 250]".into(), "...../.#.../...../....."),
        ("MultiPoint", "[[10.5,3.5], [14.5,0.5], [50,50]]".into(), "#..../...../...../....#"),
        ("LineString", "[[-20,3.5], [11.5,3.5], [13.5,2.4]]".into(), "###../..##./...../....."),
        ("LineString", "[[10.5,3.5], [11.5,2.5]]".into(), "##.../##.../...../....."),
        ("MultiLineString", "[[[14.5,9],[14.5,2.5]], []]".into(), "....#/....#/...../....."),
        (
            "Polygon",
            format!("[{ring}, [[11,3],[13,3],[13,2],[11,2],[11,3]]]"),
            "####./#..#./####./.....",
        ),
        (
            "MultiPolygon",
            format!("[[{ring}], [[[14.1,0.1],[14.2,0.1],[14.2,0.2],[14.1,0.1]]]]"),
            "####./####./####./....#",
        ),
        (
            "Polygon",
            "[[[-180,-90],[180,-90],[180,2],[-180,2],[-180,-90]]]".into(),
            "...../...../#####/#####",
        ),
    ] {
        let bare = geometry(kind, &coordinates);
        let nested = format!(r#"{{"geometries": [{bare}], "type": "GeometryCollection"}}"#);
        let all = collection(&[("", "null".into()), (r#""cost": "high""#, nested)]);
        for content in [format!("\u{feff}{bare}\r\n{bare}"), all] {
            assert_eq!(drawn(in_degrees(), &content), expected, "{content}");
        }
    }
}

#[test]
fn sequences_empty_shapes_and_compound_names_are_read() {
    let point = geometry("Point", "[10.5, 3.5]");
    let empty =
        [("Polygon", "[[]]"), ("Polygon", "[]"), ("MultiPolygon", "[[[]]]"), ("Point", "[]")]
            .map(|(kind, it)| ("", geometry(kind, it)));
    let compound =
        r#"{"crs": {"properties": {"name": "urn:ogc:def:crs,crs:EPSG::4269,crs:EPSG::5703"}}, "#;
    for content in [
        format!("\x1E{point}\n\x1E{point}\n"),
        collection(&empty) + &point,
        point.replacen('{', compound, 1),
    ] {
        assert_eq!(
            picture(
                Map::builder(in_degrees())
                    .walls(file("shapes", &content))
                    .build()
                    .unwrap()
                    .terrain()
                    .walls()
            ),
            "#..../...../...../....."
        );
    }
}

#[test]
fn a_route_on_a_plain_grid_reads_back_as_its_cells() {
    let folder = tempfile::tempdir().unwrap();
    let destination =
        Destination::new(folder.path().join("route.geojson"), RouteWriter::FORMATS).unwrap();
    RouteWriter::new(&[(1, 1), (1, 2)].map(Cell::from)).write(&destination).unwrap();
    assert_eq!(
        drawn(layer_of("0000\n0000\n0000"), &std::fs::read_to_string(destination.path()).unwrap()),
        "..../.##./...."
    );
}

#[test]
fn a_long_run_crosses_the_words_of_a_mask() {
    let line = geometry("LineString", "[[3.5, 1.5], [140.5, 1.5]]");
    let map = with_hazards(layer_of(format!("{0}\n{0}", "5".repeat(150))), line).unwrap();
    assert!(
        map.terrain()
            .hazards()
            .cells()
            .map(|cell| (cell.row, cell.col))
            .eq((3..=140).map(|col| (1, col)))
    );
    assert_eq!(map.files().len(), 1);
}

#[test]
fn coordinates_are_degrees_unless_the_file_names_a_crs() {
    let utm = || raster(32633, [1, 3], [498_500.0, 500.0], 1000.0);
    let named = |name: &str, point| {
        let crs = format!(r#"{{"crs": {{"type": "name", "properties": {{"name": "{name}"}}}}, "#);
        collection(&[("", geometry("Point", point))]).replacen('{', &crs, 1)
    };
    for content in [
        geometry("Point", "[15.009, 0]"),
        named("urn:ogc:def:crs:OGC:1.3:CRS84", "[15.009, 0]"),
        named("urn:ogc:def:crs:EPSG::32633", "[501000, 0]"),
        named("EPSG:3857", "[1670794, 0]"),
    ] {
        assert_eq!(drawn(utm(), &content), "..#", "{content}");
    }
    assert_refused(with_hazards(utm(), named("EPSG:26717", "[0, 0]")), &["EPSG:26717", "ogr2ogr"]);
    assert_refused(with_hazards(utm(), named("Mine", "[0, 0]")), &["Mine"]);
    assert_refused(with_hazards(utm(), geometry("Point", "[501000, 0]")), &["feature 0", "-a_srs"]);
    let nad27 = || raster(26717, [1, 1], [0.0, 1.0], 1.0);
    assert_refused(with_hazards(nad27(), geometry("Point", "[-81, 0]")), &["-t_srs EPSG:26717"]);
    assert_eq!(drawn(nad27(), &named("EPSG:26717", "[0.5, 0.5]")), "#");
}

#[test]
fn a_line_does_not_break_where_the_map_or_its_projection_ends() {
    let line = geometry("LineString", "[[-50, 1], [50, 1]]");
    assert_eq!(drawn(raster(4326, [1, 8], [0.0, 20.0], 45.0), &line), "##....##");
    // This Mercator runs east from 30° W, right round the world.
    let side = 40_075_016.0 / 8.0;
    assert_eq!(drawn(raster(3832, [1, 8], [-4.0 * side, side], side), &line), "##.....#");
}

#[test]
fn a_fault_names_its_feature_and_its_mend() {
    let second = |geometry| collection(&[("", "null".into()), ("", geometry)]);
    for (content, naming) in [
        (
            second(geometry("Polygon", "[[[10,4],[14,4],[14,1],[10,1]]]")),
            &["feature 1", "not closed"][..],
        ),
        (second(geometry("Polygon", "[[[10,4],[14,4],[10,4]]]")), &["feature 1", "3 positions"]),
        (second(geometry("Polygon", "[[10,4],[14,4]]")), &["feature 1", "not a position"]),
        (second(geometry("Circle", "[10,4]")), &["feature 1", "Circle"]),
        (second(geometry("Point", "[2.5, 12.5]")), &["swapped"]),
        (second(geometry("Point", "[2.5, 120]")), &["feature 1", "not a longitude"]),
        (second(geometry("Point", "[1, 2")), &["line 2", "damaged"]),
        (geometry("Point", &("[".repeat(9999) + &"]".repeat(9999))), &["not a position"]),
    ] {
        assert_refused(
            with_hazards(in_degrees(), content),
            &[&["shapes.geojson"], naming].concat(),
        );
    }
    let far = with_hazards(in_degrees(), geometry("Point", "[100, 50]")).unwrap();
    assert_warns(far.warnings(), "no feature is on the map");
}

#[test]
fn any_damage_gives_a_map_or_an_error() {
    let polygon = geometry("Polygon", "[[[10,4],[1e300,4],[14,-1e300],[1,1e-300],[10,4]]]");
    let whole =
        collection(&[("", polygon), ("", geometry("LineString", "[[0,0],[1e308,-1e308]]"))]);
    let dice = &mut Dice(3);
    let refused = (0..400)
        .filter(|_| with_hazards(layer_of("00\n00"), damaged(whole.as_bytes(), dice)).is_err());
    assert!((100..400).contains(&refused.count()));
}
