//! Without the `gis` feature no CRS can be made, so none is ever converted.

use super::system::Crs;
use crate::Point;

pub(crate) enum LonLat {}

impl LonLat {
    pub(crate) fn new(_: &Crs) -> Option<Self> {
        None
    }

    pub(crate) fn on_own_datum(_: &Crs) -> Option<Self> {
        None
    }

    pub(crate) fn pair(_: &Crs, _: &Crs) -> Option<[Self; 2]> {
        None
    }

    pub(crate) fn is_same(&self, _: &Self) -> bool {
        match *self {}
    }

    pub(crate) fn is_identity(&self) -> bool {
        match *self {}
    }

    pub(crate) fn period(&self) -> Option<f64> {
        match *self {}
    }

    pub(crate) fn sides(&self) -> Option<[f64; 2]> {
        match *self {}
    }

    pub(crate) fn unproject(&self, _: Point) -> Option<Point> {
        match *self {}
    }

    pub(crate) fn project(&self, _: Point) -> Option<Point> {
        match *self {}
    }
}
