//! What the values of a map and its layers mean: walls, hazards, rates and heights.

use grid_core::internal::{in_full, setting};
use grid_core::{Border, Grid, Mask, Terrain, Values, message};

use super::builder::Marks;
use super::{CostTable, Frame, MainValues, Map, MapBuilder, Obstacles, Purpose};
use crate::{Error, Format, Georeference, Layer, Warning};

impl MapBuilder {
    pub(super) fn assemble(mut self) -> Result<Map, Error> {
        let georeference = self.georeference()?;
        let measure = self.measure(georeference.as_ref())?;
        let frame = Frame { georeference: georeference.as_ref(), ..Frame::of(&self.main) };
        let overhanging = self.hazards.layers.iter().filter(|layer| frame.is_overhung_by(layer));
        let mut cropped_hazards = Vec::from_iter(overhanging.map(|layer| layer.name.clone()));
        let mismatches = self.fit_layers(georeference.as_ref())?;
        let mut warnings = Vec::from_iter(self.layers().flat_map(|layer| layer.warnings.clone()));
        warnings.extend(self.cost_table.iter().flat_map(|table| table.warnings.clone()));
        warnings.extend(measure.warning.into_iter().chain(mismatches));
        let as_numbers = self.reads_numbers().then_some(&self.main).into_iter();
        warnings.extend(as_numbers.chain(&self.costs).chain(&self.dem).filter_map(palette_warning));
        let mut files = Vec::from_iter(self.layers().flat_map(|layer| layer.files.clone()));
        let vectors = self.walls.vectors.iter().chain(&self.hazards.vectors);
        files.extend(vectors.map(|file| file.name.clone()));
        files.extend(self.cost_table.iter().flat_map(|table| table.file.clone()));

        let frame = Frame { georeference: georeference.as_ref(), ..Frame::of(&self.main) };
        let nodata = self.main.nodata()?;
        let obstacles = obstacles_of(&self.main, self.reads_numbers())?.difference(&nodata)?;
        let named = self.named(&self.hazards, frame, &nodata, &mut warnings)?;
        for file in &self.hazards.vectors {
            cropped_hazards.extend(frame.is_overhung_by_features(file)?.then(|| file.name.clone()));
        }
        let damage = self.damage(&named)?;
        let mut hazards = if self.nonzero_is_hazard() {
            self.main.values.view().nonzero()?.difference(&nodata)?
        } else {
            named
        };
        if self.obstacles == Obstacles::Hazard {
            hazards = hazards.union(&obstacles)?;
        }
        let walls = self.named(&self.walls, frame, &nodata, &mut warnings)?;
        let walls = walls.union(&obstacles)?.union(&nodata)?;

        let (format, window) = (self.main.format, self.main.window());
        let own_border = if format == Format::Ros { Border::Hazard } else { Border::Open };
        let mut terrain =
            (Terrain::open(walls.shape()).with_walls(walls)?.with_hazards(hazards)?)
                .with_cell_size(measure.cell_size)
                .with_border(self.border.unwrap_or(own_border));
        if let Some(ground) = measure.ground {
            terrain = terrain.with_ground(ground)?;
        }

        let own_heights = self.has_own_heights();
        if let Some(dem) = self.dem {
            let name = dem.name.clone();
            terrain = with_dem(terrain, dem).map_err(|error| error.in_file(name))?;
        }
        let (table, values) = (self.cost_table.as_ref(), self.main.values);
        let own_rates = self.purpose == Purpose::Rates && self.costs.is_none() && table.is_none();
        if let Some(costs) = self.costs {
            let name = costs.name.clone();
            terrain = with_costs(terrain, costs, table).map_err(|error| error.in_file(name))?;
        } else if let Some(table) = table {
            terrain = with_classes(terrain, &values, table)?;
        }
        let (terrain, values) = match (own_rates, own_heights) {
            (true, true) => {
                return Err(Error::invalid(
                    "its values are the rates, so they cannot be the heights",
                )
                .with_mend(message!["give the heights as ", setting("dem")]));
            }
            (true, false) => (with_rates(terrain, values, "nodata")?, MainValues::Rates),
            (false, true) => (terrain.with_heights(values)?, MainValues::Heights),
            (false, false) => (terrain, MainValues::Apart(values)),
        };
        if own_rates && terrain.rate_range().highest == 0.0 {
            let message = "every rate is 0, so every route is free; \
                           for the shortest one, use `route`";
            warnings.push(Warning::new(message).in_file(&self.main.name));
        }
        Ok(Map {
            name: self.main.name,
            terrain,
            values,
            damage,
            nodata,
            nodata_values: self.main.nodata,
            purpose: self.purpose,
            format,
            unit: measure.unit,
            window,
            cropped_hazards,
            georeference,
            start: self.main.start,
            goal: self.main.goal,
            health: self.main.health,
            warnings,
            guesses: self.main.guesses,
            reader: self.reader,
            files,
        })
    }

    /// Crops or pads every layer to the map, and returns the warnings of their CRS.
    fn fit_layers(&mut self, georeference: Option<&Georeference>) -> Result<Vec<Warning>, Error> {
        let frame = Frame { georeference, ..Frame::of(&self.main) };
        let mismatches =
            self.layers().skip(1).filter_map(|layer| frame.crs_mismatch(layer)).collect();
        for marks in [&mut self.walls.layers, &mut self.hazards.layers] {
            let fitted = marks.drain(..).map(|layer| frame.fit(layer, "unmarked"));
            *marks = fitted.collect::<Result<_, _>>()?;
        }
        for numbers in [&mut self.costs, &mut self.dem] {
            *numbers = numbers.take().map(|layer| frame.fit(layer, "no-data")).transpose()?;
        }
        Ok(mismatches)
    }

