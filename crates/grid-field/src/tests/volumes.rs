//! Volumes and labels, against a search of every cell.

use std::collections::VecDeque;

use grid_core::internal::testing::{Dice, on_cases, on_every_backend};
use proptest::prelude::*;

use super::STRAIGHT;
use crate::kernel::PartSizes;
use crate::kernel::select::{Kernel, choose};
use crate::{Border, Cell, CellSize, Grid, GridViewMut, Mask, Metric, Shape, Slab, Transform};

#[derive(Clone, Debug)]
pub(super) struct Case {
    pub(super) hazards: Mask,
    pub(super) labels: Option<Grid<u64>>,
    metric: Metric,
    size: CellSize,
    border: Border,
    sizes: PartSizes,
}

impl Case {
    fn plain(metric: Metric, hazards: Mask) -> Self {
        let (size, border, sizes) = Default::default();
        Self { hazards, labels: None, metric, size, border, sizes }
    }

    pub(super) fn random(dice: &mut Dice, shape: Shape, has_labels: bool) -> Self {
        let sizes =
            [[1.0; 3], [1.0; 3], [0.3; 3], [0.3, 0.3, 2.0], [3.0, 2.0, 5.0], [1e-6, 1.0, 1e6]];
        let ([width, height, depth], share) =
            (dice.pick(&sizes), dice.pick(&[0.0, 0.002, 0.03, 0.9]));
        let mut case = Self {
            hazards: dice.mask(shape, share),
            labels: None,
            metric: if dice.chance(0.4) { Metric::Euclidean } else { dice.pick(&STRAIGHT) },
            size: CellSize::cuboid(width, height, depth).unwrap(),
            border: dice.pick(&[Border::Open, Border::Open, Border::Hazard]),
            sizes: dice.pick(&[PartSizes::TINY, PartSizes::default()]),
        };
        // These labels differ only past the digits of a float.
        let seeds =
            Vec::from_iter((0..=dice.below(9)).map(|_| (dice.cell(shape), !dice.below(4) as u64)));
        let label = |cell| {
            let apart = |seed: &&(Cell, u64)| case.length(seed.0, cell).to_bits();
            seeds.iter().min_by_key(apart).unwrap().1
        };
        case.labels = has_labels.then(|| Grid::from_fn(shape, label).unwrap());
        case
    }

    pub(super) fn transform(&self) -> Transform<'_> {
        let mut transform = Transform::new(self.metric).cell_size(self.size).border(self.border);
        transform.sizes = self.sizes;
        match &self.labels {
            Some(labels) => transform.labels(labels),
            None => transform,
        }
    }

    fn steps(&self) -> [f64; 3] {
        [self.size.depth(), self.size.height(), self.size.width()]
    }

    pub(super) fn length(&self, from: Cell, to: Cell) -> f64 {
        let (from, to, steps) = (from.axes(), to.axes(), self.steps());
        let lengths = (0..3).map(|axis| from[axis].abs_diff(to[axis]) as f64 * steps[axis]);
        match self.metric {
            Metric::Euclidean => lengths.map(|length| length * length).sum::<f64>().sqrt(),
            Metric::Chessboard => lengths.fold(0.0, f64::max),
            _ => lengths.sum(),
        }
    }

    fn to_border(&self, cell: Cell) -> f64 {
        let steps = self.steps().into_iter().skip(usize::from(cell.slice().is_none()));
        let gaps = cell
            .indices()
            .zip(self.hazards.shape().sides())
            .map(|(at, len)| (at + 1).min(len - at));
        let lengths = gaps.zip(steps).map(|(gap, step)| gap as f64 * step);
        lengths.filter(|_| self.border == Border::Hazard).fold(f64::INFINITY, f64::min)
    }

    fn distance(&self, cell: Cell) -> f64 {
        let others = self.labels.iter().flat_map(|labels| {
            labels.shape().cells().filter(move |&other| labels[other] != labels[cell])
        });
        let lengths = self.hazards.cells().chain(others).map(|other| self.length(cell, other));
        lengths.fold(self.to_border(cell), f64::min)
    }

    /// Holds the distances of some `cells` to the reference.
    fn check(&self, cells: impl Iterator<Item = Cell>) {
        let (shape, transform) = (self.hazards.shape(), self.transform());
        assert_eq!(choose(transform.job(&self.hazards).unwrap()).kernel, Kernel::Volume);
        let (field, padded) = on_every_backend(|| {
            let mut padded = vec![-1.0; shape.stacked().rows() * (shape.cols() + 1)];
            let target = GridViewMut::with_stride(shape, shape.cols() + 1, &mut padded).unwrap();
            transform.distances_into(&self.hazards, target).unwrap();
            (transform.field(&self.hazards).unwrap(), padded)
        });
        for cell in cells {
            let expected = self.distance(cell);
            assert_near(field.get(cell).unwrap(), expected, cell);
            assert_near(
                padded[shape.stacked_row(cell) * (shape.cols() + 1) + cell.col],
                expected,
                cell,
            );
        }
    }
}

