//! Rasters on other grids and in other CRSs, laid on a map.

use grid_core::internal::testing::{Dice, on_every_backend};
use grid_io::{
    Cell, CellSize, CostTable, Crs, Georeference, Grid, Layer, Map, MapBuilder, Mask, PlaceSet,
    Point, Purpose, Shape, Terrain, Values,
};

use crate::places::listed;
use crate::support::{assert_refused, assert_warns, layer_of, picture, shown};
use crate::vectors::{Xy, area_in_square, open_in, placed, zeros};

const PIXELS: [f64; 6] = [0.0, 1.0, 0.0, 0.0, 0.0, 1.0];

/// A layer of random rates with a few holes, and a map that is turned and scaled over most of it.
struct Scene {
    rates: Grid<f64>,
    map: Layer,
    transform: [f64; 6],
}

impl Scene {
    fn new(seed: u64) -> Self {
        let dice = &mut Dice(seed);
        let shape = if seed == 0 { Shape::new(520, 515).unwrap() } else { dice.shape(140) };
        let side = if seed == 0 { 0.3 } else { dice.pick(&[0.07, 0.5, 0.9, 1.0, 1.3, 3.0]) };
        let (sin, cos) = f64::sin_cos(dice.pick(&[0.0, 0.0, 0.03, 0.8, 1.5, 4.0]));
        let mirror = dice.pick(&[1.0, -1.0]);
        let count = (side * shape.rows().max(shape.cols()) as f64) as usize + 2;
        let (across, down) =
            ([side * cos, side * sin], [-side * sin * mirror, side * cos * mirror]);
        let [x, y] = [0, 1].map(|axis| {
            let middle = count as f64 / 2.0 + 0.1 + dice.below(1000) as f64 / 1301.0;
            middle - (across[axis] * shape.cols() as f64 + down[axis] * shape.rows() as f64) / 2.0
        });
        let rate =
            |_| if dice.chance(0.02) { f64::NAN } else { 1.0 + dice.below(800) as f64 / 100.0 };
        let transform = [x, across[0], down[0], y, across[1], down[1]];
        let map = placed(zeros(shape.rows(), shape.cols()), transform, None);
        Self {
            rates: Grid::from_fn(Shape::new(count, count).unwrap(), rate).unwrap(),
            map,
            transform,
        }
    }

    fn laid(
        &self,
        role: fn(MapBuilder, Layer) -> MapBuilder,
        values: impl Into<Values>,
    ) -> Terrain {
        let layer = placed(values, PIXELS, None);
        on_every_backend(|| {
            let map = role(Map::builder(self.map.clone()).purpose(Purpose::Info), layer.clone())
                .build()
                .unwrap();
            assert_eq!(map.notes().len(), 1, "it was not resampled");
            // NaN is not equal to itself, and its text is.
            Shown(
                format!("{:?}", map.terrain().rates().or(map.terrain().heights())),
                map.into_terrain(),
            )
        })
        .1
    }

    fn at(&self, row: f64, col: f64) -> Xy {
        [0, 3].map(|at| {
            self.transform[at] + col * self.transform[at + 1] + row * self.transform[at + 2]
        })
    }

    /// Each of the layer's cells that `cell` overlaps, and the area that they share.
    fn overlaps(&self, Cell { row, col, .. }: Cell) -> Vec<(f64, f64)> {
        let ring = [(0, 0), (0, 1), (1, 1), (1, 0)]
            .map(|(down, across)| self.at((row + down) as f64, (col + across) as f64));
        let span = |axis: usize| {
            let ends = ring.map(|corner| corner[axis]);
            ends.into_iter().fold(f64::MAX, f64::min) as usize
                ..=ends.into_iter().fold(0.0, f64::max) as usize
        };
        let cells = span(1).flat_map(|row| span(0).map(move |col| Cell::new(row, col)));
        let shared = |under: Cell| {
            Some((
                *self.rates.get(under)?,
                area_in_square(&ring, [under.col as f64, under.row as f64]),
            ))
        };
        cells.filter_map(shared).filter(|&(_, area)| area > 1e-14).collect()
    }

    fn under_centre(&self, cell: Cell) -> Option<f64> {
        let [x, y] = self.at(cell.row as f64 + 0.5, cell.col as f64 + 0.5);
        self.rates.get(Cell::new(y as usize, x as usize)).copied().filter(|_| x >= 0.0 && y >= 0.0)
    }
}

#[derive(Debug)]
struct Shown(String, Terrain);

