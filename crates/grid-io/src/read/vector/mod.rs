//! Vector files.

mod choice;
mod dbase;
mod geojson;
#[cfg(feature = "geopackage")]
mod geopackage;
mod shapefile;

use super::input::Input;
use super::vector_format::VectorFormat;
use crate::{Error, Features};

/// Fields are read only if they are wanted.
pub(super) fn read(
    format: VectorFormat,
    input: &Input,
    wants_fields: bool,
) -> Result<Features, Error> {
    let mut features = match format {
        VectorFormat::GeoJson => {
            input.refuse_layer().and_then(|()| geojson::read(input, wants_fields))
        }
        VectorFormat::Shapefile => shapefile::read(input, wants_fields),
        VectorFormat::Zip => shapefile::read_zipped(input, wants_fields),
        #[cfg(feature = "geopackage")]
        VectorFormat::GeoPackage => geopackage::read(input, wants_fields),
        #[cfg(not(feature = "geopackage"))]
        VectorFormat::GeoPackage => Err(Error::invalid("this build does not read GeoPackages")
            .with_mend("turn on the cargo feature geopackage in grid-io")),
    }?;
    features.name = input.name().into();
    features.warnings =
        features.warnings.into_iter().map(|warning| warning.in_file(input.name())).collect();
    features.files.splice(..0, input.path().map(Into::into));
    Ok(features)
}
