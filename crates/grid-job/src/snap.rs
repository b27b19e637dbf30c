//! `snap`: moves the ends that no route may use to the nearest cells that one may.

use std::sync::Arc;

use grid_core::internal::{push, setting};
use grid_core::{Cell, message};
use grid_paths::{Ends, Planner, Snapped, Unsnapped};

use crate::observer::Warnings;
use crate::questions::route::left_out;
use crate::{Answer, End, EndList, Error, MapContext, Result, Setup, Side};

/// How far the two ends of a route were moved, if ends are snapped.
#[derive(Clone, Copy, Debug, Default)]
pub struct Moved {
    pub(crate) start: Option<f64>,
    pub(crate) goal: Option<f64>,
}

impl Moved {
    pub(crate) fn add_to(self, answer: Answer) -> Answer {
        Answer { start_moved: self.start, goal_moved: self.goal, ..answer }
    }
}

impl Setup {
    /// One pair of cells as a search is to take them.
    pub(crate) fn snapped(&self, planner: &Planner, ends: Ends) -> Result<(Ends, Moved)> {
        let Some(distance) = self.options.snap else { return Ok((ends, Moved::default())) };
        let snap = |cell: Cell| {
            planner.terrain().shape().index_of(cell)?;
            let snapped = planner.snap(cell, distance)?;
            Ok::<_, Error>(snapped.map_or((cell, 0.0), |it| (it.cell, it.moved)))
        };
        let (start, goal) = (snap(ends.start)?, snap(ends.goal)?);
        Ok((Ends::new(start.0, goal.0), Moved { start: Some(start.1), goal: Some(goal.1) }))
    }

    /// How far the start and the goal at these positions were moved.
    pub(crate) fn moved(&self, start: usize, goal: usize) -> Moved {
        let [starts, goals] = &self.distances_moved;
        Moved { start: starts.get(start).copied(), goal: goals.get(goal).copied() }
    }

    /// Makes `given` the starts or the goals, unless there are none, and snaps that side's ends.
    pub(crate) fn place_ends(
        &mut self,
        side: Side,
        given: &[End],
        planner: &Planner,
        warnings: &mut Warnings<'_>,
    ) -> Result<()> {
        let Some(distance) = self.options.snap else { return self.context.set_ends(side, given) };
        let mut moved = Vec::new();
        let mut snap = |point: Option<Unsnapped>| {
            let snapped = point.map(|point| planner.snap(point, distance)).transpose()?.flatten();
            push(&mut moved, snapped.map_or(0.0, |Snapped { moved, .. }| moved))?;
            Ok(snapped.map(|it| it.cell))
        };
        let context = &mut self.context;
        match context.ends_mut(side) {
            EndList::Places(places) if given.is_empty() => {
                if planner.terrain().shape().is_volume() {
                    let cause = " cannot move places in a volume; give them as cells";
                    return Err(Error::invalid(message![setting("snap"), cause]));
                }
                let places = Arc::make_mut(places);
                for position in 0..places.ids().len() {
                    if let Some(cell) = snap(places.point(position).map(|(point, _)| point.into()))?
                    {
                        places.move_point(position, cell);
                    }
                }
                context.check_points(side, planner, warnings)?;
            }
            own if given.is_empty() => {
                let own = Vec::from_iter(own.all_cells().map(End::Cell));
                context.set_ends_by(side, &own, snap)?;
            }
            _ => context.set_ends_by(side, given, snap)?,
        }
        let (count, farthest) = (
            moved.iter().filter(|&&it| it > 0.0).count(),
            moved.iter().copied().fold(0.0, f64::max),
        );
        // A route says how far its own ends were moved.
        if count > 0 && (moved.len() > 1 || self.is_surface_alone && side == Side::Start) {
            let (noun, farthest) = (side.keyword(), context.length(farthest));
            warnings.note(message![
                setting("snap"),
                " moved {count} of the {noun}s, by up to {farthest}"
            ]);
        }
        self.distances_moved[side as usize] = moved.into();
        Ok(())
    }
}

impl MapContext {
    /// Tells of the places of one point that have no open cell near enough.
    fn check_points(
        &mut self,
        side: Side,
        planner: &Planner,
        warnings: &mut Warnings<'_>,
    ) -> Result<()> {
        let list = self.ends_mut(side).clone();
        if list.all_cells().next().is_none() {
            let cause =
                format!("no {} is on the map, or near enough to an open cell for ", side.keyword());
            let mend = "; raise it, or check that the places are for this map";
            return Err(Error::in_file(&self.name, message!["{cause}", setting("snap"), mend]));
        }
        let is_lost = |at: usize| list.cells(at).all(|cell| planner.is_blocked(cell));
        if !(0..list.len()).all(is_lost) {
            let is_point = |at| list.places().is_some_and(|places| places.point(at).is_some());
            let lost = (0..list.len()).filter(|&at| is_point(at) && is_lost(at));
            let all = left_out(side, &list, lost, "too far from an open cell");
            all.into_iter().for_each(|warning| warnings.add(warning));
        }
        Ok(())
    }
}
