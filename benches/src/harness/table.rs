//! The table of ratios, printed a job at a time.

use std::io::{Write, stdout};

use anyhow::{Result, ensure};
use rayon::{ThreadPool, ThreadPoolBuilder};

use super::baseline::Baseline;
use super::timing::{self, Inaccuracy, Ratio, Row};
use super::{Driver, Race};
use crate::Options;

/// The quick driver: best times in turns, and one table of their ratios.
#[derive(Debug)]
pub struct Table {
    options: Options,
    one_thread: ThreadPool,
    before: Baseline,
    now: Baseline,
    /// The suite and the job of `rows`, which are not yet printed.
    current: Option<(&'static str, String)>,
    rows: Vec<Row>,
    losses: Vec<String>,
    differences: Vec<String>,
}

impl Table {
    /// Loads the baselines that `options` name.
    pub fn new(options: &Options) -> Result<Self> {
        Ok(Self {
            options: options.clone(),
            one_thread: ThreadPoolBuilder::new().num_threads(1).build()?,
            before: options.compare.as_deref().map(Baseline::load).transpose()?.unwrap_or_default(),
            now: options
                .save
                .as_deref()
                .map(Baseline::load_or_new)
                .transpose()?
                .unwrap_or_default(),
            current: None,
            rows: Vec::new(),
            losses: Vec::new(),
            differences: Vec::new(),
        })
    }

    /// Prints the rest and saves the baseline. Fails if any two answers differed.
    pub fn finish(mut self) -> Result<()> {
        ensure!(self.current.is_some(), "no race matches {:?}; see --help", self.options.words);
        self.print_job()?;
        writeln!(stdout(), "\n* The peer does a similar job, so the answers are not compared.")?;
        if !self.losses.is_empty() {
            writeln!(stdout(), "\nSlower than a peer:\n  {}", self.losses.join("\n  "))?;
        }
        self.options.save.as_ref().map_or(Ok(()), |name| self.now.save(name))?;
        ensure!(
            self.differences.is_empty(),
            "answers differ:\n  {}",
            self.differences.join("\n  ")
        );
        Ok(())
    }

    fn print_heading(&self) -> Result<()> {
        let (size, threads) = (self.options.size, rayon::current_num_threads());
        writeln!(stdout(), "Grids of {size}² unless stated. Gain: from 1 thread to {threads}.\n")?;
        self.print_line(["job", "workload", "grid", "gain", "change", "times as fast as"])
    }

    fn print_line(&self, [job, workload, time, gain, change, ratios]: [&str; 6]) -> Result<()> {
        let change =
            if self.options.compare.is_some() { format!(" {change:>6}") } else { String::new() };
        Ok(writeln!(stdout(), "{job:28} {workload:22} {time:>9} {gain:>5}{change}  {ratios}")?)
    }

    fn print_job(&mut self) -> Result<()> {
        let Some((suite, _)) = self.current else { return Ok(()) };
        let mut rows = std::mem::take(&mut self.rows);
        rows.sort_by(|a, b| a.job.cmp(&b.job));
        for rows in rows.chunk_by(|a, b| a.job == b.job) {
            rows.iter().try_for_each(|row| self.print_row(suite, row))?;
            // Cliffs have nothing in common but that each must be won.
            if rows.len() > 1 && suite != "cliffs" {
                let means =
                    Vec::from_iter(rows[0].ratios.iter().filter_map(|&ratio| mean(ratio, rows)));
                self.print_line([&rows[0].job, "geometric mean", "", "", "", &list(&means)])?;
            }
        }
        Ok(())
    }

    fn print_row(&mut self, suite: &str, row: &Row) -> Result<()> {
        let (Row { job, workload, seconds, .. }, Options { size, seed, .. }) = (row, &self.options);
        let key = format!("{suite}\t{job}\t{workload}\t{size}\t{seed}");
        let change = self.before.0.get(&key).map(|before| 100.0 * (seconds / before - 1.0));
        let change = change.map_or("new".into(), |percent| format!("{percent:+.0}%"));
        self.now.0.insert(key, *seconds);
        for ratio in row.ratios.iter().filter(|ratio| !ratio.is_yardstick && ratio.value < 1.0) {
            self.losses.push(format!("{suite}: {job} on {workload}: {}", list(&[*ratio])));
        }
        let ratios = format!(
            "{}{}{}",
            row.error.map_or(String::new(), |it| format!("grid{}  ", out_by(it))),
            list(&row.ratios),
            row.parallelism
                .map_or(String::new(), |it| format!("  (work {}× its chain)", figure(it)))
        );
        let gain = format!("{:.1}×", row.thread_gain);
        self.print_line([job, workload, &duration(*seconds), &gain, &change, &ratios])
    }
}

impl Driver for Table {
    fn time(&mut self, race: &Race) -> Result<()> {
        let next = Some((race.suite.name, race.job.clone()));
        if self.current != next {
            self.print_job()?;
            if self.current.is_none() {
                self.print_heading()?;
            }
            if self.current.as_ref().is_none_or(|(suite, _)| *suite != race.suite.name) {
                writeln!(stdout(), "\n[{}]", race.suite.name)?;
            }
            self.current = next;
        }
        let (rows, differences) = timing::time(race, &self.one_thread)?;
        self.rows.extend(rows);
        self.differences.extend(differences);
        Ok(())
    }
}

/// The geometric mean of the ratios in `rows` that are to the same peer as `ratio`, if all have one.
fn mean(ratio: Ratio, rows: &[Row]) -> Option<Ratio> {
    let all = rows.iter().flat_map(|row| &row.ratios).filter(|other| other.name == ratio.name);
    let logs = Vec::from_iter(all.map(|ratio| ratio.value.ln()));
    let value = (logs.iter().sum::<f64>() / logs.len() as f64).exp();
    (logs.len() == rows.len()).then_some(Ratio { value, error: None, ..ratio })
}

fn list(ratios: &[Ratio]) -> String {
    let words = ratios.iter().map(|&Ratio { name, value, is_yardstick, is_other_job, error }| {
        if is_yardstick {
            format!("(takes {}× {name})", figure(1.0 / value))
        } else {
            let (mark, error) =
                (if is_other_job { "*" } else { "" }, error.map(out_by).unwrap_or_default());
            format!("{name}{mark} {}×{error}", figure(value))
        }
    });
    Vec::from_iter(words).join("  ")
}

fn out_by(Inaccuracy { mean, worst }: Inaccuracy) -> String {
    format!(" (out by {mean:.4}%, at worst {worst:.3}%)")
}

fn duration(seconds: f64) -> String {
    match seconds {
        1.0.. => format!("{} s ", figure(seconds)),
        1e-3.. => format!("{} ms", figure(seconds * 1e3)),
        _ => format!("{} µs", figure(seconds * 1e6)),
    }
}

/// Two or three significant digits.
fn figure(value: f64) -> String {
    let decimals = match value {
        100.0.. => 0,
        1.0.. => 1,
        0.1.. => 2,
        _ => 3,
    };
    format!("{value:.decimals$}")
}