#[track_caller]
pub(super) fn assert_near(found: f64, expected: f64, cell: Cell) {
    let is_near = found == expected || (found / expected - 1.0).abs() < 1e-12;
    assert!(is_near, "{found} at {cell}, and not {expected}");
}

fn some_cells(dice: &mut Dice, shape: Shape) -> impl Iterator<Item = Cell> {
    (0..150).map(move |_| dice.cell(shape)).chain([shape.top_left(), shape.bottom_right()])
}

#[test]
fn distances_are_exact() {
    on_cases(250, |mut dice| {
        let has_labels = dice.chance(0.5);
        let shape =
            if has_labels && dice.chance(0.4) { dice.shape(130) } else { dice.volume(20_000) };
        Case::random(&mut dice, shape, has_labels).check(some_cells(&mut dice, shape));
        Ok(true)
    });
}

#[test]
fn long_lines_and_many_bands_are_exact() {
    let mut dice = Dice(5);
    for [slices, rows, cols] in
        [[70_000, 2, 2], [2, 70_000, 2], [2, 2, 70_000], [1, 1, 9000], [70, 65, 67]]
    {
        let shape = Shape::volume(slices, rows, cols).unwrap();
        let case = Case::plain(Metric::Euclidean, dice.mask(shape, 3e-4));
        case.check(some_cells(&mut dice, shape));
        let corner = Mask::from_fn(shape, |cell| cell == shape.top_left()).unwrap();
        let squares = case.transform().squared(true).values(&corner).unwrap();
        let expected = shape.bottom_right().indices().map(|at| at * at).sum::<usize>();
        assert_eq!(squares.get(shape.bottom_right()), Some(expected as f64));
    }
}

/// One line of each strip is full of sites, and the others have theirs far away.
#[test]
fn lines_with_nothing_in_common_are_exact() {
    let shape = Shape::volume(4, 4, 3000).unwrap();
    let hazards = Mask::from_fn(shape, |cell| cell.row == 0 || cell.col == 0).unwrap();
    let size = CellSize::cuboid(1.0, 1e6, 1e6).unwrap();
    Case { size, ..Case::plain(Metric::Euclidean, hazards) }.check(some_cells(&mut Dice(1), shape));
}

#[test]
fn depths_and_nearest_hazards_are_exact() {
    on_cases(100, |mut dice| {
        let shape = dice.volume(6000);
        let case = Case::random(&mut dice, shape, false);
        let hazards = case.hazards.clone().complement().unwrap();
        let inside = Case { hazards, border: Border::Open, ..case.clone() };
        let (signed, nearest) = on_every_backend(|| {
            let mut signed = Grid::<f64>::zeros(shape).unwrap();
            case.transform().signed(true).distances_into(&case.hazards, &mut signed).unwrap();
            (signed, case.transform().nearest(&case.hazards).unwrap())
        });
        for cell in some_cells(&mut dice, shape) {
            assert_near(signed[cell], case.distance(cell) - inside.distance(cell), cell);
            let hazard = nearest.get(cell);
            prop_assert!(hazard.is_none_or(|hazard| case.hazards.contains(hazard)));
            let length = hazard.map_or(case.to_border(cell), |hazard| case.length(cell, hazard));
            assert_near(length, case.distance(cell), cell);
        }
        Ok(true)
    });
}

