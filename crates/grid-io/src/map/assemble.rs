//! Puts a map together: its walls, hazards, surroundings, heights and rates.

use grid_core::internal::setting;
use grid_core::{Border, Grid, Mask, Outside, Shape, Terrain, Values, message};

use super::built::{MainValues, Map, PlaceOptions};
use super::burn::burnt;
use super::frame::{Frame, Remarks};
use super::layers::Layers;
use super::meaning::{Meaning, impassable, listed_cells};
use super::measure::Measure;
use super::numbers::{
    blanks, height_scale, priced, warn_of_palette, with_costs, with_dem, with_rates,
};
use super::outline::report_layers;
use super::outside::{Reaching, Search};
use super::overlay::{Overlay, Partial};
use super::recipe::{Purpose, Recipe};
use crate::raster::window::Window;
use crate::sample::scaled;
use crate::{Crs, Error, Format, Georeference, Layer, Reader, Unit, Warning};

/// What every step of the work needs.
struct Assembly<'a> {
    frame: &'a Frame,
    recipe: &'a Recipe,
    meaning: Meaning<'a>,
    nodata: Mask,
    remarks: Remarks,
}

pub(super) fn assemble(
    main: Layer,
    frame: Frame,
    recipe: &Recipe,
    layers: Layers,
    places: PlaceOptions,
    reader: Reader,
) -> Result<Map, Error> {
    let meaning = Meaning::new(
        recipe,
        !layers.hazards.is_empty(),
        layers.costs.is_some(),
        layers.dem.is_some(),
    );
    let mut work = Assembly {
        frame: &frame,
        recipe,
        meaning,
        nodata: main.nodata()?,
        remarks: Remarks::default(),
    };
    work.remarks.add(&main.warnings, &main.files);
    if let Some(table) = &recipe.cost_table {
        work.remarks.add(&table.warnings, table.file.as_slice());
    }
    if work.meaning.reads_numbers {
        warn_of_palette(&main, &mut work.remarks);
    }
    if main.format.is_plain() && main.shape().is_volume() && matches!(main.shape().cols(), 3 | 4) {
        let (shape, mend) = (main.shape(), "if so, keep one of its channels");
        let doubt =
            format!("it is taken as a volume of {shape}, and may be a colour picture; {mend}");
        work.remarks.warn(&main.name, doubt);
    }
    if recipe.purpose == Purpose::Labels && main.window.is_part() && recipe.border.is_none() {
        let cause = message!["the labels beyond ", setting("bounds"), " are not measured to"];
        let mend = message!["leave it out, or add ", setting("border").to_text("open")];
        return Err(Error::invalid(cause).with_mend(mend));
    }
    let has_slopes = work.meaning.is_heights || layers.dem.is_some();
    // A chunk is measured as the whole is.
    let chunk = frame.chunk.unwrap_or(Window::all_of(frame.shape()));
    let measure = Measure::of(
        &frame.georeference.part(chunk.surroundings())?,
        main.calibration,
        recipe,
        has_slopes,
    )?;
    work.remarks
        .warnings
        .extend(measure.warning.map(|text| Warning::new(text).in_file(&main.name)));

    let own_border = if main.format == Format::Ros { Border::Hazard } else { Border::Open };
    let marked = match main.is_outline {
        true => {
            report_layers(&layers, &frame, &mut work.remarks).map(|()| Terrain::open(main.shape()))
        }
        false => work.marks(&main, &layers),
    };
    let mut terrain =
        marked?.with_cell_size(measure.cell_size).with_border(recipe.border.unwrap_or(own_border));
    if let Some(ground) = measure.ground {
        let part = |chunk: Window| {
            Shape::outline(chunk.whole.rows, chunk.whole.cols)
                .map(|whole| ground.part(chunk.top_left, whole))
        };
        terrain = terrain.with_ground(frame.chunk.map(part).transpose()?.unwrap_or(ground))?;
    }
    let is_measured = matches!(recipe.purpose, Purpose::Hazards | Purpose::Rates);
    if is_measured && recipe.border.is_none() && own_border == Border::Open && frame.chunk.is_none()
    {
        let outside = work.outside(&main, &layers, &terrain)?;
        terrain = terrain.with_outside(outside);
    }
    let damage = if main.is_outline { None } else { work.damage(&main, &terrain)? };
    let Layer { format, start, goal, health, .. } = main;
    let (has_coordinates, guesses, nodata_values) =
        (main.georeference.is_some(), main.guesses.clone(), main.nodata.clone());
    let (terrain, values) = match main.is_outline {
        true => (terrain, MainValues::Apart(main.values)),
        false => work.numbers(terrain, main, layers, measure.unit)?,
    };
    let Assembly { nodata, remarks, .. } = work;
    Ok(Map {
        terrain,
        values,
        damage,
        nodata,
        nodata_values,
        purpose: recipe.purpose,
        format,
        unit: measure.unit,
        has_coordinates,
        start,
        goal,
        health,
        guesses,
        remarks,
        frame,
        places,
        reader,
    })
}

