//! Roads, rivers and fences, burnt into the rates.

use std::collections::HashMap;
use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::Relaxed;

use grid_core::internal::{in_full, reserve};
use grid_core::{Grid, Number, Values};

use super::frame::{Frame, Remarks};
use super::marker::Marker;
use crate::error::quoted;
use crate::raster::cost_table::is_rate;
use crate::raster::runs::runs_in;
use crate::read::cost_table::parse_rate;
use crate::read::lex::parse_value;
use crate::sample::{SampleType, widen};
use crate::vector::fields::no_such_field;
use crate::vector::rasterize::Coverage;
use crate::{CostTable, Error, Features, Place};

/// The rates that [`MapBuilder::burn`](crate::MapBuilder::burn) gives. An infinite one makes a wall.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub enum Burn {
    /// One for every cell.
    Rate(f64),
    /// Each feature's, from the field of this name. It holds a number, or `wall`.
    Field(String),
    /// That of each feature's class, which is in the field of this name.
    Classes(String, CostTable),
}

/// A layer with its rates.
#[derive(Debug)]
pub(super) struct Burning {
    pub marker: Marker,
    /// One for all, or one for each feature.
    rates: Vec<f64>,
    table: Remarks,
}

impl Burning {
    pub(super) fn new(marker: Marker, burn: &Burn) -> Result<Self, Error> {
        let (name, table) = match burn {
            Burn::Rate(rate) if is_rate(*rate) => {
                return Ok(Self { marker, rates: vec![*rate], table: Remarks::default() });
            }
            Burn::Rate(rate) => return Err(not_a_rate(&in_full(*rate).to_string())),
            Burn::Field(name) => (name, None),
            Burn::Classes(name, table) => (name, Some(table)),
        };
        let Marker::Vector(vector) = &marker else {
            return Err(Error::invalid(format!("a raster has no field {}", quoted(name)))
                .with_mend("give it a rate, or wall"));
        };
        let Features { shapes, fields, .. } = &vector.features;
        let field = fields.find(name).ok_or_else(|| no_such_field(name, &fields.names()))?;
        let (mut rates, mut known) = (Vec::new(), HashMap::new());
        reserve(&mut rates, shapes.count)?;
        rates.resize(shapes.count, 0.0);
        for feature in shapes.parts.iter().map(|part| part.feature) {
            let empty =
                || Error::invalid(format!("its {} is empty", quoted(name))).with_mend("fill it in");
            let rate = field.get(feature).ok_or_else(empty).and_then(|text| match table {
                Some(table) => known
                    .entry(text)
                    .or_insert_with(|| table.rate_of(text, parse_value(text)))
                    .ok_or_else(|| table.lacks([quoted(text)])),
                None => parse_rate(text).ok_or_else(|| not_a_rate(&quoted(text))),
            });
            rates[feature] = rate.map_err(|error| error.at(Place::Feature(feature)))?;
        }
        let mut remarks = Remarks::default();
        table.inspect(|table| remarks.add(&table.warnings, table.file.as_slice()));
        Ok(Self { marker, rates, table: remarks })
    }

    pub(super) fn is_all_walls(&self) -> bool {
        self.rates.iter().all(|&rate| rate == f64::INFINITY)
    }

    fn paint<T: Number>(
        &self,
        cells: &mut [T],
        frame: &Frame,
        remarks: &mut Remarks,
    ) -> Result<(), Error> {
        remarks.add(&self.table.warnings, &self.table.files);
        match (&self.marker, &self.rates[..]) {
            (marker, &[rate]) => {
                let marked = marker.cells(frame, false, remarks)?;
                runs_in(marked.words(), 0..cells.len())
                    .for_each(|run| cells[run].fill(T::from_f64(rate)));
                Ok(())
            }
            (Marker::Vector(vector), rates) => {
                let is_on_map = AtomicBool::new(false);
                let rate_of = |feature: usize| {
                    if !is_on_map.load(Relaxed) {
                        is_on_map.store(true, Relaxed);
                    }
                    T::from_f64(rates[feature])
                };
                vector.rasterize(frame.region(), Coverage::Overlapped, |rasterizer| {
                    rasterizer.paint(cells, &rate_of)
                })?;
                vector.report(is_on_map.into_inner(), remarks)
            }
            _ => Ok(()),
        }
    }
}

/// The rates of `base`, or else 1, with each of `burns` laid over them in turn.
pub(super) fn burnt(
    base: Option<&Values>,
    burns: &[Burning],
    frame: &Frame,
    remarks: &mut Remarks,
) -> Result<Values, Error> {
    fn burn_as<T: Number>(
        base: Option<&Values>,
        burns: &[Burning],
        frame: &Frame,
        remarks: &mut Remarks,
    ) -> Result<Values, Error> {
        let mut rates = Grid::<T>::zeros(frame.shape())?;
        let rows = rates.as_mut_slice().chunks_mut(frame.shape().cols()).enumerate();
        let mut widened = Vec::new();
        for (row, rates) in rows {
            let Some(base) = base else {
                rates.fill(T::from_f64(1.0));
                continue;
            };
            widened.clear();
            widen(base.view(), row, 0..rates.len(), &mut widened)?;
            rates.iter_mut().zip(&widened).for_each(|(rate, &base)| *rate = T::from_f64(base));
        }
        for burning in burns {
            burning
                .paint(rates.as_mut_slice(), frame, remarks)
                .map_err(|error| error.in_file(burning.marker.name()))?;
        }
        Ok(rates.into())
    }
    let is_narrow = base
        .is_none_or(|base| SampleType::of_values(base.view()).as_float().bytes == 4)
        && burns
            .iter()
            .flat_map(|burning| &burning.rates)
            .all(|&rate| f64::from(rate as f32) == rate);
    if is_narrow {
        burn_as::<f32>(base, burns, frame, remarks)
    } else {
        burn_as::<f64>(base, burns, frame, remarks)
    }
}

fn not_a_rate(shown: &str) -> Error {
    Error::invalid(format!("{shown} is not a rate"))
        .with_mend("give a number from 0 to 1e100, or wall")
}
