//! The steps that a route may take: which are legal from a cell, and how long they are.

use grid_core::internal::{MovesKind, Wrap, low_bits, ones, setting};
use grid_core::{Cell, CellSize, Corners, Error, Mask, Moves, Shape, Terrain, message};

use super::cube::{self, Norm};
use super::offset::{FOOTPRINTS, LEGAL, OFFSETS, Offset, offset, window_bit};

/// The steps that a route may take on cells of one size.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Neighbourhood {
    pub(crate) moves: Moves,
    pub(crate) corners: Corners,
    /// The edges that steps may cross.
    pub(crate) wrap: Wrap,
    cell_size: CellSize,
    /// Whether the map is a volume. The moves are yet to be [checked](Self::check) against that.
    pub(crate) is_volume: bool,
    /// By [`Offset::kind`], or in a volume by [`cube::kind`].
    lengths: [f64; 8],
}

impl Default for Neighbourhood {
    fn default() -> Self {
        Self {
            moves: Moves::Four,
            corners: Corners::Avoid,
            wrap: Wrap::default(),
            cell_size: CellSize::UNIT,
            is_volume: false,
            lengths: [0.0; 8],
        }
        .on_cells(CellSize::UNIT)
    }
}

impl Neighbourhood {
    pub(crate) fn on(self, terrain: &Terrain) -> Self {
        Self { wrap: terrain.wrap(), ..self.on_cells(terrain.cell_size()) }
    }

    /// Where `step` leads from `cell`. Past an edge that is not joined, that is outside the map.
    #[inline(always)]
    pub(crate) fn after(&self, cell: Cell, step: Offset) -> Cell {
        step.around(self.wrap, cell)
    }

    /// The step between two neighbours.
    #[inline(always)]
    pub(crate) fn step(&self, from: Cell, to: Cell) -> Offset {
        Offset::within(self.wrap, from, to)
    }

    /// The steps through the sides of the cells of a map.
    pub(crate) fn of(shape: Shape) -> Self {
        let moves = if shape.is_volume() { Moves::Six } else { Moves::Four };
        Self { moves, is_volume: shape.is_volume(), ..Self::default() }.on_cells(CellSize::UNIT)
    }

    /// Fails unless the moves are those of this kind of map.
    #[inline]
    pub(crate) fn check(&self) -> Result<(), Error> {
        let problem = match (self.is_volume, self.moves.are_in_volume()) {
            (true, false) => "must be 6, 18 or 26, as the map is a volume",
            (false, true) => "cannot be those of a volume, as the map is flat",
            _ => return Ok(()),
        };
        Err(Error::bad_option("moves", problem))
    }

    pub(crate) fn on_cells(self, cell_size: CellSize) -> Self {
        let lengths = std::array::from_fn(|kind| match self.is_volume {
            true => cell_size.span_of([kind / 4, kind / 2 % 2, kind % 2].map(|cells| cells as f64)),
            false => cell_size.span((kind / 3) as f64, (kind % 3) as f64),
        });
        Self { cell_size, lengths, ..self }
    }

    /// The same steps, each as long as a cell is wide.
    pub(crate) fn with_equal_steps(self) -> Self {
        Self { lengths: [self.cell_size.width(); 8], ..self }
    }

    /// Whether the sides are equally long, and a diagonal √2 times that.
    pub(crate) fn is_octile(&self) -> bool {
        self.cell_size.is_square() && !self.has_equal_steps()
    }

    pub(crate) fn has_equal_steps(&self) -> bool {
        self.lengths == [self.cell_size.width(); 8]
    }

    /// Fails in any direction, for a `question` that only steps can answer.
    pub(crate) fn check_steps(&self, question: &str) -> Result<(), Error> {
        if self.moves != Moves::Any {
            return Ok(());
        }
        let mend = setting("moves").to(if self.is_volume { 26 } else { 8 });
        let problem =
            message!["cannot be any for {question}, which goes from cell to cell; use ", mend];
        Err(Error::bad_option("moves", problem))
    }

    pub(crate) fn cell_size(&self) -> CellSize {
        self.cell_size
    }

