//! Distances on an ellipsoid, against every hazard's chord and against Karney's geodesics.

use grid_core::internal::testing::{Dice, config, on_every_backend, sinusoidal};
use grid_core::internal::{Centres, Geocentric, squared_chord};
use proptest::prelude::*;

use super::chunks::{cuts, part};
use super::mask;
use super::properties::hazards;
use crate::chunks::{Chunk, Rim};
use crate::kernel::PartSizes;
use crate::kernel::select::{Kernel, choose};
use crate::outside::size_of_grid;
use crate::{
    Border, Cell, CellSize, Ellipsoid, Error, Grid, Ground, Mask, Metric, Outside, Position, Shape,
    Transform,
};

/// The globe, with or without rows on the poles, or a part of it, in degrees or in Mercator.
fn cylindrical(dice: &mut Dice, ellipsoid: Ellipsoid, shape: Shape) -> Ground {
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
        4 => Ground::cylindrical(ellipsoid, 350.0 / cols, move |row| {
            Some((5.0 * row / rows - 3.0 * share).sinh().atan().to_degrees())
        }),
        _ => degrees(140.0 * share - 50.0, small, small),
    }
    .unwrap()
}

fn any_ground(dice: &mut Dice, shape: Shape) -> Ground {
    match dice.below(4) {
        0 => cylindrical(dice, Ellipsoid::WGS84, shape),
        1 => cylindrical(dice, Ellipsoid::WGS84, shape.transposed()).transposed(),
        _ => sinusoidal(dice, shape),
    }
}

fn transform(dice: &mut Dice, ground: &Ground) -> Transform<'static> {
    let mut transform = Transform::new(Metric::Euclidean).ground(ground.clone());
    transform.sizes = dice.pick(&[PartSizes::TINY, PartSizes::default()]);
    transform
}

/// Holds the field and the nearest hazards to the chords between points in space, where they are short.
fn check_chords(transform: &Transform, hazards: &Mask, beyond: &[Geocentric], stride: usize) {
    let (ground, shape) = (transform.ground.clone().unwrap(), hazards.shape());
    let (near, centres) = (ground.ellipsoid().mean_radius(), Centres::new(ground, shape).unwrap());
    let sites =
        Vec::from_iter(hazards.cells().map(|cell| centres.point(cell)).chain(beyond.to_vec()));
    let agree = |a: f64, b: f64| a == b || (a - b).abs() <= 1e-7 + 1e-10 * b.min(a);

    let (field, nearest) = on_every_backend(|| {
        (transform.field(hazards).unwrap(), transform.nearest(hazards).unwrap())
    });
    for cell in shape.cells().step_by(stride) {
        let chord = |site: Geocentric| squared_chord(centres.point(cell), site).sqrt();
        let expected = sites.iter().copied().map(chord).fold(f64::INFINITY, f64::min);
        if expected > near && expected.is_finite() {
            continue;
        }
        let found = field.levels().get(cell).unwrap().sqrt();
        assert!(agree(found, expected), "{found}, not {expected}, at {cell}");
        let to_hazard = match nearest.get(cell) {
            Some(hazard) if hazards.contains(hazard) => chord(centres.point(hazard)),
            _ => beyond.iter().copied().map(chord).fold(f64::INFINITY, f64::min),
        };
        assert!(agree(to_hazard, expected), "{cell}");
    }
}

