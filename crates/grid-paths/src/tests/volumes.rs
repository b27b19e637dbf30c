//! Every question in a volume, against Dijkstra's algorithm over steps that are listed one by one.

use std::collections::BTreeSet;

use grid_core::internal::testing::{Dice, on_cases, on_every_backend};
use proptest::prelude::*;

use crate::search::select::Engine;
use crate::search::select::testing::engines_of;
use crate::{
    Arrows, Bottleneck, Cell, CellSize, Charge, Corners, Direction, Ends, Grid, Mask, Metric,
    Moves, NoRoute, Planner, Shape, Terrain, Walk,
};

#[derive(Clone, Debug)]
struct Scene {
    walls: Mask,
    rates: Grid<f64>,
    size: CellSize,
    moves: Moves,
    corners: Corners,
    charge: Charge,
    ends: Ends,
}

fn is_near(found: f64, expected: f64) -> bool {
    found == expected || (found - expected).abs() <= 1e-10 * expected.abs()
}

/// Every cell from one corner of a box to the other.
fn cells_between(one: Cell, other: Cell) -> impl Iterator<Item = Cell> {
    let [slices, rows, cols] = one.apart(other).map(|apart| apart + 1);
    let first = [0, 1, 2].map(|axis| one.axes()[axis].min(other.axes()[axis]));
    let within = Shape::volume(slices, rows, cols).unwrap().cells();
    within.map(move |cell| one.with_axes([0, 1, 2].map(|axis| first[axis] + cell.axes()[axis])))
}

impl Scene {
    fn random(dice: &mut Dice, cells: usize) -> Self {
        let (shape, share) = (dice.volume(cells), dice.pick(&[0.0, 0.02, 0.2, 0.5]));
        let (mut walls, ends) =
            (dice.mask(shape, share), Ends::new(dice.cell(shape), dice.cell(shape)));
        walls.set(ends.start, false).and(walls.set(ends.goal, false)).unwrap();
        let kind = dice.below(5);
        let rate = |_| match kind {
            0 => 1.0,
            1 => dice.below(6) as f64,
            2 => dice.pick(&[1.0, 1000.0]),
            _ => 1.0 + 9.0 * dice.unit(),
        };
        let rates = Grid::from_fn(shape, rate).unwrap();
        let [width, height, depth] =
            dice.pick(&[[1.0; 3], [0.5; 3], [0.3, 0.3, 2.0], [3.0, 2.0, 5.0]]);
        Self {
            walls,
            rates,
            size: CellSize::cuboid(width, height, depth).unwrap(),
            moves: dice.pick(&[Moves::Six, Moves::Eighteen, Moves::TwentySix]),
            corners: dice.pick(&[Corners::Avoid, Corners::Cut]),
            charge: dice.pick(&[Charge::Enter, Charge::Mean]),
            ends,
        }
    }

    fn terrain(&self) -> Terrain {
        Terrain::open(self.walls.shape())
            .with_walls(self.walls.clone())
            .unwrap()
            .with_cell_size(self.size)
    }

    fn planner_of(&self, terrain: Terrain) -> Planner {
        Planner::new(terrain).moves(self.moves).corners(self.corners).charge(self.charge)
    }

    fn planner(&self) -> Planner {
        self.planner_of(self.terrain().with_rates(self.rates.clone()).unwrap())
    }

    fn footprint(&self, from: Cell, to: Cell) -> impl Iterator<Item = Cell> {
        let is_cut = self.corners == Corners::Cut;
        cells_between(from, to).filter(move |&cell| !is_cut || cell == from || cell == to)
    }

    fn steps(&self, from: Cell) -> impl Iterator<Item = Cell> {
        let most =
            [Moves::Six, Moves::Eighteen, Moves::TwentySix].iter().position(|&it| it == self.moves);
        let [first, last] =
            [from.axes().map(|at| at.saturating_sub(1)), from.axes().map(|at| at + 1)];
        cells_between(from.with_axes(first), from.with_axes(last)).filter(move |&to| {
            (1..=most.unwrap() + 1).contains(&from.apart(to).iter().sum())
                && self.walls.shape().contains(to)
                && self.footprint(from, to).all(|cell| !self.walls.contains(cell))
        })
    }

