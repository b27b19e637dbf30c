//! The plain transforms.

use std::collections::VecDeque;

use grid_core::{Border, Cell, Error, Grid, Mask, Metric, Stage, Values};

use crate::field::Scale;
use crate::{Field, Transform};

fn scale(how: &Transform) -> Scale {
    let unit = if how.cell_size.is_square() { how.cell_size.width() } else { 1.0 };
    Scale { unit, squared: how.metric == Metric::Euclidean }
}

pub(crate) fn field(how: &Transform, hazards: &Mask) -> Result<Field, Error> {
    let all = measure(how, hazards)?;
    let (all, shape) = (all.view(), hazards.shape());
    let levels: Values = if !how.cell_size.is_square() {
        all.map(|x| x.0)?.into()
    } else if shape.rows() + shape.cols() < 256 {
        all.map(|x| x.0 as u16)?.into()
    } else if shape.rows() + shape.cols() < 65536 {
        all.map(|x| x.0 as u32)?.into()
    } else {
        all.map(|x| x.0 as u64)?.into()
    };
    Ok(Field::new(levels, scale(how)))
}

pub(crate) fn distances(how: &Transform, hazards: &Mask) -> Result<Grid<f64>, Error> {
    let scale = scale(how);
    let length =
        |level| if how.squared { level * scale.unit * scale.unit } else { scale.length(level) };
    let mut all = measure(how, hazards)?.view().map(|x| length(x.0))?;
    if how.signed {
        let inside = measure(&how.clone().border(Border::Open), &hazards.clone().complement()?)?;
        all.as_mut_slice().iter_mut().zip(inside.as_slice()).for_each(|(d, x)| *d -= length(x.0));
    }
    Ok(all)
}

/// Each cell's level and the index of its hazard.
pub(crate) fn measure(how: &Transform, hazards: &Mask) -> Result<Grid<(f64, i64)>, Error> {
    how.monitor.report(Stage::Measuring, 0, 1)?;
    let shape = hazards.shape();
    let (rows, cols, size) = (shape.rows(), shape.cols(), how.cell_size);
    let (w, h) = if size.is_square() { (1.0, 1.0) } else { (size.width(), size.height()) };
    let level = |down: usize, across: usize| {
        let (y, x) = (down as f64 * h, across as f64 * w);
        match how.metric {
            Metric::Euclidean => x * x + y * y,
            Metric::Chessboard => x.max(y),
            _ => x + y,
        }
    };
    let border = |Cell { row, col }| match how.border {
        Border::Hazard => {
            level((row + 1).min(rows - row), 0).min(level(0, (col + 1).min(cols - col)))
        }
        _ => f64::INFINITY,
    };
    if how.metric == Metric::Walking {
        if !size.is_square() {
            return Err(Error::BadOption { option: "cell_size", problem: "must be square".into() });
        }
        let mut all = Grid::from_fn(shape, |_| (f64::INFINITY, -1))?;
        let open =
            |cell| shape.contains(cell) && !how.walls.is_some_and(|walls| walls.contains(cell));
        let mut queue: VecDeque<_> =
            hazards.cells().map(|at| (at, 0.0, (at.row * cols + at.col) as i64)).collect();
        queue.extend(
            shape.cells().filter(|&at| border(at) == 1.0 && open(at)).map(|at| (at, 1.0, -1)),
        );
        while let Some((at, steps, source)) = queue.pop_front() {
            if all[at].0.is_infinite() {
                all[at] = (steps, source);
                for (down, across) in [(0, 1), (1, 0), (0, -1), (-1, 0)] {
                    let next = Cell::new(
                        at.row.wrapping_add_signed(down),
                        at.col.wrapping_add_signed(across),
                    );
                    queue.extend(open(next).then_some((next, steps + 1.0, source)));
                }
            }
        }
        return Ok(all);
    }
    let mut columns = vec![Vec::new(); cols];
    hazards.cells().for_each(|at| columns[at.col].push(at.row));
    let used: Vec<_> = (0..cols).filter(|&col| !columns[col].is_empty()).collect();
    Grid::from_fn(shape, |at| {
        let mut best = (border(at), -1);
        let (left, right) = used.split_at(used.partition_point(|&col| col < at.col));
        for side in [&mut left.iter().rev() as &mut dyn Iterator<Item = _>, &mut right.iter()] {
            for &col in side {
                if level(0, col.abs_diff(at.col)) > best.0 {
                    break;
                }
                let next = columns[col].partition_point(|&row| row < at.row);
                for &row in columns[col].iter().skip(next.saturating_sub(1)).take(2) {
                    let found = level(row.abs_diff(at.row), col.abs_diff(at.col));
                    if found <= best.0 {
                        best = (found, (row * cols + col) as i64);
                    }
                }
            }
        }
        best
    })
}
