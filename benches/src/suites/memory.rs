//! What huge pages give: `Grid::zeros`, which asks for them, against a plain `Vec`.
//!
//! The two are level where the system has no huge pages, or gives them to everyone.

use std::hint::black_box;

use anyhow::Result;
use grid_core::Grid;

use crate::harness::{Check, Suite};
use crate::workloads::square;

pub(super) fn run(suite: Suite) -> Result<()> {
    // At the default size, this is more than an allocator keeps for reuse.
    let shape = square(2 * suite.options.size);
    let workload = format!("{} MiB", (shape.area() * size_of::<u32>()) >> 20);
    if let Some(race) = suite.race("huge pages, first write", &workload) {
        race.ours("", || Ok(written(Grid::zeros(shape)?, Grid::as_mut_slice)))
            .peer("small pages", Check::EXACT, || {
                Ok(written(vec![0; shape.area()], Vec::as_mut_slice))
            })
            .run()?;
    }
    if let Some(race) = suite.race("huge pages, column scan", &workload) {
        let huge = written(Grid::zeros(shape)?, Grid::as_mut_slice);
        let small = written(vec![0; shape.area()], Vec::as_mut_slice);
        // An odd stride, so that the cells do not share a set of the cache.
        let scan = |cells: &[u32]| {
            let stride = shape.cols() + 17;
            let column =
                |col: usize| cells[col..].iter().step_by(stride).map(|&cell| u64::from(cell));
            Ok((0..stride).step_by(16).flat_map(column).sum::<u64>())
        };
        race.ours("", || scan(huge.as_slice()))
            .peer("small pages", Check::EXACT, || scan(&small))
            .run()?;
    }
    Ok(())
}

/// The compiler must not see that the zeros are never read, or it would skip the allocator's part.
fn written<B>(buffer: B, cells: fn(&mut B) -> &mut [u32]) -> B {
    let mut buffer = black_box(buffer);
    cells(&mut buffer).fill(1);
    buffer
}