    fn cost(&self, from: Cell, to: Cell) -> f64 {
        let mean = self.rates[from].midpoint(self.rates[to]);
        self.size.distance(from, to)
            * if self.charge == Charge::Mean { mean } else { self.rates[to] }
    }

    /// Each cell's least label from the `starts`, where a step `extends` one.
    fn labels(&self, starts: &[Cell], extend: impl Fn(f64, Cell, Cell) -> f64) -> Grid<f64> {
        let mut labels = Grid::from_fn(self.walls.shape(), |_| f64::INFINITY).unwrap();
        let mut queue = BTreeSet::from_iter(starts.iter().map(|&start| (0, start)));
        starts.iter().for_each(|&start| labels[start] = 0.0);
        while let Some((bits, cell)) = queue.pop_first() {
            for next in
                self.steps(cell).take_while(|_| bits == labels[cell].to_bits()).collect::<Vec<_>>()
            {
                let label = extend(labels[cell], cell, next);
                if label < labels[next] {
                    labels[next] = label;
                    queue.insert((label.to_bits(), next));
                }
            }
        }
        labels
    }

    fn costs(&self, starts: &[Cell]) -> Grid<f64> {
        self.labels(starts, |cost, from, to| cost + self.cost(from, to))
    }

    /// The highest of some `values` that a route can keep to, from 0 to 1000.
    fn best(&self, values: impl Fn(Cell) -> f64) -> f64 {
        let worst = |worst: f64, from, to| {
            self.footprint(from, to).map(|cell| 1000.0 - values(cell)).fold(worst, f64::max)
        };
        (1000.0 - self.labels(&[self.ends.start], worst)[self.ends.goal])
            .min(values(self.ends.start))
    }

    /// The cost of a route, which must be legal.
    fn trace(&self, cells: &[Cell]) -> f64 {
        assert_eq!([cells[0], cells[cells.len() - 1]], [self.ends.start, self.ends.goal]);
        assert!(cells.windows(2).all(|step| self.steps(step[0]).any(|next| next == step[1])));
        cells.windows(2).map(|step| self.cost(step[0], step[1])).sum()
    }

    /// The same, with a wall wherever `test` fails, and rates of 1.
    fn keeping(&self, test: impl Fn(Cell) -> bool) -> Self {
        let shape = self.walls.shape();
        let walls = Mask::from_fn(shape, |cell| self.walls.contains(cell) || !test(cell)).unwrap();
        Self { walls, rates: Grid::from_fn(shape, |_| 1.0).unwrap(), ..self.clone() }
    }
}

#[test]
fn routes_and_surfaces_are_the_cheapest() {
    on_cases(120, |mut dice| {
        let cells = if dice.chance(0.1) { 40_000 } else { 5000 };
        let scene = Scene::random(&mut dice, cells);
        let (Ends { start, goal }, planner) = (scene.ends, scene.planner());
        let expected = scene.costs(&[start]);
        let (route, costs) = on_every_backend(|| {
            let surface = planner.surface(start, Direction::Outbound).unwrap().unwrap();
            (planner.route(scene.ends).unwrap(), surface.into_costs())
        });
        prop_assert!(costs.shape().cells().all(|cell| is_near(costs[cell], expected[cell])));
        match route {
            Ok(route) => {
                prop_assert!(
                    is_near(route.cost, expected[goal])
                        && is_near(scene.trace(&route.cells), route.cost)
                );
            }
            Err(reason) => {
                prop_assert!(reason == NoRoute::WalledOff && expected[goal].is_infinite())
            }
        }
        Ok(engines_of(|| drop(planner.route(scene.ends))) == [Engine::DeltaStepping])
    });
}

