//! The searches of one window, on a worker.

use grid_core::internal::Element;
use grid_core::{Cell, Corners, Grid, Mask, Position, Terrain, Values, with_view};
use grid_paths::chunks::{Terminal, Totals};
use grid_paths::{Arrows, Ends, Places, Planner, Start};

use super::chunk::Chunk;
use super::patch::{Planes, Samples};
use super::task::{Edge, Rules, Source, Step};
use crate::plan::stepping;

use crate::questions::{arrows, bottleneck, route, walk};
use crate::set::Set;
use crate::{Question, Raster, Result};

/// A window's terrain, in which the hazards are all that the rules forbid.
pub(super) struct WindowSearch<'a> {
    chunk: &'a Chunk<'a>,
    planner: Planner,
    values: Option<Values>,
    levels: Option<Values>,
}

/// Every cell's least cost, and for an allocation the position of the source that it is from.
pub(super) struct Settled {
    pub(super) costs: Grid<f64>,
    pub(super) sources: Option<Grid<i32>>,
}

impl<'a> WindowSearch<'a> {
    pub(super) fn new(chunk: &'a Chunk<'a>, margin: &Samples, rules: Rules) -> Result<Self> {
        let (job, window) = (chunk.job, &chunk.task.window);
        let wide = chunk.with_patch(|patch| Ok(patch.widened(window, margin)?))?;
        let Planes { rates, heights, values, levels } = wide.planes;
        let shape = wide.walls.shape();
        // A crack is judged with the walls left out, so no other cell may pass for one.
        let mut closed = if chunk.avoids_hazards() { wide.hazards } else { Mask::empty(shape) };
        if let Some(levels) = levels.as_ref().filter(|_| rules.floor > f64::NEG_INFINITY) {
            let (sign, floor) = (chunk.sign(), rules.floor);
            let low = with_view!(levels.view(), view => Mask::matching(view, |it| sign * it.to_f64() < floor));
            closed = closed.union(&low?)?;
        }
        window
            .margin()
            .filter(|&cell| !window.is_open(cell))
            .try_for_each(|cell| Mask::set(&mut closed, cell, true))?;

        let mut terrain = Terrain::open(shape).with_cell_size(job.terrain().cell_size());
        if let Some(ground) = job.terrain().ground() {
            let (rows, cols) = (window.rows.chunk.start as i64, window.cols.chunk.start as i64);
            terrain = terrain
                .with_ground(ground.part(Position::new(-rows, -cols), job.terrain().shape()))?;
        }
        terrain = terrain.with_walls(wide.walls)?.with_hazards(closed)?;
        if let Some(rates) = rates {
            terrain = terrain.with_rates(rates)?;
        }
        if let Some(heights) = heights.filter(|_| rules.heeds_slopes) {
            terrain = terrain.with_heights(heights)?;
        }
        let budget = job.setup.options.max_cost.filter(|_| rules.heeds_budget);
        let planner = stepping(&job.setup, terrain).set(budget, Planner::max_cost);
        Ok(Self { chunk, planner, values, levels })
    }

    /// The maximum spanning forest of the widths, reduced to some cells and their nodes.
    pub(super) fn forest(self, terminals: &[(Cell, i64)]) -> Result<Vec<Edge>> {
        let (setup, terrain) = (&self.chunk.job.setup, self.planner.terrain());
        let blocked = terrain.walls().try_clone()?.union(terrain.hazards())?;
        let levels =
            self.levels.map_or_else(|| Grid::<u8>::zeros(blocked.shape()).map(Values::from), Ok)?;
        let terminals =
            Vec::from_iter(terminals.iter().map(|&(cell, node)| Terminal { cell, node }));
        let open = Terrain::open(blocked.shape()).with_walls(blocked)?;
        let question = bottleneck::question(setup, levels.view(), &open);
        let forest = question.reduced_forest(&terminals)?.into_iter();
        Ok(forest.map(|edge| Edge { ends: edge.ends, width: edge.width }).collect())
    }

