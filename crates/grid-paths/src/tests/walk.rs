use std::collections::HashSet;

use grid_core::internal::testing::{Dice, config, on_cases, on_every_backend};
use grid_core::{Cell, Error, Grid, Mask, Role, Shape, Terrain};
use proptest::prelude::*;

use super::model::{Rules, assert_near, obstacles, reason, some_ends};
use crate::{Ends, Walk};

struct Case {
    rules: Rules,
    terrain: Terrain,
    damage: Grid<u16>,
    ends: Ends,
}

impl Case {
    fn new(dice: &mut Dice, rules: Rules, most_damage: usize) -> Self {
        let planes = obstacles(dice, rules.shape, &[0.1, 0.4, 0.5, 0.7, 1.0]);
        let damage = Grid::from_fn(rules.shape, |cell| {
            if planes.contains(cell) { 1 + dice.below(most_damage) as u16 } else { 0 }
        })
        .unwrap();
        let walls = obstacles(dice, rules.shape, &[0.0, 0.0, 0.1, 0.3]);
        let ends = some_ends(dice, &walls);
        let terrain = Terrain::open(rules.shape)
            .with_cell_size(rules.size)
            .with_walls(walls)
            .unwrap()
            .with_hazards(planes)
            .unwrap();
        Self { rules, terrain, damage, ends }
    }

    fn walk(&self) -> Walk<'_> {
        Walk::new(&self.damage)
            .terrain(&self.terrain)
            .moves(self.rules.moves)
            .corners(self.rules.corners)
    }

    fn is_open(&self, cell: Cell) -> bool {
        !self.terrain.walls().contains(cell)
    }

    fn check(&self) {
        let (rules, ends, open) = (self.rules, self.ends, |cell| self.is_open(cell));
        let outcome = self.walk().route(ends).unwrap();
        assert_eq!(
            self.walk().least_damage(ends).unwrap(),
            outcome.clone().map(|route| route.damage)
        );
        let Ok(route) = outcome else {
            return assert_eq!(reason(&outcome), rules.expected_reason(open, ends));
        };
        rules.trace(&route.cells, route.length, open, ends);
        let hurt = |cell: Cell| f64::from(self.damage[cell]);
        let totals = rules.costs(open, &[ends.start], |_, to| hurt(to));
        assert_eq!(route.damage as f64, hurt(ends.start) + totals[rules.index(ends.goal)]);
        assert_eq!(route.damage as f64, route.cells.iter().map(|&cell| hurt(cell)).sum::<f64>());
        let is_optimal = |from, to| totals[rules.index(from)] + hurt(to) == totals[rules.index(to)];
        assert_near(
            route.length,
            rules.least_cost(open, ends, |from, to| {
                if is_optimal(from, to) { rules.length(from, to) } else { 1e9 }
            }),
        );
    }

    /// Breadth first over pairs of a cell and the damage taken.
    fn fewest_steps_alive(&self, health: u64) -> Option<usize> {
        let mut front = vec![(self.ends.start, u64::from(self.damage[self.ends.start]))];
        let mut seen = HashSet::new();
        for steps in 0.. {
            front.retain(|&state| state.1 < health && seen.insert(state));
            if front.is_empty() || front.iter().any(|state| state.0 == self.ends.goal) {
                return (!front.is_empty()).then_some(steps);
            }
            let onward = |(from, taken): (Cell, u64)| {
                self.rules
                    .steps_from(from, &|cell| self.is_open(cell))
                    .into_iter()
                    .map(move |to| (to, taken + u64::from(self.damage[to])))
            };
            front = front.into_iter().flat_map(onward).collect();
        }
        None
    }
}

proptest! {
    #![proptest_config(config(10_000))]

    #[test]
    fn the_wavefront_is_right_on_small_grids(seed: u64) {
        let mut dice = Dice(seed);
        let rules = Rules::four_way(dice.shape(17));
        Case::new(&mut dice, rules, 1).check();
    }
}

#[test]
fn the_shortest_surviving_route_has_the_fewest_steps() {
    on_cases(400, |mut dice| {
        let (rules, most_damage) = (Rules::random(&mut dice, 17), dice.pick(&[1, 4]));
        let case = Case::new(&mut dice, rules, most_damage);
        let Ok(gentlest) = case.walk().route(case.ends).unwrap() else { return Ok(false) };
        let health = gentlest.damage + dice.below(6) as u64;
        let route = case.walk().shortest_surviving(case.ends, health).unwrap().unwrap();
        rules.trace(&route.cells, route.length, |cell| case.is_open(cell), case.ends);
        prop_assert_eq!(
            route.survives(health).then_some(route.cells.len() - 1),
            case.fewest_steps_alive(health)
        );
        prop_assert!(route.survives(health) || route == gentlest);
        Ok(true)
    });
}

