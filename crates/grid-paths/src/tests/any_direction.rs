//! Routes in any direction: against closed forms, against eight moves, and for every promise of safety.

use grid_core::internal::testing::{Dice, on_cases, on_every_backend, sinusoidal};
use grid_core::{
    CellSize, Charge, Corners, Ellipsoid, Ground, Mask, Monitor, Moves, Shape, Vertex,
};
use proptest::prelude::*;

use crate::search::select::Engine;
use crate::search::select::testing::engines_of;
use crate::{
    Bottleneck, Cell, Direction, Ends, Error, Grid, NoRoute, Places, PlacesView, Planner, Route,
    Start, Terrain, Walk,
};

fn planner(rates: &Grid<f64>, size: CellSize) -> Planner {
    let terrain = Terrain::open(rates.shape()).with_cell_size(size);
    Planner::new(terrain.with_rates(rates.clone()).unwrap()).moves(Moves::Any)
}

fn costs<'a>(planner: &'a Planner, starts: impl Into<PlacesView<'a>>) -> Grid<f64> {
    planner.surface(starts, Direction::Outbound).unwrap().unwrap().into_costs()
}

/// Points all along a segment, each with its share of the length.
fn samples(segment: &[Vertex]) -> impl Iterator<Item = (Vertex, f64)> {
    let (rows, cols) = (segment[1].row - segment[0].row, segment[1].col - segment[0].col);
    let count = 16.0 * (rows.abs().max(cols.abs()) + 1.0).floor();
    (0..count as usize).map(move |at| {
        let share = (at as f64 + 0.5) / count;
        (Vertex::new(segment[0].row + share * rows, segment[0].col + share * cols), 1.0 / count)
    })
}

/// The centres around a point, with their bilinear weights.
fn corners(point: Vertex) -> impl Iterator<Item = (Cell, f64)> {
    let around = |at: f64| {
        let (low, high) = ((at + 1e-7).floor(), (at - 1e-7).ceil());
        [(low as usize, 1.0 - (at - low)), (high as usize, at - low)]
    };
    around(point.row).into_iter().flat_map(move |(row, down)| {
        around(point.col).map(|(col, across)| (Cell::new(row, col), down * across))
    })
}

/// Checks all that a route promises of its line, and gives the line's own cost.
#[track_caller]
fn check_line(route: &Route, ends: Ends, size: CellSize, rate: impl Fn(Cell) -> f64) -> f64 {
    let line = route.line.as_ref().unwrap();
    assert_eq!([line[0], line[line.len() - 1]], [ends.start.into(), ends.goal.into()]);
    assert_eq!([route.cells[0], route.cells[route.cells.len() - 1]], [ends.start, ends.goal]);
    assert!(route.cells.windows(2).all(|step| Ends::new(step[0], step[1]).steps_apart() == 1));
    assert!(route.cells.iter().all(|&cell| rate(cell).is_finite()));
    for bend in line.windows(3) {
        let [a, b] = [0, 2].map(|at| (bend[at].row - bend[1].row, bend[at].col - bend[1].col));
        assert!((a.0 * b.1 - a.1 * b.0).abs() > 1e-10, "{bend:?} is straight");
    }
    let (mut length, mut cost) = (0.0, 0.0);
    for segment in line.windows(2) {
        let span = size.span(segment[1].row - segment[0].row, segment[1].col - segment[0].col);
        for (point, share) in samples(segment) {
            assert!(corners(point).all(|(cell, _)| rate(cell).is_finite()), "{point:?} is blocked");
            cost += corners(point)
                .map(|(cell, weight)| rate(cell) * weight * share * span)
                .sum::<f64>();
        }
        length += span;
    }
    assert!((route.length - length).abs() <= 1e-9 * length);
    cost
}

/// A map whose true costs are known, in terms of the lengths down and across from the start.
struct ClosedForm {
    rate: fn([f64; 2], CellSize) -> f64,
    /// NaN where it is not known.
    cost: fn([f64; 2], CellSize) -> f64,
    /// The limits on the mean error, the worst, and that of a line's own cost, in percent.
    limits: [f64; 3],
}

const GAIN: f64 = 1.0 / 200.0;

