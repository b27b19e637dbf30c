//! Images as grey levels, or as the classes of their palette.

mod bmp;
mod errors;
mod jpeg;
mod netpbm;
pub(crate) mod pixels;
mod png;

use grid_core::{Grid, Values};

use self::pixels::Image;
use super::decoder::Decoder;
use super::input::Input;
use super::options::ReadOptions;
use crate::raster::layer::Darkness;
use crate::{Error, Format, Georeference, Layer, ValueList, Warning};

pub(super) const DECODER: Decoder = Decoder {
    format: Format::Image,
    extensions: &["png", "jpg", "jpeg", "pgm", "ppm", "pbm", "pnm", "bmp"],
    recognises: |head| decoder_of(head).is_some() && !netpbm::is_labelled_text(head),
    read,
};

type Decode = fn(&[u8], &ReadOptions) -> Result<Image, Error>;

fn decoder_of(head: &[u8]) -> Option<Decode> {
    Some(match head {
        _ if png::recognises(head) => png::decode,
        _ if jpeg::recognises(head) => jpeg::decode,
        _ if netpbm::recognises(head) => netpbm::decode,
        _ if bmp::recognises(head) => bmp::decode,
        _ => return None,
    })
}

pub(super) fn decode(input: &Input, options: &ReadOptions) -> Result<Image, Error> {
    let decode = decoder_of(input.head()).ok_or_else(|| {
        Error::invalid("this is not a PNG, JPEG, PBM, PGM or BMP image")
            .with_mend("convert it to PNG")
    })?;
    decode(&input.bytes()?, options)
}

fn read(input: &Input, options: &ReadOptions) -> Result<Layer, Error> {
    let mut image = decode(input, options)?;
    let mut warnings = std::mem::take(&mut image.warnings);
    if image.any(|pixel| !pixel.is_opaque()) {
        warnings.push(Warning::new("pixels that are not opaque were laid on white"));
    }

    let white = image.white();
    let has_classes = image.has_colour() && image.palette.is_some();
    let (light, guess) = if has_classes {
        (light_classes(&image), "the palette has colours, so the values are its indices")
    } else {
        let light = ValueList::new().range(f64::from(white) / 2.0..=f64::INFINITY);
        (light, "grey is the mean of red, green and blue")
    };
    let guess = image.has_colour().then_some(guess);
    let is_grey_bytes = image.samples.pixel_bytes() == 1 && image.palette.is_none();
    let values: Values = if is_grey_bytes || has_classes {
        Grid::from_buffer(image.shape, image.bytes)?.into()
    } else if white > 255 {
        image.map(|pixel| pixel.grey_on(white))?.into()
    } else {
        image.map(|pixel| pixel.grey_on(white) as u8)?.into()
    };

    let mut layer = Layer::new(Format::Image, values);
    layer.darkness = Some(Darkness { light, invert: options.invert, has_classes });
    layer.georeference = Some(Georeference::pixels(layer.shape()));
    layer.warnings = warnings;
    layer.guesses.extend(guess.map(Into::into));
    Ok(layer)
}

/// The indices whose colours are at least half as bright as white.
fn light_classes(image: &Image) -> ValueList {
    let is_light = |class: &u8| image.pixel_of(*class).grey_on(255) >= 128;
    let light = Vec::from_iter((0..=u8::MAX).filter(is_light));
    let runs = light.chunk_by(|&class, &next| next - class == 1);
    runs.fold(ValueList::new(), |list, run| list.range(run[0].into()..=run[run.len() - 1].into()))
}
