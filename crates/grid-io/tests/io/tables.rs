//! Cost tables, queries, scenarios and lists of values.

use grid_core::Cell;
use grid_io::{CostTable, Crs, Error, GradeTable, Map, Queries, ValueList};

use crate::support::{assert_refused, assert_warns, file, open_map, picture, read, shown};

fn queries(name: &str, content: &str) -> Result<Queries, Error> {
    Queries::read(file(name, content), &open_map(5, 6))
}

#[test]
fn a_cost_table_has_many_spellings() {
    for content in [
        "11,1.5\n12,wall",
        "value,cost\r\n11,1.5\r\n\r\n12,WALL\r\n,\r\n",
        "Costs 2031, revised\n\nValue;Cost;\n11;1,5;\n12;Wall;\n",
        "sep=|\n11|1.5\n12|wall\n11|1.5",
        "# value cost\n11   1.5 # water\n# towns\n12 wall",
        "cost\tvalue\n1.5\t11\nwall\t12",
        "class,name,cost\n11,\"Water, open\",1.5\n12,Ice,wall",
        "11, \"Water, open\", 1.5\n12, Ice, wall",
        "value,cost,name\r\n11,1.5,\"Meadow,\n13,7 mown\"\r\n12,wall,Wood\r\n",
        "\"Value\n(code)\";\"Cost\nper m\"\n11;1,5\n12;wall",
        "11,1.5,\"\n12,wall,\"",
        "11,1.5,a 5 \" pipe\n12,wall,a 6 \" pipe",
        "name,value,cost\n\"Site # 3\",11,1.5\n\"#4\",12,wall",
        "Count,Cost (EUR),Value\n700,1.5,11.0\n9,wall,12.0",
        ",a,b\n0,11,1.5\n1,12,wall",
    ] {
        let table = CostTable::read(file("costs", content)).unwrap();
        let map = Map::builder(read("map", "11,12").unwrap()).cost_table(table).build().unwrap();
        assert_eq!(shown(map.terrain().rates().unwrap()), "1.5 0", "{content:?}");
        assert_eq!(picture(map.terrain().walls()), ".#");
    }
}

#[test]
fn a_doubtful_cost_table_is_refused() {
    for (content, naming) in [
        ("11,high\n12,1", &["line 1", "high"][..]),
        ("11,1\n12,", &["line 2", "empty"]),
        ("11,1\n12,-1", &["line 2", "-1"]),
        ("11,1\n12,1,5", &["line 2", "\"5\""]),
        ("11,1,5\n12,1,5", &["3 numbers"]),
        ("11,1,\"a\nb\"\n12,x,c", &["line 3"]),
        ("11,1\n11,2", &["line 2", "line 1"]),
        ("11\t1,000", &["thousands"]),
        ("value,cost\n", &["empty"]),
        ("11;1.250,5", &["line 1", "thousands"]),
    ] {
        assert_refused(CostTable::read(file("costs", content)), naming);
    }
}

#[test]
fn queries_have_many_spellings() {
    for content in [
        "1,2,3,4",
        "Trips\nfrom_row;from_col;to_row;to_col\n\n1.0;2;3;4;\n;;;;",
        "id,Goal Row,Goal Col,Start Row,Start Col\n7,3,4,1,2",
        "\"r1\" \"c1\" \"r2\" \"c2\"\n\"9\" 1 2 3 4",
        "dock\t1\t2\t3\t4",
        "version 1\r\n0\tmy old.map\t6\t5\t2\t1\t4\t3\t2.83\r\n",
        "version 1.0\n0 my old.map 6 5 2 1 4 3 2.83\n",
    ] {
        let found = queries("trips", content).unwrap();
        let &[query] = found.as_slice() else { panic!("{found:?}") };
        assert_eq!((query.from, query.to), (Cell::new(1, 2), Cell::new(3, 4)), "{content:?}");
        assert_eq!(query.published_length, content.starts_with("version").then_some(2.83));
    }
    assert_warns(queries("trips", "a,1,2,3,4\n#2,1,2,3,4").unwrap().warnings(), "line 2");
    assert_warns(queries("a.scen", "0 a.map 9 9 0 0 1 1 1.41").unwrap().warnings(), "9×9");
}

#[test]
fn doubtful_queries_are_refused() {
    for (content, naming) in [
        ("1,2,x,4\n1,2,3,4", &["line 1", "\"x\""][..]),
        ("1,2,3,4\n1,2,3", &["line 2", "empty"]),
        ("1,2,3,4.5", &["4.5"]),
        ("1,2,3,4\n\n5,2,3,4", &["line 3", "(5, 2)"]),
        ("0,1,2,3,4", &["5 numbers"]),
        ("from_x,from_y,to_x,to_y\n1,2,3,4", &["coordinates"]),
        ("version 1\n0 a.map 6 5 2 1 4 3 2.83\n0 a.map 6 5 2", &["line 3"]),
    ] {
        assert_refused(queries("trips", content), naming);
    }
}

