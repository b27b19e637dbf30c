//! A TIFF's image file directories (IFDs): the tables of tags that describe its images.

use grid_core::internal::{Buffer, reserve, setting};
use grid_core::message;

use super::errors::damaged;
use crate::Error;
use crate::read::input::Input;
use crate::tiff::field_type;

/// One image's tags. A value is fetched only when it is asked for, so a bad one that is never
/// needed does no harm.
pub(super) struct Directory<'a> {
    file: File<'a>,
    table: Buffer<u8>,
    /// Where it is in the file.
    pub offset: usize,
}

#[derive(Clone, Copy)]
struct File<'a> {
    input: &'a Input,
    big_endian: bool,
    /// The bytes in an offset: 4, or 8 in a BigTIFF.
    word: usize,
}

/// A tag's values, undecoded.
struct Field {
    field_type: u16,
    value_bytes: usize,
    bytes: Buffer<u8>,
}

impl<'a> File<'a> {
    fn fetch(self, offset: usize, len: usize) -> Result<Buffer<u8>, Error> {
        self.input.require(offset.saturating_add(len))?;
        let mut bytes = Buffer::zeroed(len)?;
        self.input.read_quietly(offset, &mut bytes)?;
        Ok(bytes)
    }

    fn bits(self, bytes: &[u8]) -> u64 {
        let shift_in = |number, &byte| number << 8 | u64::from(byte);
        if self.big_endian {
            bytes.iter().fold(0, shift_in)
        } else {
            bytes.iter().rfold(0, shift_in)
        }
    }

    fn number(self, bytes: &[u8]) -> usize {
        self.bits(bytes).try_into().unwrap_or(usize::MAX)
    }

    fn entry_bytes(self) -> usize {
        4 + 2 * self.word
    }

    fn directory_at(self, offset: usize) -> Result<Directory<'a>, Error> {
        let count_bytes = if self.word == 8 { 8 } else { 2 };
        let count = self.number(&self.fetch(offset, count_bytes)?);
        if offset == 0 || count > u16::MAX.into() {
            return Err(damaged("it has no table of tags where its header says"));
        }
        let table = self.fetch(offset + count_bytes, count * self.entry_bytes() + self.word)?;
        Ok(Directory { file: self, table, offset })
    }
}

impl<'a> Directory<'a> {
    pub(super) fn first(input: &'a Input) -> Result<Self, Error> {
        let Some((big_endian, word)) = signature(input.head()) else {
            return Err(Error::invalid("this does not start as a TIFF does")
                .with_mend(message!["name its format with ", setting("format")]));
        };
        let file = File { input, big_endian, word };
        file.directory_at(file.number(&file.fetch(word, word)?))
    }

    pub(super) fn next(&self) -> Result<Option<Self>, Error> {
        let offset = self.file.number(&self.table[self.table.len() - self.file.word..]);
        (offset != 0).then(|| self.file.directory_at(offset)).transpose()
    }

    /// How many bytes and values a reader of all its tags may have to fetch.
    pub(super) fn weight(&self) -> usize {
        let file = self.file;
        let entries = self.table.chunks_exact(file.entry_bytes());
        let counts = entries.map(|entry| file.number(&entry[4..][..file.word]));
        counts
            .filter(|&count| count <= file.input.len())
            .fold(self.table.len(), usize::saturating_add)
    }

    pub(super) fn input(&self) -> &'a Input {
        self.file.input
    }

    pub(super) fn is_big_endian(&self) -> bool {
        self.file.big_endian
    }

    /// Empty if the tag is absent, as are the other lists.
    pub(super) fn integers(&self, tag: u16) -> Result<Vec<usize>, Error> {
        self.list(tag, |field_type, bytes| {
            (![field_type::DOUBLE, field_type::RATIONAL].contains(&field_type))
                .then(|| self.file.number(bytes))
        })
    }

    pub(super) fn integer(&self, tag: u16) -> Result<Option<usize>, Error> {
        Ok(self.integers(tag)?.first().copied())
    }

    pub(super) fn shorts(&self, tag: u16) -> Result<Vec<u16>, Error> {
        self.list(tag, |_, bytes| self.file.bits(bytes).try_into().ok())
    }

    pub(super) fn doubles(&self, tag: u16) -> Result<Vec<f64>, Error> {
        self.list(tag, |field_type, bytes| match field_type {
            field_type::DOUBLE => Some(f64::from_bits(self.file.bits(bytes))),
            field_type::FLOAT => Some(f32::from_bits(self.file.bits(bytes) as u32).into()),
            _ => None,
        })
    }

    /// One over the tag's fraction, which is rounded only once.
    pub(super) fn reciprocal(&self, tag: u16) -> Result<Option<f64>, Error> {
        let all = self.list(tag, |field_type, bytes| {
            let (over, under) = bytes.split_at(bytes.len() / 2);
            let reciprocal = self.file.bits(under) as f64 / self.file.bits(over) as f64;
            (field_type == field_type::RATIONAL).then_some(reciprocal)
        });
        Ok(all?.first().copied())
    }

    pub(super) fn bytes(&self, tag: u16) -> Result<Vec<u8>, Error> {
        Ok(self.field(tag)?.map(|field| field.bytes.into_vec()).unwrap_or_default())
    }

    /// Up to the first zero byte.
    pub(super) fn text(&self, tag: u16) -> Result<String, Error> {
        let bytes = self.bytes(tag)?;
        Ok(String::from_utf8_lossy(bytes.split(|&byte| byte == 0).next().unwrap_or_default())
            .into())
    }

    fn list<T>(&self, tag: u16, decode: impl Fn(u16, &[u8]) -> Option<T>) -> Result<Vec<T>, Error> {
        let mut values = Vec::new();
        if let Some(Field { field_type, value_bytes, bytes }) = self.field(tag)? {
            reserve(&mut values, bytes.len() / value_bytes)?;
            for value in bytes.chunks_exact(value_bytes) {
                values.push(decode(field_type, value).ok_or_else(|| wrong_type(tag))?);
            }
        }
        Ok(values)
    }

    fn field(&self, tag: u16) -> Result<Option<Field>, Error> {
        let file = self.file;
        let mut entries = self.table.chunks_exact(file.entry_bytes());
        let Some(entry) = entries.find(|entry| file.bits(&entry[..2]) == u64::from(tag)) else {
            return Ok(None);
        };
        let field_type = file.bits(&entry[2..4]) as u16;
        let value_bytes = field_type::bytes(field_type).ok_or_else(|| wrong_type(tag))?;
        let (count, value) = entry[4..].split_at(file.word);
        let len = file.number(count).saturating_mul(value_bytes);
        let bytes = match value.get(..len) {
            Some(inline) => Buffer::copy_of(inline)?,
            None => file.fetch(file.number(value), len)?,
        };
        Ok(Some(Field { field_type, value_bytes, bytes }))
    }
}

/// Whether a file that starts so is big-endian, and the bytes in its offsets.
pub(super) fn signature(head: &[u8]) -> Option<(bool, usize)> {
    match head.first_chunk()? {
        b"II*\0" => Some((false, 4)),
        b"MM\0*" => Some((true, 4)),
        b"II+\0" => Some((false, 8)),
        b"MM\0+" => Some((true, 8)),
        _ => None,
    }
}

fn wrong_type(tag: u16) -> Error {
    damaged(format!("its tag {tag} holds the wrong type of value"))
}
