//! Python's arguments as options.

use std::path::PathBuf;

use grid_job::{OptionSpec, Options, Source, Spelling, Value, Word};
use pyo3::exceptions::PyTypeError;
use pyo3::prelude::*;
use pyo3::types::{PyDict, PyInt, PyString};

use crate::buffer::with_rows;
use crate::error::{Error, Result};
use crate::layer::Layer;

/// No option's value nests deeper than a list of pairs.
const MOST_DEPTH: usize = 2;

/// What an option is for.
#[pyfunction]
pub(crate) fn help_of(keyword: &str) -> Option<String> {
    OptionSpec::named(keyword).map(|spec| Spelling::Keywords.of(&spec.help()))
}

pub(crate) fn word<T: Word>(given: &str) -> Result<T> {
    T::from_word(given).ok_or_else(|| Error::invalid(format!("{given:?} is not known")))
}

pub(crate) fn options(keywords: &Bound<'_, PyDict>) -> Result<Options> {
    let pairs = keywords.iter().map(|(name, given)| {
        let unfit =
            |_| PyTypeError::new_err(format!("{name}={given:?} is not of a type that fits"));
        Ok((name.extract::<String>()?, value(&given, MOST_DEPTH).map_err(unfit)?))
    });
    Ok(Options::from_keywords(pairs.collect::<PyResult<Vec<_>>>()?)?)
}

fn value(given: &Bound<'_, PyAny>, depth: usize) -> Result<Value> {
    Ok(if given.is_none() {
        Value::Null
    } else if given.is_instance_of::<PyString>() {
        // A file's name need not be Unicode.
        given.extract().map(Value::Text).or_else(|_| source(given).map(Value::Source))?
    } else if let Ok(on) = given.extract() {
        Value::Switch(on)
    } else if given.is_instance_of::<PyInt>() && given.extract::<f64>()?.abs() >= 2f64.powi(53) {
        // A float would round it.
        Value::Text(given.to_string())
    } else if let Ok(number) = given.extract() {
        Value::Number(number)
    } else if let Ok(rows) = given.cast::<Rows>() {
        Value::Rows(rows.get().0.clone())
    } else if let (1.., Ok(items)) = (depth, given.try_iter()) {
        Value::List(items.map(|item| value(&item?, depth - 1)).collect::<Result<_>>()?)
    } else {
        Value::Source(source(given)?)
    })
}

/// A layer, or a path.
pub(crate) fn source(given: &Bound<'_, PyAny>) -> Result<Source> {
    Ok(match given.cast::<Layer>() {
        Ok(layer) => Source::Layer(Box::new(layer.get().0.clone())),
        Err(_) => Source::File(given.extract::<PathBuf>()?),
    })
}

/// An array of n×k numbers as an option's value, with no object made for each.
#[pyclass(frozen, module = "gridpaths._native")]
pub(crate) struct Rows(grid_core::Values);

#[pymethods]
impl Rows {
    #[new]
    fn new(array: &Bound<'_, PyAny>) -> Result<Self> {
        Ok(Self(with_rows!(array, rows => rows.into_values()?)))
    }
}

/// Fails unless each keyword's value is one that a job would take.
#[pyfunction]
pub(crate) fn check_options(keywords: &Bound<'_, PyDict>) -> Result<()> {
    options(keywords).map(drop)
}
