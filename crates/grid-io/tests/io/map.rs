//! From layers to a terrain.

use grid_core::internal::testing::{Dice, config, on_every_backend};
use grid_core::{CellSize, Grid, Mask, Moves, Shape, Values};
use grid_io::{CostTable, Layer, Map, MapBuilder, Obstacles, Purpose, Reader, Unit, ValueList};
use proptest::prelude::*;

use crate::support::{assert_refused, assert_warns, file, picture, read, shown};

const PLAIN: &str = "0,1,2,#,nan";
const IMAGE: &str = "P2 5 1 255 255 1 200 255 255";

fn layer(content: &str) -> Layer {
    read("layer", content).unwrap()
}

fn over(content: &str) -> MapBuilder {
    Map::builder(read("map", content).unwrap())
}

fn list(text: &str) -> ValueList {
    text.parse().unwrap()
}

#[test]
fn walls_and_hazards_follow_from_what_the_values_are_for() {
    let table = || CostTable::new().rate(0.0, 1.0).rate(1.0, 1.0).wall(2.0);
    let greys = || table().rate(200.0, 1.0).rate(255.0, 1.0);
    for (case, (builder, walls, hazards)) in [
        (over(PLAIN), "...##", ".###."),
        (over(PLAIN).obstacles(Obstacles::Wall), "...##", ".##.."),
        (over(PLAIN).purpose(Purpose::Rates), "...##", "...#."),
        (over(PLAIN).purpose(Purpose::Heights), "...##", "...#."),
        (over(PLAIN).purpose(Purpose::Arrows), "...##", "...#."),
        (over(PLAIN).hazard_values(list("2..")), "...##", "..##."),
        (over(PLAIN).hazards(layer("7,nan,0,0,0")), "...##", "#..#."),
        (over(PLAIN).wall_values(list("1")), ".#.##", "...#."),
        (over(PLAIN).walls(layer("#,1,nan,0,0")), "##.##", ".###."),
        (over(PLAIN).cost_table(table()), "..###", "...#."),
        (over(PLAIN).costs(layer("#,nan,1,1,1")), "##.##", ".###."),
        (over(PLAIN).costs(layer("2,1,1,9,9")).cost_table(table()), "#..##", ".###."),
        (over(PLAIN).walls(layer(IMAGE)), ".#.##", ".###."),
        (over(PLAIN).costs(layer(IMAGE)), "...##", ".###."),
        (over(IMAGE), ".#...", ".#..."),
        (over(IMAGE).hazards(layer("10000")), ".#...", "##..."),
        (over(IMAGE).purpose(Purpose::Rates), ".....", "....."),
        (over(IMAGE).purpose(Purpose::Heights), ".....", "....."),
        (over(IMAGE).hazard_values(list("200")), ".....", "..#.."),
        (over(IMAGE).wall_values(list("200")), "..#..", "....."),
        (over(IMAGE).cost_table(greys()), ".....", "....."),
    ]
    .into_iter()
    .enumerate()
    {
        let terrain = builder.build().unwrap().into_terrain();
        assert_eq!(
            [picture(terrain.walls()), picture(terrain.hazards())],
            [walls, hazards],
            "{case}"
        );
    }
}

#[test]
fn no_data_is_a_wall_and_never_a_hazard() {
    let layer = Reader::new().nodata(-9999.0).read(file("map", b"-9999,-1,0")).unwrap();
    let map = Map::builder(layer).hazard_values(list("..-1")).build().unwrap();
    assert_eq!(
        [map.nodata(), map.terrain().walls(), map.terrain().hazards()].map(picture),
        ["#..", "#..", ".#."]
    );
}

#[test]
fn values_are_compared_in_their_own_type() {
    let matched = |values: Values, text| {
        picture(
            Map::builder(values.into())
                .hazard_values(list(text))
                .build()
                .unwrap()
                .terrain()
                .hazards(),
        )
    };
    let bytes = || Values::from(Grid::from_rows([[0u8, 1, 255]]).unwrap());
    assert_eq!(matched(Grid::from_rows([[0.1f32, 0.2]]).unwrap().into(), "0.1"), "#.");
    assert_eq!(matched(bytes(), "-9999,0.5,300.."), "...");
    assert_eq!(matched(bytes(), "0.5..1e9"), ".##");
}

