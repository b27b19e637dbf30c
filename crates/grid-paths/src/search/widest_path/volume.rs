//! The two floods in a volume, which spread a word of 64 cells along a row at a time.
//!
//! A flood has *seen* the cells that it has reached, and those beside them. It goes depth first, and
//! towards the other end first.

use grid_core::internal::{Buffer, CELLS_PER_REPORT, ones, pack_word, push, simd};
use grid_core::{Cell, Corners, Error, Shape, Stage, dispatch, with_view};

use crate::model::capacity::{Capacities, Rank};
use crate::model::cube;
use crate::model::problem::CapacityProblem;

/// Some cells of one word of a row.
#[derive(Clone, Copy, Debug)]
struct Part {
    /// The slice, the row and the word.
    at: [u32; 3],
    cells: u64,
}

impl Part {
    fn first(self) -> Cell {
        let [slice, row, word] = self.at.map(|at| at as usize);
        Cell::in_slice(slice, row, 64 * word)
    }
}

/// The position of the word of `cell` among those of a volume whose rows are padded.
#[inline(always)]
fn word_of(shape: Shape, cell: Cell) -> usize {
    shape.stacked_row(cell) * shape.cols().div_ceil(64) + cell.col / 64
}

#[derive(Debug, Default)]
struct Flood {
    seen: Buffer<u64>,
    /// Every change to `seen`, as the word and the cells that were new to it. The first `kept` stay.
    log: Vec<(u32, u64)>,
    kept: usize,
    /// What each round starts from: the cells that are seen for good, and not reached.
    boundary: Vec<Part>,
    /// What this round has seen, and has yet to spread from.
    waiting: Vec<Part>,
    /// What this round has seen below its floor.
    refused: Vec<Part>,
    /// The offsets of the rows beside one, in the order in which they are to wait.
    sides: Vec<[isize; 3]>,
}

impl Flood {
    /// Makes the `cells` of the word that starts at `first` seen, and gives those that were not.
    #[inline(always)]
    fn see(&mut self, shape: Shape, first: Cell, cells: u64) -> Result<u64, Error> {
        let word = word_of(shape, first);
        let new = cells & !self.seen[word];
        if new != 0 {
            self.seen[word] |= new;
            push(&mut self.log, (word as u32, new))?;
        }
        Ok(new)
    }

    #[inline(always)]
    fn offer(&mut self, shape: Shape, first: Cell, cells: u64) -> Result<(), Error> {
        if cells == 0 || !shape.contains(first) {
            return Ok(());
        }
        let ([slice, row, col], cells) = (first.axes(), self.see(shape, first, cells)?);
        let part = Part { at: [slice, row, col / 64].map(|at| at as u32), cells };
        if cells == 0 { Ok(()) } else { push(&mut self.waiting, part) }
    }

    fn undo(&mut self) {
        self.log.drain(self.kept..).for_each(|(word, cells)| self.seen[word as usize] &= !cells);
    }

    /// Spreads from a `part` that waited, and says whether that touches the `other` flood.
    #[inline(always)]
    fn spread(&mut self, part: Part, level: &Level, other: &Self) -> Result<bool, Error> {
        let (walls, first) = (level.capacities.walls, part.first());
        let shape = walls.shape();
        let inside = walls.open_word(shape.stacked_row(first), first.col / 64);
        let open = level.open(first, inside);
        if part.cells & inside & !open != 0 {
            push(&mut self.refused, Part { cells: part.cells & inside & !open, ..part })?;
        }
        let seeds = part.cells & open;
        let upward = |seeds: u64, open: u64| (open.wrapping_add(seeds) ^ open) & open | seeds;
        let runs =
            upward(seeds, open) | upward(seeds.reverse_bits(), open.reverse_bits()).reverse_bits();
        let reached = seeds | self.see(shape, first, runs)?;
        if reached & other.seen[word_of(shape, first)] != 0 {
            return Ok(true);
        }
        for side in (0..self.sides.len()).take_while(|_| reached != 0) {
            let ([slices, rows, words], [slice, row, col]) = (self.sides[side], first.axes());
            let is_wide = slices.unsigned_abs() + rows.unsigned_abs() < level.most_axes;
            let cells = match words {
                0 if is_wide => reached | reached << 1 | reached >> 1,
                0 => reached,
                1 => reached >> 63,
                _ => reached << 63,
            };
            let [slice, row] = [slice.wrapping_add_signed(slices), row.wrapping_add_signed(rows)];
            self.offer(
                shape,
                Cell::in_slice(slice, row, col.wrapping_add_signed(64 * words)),
                cells,
            )?;
        }
        Ok(false)
    }
}