    /// The steps of a flat map.
    pub(crate) fn offsets(&self) -> &'static [Offset] {
        &OFFSETS[..self.moves.count()]
    }

    #[inline(always)]
    pub(crate) fn length(&self, step: Offset) -> f64 {
        self.lengths[step.kind()]
    }

    /// The length of the step between two neighbours in a volume.
    #[inline(always)]
    pub(crate) fn length_between(&self, from: Cell, to: Cell) -> f64 {
        self.lengths[cube::kind(from.apart(to))]
    }

    /// Where the step of one of the bits of [`Self::legal_steps`] leads from `cell`, and its length.
    #[inline(always)]
    pub(crate) fn take(&self, way: usize, cell: Cell) -> (Cell, f64) {
        if self.is_volume {
            let next = cube::moved(cell, way);
            return (next, self.length_between(cell, next));
        }
        let step = OFFSETS[way % OFFSETS.len()];
        (self.after(cell, step), self.length(step))
    }

    /// The cells that a legal step from `cell` leads to. Such a step is legal backwards too.
    #[inline]
    pub(crate) fn neighbours(
        &self,
        blocked: &Mask,
        cell: Cell,
    ) -> impl Iterator<Item = Cell> + use<> {
        let Self { is_volume, wrap, .. } = *self;
        ones(self.legal_steps(blocked, cell).into()).map(move |way| {
            if is_volume {
                cube::moved(cell, way)
            } else {
                OFFSETS[way % OFFSETS.len()].around(wrap, cell)
            }
        })
    }

    /// The lengths of the shortest routes over the open cells of a volume.
    #[inline]
    pub(crate) fn norm(&self) -> Norm {
        Norm::new(self.moves, self.lengths)
    }

    pub(crate) fn shortest_step(&self) -> f64 {
        self.cell_size.width().min(self.cell_size.height()).min(self.cell_size.depth())
    }

    /// Whether cells of a flat map that touch only at a corner are joined.
    pub(crate) fn slips_diagonally(&self) -> bool {
        self.corners == Corners::Cut && !self.is_volume && self.offsets().contains(&offset(1, 1))
    }

    /// No route between two cells is shorter.
    #[inline]
    pub(crate) fn least_length(&self, from: Cell, to: Cell) -> f64 {
        let [rows, cols] = self.wrap.apart(from, to);
        let straight = |rows: usize, cols: usize| {
            rows as f64 * self.cell_size.height() + cols as f64 * self.cell_size.width()
        };
        let diagonals = rows.min(cols);
        match self.moves.kind() {
            MovesKind::Four => straight(rows, cols),
            MovesKind::Eight => {
                diagonals as f64 * self.length(OFFSETS[4])
                    + straight(rows - diagonals, cols - diagonals)
            }
            MovesKind::Sixteen if self.has_equal_steps() => {
                self.fewest_steps(from, to) as f64 * self.cell_size.width()
            }
            MovesKind::Sixteen => self.cell_size.span(rows as f64, cols as f64),
            MovesKind::Six | MovesKind::Eighteen | MovesKind::TwentySix => {
                self.norm().of(from.apart(to).map(|cells| cells as f64))
            }
        }
    }

    /// No route between two cells has fewer steps.
    pub(crate) fn fewest_steps(&self, from: Cell, to: Cell) -> usize {
        let ([slices, ..], [rows, cols]) = (from.apart(to), self.wrap.apart(from, to));
        let (most, all) = (slices.max(rows).max(cols), slices + rows + cols);
        match self.moves.kind() {
            MovesKind::Four | MovesKind::Six => all,
            MovesKind::Eight | MovesKind::TwentySix => most,
            MovesKind::Sixteen => most.div_ceil(2),
            MovesKind::Eighteen => most.max(all.div_ceil(2)),
        }
    }

    /// The sum of the steps' lengths. Steps are counted by kind, so rounding does not build up.
    pub(crate) fn route_length(&self, cells: &[Cell]) -> f64 {
        let (mut counts, steps) = ([0usize; 8], cells.len() - 1);
        match self.moves.kind() {
            MovesKind::Four if self.cell_size.is_square() => {
                return steps as f64 * self.cell_size.width();
            }
            MovesKind::Four | MovesKind::Eight => {
                let (mut along_rows, mut along_cols) = (0, 0);
                for (from, to) in cells.iter().zip(&cells[1..]) {
                    along_rows += usize::from(from.row == to.row);
                    along_cols += usize::from(from.col == to.col);
                }
                counts[offset(0, 1).kind()] = along_rows;
                counts[offset(1, 0).kind()] = along_cols;
                counts[offset(1, 1).kind()] = steps - along_rows - along_cols;
            }
            MovesKind::Sixteen => {
                cells.windows(2).for_each(|step| counts[self.step(step[0], step[1]).kind()] += 1)
            }
            MovesKind::Six | MovesKind::Eighteen | MovesKind::TwentySix => {
                cells.windows(2).for_each(|step| counts[cube::kind(step[0].apart(step[1]))] += 1);
            }
        }
        counts.iter().zip(self.lengths).map(|(&count, length)| count as f64 * length).sum()
    }

    /// Calls `visit` with the cells that a step needs, other than the one that it leaves.
    #[inline(always)]
    pub(crate) fn for_footprint(&self, from: Cell, to: Cell, mut visit: impl FnMut(Cell)) {
        visit(to);
        if self.is_volume {
            if self.corners == Corners::Avoid {
                cube::beside(from, to).for_each(visit);
            }
        } else if from.row != to.row && from.col != to.col {
            if self.corners == Corners::Avoid {
                visit(Cell::new(from.row, to.col));
                visit(Cell::new(to.row, from.col));
            }
            self.step(from, to)
                .knight_crossing()
                .into_iter()
                .flatten()
                .for_each(|crossed| visit(self.after(from, crossed)));
        }
    }

    /// The window of open cells around `cell`.
    #[cold]
    fn open_near_seam(&self, blocked: &Mask, cell: Cell) -> u32 {
        let is_open = |cell: Cell| blocked.shape().contains(cell) && !blocked.contains(cell);
        let window = (-2..=2).flat_map(|rows| (-2..=2).map(move |cols| offset(rows, cols)));
        let open = window.filter(|&step| is_open(self.after(cell, step)));
        open.fold(0, |open, step| open | window_bit(step.rows, step.cols))
    }

    /// Bit `i` says whether step `OFFSETS[i]` from `cell`, or in a volume that to cell `i` of its [`cube`],
    /// stays inside and clear of `blocked`. There are none if the moves are of the other kind of map.
    #[inline(always)]
    pub(crate) fn legal_steps(&self, blocked: &Mask, cell: Cell) -> u32 {
        let (rows, cols) = (blocked.shape().rows(), blocked.shape().cols());
        let is_inner = |at: usize, len: usize| at.wrapping_sub(1) < len.saturating_sub(2);
        if !self.is_adjacent()
            || cell.slice().is_some()
            || !is_inner(cell.row, rows)
            || !is_inner(cell.col, cols)
        {
            return self.legal_steps_anywhere(blocked, cell);
        }
        let first = (cell.row - 1) * cols + cell.col - 1;
        let open = |row: usize| !blocked.bits(first + row * cols) as u32;
        self.legal_among([open(0), open(1), open(2)])
    }

    /// Whether each step is to one of the eight cells around another.
    #[inline(always)]
    pub(crate) fn is_adjacent(&self) -> bool {
        matches!(self.moves.kind(), MovesKind::Four | MovesKind::Eight)
    }

    /// Then, the legal steps from the middle of the open cells in the lowest three bits of three rows.
    #[inline(always)]
    pub(crate) fn legal_among(&self, [above, beside, below]: [u32; 3]) -> u32 {
        let open = above & 0o7 | (beside & 0o7) << 3 | (below & 0o7) << 6;
        let legal = LEGAL[usize::from(self.corners == Corners::Cut)][open as usize];
        u32::from(if self.moves == Moves::Four { legal & 0x0F } else { legal })
    }

    #[inline(never)]
    fn legal_steps_anywhere(&self, blocked: &Mask, cell: Cell) -> u32 {
        let shape = blocked.shape();
        if !shape.contains(cell) {
            return 0;
        }
        if self.is_volume {
            return cube::legal(cube::open_around(blocked, cell), self.moves, self.corners);
        }
        let first_col = cell.col.saturating_sub(2);
        let (missing, inside) = (first_col + 2 - cell.col, low_bits(shape.cols() - first_col));
        let open_row = |rows: isize| {
            let row = cell.row.wrapping_add_signed(rows);
            let open = if row < shape.rows() {
                !blocked.bits(row * shape.cols() + first_col) & inside
            } else {
                0
            };
            ((open << missing) as u32 & 0b11111) << (5 * (rows + 2))
        };
        let near = match self.wrap.is_joined() && self.wrap.is_near(cell, 2) {
            true => self.open_near_seam(blocked, cell),
            false => open_row(-1) | open_row(0) | open_row(1),
        };
        let footprints = &FOOTPRINTS[usize::from(self.corners == Corners::Cut)];
        let legal = |open: u32, ways: std::ops::Range<usize>| {
            ways.fold(0, |legal, way| legal | u32::from(footprints[way] & !open == 0) << way)
        };
        match self.moves.kind() {
            MovesKind::Four => legal(near, 0..4),
            MovesKind::Eight => legal(near, 0..8),
            MovesKind::Sixteen => legal(near | open_row(-2) | open_row(2), 0..16),
            MovesKind::Six | MovesKind::Eighteen | MovesKind::TwentySix => 0,
        }
    }
}
