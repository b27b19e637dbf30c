//! What the `serde` feature writes. Users have stored these: add samples, and never change one.

use std::fmt::Debug;

use serde::Serialize;
use serde::de::DeserializeOwned;
use serde_json::{Value, from_str, to_value};

use crate::{
    ArrowRoute, Arrows, Bottleneck, BottleneckRoute, Cell, Ends, Grid, Link, NoRoute, Places,
    Planner, Reached, Route, SafestRoute, Sample, Terrain, Walk, WalkRoute,
};

const CELLS: &str = r#""cells":[{"row":0,"col":0},{"row":0,"col":1}],"length":1.0"#;

/// `sample` must read as `value`, and all of it must still be written. Later fields may be added.
#[track_caller]
fn assert_stored_as<T: Serialize + DeserializeOwned + PartialEq + Debug>(value: T, sample: &str) {
    fn holds(written: &Value, sample: &Value) -> bool {
        match sample.as_object() {
            Some(fields) => fields.iter().all(|(name, field)| holds(&written[name], field)),
            None => written == sample,
        }
    }
    let (sample, written) = (sample.replace("CELLS", CELLS), to_value(&value).unwrap());
    assert_eq!(from_str::<T>(&sample).unwrap(), value);
    assert!(holds(&written, &from_str(&sample).unwrap()), "{written}");
}

fn two_cells<T: Copy + Default>(values: [T; 2]) -> (Grid<T>, Ends) {
    let grid = Grid::from_rows([values]).unwrap();
    let ends = Ends::corners(grid.shape());
    (grid, ends)
}

#[test]
fn the_answers_of_a_planner_keep_their_forms() {
    let (heights, ends) = two_cells([0.0, 0.75]);
    let open = Terrain::open(heights.shape());
    let planner = Planner::new(open.clone());
    assert_stored_as(ends, r#"{"start":{"row":0,"col":0},"goal":{"row":0,"col":1}}"#);
    assert_stored_as::<SafestRoute>(
        planner.safest(ends).unwrap().unwrap(),
        r#"{"route":{CELLS,"cost":1.0,"clearance":"inf","pinch":null,"waypoints":null,"slopes":null,
            "short_by":null},"best_clearance":"inf","limited_by":null}"#,
    );
    let [from, to] = [ends.start, ends.goal].map(|cell| Places::from_cells(&[cell]).unwrap());
    assert_stored_as::<Link>(
        planner.links(&from, &to).unwrap().remove(0),
        r#"{"from":0,"to":0,"route":{CELLS,"cost":1.0}}"#,
    );
    assert_stored_as::<Reached>(
        planner.within(ends.start, 1.0).unwrap().unwrap()[1],
        r#"{"cell":{"row":0,"col":1},"cost":1.0}"#,
    );
    assert_stored_as::<Sample>(
        planner.sample(0.0, 0.5).unwrap(),
        r#"{"clearance":"inf","gradient":[0.0,0.0]}"#,
    );
    assert_stored_as::<Route>(
        planner.moves(crate::Moves::Any).route(ends).unwrap().unwrap(),
        r#"{CELLS,"cost":1.0,"line":[{"row":0.0,"col":0.0},{"row":0.0,"col":1.0}]}"#,
    );
    let hill = open.with_border(crate::Border::Hazard).with_heights(heights).unwrap();
    assert_stored_as::<Route>(
        Planner::new(hill).waypoints(true).route_or_nearest(ends).unwrap().unwrap(),
        r#"{CELLS,"cost":1.25,"clearance":1.0,"pinch":{"row":0,"col":0},"short_by":0.0,
            "waypoints":[{"row":0,"col":0},{"row":0,"col":1}],
            "slopes":{"climb":0.75,"descent":0.0,"steepest":75.0}}"#,
    );
}

#[test]
fn the_reasons_keep_their_forms() {
    let (nearest_open, pinch) = (Some(Cell::new(1, 2)), Cell::new(3, 4));
    assert_stored_as(
        NoRoute::StartBlocked { nearest_open },
        r#"{"start_blocked":{"nearest_open":{"row":1,"col":2}}}"#,
    );
    assert_stored_as(
        NoRoute::GoalBlocked { nearest_open: None },
        r#"{"goal_blocked":{"nearest_open":null}}"#,
    );
    assert_stored_as(
        NoRoute::TooNarrow {
            best_clearance: 1.0,
            floor: 2.0,
            pinch,
            limited_by: crate::Limit::Passage,
            widest_radius: Some(0.25),
        },
        r#"{"too_narrow":{"best_clearance":1.0,"floor":2.0,"pinch":{"row":3,"col":4},
            "limited_by":"passage","widest_radius":0.25}}"#,
    );
    assert_stored_as([crate::Limit::Start, crate::Limit::Goal], r#"["start","goal"]"#);
    assert_stored_as(
        [NoRoute::WalledOff, NoRoute::TooSteep, NoRoute::OverBudget],
        r#"["walled_off","too_steep","over_budget"]"#,
    );
}

#[test]
fn the_answers_of_the_puzzles_keep_their_forms() {
    let (codes, ends) = two_cells([2, 1]);
    assert_stored_as::<WalkRoute>(
        Walk::new(&codes).route(ends).unwrap().unwrap(),
        r#"{CELLS,"damage":3}"#,
    );
    assert_stored_as::<ArrowRoute>(
        Arrows::new(&codes).route(ends).unwrap().unwrap(),
        r#"{CELLS,"edits":[{"cell":{"row":0,"col":0},"old":2,"new":1}]}"#,
    );
    let (depths, ends) = two_cells([f64::NEG_INFINITY, 1.0]);
    assert_stored_as::<BottleneckRoute>(
        Bottleneck::new(&depths).route(ends).unwrap().unwrap(),
        r#"{CELLS,"bottleneck":"-inf","pinch":{"row":0,"col":0}}"#,
    );
}
