//! Turns a decoder's samples into one level for each pixel.

use grid_core::{Error, Grid, Shape};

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
}

pub(in crate::read) enum Levels {
    Bytes(Grid<u8>),
    Words(Grid<u16>),
}

/// A decoded image.
pub(in crate::read) struct Pixels {
    pub(in crate::read) levels: Levels,
    /// The level of white.
    pub(in crate::read) white: u16,
    /// From 0 to 255, which only an opaque pixel has.
    pub(in crate::read) alpha: Option<Grid<u8>>,
    pub(in crate::read) warnings: Vec<Warning>,
    pub(super) is_colour: bool,
    /// Whether a level is the sum of three bytes, which keeps their mean exact.
    pub(super) is_summed: bool,
    samples: Samples,
    filled: usize,
}

impl Pixels {
    pub(super) fn new(shape: Shape, samples: Samples) -> Result<Self, Error> {
        let (is_colour, is_deep) = (samples.channels > 2, samples.sample_bytes() == 2);
        let is_summed = is_colour && !is_deep;
        Ok(Self {
            levels: if is_colour || is_deep {
                Levels::Words(Grid::zeros(shape)?)
            } else {
                Levels::Bytes(Grid::zeros(shape)?)
            },
            white: if is_summed { 3 * samples.max } else { samples.max },
            alpha: samples.channels.is_multiple_of(2).then(|| Grid::zeros(shape)).transpose()?,
            warnings: Vec::new(),
            is_colour,
            is_summed,
            samples,
            filled: 0,
        })
    }

    /// Adds the next pixels.
    pub(super) fn extend(&mut self, bytes: &[u8]) {
        fn fill<T>(target: &mut [T], bytes: &[u8], size: usize, level: impl Fn(&[u8]) -> T) {
            target
                .iter_mut()
                .zip(bytes.chunks_exact(size))
                .for_each(|(slot, pixel)| *slot = level(pixel));
        }

        let size = self.samples.pixel_bytes();
        let span = self.filled..self.filled + bytes.len() / size;
        self.filled = span.end;
        let word = |pixel: &[u8], at: usize| u16::from_be_bytes([pixel[2 * at], pixel[2 * at + 1]]);
        match &mut self.levels {
            Levels::Bytes(levels) if size == 1 => {
                levels.as_mut_slice()[span.clone()].copy_from_slice(bytes)
            }
            Levels::Bytes(levels) => {
                fill(&mut levels.as_mut_slice()[span.clone()], bytes, size, |pixel| pixel[0])
            }
            Levels::Words(levels) => {
                let levels = &mut levels.as_mut_slice()[span.clone()];
                if self.is_summed {
                    fill(levels, bytes, size, |pixel| {
                        pixel[..3].iter().map(|&byte| u16::from(byte)).sum()
                    });
                } else if self.is_colour {
                    let sum =
                        |pixel: &[u8]| (0..3).map(|at| u32::from(word(pixel, at))).sum::<u32>();
                    fill(levels, bytes, size, |pixel| ((sum(pixel) + 1) / 3) as u16);
                } else {
                    fill(levels, bytes, size, |pixel| word(pixel, 0));
                }
            }
        }
        if let Some(alpha) = &mut self.alpha {
            let (alpha, last) = (&mut alpha.as_mut_slice()[span], self.samples.channels - 1);
            match self.samples.sample_bytes() {
                1 => fill(alpha, bytes, size, |pixel| pixel[last]),
                _ => fill(alpha, bytes, size, |pixel| (word(pixel, last) / 257) as u8),
            }
        }
    }

    /// Blends in a white background, and says whether any of it shows.
    pub(super) fn lay_on_white(&mut self) -> bool {
        let Some(alpha) =
            self.alpha.take().filter(|alpha| alpha.as_slice().iter().any(|&alpha| alpha < 255))
        else {
            return false;
        };
        let white = u32::from(self.white);
        let blend =
            |level: u32, alpha: u8| white - ((white - level) * u32::from(alpha) + 127) / 255;
        match &mut self.levels {
            Levels::Bytes(levels) => (levels.as_mut_slice().iter_mut().zip(alpha.as_slice()))
                .for_each(|(level, &alpha)| *level = blend((*level).into(), alpha) as u8),
            Levels::Words(levels) => (levels.as_mut_slice().iter_mut().zip(alpha.as_slice()))
                .for_each(|(level, &alpha)| *level = blend((*level).into(), alpha) as u16),
        }
        true
    }
}
