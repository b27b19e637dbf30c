//! The lengths of the steps in a window.

use bytemuck::{Pod, Zeroable};
use fearless_simd::Simd;
use grid_core::internal::{Centres, Geocentric, simd};
use grid_core::{Cell, dispatch};

use super::line::Line;
use super::plane::{Plane, SIDE};
use super::sweep::Advance;
use crate::model::geodesics::{Geodesics, at_least_shortest};
use crate::model::offset::{OFFSETS, Offset, offset};
use crate::model::problem::Problem;
use crate::search::tiles::Frame;

/// It is used only on the ground.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub(crate) struct Lengths {
    /// By rows and by columns: for each even way, which leads to a later cell, its length from each cell.
    planes: [[Plane; OFFSETS.len() / 2]; 2],
    /// The x, y and z of each centre.
    points: [Plane; 3],
}

impl Lengths {
    pub(crate) fn load(&mut self, problem: &Problem<'_>, frame: &Frame) {
        let Some(geodesics) = problem.cost_model.geodesics else { return };
        let steps = problem.neighbourhood.offsets().iter().copied().step_by(2);
        let Self { planes: [by_rows, by_cols], points } = self;
        if !geodesics.vary_by_row_alone() {
            place(&geodesics.centres, frame, points);
        }
        for ((plane, transposed), step) in by_rows.iter_mut().zip(by_cols).zip(steps) {
            match geodesics.vary_by_row_alone() {
                true => look_up(geodesics, frame, step, plane),
                false => measure(&geodesics.centres, points, step, plane),
            }
            dispatch!(simd::level(), simd => plane.transpose_to(simd, transposed, !0, !0));
        }
    }

    /// By the lane that it ends in, the length of a `step` that ends so many lines `back` from an `advance`. The step
    /// is in lines along the advance, and in lanes.
    #[inline(always)]
    pub(crate) fn of<S: Simd>(
        &self,
        simd: S,
        problem: &Problem<'_>,
        advance: Advance,
        step: Offset,
        back: isize,
    ) -> Line<S> {
        match problem.cost_model.geodesics {
            Some(_) => self.on_ground(simd, advance, step, back),
            None => Line::splat(simd, problem.neighbourhood.length(advance.on_map(step))),
        }
    }

    /// The same, for a problem that is known to be on the ground.
    #[inline(always)]
    pub(crate) fn on_ground<S: Simd>(
        &self,
        simd: S,
        advance: Advance,
        step: Offset,
        back: isize,
    ) -> Line<S> {
        let way = advance.on_map(step).way();
        let first = if way.is_multiple_of(2) { step } else { offset(0, 0) };
        let plane = &self.planes[advance.axis][way / 2 % 8];
        Line::load(simd, plane.shifted(advance.line(first.rows + back), -first.cols))
    }
}

/// Where the rows are parallels, a step has its row's length unless it crosses the seam.
fn look_up(geodesics: &Geodesics, frame: &Frame, step: Offset, plane: &mut Plane) {
    let wrap = geodesics.centres.wrap();
    for (line, row) in frame.runs(1, 0).flat_map(|run| run.places()) {
        plane[line] = [geodesics.in_row(row, step).unwrap_or(f64::NAN); SIDE];
        for cols in frame.runs(2, 0).filter(|_| wrap.is_joined() && step.cols != 0) {
            let ends = cols.places().take(2).chain(cols.places().skip(cols.len.max(4) - 2));
            for (lane, col) in ends.filter(|&(_, col)| wrap.is_near(Cell::new(row, col), 2)) {
                plane[line][lane] = geodesics.length(Cell::new(row, col), step);
            }
        }
    }
}

fn place(centres: &Centres, frame: &Frame, points: &mut [Plane; 3]) {
    points.iter_mut().for_each(|plane| plane.lines.fill([f64::NAN; SIDE]));
    for (line, row) in frame.runs(1, 0).flat_map(|run| run.places()) {
        for cols in frame.runs(2, 0) {
            let axes = points.each_mut().map(|plane| &mut plane[line][cols.at..][..cols.len]);
            centres.fill_row(Cell::new(row, cols.first), axes);
        }
    }
}

fn measure(centres: &Centres, points: &[Plane; 3], step: Offset, plane: &mut Plane) {
    let ellipsoid = centres.ground().ellipsoid();
    let arcs = ellipsoid.arcs();
    dispatch!(simd::level(), _ => {
        for line in 0..SIDE - step.rows as usize {
            let (from, to) = (Points::of(points, line, 0), Points::of(points, line + step.rows as usize, step.cols));
            let (mut lengths, mut has_long) = ([0.0; SIDE], false);
            for (lane, length) in lengths.iter_mut().enumerate() {
                *length = at_least_shortest(arcs.between(from.get(lane), to.get(lane)));
                has_long |= (*length > arcs.longest) & (lane.wrapping_add_signed(step.cols) < SIDE);
            }
            if has_long {
                for (lane, length) in lengths.iter_mut().enumerate() {
                    *length = at_least_shortest(ellipsoid.geodesic(from.get(lane), to.get(lane)));
                }
            }
            plane[line] = lengths;
        }
    });
}

/// The x, y and z of a line of centres. An array's `map` is not always inlined, and a call would keep a loop from
/// vectorising.
#[derive(Clone, Copy)]
struct Points<'a>([&'a [f64; SIDE]; 3]);

impl<'a> Points<'a> {
    #[inline(always)]
    fn of([xs, ys, zs]: &'a [Plane; 3], line: usize, lanes: isize) -> Self {
        Self([xs.shifted(line, lanes), ys.shifted(line, lanes), zs.shifted(line, lanes)])
    }

    #[inline(always)]
    fn get(self, lane: usize) -> Geocentric {
        [self.0[0][lane], self.0[1][lane], self.0[2][lane]]
    }
}
