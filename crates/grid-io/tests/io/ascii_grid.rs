//! ESRI and GRASS ASCII rasters.

use grid_core::internal::testing::{Dice, on_every_backend};
use grid_io::{Format, Unit};

use crate::support::{cells_of, layer_of, refusal, refusals_when_damaged};

const HEADER: &str =
    "ncols 2\nnrows 2\nxllcorner 10\nyllcorner 20\ncellsize 5\nNODATA_value -9999\n";

#[test]
fn any_spelling_reads_the_same() {
    for seed in 0..500 {
        let dice = &mut Dice(seed);
        let shape = dice.shape(9);
        let (rows, cols) = (shape.rows(), shape.cols());
        let values = Vec::from_iter(
            shape
                .cells()
                .map(|_| dice.pick(&[None, Some(0.0), Some(-3.0), Some(2.25), Some(7e11)])),
        );
        let nodata = dice.pick(&["-9999", "nan", "*", "-1.5"]);
        let place = dice.pick(&[
            "xllcorner 10\nyllcorner 20\ncellsize 5",
            "xllcenter  12.5\nyllcenter\t22.5\ndx 5\ndy 5",
        ]);
        let mut text = match dice.chance(0.7) {
            true => format!("ncols {cols}\nnrows {rows}\n{place}\nNODATA_value {nodata}\n"),
            false => format!(
                "north: {}\nsouth:20\neast: {}\nwest: 10\nrows: {rows}\ncols: {cols}\nnull: {nodata}\n",
                20 + 5 * rows,
                10 + 5 * cols
            ),
        };
        for value in &values {
            text += &value.map_or(nodata.into(), |value| value.to_string());
            text += dice.pick(&[" ", " ", "\t", "\n", " \n\n  "]);
        }
        let text = text
            .replace('.', dice.pick(&[".", ","]))
            .replace('\n', dice.pick(&["\n", "\r\n", "\r"]));
        let text = dice.pick(&["", "\u{feff}", "A title\n"]).to_string()
            + &if dice.chance(0.5) { text.to_uppercase() } else { text };

        let layer = layer_of(&text);
        assert_eq!((layer.format(), cells_of(&layer)), (Format::AsciiGrid, values), "{text}");
        let top = 20.0 + 5.0 * rows as f64;
        assert_eq!(layer.georeference().unwrap().transform(), [10.0, 5.0, 0.0, top, 0.0, -5.0]);
        refusals_when_damaged(text.as_bytes(), dice, 20);
    }
}

#[test]
fn a_grid_of_many_blocks_keeps_its_order_and_a_narrow_type() {
    let values = Vec::from_iter((0..300 * 400).map(|index| index % 30_011));
    let body = Vec::from_iter(values.iter().map(i32::to_string)).join(" ");
    let text = HEADER.replace("ncols 2\nnrows 2", "ncols 300\nnrows 400") + &body;
    assert_eq!(on_every_backend(|| layer_of(&text).into_values()).type_name(), "u16");
    assert!(
        cells_of(&layer_of(&text))
            .into_iter()
            .eq(values.into_iter().map(|value| Some(value.into())))
    );
}

#[test]
fn a_spreadsheet_may_have_saved_it() {
    let text = format!("{HEADER}1 2.5\n-9999 4\n");
    for separator in [",", ";"] {
        let saved = text.replace(' ', separator).replace('\n', &format!("{separator}\r\n"));
        assert_eq!(cells_of(&layer_of(saved)), [Some(1.0), Some(2.5), None, Some(4.0)]);
    }
}

#[test]
fn the_extreme_of_f32_is_nodata_to_however_many_digits() {
    let text =
        HEADER.replace("-9999", "-3.4028234663852886e+38") + "-3.40282e+38 1 -3.4028235e38 -3e38";
    assert_eq!(cells_of(&layer_of(text)), [None, Some(1.0), None, Some(-3e38)]);
}

#[test]
fn grass_may_give_degrees_and_a_multiplier() {
    let layer = layer_of(
        "north: 0:30N\nsouth: 0:30S\neast: 1W\nwest: 3W\nrows: 1\ncols: 2\nmultiplier: 2\n* 4",
    );
    let place = layer.georeference().unwrap();
    assert_eq!((place.transform(), place.unit()), ([-3.0, 1.0, 0.0, 0.5, 0.0, -1.0], Unit::Metres));
    assert_eq!(cells_of(&layer), [None, Some(8.0)]);
}

#[test]
fn a_fault_is_named() {
    let whole = format!("{HEADER}1 2\n3 4\n");
    for (right, wrong, named) in [
        ("3 4", "3 x", r#"line 8, cell (1, 1): "x""#),
        ("1 2", "x 2", r#"line 7, cell (0, 0): "x""#),
        ("3 4", "3", "cut short"),
        ("3 4", "3 4 5", "it has 5"),
        ("ncols 2", "ncols 2.5", "not a count"),
        ("ncols 2", "ncols 2\nncols 3", "an earlier line"),
        ("ncols 2", "ncols 1e9", "`max_cells"),
        ("cellsize 5", "cellsize 0", "positive"),
        ("cellsize 5", "cellsize five", "line 5"),
        ("yllcorner 20\n", "", "yllcorner"),
    ] {
        let message = refusal(whole.replace(right, wrong));
        assert!(message.contains(named), "{message}");
    }
}
