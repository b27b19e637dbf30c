//! Optional settings for builders.

/// Hands a setting to a builder, if it was given.
pub(crate) trait Set: Sized {
    fn set<T>(self, value: Option<T>, setter: impl FnOnce(Self, T) -> Self) -> Self {
        match value {
            Some(value) => setter(self, value),
            None => self,
        }
    }
}

impl<Builder> Set for Builder {}
