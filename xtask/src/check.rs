//! `cargo xtask check`: every rule of the repository, the quickest first.

use anyhow::{Context, Result, ensure};
use xshell::{Shell, cmd};

use crate::{layers, workspace};

type Step = fn(&Shell) -> Result<()>;

const STEPS: [(&str, Step); 7] = [
    ("format", format),
    ("layers", layers::check),
    ("clippy", clippy),
    ("features", features),
    ("docs", docs),
    ("tests", tests),
    ("examples", examples),
];

/// Runs the `chosen` steps, or all if there are none.
pub(crate) fn run(shell: &Shell, chosen: &[String]) -> Result<()> {
    let names = STEPS.map(|(name, _)| name);
    for name in chosen {
        ensure!(
            names.contains(&name.as_str()),
            "there is no step `{name}`, only {}",
            names.join(", ")
        );
    }
    for (name, step) in STEPS {
        if chosen.is_empty() || chosen.iter().any(|choice| choice == name) {
            step(shell).with_context(|| format!("`cargo xtask check {name}` failed"))?;
        }
    }
    Ok(())
}

fn format(shell: &Shell) -> Result<()> {
    Ok(cmd!(shell, "cargo fmt --all --check").run()?)
}

fn clippy(shell: &Shell) -> Result<()> {
    Ok(cmd!(shell, "cargo clippy --workspace --all-targets --all-features --locked -- -D warnings")
        .run()?)
}

/// Each crate alone, so that no other turns a feature on: with none, and with each by itself.
fn features(shell: &Shell) -> Result<()> {
    for package in workspace::published(shell)? {
        let name = package.name();
        for feature in [""].into_iter().chain(package.features()) {
            cmd!(shell, "cargo clippy --package {name} --locked --no-default-features --features={feature} -- -D warnings").run()?;
        }
    }
    Ok(())
}

/// The published crates only: documenting the others would check their peers for nothing.
fn docs(shell: &Shell) -> Result<()> {
    let command = cmd!(shell, "cargo doc --all-features --no-deps --locked");
    Ok(command.env("RUSTDOCFLAGS", "-D warnings").run()?)
}

fn tests(shell: &Shell) -> Result<()> {
    Ok(cmd!(shell, "cargo test --workspace --locked").run()?)
}

/// Runs the examples that the tests have only built.
fn examples(shell: &Shell) -> Result<()> {
    for package in workspace::published(shell)? {
        for example in package.untested_examples() {
            let program = workspace::target(shell)?.join("debug/examples").join(example);
            // With the tests' choice of packages and targets, nothing is compiled again.
            cmd!(shell, "cargo build --workspace --locked --example {example}").run()?;
            cmd!(shell, "{program}").run()?;
        }
    }
    Ok(())
}
