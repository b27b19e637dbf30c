//! Images as grey levels.

mod bmp;
mod pgm;
mod pixels;
mod png;

use grid_core::Values;
pub(super) use pixels::{Levels, Pixels};

use super::layer::Darkness;
use super::{Decoder, Input};
use crate::error::broken;
use crate::{Error, Format, Georeference, Layer, Reader, Warning};

pub(super) const DECODER: Decoder = Decoder {
    format: Format::Image,
    extensions: &["png", "pgm", "ppm", "pbm", "pnm", "bmp"],
    recognises: |head| png::recognises(head) || pgm::recognises(head) || bmp::recognises(head),
    read,
};

pub(super) fn decode(input: &Input<'_>, reader: &Reader) -> Result<Pixels, Error> {
    let decode = match input.head() {
        head if png::recognises(head) => png::decode,
        head if pgm::recognises(head) => pgm::decode,
        head if bmp::recognises(head) => bmp::decode,
        _ => {
            return Err(Error::invalid("this is not a PNG, PGM or BMP image")
                .with_mend("convert it to PNG"));
        }
    };
    decode(&input.bytes()?, reader)
}

fn damaged(kind: &str, cause: impl std::fmt::Display) -> Error {
    let cause = cause.to_string();
    broken(format!("the {kind} image is damaged or cut short: {}", cause.trim_end_matches('.')))
}

fn read(input: &Input<'_>, reader: &Reader) -> Result<Layer, Error> {
    let mut pixels = decode(input, reader)?;
    let is_translucent = pixels.lay_on_white();
    let (values, white): (Values, _) = match pixels.levels {
        Levels::Bytes(levels) => (levels.into(), pixels.white),
        Levels::Words(sums) if pixels.is_summed => {
            (sums.view().map(|&sum| ((sum + 1) / 3) as u8)?.into(), pixels.white / 3)
        }
        Levels::Words(levels) => (levels.into(), pixels.white),
    };
    let mut layer = Layer::new(Format::Image, values);
    layer.darkness = Some(Darkness { half: f64::from(white) / 2.0, invert: reader.invert });
    layer.georeference = Some(Georeference::pixels(layer.shape()));
    layer.warnings = pixels.warnings;
    layer.warnings.extend(
        is_translucent.then(|| Warning::new("pixels that are not opaque were laid on white")),
    );
    layer
        .guesses
        .extend(pixels.is_colour.then(|| "grey is the mean of red, green and blue".into()));
    Ok(layer)
}
