//! A GeoTIFF's values.

use std::ops::ControlFlow;

use grid_core::internal::testing::{Dice, on_every_backend};
use grid_core::{Monitor, Shape};
use grid_io::{Cause, Reader};

use crate::support::{assert_warns, cells_of, file, layer_of, refusal, refusals_when_damaged};
use crate::tiff_builder::{Tag, Tiff};

const NODATA: u16 = 42113;

#[test]
fn any_layout_reads_back() {
    for seed in 0..400 {
        let dice = &mut Dice(seed);
        let shape = dice.shape(33);
        let tiff = Tiff::random(dice, shape);
        let band = dice.below(tiff.bands.len());
        let layer = Reader::new().band(band + 1).read(file("test", tiff.bytes())).unwrap();
        assert!(cells_of(&layer) == tiff.expected(band), "seed {seed}");
        let held_bits: usize = layer.values().type_name()[1..].parse().unwrap();
        assert_eq!(held_bits, tiff.bits.next_power_of_two().max(8));
    }
}

#[test]
fn large_strips_and_tiles_read_the_same_on_any_threads() {
    let values = Vec::from_iter((0..520 * 530).map(|index| index * 7919 % 100_003));
    for (block_rows, tile_cols) in [(520, None), (3, None), (112, Some(128))] {
        let tiff =
            Tiff { bits: 32, compression: 8, block_rows, tile_cols, ..Tiff::new(520, &values) };
        let bytes = tiff.bytes();
        on_every_backend(|| layer_of(&bytes).into_values());
        assert!(cells_of(&layer_of(&bytes)) == tiff.expected(0));
    }
}

#[test]
fn any_damage_gives_an_answer_or_an_error() {
    let refusals = (0..150).map(|seed| {
        let dice = &mut Dice(seed);
        let shape = dice.shape(5);
        let tiff = Tiff { block_rows: 4, ..Tiff::random(dice, shape) };
        refusals_when_damaged(&crate::geokeys::in_albers(tiff).bytes(), dice, 100)
    });
    assert!(refusals.sum::<usize>() > 1500);
}

#[test]
fn a_file_cut_anywhere_is_refused() {
    let bytes = Tiff::new(2, &[1, 2, 3, 4]).bytes();
    (4..bytes.len()).for_each(|len| assert!(refusal(&bytes[..len]).contains("cut short")));
}

#[test]
fn a_wrong_checksum_is_refused() {
    let mut bytes = Tiff { compression: 8, ..Tiff::new(1, &[1]) }.bytes();
    // The block starts at 16, and one byte packs to five before its checksum.
    bytes[16 + 6] ^= 1;
    assert!(refusal(bytes).contains("strip 0 cannot be unpacked"));
}

#[test]
fn a_header_that_lies_is_refused() {
    let claiming = |compression, side| {
        let tiff = Tiff { compression, ..Tiff::new(1, &[0]) };
        refusal(
            [256, 257, 278]
                .into_iter()
                .fold(tiff, |tiff, tag| tiff.with(tag, Tag::Longs(vec![side])))
                .bytes(),
        )
    };
    for compression in [1, 5, 8, 32773, 50000] {
        assert!(claiming(compression, 30_000).contains("should unpack to 900000000 bytes"));
        assert!(claiming(compression, 40_000).contains("`max_cells"));
    }
    assert!(
        refusal(Tiff::new(1, &[0]).with(257, Tag::Longs(vec![9])).bytes())
            .contains("needs 9 blocks")
    );
}

#[test]
fn an_unknown_compression_is_named() {
    assert!(
        refusal(Tiff { compression: 34925, ..Tiff::new(1, &[0]) }.bytes())
            .contains("LZMA compression")
    );
}

#[test]
fn an_absent_block_is_nodata_or_else_zero() {
    let sparse = Tiff { block_rows: 1, blocks: [(1, Vec::new())].into(), ..Tiff::new(2, &[4, 5]) };
    assert_eq!(cells_of(&layer_of(sparse.bytes())), [Some(4.0), Some(0.0)]);
    assert_eq!(
        cells_of(&layer_of(sparse.with(NODATA, Tag::Text("255")).bytes())),
        [Some(4.0), None]
    );
}

#[test]
fn nodata_is_compared_in_the_bands_own_type() {
    let bits = [0.1f32, f32::MIN].map(|value| value.to_bits().into());
    let is_nodata = |declared| {
        let tiff = Tiff { bits: 32, sample_format: 3, ..Tiff::new(1, &bits) };
        Vec::from_iter(
            cells_of(&layer_of(tiff.with(NODATA, Tag::Text(declared)).bytes()))
                .iter()
                .map(Option::is_none),
        )
    };
    assert_eq!(is_nodata("0.1"), [true, false]);
    for extreme in ["-3.4028234663852886e+38", "-3.4028235e38", "-3.40282e+038"] {
        assert_eq!(is_nodata(extreme), [false, true], "{extreme}");
    }
}

#[test]
fn a_float_is_nodata_if_either_it_or_the_tag_is_a_rounding() {
    let is_nodata = |bits: usize, value: f64, declared| {
        let stored = if bits == 32 { (value as f32).to_bits().into() } else { value.to_bits() };
        let tiff = Tiff { bits, sample_format: 3, ..Tiff::new(1, &[stored]) };
        cells_of(&layer_of(tiff.with(NODATA, Tag::Text(declared)).bytes())) == [None]
    };
    for (bits, value, declared, expected) in [
        (64, f32::MIN.into(), "-3.4028235e+38", true),
        (64, f64::MIN, "-1.79769e+308", true),
        (64, f64::MAX, "1.8e308", true),
        (32, -3.402823e38, "-3.4028234663852886e+38", true),
        (32, f32::MIN.into(), "-3.4e38", true),
        (32, f32::MIN.into(), "-1.797693e+308", true),
        (64, 0.1f32.into(), "0.1", true),
        (32, -9999.002, "-9999", true),
        (32, -9999.01, "-9999", false),
        (32, 1e-40, "0", false),
        (32, f32::MAX.into(), "-3.4e38", false),
        (32, f64::INFINITY, "3.4028235e38", false),
    ] {
        assert_eq!(is_nodata(bits, value, declared), expected, "{value} by {declared}");
    }
}

