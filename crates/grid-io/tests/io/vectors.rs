//! Features in memory: what they cover, in any CRS, and how they are burnt.

use std::ops::ControlFlow;

use grid_core::internal::testing::{Dice, on_every_backend};
use grid_io::{
    Burn, Cause, Cell, CoreError, CostTable, Crs, Features, Georeference, Grid, Layer, Map, Mask,
    Monitor, PlaceSet, Point, Purpose, Shape, Values,
};

use crate::support::{assert_refused, file, layer_of, open_map, picture, shown};

pub(crate) type Xy = [f64; 2];

/// A line (2), or the rings of a polygon (3), as well-known binary.
pub(crate) fn wkb(kind: u8, paths: &[&[Xy]]) -> Vec<u8> {
    let mut bytes = vec![1, kind, 0, 0, 0];
    bytes.extend((paths.len() as u32).to_le_bytes().into_iter().filter(|_| kind == 3));
    for path in paths {
        bytes.extend((path.len() as u32).to_le_bytes());
        bytes.extend(path.as_flattened().iter().flat_map(|number| number.to_le_bytes()));
    }
    bytes
}

pub(crate) fn rectangle([left, low]: Xy, [right, high]: Xy) -> Vec<u8> {
    wkb(3, &[&[[left, low], [left, high], [right, high], [right, low], [left, low]]])
}

pub(crate) fn features(geometries: &[Vec<u8>]) -> Features {
    let mut features = Features::new("shapes");
    geometries.iter().for_each(|bytes| features.push_wkb(bytes).unwrap());
    features
}

pub(crate) fn placed(values: impl Into<Values>, transform: [f64; 6], crs: Option<Crs>) -> Layer {
    let layer = Layer::from(values.into());
    let place = Georeference::gis(layer.shape(), transform, crs).unwrap();
    layer.with_georeference(place).unwrap()
}

pub(crate) fn zeros(rows: usize, cols: usize) -> Grid<u8> {
    Grid::zeros(Shape::new(rows, cols).unwrap()).unwrap()
}

/// Open ground in the CRS `epsg`, from its top left corner and the side of a cell.
pub(crate) fn open_in(epsg: u16, [rows, cols]: [usize; 2], [x, y]: Xy, side: f64) -> Layer {
    placed(zeros(rows, cols), [x, side, 0.0, y, 0.0, -side], Crs::from_epsg(epsg))
}

fn walls(main: Layer, features: Features) -> Mask {
    Map::builder(main)
        .purpose(Purpose::Info)
        .walls(features)
        .build()
        .unwrap()
        .terrain()
        .walls()
        .clone()
}

/// The area of the part of `ring` that is in the square whose top left corner is `corner`.
pub(crate) fn area_in_square(ring: &[Xy], corner: Xy) -> f64 {
    let mut ring = Vec::from_iter(ring.iter().map(|[x, y]| [x - corner[0], y - corner[1]]));
    let sides = |ring: &[Xy]| {
        Vec::from_iter((0..ring.len()).map(|at| (ring[at], ring[(at + 1) % ring.len()])))
    };
    for (axis, edge, sign) in [(0, 0.0, 1.0), (0, 1.0, -1.0), (1, 0.0, 1.0), (1, 1.0, -1.0)] {
        let depth = |point: Xy| sign * (point[axis] - edge);
        ring = Vec::from_iter(sides(&ring).into_iter().flat_map(|(a, b)| {
            let share = depth(a) / (depth(a) - depth(b));
            let crossing = [0, 1].map(|axis| a[axis] + share * (b[axis] - a[axis]));
            let crosses = (depth(a) < 0.0) != (depth(b) < 0.0);
            (depth(a) >= 0.0).then_some(a).into_iter().chain(crosses.then_some(crossing))
        }));
    }
    sides(&ring).into_iter().map(|(a, b)| a[0] * b[1] - a[1] * b[0]).sum::<f64>().abs() / 2.0
}

