//! The inputs that are worst for the tuned kernels. None may be slower than the textbook.

use anyhow::Result;
use grid_core::{Cell, Mask, Moves, Shape, Terrain};
use grid_paths::{Ends, Planner, Walk};

use super::search::{self, mean_rate, walled, weighted};
use super::{field, race_each};
use crate::harness::{Runner, Suite};
use crate::textbook::field::breadth_first;
use crate::textbook::search::{least_cost, widest, zero_one};
use crate::textbook::{ALL_WAYS, SIDE_WAYS, around, open};
use crate::workloads::{Problem, copy, hazards, maps, square, values};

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
        let route = |rates| Ok(weighted(walled(&walls)?, rates)?.route(ends)?);
        race.ours_by("route", Runner::after(|| copy(&rates), route))
            .textbook_search(|want| {
                least_cost(around(&walls), &ALL_WAYS, ends, want, mean_rate(&rates))
            })
            .run()?;
    }
    Ok(())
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
        let kept = planner(copy(grid)?)?;
        Ok(race
            .ours("kept", move || Ok(kept.route(ends)?))
            .ours_by(
                "fresh",
                Runner::after(|| copy(grid), move |rates| Ok(planner(rates)?.route(ends)?)),
            )
            .textbook_search(move |want| {
                least_cost(open(shape), &ALL_WAYS, ends, want, mean_rate(grid))
            }))
    })
}
