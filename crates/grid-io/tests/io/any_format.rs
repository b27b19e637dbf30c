//! What holds for every format: limits, options, cancelling and damage.

use std::collections::BTreeSet;
use std::ops::ControlFlow;

use grid_core::Monitor;
use grid_core::internal::testing::{Dice, config};
use grid_io::{Cause, CostTable, Map, Queries, Reader};
use png::BitDepth::{Eight, One};
use png::ColorType::{Grayscale, Rgba};
use proptest::prelude::*;

use crate::movingai::OCTILE;
use crate::support::{assert_refused, bmp, damaged, file, jpeg, npy, open_map, png, read};

#[test]
fn a_header_that_lies_or_cannot_be_honoured_is_refused() {
    let whole =
        png(64, 64, Grayscale, Eight, &Vec::from_iter((0..4096).map(|at| (at * at / 7) as u8)));
    for (bytes, naming) in [
        (npy("<c8", false, "(1, 1)", &[0; 8]), "c8"),
        (npy("|u1", false, "(2, 2, 3, 47)", &[]), "(2, 2, 3, 47)"),
        (npy("|u1", false, "(0, 3)", &[]), "empty"),
        (npy("|u1", false, "(30000, 30000)", &[0]), "cut short"),
        (npy("|u1", false, "(40000, 40000)", &[0]), "`max_cells(1600000000)"),
        (b"P5 30000 30000 255\n\0".into(), "cut short"),
        (b"P4 30000 30000\n\0".into(), "cut short"),
        (b"P1 2 1 1 2".into(), "\"2\""),
        (jpeg(&[9; 40])[..160].into(), "cut short"),
        (b"P5 1 1 9\n\x0A".into(), "above"),
        (b"P2 2 1 9\n1 x".into(), "\"x\""),
        (bmp(30_000, 30_000, &[0; 8]), "cut short"),
        (bmp(2, 2, &[0; 8]), "cut short"),
        (whole[..whole.len() / 2].into(), "cut short"),
        (OCTILE.replace('2', "30000").replace("h 3", "h 30000").into(), "cut short"),
        (OCTILE.replace('2', "3").into(), "2 of its 3 rows"),
        (OCTILE.replace('2', "1").into(), "line 6"),
        (OCTILE.replace("TSW", "TS").into(), "line 6"),
    ] {
        assert_refused(read("map", bytes), &[naming]);
    }
    let bomb = png(2000, 2000, Grayscale, One, &vec![0; 500_000]);
    assert_refused(Reader::new().max_cells(1 << 20).read(file("map", &bomb)), &["`max_cells"]);
    assert_refused(
        Reader::new().read(grid_io::Source::stream("zeros", std::io::repeat(0))),
        &["not text"],
    );
}

