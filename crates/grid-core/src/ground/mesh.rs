//! The centres of a projected raster, by piecewise polynomial interpolation on a quadtree.
//!
//! A projection takes some hundreds of nanoseconds for a point. So a square *patch* of cells gets a
//! polynomial through 6×6 Chebyshev nodes, and is split in four if that misses a test point. The
//! smallest patches, which lie along the edge of the world, hold every centre.
//!
//! Patches are aligned with the whole raster, so a part of it has the same centres to the last bit.

use std::array::from_fn;
use std::ops::Range;

use super::layout::Ground;
use crate::ellipsoid::{Geocentric, NOWHERE, squared_chord};
use crate::internal::{for_each, reserve};
use crate::{Cell, Error, Position, Shape};

/// The sides of the largest and the smallest patches.
const LARGEST: i64 = 256;
const SMALLEST: i64 = 8;
/// Along each axis.
const NODES: usize = 6;
/// A polynomial may be out by this share of a step, or by so many metres, which is less than the
/// error of a projection's own iterations.
const TOLERANCE: f64 = 1e-6;
const LEAST_TOLERANCE: f64 = 1e-4;

/// The coefficients of x, y and z, by the power of the row and then of the column.
type Polynomial = [[Geocentric; NODES]; NODES];

#[derive(Clone, Debug, PartialEq)]
enum Patch {
    /// No cell of the map in it is on the Earth.
    Off,
    Smooth(Box<Polynomial>),
    /// Row by row.
    Exact(Vec<Option<Geocentric>>),
    Split(Box<[Patch; 4]>),
}

/// The cells of a patch, in the whole raster.
#[derive(Clone, Copy)]
struct Square {
    corner: Position,
    side: i64,
}

impl Square {
    fn quarter(self, index: usize) -> Self {
        let (Position { row, col }, side) = (self.corner, self.side / 2);
        let corner =
            Position::new(row + side * (index / 2) as i64, col + side * (index % 2) as i64);
        Self { corner, side }
    }

    /// From the first centre to the middle, in cells.
    #[inline(always)]
    fn half(self) -> f64 {
        (self.side - 1) as f64 / 2.0
    }

    /// The variable of a polynomial, from −1 to 1, so many `cells` from the first.
    #[inline(always)]
    fn variable(self, cells: i32) -> f64 {
        f64::from(cells) * self.half().recip() - 1.0
    }

    fn at(self, [down, across]: [f64; 2]) -> [f64; 2] {
        let Position { row, col } = self.corner;
        [row as f64 + (down + 1.0) * self.half(), col as f64 + (across + 1.0) * self.half()]
    }
}

#[derive(Clone, Debug, PartialEq)]
pub(super) struct Mesh {
    /// The map's rows and columns in the whole raster.
    spans: [Range<i64>; 2],
    /// Those of the largest patches.
    root_spans: [Range<i64>; 2],
    roots: Vec<Patch>,
}

impl Mesh {
    pub(super) fn new(ground: &Ground, shape: Shape) -> Result<Self, Error> {
        let Position { row, col } = ground.in_whole(Position::default());
        let spans = [row..row + shape.rows() as i64, col..col + shape.cols() as i64];
        let root_spans = (spans.clone())
            .map(|span| span.start.div_euclid(LARGEST)..(span.end - 1).div_euclid(LARGEST) + 1);
        let count = root_spans.iter().map(|span| (span.end - span.start) as usize).product();
        let (mut mesh, mut roots) = (Self { spans, root_spans, roots: Vec::new() }, Vec::new());
        reserve(&mut roots, count)?;
        roots.resize(count, Patch::Off);
        let fitter = Fitter::new(ground, &mesh);
        for_each(shape.area(), mesh.root_squares().zip(&mut roots), |(square, root)| {
            *root = fitter.fit(square);
            Ok::<_, Error>(())
        })?;
        mesh.roots = roots;
        Ok(mesh)
    }

    fn root_squares(&self) -> impl Iterator<Item = Square> {
        let [rows, cols] = self.root_spans.clone();
        let corners = rows.flat_map(move |row| cols.clone().map(move |col| (row, col)));
        corners.map(|(row, col)| Square {
            corner: Position::new(row * LARGEST, col * LARGEST),
            side: LARGEST,
        })
    }

    /// The rows and the columns of the map that `square` holds, in the whole raster.
    fn overlap(&self, Square { corner, side }: Square) -> [Range<i64>; 2] {
        let firsts = [corner.row, corner.col];
        from_fn(|axis| {
            self.spans[axis].start.max(firsts[axis])..self.spans[axis].end.min(firsts[axis] + side)
        })
    }

