//! The files that are made of the table of options.
//!
//! `GRID_BLESS=1 cargo test -p grid-job` writes them again.
#![allow(clippy::unwrap_used, reason = "the helpers are test code too")]

use std::fmt::Write;
use std::fs;
use std::path::{Path, PathBuf};

use grid_job::Question::*;
use grid_job::{Form, Fronts, OPTIONS, OptionSpec, Question, Spelling, Word};

fn repository() -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("../..")
}

fn assert_is(file: &str, text: &str) {
    let path = repository().join(file);
    if std::env::var_os("GRID_BLESS").is_some() {
        fs::write(&path, text).unwrap();
    }
    let is_current = fs::read_to_string(path).unwrap() == text;
    assert!(is_current, "{file} is out of date; run the test again with GRID_BLESS=1");
}

/// A Python function's name for its keywords, its question, and which of that's options it has.
type Function = (&'static str, Question, fn(&OptionSpec) -> bool);

fn is_of_one_route(spec: &OptionSpec) -> bool {
    ["waypoints", "or_nearest", "value_only"].contains(&spec.keyword)
}

fn is_of_a_goal(spec: &OptionSpec) -> bool {
    spec.keyword.starts_with("goal") || spec.keyword == "pairs"
}

const FUNCTIONS: &[Function] = &[
    ("Read", Info, |it| it.heading == "Reading the map" || it.keyword == "threads"),
    ("Safest", Safest, |_| true),
    ("Route", Route, |it| it.keyword != "inbound"),
    ("Tradeoff", Tradeoff, |_| true),
    ("Walk", Walk, |_| true),
    ("Arrows", Arrows, |_| true),
    ("Bottleneck", Bottleneck, |_| true),
    ("Field", Field, |_| true),
    ("Nearest", Field, |it| it.heading != "Question"),
    ("Surface", Cheapest, |it| !is_of_one_route(it) && !is_of_a_goal(it)),
    ("Corridor", Cheapest, |it| !is_of_one_route(it) && it.keyword != "inbound"),
    ("Planner", Route, |it| {
        is_of_one_route(it)
            || it.keyword == "snap"
            || !(["Ends", "Places"].contains(&it.heading) || it.keyword == "inbound")
    }),
    ("End", Safest, |it| it.heading == "Ends"),
    ("Start", Safest, |it| it.heading == "Ends" && !is_of_a_goal(it)),
];

fn python_type(spec: &OptionSpec) -> String {
    let Form::Choice(words) = spec.syntax.form else { return spec.syntax.python.into() };
    let literal =
        |word: &str| if word.parse::<u8>().is_ok() { word.into() } else { format!("{word:?}") };
    format!("Literal[{}]", Vec::from_iter(words().into_iter().map(literal)).join(", "))
}

#[test]
fn pythons_keywords_are_the_tables() {
    // The options that the same functions have share a class.
    let mut groups: Vec<(Vec<&str>, Vec<&OptionSpec>)> = Vec::new();
    let is_keyword =
        |it: &&OptionSpec| it.fronts != Fronts::Command && !["start", "goal"].contains(&it.keyword);
    for spec in OPTIONS.iter().filter(is_keyword) {
        let owners = FUNCTIONS
            .iter()
            .filter(|(_, question, has)| spec.questions.contains(question) && has(spec));
        let owners = Vec::from_iter(owners.map(|function| function.0));
        match groups.iter_mut().find(|group| group.0 == owners) {
            Some(group) => group.1.push(spec),
            None => groups.push((owners, vec![spec])),
        }
    }
    let mut text = String::from(
        "\"\"\"The keywords of each function. `grid-job`'s tests make this file of its table.\"\"\"\n\n\
         from collections.abc import Mapping, Sequence\n\
         from typing import Literal, TypedDict\n\n\
         from ._types import Burn, FilePath, MapLike, Numbers, Points, ValueList\n\n",
    );
    let layers =
        OPTIONS.iter().filter(is_keyword).filter(|it| it.syntax.python.starts_with("MapLike"));
    let layers = Vec::from_iter(layers.map(|spec| spec.keyword));
    writeln!(text, "LAYERS = {layers:?}\n\"\"\"The keywords that take maps.\"\"\"").unwrap();
    for (_, specs) in &groups {
        writeln!(text, "\n\nclass _{}(TypedDict, total=False):", specs[0].keyword).unwrap();
        specs
            .iter()
            .for_each(|it| writeln!(text, "    {}: {}", it.keyword, python_type(it)).unwrap());
    }
    text += "\n\n";
    for (name, ..) in FUNCTIONS {
        let bases = groups.iter().filter(|group| group.0.contains(name));
        let bases =
            Vec::from_iter(bases.map(|group| format!("_{}", group.1[0].keyword))).join(", ");
        writeln!(text, "class {name}Options({bases}): ...").unwrap();
    }
    assert_is("python/gridpaths/_options.py", &text);
}

#[test]
fn the_reference_is_the_tables() {
    let mut text = String::from(
        "# Options\n\n\
         A Python keyword is its flag with `_` for `-`, unless another is shown. An option marked † works on \
         [Dask](scale.md).\n`grid COMMAND --help` and Python's `help` say more of each. \
         This page is made of [one table](architecture.md#adding-an-option).\n",
    );
    for group in OPTIONS.chunk_by(|one, next| one.heading == next.heading) {
        writeln!(
            text,
            "\n## {}\n\n| Option | Meaning | Commands |\n|---|---|---|",
            group[0].heading
        )
        .unwrap();
        for spec in group {
            let value = match spec.syntax.form {
                Form::Choice(words) => words().join("\\|"),
                _ => spec.syntax.placeholder.into(),
            };
            let flag = format!("`{}`", format!("--{} {value}", spec.long()).trim());
            let name = match spec.fronts {
                Fronts::Python => format!("`{}` (Python)", spec.keyword),
                _ if spec.long().replace('-', "_") == spec.keyword => flag,
                _ => format!("{flag}, `{}`", spec.keyword),
            };
            let help = Spelling::Flags.of(&spec.help());
            let (summary, mark) =
                (help.lines().next().unwrap(), if spec.works_in_chunks { " †" } else { "" });
            writeln!(text, "| {name}{mark} | {summary} | {} |", commands(spec)).unwrap();
        }
    }
    assert_is("docs/options.md", &text);
}

fn commands(spec: &OptionSpec) -> String {
    let names = |has: bool| {
        let questions = Question::words().filter(|(_, it)| spec.questions.contains(it) == has);
        Vec::from_iter(questions.map(|(name, _)| name))
    };
    match (names(true), names(false)) {
        (_, others) if others.is_empty() => "All".into(),
        (own, others) if others.len() < own.len() - 1 => format!("Not {}", others.join(", ")),
        (own, _) => own.join(", "),
    }
}

/// A message that names an option which is not in the table could not be spelled as a flag.
#[test]
fn every_message_names_an_option_or_a_question() {
    let (mut folders, mut count) = (vec![repository().join("crates")], 0);
    while let Some(folder) = folders.pop() {
        for path in folder.read_dir().unwrap().map(|entry| entry.unwrap().path()) {
            if path.is_dir() {
                folders.push(path);
            } else if path.extension().is_some_and(|it| it == "rs") && !path.ends_with(file!()) {
                for rest in fs::read_to_string(&path).unwrap().split("setting(\"").skip(1) {
                    let name = rest.split('"').next().unwrap();
                    let is_known =
                        OptionSpec::named(name).is_some() || Question::from_word(name).is_some();
                    assert!(
                        is_known || name.starts_with("set_"),
                        "{} names {name}",
                        path.display()
                    );
                    count += 1;
                }
            }
        }
    }
    assert!(count > 50);
}
