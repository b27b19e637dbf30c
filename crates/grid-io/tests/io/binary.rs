//! NPY, images and Moving AI maps, and damage to a file of any format.

use std::ops::ControlFlow;

use grid_core::internal::testing::{Dice, config};
use grid_core::{Monitor, Shape};
use grid_io::{Cause, CostTable, Format, Map, Queries, Reader};
use png::BitDepth::{Eight, One, Sixteen};
use png::ColorType::{Grayscale, GrayscaleAlpha, Indexed, Rgb, Rgba};
use proptest::prelude::*;

use crate::support::{assert_refused, assert_warns, bmp, npy, picture, png, read, shown};

const OCTILE: &str = "type octile\r\nheight 2\r\nwidth 3\r\nmap\r\n.@G\r\nTSW\r\n";

#[test]
fn npy_keeps_its_type_in_either_byte_order() {
    for (descr, data, name, expected) in [
        ("|b1", &[0, 1][..], "u8", "0 1"),
        ("|i1", &[255, 1], "i8", "-1 1"),
        ("<u2", &[1, 1, 2, 0], "u16", "257 2"),
        (">i2", &[255, 254, 0, 2], "i16", "-2 2"),
        (">f4", [0.5f32, -1.0].map(f32::to_be_bytes).as_flattened(), "f32", "0.5 -1"),
        ("<i8", [-3i64, 4].map(i64::to_le_bytes).as_flattened(), "i64", "-3 4"),
    ] {
        let layer = read("map", npy(descr, false, "(1, 2)", data)).unwrap();
        assert_eq!((layer.values().type_name(), shown(layer.values()).as_str()), (name, expected));
    }
}

#[test]
fn a_large_fortran_array_is_turned_from_a_file_or_a_stream() {
    let shape = Shape::new(1201, 1033).unwrap();
    let value = |row: usize, col: usize| (row * 31 + col * 7) as u16;
    let columns = shape.transposed().cells().flat_map(|at| value(at.col, at.row).to_le_bytes());
    let bytes = npy("<u2", true, "(1201, 1033)", &Vec::from_iter(columns));
    let file = tempfile::NamedTempFile::new().unwrap();
    std::fs::write(&file, &bytes).unwrap();
    let layer = Reader::new().read(&file).unwrap();
    assert!(shape.cells().all(|at| layer.values().get(at) == Some(value(at.row, at.col).into())));
    assert_eq!(layer.files(), [file.path()]);
    assert!(Reader::new().read_stream("-", &bytes[..]).unwrap().values() == layer.values());
}

