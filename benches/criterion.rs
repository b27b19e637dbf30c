//! The same races under criterion, for confidence intervals: `cargo xtask bench --criterion`.

use std::time::Duration;

use anyhow::{Result, ensure};
use criterion::{Criterion, SamplingMode};
use grid_benches::{Driver, Options, Race};

struct Sampler(Criterion);

impl Driver for Sampler {
    fn time(&mut self, race: &Race) -> Result<()> {
        let differences = race.differences()?;
        ensure!(differences.is_empty(), "{}", differences.join("\n"));
        let mut group = self.0.benchmark_group(race.title());
        group.sampling_mode(SamplingMode::Flat);
        for (name, runner) in race.runners() {
            let lap = |_| runner.seconds().expect("it ran when its answer was checked");
            let laps = |count| Duration::from_secs_f64((0..count).map(lap).sum());
            group.bench_function(name, |bencher| bencher.iter_custom(laps));
        }
        group.finish();
        Ok(())
    }
}

fn main() -> Result<()> {
    // `cargo test --all-targets` also runs this, but without the flag.
    if !std::env::args().any(|word| word == "--bench") {
        return Ok(());
    }
    let Some(options) = Options::from_args()? else { return Ok(()) };
    let mut criterion = Criterion::default()
        .sample_size(10)
        .warm_up_time(Duration::from_millis(300))
        .measurement_time(Duration::from_secs(2));
    if let Some(name) = options.save.clone() {
        ensure!(options.compare.is_none(), "criterion takes --save or --compare, not both");
        criterion = criterion.save_baseline(name);
    }
    if let Some(name) = options.compare.clone() {
        criterion = criterion.retain_baseline(name, false);
    }
    grid_benches::run(&options, &mut Sampler(criterion))
}
