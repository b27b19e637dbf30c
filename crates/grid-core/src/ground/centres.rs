//! The centre of every cell of a map, as a point in space.

use std::convert::Infallible;
use std::ops::Range;
use std::sync::OnceLock;
use std::sync::atomic::{AtomicU64, Ordering};

use super::layout::{Graticule, Ground};
use super::mesh::{Mesh, Surface};
use crate::ellipsoid::{Geocentric, NOWHERE, Parallel};
use crate::internal::{for_each, low_bits, reserve, simd};
use crate::wrap::Wrap;
use crate::{Cell, Error, Mask, Shape, dispatch};

/// A [`Ground`], made ready for one map. It takes memory for the map's rows and columns, or for
/// patches of it, and not for each cell. Not public API.
#[derive(Debug)]
pub struct Centres {
    ground: Ground,
    shape: Shape,
    wrap: Wrap,
    points: Points,
    longest_sides: OnceLock<[f64; 2]>,
}

#[derive(Debug, PartialEq)]
enum Points {
    Graticule { parallels: Vec<Parallel>, meridians: Vec<(f64, f64)>, is_transposed: bool },
    Mesh(Mesh),
}

impl PartialEq for Centres {
    fn eq(&self, other: &Self) -> bool {
        (self.wrap, &self.points) == (other.wrap, &other.points)
    }
}

fn collect<T>(items: impl ExactSizeIterator<Item = T>) -> Result<Vec<T>, Error> {
    let mut all = Vec::new();
    reserve(&mut all, items.len())?;
    all.extend(items);
    Ok(all)
}

impl Centres {
    pub fn new(ground: Ground, shape: Shape) -> Result<Self, Error> {
        let points = match ground.graticule(shape) {
            Some(Graticule { parallels, meridians, is_transposed }) => Points::Graticule {
                parallels: collect(parallels)?,
                meridians: collect(meridians)?,
                is_transposed,
            },
            None => Points::Mesh(Mesh::new(&ground, shape)?),
        };
        Ok(Self { wrap: ground.wrap(shape), ground, shape, points, longest_sides: OnceLock::new() })
    }

    #[inline]
    pub fn ground(&self) -> &Ground {
        &self.ground
    }

    #[inline]
    pub fn shape(&self) -> Shape {
        self.shape
    }

    #[inline]
    pub fn wrap(&self) -> Wrap {
        self.wrap
    }

    /// The parallel of each row, if the columns are [evenly spaced](Ground::col_width) meridians.
    pub fn parallels(&self) -> Option<&[Parallel]> {
        let Points::Graticule { parallels, .. } = &self.points else { return None };
        self.ground.col_width(self.shape.cols()).map(|_| &parallels[..])
    }

    /// It is NaN off the Earth, and outside the map.
    #[inline]
    pub fn point(&self, cell: Cell) -> Geocentric {
        match &self.points {
            _ if !self.shape.contains(cell) => NOWHERE,
            Points::Graticule { parallels, meridians, is_transposed: false } => {
                parallels[cell.row].at(meridians[cell.col])
            }
            Points::Graticule { parallels, meridians, .. } => {
                parallels[cell.col].at(meridians[cell.row])
            }
            Points::Mesh(mesh) => mesh.point(cell),
        }
    }

    /// Writes the x, y and z of the cells along a row from `first` on, which are all in the map.
    pub fn fill_row(&self, first: Cell, [xs, ys, zs]: [&mut [f64]; 3]) {
        dispatch!(simd::level(), _ => match &self.points {
            Points::Mesh(mesh) => mesh.fill_row(first, [xs, ys, zs]),
            Points::Graticule { parallels, meridians, is_transposed } => {
                let slots = xs.iter_mut().zip(ys).zip(zs);
                if *is_transposed {
                    for (((x, y), z), parallel) in slots.zip(&parallels[first.col..]) {
                        [*x, *y, *z] = parallel.at(meridians[first.row]);
                    }
                } else {
                    for (((x, y), z), &meridian) in slots.zip(&meridians[first.col..]) {
                        [*x, *y, *z] = parallels[first.row].at(meridian);
                    }
                }
            }
        });
    }

    /// The geodesic between two centres, or NaN if one has no [point](Self::point).
    #[inline]
    pub fn distance(&self, from: Cell, to: Cell) -> f64 {
        self.ground.ellipsoid().geodesic(self.point(from), self.point(to))
    }

