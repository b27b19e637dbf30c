//! The nearest site to each cell of one square of the map.

use bytemuck::Zeroable;
use grid_core::internal::{Ball, Block, Buffer, Geocentric, low_bits, ones, reserve, simd};
use grid_core::{Cell, Error, dispatch};

use super::sites::{Rival, Site, Sites};
use crate::level::WORD;

/// The side of the square. One word of a mask is a row of it.
pub(super) const TILE: usize = WORD;
/// That of its smallest quarters.
const LEAF: usize = Block::SIDE;
/// The squares of every size. The tile is 0, and the quarters of `n` are `4n + 1` to `4n + 4`.
const SQUARES: usize = (4 * (TILE / LEAF).pow(2) - 1) / 3;

type Plane<T> = [[T; TILE]; TILE];

#[derive(Clone, Copy, Zeroable)]
pub(super) struct Tile {
    pub(super) levels: Plane<f64>,
    /// Only if they are wanted.
    pub(super) indices: Plane<u64>,
}

#[derive(Clone, Copy)]
struct Square {
    number: usize,
    row: usize,
    col: usize,
    side: usize,
}

impl Square {
    const TILE: Self = Self { number: 0, row: 0, col: 0, side: TILE };

    fn quarters(self) -> [Self; 4] {
        let side = self.side / 2;
        std::array::from_fn(|at| Self {
            number: 4 * self.number + 1 + at,
            row: self.row + at / 2 * side,
            col: self.col + at % 2 * side,
            side,
        })
    }
}

pub(super) struct Searcher<'a> {
    sites: &'a Sites<'a>,
    locates: bool,
    off_earth: f64,
    /// The x, y and z of the cells. Those that need no search are NaN.
    points: Buffer<Plane<f64>>,
    balls: [Option<Ball>; SQUARES],
    /// The sites of a square follow those of the one that holds it.
    lists: Vec<Site>,
    /// On the ellipsoid, and on the sphere.
    tiles: Buffer<Tile>,
}

impl<'a> Searcher<'a> {
    /// Cells that are off the Earth get the level `off_earth`.
    pub(super) fn new(sites: &'a Sites<'a>, locates: bool, off_earth: f64) -> Result<Self, Error> {
        let (points, tiles) = (Buffer::zeroed(3)?, Buffer::zeroed(2)?);
        let (balls, lists) = ([None; SQUARES], Vec::new());
        Ok(Self { sites, locates, off_earth, points, balls, lists, tiles })
    }

    /// The tile whose first cell is `origin`.
    pub(super) fn search(&mut self, origin: Cell) -> Result<&Tile, Error> {
        let (centres, hazards) = (self.sites.centres, self.sites.hazards);
        let (rows, cols) =
            (centres.shape().rows() - origin.row, centres.shape().cols() - origin.col);
        let (rows, cols) = (rows.min(TILE), cols.min(TILE));
        let (mut marked, mut off) = ([0; TILE], [0; TILE]);
        for row in 0..TILE {
            let [xs, ys, zs] = &mut *self.points else { unreachable!("there are three axes") };
            let mut axes = [&mut xs[row], &mut ys[row], &mut zs[row]];
            let mut unsearched = u64::MAX;
            if row < rows {
                let first = Cell::new(origin.row + row, origin.col);
                centres.fill_row(first, axes.each_mut().map(|axis| &mut axis[..cols]));
                off[row] = axes[0].iter().rfold(0, |off, x| off << 1 | u64::from(x.is_nan()));
                marked[row] = hazards.row_word(first.row, first.col / WORD) & !off[row];
                unsearched = marked[row] | !low_bits(cols);
            }
            ones(unsearched).for_each(|col| axes.iter_mut().for_each(|axis| axis[col] = f64::NAN));
        }
        self.measure(0, [1.0; 3])?;
        self.measure_far()?;
        let tile = &mut self.tiles[0];
        for row in 0..rows {
            ones(off[row]).for_each(|col| tile.levels[row][col] = self.off_earth);
            for col in ones(marked[row]) {
                let cell = Cell::new(origin.row + row, origin.col + col);
                (tile.levels[row][col], tile.indices[row][col]) =
                    (0.0, self.sites.index_of(cell.into()));
            }
        }
        Ok(tile)
    }

