//! `cargo xtask package`: installs `grid` as a user would, outside the checkout, and runs it.

use std::path::Path;

use anyhow::{Result, ensure};
use serde_json::Value;
use tempfile::TempDir;
use xshell::{Shell, cmd};

use crate::workspace::{self, Package};

const PROGRAM: &str = "grid-cli";
const KEYS: [&str; 6] =
    ["description", "license", "readme", "rust_version", "keywords", "categories"];
const FILES: [&str; 3] = ["LICENSE-APACHE", "LICENSE-MIT", "README.md"];

pub(crate) fn run(shell: &Shell) -> Result<()> {
    let packages = workspace::published(shell)?;
    // A new folder, since cargo reuses stale sources while a version stays the same.
    let scratch = TempDir::new()?;
    let target = scratch.path().join("target");
    let chosen = packages.iter().flat_map(|package| ["--package", package.name()]);
    // Installing builds every package, which is all that verifying would do.
    cmd!(shell, "cargo package {chosen...} --locked --no-verify --target-dir {target}").run()?;

    shell.change_dir(scratch.path());
    let mut faults = Vec::new();
    for package in &packages {
        let folder = folder(package);
        cmd!(shell, "tar -xzf target/package/{folder}.crate").run()?;
        let keys = KEYS.into_iter().filter(|key| !package.has(key));
        let files =
            FILES.into_iter().filter(|file| !shell.path_exists(Path::new(&folder).join(file)));
        faults.extend(keys.chain(files).map(|lack| format!("{} has no {lack}", package.name())));
    }
    ensure!(faults.is_empty(), "{}", faults.join("\n"));

    let source = packages.iter().flat_map(|package| {
        let folder = scratch.path().join(folder(package)).display().to_string();
        match package.name() {
            PROGRAM => ["--path".into(), folder],
            // The packages stand in for the registry.
            name => ["--config".into(), format!("patch.crates-io.{name}.path={folder:?}")],
        }
    });
    cmd!(shell, "cargo install {source...} --root from-packages --target-dir {target}").run()?;
    run_main_job(shell, "from-packages")?;

    let root = workspace::root();
    let commit = cmd!(shell, "git -C {root} rev-parse HEAD").read()?;
    let url = format!("file://{}", root.display());
    cmd!(shell, "cargo install {PROGRAM} --git {url} --rev {commit} --locked --root from-git --target-dir {target}").run()?;
    run_main_job(shell, "from-git")?;
    println!("grid installs and runs, from its packages and from git.");
    Ok(())
}

fn folder(package: &Package) -> String {
    format!("{}-{}", package.name(), package.text("version"))
}

/// The safest route across the sample office, with its picture.
fn run_main_job(shell: &Shell, installation: &str) -> Result<()> {
    let installation = shell.current_dir().join(installation);
    let (grid, picture) = (installation.join("bin/grid"), installation.join("route.png"));
    let map = workspace::root().join("maps/office.yaml");
    let ends = ["--from-xy", "-6,-3", "--to-xy", "6.5,3.5"];
    let answer: Value = serde_json::from_str(
        &cmd!(shell, "{grid} safest {map} {ends...} --json -o {picture}").read()?,
    )?;
    let is_clear = answer["best_clearance"].as_f64().is_some_and(|clearance| clearance > 0.0);
    ensure!(answer["status"] == "found" && is_clear, "{} answered {answer}", grid.display());
    ensure!(
        shell.read_binary_file(&picture)?.starts_with(b"\x89PNG"),
        "{} drew no picture",
        grid.display()
    );
    Ok(())
}
