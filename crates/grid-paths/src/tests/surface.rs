use grid_core::internal::testing::on_cases;
use proptest::prelude::*;

use super::model::{assert_near, reason, total};
use super::scene::Scene;
use crate::Ends;

#[test]
fn surfaces_and_many_ends_match_their_definitions() {
    on_cases(500, |mut dice| {
        let scene = Scene { grace: None, ..Scene::random(&mut dice, 33) };
        let pairs = Vec::from_iter((0..dice.pick(&[1, 2, 10])).map(|_| scene.ends(&mut dice)));
        let (starts, goals): (Vec<_>, Vec<_>) =
            pairs.iter().map(|&Ends { start, goal }| (start, goal)).unzip();
        let budget = dice.pick(&[f64::INFINITY, f64::INFINITY, 12.3 * scene.rules.size.width()]);
        let (planner, rules) = (scene.planner().max_cost(budget), scene.rules);
        let Ok(surface) = planner.surface(&starts, crate::Direction::Outbound).unwrap() else {
            prop_assert!(starts.iter().all(|&start| !scene.is_open(start)));
            return Ok(false);
        };

        let open = |cell| scene.keeps(cell, &[], scene.floor());
        let within = |cost: f64| if cost <= budget * (1.0 + 1e-9) { cost } else { f64::INFINITY };
        let from_each = Vec::from_iter(
            starts
                .iter()
                .map(|&start| rules.costs(open, &[start], |from, to| scene.step_cost(from, to))),
        );
        let to_goals = rules.costs(open, &goals, |from, to| scene.step_cost(to, from));
        let (allocation, corridor) =
            (surface.allocation().unwrap(), surface.corridor(&goals).unwrap());
        for (index, cell) in rules.shape.cells().enumerate() {
            let least =
                within(from_each.iter().map(|costs| costs[index]).fold(f64::INFINITY, f64::min));
            assert_near(surface.costs()[cell], least);
            assert_near(
                usize::try_from(allocation[cell])
                    .map_or(f64::INFINITY, |start| from_each[start][index]),
                least,
            );
            prop_assert_eq!(allocation[cell] == -1, least.is_infinite());
            assert_near(corridor[cell], within(least + to_goals[index]));
        }

        let best = goals.iter().map(|&goal| surface.costs()[goal]).fold(f64::INFINITY, f64::min);
        let (traced, searched) =
            (surface.route_to(&goals).unwrap(), planner.route(Ends::new(&starts, &goals)).unwrap());
        prop_assert_eq!((reason(&traced), traced.is_ok()), (reason(&searched), best.is_finite()));
        for route in traced.into_iter().chain(searched) {
            let ends = Ends::new(route.cells[0], route.cells[route.cells.len() - 1]);
            prop_assert!(starts.contains(&ends.start) && goals.contains(&ends.goal));
            rules.trace(&route.cells, route.length, open, ends);
            assert_near(total(&route.cells, |from, to| scene.step_cost(from, to)), best);
        }
        Ok(true)
    });
}
