//! The lines above the first row of a grid or a table.

use super::fields::records;
use super::skipped::Skipped;
use super::text::Text;

/// How many rows are sampled to tell how a file is written.
pub(crate) const SAMPLE_ROWS: usize = 32;

/// What a line at the top of a file is.
pub(crate) enum LineKind {
    Blank,
    Comment,
    /// A line of words, which may name the columns.
    Title,
    Row,
}

/// What stands above the first row.
pub(crate) struct Heading<'a> {
    /// All of it, as text.
    pub(crate) text: &'a str,
    pub(crate) first_row: &'a str,
    pub(crate) titles_and_comments: Skipped<'a>,
    /// The titles but the last.
    pub(crate) earlier_titles: Skipped<'a>,
    pub(crate) last_title: Option<&'a str>,
}

impl<'a> Heading<'a> {
    /// Goes down `content`, a part of `text`, to the first row. `kind_of` is each format's own
    /// rule, and is given a line and the text below it.
    pub(crate) fn find(
        text: &'a Text<'_>,
        content: &'a str,
        mut kind_of: impl FnMut(&'a str, &'a str) -> LineKind,
    ) -> Option<Self> {
        let (mut titles_and_comments, mut earlier_titles) =
            (Skipped::default(), Skipped::default());
        let mut last_title = None;
        for line in records(content) {
            let rest = text.from(line);
            match kind_of(line, &rest[line.len()..]) {
                LineKind::Row => {
                    let above = text.from(content);
                    let text = &above[..above.len() - rest.len()];
                    let first_row = line;
                    return Some(Self {
                        text,
                        first_row,
                        titles_and_comments,
                        earlier_titles,
                        last_title,
                    });
                }
                LineKind::Blank => {}
                LineKind::Comment => titles_and_comments.add(line),
                LineKind::Title => {
                    titles_and_comments.add(line);
                    if let Some(earlier) = last_title.replace(line) {
                        earlier_titles.add(earlier);
                    }
                }
            }
        }
        None
    }
}

/// Whether `field` is a spreadsheet's `#N/A`, `#REF!` or the like, which starts no comment.
pub(crate) fn is_spreadsheet_error(field: &str) -> bool {
    let is_shouted =
        field.ends_with(['!', '?']) && !field.contains(|c: char| c.is_lowercase() || c == ' ');
    field.starts_with('#') && (is_shouted || field.eq_ignore_ascii_case("#n/a"))
}
