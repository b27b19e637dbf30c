//! The lower envelope of Meijster's transform, over an interval of the real line.

use std::ops::RangeInclusive;

use grid_core::internal::push;
use grid_core::{Error, Position};

use crate::metric::Lengths;

/// A hazard, as one row or column of the raster sees it.
#[derive(Clone, Copy)]
pub(crate) struct Site {
    pub(crate) hazard: Position,
    pub(crate) along: f64,
    pub(crate) gap: f64,
}

pub(crate) struct Envelope {
    lengths: Lengths,
    span: RangeInclusive<f64>,
    /// Each site that is the nearest somewhere, and from where.
    runs: Vec<(Site, f64)>,
}

impl Envelope {
    /// The line runs along the rows of `lengths`.
    pub(crate) fn new(lengths: Lengths, span: RangeInclusive<f64>) -> Self {
        Self { lengths, span, runs: Vec::new() }
    }

    pub(crate) fn clear(&mut self) {
        self.runs.clear();
    }

    /// Adds a site that lies no earlier along the line than any other.
    pub(crate) fn add(&mut self, site: Site) -> Result<(), Error> {
        while let Some(&(last, start)) = self.runs.last() {
            let level = |site: Site| self.lengths.between(site.gap, (site.along - start).abs());
            if last.along == site.along {
                if last.gap <= site.gap {
                    return Ok(());
                }
            } else if level(last) <= level(site) {
                let from = self.lengths.crossing([last.along, last.gap], [site.along, site.gap]);
                let is_inside = from <= *self.span.end();
                return if is_inside {
                    push(&mut self.runs, (site, from.max(start)))
                } else {
                    Ok(())
                };
            }
            self.runs.pop();
        }
        push(&mut self.runs, (site, *self.span.start()))
    }

    /// Each site with the part of the line that it is the nearest to, in order.
    pub(crate) fn runs(&self) -> impl Iterator<Item = (Site, RangeInclusive<f64>)> {
        let ends = self.runs.iter().skip(1).map(|&(_, start)| start).chain([*self.span.end()]);
        self.runs.iter().zip(ends).map(|(&(site, start), end)| (site, start..=end))
    }
}
