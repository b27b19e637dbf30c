//! One question on a fresh grid: from its values to the answer, masks and fields included.

use std::sync::Arc;

use anyhow::Result;
use grid_core::{Cell, Charge, Grid, Mask, Moves, Terrain, ValuesView};
use grid_paths::{Arrows, Bottleneck, Direction, Planner, Walk};

use super::race_each;
use crate::harness::{Check, Runner, Suite};
use crate::peers::petgraph;
use crate::textbook::field::breadth_first;
use crate::textbook::rates::MeanRates;
use crate::textbook::search::{self, least_cost, widest, zero_one};
use crate::textbook::{ALL_WAYS, SIDE_WAYS, around, open};
use crate::workloads::{Problem, Workload, copy};

pub(super) fn safest(suite: Suite, workloads: &[Workload<u8>]) -> Result<()> {
    race_each(suite, "safest", workloads, |race, &Problem { ref grid, ends }| {
        let planner = move || Terrain::from_hazards(grid).map(Planner::new);
        race.ours("value", move || Ok(planner()?.best_clearance(ends)?))
            .ours("route", move || Ok(planner()?.safest(ends)?))
            .textbook_search(move |want| {
                let field = breadth_first(open(grid.shape()), grid, &SIDE_WAYS);
                widest(open(grid.shape()), ends, want, |index| field[index])
            })
            .python("OpenCV", Check::EXACT, "opencv_safest", grid)
    })
}

pub(super) fn walk(suite: Suite, workloads: &[Workload<u8>]) -> Result<()> {
    race_each(suite, "walk", workloads, |race, &Problem { ref grid, ends }| {
        let (shape, first) = (grid.shape(), grid[ends.start]);
        Ok(race
            .ours("value", move || Ok(Walk::new(grid).least_damage(ends)?))
            .ours("route", move || Ok(Walk::new(grid).route(ends)?))
            .textbook_search(move |want| {
                let cells = grid.as_slice();
                zero_one(open(shape), ends, want, |_, step| cells[step.index] != 0)
                    .map(|found| found.map(|rest| u64::from(first) + rest))
            })
            .petgraph(|| {
                petgraph::dijkstra(Mask::empty(shape), Moves::Four, ends, first.into(), |step| {
                    grid[step.to].into()
                })
            }))
    })
}

pub(super) fn arrows(suite: Suite, workloads: &[Workload<u8>]) -> Result<()> {
    race_each(suite, "arrows", workloads, |race, &Problem { ref grid, ends }| {
        Ok(race
            .ours("value", move || Ok(Arrows::new(grid).fewest_changes(ends)?))
            .ours("route", move || Ok(Arrows::new(grid).route(ends)?))
            .textbook_search(move |want| {
                let codes = grid.as_slice();
                zero_one(open(grid.shape()), ends, want, |from, step| {
                    usize::from(codes[from]) != step.way + 1
                })
            })
            .petgraph(|| {
                petgraph::dijkstra(Mask::empty(grid.shape()), Moves::Four, ends, 0.0, |step| {
                    let way = [
                        step.to.row.wrapping_sub(step.from.row),
                        step.to.col.wrapping_sub(step.from.col),
                    ];
                    f64::from(
                        SIDE_WAYS[usize::from(grid[step.from]) - 1].map(isize::cast_unsigned)
                            != way,
                    )
                })
            }))
    })
}

/// The values are positive, and so in the order of their bits. The ends are raised above the rest,
/// so that a passage decides.
pub(super) fn bottleneck(suite: Suite, workloads: &[Workload<f32>]) -> Result<()> {
    for workload in workloads {
        let Some(race) = suite.race("bottleneck", &workload.name) else { continue };
        let Problem { mut grid, ends } = workload.generate(suite.options.seed)?;
        let reach = grid.shape().rows().min(grid.shape().cols()) / 20;
        for cell in grid.shape().cells() {
            if [ends.start, ends.goal]
                .iter()
                .any(|end| end.row.abs_diff(cell.row).max(end.col.abs_diff(cell.col)) <= reach)
            {
                grid[cell] = f32::MAX;
            }
        }
        let depths = grid.as_slice();
        race.ours("value", || Ok(Bottleneck::new(&grid).value(ends)?))
            .ours("route", || Ok(Bottleneck::new(&grid).route(ends)?))
            .textbook_search(|want| {
                let bits = widest(open(grid.shape()), ends, want, |index| depths[index].to_bits());
                bits.map(|found| found.map(|bits| f64::from(f32::from_bits(bits))))
            })
            .run()?;
    }
    Ok(())
}

