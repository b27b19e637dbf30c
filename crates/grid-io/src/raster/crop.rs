//! Parts of a layer's file.

use std::sync::Arc;

use grid_core::internal::setting;
use grid_core::{
    Cell, Grid, GridView, Mask, Monitor, Number, Position, Values, ValuesView, message, with_view,
};

use super::layer::{Layer, Rest};
use super::runs::{cut_mask, mask_of};
use super::window::Window;
use crate::geo::region::Region;
use crate::geo::unit::Calibration;
use crate::{Error, Georeference, Warning};

impl Layer {
    /// The layer cut down to a `region` of its cells, with the way back to all of them.
    pub(crate) fn cropped(self, region: Region) -> Result<Self, Error> {
        if region == Region::of(self.shape()) {
            return Ok(self);
        }
        let mut part = self.cut(region)?;
        if [self.start, self.goal].map(|end| end.is_some())
            != [part.start, part.goal].map(|end| end.is_some())
        {
            let message = message![
                "the start or the goal that it marks is outside ",
                setting("bounds"),
                ", and is left out"
            ];
            part.warnings.push(Warning::new(message).in_file(&part.name));
        }
        Ok(part.with_rest(self))
    }

    /// A copy of one `slice` of a volume, which has it.
    pub(crate) fn sliced(self, slice: usize) -> Result<Self, Error> {
        let shape = self.shape().flat();
        let mask = |mask: &Mask| {
            Mask::from_row_words(shape, |row, words| {
                let row = slice * shape.rows() + row;
                words.iter_mut().enumerate().for_each(|(at, word)| *word = mask.row_word(row, at));
            })
        };
        let corner = Cell::in_slice(slice, 0, 0);
        let values = with_view!(self.values.view(), view => {
            ValuesView::from(view.crop(corner, shape)?).to_values()?
        });
        let [start, goal] = [self.start, self.goal].map(|end| {
            end.filter(|end| end.slice() == Some(slice)).map(|end| Cell::new(end.row, end.col))
        });
        Ok(Self {
            slice: Some(slice),
            values,
            obstacles: mask(&self.obstacles)?,
            masked: mask(&self.masked)?,
            georeference: (!self.format.is_plain()).then(|| Georeference::pixels(shape)),
            calibration: self.calibration.map(Calibration::flat).transpose()?,
            window: Window::all_of(shape),
            start,
            goal,
            ..self
        })
    }

    /// Takes the other parts of its file from `larger`.
    pub(super) fn with_rest(self, larger: Self) -> Self {
        let rest = Rest(Arc::new(move |region, monitor| larger.part(region, monitor)));
        Self { rest: Some(rest), ..self }
    }

    /// A `region` of the layer's whole file, which is read again if this is another part of it.
    pub(crate) fn part(&self, region: Region, monitor: &Monitor) -> Result<Self, Error> {
        if self.window.region().holds(region) {
            return self.cut(region.counted_from(self.window.top_left));
        }
        let Some(Rest(read)) = &self.rest else {
            let cause = message![
                "it was stored with only the cells near its ",
                setting("bounds"),
                ", and hazards beyond those may matter"
            ];
            return Err(Error::invalid(cause).with_mend(message![
                "read its file again, or leave them out with ",
                setting("border").to_text("open")
            ]));
        };
        let part = read(region, monitor)?;
        if (part.window.whole, part.window.region()) != (self.window.whole, region) {
            return Err(
                Error::invalid("it has changed since it was read").with_mend("read it again")
            );
        }
        let (nodata, nodata_roundings) = (self.nodata.clone(), self.nodata_roundings.clone());
        Ok(Self { nodata, nodata_roundings, rest: self.rest.clone(), ..part })
    }

    /// A copy of a `region` of this layer's cells. Any that it does not have are no-data.
    pub(crate) fn cut(&self, region: Region) -> Result<Self, Error> {
        let (shape, own) = (region.shape()?, Region::of(self.shape()));
        let mut masked = cut_mask(&self.masked, region)?;
        if !own.holds(region) {
            masked = mask_of(own.counted_from(region.top_left()), shape)?
                .complement()?
                .union(&masked)?;
        }
        let top_left = region.moved(self.window.top_left).top_left();
        let window = Window { top_left, shape, ..self.window };
        let georeference = match &self.georeference {
            Some(georeference) => georeference.part(region)?,
            None => window.pixels()?,
        };
        let moved = |end: Option<Cell>| {
            let (row, col) = (end?.row as i64 - region.top, end?.col as i64 - region.left);
            georeference.placement.cell(Position::new(row, col))
        };
        Ok(Self {
            name: self.name.clone(),
            values: with_view!(self.values.view(), view => cut_values(view, region))?,
            obstacles: cut_mask(&self.obstacles, region)?,
            darkness: self.darkness.clone(),
            nodata: self.nodata.clone(),
            nodata_roundings: self.nodata_roundings.clone(),
            masked,
            start: moved(self.start),
            goal: moved(self.goal),
            georeference: Some(georeference),
            window,
            rest: self.rest.clone(),
            warnings: self.warnings.clone(),
            guesses: self.guesses.clone(),
            files: self.files.clone(),
            ..*self
        })
    }
}

fn cut_values<T: Number>(old: GridView<'_, T>, region: Region) -> Result<Values, Error> {
    let mut new = Grid::<T>::zeros(region.shape()?)?;
    if let Some(shared) = region.overlap(Region::of(old.shape())) {
        let inner = shared.counted_from(region.top_left());
        let rows = new.as_mut_slice().chunks_mut(region.size().cols).skip(inner.rows().start);
        for (row, from) in rows.zip(shared.rows()) {
            row[inner.cols()].copy_from_slice(&old.row(from)[shared.cols()]);
        }
    }
    Ok(new.into())
}
