//! A planner, and what it keeps between queries.

use std::sync::{Mutex, PoisonError};

use grid_core::{Cell, Error, Grid, Mask, Outside, Shape, Terrain};
use grid_field::Field;

use super::options::Options;
use crate::collections::lazy::Lazy;
use crate::collections::revertible::Revertible;
use crate::index::journal::{Journal, Layer};
use crate::index::merge_tree::MergeTree;
use crate::index::obstacle_map::ObstacleMap;
use crate::index::repairable::Repairable;
use crate::model::geodesics::Geodesics;
use crate::query::check_ends::Forbidden;
use crate::solve::scratch::Scratch;

/// Answers questions about one terrain, and keeps what it works out for the next.
///
/// It computes the distance field when a question first needs it. Queries take `&self`, so threads
/// can share a planner; each running query has buffers of its own, which are kept too. Before sharing
/// a new one, call [`Self::prepare_routes`] or [`Self::prepare_safest`], or each thread may compute the field.
///
/// ```
/// use grid_paths::{Cell, Ends, Moves, Planner, Shape, Terrain};
///
/// let mut planner = Planner::new(Terrain::open(Shape::new(3, 3)?)).moves(Moves::Eight);
/// let ends = Ends::new(Cell::new(0, 0), Cell::new(2, 2));
/// assert_eq!(planner.route(ends)??.cells.len(), 3);
///
/// planner.set_wall(Cell::new(1, 1), true)?;
/// assert_eq!(planner.least_cost(ends)??, 4.0);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Debug)]
pub struct Planner {
    pub(super) terrain: Terrain,
    pub(super) options: Options,
    pub(super) caches: Caches,
    spare_scratch: Mutex<Vec<Scratch>>,
}

#[derive(Debug)]
pub(super) struct Caches {
    pub(super) journal: Journal,
    pub(super) field: Repairable<Field>,
    /// What the field of a robot with a radius is measured from.
    pub(super) walls_and_hazards: Repairable<Mask>,
    /// The hazards beyond the edge that the field needs.
    pub(super) outside: Lazy<Outside>,
    /// The rates with comfort's factor in them.
    pub(super) comfort: Repairable<Grid<f64>>,
    pub(super) geodesics: Lazy<Geodesics>,
    pub(super) merge_tree: Revertible<MergeTree, (Cell, Layer)>,
    /// Blocks only the walls.
    pub(super) walls: Repairable<ObstacleMap>,
    /// Blocks the walls, the hazards and all that is below the floor, with no grace.
    pub(super) clear: Repairable<ObstacleMap>,
}

impl Caches {
    pub(super) fn new(shape: Shape) -> Self {
        Self {
            journal: Journal::new(shape),
            field: Repairable::default(),
            walls_and_hazards: Repairable::default(),
            outside: Lazy::default(),
            comfort: Repairable::default(),
            geodesics: Lazy::default(),
            merge_tree: Revertible::default(),
            walls: Repairable::default(),
            clear: Repairable::default(),
        }
    }
}

impl Planner {
    /// Manhattan clearance and four moves, as in puzzles, until they are set otherwise.
    pub fn new(terrain: Terrain) -> Self {
        let (options, caches) = (Options::new(&terrain), Caches::new(terrain.shape()));
        Self { terrain, options, caches, spare_scratch: Mutex::default() }
    }

    /// The terrain, with every edit so far.
    pub fn terrain(&self) -> &Terrain {
        &self.terrain
    }

    /// The terrain, to keep.
    pub fn into_terrain(self) -> Terrain {
        self.terrain
    }

    /// Whether `cell` is a wall or a hazard, so that [`Self::route`] cannot start or end there.
    pub fn is_blocked(&self, cell: Cell) -> bool {
        self.forbidden().contains(cell)
    }

    pub(super) fn forbidden(&self) -> Forbidden<'_> {
        Forbidden {
            walls: self.terrain.walls(),
            hazards: Some(self.terrain.hazards()),
            cell_size: self.terrain.cell_size(),
            curved: self.terrain.ground().map(|_| &self.terrain),
        }
    }

    /// Lends buffers to `search`. One that fails may leave them in any state, so those are dropped.
    pub(super) fn with_scratch<T>(
        &self,
        search: impl FnOnce(&mut Scratch) -> Result<T, Error>,
    ) -> Result<T, Error> {
        let spares = || self.spare_scratch.lock().unwrap_or_else(PoisonError::into_inner);
        let mut scratch = spares().pop().unwrap_or_default();
        let result = search(&mut scratch)?;
        spares().push(scratch);
        Ok(result)
    }
}

/// The copy has the terrain and the settings, and works out the rest anew.
impl Clone for Planner {
    fn clone(&self) -> Self {
        Self { options: self.options.clone(), ..Self::new(self.terrain.clone()) }
    }
}
