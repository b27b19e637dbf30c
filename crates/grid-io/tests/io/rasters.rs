//! Writing rasters.

use std::fs;

use grid_core::internal::testing::{Dice, on_every_backend};
use grid_core::{Cell, Grid, Mask, Number, Shape, Values};
use grid_io::{Compression, Crs, Destination, Georeference, Point, RasterWriter};

use crate::support::{assert_refused, cells_of, write_and_read};

const EXTENSIONS: [&str; 6] = ["npy", "csv", "txt", "json", "tif", "asc"];

fn random<T: Number>(dice: &mut Dice, shape: Shape) -> Values {
    let choices = [0.0, 1.0, 10.0, 25.0, 1.5, -9999.0, 255.0, -3e12, f64::NAN];
    Grid::from_fn(shape, |_| {
        T::from_f64(dice.pick(&choices[..if T::NAME == "f32" { 7 } else { 9 }]))
    })
    .unwrap()
    .into()
}

#[test]
fn any_raster_reads_back_the_same_from_any_format() {
    let folder = tempfile::tempdir().unwrap();
    let makers = [
        random::<u8>,
        random::<i8>,
        random::<u16>,
        random::<i16>,
        random::<u32>,
        random::<i32>,
        random::<u64>,
        random::<i64>,
        random::<f32>,
        random::<f64>,
    ];
    for seed in 0..60 {
        let dice = &mut Dice(seed);
        let shape = Shape::new(dice.pick(&[1, 2, 9]), dice.pick(&[1, 1, 2, 65])).unwrap();
        let values = makers[seed as usize % makers.len()](dice, shape);
        let share = dice.pick(&[0.0, 0.3]);
        let nodata = dice.mask(shape, share);
        let expected = Vec::from_iter(shape.cells().map(|cell| {
            values.get(cell).filter(|value| !value.is_nan() && !nodata.contains(cell))
        }));
        let compression = dice.pick(&[Compression::None, Compression::Deflate]);
        // A GeoTIFF that has a place is compressed with a predictor.
        let place =
            grid_io::Georeference::gis(shape, [7.0, 1.0, 0.0, 9.0, 0.0, -1.0], None).unwrap();
        for extension in EXTENSIONS {
            let writer = RasterWriter::new(&values).nodata(&nodata).compression(compression);
            let writer = writer.georeference(Some(&place).filter(|_| seed % 3 > 0));
            let layer = write_and_read(&writer, &folder.path().join(format!("{seed}.{extension}")));
            assert_eq!(
                (layer.shape(), cells_of(&layer)),
                (shape, expected.clone()),
                "seed {seed}, {extension}"
            );
        }
    }
}

#[test]
fn a_large_cropped_view_is_widened_the_same_on_any_threads() {
    let (folder, dice) = (tempfile::tempdir().unwrap(), &mut Dice(7));
    let grid = Grid::from_fn(Shape::new(620, 440).unwrap(), |_| dice.below(50) as u16).unwrap();
    let view = grid.view().crop(Cell::new(3, 5), Shape::new(611, 433).unwrap()).unwrap();
    let writer = RasterWriter::new(view).stored_as::<i64>().compression(Compression::Deflate);
    for extension in ["npy", "tif"] {
        let layer = write_and_read(&writer, &folder.path().join(format!("wide.{extension}")));
        assert!(*layer.values() == view.map(|&value| i64::from(value)).unwrap().into());
    }
    let path = folder.path().join("wide.csv");
    let values = on_every_backend(|| write_and_read(&writer, &path).into_values());
    assert!(values == view.map(|&value| value as u8).unwrap().into());
}

