//! What the `serde` feature writes. Every later release reads it, so a field is never renamed.

use std::any::{Any, TypeId};

use serde::de::{self, Error as _};
use serde::ser::Error as _;
use serde::{Deserialize, Deserializer, Serialize, Serializer};

use crate::internal::Unbounded;
use crate::{Cell, Error, Grid, Mask, Shape};

/// The third number of a volume's shape or cell. It is a field of its own only in a format for people.
/// Others may not name their fields, so there it is [folded](fold) into the first two, and every value has
/// as many fields as a flat one.
#[derive(Clone, Copy, Default, Serialize)]
#[serde(transparent)]
struct Third(Option<u64>);

/// The upper half of a first number, which says that the upper half of the second is a third.
const FOLDED: u64 = u32::from_be_bytes(*b"volu") as u64;

impl Third {
    fn is_absent(&self) -> bool {
        self.0.is_none()
    }
}

impl<'de> Deserialize<'de> for Third {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let is_field = deserializer.is_human_readable();
        is_field.then(|| u64::deserialize(deserializer)).transpose().map(Self)
    }
}

/// The rows, the columns and the slices, as `serializer` is to be given them.
fn fold<S: Serializer>(
    serializer: &S,
    slices: Option<usize>,
    [rows, cols]: [usize; 2],
) -> Result<(u64, u64, Third), S::Error> {
    let (rows, cols, slices) = (rows as u64, cols as u64, slices.map(|slices| slices as u64));
    match slices.filter(|_| !serializer.is_human_readable()) {
        None => Ok((rows, cols, Third(slices))),
        Some(slices) if (slices | rows | cols) >> 32 == 0 => {
            Ok((FOLDED << 32 | rows, slices << 32 | cols, Third(None)))
        }
        Some(_) => Err(S::Error::custom("the cell lies outside every volume")),
    }
}

/// The slices, the rows and the columns.
fn unfold<E: de::Error>(
    rows: u64,
    cols: u64,
    Third(slices): Third,
) -> Result<(Option<usize>, usize, usize), E> {
    let narrow = |number: u64| usize::try_from(number).map_err(E::custom);
    if rows >> 32 == FOLDED {
        return Ok((Some((cols >> 32) as usize), rows as u32 as usize, cols as u32 as usize));
    }
    Ok((slices.map(narrow).transpose()?, narrow(rows)?, narrow(cols)?))
}

fn fold_shape<S: Serializer>(serializer: &S, shape: Shape) -> Result<(u64, u64, Third), S::Error> {
    fold(serializer, shape.is_volume().then(|| shape.slices()), [shape.rows(), shape.cols()])
}

fn unfold_shape<E: de::Error>(rows: u64, cols: u64, slices: Third) -> Result<Shape, E> {
    let (slices, rows, cols) = unfold(rows, cols, slices)?;
    Shape::of(slices, rows, cols).map_err(E::custom)
}

#[derive(Serialize, Deserialize)]
#[serde(rename = "Shape")]
struct StoredShape {
    rows: u64,
    cols: u64,
    #[serde(default, skip_serializing_if = "Third::is_absent")]
    slices: Third,
}

#[derive(Serialize, Deserialize)]
#[serde(rename = "Grid")]
struct StoredGrid<V> {
    rows: u64,
    cols: u64,
    values: V,
    #[serde(default, skip_serializing_if = "Third::is_absent")]
    slices: Third,
}

#[derive(Serialize, Deserialize)]
#[serde(rename = "Mask")]
struct StoredMask {
    rows: u64,
    cols: u64,
    /// Bytes and not words, as JavaScript rounds a number of 64 bits.
    bits: Vec<u8>,
    #[serde(default, skip_serializing_if = "Third::is_absent")]
    slices: Third,
}

#[derive(Serialize, Deserialize)]
#[serde(rename = "Cell")]
struct StoredCell {
    row: u64,
    col: u64,
    #[serde(default, skip_serializing_if = "Third::is_absent")]
    slice: Third,
}

