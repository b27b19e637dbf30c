//! An answer, its rasters and its files.

use std::path::PathBuf;

use grid_io::{Georeference, Outputs};
use grid_job::{Raster, Spelling};
use pyo3::prelude::*;

use crate::error::{Error, Result};
use crate::owned::Owned;
use crate::stored::Stored;
use crate::{pool, request, spare_memory};

#[pyclass(module = "gridpaths._native")]
pub(crate) struct Solution {
    pub(crate) inner: Box<grid_job::Solution>,
    /// It has the costs of many pairs, and their routes must be found again.
    #[pyo3(get)]
    pub(crate) omits_routes: bool,
}

impl Solution {
    pub(crate) fn new(mut solution: grid_job::Solution) -> Self {
        solution.answer.timings = None;
        Self { inner: Box::new(solution), omits_routes: false }
    }

    /// Fails unless a copy of the answer and its text would fit in memory.
    fn check_room(&self) -> Result<()> {
        let (answer, trips) = (&self.inner.answer, self.inner.trips.iter().flatten());
        let routes =
            trips.map(|it| &it.route).chain(answer.front.iter().flatten()).chain([&answer.route]);
        let numbers =
            answer.costs.iter().flatten().map(Vec::len).chain(routes.filter_map(|it| it.steps));
        Ok(spare_memory::check_room(numbers.sum::<usize>() * 200)?)
    }

    /// Writes a file by its extension, and gives the warnings. `job` has the map for a picture.
    pub(crate) fn write(
        &self,
        py: Python<'_>,
        path: PathBuf,
        job: Option<&grid_job::Job>,
    ) -> Result<Vec<String>> {
        pool::run(py, None, || {
            let mut outputs = Outputs::new();
            self.inner.context.files.iter().try_for_each(|input| outputs.protect(input))?;
            let file =
                outputs.claim(path, &self.inner.question.formats())?.monitor(pool::monitor());
            if job.is_some_and(|job| job.setup.context.shape != self.inner.context.shape) {
                return Err(Error::invalid("the map has changed its shape; ask again"));
            }
            Ok(self.inner.save(&file, job)?.iter().map(|it| Spelling::Keywords.of(it)).collect())
        })
    }
}

#[pymethods]
impl Solution {
    /// The inverse of [`Self::stored`].
    #[staticmethod]
    fn restore(text: &str) -> Result<Self> {
        Ok(Self::new(serde_json::from_str::<Stored>(text)?.restore()?))
    }

    fn stored(&self) -> Result<String> {
        self.check_room()?;
        Ok(serde_json::to_string(&Stored::of(&self.inner))?)
    }

    #[getter]
    fn headline(&self) -> &str {
        &self.inner.headline
    }

    #[getter]
    fn warnings(&self) -> Vec<String> {
        self.inner.answer.warnings.clone()
    }

    #[getter]
    fn lacks_route(&self) -> bool {
        self.inner.answer.status == grid_job::Status::NoRoute
    }

    /// It is the one number that can be minus infinity, which the JSON cannot show.
    #[getter]
    fn bottleneck(&self) -> Option<f64> {
        self.inner.answer.bottleneck
    }

    fn json(&self) -> Result<String> {
        self.check_room()?;
        Ok(serde_json::to_string(&self.inner.answer)?)
    }

    /// The JSON, less the lists that [`Self::array`] gives: a route may have millions of cells.
    fn summary(&mut self) -> Result<String> {
        let answer = &mut self.inner.answer;
        let lists = (answer.route.cells.take(), answer.route.points.take(), answer.costs.take());
        let summary = serde_json::to_string(answer);
        (answer.route.cells, answer.route.points, answer.costs) = lists;
        Ok(summary?)
    }

    /// The field `name`, if it is one that the summary lacks.
    fn array(&self, name: &str) -> Result<Option<Owned>> {
        let answer = &self.inner.answer;
        match (name, &answer.route.cells, &answer.route.points, &answer.costs) {
            ("cells", Some(cells), ..) => {
                Owned::cells(self.inner.context.shape, cells.iter().copied().map(Some))
            }
            ("points", _, Some(points), _) => Owned::table(points.iter().map(|it| [it.x, it.y])),
            ("costs", .., Some(rows)) => Owned::new(grid_core::Grid::from_rows(rows)?).map(Some),
            _ => Ok(None),
        }
    }

    /// Gives up a raster, if it was made.
    fn take_raster(&mut self, name: &str) -> Result<Option<Owned>> {
        let (wanted, rasters) = (request::word::<Raster>(name)?, &mut self.inner.rasters);
        let position = rasters.iter().position(|(raster, _)| *raster == wanted);
        position.map(|at| Owned::new(rasters.swap_remove(at).1)).transpose()
    }

    /// Adds to the inputs that `save` never replaces.
    fn protect(&mut self, files: Vec<PathBuf>) {
        self.inner.context.files = self.inner.context.files.iter().cloned().chain(files).collect();
    }

    /// Writes a file that shows no map.
    fn save(&self, py: Python<'_>, path: PathBuf) -> Result<Vec<String>> {
        self.write(py, path, None)
    }

    /// Writes GeoJSON in the map's coordinates, and gives their CRS as well-known text.
    fn save_in_own_crs(&self, py: Python<'_>, path: PathBuf) -> Result<Option<String>> {
        let own = self.inner.context.georeference();
        let plain =
            own.map(|it| Georeference::gis(it.shape(), it.transform(), None)).transpose()?;
        pool::run(py, None, || {
            let file = Outputs::new().claim(path, &self.inner.question.formats())?;
            Ok(self.inner.save_routes(&file.monitor(pool::monitor()), plain.as_ref())?)
        })?;
        Ok(own.and_then(|it| it.crs()?.wkt()).map(String::from))
    }
}