#[test]
fn a_list_is_values_and_ranges() {
    assert_eq!(
        " 23, -1.5..5,2e3..,..0".parse::<ValueList>().unwrap().to_string(),
        "23,-1.5..5,2000..,..0"
    );
    for list in ["", "1,,2", "5..1", "1-5", "nan", "..", "1...5"] {
        assert!(list.parse::<ValueList>().is_err(), "{list}");
    }
}

#[test]
fn a_grade_table_has_many_spellings() {
    let grades = |content: &str| GradeTable::read(file("grades", content));
    for content in [
        "-20,1.5\n12.5,3",
        "Cart\nFactor;Note;Slope (%)\n3;up;12,5 %\n1,5;down;−20 %\n3;again;12,5 %",
        ",grade,factor\n0,12.5,3\n1,-20,1.5",
    ] {
        assert_eq!(grades(content).unwrap().rows(), [[-20.0, 1.5], [12.5, 3.0]], "{content:?}");
    }
    assert_warns(grades("0,1\n10,2").unwrap().warnings(), "downhill");
    assert_warns(grades("-0.2,1\n0.2,2").unwrap().warnings(), "percent");
    assert_refused(grades("0,1\n-0,2"), &["grades, line 2", "line 1"]);
    assert_refused(grades("0,1\n5,-2"), &["line 2", "-2"]);
    assert_refused(grades("slope (degrees),cost\n0,1"), &["tan"]);
}

#[test]
fn queries_on_a_map_have_names_and_coordinates() {
    let raster = "ncols 3\nnrows 2\nxllcorner 499955\nyllcorner 0\ncellsize 30\n0 0 0\n0 0 0";
    let utm = Map::builder(read("map", raster).unwrap()).crs(Crs::from_epsg(32633).unwrap());
    let (utm, plain) =
        (utm.build().unwrap(), Map::builder(read("map", "0").unwrap()).build().unwrap());
    let on = |map, content: &[u8]| Queries::read(file("trips", content), map);
    for content in [
        "name,from_row,from_col,to_row,to_col\n\"=\"\"a\"\"\",1,1,0,2",
        "To Y;To X;Name;From X;From Y\n45;500030;\"=\"\"a\"\"\";500000,5;15",
        "from_lon,from_lat,to_longitude,to_latitude,name\n15,0.0001,15.0003,0.0004,=\"a\"",
        "name,from_row,from_col,to_row,to_col\n,cells,cells,cells,cells\n=\"a\",1,1,0,2",
        "name,from_x (m),from_y (m),to_x [m],to_y [m]\n=\"a\",500000,15,500030,45",
    ] {
        let found = on(&utm, content.as_bytes()).unwrap();
        let &[query] = found.as_slice() else { panic!("{found:?}") };
        assert_eq!((query.from, query.to), (Cell::new(1, 1), Cell::new(0, 2)), "{content:?}");
        assert_eq!((found.name(0), found.name(1)), (Some("=\"a\""), None));
        assert_eq!(found.warnings().len(), usize::from(content.contains("cells")));
    }
    let older = on(&utm, b"name,r1,c1,r2,c2\n,0,0,1,1\nD\xE9p\xF4t,0,0,1,1").unwrap();
    assert_eq!(older.name(0), None);
    assert_warns(older.warnings(), "line 3");
    let grouped = b"name;from_x;from_y;to_x;to_y\nA;500.000,5;15;500.030,5;45";
    assert_refused(on(&utm, grouped), &["line 2", "thousands"]);
    let swapped = b"from_lon,from_lat,to_lon,to_lat\n0.0001,15,0.0004,15";
    assert_refused(on(&utm, swapped), &["trips, line 2", "swapped"]);
    assert_refused(on(&utm, b"from_x,from_y,to_x,to_y\n1,2,3,4"), &["line 2", "outside"]);
    assert_refused(on(&utm, b"from_x,from_y,to_row,to_col\n1,2,0,0"), &["only some"]);
    assert_refused(on(&plain, b"from_x,from_y,to_x,to_y\n0,0,0,0"), &["plain grid"]);
}

#[test]
fn a_fault_in_a_table_of_words_names_its_line() {
    let read = |rows: &str| CostTable::read(file("kinds.csv", format!("kind,cost\n{rows}")));
    assert_refused(read("road,1\ntrack,-2"), &["line 3", "a cost"]);
    assert_refused(read("road,1\nroad,2"), &["line 3", "a new word"]);
}
