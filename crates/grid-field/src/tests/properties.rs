//! Every answer equals the reference's, on every SIMD level and thread count.

use grid_core::internal::testing::{Dice, config, on_every_backend};
use proptest::prelude::*;

use super::STRAIGHT;
use super::reference::{Case, neighbours};
use crate::kernel::PartSizes;
use crate::kernel::select::{Choice, Kernel, choose};
use crate::outside::{is_inside, size_of_grid};
use crate::{Border, Cell, CellSize, Grid, GridViewMut, Mask, Metric, Outside, Position, Shape};

/// Noise of some density, a few discs, or a few straight walls.
pub(super) fn hazards(dice: &mut Dice, shape: Shape) -> Mask {
    let centres: Vec<_> =
        (0..1 + dice.below(6)).map(|_| (dice.cell(shape), dice.below(60))).collect();
    let offsets = |cell: Cell| {
        let offset = move |&(centre, size): &(Cell, usize)| {
            (centre.row.abs_diff(cell.row), centre.col.abs_diff(cell.col), size)
        };
        centres.iter().map(offset)
    };
    match dice.below(5) {
        0 => Mask::from_fn(shape, |cell| {
            offsets(cell).any(|(y, x, size)| y * y + x * x <= size * size / 4)
        }),
        1 => Mask::from_fn(shape, |cell| {
            offsets(cell).any(|(y, x, size)| [y, x][size % 2] == 0 && x + y <= 9 * size)
        }),
        2 => Mask::from_fn(shape, |cell| offsets(cell).any(|(y, x, _)| x + y == 0)),
        _ => {
            let share = dice.pick(&[0.0, 0.0002, 0.002, 0.02, 0.3, 0.95, 1.0]);
            Ok(dice.mask(shape, share))
        }
    }
    .unwrap()
}

/// Up to so `many` positions beyond a grid, near it or far.
pub(super) fn beyond(dice: &mut Dice, shape: Shape, many: usize) -> Vec<Position> {
    let margin = dice.pick(&[2, 20, 300, 100_000]);
    let mut around = |len: usize| dice.below(len + 2 * margin) as i64 - margin as i64;
    let positions = (0..many).map(|_| Position::new(around(shape.rows()), around(shape.cols())));
    positions.filter(|&at| !is_inside(at, size_of_grid(shape))).collect()
}

pub(super) fn case(dice: &mut Dice, shape: Shape) -> Case {
    let metric = if dice.chance(0.15) { Metric::Walking } else { dice.pick(&STRAIGHT) };
    let sizes = [
        (1.0, 1.0),
        (1.0, 1.0),
        (0.05, 0.05),
        (30.0, 20.0),
        (0.1, 0.7),
        (0.9, 0.1),
        (1e-9, 1e9),
        (1e9, 1e-9),
    ];
    let (width, height) = dice.pick(&sizes[..if metric == Metric::Walking { 3 } else { 8 }]);
    let wall_share = dice.pick(&[0.0, 0.01, 0.2, 0.4]);
    let (mut outside, many) = (Outside::default(), dice.pick(&[0, 0, 0, 0, 2, 40]));
    (outside.hazards, outside.open) = (beyond(dice, shape, many), beyond(dice, shape, many));
    Case {
        hazards: hazards(dice, shape),
        walls: dice.mask(shape, wall_share),
        outside,
        metric,
        cell_size: CellSize::new(width, height).unwrap(),
        border: dice.pick(&[Border::Open, Border::Open, Border::Hazard]),
        sizes: dice.pick(&[PartSizes::TINY, PartSizes::TINY, PartSizes::default()]),
    }
}

fn some_cell_size(dice: &mut Dice) -> CellSize {
    CellSize::new(dice.pick(&[1.0, 1.0, 1.0, 0.3, 7.1]), 1.0).unwrap()
}

fn is_close(found: f64, expected: f64, tolerance: f64) -> bool {
    found == expected || (found / expected - 1.0).abs() <= tolerance
}

#[track_caller]
fn assert_close(found: impl Fn(Cell) -> f64, expected: &Grid<f64>, tolerance: f64, case: &Case) {
    for cell in expected.shape().cells() {
        let (found, expected) = (found(cell), expected[cell]);
        assert!(
            is_close(found, expected, tolerance),
            "{found}, not {expected}, at {cell} of {case:?}"
        );
    }
}

fn check_field(case: &Case) {
    let field = on_every_backend(|| case.transform().field(&case.hazards).unwrap());
    assert_close(|cell| field.get(cell).unwrap(), &case.distances(), 1e-13, case);
}