proptest! {
    #![proptest_config(config(400))]

    #[test]
    fn the_wavefront_is_right_across_words(seed: u64) {
        let mut dice = Dice(seed);
        let rules = Rules::four_way(dice.shape(130));
        let case = Case::new(&mut dice, rules, 1);
        case.check();
        on_every_backend(|| case.walk().route(case.ends)).unwrap().ok();
    }

    #[test]
    fn any_damage_and_moves_give_the_shortest_of_the_gentlest(seed: u64) {
        let mut dice = Dice(seed);
        let (rules, most_damage) = (Rules::random(&mut dice, 33), dice.pick(&[1, 3, 300]));
        Case::new(&mut dice, rules, most_damage).check();
    }
}

proptest! {
    #![proptest_config(config(12))]

    #[test]
    fn waves_on_two_threads_are_right(seed: u64) {
        let mut dice = Dice(seed);
        let shape = Shape::new(20 + dice.below(70), 1100 + dice.below(100)).unwrap();
        let shape = dice.pick(&[shape, shape.transposed()]);
        let mut case = Case { ends: Ends::corners(shape), ..Case::new(&mut dice, Rules::four_way(shape), 1) };
        [case.ends.start, case.ends.goal].into_iter().for_each(|end| case.terrain.set_wall(end, false).unwrap());
        case.check();
        on_every_backend(|| case.walk().route(case.ends)).unwrap().ok();
    }
}

#[test]
fn a_value_that_is_no_damage_is_named_unless_it_is_in_a_wall() {
    for value in [0.5, -1.0, f64::INFINITY, 1e300] {
        let (damage, cell) =
            (Grid::from_rows([[0.0, value], [f64::NAN, 1.0]]).unwrap(), Cell::new(0, 1));
        let ends = Ends::corners(damage.shape());
        assert_eq!(
            Walk::new(&damage).least_damage(ends),
            Err(Error::BadValue { cell, value, role: Role::Damage })
        );
        let terrain = Terrain::open(damage.shape())
            .with_walls(Mask::from_fn(damage.shape(), |at| at == cell).unwrap())
            .unwrap();
        assert_eq!(
            reason(&Walk::new(&damage).terrain(&terrain).route(ends).unwrap()),
            "walled off"
        );
    }
}

#[test]
fn a_total_too_large_to_be_exact_is_an_error() {
    for (rows, cols) in [(1, 2), (2, 3000)] {
        let damage = Grid::from_fn(Shape::new(rows, cols).unwrap(), |_| 1u64 << 53).unwrap();
        assert_eq!(
            Walk::new(&damage).least_damage(Ends::corners(damage.shape())),
            Err(Error::TotalTooLarge)
        );
    }
}

#[test]
fn a_route_is_whole_when_there_are_far_more_labels_than_cells() {
    for seed in 0..6 {
        let mut dice = Dice(seed);
        let rules = Rules::four_way(Shape::new(41, 45).unwrap());
        // Lines of fire with one gap each, so that every unit of health buys a shorter route.
        let gaps = Vec::from_iter((0..41).map(|_| dice.below(45)));
        let burns = |at: Cell| at.row % 2 == 1 && at.col != gaps[at.row];
        let fire = Grid::from_fn(rules.shape, |at| u8::from(burns(at))).unwrap();
        let (ends, health) = (Ends::corners(rules.shape), 4 + seed);
        let route = Walk::new(&fire).shortest_surviving(ends, health).unwrap().unwrap();
        rules.trace(&route.cells, route.length, |_| true, ends);
        assert!(route.survives(health));

        let (mut layer, mut seen) = (vec![(ends.start, 0)], std::collections::HashSet::new());
        for _ in 1..route.cells.len() - 1 {
            let onward = layer.iter().flat_map(|&(cell, damage)| {
                let next = rules.steps_from(cell, &|_| true).into_iter();
                next.map(move |next| (next, damage + u64::from(burns(next))))
            });
            layer = onward.filter(|&label| label.1 < health && seen.insert(label)).collect();
            assert!(layer.iter().all(|&(cell, _)| cell != ends.goal), "there is a shorter route");
        }
    }
}
