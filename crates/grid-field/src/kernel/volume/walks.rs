//! Walking distances around the walls of a volume, by multi-source breadth-first search (Moore, 1959).

use grid_core::internal::{Buffer, CELLS_PER_REPORT, ones, push};
use grid_core::{Border, Error, Mask};

use crate::kernel::Job;
use crate::level::WORD;
use crate::memory::filled;
use crate::sink::RowSink;

/// Writes each cell's steps from a hazard, or if it `locates` them, that hazard's index.
pub(super) fn search(
    job: Job,
    walls: &Mask,
    locates: bool,
    mut sink: RowSink,
) -> Result<(), Error> {
    let (shape, meter) = (job.shape(), job.meter());
    let (rows, cols, area) = (shape.rows(), shape.cols(), shape.area());
    let mut closed = walls.try_clone()?.union(job.hazards)?;
    let closed = closed.words_mut()?;
    let mut answers: Buffer<u32> = filled(area, u32::MAX)?;
    let (mut front, mut next) = (Vec::new(), Vec::new());
    for (position, &word) in job.hazards.words().iter().enumerate() {
        for index in ones(word).map(|lane| position * WORD + lane) {
            answers[index] = if locates { index as u32 } else { 0 };
            push(&mut front, index as u32)?;
        }
    }
    for steps in 1.. {
        let mut enter = |index: usize, from: Option<usize>| {
            let (word, bit) = (&mut closed[index / WORD], 1 << (index % WORD));
            if *word & bit != 0 {
                return Ok(());
            }
            *word |= bit;
            answers[index] =
                if locates { from.map_or(u32::MAX, |from| answers[from]) } else { steps };
            push(&mut next, index as u32)
        };
        for batch in front.chunks(CELLS_PER_REPORT) {
            for &from in batch {
                let (line, col) = ((from / cols as u32) as usize, (from % cols as u32) as usize);
                let (from, row) = (from as usize, (line as u32 % rows as u32) as usize);
                for (at, len, step) in
                    [(col, cols, 1), (row, rows, cols), (from, area + 1 - rows * cols, rows * cols)]
                {
                    if from >= step && at > 0 {
                        enter(from - step, Some(from))?;
                    }
                    if at + 1 < len {
                        enter(from + step, Some(from))?;
                    }
                }
            }
            meter.advance(batch.len())?;
        }
        // The border comes second, so that a hazard wins every tie with it.
        for line in (0..area / cols).take_while(|_| steps == 1 && job.border == Border::Hazard) {
            let is_inner = (rows..area / cols - rows).contains(&line)
                && (1..rows - 1).contains(&(line % rows));
            let apart = if is_inner { (cols - 1).max(1) } else { 1 };
            (0..cols).step_by(apart).try_for_each(|col| enter(line * cols + col, None))?;
        }
        if next.is_empty() {
            break;
        }
        std::mem::swap(&mut front, &mut next);
        next.clear();
    }
    answers.chunks(cols).enumerate().try_for_each(|(row, answers)| sink.put(row, answers))
}
