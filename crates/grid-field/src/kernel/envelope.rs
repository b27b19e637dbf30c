//! Divides a row among the columns' nearest hazards, in time linear in their number.
//!
//! Along a row, the distance to each [`Site`] is a curve, and two such curves cross once at most.
//! So a stack, fed from left to right, finds their lower envelope (Meijster, Roerdink and
//! Hesselink, 2000). Columns whose hazard is out of reach are dropped first, a word at a time, and
//! each site's run is filled with vectors.

use std::ops::Range;

use grid_core::internal::{Element, ones, pack_word, push, simd};
use grid_core::{Error, dispatch};

use crate::level::{Gap, LANES, WORD};
use crate::metric::{Separator, Site};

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

/// Marks the columns whose hazard is at most `reach` rows away.
pub(super) fn mark_sites<G: Gap>(gaps: &[G], reach: u32, sites: &mut [u64]) {
    dispatch!(simd::level(), simd => {
        let beyond = G::saturate(u64::from(reach) + 1);
        for (sites, gaps) in sites.iter_mut().zip(gaps.as_chunks::<WORD>().0) {
            *sites = pack_word(simd, gaps, |&gap| gap < beyond);
        }
    });
}

impl Envelope {
    /// Divides `cols` among the columns that are marked in some `words` of `sites`.
    pub(super) fn divide<D: Separator, G: Gap>(
        &mut self,
        separator: D,
        gaps: &[G],
        sites: &[u64],
        words: Range<usize>,
        cols: Range<usize>,
    ) -> Result<(), Error> {
        self.runs.clear();
        self.cols = cols;
        for word in words {
            for col in ones(sites[word]).map(|lane| word * WORD + lane) {
                self.add(separator, Site { col: col as u32, gap: gaps[col].into() })?;
            }
        }
        Ok(())
    }

    /// Adds a site that lies to the right of all the others. Ties go to the left.
    #[inline(always)]
    fn add<D: Separator>(&mut self, separator: D, site: Site) -> Result<(), Error> {
        while let Some(&last) = self.runs.last() {
            let level = |site: Site| separator.level(site.gap, site.col.abs_diff(last.start));
            if level(last.site) <= level(site) {
                // The bound only makes up for rounding.
                let kept = separator.last_col(last.site, site).max(last.start.into());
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

    /// Writes the levels of the columns that were divided, and spoils up to [`LANES`] after them.
    pub(super) fn fill<D: Separator>(&self, separator: D, row: &mut [D::Level]) {
        if self.runs.is_empty() {
            row[self.cols.clone()].fill(<D::Level as Element>::HIGHEST);
        }
        dispatch!(simd::level(), simd => {
            for (site, cols) in self.runs() {
                let levels = &mut row[cols.start..].as_chunks_mut().0[..cols.len().div_ceil(LANES)];
                separator.fill(simd, site, cols.start, levels);
            }
        });
    }
}