    /// The patch that holds `cell`, and the cell's row and column in it.
    #[inline(always)]
    fn patch_of(&self, cell: Cell) -> (&Patch, Square, [i32; 2]) {
        let (row, col) =
            (self.spans[0].start + cell.row as i64, self.spans[1].start + cell.col as i64);
        let [rows, cols] = &self.root_spans;
        let [down, across] = [row, col].map(|at| at.div_euclid(LARGEST));
        let index = (down - rows.start) * (cols.end - cols.start) + across - cols.start;
        let (mut patch, mut side) = (&self.roots[index as usize], LARGEST);
        while let Patch::Split(quarters) = patch {
            side /= 2;
            patch = &quarters[2 * usize::from(row & side != 0) + usize::from(col & side != 0)];
        }
        let square = Square { corner: Position::new(row & -side, col & -side), side };
        (patch, square, [row, col].map(|at| (at & (side - 1)) as i32))
    }

    #[inline]
    pub(super) fn point(&self, cell: Cell) -> Geocentric {
        match self.patch_of(cell) {
            (Patch::Smooth(polynomial), square, [row, col]) => {
                evaluate(polynomial, [square.variable(row), square.variable(col)])
            }
            (Patch::Exact(points), _, [row, col]) => {
                points[(row * SMALLEST as i32 + col) as usize].unwrap_or(NOWHERE)
            }
            _ => NOWHERE,
        }
    }

    /// Writes what [`Self::point`] gives for the cells along a row from `first` on.
    #[inline(always)]
    pub(super) fn fill_row(&self, first: Cell, mut axes: [&mut [f64]; 3]) {
        let (len, mut done) = (axes[0].len(), 0);
        while done < len {
            let (patch, square, [row, col]) = self.patch_of(Cell::new(first.row, first.col + done));
            let run = done..len.min(done + (square.side - i64::from(col)) as usize);
            if let Patch::Smooth(polynomial) = patch {
                let terms = along_row(polynomial, square.variable(row));
                for (axis, values) in axes.iter_mut().enumerate() {
                    let terms = terms.map(|term| term[axis]);
                    for (at, value) in values[run.clone()].iter_mut().enumerate() {
                        *value = horner(terms, square.variable(col + at as i32));
                    }
                }
            } else {
                for at in run.clone() {
                    [axes[0][at], axes[1][at], axes[2][at]] =
                        self.point(Cell::new(first.row, first.col + at));
                }
            }
            done = run.end;
        }
    }

    /// Whether the box from `first` to `last` is known to be off the Earth.
    pub(super) fn is_off(&self, first: Cell, last: Cell) -> bool {
        let ((patch, square, _), (_, other, _)) = (self.patch_of(first), self.patch_of(last));
        *patch == Patch::Off && square.corner == other.corner
    }

    /// Gives `visit` the rows and columns of each patch, and whether it is smooth.
    pub(super) fn for_patches(&self, visit: &mut dyn FnMut([Range<usize>; 2], Surface)) {
        let mut stack = Vec::from_iter(self.roots.iter().zip(self.root_squares()));
        while let Some((patch, square)) = stack.pop() {
            let surface = match patch {
                Patch::Off => Surface::Off,
                Patch::Smooth(_) => Surface::Smooth,
                Patch::Exact(_) => Surface::Rough,
                Patch::Split(quarters) => {
                    stack.extend(quarters.iter().zip((0..4).map(|index| square.quarter(index))));
                    continue;
                }
            };
            let overlap = self.overlap(square);
            if !overlap.iter().any(Range::is_empty) {
                let local = |axis: usize, at: i64| (at - self.spans[axis].start) as usize;
                let span = |axis| local(axis, overlap[axis].start)..local(axis, overlap[axis].end);
                visit(from_fn(span), surface);
            }
        }
    }
}

/// What is known of all the cells of a patch.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Surface {
    Off,
    /// They are on the Earth, and their sizes change slowly.
    Smooth,
    Rough,
}

#[inline(always)]
fn horner(terms: [f64; NODES], variable: f64) -> f64 {
    terms[..NODES - 1].iter().rfold(terms[NODES - 1], |sum, term| sum * variable + term)
}

/// The polynomial in the column that is left for one row.
#[inline(always)]
fn along_row(polynomial: &Polynomial, down: f64) -> [Geocentric; NODES] {
    let mut terms = polynomial[NODES - 1];
    for lower in polynomial[..NODES - 1].iter().rev() {
        for (term, lower) in terms.as_flattened_mut().iter_mut().zip(lower.as_flattened()) {
            *term = *term * down + lower;
        }
    }
    terms
}

#[inline(always)]
fn evaluate(polynomial: &Polynomial, [down, across]: [f64; 2]) -> Geocentric {
    let terms = along_row(polynomial, down);
    from_fn(|axis| horner(terms.map(|term| term[axis]), across))
}

