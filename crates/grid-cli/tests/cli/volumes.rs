//! The questions on a volume, and labels.

use serde_json::json;

use crate::shell::Shell;

/// Two slices, with a wall of rates down the middle column but for one cell.
const VOLUME: &str = "echo '[[[1,9,1],[1,9,1]],[[1,9,1],[1,2,1]]]' > v.json";

#[test]
fn a_route_and_its_files_have_slices() {
    let shell = Shell::new();
    shell.run(VOLUME);
    let answer = shell.ask("grid cheapest v.json --from 1,1,0 --to 0,1,2 -o r.csv -o r.png", 0);
    assert_eq!((&answer["cost"], &answer["moves"]), (&json!(4), &json!(6)));
    assert_eq!(shell.read("r.csv"), "slice,row,col\n1,1,0\n1,1,1\n1,1,2\n0,1,2\n");
    assert!(answer["warnings"][0].as_str().unwrap().contains("colour"));

    let places =
        "grid cheapest v.json --from-values 2 --to 0,0,0 --wall-values 9 --cell-size 1,1,5";
    assert_eq!(shell.ask(places, 0)["cost"], 7);
    assert_eq!(shell.ask("grid cheapest v.json --costs v.json --slice 1", 0)["cost"], 4);
    let snapped = shell.ask("grid route v.json --wall-values 9 --from 1,0,1 --snap 1", 0);
    assert_eq!(snapped["cells"][0], json!([1, 0, 0]));
}

#[test]
fn labels_are_measured_to_each_other() {
    let shell = Shell::new();
    shell.run("echo 0,7,7,7,9,nan > l.csv; grid field l.csv --labels -o f.csv");
    assert_eq!(shell.read("f.csv"), "0,1,2,1,1,0\n");
}

#[test]
fn what_needs_a_flat_map_says_so() {
    let shell = Shell::new();
    shell.run(&format!("{VOLUME}; echo 0,0,0 > flat.csv"));
    for words in [
        "arrows v.json",
        "route v.json --from 0,0",
        "route v.json --from-xy 0,0",
        "route v.json --moves 8",
        "route v.json --moves any",
        "route v.json --max-grade 5",
        "route v.json --bounds 0,0,1,1",
        "route v.json --cell-size 1,2",
        "route v.json --walls flat.csv",
        "route flat.csv --walls v.json",
        "route flat.csv --slice 0",
        "route v.json --walls maps/valley-woods.geojson",
        "cheapest v.json -o r.geojson",
        "field v.json -o f.asc",
    ] {
        let ran = shell.run(&format!("grid {words}"));
        let error = ran.err.lines().last().unwrap_or_default();
        assert!(ran.code == 2 && error.contains("volume"), "{words}: {ran:?}");
    }
}
