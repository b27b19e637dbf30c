//! The hazards beyond the edge of a raster on the ground.
//!
//! As in [meridians](super::meridians), each parallel offers its hazard that is nearest in longitude.
//! Going down a meridian, the nearest of those never moves back north, so they are found as the row
//! minima of a monotone matrix, by bisection.

use std::f64::consts::TAU;
use std::ops::Range;

use grid_core::internal::push;
use grid_core::{Error, Ground, Position};

use super::geometry::{Geometry, Point};
use super::meridians::{Meridians, squared_chord};

#[derive(Clone, Copy)]
struct Hazard {
    row: i64,
    /// East of column 0, from 0 up to a full turn.
    longitude: f64,
    /// Its sine and cosine.
    direction: (f64, f64),
}

/// A parallel's nearest hazard, as one meridian sees it.
#[derive(Clone, Copy)]
struct Site {
    point: Point<f64>,
    weight: f64,
}

pub(super) struct Outlying {
    /// By row, and then by longitude.
    hazards: Vec<Hazard>,
    /// Each parallel that has any, and which are its own.
    parallels: Vec<(Point<f64>, Range<usize>)>,
    col_width: f64,
}

impl Hazard {
    fn new(at: Position, col_width: f64) -> Self {
        let longitude = (at.col as f64 * col_width).rem_euclid(TAU);
        Self { row: at.row, longitude, direction: libm::sincos(longitude) }
    }
}

impl Outlying {
    pub(super) fn new(ground: Ground, positions: &[Position]) -> Result<Self, Error> {
        let (col_width, mut hazards, mut parallels) = (ground.col_width(), Vec::new(), Vec::new());
        positions.iter().try_for_each(|&at| push(&mut hazards, Hazard::new(at, col_width)))?;
        hazards
            .sort_unstable_by(|a, b| a.row.cmp(&b.row).then(a.longitude.total_cmp(&b.longitude)));
        let mut first = 0;
        for own in hazards.chunk_by(|one, other| one.row == other.row) {
            let parallel = ground.parallel(own[0].row);
            let point = Point { along: parallel.height, radius: parallel.radius };
            push(&mut parallels, (point, first..first + own.len()))?;
            first += own.len();
        }
        Ok(Self { hazards, parallels, col_width })
    }

    /// Gives `visit` each of so many `rows` of the raster's column `col`, with its level from these hazards.
    pub(super) fn measure(
        &self,
        geometry: &Meridians,
        col: usize,
        rows: usize,
        mut visit: impl FnMut(usize, f64),
    ) -> Result<(), Error> {
        if self.hazards.is_empty() {
            return Ok(());
        }
        let (here, mut sites) =
            (Hazard::new(Position::new(0, col as i64), self.col_width), Vec::new());
        let spread = |&Hazard { direction: (sine, cosine), .. }: &Hazard| {
            (sine - here.direction.0).powi(2) + (cosine - here.direction.1).powi(2)
        };
        for (point, own) in &self.parallels {
            let own = &self.hazards[own.clone()];
            let next = own.partition_point(|hazard| hazard.longitude < here.longitude);
            let east = own.get(next).unwrap_or(&own[0]);
            let west = &own[next.checked_sub(1).unwrap_or(own.len() - 1)];
            let weight = point.radius * spread(east).min(spread(west));
            push(&mut sites, Site { point: *point, weight })?;
        }
        row_minima(geometry, 0..rows, &sites, &mut visit);
        Ok(())
    }
}

fn row_minima(
    geometry: &Meridians,
    rows: Range<usize>,
    sites: &[Site],
    visit: &mut impl FnMut(usize, f64),
) {
    let level = |row, site: &Site| squared_chord(geometry.point(row), site.point, site.weight);
    if let [site] = sites {
        rows.for_each(|row| visit(row, level(row, site)));
    } else if !rows.is_empty() {
        let middle = rows.start.midpoint(rows.end);
        let levels = sites.iter().map(|site| level(middle, site)).enumerate();
        let (best, least) =
            levels.fold((0, f64::INFINITY), |best, next| if next.1 < best.1 { next } else { best });
        visit(middle, least);
        row_minima(geometry, rows.start..middle, &sites[..=best], visit);
        row_minima(geometry, middle + 1..rows.end, &sites[best..], visit);
    }
}
