//! What the fuzz targets share.

use grid_io::{Error, Layer, Map, Purpose, Reader, Source};

/// Low enough that a file which is rightly large does not slow the search.
pub const MAX_CELLS: usize = 1 << 16;

/// Reads `bytes` and builds a map of them.
pub fn read(reader: Reader, bytes: &[u8]) {
    build(reader.max_cells(MAX_CELLS).read(Source::bytes("input", bytes)));
}

/// Builds maps of `layer`. Any error will do, if it names the file.
pub fn build(layer: Result<Layer, Error>) {
    let maps = layer.and_then(|layer| {
        assert!(layer.shape().area() <= MAX_CELLS);
        Map::builder(layer.clone()).purpose(Purpose::Info).build()?;
        Map::builder(layer).purpose(Purpose::Rates).build()
    });
    if let Err(error) = maps {
        assert!(error.file().is_some(), "{error}");
    }
}

/// Whether `bytes`, as a ROS map's YAML, could name an image outside the working folder.
pub fn may_leave_folder(bytes: &[u8]) -> bool {
    let text = Vec::from_iter(bytes.iter().filter(|&&byte| byte != 0).map(u8::to_ascii_lowercase));
    text.windows(5).any(|word| word == b"image") && (text.contains(&b'/') || text.contains(&b'\\'))
}