fn check_nearest(case: &Case) {
    let nearest = on_every_backend(|| case.transform().nearest(&case.hazards).unwrap());
    let (all, unfenced) = (
        case.distances(),
        Case { border: Border::Open, outside: Outside::default(), ..case.clone() }.distances(),
    );
    for cell in all.shape().cells() {
        let holds = match nearest.get(cell) {
            // On oblong cells, rounding decides a tie with what lies outside.
            None if !case.cell_size.is_square() => is_close(
                case.to_border(cell).min(case.to_outside(cell, |_| true)),
                all[cell],
                1e-13,
            ),
            None => all[cell].is_infinite() || all[cell] < unfenced[cell],
            Some(hazard) if !case.hazards.contains(hazard) => false,
            Some(hazard) if case.metric == Metric::Walking && hazard != cell => neighbours(cell)
                .any(|next| nearest.get(next) == Some(hazard) && all[next] < all[cell]),
            Some(hazard) => {
                let length =
                    case.length(hazard.row.abs_diff(cell.row), hazard.col.abs_diff(cell.col));
                is_close(length, all[cell], 1e-13)
            }
        };
        assert!(holds, "{:?} is not nearest to {cell} in {case:?}", nearest.get(cell));
    }
}

proptest! {
    #![proptest_config(config(600))]

    #[test]
    fn fields_are_exact(seed: u64) {
        let mut dice = Dice(seed);
        let shape = dice.shape(130);
        check_field(&case(&mut dice, shape));
    }

    #[test]
    fn nearest_hazards_are_nearest(seed: u64) {
        let mut dice = Dice(seed);
        let shape = dice.shape(65);
        check_nearest(&case(&mut dice, shape));
    }

    #[test]
    fn a_threshold_keeps_the_cells_at_or_above_it(seed: u64) {
        let mut dice = Dice(seed);
        let shape = dice.shape(33);
        let case = case(&mut dice, shape);
        let (field, distances) = (case.transform().field(&case.hazards).unwrap(), case.distances());
        let floor = distances[dice.cell(shape)] * dice.pick(&[-1.0, 1.0, 1.0 + 1e-10, 1.0 + 1e-8]);
        let expected = Mask::matching(&distances, |&distance| distance >= floor * (1.0 - 1e-9));
        prop_assert_eq!(field.at_least(floor), expected);
    }

    #[test]
    fn written_distances_follow_the_options(seed: u64) {
        let mut dice = Dice(seed);
        let shape = dice.shape(65);
        let case = case(&mut dice, shape);
        let squared = case.metric == Metric::Euclidean && dice.chance(0.5);
        let signed = case.metric != Metric::Walking && dice.chance(0.5);
        let transform = case.transform().squared(squared).signed(signed);

        let hazards = case.hazards.clone().complement().unwrap();
        let mut open = Outside::default();
        open.hazards.clone_from(&case.outside.open);
        let (outside, inside) = (case.distances(), Case { hazards, border: Border::Open, outside: open, ..case.clone() }.distances());
        let expected = Grid::from_fn(shape, |cell| {
            let distance = outside[cell] - if signed { inside[cell] } else { 0.0 };
            if squared { distance * distance.abs() } else { distance }
        }).unwrap();

        let stride = shape.cols() + dice.below(3);
        let buffer = on_every_backend(|| {
            let mut buffer = vec![-7.5f32; shape.rows() * stride];
            let target = GridViewMut::with_stride(shape, stride, &mut buffer).unwrap();
            transform.distances_into(&case.hazards, target).map(|()| buffer).unwrap()
        });
        assert_close(|cell| buffer[cell.row * stride + cell.col].into(), &expected, 1e-7, &case);
        prop_assert!(buffer.chunks(stride).flat_map(|row| &row[shape.cols()..]).all(|&gap| gap == -7.5));

        let values = on_every_backend(|| transform.values(&case.hazards).unwrap());
        let whole = case.cell_size == CellSize::UNIT
            && (case.metric != Metric::Euclidean || squared)
            && expected.as_slice().iter().all(|distance| distance.is_finite());
        prop_assert_eq!(values.type_name().starts_with('i'), whole);
        assert_close(|cell| values.get(cell).unwrap(), &expected, 1e-7, &case);
    }
}

