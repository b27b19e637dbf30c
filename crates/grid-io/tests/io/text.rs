//! Delimited text, character grids and JSON.

use grid_core::internal::testing::{Dice, config, on_every_backend};
use grid_core::{Cell, Grid};
use grid_io::{Format, Map, RasterWriter, Reader};
use proptest::prelude::*;

use crate::support::{assert_refused, assert_warns, file, picture, read, shown, write_and_read};

#[track_caller]
fn assert_reads(name: &str, cases: &[(&str, &str)]) {
    for (content, expected) in cases {
        let found = read(name, content)
            .map(|layer| shown(layer.values()))
            .map_err(|error| error.to_string());
        assert_eq!(found.as_deref(), Ok(*expected), "{content:?}");
    }
}

#[test]
fn titles_headers_and_labels_are_skipped_with_a_warning() {
    for content in [
        "Depot, east wing\n5,6\n7,8",
        "Map 3\nExported,2031,by,me\n\n5,6\n7,8",
        "# 12 by 12\n5 6\n# a note\n7 8",
        "#####\n5,6\n7,8",
        "a;b\n5;6\n7;8",
        "#TODO!,\n5,6\n7,8",
        "### ###\n5,6\n7,8",
        "C,D\n5,6\n7,8",
        "north,5,6\nsouth,7,8",
        "place,a,b\n\"Ely, Cambs\",5,6\nD,7,8",
        ",0,1\n0,5,6\n1,7,8",
        "\t1\t2\n1\t5\t6\n2\t7\t8",
        "id,0,1\n0,5,6\n1,7,8",
        ",x,y\n10,5,6\n20,7,8",
        "\"V1\" \"V2\"\n\"1\" 5 6\n\"2\" 7 8",
        "   0  1\n0  5  6\n1  7  8",
        "| a | b |\n|---|---|\n| 5 | 6 |\n| 7 | 8 |",
        "Level one\n56\n78",
        "# the cellar\n56\n78",
    ] {
        assert_reads("map.txt", &[(content, "5 6/7 8")]);
        assert_warns(read("map.txt", content).unwrap().warnings(), "skipped");
    }
}

#[test]
fn a_title_one_word_short_of_a_row_is_no_header_of_an_index() {
    assert_reads(
        "map.txt",
        &[
            ("Level one\n0 0 1\n1 0 0", "0 0 1/1 0 0"),
            ("Depot, east wing\n1,5,6\n2,7,8\n3,0,0", "1 5 6/2 7 8/3 0 0"),
            ("V1 V2\n1 5 6\n2 7 8\n3 0 0", "5 6/7 8/0 0"),
        ],
    );
}

#[test]
fn a_row_with_a_slip_is_never_skipped() {
    for (content, naming) in [
        ("0,O,0\n0,0,0", &["line 1, cell (0, 1)", "\"O\"", "`skip_rows(1)"][..]),
        ("x,0,0\n0,0,0\n0,0,0", &["\"x\""]),
        ("0,0\n0,oops\n0,0", &["line 2, cell (1, 1)", "oops"]),
        ("1,2\n#DIV/0!,3", &["#DIV/0!"]),
        ("1,2\r\n\r\n3,4\r5\n", &["line 4"]),
        ("1,2\n3,4,\n5,6", &["line 2"]),
        ("2 3\n1 1 1\n1 1 1", &["`skip_rows(1)"]),
        ("1,2\n,\n3,4", &["cell (1, 0)", "`empty"]),
        ("1,2\n3,1e999", &["1e999"]),
        ("1,2\n3,4\nTotal,6", &["Total"]),
        ("..x.\n....\n....", &["cell (0, 2)", "\"x\""]),
        ("XXXX\n....\n....", &["\"X\""]),
        ("####\n#.x#\n####", &["cell (1, 2)"]),
        ("#####\n#S  #\n#  #\n#####", &["line 3", "as many characters"]),
        ("#####\n#S  #\n# x #\n#####", &["cell (2, 2)", "`legend"]),
        ("1 2 3\n10 20", &["line 2"]),
        ("10 0\n25.0", &["line"]),
        ("abc\ndef", &["\"a\"", "`legend"]),
        ("a b\nc d", &["`legend"]),
        ("5\n10\n200", &["line 2", ".csv"]),
        ("1,250\t2\n3\t4", &["1,250", "thousands"]),
        ("1.250;2,5\n3;4", &["1.250", "thousands"]),
        ("1,250.5\t2\n3\t4", &["1,250.5", "thousands"]),
        ("only words\n", &[]),
        ("", &["empty"]),
        ("\0\0\0", &["not text"]),
        ("PK\x03\x04", &["zip"]),
    ] {
        assert_refused(read("map.txt", content), naming);
    }
}