    fn arrows(&self, pits: &[Cell]) -> Option<Arrows<'_>> {
        let setup = &self.chunk.job.setup;
        let codes = self.values.as_ref().filter(|_| setup.question == Question::Arrows)?;
        Some(arrows::question(setup, codes.view(), self.planner.terrain(), pits))
    }

    /// Those of a walk or of arrows.
    fn totals(&self, starts: &Places, pits: &[Cell]) -> Option<Result<Totals, grid_core::Error>> {
        let (setup, values) = (&self.chunk.job.setup, self.values.as_ref()?);
        Some(match self.arrows(pits) {
            Some(arrows) => arrows.totals_from(starts),
            None => {
                walk::question(setup, values.view(), self.planner.terrain()).totals_from(starts)
            }
        })
    }

    pub(super) fn settle(&self, sources: &[Source], pits: &[Cell]) -> Result<Settled> {
        let (setup, starts) = (&self.chunk.job.setup, places(sources)?);
        if let Some(totals) = self.totals(&starts, pits) {
            return Ok(Settled { costs: totals?.into_costs(), sources: None });
        }
        let (shape, allocates) = (self.planner.terrain().shape(), setup.wants(Raster::Allocation));
        let surface =
            (!starts.is_empty()).then(|| self.planner.surface(&starts, route::direction(setup)));
        let (sources, costs) = match surface.transpose()? {
            Some(Ok(surface)) => (allocates.then(|| surface.allocation()), surface.into_costs()),
            _ => (
                allocates.then(|| Grid::from_fn(shape, |_| -1)),
                Grid::from_fn(shape, |_| f64::INFINITY)?,
            ),
        };
        Ok(Settled { costs, sources: sources.transpose()? })
    }

    /// The best route from a source to one of `goals`. It is empty if there is none.
    pub(super) fn trace(
        &self,
        sources: &[Source],
        pits: &[Cell],
        goals: &[Cell],
    ) -> Result<Vec<Step>> {
        let starts = places(sources)?;
        let cells = match self.totals(&starts, pits).transpose()? {
            Some(totals) => totals.route_to(goals)?,
            None if starts.is_empty() => None,
            None => self.planner.route(Ends::new(&starts, goals))?.ok().map(|route| route.cells),
        };
        let cells = cells.unwrap_or_default();
        let edits = self.arrows(pits).map(|arrows| arrows.edits(&cells)).transpose()?;
        let mut edits = edits.into_iter().flatten().peekable();
        let step = |(at, &cell): (usize, &Cell)| {
            let from = cells[at.saturating_sub(1)];
            let turn =
                edits.next_if(|edit| at > 0 && edit.cell == from).map(|edit| [edit.old, edit.new]);
            Ok(Step { turn, ..self.step(from, cell)? })
        };
        cells.iter().enumerate().map(step).collect()
    }

    fn step(&self, from: Cell, cell: Cell) -> Result<Step> {
        let (options, terrain) = (&self.chunk.job.setup.options, self.planner.terrain());
        let corners = [Cell::new(from.row, cell.col), Cell::new(cell.row, from.col)];
        let footprint = [cell]
            .into_iter()
            .chain(corners.into_iter().filter(|_| options.corners() == Corners::Avoid));
        let width = |cell| {
            self.levels
                .as_ref()
                .and_then(|it| it.get(cell))
                .map_or(f64::INFINITY, |it| self.chunk.sign() * it)
        };
        let pinch =
            footprint.min_by(|&one, &other| width(one).total_cmp(&width(other))).unwrap_or(cell);
        let mut step = Step {
            cell,
            length: terrain.distance(from, cell),
            width: width(pinch),
            pinch,
            ..Step::default()
        };
        if let Some(height) = terrain.heights().and_then(|heights| heights.get(cell)) {
            step.height = height * options.height_scale.unwrap_or(1.0);
            if let Some(slopes) =
                self.planner.slopes_of(&[from, cell][usize::from(from == cell)..])?
            {
                (step.climb, step.descent, step.steepest) =
                    (slopes.climb, slopes.descent, slopes.steepest);
            }
        }
        Ok(step)
    }
}

fn places(sources: &[Source]) -> Result<Places> {
    let mut places = Places::new();
    for source in sources {
        places.push([Start::new(source.cell, source.cost)])?;
    }
    Ok(places)
}
