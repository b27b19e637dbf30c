//! Questions that must not cost a search of the whole map.

use grid_core::internal::testing::on_cases;
use grid_core::{Cell, Grid, Mask, Moves, Shape, Terrain};
use proptest::prelude::*;

use super::model::{Rules, assert_near, obstacles};
use crate::search::select::Engine;
use crate::search::select::testing::engines_of;
use crate::{Charge, Direction, Ends, NoRoute, Planner};

#[test]
fn near_routes_beside_free_roads_are_cheapest_and_stay_near() {
    on_cases(20, |mut dice| {
        let rules = Rules { shape: Shape::new(300, 330).unwrap(), ..Rules::random(&mut dice, 9) };
        let (walls, gap) = (obstacles(&mut dice, rules.shape, &[0.0, 0.05]), 4 + dice.below(9));
        let rate =
            |at: Cell| if at.row % gap * (at.col % gap) == 0 { 0.0 } else { 1.0 + dice.unit() };
        let terrain = Terrain::open(rules.shape)
            .with_cell_size(rules.size)
            .with_walls(walls.clone())
            .unwrap();
        let planner =
            Planner::new(terrain.with_rates(Grid::from_fn(rules.shape, rate).unwrap()).unwrap())
                .moves(rules.moves)
                .corners(rules.corners)
                .charge(dice.pick(&[Charge::Enter, Charge::Mean]));

        let start = Cell::new(10 + dice.below(280), 10 + dice.below(310));
        let Ok(surface) = planner.surface(start, Direction::Outbound).unwrap() else {
            return Ok(false);
        };
        let engines = engines_of(|| {
            for _ in 0..20 {
                let goal =
                    Cell::new(start.row + dice.below(13) - 6, start.col + dice.below(13) - 6);
                let Ok(route) = planner.route(Ends::new(start, goal)).unwrap() else {
                    assert!(surface.costs()[goal].is_infinite());
                    continue;
                };
                assert_near(route.cost, surface.costs()[goal]);
                rules.trace(
                    &route.cells,
                    route.length,
                    |cell| !walls.contains(cell),
                    Ends::new(start, goal),
                );
            }
        });
        prop_assert!(engines.contains(&Engine::BidirectionalDijkstra) || !walls.is_empty());
        Ok(true)
    });
}

#[test]
fn a_near_route_over_free_cells_has_the_fewest_steps() {
    let shape = Shape::new(400, 400).unwrap();
    let terrain = Terrain::open(shape).with_rates(Grid::<u8>::zeros(shape).unwrap()).unwrap();
    let planner = Planner::new(terrain).moves(Moves::Eight);
    let engines = engines_of(|| {
        let route = planner.route(Ends::new(Cell::new(200, 200), Cell::new(191, 204)));
        assert_eq!(route.unwrap().unwrap().cells.len(), 10);
    });
    assert_eq!(engines, [Engine::BidirectionalDijkstra]);
}

#[test]
fn only_the_first_of_many_walled_off_queries_is_searched() {
    let shape = Shape::new(700, 700).unwrap();
    let walls = Mask::from_fn(shape, |cell| cell.col == 350).unwrap();
    let rates = Grid::from_fn(shape, |cell| 1 + (cell.row % 3) as u8).unwrap();
    let terrain = Terrain::open(shape).with_walls(walls).unwrap().with_rates(rates).unwrap();
    let planner = Planner::new(terrain);
    let searches = |row| {
        let ends = Ends::new(Cell::new(row, 347), Cell::new(row, 353));
        engines_of(|| assert_eq!(planner.route(ends), Ok(Err(NoRoute::WalledOff)))).len()
    };
    assert_eq!([10, 300, 690].map(searches), [1, 0, 0]);
}