const CLOSED_FORMS: [ClosedForm; 4] = [
    ClosedForm {
        rate: |_, _| 2.5,
        cost: |[y, x], _| 2.5 * y.hypot(x),
        limits: [0.001, 0.01, 1e-9],
    },
    // Where the speed rises evenly, routes are arcs.
    ClosedForm {
        rate: |[y, _], size| 1.0 / (1.0 + GAIN / size.height() * y),
        cost: |[y, x], size| {
            let gain = GAIN / size.height();
            let arc = (1.0 + (gain * y.hypot(x)).powi(2) / (2.0 + 2.0 * gain * y)).acosh() / gain;
            if y < 110.0 * size.height() { arc } else { f64::NAN }
        },
        limits: [0.03, 0.1, 0.1],
    },
    // Snell's law.
    ClosedForm {
        rate: |[y, _], size| if y > 40.5 * size.height() { 3.0 } else { 1.0 },
        cost: |[y, x], size| {
            let shore = 40.5 * size.height();
            let by = |at: f64| shore.hypot(at) + 3.0 * (y - shore).hypot(x - at);
            let crossings = (0..=300).map(|at| by(x * f64::from(at) / 300.0));
            if y > shore { crossings.fold(f64::MAX, f64::min) } else { y.hypot(x) }
        },
        limits: [0.03, 0.2, 0.2],
    },
    // A route turns at the two centres beside a wall's end.
    ClosedForm {
        rate: |[y, x], size| {
            if y == 40.0 * size.height() && x <= 30.0 { f64::INFINITY } else { 1.0 }
        },
        cost: |[y, x], size| {
            let row = size.height();
            let round = (39.0 * row).hypot(31.0) + 2.0 * row + (y - 41.0 * row).hypot(x - 31.0);
            if y > 40.0 * row && x < 30.0 { round } else { f64::NAN }
        },
        limits: [0.15, 0.35, 0.1],
    },
];

#[test]
fn costs_and_lines_are_near_the_closed_forms() {
    let (shape, start, mut dice) = (Shape::new(201, 211).unwrap(), Cell::new(50, 97), Dice(1));
    for (size, allowance) in [(CellSize::UNIT, 1.0), (CellSize::new(1.0, 3.0).unwrap(), 3.0)] {
        let place = |cell: Cell| [(cell.row as f64 - 50.0) * size.height(), cell.col as f64 - 97.0];
        for (form, ClosedForm { rate, cost, limits }) in CLOSED_FORMS.iter().enumerate() {
            let rates = Grid::from_fn(shape, |cell| rate(place(cell), size)).unwrap();
            let planner = planner(&rates, size);
            let found = costs(&planner, start);
            let far = shape.cells().filter(|&cell| Ends::new(start, cell).steps_apart() > 20);
            let known =
                far.map(|cell| (cell, cost(place(cell), size))).filter(|it| it.1.is_finite());
            let known = Vec::from_iter(known);
            let error = |found: f64, truth: f64| 100.0 * (found / truth - 1.0).abs();
            let errors = known.iter().map(|&(cell, truth)| error(found[cell], truth));
            let of_line = (0..40).map(|_| {
                let (goal, truth) = dice.pick(&known);
                let ends = Ends::new(start, goal);
                let route = planner.route(ends).unwrap().unwrap();
                assert_eq!(route.cost, found[goal]);
                error(check_line(&route, ends, size, |cell| rates[cell]), truth)
            });
            let mean = errors.clone().sum::<f64>() / known.len() as f64;
            let figures = [mean, errors.fold(0.0, f64::max), of_line.fold(0.0, f64::max)];
            assert!((0..3).all(|at| figures[at] <= allowance * limits[at]), "{form}: {figures:?}");
        }
    }
}

fn hard_rates(dice: &mut Dice, shape: Shape) -> Grid<f64> {
    let (kind, walls) = (dice.below(6), dice.pick(&[0.0, 0.0, 0.05, 0.25]));
    Grid::from_fn(shape, |cell| match kind {
        _ if dice.chance(walls) => f64::INFINITY,
        0 => 1.0,
        1 => 1.0 + 8.0 * dice.unit(),
        2 => dice.below(3) as f64,
        3 => 10f64.powf(15.0 * dice.unit() - 6.0),
        4 => [0.0, 1.0, 1e9, 1e-6, 0.0, 7.0][(cell.row / 7 * 5 + cell.col / 9) % 6],
        _ => 2.0 + (cell.row as f64 / 9.0).sin() * (cell.col as f64 / 7.0).cos(),
    })
    .unwrap()
}

