//! Distances on an ellipsoid, against every hazard's chord and against Karney's geodesics.

use geographiclib_rs::{Geodesic, InverseGeodesic};
use grid_core::internal::testing::{Dice, config, on_every_backend};
use proptest::prelude::*;

use super::mask;
use super::properties::hazards;
use crate::kernel::PartSizes;
use crate::kernel::select::{Kernel, choose};
use crate::{
    Border, Cell, CellSize, Ellipsoid, Error, Grid, Ground, Mask, Metric, Outside, Position, Shape,
    Transform,
};

/// The globe, with or without rows on the poles, or a part of it, in degrees or in Mercator.
fn some_ground(dice: &mut Dice, ellipsoid: Ellipsoid, shape: Shape) -> Ground {
    let (rows, cols) = (shape.rows() as f64, shape.cols() as f64);
    let degrees =
        |north, width, height| Ground::degrees(ellipsoid, north, CellSize::new(width, height)?);
    let (share, small) = (0.01 + 0.99 * dice.unit(), dice.pick(&[1e-6, 1e-3, 0.05]));
    match dice.below(6) {
        0 => degrees(90.0, 360.0 / cols, 180.0 / rows),
        1 if rows.min(cols) > 1.0 => {
            degrees(90.0 + 90.0 / (rows - 1.0), 360.0 / (cols - 1.0), 180.0 / (rows - 1.0))
        }
        2 => degrees(90.0, 360.0 * share / cols, small),
        3 => degrees(140.0 * share - 50.0, (160.0 + 200.0 * dice.unit()) / cols, 40.0 / rows),
        4 => Ground::mercator(
            ellipsoid,
            2e7 * share,
            CellSize::new(3.9e7 / cols, 3e7 / rows).unwrap(),
        ),
        _ => degrees(140.0 * share - 50.0, small, small),
    }
    .unwrap()
}

fn transform(dice: &mut Dice, ground: Ground) -> Transform<'static> {
    let mut transform = Transform::new(Metric::Euclidean).ground(ground);
    transform.sizes = dice.pick(&[PartSizes::TINY, PartSizes::default()]);
    transform
}

/// Holds the field and the nearest hazards to the chords between points in space.
fn check_chords(transform: &Transform, ground: Ground, hazards: &Mask, stride: usize) {
    let points = Grid::from_fn(hazards.shape(), |cell| {
        let parallel = ground.parallel(cell.row as i64);
        let (sin, cos) = (cell.col as f64 * ground.col_width()).sin_cos();
        [parallel.radius * cos, parallel.radius * sin, parallel.height]
    });
    let (points, sites) = (points.unwrap(), Vec::from_iter(hazards.cells()));
    let chord = |a: Cell, b: Cell| {
        (0..3).map(|axis| (points[a][axis] - points[b][axis]).powi(2)).sum::<f64>().sqrt()
    };
    let agree = |a: f64, b: f64| a == b || (a - b).abs() <= 1e-7 + 1e-10 * b.min(a);

    assert_eq!(choose(transform.job(hazards).unwrap()).kernel, Kernel::Ground(ground));
    let (field, nearest) = on_every_backend(|| {
        (transform.field(hazards).unwrap(), transform.nearest(hazards).unwrap())
    });
    for cell in hazards.shape().cells().step_by(stride) {
        let expected = sites.iter().map(|&site| chord(cell, site)).fold(f64::INFINITY, f64::min);
        let found = field.levels().get(cell).unwrap().sqrt();
        assert!(agree(found, expected), "{found}, not {expected}, at {cell} on {ground:?}");
        let hazard = nearest.get(cell).filter(|&hazard| hazards.contains(hazard));
        assert!(
            agree(hazard.map_or(f64::INFINITY, |hazard| chord(cell, hazard)), expected),
            "{cell} on {ground:?}"
        );
    }
}

