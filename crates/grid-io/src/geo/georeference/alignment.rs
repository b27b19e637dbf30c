//! Whether two layers lie on one another.

use grid_core::Cell;

use super::{ALIGNMENT, Georeference, length};

/// Where one grid's top left cell is among the rows and columns of another. It may be outside.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Shift {
    pub rows: i64,
    pub cols: i64,
}

impl From<Cell> for Shift {
    fn from(Cell { row, col, .. }: Cell) -> Self {
        Self { rows: row as i64, cols: col as i64 }
    }
}

impl Georeference {
    /// Where this map's top left cell is in `layer`, or how their cells fail to line up to 1% of a
    /// cell where the two overlap.
    pub(crate) fn shift_in(&self, layer: &Self) -> Result<Shift, String> {
        let offset = layer.offset_of(self.point(0.0, 0.0));
        // Past this, an `f64` no longer tells a hundredth of a cell.
        let [rows, cols] = [offset.rows, offset.cols].map(|far| far.round().clamp(-1e13, 1e13));
        // The edges of the overlap, counted in the map, or one cell of the map if there is none.
        let span = |shift: f64, ours: usize, theirs: usize| {
            let first = (-shift).clamp(0.0, ours as f64 - 1.0);
            [first, (theirs as f64 - shift).clamp(first + 1.0, ours as f64)]
        };
        let [top, bottom] = span(rows, self.shape.rows(), layer.shape.rows());
        let [left, right] = span(cols, self.shape.cols(), layer.shape.cols());
        let cells_apart = |(row, col): (f64, f64)| {
            let theirs = self.offset_of(layer.point(row + rows, col + cols));
            (theirs.rows - row).abs().max((theirs.cols - col).abs())
        };
        let corners = [(top, left), (top, right), (bottom, left), (bottom, right)];
        let cells = corners.into_iter().map(cells_apart).fold(0.0, f64::max);
        let shift = Shift { rows: rows as i64, cols: cols as i64 };
        if cells <= ALIGNMENT {
            return Ok(shift);
        }
        let difference = self.difference(layer, shift);
        Err(match self.crs().zip(layer.crs()) {
            Some((ours, theirs)) if ours.to_string() != theirs.to_string() => {
                format!("it is in {theirs} and the map in {ours}, and {difference}")
            }
            _ => format!("it is up to {cells:.2} cells out of place: {difference}"),
        })
    }

    fn difference(&self, layer: &Self, shift: Shift) -> String {
        let sides = |of: &Self| [of.transform.col_step, of.transform.row_step].map(length);
        let ([width, height], [layer_width, layer_height]) = (sides(self), sides(layer));
        let drift = f64::max(
            (layer_width / width - 1.0).abs() * self.shape.cols() as f64,
            (layer_height / height - 1.0).abs() * self.shape.rows() as f64,
        );
        let (corner, nearest) =
            (self.point(0.0, 0.0), layer.point(shift.rows as f64, shift.cols as f64));
        let apart = self.offset_of(nearest);
        if drift > ALIGNMENT {
            let [width, height, layer_width, layer_height] =
                [width, height, layer_width, layer_height].map(|side| side as f32);
            format!(
                "its cells are {layer_width} by {layer_height}, and the map's {width} by {height}"
            )
        } else if apart.rows.abs().max(apart.cols.abs()) > ALIGNMENT {
            format!("the map's corner is at {corner}, and the nearest on its grid at {nearest}")
        } else {
            "its rows or columns run another way than the map's".into()
        }
    }
}
