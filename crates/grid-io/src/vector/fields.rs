//! The fields of features, as text.

use std::collections::HashMap;

use grid_core::internal::{push, reserve};

use crate::Error;
use crate::error::{listed, quoted};

/// Fields by name, in any letter case. Memory is in proportion to the values that are filled.
#[derive(Clone, Debug, Default)]
pub(crate) struct Fields {
    pub all: Vec<Field>,
    /// By names in lower case.
    positions: HashMap<String, usize>,
}

#[derive(Clone, Debug)]
pub(crate) struct Field {
    pub name: String,
    /// The values, one after another.
    text: Vec<u8>,
    /// Each feature that has a value, in order, and where that ends in the text.
    ends: Vec<(usize, usize)>,
}

impl Fields {
    /// The field of this name, which is added if it is new.
    pub(crate) fn named(&mut self, name: &str) -> &mut Field {
        let position = *self.positions.entry(name.to_lowercase()).or_insert(self.all.len());
        if position == self.all.len() {
            self.all.push(Field { name: name.into(), text: Vec::new(), ends: Vec::new() });
        }
        &mut self.all[position]
    }

    pub(crate) fn find(&self, name: &str) -> Option<&Field> {
        Some(&self.all[*self.positions.get(&name.to_lowercase())?])
    }

    pub(crate) fn names(&self) -> Vec<&str> {
        self.all.iter().map(|field| field.name.as_str()).collect()
    }
}

impl Field {
    /// Features must come in order. A blank value is none, and a feature keeps its first.
    pub(crate) fn set(&mut self, feature: usize, value: &str) -> Result<(), Error> {
        let value = value.trim().as_bytes();
        if !value.is_empty() && self.ends.last().is_none_or(|&(last, _)| last < feature) {
            reserve(&mut self.text, value.len())?;
            self.text.extend_from_slice(value);
            push(&mut self.ends, (feature, self.text.len()))?;
        }
        Ok(())
    }

    /// Each feature that has a value, with that.
    pub(crate) fn values(&self) -> impl Iterator<Item = (usize, &str)> {
        self.ends.iter().filter_map(|&(feature, _)| Some((feature, self.get(feature)?)))
    }

    pub(crate) fn get(&self, feature: usize) -> Option<&str> {
        let at = self.ends.binary_search_by_key(&feature, |&(feature, _)| feature).ok()?;
        let start = at.checked_sub(1).map_or(0, |before| self.ends[before].1);
        str::from_utf8(&self.text[start..self.ends[at].1]).ok()
    }
}

/// The error for a field that is not among the `names`.
pub(crate) fn no_such_field(wanted: &str, names: &[&str]) -> Error {
    let names = names.iter().copied().filter(|name| !name.is_empty());
    Error::invalid(format!("it has no field {}", quoted(wanted))).with_mend(
        match listed(names.map(quoted)) {
            none if none.is_empty() => "give a file that has fields".into(),
            names => format!("name one of {names}"),
        },
    )
}
