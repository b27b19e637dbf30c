//! Decoding a band's blocks in parallel, each into its place in the grid.

use std::io::{self, BufReader, ErrorKind, Read};
use std::ops::Range;
use std::panic::{AssertUnwindSafe, catch_unwind};

use grid_core::internal::{Buffer, Meter, for_each, push};
use grid_core::{Grid, Monitor, Shape, Stage, Values};

use super::codec::Codec;
use super::errors::damaged;
use super::layout::{Block, BlockLayout};
use crate::read::input::Input;
use crate::sample::{Sample, call_as};
use crate::tiff::check_memory;
use crate::{Cause, Error};

/// How much is unpacked at once: a usual tile, and little enough to stay in the cache.
const BATCH_BYTES: usize = 1 << 20;

/// Gives values of `shape`, with a slice from each of `pages`, which have one type. Absent blocks get
/// `nodata`, or 0.
pub(super) fn decode(
    pages: &[BlockLayout],
    shape: Shape,
    input: &Input,
    nodata: Option<f64>,
    monitor: &Monitor,
) -> Result<Values, Error> {
    fn decode_as<T: Sample>(
        shape: Shape,
        nodata: Option<f64>,
        fill: &Fill<'_>,
    ) -> Result<Values, Error> {
        let mut values = Buffer::<T>::zeroed(shape.area())?;
        let blank = nodata.map(T::from_f64).unwrap_or_default();
        fill(bytemuck::cast_slice_mut(&mut values), bytemuck::bytes_of(&blank))?;
        Ok(Grid::from_buffer(shape, values)?.into())
    }
    let meter = &Meter::new(monitor, Stage::Reading, shape.area());
    let fill = |bytes: &mut [u8], blank: &[u8]| {
        let slices = bytes.chunks_mut(shape.flat().area() * blank.len()).zip(pages);
        for_each(shape.area(), slices, |(slice, layout)| {
            Band { layout, input, meter }.fill(slice, blank)
        })
    };
    call_as!(pages[0].sample_type, decode_as(shape, nodata, &fill))
}

/// Fills the bytes of all the values. It is also given those of a blank one.
type Fill<'a> = dyn Fn(&mut [u8], &[u8]) -> Result<(), Error> + 'a;

struct Band<'a> {
    layout: &'a BlockLayout,
    input: &'a Input,
    meter: &'a Meter<'a>,
}

