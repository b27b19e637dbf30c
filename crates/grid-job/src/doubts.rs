//! Warnings that a map may not have been meant as it was read.

use std::path::Path;

use grid_core::internal::setting;
use grid_core::{Message, message};
use grid_io::{Format, Map};

use crate::Options;
use crate::error::about;

/// Signs that the map was not meant as it was read. `infers_hazards` if its own values mark them.
pub(crate) fn doubts(
    map: &Map,
    name: &Path,
    infers_hazards: bool,
    options: &Options,
) -> impl Iterator<Item = Message> {
    let (yaml, is_image) = (name.with_extension("yaml"), map.format() == Format::Image);
    let is_bare = is_image && options.cell_size.is_none() && yaml.is_file();
    let bare = is_bare.then(|| {
        let yaml = yaml.display();
        message!("it is read as a bare image; for a ROS map's scale and unknowns, give {yaml}")
    });
    let may_mislead = infers_hazards && (is_image || map.format().is_gis());
    let crowded = may_mislead.then(|| all_hazards(map)).flatten();
    bare.into_iter().chain(crowded).map(move |text| about(name, text))
}

/// What to say if every cell that has data is a hazard.
fn all_hazards(map: &Map) -> Option<Message> {
    let (hazards, nodata) = (map.terrain().hazards().count(), map.nodata().count());
    if hazards == 0 || hazards + nodata < map.shape().area() {
        return None;
    }
    let cause = match map.format() {
        Format::Image => "no pixel is open ground",
        _ => "no value is 0",
    };
    Some(match nodata {
        0 => message![
            "{cause}, so every cell is a hazard; name them with ",
            setting("hazard_values")
        ],
        _ => message![
            "its cells are all hazards ({hazards}) or no-data ({nodata}); name the hazards with ",
            setting("hazard_values"),
            ", or if the no-data is open ground, add ",
            setting("nodata").to_text("none"),
        ],
    })
}
