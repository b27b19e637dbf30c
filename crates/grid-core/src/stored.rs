//! What the `serde` feature writes. Every later release reads it, so a field is never renamed.

use std::any::{Any, TypeId};

use serde::de::Error as _;
use serde::{Deserialize, Deserializer, Serialize, Serializer};

use crate::internal::Unbounded;
use crate::{Cell, Error, Grid, Mask, Shape};

#[derive(Serialize, Deserialize)]
#[serde(rename = "Shape")]
struct StoredShape {
    rows: usize,
    cols: usize,
}

#[derive(Serialize, Deserialize)]
#[serde(rename = "Grid")]
struct StoredGrid<V> {
    rows: usize,
    cols: usize,
    values: V,
}

#[derive(Serialize, Deserialize)]
#[serde(rename = "Mask")]
struct StoredMask {
    rows: usize,
    cols: usize,
    /// Bytes and not words, as JavaScript rounds a number of 64 bits.
    bits: Vec<u8>,
}

#[derive(Serialize, Deserialize)]
#[serde(rename = "Cell")]
struct StoredCell {
    row: usize,
    col: usize,
}

/// As `row` and `col`.
impl Serialize for Cell {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        StoredCell { row: self.row, col: self.col }.serialize(serializer)
    }
}

impl<'de> Deserialize<'de> for Cell {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        StoredCell::deserialize(deserializer).map(|StoredCell { row, col }| Self::new(row, col))
    }
}

/// As `rows` and `cols`.
impl Serialize for Shape {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        StoredShape { rows: self.rows(), cols: self.cols() }.serialize(serializer)
    }
}

impl<'de> Deserialize<'de> for Shape {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let StoredShape { rows, cols } = StoredShape::deserialize(deserializer)?;
        Self::new(rows, cols).map_err(D::Error::custom)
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
        let (rows, cols) = (self.shape().rows(), self.shape().cols());
        StoredGrid { rows, cols, values: Cells(self) }.serialize(serializer)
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
    let StoredGrid::<Vec<Stored>> { rows, cols, values } = StoredGrid::deserialize(deserializer)?;
    let values = values.into_iter().map(convert).collect();
    Shape::new(rows, cols).and_then(|shape| Grid::from_vec(shape, values)).map_err(D::Error::custom)
}

/// As `rows`, `cols` and `bits`: a byte for every eight cells, row by row, from the lowest bit up.
impl Serialize for Mask {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let shape = self.shape();
        let bits = (0..shape.area()).step_by(8).map(|index| self.bits(index) as u8).collect();
        StoredMask { rows: shape.rows(), cols: shape.cols(), bits }.serialize(serializer)
    }
}

impl<'de> Deserialize<'de> for Mask {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        unpack(&StoredMask::deserialize(deserializer)?).map_err(D::Error::custom)
    }
}

fn unpack(StoredMask { rows, cols, bits }: &StoredMask) -> Result<Mask, Error> {
    let shape = Shape::new(*rows, *cols)?;
    let expected = shape.area().div_ceil(8);
    if bits.len() != expected {
        return Err(Error::BadLength { expected, found: bits.len() });
    }
    Mask::from_fn(shape, |cell| {
        let index = cell.row * cols + cell.col;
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