#[test]
fn a_row_that_counts_from_0_must_be_declared_a_header_or_data() {
    assert_refused(read("map", "\n0,1,2\n5,6,7"), &["line 2", "`skip_rows(2)", "`skip_rows(1)"]);
    for (rows, expected) in [(2, "5 6 7"), (1, "0 1 2/5 6 7")] {
        let layer = Reader::new().skip_rows(rows).read(file("map", b"\n0,1,2\n5,6,7")).unwrap();
        assert_eq!((shown(layer.values()).as_str(), layer.warnings()), (expected, &[][..]));
    }
    let (folder, grid) = (tempfile::tempdir().unwrap(), Grid::from_rows([[0u8, 1, 2]; 2]).unwrap());
    for name in ["ours.csv", "ours.txt"] {
        let layer = write_and_read(&RasterWriter::new(&grid), &folder.path().join(name));
        assert_eq!(shown(layer.values()), "0 1 2/0 1 2");
    }
}

#[test]
fn a_pasted_k_is_the_budget_of_the_fewest_steps() {
    let open = |text: &str| Map::open(file("pasted", text.as_bytes())).unwrap();
    let map = open("grid = [[0,0,0],[1,1,0]], k = 1");
    assert_eq!((map.health(), map.asks_fewest_steps()), (Some(2), true));
    assert!(!open("grid = [[0,0,0],[1,1,0]], health = 1").asks_fewest_steps());
}

#[test]
fn what_may_be_an_index_is_kept_with_a_warning() {
    assert_warns(read("map", "n,a\n1,5\n2,5\n3,5").unwrap().warnings(), "index");
    assert_warns(read("map", "a,b,c\n1,2,\n3,4,").unwrap().warnings(), "empty column");
    assert_warns(read("map", "L,R\n5,6").unwrap().warnings(), "`skip_rows(1)");
    assert_warns(read("map", "1.250;2\n3;4").unwrap().warnings(), "thousands");
}

#[test]
fn values_have_many_spellings() {
    assert_reads(
        "map.txt",
        &[
            ("TRUE,false\nNA,nan", "1 0/NaN NaN"),
            ("#N/A,1\n−2,+3", "NaN 1/-2 3"),
            ("1,250;2\n3;4", "1.25 2/3 4"),
            ("0,5 1,250\n2 3", "0.5 1.25/2 3"),
            ("\"0,5\",1\n2,3", "0.5 1/2 3"),
            ("inf\t-inf\n", "inf -inf"),
            ("4294967296,1\n\x1A", "4294967296 1"),
            ("```\n1 2\n```\n", "1 2"),
            ("10.0\n25.0\n", "10/25"),
            ("1\n2.5\n", "1/2.5"),
            ("10\t\n25\t\n", "10/25"),
            ("-1\n20\n", "-1/20"),
            ("111\n1.1\n111", "1 1 1/1 0 1/1 1 1"),
            ("10\n25\n", "1 0/2 5"),
            ("><\nv^\n→←\n↓↑\nRL\nDU", "1 2/3 4/1 2/3 4/1 2/3 4"),
            ("L R\nR R\n", "2 1/1 1"),
        ],
    );
    assert_reads("map.txt", &[("#", "0"), ("7", "7")]);
}

#[test]
fn a_csv_file_of_digits_is_one_number_per_line() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("column.CSV");
    std::fs::write(&path, "depth\n10\n25\n").unwrap();
    assert_eq!(shown(Reader::new().read(&path).unwrap().values()), "10/25");
}

#[test]
fn empty_fields_take_the_value_given() {
    for (content, expected) in [
        (",,1,\n1,,,\n,,,1", "9 9 1 9/1 9 9 9/9 9 9 1"),
        (",\n1,2\n,\n", "9 9/1 2/9 9"),
        ("\t\n1\t2\n\t\n", "9 9/1 2/9 9"),
        (",1\n5,6\n", "9 1/5 6"),
        (",,\n,,\n1,,2", "9 9 9/9 9 9/1 9 2"),
    ] {
        let layer = Reader::new().empty(9.0).read(file("map", content)).unwrap();
        assert_eq!(shown(layer.values()), expected, "{content:?}");
    }
}

