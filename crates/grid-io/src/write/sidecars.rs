//! The files that GDAL keeps beside a raster, and would apply to a new one of the same name.

use std::fs;
use std::path::{Path, PathBuf};

use super::format::OutputFormat;
use super::target::Target;
use crate::Warning;

/// What is added to a raster's name for its overviews, its mask, and its statistics, no-data and
/// CRS. GDAL looks for the first two in capitals too.
const SUFFIXES: [&str; 8] =
    [".ovr", ".OVR", ".ovr.aux.xml", ".msk", ".MSK", ".msk.ovr", ".msk.aux.xml", ".aux.xml"];

/// Other kinds of data set whose CRS is in a `.prj` file of the same name.
const PRJ_OWNERS: [&str; 7] = ["shp", "bil", "bip", "bsq", "flt", "sdat", "xyz"];

/// The other data set that the `.prj` of the raster at `path` would belong to as well.
pub(super) fn owner_of_prj(path: &Path) -> Option<PathBuf> {
    PRJ_OWNERS.iter().find_map(|extension| sibling(path, extension))
}

/// The file of the same name with this `extension`, in either case.
fn sibling(path: &Path, extension: &str) -> Option<PathBuf> {
    [extension.into(), extension.to_uppercase()]
        .map(|end: String| path.with_extension(end))
        .into_iter()
        .find(|path| path.is_file())
}

/// The world files that would place a TIFF at `path`, unless another TIFF or an image shares them.
fn world_files(path: &Path) -> impl Iterator<Item = PathBuf> {
    let is_shared = move |others: &[&str]| {
        others.iter().any(|other| sibling(path, other).is_some_and(|found| found != path))
    };
    let own = ["tfw", "tifw", "tiffw"].into_iter().filter(move |_| !is_shared(&["tif", "tiff"]));
    let common =
        (!is_shared(&["tif", "tiff", "png", "jpg", "jpeg", "bmp", "gif"])).then_some("wld");
    own.chain(common).filter_map(|extension| sibling(path, extension))
}

/// The files that writing `target` makes stale. Those of a symbolic link go by either name.
pub(super) fn stale(target: &Target, format: OutputFormat) -> Vec<PathBuf> {
    if !matches!(format, OutputFormat::GeoTiff | OutputFormat::AsciiGrid | OutputFormat::Png) {
        return Vec::new();
    }
    let beside = |path: &Path, suffix| {
        let mut name = path.as_os_str().to_owned();
        name.push(suffix);
        PathBuf::from(name)
    };
    let names = [Some(&target.real), target.path.is_symlink().then_some(&target.path)];
    let paths = names.into_iter().flatten().flat_map(|path| SUFFIXES.map(|end| beside(path, end)));
    let placing = world_files(&target.path).filter(|_| format == OutputFormat::GeoTiff);
    paths.filter(|path| path.is_file()).chain(placing).collect()
}

/// Removes them, as GDAL does, and warns of those that it cannot.
pub(super) fn remove_stale(target: &Target, format: OutputFormat) -> Vec<Warning> {
    let remove = |path: PathBuf| {
        let error = fs::remove_file(&path).err().filter(|_| path.exists())?;
        let message = format!(
            "a GIS will apply the older {} to it, which could not be removed: {error}; delete that file",
            path.display()
        );
        Some(Warning::new(message).in_file(&target.path))
    };
    stale(target, format).into_iter().filter_map(remove).collect()
}