    /// The cells whose centres are off the Earth.
    pub fn off_earth(&self) -> Result<Mask, Error> {
        let is_off = |cell: &Cell| self.point(*cell)[0].is_nan();
        let mut boxes = Vec::new();
        match &self.points {
            Points::Graticule { parallels, is_transposed, .. } => {
                for line in (0..parallels.len()).filter(|&line| parallels[line].radius.is_nan()) {
                    boxes.push(match is_transposed {
                        true => [0..self.shape.rows(), line..line + 1],
                        false => [line..line + 1, 0..self.shape.cols()],
                    });
                }
            }
            Points::Mesh(mesh) => mesh.for_patches(&mut |spans, surface| match surface {
                Surface::Off => boxes.push(spans),
                Surface::Smooth => {}
                Surface::Rough => boxes.extend(
                    (cells_of(spans).filter(is_off))
                        .map(|Cell { row, col, .. }| [row..row + 1, col..col + 1]),
                ),
            }),
        }
        let mut mask = Mask::empty(self.shape);
        for [rows, cols] in boxes {
            let words = mask.words_mut()?;
            for first in rows.map(|row| row * self.shape.cols()) {
                let (start, end) = (first + cols.start, first + cols.end);
                for (word, bits) in (start / 64..).zip(&mut words[start / 64..end.div_ceil(64)]) {
                    let before = |index: usize| low_bits(index.saturating_sub(64 * word));
                    *bits |= before(end) & !before(start);
                }
            }
        }
        Ok(mask)
    }

    /// Whether all the box from `first` to `last` is known to be off the Earth.
    pub fn is_off(&self, first: Cell, last: Cell) -> bool {
        match &self.points {
            Points::Mesh(mesh) => mesh.is_off(first, last),
            Points::Graticule { .. } => false,
        }
    }

    /// The most that `measure` gives, apart from NaN, for cells whose steps stand for those of all the others.
    pub fn greatest(&self, measure: &(dyn Fn(Cell) -> f64 + Sync)) -> f64 {
        let (rows, cols) = (self.shape.rows(), self.shape.cols());
        let ends = |count: usize| (0..count.min(3)).chain(count.saturating_sub(3).max(3)..count);
        let mut lattices = Vec::<[Vec<usize>; 2]>::new();
        match &self.points {
            Points::Graticule { is_transposed: false, .. } => {
                lattices.push([(0..rows).collect(), ends(cols).collect()]);
            }
            Points::Graticule { .. } => lattices.push([ends(rows).collect(), (0..cols).collect()]),
            Points::Mesh(mesh) => mesh.for_patches(&mut |spans, surface| {
                let some = |span: Range<usize>| {
                    let stride =
                        if surface == Surface::Smooth { span.len().div_ceil(3) } else { 1 };
                    (span.start..span.end - 1).step_by(stride).chain([span.end - 1]).collect()
                };
                lattices.extend((surface != Surface::Off).then(|| spans.map(some)));
            }),
        }
        // Floats that are not negative are in the order of their bits.
        let greatest = AtomicU64::new(0);
        let Ok(()) = for_each(self.shape.area(), lattices.chunks(16), |lattices| {
            for [rows, cols] in lattices {
                let cells =
                    rows.iter().flat_map(|&row| cols.iter().map(move |&col| Cell::new(row, col)));
                greatest
                    .fetch_max(cells.map(measure).fold(0.0, f64::max).to_bits(), Ordering::Relaxed);
            }
            Ok::<_, Infallible>(())
        });
        f64::from_bits(greatest.into_inner())
    }

    /// No step is shorter or longer by this factor than those of all the cells that [`Self::greatest`] tries.
    pub fn variation(&self) -> f64 {
        if matches!(self.points, Points::Mesh(_)) { 1.1 } else { 1.0 + 1e-6 }
    }

    /// No step to the next row is longer than the first of these, and none to the next column than the
    /// second.
    pub fn longest_sides(&self) -> [f64; 2] {
        if let Some(&known) = self.longest_sides.get() {
            return known;
        }
        // A thread that waited on the lock could be handed other work that needs it.
        let found = [(1, 0), (0, 1)].map(|(rows, cols)| {
            let length = |cell| self.distance(cell, self.wrap.moved(cell, rows, cols));
            self.greatest(&length) * self.variation()
        });
        *self.longest_sides.get_or_init(|| found)
    }

    /// The longest diagonal of any cell.
    pub fn longest_diagonal(&self) -> f64 {
        self.greatest(&|cell| self.ground.diagonal(cell))
    }
}

fn cells_of([rows, cols]: [Range<usize>; 2]) -> impl Iterator<Item = Cell> {
    rows.flat_map(move |row| cols.clone().map(move |col| Cell::new(row, col)))
}