#[test]
fn on_any_map_a_line_is_safe_and_no_dearer_than_eight_moves() {
    on_cases(600, |mut dice| {
        let shape = dice.shape(130);
        let size = dice.pick(&[(1.0, 1.0), (1.0, 1.0), (30.0, 20.0), (0.01, 2.0)]);
        let (rates, size) = (hard_rates(&mut dice, shape), CellSize::new(size.0, size.1).unwrap());
        let (any, mut starts) = (planner(&rates, size), Places::new());
        for _ in 0..dice.pick(&[1, 1, 2, 9]) {
            starts
                .push([Start::new(dice.cell(shape), dice.pick(&[0.0, 0.0, 3.0, -40.0]))])
                .unwrap();
        }
        let Ok(surface) = any.surface(&starts, Direction::Outbound).unwrap() else {
            return Ok(false);
        };
        let eight = costs(&any.clone().moves(Moves::Eight).charge(Charge::Mean), &starts);
        let (found, owners) = (surface.costs(), surface.allocation().unwrap());
        for cell in shape.cells() {
            prop_assert!(found[cell] <= eight[cell] + 1e-9 * (eight[cell].abs() + 40.0));
            prop_assert_eq!(found[cell].is_finite(), eight[cell].is_finite());
            prop_assert_eq!(found[cell].is_finite(), owners[cell] >= 0);
            prop_assert!(found[cell] + 40.0 >= 0.5 * (eight[cell] + 40.0));
        }
        for goal in [(); 4].map(|()| dice.cell(shape)) {
            let route = any.route(Ends::new(&starts, goal)).unwrap();
            prop_assert_eq!(route.is_ok(), found[goal].is_finite());
            let (Ok(route), Ok(traced)) = (route, surface.route_to(goal).unwrap()) else {
                continue;
            };
            prop_assert!((route.cost - found[goal]).abs() <= 1e-12 * (route.cost.abs() + 40.0));
            for route in [route, traced] {
                prop_assert!(starts.position_of(route.cells[0]).is_some());
                check_line(&route, Ends::new(route.cells[0], goal), size, |cell| rates[cell]);
            }
        }
        Ok(true)
    });
}

#[test]
fn no_answer_depends_on_the_threads_or_the_cpu() {
    let (mut dice, shape) = (Dice(7), Shape::new(250, 331).unwrap());
    for _ in 0..6 {
        let rates = hard_rates(&mut dice, shape);
        let open =
            || std::iter::repeat_with(|| dice.cell(shape)).find(|&cell| rates[cell].is_finite());
        let ends = Vec::from_iter(std::iter::from_fn(open).take(6));
        let answers = || {
            let planner = planner(&rates, CellSize::UNIT);
            (
                costs(&planner, &ends[1..]),
                planner.route(Ends::new(&ends[1..], ends[0])).unwrap().ok(),
            )
        };
        assert_eq!(engines_of(|| drop(on_every_backend(answers))), [Engine::Eikonal]);
    }
}

#[test]
fn a_thin_river_is_paid_for_and_a_thin_road_is_followed() {
    let (shape, ends) =
        (Shape::new(61, 61).unwrap(), Ends::new(Cell::new(0, 60), Cell::new(60, 0)));
    let rivers: [fn(Cell) -> bool; 3] = [
        |cell| cell.row == 30,
        |cell| cell.row == cell.col,
        |cell| cell.row == 10 + cell.col * 2 / 3,
    ];
    for is_river in rivers {
        let rates = Grid::from_fn(shape, |cell| if is_river(cell) { 1000.0 } else { 1.0 }).unwrap();
        let route = planner(&rates, CellSize::UNIT).route(ends).unwrap().unwrap();
        assert!(route.cost > 750.0 && route.cells.iter().any(|&cell| is_river(cell)), "{route:?}");
    }
    let rates = Grid::from_fn(shape, |cell| if cell.row + cell.col == 60 { 1.0 } else { 1000.0 });
    let route = planner(&rates.unwrap(), CellSize::UNIT).route(ends).unwrap().unwrap();
    assert!((route.cost - route.length).abs() < 1e-9 && route.line.unwrap().len() == 2);
}

