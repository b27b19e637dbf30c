//! Python's arguments as options.

use std::path::PathBuf;

use grid_job::{Observer, OptionSpec, Options, Source, Spelling, Value, Word};
use pyo3::exceptions::PyTypeError;
use pyo3::prelude::*;
use pyo3::types::{PyDict, PyInt, PyString};

use crate::buffer::with_rows;
use crate::error::{Error, Result};
use crate::layer::Layer;
use crate::pool;
use crate::shapes::Shapes;

/// No option's value nests deeper than the rows of a table in the list of `burn`.
const MOST_DEPTH: usize = 4;

/// The package's `NativeRequest`.
#[derive(FromPyObject)]
pub(crate) struct Request<'py> {
    question: String,
    map: Bound<'py, PyAny>,
    keywords: Bound<'py, PyDict>,
    rasters: Vec<String>,
}

impl Request<'_> {
    /// Opens a job of it, on so many `threads` unless it says otherwise.
    pub(crate) fn open<T: Send>(
        self,
        threads: Option<usize>,
        open: impl FnOnce(grid_job::Request, Observer) -> grid_job::Result<T> + Send,
    ) -> Result<T> {
        let mut request = grid_job::Request {
            question: word(&self.question)?,
            map: source(&self.map)?,
            options: options(&self.keywords)?,
            rasters: self.rasters.iter().map(|name| word(name)).collect::<Result<_>>()?,
        };
        request.options.threads = request.options.threads.or(threads);
        let observer = Observer {
            monitor: pool::monitor(),
            spelling: Spelling::Keywords,
            ..Observer::default()
        };
        pool::run(self.map.py(), request.options.threads, || Ok(open(request, observer)?))
    }
}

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

/// A layer, shapes, a file in memory, or a path.
fn source(given: &Bound<'_, PyAny>) -> Result<Source> {
    Ok(if let Ok(layer) = given.cast::<Layer>() {
        Source::Layer(Box::new(layer.get().0.clone()))
    } else if let Ok(shapes) = given.cast::<Shapes>() {
        Source::Features(shapes.get().0.clone())
    } else if let Ok(file) = given.cast::<File>() {
        file.get().0.clone()
    } else {
        Source::File(given.extract::<PathBuf>()?)
    })
}

/// A file's bytes, which messages call by a name.
#[pyclass(frozen, module = "gridpaths._native")]
pub(crate) struct File(Source);

#[pymethods]
impl File {
    #[new]
    fn new(name: PathBuf, bytes: &[u8]) -> Self {
        Self(Source::Bytes { name, bytes: bytes.into() })
    }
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

/// Decodes a file, for any number of jobs.
#[pyfunction]
pub(crate) fn read(path: PathBuf, keywords: &Bound<'_, PyDict>) -> Result<Layer> {
    let options = options(keywords)?;
    pool::run(keywords.py(), options.threads, || {
        Ok(Layer(grid_job::read_map(Source::File(path), &options, &pool::monitor())?.shared()?))
    })
}
