//! Between cells and coordinates.

use std::f64::consts::FRAC_PI_2;

use grid_io::{Cell, Georeference, Point, Shape};

fn shape() -> Shape {
    Shape::new(400, 300).unwrap()
}

fn north_up(x: f64, y: f64, side: f64) -> Georeference {
    Georeference::gis(shape(), [x, side, 0.0, y, 0.0, -side], None).unwrap()
}

#[test]
fn every_centre_is_in_its_own_cell() {
    let turned = [5e5, 3.0, 2.0, 4e6, 4.0, -1.5];
    for place in [
        Georeference::pixels(shape()),
        Georeference::ros(shape(), Point::new(-12.5, 3.0), 0.05, 0.7).unwrap(),
        Georeference::gis(shape(), turned, None).unwrap(),
    ] {
        let copy = Georeference::gis(shape(), place.transform(), None).unwrap();
        for cell in shape().cells().step_by(37) {
            assert_eq!(place.cell_at(place.centre(cell)), Some(cell));
            assert_eq!(copy.cell_at(place.centre(cell)), Some(cell));
        }
    }
}

#[test]
fn an_edge_typed_in_decimals_belongs_to_the_cell_farther_from_the_origin() {
    let typed = |value: f64| format!("{value:.2}").parse().unwrap();
    let ros = Georeference::ros(shape(), Point::new(-7.0, 0.0), 0.05, 0.0).unwrap();
    let gis = north_up(612_345.1, 9_876_543.2, 0.05);
    for edge in 0..300 {
        let far = edge as f64 * 0.05;
        let point = Point::new(typed(far - 7.0), typed(far));
        assert_eq!(ros.cell_at(point), Some(Cell::new(399 - edge, edge)));
        let point = Point::new(typed(612_345.1 + far), typed(9_876_543.2 - far));
        assert_eq!(gis.cell_at(point), Some(Cell::new(edge, edge)));
    }
    for x in [-7.001, 8.0, f64::NAN, f64::INFINITY, -1e300] {
        assert_eq!(ros.cell_at(Point::new(x, 1.0)), None);
    }
}

#[test]
fn yaw_turns_a_ros_map_about_its_lower_left_corner() {
    let place = Georeference::ros(shape(), Point::new(1.0, 2.0), 0.5, FRAC_PI_2).unwrap();
    assert_eq!(place.extent().to_string(), "x from -199 to 1, y from 2 to 152");
    assert_eq!(place.centre(Cell::new(399, 1)).to_string(), "(0.75, 2.75)");
}

#[test]
fn a_transform_must_be_finite_and_have_area() {
    for transform in [[0.0; 6], [0.0, 1.0, 1.0, 0.0, 1.0, 1.0], [f64::NAN, 1.0, 0.0, 0.0, 0.0, 1.0]]
    {
        assert!(Georeference::gis(shape(), transform, None).is_err());
    }
    assert!(Georeference::ros(shape(), Point::default(), 0.05, f64::NAN).is_err());
}
