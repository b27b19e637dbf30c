//! The layers of a map beside its main one.

use super::burn::Burning;
use super::marker::Marker;
use super::overlay::Overlay;

/// The layers of a map beside its main one.
#[derive(Debug, Default)]
pub(super) struct Layers {
    pub walls: Vec<Marker>,
    pub hazards: Vec<Marker>,
    pub costs: Option<Overlay>,
    pub dem: Option<Overlay>,
    pub burns: Vec<Burning>,
}
