//! How one band of an image is stored, checked against the file before any memory is taken.

use std::ops::Range;

use grid_core::internal::setting;
use grid_core::message;

use super::codec::Codec;
use super::directory::Directory;
use super::errors::{damaged, unreadable};
use super::rows::{Predictor, RowFormat};
use crate::geo::region::Size;
use crate::raster::window::Window;
use crate::read::options::ReadOptions;
use crate::sample::{Kind, SampleType};
use crate::tiff::tag;
use crate::{Error, Warning};

/// A tile may reach this far past the image.
pub(super) const WIDEST_PADDING: usize = 1 << 14;

/// A band as a grid of blocks: tiles, or strips, which are blocks as wide as the image.
pub(super) struct BlockLayout {
    /// The cells to decode.
    pub window: Window,
    pub sample_type: SampleType,
    pub row: RowFormat,
    pub codec: Codec,
    pub is_tiled: bool,
    pub block_rows: usize,
    pub block_cols: usize,
    /// Where each block that the window touches is in the file, row by row. An absent one is empty.
    blocks: Vec<Range<usize>>,
    /// The first block that has a place in the file and no length, which may be a writer's slip.
    doubtful_block: Option<Block>,
    /// The bytes that the blocks unpack to.
    pub unpacked: usize,
}

pub(super) fn band_count(directory: &Directory<'_>) -> Result<usize, Error> {
    Ok(directory.shorts(tag::SAMPLES_PER_PIXEL)?.first().map_or(1, |&bands| bands.into()))
}

pub(super) fn size(directory: &Directory<'_>) -> Result<Size, Error> {
    let rows = required(directory, tag::HEIGHT, "height")?;
    Ok(Size { rows, cols: required(directory, tag::WIDTH, "width")? })
}

fn required(directory: &Directory<'_>, tag: u16, name: &str) -> Result<usize, Error> {
    directory.integer(tag)?.ok_or_else(|| damaged(format!("it does not give its {name}")))
}

/// A block's row and column among all the blocks of the image.
#[derive(Clone, Copy)]
pub(super) struct Block {
    pub down: usize,
    pub across: usize,
}

impl BlockLayout {
    /// `band` counts from 0, and must be below [`band_count`].
    pub(super) fn new(
        directory: &Directory<'_>,
        band: usize,
        window: Window,
        options: &ReadOptions,
    ) -> Result<Self, Error> {
        let whole = window.whole;
        let codec = Codec::new(directory)?;
        let (sample_type, bits) = sample_type(directory)?;

        let tile_cols = directory.integer(tag::TILE_WIDTH)?;
        let (block_rows, block_cols) = match tile_cols {
            Some(cols) => (required(directory, tag::TILE_HEIGHT, "tiles' height")?, cols),
            None => {
                let rows = directory.integer(tag::ROWS_PER_STRIP)?.filter(|&rows| rows > 0);
                (rows.unwrap_or(usize::MAX).min(whole.rows), whole.cols)
            }
        };
        if block_rows == 0 || !(1..whole.cols.saturating_add(WIDEST_PADDING)).contains(&block_cols)
        {
            return Err(damaged(format!(
                "it claims tiles of {block_rows}×{block_cols} for a grid of {whole}"
            )));
        }

        let is_interleaved = directory.integer(tag::PLANAR_CONFIGURATION)? != Some(2);
        let (bands, position, plane) =
            if is_interleaved { (band_count(directory)?, band, 0) } else { (1, 0, band) };
        let predictor =
            if codec.takes_predictor() { directory.integer(tag::PREDICTOR)? } else { None };
        let row = RowFormat {
            bytes: block_cols.saturating_mul(bands * bits).div_ceil(8),
            bits,
            bands,
            position,
            sample_type,
            is_big_endian: directory.is_big_endian(),
            predictor: Predictor::new(predictor.unwrap_or(1), bits, sample_type.kind)?,
        };
        let is_tiled = tile_cols.is_some();
        let mut layout = Self {
            window,
            sample_type,
            row,
            codec,
            is_tiled,
            block_rows,
            block_cols,
            blocks: Vec::new(),
            doubtful_block: None,
            unpacked: 0,
        };
        layout.locate_blocks(directory, plane)?;
        layout.unpacked = layout.count_unpacked()?;
        check_unpacked(layout.unpacked, directory.input().len(), options)?;
        Ok(layout)
    }

    /// The rows of blocks that the window touches.
    pub(super) fn downs(&self) -> Range<usize> {
        let rows = self.window.rows();
        rows.start / self.block_rows..rows.end.div_ceil(self.block_rows)
    }

    /// The columns of blocks that the window touches.
    pub(super) fn acrosses(&self) -> Range<usize> {
        let cols = self.window.cols();
        cols.start / self.block_cols..cols.end.div_ceil(self.block_cols)
    }

    /// Row by row.
    fn touched(&self) -> impl Iterator<Item = Block> + use<> {
        let acrosses = self.acrosses();
        self.downs()
            .flat_map(move |down| acrosses.clone().map(move |across| Block { down, across }))
    }

    /// Where a block that the window touches is in the file.
    pub(super) fn bytes_of(&self, Block { down, across }: Block) -> Range<usize> {
        let (downs, acrosses) = (self.downs(), self.acrosses());
        self.blocks[(down - downs.start) * acrosses.len() + across - acrosses.start].clone()
    }

    /// The block's position in the file's list of one band's.
    fn index_of(&self, Block { down, across }: Block) -> usize {
        down * self.window.whole.cols.div_ceil(self.block_cols) + across
    }