#[test]
fn slabs_give_the_distances_of_the_whole() {
    on_cases(150, |mut dice| {
        let (shape, has_labels, axis) = (dice.volume(6000), dice.chance(0.5), dice.below(2));
        let case = Case::random(&mut dice, shape, has_labels);
        let (whole, signed) =
            ([shape.slices(), shape.rows()][axis], !has_labels && dice.chance(0.5));
        let mut expected = Grid::<f64>::zeros(shape)?;
        case.transform().signed(signed).distances_into(&case.hazards, &mut expected)?;

        let moved = |cell: Cell, by: usize| {
            cell.with_axes(std::array::from_fn(|at| {
                cell.axes()[at] + if at == axis { by } else { 0 }
            }))
        };
        let shape_of = |planes: usize| {
            let [slices, rows] = [[planes, shape.rows()], [shape.slices(), planes]][axis];
            Shape::volume(slices, rows, shape.cols()).unwrap()
        };
        let (step, halo) = (1 + dice.below(whole), usize::from(has_labels));
        let parts = Vec::from_iter((0..whole).step_by(step).map(|start| {
            let own = start..whole.min(start + step);
            let held = start.saturating_sub(halo)..whole.min(own.end + halo);
            let (shape, at) = (shape_of(held.len()), |cell| moved(cell, held.start));
            let hazards = Mask::from_fn(shape, |cell| case.hazards.contains(at(cell))).unwrap();
            let labels =
                case.labels.as_ref().map(|all| Grid::from_fn(shape, |cell| all[at(cell)]).unwrap());
            (Slab { axis, whole, own, held }, Case { hazards, labels, ..case.clone() })
        }));
        let margins = Vec::from_iter(parts.iter().map(|(slab, part)| {
            part.transform().signed(signed).margins(&part.hazards, slab).unwrap()
        }));
        let joined = |all: &[[Grid<u32>; 2]], side: usize| {
            let least =
                |one: Vec<u32>, other| one.into_iter().zip(other).map(|(a, b)| a.min(b)).collect();
            all.iter().map(|it| it[side].as_slice().to_vec()).reduce(least).unwrap_or_default()
        };
        for (at, (slab, part)) in parts.iter().enumerate() {
            let told = [&joined(&margins[..at], 1)[..], &joined(&margins[at + 1..], 0)];
            let mut found = Grid::<f64>::zeros(shape_of(slab.own.len()))?;
            part.transform().signed(signed).slab_distances_into(
                &part.hazards,
                slab,
                told,
                found.view_mut(),
            )?;
            for cell in found.shape().cells() {
                assert_near(found[cell], expected[moved(cell, slab.own.start)], cell);
            }
        }
        Ok(parts.len() > 1)
    });
}

fn walks(case: &Case, walls: &Mask) -> Grid<f64> {
    let shape = walls.shape();
    let rim = shape.cells().filter(|&cell| case.to_border(cell) == 1.0 && !walls.contains(cell));
    let mut queue = VecDeque::from_iter(case.hazards.cells().map(|cell| (cell, 0.0)));
    queue.extend(rim.map(|cell| (cell, 1.0)));
    let mut steps = Grid::from_fn(shape, |_| f64::INFINITY).unwrap();
    while let Some((cell, count)) = queue.pop_front() {
        if steps[cell].is_infinite() {
            steps[cell] = count;
            for side in 0..6 {
                let mut next = cell.axes();
                next[side / 2] = next[side / 2].wrapping_add_signed([-1, 1][side % 2]);
                let next = Cell::from_indices(&next)
                    .filter(|&it| shape.contains(it) && !walls.contains(it));
                queue.extend(next.map(|next| (next, count + 1.0)));
            }
        }
    }
    steps
}

#[test]
fn walks_go_around_walls() {
    on_cases(150, |mut dice| {
        let shape = dice.volume(4000);
        let case = Case {
            metric: Metric::Walking,
            size: CellSize::UNIT,
            ..Case::random(&mut dice, shape, false)
        };
        let walls = dice.mask(shape, 0.4);
        let (transform, expected) = (case.transform().walls(&walls), walks(&case, &walls));
        let (field, nearest) = (transform.field(&case.hazards)?, transform.nearest(&case.hazards)?);
        prop_assert!(shape.cells().all(|cell| field.get(cell) == Some(expected[cell])));
        let cell = dice.cell(shape);
        let Some(hazard) = nearest.get(cell) else { return Ok(false) };
        let alone = Case::plain(Metric::Walking, Mask::from_fn(shape, |it| it == hazard)?);
        prop_assert!(
            case.hazards.contains(hazard) && walks(&alone, &walls)[cell] == expected[cell]
        );
        Ok(true)
    });
}

#[test]
fn what_a_volume_or_labels_cannot_do_is_an_error() {
    let labels = Grid::from_slices([[[1u8, 2]]]).unwrap();
    let (none, plain) = (Mask::empty(labels.shape()), Transform::new(Metric::Euclidean));
    let ground = crate::Ground::degrees(crate::Ellipsoid::WGS84, 0.0, CellSize::UNIT).unwrap();
    let error = plain.clone().ground(ground).distances(&none).unwrap_err();
    assert!(error.to_string().contains("volume"));
    assert!(plain.clone().labels(&labels).signed(true).distances(&none).is_err());
    assert!(plain.labels(&labels).nearest(&none).is_err());
    assert!(Transform::new(Metric::Walking).labels(&labels).distances(&none).is_err());
}
