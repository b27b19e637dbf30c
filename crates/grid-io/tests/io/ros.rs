//! ROS maps.

use grid_core::{Border, Cell, Charge, Metric, Moves};
use grid_io::{Error, Map, Point, Reader, Unit, Unknown};

use crate::support::{assert_refused, assert_warns, picture, png, shown};

const YAML: &str = "image: map.pgm\nresolution: 0.05\norigin: [-1, 2, 0]\nnegate: 0\n\
                    occupied_thresh: 0.6\nfree_thresh: 0.2\n";
/// The shares are 0, 0.2, 0.4, 0.6, about 0.61 and 1.
const IMAGE: &[u8] = b"P2 6 1 255 255 204 153 102 100 0";

fn load(yaml: impl AsRef<[u8]>, image: &[u8], reader: &Reader) -> Result<Map, Error> {
    let folder = tempfile::tempdir().unwrap();
    std::fs::write(folder.path().join("map.pgm"), image).unwrap();
    std::fs::write(folder.path().join("map.yaml"), yaml).unwrap();
    Map::builder(reader.read(folder.path().join("map.yaml"))?).build()
}

fn open(yaml: impl AsRef<[u8]>) -> Result<Map, Error> {
    load(yaml, IMAGE, &Reader::new())
}

#[test]
fn a_ros_map_has_a_robots_defaults() {
    let map = open(YAML).unwrap();
    assert_eq!(
        (map.metric(), map.moves(), map.charge()),
        (Metric::Euclidean, Moves::Eight, Charge::Mean)
    );
    assert_eq!((map.unit(), map.terrain().border()), (Unit::Metres, Border::Hazard));
    assert_eq!(map.terrain().cell_size().width(), 0.05);
    assert_eq!(map.georeference().unwrap().cell_at(Point::new(-0.89, 2.01)), Some(Cell::new(0, 2)));
    assert_eq!((map.files().len(), map.warnings()), (2, &[][..]));
}

#[test]
fn each_mode_has_its_values_and_obstacles() {
    for (yaml, values, obstacles, occupied) in [
        (YAML.to_string(), "0 0 0 100 100 100", "..####", "...###"),
        (YAML.replace("negate: 0", "negate: true"), "100 100 100 0 0 0", "#####.", "###..."),
        (format!("{YAML}mode: Scale"), "0 0 50 100 100 100", "...###", "...###"),
        (format!("{YAML}mode: raw"), "0 0 0 0 100 0", "#####.", "....#."),
    ] {
        let map = open(&yaml).unwrap();
        assert_eq!(
            (shown(map.values()), picture(map.terrain().walls())),
            (values.into(), obstacles.into())
        );
        assert_eq!(map.terrain().hazards(), map.terrain().walls());
        let bold = load(&yaml, IMAGE, &Reader::new().unknown(Unknown::Free)).unwrap();
        assert_eq!(picture(bold.terrain().walls()), occupied);
    }
}

#[test]
fn colour_is_its_luma_with_a_warning_where_the_mean_differs() {
    let of_colours = |pixels: &[u8]| {
        let image = png(2, 1, png::ColorType::Rgb, png::BitDepth::Eight, pixels);
        load(YAML, &image, &Reader::new()).unwrap()
    };
    let differing = of_colours(&[238, 160, 238, 255, 255, 0]);
    assert_eq!(picture(differing.terrain().walls()), "#.");
    assert_warns(differing.warnings(), "Humble");
    let agreeing = of_colours(&[90, 0, 0, 204, 204, 204]);
    assert_eq!(
        (picture(agreeing.terrain().walls()).as_str(), agreeing.warnings()),
        ("#.", &[][..])
    );
}

