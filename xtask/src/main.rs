//! The repository's tasks.

mod bench;
mod check;
mod imports;
mod layers;

mod package;
mod python;
mod workspace;

use anyhow::{Result, bail};
use xshell::Shell;

const HELP: &str = "\
Usage: cargo xtask TASK

  bench [--help]    Races grid against its peers, and prints a table of ratios
  check [STEPS]     Runs what CI runs: format, layers, clippy, features, docs, tests, examples
  package           Installs grid and gridpaths from their packages and from git, and runs them
  python [WORDS]    Builds gridpaths, and runs ruff, clippy, mypy and pytest, which gets the words
";

fn main() -> Result<()> {
    let shell = Shell::new()?;
    shell.change_dir(workspace::root());
    let words = Vec::from_iter(std::env::args().skip(1));
    match words.split_first().map(|(task, rest)| (task.as_str(), rest)) {
        Some(("bench", rest)) => bench::run(&shell, rest),
        Some(("check", steps)) => check::run(&shell, steps),
        Some(("package", [])) => package::run(&shell),
        Some(("python", rest)) => python::run(&shell, rest),
        None | Some(("help" | "-h" | "--help", _)) => {
            print!("{HELP}");
            Ok(())
        }
        Some(_) => bail!("there is no task `{}`\n\n{HELP}", words.join(" ")),
    }
}
