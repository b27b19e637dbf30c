//! A ROS map to waypoints in metres, within a deadline. Needs only `grid-io` and `grid-paths`.
//!
//! Run it from the repository's root, where `maps/` is.

use std::time::{Duration, Instant};

use grid_io::{Map, Point};
use grid_paths::{Ends, Error, Monitor, Moves, Planner};

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let map = Map::open("maps/office.yaml")?;
    let frame = map.georeference().ok_or("the map has no coordinates")?;
    let cell = |x, y| frame.cell_at(Point::new(x, y)).ok_or("the point is off the map");
    let ends = Ends::new(cell(-6.0, -3.0)?, cell(6.5, 3.5)?);

    let planner = Planner::new(map.terrain().clone())
        .moves(Moves::Eight)
        .radius(0.25)
        .comfort(0.8)
        .waypoints(true)
        .monitor(Monitor::deadline(Instant::now() + Duration::from_millis(200)));

    match planner.route(ends) {
        Ok(Ok(route)) => {
            for waypoint in route.waypoints.into_iter().flatten() {
                let Point { x, y } = frame.centre(waypoint);
                println!("{x:6.2} {y:6.2}");
            }
        }
        Ok(Err(reason)) => println!("stay here: {reason}"),
        Err(Error::Cancelled) => println!("keep the last plan: this one took too long"),
        Err(error) => return Err(error.into()),
    }
    Ok(())
}
