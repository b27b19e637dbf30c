//! GeoTIFF: one band in strips, and then the directory, which needs their sizes.

mod directory;
mod predictor;

use std::io::{Seek, Write};

use flate2::{Compress, FlushCompress, Status};
use grid_core::internal::reserve;
use grid_core::message;

use self::directory::{Directory, HEADER_BYTES};
use super::format::{Compression, TiffOptions};
use super::samples::{PIECE_CELLS, Piece, RAW_PIECE_CELLS, Samples};
use super::target::Sink;
use crate::error::any_crs;
use crate::geo::crs::geokeys::GeoKeys;
use crate::geo::unit::Calibration;
use crate::sample::{Kind, Sample, SampleType, call_as};
use crate::tiff::tag;
use crate::{Error, Georeference, Warning};

/// How the strips are encoded.
#[derive(Clone, Copy, PartialEq)]
enum Codec {
    Raw,
    Deflate,
    /// With a predictor, which every GIS reads, and some imaging programs do not.
    DeflateDifferences,
}

pub(super) fn write(
    samples: &Samples<'_>,
    options: TiffOptions,
    georeference: Option<&Georeference>,
    out: &mut Sink<'_>,
) -> Result<(), Error> {
    out.write_all(&[0; HEADER_BYTES as usize])?;
    let codec = match (options.compress, georeference) {
        (Compression::None, _) => Codec::Raw,
        (Compression::Deflate, None) => Codec::Deflate,
        (Compression::Deflate, Some(_)) => Codec::DeflateDifferences,
    };
    let mut directory = call_as!(samples.stored_as, write_strips(samples, options, codec, out))?;
    if let Some(georeference) = georeference {
        directory.add_georeference(georeference);
    }
    if let Some(slices) = samples.shape().depth() {
        describe_stack(&mut directory, slices, options.calibration)?;
    }
    let end = out.stream_position()?;
    directory.finish(samples.shape().slices(), end, out)
}

/// Gives the size of a cell as ImageJ does: the width and the height as a resolution.
fn describe_stack(
    directory: &mut Directory,
    slices: usize,
    Calibration { cell_size, unit }: Calibration,
) -> Result<(), Error> {
    let (unit, depth) = (unit.name_in_stack(), cell_size.depth());
    let text =
        format!("ImageJ=1.11a\nimages={slices}\nslices={slices}\nunit={unit}\nspacing={depth}\n");
    directory.add_text(tag::DESCRIPTION, text.as_bytes());
    directory.add_shorts(tag::RESOLUTION_UNIT, &[1]);
    for (tag, side) in
        [(tag::X_RESOLUTION, cell_size.width()), (tag::Y_RESOLUTION, cell_size.height())]
    {
        let [length, cells] = fraction(side).ok_or_else(|| {
            Error::invalid(format!("a stack cannot hold a cell size of {side:e}"))
                .with_mend("give it in another unit, or write .npy")
        })?;
        directory.add_fraction(tag, [cells, length]);
    }
    Ok(())
}

/// The simplest fraction that rounds to `value`, or else the nearest that fits, by continued fractions.
fn fraction(value: f64) -> Option<[u32; 2]> {
    let (mut rest, mut before, mut last) = (value, [0.0, 1.0], [1.0, 0.0]);
    while last[0] / last[1] != value {
        let next = [0, 1].map(|part| rest.floor() * last[part] + before[part]);
        if !next.iter().all(|&part| part <= u32::MAX.into()) {
            break;
        }
        (rest, before, last) = (1.0 / rest.fract(), last, next);
    }
    ((last[0] / last[1] / value - 1.0).abs() < 1e-7).then(|| last.map(|part| part as u32))
}

/// Says so if a GeoTIFF cannot carry the CRS.
pub(super) fn crs_warning(georeference: &Georeference) -> Option<Warning> {
    let crs = georeference.crs().filter(|crs| !GeoKeys::can_hold(crs))?;
    Some(Warning::new(message![
        "its CRS, {crs}, could not be put into a GeoTIFF; name it with ",
        any_crs(),
        ", or write .asc"
    ]))
}