#[test]
fn a_length_of_zero_does_not_pass_for_zeros() {
    for compression in [1, 8] {
        let lone = Tiff { compression, ..Tiff::new(2, &[4, 5]) }.with(279, Tag::Longs(vec![0]));
        assert_eq!(cells_of(&layer_of(lone.bytes())), [Some(4.0), Some(5.0)]);
    }
    let two = Tiff { block_rows: 1, ..Tiff::new(2, &[4, 5]) }.with(279, Tag::Longs(vec![1, 0]));
    assert_warns(layer_of(two.bytes()).warnings(), "strip 1");
    assert_eq!(layer_of(two.with(273, Tag::Longs(vec![16, 0])).bytes()).warnings(), []);
}

#[test]
fn lzw_may_be_in_its_old_bit_order() {
    let values = Vec::from_iter((0..9000u64).map(|index| index * index % 251));
    let raw = Vec::from_iter(values.iter().map(|&value| value as u8));
    let packed = weezl::encode::Encoder::new(weezl::BitOrder::Lsb, 8).encode(&raw).unwrap();
    let tiff = Tiff { compression: 5, blocks: [(0, packed)].into(), ..Tiff::new(90, &values) };
    assert!(cells_of(&layer_of(tiff.bytes())) == tiff.expected(0));
}

#[test]
fn an_alpha_band_may_follow_other_extra_samples() {
    let tiff = Tiff {
        bands: vec![vec![3, 4], vec![0, 9], vec![0, 9], vec![255, 0]],
        ..Tiff::new(1, &[0, 0])
    };
    let layer = layer_of(tiff.with(338, Tag::Shorts(vec![0, 0, 2])).bytes());
    assert_eq!(cells_of(&layer), [Some(3.0), None]);
}

#[test]
fn scale_and_offset_are_the_bands_own_and_spare_nodata() {
    let metadata = r#"<GDALMetadata><Item name="SCALE" sample="1" role="scale">0.5</Item>
        <Item name="OFFSET" sample="1" role="offset">-1</Item></GDALMetadata>"#;
    let tiff = Tiff { bands: vec![vec![9, 20]; 2], ..Tiff::new(1, &[0, 0]) };
    let bytes = tiff.with(42112, Tag::Text(metadata)).with(NODATA, Tag::Text("9")).bytes();
    let band = |number| Reader::new().band(number).read(file("test", &bytes));
    assert_eq!(cells_of(&band(1).unwrap()), [None, Some(20.0)]);
    assert_eq!(cells_of(&band(2).unwrap()), [None, Some(9.0)]);
    assert!(band(3).is_err() && band(0).is_err() && band(1).unwrap().warnings().is_empty());
    assert!(layer_of(&bytes).warnings()[0].to_string().contains("`band"));
}

#[test]
fn a_transparent_cell_is_nodata_and_the_band_keeps_its_type() {
    let tiff = Tiff { bands: vec![vec![3, 4], vec![255, 0]], ..Tiff::new(1, &[0, 0]) };
    let layer = layer_of(tiff.with(338, Tag::Shorts(vec![2])).bytes());
    assert_eq!((cells_of(&layer), layer.values().type_name()), (vec![Some(3.0), None], "u8"));
}

#[test]
fn half_floats_are_widened() {
    let tiff =
        Tiff { bits: 16, sample_format: 3, ..Tiff::new(1, &[0x3e00, 0x8001, 0x7c00, 0x7e00]) };
    assert_eq!(
        cells_of(&layer_of(tiff.bytes())),
        [Some(1.5), Some(-0.5f64.powi(24)), Some(f64::INFINITY), None]
    );
}

#[test]
fn lerc_reads_as_gdal_wrote_it() {
    let hex = "4c65726332200400000025d605ed020000000300000001000000050000000800000068000000060000000000\
               00000000000000000000000018c00000000000001440050000000100bf00800000c0c00000a040010000c03f\
               00004040000080400000a0400000c0c0";
    let blob =
        (0..hex.len()).step_by(2).map(|at| u8::from_str_radix(&hex[at..at + 2], 16).unwrap());
    let blocks = [(0, blob.collect())].into();
    let bytes =
        Tiff { bits: 32, sample_format: 3, compression: 34887, blocks, ..Tiff::new(2, &[0; 6]) }
            .bytes();
    assert_eq!(
        cells_of(&layer_of(&bytes)),
        [Some(1.5), None, Some(3.0), Some(4.0), Some(5.0), Some(-6.0)]
    );
    assert!(refusals_when_damaged(&bytes, &mut Dice(1), 1000) > 500);
}

#[test]
fn reading_can_be_cancelled() {
    let bytes = Tiff::random(&mut Dice(3), Shape::new(9, 9).unwrap()).bytes();
    let reader = Reader::new().monitor(Monitor::new(|_| ControlFlow::Break(())));
    let error = reader.read(file("test", &bytes)).unwrap_err();
    assert!(matches!(error.cause(), Cause::Core(grid_core::Error::Cancelled)));
}
