//! The inputs that are worst for the tuned kernels. None may be slower than the textbook.

use std::sync::Arc;

use anyhow::Result;
use grid_core::{Cell, Grid, Mask, Metric, Moves, Shape, Terrain};
use grid_paths::{Ends, Planner, Walk};

use super::search::{self, walled, weighted};
use super::{field, race_each};
use crate::harness::{Check, Each, Runner, Suite, Unchecked};
use crate::textbook::field::breadth_first;
use crate::textbook::rates::MeanRates;
use crate::textbook::search::{least_cost, widest, zero_one};
use crate::textbook::{ALL_WAYS, SIDE_WAYS, around, open};
use crate::workloads::{Problem, Workload, copy, hazards, maps, square, values};

pub(super) fn run(suite: Suite) -> Result<()> {
    let shape = square(suite.options.size);
    let row = Shape::new(1, shape.area())?;
    let odd_shapes = [("one row", row), ("one column", row.transposed()), ("10×10", square(10))];
    let corridors = || [maps::spiral(shape), maps::maze("perfect maze", shape, 1)];

    let mut masks = Vec::from(corridors());
    masks.extend([
        hazards::checkerboard(shape),
        hazards::uniform("no hazard", shape, 0),
        hazards::uniform("all hazards", shape, 1),
    ]);
    masks.extend(odd_shapes.map(|(name, shape)| hazards::noise(name, shape, 0.05)));
    field::metrics(suite, &masks)?;
    search::safest(suite, &masks)?;
    search::walk(suite, &masks)?;

    let mut arrows = vec![values::spiral_arrows(shape), values::snaking_arrows(shape)];
    arrows.extend(odd_shapes.map(|(name, shape)| values::random_arrows(name, shape)));
    search::arrows(suite, &arrows)?;

    let mut walls = Vec::from(corridors());
    walls.extend([hazards::uniform("no wall", shape, 0), hazards::walled_off(shape)]);
    walls.extend(odd_shapes.map(|(name, shape)| hazards::uniform(name, shape, 0)));
    search::route(suite, Moves::Four, &walls)?;
    search::route(suite, Moves::Eight, &walls)?;

    let mut rates = values::extreme_rates(shape);
    rates.extend(odd_shapes.map(|(name, shape)| values::noisy_rates(name, shape)));
    rates.extend(corridors().map(|map| map.map(|wall| if wall == 0 { 1.0 } else { 1e8 })));
    search::cheapest(suite, &rates)?;
    search::surface(suite, &rates)?;
    search::bottleneck(suite, &rates[2..5])?;

    walled_off(suite, shape)?;
    walled_off_again(suite, shape)?;
    free_roads(suite, shape)?;
    thinned_front(suite)?;
    through_a_maze(suite)?;
    next_door(suite)
}

/// The other searches, for a goal that they cannot reach.
fn walled_off(suite: Suite, shape: Shape) -> Result<()> {
    let (workload, seed) = (hazards::walled_off(shape), suite.options.seed);
    let Problem { grid: walls, ends } = workload.generate(seed)?;
    let harm = |share| hazards::noise("", shape, share).generate(seed).map(|problem| problem.grid);
    if let Some(race) = suite.race("safest", &workload.name) {
        let hazards = harm(0.001)?;
        race.ours("route", || {
            Ok(Planner::new(walled(&walls)?.with_hazards(Mask::nonzero(&hazards)?)?)
                .safest(ends)?)
        })
        .textbook_search(|want| {
            let field = breadth_first(open(shape), &hazards, &SIDE_WAYS);
            widest(around(&walls), ends, want, |index| field[index])
        })
        .run()?;
    }
    if let Some(race) = suite.race("walk", &workload.name) {
        let damage = harm(0.5)?;
        race.ours("route", || Ok(Walk::new(&damage).terrain(&walled(&walls)?).route(ends)?))
            .textbook_search(|want| {
                zero_one(around(&walls), ends, want, |_, step| damage.as_slice()[step.index] != 0)
            })
            .run()?;
    }
    if let Some(race) = suite.race("cheapest", &workload.name) {
        let rates = values::noisy_rates("", shape).generate(seed)?.grid;
        let means = MeanRates::new(&rates);
        let route = |rates| Ok(weighted(walled(&walls)?, rates)?.route(ends)?);
        race.ours_by("route", Runner::after(|| copy(&rates), route))
            .textbook_search(|want| {
                least_cost(around(&walls), &ALL_WAYS, ends, want, |from, to| {
                    means.between(from, to)
                })
            })
            .run()?;
    }
    Ok(())
}

