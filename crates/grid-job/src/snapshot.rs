//! A kept job's map as it is now, in parts that can be stored.

use grid_core::{Cell, Grid, Mask, Outside, Position, Terrain, Values};
use grid_io::Layer;
use grid_paths::Ends;

use crate::job::Prepared;
use crate::set::Set;
use crate::{Error, KeptJob, Observer, OptionSpec, Plan, Request, Result, Source};

/// The bits of [`Snapshot::marks`]. Users have stored them, so they never change.
const WALL: u8 = 1;
const PLAIN_WALL: u8 = 2;
const HAZARD: u8 = 4;
const NO_RATE: u8 = 8;
const NO_HEIGHT: u8 = 16;
const MOVING: u8 = 32;

/// All that edits can change, and all that a job took from its layers.
#[derive(Clone, Debug)]
pub struct Snapshot {
    /// It has the map's name, format and coordinates, and a byte of flags for each cell.
    pub marks: Layer,
    /// Whether a wall is a hazard too, unless it is a plain one.
    pub has_obstacles: bool,
    /// As the terrain has them.
    pub rates: Option<Values>,
    /// Likewise.
    pub heights: Option<Values>,
    /// The hazards that are off the map.
    pub outside_hazards: Vec<Position>,
    /// The walls there.
    pub outside_walls: Vec<Position>,
    /// The map's own start and goal.
    pub ends: Ends,
}

impl Snapshot {
    /// Whether it holds all that an option does, so that a job is restored without that option.
    pub fn stands_for(option: &OptionSpec) -> bool {
        match option.keyword {
            "border" | "cell_size" | "sampling" | "crs" | "max_cells" => false,
            "dem" | "dem_nodata" => true,
            _ => matches!(option.heading, "Walls, hazards and rates" | "Reading the map"),
        }
    }
}

impl KeptJob {
    /// A copy of its map.
    pub fn snapshot(&self) -> Result<Snapshot> {
        let (terrain, context) = (self.job.terrain(), &self.job.setup.context);
        let mut marks = Grid::<u8>::zeros(terrain.shape())?;
        let masks = [
            (Some(terrain.walls()), WALL),
            (terrain.plain_walls(), PLAIN_WALL),
            (Some(terrain.fixed_hazards()), HAZARD),
            (Some(terrain.missing_rates()), NO_RATE),
            (Some(terrain.missing_heights()), NO_HEIGHT),
        ];
        for (mask, bit) in masks {
            mask.into_iter().flat_map(Mask::cells).for_each(|cell| marks[cell] |= bit);
        }
        terrain.moving().iter().for_each(|&cell| marks[cell] |= MOVING);
        let layer =
            Layer::from(Values::from(marks)).with_name(&context.name).with_files(&context.files);
        let layer =
            Ok(layer).set(context.coordinates.clone(), |it, place| it?.with_georeference(place))?;
        let is_stack = context.format.is_gis() && context.georeference().is_none();
        let layer =
            if is_stack { layer.with_cell_size(terrain.cell_size(), context.unit) } else { layer };
        let copy = |values: Option<&Values>| values.map(|it| it.view().to_values()).transpose();
        Ok(Snapshot {
            marks: layer.with_format(context.format),
            has_obstacles: terrain.plain_walls().is_some(),
            rates: copy(terrain.rates())?,
            heights: copy(terrain.heights())?,
            outside_hazards: terrain.outside().hazards.clone(),
            outside_walls: terrain.outside().walls.clone(),
            ends: context.ends(),
        })
    }

    /// The job that a `snapshot` was taken of. `request` has the options that it does not
    /// [stand for](Snapshot::stands_for).
    pub fn restore(request: Request, snapshot: Snapshot, observer: Observer) -> Result<Self> {
        let Snapshot { marks, has_obstacles, rates, heights, outside_hazards, outside_walls, ends } =
            snapshot;
        let mut kept =
            Self::open(Request { map: Source::Layer(marks.clone().into()), ..request }, observer)?;
        let flags = marks
            .values()
            .view()
            .downcast::<u8>()
            .ok_or_else(|| Error::invalid("it is no planner's map"))?;
        let mask = |any: u8, none: u8| {
            Mask::matching(flags, move |flag| flag & any != 0 && flag & none == 0)
        };
        let (blank, mut outside) = (kept.job.terrain(), Outside::default());
        (outside.hazards, outside.walls) = (outside_hazards, outside_walls);
        let mut terrain = Terrain::open(blank.shape()).with_cell_size(blank.cell_size());
        terrain = Ok(terrain).set(blank.ground().cloned(), |it, ground| it?.with_ground(ground))?;
        terrain = terrain
            .with_border(blank.border())
            .with_outside(outside)
            .with_hazards(mask(HAZARD, 0)?)?;
        terrain = match has_obstacles {
            true => {
                terrain.with_walls(mask(PLAIN_WALL, 0)?)?.with_obstacles(mask(WALL, PLAIN_WALL)?)?
            }
            false => terrain.with_walls(mask(WALL, 0)?)?,
        };
        terrain = terrain
            .with_missing_rates(mask(NO_RATE, 0)?)?
            .with_missing_heights(mask(NO_HEIGHT, 0)?)?;
        terrain = Ok(terrain).set(rates, |it, rates| it?.with_rates(rates))?;
        terrain = Ok(terrain).set(heights, |it, heights| it?.with_heights(heights))?;
        // These walls stay plain if they are built again.
        mask(PLAIN_WALL, WALL)?.cells().try_for_each(|cell: Cell| terrain.set_wall(cell, false))?;
        terrain.set_moving(mask(MOVING, 0)?.cells())?;
        let context = &mut kept.job.setup.context;
        (context.starts, context.goals) = (vec![ends.start].into(), vec![ends.goal].into());
        kept.job.prepared = Prepared::Plan(Plan::new(&kept.job.setup, terrain).into());
        Ok(kept)
    }
}
