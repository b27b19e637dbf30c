//! What the tests of the readers share.

use std::fmt::Debug;

use grid_core::{Mask, ValuesView};
use grid_io::{Error, Layer, Reader};

pub(crate) fn read(name: &str, content: impl AsRef<[u8]>) -> Result<Layer, Error> {
    Reader::new().read_bytes(name, content.as_ref())
}

/// The values as `1 2/3 4`.
pub(crate) fn shown<'a>(values: impl Into<ValuesView<'a>>) -> String {
    let values = values.into();
    drawn(values.shape(), " ", |cell| values.get(cell).unwrap().to_string())
}

/// The mask as `#./..`.
pub(crate) fn picture(mask: &Mask) -> String {
    drawn(mask.shape(), "", |cell| if mask.contains(cell) { "#" } else { "." }.into())
}

fn drawn(shape: grid_core::Shape, gap: &str, show: impl Fn(grid_core::Cell) -> String) -> String {
    let cells = Vec::from_iter(shape.cells().map(show));
    Vec::from_iter(cells.chunks(shape.cols()).map(|row| row.join(gap))).join("/")
}

#[track_caller]
pub(crate) fn assert_refused<T: Debug>(result: Result<T, Error>, naming: &[&str]) {
    let message = result.expect_err(&format!("an error that names {naming:?}")).to_string();
    assert!(naming.iter().all(|words| message.contains(words)), "{naming:?} is not in: {message}");
}

#[track_caller]
pub(crate) fn assert_warns(warnings: &[grid_io::Warning], words: &str) {
    assert!(
        warnings.iter().any(|warning| warning.message().contains(words)),
        "{words}: {warnings:?}"
    );
}

pub(crate) fn npy(descr: &str, fortran_order: bool, shape: &str, data: &[u8]) -> Vec<u8> {
    let order = if fortran_order { "True" } else { "False" };
    let header = format!("{{'descr': '{descr}', 'fortran_order': {order}, 'shape': {shape}, }}\n");
    [b"\x93NUMPY\x01\x00", &(header.len() as u16).to_le_bytes()[..], header.as_bytes(), data]
        .concat()
}

pub(crate) fn png(
    cols: u32,
    rows: u32,
    colour: png::ColorType,
    depth: png::BitDepth,
    data: &[u8],
) -> Vec<u8> {
    let mut bytes = Vec::new();
    let mut encoder = png::Encoder::new(&mut bytes, cols, rows);
    encoder.set_color(colour);
    encoder.set_depth(depth);
    if colour == png::ColorType::Indexed {
        encoder.set_palette(&[255, 255, 255, 0, 0, 0]);
    }
    encoder.write_header().unwrap().write_image_data(data).unwrap();
    bytes
}

/// 24 bits per pixel, from the bottom row up.
pub(crate) fn bmp(cols: u32, rows: u32, data: &[u8]) -> Vec<u8> {
    let header = [54 + data.len() as u32, 0, 54, 40, cols, rows, 24 << 16 | 1, 0, 0, 0, 0, 0, 0];
    [b"BM", header.map(u32::to_le_bytes).as_flattened(), data].concat()
}