#[test]
fn a_route_with_nothing_in_its_way_needs_no_search() {
    on_cases(150, |mut dice| {
        let scene = Scene::random(&mut dice, 3000).keeping(|_| true);
        let (mut route, expected) = (None, scene.costs(&[scene.ends.start])[scene.ends.goal]);
        let engines = engines_of(|| route = scene.planner().route(scene.ends).unwrap().ok());
        prop_assert!(is_near(
            route.map_or(f64::INFINITY, |route| scene.trace(&route.cells)),
            expected
        ));
        Ok(engines == [Engine::Direct])
    });
}

#[test]
fn an_allocation_and_a_flow_lead_to_the_cheapest_end() {
    on_cases(60, |mut dice| {
        let scene = Scene::random(&mut dice, 5000);
        let (starts, mut planner) = ([scene.ends.start, scene.ends.goal], scene.planner());
        let each = starts.map(|start| scene.costs(&[start]));
        let allocation = planner.surface(&starts, Direction::Outbound)??.allocation()?;
        for cell in allocation.shape().cells() {
            let cost =
                each.get(allocation[cell] as usize).map_or(f64::INFINITY, |costs| costs[cell]);
            prop_assert!(is_near(cost, each[0][cell].min(each[1][cell])));
        }
        let (mut flow, wall) = (planner.flow_to([starts[1]])?, dice.cell(allocation.shape()));
        prop_assert!(is_near(flow.cost(&planner, starts[0])?, each[0][starts[1]]));
        let mut edited = scene.clone();
        edited.walls.set(wall, true).and(planner.set_wall(wall, true))?;
        let is_open = !starts.contains(&wall);
        let expected = if is_open { edited.costs(&starts[..1])[starts[1]] } else { f64::INFINITY };
        prop_assert!(is_near(flow.cost(&planner, starts[0])?, expected));
        Ok(true)
    });
}

#[test]
fn the_safest_route_keeps_the_best_clearance() {
    on_cases(150, |mut dice| {
        let scene = Scene::random(&mut dice, 5000).keeping(|_| true);
        let hazards = dice.mask(scene.walls.shape(), 0.01);
        let planner =
            scene.planner_of(scene.terrain().with_hazards(hazards)?).metric(Metric::Euclidean);
        let clearance = |cell| planner.field().unwrap().get(cell).unwrap().min(1000.0);
        let best = scene.best(clearance);
        let Ok(safest) = on_every_backend(|| planner.safest(scene.ends).unwrap()) else {
            prop_assert!(best < 0.0);
            return Ok(false);
        };
        prop_assert!(is_near(safest.best_clearance.min(1000.0), best));
        let above = scene.keeping(|cell| clearance(cell) >= best * (1.0 - 1e-10));
        prop_assert!(is_near(
            above.trace(&safest.route.cells),
            above.costs(&[scene.ends.start])[scene.ends.goal]
        ));
        prop_assert!(safest.route.pinch.is_none_or(|pinch| is_near(clearance(pinch), best)));
        let front = planner.tradeoff(scene.ends)?.unwrap_or_default();
        prop_assert!(front.last().is_none_or(|last| is_near(last.cost, safest.route.cost)));
        Ok(true)
    });
}

#[test]
fn walks_and_bottlenecks_are_the_best() {
    on_cases(150, |mut dice| {
        let scene = Scene::random(&mut dice, 4000);
        let (terrain, most, ends) = (scene.terrain(), dice.pick(&[2, 10, 900]), scene.ends);
        let values = Grid::from_fn(terrain.shape(), |_| dice.below(most) as f64)?;
        let walk = Walk::new(&values).terrain(&terrain).moves(scene.moves).corners(scene.corners);
        let widest =
            Bottleneck::new(&values).terrain(&terrain).moves(scene.moves).corners(scene.corners);
        let heavy = |total: f64, from, to| total + 1e5 * values[to] + scene.size.distance(from, to);
        let least = scene.labels(&[ends.start], heavy)[ends.goal];
        let (Ok(gentlest), Ok(widest)) = (walk.route(ends)?, widest.route(ends)?) else {
            prop_assert!(least.is_infinite());
            return Ok(false);
        };
        scene.trace(&gentlest.cells);
        prop_assert!(is_near(
            1e5 * (gentlest.damage as f64 - values[ends.start]) + gentlest.length,
            least
        ));
        prop_assert_eq!(
            [widest.bottleneck, values[widest.pinch]],
            [scene.best(|cell| values[cell]); 2]
        );
        let fewest = scene.labels(&[ends.start], |steps, _, _| steps + 1.0)[ends.goal];
        prop_assert_eq!(walk.shortest_surviving(ends, 1 << 40)??.cells.len(), fewest as usize + 1);
        Ok(true)
    });
}

