//! Nested arrays: JSON, and what people paste from puzzle sites, Python and NumPy.
//!
//! Nothing here recurses, so no depth of nesting can overflow the stack.

mod lexer;
mod progress;
mod rows;
mod scan;

use grid_core::message;

use self::lexer::{Kind, Lexer};
use self::scan::Scan;
use crate::error::quoted;
use crate::raster::layer::Health;
use crate::read::decoder::Decoder;
use crate::read::lex::{Text, parse_value};
use crate::read::options::ReadOptions;
use crate::{Error, Format, Layer, Warning};

pub(in crate::read) const DECODER: Decoder = Decoder {
    format: Format::Json,
    extensions: &["json"],
    recognises,
    read: |input, options| input.parse_text(|text| read(text, options)),
};

/// An array or an object comes first, or an array of rows after a few words and an `=` or a `(`.
fn recognises(head: &[u8]) -> bool {
    let head = Text::of_head(head);
    let mut lexer = Lexer(&head);
    let mut introduced = false;
    for at in 0..24 {
        let Some(lexeme) = lexer.next() else { break };
        match lexeme.text {
            "[" | "{" if lexeme.kind == Kind::Open => {
                let has_rows = lexer.is_at(Kind::Open) || lexer.is_at(Kind::String);
                let has_cells = lexer.peek().is_some_and(|next| parse_value(next.text).is_some());
                if at == 0 {
                    return has_rows || has_cells || !lexer.is_at(Kind::Word);
                }
                if std::mem::take(&mut introduced) && has_rows {
                    return true;
                }
            }
            "(" => introduced = true,
            _ => introduced = lexeme.kind == Kind::Assign,
        }
    }
    false
}

fn read(text: &Text<'_>, options: &ReadOptions) -> Result<Layer, Error> {
    let scan = Scan::of(text, &options.monitor)?;
    let array = scan.grid(text)?;
    let mut layer = rows::parse(text, array, options)?;
    layer.health = match (scan.health, scan.k) {
        (Some(health), _) => {
            Some(Health { points: count("the health", health, text)?, asks_fewest_steps: false })
        }
        (None, Some(k)) => {
            Some(Health { points: count("k", k, text)?.saturating_add(1), asks_fewest_steps: true })
        }
        (None, None) => None,
    };
    layer.guesses.extend(text.guess());
    if let Some(name) = array.name.filter(|_| !array.is_called_grid()) {
        layer.guesses.push(message!["the grid is the array ", quoted(name)]);
    }
    if array.name.is_some() && !array.has_rows {
        let message =
            "the array is flat, and was read as one row; for more, nest an array for each";
        layer.warnings.push(Warning::new(message));
    }
    if let (None, Some(stray)) = (array.name, scan.stray) {
        let (shown, line) = (quoted(stray), text.line_of(stray));
        layer.warnings.push(Warning::new(format!(
            "{shown} on line {line} is outside the grid, and was not read"
        )));
    }
    Ok(layer)
}

fn count(name: &str, value: &str, text: &Text<'_>) -> Result<u64, Error> {
    let whole = parse_value(value).filter(|health| *health >= 0.0 && health.fract() == 0.0);
    whole.map(|health| health as u64).ok_or_else(|| {
        Error::invalid(format!("{name} is {}", quoted(value)))
            .at(text.place_of(value))
            .with_mend("make it a whole number from 0 up")
    })
}