proptest! {
    #![proptest_config(config(120))]

    #[test]
    fn the_nearest_chord_is_found_along_meridians(seed: u64) {
        let mut dice = Dice(seed);
        let shape = if dice.chance(0.2) { Shape::new(200 + dice.below(300), 1 + dice.below(40)).unwrap() } else { dice.shape(130) };
        let ellipsoid = Ellipsoid::new(6.4e6, dice.pick(&[0.0, 1.0 / 298.0, 0.1])).unwrap();
        let (ground, hazards) = (cylindrical(&mut dice, ellipsoid, shape), hazards(&mut dice, shape));
        let transform = transform(&mut dice, &ground);
        prop_assert_eq!(choose(transform.job(&hazards).unwrap()).kernel, Kernel::Meridians);
        check_chords(&transform, &hazards, &[], 1 + shape.area() * hazards.count() / 500_000);
    }

    #[test]
    fn the_nearest_chord_is_found_by_filtering(seed: u64) {
        let mut dice = Dice(seed);
        let shape = dice.shape(130);
        let (ground, hazards, size) = (any_ground(&mut dice, shape), hazards(&mut dice, shape), size_of_grid(shape));
        let (border, mut outside) = (dice.pick(&[Border::Open, Border::Open, Border::Hazard]), Outside::default());
        outside.hazards.extend((0..5).map(|_| Position::new(-1 - dice.below(9) as i64, dice.below(300) as i64 - 99)));
        let around = (-1..=size.row).flat_map(|row| (-1..=size.col).map(move |col| Position::new(row, col)));
        let ring = around.filter(|&at| !crate::outside::is_inside(ground.wrap(shape).position(at), size));
        let beyond = if border == Border::Hazard { ring.collect() } else { outside.hazards.clone() };
        let centre = |at| Centres::new(ground.part(at, shape), Shape::new(1, 1).unwrap()).unwrap().point(Cell::new(0, 0));
        let transform = transform(&mut dice, &ground).border(border).outside(&outside);
        prop_assert_eq!(choose(transform.job(&hazards).unwrap()).kernel, Kernel::Filtering);
        let stride = 1 + shape.area() * (hazards.count() + beyond.len()) / 500_000;
        check_chords(&transform, &hazards, &Vec::from_iter(beyond.into_iter().map(centre)), stride);
    }

    #[test]
    fn chunks_give_the_field_of_the_whole(seed: u64) {
        let mut dice = Dice(seed);
        let shape = dice.shape(130);
        let (ground, hazards, whole) = (any_ground(&mut dice, shape), hazards(&mut dice, shape), size_of_grid(shape));
        let (border, mut outside) = (dice.pick(&[Border::Open, Border::Open, Border::Hazard]), Outside::default());
        outside.hazards.extend(dice.chance(0.3).then_some(Position::new(-3, 5)));
        let expected = transform(&mut dice, &ground).border(border).outside(&outside).distances(&hazards).unwrap();
        let [rows, cols] = [shape.rows(), shape.cols()].map(|len| cuts(&mut dice, len));
        let chunks = Vec::from_iter(rows.iter().flat_map(|rows| cols.iter().map(move |cols| (rows, cols))).map(|(rows, cols)| {
            let top_left = Position::from(Cell::new(rows.start, cols.start));
            (top_left, ground.part(top_left, shape), part(&hazards, rows, cols))
        }));
        let rims = chunks.iter().map(|(top_left, ground, own)| Rim::of(&Centres::new(ground.clone(), own.shape())?, own, *top_left));
        let shares = Rim::share(&rims.collect::<Result<Vec<_>, _>>().unwrap(), &ground, shape, border, &outside.hazards).unwrap();
        for ((top_left, ground, own), blocks) in chunks.iter().zip(&shares) {
            let chunk = Chunk { top_left: *top_left, whole, hazards: &[], open: &[], blocks: [blocks, &[]] };
            let mut found = Grid::<f32>::zeros(own.shape()).unwrap();
            transform(&mut dice, ground).chunk_into(own, &chunk, found.view_mut()).unwrap();
            for cell in own.shape().cells() {
                let (found, expected) = (found[cell], expected[Cell::new(top_left.row as usize + cell.row, top_left.col as usize + cell.col)]);
                prop_assert!(found == expected || (found - expected).abs() <= 1e-7 + 2e-7 * expected, "{found}, not {expected}");
            }
        }
    }

    #[test]
    fn distances_are_geodesics(seed: u64) {
        let mut dice = Dice(seed);
        let shape = dice.shape(24);
        let ground = any_ground(&mut dice, shape);
        let sites = Vec::from_iter((0..1 + dice.below(3)).map(|_| dice.cell(shape)));
        let hazards = Mask::from_fn(shape, |cell| sites.contains(&cell)).unwrap();
        let transform = transform(&mut dice, &ground);
        let (field, singles) = (transform.field(&hazards).unwrap(), transform.distances(&hazards).unwrap());
        for cell in shape.cells() {
            let geodesics = sites.iter().map(|&site| ground.distance(cell, site));
            let (found, expected) = (field.get(cell).unwrap(), geodesics.fold(f64::INFINITY, f64::min));
            let tolerance = if expected <= 1e6 { 3e-5 } else { 3e-3 };
            prop_assert!(found == expected || (found - expected).abs() <= 2e-4 + tolerance * expected, "{found}, not {expected}");
            prop_assert_eq!(singles[cell], found as f32);
            prop_assert_eq!(field.at_least(found).unwrap().contains(cell), true);
        }
    }

    #[test]
    fn a_signed_field_is_negative_in_the_hazards(seed: u64) {
        let mut dice = Dice(seed);
        let shape = dice.shape(33);
        let (ground, hazards) = (any_ground(&mut dice, shape), hazards(&mut dice, shape));
        let transform = transform(&mut dice, &ground);
        let inside = transform.distances(&hazards.clone().complement().unwrap()).unwrap();
        let outside = transform.distances(&hazards).unwrap();
        let signed = |cell| if outside[cell] == 0.0 { -inside[cell] } else { outside[cell] };
        prop_assert_eq!(transform.signed(true).distances(&hazards), Grid::from_fn(shape, signed));
    }
}

#[test]
fn the_ground_is_exact_across_bands_of_the_size_that_ships() {
    let ground = Ground::degrees(Ellipsoid::WGS84, 90.0, CellSize::square(0.25).unwrap()).unwrap();
    let hazards = Dice(1).mask(Shape::new(720, 1440).unwrap(), 0.001);
    check_chords(&Transform::new(Metric::Euclidean).ground(ground), &hazards, &[], 101);
}

#[test]
fn what_the_ground_cannot_honour_is_refused() {
    let ground = Ground::degrees(Ellipsoid::WGS84, 90.0, CellSize::UNIT).unwrap();
    let refused = |it: Transform| match it.ground(ground.clone()).distances(&mask(182, 400, &[])) {
        Err(Error::BadOption { option, .. }) => Some(option),
        _ => None,
    };
    assert_eq!(refused(Transform::new(Metric::Euclidean)), None);
    assert_eq!(refused(Transform::new(Metric::Manhattan)), Some("ground"));
    assert_eq!(refused(Transform::new(Metric::Euclidean).squared(true)), Some("squared"));
}
