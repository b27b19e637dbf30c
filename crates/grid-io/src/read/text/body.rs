//! Parses the rows of a text grid, a block of lines on each thread.

use grid_core::internal::{Meter, for_each, setting};
use grid_core::{Cell, Message, Stage, message};

use super::cells::Cells;
use crate::read::lex::{BLOCK_BYTES, Decimals, Skipped, Text, blocks, lines, records};
use crate::read::options::ReadOptions;
use crate::{Error, Place};

/// The result of parsing some lines.
#[derive(Default)]
pub(super) struct Body<'a> {
    pub(super) cells: Cells,
    pub(super) comments: Skipped<'a>,
    pub(super) decimals: Decimals<'a>,
}

/// Why a line is not a row.
pub(super) enum Fault {
    /// The next cell is wrong.
    Cell(Error),
    /// It has this many cells.
    Width(usize),
    Core(grid_core::Error),
}

impl From<grid_core::Error> for Fault {
    fn from(error: grid_core::Error) -> Self {
        Self::Core(error)
    }
}

/// One way to write a row as a line.
pub(super) trait Spelling: Sync {
    /// The number of cells in a row.
    fn cols(&self) -> usize;

    /// Whether a field may be quoted, and so hold a line break.
    fn has_quotes(&self) -> bool;

    /// Adds the cells of `line`, and says whether it was a row.
    fn parse<'a>(&self, line: &'a str, body: &mut Body<'a>) -> Result<bool, Fault>;

    /// What to do about rows of two widths.
    fn ragged_mend(&self) -> &'static str;
}

#[derive(Default)]
struct Block<'a> {
    text: &'a str,
    body: Body<'a>,
    /// The first fault, its line, and the number of the block's cells above that line.
    fault: Option<(Fault, &'a str, usize)>,
}

impl<'a> Block<'a> {
    fn parse(&mut self, lines: impl Iterator<Item = &'a str>, spelling: &dyn Spelling) {
        for line in lines {
            let before = self.body.cells.len();
            let fault = match (spelling.parse(line, &mut self.body), self.body.cells.len() - before)
            {
                (Ok(true), found) if found != spelling.cols() => Fault::Width(found),
                (Ok(_), _) => continue,
                (Err(fault), _) => fault,
            };
            self.fault = Some((fault, line, before));
            return;
        }
    }
}

/// Cuts `rows` into blocks for a thread each, and never inside a quoted field.
fn blocks_of_records(rows: &str) -> Vec<&str> {
    let (mut blocks, mut rest) = (Vec::new(), rows);
    for record in records(rows) {
        let before = record.as_ptr().addr() - rest.as_ptr().addr();
        if before >= BLOCK_BYTES {
            blocks.push(&rest[..before]);
            rest = &rest[before..];
        }
    }
    blocks.push(rest);
    blocks
}

/// Parses `rows`, the part of `text` that starts with the first row. Of several faults, the first
/// is reported.
pub(super) fn parse<'a>(
    text: &Text<'_>,
    rows: &'a str,
    spelling: &dyn Spelling,
    options: &ReadOptions,
) -> Result<Body<'a>, Error> {
    let meter = Meter::new(&options.monitor, Stage::Reading, rows.len());
    let has_quotes = spelling.has_quotes() && memchr::memchr(b'"', rows.as_bytes()).is_some();
    // A CRLF that is cut in two only adds a blank line.
    let texts = if has_quotes {
        blocks_of_records(rows)
    } else {
        blocks(rows, |byte| matches!(byte, b'\n' | b'\r')).collect()
    };
    let mut blocks =
        Vec::from_iter(texts.into_iter().map(|text| Block { text, ..Block::default() }));
    for_each(rows.len(), &mut blocks, |block| {
        if has_quotes {
            block.parse(records(block.text), spelling);
        } else {
            block.parse(lines(block.text), spelling);
        }
        block.body.cells.close()?;
        meter.advance(block.text.len())
    })?;

    let (mut whole, cols) = (Body::default(), spelling.cols());
    for Block { body, fault, .. } in blocks {
        if let Some((fault, line, before)) = fault {
            let cell =
                Cell::new((whole.cells.len() + before) / cols.max(1), body.cells.len() - before);
            let (first, line) = (text.line_of(rows), text.line_of(line));
            let or_skip = |mend: Message| {
                message![
                    mend,
                    ", or if line {first} is not a row, add ",
                    setting("skip_rows").to(first)
                ]
            };
            return Err(match fault {
                Fault::Cell(error) if cell.row == 0 => {
                    let mend = or_skip(error.mend().cloned().unwrap_or("correct it".into()));
                    error.at(Place::LineAndCell { line, cell }).with_mend(mend)
                }
                Fault::Cell(error) => error.at(Place::LineAndCell { line, cell }),
                Fault::Width(found) => {
                    let mend = spelling.ragged_mend();
                    Error::invalid(format!(
                        "this row's width is {found}, and line {first}'s is {cols}"
                    ))
                    .at(Place::Line(line))
                    .with_mend(if cell.row == 1 {
                        or_skip(mend.into())
                    } else {
                        mend.into()
                    })
                }
                Fault::Core(error) => error.into(),
            });
        }
        whole.cells.append(body.cells)?;
        whole.comments.append(body.comments);
        whole.decimals.append(body.decimals);
    }
    Ok(whole)
}

pub(super) fn no_rows() -> Error {
    Error::invalid("the grid is empty: no line is a row of numbers or of cell characters")
        .with_mend(message![
            "say what its characters mean with ",
            setting("legend"),
            ", or name another format with ",
            setting("format")
        ])
}