#[test]
fn what_is_not_opaque_is_unknown_except_in_raw_mode() {
    let image = png(2, 1, png::ColorType::GrayscaleAlpha, png::BitDepth::Eight, &[255, 254, 50, 9]);
    assert_eq!(picture(load(YAML, &image, &Reader::new()).unwrap().terrain().walls()), "##");
    let raw = load(format!("{YAML}mode: raw"), &image, &Reader::new()).unwrap();
    assert_eq!((shown(raw.values()), picture(raw.terrain().walls())), ("0 50".into(), "#.".into()));
}

#[test]
fn a_yaw_that_is_not_a_number_is_0() {
    for yaw in ["nan", "-nan", ".NaN", "-nan(ind)"] {
        let map = open(YAML.replace("2, 0]", &format!("2, {yaw}]"))).unwrap();
        assert_eq!(map.georeference(), open(YAML).unwrap().georeference());
        assert_warns(map.warnings(), "yaw");
    }
    assert_refused(open(YAML.replace("-1,", "nan,")), &["origin"]);
    assert_refused(open(YAML.replace("0.05", "nan")), &["resolution"]);
}

#[test]
fn the_savers_grey_is_unknown_whatever_the_thresholds() {
    let walls = |unknown| {
        picture(
            load(YAML, b"P2 3 1 255 204 205 206", &Reader::new().unknown(unknown))
                .unwrap()
                .terrain()
                .walls(),
        )
    };
    assert_eq!([Unknown::Obstacle, Unknown::Free].map(walls), [".#.", "..."]);
}

#[test]
fn a_yaw_is_warned_of() {
    assert_warns(open(YAML.replace("2, 0]", "2, 1.5]")).unwrap().warnings(), "yaw");
}

#[test]
fn yaml_has_many_spellings() {
    let wide = "\u{FEFF}".encode_utf16().chain(YAML.encode_utf16()).flat_map(u16::to_le_bytes);
    let flow = format!("{{{}}}", YAML.trim().replace('\n', ", "));
    let spellings = [
        format!("---\n# saved\n{}", YAML.replace('\n', " # note\r\n")),
        YAML.replace("[-1, 2, 0]", "\n  - -1\n  - '2'\n  - &zero 0")
            .replace("negate: 0", "Negate: *zero"),
        format!("{YAML}other: {{image: no.pgm, list: [[1]]}}"),
        YAML.replace("[-1", "!!python/tuple [-1"),
        format!("{YAML}note: .nan\nnote: 1e999\n---\n"),
        flow,
    ];
    for yaml in spellings.map(Vec::from).into_iter().chain([wide.collect()]) {
        let (map, clean) = (open(yaml).unwrap(), open(YAML).unwrap());
        assert_eq!((map.terrain(), map.georeference()), (clean.terrain(), clean.georeference()));
    }
}

#[test]
fn bad_yaml_is_refused() {
    let laughs =
        (1..60).map(|at| format!("k{at}: &k{at} [{}]\n", format!("*k{},", at - 1).repeat(9)));
    for (yaml, naming) in [
        (YAML.replace("map.pgm", "absent.pgm"), &["absent.pgm", "map.yaml"][..]),
        (YAML.replace("map.pgm", "map.yaml"), &["not a PNG"]),
        (YAML.replace("0.05", "0"), &["line 2", "resolution"]),
        (YAML.replace("0.6", "65"), &["line 5", "65"]),
        (YAML.replace("0.2", "0.7"), &["free_thresh"]),
        (YAML.replace(", 0]", "]"), &["line 3", "yaw"]),
        (YAML.replace("negate: 0\n", ""), &["negate: 0"]),
        (format!("{YAML}resolution: 1"), &["line 7", "line 2"]),
        (format!("{YAML}mode:"), &["mode is empty"]),
        (format!("{YAML}mode: fuzzy"), &["fuzzy"]),
        (format!("{YAML}deep: {}", "[".repeat(100_000)), &["line 7"]),
        (format!("k0: &k0 ha\n{}image: *k59", String::from_iter(laughs)), &["image"]),
    ] {
        assert_refused(open(yaml), naming);
    }
}
