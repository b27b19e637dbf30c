//! Parts of rasters, and layers of another extent.

use grid_core::internal::testing::{Dice, on_every_backend};
use grid_core::{Cell, Shape};
use grid_io::{Error, Extent, Georeference, Layer, Map, MapBuilder, Point, Reader};

use crate::geokeys::{placed, raster};
use crate::support::{assert_refused, assert_warns, cells_of, file, layer_of, npy, picture, shown};
use crate::tiff_builder::{Tag, Tiff};

fn within(bounds: &str) -> Reader {
    let sides = Vec::from_iter(bounds.split(',').map(|side| side.trim().parse().unwrap()));
    let [min, max] = [0, 2].map(|at| Point::new(sides[at], sides[at + 1]));
    Reader::new().bounds(Extent::new(min, max).unwrap())
}

/// A reader for some rectangle of a grid with no coordinates, and the indices of its cells.
fn any_part(dice: &mut Dice, shape: Shape) -> (Reader, Vec<usize>) {
    let [rows, cols] = [shape.rows(), shape.cols()].map(|count| {
        let first = dice.below(count);
        first..first + 1 + dice.below(count - first)
    });
    let reader = within(&format!("{},{},{},{}", cols.start, rows.start, cols.end, rows.end));
    let cells = rows.flat_map(|row| cols.clone().map(move |col| row * shape.cols() + col));
    (reader, cells.collect())
}

/// In UTM, with cells of 10 m, and its top left corner at `x` and `y`.
fn in_utm(tiff: Tiff, [x, y]: [f64; 2]) -> Vec<u8> {
    placed(tiff, [x + 5.0, y - 5.0], 10.0, &[[1024, 1], [3072, 32633]], &[]).bytes()
}

fn with_file(
    main: Layer,
    role: fn(MapBuilder, std::path::PathBuf) -> MapBuilder,
    bytes: &[u8],
    most: usize,
) -> Result<Map, Error> {
    let folder = tempfile::tempdir().unwrap();
    std::fs::write(folder.path().join("layer"), bytes).unwrap();
    role(Map::builder(main).values_as_numbers(true).max_cells(most), folder.path().join("layer"))
        .build()
}

#[test]
fn any_part_of_any_tiff_is_that_part_of_the_whole() {
    for seed in 0..400 {
        let dice = &mut Dice(seed);
        let shape = dice.shape(70);
        let tiff = Tiff::random(dice, shape);
        let (band, (reader, cells)) = (dice.below(tiff.bands.len()), any_part(dice, shape));
        let layer = reader.band(band + 1).read(file("test", tiff.bytes())).unwrap();
        let whole = tiff.expected(band);
        assert!(cells_of(&layer).into_iter().eq(cells.iter().map(|&at| whole[at])), "seed {seed}");
    }
}

#[test]
fn a_large_part_reads_the_same_on_any_threads() {
    let values = Vec::from_iter((0..640 * 600).map(|index| index % 65_521));
    for (block_rows, tile_cols) in [(640, None), (7, None), (112, Some(128))] {
        let bytes = Tiff { bits: 32, block_rows, tile_cols, ..Tiff::new(640, &values) }.bytes();
        let read = || within("33,45,590,620").read(file("test", &bytes)).unwrap().into_values();
        let part = on_every_backend(read);
        let expected = |cell: Cell| values[(cell.row + 45) * 600 + cell.col + 33] as f64;
        assert_eq!(part.shape(), Shape::new(575, 557).unwrap());
        assert!(part.shape().cells().all(|cell| part.get(cell) == Some(expected(cell))));
    }
}

#[test]
fn any_part_of_an_array_or_of_text_is_that_part_of_the_whole() {
    let (shape, dice) = (Shape::new(5, 7).unwrap(), &mut Dice(1));
    let by_rows = Vec::from_iter((0..35u16).flat_map(u16::to_le_bytes));
    let by_cols = Vec::from_iter((0..35u16).flat_map(|at| (at % 5 * 7 + at / 5).to_be_bytes()));
    let text = shown(layer_of(npy("<u2", false, "(5, 7)", &by_rows)).values()).replace('/', "\n");
    let text = format!("+{text}");
    for bytes in
        [npy("<u2", false, "(5, 7)", &by_rows), npy(">u2", true, "(5, 7)", &by_cols), text.into()]
    {
        for _ in 0..60 {
            let (reader, cells) = any_part(dice, shape);
            let layer = reader.max_cells(cells.len()).read(file("test", &bytes)).unwrap();
            assert!(cells_of(&layer).into_iter().eq(cells.iter().map(|&at| Some(at as f64))));
        }
    }
}