impl Assembly<'_> {
    /// The walls and the hazards, but for those that rates and heights make.
    fn marks(&mut self, main: &Layer, layers: &Layers) -> Result<Terrain, Error> {
        let mut hazards = self.meaning.hazards(main, &self.nodata)?;
        let mut walls = listed_cells(self.recipe.wall_values.as_ref(), main, &self.nodata)?;
        for (list, cells, markers, may_miss) in [
            (&self.recipe.hazard_values, &mut hazards, &layers.hazards, true),
            (&self.recipe.wall_values, &mut walls, &layers.walls, false),
        ] {
            if let Some(list) = list.as_ref().filter(|_| cells.is_empty()) {
                self.remarks.warn(&main.name, format!("no cell holds a value in {list}"));
            }
            for marker in markers {
                *cells = marker.cells(self.frame, may_miss, &mut self.remarks)?.union(cells)?;
            }
        }
        let terrain = Terrain::open(main.shape()).with_walls(walls)?.with_hazards(hazards)?;
        let terrain = terrain.with_missing_rates(self.nodata.try_clone()?)?;
        let obstacles = self.meaning.obstacles(main, &self.nodata)?;
        Ok(match self.meaning.obstacles_are_hazards(main) {
            true => terrain.with_obstacles(obstacles)?,
            false => terrain.with_walls(obstacles)?,
        })
    }

    fn outside(&self, main: &Layer, layers: &Layers, terrain: &Terrain) -> Result<Outside, Error> {
        let (meaning, wanted, table) =
            (&self.meaning, self.recipe.surroundings, self.recipe.cost_table.as_ref());
        let mut outside = Outside::default();
        if !(wanted.hazards || wanted.walls) {
            return Ok(outside);
        }
        let rest = main.window.is_part().then(|| Overlay::around(main, self.frame)).transpose()?;
        let own_hazards = rest.iter().filter(|_| meaning.may_have_hazards(main));
        let own_hazards = own_hazards
            .map(|rest| Reaching::Raster(rest, Box::new(|part| meaning.all_hazards(part))));
        let mut hazards =
            Vec::from_iter(own_hazards.chain(layers.hazards.iter().map(Reaching::of)));
        hazards.retain(Reaching::overhangs);

        let fences = layers
            .burns
            .iter()
            .filter(|burning| burning.is_all_walls())
            .map(|burning| &burning.marker);
        let mut walls = Vec::from_iter(layers.walls.iter().chain(fences).map(Reaching::of));
        walls.extend(
            rest.iter()
                .map(|rest| Reaching::Raster(rest, Box::new(|part| meaning.all_walls(part)))),
        );
        let of_costs = |part: &Layer| Ok(blanks(part)?.union(&impassable(part, table)?)?);
        walls.extend(layers.costs.iter().map(|costs| Reaching::Raster(costs, Box::new(of_costs))));
        walls.extend(layers.dem.iter().map(|dem| Reaching::Raster(dem, Box::new(blanks))));
        walls.retain(|source| wanted.walls && source.overhangs());
        if hazards.is_empty() && walls.is_empty() {
            return Ok(outside);
        }

        let mut search = Search::new(self.frame, terrain);
        let is_final = wanted.is_final && !main.is_outline;
        if is_final {
            search.bound_by_own(terrain.hazards())?;
        }
        outside.hazards = search.find(&hazards, false)?;
        // Walls count only beside hazards, so those that were found still bound the search.
        if is_final && !walls.is_empty() {
            search.bound_by_own(terrain.walls())?;
        }
        outside.walls = search.find(&walls, false)?;
        if wanted.open && rest.is_some() {
            outside.open = Search::new(self.frame, terrain).find(&hazards, true)?;
        }
        Ok(outside)
    }

    /// 1 on each named hazard, unless a walker's damage is the values themselves.
    fn damage(&self, main: &Layer, terrain: &Terrain) -> Result<Option<Values>, Error> {
        let from_values = !self.meaning.names_hazards && main.format != Format::Image;
        if self.recipe.purpose != Purpose::Damage || from_values {
            return Ok(None);
        }
        let mut damage = Grid::<u8>::zeros(main.shape())?;
        let spans = damage.as_mut_slice().chunks_mut(64).zip(terrain.fixed_hazards().words());
        for (cells, &word) in spans.filter(|&(_, &word)| word != 0) {
            cells.iter_mut().enumerate().for_each(|(bit, cell)| *cell = (word >> bit & 1) as u8);
        }
        Ok(Some(damage.into()))
    }

    /// Adds the heights and the rates, and says where the main layer's values then are.
    fn numbers(
        &mut self,
        mut terrain: Terrain,
        main: Layer,
        layers: Layers,
        unit: Unit,
    ) -> Result<(Terrain, MainValues), Error> {
        let (frame, table, remarks) =
            (self.frame, self.recipe.cost_table.as_ref(), &mut self.remarks);
        let is_raw = self.recipe.has_raw_heights;
        let scale_of = |layer: &Layer, crs: Option<&Crs>, remarks: &mut _| {
            if is_raw { 1.0 } else { height_scale(layer, crs, frame, unit, remarks) }
        };
        if let Some(dem) = layers.dem {
            let crs = dem.layer.georeference().and_then(Georeference::crs);
            let scale = scale_of(&dem.layer, crs, remarks);
            terrain = with_dem(terrain, dem, scale, frame, remarks)?;
        }
        // An obstacle's value is only there to fill its cell, except in a ROS map.
        let no_rate = if main.format == Format::Ros {
            Mask::empty(main.shape())
        } else {
            main.obstacles.try_clone()?
        };
        if let Some(costs) = layers.costs {
            terrain = with_costs(terrain, costs, table, frame, remarks)?;
        } else if let Some(table) = table {
            let rates = priced(
                table,
                main.values.view(),
                no_rate.try_clone()?,
                terrain.walls().try_clone()?,
            )?;
            terrain = with_rates(terrain, rates, "nodata")?;
        }
        let own_rates = self.meaning.is_rates && table.is_none();
        let own_scale =
            self.meaning.is_heights.then(|| scale_of(&main, frame.georeference.crs(), remarks));
        let (mut terrain, mut values) = match (own_rates, own_scale) {
            (true, Some(_)) => {
                return Err(Error::invalid(
                    "its values are the rates, so they cannot be the heights",
                )
                .with_mend(message!["give the heights as ", setting("dem")]));
            }
            (true, None) => (
                with_rates(terrain, Partial { values: main.values, missing: no_rate }, "nodata")?,
                MainValues::Rates,
            ),
            (false, Some(scale)) => {
                let terrain = terrain.with_missing_heights(self.nodata.try_clone()?)?;
                match scale {
                    1.0 => (terrain.with_heights(main.values)?, MainValues::Heights),
                    _ => (
                        terrain.with_heights(scaled(main.values.view(), scale, 0.0)?)?,
                        MainValues::Apart(main.values),
                    ),
                }
            }
            (false, None) => (terrain, MainValues::Apart(main.values)),
        };
        if !layers.burns.is_empty() {
            if let Some(own) = terrain.rates().filter(|_| own_rates) {
                values = MainValues::Apart(own.view().to_values()?);
            }
            let rates = burnt(terrain.rates(), &layers.burns, frame, remarks)?;
            terrain = terrain.with_rates(rates)?;
        }
        if own_rates && terrain.rate_range().highest == 0.0 {
            remarks.warn(
                &frame.name,
                "every rate is 0, so every route is free; for the shortest one, use `route`",
            );
        }
        Ok((terrain, values))
    }
}