struct Fitter<'a> {
    ground: &'a Ground,
    mesh: &'a Mesh,
    nodes: [f64; NODES],
    /// The coefficients of each node's Lagrange polynomial.
    basis: [[f64; NODES]; NODES],
}

impl<'a> Fitter<'a> {
    fn new(ground: &'a Ground, mesh: &'a Mesh) -> Self {
        let angle = |node: usize| (node as f64 + 0.5) * std::f64::consts::PI / NODES as f64;
        let nodes: [f64; NODES] = from_fn(|node| libm::cos(angle(node)));
        let basis = nodes.map(|own| {
            let one: [f64; NODES] = from_fn(|power| f64::from(power == 0));
            nodes.into_iter().filter(|&other| other != own).fold(one, |terms, other| {
                let lower = |power: usize| power.checked_sub(1).map_or(0.0, |power| terms[power]);
                from_fn(|power| (lower(power) - other * terms[power]) / (own - other))
            })
        });
        Self { ground, mesh, nodes, basis }
    }

    fn point(&self, at: [f64; 2]) -> Option<Geocentric> {
        Some(self.ground.point_of_whole(at)).filter(|point| !point[0].is_nan())
    }

    fn fit(&self, square: Square) -> Patch {
        let overlap = self.mesh.overlap(square);
        if overlap.iter().any(Range::is_empty) || self.is_off(&overlap) {
            return Patch::Off;
        }
        if square.side == SMALLEST {
            let Position { row, col } = square.corner;
            let cells = (0..SMALLEST.pow(2)).map(|at| [row + at / SMALLEST, col + at % SMALLEST]);
            return Patch::Exact(cells.map(|cell| self.point(cell.map(|at| at as f64))).collect());
        }
        match self.polynomial(square) {
            Some(polynomial) => Patch::Smooth(polynomial.into()),
            None => Patch::Split(from_fn(|index| self.fit(square.quarter(index))).into()),
        }
    }

    /// Whether the edge of a box is off the Earth, and so is a lattice within it.
    fn is_off(&self, [rows, cols]: &[Range<i64>; 2]) -> bool {
        let ends = |span: &Range<i64>| [span.start, span.end - 1];
        let some = |span: &Range<i64>| span.clone().step_by(span.clone().count().div_ceil(16));
        let is_off = |row: i64, col: i64| self.point([row as f64, col as f64]).is_none();
        some(rows).all(|row| some(cols).all(|col| is_off(row, col)))
            && rows.clone().all(|row| ends(cols).into_iter().all(|col| is_off(row, col)))
            && cols.clone().all(|col| ends(rows).into_iter().all(|row| is_off(row, col)))
    }

    /// `None` unless `square` is on the Earth, and one polynomial serves all of it.
    fn polynomial(&self, square: Square) -> Option<Polynomial> {
        // The error is greatest at the edges and in the middle.
        let mut tests = [([0.0; 2], NOWHERE); 9];
        for (index, test) in (0..).zip(&mut tests) {
            let at = [f64::from(index / 3 - 1), f64::from(index % 3 - 1)];
            *test = (at, self.point(square.at(at))?);
        }
        // Counting from the middle keeps the sums from cancelling.
        let (middle, mut polynomial) = (tests[4].1, [[[0.0; 3]; NODES]; NODES]);
        for (down, of_rows) in self.nodes.into_iter().zip(&self.basis) {
            let mut along = [[0.0; 3]; NODES];
            for (across, of_cols) in self.nodes.into_iter().zip(&self.basis) {
                let point = self.point(square.at([down, across]))?;
                for (term, weight) in along.iter_mut().zip(of_cols) {
                    *term = from_fn(|axis| term[axis] + weight * (point[axis] - middle[axis]));
                }
            }
            for (terms, weight) in polynomial.iter_mut().zip(of_rows) {
                let pairs = terms.as_flattened_mut().iter_mut().zip(along.as_flattened());
                pairs.for_each(|(term, along)| *term += weight * along);
            }
        }
        polynomial[0][0] = from_fn(|axis| polynomial[0][0][axis] + middle[axis]);
        let halves = [(0, 1), (1, 2), (6, 7), (7, 8), (0, 3), (3, 6), (2, 5), (5, 8)];
        let squares = halves.map(|(one, other)| squared_chord(tests[one].1, tests[other].1));
        let step = squares.into_iter().fold(f64::INFINITY, f64::min).sqrt() / square.half();
        let tolerance = (TOLERANCE * step).max(LEAST_TOLERANCE);
        let fits = |&(at, point): &([f64; 2], Geocentric)| {
            squared_chord(evaluate(&polynomial, at), point) <= tolerance * tolerance
        };
        tests.iter().all(fits).then_some(polynomial)
    }
}