#[test]
fn a_disc_touches_no_hazard() {
    on_cases(60, |mut dice| {
        let (shape, radius) = (Shape::new(70, 90).unwrap(), 0.5 + 2.0 * dice.unit());
        let hazards = dice.mask(shape, 0.004);
        let planner = Planner::new(Terrain::open(shape).with_hazards(hazards.clone()).unwrap());
        let mut planner = planner.moves(Moves::Any).radius(radius);
        if dice.chance(0.5) {
            planner = planner.comfort(6.0);
        }
        let ends = Ends::new(dice.cell(shape), dice.cell(shape));
        let (Ok(route), Ok(safest)) = (planner.route(ends).unwrap(), planner.safest(ends).unwrap())
        else {
            return Ok(false);
        };
        prop_assert_eq!(safest.route.clearance, Some(safest.best_clearance));
        for (route, floor) in
            [(route, radius + 0.5f64.sqrt()), (safest.route, safest.best_clearance)]
        {
            let is_clear = |cell| planner.field().unwrap().get(cell).unwrap() >= floor - 1e-9;
            check_line(&route, ends, CellSize::UNIT, |cell| {
                if is_clear(cell) { 1.0 } else { f64::INFINITY }
            });
            for (point, _) in route.line.unwrap().windows(2).flat_map(samples) {
                let distance =
                    |cell: Cell| (point.row - cell.row as f64).hypot(point.col - cell.col as f64);
                prop_assert!(hazards.cells().all(|cell| distance(cell) >= radius));
            }
        }
        Ok(true)
    });
}

#[test]
fn free_ground_is_crossed_in_a_straight_line() {
    let (shape, ends) =
        (Shape::new(300, 400).unwrap(), Ends::new(Cell::new(3, 390), Cell::new(280, 9)));
    let route = planner(&Grid::zeros(shape).unwrap(), CellSize::UNIT).route(ends).unwrap().unwrap();
    assert_eq!((route.cost, route.line), (0.0, Some(vec![ends.start.into(), ends.goal.into()])));
}

#[test]
fn a_line_winds_through_switchbacks_from_corner_to_corner() {
    let shape = Shape::new(201, 200).unwrap();
    let is_wall =
        |cell: Cell| cell.row % 2 == 1 && cell.col != if cell.row % 4 == 1 { 199 } else { 0 };
    let terrain = Terrain::open(shape).with_walls(Mask::from_fn(shape, is_wall).unwrap()).unwrap();
    let route =
        Planner::new(terrain).moves(Moves::Any).route(Ends::corners(shape)).unwrap().unwrap();
    assert_eq!((route.cost, route.line.unwrap().len()), (101.0 * 199.0 + 200.0, 202));
}

#[test]
fn zones_have_straight_borders() {
    let (shape, starts) = (Shape::new(200, 300).unwrap(), [Cell::new(20, 30), Cell::new(45, 20)]);
    let planner = Planner::new(Terrain::open(shape)).moves(Moves::Any);
    let owners =
        planner.surface(&starts, Direction::Outbound).unwrap().unwrap().allocation().unwrap();
    for cell in shape.cells() {
        let [first, second] = starts.map(|start| {
            cell.row.abs_diff(start.row).pow(2) as f64 + cell.col.abs_diff(start.col).pow(2) as f64
        });
        let past_the_border = (first - second) / (2.0 * 25f64.hypot(10.0));
        assert!(
            past_the_border.abs() < 1.5 || owners[cell] == i32::from(past_the_border > 0.0),
            "{cell}"
        );
    }
}

