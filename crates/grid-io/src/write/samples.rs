//! A raster's values as a file will hold them, made a piece at a time.

use std::io::Write;
use std::ops::Range;

use grid_core::internal::{Element, for_each, reserve};
use grid_core::{GridView, Mask, Monitor, Shape, Stage, ValuesView, with_view};

use super::destination::Destination;
use crate::sample::{Sample, SampleType, swap_if_big_endian};
use crate::{Error, Place};

/// Small enough to stay in the cache between being converted and being written.
pub(super) const PIECE_CELLS: usize = 1 << 16;

/// Values that are only copied go in larger pieces, which the system takes a third faster.
pub(super) const RAW_PIECE_CELLS: usize = 4 * PIECE_CELLS;
/// How many values are widened at a time, on their way to another type.
const BATCH_CELLS: usize = 1 << 10;

/// What to write, in any format.
#[derive(Clone, Copy, Debug)]
pub(super) struct Samples<'a> {
    pub values: ValuesView<'a>,
    /// `None` in place of an empty mask.
    pub nodata: Option<&'a Mask>,
    pub stored_as: SampleType,
    pub monitor: &'a Monitor,
    pub destination: &'a Destination,
}

/// A run of cells, counted row by row, and their values.
pub(super) struct Piece<T> {
    pub cells: Range<usize>,
    pub values: Vec<T>,
    /// The encoded values. If it is left empty, their own bytes are written.
    pub bytes: Vec<u8>,
}

impl<T: Sample> Piece<T> {
    /// Encodes the values as they are, in little-endian order.
    pub(super) fn keep_raw(&mut self) -> Result<(), Error> {
        swap_if_big_endian(bytemuck::cast_slice_mut(&mut self.values), size_of::<T>());
        Ok(())
    }
}

