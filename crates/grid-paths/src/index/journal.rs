//! The recent edits to a terrain, from which whatever was worked out earlier can catch up.

use std::sync::atomic::{AtomicUsize, Ordering};

use grid_core::internal::push;
use grid_core::{Cell, Error, Shape};

/// After edits to more than one cell in this many, starting afresh is quicker than catching up.
const CELLS_PER_ENTRY: usize = 8;
/// On a small map either way is quick.
const FEW_ENTRIES: usize = 256;

/// What an edit changes in a cell.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) enum Layer {
    Wall,
    Hazard,
    Rate,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
struct Entry {
    index: u32,
    layer: Layer,
}

/// A moment in the history of one journal.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Revision {
    journal: usize,
    edits: u64,
}

#[derive(Debug)]
pub(crate) struct Journal {
    shape: Shape,
    /// The moment before the first of `entries`.
    oldest: Revision,
    entries: Vec<Entry>,
}

impl Journal {
    pub(crate) fn new(shape: Shape) -> Self {
        static JOURNALS: AtomicUsize = AtomicUsize::new(0);
        let oldest = Revision { journal: JOURNALS.fetch_add(1, Ordering::Relaxed), edits: 0 };
        Self { shape, oldest, entries: Vec::new() }
    }

    #[inline]
    pub(crate) fn now(&self) -> Revision {
        Revision { edits: self.oldest.edits + self.entries.len() as u64, ..self.oldest }
    }

    /// Notes that a wall or a hazard was flipped, or that a rate changed. It cannot fail, as a journal
    /// with no room forgets.
    pub(crate) fn record(&mut self, cell: Cell, layer: Layer) {
        let kept = self.shape.area() / CELLS_PER_ENTRY + FEW_ENTRIES;
        if self.entries.len() >= 2 * kept {
            self.forget(kept);
        }
        let index = self.shape.index(cell) as u32;
        if push(&mut self.entries, Entry { index, layer }).is_err() {
            self.forget(self.entries.len());
            self.oldest.edits += 1;
        }
    }

    fn forget(&mut self, count: usize) {
        self.entries.drain(..count);
        self.oldest.edits += count as u64;
    }

    /// The cells in which one of `layers` may differ from how it was at `then`, in order. `None` if
    /// that is too long ago, or in another journal.
    pub(crate) fn changed_since(
        &self,
        then: Revision,
        layers: &[Layer],
    ) -> Result<Option<Vec<Cell>>, Error> {
        let skipped = then.edits.checked_sub(self.oldest.edits);
        let Some(skipped) = skipped.filter(|_| then.journal == self.oldest.journal) else {
            return Ok(None);
        };
        let (mut entries, mut cells) = (Vec::new(), Vec::new());
        for &entry in &self.entries[skipped as usize..] {
            if layers.contains(&entry.layer) {
                push(&mut entries, entry)?;
            }
        }
        entries.sort_unstable();
        for alike in entries.chunk_by(Entry::eq) {
            if alike[0].layer == Layer::Rate || alike.len() % 2 == 1 {
                push(&mut cells, self.shape.cell_at(alike[0].index as usize))?;
            }
        }
        cells.dedup();
        Ok(Some(cells))
    }
}
