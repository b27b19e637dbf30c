//! Maps as PNG pictures; the trade-off, and the profile of a route, as SVG plots.

mod axes;
mod background;
mod canvas;
mod colour;
mod contours;
mod frame;
mod labels;
mod layout;
mod legend;
mod map;
mod marks;
mod places;
mod plot;
mod profile;
mod relief;
mod scale;
mod scale_bar;
mod svg;
#[cfg(test)]
mod tests;
mod ticks;
mod views;

pub use map::Picture;
pub use plot::Plot;
pub use profile::Profile;
