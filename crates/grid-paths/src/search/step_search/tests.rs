use std::collections::HashSet;
use std::ops::ControlFlow;

use std::sync::Arc;

use grid_core::internal::testing::{Dice, on_cases, on_every_backend};
use grid_core::internal::{Centres, RateRange, Work};
use grid_core::{
    Cell, CellSize, Charge, Corners, Ellipsoid, Error, Grid, Ground, Mask, Monitor, Moves, Shape,
    Values,
};

use super::predecessors::parents;
use super::routes::{partial_costs, route, surface};

use crate::graph::GraphSearch;
use crate::index::obstacle_map::ObstacleMap;
use crate::model::cost::CostModel;
use crate::model::cracks::Cracks;
use crate::model::geodesics::Geodesics;
use crate::model::neighbourhood::Neighbourhood;
use crate::model::problem::{Problem, StopAt};
use crate::model::slope_cost::SlopeCost;
use crate::model::slopes::Slopes;
use crate::model::sources::Sources;
use crate::search::astar;
use crate::search::backtrace::{Costs, erase_loops};
use crate::search::cost_surface::CostSurface;
use crate::search::tiles::{Memory, TiledCosts};
use crate::solve::least_cost;
use crate::solve::scratch::Scratch;

/// On both hands of one and two tiles.
const LONG_SIDES: [usize; 11] = [1, 2, 28, 29, 30, 31, 57, 61, 62, 121, 257];

struct Case {
    obstacles: ObstacleMap,
    neighbourhood: Neighbourhood,
    rates: Option<Values>,
    range: RateRange,
    charge: Charge,
    is_reversed: bool,
    heights: Option<Values>,
    slope_cost: SlopeCost,
    geodesics: Option<Geodesics>,
    budget: f64,
    monitor: Monitor,
    starts: Vec<Cell>,
    starting_costs: Vec<f64>,
    goals: Vec<Cell>,
}

impl Case {
    fn new(dice: &mut Dice, shape: Shape) -> Self {
        let mut blocked = walls(dice, shape);
        let mut ends = || {
            let count = dice.pick(&[1, 1, 1, 1, 2, 12]);
            Vec::from_iter((0..count).map(|_| dice.cell(shape)))
        };
        let (starts, goals) = (ends(), ends());
        starts.iter().chain(&goals).for_each(|&cell| blocked.set(cell, false).unwrap());
        let rates = rates(dice, &blocked);
        let open = shape.cells().filter(|&cell| !blocked.contains(cell));
        let open = open.map(|cell| rates.as_ref().map_or(2.5, |rates| rates.get(cell).unwrap()));
        let (lowest, highest) = open.fold((f64::MAX, 0.0f64), |(lowest, highest), rate| {
            (lowest.min(rate), highest.max(rate))
        });
        let (width, height) =
            dice.pick(&[(1.0, 1.0), (1.0, 1.0), (0.05, 0.05), (30.0, 21.5), (1.0, 7.0)]);
        let mut neighbourhood =
            Neighbourhood::default().on_cells(CellSize::new(width, height).unwrap());
        neighbourhood.moves = dice.pick(&[Moves::Four, Moves::Eight, Moves::Eight, Moves::Sixteen]);
        neighbourhood.corners = dice.pick(&[Corners::Avoid, Corners::Cut]);
        let centres = dice.chance(0.3).then(|| {
            // A small body keeps the steps of a map that goes all round it as short as the others.
            let body = Ellipsoid::new(width * shape.area().isqrt() as f64 / 6.0, 0.01).unwrap();
            let size = |along: usize, across: usize| {
                CellSize::new(360.0 / along as f64, 160.0 / across as f64).unwrap()
            };
            let ground = match dice.below(4) {
                0 => Ground::degrees(
                    Ellipsoid::WGS84,
                    80.0,
                    CellSize::new(1e-5 * width, 0.3).unwrap(),
                ),
                1 => Ground::degrees(body, 80.0, size(shape.cols(), shape.rows())),
                2 => Ground::degrees(body, 80.0, size(shape.rows(), shape.cols()))
                    .map(Ground::transposed),
                _ => Ok(Ground::projected(Ellipsoid::WGS84, move |row, col| {
                    Some([1e-5 * width * (col + row * row / 200.0), 1e-5 * height * row])
                })),
            };
            Arc::new(Centres::new(ground.unwrap(), shape).unwrap())
        });
        neighbourhood.wrap = centres.as_ref().map(|centres| centres.wrap()).unwrap_or_default();
        Self {
            obstacles: ObstacleMap::new(blocked),
            neighbourhood,
            rates,
            range: RateRange { lowest, highest },
            charge: dice.pick(&[Charge::Enter, Charge::Mean]),
            is_reversed: dice.chance(0.5),
            heights: dice.chance(0.3).then(|| {
                Grid::from_fn(shape, |_| (dice.unit() * 0.6 * width) as f32).unwrap().into()
            }),
            slope_cost: match dice.below(4) {
                0 => SlopeCost::tobler(),
                1 => SlopeCost::grass().metres_per_unit(0.3048),
                2 => SlopeCost::table([[-30.0, 2.0], [0.0, 0.5], [45.0, 9.0]]).unwrap(),
                _ => SlopeCost::length(),
            },
            geodesics: centres.map(|centres| Geodesics::new(&centres, &neighbourhood).unwrap()),
            budget: if dice.chance(0.2) { dice.below(300) as f64 * width } else { f64::INFINITY },
            monitor: Monitor::default(),
            starting_costs: if dice.chance(0.3) {
                Vec::from_iter(starts.iter().map(|_| (dice.below(40) as f64 - 9.0) * 0.7 * width))
            } else {
                Vec::new()
            },
            starts,
            goals,
        }
    }

