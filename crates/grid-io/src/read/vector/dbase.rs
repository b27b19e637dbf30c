//! A Shapefile's table of fields, in the format of dBASE III. Every value in it is text.

use std::borrow::Cow;
use std::ops::Range;

use encoding_rs::{Encoding, UTF_8, WINDOWS_1252};

use crate::Error;
use crate::cursor::Cursor;
use crate::error::broken;
use crate::read::lex::Text;
use crate::vector::fields::Fields;

const DESCRIPTOR_BYTES: usize = 32;

pub(super) struct Dbase<'a> {
    /// Each field's name, and where it is in a row.
    columns: Vec<(String, Range<usize>)>,
    rows: &'a [u8],
    row_bytes: usize,
    encoding: &'static Encoding,
}

impl<'a> Dbase<'a> {
    /// `code_page` is the content of the `.cpg` file.
    pub(super) fn new(bytes: &'a [u8], code_page: Option<&[u8]>) -> Result<Self, Error> {
        let damaged = || broken("its .dbf is damaged or cut short".into());
        let sizes = Cursor::new(bytes)
            .at(4)
            .and_then(|mut header| Ok([header.u32()?, header.u16()?, header.u16()?]));
        let [count, header_bytes, row_bytes] = sizes.map_err(|_| damaged())?;
        let descriptors = bytes.get(DESCRIPTOR_BYTES..header_bytes).ok_or_else(damaged)?;
        let rows =
            bytes[header_bytes..].get(..count.saturating_mul(row_bytes)).ok_or_else(damaged)?;
        // With no `.cpg`, byte 29 may say that it is Western European.
        let own = if matches!(bytes[29], 0x03 | 0x57) { WINDOWS_1252 } else { UTF_8 };
        let mut this = Self {
            columns: Vec::new(),
            rows,
            row_bytes,
            encoding: code_page.and_then(encoding_of).unwrap_or(own),
        };
        let mut start = 1;
        for descriptor in descriptors
            .chunks_exact(DESCRIPTOR_BYTES)
            .take_while(|descriptor| descriptor[0] != b'\r')
        {
            let end = start + usize::from(descriptor[16]);
            this.columns.push((
                this.text(&descriptor[..11]).into(),
                std::mem::replace(&mut start, end)..end,
            ));
        }
        if start > row_bytes { Err(damaged()) } else { Ok(this) }
    }

    pub(super) fn row(&self, number: usize) -> Result<&'a [u8], Error> {
        self.rows
            .chunks_exact(self.row_bytes)
            .nth(number)
            .ok_or_else(|| broken("its .dbf has fewer rows than it has shapes".into()))
    }

    pub(super) fn is_deleted(row: &[u8]) -> bool {
        row[0] == b'*'
    }

    pub(super) fn add_fields(
        &self,
        row: &[u8],
        feature: usize,
        fields: &mut Fields,
    ) -> Result<(), Error> {
        self.columns.iter().try_for_each(|(name, span)| {
            let text = self.text(&row[span.clone()]);
            // A number that is missing is a row of stars.
            fields
                .named(name)
                .set(feature, if text.trim().bytes().all(|byte| byte == b'*') { "" } else { &text })
        })
    }

    fn text<'b>(&self, bytes: &'b [u8]) -> Cow<'b, str> {
        self.encoding
            .decode_without_bom_handling(bytes.split(|&byte| byte == 0).next().unwrap_or_default())
            .0
    }
}

/// From a name such as `UTF-8`, `1252`, `ANSI 1250` or `88591`.
fn encoding_of(code_page: &[u8]) -> Option<&'static Encoding> {
    let name = Text::of_head(code_page);
    let label = match name.trim().trim_start_matches(|c: char| !c.is_ascii_digit()) {
        "932" => "shift_jis".into(),
        "936" => "gbk".into(),
        "949" => "euc-kr".into(),
        "950" => "big5".into(),
        "65001" => "utf-8".into(),
        iso if iso.starts_with("8859") => format!("iso{iso}"),
        number => format!("cp{number}"),
    };
    Encoding::for_label(name.as_bytes()).or(Encoding::for_label(label.as_bytes()))
}
