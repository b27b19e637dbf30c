//! Places from values, rasters, tables and GeoJSON.

use grid_core::internal::testing::Dice;
use grid_io::{Cell, Error, Grid, Layer, Map, PlaceId, PlaceSet, Values};

use crate::geojson::{collection, geometry, in_degrees};
use crate::geokeys::raster;
use crate::support::{assert_refused, assert_warns, damaged, file, layer_of};

fn on(main: Layer, content: impl AsRef<[u8]>) -> Result<PlaceSet, Error> {
    let map = Map::builder(main).build().unwrap();
    PlaceSet::read(file("places", content), &map)
}

/// As `7: 0,1 0,2=5; "b": 1,1`, where `=5` is a cost.
pub(crate) fn listed(places: &PlaceSet) -> String {
    let place = |(position, id): (usize, &PlaceId)| {
        let cost = |cost| if places.has_costs() { format!("={cost}") } else { String::new() };
        let cells = String::from_iter(
            places
                .starts(position)
                .map(|(Cell { row, col, .. }, paid)| format!(" {row},{col}{}", cost(paid))),
        );
        match id {
            PlaceId::Number(number) => format!("{number}:{cells}"),
            PlaceId::Text(text) => format!("{text:?}:{cells}"),
        }
    };
    Vec::from_iter(places.ids().iter().enumerate().map(place)).join("; ")
}

#[test]
fn values_make_places_in_ascending_order() {
    let values = Values::from(Grid::from_rows([[7f32, 0.1, -3.0], [f32::NAN, 7.0, 0.0]]).unwrap());
    let expected = r#"-3: 0,2; "0.1": 0,1; 7: 0,0 1,1"#;
    let map = Map::builder(values.clone().into()).values_as_numbers(true).build().unwrap();
    assert_eq!(
        listed(&PlaceSet::from_values(&"..-1,0.1..".parse().unwrap(), &map).unwrap()),
        expected
    );
    assert_refused(PlaceSet::from_values(&"8".parse().unwrap(), &map), &["no cell", "8"]);

    let open = Map::builder(layer_of("000\n000")).build().unwrap();
    let places = PlaceSet::read(Layer::from(values), &open).unwrap();
    assert_eq!((listed(&places), places.cells(3).count()), (expected.into(), 0));
    assert_eq!(listed(&on(layer_of("000\n000"), "7,0.1,-3\nnan,7,0").unwrap()), expected);
}

#[test]
fn a_table_has_many_spellings() {
    for content in [
        "name,row,col\nA,0,1\n12,3,4",
        "Sites\r\n\r\nCOL;Row;Name;\r\n1;0;A;\r\n4,0;3;12.0;\r\n;;;",
        "id\tname\tx\ty\nA\tfirst\t11.5\t3.5\n\t12\t14.5\t0.5",
        "\u{feff}Latitude;Longitude;ID\n3,5;11,5;\"A\"\n0,5;14,5;12",
        "\"id\" \"lon\" \"lat\" \"row\" \"col\"\n\"1\" A 11.5 3.5 9 9\n\"2\" 12 14.5 0.5 9 9",
    ] {
        assert_eq!(
            listed(&on(in_degrees(), content).unwrap()),
            r#""A": 0,1; 12: 3,4"#,
            "{content:?}"
        );
    }
    assert_eq!(
        listed(&on(layer_of("00"), "x,y,row,col\n9,9,0,1\n9,9,0,0").unwrap()),
        "0: 0,1; 1: 0,0"
    );
}

#[test]
fn rows_with_one_id_are_one_place_and_each_has_its_cost() {
    let table = "id,row,col,Cost (min)\n007,1,1,5\n=1+1,1,1,\n007,0,0,-2.5\n7,2,2,1\n007,1,1,3";
    let expected = r#""007": 0,0=-2.5 1,1=3; "=1+1": 1,1=0; 7: 2,2=1"#;
    assert_eq!(listed(&on(in_degrees(), table).unwrap()), expected);
}

