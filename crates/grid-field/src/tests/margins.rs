//! Hazards outside a map give the distances that they have within a larger one.

use grid_core::internal::testing::{Dice, on_every_backend};

use crate::{Cell, CellSize, Grid, Mask, Metric, Outside, Position, Shape, Transform, margins};

#[test]
fn the_margins_of_a_map_hold_all_that_its_surroundings_change() {
    const AROUND: usize = 12;
    let (mut dice, mut confined) = (Dice(77), 0);
    for round in 0..18 {
        let shape = Shape::new(dice.pick(&[600, 641]), dice.pick(&[640, 703])).unwrap();
        let larger = Shape::new(shape.rows() + 2 * AROUND, shape.cols() + 2 * AROUND).unwrap();
        let density = dice.pick(&[0.002, 0.006, 0.05]);
        let all = dice.mask(larger, density);
        let within = |cell: Cell| Cell::new(cell.row + AROUND, cell.col + AROUND);
        let hazards = Mask::from_fn(shape, |cell| all.contains(within(cell))).unwrap();
        let mut outside = Outside::default();
        for Cell { row, col, .. } in all.cells() {
            if !shape.contains(Cell::new(row.wrapping_sub(AROUND), col.wrapping_sub(AROUND))) {
                let [row, col] = [row, col].map(|at| at as i64 - AROUND as i64);
                outside.hazards.push(Position::new(row, col));
            }
        }
        let (metric, height) = [
            (Metric::Manhattan, 0.5),
            (Metric::Chessboard, 0.5),
            (Metric::Euclidean, 0.5),
            (Metric::Euclidean, 0.75),
        ][round % 4];
        let alone = Transform::new(metric).cell_size(CellSize::new(0.5, height).unwrap());
        let (whole, transform) = (alone.distances(&all).unwrap(), alone.outside(&outside));
        let measure = || transform.distances(&hazards).unwrap();
        let distances = if round == 2 { on_every_backend(measure) } else { measure() };
        assert!(distances == Grid::from_fn(shape, |cell| whole[within(cell)]).unwrap(), "{round}");
        confined += usize::from(margins::find(transform.job(&hazards).unwrap()).unwrap().is_some());
    }
    assert!((4..18).contains(&confined), "{confined} were confined");
}