proptest! {
    #![proptest_config(config(200))]

    #[test]
    fn the_nearest_chord_is_found(seed: u64) {
        let mut dice = Dice(seed);
        let shape = if dice.chance(0.2) { Shape::new(200 + dice.below(300), 1 + dice.below(40)).unwrap() } else { dice.shape(130) };
        let ellipsoid = Ellipsoid::new(6.4e6, dice.pick(&[0.0, 1.0 / 298.0, 0.1])).unwrap();
        let (ground, hazards) = (some_ground(&mut dice, ellipsoid, shape), hazards(&mut dice, shape));
        check_chords(&transform(&mut dice, ground), ground, &hazards, 1 + shape.area() * hazards.count() / 500_000);
    }

    #[test]
    fn a_part_with_the_hazards_that_were_cut_off_has_the_field_of_the_whole(seed: u64) {
        let mut dice = Dice(seed);
        let (shape, span) = (dice.shape(65), dice.pick(&[1.0, 0.3, 1e-4]));
        let size = CellSize::new(360.0 * span / shape.cols() as f64, 180.0 * span / shape.rows() as f64).unwrap();
        let below = |rows: usize| Ground::degrees(Ellipsoid::WGS84, 90.0 - rows as f64 * size.height(), size).unwrap();
        let (hazards, first) = (hazards(&mut dice, shape), dice.cell(shape));
        let part = Shape::new(1 + dice.below(shape.rows() - first.row), 1 + dice.below(shape.cols() - first.col)).unwrap();
        let in_whole = |cell: Cell| Cell::new(first.row + cell.row, first.col + cell.col);
        let own = Mask::from_fn(part, |cell| hazards.contains(in_whole(cell))).unwrap();
        let mut outside = Outside::default();
        let positions = hazards.cells().map(|cell| Position::new(cell.row as i64 - first.row as i64, cell.col as i64 - first.col as i64));
        outside.hazards.extend(positions.filter(|at| !part.contains(Cell::new(at.row as usize, at.col as usize))));

        let (whole, alone) = (transform(&mut dice, below(0)).field(&hazards).unwrap(), transform(&mut dice, below(first.row)));
        let (within, cropped) = (alone.field(&own).unwrap(), alone.outside(&outside));
        let (field, nearest) = (cropped.field(&own).unwrap(), cropped.nearest(&own).unwrap());
        for cell in part.cells() {
            let [found, expected, within] = [field.get(cell), whole.get(in_whole(cell)), within.get(cell)].map(Option::unwrap);
            prop_assert!(found == expected || (found - expected).abs() <= 1e-6 + 1e-7 * expected, "{found}, not {expected}");
            prop_assert!(found <= within && (nearest.get(cell).is_none() || found == within));
        }
    }

    #[test]
    fn distances_are_geodesics(seed: u64) {
        let mut dice = Dice(seed);
        let shape = dice.shape(24);
        let ground = some_ground(&mut dice, Ellipsoid::WGS84, shape);
        let sites = Vec::from_iter((0..1 + dice.below(3)).map(|_| dice.cell(shape)));
        let hazards = Mask::from_fn(shape, |cell| sites.contains(&cell)).unwrap();
        let (transform, earth) = (transform(&mut dice, ground), Geodesic::wgs84());
        let (field, singles) = (transform.field(&hazards).unwrap(), transform.distances(&hazards).unwrap());
        for cell in shape.cells() {
            let geodesics = sites.iter().map(|site| {
                let across = (site.col.abs_diff(cell.col) as f64 * ground.col_width()).to_degrees();
                earth.inverse(ground.latitude(cell.row), 0.0, ground.latitude(site.row), across)
            });
            let (found, expected) = (field.get(cell).unwrap(), geodesics.fold(f64::INFINITY, f64::min));
            let tolerance = if expected <= 1e6 { 3e-5 } else if expected <= 15e6 { 7e-3 } else { 5e-2 };
            prop_assert!((found - expected).abs() <= 1e-7 + tolerance * expected, "{found}, not {expected}");
            prop_assert_eq!(singles[cell], found as f32);
            prop_assert_eq!(field.at_least(found).unwrap().contains(cell), true);
        }
    }

    #[test]
    fn a_signed_field_is_negative_in_the_hazards(seed: u64) {
        let mut dice = Dice(seed);
        let shape = dice.shape(33);
        let (ground, hazards) = (some_ground(&mut dice, Ellipsoid::WGS84, shape), hazards(&mut dice, shape));
        let transform = transform(&mut dice, ground);
        let inside = transform.distances(&hazards.clone().complement().unwrap()).unwrap();
        let outside = transform.distances(&hazards).unwrap();
        prop_assert_eq!(transform.signed(true).distances(&hazards), Grid::from_fn(shape, |cell| outside[cell] - inside[cell]));
    }
}

#[test]
fn the_ground_is_exact_across_bands_of_the_size_that_ships() {
    let ground = Ground::degrees(Ellipsoid::WGS84, 90.0, CellSize::square(0.25).unwrap()).unwrap();
    let hazards = Dice(1).mask(Shape::new(720, 1440).unwrap(), 0.001);
    check_chords(&Transform::new(Metric::Euclidean).ground(ground), ground, &hazards, 101);
}

#[test]
fn what_the_ground_cannot_honour_is_refused() {
    let ground = Ground::degrees(Ellipsoid::WGS84, 90.0, CellSize::UNIT).unwrap();
    let refused = |transform: Transform, rows, cols| match transform
        .ground(ground)
        .distances(&mask(rows, cols, &[]))
    {
        Err(Error::BadOption { option, .. }) => Some(option),
        _ => None,
    };
    let euclidean = || Transform::new(Metric::Euclidean);
    assert_eq!(refused(euclidean(), 180, 361), None);
    assert_eq!(refused(euclidean(), 180, 362), Some("ground"));
    assert_eq!(refused(euclidean(), 181, 2), Some("ground"));
    assert_eq!(refused(Transform::new(Metric::Manhattan), 2, 2), Some("ground"));
    assert_eq!(refused(euclidean().squared(true), 2, 2), Some("squared"));
    assert_eq!(refused(euclidean().border(Border::Hazard), 2, 2), Some("border"));
}