#[test]
fn a_polygon_marks_every_cell_that_it_overlaps() {
    for seed in 0..60 {
        let dice = &mut Dice(seed);
        let (shape, count) =
            if seed == 0 { (Shape::new(300, 131).unwrap(), 3000) } else { (dice.shape(140), 3) };
        // On eighths of a cell, so that sides often lie along those of cells.
        let mut near = |centre: f64, reach: usize| {
            centre + (dice.below(16 * reach) as f64 / 8.0 - reach as f64)
        };
        let triangles = Vec::from_iter((0..count).map(|_| {
            let centre =
                [shape.cols(), shape.rows()].map(|side| near(side as f64 / 2.0, side / 2 + 1));
            [(); 3].map(|()| centre.map(|middle| near(middle, if count > 3 { 2 } else { 40 })))
        }));
        let is_flat =
            |[a, b, c]: &[Xy; 3]| (b[0] - a[0]) * (c[1] - a[1]) == (b[1] - a[1]) * (c[0] - a[0]);
        let triangles = Vec::from_iter(triangles.into_iter().filter(|ring| !is_flat(ring)));
        let mut expected = Mask::empty(shape);
        for ring in &triangles {
            let near = |axis: usize, count| {
                (0..count).filter(move |&at| {
                    (at as f64 - ring[0][axis]).abs() < if seed == 0 { 6.0 } else { 90.0 }
                })
            };
            for cell in near(1, shape.rows())
                .flat_map(|row| near(0, shape.cols()).map(move |col| Cell::new(row, col)))
            {
                if area_in_square(ring, [cell.col as f64, cell.row as f64]) > 1e-10 {
                    expected.set(cell, true).unwrap();
                }
            }
        }
        let shapes = features(&Vec::from_iter(triangles.iter().map(|ring| wkb(3, &[ring]))));
        let found = on_every_backend(|| {
            walls(Values::from(zeros(shape.rows(), shape.cols())).into(), shapes.clone())
        });
        assert_eq!(found, expected, "seed {seed}");
    }
}

#[test]
fn a_place_takes_centres_or_else_its_first_vertex() {
    let shapes = [
        rectangle([0.2, 0.2], [2.2, 0.8]),
        rectangle([3.1, 1.1], [3.2, 1.2]),
        rectangle([3.9, 0.1], [9.0, 0.9]),
    ];
    let places = PlaceSet::read(features(&shapes), &open_map(2, 4)).unwrap();
    let cells = |place| Vec::from_iter(places.cells(place).map(|cell| (cell.row, cell.col)));
    assert_eq!([0, 1, 2].map(cells), [vec![(0, 0), (0, 1)], vec![(1, 3)], vec![]]);
}

#[test]
fn every_spelling_of_well_known_binary_reads_alike() {
    let numbers =
        |numbers: &[f64]| Vec::from_iter(numbers.iter().flat_map(|number| number.to_be_bytes()));
    let point = |code: u32, rest: &[u8]| [&[0][..], &code.to_be_bytes(), rest].concat();
    let with_srid = point(0xA000_0001, &[vec![0; 4], numbers(&[1.5, 0.5, 9.0])].concat());
    let nested = [
        vec![1, 7, 0, 0, 0, 2, 0, 0, 0],
        point(1, &numbers(&[f64::NAN; 2])),
        point(3001, &numbers(&[1.5, 0.5, 9.0, 9.0])),
    ]
    .concat();
    for bytes in [
        point(1, &numbers(&[1.5, 0.5])),
        point(2001, &numbers(&[1.5, 0.5, 9.0])),
        with_srid,
        nested,
    ] {
        assert_eq!(
            picture(&walls(layer_of("000"), features(&[Vec::new(), wkb(3, &[]), bytes]))),
            ".#."
        );
    }
    let endless = [1, 7, 0, 0, 0, 1, 0, 0, 0].repeat(9999);
    for (bytes, naming) in
        [(point(8, &[]), "curves"), (endless, "damaged"), (point(2, &[255; 4]), "cut short")]
    {
        assert_refused(Features::new("shapes").push_wkb(&bytes), &["shapes, feature 0", naming]);
    }
}

fn in_degrees(geometries: &[Vec<u8>]) -> Features {
    features(geometries).with_crs(Crs::from_epsg(4326).unwrap())
}