#[test]
fn damage_is_the_values_or_the_named_hazards() {
    let damage = |builder: MapBuilder| {
        let map = builder.purpose(Purpose::Damage).build().unwrap();
        assert_eq!(map.moves(), Moves::Four);
        shown(map.damage())
    };
    assert_eq!(damage(over("035")), "0 3 5");
    assert_eq!(damage(over("035").hazard_values(list("3"))), "0 1 0");
    assert_eq!(damage(over(IMAGE)), "0 0 0 0 0");
    assert_eq!(damage(over(IMAGE).hazards(layer("00001"))), "0 0 0 0 1");
}

#[test]
fn rates_are_the_maps_own_values_and_not_a_copy() {
    let address =
        |values: grid_core::ValuesView<'_>| values.downcast::<u8>().unwrap().row(0).as_ptr();
    let layer = layer("123");
    let before = address(layer.values().view());
    let map = Map::builder(layer).purpose(Purpose::Rates).build().unwrap();
    assert_eq!(
        [address(map.values()), address(map.terrain().rates().unwrap().view())],
        [before; 2]
    );
    assert_warns(over("0#0").purpose(Purpose::Rates).build().unwrap().warnings(), "route");
}

#[test]
fn heights_come_from_a_dem_or_the_maps_own_values() {
    let own = over("5,nan,7").values_as_heights(true).build().unwrap();
    let dem = over("0,0,1").values_as_heights(true).dem(layer("5,nan,7")).build().unwrap();
    for (map, values, hazards) in [(own, "5 NaN 7", "..."), (dem, "0 0 1", "..#")] {
        let terrain = map.terrain();
        assert_eq!([shown(terrain.heights().unwrap()), shown(map.values())], ["5 NaN 7", values]);
        assert_eq!([picture(terrain.walls()), picture(terrain.hazards())], [".#.", hazards]);
    }
    assert_refused(over("1").purpose(Purpose::Rates).values_as_heights(true).build(), &["`dem"]);
    assert_refused(over("0,0").dem(layer("1,inf")).build(), &["layer", "(0, 1)"]);
}

#[test]
fn the_earlier_of_two_ranges_has_the_end_that_they_share() {
    let table = "slope;cost\n0;9\n10..25;3\n0..10;1\n25..;50\n..-0,5;wall";
    let table = || CostTable::read(file("costs", table)).unwrap();
    for (classes, rates) in [
        ("0,1,10,11,25,26,255", "9 1 3 3 3 50 50"),
        ("-0.5,0,0.1,9.9,10,25.5,1e300", "0 9 1 1 3 50 50"),
        ("-70000,5,70000", "0 1 50"),
    ] {
        let map = over(classes).cost_table(table()).build().unwrap();
        assert_eq!(shown(map.terrain().rates().unwrap()), rates);
    }
    assert_refused(over("-0.25,1").cost_table(table()).build(), &["-0.25"]);
    for overlapping in ["0..10,1\n5,2", "0..10,1\n9..,2", "3..4,1\n0..10,1", "0..10,1\n0..10,2"] {
        assert_refused(CostTable::read(file("costs", overlapping)), &["line 1", "line 2"]);
    }
    let given = CostTable::new().range(0.0..=5.0, 1.0).rate(2.0, 1.0);
    assert_refused(over("1").cost_table(given).build(), &["2 overlap 0..5"]);
}

#[test]
fn a_wall_with_no_rate_opens_only_once_it_has_one() {
    let table = || CostTable::new().rate(1.0, 1.0).wall(9.0);
    let door = grid_io::Cell::new(0, 1);
    for builder in [
        over("191").cost_table(table()),
        over("1#1").purpose(Purpose::Rates),
        over("000").costs(layer("191")).costs_nodata(9.0),
        Map::builder(layer("090").with_nodata(9.0)),
    ] {
        let mut terrain = builder.build().unwrap().into_terrain();
        assert!(terrain.set_wall(door, false).is_err());
        terrain.set_rate(door, 3.0).and_then(|()| terrain.set_wall(door, false)).unwrap();
        assert!(terrain.hazards().is_empty());
    }
}

