//! A random terrain with random settings, and what they mean.

use grid_core::internal::testing::Dice;
use grid_core::{
    Border, Cell, CellSize, Charge, Corners, Ellipsoid, Grid, Ground, Metric, Moves, Terrain,
};
use grid_field::{Field, Transform};

use super::model::{Rules, assert_near, obstacles, some_ends, total};
use crate::{Ends, Planner, Route, SlopeCost};

#[derive(Clone, Debug)]
pub(super) struct Scene {
    pub(super) rules: Rules,
    pub(super) terrain: Terrain,
    pub(super) metric: Metric,
    pub(super) charge: Charge,
    pub(super) min_clearance: Option<f64>,
    pub(super) radius: Option<f64>,
    pub(super) grace: Option<f64>,
    pub(super) comfort: Option<f64>,
    pub(super) field: Field,
}

impl Scene {
    /// With no option of clearance.
    pub(super) fn plain(dice: &mut Dice, rules: Rules) -> Self {
        let shape = rules.shape;
        let mut terrain = Terrain::open(shape)
            .with_cell_size(rules.size)
            .with_border(dice.pick(&[Border::Open, Border::Open, Border::Hazard]));
        terrain = terrain.with_walls(obstacles(dice, shape, &[0.0, 0.0, 0.05, 0.25])).unwrap();
        terrain =
            terrain.with_hazards(obstacles(dice, shape, &[0.0, 0.003, 0.02, 0.02, 0.2])).unwrap();
        if dice.chance(0.2) {
            terrain = terrain.with_obstacles(obstacles(dice, shape, &[0.0, 0.02])).unwrap();
        }
        terrain = match dice.below(8) {
            0 => terrain.with_rates(Grid::from_fn(shape, |_| 1 + dice.below(9) as u8).unwrap()),
            1 => terrain
                .with_rates(Grid::from_fn(shape, |_| dice.pick(&[0.0, 0.0, 2.5f32])).unwrap()),
            2 => terrain.with_rates(
                Grid::from_fn(shape, |_| 10f64.powf(18.0 * dice.unit() - 6.0)).unwrap(),
            ),
            _ => Ok(terrain),
        }
        .unwrap();
        let metrics = [Metric::Manhattan, Metric::Chessboard, Metric::Euclidean, Metric::Walking];
        let metric = dice.pick(&metrics[..3 + usize::from(rules.size.is_square())]);
        let (charge, field) =
            (dice.pick(&[Charge::Enter, Charge::Mean]), measure(&terrain, metric));
        Self {
            rules,
            terrain,
            metric,
            charge,
            min_clearance: None,
            radius: None,
            grace: None,
            comfort: None,
            field,
        }
    }

    pub(super) fn random(dice: &mut Dice, most_side: usize) -> Self {
        let rules = Rules::random(dice, most_side);
        let mut scene = Self::plain(dice, rules);
        let mut length = |chance, cells: &[f64]| {
            dice.chance(chance).then(|| dice.pick(cells) * rules.size.width())
        };
        (scene.min_clearance, scene.grace) =
            (length(0.3, &[0.0, 1.5, 2.0, 3.0]), length(0.3, &[0.0, 1.0, 2.5, 5.0, 500.0]));
        (scene.comfort, scene.radius) = (
            length(0.2, &[2.0, 6.0]),
            length(0.15, &[0.0, 0.7, 1.5]).filter(|_| rules.corners == Corners::Avoid),
        );
        scene.metric = if scene.radius.is_some() { Metric::Euclidean } else { scene.metric };
        scene.remeasure();
        scene
    }

    pub(super) fn remeasure(&mut self) {
        let terrain = self.terrain.clone();
        self.field = measure(
            &if self.radius.is_some() {
                terrain.with_hazards(self.terrain.walls().clone()).unwrap()
            } else {
                terrain
            },
            self.metric,
        );
    }

    pub(super) fn planner(&self) -> Planner {
        let planner = Planner::new(self.terrain.clone())
            .metric(self.metric)
            .charge(self.charge)
            .moves(self.rules.moves)
            .corners(self.rules.corners);
        let set = |planner, value: Option<f64>, setter: fn(Planner, f64) -> Planner| {
            value.into_iter().fold(planner, setter)
        };
        let planner = set(
            set(planner, self.min_clearance, Planner::min_clearance),
            self.radius,
            Planner::radius,
        );
        set(set(planner, self.grace, Planner::grace), self.comfort, Planner::comfort)
    }

    pub(super) fn ends(&self, dice: &mut Dice) -> Ends {
        let tight = self
            .field
            .at_least(dice.pick(&[1.0, 3.0]) * self.rules.size.width())
            .unwrap()
            .complement()
            .unwrap();
        some_ends(dice, &tight.union(self.terrain.walls()).unwrap())
    }

    pub(super) fn is_no_wall(&self, cell: Cell) -> bool {
        !self.terrain.walls().contains(cell)
    }

    pub(super) fn is_open(&self, cell: Cell) -> bool {
        self.is_no_wall(cell) && !self.terrain.hazards().contains(cell)
    }

    pub(super) fn floor(&self) -> f64 {
        let half_diagonal = self.rules.size.width().hypot(self.rules.size.height()) / 2.0;
        self.min_clearance
            .unwrap_or(0.0)
            .max(self.radius.map_or(0.0, |radius| radius + half_diagonal))
    }