impl Samples<'_> {
    pub(super) fn shape(&self) -> Shape {
        self.values.shape()
    }

    /// Says that `cells` are written, and fails if the writer or the destination is cancelled.
    pub(super) fn report(&self, cells: usize) -> Result<(), Error> {
        for monitor in [self.monitor, &self.destination.monitor] {
            let go_on = monitor.report(Stage::Writing, cells, self.shape().area());
            go_on.map_err(|error| Error::from(error).in_file(self.destination.path()))?;
        }
        Ok(())
    }

    /// Converts pieces of `piece_cells` with `blank` for no-data, has `encode` work on them in
    /// parallel, and writes them in order meanwhile. Returns the length of each in bytes.
    pub(super) fn stream<T: Sample>(
        &self,
        out: &mut dyn Write,
        piece_cells: usize,
        blank: T,
        encode: &(dyn Fn(&mut Piece<T>) -> Result<(), Error> + Sync),
    ) -> Result<Vec<u64>, Error> {
        let area = self.shape().area();
        let at_once = (4 * rayon::current_num_threads() * PIECE_CELLS).div_ceil(piece_cells);
        let unused = || Piece { cells: 0..0, values: Vec::new(), bytes: Vec::new() };
        let batch = || Vec::from_iter(std::iter::repeat_with(unused).take(at_once));
        let prepare = |pieces: &mut Vec<Piece<T>>, first: usize| {
            pieces.truncate(area.saturating_sub(first).div_ceil(piece_cells));
            for_each(area, pieces.iter_mut().enumerate(), |(index, piece)| {
                let start = first + index * piece_cells;
                piece.cells = start..area.min(start + piece_cells);
                piece.bytes.clear();
                self.convert(piece.cells.clone(), blank, &mut piece.values)?;
                encode(piece)
            })
        };
        let (mut ready, mut next, mut lengths) = (batch(), batch(), Vec::new());
        prepare(&mut ready, 0)?;
        while let Some(end) = ready.last().map(|piece| piece.cells.end) {
            let mut prepared = Ok(());
            rayon::in_place_scope(|scope| {
                match end < area {
                    true => scope.spawn(|_| prepared = prepare(&mut next, end)),
                    false => next.clear(),
                }
                ready.iter().try_for_each(|Piece { cells, values, bytes }| {
                    let bytes: &[u8] =
                        if bytes.is_empty() { bytemuck::cast_slice(values) } else { bytes };
                    out.write_all(bytes)?;
                    lengths.push(bytes.len() as u64);
                    self.report(cells.end)
                })
            })?;
            prepared?;
            std::mem::swap(&mut ready, &mut next);
        }
        Ok(lengths)
    }

    /// The first of `candidates` that no cell with data holds.
    #[cfg(feature = "gis")]
    pub(super) fn first_unused<T: Sample>(&self, candidates: &[T]) -> Result<Option<T>, Error> {
        let (area, mut values) = (self.shape().area(), Vec::new());
        'candidates: for &candidate in candidates {
            let another = T::from_f64(if candidate == T::default() { 1.0 } else { 0.0 });
            for start in (0..area).step_by(PIECE_CELLS) {
                self.report(0)?;
                self.convert(start..area.min(start + PIECE_CELLS), another, &mut values)?;
                if values.contains(&candidate) {
                    continue 'candidates;
                }
            }
            return Ok(Some(candidate));
        }
        Ok(None)
    }

    fn convert<T: Sample>(
        &self,
        cells: Range<usize>,
        blank: T,
        out: &mut Vec<T>,
    ) -> Result<(), Error> {
        out.clear();
        reserve(out, cells.len())?;
        match self.values.downcast::<T>() {
            Some(view) => runs(view, cells.clone()).for_each(|run| out.extend_from_slice(run)),
            None => match self.values.downcast::<i16>().filter(|_| T::NAME == i32::NAME) {
                // A field of whole distances is held in the one, and written as the other.
                Some(view) => runs(view, cells.clone()).for_each(|run| {
                    out.extend(run.iter().map(|&it| T::from_key(i32::from(it).to_key())));
                }),
                None => self.append_converted(cells.clone(), out)?,
            },
        }
        let Some(nodata) = self.nodata else { return Ok(()) };
        for (start, run) in cells.step_by(64).zip(out.chunks_mut(64)) {
            let mut bits = nodata.bits(start);
            while let Some(value) = run.get_mut(bits.trailing_zeros() as usize) {
                *value = blank;
                bits &= bits - 1;
            }
        }
        Ok(())
    }

    /// Values go through `f64` or `i128`, so that no code is compiled for each pair of types.
    fn append_converted<T: Sample>(
        &self,
        cells: Range<usize>,
        out: &mut Vec<T>,
    ) -> Result<(), Error> {
        let (mut floats, mut wholes) = (Vec::new(), Vec::new());
        for start in cells.clone().step_by(BATCH_CELLS) {
            let batch = start..cells.end.min(start + BATCH_CELLS);
            if T::IS_FLOAT {
                self.widen_to_floats(batch, &mut floats);
                out.extend(floats.iter().map(|&float| T::from_f64(float)));
                continue;
            }
            self.widen_to_wholes(batch.clone(), &mut wholes);
            let is_misfit = |&(index, &whole): &(usize, &i128)| {
                T::from_whole(whole).is_none() && !self.nodata.is_some_and(|mask| mask.bit(index))
            };
            if let Some((index, _)) = batch.zip(&wholes).find(is_misfit) {
                return Err(self.misfit(index, T::NAME));
            }
            out.extend(wholes.iter().map(|&whole| T::from_whole(whole).unwrap_or_default()));
        }
        Ok(())
    }

    fn widen_to_floats(&self, cells: Range<usize>, out: &mut Vec<f64>) {
        out.clear();
        with_view!(self.values, view => for run in runs(view, cells) {
            out.extend(run.iter().map(|value| value.to_f64()));
        });
    }

    /// A value that is not whole becomes `i128::MAX`, which no stored type can hold.
    fn widen_to_wholes(&self, cells: Range<usize>, out: &mut Vec<i128>) {
        out.clear();
        with_view!(self.values, view => for run in runs(view, cells) {
            out.extend(run.iter().map(|value| value.to_whole().unwrap_or(i128::MAX)));
        });
    }

    fn misfit(&self, index: usize, type_name: &str) -> Error {
        let cell = self.shape().cell_at(index);
        let value = with_view!(self.values, view => view[cell].to_string());
        Error::invalid(format!("{type_name} cannot hold {value}"))
            .at(Place::Cell(cell))
            .with_mend("store the values as a wider type")
    }
}

/// The values of `cells`, in as few slices as the gaps between the view's rows allow.
fn runs<T: Sample>(view: GridView<'_, T>, mut cells: Range<usize>) -> impl Iterator<Item = &[T]> {
    std::iter::from_fn(move || {
        let first = cells.clone().next()?;
        let cell = view.shape().cell_at(first);
        let rest = view.as_slice().map_or_else(
            || &view.row(view.shape().stacked_row(cell))[cell.col..],
            |all| &all[first..],
        );
        let run = &rest[..rest.len().min(cells.len())];
        cells.start += run.len();
        Some(run)
    })
}
