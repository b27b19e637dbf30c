//! Which hazards of other chunks matter to a chunk.

use grid_core::internal::{push, require, reserve};
use grid_core::{Error, Mask, Position};

use crate::kernel::{ends_of_row, gaps_from_edge};
use crate::outside::{Envelope, Site};
use crate::transform::Transform;

/// A chunk's outermost hazards, as rows and columns of the whole raster, with −1 for none.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Extremes {
    /// For each column.
    pub first_rows: Vec<i64>,
    pub last_rows: Vec<i64>,
    /// For each row.
    pub first_cols: Vec<i64>,
    pub last_cols: Vec<i64>,
}

impl Extremes {
    pub fn of(hazards: &Mask, top_left: Position) -> Result<Self, Error> {
        let (rows, cols) = (hazards.shape().rows(), hazards.shape().cols());
        let in_whole =
            |first: i64, at: Option<usize>| at.map_or(-1, |at| first.saturating_add(at as i64));
        let mut extremes =
            Self { first_rows: vec![], last_rows: vec![], first_cols: vec![], last_cols: vec![] };
        let (from_top, from_bottom) =
            (gaps_from_edge(hazards, 0..rows)?, gaps_from_edge(hazards, (0..rows).rev())?);
        for (&top, &bottom) in from_top.iter().zip(&*from_bottom).take(cols) {
            let ends = (top != u32::MAX).then(|| [top as usize, rows - 1 - bottom as usize]);
            push(&mut extremes.first_rows, in_whole(top_left.row, ends.map(|[first, _]| first)))?;
            push(&mut extremes.last_rows, in_whole(top_left.row, ends.map(|[_, last]| last)))?;
        }
        for ends in (0..rows).map(|row| ends_of_row(hazards, row)) {
            push(&mut extremes.first_cols, in_whole(top_left.col, ends.map(|[first, _]| first)))?;
            push(&mut extremes.last_cols, in_whole(top_left.col, ends.map(|[_, last]| last)))?;
        }
        Ok(extremes)
    }
}

/// The outermost row or column of some chunks that lie side by side across the raster.
#[derive(Clone, Copy, Debug)]
pub enum Line {
    Row(i64),
    Col(i64),
}

impl Transform<'_> {
    /// For each chunk along `line`, the hazards beyond it that are nearest to some point of its side.
    ///
    /// Along a row, `nearest` has for each column of the raster the row of the first hazard beyond
    /// the line, or −1, and `starts` has each chunk's first column. Along a column, the two swap.
    #[doc(hidden)]
    pub fn seam(
        &self,
        line: Line,
        nearest: &[i64],
        starts: &[u64],
    ) -> Result<Vec<Vec<Position>>, Error> {
        let (mut lengths, len) = (self.lengths(), nearest.len() as u64);
        let ascend =
            starts.is_sorted_by(|a, b| a < b) && starts.last().is_some_and(|&last| last < len);
        require(ascend, "starts", "must ascend, and lie within the raster")?;
        if let Line::Col(_) = line {
            lengths = lengths.transposed()?;
        }
        let mut envelope = Envelope::new(lengths, 0.0..=(len - 1) as f64);
        for (along, &across) in (0..).zip(nearest).filter(|(_, across)| **across >= 0) {
            let (hazard, gap) = match line {
                Line::Row(row) => (Position { row: across, col: along }, across.abs_diff(row)),
                Line::Col(col) => (Position { row: along, col: across }, across.abs_diff(col)),
            };
            envelope.add(Site { hazard, along: along as f64, gap: gap as f64 })?;
        }
        let mut winners = Vec::new();
        reserve(&mut winners, starts.len())?;
        winners.resize(starts.len(), Vec::new());
        let chunk_at =
            |along: f64| starts.partition_point(|&start| start as f64 <= along).saturating_sub(1);
        for (site, run) in envelope.runs() {
            for winners in &mut winners[chunk_at(*run.start())..=chunk_at(*run.end())] {
                push(winners, site.hazard)?;
            }
        }
        Ok(winners)
    }
}
