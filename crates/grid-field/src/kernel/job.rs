//! One transform as plain data, which is all that a kernel sees of it.

use grid_core::internal::{Block, Meter, PARALLEL_CELLS};
use grid_core::{Border, CellSize, Ground, Mask, Monitor, Position, Shape, Stage, ValuesView};

use crate::level::{Level, LevelType, WORD};
use crate::metric::{Distance, Lengths, Norm};

/// One transform, with its options checked.
#[derive(Clone, Copy)]
pub(crate) struct Job<'a> {
    pub(crate) hazards: &'a Mask,
    /// The walls, if the metric is walking and one of them is no hazard. Otherwise no wall makes a
    /// walk longer, and the Manhattan norm gives its length.
    pub(crate) walls: Option<&'a Mask>,
    /// To each cell, those of another label are hazards too.
    pub(crate) labels: Option<ValuesView<'a>>,
    pub(crate) norm: Norm,
    pub(crate) cell_size: CellSize,
    /// If there is one, the norm is Euclidean and the cell size is not used.
    pub(crate) ground: Option<&'a Ground>,
    pub(crate) border: Border,
    /// The hazards beyond the edge. Only the kernels for walls and for the ground read them.
    pub(crate) outside: &'a [Position],
    /// The rows and columns of a rectangle that holds the map and those.
    pub(crate) extent: [u64; 2],
    pub(crate) level_type: LevelType,
    pub(crate) sizes: PartSizes,
    pub(crate) monitor: &'a Monitor,
}

/// Where a job's grid lies in a raster. The job's border and its outside hazards are the raster's.
#[derive(Clone, Copy, Default)]
pub(crate) struct Part<'a> {
    pub(crate) top_left: Position,
    /// The raster's numbers of rows and columns.
    pub(crate) whole: Position,
    /// Those of the raster's other parts that can matter.
    pub(crate) hazards: &'a [Position],
    /// The same on the ground, where they include the border and the outside hazards.
    pub(crate) blocks: &'a [Block],
}

/// How finely the kernels cut up a grid. No distance depends on it.
#[derive(Clone, Copy, Debug)]
pub(crate) struct PartSizes {
    /// The fewest rows in a band. A smaller one spends too much of its time on its two edges.
    pub(super) band_rows: usize,
    /// The fewest cells in a band.
    pub(super) band_cells: usize,
    /// The cells of a single line that are measured at once, in whole words.
    pub(super) line_piece: usize,
    /// The cells that could be measured in the time that it takes to set up a window for a repair.
    pub(crate) window_cells: usize,
}

impl PartSizes {
    /// So small that a test's grids cross many seams.
    #[cfg(test)]
    pub(crate) const TINY: Self =
        Self { band_rows: 3, band_cells: 1, line_piece: 2 * WORD, window_cells: 0 };
}

impl Default for PartSizes {
    fn default() -> Self {
        Self {
            band_rows: 32,
            band_cells: PARALLEL_CELLS,
            line_piece: 32 * WORD,
            window_cells: 4096,
        }
    }
}

impl<'a> Job<'a> {
    #[inline(always)]
    /// Walls that are all hazards are in no walk's way, and the other kernels are faster.
    pub(crate) fn without_idle_walls(self) -> Self {
        Self { walls: self.walls.filter(|walls| !walls.is_subset(self.hazards)), ..self }
    }

    pub(crate) fn shape(self) -> Shape {
        self.hazards.shape()
    }

    /// Whether the kernel for [volumes](super::volume) serves it.
    pub(crate) fn is_in_planes(self) -> bool {
        self.shape().is_volume() || self.labels.is_some()
    }

    pub(crate) fn lengths(self) -> Lengths {
        Lengths::of_levels(self.norm, self.cell_size)
    }

    pub(crate) fn meter(self) -> Meter<'a> {
        Meter::new(self.monitor, Stage::Measuring, self.shape().area())
    }

    /// Lowers the levels of `row` wherever the border is a nearer hazard.
    #[inline]
    pub(super) fn clamp_to_border<D: Distance>(
        self,
        distance: D,
        row: usize,
        levels: &mut [D::Level],
    ) {
        if self.border == Border::Open {
            return;
        }
        let vertical = distance.level(to_outside(row, self.shape().rows()), 0);
        levels.iter_mut().for_each(|level| *level = level.lesser(vertical));
        // No distance grows faster than that to a side, so the first cell that it loses is the last
        // to try.
        let lower = |(level, cols): (&mut D::Level, u32)| {
            let to_side = distance.level(0, cols);
            (to_side < *level).then(|| *level = to_side)
        };
        levels.iter_mut().zip(1..=u32::MAX).try_for_each(lower);
        levels.iter_mut().rev().zip(1..=u32::MAX).try_for_each(lower);
    }
}

/// The gap from position `at` of `len` to the nearer of the two positions just outside.
#[inline(always)]
fn to_outside(at: usize, len: usize) -> u32 {
    (at as u32 + 1).min(len as u32 - at as u32)
}

/// The level of the distance from a cell to the ring just outside the grid.
#[inline(always)]
pub(super) fn to_border<D: Distance>(
    distance: D,
    shape: Shape,
    row: usize,
    col: usize,
) -> D::Level {
    let vertical = distance.level(to_outside(row, shape.rows()), 0);
    vertical.lesser(distance.level(0, to_outside(col, shape.cols())))
}
