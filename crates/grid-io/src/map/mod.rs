//! From layers to a terrain.

mod assemble;
pub(crate) mod builder;
pub(crate) mod built;
pub(crate) mod burn;
pub(crate) mod frame;
mod layers;
pub(crate) mod marker;
mod meaning;
mod measure;
mod numbers;
pub(crate) mod outline;
mod outside;
pub(crate) mod overlay;
pub(crate) mod recipe;