    fn problem(&self) -> Problem<'_> {
        let cost_model = CostModel {
            geodesics: self.geodesics.as_ref(),
            slopes: self.heights.as_ref().map(|heights| Slopes {
                heights: heights.view(),
                scale: 1.0,
                max_grade: 0.5,
                cost: &self.slope_cost,
                corners: self.neighbourhood.corners,
            }),
            cracks: self
                .rates
                .as_ref()
                .filter(|_| {
                    self.charge == Charge::Mean && self.neighbourhood.corners == Corners::Avoid
                })
                .map(|rates| Cracks {
                    rates: rates.view(),
                    walls: self.obstacles.blocked(),
                    wrap: self.neighbourhood.wrap,
                }),
            ..CostModel::new(self.rates.as_ref().map(Values::view), self.range, self.charge)
        };
        Problem {
            blocked: self.obstacles.blocked(),
            neighbourhood: self.neighbourhood,
            cost_model: if self.is_reversed { cost_model.reversed() } else { cost_model },
            sources: Sources { costs: &self.starting_costs, ..Sources::at(&self.starts) },
            goals: Sources::at(&self.goals),
            budget: self.budget,
            monitor: &self.monitor,
        }
    }

    fn without_goals(&self) -> Problem<'_> {
        Problem { goals: Sources::default(), ..self.problem() }
    }

    /// The cost of a legal route from a source that passes no cell twice.
    fn cost_of(&self, cells: &[Cell]) -> f64 {
        let problem = self.problem();
        let sources = problem.sources.iter().filter(|source| source.cell == cells[0]);
        let starting_cost = sources.map(|source| source.cost).reduce(f64::min).unwrap();
        assert_eq!(HashSet::<_>::from_iter(cells).len(), cells.len());
        cells.windows(2).fold(starting_cost, |total, pair| {
            assert!(problem.neighbours(pair[0]).any(|cell| cell == pair[1]));
            total + problem.step_cost(pair[0], pair[1])
        })
    }

    /// Holds every answer to that of A*.
    fn check(&self, memory: &mut Memory) {
        let problem = self.problem();
        let expected = astar::surface(&self.without_goals()).unwrap().0;
        let least = self.goals.iter().map(|&goal| expected[goal]).fold(f64::INFINITY, f64::min);
        let chosen = least_cost::surface(&problem).unwrap().costs;
        assert!(
            chosen
                .as_slice()
                .iter()
                .zip(expected.as_slice())
                .all(|(found, expected)| found == expected
                    || (found - expected).abs() <= 1e-9 * expected.abs())
        );
        self.check_route(
            least_cost::route(&problem, &self.obstacles, &mut Scratch::default())
                .unwrap()
                .map(|path| path.cells),
            least,
        );
        self.check_surface(surface(&self.without_goals()).unwrap(), &expected);
        self.check_partial_costs(
            partial_costs(&problem, StopAt::AnyGoal, memory).unwrap(),
            &expected,
            least,
        );
        self.check_route(route(&problem, memory).unwrap(), least);
    }

    fn check_surface(&self, costs: Grid<f64>, expected: &Grid<f64>) {
        assert!(costs == *expected);
        let (problem, shape) = (self.problem(), costs.shape());
        let parents = Some(parents(&problem, &costs).unwrap());
        for surface in
            [CostSurface { costs: costs.clone(), parents }, CostSurface { costs, parents: None }]
        {
            for &goal in self.goals.iter().filter(|&&goal| expected[goal].is_finite()) {
                let cells = surface.route_to(&problem, goal).unwrap().cells;
                assert_eq!((self.cost_of(&cells), cells.last()), (expected[goal], Some(&goal)));
            }
            let owners = surface.allocation(&problem).unwrap();
            assert!(shape.cells().all(|cell| (owners[cell] >= 0) == expected[cell].is_finite()));
        }
    }

    fn check_route(&self, route: Option<Vec<Cell>>, least: f64) {
        let cost = route.as_ref().map_or(f64::INFINITY, |cells| self.cost_of(cells));
        assert!(route.is_none_or(|cells| self.goals.contains(&cells[cells.len() - 1])));
        assert!(
            if least.is_finite() {
                cost <= least
                    + 1e-13
                        * (least.abs()
                            + self.starting_costs.iter().fold(0.0, |all, cost| cost.abs().max(all)))
            } else {
                cost >= self.budget
            },
            "{cost} for {least}"
        );
    }

    fn check_partial_costs(&self, cache: &TiledCosts, expected: &Grid<f64>, least: f64) {
        let problem = self.problem();
        let backwards = Problem { goals: Sources::default(), ..self.problem().reversed() };
        let remaining = astar::surface(&backwards).unwrap().0;
        for cell in problem.shape().cells().filter(|&cell| expected[cell].is_finite()) {
            let on_a_cheapest_route = least.is_finite()
                && expected[cell] + remaining[cell] <= least + 1e-13 * least.abs();
            assert!(
                cache.cost(cell) == expected[cell]
                    || (cache.cost(cell) > expected[cell] && !on_a_cheapest_route)
            );
        }
    }
}