impl PartialEq for Shown {
    fn eq(&self, other: &Self) -> bool {
        self.0 == other.0 && self.1.walls() == other.1.walls()
    }
}

#[test]
fn a_cell_is_marked_if_any_marked_cell_overlaps_it() {
    for seed in 0..60 {
        let scene = Scene::new(seed);
        let is_marked = |rate: f64| rate < if seed % 3 == 1 { 7.0 } else { 1.3 };
        let terrain = scene.laid(
            MapBuilder::walls,
            scene.rates.view().map(|&rate| u8::from(is_marked(rate))).unwrap(),
        );
        for cell in scene.map.shape().cells() {
            let area: f64 = scene
                .overlaps(cell)
                .iter()
                .filter(|(rate, _)| is_marked(*rate))
                .map(|(_, area)| area)
                .sum();
            let found = terrain.walls().contains(cell);
            assert!(
                found == (area > 0.0) || area > 0.0 && area < 1e-4,
                "seed {seed}, {cell}: {area}"
            );
        }
    }
}

#[test]
fn a_rate_is_the_mean_by_area_and_any_wall_makes_a_wall() {
    for seed in 0..60 {
        let scene = Scene::new(seed);
        let terrain = scene.laid(MapBuilder::costs, scene.rates.clone());
        for cell in scene.map.shape().cells() {
            let (overlaps, found) = (scene.overlaps(cell), terrain.rate(cell).unwrap());
            let area = |is_wall| {
                overlaps
                    .iter()
                    .filter(|(rate, _)| rate.is_nan() == is_wall)
                    .map(|(_, area)| area)
                    .sum::<f64>()
            };
            let mean =
                overlaps.iter().map(|(rate, area)| rate.max(0.0) * area).sum::<f64>() / area(false);
            assert_eq!(terrain.walls().contains(cell), found.is_nan());
            if scene.under_centre(cell).is_none() || area(true) > 1e-4 {
                assert!(found.is_nan(), "seed {seed}, {cell}");
            } else if area(true) == 0.0 {
                assert!((found - mean).abs() < 2e-4, "seed {seed}, {cell}: {found} for {mean}");
            }
        }
    }
}

#[test]
fn a_height_is_bilinear_and_the_nearest_in_the_outer_half_cell() {
    for seed in 0..40 {
        let scene = Scene::new(seed);
        let terrain = scene.laid(MapBuilder::dem, scene.rates.clone());
        let last = scene.rates.shape().rows() - 1;
        for cell in scene.map.shape().cells() {
            let [x, y] = scene
                .at(cell.row as f64 + 0.5, cell.col as f64 + 0.5)
                .map(|at| (at - 0.5).clamp(0.0, last as f64));
            let around = [(0, 0), (0, 1), (1, 0), (1, 1)]
                .map(|(down, across)| Cell::new(y as usize + down, x as usize + across));
            let weight =
                |at: Cell| (1.0 - (at.row as f64 - y).abs()) * (1.0 - (at.col as f64 - x).abs());
            let known = Vec::from_iter(
                around.into_iter().filter(|&at| scene.rates.get(at).is_some_and(|it| !it.is_nan())),
            );
            let mean = known.iter().map(|&at| weight(at) * scene.rates[at]).sum::<f64>()
                / known.iter().copied().map(weight).sum::<f64>();
            let is_known = scene.under_centre(cell).is_some_and(|height| !height.is_nan());
            assert_eq!(terrain.walls().contains(cell), !is_known, "seed {seed}, {cell}");
            assert!(
                !is_known || (terrain.heights().unwrap().get(cell).unwrap() - mean).abs() < 1e-9,
                "seed {seed}, {cell}"
            );
        }
    }
}

/// A global layer of cells of 1°, whose values rise with the latitude and wave with the longitude.
fn world(west: f64) -> Layer {
    let value = |cell: Cell| wave(west + cell.col as f64 + 0.5, 89.5 - cell.row as f64);
    placed(
        Grid::from_fn(Shape::new(180, 360).unwrap(), value).unwrap(),
        [west, 1.0, 0.0, 90.0, 0.0, -1.0],
        Crs::from_epsg(4326),
    )
}

fn wave(longitude: f64, latitude: f64) -> f64 {
    200.0 + latitude + 50.0 * longitude.to_radians().sin() * latitude.to_radians().cos()
}

