//! GeoTIFF: its directory, its GeoKeys, each compression, and stacks.
#![no_main]

use grid_io::{Extent, Format, Point, Reader};

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    grid_fuzz::read(Reader::new().format(Format::GeoTiff).band(1 + bytes.len() % 2), bytes);
    grid_fuzz::read(Reader::new().format(Format::GeoTiff).slice(bytes.len() % 3), bytes);
    let part = Extent::new(Point::new(11.0, 3.0), Point::new(15.0, 7.0)).unwrap();
    grid_fuzz::read(Reader::new().format(Format::GeoTiff).bounds(part), bytes);
});
