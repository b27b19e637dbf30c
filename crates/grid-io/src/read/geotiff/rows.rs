//! From an unpacked row of a block to one band's values, in this machine's byte order.

use super::errors::unreadable;
use crate::Error;
use crate::sample::{Kind, SampleType};

#[derive(Clone, Copy, Debug)]
pub(super) struct RowFormat {
    /// Of the whole row, padding included.
    pub bytes: usize,
    /// Of one value in the file.
    pub bits: usize,
    /// How many values a cell has in this row, and which of them is wanted.
    pub bands: usize,
    pub position: usize,
    pub sample_type: SampleType,
    pub is_big_endian: bool,
    pub predictor: Predictor,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Predictor {
    None,
    /// Each value is stored less the one to its left.
    Horizontal,
    /// The values' bytes are grouped by significance, and each is stored less the one before.
    FloatingPoint,
}

impl Predictor {
    pub(super) fn new(code: usize, bits: usize, kind: Kind) -> Result<Self, Error> {
        match (code, bits, kind) {
            (1, ..) => Ok(Self::None),
            (2, 8 | 16 | 32 | 64, _) => Ok(Self::Horizontal),
            (3, _, Kind::Float) => Ok(Self::FloatingPoint),
            _ => Err(unreadable(format!("the predictor {code} on values of {bits} bits"))),
        }
    }
}

impl RowFormat {
    /// Whether an unpacked row is the values already.
    pub(super) fn is_native(&self) -> bool {
        let in_order = self.bits == 8 || self.is_big_endian == cfg!(target_endian = "big");
        in_order
            && self.bands == 1
            && self.bits == 8 * self.sample_type.bytes
            && self.predictor == Predictor::None
    }

    /// Fills `out` with the row's first values, and may overwrite `row`.
    pub(super) fn decode(&self, row: &mut [u8], out: &mut [u8]) {
        if self.is_native() {
            return out.copy_from_slice(&row[..out.len()]);
        }
        match (self.bits, self.sample_type.bytes) {
            (8, _) => self.decode_words::<1, 1>(row, out, |bits| bits),
            (16, 2) => self.decode_words::<2, 2>(row, out, |bits| bits),
            (16, _) => {
                self.decode_words::<2, 4>(row, out, |half| widen_half(half as u16).to_bits().into())
            }
            (32, _) => self.decode_words::<4, 4>(row, out, |bits| bits),
            (64, _) => self.decode_words::<8, 8>(row, out, |bits| bits),
            (_, 1) => self.decode_packed::<1>(row, out),
            (_, 2) => self.decode_packed::<2>(row, out),
            (_, 4) => self.decode_packed::<4>(row, out),
            (_, _) => self.decode_packed::<8>(row, out),
        }
    }

    fn decode_words<const IN: usize, const OUT: usize>(
        &self,
        row: &mut [u8],
        out: &mut [u8],
        widen: impl Fn(u64) -> u64,
    ) {
        let out = out.as_chunks_mut::<OUT>().0;
        if self.predictor == Predictor::FloatingPoint {
            let mut sum = 0u8;
            for byte in row[self.position..].iter_mut().step_by(self.bands) {
                sum = sum.wrapping_add(*byte);
                *byte = sum;
            }
            let group = row.len() / IN;
            for (value, at) in out.iter_mut().zip((self.position..).step_by(self.bands)) {
                let bytes: [u8; IN] =
                    std::array::from_fn(|significance| row[significance * group + at]);
                *value = store(widen(load(bytes, true)));
            }
            return;
        }
        let carry = if self.predictor == Predictor::Horizontal { u64::MAX } else { 0 };
        let mut bits = 0u64;
        for (value, cell) in out.iter_mut().zip(row.as_chunks::<IN>().0.chunks_exact(self.bands)) {
            bits = (bits & carry).wrapping_add(load(cell[self.position], self.is_big_endian));
            *value = store(widen(bits));
        }
    }

    /// Values of any other width follow one another bit by bit, the highest first.
    fn decode_packed<const OUT: usize>(&self, row: &[u8], out: &mut [u8]) {
        let starts = (self.position * self.bits..).step_by(self.bands * self.bits);
        for (value, start) in out.as_chunks_mut::<OUT>().0.iter_mut().zip(starts) {
            let end = start + self.bits;
            let bytes = &row[start / 8..end.div_ceil(8)];
            let shift_in = |bits: u128, &byte: &u8| bits << 8 | u128::from(byte);
            // GDAL puts the three bytes of a 24-bit value against the file's order.
            let is_reversed = self.bits == 24 && self.is_big_endian;
            let covering = if is_reversed {
                bytes.iter().rfold(0, shift_in)
            } else {
                bytes.iter().fold(0, shift_in)
            };
            let unused = 64 - self.bits;
            let at_top = ((covering >> (end.wrapping_neg() % 8)) as u64) << unused;
            *value = store(match self.sample_type.kind {
                Kind::Signed => (at_top.cast_signed() >> unused).cast_unsigned(),
                _ => at_top >> unused,
            });
        }
    }
}

#[inline(always)]
fn load<const N: usize>(bytes: [u8; N], is_big_endian: bool) -> u64 {
    let mut word = [0; 8];
    word[..N].copy_from_slice(&bytes);
    if is_big_endian { u64::from_be_bytes(word) >> (64 - 8 * N) } else { u64::from_le_bytes(word) }
}

/// The low `N` bytes.
#[inline(always)]
fn store<const N: usize>(bits: u64) -> [u8; N] {
    let (word, first) = (bits.to_ne_bytes(), if cfg!(target_endian = "big") { 8 - N } else { 0 });
    std::array::from_fn(|index| word[first + index])
}

fn widen_half(half: u16) -> f32 {
    const EXPONENT: u16 = 0x7c00;
    /// 2¹¹², the difference between the two types' biases.
    const REBIAS: f32 = f32::from_bits((127 + 112) << 23);
    let shifted = u32::from(half & 0x7fff) << 13;
    let magnitude = match half & EXPONENT {
        EXPONENT => f32::from_bits(shifted | f32::INFINITY.to_bits()),
        _ => f32::from_bits(shifted) * REBIAS,
    };
    if half >> 15 == 1 { -magnitude } else { magnitude }
}
