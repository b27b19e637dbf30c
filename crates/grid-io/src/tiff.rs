//! What the TIFF reader and writer share: the format's numbers, and a guard for its codecs.

/// Fails unless every thread could take `bytes` more.
///
/// The codecs' crates panic or abort where memory cannot be had, so it is asked for first. This
/// reserves nothing: another thread of the program may still take the memory in between.
pub(crate) fn check_memory(bytes: usize) -> Result<(), grid_core::Error> {
    // Outside a pool no other thread is at work, and asking for their number would start them.
    let threads = rayon::current_thread_index().map_or(1, |_| rayon::current_num_threads());
    let (bytes, mut probe) = (bytes.saturating_mul(threads), Vec::<u8>::new());
    probe.try_reserve_exact(bytes).map_err(|_| grid_core::Error::OutOfMemory { bytes })?;
    // The compiler may otherwise drop an allocation that nothing uses.
    std::hint::black_box(probe);
    Ok(())
}

pub(crate) mod tag {
    pub(crate) const SUBFILE_TYPE: u16 = 254;
    pub(crate) const WIDTH: u16 = 256;
    pub(crate) const HEIGHT: u16 = 257;
    pub(crate) const BITS_PER_SAMPLE: u16 = 258;
    pub(crate) const COMPRESSION: u16 = 259;
    pub(crate) const PHOTOMETRIC: u16 = 262;
    pub(crate) const FILL_ORDER: u16 = 266;
    pub(crate) const DESCRIPTION: u16 = 270;
    pub(crate) const STRIP_OFFSETS: u16 = 273;
    pub(crate) const SAMPLES_PER_PIXEL: u16 = 277;
    pub(crate) const ROWS_PER_STRIP: u16 = 278;
    pub(crate) const STRIP_BYTE_COUNTS: u16 = 279;
    pub(crate) const X_RESOLUTION: u16 = 282;
    pub(crate) const Y_RESOLUTION: u16 = 283;
    pub(crate) const PLANAR_CONFIGURATION: u16 = 284;
    pub(crate) const RESOLUTION_UNIT: u16 = 296;
    pub(crate) const PREDICTOR: u16 = 317;
    pub(crate) const TILE_WIDTH: u16 = 322;
    pub(crate) const TILE_HEIGHT: u16 = 323;
    pub(crate) const TILE_OFFSETS: u16 = 324;
    pub(crate) const TILE_BYTE_COUNTS: u16 = 325;
    pub(crate) const EXTRA_SAMPLES: u16 = 338;
    pub(crate) const SAMPLE_FORMAT: u16 = 339;
    pub(crate) const YCBCR_SUBSAMPLING: u16 = 530;
    pub(crate) const PIXEL_SCALE: u16 = 33550;
    pub(crate) const TIEPOINTS: u16 = 33922;
    pub(crate) const TRANSFORMATION: u16 = 34264;
    pub(crate) const GDAL_METADATA: u16 = 42112;
    pub(crate) const GDAL_NODATA: u16 = 42113;
    pub(crate) const LERC_PARAMETERS: u16 = 50674;
}

pub(crate) mod field_type {
    pub(crate) const ASCII: u16 = 2;
    pub(crate) const SHORT: u16 = 3;
    pub(crate) const LONG: u16 = 4;
    pub(crate) const RATIONAL: u16 = 5;
    pub(crate) const FLOAT: u16 = 11;
    pub(crate) const DOUBLE: u16 = 12;
    pub(crate) const LONG8: u16 = 16;

    /// The size of one value, for the types that the tags above can have.
    pub(crate) fn bytes(field_type: u16) -> Option<usize> {
        match field_type {
            // Bytes, signed bytes and undefined ones too.
            ASCII | 1 | 6 | 7 => Some(1),
            SHORT | 8 => Some(2),
            LONG | FLOAT | 9 => Some(4),
            LONG8 | DOUBLE | RATIONAL | 17 => Some(8),
            _ => None,
        }
    }
}
