//! ESRI and GRASS ASCII grids: a header of named numbers, then the values, wrapped anyhow.

mod body;
mod header;

use self::header::Header;
use super::gis::{self, Metadata, Sidecars};
use super::lex::Text;
use super::{Decoder, Input};
use crate::{Crs, Error, Format, Layer, Nodata, Reader};

pub(super) const DECODER: Decoder = Decoder {
    format: Format::AsciiGrid,
    extensions: &["asc"],
    recognises: |head| Header::split(&Text::of_head(head)).0.gives_shape(),
    read: |input, reader| input.parse_text(|text| read(text, input, reader)),
};

/// All that GRASS's `45:30N` says of a CRS, as ArcInfo would put it.
const SOME_DEGREES: &str = "Projection GEOGRAPHIC\nUnits DD\n";

fn read(text: &Text<'_>, input: &Input, reader: &Reader) -> Result<Layer, Error> {
    let (header, rest) = Header::split(text.as_str());
    let shape = header.shape(text, reader)?;
    let transform = header.transform(text, shape)?;
    let syntax = header.syntax(text)?;

    let mut layer = body::parse(text, rest, shape, &syntax, &reader.monitor)?;
    layer.guesses.extend(text.guess());
    layer.warnings.extend(header.skipped.warning(text));

    // Unlike a TIFF's tags, the header and the `.prj` come before an `.aux.xml`, as in GDAL.
    let mut sidecars = Sidecars::of(input);
    let own = Metadata {
        nodata: syntax.nodata.map(|nodata| nodata * syntax.multiplier),
        crs: sidecars.prj()?,
        ..Metadata::default()
    };
    let metadata = own.or(sidecars.aux_xml(0));
    sidecars.report_to(&mut layer);
    if let Some(nodata) = metadata.nodata.filter(|_| reader.nodata != Some(Nodata::None)) {
        gis::declare_nodata(&mut layer, nodata);
    }
    gis::unscale(&mut layer, metadata.scaling)?;
    let crs = metadata.crs.or_else(|| header.is_in_degrees().then(|| Crs::from_prj(SOME_DEGREES)));
    gis::georeference(&mut layer, transform, crs)?;
    Ok(layer)
}
