//! A file's text, and its lines.

use std::borrow::Cow;

use encoding_rs::{Encoding, UTF_8};
use grid_core::{Message, message};

use super::number::LOST;
use crate::{Cause, Error, Place};

/// About how much text one thread parses at a time.
pub(crate) const BLOCK_BYTES: usize = 1 << 18;

/// A file's text.
pub(crate) struct Text<'a> {
    content: Cow<'a, str>,
    encoding: &'static Encoding,
    has_undecodable: bool,
}

impl<'a> Text<'a> {
    /// Hands `parse` the text of `bytes`, which are UTF-8, or UTF-16 after a byte-order mark. Any other
    /// byte becomes [`LOST`], which does no harm in a title, a header or a label.
    pub(crate) fn parse<T>(
        bytes: &'a [u8],
        parse: impl FnOnce(&Self) -> Result<T, Error>,
    ) -> Result<T, Error> {
        let (content, encoding, has_undecodable) = UTF_8.decode(bytes);
        let text = Self { content, encoding, has_undecodable };
        if text.content.bytes().take(1024).any(|byte| byte == 0) {
            return Err(Error::invalid("this is not text, nor a binary format that is known")
                .with_mend("if it is text, save it as UTF-8"));
        }
        parse(&text).map_err(|error| text.blame_encoding(error))
    }

    /// Names the encoding in an `error` that a lost character may have caused.
    fn blame_encoding(&self, error: Error) -> Error {
        let (Cause::Invalid(cause), None, true) =
            (error.cause(), error.file(), self.has_undecodable)
        else {
            return error;
        };
        if let Some(Place::Line(line) | Place::LineAndCell { line, .. }) = error.place()
            && !cause.to_string().contains(LOST)
            && !lines(self.as_str())
                .nth(line.saturating_sub(1))
                .is_some_and(|line| line.contains(LOST))
        {
            return error;
        }
        let otherwise =
            error.mend().map(|mend| message![", and if that does not help, ", mend.clone()]);
        let blamed =
            Error::invalid(message![cause.clone(), ", and the file is not ", self.encoding.name()])
                .with_mend(message!["save it as UTF-8", otherwise.unwrap_or_default()]);
        error.place().into_iter().fold(blamed, Error::at)
    }

    /// Decodes the first bytes of a file, so that its format can be recognised.
    pub(crate) fn of_head(head: &[u8]) -> Cow<'_, str> {
        UTF_8.decode(head).0
    }

    /// The text, without the Ctrl-Z with which DOS ended a file.
    pub(crate) fn as_str(&self) -> &str {
        self.content.trim_end_matches('\x1A')
    }

    /// A note on the encoding, unless the text is valid UTF-8.
    pub(crate) fn guess(&self) -> Option<Message> {
        let name = self.encoding.name();
        if self.has_undecodable {
            return Some(message!["some characters are not {name}, and show as {LOST}"]);
        }
        (self.encoding != UTF_8).then(|| message!["the encoding is {name}"])
    }

    /// Where `piece`, which is borrowed from this text, starts.
    fn offset_of(&self, piece: &str) -> usize {
        piece.as_ptr().addr() - self.content.as_ptr().addr()
    }

    /// The text from the start of `piece` on.
    pub(crate) fn from(&self, piece: &str) -> &str {
        &self.as_str()[self.offset_of(piece)..]
    }

    /// The number of the line on which `piece` starts. It takes time in proportion to the text above.
    pub(crate) fn line_of(&self, piece: &str) -> usize {
        let (bytes, offset) = (self.content.as_bytes(), self.offset_of(piece));
        let ends = memchr::memchr2_iter(b'\n', b'\r', &bytes[..offset]);
        1 + ends.filter(|&at| !bytes[at..].starts_with(b"\r\n")).count()
    }

    pub(crate) fn place_of(&self, piece: &str) -> Place {
        Place::Line(self.line_of(piece))
    }
}

/// The lines of `text` without their ends, which are LF, CRLF or CR.
pub(crate) fn lines(text: &str) -> impl Iterator<Item = &str> + Clone {
    split_lines(text, |text| memchr::memchr2(b'\n', b'\r', text.as_bytes()))
}

/// Splits `text` at the line ends that `find_end` picks.
pub(super) fn split_lines(
    mut text: &str,
    find_end: impl Fn(&str) -> Option<usize> + Clone,
) -> impl Iterator<Item = &str> + Clone {
    std::iter::from_fn(move || {
        if text.is_empty() {
            return None;
        }
        let end = find_end(text).unwrap_or(text.len());
        let (line, rest) = text.split_at(end);
        text = &rest[if rest.starts_with("\r\n") { 2 } else { rest.len().min(1) }..];
        Some(line)
    })
}

/// Cuts `text` into blocks for a thread each, after ASCII bytes for which `is_gap` holds.
pub(crate) fn blocks(mut text: &str, is_gap: impl Fn(u8) -> bool) -> impl Iterator<Item = &str> {
    std::iter::from_fn(move || {
        let gap = text.bytes().skip(BLOCK_BYTES).position(&is_gap);
        let block;
        (block, text) = text.split_at(gap.map_or(text.len(), |gap| BLOCK_BYTES + gap + 1));
        Some(block).filter(|block| !block.is_empty())
    })
}

/// Whether a line is blank, or the fence around something pasted from Markdown.
pub(crate) fn is_blank(line: &str) -> bool {
    let line = line.trim_start();
    line.is_empty() || line.starts_with("```")
}
