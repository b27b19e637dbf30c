//! The table of options, as clap's arguments.

use std::path::PathBuf;

use clap::builder::PossibleValuesParser;
use clap::{Arg, ArgAction, Command, value_parser};
use grid_job::{Form, Fronts, OPTIONS, OptionSpec, Options, Spelling, Value};

/// The options that have a flag.
pub(super) fn specs() -> impl Iterator<Item = &'static OptionSpec> {
    OPTIONS.iter().filter(|spec| spec.fronts != Fronts::Python)
}

pub(super) fn map() -> Arg {
    let map = Arg::new("map").value_name("MAP").required(true).value_parser(value_parser!(PathBuf));
    map.help("A grid, image, ROS or Moving AI map, or GIS raster; - is stdin")
}

/// A command that takes every option, and has no help.
pub(super) fn any(name: &'static str) -> Command {
    Command::new(name).arg(map()).args(specs().map(argument))
}

/// Its id is its keyword.
pub(super) fn argument(spec: &'static OptionSpec) -> Arg {
    let arg =
        Arg::new(spec.keyword).long(spec.long()).short((spec.keyword == "output").then_some('o'));
    let check = move |text: &str| {
        let outcome = Options::default().set(spec, &Value::Text(text.into()));
        outcome.map_err(|error| Spelling::Flags.of(&error.message))
    };
    let arg = match spec.syntax.form {
        Form::Switch => return arg.action(ArgAction::SetTrue),
        Form::Choice(words) => {
            arg.value_parser(PossibleValuesParser::new(words())).ignore_case(true)
        }
        Form::Number => arg.value_parser(check),
        Form::Text => arg.value_parser(check).allow_hyphen_values(true),
        Form::Input | Form::Output => arg.value_parser(value_parser!(PathBuf)),
    };
    let action = if spec.syntax.repeats { ArgAction::Append } else { ArgAction::Set };
    // A negative number must reach its parser to be refused for the right reason.
    arg.value_name(spec.syntax.placeholder).allow_negative_numbers(true).action(action)
}

/// The argument with its help, or with a command's `own`. `-h` shows the first paragraph.
pub(super) fn described(spec: &'static OptionSpec, own: Option<&str>) -> Arg {
    let mut help = own.map_or_else(|| Spelling::Flags.of(&spec.help()), String::from);
    let summary = help.split("\n\n").next().unwrap_or_default().to_owned();
    if spec.syntax.repeats && spec.heading != "Ends" {
        help += if help.ends_with('.') { " May repeat." } else { ". May repeat" };
    }
    argument(spec).help(summary).long_help(help).help_heading(spec.heading)
}