#[test]
fn a_known_format_that_is_no_map_is_named_with_what_would_serve() {
    for (content, naming) in [
        (
            &br#"{"type": "LineString", "coordinates": [[1, 2], [3, 4]]}"#[..],
            ["GeoJSON", "`hazards"],
        ),
        (br#"{"features": [{"geometry": {"coordinates": [[[1, 2"#, ["GeoJSON", "gdal_rasterize"]),
        (b"<?xml version='1.0'?>\n<VRTDataset rasterXSize=\"2\">", ["VRT", "gdal_translate"]),
        (b"version 1\n0\ta.map\t3\t3\t0\t0\t1\t2\t2.41\n", [".scen", "`queries"]),
        (b"\0\0\x27\x0A\0\0", ["Shapefile", "`hazards"]),
        (b"SQLite format 3\0", ["GeoPackage", "gdal_translate"]),
        (b"CDF\x01", ["NetCDF", "gdal_translate"]),
    ] {
        assert_refused(read("map", content), &naming);
    }
    for content in [r#"{"type": "Point", "grid": [[1, 2]]}"#, "version one\n1 2", "P1 5 6\nP2 7 8"]
    {
        assert_eq!(read("map", content).unwrap().shape().cols(), 2, "{content}");
    }
}

#[test]
fn an_option_for_another_format_is_refused() {
    let reader = Reader::new;
    for (reader, flag) in [
        (reader().band(2), "`band"),
        (reader().invert(true), "`invert"),
        (reader().empty(0.0), "`empty"),
    ] {
        assert_refused(reader.read(file("map", b"[[1]]")), &[flag]);
    }
}

fn samples() -> Vec<Vec<u8>> {
    let texts = [
        "title\n,a,b\n0,1.5,\"2\"\n1,NA,4\n",
        "sep=;\n1,5;2;\n3;4;\n;;\n",
        "# note\nS.#\n→v.\n#.G\n",
        "Input: grid = [[0, 1], ['2', null]], health = 2",
        "{\"grid\": [\"\\u2192.\", \"#1\"]}",
        "value,cost\n1,2.5\n2,wall\n",
        "version 1\n0\ta.map\t3\t3\t0\t0\t1\t2\t2.41\n",
        "from_row,from_col,to_row,to_col\n0,0,1,1\n",
        "P2 2 2 9 1 2 3 4",
        "P1 2 2 1001",
        "P4 9 1\nab",
        "####\n#S #\n# ##\n",
        "P5 2 1 255\n# a\nab",
        OCTILE,
    ];
    let binaries = [
        npy(">i2", true, "(2, 2)", &[1; 8]),
        png(2, 1, Rgba, Eight, &[9; 8]),
        bmp(2, 1, &[7; 8]),
        jpeg(&[0, 255]),
    ];
    texts.map(Vec::from).into_iter().chain(binaries).collect()
}

#[test]
fn every_format_can_be_cancelled() {
    let reader = Reader::new().monitor(Monitor::new(|_| ControlFlow::Break(())));
    for bytes in samples().into_iter().filter(|bytes| read("map", bytes).is_ok()) {
        let error = reader.read(file("map", &bytes)).unwrap_err();
        assert!(matches!(error.cause(), Cause::Core(grid_core::Error::Cancelled)), "{error}");
    }
}

#[test]
fn a_large_file_reports_its_progress_all_along() {
    let (side, row) = (1000, "10 ".repeat(1000));
    let header = format!("ncols {side}\nnrows {side}\nxllcorner 0\nyllcorner 0\ncellsize 1\n");
    let rows = format!("{row}\n").repeat(side);
    for bytes in [
        format!("[{}]", format!("[{row}],").repeat(side)).into(),
        format!("P2 {side} {side} 255\n{rows}").into(),
        format!("{header}{rows}").into(),
        rows.into(),
        png(1000, 1000, Grayscale, Eight, &vec![0; side * side]),
    ] {
        let (sender, fractions) = std::sync::mpsc::channel();
        let monitor = Monitor::new(move |progress| {
            sender.send(progress.fraction).unwrap();
            ControlFlow::Continue(())
        });
        Reader::new().monitor(monitor).read(file("map", &bytes)).unwrap();
        let fifths = BTreeSet::from_iter(fractions.iter().map(|done| (done * 4.99) as usize));
        assert_eq!(fifths.len(), 5);
    }
}

proptest! {
    #![proptest_config(config(300))]

    #[test]
    fn any_damage_gives_an_answer_or_an_error_that_names_the_file(seed: u64) {
        let mut dice = Dice(seed);
        for whole in samples() {
            let bytes = damaged(&whole, &mut dice);
            let reader = if dice.chance(0.3) { Reader::new().empty(0.0) } else { Reader::new() };
            let errors = [
                reader.read(file("file", &bytes)).and_then(|layer| Map::builder(layer).build()).err(),
                CostTable::read(file("file", &bytes)).err(),
                Queries::read(file("file", &bytes), &open_map(3, 3)).err(),
            ];
            prop_assert!(errors.iter().flatten().all(|error| error.to_string().starts_with("file")));
        }
    }
}
