//! The maps of the Moving AI benchmarks.

use grid_io::Format;

use crate::support::{picture, read};

pub(crate) const OCTILE: &str = "type octile\r\nheight 2\r\nwidth 3\r\nmap\r\n.@G\r\nTSW\r\n";

#[test]
fn a_moving_ai_map_is_open_only_on_three_marks() {
    let layer = read("map", OCTILE).unwrap();
    assert_eq!((layer.format(), layer.start()), (Format::MovingAi, None));
    assert_eq!(picture(&layer.obstacles().unwrap()), ".#./#.#");
}
