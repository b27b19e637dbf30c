use grid_core::internal::testing::on_cases;
use proptest::prelude::*;

use super::model::{assert_near, near, reason};
use super::scene::Scene;

#[test]
fn the_front_is_that_of_one_search_per_level() {
    on_cases(400, |mut dice| {
        let scene = Scene::random(&mut dice, 24);
        let (ends, planner) = (scene.ends(&mut dice), scene.planner());
        let (outcome, both) = (planner.tradeoff(ends).unwrap(), [ends.start, ends.goal]);
        prop_assert_eq!(reason(&outcome), reason(&planner.route(ends).unwrap()));
        let Ok(front) = outcome else { return Ok(false) };

        let cells =
            scene.rules.shape.cells().filter(|&cell| scene.keeps(cell, &both, scene.floor()));
        let mut levels = Vec::from_iter(cells.map(|cell| scene.clearance(cell, &both)));
        levels.sort_by(f64::total_cmp);
        levels.dedup();
        let cost_at = |floor| {
            scene.rules.least_cost(
                |cell| scene.keeps(cell, &both, floor),
                ends,
                |from, to| scene.step_cost(from, to),
            )
        };
        let mut expected = Vec::<(f64, f64)>::new();
        for (level, cost) in levels
            .into_iter()
            .map(|level| (level, cost_at(level)))
            .take_while(|(_, cost)| cost.is_finite())
        {
            expected.pop_if(|last| near(last.1, cost));
            expected.push((level, cost));
        }
        prop_assert_eq!(front.len(), expected.len());
        for (route, (level, cost)) in front.iter().zip(expected) {
            assert_near(route.clearance.unwrap(), level);
            assert_near(route.cost, cost);
            scene.rules.trace(
                &route.cells,
                route.length,
                |cell| scene.keeps(cell, &both, level),
                ends,
            );
        }

        let spacing = dice.pick(&[0.5, 1.0, 2.5, f64::INFINITY]) * scene.rules.size.width();
        let affordable =
            if dice.chance(0.5) { &front[..] } else { &front[..=dice.below(front.len())] };
        let figures = |route: &crate::Route| (route.clearance.unwrap(), route.cost);
        let mut thinned = Vec::<(f64, f64)>::new();
        for (position, entry) in affordable.iter().map(figures).enumerate() {
            if position + 1 == affordable.len()
                || thinned.last().is_none_or(|last| entry.0 >= (last.0 + spacing) * (1.0 - 1e-9))
            {
                thinned.push(entry);
            }
        }
        let planner = planner.spacing(spacing).max_cost(affordable[affordable.len() - 1].cost);
        let sparse = planner.tradeoff(ends).unwrap().unwrap();
        prop_assert_eq!(sparse.len(), thinned.len());
        for (found, expected) in sparse.iter().map(figures).zip(thinned) {
            assert_near(found.0, expected.0);
            assert_near(found.1, expected.1);
        }
        Ok(true)
    });
}
