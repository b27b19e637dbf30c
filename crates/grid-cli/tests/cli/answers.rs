//! The JSON answers, the files and the exit codes.

use serde_json::{Value, json};

use crate::shell::Shell;

const OFFICE: &str = "maps/office.yaml --from-xy -6,-3 --to-xy 6.5,3.5";

fn count(list: &Value) -> usize {
    list.as_array().unwrap().len()
}

#[test]
fn the_bare_optimum_is_that_of_the_full_answer() {
    let shell = Shell::new();
    for (command, field) in [
        ("safest", "best_clearance"),
        ("cheapest", "cost"),
        ("walk", "damage"),
        ("arrows", "changes"),
        ("bottleneck", "bottleneck"),
    ] {
        let line = format!("echo '[[2,1,4],[3,4,1],[1,2,3]]' | grid {command} -");
        let (full, bare) = (shell.ask(&line, 0), shell.ask(&format!("{line} --value-only"), 0));
        assert!(full[field].is_number() && full[field] == bare[field], "{full} {bare}");
        assert_eq!(full["steps"], count(&full["cells"]) - 1);
        assert!(bare.get("cells").is_none() && bare["timings"]["solve"].is_f64());
    }
}

#[test]
fn each_file_holds_the_route_that_was_given() {
    let shell = Shell::new();
    let files = "-o r.csv -o r.json -o r.geojson -o r.png";
    let answer = shell.ask(&format!("grid route {OFFICE} --radius 0.25 --waypoints {files}"), 0);
    assert!(answer["clearance"].as_f64().unwrap() > 0.25);
    assert_eq!(answer["points"][0], json!([-5.975, -2.975]));
    assert_eq!(count(&answer["points"]), count(&answer["waypoints"]));
    assert_eq!(serde_json::from_str::<Value>(&shell.read("r.json")).unwrap(), answer);
    assert_eq!(shell.read("r.csv").lines().count(), 1 + count(&answer["waypoints"]));
    let line = &serde_json::from_str::<Value>(&shell.read("r.geojson")).unwrap()["features"][0];
    assert_eq!(line["geometry"]["coordinates"], answer["points"]);
    assert_eq!(line["properties"]["steps"], answer["steps"]);
    assert!(std::fs::read(shell.path("r.png")).unwrap().starts_with(b"\x89PNG"));
}

#[test]
fn a_gap_that_is_too_narrow_is_drawn_and_its_hint_works() {
    let shell = Shell::new();
    let answer = shell.ask(&format!("grid route {OFFICE} --radius 0.9 -o r.png -o r.csv"), 1);
    assert_eq!((&answer["reason"], count(&answer["warnings"])), (&json!("too_narrow"), 1));
    assert!(shell.path("r.png").exists() && !shell.path("r.csv").exists());
    let hint = shell.run(&format!("grid route {OFFICE} --radius 0.9")).err;
    shell.ask(
        &format!("grid route {OFFICE} --radius {}", hint.split_whitespace().last().unwrap()),
        0,
    );
}

#[test]
fn the_nearest_open_cell_is_given_as_the_end_was() {
    let shell = Shell::new();
    let hint = shell.run("grid safest maps/office.yaml --from-xy 0,-0.5 --to-xy 6,3").err;
    let option = &hint[hint.find("--from-xy").unwrap()..];
    shell.ask(&format!("grid safest maps/office.yaml --to-xy 6,3 {}", option.trim()), 0);
}

#[test]
fn starts_are_counted_as_given_and_surfaces_outlive_a_lost_goal() {
    let shell = Shell::new();
    let line = "echo '..#.#.' | grid route - --from 0,2 --from 0,3 --from 0,0 --to 0,5 \
                --surface s.csv --allocation a.csv --corridor c.png";
    let answer = shell.ask(line, 1);
    assert_eq!((&answer["reason"], count(&answer["warnings"])), (&json!("walled_off"), 1));
    assert_eq!(shell.read("a.csv"), "2,2,-1,1,-1,-1\n");
    assert_eq!(shell.read("s.csv"), "0.0,1.0,inf,0.0,inf,inf\n");
    assert_eq!(shell.ask("grid route maps/cave.txt --surface s.npy", 0)["status"], "done");
}

#[test]
fn a_cell_of_many_places_goes_to_the_cheapest_and_then_the_first() {
    let shell = Shell::new();
    let places = "id,row,col,cost\\n1,0,0,5\\n2,0,0,0\\n3,0,0,0\\n3,0,1,0\\n4,0,1,0\\n";
    shell.run(&format!("printf '{places}' > p.csv; echo 1,1 > m.csv"));
    shell.ask("grid cheapest m.csv --from-file p.csv --allocation a.csv", 0);
    assert_eq!(shell.read("a.csv"), "2,3\n");
}