#[test]
fn a_header_that_lies_or_cannot_be_honoured_is_refused() {
    let whole =
        png(64, 64, Grayscale, Eight, &Vec::from_iter((0..4096).map(|at| (at * at / 7) as u8)));
    for (bytes, naming) in [
        (npy("<c8", false, "(1, 1)", &[0; 8]), "c8"),
        (npy("|u1", false, "(2, 3, 47)", &[]), "(2, 3, 47)"),
        (npy("|u1", false, "(0, 3)", &[]), "empty"),
        (npy("|u1", false, "(30000, 30000)", &[0]), "cut short"),
        (npy("|u1", false, "(40000, 40000)", &[0]), "--max-cells 1600000000"),
        (b"P5 30000 30000 255\n\0".into(), "cut short"),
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
    assert_refused(Reader::new().max_cells(1 << 20).read_bytes("map", &bomb), &["--max-cells"]);
    assert_refused(Reader::new().read_stream("zeros", std::io::repeat(0)), &["not text"]);
}

#[test]
fn an_option_for_another_format_is_refused() {
    let reader = Reader::new;
    for (reader, flag) in [
        (reader().band(2), "--band"),
        (reader().invert(true), "--invert"),
        (reader().empty(0.0), "--empty"),
    ] {
        assert_refused(reader.read_bytes("map", b"[[1]]"), &[flag]);
    }
}

#[test]
fn pixels_darker_than_half_are_obstacles() {
    for (bytes, levels) in [
        (png(2, 1, Grayscale, Eight, &[127, 128]), "127 128"),
        (png(2, 1, Grayscale, One, &[0b0100_0000]), "0 255"),
        (png(2, 1, Grayscale, Sixteen, &[127, 255, 128, 0]), "32767 32768"),
        (png(2, 1, Indexed, Eight, &[1, 0]), "0 255"),
        (png(2, 1, Rgb, Eight, &[255, 127, 0, 255, 128, 0]), "127 128"),
        (png(2, 1, Rgb, Sixteen, &[0, 3, 0, 0, 0, 0, 255, 255, 255, 255, 255, 255]), "1 65535"),
        (png(2, 1, Rgba, Eight, &[0, 0, 0, 255, 0, 0, 0, 0]), "0 255"),
        (png(2, 1, GrayscaleAlpha, Eight, &[0, 200, 0, 100]), "55 155"),
        (bmp(2, 1, &[0, 0, 30, 200, 200, 200, 0, 0]), "10 200"),
        (b"P2 # a\n2 # b\n1\n# c\n9\n4 # d\n5\n".into(), "4 5"),
        (b"P5 2 1 255\n\n\xFF".into(), "10 255"),
        (b"P5 2 1 255\r\n\n\xFF".into(), "10 255"),
        (b"P5 2 1 255# a\n#\xFF".into(), "35 255"),
        (b"P5 2 1 255\n# a\n\0\xFF".into(), "0 255"),
        (b"P5 2 1 255\n\n\xFF\n".into(), "10 255"),
        (b"P5 2 1 1000\n\x01\xF3\x01\xF4".into(), "499 500"),
        (b"P6 2 1 255\n\0\0\x03\xFF\xFF\xFF".into(), "1 255"),
    ] {
        let layer = read("map", &bytes).unwrap();
        assert_eq!(
            (shown(layer.values()), picture(&layer.obstacles().unwrap())),
            (levels.into(), "#.".into())
        );
        let inverted = Reader::new().invert(true).read_bytes("map", &bytes).unwrap();
        assert_eq!(picture(&inverted.obstacles().unwrap()), ".#");
    }
    assert_warns(
        read("map", png(1, 1, GrayscaleAlpha, Eight, &[0, 0])).unwrap().warnings(),
        "opaque",
    );
}

#[test]
fn a_moving_ai_map_is_open_only_on_three_marks() {
    let layer = read("map", OCTILE).unwrap();
    assert_eq!((layer.format(), layer.start()), (Format::MovingAi, None));
    assert_eq!(picture(&layer.obstacles().unwrap()), ".#./#.#");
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
        "P5 2 1 255\n# a\nab",
        OCTILE,
    ];
    let binaries =
        [npy(">i2", true, "(2, 2)", &[1; 8]), png(2, 1, Rgba, Eight, &[9; 8]), bmp(2, 1, &[7; 8])];
    texts.map(Vec::from).into_iter().chain(binaries).collect()
}

#[test]
fn every_format_can_be_cancelled() {
    let reader = Reader::new().monitor(Monitor::new(|_| ControlFlow::Break(())));
    let long_json = format!("[{}]", "[0,1],".repeat(40_000)).into_bytes();
    for bytes in samples()
        .into_iter()
        .filter(|bytes| read("map", bytes).is_ok_and(|layer| layer.format() != Format::Json))
        .chain([long_json])
    {
        let error = reader.read_bytes("map", &bytes).unwrap_err();
        assert!(matches!(error.cause(), Cause::Core(grid_core::Error::Cancelled)), "{error}");
    }
}

proptest! {
    #![proptest_config(config(300))]

    #[test]
    fn any_damage_gives_an_answer_or_an_error_that_names_the_file(seed: u64) {
        let mut dice = Dice(seed);
        for mut bytes in samples() {
            for _ in 0..=dice.below(4) {
                let at = dice.below(bytes.len());
                let byte = if dice.chance(0.7) { dice.pick(b"\n\r\t ,;|\"'#[]{}=.-09\xE2") } else { dice.bits() as u8 };
                match dice.below(4) {
                    0 => bytes.truncate(at + 1),
                    1 => bytes.insert(at, byte),
                    2 if at > 0 => drop(bytes.remove(at)),
                    _ => bytes[at] = byte,
                }
            }
            let reader = if dice.chance(0.3) { Reader::new().empty(0.0) } else { Reader::new() };
            let errors = [
                reader.read_bytes("file", &bytes).and_then(|layer| Map::builder(layer).build()).err(),
                CostTable::read_bytes("file", &bytes).err(),
                Queries::read_bytes("file", &bytes, Shape::new(3, 3).unwrap()).err(),
            ];
            prop_assert!(errors.iter().flatten().all(|error| error.to_string().starts_with("file")));
        }
    }
}
