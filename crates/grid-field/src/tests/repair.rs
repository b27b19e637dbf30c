//! After any edits, a repaired field equals a fresh one.

use std::ops::ControlFlow;

use grid_core::internal::testing::{Dice, on_every_backend};

use super::properties::case;
use super::reference::Case;
use crate::{Cell, Error, Field, Grid, Mask, Metric, Monitor, Shape, Transform};

/// Flips or sets a few blocks of the hazards or the walls.
fn edit(dice: &mut Dice, case: &mut Case) -> Vec<Cell> {
    let (shape, mut edited) = (case.hazards.shape(), Vec::new());
    for _ in 0..dice.pick(&[0, 1, 1, 2, 5]) {
        let existing = case.hazards.cells().nth(dice.below(case.hazards.count() + 1));
        let corner = existing.filter(|_| dice.chance(0.5)).unwrap_or(dice.cell(shape));
        let block = Shape::new(dice.pick(&[1, 1, 4]), dice.pick(&[1, 1, 9])).unwrap();
        let mask = if dice.chance(0.7) { &mut case.hazards } else { &mut case.walls };
        let member = !mask.contains(corner);
        let cells =
            block.cells().map(|cell| Cell::new(corner.row + cell.row, corner.col + cell.col));
        edited.extend(cells.filter(|&cell| mask.set(cell, member).is_ok()));
    }
    edited
}

#[test]
fn a_repaired_field_is_a_fresh_one() {
    let (mut dice, mut local, mut local_walks) = (Dice(2812), 0, 0);
    for round in 0..250 {
        let (rows, cols) = dice.pick(&[(150, 200), (70, 260), (260, 65), (1, 900), (900, 3)]);
        let shape = Shape::new(rows, cols).unwrap();
        let mut case = case(&mut dice, shape);
        let (more, walled) = (dice.pick(&[0.0, 0.003, 0.02]), dice.pick(&[0.0, 0.03, 0.15]));
        case.hazards = case.hazards.union(&dice.mask(shape, more)).unwrap();
        case.walls = dice.mask(shape, walled);
        let mut field = case.transform().field(&case.hazards).unwrap();
        for _ in 0..4 {
            let edited = edit(&mut dice, &mut case);
            let repair = || {
                let mut field = field.clone();
                case.transform().repair(&mut field, &case.hazards, &edited).unwrap();
                field
            };
            let repaired = if round % 25 == 0 { on_every_backend(repair) } else { repair() };
            assert!(
                repaired == case.transform().field(&case.hazards).unwrap(),
                "{edited:?} in {case:?}"
            );
            let in_windows = case.transform().repair_in_windows(&mut field, &case.hazards, &edited);
            let is_local = in_windows.unwrap() && !edited.is_empty();
            local += usize::from(is_local);
            local_walks += usize::from(is_local && case.metric == Metric::Walking && walled > 0.0);
            field = repaired;
        }
    }
    assert!(local > 200 && local_walks > 20, "only {local} and {local_walks} were local");
}

#[test]
fn distances_near_edits_need_no_field() {
    let (mut dice, mut local) = (Dice(515), 0);
    for _ in 0..150 {
        let shape = Shape::new(150, dice.pick(&[65, 200])).unwrap();
        let mut case = case(&mut dice, shape);
        case.hazards = case.hazards.union(&dice.mask(shape, 0.01)).unwrap();
        case.walls = dice.mask(shape, 0.15);
        let before = case.transform().field(&case.hazards).unwrap();
        let edited = edit(&mut dice, &mut case);
        let (transform, reach) = (case.transform(), 6.0 * case.cell_size.width());
        let capped = |field: &Field| {
            Grid::from_fn(shape, |cell| field.get(cell).unwrap().min(reach)).unwrap()
        };
        let mut distances = capped(&before);
        let mut set = |cell, distance: f64| {
            distances[cell] = distance.min(reach);
            Ok(())
        };
        if transform.visit_near(&case.hazards, &edited, reach, &mut set).unwrap() {
            let fresh = capped(&transform.field(&case.hazards).unwrap());
            assert!(distances == fresh, "{edited:?} in {case:?}");
            local += usize::from(!edited.is_empty());
        }
    }
    assert!(local > 30, "only {local} were local");
}

#[test]
fn a_repair_that_fails_changes_nothing() {
    let shape = Shape::new(300, 300).unwrap();
    let mut hazards = Mask::from_fn(shape, |cell| cell.row % 20 == 0).unwrap();
    let (transform, cell) = (Transform::new(Metric::Euclidean), Cell::new(110, 100));
    let before = transform.field(&hazards).unwrap();
    let mut field = before.clone();
    hazards.set(cell, true).unwrap();

    let outside = Cell::new(300, 0);
    let refused = transform.repair(&mut field, &hazards, &[cell, outside]);
    assert_eq!(refused, Err(Error::Outside { cell: outside, shape }));
    let cancelled = transform.monitor(Monitor::new(|_| ControlFlow::Break(())));
    assert_eq!(cancelled.repair(&mut field, &hazards, &[cell]), Err(Error::Cancelled));
    assert!(field == before);
}
