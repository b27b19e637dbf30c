use grid_core::internal::testing::{Dice, config, on_every_backend};
use grid_core::{Cell, Corners, Error, Grid, Role, Shape, Terrain};
use proptest::prelude::*;

use super::model::{Rules, obstacles, reason, some_ends};
use crate::{Arrows, Codes, Ends};

/// Clockwise from the east.
const COMPASS: [[isize; 2]; 8] =
    [[0, 1], [1, 1], [1, 0], [1, -1], [0, -1], [-1, -1], [-1, 0], [-1, 1]];
const PUZZLE: (Codes, [i32; 8], i32) = (Codes::Puzzle, [1, -9, 3, -9, 2, -9, 4, -9], 1);
/// Each with its codes around the compass, and one more: a pit's, or a repeat.
const TABLES: [(Codes, [i32; 8], i32); 5] = [
    PUZZLE,
    (Codes::Esri, [1, 2, 4, 8, 16, 32, 64, 128], 0),
    (Codes::Whitebox, [2, 4, 8, 16, 32, 64, 128, 1], 0),
    (Codes::Grass, [8, 7, 6, 5, 4, 3, 2, 1], -3),
    (Codes::Ldd, [6, 3, 2, 1, 4, 7, 8, 9], 5),
];

fn check(
    dice: &mut Dice,
    shape: Shape,
    (codes, table, extra): (Codes, [i32; 8], i32),
    on_all_backends: bool,
) {
    let mut choices = Vec::from_iter(table.into_iter().chain([extra]).filter(|&code| code != -9));
    choices.extend(vec![dice.pick(&choices); dice.pick(&[0, 0, 6, 100])]);
    let mut grid = Grid::from_fn(shape, |_| dice.pick(&choices)).unwrap();
    let terrain =
        Terrain::open(shape).with_walls(obstacles(dice, shape, &[0.0, 0.0, 0.1, 0.3])).unwrap();
    let ends =
        if shape.cols() > 500 { Ends::corners(shape) } else { some_ends(dice, terrain.walls()) };
    if codes == Codes::Puzzle && dice.chance(0.2) {
        (grid[ends.start], grid[ends.goal]) = (0, 0);
    }
    let rules = Rules { moves: codes.moves(), corners: Corners::Cut, ..Rules::four_way(shape) };
    let (arrows, open) =
        (Arrows::new(&grid).codes(codes).terrain(&terrain), |cell| !terrain.walls().contains(cell));

    let outcome =
        if on_all_backends { on_every_backend(|| arrows.route(ends)) } else { arrows.route(ends) }
            .unwrap();
    assert_eq!(
        arrows.fewest_changes(ends).unwrap(),
        outcome.clone().map(|route| route.edits.len())
    );
    let Ok(route) = outcome else {
        return assert_eq!(reason(&outcome), rules.expected_reason(open, ends));
    };
    rules.trace(&route.cells, route.length, open, ends);
    let points = |code: i32, from: Cell, to: Cell| {
        let heading =
            [to.row.wrapping_sub(from.row) as isize, to.col.wrapping_sub(from.col) as isize];
        table.into_iter().zip(COMPASS).any(|entry| entry == (code.abs(), heading))
    };
    let least =
        rules.least_cost(
            open,
            ends,
            |from, to| if points(grid[from], from, to) { 1.0 } else { 1e6 + 1.0 },
        );
    assert_eq!((1_000_000 * route.edits.len() + route.cells.len() - 1) as f64, least);
    assert!(route.edits.iter().all(|edit| edit.old == grid[edit.cell]));
    let repaired = arrows.repaired(&route.edits).unwrap();
    assert!(route.cells.windows(2).all(|step| points(
        repaired.get(step[0]).unwrap() as i32,
        step[0],
        step[1]
    )));
}

proptest! {
    #![proptest_config(config(10_000))]

    #[test]
    fn small_grids_take_the_fewest_changes_and_then_steps(seed: u64) {
        let mut dice = Dice(seed);
        let (shape, table) = (dice.shape(17), if dice.chance(0.8) { PUZZLE } else { dice.pick(&TABLES) });
        check(&mut dice, shape, table, false);
    }
}

proptest! {
    #![proptest_config(config(200))]

    #[test]
    fn puzzles_are_right_across_words_and_threads(seed: u64) {
        let mut dice = Dice(seed);
        let shape = if dice.chance(0.05) { Shape::new(45, 610).unwrap() } else { dice.shape(130) };
        check(&mut dice, shape, PUZZLE, true);
    }
}

#[test]
fn an_unknown_code_is_named() {
    let grid = Grid::from_rows([[1, 0, 247, 1]]).unwrap();
    let error =
        |arrows: Arrows<'_>| arrows.fewest_changes(Ends::corners(grid.shape())).unwrap_err();
    let bad = |col, value| Error::BadValue { cell: Cell::new(0, col), value, role: Role::Arrow };
    assert_eq!(error(Arrows::new(&grid)), bad(1, 0.0));
    assert_eq!(error(Arrows::new(&grid).pit(Cell::new(0, 1))), bad(2, 247.0));
    assert_eq!(error(Arrows::new(&grid).codes(Codes::Esri)), bad(2, 247.0));
}