#[test]
fn a_map_that_is_its_own_costs_or_heights_marks_no_hazards() {
    let (file, shared) = (tempfile::NamedTempFile::new().unwrap(), layer("123").shared().unwrap());
    std::fs::write(&file, "123").unwrap();
    let hazards = |builder: MapBuilder| builder.build().unwrap().terrain().hazards().count();
    assert_eq!(hazards(Map::builder(Reader::new().read(&file).unwrap()).dem(&file)), 0);
    assert_eq!(hazards(Map::builder(shared.clone()).costs(shared)), 0);
    assert_eq!(hazards(over("123").costs(layer("123"))), 3);
}

#[test]
fn an_infinite_rate_is_a_wall() {
    let table = CostTable::read(file("costs", b"1,2\n2,inf")).unwrap();
    for builder in [
        over("1,inf").purpose(Purpose::Rates),
        over("0,0").costs(layer("1,inf")),
        over("1,2").cost_table(table),
        over("1,2").cost_table(CostTable::new().rate(1.0, 1.0).rate(2.0, f64::INFINITY)),
    ] {
        assert_eq!(picture(builder.build().unwrap().terrain().walls()), ".#");
    }
    assert_refused(over("1,-inf").purpose(Purpose::Rates).build(), &["-inf"]);
}

#[test]
fn a_cell_size_gives_a_plain_grid_a_unit() {
    let unit = |side| over("0").cell_size(CellSize::square(side).unwrap()).build().unwrap().unit();
    assert_eq!([unit(1.0), unit(2.0)], [Unit::Cells, Unit::MapUnits]);
}

#[test]
fn a_cost_layer_takes_the_place_of_the_maps_own_rates() {
    let map = over("3,4").costs(layer("7,8")).purpose(Purpose::Rates).build().unwrap();
    assert_eq!(map.terrain().rate(grid_io::Cell::new(0, 1)), Some(8.0));
    assert!(map.terrain().hazards().is_empty());
}

#[test]
fn what_makes_no_terrain_names_its_file_and_its_mend() {
    let inverted = Reader::new().invert(true).read(file("map", IMAGE)).unwrap();
    for (builder, naming) in [
        (over("1,-9999").purpose(Purpose::Rates), &["map", "(0, 1)", "`nodata(-9999)"][..]),
        (over("00").costs(layer("1,-1")), &["layer", "`costs_nodata(-1)"]),
        (over("00").walls(layer("0\n0")), &["layer", "2×1", "transpose"]),
        (
            over("1,86,7,86").cost_table(CostTable::new().rate(1.0, 5.0)),
            &["(0, 1)", "classes 7, 86"],
        ),
        (Map::builder(inverted).purpose(Purpose::Rates), &["`invert"]),
    ] {
        assert_refused(builder.build(), naming);
    }
    assert_warns(over("12").hazard_values(list("3..")).build().unwrap().warnings(), "3..");
}

proptest! {
    #![proptest_config(config(40))]

    #[test]
    fn a_cost_table_is_a_look_up_of_each_cell(seed: u64) {
        let mut dice = Dice(seed);
        let shape = if dice.chance(0.05) { Shape::new(600, 901).unwrap() } else { dice.shape(130) };
        let classes = Grid::from_fn(shape, |_| dice.below(9) as i16 - 3).unwrap();
        let scale = dice.pick(&[1.0, 300.0, 0.5, 0.1]);
        let rate = |class: i16| if class == 0 { 0.0 } else { f64::from(class + 3) * scale };
        let table = (-3..6).fold(CostTable::new(), |table, class| table.rate(class.into(), rate(class))).wall(0.0);
        let values: Values = match dice.chance(0.5) {
            true => classes.clone().into(),
            false => classes.view().map(|&class| f32::from(class)).unwrap().into(),
        };
        let builder = || Map::builder(values.clone().into()).cost_table(table.clone());
        let terrain = on_every_backend(|| builder().build().unwrap().into_terrain());
        prop_assert_eq!(terrain.walls(), &Mask::from_fn(shape, |cell| classes[cell] == 0).unwrap());
        let due = |cell: grid_core::Cell| (classes[cell] != 0).then(|| rate(classes[cell]));
        prop_assert!(shape.cells().all(|cell| terrain.rate(cell).filter(|rate| !rate.is_nan()) == due(cell)));
    }
}
