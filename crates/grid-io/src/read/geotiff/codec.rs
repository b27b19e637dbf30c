//! Which compression an image has.

use super::directory::Directory;
use super::errors::unreadable;
use crate::Error;
use crate::tiff::tag;

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct Codec {
    pub compression: Packing,
    /// Whether what `compression` yields is a LERC blob.
    pub is_lerc: bool,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Packing {
    None,
    Lzw,
    Deflate,
    PackBits,
    Zstd,
}

impl Codec {
    pub(super) const NONE: Self = Self { compression: Packing::None, is_lerc: false };

    pub(super) fn new(directory: &Directory<'_>) -> Result<Self, Error> {
        const LERC: usize = 34887;
        let code = directory.integer(tag::COMPRESSION)?.unwrap_or(1);
        let compression = match code {
            1 => Packing::None,
            5 => Packing::Lzw,
            8 | 32946 => Packing::Deflate,
            32773 => Packing::PackBits,
            50000 => Packing::Zstd,
            LERC => match directory.integers(tag::LERC_PARAMETERS)?.get(1) {
                Some(1) => Packing::Deflate,
                Some(2) => Packing::Zstd,
                _ => Packing::None,
            },
            _ => return Err(unreadable(format!("{} compression (code {code})", name_of(code)))),
        };
        Ok(Self { compression, is_lerc: code == LERC })
    }

    pub(super) fn takes_predictor(self) -> bool {
        !self.is_lerc && matches!(self.compression, Packing::Lzw | Packing::Deflate | Packing::Zstd)
    }

    /// Whether damage shows in a checksum at the end of a block.
    pub(super) fn has_checksum(self) -> bool {
        self.compression == Packing::Deflate
    }

    /// The most bytes that one can unpack to.
    pub(super) fn most_expansion(self) -> usize {
        match self.compression {
            _ if self.is_lerc => usize::MAX,
            Packing::None => 1,
            Packing::PackBits => 64,
            Packing::Deflate => 1032,
            Packing::Lzw => 4096,
            Packing::Zstd => 1 << 15,
        }
    }
}

fn name_of(code: usize) -> &'static str {
    match code {
        2..=4 => "CCITT fax",
        6 | 7 => "JPEG",
        34712 => "JPEG 2000",
        34925 => "LZMA",
        50001 => "WebP",
        50002 | 52546 => "JPEG XL",
        _ => "an unknown",
    }
}