#[test]
fn a_global_layer_is_laid_across_its_edges_and_the_poles() {
    for main in [
        open_in(32631, [150, 300], [0.0, 5e6], 2e3),
        open_in(32660, [150, 300], [5e5, 1e6], 2e3),
        open_in(3413, [201, 201], [-2.01e6, 2.01e6], 2e4),
        open_in(6933, [130, 347], [-1.735e7, 6.5e6], 1e5),
        open_in(4326, [90, 360], [0.0, 45.0], 1.0),
    ] {
        for west in [-180.0, 0.0] {
            let map = Map::builder(main.clone())
                .purpose(Purpose::Info)
                .dem(world(west))
                .costs(world(west))
                .build()
                .unwrap();
            let (place, terrain) = (map.georeference().unwrap(), map.terrain());
            assert!(
                terrain.walls().is_empty(),
                "{:?}: {:?}",
                place.crs().unwrap().epsg(),
                terrain.walls().cells().next()
            );
            let points =
                (-180..180).flat_map(|x| (-80..90).map(move |y| Point::new(x.into(), y.into())));
            let cells = Vec::from_iter(
                points
                    .step_by(3)
                    .filter_map(|point| Some((point, place.cell_at_lonlat(point).ok()?))),
            );
            assert!(cells.len() > 3);
            for (Point { x, y }, cell) in cells {
                let found =
                    [terrain.heights().unwrap().get(cell), terrain.rate(cell)].map(Option::unwrap);
                assert!(
                    found.iter().all(|found| (found - wave(x, y)).abs() < 3.0),
                    "{x}, {y}: {found:?}"
                );
            }
        }
    }
}

#[test]
fn a_chunk_gets_the_values_of_the_whole_from_its_window() {
    let transform = [14.99, 0.0004, 0.0, 45.16, 0.0, -0.0003];
    let dice = &mut Dice(1);
    let rates = Grid::from_fn(Shape::new(400, 400).unwrap(), |_| dice.below(9) as f64).unwrap();
    let shape = Shape::new(300, 300).unwrap();
    let laid = |main, origin, layer| {
        Map::builder(main).chunk(origin, shape).costs(layer).build().unwrap().into_terrain()
    };
    let (main, layer) = (
        open_in(32633, [300, 300], [5e5, 5e6], 30.0),
        placed(rates.clone(), transform, Crs::from_epsg(4326)),
    );
    let window = |rows, cols| {
        main.georeference().unwrap().window_in([rows, cols], layer.georeference().unwrap()).unwrap()
    };
    assert_eq!(window(9000..9009, 0..9), None);
    let [rows, cols] = window(100..170, 100..190).unwrap();
    let whole = laid(main, grid_core::Position::new(0, 0), layer);
    assert!(rows.len() * cols.len() < 70 * 95);
    let part = Grid::from_fn(Shape::new(rows.len(), cols.len()).unwrap(), |cell| {
        rates[Cell::new(rows.start + cell.row, cols.start + cell.col)]
    })
    .unwrap();
    let corner = [
        14.99 + 0.0004 * cols.start as f64,
        0.0004,
        0.0,
        45.16 - 0.0003 * rows.start as f64,
        0.0,
        -0.0003,
    ];
    let found = laid(
        open_in(32633, [70, 90], [503_000.0, 4_997_000.0], 30.0),
        grid_core::Position::new(100, 100),
        placed(part, corner, Crs::from_epsg(4326)),
    );
    let is_same = |cell: Cell| {
        (found.rate(cell).unwrap() - whole.rate(Cell::new(cell.row + 100, cell.col + 100)).unwrap())
            .abs()
            < 1e-8
    };
    assert!(found.shape().cells().all(is_same));
}

/// A row of `text`, whose cells are so wide, from the corner of a map of cells of 1.
fn strip(text: &str, width: f64) -> Layer {
    placed(layer_of(text).into_values(), [0.0, width, 0.0, 0.0, 0.0, 1.0], None).with_name("strip")
}

#[test]
fn classes_are_priced_before_they_are_averaged_and_a_bad_rate_is_never_hidden() {
    let over = |text| Map::builder(strip("000", 1.0)).costs(strip(text, 0.5));
    let table = CostTable::new().rate(1.0, 2.0).rate(9.0, 4.0).wall(5.0);
    let map = over("199915").cost_table(table).build().unwrap();
    assert_eq!(shown(map.terrain().rates().unwrap()), "3 4 NaN");
    assert_refused(over("1,1,9,-2,1,1").build(), &["strip", "`costs_nodata(-2)"]);
    assert_eq!(
        picture(over("1,1,9,-2,1,1").costs_nodata(-2.0).build().unwrap().terrain().walls()),
        ".#."
    );
}

