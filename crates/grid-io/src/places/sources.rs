//! Places from a map's values, a raster, a table or features.

use std::collections::{BTreeMap, HashSet};
use std::ops::Range;

use grid_core::internal::push;
use grid_core::{Cell, Mask, Position, Stage, ValuesView, with_view};

use super::collector::Collector;
use super::id::{Naming, PlaceId};
use super::points;
use super::set::{PlaceSet, StandIn};
use crate::error::quoted;
use crate::geo::affine::Offset;
use crate::geo::region::Region;
use crate::map::frame::Remarks;
use crate::map::marker::VectorOverlay;
use crate::map::overlay::{Fit, Laid, Overlay};
use crate::read::detect::format_of;
use crate::read::input::Input;
use crate::read::lex::parse_value;
use crate::read::reader::Content;
use crate::read::source::Opened;
use crate::read::vector_format::VectorFormat;
use crate::resample::warp::Warp;
use crate::sample::key_at;
use crate::vector::rasterize::Coverage;
use crate::vector::shapes::Dimension;
use crate::{Error, Features, Format, Layer, Map, Place, Source, ValueList};

impl PlaceSet {
    /// A place for each of the map's own values that is in `list`, with that value as its id.
    ///
    /// Build the map with [`values_as_numbers`](crate::MapBuilder::values_as_numbers), or those cells
    /// may be hazards.
    pub fn from_values(list: &ValueList, map: &Map) -> Result<Self, Error> {
        let (cells, mut found) =
            (list.matches(map.values())?.difference(map.nodata())?, Found::default());
        found.add_all(map.values(), &cells)?;
        let places = found.into_places(map.values(), map)?;
        if places.is_empty() {
            return Err(Error::invalid(format!("no cell holds a value in {list}"))
                .with_mend("`info` gives the range of its values")
                .in_file(&map.frame.name));
        }
        places.finish(&map.frame.name, Remarks::default())
    }

    /// Reads a raster, a table of points, or features.
    ///
    /// A raster has a place for each value among its marked cells, with that value as its id. A
    /// table's header names `row,col`, `x,y` or `lon,lat`, or in a volume `slice,row,col`.
    /// A point is the cell that holds it, a line
    /// every cell that it touches, and a polygon the cells whose centres it holds, or else its first
    /// vertex's.
    ///
    /// The id of a row or a feature is its [`id_field`](crate::MapBuilder::id_field), or else its
    /// `id`, or else its only field that ends in `_id`. Those with one id are one place. With none,
    /// each is a place of its own, called by its `name` or else its position from 0. Its `cost` is
    /// what it has already cost as a start.
    pub fn read(source: impl Into<Source>, map: &Map) -> Result<Self, Error> {
        let from_opened = |opened| match map.reader.content(opened, map.frame.window, true)? {
            Content::Raster(layer) => from_raster(*layer, map),
            Content::Vector(features) => from_features(features, map),
        };
        source.into().read(&map.frame.monitor, |opened| match &opened {
            Opened::Input(input)
                if VectorFormat::of(input).is_none() && format_of(input)? == Format::Text =>
            {
                match from_table(input, map)? {
                    Some(places) => Ok(places),
                    None => from_opened(opened).map_err(points::neither),
                }
            }
            _ => from_opened(opened),
        })
    }
}

/// `None` if the text has no header that names coordinates.
fn from_table(input: &Input, map: &Map) -> Result<Option<PlaceSet>, Error> {
    let (mut places, mut remarks) = (Collector::new(map), Remarks::default());
    let Some(warnings) = input.parse_text(|text| points::parse(text, map, &mut places))? else {
        return Ok(None);
    };
    remarks.warnings.extend(warnings.into_iter().map(|warning| warning.in_file(input.name())));
    remarks.files.extend(input.path().map(Into::into));
    places.finish(input.name(), remarks).map(Some)
}

fn from_features(features: Features, map: &Map) -> Result<PlaceSet, Error> {
    let (vector, mut places) = (VectorOverlay::new(features, &map.frame)?, Collector::new(map));
    let Features { name, shapes, fields, .. } = &vector.features;
    let naming = Naming::of(&fields.names(), map.places.id_field.as_deref())?;
    let [id, label] = [naming.id, naming.name].map(|position| Some(&fields.all[position?]));
    let (costs, mut owners) = (fields.find("cost"), Vec::new());
    for feature in 0..shapes.count {
        let mut owner = || {
            let place = places.place_of(
                id.and_then(|it| it.get(feature)),
                label.and_then(|it| it.get(feature)),
                feature,
            )?;
            let Some(text) = costs.and_then(|costs| costs.get(feature)) else {
                return Ok((place, None));
            };
            let cost = parse_value(text).filter(|cost| cost.is_finite()).ok_or_else(|| {
                Error::invalid(format!("its cost, {}, is not a finite number", quoted(text)))
                    .with_mend("correct it, or rename that field")
            })?;
            Ok((place, Some(cost)))
        };
        push(&mut owners, owner().map_err(|error: Error| error.at(Place::Feature(feature)))?)?;
    }
    for part in &shapes.parts {
        let is_point = part.dimension == Dimension::Point && part.extent.min == part.extent.max;
        let (place, cost) = owners[part.feature];
        places.add_shape(
            place,
            is_point.then(|| vector.position_of(part.extent.min)).flatten(),
            cost,
        );
    }
    vector.rasterize(map.frame.region(), Coverage::Centres, |rasterizer| {
        rasterizer.cover(0..map.shape().rows(), &mut |feature, row, cols| {
            places.add(owners[feature].0, row, cols, owners[feature].1)
        })
    })?;
    if places.is_empty() {
        return Err(vector.why_off_the_map()?);
    }
    let mut remarks = Remarks::default();
    vector.report(true, &mut remarks)?;
    places.finish(name, remarks)
}

