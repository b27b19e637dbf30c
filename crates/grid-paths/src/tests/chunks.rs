use grid_core::internal::testing::{Dice, config};
use grid_core::{Cell, Grid, Terrain};
use proptest::prelude::*;

use super::model::{Rules, obstacles, some_ends};
use crate::chunks::{Terminal, reduce};
use crate::{Bottleneck, Ends, Places, Start, Walk};

fn scene(dice: &mut Dice) -> (Rules, Terrain, Grid<u8>, Vec<Cell>) {
    let rules = Rules::random(dice, 20);
    let walls = obstacles(dice, rules.shape, &[0.0, 0.1, 0.35]);
    let cells = Vec::from_iter((0..5).map(|_| some_ends(dice, &walls).start));
    let values = Grid::from_fn(rules.shape, |_| dice.below(9) as u8).unwrap();
    let terrain = Terrain::open(rules.shape).with_walls(walls).unwrap();
    (rules, terrain, values, cells)
}

proptest! {
    #![proptest_config(config(500))]

    #[test]
    fn a_reduced_forest_keeps_every_bottleneck_between_its_terminals(seed: u64) {
        let dice = &mut Dice(seed);
        let ((rules, terrain, values, cells), sign) = (scene(dice), dice.pick(&[1.0, -1.0]));
        let question = Bottleneck::new(&values).terrain(&terrain).moves(rules.moves).corners(rules.corners).minimax(sign < 0.0);
        let terminals = Vec::from_iter(cells.iter().zip(0..).map(|(&cell, node)| Terminal { cell, node }));
        let forest = question.reduced_forest(&terminals).unwrap();
        prop_assert!(forest.len() < terminals.len());
        for other in &terminals[1..] {
            let pair = reduce(forest.clone(), |node| node == 0 || node == other.node).unwrap();
            let whole = question.value(Ends::new(cells[0], other.cell)).unwrap().ok();
            prop_assert_eq!(pair.first().map(|edge| sign * edge.width), whole);
        }
    }

    #[test]
    fn totals_are_those_of_the_best_start(seed: u64) {
        let dice = &mut Dice(seed);
        let (rules, terrain, values, cells) = scene(dice);
        let walk = Walk::new(&values).terrain(&terrain).moves(rules.moves).corners(rules.corners);
        let starts = Vec::from_iter(cells[1..].iter().map(|&cell| Start::new(cell, dice.below(20) as f64)));
        let after_start = |start: &Start| {
            let damage = walk.least_damage(Ends::new(start.cell, cells[0])).unwrap().ok()?;
            Some(start.cost + (damage - u64::from(values[start.cell])) as f64)
        };
        let least = starts.iter().filter_map(after_start).reduce(f64::min);

        let mut places = Places::new();
        places.push(starts.iter().copied()).unwrap();
        let totals = walk.totals_from(&places).unwrap();
        let traced = totals.route_to(&cells[..1]).unwrap().map(|route| {
            let own = starts.iter().filter(|start| start.cell == route[0]).map(|start| start.cost);
            own.fold(f64::INFINITY, f64::min) + route[1..].iter().map(|&cell| f64::from(values[cell])).sum::<f64>()
        });
        prop_assert_eq!(traced, least);
        prop_assert_eq!(totals.into_costs()[cells[0]], least.unwrap_or(f64::INFINITY));
    }
}