/// As `row` and `col`, and in a volume `slice`.
impl Serialize for Cell {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let (row, col, slice) = fold(&serializer, self.slice(), [self.row, self.col])?;
        StoredCell { row, col, slice }.serialize(serializer)
    }
}

impl<'de> Deserialize<'de> for Cell {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let StoredCell { row, col, slice } = StoredCell::deserialize(deserializer)?;
        let (slice, row, col) = unfold(row, col, slice)?;
        Ok(slice.map_or(Self::new(row, col), |slice| Self::in_slice(slice, row, col)))
    }
}

/// As `rows` and `cols`, and for a volume `slices`. So is the shape of a grid or a mask.
impl Serialize for Shape {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let (rows, cols, slices) = fold_shape(&serializer, *self)?;
        StoredShape { rows, cols, slices }.serialize(serializer)
    }
}

impl<'de> Deserialize<'de> for Shape {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let StoredShape { rows, cols, slices } = StoredShape::deserialize(deserializer)?;
        unfold_shape(rows, cols, slices)
    }
}

/// The values of a grid. Floats are told by their type, as serde gives no other way to treat them apart.
struct Cells<'a, T>(&'a Grid<T>);

impl<T: Serialize + 'static> Serialize for Cells<'_, T> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let grid: &dyn Any = self.0;
        if let Some(grid) = grid.downcast_ref::<Grid<f64>>() {
            serializer.collect_seq(grid.as_slice().iter().copied().map(Unbounded))
        } else if let Some(grid) = grid.downcast_ref::<Grid<f32>>() {
            serializer.collect_seq(grid.as_slice().iter().copied().map(Unbounded))
        } else {
            self.0.as_slice().serialize(serializer)
        }
    }
}

/// As `rows`, `cols` and `values`, row by row. In a format for people, an `f32` or `f64` that is not finite
/// is `"inf"`, `"-inf"` or `"nan"`.
impl<T: Serialize + 'static> Serialize for Grid<T> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let (rows, cols, slices) = fold_shape(&serializer, self.shape())?;
        StoredGrid { rows, cols, values: Cells(self), slices }.serialize(serializer)
    }
}

impl<'de, T: Deserialize<'de> + 'static> Deserialize<'de> for Grid<T> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let grid: Box<dyn Any> = if TypeId::of::<T>() == TypeId::of::<f64>() {
            Box::new(read_grid(deserializer, |Unbounded::<f64>(value)| value)?)
        } else if TypeId::of::<T>() == TypeId::of::<f32>() {
            Box::new(read_grid(deserializer, |Unbounded::<f32>(value)| value)?)
        } else {
            return read_grid(deserializer, |value| value);
        };
        Ok(*grid.downcast().expect("the types are the same"))
    }
}

fn read_grid<'de, D: Deserializer<'de>, Stored: Deserialize<'de>, T>(
    deserializer: D,
    convert: fn(Stored) -> T,
) -> Result<Grid<T>, D::Error> {
    let StoredGrid::<Vec<Stored>> { rows, cols, values, slices } =
        StoredGrid::deserialize(deserializer)?;
    let values = values.into_iter().map(convert).collect();
    Grid::from_vec(unfold_shape(rows, cols, slices)?, values).map_err(D::Error::custom)
}

/// As `rows`, `cols` and `bits`: a byte for every eight cells, row by row, from the lowest bit up.
impl Serialize for Mask {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let shape = self.shape();
        let bits = (0..shape.area()).step_by(8).map(|index| self.bits(index) as u8).collect();
        let (rows, cols, slices) = fold_shape(&serializer, shape)?;
        StoredMask { rows, cols, bits, slices }.serialize(serializer)
    }
}

impl<'de> Deserialize<'de> for Mask {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let StoredMask { rows, cols, bits, slices } = StoredMask::deserialize(deserializer)?;
        unpack(unfold_shape(rows, cols, slices)?, &bits).map_err(D::Error::custom)
    }
}

