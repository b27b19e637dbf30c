//! A robot on a ROS map, which replans on every tick among people who move. Needs only `grid-io` and
//! `grid-paths`.
//!
//! Run it from the repository's root, where `maps/` is.

use std::time::{Duration, Instant};

use grid_io::{Map, Point};
use grid_paths::{Error, Monitor, Moves, Planner};

const TICK: Duration = Duration::from_millis(50);
const CELLS_PER_TICK: usize = 4;

/// Where a tracker would see the people: each paces up and down.
fn people(tick: u32) -> [Point; 2] {
    let sway = (f64::from(tick) / 10.0).sin();
    [Point::new(-3.0, sway), Point::new(2.0 + sway, 0.0)]
}

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let map = Map::open("maps/office.yaml")?;
    let frame = map.georeference().ok_or("the map has no coordinates")?;
    let cell = |x, y| frame.cell_at(Point::new(x, y)).ok_or("the point is off the map");
    let (mut robot, goal) = (cell(-6.0, -3.0)?, cell(6.5, 3.5)?);

    let mut planner =
        Planner::new(map.terrain().clone()).moves(Moves::Eight).radius(0.25).comfort(0.8);
    // The field and comfort are made before there is a deadline.
    planner.prepare_routes()?;
    let mut flow = planner.flow_to([goal])?;

    for tick in 0..500 {
        planner.set_moving(people(tick).into_iter().filter_map(|person| frame.cell_at(person)))?;

        planner.set_monitor(Monitor::deadline(Instant::now() + TICK));
        match flow.route(&planner, robot) {
            Ok(Ok(route)) => robot = route.cells.get(CELLS_PER_TICK).copied().unwrap_or(goal),
            Ok(Err(reason)) => println!("{tick:3}: waiting: {reason}"),
            Err(Error::Cancelled) => println!("{tick:3}: waiting: the plan goes on next tick"),
            Err(error) => return Err(error.into()),
        }

        if tick % 10 == 0 || robot == goal {
            planner.set_monitor(Monitor::default());
            let Point { x, y } = frame.centre(robot);
            let room = planner.sample(robot.row as f64, robot.col as f64)?.clearance;
            println!("{tick:3}: at {x:5.2}, {y:5.2}, with {room:.2} m of room");
        }
        if robot == goal {
            return Ok(());
        }
    }
    Err("the robot never arrived".into())
}