    fn layers(&self) -> impl Iterator<Item = &Layer> {
        let marks = self.walls.layers.iter().chain(&self.hazards.layers);
        [&self.main].into_iter().chain(marks).chain(&self.costs).chain(&self.dem)
    }

    fn names_hazards(&self) -> bool {
        let Marks { values, layers, vectors } = &self.hazards;
        values.is_some() || !layers.is_empty() || !vectors.is_empty()
    }

    fn has_own_heights(&self) -> bool {
        self.values_are_heights && self.dem.is_none()
    }

    /// Whether the main layer's values are used as numbers, and not only as marks.
    fn reads_numbers(&self) -> bool {
        matches!(self.purpose, Purpose::Rates | Purpose::Heights)
            || self.hazards.values.is_some()
            || self.walls.values.is_some()
            || self.values_are_numbers
            || self.has_own_heights()
            || (self.cost_table.is_some() && self.costs.is_none())
    }

    fn nonzero_is_hazard(&self) -> bool {
        marks_nonzero(self.main.format)
            && !(self.reads_numbers() || self.names_hazards() || self.purpose == Purpose::Arrows)
    }

    /// The main layer's cells that hold the listed values, and the marked cells of the other files.
    fn named(
        &self,
        marks: &Marks,
        frame: Frame<'_>,
        nodata: &Mask,
        warnings: &mut Vec<Warning>,
    ) -> Result<Mask, Error> {
        let mut cells = Mask::empty(self.main.shape());
        if let Some(list) = &marks.values {
            cells = list.matches(self.main.values.view())?.difference(nodata)?;
            if cells.is_empty() {
                let warning = Warning::new(format!("no cell holds a value in {list}"));
                warnings.push(warning.in_file(&self.main.name));
            }
        }
        for file in &marks.vectors {
            cells = frame.marks(file, warnings)?.union(&cells)?;
        }
        marks.layers.iter().try_fold(cells, |cells, layer| Ok(marked(layer)?.union(&cells)?))
    }

    fn damage(&self, named: &Mask) -> Result<Option<Values>, Error> {
        let from_values = !self.names_hazards() && self.main.format != Format::Image;
        if self.purpose != Purpose::Damage || from_values {
            return Ok(None);
        }
        let mut damage = Grid::<u8>::zeros(named.shape())?;
        let spans = damage.as_mut_slice().chunks_mut(64).zip(named.words());
        for (cells, &word) in spans.filter(|&(_, &word)| word != 0) {
            cells.iter_mut().enumerate().for_each(|(bit, cell)| *cell = (word >> bit & 1) as u8);
        }
        Ok(Some(damage.into()))
    }
}

fn marks_nonzero(format: Format) -> bool {
    format.is_plain() || format.is_gis()
}

/// A palette's picture may look grey, and then nothing shows that its numbers are no grey levels.
fn palette_warning(layer: &Layer) -> Option<Warning> {
    let message = "its palette has colours, so its values are the indices, and not grey levels";
    let has_classes = layer.darkness.as_ref().is_some_and(|darkness| darkness.has_classes);
    has_classes.then(|| Warning::new(message).in_file(&layer.name))
}

/// An image has no obstacles when its grey levels are used `as_numbers`.
fn obstacles_of(layer: &Layer, as_numbers: bool) -> Result<Mask, Error> {
    match &layer.darkness {
        Some(darkness) if as_numbers && darkness.invert => {
            let cause = message![
                setting("invert"),
                " picks the obstacles, and an image read as numbers has none"
            ];
            Err(Error::invalid(cause).with_mend("leave it out"))
        }
        Some(_) if as_numbers => Ok(Mask::empty(layer.shape())),
        _ => layer.obstacles(),
    }
}

pub(super) fn marked(layer: &Layer) -> Result<Mask, Error> {
    let mut cells = layer.obstacles()?;
    if marks_nonzero(layer.format) {
        cells = layer.values.view().nonzero()?.union(&cells)?;
    }
    Ok(cells.difference(&layer.nodata()?)?)
}

fn with_costs(terrain: Terrain, costs: Layer, table: Option<&CostTable>) -> Result<Terrain, Error> {
    let terrain = terrain.with_walls(obstacles_of(&costs, true)?.union(&costs.nodata()?)?)?;
    match table {
        Some(table) => with_classes(terrain, &costs.values, table),
        None => with_rates(terrain, costs.values, "costs_nodata"),
    }
}

fn with_dem(terrain: Terrain, dem: Layer) -> Result<Terrain, Error> {
    let walls = obstacles_of(&dem, true)?.union(&dem.nodata()?)?;
    Ok(terrain.with_walls(walls)?.with_heights(dem.values)?)
}

fn with_classes(terrain: Terrain, classes: &Values, table: &CostTable) -> Result<Terrain, Error> {
    let (rates, walls) = table.apply(classes.view(), terrain.walls().try_clone()?)?;
    Ok(terrain.with_walls(walls)?.with_rates(rates)?)
}

fn with_rates(terrain: Terrain, rates: Values, nodata: &'static str) -> Result<Terrain, Error> {
    terrain.with_rates(rates).map_err(|error| match error {
        grid_core::Error::BadValue { value, .. } => {
            let option = setting(nodata).to(in_full(value));
            Error::from(error).with_mend(message!["if it means no data, add ", option])
        }
        other => other.into(),
    })
}
