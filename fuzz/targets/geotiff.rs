//! GeoTIFF: its directory, its GeoKeys and each compression.
#![no_main]

use grid_io::{Format, Reader};

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    grid_fuzz::read(Reader::new().format(Format::GeoTiff).band(1 + bytes.len() % 2), bytes);
});
