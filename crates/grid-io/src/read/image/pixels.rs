//! A decoded image, and the pixels that its bytes stand for.

use grid_core::internal::{Buffer, PARALLEL_CELLS, for_each};
use grid_core::{Error, Grid, Number, Shape};

use crate::Warning;

/// How a decoder's bytes are laid out.
#[derive(Clone, Copy)]
pub(super) struct Samples {
    /// Grey, grey and alpha, RGB or RGBA.
    pub(super) channels: usize,
    /// The highest sample. Above 255 each takes two bytes, the high one first.
    pub(super) max: u16,
}

impl Samples {
    pub(super) fn sample_bytes(self) -> usize {
        1 + usize::from(self.max > 255)
    }

    pub(super) fn pixel_bytes(self) -> usize {
        self.channels * self.sample_bytes()
    }

    #[inline(always)]
    fn pixel(self, bytes: &[u8]) -> Pixel {
        let is_deep = self.sample_bytes() == 2;
        let sample = |at: usize| {
            if is_deep {
                u16::from_be_bytes([bytes[2 * at], bytes[2 * at + 1]])
            } else {
                bytes[at].into()
            }
        };
        let rgb =
            if self.channels > 2 { [sample(0), sample(1), sample(2)] } else { [sample(0); 3] };
        let alpha = match self.channels {
            2 | 4 if is_deep => sample(self.channels - 1) / 257,
            2 | 4 => sample(self.channels - 1),
            _ => 255,
        };
        Pixel { rgb, alpha: alpha as u8 }
    }
}

/// A colour at the image's own depth.
#[derive(Clone, Copy, PartialEq)]
pub(in crate::read) struct Pixel {
    pub(in crate::read) rgb: [u16; 3],
    /// From 0 to 255, which only an opaque pixel has.
    pub(super) alpha: u8,
}

impl Pixel {
    pub(super) fn opaque(rgb: [u8; 3]) -> Self {
        Self { rgb: rgb.map(u16::from), alpha: 255 }
    }

    pub(in crate::read) fn is_opaque(self) -> bool {
        self.alpha == 255
    }

    pub(in crate::read) fn is_grey(self) -> bool {
        self.rgb == [self.rgb[0]; 3]
    }

    /// Three times the mean of red, green and blue.
    pub(in crate::read) fn sum(self) -> u32 {
        self.rgb.into_iter().map(u32::from).sum()
    }

    /// The mean of red, green and blue, once the pixel is laid on a background of `white`.
    pub(super) fn grey_on(self, white: u16) -> u16 {
        let white = 3 * u32::from(white);
        let blended = white - ((white - self.sum()) * u32::from(self.alpha) + 127) / 255;
        ((blended + 1) / 3) as u16
    }
}

/// An image as its decoder gave it.
pub(in crate::read) struct Image {
    pub(super) shape: Shape,
    pub(super) samples: Samples,
    /// The samples, row by row with no padding.
    pub(super) bytes: Buffer<u8>,
    /// If there is one, the bytes are indices into it. An index past its end is black.
    pub(super) palette: Option<Vec<Pixel>>,
    pub(in crate::read) warnings: Vec<Warning>,
}

impl Image {
    /// An image for a decoder to fill.
    pub(super) fn new(shape: Shape, samples: Samples) -> Result<Self, Error> {
        let bytes = Buffer::zeroed(shape.area().saturating_mul(samples.pixel_bytes()))?;
        Ok(Self { shape, samples, bytes, palette: None, warnings: Vec::new() })
    }

    /// The level of white.
    pub(in crate::read) fn white(&self) -> u16 {
        self.samples.max
    }

    /// Whether its kind of pixel can be other than grey.
    pub(in crate::read) fn has_colour(&self) -> bool {
        self.samples.channels > 2 || self.palette.iter().flatten().any(|entry| !entry.is_grey())
    }

    /// What `byte` stands for, in an image of one byte for each pixel.
    pub(super) fn pixel_of(&self, byte: u8) -> Pixel {
        match &self.palette {
            Some(palette) => {
                palette.get(usize::from(byte)).copied().unwrap_or(Pixel::opaque([0; 3]))
            }
            None => Pixel { rgb: [self.white().min(byte.into()); 3], alpha: 255 },
        }
    }

    /// The result of `convert` for every byte, if a pixel is one byte.
    fn table<T>(&self, convert: impl Fn(Pixel) -> T) -> Option<[T; 256]> {
        let entry = |byte| convert(self.pixel_of(byte as u8));
        (self.samples.pixel_bytes() == 1).then(|| std::array::from_fn(entry))
    }

    /// Converts every pixel, in parallel.
    pub(in crate::read) fn map<T: Number>(
        &self,
        convert: impl Fn(Pixel) -> T + Sync,
    ) -> Result<Grid<T>, Error> {
        let (size, table) = (self.samples.pixel_bytes(), self.table(&convert));
        let mut values = Buffer::<T>::zeroed(self.shape.area())?;
        let parts = values.chunks_mut(PARALLEL_CELLS).zip(self.bytes.chunks(size * PARALLEL_CELLS));
        for_each(self.shape.area(), parts, |(values, bytes)| {
            if let Some(table) = &table {
                values
                    .iter_mut()
                    .zip(bytes)
                    .for_each(|(value, &byte)| *value = table[usize::from(byte)]);
            } else {
                for (value, pixel) in values.iter_mut().zip(bytes.chunks_exact(size)) {
                    *value = convert(self.samples.pixel(pixel));
                }
            }
            Ok::<_, Error>(())
        })?;
        Grid::from_buffer(self.shape, values)
    }

    /// Whether some pixel passes `test`.
    pub(in crate::read) fn any(&self, test: impl Fn(Pixel) -> bool) -> bool {
        match self.table(&test) {
            Some(table) => {
                table.contains(&true) && self.bytes.iter().any(|&byte| table[usize::from(byte)])
            }
            None => {
                let mut pixels = self.bytes.chunks_exact(self.samples.pixel_bytes());
                pixels.any(|pixel| test(self.samples.pixel(pixel)))
            }
        }
    }
}

/// Spreads `packed` samples of 1, 2, 4 or 8 `bits`, the highest bits first, over a byte each.
pub(super) fn unpack(packed: &[u8], bits: usize, samples: &mut [u8]) {
    for (at, sample) in samples.iter_mut().enumerate() {
        *sample = (packed[at * bits / 8] << (at * bits % 8)) >> (8 - bits);
    }
}
