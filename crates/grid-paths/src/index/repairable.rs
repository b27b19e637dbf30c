//! A cache that is brought up to date when it is next needed, so that many edits share one repair.

use std::sync::{Mutex, PoisonError};

use grid_core::Error;

use super::journal::Revision;
use crate::collections::lazy::Lazy;

/// As a [`Lazy`], but after an edit the old value is kept, to be repaired.
///
/// Of threads that race, one repairs the old value, and the others each make a new one.
#[derive(Debug)]
pub(crate) struct Repairable<T> {
    current: Lazy<T>,
    /// The value, and when it was last true.
    stale: Mutex<Option<(T, Revision)>>,
}

impl<T> Default for Repairable<T> {
    fn default() -> Self {
        Self { current: Lazy::default(), stale: Mutex::default() }
    }
}

impl<T> Repairable<T> {
    /// Notes that an edit follows the revision `last`.
    pub(crate) fn expire(&mut self, last: Revision) {
        if let Some(value) = self.current.take() {
            self.stale = Mutex::new(Some((value, last)));
        }
    }

    /// Whether the value is there, and needs no repair.
    pub(crate) fn is_current(&self) -> bool {
        self.current.get().is_some()
    }

    /// The value. `repair` says whether it brought an old one up to date, and if not, `make` is called.
    /// A repair that fails must leave the value so that the next can finish it.
    #[inline]
    pub(crate) fn get_or_update(
        &self,
        repair: impl FnOnce(&mut T, Revision) -> Result<bool, Error>,
        make: impl FnOnce() -> Result<T, Error>,
    ) -> Result<&T, Error> {
        self.current.get_or_make(|| {
            let stale = || self.stale.lock().unwrap_or_else(PoisonError::into_inner);
            let old = stale().take();
            if let Some((mut value, then)) = old {
                let repaired = repair(&mut value, then);
                match repaired {
                    Ok(true) => return Ok(value),
                    Ok(false) => {}
                    Err(error) => {
                        *stale() = Some((value, then));
                        return Err(error);
                    }
                }
            }
            make()
        })
    }
}