/// A planner that nobody prepared must not search the whole map for each of many such goals.
fn walled_off_again(suite: Suite, shape: Shape) -> Result<()> {
    let rates = [values::noisy_rates("40 across a wall", shape)];
    race_each(suite, "cheapest", &rates, |race, Problem { grid, .. }| {
        let wall = shape.cols() / 2;
        let terrain =
            Terrain::open(shape).with_walls(Mask::from_fn(shape, |at| at.col == wall)?)?;
        let planner = weighted(terrain, copy(grid)?)?;
        let across = move |planner: Planner, count: usize| {
            let rows = (0..count).map(|query| query * shape.rows() / count);
            let ends = rows.map(|row| Ends::new(Cell::new(row, 0), Cell::new(row, wall + 1)));
            Ok(Each(ends.map(|ends| planner.route(ends)).collect::<Result<_, _>>()?))
        };
        let copy = planner.clone();
        let prepared = move |planner: Planner| {
            planner.prepare_routes()?;
            across(planner, 40)
        };
        Ok(race
            .ours_by("", Runner::after(move || Ok(planner.clone()), move |new| across(new, 40)))
            .peer_by(
                "prepared",
                Check::EXACT,
                Some(Runner::after(move || Ok(copy.clone()), prepared)),
            ))
    })
}

/// Near goals must not cost a search of every road that is free.
fn free_roads(suite: Suite, shape: Shape) -> Result<()> {
    let rates = [values::noisy_rates("near, by free roads", shape)];
    race_each(suite, "cheapest", &rates, |race, Problem { grid, .. }| {
        let is_road = |at: Cell| at.row.is_multiple_of(50) || at.col.is_multiple_of(50);
        let roads = Grid::from_fn(shape, |at| if is_road(at) { 0.0 } else { grid[at] })?;
        let near = move |planner: Planner| {
            move || {
                let starts = (0..shape.rows() - 10).step_by(7).take(50);
                let ends =
                    starts.map(|at| Ends::new(Cell::new(at, at), Cell::new(at + 10, at + 6)));
                Ok(Each(ends.map(|ends| planner.route(ends)).collect::<Result<_, _>>()?))
            }
        };
        Ok(race
            .ours("", near(weighted(Terrain::open(shape), roads)?))
            .yardstick("no roads", near(weighted(Terrain::open(shape), copy(grid)?)?)))
    })
}

/// A front of hundreds of routes, of which the spacing keeps a few.
fn thinned_front(suite: Suite) -> Result<()> {
    let side = suite.side_up_to(316);
    let centre = hazards::centre(square(side));
    let lone = Workload::of_cells("one hazard", square(side), move |_, at| u8::from(at == centre));
    race_each(
        suite,
        "tradeoff, thinned",
        &[lone.sized(side)],
        |race, &Problem { ref grid, ends }| {
            let planner = move || {
                let planner = Planner::new(Terrain::from_hazards(grid)?).moves(Moves::Eight);
                anyhow::Ok(planner.metric(Metric::Euclidean).spacing(side as f64 / 6.0))
            };
            Ok(race
                .ours("", move || Ok(Unchecked(planner()?.tradeoff(ends)?)))
                .yardstick("safest", move || Ok(planner()?.safest(ends)?)))
        },
    )
}

/// Every unit of health buys a short cut, so each cell has a label for each.
fn through_a_maze(suite: Suite) -> Result<()> {
    let side = suite.side_up_to(500);
    let maze = maps::maze("perfect maze", square(side), 1).sized(side);
    race_each(suite, "walk, health 50", &[maze], |race, &Problem { ref grid, ends }| {
        Ok(race
            .ours("", move || Ok(Walk::new(grid).shortest_surviving(ends, 50)?))
            .yardstick("least damage", move || Ok(Walk::new(grid).route(ends)?)))
    })
}

/// A goal beside the start. A kept planner must take as long on a large map as on a small one.
fn next_door(suite: Suite) -> Result<()> {
    let sides = [suite.options.size / 16, suite.options.size];
    let ends = |shape| {
        let start = hazards::centre(shape);
        Ends::new(start, Cell::new(start.row, start.col - 1))
    };
    let grounds = sides.map(|side| hazards::uniform("next door", square(side), 0).sized(side));
    for moves in [Moves::Four, Moves::Eight] {
        race_each(
            suite,
            &format!("route, {} moves", moves.count()),
            &grounds,
            |race, Problem { grid, .. }| {
                let (ends, planner) = (ends(grid.shape()), move || {
                    anyhow::Ok(Planner::new(walled(grid)?).moves(moves))
                });
                let kept = planner()?;
                Ok(race
                    .ours("kept", move || Ok(kept.route(ends)?))
                    .ours("fresh", move || Ok(planner()?.route(ends)?))
                    .textbook_search(move |want| {
                        least_cost(around(grid), &ALL_WAYS, ends, want, |_, _| 1.0)
                    }))
            },
        )?;
    }

    let rates = sides.map(|side| values::noisy_rates("next door", square(side)).sized(side));
    race_each(suite, "cheapest", &rates, |race, Problem { grid, .. }| {
        let (shape, ends) = (grid.shape(), ends(grid.shape()));
        let planner = move |rates| weighted(Terrain::open(shape), rates);
        let (kept, means) = (planner(copy(grid)?)?, Arc::new(MeanRates::new(grid)));
        Ok(race
            .ours("kept", move || Ok(kept.route(ends)?))
            .ours_by(
                "fresh",
                Runner::after(|| copy(grid), move |rates| Ok(planner(rates)?.route(ends)?)),
            )
            .textbook_search(move |want| {
                least_cost(open(shape), &ALL_WAYS, ends, want, |from, to| means.between(from, to))
            }))
    })
}