    /// With grace around `ends`.
    pub(super) fn clearance(&self, cell: Cell, ends: &[Cell]) -> f64 {
        let is_graced = |grace: f64| {
            let room =
                self.field.get(cell).unwrap() * (1.0 + 1e-9) + self.rules.size.span(0.5, 0.5);
            let graces = |&end: &Cell| {
                self.rules.length(end, cell) <= grace * (1.0 + 1e-9)
                    && room >= self.field.get(end).unwrap()
            };
            self.is_open(cell) && ends.iter().any(graces)
        };
        if self.grace.is_some_and(is_graced) {
            f64::INFINITY
        } else {
            self.field.get(cell).unwrap()
        }
    }

    pub(super) fn keeps(&self, cell: Cell, ends: &[Cell], floor: f64) -> bool {
        self.is_open(cell) && self.clearance(cell, ends) >= floor * (1.0 - 1e-9)
    }

    pub(super) fn passes_a_crack(&self, from: Cell, to: Cell) -> bool {
        let is_diagonal = from.row.abs_diff(to.row) == from.col.abs_diff(to.col);
        if !is_diagonal || self.charge == Charge::Enter || self.rules.corners == Corners::Cut {
            return false;
        }
        let rate = |cell| self.terrain.rate(cell).unwrap();
        let diagonals = [[from, to], [Cell::new(from.row, to.col), Cell::new(to.row, from.col)]];
        let (top, left) = (from.row.min(to.row), from.col.min(to.col));
        let block = Rules::bounding_box(
            Cell::new(top.saturating_sub(1), left.saturating_sub(1)),
            Cell::new(top + 2, left + 2),
        );
        let around = Vec::from_iter(block.filter(|&cell| {
            self.rules.shape.contains(cell)
                && self.is_no_wall(cell)
                && !diagonals.as_flattened().contains(&cell)
        }));
        [0, 1].into_iter().any(|dear| {
            let is_cheap =
                |&cell: &Cell| diagonals[dear].iter().all(|&dear| rate(dear) > 2.0 * rate(cell));
            diagonals[1 - dear].iter().all(is_cheap)
                && 2 * around.iter().filter(|cell| is_cheap(cell)).count() >= around.len()
        })
    }

    pub(super) fn step_cost(&self, from: Cell, to: Cell) -> f64 {
        if self.passes_a_crack(from, to) {
            return f64::INFINITY;
        }
        let crowding = |cell| {
            self.comfort
                .map_or(0.0, |comfort| (1.0 - self.field.get(cell).unwrap() / comfort).max(0.0))
        };
        let rate = |cell| self.terrain.rate(cell).unwrap() * (1.0 + 10.0 * crowding(cell).powi(2));
        let mean = || {
            Rules::crossed(from, to).map(rate).sum::<f64>()
                / Rules::crossed(from, to).count() as f64
        };
        self.rules.length(from, to) * if self.charge == Charge::Enter { rate(to) } else { mean() }
    }

    /// Checks that `route` is the cheapest over `open` cells, and that its figures are its own.
    #[track_caller]
    pub(super) fn check_cheapest(&self, route: &Route, open: impl Fn(Cell) -> bool, ends: Ends) {
        let footprint = self.rules.trace(&route.cells, route.length, &open, ends);
        assert_near(route.cost, total(&route.cells, |from, to| self.step_cost(from, to)));
        assert_near(
            route.cost,
            self.rules.least_cost(&open, ends, |from, to| self.step_cost(from, to)),
        );
        if let Some(clearance) = route.clearance {
            let at = |cell| self.clearance(cell, &[ends.start, ends.goal]);
            assert_eq!(
                clearance,
                footprint.iter().map(|&cell| at(cell)).fold(f64::INFINITY, f64::min)
            );
            assert_eq!(route.pinch.is_some(), clearance.is_finite());
            assert!(
                route
                    .pinch
                    .is_none_or(|pinch| footprint.contains(&pinch) && at(pinch) == clearance)
            );
        }
    }
}

/// A planner with any settings but grace, some on slopes and some on the ground.
pub(super) fn some_planner(dice: &mut Dice, most_side: usize) -> Planner {
    let mut scene = Scene { grace: None, ..Scene::random(dice, most_side) };
    if dice.chance(0.1) {
        let ground = Ground::degrees(Ellipsoid::WGS84, 70.0, CellSize::square(1e-5).unwrap());
        scene.terrain = scene.terrain.with_border(Border::Open);
        scene.terrain = scene.terrain.with_ground(ground.unwrap()).unwrap();
        (scene.metric, scene.radius) = (Metric::Euclidean, None);
    }
    if dice.chance(0.8) {
        let Rules { moves, size, .. } = scene.rules;
        let may_be_equal =
            moves == Moves::Eight && size.is_square() && scene.terrain.ground().is_none();
        return scene.planner().equal_steps(may_be_equal && dice.chance(0.3));
    }
    // Comfort needs some friction to multiply.
    scene.comfort = scene.comfort.filter(|_| scene.terrain.rates().is_some());
    let heights = Grid::from_fn(scene.rules.shape, |_| dice.unit() * scene.rules.size.width());
    scene.terrain = scene.terrain.with_heights(heights.unwrap()).unwrap();
    let cost = if dice.chance(0.5) { SlopeCost::grass() } else { SlopeCost::tobler() };
    scene.planner().slope_cost(cost).max_grade(dice.pick(&[f64::INFINITY, 50.0]))
}

fn measure(terrain: &Terrain, metric: Metric) -> Field {
    Transform::new(metric)
        .cell_size(terrain.cell_size())
        .border(terrain.border())
        .walls(terrain.walls())
        .field(terrain.hazards())
        .unwrap()
}