#[test]
fn a_ball_clears_every_hazard_between_its_waypoints() {
    on_cases(100, |mut dice| {
        let scene = Scene::random(&mut dice, 9000);
        let hazards = dice.mask(scene.walls.shape(), 0.004);
        let terrain = Terrain::open(hazards.shape())
            .with_hazards(hazards.clone())?
            .with_cell_size(scene.size);
        let planner = Planner::new(terrain).moves(scene.moves).radius(0.4).waypoints(true);
        let Ok(route) = planner.route(scene.ends)? else { return Ok(false) };
        let floor = 0.4 + scene.size.span_of([0.5; 3]);
        for pair in route.waypoints.unwrap().windows(2) {
            for (hazard, share) in
                hazards.cells().flat_map(|it| (0..=50).map(move |at| (it, at as f64 / 50.0)))
            {
                let [from, to, hazard] =
                    [pair[0], pair[1], hazard].map(|it| it.axes().map(|at| at as f64));
                let apart = [0, 1, 2]
                    .map(|axis| from[axis] + share * (to[axis] - from[axis]) - hazard[axis]);
                prop_assert!(scene.size.span_of(apart) >= floor * (1.0 - 1e-9));
            }
        }
        Ok(true)
    });
}

#[test]
fn grace_and_the_nearest_cell_look_through_the_slices() {
    let hazards = Grid::from_slices([[[1]], [[0]], [[0]], [[0]], [[0]], [[1]], [[0]]]).unwrap();
    let planner = Planner::new(Terrain::from_hazards(&hazards).unwrap());
    let [first, near, far, last] = [0, 1, 3, 6].map(|slice| Cell::in_slice(slice, 0, 0));
    let blocked = NoRoute::StartBlocked { nearest_open: Some(near) };
    assert_eq!(planner.route(Ends::new(first, far)), Ok(Err(blocked)));
    assert_eq!(
        planner.route_or_nearest(Ends::new(near, last)).unwrap().unwrap().short_by,
        Some(2.0)
    );
    assert_eq!(planner.snap(first, 1.0).unwrap().map(|it| it.cell), Some(near));
    let wide = planner.min_clearance(2.0);
    assert!(wide.route(Ends::new(near, far)).unwrap().is_err());
    assert!(wide.grace(0.5).route(Ends::new(near, far)).unwrap().is_ok());
}

#[test]
fn what_needs_a_flat_map_says_so() {
    let grid = Grid::from_slices([[[1u8, 1]], [[1, 1]]]).unwrap();
    let (terrain, ends) = (Terrain::open(grid.shape()), Ends::corners(grid.shape()));
    let planner = Planner::new(terrain.clone());
    let errors = [
        planner.clone().moves(Moves::Eight).route(ends).err(),
        planner.route(Ends::new(Cell::new(0, 0), ends.goal)).err(),
        planner.sample(0.0, 0.0).err(),
        Walk::new(&grid).moves(Moves::Four).route(ends).err(),
        Arrows::new(&grid).route(ends).err(),
        terrain.with_heights(grid.clone()).err(),
    ];
    assert!(errors.iter().all(|error| error.as_ref().unwrap().to_string().contains("volume")));
    let flat = Shape::new(2, 2).unwrap();
    assert!(
        Planner::new(Terrain::open(flat)).moves(Moves::Six).route(Ends::corners(flat)).is_err()
    );
}
