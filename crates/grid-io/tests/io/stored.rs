//! Layers and features as bytes.

use grid_core::internal::testing::Dice;
use grid_io::{Cell, Crs, Features, Georeference, Layer, Map, PlaceSet, Point, Reader};

use crate::geokeys::in_albers;
use crate::outside::between;
use crate::places::listed;
use crate::support::{assert_refused, cells_of, damaged, file, layer_of, open_map, picture};
use crate::tiff_builder::Tiff;
use crate::vectors::{features, rectangle, wkb};

fn samples() -> Vec<Layer> {
    let ros =
        Georeference::ros(grid_io::Shape::new(1, 3).unwrap(), Point::new(0.1, -7.0), 0.05, 0.3)
            .unwrap();
    vec![
        layer_of("title\nS.#\n7.G"),
        layer_of("grid = [[0,1],[1,0]], k = 1"),
        Reader::new().invert(true).read(file("picture", "P2 3 1 9 0 4 9")).unwrap(),
        layer_of(in_albers(Tiff::new(2, &[1, 2, 3, 4])).bytes())
            .with_nodata(2.0)
            .with_height_unit("ft"),
        layer_of("0.5,-3.4e38,-inf")
            .with_nodata(-3.402e38)
            .with_nodata(f64::NEG_INFINITY)
            .with_georeference(ros)
            .unwrap(),
        between([1, 1], [3, 2]).read(layer_of("0001\n.S#.\n1000")).unwrap(),
    ]
}

#[test]
fn a_stored_layer_makes_the_same_map() {
    for layer in samples() {
        let bytes = layer.to_bytes().unwrap();
        let copy = Layer::from_bytes(&bytes).unwrap();
        assert_eq!(
            (cells_of(&copy), copy.name(), copy.warnings()),
            (cells_of(&layer), layer.name(), layer.warnings())
        );
        assert_eq!(copy.to_bytes().unwrap(), bytes);
        let [ours, theirs] = [copy, layer].map(|layer| Map::open(layer).unwrap());
        let facts = |map: &Map| {
            (
                map.format(),
                map.unit(),
                map.start(),
                map.goal(),
                map.health(),
                map.asks_fewest_steps(),
            )
        };
        assert_eq!(
            (ours.terrain(), ours.georeference(), facts(&ours)),
            (theirs.terrain(), theirs.georeference(), facts(&theirs))
        );
    }
}

#[test]
fn a_stored_part_says_so_if_hazards_past_its_margin_may_matter() {
    let part = between([0, 0], [2, 1]).read(layer_of("0000000001")).unwrap();
    let copy = Layer::from_bytes(&part.to_bytes().unwrap()).unwrap();
    assert_refused(Map::open(copy), &["stored", "`border(open)`"]);
    let near = between([0, 0], [100, 1])
        .read(layer_of(format!("{}1{}", "0".repeat(110), "0".repeat(900))))
        .unwrap();
    let copy = Map::builder(Layer::from_bytes(&near.to_bytes().unwrap()).unwrap());
    let hazards = grid_io::Surroundings { walls: false, open: false, ..Default::default() };
    assert_eq!(copy.surroundings(hazards).build().unwrap().terrain().outside().hazards.len(), 1);
}

/// No release may stop reading these.
#[test]
fn the_first_stored_forms_still_open() {
    let header = r#"{"name":"a.tif","format":"geotiff","dtype":"i2","whole":[1,3],"held":[0,0,1,3],"own":[0,0,1,3],"nodata":["-9"],"nodata_roundings":[],"height_unit":null,"georeference":{"space":"gis","transform":[5.0,30.0,0.0,7.0,0.0,-30.0],"is_from_bottom":false,"cell_size":[30.0,30.0],"crs":{"name":"","epsg":32633,"prj":null,"geokeys":null,"height_unit":null}},"darkness":null,"start":[0,1],"goal":null,"health":null,"warnings":[],"guesses":[],"mask_words":[1,0]}"#;
    let layer = Layer::from_bytes(
        &[header.as_bytes(), b"\n\x01\x01\x00\x00\xF7\xFF\x02\0\0\0\0\0\0\0"].concat(),
    )
    .unwrap();
    assert_eq!(
        (cells_of(&layer), picture(&layer.obstacles().unwrap())),
        (vec![Some(257.0), Some(0.0), None], ".#.".into())
    );
    let place = layer.georeference().unwrap();
    assert_eq!(
        (place.centre(Cell::new(0, 0)), place.crs()),
        (Point::new(20.0, -8.0), Crs::from_epsg(32633).as_ref())
    );

    let (header, square) = (
        r#"{"name":"a.shp","crs":null,"fields":[["id",[[0,"7"]]]]}"#,
        rectangle([0.0, 0.0], [1.0, 1.0]),
    );
    let stored = Features::from_bytes(
        &[header.as_bytes(), b"\n", &(square.len() as u32).to_le_bytes(), &square].concat(),
    );
    assert_eq!(listed(&PlaceSet::read(stored.unwrap(), &open_map(2, 2)).unwrap()), "7: 0,0");
}

#[test]
fn any_damage_gives_a_layer_or_an_error() {
    let dice = &mut Dice(6);
    let shapes =
        features(&[rectangle([0.0, 0.0], [1.0, 1.0]), wkb(2, &[&[[0.0, 0.0], [1.0, 2.0]]])])
            .to_bytes()
            .unwrap();
    let mut refused = 0;
    for bytes in samples().iter().map(|layer| layer.to_bytes().unwrap()) {
        for _ in 0..300 {
            refused +=
                usize::from(Layer::from_bytes(&damaged(&bytes, dice)).and_then(Map::open).is_err());
            refused += usize::from(
                Features::from_bytes(&damaged(&shapes, dice))
                    .and_then(|it| PlaceSet::read(it, &open_map(2, 2)))
                    .is_err(),
            );
        }
    }
    assert!((1000..3600).contains(&refused), "{refused}");
}
