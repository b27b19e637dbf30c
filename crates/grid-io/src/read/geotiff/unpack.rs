//! The compressions, each as a stream, so that a block of any size needs little memory.

use std::io::{self, BufRead, Cursor, Read};

use flate2::bufread::ZlibDecoder;
use ruzstd::decoding::errors::FrameDecoderError;
use ruzstd::decoding::{DEFAULT_MAX_WINDOW_SIZE, StreamingDecoder};
use weezl::decode::Configuration;
use weezl::{BitOrder, LzwStatus};

use super::codec::{Codec, Packing};
use super::errors::invalid;
use super::layout::BlockLayout;
use super::lerc;
use crate::Error;
use crate::tiff::check_memory;

impl Codec {
    /// The rows of one block of `layout`.
    pub(super) fn open<'a>(
        self,
        mut packed: impl BufRead + 'a,
        layout: &BlockLayout,
    ) -> Result<Box<dyn Read + 'a>, Error> {
        let stream: Box<dyn Read> = match self.compression {
            Packing::None => Box::new(packed),
            Packing::Deflate => Box::new(ZlibDecoder::new(packed)),
            Packing::Zstd => {
                // The window grows by doubling, so the old and the new buffer are held at once.
                let window = zstd_window(packed.fill_buf()?).min(layout.block_bytes());
                check_memory(window.saturating_mul(3))?;
                Box::new(StreamingDecoder::new(packed).map_err(invalid)?)
            }
            Packing::PackBits => Box::new(PackBits { packed, run: Vec::new(), taken: 0 }),
            Packing::Lzw => {
                // Before TIFF 6, codes were packed as in GIF. The first, a clear code, tells which.
                let options = match packed.fill_buf()? {
                    [0, second, ..] if second & 1 == 1 => Configuration::new(BitOrder::Lsb, 8),
                    _ => Configuration::with_tiff_size_switch(BitOrder::Msb, 8),
                };
                Box::new(Lzw { packed, decoder: options.with_yield_on_full_buffer(true).build() })
            }
        };
        Ok(if self.is_lerc { Box::new(Cursor::new(lerc::unpack(stream, layout)?)) } else { stream })
    }
}

/// How many bytes a Zstd frame that starts with `head` may look back, or 0 if it is unreadable.
fn zstd_window(head: &[u8]) -> usize {
    // The decoder tells the size only when it refuses it.
    match StreamingDecoder::new_with_max_window_size(head, 0) {
        Err(FrameDecoderError::WindowSizeTooBig { requested, .. }) => {
            requested.min(DEFAULT_MAX_WINDOW_SIZE) as usize
        }
        _ => 0,
    }
}

struct Lzw<R> {
    packed: R,
    decoder: weezl::decode::Decoder,
}

impl<R: BufRead> Read for Lzw<R> {
    fn read(&mut self, out: &mut [u8]) -> io::Result<usize> {
        loop {
            let step = self.decoder.decode_bytes(self.packed.fill_buf()?, out);
            self.packed.consume(step.consumed_in);
            let is_done = matches!(step.status.map_err(invalid)?, LzwStatus::Done);
            if is_done || step.consumed_out > 0 || step.consumed_in == 0 {
                return Ok(step.consumed_out);
            }
        }
    }
}

struct PackBits<R> {
    packed: R,
    run: Vec<u8>,
    taken: usize,
}

impl<R: BufRead> Read for PackBits<R> {
    fn read(&mut self, out: &mut [u8]) -> io::Result<usize> {
        while self.taken == self.run.len() {
            let mut byte = [0];
            self.packed.read_exact(&mut byte)?;
            self.taken = 0;
            self.run.clear();
            match usize::from(byte[0]) {
                128 => {}
                literal @ ..128 => {
                    self.run.resize(literal + 1, 0);
                    self.packed.read_exact(&mut self.run)?;
                }
                repeat => {
                    self.packed.read_exact(&mut byte)?;
                    self.run.resize(257 - repeat, byte[0]);
                }
            }
        }
        let count = (&self.run[self.taken..]).read(out)?;
        self.taken += count;
        Ok(count)
    }
}