#[test]
fn a_long_edge_is_bent_on_the_map() {
    let main = open_in(32633, [120, 600], [2e5, 5.1e6], 1000.0);
    let place = main.georeference().unwrap().clone();
    let found = walls(main, in_degrees(&[wkb(2, &[&[[-170.0, 45.5], [170.0, 45.5]]])]));
    let at = |step| place.cell_at_lonlat(Point::new(11.3 + f64::from(step) * 0.01, 45.5)).unwrap();
    let is_near = |cell: Cell| {
        found.contains(cell)
            || [cell.row - 1, cell.row + 1]
                .iter()
                .any(|&row| found.contains(Cell::new(row, cell.col)))
    };
    assert!(
        (0..740).map(at).all(is_near)
            && (0..740).map(at).filter(|&cell| found.contains(cell)).count() > 700
    );
    assert!((600..660).contains(&found.count()), "{}", found.count());
}

#[test]
fn a_polygon_covers_the_same_places_in_any_projection() {
    // Each map's cells are asked for by the longitude and latitude of points in them.
    let boxes = [
        [[100.0, -8.0], [116.0, 8.0]],
        [[-173.0, -9.0], [-157.0, 9.0]],
        [[12.0, 30.0], [150.0, 78.0]],
        [[170.0, -80.0], [200.0, 75.0]],
        [[-180.0, -90.0], [180.0, -84.0]],
        [[-100.0, 35.0], [-90.0, 45.0]],
    ];
    let shapes = in_degrees(&boxes.map(|[low, high]| rectangle(low, high)));
    let mollweide = Crs::from_wkt(
        &Crs::from_epsg(3395)
            .unwrap()
            .wkt()
            .unwrap()
            .replace("Mercator_1SP", "Mollweide")
            .replace("3395", "0"),
    );
    for main in [
        open_in(32633, [150, 150], [1e5, 4e6], 6e3),
        open_in(5070, [150, 240], [-2.4e6, 3.2e6], 2e4),
        open_in(3413, [200, 200], [-4e6, 4e6], 4e4),
        open_in(3031, [200, 200], [-3e6, 3e6], 3e4),
        open_in(3832, [200, 400], [-2e7, 1e7], 1e5),
        open_in(4326, [180, 360], [0.0, 90.0], 1.0),
        placed(zeros(181, 361), [-1.805e7, 1e5, 0.0, 9.05e6, 0.0, -1e5], mollweide),
    ] {
        let place = main.georeference().unwrap().clone();
        let (found, mut tried) = (walls(main, shapes.clone()), 0);
        for (x, y) in (-179..180)
            .flat_map(|x| (-89..89).map(move |y| (f64::from(x) + 0.3, f64::from(y) + 0.3)))
        {
            let Ok(cell) = place.cell_at_lonlat(Point::new(x, y)) else { continue };
            let depth = |&[low, high]: &[Xy; 2]| {
                [x, x + 360.0]
                    .map(|x| (x - low[0]).min(high[0] - x).min(y - low[1]).min(high[1] - y))
            };
            match boxes.iter().flat_map(depth).fold(f64::MIN, f64::max) {
                0.1.. => assert!(
                    found.contains(cell),
                    "{x}, {y} is lost in {:?}",
                    place.crs().unwrap().to_string()
                ),
                ..-6.0 if y.abs() < 55.0 => assert!(
                    !found.contains(cell),
                    "{x}, {y} is marked in {:?}",
                    place.crs().unwrap().to_string()
                ),
                _ => continue,
            }
            tried += 1;
        }
        assert!(tried > 20);
    }
}

#[test]
fn a_ring_round_a_pole_holds_the_pole() {
    let cap =
        features(&[rectangle([-1e6, -1e6], [1e6, 1e6])]).with_crs(Crs::from_epsg(3031).unwrap());
    let found = walls(open_in(4326, [30, 360], [-180.0, -60.0], 1.0), cap);
    let in_row = |row| found.cells().filter(|cell| cell.row == row).count();
    assert_eq!([in_row(15), in_row(21), in_row(29)], [0, 360, 360]);
}

