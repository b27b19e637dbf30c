//! Slopes, the ellipsoid, and parts of rasters.

use serde_json::{Value, json};

use crate::shell::Shell;

fn assert_near(got: &Value, want: f64, relative: f64) {
    assert!((got.as_f64().unwrap() / want - 1.0).abs() < relative, "{got} is not {want}");
}

fn write_raster(shell: &Shell, [x, y, size]: [f64; 3], rows: &[&str]) {
    let (cols, body) = (rows[0].split(' ').count(), rows.join("\n"));
    let header = format!(
        "ncols {cols}\nnrows {}\nxllcorner {x}\nyllcorner {y}\ncellsize {size}",
        rows.len()
    );
    std::fs::write(shell.path("map.asc"), format!("{header}\n{body}\n")).unwrap();
}

#[test]
fn a_route_over_slopes_has_its_figures_its_relief_and_its_profile() {
    let shell = Shell::new();
    shell.run("echo 0,30,0 > dem.csv; echo 2,2,2 > rates.csv");
    let line =
        "grid cheapest rates.csv --dem dem.csv --cell-size 4 --height-scale 0.1 -o r.png -o r.svg";
    let answer = shell.ask(line, 0);
    let figures = ["cost", "length", "climb", "descent", "steepest"].map(|name| &answer[name]);
    figures
        .iter()
        .zip([20.0, 8.0, 3.0, 3.0, 75.0])
        .for_each(|(got, want)| assert_near(got, want, 1e-9));
    assert!(shell.read("r.svg").contains("height"));
    assert_eq!(shell.ask("grid route dem.csv --max-grade 10", 1)["reason"], "too_steep");
}

#[test]
fn a_walk_in_feet_is_timed_in_metres() {
    let shell = Shell::new();
    write_raster(&shell, [0.0, 0.0, 100.0], &["5 5"]);
    let seconds = |crs| {
        shell.ask(&format!("grid route map.asc --crs EPSG:{crs} --slope-cost grass"), 0)["cost"]
            .take()
    };
    assert_near(&seconds(32632), 72.0, 1e-9);
    assert_near(&seconds(2263), 72.0 * 0.3048, 1e-5);
}

#[test]
fn on_the_ground_a_degree_of_longitude_shrinks_with_the_latitude() {
    let shell = Shell::new();
    write_raster(&shell, [10.0, 59.5, 1.0], &["0 0 1"]);
    let map = "map.asc --crs EPSG:4326 --ground";
    let answer =
        shell.ask(&format!("grid safest {map} --from-lonlat 10.5,60 --to-lonlat 11.5,60"), 0);
    assert_eq!(
        [&answer["ground"], &answer["unit"], &answer["steps"]],
        [&json!(true), &json!("m"), &json!(1)]
    );
    // The geodesic of one degree along the 60th parallel of WGS 84.
    assert_near(&answer["length"], 55_799.5, 1e-4);
    assert_near(&answer["clearance"], 55_799.5, 1e-4);
    shell.ask(&format!("grid field {map} -o f.json"), 0);
    assert_near(
        &serde_json::from_str::<Value>(&shell.read("f.json")).unwrap()[0][1],
        55_799.5,
        1e-4,
    );
}

#[test]
fn bounds_make_a_part_the_map() {
    let shell = Shell::new();
    write_raster(&shell, [-2.0, -2.0, 1.0], &["1 2 3", "4 5 6", "7 8 0"]);
    let part = "map.asc --bounds -1,-2,1,0";
    let answer = shell.ask(&format!("grid info {part} -o part.csv"), 0);
    assert_eq!(
        (&answer["extent"], &*shell.read("part.csv")),
        (&json!([-1, -2, 1, 0]), "5,6\n8,0\n")
    );
}

#[test]
fn a_snapped_end_moves_to_the_nearest_open_cell_or_else_stays() {
    let shell = Shell::new();
    write_raster(&shell, [0.0, 0.0, 10.0], &["1 1 0 0 0", "1 1 0 0 0"]);
    let ask = |ends: &str, status| shell.ask(&format!("grid route map.asc {ends}"), status);
    let answer = ask("--from 0,0 --to-xy 65,5 --snap 20", 0);
    let moved = [&answer["start_moved"], &answer["goal_moved"]];
    assert_eq!((moved, &answer["cells"][0]), ([&json!(20); 2], &json!([0, 2])));
    assert_eq!(ask("--from 0,0 --snap 19", 1)["reason"], "start_blocked");
    assert_eq!(ask("--from 0,2 --snap 20 --min-clearance 15", 0)["start_moved"], 10);

    shell.run(
        "echo name,x,y > p.csv; echo a,15,15 >> p.csv; echo b,55,5 >> p.csv; echo c,900,0 >> p.csv",
    );
    let answer = ask("--from-file p.csv --pairs all --snap 10 --moves 4", 0);
    assert_eq!(answer["costs"][0], json!([0, 30, null]));
    assert!(answer["warnings"].to_string().contains("too far from an open cell"));

    shell.run("echo 0,1,0,4 > q.csv");
    assert_eq!(ask("--queries q.csv --snap 10", 0)["start_moved"], 10);
}

#[test]
fn adjacent_places_are_linked_though_the_links_close_a_ring() {
    let shell = Shell::new();
    write_raster(&shell, [0.0, 0.0, 1.0], &["1 0 0 2", "0 0 0 0", "0 0 0 0", "3 0 0 4"]);
    let line = "grid route map.asc --from-values 1..4 --moves 4 --pairs adjacent";
    let link = |from, to| json!({"from_id": from, "to_id": to, "cost": 3});
    assert_eq!(
        shell.ask(line, 0)["links"],
        json!([link(1, 2), link(1, 3), link(2, 4), link(3, 4)])
    );
}