fn unpack(shape: Shape, bits: &[u8]) -> Result<Mask, Error> {
    let expected = shape.area().div_ceil(8);
    if bits.len() != expected {
        return Err(Error::BadLength { expected, found: bits.len() });
    }
    Mask::from_fn(shape, |cell| {
        let index = shape.stacked_row(cell) * shape.cols() + cell.col;
        bits[index / 8] >> (index % 8) & 1 == 1
    })
}

#[cfg(test)]
mod tests {
    use std::fmt::Debug;

    use serde::de::DeserializeOwned;
    use serde_json::from_str;

    use super::*;

    fn assert_stored_as<T: Serialize + DeserializeOwned + PartialEq + Debug>(value: T, text: &str) {
        assert_eq!(serde_json::to_string(&value).unwrap(), text);
        assert_eq!(from_str::<T>(text).unwrap(), value);
        let bytes = postcard::to_stdvec(&(&value, 7u8)).unwrap();
        assert_eq!(postcard::from_bytes::<(T, u8)>(&bytes).unwrap(), (value, 7));
    }

    /// Users have stored these. Add samples, and never change one.
    #[test]
    fn the_stored_forms_stay_as_they_are() {
        let grid = Grid::from_rows([[1, 0, 0, 0, 0], [0, 0, 2, 0, 3]]).unwrap();
        assert_stored_as(Cell::new(3, 4), r#"{"row":3,"col":4}"#);
        assert_stored_as(grid.shape(), r#"{"rows":2,"cols":5}"#);
        assert_stored_as(Mask::nonzero(&grid).unwrap(), r#"{"rows":2,"cols":5,"bits":[129,2]}"#);
        assert_stored_as(Mask::empty(grid.shape()), r#"{"rows":2,"cols":5,"bits":[0,0]}"#);
        assert_stored_as(grid, r#"{"rows":2,"cols":5,"values":[1,0,0,0,0,0,0,2,0,3]}"#);
    }

    #[test]
    fn a_volume_keeps_its_slices() {
        let grid = Grid::from_slices([[[1, 0]], [[0, 2]]]).unwrap();
        assert_stored_as(Cell::in_slice(0, 3, 4), r#"{"row":3,"col":4,"slice":0}"#);
        assert_stored_as(grid.shape(), r#"{"rows":1,"cols":2,"slices":2}"#);
        let mask = Mask::nonzero(&grid).unwrap();
        assert_stored_as(mask, r#"{"rows":1,"cols":2,"bits":[9],"slices":2}"#);
        assert_stored_as(grid, r#"{"rows":1,"cols":2,"values":[1,0,0,2],"slices":2}"#);
        let cells = postcard::to_stdvec(&[Cell::new(3, 4), Cell::in_slice(1, 3, 4)]).unwrap();
        assert_eq!(
            cells,
            [3, 4, 131, 128, 128, 128, 208, 142, 219, 183, 118, 132, 128, 128, 128, 16]
        );
    }

    #[test]
    fn floats_that_are_not_finite_read_back() {
        let text = r#"{"rows":1,"cols":3,"values":[0.1,"inf","-inf"]}"#;
        assert_stored_as(Grid::from_rows([[0.1, f64::INFINITY, f64::NEG_INFINITY]]).unwrap(), text);
        assert_stored_as(Grid::from_rows([[0.1, f32::INFINITY, f32::NEG_INFINITY]]).unwrap(), text);
        let text = r#"{"rows":1,"cols":1,"values":["nan"]}"#;
        let grid = from_str::<Grid<f32>>(text).unwrap();
        assert!(grid.as_slice()[0].is_nan());
        assert_eq!(serde_json::to_string(&grid).unwrap(), text);
    }

    #[test]
    fn a_stored_shape_must_fit_its_values() {
        assert!(from_str::<Shape>(r#"{"rows":0,"cols":5}"#).is_err());
        assert!(from_str::<Grid<u8>>(r#"{"rows":2,"cols":2,"values":[1,2,3]}"#).is_err());
        assert!(from_str::<Mask>(r#"{"rows":65535,"cols":65535,"bits":[1]}"#).is_err());
    }
}