#[test]
fn queries_keep_their_order_on_any_number_of_threads() {
    let shell = Shell::new();
    let pairs = (0..700).map(|at| format!("{},{},{},0\n", at % 9, at % 22, at % 7));
    std::fs::write(shell.path("q.csv"), String::from_iter(pairs)).unwrap();
    for command in ["safest", "route"] {
        let run = |threads| {
            shell.run(&format!(
                "grid {command} maps/cave.txt --queries q.csv --json --threads {threads}"
            ))
        };
        let (one, seven) = (run(1), run(7));
        assert_eq!((one.code, one.out.lines().count()), (0, 700));
        assert!(one.out == seven.out && one.out.contains("start_blocked"));
        for (at, line) in one.out.lines().enumerate() {
            assert_eq!(
                serde_json::from_str::<Value>(line).unwrap()["from"],
                json!([at % 9, at % 22])
            );
        }
    }
}

#[test]
fn whole_distances_are_written_as_32_bit_integers() {
    let shell = Shell::new();
    for (options, kind) in [("", "i32"), ("--metric euclidean", "f32"), ("--cell-size 2", "f32")] {
        shell.ask(&format!("grid field maps/cave.txt {options} -o f.npy"), 0);
        assert_eq!(shell.ask("grid info f.npy", 0)["type"], kind);
    }
}

#[test]
fn repaired_arrows_need_no_change_and_keep_their_walls() {
    let shell = Shell::new();
    let answer = shell.ask(r"printf 'S#v\n<<G\n' | grid arrows - --repaired r.csv", 0);
    assert_eq!(answer["edits"][0], json!({"cell": [0, 0], "old": 0, "new": 3}));
    assert_eq!(shell.ask("grid arrows r.csv", 0)["changes"], 0);
    assert_eq!(shell.ask("grid info r.csv", 0)["walls"], 1);
}

#[test]
fn a_front_is_plotted_and_written_with_each_of_its_routes() {
    let shell = Shell::new();
    let answer =
        shell.ask(&format!("grid tradeoff {OFFICE} --spacing 0.2 -o f.svg -o f.geojson"), 0);
    let routes = count(&answer["front"]);
    assert!(routes > 2);
    assert_eq!(shell.read("f.svg").matches("<circle").count(), routes);
    assert_eq!(shell.read("f.geojson").matches("LineString").count(), routes);
}

#[test]
fn every_planner_takes_its_rates_from_costs() {
    let shell = Shell::new();
    shell.run("echo '[[0,0,0]]' > map.json; echo '[[9,2,3]]' > rates.json");
    for command in ["safest", "route", "cheapest", "tradeoff"] {
        let answer = shell.ask(&format!("grid {command} map.json --costs rates.json"), 0);
        let route = answer.get("front").map_or(&answer, |front| &front[0]);
        assert_eq!((&route["cost"], count(&answer["warnings"])), (&json!(5), 0), "{command}");
    }
    assert_eq!(shell.ask("echo '[[7,7,7]]' | grid cheapest - --costs rates.json", 0)["cost"], 5);
    let walled = "printf 'P2 3 1 255 255 0 255 ' | grid cheapest - --costs rates.json";
    assert_eq!(shell.ask(walled, 1)["reason"], "walled_off");
}

#[test]
fn the_no_data_value_that_an_error_suggests_works() {
    let shell = Shell::new();
    let line = "echo '[[1,1,0.1],[1,-3.4028234663852886e38,1]]' | grid walk - --wall-values 0.1";
    let error = shell.run(line).err;
    let value = error.split_once("--nodata ").unwrap().1.split(',').next().unwrap();
    shell.ask(&format!("{line} --nodata {value} --to 0,1"), 0);
}

#[test]
fn a_surface_alone_can_keep_its_answer() {
    let shell = Shell::new();
    let answer = shell.ask("grid route maps/cave.txt --surface s.npy -o a.json", 0);
    assert_eq!(serde_json::from_str::<Value>(&shell.read("a.json")).unwrap(), answer);
}

#[test]
fn equal_steps_cost_the_same_and_keep_their_length() {
    let answer =
        Shell::new().ask("echo '[[2,2],[2,2]]' | grid cheapest - --moves 8 --equal-steps", 0);
    assert_eq!(
        (answer["cost"].as_f64(), answer["length"].as_f64()),
        (Some(2.0), Some(2f64.sqrt()))
    );
}

#[test]
fn a_route_that_stops_short_says_by_how_much() {
    for more in ["", "--value-only", "--to 0,3 --surface s.npy", "--from 0,0 --from 0,1"] {
        let answer =
            Shell::new().ask(&format!("echo '..#.' | grid route - --or-nearest {more}"), 0);
        assert_eq!(answer["short_by"], 2, "{more}");
    }
}

#[test]
fn using_a_palettes_indices_gets_a_warning() {
    let shell = Shell::new();
    // A BMP of two white pixels, whose palette has red too.
    let words = [66, 0, 62, 40, 2, 1, 8 << 16 | 1, 0, 0, 0, 0, 2, 0, 0xff_ff_ff, 0xff_00_00, 0];
    let bytes = [b"BM", words.map(u32::to_le_bytes).as_flattened()].concat();
    std::fs::write(shell.path("map.bmp"), bytes).unwrap();
    let warns = |line| shell.ask(line, 0)["warnings"].to_string().contains("indices");
    assert!(warns("grid cheapest map.bmp") && !warns("grid route map.bmp"));
}