#[test]
fn the_part_is_the_least_rectangle_round_the_centres_in_the_box() {
    let (shape, dice) = (Shape::new(9, 11).unwrap(), &mut Dice(2));
    for _ in 0..500 {
        let [a, b, c, d] = dice.pick(&[
            [2.0, 0.0, 0.0, -2.0],
            [2.0, 0.0, 0.0, 4.0],
            [2.0, 1.0, 1.0, -2.0],
            [0.0, 2.0, 2.0, 0.0],
        ]);
        let matrix =
            Tag::Doubles([[a, b, 0.0, 1.0], [c, d, 0.0, 2.0], [0.0; 4], [0.0; 4]].concat());
        let bytes = Tiff::new(9, &[0; 99]).with(34264, matrix).bytes();
        let [x, y, width, height] = [(); 4].map(|()| dice.below(40) as f64 / 2.0);
        let (min, max) = (Point::new(x, y - 10.0), Point::new(x + width, y + height - 10.0));
        let whole = Georeference::gis(shape, [1.0, a, b, 2.0, c, d], None).unwrap();
        let inside = Vec::from_iter(shape.cells().filter(|&cell| {
            let Point { x, y } = whole.centre(cell);
            (min.x..=max.x).contains(&x) && (min.y..=max.y).contains(&y)
        }));
        let part = Reader::new().bounds(Extent::new(min, max).unwrap()).read(file("test", &bytes));
        if inside.is_empty() {
            assert_refused(part, &["`bounds", "no cell", &whole.extent().to_string()]);
            continue;
        }
        let (cols, part) = (inside.iter().map(|cell| cell.col), part.unwrap());
        let first = Cell::new(inside[0].row, cols.clone().min().unwrap());
        let last = Cell::new(inside[inside.len() - 1].row, cols.max().unwrap());
        let corners = [part.shape().top_left(), part.shape().bottom_right()];
        assert_eq!(
            corners.map(|cell| part.georeference().unwrap().centre(cell)),
            [first, last].map(|cell| whole.centre(cell))
        );
    }
    let matrix = Tag::Doubles([[2.0, 1.0, 0.0, 0.0], [1.0, -2.0, 0.0, 0.0]].concat());
    let endless = Tiff::new(1, &[0]).with(34264, matrix).with(257, Tag::Longs(vec![u32::MAX]));
    assert_refused(within("0,0,1,1").read(file("test", endless.bytes())), &["rotated"]);
    for max in [Point::new(-1.0, 1.0), Point::new(f64::NAN, 1.0)] {
        assert_refused(Extent::new(Point::default(), max), &["XMIN,YMIN,XMAX,YMAX"]);
    }
}

#[test]
fn a_part_of_ten_billion_cells_needs_only_its_own_tile() {
    let side = |value| Tag::Longs(vec![value]);
    // Every other tile lies past the end of the file.
    let mut offsets = vec![u32::MAX; 196 * 196];
    offsets[197] = 16;
    let tiff = Tiff { block_rows: 512, tile_cols: Some(512), ..Tiff::new(1, &[7, 8, 9]) };
    let tiff = (tiff.with(256, side(100_000)).with(257, side(100_000)))
        .with(324, Tag::Longs(offsets))
        .with(325, Tag::Longs(vec![512 * 512; 196 * 196]));
    let part = within("513,512,515,513").read(file("test", tiff.bytes())).unwrap();
    assert_eq!(shown(part.values()), "8 9");
    assert_eq!(
        part.georeference().unwrap().cell_at(Point::new(514.0, 512.0)),
        Some(Cell::new(0, 1))
    );
    assert!(Map::builder(part).border(grid_io::Border::Open).build().is_ok());
    assert_refused(Reader::new().read(file("test", tiff.bytes())), &["`bounds"]);
}

