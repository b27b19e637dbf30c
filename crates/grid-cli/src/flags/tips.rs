//! What was probably meant by a word that is no command and no option.

use std::path::Path;

use clap::error::{ContextKind, ContextValue, Error, ErrorKind};

use super::options::specs;

pub(super) fn added_to(mut error: Error) -> Error {
    let word = |kind| error.get(kind).map(ToString::to_string).unwrap_or_default();
    let tip = match error.kind() {
        ErrorKind::UnknownArgument => for_argument(&word(ContextKind::InvalidArg)),
        ErrorKind::InvalidSubcommand => for_command(&word(ContextKind::InvalidSubcommand)),
        _ => return error,
    };
    // Clap's own, on how to pass the word as a file name, is hardly ever what was meant.
    error.remove(ContextKind::Suggested);
    if let Some(tip) = tip {
        error.remove(ContextKind::SuggestedArg);
        error.insert(ContextKind::Suggested, ContextValue::StyledStrs(vec![tip.into()]));
    }
    error
}

fn for_argument(word: &str) -> Option<String> {
    let is_option = |name| specs().any(|spec| spec.long() == name);
    Some(match word {
        "--start" | "--source" => "the start is --from ROW,COL or --from-xy X,Y".into(),
        "--goal" | "--end" | "--target" => "the goal is --to ROW,COL or --to-xy X,Y".into(),
        _ if word.trim_matches([',', ')', ']']).parse::<f64>().is_ok() => {
            "a pair or a list has commas and no spaces, as in --from 3,14".into()
        }
        _ if word.strip_prefix("--").is_some_and(is_option) => {
            format!("{word} goes after a command that takes it")
        }
        _ => return None,
    })
}

fn for_command(word: &str) -> Option<String> {
    let is_map = word == "-" || Path::new(word).is_file();
    is_map.then(|| format!("a command comes first, as in `grid info {word}`; `grid -h` lists them"))
}
