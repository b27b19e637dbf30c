//! PNG, JPEG, Netpbm and BMP images.

use grid_io::Reader;
use png::BitDepth::{Eight, One, Sixteen, Two};
use png::ColorType::{Grayscale, GrayscaleAlpha, Indexed, Rgb, Rgba};

use crate::support::{assert_refused, assert_warns, bmp, file, jpeg, picture, png, read, shown};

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
        (b"P1\n# a\n2 1\n10".into(), "0 255"),
        (b"P4 2 1\n\xBF".into(), "0 255"),
        (b"P6 2 1 255\n\0\0\x03\xFF\xFF\xFF".into(), "1 255"),
    ] {
        let layer = read("map", &bytes).unwrap();
        assert_eq!(
            (shown(layer.values()), picture(&layer.obstacles().unwrap())),
            (levels.into(), "#.".into())
        );
        let inverted = Reader::new().invert(true).read(file("map", &bytes)).unwrap();
        assert_eq!(picture(&inverted.obstacles().unwrap()), ".#");
    }
    assert_warns(
        read("map", png(1, 1, GrayscaleAlpha, Eight, &[0, 0])).unwrap().warnings(),
        "opaque",
    );
}

#[test]
fn each_row_of_a_binary_pbm_starts_on_a_byte() {
    let layer = read("map", b"P4 9 2\n\x81\xFF\x40\x7F").unwrap();
    assert_eq!(picture(&layer.obstacles().unwrap()), "#......##/.#.......");
}

#[test]
fn a_jpeg_gives_its_grey_levels() {
    let layer = read("map", jpeg(&[0, 205, 254])).unwrap();
    let row = ["0", "205", "254"].map(|level| [level; 8].join(" ")).join(" ");
    assert_eq!(shown(layer.values()), [row.as_str(); 8].join("/"));
}

#[test]
fn a_palette_with_colours_holds_classes_whose_dark_ones_are_obstacles() {
    let colours = [[255, 255, 0], [128, 0, 0], [0, 128, 0]];
    let in_png = |depth, data: &[u8]| {
        let mut bytes = Vec::new();
        let mut encoder = png::Encoder::new(&mut bytes, 3, 2);
        encoder.set_color(Indexed);
        encoder.set_depth(depth);
        encoder.set_palette(colours.as_flattened());
        encoder.write_header().unwrap().write_image_data(data).unwrap();
        bytes
    };
    let in_bmp = |bits: u32, compression: u32, data: &[u8]| {
        let header = [0, 0, 66, 40, 3, 2, bits << 16 | 1, compression, 0, 0, 0, 3, 0];
        let palette = colours.map(|[red, green, blue]| [blue, green, red, 0]);
        [b"BM", header.map(u32::to_le_bytes).as_flattened(), palette.as_flattened(), data].concat()
    };
    for bytes in [
        in_png(Eight, &[0, 1, 2, 2, 0, 0]),
        in_png(Two, &[0b00_01_10_00, 0b10_00_00_00]),
        in_bmp(8, 0, &[2, 0, 0, 0, 0, 1, 2, 0]),
        in_bmp(4, 0, &[0x20, 0, 0, 0, 0x01, 0x20, 0, 0]),
        in_bmp(8, 1, &[1, 2, 2, 0, 0, 0, 1, 0, 1, 1, 1, 2, 0, 1]),
        in_bmp(4, 2, &[2, 0x20, 1, 0, 0, 0, 0, 3, 0x01, 0x20, 0, 0, 0, 1]),
    ] {
        let layer = read("map", bytes).unwrap();
        assert_eq!(shown(layer.values()), "0 1 2/2 0 0");
        assert_eq!(picture(&layer.obstacles().unwrap()), ".##/#..");
    }
    for runs in [
        &[1, 2, 2, 0, 0, 1][..],
        &[1, 2, 2, 0, 0, 0, 1, 0],
        &[1, 2, 0, 0, 3, 0, 0, 1],
        &[0, 2, 1, 1, 2, 0, 0, 1],
    ] {
        assert_refused(read("map", in_bmp(8, 1, runs)), &["cut short"]);
    }
}