#[test]
fn obstacles_and_ends_read_the_same_in_every_form() {
    for content in [
        "#.G\nS#2\n",
        "# a note\n# . G\nS # 2\n",
        "#,.,E\nS,#,2\n",
        "['#.G', 'S#2']",
        r##"[["#", ".", "G"], ["S", "#", 2]]"##,
        r##"["# . G", "S # 2"]"##,
    ] {
        let layer = read("map", content).unwrap();
        assert_eq!(shown(layer.values()), "0 0 0/0 0 2", "{content:?}");
        assert_eq!(picture(&layer.obstacles().unwrap()), "#../.#.");
        assert_eq!((layer.start(), layer.goal()), (Some(Cell::new(1, 0)), Some(Cell::new(0, 2))));
    }
    assert_warns(read("map", "S.S").unwrap().warnings(), "2 cells");
}

#[test]
fn a_space_is_a_cell_where_nothing_else_gives_a_rectangle() {
    for (content, obstacles) in [
        ("#####\n#S  #\n# # #\n#####\n", "#####/#...#/#.#.#/#####"),
        ("Level one\n# by me\n ###\r\n    \r\n##     \r\n", ".###/..../##.."),
        ("    \n ## \n# ##", "..../.##./#.##"),
        ("#### \n#S # \n#### \n", "####/#..#/####"),
        ("## # #\n#. # #", "##.#.#/#..#.#"),
        ("['#####', '#S  #', '# # #']", "#####/#...#/#.#.#"),
        ("[['#', ' '], [' ', ' ']]", "#./.."),
        ("# # #\n# . #", "###/#.#"),
        ("  ##\n  .#", "##/.#"),
    ] {
        let layer = read("map", content).unwrap();
        assert_eq!(picture(&layer.obstacles().unwrap()), obstacles, "{content:?}");
    }
    let late = read("map", "#.#\n".repeat(50) + "# #").unwrap();
    assert_eq!((late.shape().rows(), late.warnings()), (51, &[][..]));
    assert_warns(read("map", "##. \n# . ").unwrap().warnings(), "end every line");
    assert_warns(read("map", "# # #\n#   #").unwrap().warnings(), "each space");
    assert_reads("map", &[("111\n1 1", "1 1 1/1 0 1"), ("R1 5 6\nR2 7 8", "5 6/7 8")]);
    assert_refused(read("map", "['10 20', '30 40']"), &["\" \""]);
}

fn with_legend(entries: &[&str]) -> Reader {
    entries.iter().fold(Reader::new(), |reader, entry| reader.legend(entry.parse().unwrap()))
}

#[test]
fn a_legend_holds_in_every_form_and_overrides_the_usual_meanings() {
    let reader = with_legend(&["a..z=1..26", "v=wall", "1=start", "é=goal", "S=-0.5", "==nan"]);
    for content in [
        "1bv\nS=é",
        "1 b v\nS = é",
        "1,b,v\nS,=,é",
        "['1bv', 'S=é']",
        "[[1, 'b', 'v'], ['S', '=', 'é']]",
    ] {
        let layer = reader.read(file("map", content)).unwrap();
        assert_eq!(shown(layer.values()), "0 2 0/-0.5 NaN 0", "{content:?}");
        assert_eq!(picture(&layer.obstacles().unwrap()), "..#/...");
        assert_eq!((layer.start(), layer.goal()), (Some(Cell::new(0, 0)), Some(Cell::new(1, 2))));
    }
    for (entries, content, values) in [
        (&["a..z=26..1"][..], "nan\ninf", "13 26 13/18 13 21"),
        (&["+=1", "-=2", "|=3"], "+-+\n| |", "1 2 1/3 0 3"),
        (&[" =7"], "1 2\n3 4", "1 7 2/3 7 4"),
        (&[",=7", "\"=8"], "\",1\n1,\"", "8 7 1/1 7 8"),
    ] {
        let layer = with_legend(entries).read(file("map", content)).unwrap();
        assert_eq!(shown(layer.values()), values, "{content:?}");
    }
    for entry in ["a", "=1", "ab=1", "z..a=1", "a=door", "a..z=1..25", "a=1..2", "a="] {
        assert!(entry.parse::<grid_io::Legend>().is_err(), "{entry}");
    }
    assert_refused(reader.read(file("map", b"P2 1 1 9 1")), &["`legend"]);
}

