use proptest::prelude::*;

use crate::internal::testing::{Dice, config, on_every_backend};
use crate::{Cell, Grid, Mask, Shape};

fn assert_packs(shape: Shape, dice: &mut Dice) {
    let grid = Grid::from_fn(shape, |_| dice.below(3) as i16).unwrap();
    let corner = Cell::new(shape.rows() / 9, shape.cols() / 7);
    let part = Shape::new(shape.rows() - corner.row, shape.cols() - corner.col).unwrap();
    for view in [grid.view(), grid.view().crop(corner, part).unwrap()] {
        let mask = on_every_backend(|| Mask::nonzero(view).unwrap());
        assert!(mask.cells().eq(view.shape().cells().filter(|&cell| view[cell] != 0)));
        assert_eq!(Mask::matching_rows(view.rows(), |&value| value != 0), Ok(mask));
    }
}

proptest! {
    #![proptest_config(config(100))]

    #[test]
    fn packing_matches_a_test_of_each_cell(seed: u64) {
        let mut dice = Dice(seed);
        assert_packs(dice.shape(130), &mut dice);
    }

    #[test]
    fn set_operations_match_booleans(seed: u64) {
        let mut dice = Dice(seed);
        let shape = dice.shape(130);
        let [a, b] = [(); 2].map(|()| if dice.chance(0.2) { Mask::empty(shape) } else { dice.mask(shape, 0.4) });
        let naive = |test: fn(bool, bool) -> bool| Mask::from_fn(shape, |at| test(a.contains(at), b.contains(at)));
        prop_assert_eq!(a.clone().union(&b), naive(|a, b| a || b));
        prop_assert_eq!(a.clone().difference(&b), naive(|a, b| a && !b));
        prop_assert_eq!(a.clone().complement(), naive(|a, _| !a));
        let copy = Mask::from_row_words(shape, |row, words| {
            words.iter_mut().enumerate().for_each(|(at, word)| *word = a.row_word(row, at));
        });
        prop_assert_eq!(copy.as_ref(), Ok(&a));
    }
}

#[test]
fn packing_crosses_bands() {
    for (rows, cols) in [(701, 1003), (400_001, 2), (2, 300_007)] {
        assert_packs(Shape::new(rows, cols).unwrap(), &mut Dice(1));
    }
}

#[test]
fn rows_must_be_of_one_length() {
    let ragged = Mask::matching_rows(&[vec![0, 1], vec![0]], |&value| value != 0);
    assert_eq!(ragged, Err(crate::Error::RaggedRow { row: 1, expected: 2, found: 1 }));
}

#[test]
fn cells_outside_are_never_members() {
    let mut mask = Mask::empty(Shape::new(2, 2).unwrap()).complement().unwrap();
    assert!(!mask.contains(Cell::new(0, 2)));
    assert!(mask.set(Cell::new(2, 0), true).is_err());
    mask.set(Cell::new(1, 0), false).unwrap();
    assert_eq!(mask.count(), 3);
}