#[test]
fn pairs_limits_and_edits_have_the_costs_of_the_surface() {
    let (mut dice, shape) = (Dice(3), Shape::new(90, 120).unwrap());
    let rates = Grid::from_fn(shape, |_| 1.0 + 3.0 * dice.unit()).unwrap();
    let (mut planner, cells) =
        (planner(&rates, CellSize::UNIT), [(); 4].map(|()| dice.cell(shape)));
    let (places, ends) = (Places::from_cells(&cells).unwrap(), Ends::new(cells[0], cells[1]));
    for link in planner.links(&places, &places).unwrap() {
        assert_eq!(link.route.cost, costs(&planner, cells[link.from])[cells[link.to]]);
        check_line(
            &link.route,
            Ends::new(cells[link.from], cells[link.to]),
            CellSize::UNIT,
            |cell| rates[cell],
        );
    }
    let tree = planner.spanning_tree(&places).unwrap();
    assert!(tree.len() == 3 && tree.iter().all(|link| link.route.line.is_some()));

    let route = planner.route(ends).unwrap().unwrap();
    let limited = planner.clone().max_cost(0.7 * route.cost);
    assert_eq!(limited.route(ends).unwrap(), Err(NoRoute::OverBudget));
    let (all, some) = (costs(&planner, ends.start), costs(&limited, ends.start));
    assert!(shape.cells().all(|cell| some[cell] == all[cell] || all[cell] > 0.7 * route.cost));
    let distance = |cell: Cell| {
        (cell.row as f64 - ends.goal.row as f64).hypot(cell.col as f64 - ends.goal.col as f64)
    };
    let nearest =
        shape.cells().filter(|&cell| some[cell].is_finite()).map(distance).fold(f64::MAX, f64::min);
    assert!(
        (limited.route_or_nearest(ends).unwrap().unwrap().short_by.unwrap() - nearest).abs() < 1e-9
    );

    let wall = route.cells[route.cells.len() / 2];
    planner.set_wall(wall, true).unwrap();
    let detour = planner.route(ends).unwrap().unwrap();
    assert_eq!(detour.cost, costs(&planner, ends.start)[ends.goal]);
    check_line(
        &detour,
        ends,
        CellSize::UNIT,
        |cell| if cell == wall { f64::INFINITY } else { 1.0 },
    );
}

#[test]
fn on_the_ground_a_line_is_a_geodesic() {
    let degrees = Ground::degrees(Ellipsoid::WGS84, 80.0, CellSize::square(0.5).unwrap()).unwrap();
    // Part of the way round the Earth and all of it, each with its parallels along either axis.
    for (cols, is_transposed) in [(200, false), (200, true), (720, false), (720, true)] {
        let cell =
            |(row, col)| if is_transposed { Cell::new(col, row) } else { Cell::new(row, col) };
        let (last, start) = (cell((120, cols)), cell((70, 10)));
        let ground = if is_transposed { degrees.clone().transposed() } else { degrees.clone() };
        let terrain = Terrain::open(Shape::new(last.row, last.col).unwrap());
        let planner = Planner::new(terrain.with_ground(ground.clone()).unwrap()).moves(Moves::Any);
        let surface = on_every_backend(|| costs(&planner, start));
        for goal in [(60, 190), (5, 100), (119, cols - 1), (20, 10), (50, cols - 90)].map(cell) {
            let route = planner.route(Ends::new(start, goal)).unwrap().unwrap();
            for found in [route.cost, route.length, surface[goal]] {
                let error = found / ground.distance(start, goal) - 1.0;
                assert!(error.abs() < 1e-3, "{cols} {is_transposed} {goal}: {error}");
            }
        }
    }
}

#[test]
fn round_the_earth_the_seam_changes_nothing() {
    on_cases(60, |mut dice| {
        let shape = Shape::new(2 + dice.below(60), dice.pick(&[5, 9, 30, 31, 61, 100])).unwrap();
        let size = CellSize::new(360.0 / shape.cols() as f64, 1.0).unwrap();
        let ground = Ground::degrees(Ellipsoid::WGS84, 50.0, size).unwrap();
        let (rates, turn) = (hard_rates(&mut dice, shape), dice.below(shape.cols()));
        let turned = |cell: Cell| Cell::new(cell.row, (cell.col + turn) % shape.cols());
        let [one, other] =
            [Grid::from_fn(shape, |cell| rates[turned(cell)]).unwrap(), rates.clone()]
                .map(|rates| Terrain::open(shape).with_rates(rates).unwrap())
                .map(|terrain| Planner::new(terrain.with_ground(ground.clone()).unwrap()));
        let (start, goal) = (dice.cell(shape), dice.cell(shape));
        let ends = Ends::new(turned(start), turned(goal));
        let Ok(eight) = other.clone().charge(Charge::Mean).route(ends).unwrap() else {
            return Ok(false);
        };
        let cost = one.moves(Moves::Any).least_cost(Ends::new(start, goal)).unwrap().unwrap();
        let route = other.moves(Moves::Any).route(ends).unwrap().unwrap();
        prop_assert!(route.cost <= eight.cost * (1.0 + 1e-9));
        prop_assert!((route.cost - cost).abs() <= 0.01 * cost, "{} {}", route.cost, cost);
        for segment in route.line.unwrap().windows(2) {
            let cols = (segment[1].col - segment[0].col).abs();
            if cols == shape.cols() as f64 {
                prop_assert_eq!(segment[0].row, segment[1].row);
                continue;
            }
            prop_assert!(2.0 * cols < shape.cols() as f64);
            let on_map = |point: Vertex| Vertex::new(point.row, point.col + shape.cols() as f64);
            for (cell, _) in samples(segment).flat_map(|(point, _)| corners(on_map(point))) {
                prop_assert!(rates[Cell::new(cell.row, cell.col % shape.cols())].is_finite());
            }
        }
        Ok(true)
    });
}

