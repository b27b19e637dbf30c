//! PNG, PGM and BMP images.

use grid_io::Reader;
use png::BitDepth::{Eight, One, Sixteen};
use png::ColorType::{Grayscale, GrayscaleAlpha, Indexed, Rgb, Rgba};

use crate::support::{assert_warns, bmp, picture, png, read, shown};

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
