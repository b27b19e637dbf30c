//! Answers in each number type.

use grid_core::internal::testing::{Dice, config, on_every_backend};
use proptest::prelude::*;

use super::mask;
use super::properties::case;
use crate::{CellSize, Grid, GridViewMut, Mask, Metric, Number, Transform};

/// The answer in rows that lie apart, as `f64`, or `None` if it is refused.
fn strided<T: Number>(
    hazards: &Mask,
    write: impl Fn(GridViewMut<T>) -> Result<(), crate::Error>,
) -> Option<Vec<f64>> {
    let (shape, filler) = (hazards.shape(), T::from_f64(99.0));
    let mut buffer = vec![filler; shape.rows() * (shape.cols() + 1)];
    write(GridViewMut::with_stride(shape, shape.cols() + 1, &mut buffer).unwrap()).ok()?;
    let rows = buffer.chunks(shape.cols() + 1).map(|row| row.split_last().unwrap());
    assert!(rows.clone().all(|(&gap, _)| gap == filler));
    Some(rows.flat_map(|(_, row)| row).map(|value| value.to_f64()).collect())
}

fn check_integers<T: Number>(transform: &Transform, hazards: &Mask, doubles: &[f64]) {
    let fits = |&value: &f64| {
        T::from_f64(value.abs()).to_f64() == value.abs() && value >= T::LOWEST.to_f64()
    };
    let found = strided::<T>(hazards, |target| transform.distances_into(hazards, target));
    assert_eq!(found.as_deref(), doubles.iter().all(fits).then_some(doubles), "{}", T::NAME);
}

proptest! {
    #![proptest_config(config(300))]

    #[test]
    fn every_type_holds_the_same_answer_or_is_refused(seed: u64) {
        let mut dice = Dice(seed);
        let shape = dice.shape(130);
        let case = case(&mut dice, shape);
        let transform = case.transform()
            .squared(case.metric == Metric::Euclidean && dice.chance(0.5))
            .signed(case.metric != Metric::Walking && dice.chance(0.3));
        let hazards = &case.hazards;

        let doubles = on_every_backend(|| strided::<f64>(hazards, |target| transform.distances_into(hazards, target))).unwrap();
        for (&double, &single) in doubles.iter().zip(transform.distances(hazards).unwrap().as_slice()) {
            prop_assert!(double as f32 == single || (f64::from(single) / double - 1.0).abs() < 1e-7);
        }
        check_integers::<u8>(&transform, hazards, &doubles);
        check_integers::<i8>(&transform, hazards, &doubles);
        check_integers::<u16>(&transform, hazards, &doubles);
        check_integers::<i32>(&transform, hazards, &doubles);
        check_integers::<i64>(&transform, hazards, &doubles);

        let indices = transform.nearest(hazards).unwrap().into_indices();
        let indices = Vec::from_iter(shape.cells().map(|cell| indices.get(cell).unwrap()));
        let narrow = strided::<i8>(hazards, |target| transform.nearest_into(hazards, target));
        prop_assert_eq!(narrow.as_ref(), (shape.area() <= 128).then_some(&indices));
        prop_assert_eq!(strided::<i64>(hazards, |target| transform.nearest_into(hazards, target)), Some(indices));
        prop_assert_eq!(strided::<u32>(hazards, |target| transform.nearest_into(hazards, target)), None);
    }
}

/// On cells of 3, a distance is the root of a whole number, which `sqrt` rounds correctly.
#[test]
fn a_double_is_rounded_only_once() {
    let hazards = mask(60, 60, &[(0, 0)]);
    let mut found = Grid::<f64>::zeros(hazards.shape()).unwrap();
    let transform = Transform::new(Metric::Euclidean).cell_size(CellSize::square(3.0).unwrap());
    transform.distances_into(&hazards, &mut found).unwrap();
    let exact = |cell: crate::Cell| (9.0 * (cell.row.pow(2) + cell.col.pow(2)) as f64).sqrt();
    assert_eq!(Ok(found), Grid::from_fn(hazards.shape(), exact));
}