#[test]
fn a_place_has_the_cells_whose_centres_it_holds_or_else_the_one_under_its_first() {
    let places =
        PlaceSet::read(strip("077070400", 1.0 / 3.0), &Map::open(strip("000", 1.0)).unwrap())
            .unwrap();
    assert_eq!((listed(&places).as_str(), places.notes().len()), ("4: 0,2; 7: 0,0 0,1", 1));
}

#[test]
fn systems_that_cannot_be_converted_are_named_unless_they_share_a_datum() {
    let nad27 = || Map::builder(open_in(26717, [2, 3], [5e5, 5e6], 30.0));
    let around = |epsg| open_in(epsg, [30, 30], [-82.0, 46.0], 0.1);
    assert_refused(nad27().dem(around(4326)).build(), &["WGS 84 (EPSG:4326)", "NAD27", "gdalwarp"]);
    assert!(nad27().dem(around(4267)).build().unwrap().terrain().walls().is_empty());
    let utm = |epsg| open_in(epsg, [2, 3], [5e5, 5e6], 30.0);
    assert_refused(Map::builder(utm(32633)).costs(utm(32634)).build(), &["outside the map"]);
    assert_eq!(Map::builder(utm(32633)).costs(utm(25833)).build().unwrap().notes(), []);
}

#[test]
fn heights_are_converted_from_the_unit_that_they_declare() {
    let dem = |crs: &str| placed(Grid::from_rows([[100u8]]).unwrap(), PIXELS, crs.parse().ok());
    let height = |builder: MapBuilder| {
        (builder.build().unwrap().terrain().heights().unwrap().get(Cell::new(0, 0)).unwrap() * 1e4)
            .round()
            / 1e4
    };
    let own = |layer| Map::builder(layer).values_as_heights(true);
    assert_eq!(height(own(dem("26918").with_height_unit("ft"))), 30.48);
    assert_eq!(height(own(dem("26918").with_height_unit("US survey foot"))), 30.4801);
    assert_eq!(height(own(dem("EPSG:26918+6360"))), 30.4801);
    assert_eq!(height(own(dem("2263").with_height_unit("metre"))), 328.0833);
    assert_eq!(height(own(dem("2263"))), 100.0);
    assert_eq!(height(Map::builder(dem("26918")).dem(dem("").with_height_unit("cm"))), 1.0);
    assert_eq!(height(own(dem("EPSG:26918+6360")).raw_heights(true)), 100.0);
    assert_warns(own(dem("").with_height_unit("ft")).build().unwrap().warnings(), "height_scale");
    let esri = format!(
        r#"{},VERTCS["NAVD_1988",UNIT["Foot",0.3048]]"#,
        Crs::from_epsg(26918).unwrap().wkt().unwrap()
    );
    assert_eq!(height(own(dem("")).crs(Crs::from_wkt(&esri).unwrap())), 30.48);
}

#[test]
fn lengths_and_slopes_that_would_be_wrong_are_refused() {
    let over = |transform| Map::builder(placed(zeros(2, 2), transform, None));
    let fine = [7.0, 0.0003, 0.0, 46.0, 0.0, -0.0003];
    assert_refused(over(fine).values_as_heights(true).build(), &["`crs", "`cell_size"]);
    assert!(
        over(fine).build().is_ok()
            && over(fine).values_as_heights(true).cell_size(CellSize::UNIT).build().is_ok()
    );
    let skewed = [0.0, 30.0, 15.0, 0.0, 0.0, -30.0];
    assert_refused(over(skewed).build(), &["right angles"]);
    assert_warns(over(skewed).purpose(Purpose::Info).build().unwrap().warnings(), "right angles");
}

#[test]
fn a_live_array_has_row_0_at_its_origin() {
    let size = CellSize::square(0.5).unwrap();
    let place =
        Georeference::occupancy_grid(Shape::new(3, 2).unwrap(), Point::new(-2.0, 1.0), size, 0.0)
            .unwrap();
    assert_eq!(
        (place.cell_at(Point::new(-1.5, 2.0)), place.unit().to_string().as_str()),
        (Some(Cell::new(2, 1)), "m")
    );
    let upright = Georeference::ros(place.shape(), Point::new(-2.0, 1.0), 0.5, 0.0).unwrap();
    let at = |text, place| layer_of(text).with_georeference(place).unwrap();
    let map =
        Map::builder(at("00\n00\n00", place)).walls(at("10\n00\n00", upright)).build().unwrap();
    assert_eq!(
        map.terrain().walls(),
        &Mask::from_fn(map.shape(), |cell| cell == Cell::new(2, 0)).unwrap()
    );
}
