//! What a user asks: a question, a map and options. `table` declares the options.

mod declare;
mod kinds;
mod options;
mod question;
mod rules;
mod source;
mod spec;
mod table;
mod types;
mod value;

pub use question::{Question, Raster};
pub use rules::Request;
pub use source::{Source, Table};
pub use spec::{Form, Fronts, OptionSpec, Syntax};
pub use table::{OPTIONS, Options};
pub(crate) use types::BurnOption;
pub use types::{End, Pairs, SlopeRule};
pub use value::Value;