    /// The size of a whole block, unpacked.
    pub(super) fn block_bytes(&self) -> usize {
        self.row.bytes.saturating_mul(self.block_rows)
    }

    /// Such as "tile 7", for a message.
    pub(super) fn block_name(&self, block: Block) -> String {
        format!("{} {}", if self.is_tiled { "tile" } else { "strip" }, self.index_of(block))
    }

    pub(super) fn warning(&self) -> Option<Warning> {
        let name = self.block_name(self.doubtful_block?);
        Some(Warning::new(format!(
            "{name} has a place in the file but a length of 0, and is read as absent; \
             if it should hold values, save the raster again"
        )))
    }

    /// The bytes of a block's rows, down to the last that is in the window.
    fn needed_bytes(&self, block: Block) -> usize {
        let top = block.down * self.block_rows;
        self.row.bytes.saturating_mul(self.block_rows.min(self.window.rows().end - top))
    }

    fn locate_blocks(&mut self, directory: &Directory<'_>, plane: usize) -> Result<(), Error> {
        // Some writers list tiles under the tags for strips.
        let either = |tiles, strips| match directory.integers(tiles)? {
            none if none.is_empty() => directory.integers(strips),
            some => Ok(some),
        };
        let offsets = either(tag::TILE_OFFSETS, tag::STRIP_OFFSETS)?;
        let mut lengths = either(tag::TILE_BYTE_COUNTS, tag::STRIP_BYTE_COUNTS)?;
        let whole = self.window.whole;
        let count = whole
            .cols
            .div_ceil(self.block_cols)
            .saturating_mul(whole.rows.div_ceil(self.block_rows));
        // Some writers leave the length of a lone strip at 0, or out. libtiff reads it too.
        if let (&[offset @ (1..)], [] | [0], 1) = (&offsets[..], &lengths[..], count) {
            lengths = vec![directory.input().len().saturating_sub(offset).max(1)];
        }
        let (needed, listed) = (count.saturating_mul(plane + 1), offsets.len().min(lengths.len()));
        if listed < needed {
            return Err(damaged(format!(
                "a grid of {whole} needs {needed} blocks, and it lists {listed}"
            )));
        }
        let touched = self.downs().len() * self.acrosses().len();
        grid_core::internal::reserve(&mut self.blocks, touched)?;
        for block in self.touched() {
            let index = plane * count + self.index_of(block);
            let (offset, length) = (offsets[index], lengths[index]);
            let bytes = if length == 0 { 0..0 } else { offset..offset.saturating_add(length) };
            directory.input().require(bytes.end)?;
            if length == 0 && offset != 0 {
                self.doubtful_block.get_or_insert(block);
            }
            self.blocks.push(bytes);
        }
        Ok(())
    }

    /// Refuses blocks that are too short for their cells.
    fn count_unpacked(&self) -> Result<usize, Error> {
        let mut total = 0usize;
        for (block, bytes) in self.touched().zip(&self.blocks).filter(|(_, at)| !at.is_empty()) {
            let needed = self.needed_bytes(block);
            if needed > bytes.len().saturating_mul(self.codec.most_expansion()) {
                let (name, held) = (self.block_name(block), bytes.len());
                return Err(damaged(format!(
                    "{name} should unpack to {needed} bytes, which its {held} cannot"
                )));
            }
            total = total.saturating_add(needed);
        }
        Ok(total)
    }
}

/// Refuses padding or other bands that would make the work far more than the limit on cells allows.
pub(super) fn check_unpacked(
    total: usize,
    file_bytes: usize,
    options: &ReadOptions,
) -> Result<(), Error> {
    let allowed = options.max_cells.saturating_mul(16).max(file_bytes).max(1 << 28);
    if total > allowed {
        return Err(Error::invalid(format!(
            "it would unpack to {total} bytes, over the limit of {allowed}"
        ))
        .with_mend(message!["save the one band alone, or raise ", setting("max_cells")]));
    }
    Ok(())
}

/// The type to hold the values in, and their width in the file.
pub(super) fn sample_type(directory: &Directory<'_>) -> Result<(SampleType, usize), Error> {
    let of_every_band = |tag| match directory.shorts(tag)?[..] {
        [] => Ok(1),
        [first, ref others @ ..] if others.iter().all(|&other| other == first) => {
            Ok(usize::from(first))
        }
        _ => Err(unreadable("bands of different types")),
    };
    let bits = of_every_band(tag::BITS_PER_SAMPLE)?;
    let kind = match (of_every_band(tag::SAMPLE_FORMAT)?, bits) {
        (1 | 4, 1..=64) => Kind::Unsigned,
        (2, 1..=64) => Kind::Signed,
        (3, 16 | 32 | 64) => Kind::Float,
        (3, _) => return Err(unreadable(format!("floats of {bits} bits"))),
        (5 | 6, _) => return Err(unreadable("complex numbers")),
        (format, _) => {
            return Err(unreadable(format!("values of {bits} bits in the sample format {format}")));
        }
    };
    if directory.integer(tag::FILL_ORDER)? == Some(2) {
        return Err(unreadable("bytes whose bits are in reverse order"));
    }
    const YCBCR: usize = 6;
    if directory.integer(tag::PHOTOMETRIC)? == Some(YCBCR)
        && directory.shorts(tag::YCBCR_SUBSAMPLING)? != [1, 1]
    {
        return Err(unreadable("subsampled colours"));
    }
    let least_bytes = if kind == Kind::Float { 4 } else { 1 };
    Ok((SampleType { kind, bytes: bits.div_ceil(8).next_power_of_two().max(least_bytes) }, bits))
}
