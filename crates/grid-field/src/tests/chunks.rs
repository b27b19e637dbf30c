//! A raster in ragged chunks has the field of the whole.

use std::ops::Range;

use grid_core::internal::testing::{Dice, config, on_every_backend};
use proptest::prelude::*;

use super::properties::case;
use super::reference::Case;
use super::{STRAIGHT, mask};
use crate::chunks::{Chunk, Extremes, Line, Position};
use crate::{Cell, Grid, GridViewMut, Mask, Metric, Number, Shape, Transform};

/// The rows of each line of chunks, and then the columns.
type Cuts = [Vec<Range<usize>>; 2];

pub(super) fn cuts(dice: &mut Dice, len: usize) -> Vec<Range<usize>> {
    let share = dice.pick(&[0.0, 0.03, 0.1, 0.3]);
    let starts = Vec::from_iter((0..len).filter(|&at| at == 0 || dice.chance(share)).chain([len]));
    starts.windows(2).map(|pair| pair[0]..pair[1]).collect()
}

fn position(row: usize, col: usize) -> Position {
    Position { row: row as i64, col: col as i64 }
}

pub(super) fn part(mask: &Mask, rows: &Range<usize>, cols: &Range<usize>) -> Mask {
    let contains =
        |cell: Cell| mask.contains(Cell::new(rows.start + cell.row, cols.start + cell.col));
    Mask::from_fn(Shape::new(rows.len(), cols.len()).unwrap(), contains).unwrap()
}

/// The first two steps, as a scheduler would take them: each chunk's hazards outside it.
fn outside(transform: &Transform, hazards: &Mask, cuts: &Cuts) -> Grid<Vec<Position>> {
    let chunks = Shape::new(cuts[0].len(), cuts[1].len()).unwrap();
    let extremes = Grid::from_fn(chunks, |at| {
        let (rows, cols) = (&cuts[0][at.row], &cuts[1][at.col]);
        Extremes::of(&part(hazards, rows, cols), position(rows.start, cols.start)).unwrap()
    });
    let (extremes, mut outside) =
        (extremes.unwrap(), Grid::from_fn(chunks, |_| Vec::new()).unwrap());
    for (axis, forward) in [(0, true), (0, false), (1, true), (1, false)] {
        let (lines, along) = (&cuts[axis], &cuts[1 - axis]);
        let starts = Vec::from_iter(along.iter().map(|span| span.start as u64));
        let mut nearest = vec![-1; along.last().unwrap().end];
        for index in (0..lines.len()).map(|at| if forward { at } else { lines.len() - 1 - at }) {
            let at = if forward { lines[index].start } else { lines[index].end - 1 } as i64;
            let winners =
                transform.seam([Line::Row(at), Line::Col(at)][axis], &nearest, &starts).unwrap();
            for (other, (span, winners)) in along.iter().zip(winners).enumerate() {
                let chunk = [Cell::new(index, other), Cell::new(other, index)][axis];
                outside[chunk].extend(winners);
                let Extremes { first_rows, last_rows, first_cols, last_cols } = &extremes[chunk];
                let own =
                    [[first_rows, last_rows], [first_cols, last_cols]][axis][usize::from(forward)];
                for (nearest, &own) in
                    nearest[span.clone()].iter_mut().zip(own).filter(|(_, own)| **own >= 0)
                {
                    *nearest = own;
                }
            }
        }
    }
    outside
}

fn in_chunks<T: Number>(
    transform: &Transform,
    hazards: &Mask,
    cuts: &Cuts,
    write: impl Fn(&Mask, &Chunk, GridViewMut<T>),
) -> Grid<T> {
    let (shape, open) =
        (hazards.shape(), outside(transform, &hazards.clone().complement().unwrap(), cuts));
    let (beyond, mut answer) = (outside(transform, hazards, cuts), Grid::zeros(shape).unwrap());
    for at in beyond.shape().cells() {
        let (rows, cols) = (&cuts[0][at.row], &cuts[1][at.col]);
        let (top_left, whole) =
            (position(rows.start, cols.start), position(shape.rows(), shape.cols()));
        let (part, cells) = (
            part(hazards, rows, cols),
            &mut answer.as_mut_slice()[rows.start * shape.cols() + cols.start..],
        );
        let target = GridViewMut::with_stride(part.shape(), shape.cols(), cells).unwrap();
        write(
            &part,
            &Chunk { top_left, whole, hazards: &beyond[at], open: &open[at], blocks: [&[]; 2] },
            target,
        );
    }
    answer
}