fn from_raster(layer: Layer, map: &Map) -> Result<PlaceSet, Error> {
    let (frame, mut found, mut remarks) = (&map.frame, Found::default(), Remarks::default());
    let raster = Overlay::new(layer, frame)?;
    let Layer { name, warnings, files, values, .. } = &raster.layer;
    remarks.add(warnings, files);
    let laid = match raster.fit(frame.region())? {
        Fit::Aligned(under) => {
            let (held, covered) =
                (raster.layer.window, under.overlap(raster.whole()).map_or(0, Region::area));
            let cut = (held.region() != under)
                .then(|| raster.layer.cut(under.counted_from(held.top_left)))
                .transpose()?;
            let layer = cut.as_ref().unwrap_or(&raster.layer);
            found.add_all(layer.values.view(), &layer.marked()?)?;
            Laid { content: (), covered, is_resampled: false }
        }
        Fit::Warped(warp) => {
            Laid { content: (), covered: found.add_warped(&raster, &warp)?, is_resampled: true }
        }
    };
    laid.report(name, frame, "unmarked", !found.runs.is_empty(), &mut remarks)?;
    let places = found.into_places(values.view(), map)?;
    if places.is_empty() {
        return Err(Error::invalid("it marks no cell of the map")
            .with_mend("give the cells of each place a value other than 0"));
    }
    places.finish(name, remarks)
}

/// Runs of a map's cells that have one value.
#[derive(Default)]
struct Found {
    runs: Vec<Valued>,
    /// For each value that holds no centre, the first cell of its raster that is over the map.
    stand_ins: BTreeMap<u64, StandIn>,
}

struct Valued {
    key: u64,
    row: usize,
    cols: Range<usize>,
}

impl Found {
    /// The rows of a volume are counted on through its slices.
    fn add(&mut self, key: u64, Cell { row, col, .. }: Cell) -> Result<(), Error> {
        match self.runs.last_mut() {
            Some(last) if (last.key, last.row, last.cols.end) == (key, row, col) => {
                last.cols.end += 1
            }
            _ => push(&mut self.runs, Valued { key, row, cols: col..col + 1 })?,
        }
        Ok(())
    }

    fn add_all(&mut self, values: ValuesView<'_>, cells: &Mask) -> Result<(), Error> {
        let stacked = |cell: Cell| Cell::new(cells.shape().stacked_row(cell), cell.col);
        cells.cells().try_for_each(|cell| self.add(key_at(values, cell), stacked(cell)))
    }

    /// Gives each cell the value at its centre, and a value that holds no centre the cell under its
    /// first. Returns how many centres are on the layer.
    fn add_warped(&mut self, raster: &Overlay, warp: &Warp) -> Result<usize, Error> {
        let (mut covered, mut firsts) = (0, BTreeMap::new());
        for piece in warp.pieces(raster.whole()) {
            let part = raster.part(piece.region)?;
            let (marked, values, origin) =
                (part.marked()?, part.values.view(), part.window.top_left);
            for patch in piece.patches {
                raster.monitor.report(Stage::Reading, 0, 1)?;
                let strips = patch.strips(patch.cells.rows(), origin);
                for strip in
                    strips.filter_map(|strip| strip.centred_in(piece.layer.counted_from(origin)))
                {
                    covered += strip.cols.len();
                    for (position, col) in strip.cols.clone().enumerate() {
                        let Offset { rows, cols } =
                            strip.centre(position) + Offset::new(1e-7, 1e-7);
                        let under = Cell::new(rows as usize, cols as usize);
                        if marked.contains(under) {
                            self.add(key_at(values, under), Cell::new(strip.row, col))?;
                        }
                    }
                }
            }
            let centred = HashSet::<u64>::from_iter(self.runs.iter().map(|run| run.key));
            for cell in marked.cells() {
                let key = key_at(values, cell);
                let position =
                    Position::new(origin.row + cell.row as i64, origin.col + cell.col as i64);

                if !centred.contains(&key)
                    && firsts.get(&key).is_none_or(|&((first, _), _)| position < first)
                {
                    let found = raster.cell_under(position);
                    firsts
                        .extend(found.map(|(at, under)| (key, ((position, [at.x, at.y]), under))));
                }
            }
        }
        for run in &self.runs {
            firsts.remove(&run.key);
        }
        for (key, (first, under)) in firsts {
            self.stand_ins.insert(key, first);
            self.add(key, under)?;
        }
        Ok(covered)
    }

    /// A place for each value, in ascending order. The values are of the type of `like`.
    fn into_places<'a>(
        mut self,
        like: ValuesView<'_>,
        map: &'a Map,
    ) -> Result<Collector<'a>, Error> {
        self.runs.sort_unstable_by_key(|run| (run.key, run.row, run.cols.start));
        let mut places = Collector::new(map);
        for runs in self.runs.chunk_by(|run, next| run.key == next.key) {
            let place =
                places.add_place(with_view!(like, view => PlaceId::of_key(view, runs[0].key)))?;
            if let Some(&first) = self.stand_ins.get(&runs[0].key) {
                places.set_stand_in(place, first);
            }
            runs.iter().try_for_each(|run| places.add(place, run.row, run.cols.clone(), None))?;
        }
        Ok(places)
    }
}
