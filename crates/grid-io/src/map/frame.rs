//! The cells of a map, on which its layers and places are laid.

use std::path::{Path, PathBuf};

use grid_core::{Message, Monitor, Shape};

use crate::geo::region::Region;
use crate::raster::window::Window;
use crate::{Georeference, Placement, Warning};

/// The cells of a map, on which its layers and places are laid.
#[derive(Clone, Debug)]
pub(crate) struct Frame {
    pub name: PathBuf,
    pub window: Window,
    /// Its pixels, if it has no other coordinates.
    pub georeference: Georeference,
    /// Which part it is of a larger map, if it is one of many, so that a layer may well miss it.
    pub chunk: Option<Window>,
    /// Whether the map has no cells, so that none is read of its layers.
    pub is_outline: bool,
    pub monitor: Monitor,
}

/// What there is to say of the files of a map.
#[derive(Clone, Debug, Default)]
pub(crate) struct Remarks {
    pub warnings: Vec<Warning>,
    pub notes: Vec<Warning>,
    pub files: Vec<PathBuf>,
}

impl Frame {
    pub(crate) fn shape(&self) -> Shape {
        self.window.shape
    }

    pub(crate) fn region(&self) -> Region {
        Region::of(self.shape())
    }

    pub(crate) fn placement(&self) -> &Placement {
        &self.georeference.placement
    }
}

impl Remarks {
    pub(crate) fn add(&mut self, warnings: &[Warning], files: &[PathBuf]) {
        self.warnings.extend_from_slice(warnings);
        self.files.extend_from_slice(files);
    }

    pub(crate) fn warn(&mut self, file: &Path, message: impl Into<Message>) {
        self.warnings.push(Warning::new(message).in_file(file));
    }
}