#[test]
fn features_are_places_by_id_name_or_position() {
    let point = |x: f64| geometry("Point", &format!("[{x}, 3.5]"));
    let content = collection(&[
        (r#""name": "Wood", "ID": 9.0, "cost": 2"#, point(12.5)),
        (r#""id": null, "name": "Bog""#, geometry("LineString", "[[10.5,0.5], [11.5,0.5]]")),
        ("", point(14.5)),
        (r#""id": "9", "cost": "-1""#, point(10.5)),
        (r#""id": "gone""#, "null".into()),
    ]);
    let places = on(in_degrees(), &content).unwrap();
    assert_eq!(listed(&places), r#"9: 0,0=-1 0,2=2; "Bog": 3,0=0 3,1=0; 2: 0,4=0; "gone":"#);
    assert_warns(places.warnings(), r#""gone" has no cell on the map"#);
    assert_refused(on(in_degrees(), content.replace("-1", "free")), &["feature 3", "free"]);
}

#[test]
fn an_id_merges_rows_and_a_name_does_not() {
    let ids = |header: &str, field: Option<&str>| {
        let builder = field
            .into_iter()
            .fold(Map::builder(in_degrees()), |builder, field| builder.id_field(field));
        let rows = ["7,Mill,0,0", "4,Mill (2),0,1", "7,Mill,0,2"];
        let feature = |row: &str| {
            let fields = header
                .split(',')
                .zip(row.split(','))
                .map(|(name, value)| format!("{name:?}: {value:?}"));
            (Vec::from_iter(fields).join(","), geometry("Point", "[11, 3]"))
        };
        let features = rows.map(feature);
        let json = collection(
            &features.each_ref().map(|(fields, point)| (fields.as_str(), point.clone())),
        );
        let map = builder.build().unwrap();
        let [table, vector] =
            [format!("{header},row,col\n{}", rows.join("\n")), json].map(|content| {
                PlaceSet::read(file("places", content), &map).map(|places| {
                    Vec::from_iter(places.ids().iter().map(PlaceId::to_string)).join("/")
                })
            });
        assert_eq!(table.as_ref().ok(), vector.as_ref().ok());
        table
    };
    assert_eq!(ids("CORE_ID,name", None).unwrap(), "7/4");
    assert_eq!(ids("area,Name", None).unwrap(), "Mill/Mill (2)/Mill (3)");
    assert_eq!(ids("core_id,site_id", None).unwrap(), "0/1/2");
    assert_eq!(ids("id,name", Some("NAME")).unwrap(), "Mill/Mill (2)");
    assert_refused(ids("id,name", Some("kind")), &["no field", "kind", r#""id", "name""#]);
}

#[test]
fn a_point_that_will_be_moved_may_be_blocked_or_off_the_map() {
    let map = Map::builder(layer_of("#0")).snap_points(true).build().unwrap();
    let places =
        PlaceSet::read(file("ports", "id,row,col,cost\na,-3,0,5\nb,0,9,0\nb,0,8,0"), &map).unwrap();
    assert_eq!(
        [0, 1].map(|place| places.point(place)),
        [Some((grid_io::Position::new(-3, 0), 5.0)), None]
    );
    assert_eq!(places.warnings().len(), 1);
}

#[test]
fn blocked_cells_are_left_out_unless_all_are() {
    let places = |rows: &str| on(layer_of("#10"), format!("id,row,col\n{rows}")).unwrap();
    let some = places("a,0,0\nb,0,1\nb,0,2\nc,-1,0\nd,0,3");
    assert_eq!(listed(&some), r#""a":; "b": 0,2; "c":; "d":"#);
    assert_warns(some.warnings(), r#""a" has only walls"#);
    assert_warns(some.warnings(), r#""c", "d" have no cell"#);
    assert_eq!(listed(&places("a,0,0\nb,0,1")), r#""a": 0,0; "b": 0,1"#);
}

#[test]
fn a_file_that_cannot_be_understood_names_its_place_and_its_mend() {
    for (content, naming) in [
        ("a,b\n1,2", &["no header", "lon,lat"][..]),
        ("site,east,north\nA,1,2", &["no header", "lon,lat"]),
        ("lon,lat\n3.5,11.5\n2,12", &["line 2", "swap the names"]),
        ("lon,lat\n11.5,3.5\n3,120", &["line 3", "not a longitude"]),
        ("x,y\n3.5,11.5", &["line 2", "swapped"]),
        ("x,y\n50,50", &["no point", "x from 10 to 15"]),
        ("row,col\n9,9", &["no point", "4×5"]),
        ("row,col\n1,1\n1,1.5", &["line 3", "whole number"]),
        ("name,x,y\nA,11,2\nB,,", &["line 3", "empty"]),
        ("name,x,y\nA,#REF!,2\nB,11,2", &["line 2", "#REF!"]),
        ("Row;Col\n", &["no points"]),
        ("name,x,y\nA,\"1,011.5\",\"1,002.5\"", &["line 2", "thousands"]),
        ("", &["empty"]),
        (&collection(&[]), &["no features"]),
        ("row,col,cost\n1,1,inf", &["line 2", "finite"]),
        ("id,row,col\n1,1,1\n,2,2", &["line 3", "every place an id"]),
        ("00000\n00000\n00000\n00000", &["marks no cell"]),
        (&geometry("Point", "[100, 50]"), &["no feature"]),
    ] {
        assert_refused(on(in_degrees(), content), &[&["places"], naming].concat());
    }
    assert_refused(
        on(raster(32633, [1, 1], [499_000.0, 500.0], 2000.0), "x,y\n15,0"),
        &["lon,lat"],
    );
    assert_refused(on(layer_of("00"), "x,y\n0,0"), &["plain grid", "row,col"]);
}

#[test]
fn any_damage_gives_places_or_an_error() {
    let (map, dice) = (Map::builder(in_degrees()).build().unwrap(), &mut Dice(4));
    let whole = b"name,lon,lat,cost\n\"A, b\",11.5,3.5,1\nB,14.5,0.5,-2\n";
    let read = |_| PlaceSet::read(file("places", damaged(whole, dice)), &map);
    assert!((100..1000).contains(&(0..1000).map(read).filter(Result::is_err).count()));
}
