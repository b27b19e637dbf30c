//! Hazards and walls beyond a map's edge.

use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};

use grid_core::internal::testing::Dice;
use grid_io::{
    Border, Cell, CellSize, Crs, Extent, Grid, Layer, Map, MapBuilder, Monitor, Point, Position,
    Reader, Shape, Surroundings, Values,
};

use crate::support::{file, layer_of, npy};
use crate::vectors::{features, open_in, placed, rectangle, wkb, zeros};

const PIXELS: [f64; 6] = [0.0, 1.0, 0.0, 0.0, 0.0, 1.0];

pub(crate) fn between(min: [usize; 2], max: [usize; 2]) -> Reader {
    let [min, max] = [min, max].map(|[x, y]| Point::new(x as f64, y as f64));
    Reader::new().bounds(Extent::new(min, max).unwrap())
}

/// By each metric, from `cell` to the nearest of `others`, on cells of `size`.
fn nearest(cell: Cell, others: &[Position], size: CellSize) -> [f64; 3] {
    others.iter().fold([f64::INFINITY; 3], |least, other| {
        let across = (other.col - cell.col as i64).abs() as f64 * size.width();
        let down = (other.row - cell.row as i64).abs() as f64 * size.height();
        [
            least[0].min(across + down),
            least[1].min(across * across + down * down),
            least[2].min(across.max(down)),
        ]
    })
}

fn outside_hazards(builder: MapBuilder) -> Vec<Position> {
    builder.build().unwrap().terrain().outside().hazards.clone()
}

#[test]
fn every_cell_has_the_nearest_hazard_of_the_whole_file() {
    for seed in 0..40 {
        let dice = &mut Dice(seed);
        let (side, density) = (dice.pick(&[90, 400, 700]), dice.pick(&[1e-5, 1e-4, 3e-3]));
        let whole =
            Grid::from_fn(Shape::new(side, side).unwrap(), |_| u8::from(dice.chance(density)))
                .unwrap();
        let ([left, top], [cols, rows]) =
            ([(); 2].map(|()| dice.below(side - 40)), [(); 2].map(|()| 1 + dice.below(40)));
        let size = CellSize::new(1.0, dice.pick(&[1.0, 0.2, 3.0])).unwrap();
        let all =
            Vec::from_iter(whole.shape().cells().filter(|&cell| whole[cell] != 0).map(|cell| {
                Position::new(cell.row as i64 - top as i64, cell.col as i64 - left as i64)
            }));
        let (part, bytes) = (
            between([left, top], [left + cols, top + rows]),
            npy("|u1", false, &format!("({side}, {side})"), whole.as_slice()),
        );
        let under = placed(zeros(rows, cols), [left as f64, 1.0, 0.0, top as f64, 0.0, 1.0], None);
        for builder in [
            Map::builder(part.read(file("map", &bytes)).unwrap()),
            Map::builder(part.read(Layer::from(Values::from(whole.clone()))).unwrap()),
            Map::builder(under).hazards(placed(whole.clone(), PIXELS, None)),
        ] {
            let is_final = dice.chance(0.5);
            let terrain = builder
                .cell_size(size)
                .surroundings(Surroundings { is_final, ..Surroundings::default() })
                .build()
                .unwrap()
                .into_terrain();
            let is_inside = |at: &Position| {
                (0..rows as i64).contains(&at.row) && (0..cols as i64).contains(&at.col)
            };
            // Unless the terrain is final, an edit may take its own hazards away.
            let expected =
                Vec::from_iter(all.iter().copied().filter(|at| is_final || !is_inside(at)));
            let found = Vec::from_iter(
                expected
                    .iter()
                    .copied()
                    .filter(is_inside)
                    .chain(terrain.outside().hazards.iter().copied()),
            );
            assert!(terrain.outside().hazards.iter().all(|at| !is_inside(at) && all.contains(at)));
            for cell in terrain.shape().cells() {
                assert_eq!(
                    nearest(cell, &found, size),
                    nearest(cell, &expected, size),
                    "seed {seed}, {cell}"
                );
            }
        }
    }
}