    /// From 60° of arc to 90°, the levels pass smoothly to those of the sphere.
    fn measure_far(&mut self) -> Result<(), Error> {
        let ellipsoid = self.sites.centres.ground().ellipsoid();
        let near = ellipsoid.mean_radius().powi(2);
        let is_far = |level: &f64| (*level > near) & (*level < f64::INFINITY);
        if !self.tiles[0].levels.as_flattened().iter().fold(false, |any, level| any | is_far(level))
        {
            return Ok(());
        }
        let around = ellipsoid.mean_radius() / ellipsoid.semi_major_axis();
        let stretch = [around, around, around / (1.0 - ellipsoid.flattening())];
        for (plane, factor) in self.points.iter_mut().zip(stretch) {
            plane.as_flattened_mut().iter_mut().for_each(|value| *value *= factor);
        }
        self.measure(1, stretch)?;
        let [tile, sphere] = &mut *self.tiles else { unreachable!("there are two tiles") };
        for (row, col) in (0..TILE * TILE).map(|at| (at / TILE, at % TILE)) {
            let level = &mut tile.levels[row][col];
            if is_far(level) {
                *level += (sphere.levels[row][col] - *level) * (*level / near - 1.0).min(1.0);
                tile.indices[row][col] = sphere.indices[row][col];
            }
        }
        Ok(())
    }

    fn measure(&mut self, tile: usize, stretch: Geocentric) -> Result<(), Error> {
        self.tiles[tile].levels = [[f64::INFINITY; TILE]; TILE];
        if self.locates {
            self.tiles[tile].indices = [[u64::MAX; TILE]; TILE];
        }
        let Some(ball) = self.bound(Square::TILE) else { return Ok(()) };
        self.lists.clear();
        self.sites.list(ball, stretch, &mut self.lists)?;
        self.filter(tile, Square::TILE, 0)
    }

    /// Finds the ball of `square`, and of all that it holds.
    fn bound(&mut self, square: Square) -> Option<Ball> {
        let Square { number, row, col, side } = square;
        self.balls[number] = if side == LEAF {
            let [xs, ys, zs] = &*self.points else { unreachable!("there are three axes") };
            let cells = (0..LEAF * LEAF).map(|at| (row + at / LEAF, col + at % LEAF));
            Ball::around_points(cells.map(|(row, col)| [xs[row][col], ys[row][col], zs[row][col]]))
        } else {
            Ball::around(square.quarters().map(|quarter| self.bound(quarter)).into_iter().flatten())
        };
        self.balls[number]
    }

    /// Measures `square` from the sites that are listed from `first` on.
    fn filter(&mut self, tile: usize, square: Square, first: usize) -> Result<(), Error> {
        let (Some(ball), end) = (self.balls[square.number], self.lists.len()) else {
            return Ok(());
        };
        let rivals = self.lists[first..].iter().map(|site| Rival::new(ball, site.point));
        let Some(best) = rivals.reduce(|best, it| if it.square < best.square { it } else { best })
        else {
            return Ok(());
        };
        reserve(&mut self.lists, end - first)?;
        for at in first..end {
            let site = self.lists[at];
            if !best.hides(site.point) {
                self.lists.push(site);
            }
        }
        if square.side > LEAF {
            square
                .quarters()
                .into_iter()
                .try_for_each(|quarter| self.filter(tile, quarter, end))?;
        } else {
            let (points, sites, tile) = (&*self.points, &self.lists[end..], &mut self.tiles[tile]);
            dispatch!(simd::level(), _ => match self.locates {
                true => try_all::<true>(points, sites, square, tile),
                false => try_all::<false>(points, sites, square, tile),
            });
        }
        self.lists.truncate(end);
        Ok(())
    }
}

#[inline(always)]
fn try_all<const LOCATES: bool>(
    points: &[Plane<f64>],
    sites: &[Site],
    square: Square,
    tile: &mut Tile,
) {
    let cols = square.col..square.col + LEAF;
    for row in square.row..square.row + LEAF {
        let [xs, ys, zs] = [&points[0], &points[1], &points[2]].map(|it| &it[row][cols.clone()]);
        let (mut levels, mut indices) = ([f64::INFINITY; LEAF], [u64::MAX; LEAF]);
        for &Site { point, index } in sites {
            for at in 0..LEAF {
                let level = grid_core::internal::squared_chord([xs[at], ys[at], zs[at]], point);
                if LOCATES {
                    indices[at] = if level < levels[at] { index } else { indices[at] };
                }
                levels[at] = if level < levels[at] { level } else { levels[at] };
            }
        }
        tile.levels[row][cols.clone()].copy_from_slice(&levels);
        if LOCATES {
            tile.indices[row][cols.clone()].copy_from_slice(&indices);
        }
    }
}