/// The map that a round floods.
struct Level<'a> {
    capacities: &'a Capacities<'a>,
    floor: Rank,
    /// Cells are joined if they lie apart along so many axes, at most.
    most_axes: usize,
}

impl Level<'_> {
    /// Which of some `cells`, of the word that starts at `first`, keep the floor.
    #[inline(always)]
    fn open(&self, first: Cell, cells: u64) -> u64 {
        let Some(values) = self.capacities.values else { return cells };
        let kept = with_view!(values, view => {
            let [least, most] = self.capacities.values_at_least(view, self.floor);
            let values = &view.row(view.shape().stacked_row(first))[first.col..];
            let values = &values[..values.len().min(64)];
            dispatch!(simd::level(), simd => pack_word(simd, values, |&it| (it >= least) & (it <= most)))
        });
        cells & kept | self.capacities.grace.map_or(0, |grace| grace.among(first, cells & !kept))
    }
}

#[derive(Debug, Default)]
pub(super) struct VolumeFloods([Flood; 2]);

impl VolumeFloods {
    /// Forgets the last search, and puts the ends of `problem` on the boundaries.
    pub(super) fn reset(&mut self, problem: &CapacityProblem<'_>) -> Result<(), Error> {
        let (shape, ends) = (problem.capacities.walls.shape(), problem.ends);
        let words = word_of(shape, shape.bottom_right()) + 1;
        let sources = [ends.starts.cells, ends.goals.cells];
        for (end, flood) in self.0.iter_mut().enumerate() {
            flood.kept = 0;
            flood.undo();
            if flood.seen.len() != words {
                flood.seen = Buffer::sparse(words)?;
            }
            flood.waiting.clear();
            for &cell in sources[end] {
                let mut first = cell;
                first.col -= cell.col % 64;
                flood.offer(shape, first, 1 << (cell.col % 64))?;
            }
            std::mem::swap(&mut flood.boundary, &mut flood.waiting);
            flood.kept = flood.log.len();
            let (own, far) = (sources[end][0].axes(), sources[1 - end][0].axes());
            let gain = |side: &[isize; 3]| {
                (0..3)
                    .map(|axis| side[axis] * (far[axis] as isize - own[axis] as isize))
                    .sum::<isize>()
            };
            let is_joined = |side: &[isize; 3]| {
                side.iter().filter(|&&it| it != 0).count() <= most_axes(problem)
            };
            flood.sides = (0..cube::CELLS).map(cube::offsets).filter(is_joined).collect();
            flood.sides.sort_by_key(gain);
        }
        Ok(())
    }

    /// Floods at `floor`, which is below that of every round whose flood was kept. If one flood runs out of
    /// cells before they touch, it is kept, and this gives its end.
    pub(super) fn run(
        &mut self,
        problem: &CapacityProblem<'_>,
        floor: Rank,
    ) -> Result<Option<usize>, Error> {
        let level = Level { capacities: problem.capacities, floor, most_axes: most_axes(problem) };
        for flood in &mut self.0 {
            flood.waiting.clone_from(&flood.boundary);
            flood.refused.clear();
        }
        let mut turn = 0;
        let enclosed = loop {
            if turn % (CELLS_PER_REPORT / 2) == 0 {
                problem.monitor.report(Stage::Searching, turn, 2 * self.0[0].seen.len())?;
            }
            let [flood, other] =
                self.0.get_disjoint_mut([turn % 2, 1 - turn % 2]).expect("two floods");
            let Some(part) = flood.waiting.pop() else {
                std::mem::swap(&mut flood.boundary, &mut flood.refused);
                flood.kept = flood.log.len();
                break Some(turn % 2);
            };
            if flood.spread(part, &level, other)? {
                break None;
            }
            turn += 1;
        };
        self.0.iter_mut().for_each(Flood::undo);
        Ok(enclosed)
    }

    /// The highest rank on the boundary of the flood from `end`.
    pub(super) fn boundary(&self, problem: &CapacityProblem<'_>, end: usize) -> Option<Rank> {
        problem.capacities.highest(self.0[end].boundary.iter().flat_map(|part| {
            let [slice, row, col] = part.first().axes();
            ones(part.cells).map(move |bit| Cell::in_slice(slice, row, col + bit))
        }))
    }

    /// Whether the flood from `end` has seen `cell` for good.
    pub(super) fn has_seen(&self, end: usize, shape: Shape, cell: Cell) -> bool {
        self.0[end].seen[word_of(shape, cell)] >> (cell.col % 64) & 1 != 0
    }
}

/// Unless corners are cut, a step's footprint joins its ends through faces.
fn most_axes(problem: &CapacityProblem<'_>) -> usize {
    let neighbourhood = &problem.neighbourhood;
    if neighbourhood.corners == Corners::Cut { cube::most_axes(neighbourhood.moves) } else { 1 }
}
