//! The user's own maps, from `--maps`.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use grid_core::Grid;
use grid_io::{Map, Queries};
use grid_paths::Ends;

use super::{Workload, corner_to_corner, maps};

/// Text and rasters are left out, since their values need options to mean anything.
const EXTENSIONS: [&str; 6] = ["map", "yaml", "yml", "png", "pgm", "bmp"];

/// A map file.
pub(crate) struct OwnMap(PathBuf);

/// The maps in `folder`, by name. An image beside a YAML file of the same name is that map's.
pub(crate) fn find(folder: &Path) -> Result<Vec<OwnMap>> {
    let entries = folder.read_dir().with_context(|| format!("cannot list {}", folder.display()))?;
    let mut paths = entries.map(|entry| Ok(entry?.path())).collect::<Result<Vec<_>>>()?;
    let kind = |path: &Path| {
        let extension = path.extension()?;
        EXTENSIONS.iter().position(|known| extension.eq_ignore_ascii_case(known))
    };
    paths.retain(|path| kind(path).is_some());
    paths.sort_by_key(|path| (path.with_extension(""), kind(path)));
    paths.dedup_by_key(|path| path.with_extension(""));
    ensure!(
        !paths.is_empty(),
        "{} has no file ending in {}",
        folder.display(),
        EXTENSIONS.join(", ")
    );
    Ok(paths.into_iter().map(OwnMap).collect())
}

impl OwnMap {
    /// Its walls and hazards, crossed between far corners.
    pub(crate) fn workload(&self) -> Workload<u8> {
        let path = self.0.clone();
        maps::crossing(Workload::new(
            self.0.file_name().unwrap_or_default().to_string_lossy(),
            move |_| {
                let terrain = Map::open(&path)?.into_terrain();
                corner_to_corner(terrain.shape(), |cell| {
                    u8::from(terrain.walls().contains(cell) || terrain.hazards().contains(cell))
                })
            },
        ))
    }

    /// About `count` queries from all through its scenario, or random ones if it has none.
    pub(crate) fn queries(&self, walls: &Grid<u8>, count: usize, seed: u64) -> Result<Vec<Ends>> {
        let scenarios = [self.0.with_added_extension("scen"), self.0.with_extension("scen")];
        let Some(path) = scenarios.iter().find(|path| path.exists()) else {
            return maps::queries(walls, count, seed);
        };
        let queries = Queries::read(path, &grid_io::Map::open(&self.0)?)?;
        let spread = queries.as_slice().iter().step_by(queries.as_slice().len().div_ceil(count));
        Ok(spread.map(|query| Ends::new(query.from, query.to)).collect())
    }
}
