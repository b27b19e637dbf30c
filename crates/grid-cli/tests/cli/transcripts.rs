//! Runs the commands that the manual, the help and the snapshots show.
//!
//! In a `console` block, what follows a `$ command` is its output, standard error included.
//! `GRID_BLESS=1 cargo test -p grid-cli` rewrites it. In an `sh` block, each line that calls `grid`
//! must be accepted, though it may name a map that only the reader has.

use std::fs;
use std::path::{Path, PathBuf};

use crate::shell::{Shell, repository};

const OTHER_SPELLINGS: [&str; 4] = [
    "cargo run --release -q --",
    "cargo run --release --",
    "./target/release/grid",
    "target/release/grid",
];

fn pages(folder: &Path) -> Vec<PathBuf> {
    let paths = fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path());
    paths.filter(|path| path.extension().is_some_and(|it| it == "md")).collect()
}

/// The command as it can be run here, unless it is about building or installing.
fn runnable(command: &str) -> Option<String> {
    let command =
        OTHER_SPELLINGS.iter().fold(command.to_owned(), |it, name| it.replace(name, "grid"));
    (!command.starts_with("cargo ") && !command.contains(" ~/")).then_some(command)
}

fn assert_accepted(shell: &Shell, command: &str) {
    let calls_grid = |it: &String| it.split('|').any(|part| part.trim_start().starts_with("grid "));
    let Some(command) = runnable(command).filter(calls_grid) else { return };
    let ran = shell.run(&command);
    let readers_own = !ran.err.contains("error: maps/") && ran.err.contains("No such file");
    assert!(ran.code == 0 || ran.code == 1 || readers_own, "{command}\n{}", ran.err);
}

/// Only timings differ from run to run.
fn steady(output: &str) -> String {
    let line = |line: &str| match line.split_once(r#""timings":{"#) {
        Some((before, _)) => format!("{before}\"timings\":{{…}}}}\n"),
        None => format!("{}\n", line.trim_end()),
    };
    output.lines().map(line).collect()
}

/// Splits off the first command, which a backslash may continue.
fn first_command(text: &str) -> (&str, &str) {
    let end = text.match_indices('\n').map(|(at, _)| at).find(|&at| !text[..at].ends_with('\\'));
    text.split_at(end.map_or(text.len(), |end| end + 1))
}

/// A `console` block with the output that its commands give today.
fn replay(shell: &Shell, block: &str) -> String {
    let (mut replayed, mut code) = (String::new(), 0);
    for entry in format!("\n{block}").split("\n$ ").skip(1) {
        let entry = format!("{}\n", entry.strip_suffix('\n').unwrap_or(entry));
        let (command, shown) = first_command(&entry);
        let output = runnable(command).map_or(shown.into(), |command| {
            let ran = shell.run(&format!("exec 2>&1; (exit {code}); {command}"));
            code = ran.code;
            steady(&ran.out)
        });
        replayed += &format!("$ {command}{output}");
    }
    replayed
}

fn check(page: &Path) {
    let (shell, text) = (Shell::new(), fs::read_to_string(page).unwrap());
    let mut parts = Vec::new();
    for (index, part) in text.split("```").enumerate() {
        parts.push(match part.split_once('\n').filter(|_| index % 2 == 1) {
            Some(("console", block)) => format!("console\n{}", replay(&shell, block)),
            Some(("sh" | "bash" | "shell", mut block)) => {
                while !block.is_empty() {
                    let command;
                    (command, block) = first_command(block);
                    assert_accepted(&shell, command.trim());
                }
                part.into()
            }
            _ => part.into(),
        });
    }
    if std::env::var_os("GRID_BLESS").is_some() {
        return fs::write(page, parts.join("```")).unwrap();
    }
    for (shown, actual) in text.split("```").zip(&parts) {
        let mend = "if that is right, run the test again with GRID_BLESS=1";
        assert!(shown == actual, "{} shows\n{shown}\nbut gets\n{actual}\n{mend}", page.display());
    }
}

#[test]
fn the_manual_is_true() {
    let pages = [pages(&repository()), pages(&repository().join("docs"))].concat();
    assert!(pages.iter().any(|page| page.ends_with("commands.md")));
    pages.iter().for_each(|page| check(page));
}

#[test]
fn the_snapshots_hold() {
    let pages = pages(&Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/cli/snapshots"));
    assert!(!pages.is_empty());
    pages.iter().for_each(|page| check(page));
}

/// The last of the 24 lines is for the prompt.
fn assert_fits_a_screen(text: &str) {
    let is_narrow = text.lines().all(|line| line.chars().count() <= 80);
    assert!(is_narrow && (1..24).contains(&text.lines().count()), "{text}");
}

#[test]
fn each_help_has_examples_that_work_and_a_summary_that_fits_a_screen() {
    let shell = Shell::new();
    for command in "safest route cheapest tradeoff walk arrows bottleneck field info".split(' ') {
        let help = shell.run(&format!("grid {command} --help")).out;
        for example in help.split_once("Examples:\n").unwrap().1.lines() {
            let ran = shell.run(example);
            assert_eq!(ran.code, 0, "{example}\n{}", ran.err);
        }
        assert_fits_a_screen(&shell.run(&format!("grid {command} -h")).out);
    }
    assert_fits_a_screen(&shell.run("grid -h").out);
}
