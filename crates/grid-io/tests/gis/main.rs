//! GIS rasters in, and every kind of file out.
#![cfg(all(feature = "gis", feature = "npy", feature = "text"))]
#![allow(clippy::unwrap_used)]

mod ascii_grid;
mod destinations;
mod geokeys;
mod geotiff;
mod rasters;
mod routes;
mod tiff_builder;

use std::path::Path;

use grid_core::internal::testing::Dice;
use grid_io::{Destination, Layer, RasterWriter, Reader};

/// Row by row, with `None` for no-data.
fn cells_of(layer: &Layer) -> Vec<Option<f64>> {
    let nodata = layer.nodata().unwrap();
    let value = |cell| layer.values().get(cell).filter(|_| !nodata.contains(cell));
    layer.shape().cells().map(value).collect()
}

fn read(bytes: impl AsRef<[u8]>) -> Layer {
    Reader::new().read_bytes("test", bytes.as_ref()).unwrap()
}

fn refusal(bytes: impl AsRef<[u8]>) -> String {
    Reader::new().read_bytes("test", bytes.as_ref()).unwrap_err().to_string()
}

fn write_and_read(writer: &RasterWriter<'_>, path: &Path) -> Layer {
    writer.write(&Destination::new(path, RasterWriter::FORMATS).unwrap()).unwrap();
    Reader::new().read(path).unwrap()
}

/// Reads `whole` with bytes changed, dropped or repeated. Returns how often that was an error.
fn refusals_when_damaged(whole: &[u8], dice: &mut Dice, tries: usize) -> usize {
    let is_refused = |_: &usize| {
        let mut bytes = whole.to_vec();
        for _ in 0..=dice.below(3) {
            let (at, any) = (dice.below(bytes.len()), dice.bits() as u8);
            match dice.below(12) {
                0 => bytes.truncate(at + 1),
                1 => bytes.insert(at, bytes[at]),
                _ => bytes[at] = dice.pick(&[0, 1, 0x7f, 0xff, b'9', b'-', any, any]),
            }
        }
        let Ok(layer) = Reader::new().max_cells(1 << 20).read_bytes("test", &bytes) else {
            return true;
        };
        assert!(
            layer.georeference().is_some_and(|place| place.shape() == layer.shape())
                || !layer.format().is_gis()
        );
        false
    };
    (0..tries).filter(is_refused).count()
}