#[test]
fn a_header_or_a_label_may_hold_a_line_break() {
    assert_reads(
        "map",
        &[
            (",\"Depth\n1\",\"Depth\r\n2\"\r\n0,5,6\r\n1,7,8", "5 6/7 8"),
            ("\"North,\n1,2\",5,6\n\"South\nend\",7,8", "5 6/7 8"),
            ("\"Unclosed title\n\"5\",\"6\"\n\"7\",\"8\"", "5 6/7 8"),
        ],
    );
    let long = read("map", "\"a\nlabel\",5,6\n".repeat(60_000)).unwrap();
    assert_eq!((long.shape().rows(), long.shape().cols()), (60_000, 2));
}

#[test]
fn pasted_arrays_are_read() {
    for content in [
        "Input: grid = [[0,1],[2,3]], health = 2\nOutput: true\nExplanation: it's at [1,1].",
        r#"{"name": "a]", "meta": {"health": 9}, "start": [0, 0], "Health": 2, "grid": [[0, 1], [2, 3]]}"#,
        "heights = [[0, 1], # top\n [2, 3],], entrance = [0, 1], health = 2.0",
    ] {
        let layer = read("map", content).unwrap();
        let map = Map::builder(layer).build().unwrap();
        assert_eq!((shown(map.values()).as_str(), map.health()), ("0 1/2 3", Some(2)));
        assert_eq!((map.format(), map.warnings()), (Format::Json, &[][..]));
    }
    for content in [
        "[0, 1]\n[2, 3]",
        "[0, 1],\n[2, 3],\n",
        "['0', '1']\n['2', '3']",
        "[[0. 1.]\n [2. 3.]]",
        "array([[0, 1],\n       [2, 3]], dtype=uint8)",
        "grid = np.array([(0, 1), (2, 3)])",
        "int[][] grid = {{0, 1}, {2, 3}};",
        "```json\n// two rows\n[[false, true], [\"2\", 3e0]]\n```",
    ] {
        assert_reads("map", &[(content, "0 1/2 3")]);
    }
    assert_reads(
        "map",
        &[("[[null, 1]]", "NaN 1"), ("[1, 2]", "1 2"), (r#"["\u2192\u2193"]"#, "1 3")],
    );
    assert_warns(read("map", r#"{"width": 1, "grid": [0, 1]}"#).unwrap().warnings(), "flat");
    assert_warns(read("map", "[[0, 1]]\n2").unwrap().warnings(), "line 2");
}

#[test]
fn a_broken_array_is_refused() {
    for (content, naming) in [
        ("[[]]", "empty"),
        ("[[1, 2],\n [3]]", "line 2"),
        ("[[1, 2], [3,", "cut short"),
        ("{\"grid\": [[1]]", "cut short"),
        ("[[1,, 2]]", "\",\""),
        ("[[1,5 2,5]]", "\"2\""),
        ("[[1 2], 3]", "not a row"),
        ("[[[[1]]]]", "too deep"),
        ("[[1 ... 2]]", "numpy.save"),
        ("[[1, \"x\"]]", "cell (0, 1)"),
        ("[[1]]\n[[2]]", "second grid"),
        ("[1, 2]\n3, 4", "not a row"),
        ("{\"rows\": 2}", "no array"),
        ("grid = [[1]], health = 1.5", "health"),
        (&"[".repeat(200_000), "never closed"),
    ] {
        assert_refused(read("map", content), &[naming]);
    }
}

#[test]
fn text_takes_the_narrowest_type() {
    for (content, name) in [
        ("0,255.0", "u8"),
        ("-1,127", "i8"),
        ("0,65535", "u16"),
        ("-1,128", "i16"),
        ("-1,32768", "i32"),
        ("0,2147483648", "f64"),
        ("0,0.5", "f64"),
    ] {
        assert_eq!(read("map", content).unwrap().values().type_name(), name);
    }
}

#[test]
fn a_file_of_many_blocks_is_the_same_on_any_threads() {
    let field = |index: usize| match index % 9973 {
        0 => "#".into(),
        _ => (index / 3).to_string(),
    };
    let rows =
        (0..1500).map(|row| Vec::from_iter((0..101).map(|col| field(row * 101 + col))).join(","));
    let content = Vec::from_iter(rows).join("\r\n");
    let (values, obstacles) = on_every_backend(|| {
        let layer = read("map", &content).unwrap();
        (layer.values().clone(), layer.obstacles().unwrap())
    });
    for (index, cell) in values.shape().cells().enumerate() {
        assert_eq!(obstacles.contains(cell), field(index) == "#");
        assert_eq!(values.get(cell), Some(field(index).parse().unwrap_or(0.0)));
    }
    let slips = content.replace(",40400,", ",x,").replace(",50000,", ",y,");
    assert_refused(read("map", slips), &["line 1201, cell (1200, 1)"]);
}

fn encoded(dice: &mut Dice, text: &str) -> Vec<u8> {
    let units = || "\u{FEFF}".encode_utf16().chain(text.encode_utf16());
    match dice.below(5) {
        0 => units().flat_map(u16::to_le_bytes).collect(),
        1 => units().flat_map(u16::to_be_bytes).collect(),
        2 => format!("\u{FEFF}{text}").into(),
        3 => text.chars().map(|latin| latin as u8).collect(),
        _ => text.into(),
    }
}

fn delimited(dice: &mut Dice, rows: &[Vec<String>]) -> String {
    let separator = dice.pick(&[",", ", ", ";", "\t", "|", " ", "   "]);
    let is_spaces = separator.starts_with(' ');
    let quote = dice.pick(&["", "", "\""]);
    let tail = if !is_spaces && dice.chance(0.2) { separator } else { "" };
    let point = if separator == ";" { dice.pick(&[".", ","]) } else { "." };
    let line = |fields: Vec<String>| {
        let fields =
            fields.iter().map(|field| format!("{quote}{}{quote}", field.replace('.', point)));
        Vec::from_iter(fields).join(separator) + tail
    };
    let names = (0..rows[0].len()).map(|col| format!("V{col}"));
    let mut lines = Vec::from_iter(
        dice.pick(&[None, Some("Dépôt, première salle"), Some("# 3 notes")]).map(String::from),
    );
    let has_index = !is_spaces && dice.chance(0.3);
    if has_index || dice.chance(0.3) {
        lines.push(line(has_index.then(String::new).into_iter().chain(names).collect()));
    }
    for (index, row) in rows.iter().enumerate() {
        lines.push(line(
            has_index.then(|| index.to_string()).into_iter().chain(row.clone()).collect(),
        ));
        lines.extend(dice.chance(0.05).then(String::new));
    }
    lines.extend(dice.chance(0.2).then(|| separator.repeat(rows[0].len())));
    lines.join(dice.pick(&["\n", "\r\n", "\r"])) + dice.pick(&["", "\n"])
}

fn nested(dice: &mut Dice, rows: &[Vec<String>]) -> String {
    let (comma, gap) = dice.pick(&[(",", ","), (", ", ",\n  "), (" ", "\n ")]);
    let tail = dice.pick(&["", comma]);
    let inner = Vec::from_iter(
        rows.iter()
            .map(|row| format!("[{}{}]", row.join(comma), if comma == " " { "" } else { tail })),
    )
    .join(gap);
    let (before, after) =
        dice.pick(&[("[", "]"), ("", ""), ("{\"grid\": [", "]}"), ("Input: grid = [", "], k = 1")]);
    format!("{before}{inner}{after}")
}

proptest! {
    #![proptest_config(config(3000))]

    #[test]
    fn any_grid_in_any_spelling_reads_back(seed: u64) {
        let mut dice = Dice(seed);
        let (rows, cols, kind) = (dice.pick(&[1, 2, 3, 7, 40]), dice.pick(&[2, 3, 4, 9, 70]), dice.below(4));
        let grid = Vec::from_iter((0..rows).map(|_| Vec::from_iter((0..cols).map(|_| match kind {
            0 => dice.below(2) as f64,
            1 => dice.below(10) as f64,
            2 => dice.below(200_000) as f64 - 999.0,
            _ if dice.chance(0.05) => f64::NAN,
            _ => (dice.unit() - 0.3) * 10f64.powi(dice.below(30) as i32 - 15),
        }))));
        let spelled = |spell: fn(&f64) -> String| Vec::from_iter(grid.iter().map(|row| Vec::from_iter(row.iter().map(spell))));
        let plain = spelled(|value| value.to_string());
        let fields = spelled(dice.pick::<fn(&f64) -> String>(&[|value| value.to_string(), |value| format!("{value:?}"), |value| format!("{value:.18e}")]));
        let text = match dice.below(4) {
            0 if kind < 2 => Vec::from_iter(plain.iter().map(|row| row.concat())).join("\n"),
            1 => nested(&mut dice, &fields),
            _ => delimited(&mut dice, &fields),
        };
        let found = read("map", encoded(&mut dice, &text)).map(|layer| shown(layer.values())).map_err(|error| error.to_string());
        prop_assert_eq!(found, Ok(Vec::from_iter(plain.iter().map(|row| row.join(" "))).join("/")), "{:?}", text);
    }
}
