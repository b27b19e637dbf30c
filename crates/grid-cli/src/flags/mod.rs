//! From the words of a command line to typed values, each checked by itself.
//!
//! [`options`] makes the flags of `grid-job`'s table, and [`pages`] has each command's help.

mod options;
mod pages;
mod tips;

use std::ffi::{OsStr, OsString};
use std::path::{Path, PathBuf};

use clap::parser::ValueSource;
use clap::{Arg, ArgAction, ArgMatches, value_parser};
use clap_complete::Shell;
use grid_job::{Form, OptionSpec, Options, Question, Raster, Request, Source, Value, Word};
use pages::{PAGES, Page};

use crate::failure::{Failure, Result};

#[derive(Debug)]
pub(crate) enum Invocation {
    /// Help, the version or completions.
    Print(String),
    Run(Box<Flags>),
}

#[derive(Debug)]
pub(crate) struct Flags {
    pub(crate) request: Request,
    /// The files to read, the map first.
    pub(crate) inputs: Vec<PathBuf>,
    /// Those of `-o`.
    pub(crate) output: Vec<PathBuf>,
    /// Those of the options that write a raster.
    pub(crate) rasters: Vec<(Raster, PathBuf)>,
}

const STANDARD_INPUT: &str = "-";

fn source(path: &Path) -> Source {
    if path == STANDARD_INPUT { Source::StandardInput } else { Source::File(path.into()) }
}

impl Flags {
    fn new(question: Question, matches: &ArgMatches) -> Result<Self> {
        let map = matches.get_one::<PathBuf>("map").expect("MAP is required");
        let rasters = Vec::from_iter((question == Question::Field).then_some(Raster::Distances));
        let request = Request { question, map: source(map), options: Options::default(), rasters };
        let mut flags =
            Self { request, inputs: vec![map.clone()], output: vec![], rasters: vec![] };
        let mut words = Vec::new();
        for spec in options::specs() {
            if matches.value_source(spec.keyword) == Some(ValueSource::CommandLine) {
                spec.check_is_for(question)?;
                let positions = matches.indices_of(spec.keyword).into_iter().flatten();
                let values = matches.get_raw(spec.keyword).into_iter().flatten();
                words.extend(positions.zip(values).map(|(position, word)| (position, spec, word)));
            }
        }
        // Ends keep the order of the command line, whichever flags give them.
        words.sort_by_key(|&(position, ..)| position);
        words.into_iter().try_for_each(|(_, spec, word)| flags.add(spec, word))?;
        flags.request.check()?;
        Ok(flags)
    }

    fn add(&mut self, spec: &'static OptionSpec, word: &OsStr) -> Result<()> {
        let value = match (spec.syntax.form, Raster::from_word(spec.keyword)) {
            (Form::Switch, _) => Value::Switch(true),
            (Form::Input, _) => {
                self.inputs.push(word.into());
                Value::Source(self.input(spec, word.as_ref())?)
            }
            (Form::Output, Some(raster)) => {
                self.request.rasters.push(raster);
                self.rasters.push((raster, word.into()));
                Value::Null
            }
            (Form::Output, None) => {
                self.output.push(word.into());
                Value::Null
            }
            _ => Value::Text(word.to_string_lossy().into()),
        };
        Ok(self.request.options.set(spec, &value)?)
    }

