//! The geometry of many features, in a few flat lists.

use std::ops::Range;

use grid_core::internal::{push, reserve};

use crate::{Error, Extent, Place, Point};

/// The points, lines and polygons of a vector file, in its order.
#[derive(Clone, Debug, Default)]
pub(crate) struct Shapes {
    points: Vec<Point>,
    /// Where each line or ring ends among the points.
    path_ends: Vec<usize>,
    pub parts: Vec<Part>,
    /// How many features there are. Some may have no part.
    pub count: usize,
}

/// Some points, some lines, or one polygon.
#[derive(Clone, Debug)]
pub(crate) struct Part {
    /// The position of its feature.
    pub feature: usize,
    pub dimension: Dimension,
    pub extent: Extent,
    paths: Range<usize>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Dimension {
    Point,
    Line,
    /// Its paths are rings, which close themselves. A point is inside if it is in an odd number.
    Polygon,
}

impl Shapes {
    /// Adds a vertex to the path that is being made.
    #[inline(always)]
    pub(crate) fn add_point(&mut self, point: Point) -> Result<(), Error> {
        if !(point.x.is_finite() && point.y.is_finite()) {
            return Err(no_position(point));
        }
        Ok(push(&mut self.points, point)?)
    }

    /// The vertices of the path that is being made.
    pub(crate) fn open_path(&self) -> &[Point] {
        &self.points[self.start_of(self.path_ends.len())..]
    }

    /// Ends a line or a ring, unless it is empty.
    pub(crate) fn end_path(&mut self) -> Result<(), Error> {
        if !self.open_path().is_empty() {
            push(&mut self.path_ends, self.points.len())?;
        }
        Ok(())
    }

    /// Makes a part of the paths since the last, unless there are none.
    pub(crate) fn end_part(&mut self, dimension: Dimension) -> Result<(), Error> {
        self.end_path()?;
        let paths = self.parts.last().map_or(0, |last| last.paths.end)..self.path_ends.len();
        if !paths.is_empty() {
            let extent = Extent::around(self.points[self.start_of(paths.start)..].iter().copied());
            push(&mut self.parts, Part { feature: self.count, dimension, extent, paths })?;
        }
        Ok(())
    }

    /// Makes a feature of the parts that `add` adds. An error names it, and adds nothing.
    pub(crate) fn add_feature(
        &mut self,
        add: impl FnOnce(&mut Self) -> Result<(), Error>,
    ) -> Result<(), Error> {
        let (points, paths, parts) = (self.points.len(), self.path_ends.len(), self.parts.len());
        if let Err(error) = add(self) {
            self.points.truncate(points);
            self.path_ends.truncate(paths);
            self.parts.truncate(parts);
            return Err(error.at(Place::Feature(self.count)));
        }
        self.count += 1;
        Ok(())
    }

    /// Adds a copy of one `part` of `other`, with each vertex as `moved` gives it.
    pub(crate) fn copy_part(
        &mut self,
        other: &Self,
        part: &Part,
        moved: fn(Point) -> Point,
    ) -> Result<(), Error> {
        self.count = part.feature;
        for path in other.paths(part) {
            reserve(&mut self.points, path.len())?;
            self.points.extend(path.iter().copied().map(moved));
            self.end_path()?;
        }
        self.end_part(part.dimension)
    }

    /// None is empty.
    #[inline]
    pub(crate) fn paths(&self, part: &Part) -> impl Iterator<Item = &[Point]> + Clone {
        part.paths.clone().map(|path| &self.points[self.start_of(path)..self.path_ends[path]])
    }

    /// Each side of a polygon, each segment of a line, or each point twice.
    pub(crate) fn edges(&self, part: &Part) -> impl Iterator<Item = [Point; 2]> {
        let dimension = part.dimension;
        self.paths(part).flat_map(move |path| {
            path.iter().enumerate().map(move |(at, &point)| match dimension {
                Dimension::Point => [point; 2],
                Dimension::Line => [path[at.saturating_sub(1)], point],
                Dimension::Polygon => [path[at.checked_sub(1).unwrap_or(path.len() - 1)], point],
            })
        })
    }

    pub(crate) fn vertices(&self) -> usize {
        self.points.len()
    }

    pub(crate) fn extent(&self) -> Extent {
        Extent::around(self.parts.iter().flat_map(|part| [part.extent.min, part.extent.max]))
    }

    #[inline]
    fn start_of(&self, path: usize) -> usize {
        path.checked_sub(1).map_or(0, |before| self.path_ends[before])
    }
}

#[cold]
fn no_position(point: Point) -> Error {
    Error::invalid(format!("{point} is not a position")).with_mend("repair or remove the feature")
}