fn singles(transform: &Transform, hazards: &Mask, cuts: &Cuts) -> Grid<f32> {
    in_chunks(transform, hazards, cuts, |part, chunk, target| {
        transform.chunk_into(part, chunk, target).unwrap()
    })
}

proptest! {
    #![proptest_config(config(400))]

    #[test]
    fn chunks_give_the_field_of_the_whole(seed: u64) {
        let mut dice = Dice(seed);
        let shape = dice.shape(130);
        let case = Case { metric: dice.pick(&STRAIGHT), ..case(&mut dice, shape) };
        let plain = Transform::new(case.metric).cell_size(case.cell_size).border(case.border).outside(&case.outside);
        let transform = plain.clone().squared(case.metric == Metric::Euclidean && dice.chance(0.3)).signed(dice.chance(0.3));
        let (hazards, cuts) = (&case.hazards, [shape.rows(), shape.cols()].map(|len| cuts(&mut dice, len)));

        let measure = || singles(&transform, hazards, &cuts);
        let found = if dice.chance(0.05) { on_every_backend(measure) } else { measure() };
        prop_assert!(found == transform.distances(hazards).unwrap(), "{case:?} in {cuts:?}");

        let indices = in_chunks(&plain, hazards, &cuts, |part, chunk, target| plain.chunk_nearest_into(part, chunk, target).unwrap());
        let nearest = plain.nearest(hazards).unwrap();
        for cell in shape.cells() {
            let length = |hazard: Cell| case.length(hazard.row.abs_diff(cell.row), hazard.col.abs_diff(cell.col));
            let found = usize::try_from(indices[cell]).ok().map(|index| shape.cell_at(index));
            prop_assert!(found.is_none_or(|hazard| hazards.contains(hazard)));
            // A hazard of the raster may tie with one outside it.
            let [found, expected] = [found, nearest.get(cell)].map(|hazard| hazard.map_or(case.to_outside(cell, |_| true), length) as f32);
            prop_assert_eq!(found, expected);
        }
    }
}

/// Past 4,096 cells, an `f32` no longer holds a squared distance.
#[test]
fn long_distances_round_as_those_of_the_whole_do() {
    let transform = Transform::new(Metric::Euclidean);
    for cols in [20_000, 70_000] {
        let (hazards, cuts) =
            (mask(90, cols, &[(0, 0)]), [vec![0..1, 1..90], vec![0..9000, 9000..cols]]);
        assert!(singles(&transform, &hazards, &cuts) == transform.distances(&hazards).unwrap());
    }
}

#[test]
fn positions_may_pass_32_bits() {
    let (top_left, whole) =
        (Position { row: 6 << 30, col: 70_000 }, Position { row: 1 << 33, col: 1 << 17 });
    let hazard = Position { row: 1 << 30, col: 3 };
    let chunk = Chunk { top_left, whole, hazards: &[hazard], open: &[], blocks: [&[]; 2] };
    let (transform, empty) = (Transform::new(Metric::Manhattan), mask(1, 2, &[]));
    let mut answer = Grid::<i64>::zeros(empty.shape()).unwrap();
    transform.chunk_into(&empty, &chunk, answer.view_mut()).unwrap();
    assert_eq!(answer.as_slice(), [(5 << 30) + 69_997, (5 << 30) + 69_998]);
    transform.chunk_nearest_into(&empty, &chunk, answer.view_mut()).unwrap();
    assert_eq!(answer.as_slice(), [(1 << 47) + 3; 2]);
    assert!(Transform::new(Metric::Walking).chunk_into(&empty, &chunk, answer.view_mut()).is_err());
}
