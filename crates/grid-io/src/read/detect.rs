//! Tells a file's format. A format of rasters is one module and one line of [`DECODERS`].

use super::decoder::Decoder;
use super::foreign;
use super::input::Input;
use crate::{Error, Format};

/// The first that recognises a file reads it.
const DECODERS: &[Decoder] = &[
    #[cfg(feature = "npy")]
    super::npy::DECODER,
    #[cfg(feature = "gis")]
    super::geotiff::DECODER,
    #[cfg(feature = "gis")]
    super::ascii_grid::DECODER,
    #[cfg(feature = "image")]
    super::image::DECODER,
    #[cfg(feature = "movingai")]
    super::movingai::DECODER,
    #[cfg(feature = "ros")]
    super::ros::DECODER,
    #[cfg(feature = "text")]
    super::text::array_literal::DECODER,
    #[cfg(feature = "text")]
    super::text::DECODER,
];

pub(super) fn decoder_of(format: Format) -> Result<&'static Decoder, Error> {
    DECODERS.iter().find(|decoder| decoder.format == format).ok_or_else(|| {
        Error::invalid(format!("this build does not read the format {format}"))
            .with_mend("turn on its cargo feature in grid-io")
    })
}

/// Goes by the content, then by the extension. Text is what is left.
pub(crate) fn format_of(input: &Input) -> Result<Format, Error> {
    foreign::refuse(input)?;
    let head = input.head();
    if let Some(decoder) = DECODERS.iter().find(|decoder| (decoder.recognises)(head)) {
        return Ok(decoder.format);
    }
    let named = DECODERS.iter().find(|decoder| input.has_extension(decoder.extensions));
    Ok(named.map_or(Format::Text, |decoder| decoder.format))
}