#[test]
fn a_part_keeps_its_mask_its_obstacles_and_its_ends() {
    let alpha = Tiff { bands: vec![vec![1, 2, 3], vec![9, 9, 0]], ..Tiff::new(1, &[0; 3]) };
    let part = within("1,0,3,1").read(file("test", alpha.with(338, Tag::Shorts(vec![2])).bytes()));
    assert_eq!(cells_of(&part.unwrap()), [Some(2.0), None]);
    let part = within("1,0,9,9").read(file("test", b"S.#\n.G.\n")).unwrap();
    assert_eq!(
        (picture(&part.obstacles().unwrap()), part.goal()),
        (".#/..".into(), Some(Cell::new(1, 0)))
    );
    assert_warns(part.warnings(), "outside `bounds`");
}

#[test]
fn a_layer_of_another_extent_is_cropped_and_padded() {
    let main = || raster(32633, [2, 3], [100.0, 200.0], 10.0);
    let at = |corner| in_utm(Tiff::new(3, &[1, 2, 3, 4, 0, 6, 7, 8, 9]), corner);
    for (corner, walls, costs_walls, warning) in [
        ([100.0, 210.0], "#.#/###", ".../...", None),
        ([110.0, 220.0], ".##/...", "#../###", Some("2 of the map's 6")),
        ([90.0, 190.0], ".../##.", "###/..#", Some("2 of the map's 6")),
    ] {
        let in_memory = Map::builder(main()).walls(layer_of(at(corner))).build();
        let from_file = |role| with_file(main(), role, &at(corner), 6);
        let maps = [
            in_memory,
            from_file(MapBuilder::walls),
            from_file(MapBuilder::costs),
            from_file(MapBuilder::dem),
        ];
        for (map, expected) in maps.into_iter().zip([walls, walls, costs_walls, costs_walls]) {
            let map = map.unwrap();
            assert_eq!(picture(map.terrain().walls()), expected, "{corner:?}");
            warning.map_or_else(
                || assert_eq!(map.warnings(), []),
                |words| assert_warns(map.warnings(), words),
            );
        }
    }
    let rates = with_file(main(), MapBuilder::costs, &at([100.0, 210.0]), 99).unwrap();
    assert_eq!(shown(rates.terrain().rates().unwrap()), "4 0 6/7 8 9");
    for role in [MapBuilder::walls, MapBuilder::costs, MapBuilder::dem] {
        assert_refused(
            with_file(main(), role, &at([500.0, 200.0]), 99),
            &["layer", "outside the map"],
        );
    }
    assert!(with_file(main(), MapBuilder::hazards, &at([500.0, 200.0]), 99).is_ok());
    let notes =
        |x| with_file(main(), MapBuilder::walls, &at([x, 210.0]), 99).unwrap().notes().len();
    assert_eq!([100.09, 100.2].map(notes), [0, 1]);
}

#[test]
fn a_layer_with_no_coordinates_has_the_whole_files_shape() {
    let main = || {
        within("110,180,130,190")
            .read(file("map", in_utm(Tiff::new(2, &[0; 6]), [100.0, 200.0])))
            .unwrap()
    };
    let array = npy("|u1", false, "(2, 3)", &[1, 2, 3, 4, 5, 6]);
    for map in [
        with_file(main(), MapBuilder::costs, &array, 2),
        with_file(main(), MapBuilder::costs, b"1,2,3\n4,5,6", 2),
        Map::builder(main()).costs(layer_of(&array)).build(),
    ] {
        assert_eq!(shown(map.unwrap().terrain().rates().unwrap()), "5 6");
    }
    assert_refused(with_file(main(), MapBuilder::costs, b"5,6", 99), &["1×2", "whole file is 2×3"]);
}

#[test]
fn a_part_of_a_ros_map_lies_where_it_lay() {
    let folder = tempfile::tempdir().unwrap();
    let yaml = "image: a.pgm\nresolution: 0.5\norigin: [-1, 2, 0]\nnegate: 0\noccupied_thresh: 0.65\nfree_thresh: 0.196";
    std::fs::write(folder.path().join("a.yaml"), yaml).unwrap();
    std::fs::write(folder.path().join("a.pgm"), "P2 2 3 255 254 0 254 254 254 254").unwrap();
    let part = within("-0.5,2.5,9,9").read(folder.path().join("a.yaml")).unwrap();
    assert_eq!(picture(&part.obstacles().unwrap()), "#/.");
    assert_eq!(part.georeference().unwrap().centre(Cell::new(0, 0)), Point::new(-0.25, 3.25));
}