impl Band<'_> {
    /// Of one row of the grid.
    fn row_bytes(&self) -> usize {
        self.layout.window.shape.cols() * self.layout.sample_type.bytes
    }

    fn fill(&self, mut grid: &mut [u8], blank: &[u8]) -> Result<(), Error> {
        let BlockLayout { window, block_rows, .. } = *self.layout;
        // A task is enough rows of blocks to be worth giving to a thread.
        let per_task = (BATCH_BYTES / 4).div_ceil(self.row_bytes().saturating_mul(block_rows));
        let (downs, mut tasks) = (self.layout.downs(), Vec::new());
        for first in downs.clone().step_by(per_task) {
            let downs = first..downs.end.min(first + per_task);
            let rows = self.rows_of(downs.end - 1).end - self.rows_of(first).start;
            let part;
            (part, grid) = grid.split_at_mut(rows * self.row_bytes());
            push(&mut tasks, (downs, part))?;
        }
        for_each(window.shape.area(), tasks, |(downs, mut part)| {
            if self.layout.codec != Codec::NONE {
                check_memory(BATCH_BYTES)?;
            }
            let mut scratch = Scratch::default();
            for down in downs {
                let rows;
                (rows, part) = part.split_at_mut(self.rows_of(down).len() * self.row_bytes());
                for block in self.layout.acrosses().map(|across| Block { down, across }) {
                    // Some codecs panic on damaged data.
                    let attempt = || self.fill_block(block, rows, blank, &mut scratch);
                    let failed = |_| Err(io::Error::from(ErrorKind::InvalidData).into());
                    catch_unwind(AssertUnwindSafe(attempt))
                        .unwrap_or_else(failed)
                        .map_err(|error| self.in_block(block, error))?;
                }
            }
            Ok(())
        })
    }

    /// The image's rows that are both in the window and in the row of blocks `down`.
    fn rows_of(&self, down: usize) -> Range<usize> {
        overlap(self.layout.window.rows(), down, self.layout.block_rows)
    }

    /// `out` is the rows of the grid that `block` has a part in.
    fn fill_block(
        &self,
        block: Block,
        out: &mut [u8],
        blank: &[u8],
        scratch: &mut Scratch,
    ) -> Result<(), Error> {
        let BlockLayout { window, row: format, codec, block_rows, block_cols, .. } = *self.layout;
        let (rows, cols) =
            (self.rows_of(block.down), overlap(window.cols(), block.across, block_cols));
        let left = (cols.start - window.cols().start) * blank.len();
        let (span, stride) = (left..left + cols.len() * blank.len(), self.row_bytes());

        let mut section = Section { input: self.input, rest: self.layout.bytes_of(block) };
        if section.rest.is_empty() {
            // Zeros are there already, in pages that cost nothing until they are touched.
            for row in out.chunks_mut(stride).filter(|_| blank.iter().any(|&byte| byte != 0)) {
                row[span.clone()]
                    .chunks_mut(blank.len())
                    .for_each(|value| value.copy_from_slice(blank));
            }
            return Ok(self.meter.advance(rows.len() * cols.len())?);
        }
        let (rows_above, bytes_before) =
            (rows.start % block_rows, cols.start % block_cols * blank.len());
        let (mut buffered, mut rows_to_drop) =
            (section.rest.len().min(BATCH_BYTES / 4), rows_above);
        if codec == Codec::NONE {
            section.rest.start += rows_above * format.bytes;
            (buffered, rows_to_drop) = (0, 0);
        }
        let mut stream = codec.open(BufReader::with_capacity(buffered, section), self.layout)?;

        let batch_rows = (BATCH_BYTES / format.bytes).max(1);
        for dropped in (0..rows_to_drop).step_by(batch_rows) {
            let count = batch_rows.min(rows_to_drop - dropped);
            stream.read_exact(at_least(&mut scratch.stored, count * format.bytes)?)?;
            self.meter.advance(0)?;
        }
        for batch in out.chunks_mut(batch_rows.saturating_mul(stride)) {
            let count = batch.len() / stride;
            if format.is_native() && format.bytes == stride && span.len() == stride {
                stream.read_exact(batch)?;
            } else {
                let stored = at_least(&mut scratch.stored, count * format.bytes)?;
                stream.read_exact(stored)?;
                for (row, out) in stored.chunks_mut(format.bytes).zip(batch.chunks_mut(stride)) {
                    if bytes_before == 0 {
                        format.decode(row, &mut out[span.clone()]);
                    } else {
                        // A predictor makes each value depend on all those to its left.
                        let values = at_least(&mut scratch.values, bytes_before + span.len())?;
                        format.decode(row, values);
                        out[span.clone()].copy_from_slice(&values[bytes_before..]);
                    }
                }
            }
            self.meter.advance(count * cols.len())?;
        }
        if codec.has_checksum() {
            let rows_below = block_rows - rows_above - rows.len();
            let rest = rows_below.saturating_mul(format.bytes).min(4 * BATCH_BYTES);
            io::copy(&mut stream.take(rest as u64 + 1), &mut io::sink())?;
        }
        Ok(())
    }

    /// Puts a decoder's complaint in terms of the file. The system's own errors pass through.
    fn in_block(&self, block: Block, error: Error) -> Error {
        let name = self.layout.block_name(block);
        match error.cause() {
            Cause::Io(cause) if cause.raw_os_error().is_none() => match cause.kind() {
                ErrorKind::OutOfMemory => {
                    grid_core::Error::OutOfMemory { bytes: self.row_bytes() }.into()
                }
                ErrorKind::UnexpectedEof => damaged(format!("{name} ends too soon")),
                _ => damaged(format!("{name} cannot be unpacked ({cause})")),
            },
            _ => error,
        }
    }
}

/// The part of `wanted` that is in the block of this `index`, where each block is `size` long.
fn overlap(wanted: Range<usize>, index: usize, size: usize) -> Range<usize> {
    wanted.start.max(index * size)..wanted.end.min((index + 1).saturating_mul(size))
}

/// One thread's buffers.
#[derive(Default)]
struct Scratch {
    /// Rows as they are stored, once unpacked.
    stored: Buffer<u8>,
    /// One row's values.
    values: Buffer<u8>,
}

/// The first `len` bytes of `buffer`, which is replaced if it is shorter.
fn at_least(buffer: &mut Buffer<u8>, len: usize) -> Result<&mut [u8], Error> {
    if buffer.len() < len {
        *buffer = Buffer::zeroed(len)?;
    }
    Ok(&mut buffer[..len])
}

/// A block's bytes in the file.
struct Section<'a> {
    input: &'a Input,
    rest: Range<usize>,
}

impl Read for Section<'_> {
    fn read(&mut self, out: &mut [u8]) -> io::Result<usize> {
        let count = out.len().min(self.rest.len());
        self.input.read_quietly(self.rest.start, &mut out[..count])?;
        self.rest.start += count;
        Ok(count)
    }
}
