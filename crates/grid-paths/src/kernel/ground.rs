//! Least costs on a grid: chooses the kernel.

use grid_core::{Cell, Error, Monitor, Moves, Shape};

use super::Scratch;
use super::buckets::{self, Unsuited};
use super::jump::Query;
use super::layout::Layout;
use super::regions::Regions;
use super::relief::Relief;
use super::spread::{Reach, Spread};
use super::stretch::Stretch;
use super::tariff::Tariff;
use super::wave::{Gates, Planar, shortest_route};
use crate::ends::EndSets;
use crate::gait::Gait;

/// Below this many cells, no search is long enough to be worth avoiding.
pub(crate) const SMALL_MAP: usize = 1 << 14;
const NEXT_DOOR: usize = 3;
const POCKET_TILES: usize = 512;

/// Where a route may go, and what its steps cost. No end that it is given may be blocked.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Ground<'a> {
    pub(crate) layout: &'a Layout,
    pub(crate) gait: Gait,
    pub(crate) tariff: Tariff<'a>,
    /// Costs above this are of no interest, so a kernel may stop there.
    pub(crate) budget: f64,
    pub(crate) monitor: &'a Monitor,
}

impl Ground<'_> {
    /// The cheapest route from any start to any goal. `None` if there is none within the budget,
    /// though one beyond it may be given.
    pub(crate) fn route(
        &self,
        scratch: &mut Scratch,
        ends: EndSets<'_>,
    ) -> Result<Option<Vec<Cell>>, Error> {
        match ends.single() {
            _ if self.layout.regions.get().is_some_and(|regions| regions.separate(ends)) => {
                Ok(None)
            }
            Some(ends) if let Some(stretch) = Stretch::on(self.shape(), ends) => {
                stretch.route(self.layout.blocked())
            }
            Some(ends) if self.is_uniform() && self.gait.moves == Moves::Four => {
                let open = Planar {
                    tiling: self.layout.tiling(),
                    tiles: self.layout.open_tiles()?,
                    free: |_| Gates::ALL,
                };
                shortest_route(&mut scratch.waves, open, ends, self.monitor)
            }
            _ if self.is_in_a_pocket(scratch, ends)? => Ok(None),
            Some(ends) if self.can_jump() => {
                let longest = self.budget / self.tariff.range.lowest / self.gait.shortest_step();
                let query = Query {
                    blocked: self.layout.blocked(),
                    corners: self.gait.corners,
                    ends,
                    longest,
                    monitor: self.monitor,
                };
                self.layout.jumps.route(&mut scratch.jumps, query)
            }
            _ => self.weighted_route(scratch, ends),
        }
    }

    /// The least costs from the starts, for at least every cell of every cheapest route to a goal.
    /// Other cells have the cost of some route, or infinity.
    pub(crate) fn reach<'s>(
        &self,
        scratch: &'s mut Scratch,
        ends: EndSets<'_>,
    ) -> Result<Reach<'s>, Error> {
        if buckets::suits(self)
            && let Ok(store) = scratch.buckets.reach(self, ends)?
        {
            return Ok(Reach::Buckets(store));
        }
        self.search_reach(&mut scratch.search, ends)
    }

    /// Every cell's least cost from any of `starts`.
    pub(crate) fn spread(&self, starts: &[Cell]) -> Result<Spread, Error> {
        let costs = if self.is_a_line() && self.gait.moves.count() <= 8 {
            Ok(self.line_surface(starts)?)
        } else if self.is_tiny() {
            Ok(self.swept_surface(starts)?)
        } else if buckets::suits(self) {
            buckets::surface(self, starts)?
        } else {
            Err(Unsuited)
        };
        costs.map_or_else(
            |Unsuited| self.search_spread(starts),
            |costs| Ok(Spread { costs, parents: None }),
        )
    }

    /// Works out now whatever many calls of [`Self::route`] would share.
    pub(crate) fn prepare(&self) -> Result<(), Error> {
        self.layout.regions.get_or_make(|| Regions::new(self.layout.blocked(), &self.gait))?;
        if self.is_uniform() && self.gait.moves == Moves::Four {
            self.layout.open_tiles()?;
        } else if self.can_jump() {
            self.layout.jumps.prepare(self.layout.blocked(), self.gait.corners, self.monitor)?;
        }
        Ok(())
    }

    pub(super) fn shape(&self) -> Shape {
        self.layout.blocked().shape()
    }

    fn weighted_route(
        &self,
        scratch: &mut Scratch,
        ends: EndSets<'_>,
    ) -> Result<Option<Vec<Cell>>, Error> {
        let route = if self.is_tiny() && self.tariff.range.lowest > 0.0 {
            buckets::route_to_cheapest(self, ends, &self.swept_surface(ends.starts)?)?
        } else if let Some(route) = self.route_next_door(scratch, ends)? {
            Ok(Some(route))
        } else if buckets::suits(self) {
            scratch.buckets.route(self, ends)?
        } else {
            Err(Unsuited)
        };
        route.or_else(|Unsuited| self.search_route(&mut scratch.search, ends))
    }

    /// Ends this close are often joined sooner than the buckets could load a tile.
    fn route_next_door(
        &self,
        scratch: &mut Scratch,
        ends: EndSets<'_>,
    ) -> Result<Option<Vec<Cell>>, Error> {
        match ends.single() {
            Some(pair) if pair.rows_apart().max(pair.cols_apart()) <= NEXT_DOOR => {
                self.route_within(&mut scratch.search, ends, (2 * NEXT_DOOR + 1).pow(2), |_| true)
            }
            _ => Ok(None),
        }
    }

    /// Spares a search of the whole map for an end that lies in a small pocket.
    fn is_in_a_pocket(&self, scratch: &mut Scratch, ends: EndSets<'_>) -> Result<bool, Error> {
        if self.layout.regions.get().is_some() || self.shape().area() < SMALL_MAP {
            return Ok(false);
        }
        scratch.pockets.shut_in(
            &Relief::flat(self.layout.blocked()),
            &self.gait,
            ends,
            POCKET_TILES,
            self.monitor,
        )
    }

    fn can_jump(&self) -> bool {
        self.is_uniform() && self.gait.moves == Moves::Eight
    }

    /// Whether a step's cost depends on its length alone, and the sides are equally long.
    fn is_uniform(&self) -> bool {
        self.tariff.rates.is_none()
            && self.tariff.range.lowest > 0.0
            && self.gait.cell_size().is_square()
    }
}
