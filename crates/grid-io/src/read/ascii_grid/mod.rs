//! ESRI and GRASS ASCII grids: a header of named numbers, then the values, wrapped anyhow.

mod body;
mod header;

use self::header::Header;
use super::decoder::Decoder;
use super::input::Input;
use super::options::ReadOptions;
use crate::read::gis::gdal_metadata::Metadata;
use crate::read::gis::place::set_georeference;
use crate::read::gis::sidecars::Sidecars;
use crate::read::lex::Text;
use crate::{Crs, Error, Format, Layer};

pub(super) const DECODER: Decoder = Decoder {
    format: Format::AsciiGrid,
    extensions: &["asc"],
    recognises: |head| Header::split(&Text::of_head(head)).0.gives_shape(),
    read: |input, options| input.parse_text(|text| read(text, input, options)),
};

/// All that GRASS's `45:30N` says of a CRS, as ArcInfo would put it.
const SOME_DEGREES: &str = "Projection GEOGRAPHIC\nUnits DD\n";

fn read(text: &Text<'_>, input: &Input, options: &ReadOptions) -> Result<Layer, Error> {
    let (header, rest) = Header::split(text.as_str());
    let shape = header.shape(text, options)?;
    let transform = header.transform(text, shape)?;
    let syntax = header.syntax(text)?;

    let mut layer = body::parse(text, rest, shape, &syntax, &options.monitor)?;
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
    let mut layer = metadata.describe(layer, options)?;
    let crs = metadata.crs.or_else(|| header.is_in_degrees().then(|| Crs::from_prj(SOME_DEGREES)));
    set_georeference(&mut layer, transform, crs)?;
    Ok(layer)
}