fn write_strips<T: Sample>(
    samples: &Samples<'_>,
    options: TiffOptions,
    codec: Codec,
    out: &mut dyn Write,
) -> Result<Directory, Error> {
    let mut nodata = T::IS_FLOAT.then(|| T::from_f64(f64::NAN));
    if let Some(first) =
        samples.nodata.filter(|_| !T::IS_FLOAT).and_then(|mask| mask.cells().next())
    {
        // What the cells hold already is most often the no-data of the file that they came from.
        let held = samples.values.get(first).and_then(f64::to_whole).and_then(T::from_whole);
        let candidates =
            held.into_iter().chain([T::HIGHEST, T::LOWEST]).chain(T::from_whole(-9999));
        nodata = samples.first_unused(&Vec::from_iter(candidates))?;
        if nodata.is_none() {
            return call_as!(
                samples.stored_as.as_float(),
                write_strips(samples, options, codec, out)
            );
        }
    }

    let (shape, blank) = (samples.shape(), nodata.unwrap_or_default());
    let strip_cells = if codec == Codec::Raw { RAW_PIECE_CELLS } else { PIECE_CELLS };
    let most_rows = (strip_cells / shape.cols()).clamp(1, shape.rows());
    // The strips are all of one size, and none may run on into the next slice.
    let fits = |rows: &usize| !shape.is_volume() || shape.rows().is_multiple_of(*rows);
    let strip_rows = (1..=most_rows).rfind(fits).unwrap_or(1);
    let encode = |piece: &mut Piece<T>| {
        if T::IS_FLOAT && !options.keep_infinity {
            for value in &mut piece.values {
                *value = if *value == T::HIGHEST || *value == T::LOWEST { blank } else { *value };
            }
        }
        piece.keep_raw()?;
        // Higher levels take several times as long, for a few percent.
        let level = match codec {
            Codec::Raw => return Ok(()),
            Codec::Deflate => 2,
            Codec::DeflateDifferences => {
                predictor::apply(&mut piece.values, shape.cols());
                1
            }
        };
        deflate(bytemuck::cast_slice(&piece.values), level, &mut piece.bytes)
    };
    let lengths = samples.stream(out, strip_rows * shape.cols(), blank, &encode)?;

    let SampleType { kind, bytes } = SampleType::of::<T>();
    let sample_format = match kind {
        Kind::Unsigned => 1,
        Kind::Signed => 2,
        Kind::Float => 3,
    };
    let mut directory = Directory::new(lengths);
    directory.add_longs(tag::WIDTH, &[shape.cols() as u64]);
    directory.add_longs(tag::HEIGHT, &[shape.rows() as u64]);
    directory.add_longs(tag::ROWS_PER_STRIP, &[strip_rows as u64]);
    directory.add_shorts(tag::BITS_PER_SAMPLE, &[8 * bytes as u16]);
    directory.add_shorts(tag::SAMPLE_FORMAT, &[sample_format]);
    directory.add_shorts(tag::COMPRESSION, &[if codec == Codec::Raw { 1 } else { 8 }]);
    if codec == Codec::DeflateDifferences {
        directory.add_shorts(tag::PREDICTOR, &[predictor::code::<T>()]);
    }
    // One sample a cell, with black as zero.
    for tag in [tag::SAMPLES_PER_PIXEL, tag::PLANAR_CONFIGURATION, tag::PHOTOMETRIC] {
        directory.add_shorts(tag, &[1]);
    }
    if let Some(nodata) = nodata {
        directory.add_text(tag::GDAL_NODATA, nodata.to_string().to_lowercase().as_bytes());
    }
    Ok(directory)
}

fn deflate(raw: &[u8], level: u32, packed: &mut Vec<u8>) -> Result<(), Error> {
    const ENCODER_BYTES: usize = 1 << 19;
    reserve(packed, raw.len() + raw.len() / 4 + 64)?;
    crate::tiff::check_memory(ENCODER_BYTES)?;
    let mut encoder = Compress::new(flate2::Compression::new(level), true);
    loop {
        let rest = &raw[encoder.total_in() as usize..];
        let status = encoder.compress_vec(rest, packed, FlushCompress::Finish);
        if status.map_err(std::io::Error::other)? == Status::StreamEnd {
            return Ok(());
        }
        reserve(packed, PIECE_CELLS)?;
    }
}
