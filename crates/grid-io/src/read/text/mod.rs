//! What every reader of text shares: encodings, lines, fields and numbers.

mod fields;
mod number;
mod numbers;

use std::borrow::Cow;

use encoding_rs::{Encoding, WINDOWS_1252};
pub(crate) use fields::Separator;
pub(crate) use number::{Decimals, leading_integer, parse_value};
pub(crate) use numbers::Numbers;

use crate::error::quoted;
use crate::{Error, Place, Warning};

/// A file's text.
pub(crate) struct Text<'a> {
    content: Cow<'a, str>,
    /// None for UTF-8.
    encoding: Option<&'static Encoding>,
}

impl<'a> Text<'a> {
    /// Goes by the byte-order mark. With none, what is not UTF-8 is Windows-1252.
    pub(crate) fn decode(bytes: &'a [u8]) -> Result<Self, Error> {
        let (declared, bom) = Encoding::for_bom(bytes).unzip();
        let bytes = &bytes[bom.unwrap_or(0)..];
        let text = match str::from_utf8(bytes) {
            Ok(content) if bom.is_none_or(|len| len == 3) => {
                Self { content: content.into(), encoding: None }
            }
            _ => {
                let encoding = declared.unwrap_or(WINDOWS_1252);
                let mut decoder = encoding.new_decoder_without_bom_handling();
                let room = decoder.max_utf8_buffer_length(bytes.len()).unwrap_or(usize::MAX);
                let mut content = String::new();
                (content.try_reserve(room))
                    .map_err(|_| grid_core::Error::OutOfMemory { bytes: room })?;
                let _all_fits = decoder.decode_to_string(bytes, &mut content, true);
                Self { content: content.into(), encoding: Some(encoding) }
            }
        };
        if text.content.bytes().take(1024).any(|byte| byte == 0) {
            return Err(Error::invalid("this is not text, nor a binary format that is known")
                .with_mend("if it is text, save it as UTF-8"));
        }
        Ok(text)
    }

    /// The start of a file, to tell its format by.
    pub(crate) fn of_head(head: &[u8]) -> Cow<'_, str> {
        encoding_rs::UTF_8.decode(head).0
    }

    /// All but the end-of-file mark of DOS.
    pub(crate) fn as_str(&self) -> &str {
        self.content.trim_end_matches('\x1A')
    }

    /// Names the encoding, unless it is UTF-8.
    pub(crate) fn guess(&self) -> Option<String> {
        self.encoding.map(|encoding| format!("the encoding is {}", encoding.name()))
    }

    /// Where `piece`, which is borrowed from this text, starts.
    fn offset_of(&self, piece: &str) -> usize {
        piece.as_ptr().addr() - self.content.as_ptr().addr()
    }

    /// The text from the start of `piece` on.
    pub(crate) fn from(&self, piece: &str) -> &str {
        &self.as_str()[self.offset_of(piece)..]
    }

    /// The number of the line on which `piece` starts. This counts the lines above it.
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
pub(crate) fn lines(mut text: &str) -> impl Iterator<Item = &str> + Clone {
    std::iter::from_fn(move || {
        if text.is_empty() {
            return None;
        }
        let end = memchr::memchr2(b'\n', b'\r', text.as_bytes()).unwrap_or(text.len());
        let (line, rest) = text.split_at(end);
        text = &rest[if rest.starts_with("\r\n") { 2 } else { rest.len().min(1) }..];
        Some(line)
    })
}

/// Whether a line is blank, or the fence around something pasted from Markdown.
pub(crate) fn is_blank(line: &str) -> bool {
    let line = line.trim_start();
    line.is_empty() || line.starts_with("```")
}

/// Lines that were passed over as titles, headers or comments.
#[derive(Clone, Copy, Default)]
pub(crate) struct Skipped<'a> {
    first: Option<&'a str>,
    count: usize,
}

impl<'a> Skipped<'a> {
    pub(crate) fn add(&mut self, line: &'a str) {
        self.append(Self { first: Some(line), count: 1 });
    }

    pub(crate) fn append(&mut self, later: Self) {
        *self = Self { first: self.first.or(later.first), count: self.count + later.count };
    }

    pub(crate) fn any(self) -> bool {
        self.count > 0
    }

    pub(crate) fn warning(self, text: &Text<'_>) -> Option<Warning> {
        let (line, shown) = self.first.map(|first| (text.line_of(first), quoted(first.trim())))?;
        Some(Warning::new(match self.count {
            1 => format!("line {line} was skipped as a title, header or comment: {shown}"),
            count => format!(
                "{count} lines were skipped as titles, headers or comments, \
                 the first being line {line}: {shown}"
            ),
        }))
    }
}
