//! From the words of a command line to typed values, each checked by itself.
//!
//! [`options`] declares every option once, and [`pages`] says which command takes which.

mod options;
mod pages;
mod tips;
mod values;

use std::ffi::OsString;

use clap::parser::ValueSource;
use clap::{Arg, ArgAction, ArgMatches, FromArgMatches, value_parser};
use clap_complete::Shell;
use grid_core::Cell;
use grid_io::Point;
pub(crate) use options::{
    ArrowOptions, FieldOptions, MapOptions, Options, RouteOptions, RunOptions, WalkOptions,
};
pub(crate) use pages::Command;
use pages::{PAGES, Page};
pub(crate) use values::Word;

use crate::{Failure, Result};

#[derive(Debug)]
pub(crate) enum Request {
    /// Help, the version or completions.
    Print(String),
    Run(Box<Flags>),
}

#[derive(Debug)]
pub(crate) struct Flags {
    pub(crate) command: Command,
    pub(crate) options: Options,
    pub(crate) starts: Vec<End>,
    pub(crate) goals: Vec<End>,
    /// The long names of the options that were given.
    pub(crate) given: Vec<String>,
}

/// A start or a goal, as it was given.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum End {
    Cell(Cell),
    Point(Point),
}

#[derive(Clone, Copy, Debug, PartialEq)]
enum Help {
    /// For `-h`, which has no room for a heading over each group.
    Summary,
    Whole,
}

pub(crate) fn parse(words: &[OsString]) -> Result<Request> {
    // Every command parses every option, so that one in the wrong place is told where it belongs.
    // Help, suggestions and completions know only the command's own.
    let all = Options::declared();
    let lenient = program(|page| all.clone().name(page.name));
    let help = if words.iter().any(|word| word == "-h") { Help::Summary } else { Help::Whole };
    let mut strict = program(|page| subcommand(page, &all, help));
    let matches = match lenient.try_get_matches_from(words) {
        Ok(matches) => matches,
        Err(error) => return explain(strict.try_get_matches_from(words).err().unwrap_or(error)),
    };
    let (name, matches) = matches.subcommand().expect("a command is required");
    let Some(page) = PAGES.iter().find(|page| page.name == name) else {
        let shell = *matches.get_one::<Shell>("SHELL").expect("the shell is required");
        let mut script = Vec::new();
        clap_complete::generate(shell, &mut strict, "grid", &mut script);
        return Ok(Request::Print(String::from_utf8_lossy(&script).into()));
    };

    let is_given =
        |arg: &&Arg| matches.value_source(arg.get_id().as_str()) == Some(ValueSource::CommandLine);
    let given = Vec::from_iter(all.get_arguments().filter(is_given).filter_map(Arg::get_long));
    if let Some(stray) = given.iter().find(|option| !page.takes(option)) {
        let homes = Vec::from_iter(PAGES.iter().filter(|it| it.takes(stray)).map(|it| it.name));
        let homes = homes.join(", ");
        return Err(Failure::new(format!("`{name}` cannot honour --{stray}; it is for {homes}")));
    }
    Ok(Request::Run(Box::new(Flags {
        command: page.command,
        options: Options::from_arg_matches(matches).map_err(Failure::Usage)?,
        starts: in_order(matches, ["from", "from_xy"]),
        goals: in_order(matches, ["to", "to_xy"]),
        given: given.into_iter().map(String::from).collect(),
    })))
}

fn explain(error: clap::Error) -> Result<Request> {
    if !error.use_stderr() {
        return Ok(Request::Print(error.render().ansi().to_string()));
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

fn subcommand(page: &Page, all: &clap::Command, extent: Help) -> clap::Command {
    let usual = match page.is_brief("radius") {
        true => "Usual options (lengths are in the map's unit)",
        false => "Usual options",
    };
    let own = all.get_arguments().filter(|arg| arg.get_long().is_none_or(|long| page.takes(long)));
    let described = own.cloned().map(|arg| {
        let Some(long) = arg.get_long() else { return arg };
        let (brief, help) = (page.is_brief(long), page.help_of(long));
        let help = help.map(Into::into).or(arg.get_help().cloned()).unwrap_or_default();
        let arg = arg.hide_short_help(!brief).help(help);
        if extent == Help::Summary { arg.help_heading(usual) } else { arg }
    });
    let help = Arg::new("help").short('h').long("help").action(ArgAction::Help);
    clap::Command::new(page.name)
        .about(page.about)
        .long_about(format!("{}\n\n{}", page.about, page.details))
        .override_usage(format!("grid {} <MAP> [OPTIONS]", page.name))
        .after_help(format!("`grid {} --help` has every option, and examples.", page.name))
        .after_long_help(pages::examples(page.examples))
        .disable_help_flag(true)
        .args(described)
        .arg(help.help("Print help: all of it, or with -h a summary").hide_short_help(true))
        .mut_arg("help", |help| help.help_heading(options::OUTPUT).display_order(usize::MAX))
}

/// The ends under two options, in the order of the command line.
fn in_order(matches: &ArgMatches, ids: [&str; 2]) -> Vec<End> {
    let given = ids.into_iter().filter_map(|id| matches.indices_of(id).zip(matches.get_many(id)));
    let mut ends = Vec::<(usize, &End)>::from_iter(given.flat_map(|(at, ends)| at.zip(ends)));
    ends.sort_by_key(|&(at, _)| at);
    ends.into_iter().map(|(_, &end)| end).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_pages_and_the_options_name_each_other() {
        let all = Options::declared();
        program(|page| subcommand(page, &all, Help::Whole)).debug_assert();
        let declared = Vec::from_iter(all.get_arguments().filter_map(Arg::get_long));
        for option in &declared {
            assert!(PAGES.iter().any(|page| page.takes(option)), "no command takes --{option}");
        }
        for page in PAGES {
            assert!(page.options().all(|option| declared.contains(&option)), "{}", page.name);
            let mut described = page.brief.split(' ').chain(page.helps.iter().map(|help| help.0));
            assert!(described.all(|option| page.takes(option)), "{}", page.name);
        }
    }

    #[test]
    fn ends_keep_their_order_whichever_way_they_are_given() {
        let words = "grid route map --from 1,2 --from-xy -3,-4.5 --from 5,6".split(' ');
        let Ok(Request::Run(flags)) = parse(&Vec::from_iter(words.map(Into::into))) else {
            panic!("the command line is valid");
        };
        let cell = |row, col| End::Cell(Cell::new(row, col));
        assert_eq!(flags.starts, [cell(1, 2), End::Point(Point::new(-3.0, -4.5)), cell(5, 6)]);
    }
}