/// Eight moves, charged by the mean, as a GIS does.
pub(super) fn weighted(terrain: Terrain, rates: Grid<f32>) -> Result<Planner> {
    Ok(Planner::new(terrain.with_rates(rates)?).moves(Moves::Eight).charge(Charge::Mean))
}

pub(super) fn cheapest(suite: Suite, workloads: &[Workload<f32>]) -> Result<()> {
    race_each(suite, "cheapest", workloads, |race, &Problem { ref grid, ends }| {
        let (shape, means) = (grid.shape(), Arc::new(MeanRates::new(grid)));
        let route = move |rates| Ok(weighted(Terrain::open(shape), rates)?.route(ends)?);
        let own = Arc::clone(&means);
        race.ours_by("route", Runner::after(|| copy(grid), route))
            .textbook_search(move |want| {
                least_cost(open(shape), &ALL_WAYS, ends, want, |from, to| own.between(from, to))
            })
            .petgraph(move || {
                petgraph::dijkstra(Mask::empty(shape), Moves::Eight, ends, 0.0, move |step| {
                    let index = |cell: Cell| cell.row * shape.cols() + cell.col;
                    step.length * means.between(index(step.from), index(step.to))
                })
            })
            .python("dijkstra3d", Check::OtherJob, "dijkstra3d_field", grid)
    })
}

pub(super) fn surface(suite: Suite, workloads: &[Workload<f32>]) -> Result<()> {
    race_each(suite, "cheapest surface", workloads, |race, &Problem { ref grid, ends }| {
        let (shape, means) = (grid.shape(), MeanRates::new(grid));
        let [lowest, highest] =
            ValuesView::from(grid).range(&Mask::empty(shape))?.unwrap_or_default();
        let surface = move |rates| {
            Ok(weighted(Terrain::open(shape), rates)?
                .surface(ends.start, Direction::Outbound)??
                .into_costs())
        };
        race.ours_by("", Runner::after(|| copy(grid), surface))
            .textbook(Check::EXACT, move || {
                search::surface(open(shape), ends.start, lowest..=highest, |from, to| {
                    means.between(from, to)
                })
            })
            .python("dijkstra3d", Check::OtherJob, "dijkstra3d_field", grid)
    })
}

pub(super) fn walled(walls: &Grid<u8>) -> Result<Terrain> {
    Ok(Terrain::open(walls.shape()).with_walls(Mask::nonzero(walls)?)?)
}

/// The length of the shortest route around walls to every cell.
pub(super) fn plain_surface(suite: Suite, workloads: &[Workload<u8>]) -> Result<()> {
    race_each(suite, "surface, no rates", workloads, |race, &Problem { ref grid, ends }| {
        let planner = move || walled(grid).map(|terrain| Planner::new(terrain).moves(Moves::Eight));
        Ok(race
            .ours("", move || {
                Ok(planner()?.surface(ends.start, Direction::Outbound)??.into_costs())
            })
            .textbook(Check::EXACT, move || {
                search::surface(around(grid), ends.start, 1.0..=1.0, |_, _| 1.0)
            }))
    })
}

/// The shortest route around walls.
pub(super) fn route(suite: Suite, moves: Moves, workloads: &[Workload<u8>]) -> Result<()> {
    race_each(
        suite,
        &format!("route, {} moves", moves.count()),
        workloads,
        |race, &Problem { ref grid, ends }| {
            let (board, walls) = (around(grid), Mask::nonzero(grid)?);
            let race =
                race.ours("", move || Ok(Planner::new(walled(grid)?).moves(moves).route(ends)?));
            let race = match moves {
                Moves::Four => {
                    race.textbook_search(move |want| zero_one(board, ends, want, |_, _| true))
                }
                _ => race.textbook_search(move |want| {
                    least_cost(board, &ALL_WAYS, ends, want, |_, _| 1.0)
                }),
            };
            Ok(race.petgraph(|| petgraph::dijkstra(walls, moves, ends, 0.0, |step| step.length)))
        },
    )
}