#[test]
fn a_projection_is_measured_on_the_ground_unless_it_skews_the_cells() {
    let (shape, mut refused) = (Shape::new(70, 90).unwrap(), 0);
    for seed in 0..40 {
        let (ground, ends) =
            (sinusoidal(&mut Dice(seed), shape), Ends::new(Cell::new(30, 20), Cell::new(40, 69)));
        let terrain = Terrain::open(shape).with_ground(ground.clone()).unwrap();
        match Planner::new(terrain).moves(Moves::Any).route(ends) {
            // An end is off the Earth.
            Ok(Err(_)) => {}
            Ok(Ok(route)) => {
                let truth = ground.distance(ends.start, ends.goal);
                assert!((route.cost / truth - 1.0).abs() < 1e-3, "{seed}");
            }
            Err(error) => refused += usize::from(error.to_string().contains("skews")),
        }
    }
    assert!((10..38).contains(&refused), "{refused}");
}

#[test]
fn near_ends_do_not_take_the_whole_map() {
    let ends = Ends::new(Cell::new(4000, 4000), Cell::new(4030, 4040));
    let reports = std::sync::Arc::new(std::sync::atomic::AtomicUsize::new(0));
    let counter = reports.clone();
    let monitor = Monitor::new(move |_| {
        counter.fetch_add(1, std::sync::atomic::Ordering::Relaxed);
        std::ops::ControlFlow::Continue(())
    });
    let planner = Planner::new(Terrain::open(Shape::new(8000, 8000).unwrap())).moves(Moves::Any);
    assert_eq!(planner.monitor(monitor).route(ends).unwrap().unwrap().length, 50.0);
    assert!(reports.load(std::sync::atomic::Ordering::Relaxed) < 30, "a search reports each round");
}

#[test]
fn what_needs_steps_is_an_error_that_names_it() {
    let values = Grid::from_rows([[1u8, 2], [3, 4]]).unwrap();
    let (terrain, ends) = (Terrain::open(values.shape()), Ends::corners(values.shape()));
    let any = || Planner::new(terrain.clone()).moves(Moves::Any);
    let hills =
        Planner::new(terrain.clone().with_heights(values.clone()).unwrap()).moves(Moves::Any);
    let volume = Planner::new(Terrain::open(Shape::volume(2, 2, 2).unwrap())).moves(Moves::Any);
    let errors: [(Option<Error>, &str); 11] = [
        (any().corners(Corners::Cut).route(ends).err(), "cut_corners"),
        (any().charge(Charge::Enter).route(ends).err(), "charge"),
        (any().equal_steps(true).route(ends).err(), "equal_steps"),
        (any().waypoints(true).safest(ends).err(), "`line`"),
        (hills.route(ends).err(), "slopes"),
        (volume.route(Ends::corners(volume.terrain().shape())).err(), "volume"),
        (any().within(ends.start, 1.0).err(), "within a budget"),
        (any().flow_to([ends.goal]).err(), "flow field"),
        (any().tradeoff(ends).err(), "trade-off"),
        (Walk::new(&values).moves(Moves::Any).route(ends).err(), "cannot be any"),
        (Bottleneck::new(&values).moves(Moves::Any).value(ends).err(), "cannot be any"),
    ];
    for (error, word) in errors {
        assert!(
            error.as_ref().is_some_and(|error| error.to_string().contains(word)),
            "{word}: {error:?}"
        );
    }
}