fn walls(dice: &mut Dice, shape: Shape) -> Mask {
    if dice.chance(0.8) {
        let share = dice.pick(&[0.0, 0.0, 0.02, 0.25, 0.38]);
        return dice.mask(shape, share);
    }
    // Switchbacks, which bring a search back to tiles that it has left.
    let pitch = dice.pick(&[2, 9]);
    let gap = |row: usize| (row / pitch % 2) * (shape.cols() - 1);
    Mask::from_fn(shape, |cell| cell.row % pitch == 1 && cell.col != gap(cell.row)).unwrap()
}

fn rates(dice: &mut Dice, blocked: &Mask) -> Option<Values> {
    let (shape, kind) = (blocked.shape(), dice.below(8));
    let classes = Vec::from_iter((0..251).map(|_| dice.pick(&[1i16, 1, 2, 5, 20, 200])));
    let class = |cell: Cell| classes[(cell.row / 7 * 31 + cell.col / 7) % classes.len()];
    let free_share = dice.pick(&[0.03, 0.2, 0.9]);
    Some(match kind {
        0 => return None,
        1 => Grid::from_fn(shape, |_| 1 + dice.below(9) as u8).unwrap().into(),
        2 => Grid::from_fn(shape, |cell| if blocked.contains(cell) { -9999 } else { class(cell) })
            .unwrap()
            .into(),
        3 => Grid::from_fn(shape, |cell| {
            if blocked.contains(cell) { f32::NAN } else { 1.0 + 9.0 * dice.unit() as f32 }
        })
        .unwrap()
        .into(),
        4 => Grid::from_fn(shape, |_| 10f64.powf(18.0 * dice.unit() - 6.0)).unwrap().into(),
        5 => Grid::from_fn(shape, |_| u32::from(!dice.chance(free_share)) * 3).unwrap().into(),
        6 => Grid::from_fn(shape, |cell| if cell.row % 50 == 3 { 1e12 } else { 1e-6 })
            .unwrap()
            .into(),
        _ => Grid::from_fn(shape, |cell| 1.0 + (cell.row as f64 / 40.0).sin().powi(2) / 4.0)
            .unwrap()
            .into(),
    })
}

