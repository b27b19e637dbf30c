//! What the tests share.

use std::fmt::Debug;
use std::path::Path;

use grid_core::internal::testing::Dice;
use grid_core::{Grid, Mask, Shape, Values, ValuesView};
use grid_io::{Destination, Error, Layer, Map, RasterWriter, Reader, Source};

pub(crate) fn file(name: &str, content: impl AsRef<[u8]>) -> Source {
    Source::bytes(name, content.as_ref())
}

/// Open ground.
pub(crate) fn open_map(rows: usize, cols: usize) -> Map {
    let zeros = Grid::<u8>::zeros(Shape::new(rows, cols).unwrap()).unwrap();
    Map::open(Layer::from(Values::from(zeros))).unwrap()
}

pub(crate) fn read(name: &str, content: impl AsRef<[u8]>) -> Result<Layer, Error> {
    Reader::new().read(file(name, content))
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
        warnings.iter().any(|warning| warning.to_string().contains(words)),
        "{words}: {warnings:?}"
    );
}

/// Row by row, with `None` for no-data.
pub(crate) fn cells_of(layer: &Layer) -> Vec<Option<f64>> {
    let nodata = layer.nodata().unwrap();
    let value = |cell| layer.values().get(cell).filter(|_| !nodata.contains(cell));
    layer.shape().cells().map(value).collect()
}

pub(crate) fn layer_of(bytes: impl AsRef<[u8]>) -> Layer {
    read("test", bytes).unwrap()
}

pub(crate) fn refusal(bytes: impl AsRef<[u8]>) -> String {
    read("test", bytes).unwrap_err().to_string()
}

pub(crate) fn write_and_read(writer: &RasterWriter<'_>, path: &Path) -> Layer {
    writer.write(&Destination::new(path, RasterWriter::FORMATS).unwrap()).unwrap();
    Reader::new().read(path).unwrap()
}

/// `whole` with a few bytes changed, added or dropped, or with its end cut off.
pub(crate) fn damaged(whole: &[u8], dice: &mut Dice) -> Vec<u8> {
    let mut bytes = whole.to_vec();
    for _ in 0..=dice.below(4) {
        let (at, any) = (dice.below(bytes.len()), dice.bits() as u8);
        let mark = dice.pick("\n\r\t ,;|\"'#[]{}=.-09→".as_bytes());
        let byte = dice.pick(&[0, 1, 0x7f, 0xff, any, any, mark, mark, mark, mark]);
        match dice.below(10) {
            0 => bytes.truncate(at + 1),
            1 => bytes.insert(at, byte),
            2 if at > 0 => drop(bytes.remove(at)),
            _ => bytes[at] = byte,
        }
    }
    bytes
}

/// Builds maps of damaged copies of `whole`. Returns how often that was an error.
pub(crate) fn refusals_when_damaged(whole: &[u8], dice: &mut Dice, tries: usize) -> usize {
    let refusal = |_| {
        let reader = Reader::new().max_cells(1 << 20);
        let layer = reader.read(file("test", damaged(whole, dice)));
        layer.and_then(|layer| Map::builder(layer).build()).err()
    };
    let errors = (0..tries).filter_map(refusal);
    errors.inspect(|error| assert!(error.to_string().starts_with("test"), "{error}")).count()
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

/// A grey JPEG of one row of flat 8×8 blocks, one for each of `levels`.
pub(crate) fn jpeg(levels: &[u8]) -> Vec<u8> {
    let segment = |marker: u8, body: &[u8]| {
        [&[0xFF, marker][..], &(body.len() as u16 + 2).to_be_bytes(), body].concat()
    };
    // The size of a block's difference from the last takes four bits, and the end of a block one.
    let huffman = |class: u8, bits: usize, symbols: &[u8]| {
        let mut counts = [0; 16];
        counts[bits - 1] = symbols.len() as u8;
        segment(0xC4, &[&[class][..], &counts, symbols].concat())
    };
    let (mut bits, mut last) = (String::new(), 128);
    for &level in levels {
        let difference = i32::from(level) - std::mem::replace(&mut last, level.into());
        let size = (32 - difference.unsigned_abs().leading_zeros()) as usize;
        let coded = if difference < 0 { difference + (1 << size) - 1 } else { difference };
        bits += &format!("{size:04b}{}0", &format!("{coded:09b}")[9 - size..]);
    }
    let scan = bits.as_bytes().chunks(8).flat_map(|byte| {
        let byte =
            u8::from_str_radix(&format!("{:1<8}", str::from_utf8(byte).unwrap()), 2).unwrap();
        [byte].into_iter().chain((byte == 0xFF).then_some(0))
    });
    let [high, low] = (8 * levels.len() as u16).to_be_bytes();
    [
        vec![0xFF, 0xD8],
        segment(0xDB, &[&[0][..], &[8; 64]].concat()),
        segment(0xC0, &[8, 0, 8, high, low, 1, 1, 0x11, 0]),
        huffman(0x00, 4, &[0, 1, 2, 3, 4, 5, 6, 7, 8]),
        huffman(0x10, 1, &[0]),
        segment(0xDA, &[1, 1, 0, 0, 63, 0]),
        scan.collect(),
        vec![0xFF, 0xD9],
    ]
    .concat()
}
