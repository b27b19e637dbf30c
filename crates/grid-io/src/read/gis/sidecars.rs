//! The files that lie beside a raster and say more of it.

use std::path::{Path, PathBuf};

use grid_core::Monitor;

use super::gdal_metadata::Metadata;
use crate::read::input::Input;
use crate::{Crs, Error, Layer, Warning};

/// No `.prj` or world file comes near this.
const MOST_BYTES: u64 = 1 << 16;
/// An `.aux.xml` may also hold histograms and a table of classes.
const MOST_XML_BYTES: u64 = 1 << 28;

/// Finds and reads the sidecars of one raster, and remembers which it has used.
pub(in crate::read) struct Sidecars<'a> {
    /// A raster in memory has no path, and so no sidecars.
    raster: Option<&'a Path>,
    files: Vec<PathBuf>,
    guesses: Vec<String>,
    warnings: Vec<Warning>,
}

impl<'a> Sidecars<'a> {
    pub(in crate::read) fn of(input: &'a Input) -> Self {
        Self { raster: input.path(), files: Vec::new(), guesses: Vec::new(), warnings: Vec::new() }
    }

    /// What `NAME.aux.xml` says of `band`. As in GDAL, a damaged one does not stop the raster.
    pub(in crate::read) fn aux_xml(&mut self, band: usize) -> Metadata {
        let Some(path) = self.find(&["aux.xml"], |raster, end| raster.with_added_extension(end))
        else {
            return Metadata::default();
        };
        match read_text(&path, MOST_XML_BYTES).and_then(|xml| Metadata::parse(&xml, band)) {
            Ok(metadata) => {
                let facts = metadata.subjects().join(", ");
                if !facts.is_empty() {
                    self.guesses.push(format!("{} gives its {facts}", path.display()));
                }
                metadata
            }
            Err(error) => {
                let message = format!("{}, so the file is ignored", error.cause());
                self.warnings.push(Warning::new(message).in_file(path));
                Metadata::default()
            }
        }
    }

    /// The path of `NAME.msk`, a TIFF that is zero where the raster has no data.
    pub(in crate::read) fn mask(&mut self) -> Option<PathBuf> {
        let path = self.find(&["msk"], |raster, end| raster.with_added_extension(end))?;
        self.guesses.push(format!("{} gives its mask", path.display()));
        Some(path)
    }

    pub(in crate::read) fn prj(&mut self) -> Result<Option<Crs>, Error> {
        let Some(path) = self.find(&["prj"], |raster, end| raster.with_extension(end)) else {
            return Ok(None);
        };
        let text = read_text(&path, MOST_BYTES)?;
        Ok((!text.trim().is_empty()).then(|| Crs::from_prj(&text)))
    }

    /// A TIFF's world file, as a transform in GDAL's order to the centres of cells.
    pub(in crate::read) fn world_file(&mut self) -> Result<Option<[f64; 6]>, Error> {
        let own = self.raster.and_then(Path::extension).unwrap_or_default().to_string_lossy();
        let extensions = ["tfw", &format!("{}w", own.to_lowercase()), "tifw", "wld"];
        let Some(path) = self.find(&extensions, |raster, end| raster.with_extension(end)) else {
            return Ok(None);
        };
        let text = read_text(&path, MOST_BYTES)?;
        let numbers = text.split_whitespace().map(|word| word.replace(',', ".").parse());
        match numbers.collect::<Result<Vec<f64>, _>>().as_deref() {
            Ok(&[x_per_col, y_per_col, x_per_row, y_per_row, x, y]) => {
                self.guesses.push(format!("it is placed by {}", path.display()));
                Ok(Some([x, x_per_col, x_per_row, y, y_per_col, y_per_row]))
            }
            _ => Err(Error::invalid("a world file must hold six numbers")
                .in_file(path)
                .with_mend("mend it or move it away")),
        }
    }

    /// Adds the files that were read, and what was noticed in them, to `layer`.
    pub(in crate::read) fn report_to(self, layer: &mut Layer) {
        layer.files.extend(self.files);
        layer.guesses.extend(self.guesses.into_iter().map(Into::into));
        layer.warnings.extend(self.warnings);
    }

    /// The first file that exists among those that `name` makes of `extensions`, in either case.
    fn find(&mut self, extensions: &[&str], name: fn(&Path, &str) -> PathBuf) -> Option<PathBuf> {
        let raster = self.raster?;
        let spellings =
            extensions.iter().flat_map(|lower| [lower.to_string(), lower.to_uppercase()]);
        let mut paths = spellings.map(|extension| name(raster, &extension));
        let path = paths.find(|path| path != raster && path.is_file())?;
        self.files.push(path.clone());
        Some(path)
    }
}

fn read_text(path: &Path, most_bytes: u64) -> Result<String, Error> {
    let read = || {
        if path.metadata()?.len() > most_bytes {
            return Err(Error::invalid("the file is too long to describe the raster beside it")
                .with_mend("move it away"));
        }
        let monitor = Monitor::default();
        Input::open(path, &monitor)?.parse_text(|text| Ok(text.as_str().to_owned()))
    };
    read().map_err(|error| error.in_file(path))
}
