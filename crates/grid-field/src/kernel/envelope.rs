//! Divides a row among the columns' nearest hazards, in time linear in their number.
//!
//! Along a row, the distance to each [`Site`] is a curve, and two such curves cross once at most.
//! So a stack, fed from left to right, finds their lower envelope (Meijster, Roerdink and
//! Hesselink, 2000). Columns whose hazard is out of reach are dropped first, a word at a time, and
//! each site's run is filled with vectors.

use std::ops::Range;

use fearless_simd::Simd;
use grid_core::Error;
use grid_core::internal::{pack_word, push};

use super::bands::ones;
use crate::level::{Gap, WORD};
use crate::ruler::{Divider, Site};

/// The cells that are filled at once. A fill may run over its end by one fewer.
pub(super) const FILL: usize = 16;

/// A site, and the first column that it is the nearest to.
#[derive(Clone, Copy)]
struct Run {
    site: Site,
    start: u32,
}

#[derive(Default)]
pub(super) struct Envelope {
    runs: Vec<Run>,
    cols: Range<usize>,
}

/// The columns of a word whose hazard is at most `reach` rows away.
#[inline(always)]
pub(super) fn within<S: Simd, G: Gap>(simd: S, gaps: &[G; WORD], reach: u64) -> u64 {
    let beyond = G::saturate(reach.saturating_add(1));
    pack_word(simd, gaps, |&gap| gap < beyond)
}

impl Envelope {
    /// Divides `cols` among the sites in `sites`, which are words of `gaps` by position and bits.
    #[inline(always)]
    pub(super) fn divide<D: Divider, G: Gap>(
        &mut self,
        divider: D,
        gaps: &[G],
        sites: impl Iterator<Item = (usize, u64)>,
        cols: Range<usize>,
    ) -> Result<(), Error> {
        self.runs.clear();
        self.cols = cols;
        for (word, bits) in sites {
            for lane in ones(bits) {
                let col = word * WORD + lane;
                self.add(divider, Site { col: col as u32, gap: gaps[col].into() })?;
            }
        }
        Ok(())
    }

    /// Adds a site that lies to the right of all the others. Ties go to the left.
    #[inline(always)]
    fn add<D: Divider>(&mut self, divider: D, site: Site) -> Result<(), Error> {
        while let Some(&last) = self.runs.last() {
            let level = |site: Site| divider.level(site.gap, site.col.abs_diff(last.start));
            if level(last.site) <= level(site) {
                // The bound only makes up for rounding.
                let kept = divider.last_col(last.site, site).max(last.start.into());
                if kept < self.cols.end as u64 - 1 {
                    push(&mut self.runs, Run { site, start: kept as u32 + 1 })?;
                }
                return Ok(());
            }
            self.runs.pop();
        }
        push(&mut self.runs, Run { site, start: self.cols.start as u32 })
    }

    /// Each site that is the nearest to some columns, with those. With no site, there are none.
    #[inline(always)]
    pub(super) fn runs(&self) -> impl Iterator<Item = (Site, Range<usize>)> {
        self.runs.iter().enumerate().map(|(index, run)| {
            let end = self.runs.get(index + 1).map_or(self.cols.end, |next| next.start as usize);
            (run.site, run.start as usize..end)
        })
    }

    /// Writes the levels of the columns that were divided, and spoils up to [`FILL`] after them.
    #[inline(always)]
    pub(super) fn fill<D: Divider>(&self, divider: D, row: &mut [D::Level]) {
        if self.runs.is_empty() {
            row[self.cols.clone()].fill(<D::Level as grid_core::internal::Element>::HIGHEST);
        }
        for (site, cols) in self.runs() {
            for start in cols.step_by(FILL) {
                let levels: [_; FILL] = std::array::from_fn(|lane| {
                    let col = (start as u32).wrapping_add(lane as u32);
                    divider.level(site.gap, col.abs_diff(site.col))
                });
                row[start..start + FILL].copy_from_slice(&levels);
            }
        }
    }
}
