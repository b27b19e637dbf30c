//! Keeps as few vertices of a line as serve, after Douglas and Peucker (1973). A part of the line becomes one
//! segment if a route may take that, and it costs no more. So on even ground the line is taut.

use grid_core::internal::{CELLS_PER_REPORT, TOLERANCE, push, reserve};
use grid_core::{Error, Stage, Vertex};

use crate::model::problem::Problem;

/// A part is not split in the first or last of so many shares of its vertices, which bounds the depth.
const SHARES: usize = 16;
/// A vertex that is nearer than this share of a cell to the segment between its neighbours lies on it.
const ON_THE_LINE: f64 = 1e-9;

pub(super) fn straighten(
    problem: &Problem<'_>,
    vertices: Vec<Vertex>,
) -> Result<Vec<Vertex>, Error> {
    let mut costs = vec![0.0];
    reserve(&mut costs, vertices.len())?;
    for (at, segment) in vertices.windows(2).enumerate() {
        let rate = problem.rate_at(segment[0]).midpoint(problem.rate_at(segment[1]));
        costs.push(costs[at] + rate * problem.span(segment[0], segment[1]));
    }
    let shortcut = |from: usize, to: usize, cost: f64| {
        problem.segment_cost(vertices[from], vertices[to], cost * (1.0 + TOLERANCE))
    };

    // Each kept vertex has the cost of the segment that ends in it.
    let (mut kept, mut ends, mut next_report) = (vec![(0, 0.0)], vec![vertices.len() - 1], 0);
    while let (Some(&(from, _)), Some(&to)) = (kept.last(), ends.last().filter(|&&to| to > 0)) {
        if from >= next_report {
            next_report += CELLS_PER_REPORT;
            problem.monitor.report(Stage::Searching, from, vertices.len())?;
        }
        let along = costs[to] - costs[from];
        let Some(mut cost) = (if to == from + 1 { Some(along) } else { shortcut(from, to, along) })
        else {
            let (ends_of_part, margin) =
                ([vertices[from], vertices[to]], 1 + (to - from - 1) / SHARES);
            let distance = |&at: &usize| distance(vertices[at], ends_of_part).to_bits();
            ends.extend((from + margin..=to - margin).max_by_key(distance));
            continue;
        };
        // A split may have fallen where no bend is needed.
        while let [.., (before, _), (bend, cost_before)] = kept[..] {
            let is_on_the_line =
                distance(vertices[bend], [vertices[before], vertices[to]]) < ON_THE_LINE;
            let both = cost_before + cost;
            let Some(direct) =
                is_on_the_line.then_some(both).or_else(|| shortcut(before, to, both))
            else {
                break;
            };
            kept.pop();
            cost = direct;
        }
        ends.pop();
        push(&mut kept, (to, cost))?;
    }
    Ok(kept.into_iter().map(|(at, _)| vertices[at]).collect())
}

/// From `point` to a segment, in cells.
fn distance(point: Vertex, [from, to]: [Vertex; 2]) -> f64 {
    let (rows, cols) = (to.row - from.row, to.col - from.col);
    let (down, across) = (point.row - from.row, point.col - from.col);
    let along = (down * rows + across * cols) / (rows * rows + cols * cols).max(f64::MIN_POSITIVE);
    let (down, across) =
        (down - along.clamp(0.0, 1.0) * rows, across - along.clamp(0.0, 1.0) * cols);
    (down * down + across * across).sqrt()
}
