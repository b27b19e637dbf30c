use std::time::Instant;

use grid_core::{
    Cell, CellSize, Corners, Error, Grid, Mask, Metric, Monitor, Moves, Shape, Terrain,
};

use crate::{Arrows, Bottleneck, Direction, Ends, Limit, NoRoute, Planner, Walk};

/// A corridor five cells of 0.05 wide, between walls that are hazards.
fn corridor() -> (Planner, Ends) {
    let sides = Mask::from_fn(Shape::new(7, 20).unwrap(), |cell| cell.row % 6 == 0).unwrap();
    let terrain = Terrain::open(sides.shape()).with_cell_size(CellSize::square(0.05).unwrap());
    let planner =
        Planner::new(terrain.with_walls(sides.clone()).unwrap().with_hazards(sides).unwrap());
    (planner, Ends::new(Cell::new(3, 0), Cell::new(3, 19)))
}

#[test]
fn a_floor_admits_a_clearance_that_equals_it_but_for_rounding() {
    let (planner, ends) = corridor();
    assert!(planner.clone().min_clearance(0.15 + 1e-12).route(ends).unwrap().is_ok());
    assert!(planner.min_clearance(0.150001).route(ends).unwrap().is_err());
}

#[test]
fn too_narrow_names_the_widest_radius_that_fits() {
    let (planner, ends) = corridor();
    let outcome = planner.clone().radius(1.0).route(ends).unwrap();
    let Err(NoRoute::TooNarrow { widest_radius: Some(radius), limited_by: Limit::Start, .. }) =
        outcome
    else {
        panic!("{outcome:?}")
    };
    assert!(planner.clone().radius(radius).route(ends).unwrap().is_ok());
    assert!(planner.radius(radius * 1.001).route(ends).unwrap().is_err());
}

#[test]
fn the_cell_suggested_for_a_blocked_end_keeps_the_floor() {
    let (planner, ends) = corridor();
    let from_wall =
        |planner: Planner| planner.route(Ends::new(Cell::new(0, 4), ends.goal)).unwrap();
    let suggests = |row| Err(NoRoute::StartBlocked { nearest_open: Some(Cell::new(row, 4)) });
    assert_eq!(from_wall(planner.clone().min_clearance(0.1)), suggests(2));
    assert_eq!(from_wall(planner.min_clearance(5.0)), suggests(1));
}

#[test]
fn a_bad_setting_is_named() {
    let (planner, ends) = corridor();
    let named = |planner: Planner| match planner.route(ends) {
        Err(Error::BadOption { option, .. }) => option,
        other => panic!("{other:?}"),
    };
    for bad in [-1.0, f64::NAN, f64::INFINITY] {
        assert_eq!(named(planner.clone().min_clearance(bad)), "min_clearance");
        assert_eq!(named(planner.clone().radius(bad)), "radius");
        assert_eq!(named(planner.clone().slack(bad)), "slack");
        assert_eq!(named(planner.clone().grace(bad)), "grace");
        assert_eq!(named(planner.clone().comfort(bad)), "comfort");
    }
    assert_eq!(named(planner.clone().max_cost(f64::NAN)), "max_cost");
    assert_eq!(named(planner.clone().comfort_weight(2.0)), "comfort_weight");
    assert_eq!(named(planner.clone().radius(0.1).metric(Metric::Manhattan)), "radius");
    assert_eq!(named(planner.clone().radius(0.1).corners(Corners::Cut)), "radius");
    assert!(matches!(
        planner.route(Ends::new(&[], &[ends.goal])),
        Err(Error::BadOption { option: "starts", .. })
    ));
    assert!(matches!(
        planner.safest(Ends::new(ends.start, Cell::new(7, 0))),
        Err(Error::Outside { .. })
    ));
}

#[test]
fn every_search_can_be_cancelled() {
    let values = Grid::from_fn(Shape::new(300, 300).unwrap(), |cell| {
        1 + ((cell.row * 7 + cell.col * cell.col) % 4) as u8
    })
    .unwrap();
    let (ends, late) = (Ends::corners(values.shape()), || Monitor::deadline(Instant::now()));
    let open = Terrain::open(values.shape());
    for terrain in [open.clone(), open.with_rates(values.clone()).unwrap()] {
        for moves in [Moves::Four, Moves::Eight, Moves::Sixteen] {
            let planner = Planner::new(terrain.clone()).moves(moves).monitor(late());
            assert_eq!(planner.route(ends), Err(Error::Cancelled));
            assert_eq!(planner.safest(ends), Err(Error::Cancelled));
            assert!(matches!(
                planner.surface(ends.start, Direction::Outbound),
                Err(Error::Cancelled)
            ));
            assert!(planner.monitor(Monitor::default()).route(ends).unwrap().is_ok());
        }
    }
    assert_eq!(Walk::new(&values).monitor(late()).route(ends), Err(Error::Cancelled));
    assert_eq!(Arrows::new(&values).monitor(late()).route(ends), Err(Error::Cancelled));
    assert_eq!(Bottleneck::new(&values).monitor(late()).value(ends), Err(Error::Cancelled));
}
