use grid_core::internal::testing::{Dice, config};
use proptest::prelude::*;

use super::model::{assert_near, reason};
use super::scene::Scene;
use crate::Outcome;

fn assert_same(kept: Outcome<f64>, fresh: Outcome<f64>) {
    assert_eq!(reason(&kept), reason(&fresh));
    assert_near(kept.unwrap_or(0.0), fresh.unwrap_or(0.0));
}

proptest! {
    #![proptest_config(config(300))]

    #[test]
    fn an_edited_planner_answers_as_a_new_one(seed: u64) {
        let mut dice = Dice(seed);
        let mut planner = Scene::random(&mut dice, 17).planner();
        let shape = planner.terrain().shape();
        for _ in 0..25 {
            let cell = dice.cell(shape);
            match dice.below(6) {
                0..=2 => planner.set_wall(cell, dice.chance(0.5)),
                3 => planner.set_hazard(cell, dice.chance(0.4)),
                4 if dice.chance(0.3) => planner.set_rate(cell, dice.pick(&[0.0, 0.5, 3.0, 1e6])),
                _ => planner.prepare_routes().and(planner.prepare_safest()),
            }
            .unwrap();
            let (fresh, ends) = (planner.clone(), crate::Ends::new(dice.cell(shape), dice.cell(shape)));
            assert_same(planner.least_cost(ends).unwrap(), fresh.least_cost(ends).unwrap());
            let [kept, fresh] = [&planner, &fresh].map(|planner| planner.safest(ends).unwrap());
            assert_same(kept.clone().map(|safest| safest.best_clearance), fresh.clone().map(|safest| safest.best_clearance));
            assert_same(kept.map(|safest| safest.route.cost), fresh.map(|safest| safest.route.cost));
        }
    }
}
