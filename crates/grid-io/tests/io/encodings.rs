//! Text in Windows-1252 and other encodings that are not UTF-8.

use grid_io::{CostTable, Map, PlaceSet, Queries};

use crate::support::{assert_refused, assert_warns, file, layer_of, open_map, read, shown};

const BLAME: [&str; 2] = ["is not UTF-8", "save it as UTF-8"];

#[test]
fn words_around_a_grid_are_skipped() {
    for content in [
        &b"D\xE9p\xF4t,\n5,6\n7,8"[..],
        b"\xC0\xE1;\xC2\xE3\n5;6\n7;8",
        b"\xC9,5,6\n\xD6,7,8",
        b"\xCA\xE0\xF0\xF2\xE0 2031\n5,6\n7,8",
        b"\xD41\n5,6\n7,8",
        b"x1,\xE92\n5,6\n7,8",
    ] {
        assert_eq!(shown(read("map", content).unwrap().values()), "5 6/7 8", "{content:?}");
    }
}

#[test]
fn a_number_beside_a_lost_character_is_neither_read_nor_skipped() {
    let raster = |line: &[u8]| {
        [b"ncols 1\nnrows 1\nxllcorner 0\nyllcorner 0\ncellsize 1\n", line, b"\n-9"].concat()
    };
    for content in [
        &b"\x965,\x966\n7,8"[..],
        b"5,6\n7\xA0,8",
        b"\xA05,6\n\xA07,8",
        b"1\xA0200;3\xA0400\n7;8",
        b"5\xA06\n7 8",
        b"5\xA06\n7\xA08",
        b"0,0\n#,\xA01\n0,0",
        b"....\n####\xA0\n....",
        b"[[5,\xA06]]",
        &raster(b"NODATA_value\xA0-9"),
        &raster(b"NODATA_value \xA0-9"),
    ] {
        assert_refused(read("map", content), &BLAME);
    }
    for content in [&b"\xA011,1.5\n12,2"[..], b"11\xA01.5", b"11,1\n12,2\xA0"] {
        assert_refused(CostTable::read(file("costs", content)), &BLAME);
    }
    let queries = b"\xA00,\xA00,\xA01,\xA01\n0,0,1,1";
    assert_refused(Queries::read(file("trips", queries), &open_map(2, 2)), &BLAME);
}

#[test]
fn a_fault_on_another_line_is_not_blamed_on_the_encoding() {
    let error = read("map", b"D\xE9p\xF4t\n5,6\n7,x").unwrap_err().to_string();
    assert!(error.contains("line 3") && !error.contains("UTF-8"), "{error}");
}

#[test]
fn a_no_break_space_hides_no_key() {
    let puzzle = read("map", b"grid = [[0]],\xA0health\xA0= 2").unwrap();
    assert_eq!(Map::builder(puzzle).build().unwrap().health(), Some(2));
}

#[test]
fn a_ros_map_keeps_its_keys_but_not_an_accent_in_its_path() {
    let folder = tempfile::tempdir().unwrap();
    std::fs::write(folder.path().join("map.pgm"), b"P2 1 1 255 50").unwrap();
    let open = |start: &[u8]| {
        let rest = b"\nresolution: 1\norigin: [0, 0, 0]\nnegate: 0\noccupied_thresh: 0.6\nfree_thresh: 0.2";
        std::fs::write(folder.path().join("map.yaml"), [start, rest].concat()).unwrap();
        Map::open(folder.path().join("map.yaml"))
    };
    assert_eq!(shown(open(b"# \xC9tage\nimage: map.pgm\nmode\xA0: raw").unwrap().values()), "50");
    assert_refused(open(b"image: \xE9tage.pgm"), &["map.yaml", "tage.pgm", BLAME[0], BLAME[1]]);
}

#[test]
fn ids_that_have_lost_their_difference_are_not_merged() {
    let map = Map::builder(layer_of("00")).build().unwrap();
    let places = |content: &[u8]| PlaceSet::read(file("places", content), &map);
    assert_warns(places(b"id,row,col\nM\xFCller,0,0\nMeier,0,1").unwrap().warnings(), "UTF-8");
    assert_refused(places(b"id,row,col\nM\xFCller,0,0\nM\xF6ller,0,1"), &["line 3", BLAME[0]]);
}
