//! Times that are kept from one run to compare another with.

use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};

/// Seconds by race, in a file of tab-separated lines.
#[derive(Debug, Default)]
pub(super) struct Baseline(pub(super) BTreeMap<String, f64>);

fn path(name: &str) -> Result<PathBuf> {
    let is_plain = name.chars().all(|letter| letter.is_alphanumeric() || "-_.".contains(letter));
    ensure!(is_plain, "a baseline's name may have letters, digits, '-', '_' and '.', not {name:?}");
    Ok(Path::new(env!("CARGO_MANIFEST_DIR")).join(format!("../target/baselines/{name}.tsv")))
}

impl Baseline {
    pub(super) fn load(name: &str) -> Result<Self> {
        let path = path(name)?;
        let text = fs::read_to_string(&path)
            .with_context(|| format!("there is no baseline {name}; make it with --save {name}"))?;
        let entry = |line: &str| {
            let (key, seconds) = line.rsplit_once('\t')?;
            Some((key.to_owned(), seconds.parse().ok()?))
        };
        let times = text.lines().map(entry).collect::<Option<_>>();
        times.map(Self).with_context(|| format!("{} is damaged; delete it", path.display()))
    }

    /// The baseline to add to, so that a filtered run keeps the other races' times.
    pub(super) fn load_or_new(name: &str) -> Result<Self> {
        if path(name)?.exists() { Self::load(name) } else { Ok(Self::default()) }
    }

    pub(super) fn save(&self, name: &str) -> Result<()> {
        let (path, lines) =
            (path(name)?, self.0.iter().map(|(key, time)| format!("{key}\t{time}\n")));
        path.parent().map_or(Ok(()), fs::create_dir_all)?;
        fs::write(&path, String::from_iter(lines)).with_context(|| path.display().to_string())
    }
}
