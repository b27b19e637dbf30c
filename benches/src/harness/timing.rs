//! Runs a race's contenders in turns, and keeps each one's best time.

use std::time::{Duration, Instant};

use anyhow::Result;
use grid_core::internal::Work;
use rayon::ThreadPool;

use super::race::{Race, Role};
use super::{Check, Runner};

const ROUNDS: usize = 3;
/// A turn repeats short work for so long.
const TURN: Duration = Duration::from_millis(8);
/// A contender sits out the later rounds once it has had so long on a grid of 2048², and in
/// proportion on a larger one. Long runs vary little, and would take up the whole suite.
const ALLOWANCE: Duration = Duration::from_millis(120);

/// One of our ways, and how it fared.
#[derive(Debug)]
pub(super) struct Row {
    pub(super) job: String,
    pub(super) workload: String,
    pub(super) seconds: f64,
    /// The time on one thread, divided by `seconds`.
    pub(super) thread_gain: f64,
    /// Its work, divided by the longest chain of it. This is a count, and not a timing.
    pub(super) parallelism: Option<f64>,
    pub(super) ratios: Vec<Ratio>,
    pub(super) error: Option<Inaccuracy>,
}

/// Another entry's time, divided by ours.
#[derive(Clone, Copy, Debug)]
pub(super) struct Ratio {
    pub(super) name: &'static str,
    pub(super) value: f64,
    pub(super) is_yardstick: bool,
    pub(super) is_other_job: bool,
    pub(super) error: Option<Inaccuracy>,
}

/// How far an answer is from the truth, in percent.
#[derive(Clone, Copy, Debug)]
pub(super) struct Inaccuracy {
    pub(super) mean: f64,
    pub(super) worst: f64,
}

impl Inaccuracy {
    fn of(numbers: &[f64], truth: &[f64]) -> Self {
        let known = numbers.iter().zip(truth).filter(|(_, truth)| !truth.is_nan());
        let errors = known.map(|(number, truth)| 100.0 * (number / truth - 1.0).abs());
        let mean = errors.clone().sum::<f64>() / errors.clone().count() as f64;
        Self { mean, worst: errors.fold(0.0, f64::max) }
    }
}

#[derive(Clone, Copy)]
struct Record {
    best: f64,
    spent: Duration,
    parallelism: Option<f64>,
    error: Option<Inaccuracy>,
}

impl Record {
    const NONE: Self =
        Self { best: f64::INFINITY, spent: Duration::ZERO, parallelism: None, error: None };

    fn take_turn(&mut self, allowance: Duration, runner: &Runner) -> Result<()> {
        let end = allowance.min(self.spent + TURN);
        while self.spent < end {
            let start = Instant::now();
            self.best = self.best.min(runner.seconds()?);
            self.spent += start.elapsed();
        }
        Ok(())
    }
}

/// A row for each of our ways, and the differences among the answers.
pub(super) fn time(race: &Race, one_thread: &ThreadPool) -> Result<(Vec<Row>, Vec<String>)> {
    let allowance = ALLOWANCE.mul_f64((race.suite.options.size as f64 / 2048.0).powi(2).max(1.0));
    let mut records = vec![Record::NONE; race.entries.len()];
    let mut alone = records.clone();
    let differences = race.check(&mut |index, run| {
        Work::take();
        let lap = run()?;
        let Work { total, chain } = Work::take();
        // Other jobs have engines that are not counted, or are in another unit.
        let is_counted = race.job.starts_with("field") || race.job.contains("surface");
        let parallelism = (is_counted && chain > 0).then(|| total as f64 / chain as f64);
        // A first run pays for cold memory, so all but the longest get another.
        let is_long = lap.seconds > 3.0 * allowance.as_secs_f64();
        let spent = if is_long { allowance } else { Duration::ZERO };
        let error = race.truth.as_ref().map(|truth| Inaccuracy::of(&lap.numbers, truth));
        records[index] = Record { best: lap.seconds, spent, parallelism, error };
        Ok(lap)
    })?;
    for _ in 0..ROUNDS {
        for ((entry, record), alone) in race.entries.iter().zip(&mut records).zip(&mut alone) {
            record.take_turn(allowance, &entry.runner)?;
            if entry.role == Role::Ours {
                one_thread.install(|| alone.take_turn(allowance, &entry.runner))?;
            }
        }
    }

    let entries = || race.entries.iter().zip(&records);
    let ours = entries().zip(alone).filter(|((entry, _), _)| entry.role == Role::Ours);
    let rows = ours.map(|((entry, record), alone)| {
        let others = entries().filter(|(other, _)| {
            other.role != Role::Ours && other.want.is_none_or(|want| entry.want == Some(want))
        });
        let ratios = others.map(|(other, theirs)| Ratio {
            name: other.name,
            value: theirs.best / record.best,
            is_yardstick: other.role == Role::Yardstick,
            is_other_job: other.role == Role::Peer(Check::OtherJob),
            error: theirs.error,
        });
        Row {
            job: if entry.name.is_empty() {
                race.job.clone()
            } else {
                format!("{}, {}", race.job, entry.name)
            },
            workload: race.workload.clone(),
            seconds: record.best,
            thread_gain: alone.best / record.best,
            parallelism: record.parallelism,
            ratios: ratios.collect(),
            error: record.error,
        }
    });
    Ok((rows.collect(), differences))
}
