//! Lines in any direction, in answers and in files.

use serde_json::{Value, json};

use crate::shell::Shell;

/// Open ground of 31 by 41 cells, with this header, and a wall that a line from corner to corner must pass.
fn write_map(shell: &Shell, header: &str) {
    let cell = |row, col| if col == 20 && row < 25 { "1 " } else { "0 " };
    let rows = (0..31).map(|row| String::from_iter((0..41).map(|col| cell(row, col))) + "\n");
    let text = format!("ncols 41\nnrows 31\n{header}\n{}", String::from_iter(rows));
    std::fs::write(shell.path("map.asc"), text).unwrap();
}

fn positions(shell: &Shell) -> Vec<Value> {
    let file: Value = serde_json::from_str(&shell.read("r.geojson")).unwrap();
    file["features"][0]["geometry"]["coordinates"].as_array().unwrap().clone()
}

#[test]
fn points_and_files_follow_the_line() {
    let shell = Shell::new();
    write_map(&shell, "xllcorner 100\nyllcorner 0\ncellsize 2");
    let answer =
        shell.ask("grid route map.asc --moves any --to 0,40 -o r.csv -o r.geojson -o r.png", 0);
    assert_eq!(answer["moves"], "any");
    assert_eq!(answer["line"], json!([[0, 0], [25, 19], [25, 21], [0, 40]]));
    assert_eq!(
        answer["points"],
        json!([[101.0, 61.0], [139.0, 11.0], [143.0, 11.0], [181.0, 61.0]])
    );
    assert_eq!(
        shell.read("r.csv"),
        "row,col,x,y\n0,0,101,61\n25,19,139,11\n25,21,143,11\n0,40,181,61\n"
    );
    assert_eq!(positions(&shell).len(), 4);

    shell.run("echo 0,0,0,40 > q.csv; grid route map.asc --moves any --queries q.csv -o r.geojson");
    assert_eq!(positions(&shell)[1], json!([139, 11]));
}

#[test]
fn a_long_segment_is_bent_in_longitude_and_latitude() {
    let shell = Shell::new();
    write_map(&shell, "xllcorner 300000\nyllcorner 7000000\ncellsize 10000");
    let answer =
        shell.ask("grid route map.asc --crs EPSG:32632 --moves any --from 30,0 -o r.geojson", 0);
    assert_eq!(answer["line"], json!([[30, 0], [30, 40]]));
    assert!((3..20).contains(&positions(&shell).len()));
}

#[test]
fn what_needs_steps_is_refused_by_name() {
    let shell = Shell::new();
    for (words, named) in [
        ("route - --waypoints", "`line`"),
        ("route - --cut-corners", "--cut-corners"),
        ("cheapest - --charge enter", "--charge enter"),
        ("route - --equal-steps", "--equal-steps"),
        ("route - --max-grade 5", "--max-grade"),
        ("tradeoff -", "--moves 8"),
        ("walk -", "--moves 8"),
        ("bottleneck -", "--moves 8"),
    ] {
        let ran = shell.run(&format!("echo '[[0,0],[0,0]]' | grid {words} --moves any"));
        assert!(
            ran.code == 2 && ran.err.contains("--moves any") && ran.err.contains(named),
            "{ran:?}"
        );
    }
}
