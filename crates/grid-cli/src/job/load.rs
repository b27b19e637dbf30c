//! From the files that the settings name to a map.

use std::io::{self, IsTerminal};
use std::path::Path;

use grid_core::{Corners, Moves, Stage};
use grid_io::{CostTable, Format, Layer, Map, MapBuilder, Purpose, Reader};

use super::{Job, timed};
use crate::Result;
use crate::flags::MapOptions;
use crate::settings::Set;
use crate::site::Site;
use crate::terminal::{self, Note, Ticker};

impl Job<'_> {
    pub(crate) fn load(&mut self, purpose: Purpose) -> Result<(Map, Site)> {
        let layer = self.read_map()?;
        self.assemble(layer, purpose)
    }

    /// Decodes MAP alone.
    pub(crate) fn read_map(&mut self) -> Result<Layer> {
        let options = &self.settings.map;
        let piped = options.path.as_os_str() == "-";
        if piped && io::stdin().is_terminal() {
            terminal::note(Note::Hint, "paste the map, then press Enter and Ctrl-D");
        } else {
            self.ticker = Ticker::start();
        }
        let reader = (self.reader().invert(options.invert))
            .set(options.format, Reader::format)
            .set(options.band.map(|band| band as usize), Reader::band)
            .set(options.nodata, Reader::nodata)
            .set(options.skip_rows, Reader::skip_rows)
            .set(options.empty, Reader::empty)
            .set(options.unknown, Reader::unknown);
        let layer = timed(&mut self.timings.read, || match piped {
            true => reader.read_stream("standard input", io::stdin().lock()),
            false => reader.read(&options.path),
        })?;
        self.ticker = self.ticker.take().or_else(Ticker::start);
        Ok(layer)
    }

    /// Reads the other layers, puts them together, and finds the ends.
    pub(crate) fn assemble(&mut self, layer: Layer, purpose: Purpose) -> Result<(Map, Site)> {
        let (settings, reader, name) = (self.settings, self.reader(), layer.name().to_owned());
        let builder = Map::builder(layer).purpose(purpose);
        let builder = timed(&mut self.timings.read, || describe(builder, &settings.map, reader))?;
        self.show_progress(Stage::Measuring, 0.0);
        let map = self.solve(|| builder.build())?;
        // A map may name further files, as a ROS map does its image.
        map.files().iter().try_for_each(|file| self.guard.protect(file))?;
        map.warnings().iter().for_each(|warning| self.warn(warning));
        if let Some(doubt) = doubt(&map, &name, purpose, &settings.map) {
            self.warn(format_args!("{}: {doubt}", name.display()));
        }
        let site = Site::new(name, &map, &settings.starts, &settings.goals)?;
        Ok((map, site))
    }

    /// The steps that were asked for, or else the map's own.
    pub(crate) fn moves(&mut self, map: &Map) -> Moves {
        let moves = self.settings.route.moves.unwrap_or(map.moves());
        if moves == Moves::Four && self.settings.corners == Corners::Cut {
            self.warn(
                "--cut-corners does not change the answer, as no step is diagonal; add --moves 8",
            );
        }
        moves
    }

    fn reader(&self) -> Reader {
        let max_cells = self.settings.map.max_cells.map(|cells| cells as usize);
        Reader::new().monitor(self.monitor()).set(max_cells, Reader::max_cells)
    }
}

/// A sign that the map was not meant as it was read.
fn doubt(map: &Map, name: &Path, purpose: Purpose, options: &MapOptions) -> Option<String> {
    let yaml = name.with_extension("yaml");
    let is_bare = options.cell_size.is_none() && map.format() == Format::Image;
    let unnamed = options.hazard_values.is_none() && options.hazards.is_empty();
    let all_hazards =
        || map.terrain().hazards().count() + map.nodata().count() == map.shape().area();
    if is_bare && yaml.is_file() {
        let yaml = yaml.display();
        Some(format!("it is read as a bare image; for a ROS map's scale and unknowns, give {yaml}"))
    } else if purpose == Purpose::Hazards && map.format().is_gis() && unnamed && all_hazards() {
        Some("no value is 0, so every cell is a hazard; name them with --hazard-values".into())
    } else {
        None
    }
}

fn describe(mut builder: MapBuilder, options: &MapOptions, reader: Reader) -> Result<MapBuilder> {
    for path in &options.walls {
        builder = builder.walls(reader.read(path)?);
    }
    for path in &options.hazards {
        builder = builder.hazards(reader.read(path)?);
    }
    let reader = reader.set(options.costs_nodata, Reader::nodata);
    let costs = options.costs.as_ref().map(|path| reader.read(path)).transpose()?;
    let table = options.cost_table.as_ref().map(CostTable::read).transpose()?;
    Ok(builder
        .set(costs, MapBuilder::costs)
        .set(table, MapBuilder::cost_table)
        .set(options.wall_values.clone(), MapBuilder::wall_values)
        .set(options.hazard_values.clone(), MapBuilder::hazard_values)
        .set(options.obstacles, MapBuilder::obstacles)
        .set(options.cell_size, MapBuilder::cell_size)
        .set(options.border, MapBuilder::border)
        .set(options.crs.clone(), MapBuilder::crs))
}