    fn input(&self, spec: &OptionSpec, path: &Path) -> Result<Source> {
        Err(Failure::new(match (source(path), &self.request.map) {
            (Source::StandardInput, _) if spec.keyword != "queries" => {
                "only MAP or --queries can be standard input; put the layer or the table in a file"
            }
            (Source::StandardInput, Source::StandardInput) => {
                "MAP and --queries cannot both be standard input; put one in a file"
            }
            (source, _) => return Ok(source),
        }))
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
enum Help {
    /// For `-h`, which has no room for a heading over each group.
    Summary,
    Whole,
}

pub(crate) fn parse(words: &[OsString]) -> Result<Invocation> {
    // Every command parses every option, so that one in the wrong place is told where it belongs.
    // Help, suggestions and completions know only the command's own.
    let lenient = program(|page| options::any(page.name()));
    let help = if words.iter().any(|word| word == "-h") { Help::Summary } else { Help::Whole };
    let strict = || program(|page| subcommand(page, help));
    let matches = match lenient.try_get_matches_from(words) {
        Ok(matches) => matches,
        Err(error) => return explain(strict().try_get_matches_from(words).err().unwrap_or(error)),
    };
    let (name, matches) = matches.subcommand().expect("a command is required");
    let Some(page) = PAGES.iter().find(|page| page.name() == name) else {
        let shell = *matches.get_one::<Shell>("SHELL").expect("the shell is required");
        let mut script = Vec::new();
        clap_complete::generate(shell, &mut strict(), "grid", &mut script);
        return Ok(Invocation::Print(String::from_utf8_lossy(&script).into()));
    };

    Ok(Invocation::Run(Box::new(Flags::new(page.question, matches)?)))
}

fn explain(error: clap::Error) -> Result<Invocation> {
    if !error.use_stderr() {
        return Ok(Invocation::Print(error.render().ansi().to_string()));
    }
    Err(Failure::Usage(tips::added_to(error)))
}

fn program(subcommand: impl Fn(&Page) -> clap::Command) -> clap::Command {
    let completions = clap::Command::new("completions")
        .about("Print the completions for a shell")
        .after_help(pages::examples(pages::COMPLETIONS_EXAMPLES))
        .arg(Arg::new("SHELL").required(true).value_parser(value_parser!(Shell)));
    clap::Command::new("grid")
        .bin_name("grid")
        .version(env!("CARGO_PKG_VERSION"))
        .about("Routes around hazards on grids, ROS maps, game maps and GIS rasters")
        .override_usage("grid <COMMAND> <MAP> [OPTIONS]")
        .after_help("`grid COMMAND --help` has a command's options and examples.")
        .after_long_help(format!(
            "{}\n\n{}",
            pages::examples(pages::EXAMPLES).ansi(),
            pages::EXIT_CODES
        ))
        .max_term_width(100)
        .subcommand_required(true)
        .arg_required_else_help(true)
        .subcommands(PAGES.iter().map(subcommand))
        .subcommand(completions)
}

fn subcommand(page: &Page, extent: Help) -> clap::Command {
    let usual = match page.is_brief("radius") {
        true => "Usual options (lengths are in the map's unit)",
        false => "Usual options",
    };
    let own = options::specs().filter(|spec| spec.questions.contains(&page.question));
    let described = own.map(|spec| {
        let arg = options::described(spec, page.help_of(spec.keyword));
        let arg = arg.hide_short_help(!page.is_brief(spec.keyword));
        match (extent, spec.syntax.form) {
            (Help::Whole, _) => arg,
            (_, Form::Choice(_)) => arg.help_heading(usual).hide_possible_values(true),
            _ => arg.help_heading(usual),
        }
    });
    let help = Arg::new("help").short('h').long("help").action(ArgAction::Help);
    clap::Command::new(page.name())
        .about(page.about)
        .long_about(format!("{}\n\n{}", page.about, page.details))
        .override_usage(format!("grid {} <MAP> [OPTIONS]", page.name()))
        .after_help(format!("`grid {} --help` has every option, and examples.", page.name()))
        .after_long_help(pages::examples(page.examples))
        .disable_help_flag(true)
        .arg(options::map())
        .args(described)
        .arg(help.help("Print help: all of it, or with -h a summary").hide_short_help(true))
        .mut_arg("help", |help| help.help_heading("Output").display_order(usize::MAX))
}

#[cfg(test)]
mod tests {
    use grid_core::Cell;
    use grid_io::Point;
    use grid_job::End;

    use super::*;

    #[test]
    fn a_page_speaks_only_of_its_own_options() {
        program(|page| subcommand(page, Help::Whole)).debug_assert();
        for page in PAGES {
            for keyword in page.brief.split(' ').chain(page.helps.iter().map(|help| help.0)) {
                OptionSpec::named(keyword).expect(keyword).check_is_for(page.question).unwrap();
            }
        }
    }

    #[test]
    fn ends_keep_their_order_whichever_way_they_are_given() {
        let words = "grid route map --from 1,2 --from-xy -3,-4.5 --from 5,6".split(' ');
        let Ok(Invocation::Run(flags)) = parse(&Vec::from_iter(words.map(Into::into))) else {
            panic!("the command line is valid");
        };
        let cell = |row, col| End::Cell(Cell::new(row, col));
        let starts = [cell(1, 2), End::Point(Point::new(-3.0, -4.5)), cell(5, 6)];
        assert_eq!(flags.request.options.start, starts);
    }
}