#[test]
fn prepared_features_cover_the_same_cells_of_each_chunk() {
    let shapes = in_degrees(&[
        wkb(3, &[&[[11.0, 44.0], [19.0, 46.4], [15.0, 44.2]]]),
        wkb(2, &[&[[10.0, 46.0], [20.0, 44.5]]]),
    ]);
    let main = open_in(32633, [210, 600], [2e5, 5.1e6], 1000.0);
    let prepared = main.georeference().unwrap().prepare(&shapes, &Monitor::default()).unwrap();
    let prepared = Features::from_bytes(&prepared.to_bytes().unwrap()).unwrap();
    let whole = walls(main, shapes);
    for (top, left) in (0..3).flat_map(|down| (0..8).map(move |across| (70 * down, 75 * across))) {
        let chunk =
            open_in(32633, [70, 75], [2e5 + 1e3 * left as f64, 5.1e6 - 1e3 * top as f64], 1000.0);
        let origin = grid_core::Position::new(top as i64, left as i64);
        let map = Map::builder(chunk)
            .chunk(origin, whole.shape())
            .walls(prepared.clone())
            .build()
            .unwrap();
        assert_eq!(
            map.terrain().walls(),
            &Mask::from_fn(map.shape(), |cell| whole
                .contains(Cell::new(top + cell.row, left + cell.col)))
            .unwrap()
        );
        assert_eq!(map.warnings(), []);
    }
}

#[test]
fn one_large_polygon_can_be_cancelled() {
    let star =
        Vec::from_iter((0..20_000).map(|at| [f64::from(at) / 40.0, f64::from(at % 2) * 500.0]));
    let reports = std::sync::atomic::AtomicUsize::new(0);
    let monitor =
        Monitor::new(move |_| match reports.fetch_add(1, std::sync::atomic::Ordering::Relaxed) {
            ..100 => ControlFlow::Continue(()),
            _ => ControlFlow::Break(()),
        });
    let built = Map::builder(Values::from(zeros(500, 500)).into())
        .walls(features(&[wkb(3, &[&star])]))
        .monitor(monitor)
        .build();
    assert!(matches!(built.unwrap_err().cause(), Cause::Core(CoreError::Cancelled)));
}

#[test]
fn the_later_burn_wins_and_other_walls_stay() {
    let river = || features(&[rectangle([1.0, 0.0], [2.0, 3.0])]);
    let roads = features(&[rectangle([0.0, 0.0], [4.0, 1.0]), rectangle([0.0, 2.0], [1.0, 3.0])]);
    let roads = [("Pace", ["0.1", "wall"]), ("class", ["1", "7"]), ("kind", ["main", "ford"])]
        .into_iter()
        .fold(roads, |roads, (name, values)| roads.with_field(name, values).unwrap());
    let table = |text| CostTable::read(file("table", text)).unwrap();
    let burnt = |rates| {
        Map::builder(layer_of("5,5,nan,inf\n5,5,5,5\n5,5,5,5"))
            .purpose(Purpose::Rates)
            .burn(river(), Burn::Rate(f64::INFINITY))
            .burn(roads.clone(), rates)
            .build()
    };
    for rates in [
        Burn::Field("pace".into()),
        Burn::Classes("class".into(), table("1,0.1\n5..9,wall")),
        Burn::Classes("kind".into(), table("kind;cost\nmain;0,1\nford;wall")),
    ] {
        let map = burnt(rates).unwrap();
        assert_eq!(picture(map.terrain().walls()), "..##/.#../##..");
        assert_eq!(
            [(0, 1), (1, 0)].map(|cell| map.terrain().rate(cell.into())),
            [Some(0.1), Some(5.0)]
        );
        assert!(shown(map.values()).starts_with("5 5 NaN inf"));
    }
    assert_refused(burnt(Burn::Field("speed".into())), &["shapes", "speed", r#""Pace", "class""#]);
    assert_refused(burnt(Burn::Field("kind".into())), &["feature 0", "main", "not a rate"]);
    assert_refused(burnt(Burn::Classes("kind".into(), table("main,1"))), &["feature 1", "ford"]);
    assert_refused(burnt(Burn::Rate(-1.0)), &["-1 is not a rate"]);
    let flat =
        Map::builder(layer_of("000")).burn(layer_of("010"), Burn::Rate(4.0)).build().unwrap();
    assert_eq!(shown(flat.terrain().rates().unwrap()), "1 4 1");
}