fn large_case(dice: &mut Dice) -> Case {
    let shape = Shape::new(dice.pick(&LONG_SIDES), dice.pick(&LONG_SIDES)).unwrap();
    Case::new(dice, shape)
}

#[test]
fn small_grids_have_the_costs_of_astar() {
    let (mut dice, mut memory) = (Dice(1), Memory::default());
    for _ in 0..3000 {
        let shape = dice.shape(17);
        Case::new(&mut dice, shape).check(&mut memory);
    }
}

#[test]
fn grids_of_many_tiles_have_the_costs_of_astar() {
    on_cases(200, |mut dice| {
        let (mut memory, first) = (Memory::default(), large_case(&mut dice));
        let second = Case::new(&mut dice, first.problem().shape());
        first.check(&mut memory);
        second.check(&mut memory);
        Ok(true)
    });
}

#[test]
fn every_backend_gives_the_same_costs_and_route() {
    let mut dice = Dice(2);
    for _ in 0..10 {
        let case = Case::new(&mut dice, Shape::new(390, 270).unwrap());
        let problem = case.problem();
        let (costs, _) = on_every_backend(|| {
            let costs = surface(&case.without_goals()).unwrap();
            let parents = parents(&problem, &costs).unwrap();
            (costs, (parents, route(&problem, &mut Memory::default()).unwrap()))
        });
        assert!(costs == astar::surface(&case.without_goals()).unwrap().0);
    }
}

fn open_case(shape: Shape, rate: impl FnMut(Cell) -> u8, start: Cell, goal: Cell) -> Case {
    let rates = Grid::from_fn(shape, rate).unwrap();
    let (lowest, highest) =
        (rates.as_slice().iter().min().unwrap(), rates.as_slice().iter().max().unwrap());
    Case {
        obstacles: ObstacleMap::new(Mask::empty(shape)),
        neighbourhood: Neighbourhood::default(),
        range: RateRange { lowest: f64::from(*lowest), highest: f64::from(*highest) },
        rates: Some(rates.into()),
        charge: Charge::Enter,
        is_reversed: false,
        heights: None,
        slope_cost: SlopeCost::length(),
        geodesics: None,
        starting_costs: Vec::new(),
        budget: f64::INFINITY,
        monitor: Monitor::default(),
        starts: vec![start],
        goals: vec![goal],
    }
}

