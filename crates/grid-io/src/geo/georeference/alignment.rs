//! Whether two layers lie on one another.

use super::{ALIGNMENT, Georeference, Point, corner_offsets, length};

impl Georeference {
    /// How `layer` fails to lie on this map, or `None` if it does so to 1% of a cell.
    /// [`pixels`](Self::pixels) lie on any map. Shapes are not compared.
    pub(crate) fn misalignment(&self, layer: &Self) -> Option<String> {
        if self.is_pixels() || layer.is_pixels() {
            return None;
        }
        let cells_apart = |ours: Point, theirs: Point| {
            let [ours, theirs] = [ours, theirs].map(|corner| self.transform.invert(corner));
            (ours.cols - theirs.cols).abs().max((ours.rows - theirs.rows).abs())
        };
        let cells = corner_offsets(self.shape)
            .map(|(row, col)| cells_apart(self.point(row, col), layer.point(row, col)))
            .into_iter()
            .fold(0.0, f64::max);
        (cells > ALIGNMENT).then(|| {
            format!("it is up to {cells:.2} cells out of place: {}", self.difference(layer))
        })
    }

    fn difference(&self, layer: &Self) -> String {
        let sides = |of: &Self| [of.transform.col_step, of.transform.row_step].map(length);
        let ([width, height], [layer_width, layer_height]) = (sides(self), sides(layer));
        let drift = f64::max(
            (layer_width / width - 1.0).abs() * self.shape.cols() as f64,
            (layer_height / height - 1.0).abs() * self.shape.rows() as f64,
        );
        let (corners, layer_corners) = (self.corners(), layer.corners());
        let mut cause = if drift > ALIGNMENT {
            format!(
                "its cells are {layer_width} by {layer_height}, and the map's {width} by {height}"
            )
        } else {
            let [top_left, bottom_right] = [0, 3].map(|at| (layer_corners[at], corners[at]));
            format!(
                "it runs from {} to {}, and the map from {} to {}",
                top_left.0, bottom_right.0, top_left.1, bottom_right.1
            )
        };
        if let (Some(ours), Some(theirs)) = (self.crs(), layer.crs())
            && ours.to_string() != theirs.to_string()
        {
            cause += &format!("; it is in {theirs}, and the map in {ours}");
        }
        cause
    }
}
