//! Reading files that are in the page cache.

use std::fs;

use anyhow::Result;
use grid_io::{Destination, RasterWriter, Reader};
use tempfile::TempDir;

use crate::harness::{Check, Suite};
use crate::workloads::{square, values};

pub(super) fn run(suite: Suite) -> Result<()> {
    for workload in values::rates(square(suite.options.size)) {
        let Some(race) = suite.race("read CSV", &workload.name) else { continue };
        let grid =
            workload.generate(suite.options.seed)?.grid.view().map(|&rate| (10.0 * rate) as i16)?;
        let folder = TempDir::new()?;
        let path = folder.path().join("grid.csv");
        RasterWriter::new(&grid).write(&Destination::new(&path, RasterWriter::FORMATS)?)?;
        race.ours("", || Ok(Reader::new().read(&path)?.into_values()))
            .peer("textbook", Check::EXACT, || {
                let text = fs::read_to_string(&path)?;
                let fields = text.lines().flat_map(|line| line.split(','));
                Ok(fields.map(str::parse).collect::<Result<Vec<i32>, _>>()?)
            })
            .python("NumPy", Check::EXACT, "numpy_csv", &grid)?
            .run()?;
    }
    // We write no tiles, so rasterio makes the file, and this needs `--peers`.
    for workload in values::rates(square(suite.options.size)).iter().filter(|_| suite.options.peers)
    {
        let Some(race) = suite.race("read tiled Deflate GeoTIFF", &workload.name) else { continue };
        let grid = workload.generate(suite.options.seed)?.grid;
        let Some(rasterio) = suite.python.start("rasterio_geotiff", (&grid).into())? else { break };
        let path = rasterio.folder().join("tiled.tif");
        race.ours("", || Ok(Reader::new().read(&path)?.into_values()))
            .peer_by("rasterio", Check::EXACT, Some(rasterio.into_runner()))
            .run()?;
    }
    Ok(())
}
