use grid_core::internal::testing::{Dice, config, on_every_backend};
use grid_core::{Cell, Grid, Terrain, Values};
use proptest::prelude::*;

use super::model::{Rules, assert_near, obstacles, reason, some_ends};
use crate::Bottleneck;

fn check(dice: &mut Dice, most_side: usize) {
    let rules = Rules::random(dice, most_side);
    let (shape, tilt) = (rules.shape, dice.pick(&[0, 1]));
    let values: Values = match dice.below(4) {
        0 => Grid::from_fn(shape, |_| dice.pick(&[0, 1, 7, u8::MAX])).unwrap().into(),
        1 => Grid::from_fn(shape, |cell| {
            dice.below(30) as i16 - 15 + tilt * (cell.row as i16 - cell.col as i16).abs()
        })
        .unwrap()
        .into(),
        2 => Grid::from_fn(shape, |_| {
            dice.pick(&[f32::NAN, f32::INFINITY, f32::NEG_INFINITY, -0.0, 0.0, 2.5, -1e-30])
        })
        .unwrap()
        .into(),
        _ => Grid::from_fn(shape, |_| dice.unit() - 0.5).unwrap().into(),
    };
    let terrain = Terrain::open(shape)
        .with_cell_size(rules.size)
        .with_walls(obstacles(dice, shape, &[0.0, 0.1, 0.35]))
        .unwrap();
    let (ends, sign) = (some_ends(dice, terrain.walls()), dice.pick(&[1.0, -1.0]));
    let question = Bottleneck::new(&values)
        .terrain(&terrain)
        .moves(rules.moves)
        .corners(rules.corners)
        .minimax(sign < 0.0);
    let value = |cell: Cell| sign * values.get(cell).unwrap();
    let open = |cell| !terrain.walls().contains(cell) && !value(cell).is_nan();

    let outcome = if most_side > 64 {
        on_every_backend(|| question.route(ends))
    } else {
        question.route(ends)
    }
    .unwrap();
    assert_eq!(question.value(ends).unwrap(), outcome.clone().map(|route| route.bottleneck));
    let Ok(route) = outcome else {
        return assert_eq!(reason(&outcome), rules.expected_reason(open, ends));
    };
    let best = rules.widest(open, ends, value).unwrap();
    assert_eq!((sign * route.bottleneck, value(route.pinch)), (best, best));
    let wide = |cell| open(cell) && value(cell) >= best;
    assert!(rules.trace(&route.cells, route.length, wide, ends).contains(&route.pinch));
    assert_near(route.length, rules.least_cost(wide, ends, |from, to| rules.length(from, to)));
}

proptest! {
    #![proptest_config(config(5_000))]

    #[test]
    fn small_grids_give_the_shortest_of_the_widest(seed: u64) {
        check(&mut Dice(seed), 17);
    }
}

proptest! {
    #![proptest_config(config(200))]

    #[test]
    fn floods_are_right_across_words(seed: u64) {
        check(&mut Dice(seed), 130);
    }
}
