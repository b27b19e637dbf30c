//! Takes numbers from bytes that may end too soon.

use crate::error::cut_short;
use crate::{Error, Point};

#[derive(Clone, Copy)]
pub(crate) struct Cursor<'a> {
    pub rest: &'a [u8],
    pub is_big_endian: bool,
}

impl<'a> Cursor<'a> {
    /// In little-endian order.
    pub(crate) fn new(bytes: &'a [u8]) -> Self {
        Self { rest: bytes, is_big_endian: false }
    }

    /// The same bytes, from `offset` on.
    pub(crate) fn at(mut self, offset: usize) -> Result<Self, Error> {
        self.take(offset).map(|_| self)
    }

    #[inline]
    pub(crate) fn take(&mut self, count: usize) -> Result<&'a [u8], Error> {
        self.rest.split_off(..count).ok_or_else(|| cut_short("it ends inside a record"))
    }

    #[inline]
    fn little_endian<const N: usize>(&mut self) -> Result<[u8; N], Error> {
        let mut bytes = [0; N];
        bytes.copy_from_slice(self.take(N)?);
        if self.is_big_endian {
            bytes.reverse();
        }
        Ok(bytes)
    }

    pub(crate) fn u16(&mut self) -> Result<usize, Error> {
        Ok(u16::from_le_bytes(self.little_endian()?).into())
    }

    #[inline]
    pub(crate) fn u32(&mut self) -> Result<usize, Error> {
        Ok(u32::from_le_bytes(self.little_endian()?) as usize)
    }

    #[inline(always)]
    pub(crate) fn point(&mut self) -> Result<Point, Error> {
        let x = f64::from_le_bytes(self.little_endian()?);
        Ok(Point::new(x, f64::from_le_bytes(self.little_endian()?)))
    }
}