#[test]
fn a_border_that_is_given_leaves_them_out_and_walls_and_open_cells_are_found_too() {
    let part =
        || Map::builder(between([2, 0], [4, 1]).read(layer_of("0,1,1,0,0,nan,0,1")).unwrap());
    let outside = part().build().unwrap().terrain().outside().clone();
    let cols = |cells: &[Position]| Vec::from_iter(cells.iter().map(|at| at.col));
    assert_eq!(
        [cols(&outside.hazards), cols(&outside.walls), cols(&outside.open)],
        [vec![-1, 5], vec![3], vec![-2, 2]]
    );
    assert_eq!(outside_hazards(part().border(Border::Open)), []);
    assert_eq!(outside_hazards(part().wall_values("9".parse().unwrap())), []);
}

#[test]
fn a_far_coast_is_found_with_little_work() {
    let reports = Arc::new(AtomicUsize::new(0));
    let counter = Arc::clone(&reports);
    let monitor = Monitor::new(move |_| {
        counter.fetch_add(1, Ordering::Relaxed);
        std::ops::ControlFlow::Continue(())
    });
    let land = features(&[wkb(3, &[&[[600_000.5, 0.5], [0.5, 600_000.5], [9e6, 9e6]]])]);
    let found = outside_hazards(
        Map::builder(placed(zeros(50, 50), PIXELS, None)).hazards(land).monitor(monitor),
    );
    assert_eq!(
        nearest(Cell::new(0, 0), &found, CellSize::UNIT),
        [599_999.0 + 1.0, 1.8e11, 300_000.0]
    );
    assert!(reports.load(Ordering::Relaxed) < 100_000, "{reports:?}");
}

#[test]
fn a_polygon_round_the_map_is_right_outside_each_edge() {
    let ring = wkb(
        3,
        &[
            &[[-9e3, -9e3], [9e3, -9e3], [9e3, 9e3], [-9e3, 9e3]],
            &[[0.0, 0.0], [3.0, 0.0], [3.0, 3.0], [0.0, 3.0]],
        ],
    );
    let found = outside_hazards(Map::builder(layer_of("000\n000\n000")).hazards(features(&[ring])));
    assert_eq!(
        [(1, 1), (2, 1)].map(|cell| nearest(cell.into(), &found, CellSize::UNIT)[0]),
        [2.0, 1.0]
    );
}

#[test]
fn a_layer_in_another_crs_is_seen_on_the_maps_cells_continued() {
    let town =
        features(&[rectangle([15.5, 45.0], [15.6, 45.3])]).with_crs(Crs::from_epsg(4326).unwrap());
    let marks = Grid::from_fn(Shape::new(1800, 3600).unwrap(), |cell| {
        u8::from(cell.col == 1955 && (447..450).contains(&cell.row))
    })
    .unwrap();
    let world = placed(marks, [-180.0, 0.1, 0.0, 90.0, 0.0, -0.1], Crs::from_epsg(4326));
    let main = || Map::builder(open_in(32633, [20, 20], [5e5, 5e6], 30.0));
    for builder in [main().hazards(town), main().hazards(world)] {
        // Half a degree is 39.3 km there.
        let cells = nearest(Cell::new(0, 0), &outside_hazards(builder), CellSize::UNIT)[1].sqrt();
        assert!((1308.0..1311.0).contains(&cells), "{cells}");
    }
}

#[test]
fn on_the_ground_the_other_side_of_a_global_file_is_near() {
    let marks =
        Grid::from_fn(Shape::new(180, 360).unwrap(), |cell| u8::from(cell == Cell::new(25, 358)))
            .unwrap();
    let world = placed(marks, [-180.0, 1.0, 0.0, 90.0, 0.0, -1.0], Crs::from_epsg(4326));
    let bounds = Extent::new(Point::new(-180.0, 50.0), Point::new(-170.0, 70.0)).unwrap();
    let map = Map::builder(Reader::new().bounds(bounds).read(world).unwrap()).build().unwrap();
    assert!(map.terrain().ground().is_some());
    assert_eq!(map.terrain().outside().hazards, [Position::new(5, -2)]);
}
