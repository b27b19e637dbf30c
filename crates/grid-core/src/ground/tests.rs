//! Lengths against Karney's geodesics, and interpolated centres against the projection's own.

use geographiclib_rs::{Geodesic, InverseGeodesic};
use proptest::prelude::*;

use super::{Centres, Ground};
use crate::internal::testing::{Dice, config, on_every_backend, sinusoidal};
use crate::internal::{Wrap, squared_chord};
use crate::{Cell, CellSize, Ellipsoid, Mask, Position, Shape, Terrain};

proptest! {
    #![proptest_config(config(2000))]

    #[test]
    fn a_step_is_the_geodesic_either_way(seed: u64) {
        let mut dice = Dice(seed);
        let side = dice.pick(&[1e-5, 1e-3, 0.05, 0.1, 1.0, 2.0, 30.0]);
        let latitude = 2.0 * side - 90.0 + dice.unit() * (180.0 - 4.0 * side);
        let cell_size = CellSize::new(3.0 * side, side).unwrap();
        let ground = Ground::degrees(Ellipsoid::WGS84, latitude + 2.5 * side, cell_size).unwrap();
        let [d_row, d_col] = [(); 2].map(|()| dice.below(5) as isize - 2);
        let (to, across) = (latitude - d_row as f64 * side, d_col as f64 * 3.0 * side);
        let expected: f64 = Geodesic::wgs84().inverse(latitude, 0.0, to, across);
        let ends = [Cell::new(2, 2), Cell::new((2 + d_row) as usize, (2 + d_col) as usize)];
        let found = ground.distance(ends[0], ends[1]);
        prop_assert!((found - expected).abs() <= 3e-7 * expected + 1e-8, "{found}, not {expected}");
        prop_assert_eq!(ground.distance(ends[1], ends[0]), found);
    }
}

proptest! {
    #![proptest_config(config(24))]

    #[test]
    fn a_mesh_has_the_centres_of_its_projection(seed: u64) {
        let mut dice = Dice(seed);
        let shape = Shape::new(1 + dice.below(290), 1 + dice.below(290)).unwrap();
        let ground = sinusoidal(&mut dice, shape);
        let centres = Centres::new(ground.clone(), shape).unwrap();
        let is_off = |cell: Cell| ground.centre(cell.into())[0].is_nan();
        prop_assert_eq!(centres.off_earth().unwrap(), Mask::from_fn(shape, is_off).unwrap());

        let first = dice.cell(shape);
        let rest = Shape::new(shape.rows() - first.row, shape.cols() - first.col).unwrap();
        let part = Centres::new(ground.part(first.into(), shape), rest).unwrap();
        let [down, across] = centres.longest_sides();
        for cell in rest.cells().step_by(7) {
            let whole = Cell::new(first.row + cell.row, first.col + cell.col);
            prop_assert_eq!(part.point(cell).map(f64::to_bits), centres.point(whole).map(f64::to_bits));
            let error = squared_chord(centres.point(whole), ground.centre(whole.into())).sqrt();
            prop_assert!(is_off(whole) || error <= 2e-4 + 1e-5 * ground.diagonal(whole), "{error} m");
            let step = |rows, cols| centres.distance(whole, Wrap::default().moved(whole, rows, cols));
            prop_assert!(step(1, 0).max(0.0) <= down && step(0, 1).max(0.0) <= across);
        }

        let filled = on_every_backend(|| {
            let mut axes = [(); 3].map(|()| vec![0.0; rest.cols()]);
            centres.fill_row(first, axes.each_mut().map(|axis| &mut axis[..]));
            axes.map(|axis| Vec::from_iter(axis.into_iter().map(f64::to_bits)))
        });
        for at in 0..rest.cols() {
            let point = centres.point(Cell::new(first.row, first.col + at));
            prop_assert_eq!(filled.each_ref().map(|axis| axis[at]), point.map(f64::to_bits));
        }
    }
}

#[test]
fn rows_past_a_pole_are_walls_for_good() {
    let ground = Ground::degrees(Ellipsoid::WGS84, 90.5, CellSize::UNIT).unwrap();
    let mut terrain = Terrain::open(Shape::new(182, 3).unwrap()).with_ground(ground).unwrap();
    assert!(terrain.walls().cells().eq((0..3).map(|col| Cell::new(181, col))));
    assert!(terrain.set_wall(Cell::new(181, 0), false).is_err());
    assert!(terrain.with_cell_size(CellSize::UNIT).ground().is_none());
    assert!(Ground::degrees(Ellipsoid::WGS84, f64::NAN, CellSize::UNIT).is_err());
}

#[test]
fn edges_are_joined_where_the_columns_make_a_turn() {
    let ground = |width| Ground::degrees(Ellipsoid::WGS84, 1.0, CellSize::new(width, 1.0).unwrap());
    for (width, cols, is_joined) in [
        (1.0, 360, true),
        (1.0, 359, false),
        (1.0, 361, true),
        (1.0, 400, false),
        (0.008_333, 43_200, true),
        (90.0, 4, false),
    ] {
        let (ground, shape) = (ground(width).unwrap(), Shape::new(2, cols).unwrap());
        let turn = if is_joined { cols } else { 0 };
        assert_eq!(ground.wrap(shape), Wrap { rows: 0, cols: turn }, "{cols} of {width}°");
        assert!(!ground.part(Position::default(), shape).wrap(shape).is_joined());
        assert_eq!(ground.transposed().wrap(shape.transposed()), Wrap { rows: turn, cols: 0 });
    }
}