#[test]
fn a_near_goal_touches_few_tiles() {
    let mut dice = Dice(3);
    let case = open_case(
        Shape::new(1000, 1000).unwrap(),
        |_| 1 + dice.below(9) as u8,
        Cell::new(450, 450),
        Cell::new(452, 455),
    );
    let mut memory = Memory::default();
    let (problem, shape) = (case.problem(), case.problem().shape());
    let costs = partial_costs(&problem, StopAt::AnyGoal, &mut memory).unwrap();
    assert!(
        (2..100 * 100)
            .contains(&shape.cells().filter(|&cell| costs.cost(cell).is_finite()).count())
    );
}

#[test]
fn free_cells_are_crossed_in_the_fewest_steps() {
    let pond =
        |cell: Cell| u8::from(!(120..140).contains(&cell.row) || !(120..140).contains(&cell.col));
    let case =
        open_case(Shape::new(200, 200).unwrap(), pond, Cell::new(125, 110), Cell::new(125, 150));
    let cells = route(&case.problem(), &mut Memory::default()).unwrap().unwrap();
    assert_eq!((cells.len(), case.cost_of(&cells)), (41, 20.0));
    let generic =
        astar::route(&case.problem(), &mut GraphSearch::new(), usize::MAX, |_| true).unwrap();
    assert_eq!(generic, Some(cells));
}

#[test]
fn a_plateau_that_spans_the_map_is_crossed_by_the_shortest_way() {
    let (shape, mut dice) = (Shape::new(150, 170).unwrap(), Dice(4));
    let (start, goal) = (Cell::new(3, 5), Cell::new(140, 120));
    let is_dear =
        Mask::from_fn(shape, |cell| cell != start && cell != goal && dice.chance(0.1)).unwrap();
    let mut case = open_case(shape, |cell| is_dear.contains(cell).into(), start, goal);
    case.neighbourhood.moves = Moves::Eight;
    case.neighbourhood.corners = Corners::Cut;
    let problem = case.problem();
    let cells = route(&problem, &mut Memory::default()).unwrap().unwrap();
    let around = Problem::shortest(&is_dear, case.neighbourhood, problem.ends(), &case.monitor);
    let shortest =
        astar::surface(&Problem { goals: Sources::default(), ..around }).unwrap().0[goal];
    assert_eq!(case.cost_of(&cells), 0.0);
    assert!((around.route_cost(&cells) - shortest).abs() < 1e-9);
}

#[test]
fn a_wide_front_has_far_more_work_than_its_longest_chain() {
    let (shape, mut dice) = (Shape::new(900, 900).unwrap(), Dice(5));
    let case = open_case(shape, |_| 1 + dice.below(9) as u8, Cell::new(450, 450), shape.top_left());
    // In a pool that tests share, a thread that waits would count the work of another.
    let [work, again] = [1, 7].map(|threads| {
        let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap();
        pool.install(|| surface(&case.without_goals()).map(|_| Work::take()).unwrap())
    });
    assert_eq!(work, again);
    assert!((4 * work.chain..100 * work.chain).contains(&work.total), "{work:?}");
}

#[test]
fn the_monitor_cancels() {
    let shape = Shape::new(300, 300).unwrap();
    let mut case =
        open_case(shape, |cell| 1 + (cell.row % 3) as u8, shape.top_left(), shape.bottom_right());
    case.monitor = Monitor::new(|progress| {
        if progress.fraction > 0.2 { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
    });
    assert!(matches!(surface(&case.without_goals()), Err(Error::Cancelled)));
    assert!(matches!(route(&case.problem(), &mut Memory::default()), Err(Error::Cancelled)));
}

#[test]
fn loops_are_erased() {
    let cells = |cols: &[usize]| Vec::from_iter(cols.iter().map(|&col| Cell::new(0, col)));
    assert_eq!(erase_loops(&cells(&[0, 1, 2, 1, 3, 4, 3, 5])), Ok(cells(&[0, 1, 3, 5])));
}
