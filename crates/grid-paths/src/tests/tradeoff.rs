use grid_core::internal::testing::{Dice, config};
use proptest::prelude::*;

use super::model::{assert_near, near, reason};
use super::scene::Scene;

proptest! {
    #![proptest_config(config(400))]

    #[test]
    fn the_front_is_that_of_one_search_per_level(seed: u64) {
        let mut dice = Dice(seed);
        let scene = Scene::random(&mut dice, 24);
        let (ends, planner) = (scene.ends(&mut dice), scene.planner());
        let (outcome, both) = (planner.tradeoff(ends).unwrap(), [ends.start, ends.goal]);
        prop_assert_eq!(reason(&outcome), reason(&planner.route(ends).unwrap()));
        let Ok(front) = outcome else { return Ok(()) };

        let cells = scene.rules.shape.cells().filter(|&cell| scene.keeps(cell, &both, scene.floor()));
        let mut levels = Vec::from_iter(cells.map(|cell| scene.clearance(cell, &both)));
        levels.sort_by(f64::total_cmp);
        levels.dedup();
        let cost_at = |floor| scene.rules.least_cost(|cell| scene.keeps(cell, &both, floor), ends, |from, to| scene.step_cost(from, to));
        let mut expected = Vec::<(f64, f64)>::new();
        for (level, cost) in levels.into_iter().map(|level| (level, cost_at(level))).take_while(|(_, cost)| cost.is_finite()) {
            expected.pop_if(|last| near(last.1, cost));
            expected.push((level, cost));
        }
        prop_assert_eq!(front.len(), expected.len());
        for (route, (level, cost)) in front.iter().zip(expected) {
            assert_near(route.clearance.unwrap(), level);
            assert_near(route.cost, cost);
            scene.rules.trace(&route.cells, route.length, |cell| scene.keeps(cell, &both, level), ends);
        }

        let sparse = planner.spacing(f64::INFINITY).tradeoff(ends).unwrap().unwrap();
        prop_assert_eq!((sparse.first(), sparse.last(), sparse.len()), (front.first(), front.last(), front.len().min(2)));
    }
}