#[test]
fn a_change_of_type_is_exact_and_spares_only_nodata() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("other.npy");
    let long = Grid::from_rows([[(1u64 << 62) + 1]]).unwrap();
    let layer = write_and_read(&RasterWriter::new(&long).stored_as::<i64>(), &path);
    assert!(*layer.values() == Grid::from_rows([[(1i64 << 62) + 1]]).unwrap().into());

    let shape = Shape::new(3, 1000).unwrap();
    let odd = Cell::new(2, 500);
    let halves = Grid::from_fn(shape, |cell| if cell == odd { 0.5 } else { 7.0 }).unwrap();
    let writer = RasterWriter::new(&halves).stored_as::<u8>();
    let destination = Destination::new(&path, RasterWriter::FORMATS).unwrap();
    assert_refused(writer.write(&destination), &["cell (2, 500)", "u8 cannot hold 0.5"]);
    let nodata = Mask::from_fn(shape, |cell| cell == odd).unwrap();
    let layer = write_and_read(&writer.nodata(&nodata), &path.with_extension("tif"));
    assert_eq!(
        (layer.nodata().unwrap(), layer.values().get(Cell::new(2, 501))),
        (nodata, Some(7.0))
    );
}

#[test]
fn infinity_is_itself_or_the_formats_nodata() {
    let (folder, grid) =
        (tempfile::tempdir().unwrap(), Grid::from_rows([[2.0, f64::INFINITY]]).unwrap());
    let last = |writer: &RasterWriter<'_>, extension| {
        cells_of(&write_and_read(writer, &folder.path().join(format!("inf.{extension}"))))[1]
    };
    let writer = RasterWriter::new(&grid).stored_as::<f32>();
    assert_eq!(
        EXTENSIONS.map(|extension| last(&writer, extension).is_some()),
        [true, true, true, false, false, false]
    );
    assert_eq!(last(&writer.keep_infinity(true), "tif"), Some(f64::INFINITY));
}

#[test]
fn bytes_that_use_every_value_still_get_a_nodata() {
    let (folder, shape) = (tempfile::tempdir().unwrap(), Shape::new(1, 257).unwrap());
    let grid = Grid::from_fn(shape, |cell| cell.col as u8).unwrap();
    let nodata = Mask::from_fn(shape, |cell| cell.col == 256).unwrap();
    let layer =
        write_and_read(&RasterWriter::new(&grid).nodata(&nodata), &folder.path().join("full.tif"));
    assert_eq!(layer.nodata().unwrap(), nodata);
}

#[test]
fn what_a_format_or_a_type_cannot_hold_is_an_error_and_no_file() {
    let (folder, grid) = (tempfile::tempdir().unwrap(), Grid::from_rows([[1, 300]]).unwrap());
    let destination =
        Destination::new(folder.path().join("out.asc"), RasterWriter::FORMATS).unwrap();
    let turned = Georeference::ros(grid.shape(), Point::default(), 1.0, 0.5).unwrap();
    let other_shape = Mask::empty(grid.shape().transposed());
    let writer = || RasterWriter::new(&grid);
    for (writer, named) in [
        (writer().stored_as::<u8>(), "cell (0, 1)"),
        (writer().georeference(&turned), ".tif"),
        (writer().nodata(&other_shape), "2×1"),
    ] {
        assert!(writer.write(&destination).unwrap_err().to_string().contains(named));
    }
    assert_eq!(fs::read_dir(&folder).unwrap().count(), 0);
}

#[test]
fn the_place_and_the_crs_are_kept_and_a_stale_prj_is_removed() {
    let (folder, grid) = (tempfile::tempdir().unwrap(), Grid::from_rows([[1u8], [2]]).unwrap());
    let transform = [612_345.125, 30.0, 0.0, 4_000_000.5, 0.0, -20.0];
    let place = Georeference::gis(grid.shape(), transform, Crs::from_epsg(32633)).unwrap();
    for name in ["map.tif", "map.asc"] {
        let layer = write_and_read(
            &RasterWriter::new(&grid).georeference(&place),
            &folder.path().join(name),
        );
        let copy = layer.georeference().unwrap();
        assert_eq!((copy.transform(), copy.crs().unwrap().epsg()), (transform, Some(32633)));
    }
    let destination =
        Destination::new(folder.path().join("map.asc"), RasterWriter::FORMATS).unwrap();
    assert_eq!(RasterWriter::new(&grid).write(&destination).unwrap(), []);
    assert!(!folder.path().join("map.prj").exists());
}