proptest! {
    #![proptest_config(config(40))]

    /// Wide enough for a row to be shared among the three Euclidean ways.
    #[test]
    fn wide_euclidean_fields_are_exact(seed: u64) {
        let mut dice = Dice(seed);
        let shape = Shape::new(2 + dice.below(40), 600 + dice.below(900)).unwrap();
        let (period, open) = (300 + dice.below(600), dice.below(700));
        let crowds = Mask::from_fn(shape, |cell| cell.col % period > open && dice.chance(0.3));
        let border = dice.pick(&[Border::Open, Border::Open, Border::Hazard]);
        let cell_size = some_cell_size(&mut dice);
        check_field(&Case { border, cell_size, sizes: dice.pick(&[PartSizes::TINY, PartSizes::default()]), ..Case::new(Metric::Euclidean, crowds.unwrap()) });
    }

    /// A few long walls, around which walks turn back, so that the sweeps leave much to correct.
    #[test]
    fn swept_walks_are_exact(seed: u64) {
        let mut dice = Dice(seed);
        let shape = Shape::new(100 + dice.below(60), 100 + dice.below(100)).unwrap();
        let lines = [(); 4].map(|()| (dice.cell(shape), dice.chance(0.5)));
        let walls = Mask::from_fn(shape, |cell| lines.iter().any(|&(at, upright)| {
            let offsets = [at.row.abs_diff(cell.row), at.col.abs_diff(cell.col)];
            offsets[usize::from(upright)] == 0 && offsets[0] + offsets[1] < 60
        })).unwrap();
        let hazards = dice.mask(shape, 0.0002);
        let case = Case { walls, hazards, metric: Metric::Walking, cell_size: CellSize::UNIT, ..case(&mut dice, shape) };
        let transform = case.transform();
        let kernel = choose(transform.job(&case.hazards).unwrap()).kernel;
        prop_assert_eq!(kernel, Kernel::Bfs { walls: &case.walls, sweeps: true });
        check_field(&case);
    }

    /// Long slanting edges, which give far cells many hazards that are almost as near.
    #[test]
    fn euclidean_fields_of_large_discs_are_exact(seed: u64) {
        let mut dice = Dice(seed);
        let shape = Shape::new(200 + dice.below(300), 100 + dice.below(200)).unwrap();
        let (centre, radius, inside) = (dice.cell(shape), 20 + dice.below(300), dice.chance(0.5));
        let disc = Mask::from_fn(shape, |cell| {
            let square = cell.row.pow(2) + cell.col.abs_diff(centre.col).pow(2);
            (square <= radius * radius) == inside
        });
        check_field(&Case { cell_size: some_cell_size(&mut dice), ..Case::new(Metric::Euclidean, disc.unwrap()) });
    }
}

/// With the sizes that ship, on grids of several bands, or so long that they need the wide types.
#[test]
fn every_kernel_is_exact_on_a_large_grid() {
    use Metric::{Chessboard, Euclidean, Manhattan, Walking};

    let (square, oblong) = (CellSize::UNIT, CellSize::new(3.0, 2.0).unwrap());
    let mut dice = Dice(1);
    let [many, few] = [0.35, 0.015].map(|share| dice.mask(Shape::new(900, 1000).unwrap(), share));
    let table = [
        (800, 1000, Manhattan, square, Kernel::Chamfer, false),
        (800, 1000, Chessboard, square, Kernel::Chamfer, false),
        (66_000, 4, Chessboard, square, Kernel::Chamfer, true),
        (800, 1000, Euclidean, square, Kernel::Euclidean, false),
        (4, 66_000, Euclidean, square, Kernel::Euclidean, false),
        (66_000, 4, Euclidean, oblong, Kernel::Euclidean, true),
        (66_000, 7, Euclidean, oblong, Kernel::Euclidean, false),
        (800, 1000, Euclidean, oblong, Kernel::Euclidean, false),
        (800, 1000, Manhattan, oblong, Kernel::Separable, false),
        (1, 600_000, Euclidean, square, Kernel::Line, false),
        (600_000, 1, Chessboard, oblong, Kernel::Line, true),
        (900, 1000, Walking, square, Kernel::Bfs { walls: &many, sweeps: false }, false),
        (900, 1000, Walking, square, Kernel::Bfs { walls: &few, sweeps: true }, false),
    ];
    for (rows, cols, metric, cell_size, kernel, transposed) in table {
        let shape = Shape::new(rows, cols).unwrap();
        let share = dice.pick(&[0.0001, 0.003]);
        let hazards = dice.mask(shape, share);
        let walls =
            if let Kernel::Bfs { walls, .. } = kernel { walls.clone() } else { Mask::empty(shape) };
        let case = Case { cell_size, walls, ..Case::new(metric, hazards) };
        let transform = case.transform();
        assert_eq!(choose(transform.job(&case.hazards).unwrap()), Choice { kernel, transposed });
        check_field(&case);
        if cell_size == square && metric != Chessboard {
            check_nearest(&case);
        }
    }
}
