//! Places from a map's values, a raster, a table or GeoJSON.

use std::path::Path;

use grid_core::internal::push;
use grid_core::{Cell, Mask, ValuesView, with_view};

use super::{Collector, PlaceId, PlaceSet};
use crate::error::quoted;
use crate::geo::rasterize::Run;
use crate::map::assemble::marked;
use crate::read::features::Features;
use crate::read::tables::points;
use crate::read::{Input, Opened, parse_value};
use crate::sample::key_at;
use crate::{Error, Format, Layer, Map, Place, Source, ValueList, Warning};

impl PlaceSet {
    /// A place for each of the map's own values that is in `list`, with that value as its id.
    ///
    /// Build the map with [`values_as_numbers`](crate::MapBuilder::values_as_numbers), or those cells
    /// may be hazards.
    pub fn from_values(list: &ValueList, map: &Map) -> Result<Self, Error> {
        let cells = list.matches(map.values())?.difference(map.nodata())?;
        if cells.is_empty() {
            return Err(Error::invalid(format!("no cell holds a value in {list}"))
                .with_mend("`info` gives the range of its values")
                .in_file(&map.name));
        }
        by_value(map, map.values(), &cells)?.finish(&map.name)
    }

    fn from_layer(layer: Layer, map: &Map) -> Result<Self, Error> {
        let mismatch = map.frame().crs_mismatch(&layer);
        let layer = map.frame().fit(layer, "unmarked")?;
        let cells = marked(&layer)?;
        if cells.is_empty() {
            return Err(Error::invalid("it marks no cell of the map")
                .with_mend("give the cells of each place a value other than 0")
                .in_file(&layer.name));
        }
        let mut places = by_value(map, layer.values.view(), &cells)?.finish(&layer.name)?;
        places.warnings.splice(..0, layer.warnings.into_iter().chain(mismatch));
        Ok(Self { files: layer.files, ..places })
    }

    /// Reads a table of points, GeoJSON, or a raster, which has a place for each value among its
    /// marked cells.
    ///
    /// A table's header names `row,col`, `x,y` or `lon,lat`. GeoJSON covers cells as in
    /// [`MapBuilder::walls`](crate::MapBuilder::walls). The id of a row or a feature is
    /// its `id`, or else its `name`, or else its position from 0, and those with one id are one
    /// place. Its `cost` is what it has already cost as a start.
    pub fn read(source: impl Into<Source>, map: &Map) -> Result<Self, Error> {
        source.into().read(&map.reader.monitor, |opened| match opened {
            Opened::Input(input) => Self::decode(input, map),
            Opened::Layer(layer) => Self::from_layer(*layer, map),
        })
    }

    fn decode(input: Input, map: &Map) -> Result<Self, Error> {
        let name = input.name();
        let mut collector = Collector::new(map.terrain());
        let mut warnings = match Features::read(name, &input)? {
            Some(file) => Some(collect_features(&file, map, &mut collector)?),
            None => None,
        };
        let is_text = warnings.is_none() && Format::of(&input)? == Format::Text;
        if is_text {
            warnings = input.parse_text(|text| points::parse(text, map, &mut collector))?;
        }
        let Some(warnings) = warnings else {
            let layer = map.frame().reader(&map.reader).decode(&input);
            let places = layer.and_then(|layer| Self::from_layer(layer, map));
            return places.map_err(|error| if is_text { points::neither(error) } else { error });
        };
        let mut places = collector.finish(name)?;
        places.warnings.splice(..0, warnings.into_iter().map(|warning| warning.in_file(name)));
        places.files.extend(input.path().map(Path::to_path_buf));
        Ok(places)
    }
}

/// The `cells`, grouped by their `values` in ascending order.
fn by_value<'a>(
    map: &'a Map,
    values: ValuesView<'_>,
    cells: &Mask,
) -> Result<Collector<'a>, Error> {
    // Neighbours mostly hold the same value, so this list stays short.
    let mut keys = Vec::new();
    for key in cells.cells().map(|cell| key_at(values, cell)) {
        if keys.last() != Some(&key) {
            push(&mut keys, key)?;
        }
    }
    keys.sort_unstable();
    keys.dedup();
    let mut collector = Collector::new(map.terrain());
    for &key in &keys {
        collector.add_place(with_view!(values, view => PlaceId::of_key(view, key)))?;
    }
    for cell in cells.cells() {
        let key = key_at(values, cell);
        collector.add(keys.partition_point(|&lower| lower < key), cell, None)?;
    }
    Ok(collector)
}

fn collect_features(
    file: &Features,
    map: &Map,
    into: &mut Collector<'_>,
) -> Result<Vec<Warning>, Error> {
    let mut owners = Vec::new();
    for (number, feature) in file.features.iter().enumerate() {
        let located = |error: Error| error.at(Place::Feature(number));
        let cost = feature.cost.as_deref().map(|text| {
            parse_value(text).filter(|cost| cost.is_finite()).ok_or_else(|| {
                Error::invalid(format!("its cost, {}, is not a finite number", quoted(text)))
                    .with_mend("correct it, or rename that property")
            })
        });
        let place = into.place_of(feature.id.as_deref(), number).map_err(located)?;
        push(&mut owners, (place, cost.transpose().map_err(located)?))?;
    }
    let warnings = map.frame().burn(file, &mut |feature, Run { row, mut cols }| {
        let (place, cost) = owners[feature];
        cols.try_for_each(|col| into.add(place, Cell::new(row, col), cost))
    })?;
    if into.is_empty() {
        return Err(map.frame().nothing_on_map(file));
    }
    Ok(warnings)
}
