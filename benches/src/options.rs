//! The command line.

use std::path::PathBuf;

use anyhow::{Result, ensure};

const HELP: &str = "\
Usage: cargo xtask bench [WORDS] [OPTIONS]

Runs the races whose suite, job and workload contain every one of WORDS.
Suites: field, search, eikonal, puzzles, scenarios, robot, edits, gis, graph, read, memory, cliffs.

  --size N        The side of the generated grids, from 32 up [default: 2048]
  --seed N        Generates other workloads [default: 1]
  --save NAME     Keeps the times as a baseline
  --compare NAME  Shows the change from a baseline
  --maps DIR      Adds the maps in DIR, and the MAP.scen beside each
  --peers         Also races OpenCV, SciPy, scikit-fmm and other Python packages, in $PYTHON or python3
  --criterion     Samples with criterion in place of the table
";

/// What to run.
#[derive(Clone, Debug)]
pub struct Options {
    pub(crate) words: Vec<String>,
    pub(crate) size: usize,
    pub(crate) seed: u64,
    pub(crate) maps: Option<PathBuf>,
    pub(crate) peers: bool,
    /// The baseline to write.
    pub save: Option<String>,
    /// The baseline to compare with.
    pub compare: Option<String>,
}

impl Options {
    /// Reads the program's arguments. `None` if they asked for help, which is then printed.
    pub fn from_args() -> Result<Option<Self>> {
        let mut args = pico_args::Arguments::from_env();
        if args.contains(["-h", "--help"]) {
            print!("{HELP}");
            return Ok(None);
        }
        Self::parse(args).map(Some)
    }

    pub(crate) fn parse(mut args: pico_args::Arguments) -> Result<Self> {
        // `cargo bench` adds it.
        args.contains("--bench");
        let options = Self {
            size: args.opt_value_from_str("--size")?.unwrap_or(2048),
            seed: args.opt_value_from_str("--seed")?.unwrap_or(1),
            maps: args.opt_value_from_str("--maps")?,
            peers: args.contains("--peers"),
            save: args.opt_value_from_str("--save")?,
            compare: args.opt_value_from_str("--compare")?,
            words: args.finish().iter().map(|word| word.to_string_lossy().into()).collect(),
        };
        for word in &options.words {
            ensure!(!word.starts_with('-'), "there is no option {word}\n\n{HELP}");
        }
        ensure!((32..32_768).contains(&options.size), "--size must be from 32 to 32767");
        Ok(options)
    }

    pub(crate) fn selects(&self, title: &str) -> bool {
        let title = title.to_lowercase();
        self.words.iter().all(|word| title.contains(&word.to_lowercase()))
    }
}
