//! From classes to rates.

use std::collections::BTreeMap;
use std::ops::RangeInclusive;
use std::path::{Path, PathBuf};

use grid_core::internal::{Buffer, Element, PARALLEL_CELLS, for_each, push, reserve};
use grid_core::{Cell, Grid, GridView, Mask, Number, Values, ValuesView, with_view};

use super::value_list::{ValueList, narrowed};
use crate::error::listed;
use crate::sample::key_at;
use crate::{Error, Place, Warning};

/// The rate of each class of a raster, such as each kind of land cover.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct CostTable {
    /// In the order given. Of two for one class, the later counts.
    entries: Vec<Entry>,
    /// The classes that are words, such as the kinds of road in a vector file.
    names: BTreeMap<String, f64>,
    pub(crate) file: Option<PathBuf>,
    pub(crate) warnings: Vec<Warning>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
struct Entry {
    /// The ends of the range, which are equal for one class.
    low: f64,
    high: f64,
    /// None for a wall.
    rate: Option<f64>,
}

impl CostTable {
    /// No class.
    pub fn new() -> Self {
        Self::default()
    }

    /// Gives the cells of `class` a `rate`. An infinite one makes them walls.
    #[must_use]
    pub fn rate(self, class: f64, rate: f64) -> Self {
        self.range(class..=class, rate)
    }

    /// Makes the cells of `class` walls.
    #[must_use]
    pub fn wall(self, class: f64) -> Self {
        self.rate(class, f64::INFINITY)
    }

    /// Gives a `rate` to the features whose class is this word. An infinite one makes them walls.
    #[must_use]
    pub fn named(mut self, class: &str, rate: f64) -> Self {
        self.names.insert(class.trim().into(), rate);
        self
    }

    /// Gives a `rate` to the cells whose values are in `classes`. An infinite one makes them walls.
    ///
    /// Where two ranges share only an end, the earlier has it. Any other overlap is an error when
    /// the map is built.
    #[must_use]
    pub fn range(mut self, classes: RangeInclusive<f64>, rate: f64) -> Self {
        let (low, high) = classes.into_inner();
        self.entries.push(Entry { low, high, rate: (rate != f64::INFINITY).then_some(rate) });
        self
    }

    /// Fails if two entries share more than an end. `line_of` an entry's position is its line in
    /// the file, if there is one.
    pub(crate) fn check_overlaps(
        &self,
        line_of: impl Fn(usize) -> Option<usize>,
    ) -> Result<(), Error> {
        let mut order = Vec::new();
        reserve(&mut order, self.entries.len())?;
        order.extend(self.entries.iter().enumerate().filter(|(_, entry)| entry.low <= entry.high));
        order.sort_unstable_by_key(|(_, entry)| (entry.low.to_key(), entry.high.to_key()));
        let Some(&[one, other]) = order.array_windows().find(|[(_, a), (_, b)]| b.low < a.high)
        else {
            return Ok(());
        };
        let [(first, earlier), (second, later)] =
            if one.0 < other.0 { [one, other] } else { [other, one] };
        let [earlier, later] =
            [earlier, later].map(|entry| ValueList::new().range(entry.low..=entry.high));
        let on_line = line_of(first).map_or(String::new(), |line| format!(" on line {line}"));
        let error = Error::invalid(format!("the classes {later} overlap {earlier}{on_line}"))
            .with_mend("let ranges share no more than an end");
        Err(line_of(second).into_iter().fold(error, |error, line| error.at(Place::Line(line))))
    }

    /// Makes room for one more class, so that adding it cannot abort.
    pub(crate) fn reserve_one(&mut self) -> Result<(), Error> {
        Ok(reserve(&mut self.entries, 1)?)
    }

    /// The rate of a feature whose class is `text`, which may read as a `number`.
    pub(crate) fn rate_of(&self, text: &str, number: Option<f64>) -> Option<f64> {
        let holds =
            |entry: &&Entry| number.is_some_and(|class| (entry.low..=entry.high).contains(&class));
        let listed =
            self.entries.iter().find(holds).map(|entry| entry.rate.unwrap_or(f64::INFINITY));
        self.names.get(text).copied().or(listed).filter(|&rate| is_rate(rate))
    }

    pub(crate) fn wall_classes(&self) -> ValueList {
        let walls = self.entries.iter().filter(|entry| entry.rate.is_none());
        walls.fold(ValueList::new(), |list, entry| list.range(entry.low..=entry.high))
    }

    /// The error for `classes` that it has no rate for.
    pub(crate) fn lacks(&self, classes: impl IntoIterator<Item = String>) -> Error {
        let (table, classes) =
            (self.file.as_deref().unwrap_or(Path::new("the cost table")), Vec::from_iter(classes));
        let noun = if classes.len() == 1 { "class" } else { "classes" };
        Error::invalid(format!(
            "{} has no cost for the {noun} {}",
            table.display(),
            listed(classes)
        ))
        .with_mend("add a row of value,cost for each, where the cost may be wall")
    }

    /// The rates of `classes` in the narrowest exact type, and the cells that have none: the table's
    /// walls, and those that are `excused` from having a class in it.
    pub(crate) fn apply(
        &self,
        classes: ValuesView<'_>,
        excused: &Mask,
    ) -> Result<(Values, Mask), Error> {
        self.check_overlaps(|_| None)?;
        let rates = || self.entries.iter().filter_map(|entry| entry.rate);
        fn holds<T: Number>(mut rates: impl Iterator<Item = f64>) -> bool {
            rates.all(|rate| T::from_f64(rate).to_f64() == rate)
        }
        let apply_as = if holds::<u8>(rates()) {
            Self::apply_as::<u8>
        } else if holds::<u16>(rates()) {
            Self::apply_as::<u16>
        } else if holds::<f32>(rates()) {
            Self::apply_as::<f32>
        } else {
            Self::apply_as::<f64>
        };
        apply_as(self, classes, excused)
    }

    fn apply_as<R: Number>(
        &self,
        classes: ValuesView<'_>,
        excused: &Mask,
    ) -> Result<(Values, Mask), Error> {
        let (shape, mut walls) = (classes.shape(), Mask::empty(classes.shape()));
        let index = Index::new(self, classes)?;
        let outcomes = Vec::from_iter(self.entries.iter().map(|entry| entry.rate.map(R::from_f64)));
        let mut rates = Buffer::<R>::zeroed(shape.area())?;
        let words = walls.words_mut()?.chunks_mut(PARALLEL_CELLS / 64);
        let parts = rates.chunks_mut(PARALLEL_CELLS).zip(words).enumerate();
        let complete = for_each(shape.area(), parts, |(part, (rates, words))| {
            let mut found = [0; 64];
            for (at, (rates, word)) in rates.chunks_mut(64).zip(words).enumerate() {
                let first = part * PARALLEL_CELLS + at * 64;
                index.look_up(classes, first, &mut found[..rates.len()]);
                for (bit, (rate, &entry)) in rates.iter_mut().zip(&found).enumerate() {
                    match outcomes.get(entry) {
                        Some(&Some(known)) => *rate = known,
                        None if !excused.bit(first + bit) => return Err(()),
                        _ => *word |= 1 << bit,
                    }
                }
            }
            Ok(())
        });
        match complete {
            Ok(()) => Ok((Grid::from_buffer(shape, rates)?.into(), walls)),
            Err(()) => Err(self.missing(classes, &index, excused)),
        }
    }

    fn missing(&self, classes: ValuesView<'_>, index: &Index, walls: &Mask) -> Error {
        const LISTED: usize = 20;
        let mut unlisted = (classes.shape().cells())
            .filter(|&cell| !walls.contains(cell) && index.entry(key_at(classes, cell)) == ABSENT)
            .peekable();
        let first = unlisted.peek().copied().unwrap_or_default();
        let mut examples = BTreeMap::new();
        while let (Some(cell), true) = (unlisted.next(), examples.len() <= LISTED) {
            examples.insert(key_at(classes, cell), cell);
        }
        let name = |&cell: &Cell| with_view!(classes, view => view[cell].to_string());
        self.lacks(examples.values().map(name)).at(Place::Cell(first))
    }
}

/// Whether `rate` is one, or the infinity that makes a wall.
pub(crate) fn is_rate(rate: f64) -> bool {
    (0.0..=1e100).contains(&rate) || rate == f64::INFINITY
}

const ABSENT: usize = usize::MAX;

/// The keys of the values in `range` that the type of `classes` can hold, if there are any.
fn keys_in(classes: ValuesView<'_>, range: RangeInclusive<f64>) -> Option<RangeInclusive<u64>> {
    fn of_type<T: Number>(
        _: GridView<'_, T>,
        range: RangeInclusive<f64>,
    ) -> Option<RangeInclusive<u64>> {
        narrowed::<T>(&range).map(|(low, high)| low.to_key()..=high.to_key())
    }
    with_view!(classes, view => of_type(view, range))
}

/// Finds a class's entry by the key of its value.
struct Index {
    /// Every key's entry, for a type of up to 16 bits.
    direct: Vec<usize>,
    /// The keys of single classes and of the ends of ranges, in order, each with its entry.
    ends: Vec<(u64, usize)>,
    /// The keys of each range, in order, with its entry.
    ranges: Vec<(RangeInclusive<u64>, usize)>,
}

impl Index {
    fn new(table: &CostTable, classes: ValuesView<'_>) -> Result<Self, Error> {
        let (mut ends, mut ranges) = (Vec::new(), Vec::new());
        for (at, entry) in table.entries.iter().enumerate() {
            let Some(keys) = keys_in(classes, entry.low..=entry.high) else { continue };
            let (low, high) = keys.into_inner();
            push(&mut ends, (low, at))?;
            if low < high {
                push(&mut ends, (high, at))?;
                push(&mut ranges, (low..=high, at))?;
            }
        }
        ranges.sort_unstable_by_key(|(keys, _)| *keys.start());
        ends.sort_unstable();
        let is_single = |at: usize| table.entries[at].low == table.entries[at].high;
        ends.dedup_by(|later, earlier| {
            if later.0 == earlier.0 && is_single(later.1) && is_single(earlier.1) {
                earlier.1 = later.1;
            }
            later.0 == earlier.0
        });
        let mut index = Self { direct: Vec::new(), ends, ranges };
        if let Some(all) = keys_in(classes, f64::NEG_INFINITY..=f64::INFINITY)
            && *all.end() <= u16::MAX.into()
        {
            index.direct = (0..=*all.end()).map(|key| index.entry(key)).collect();
        }
        Ok(index)
    }

    #[inline]
    fn entry(&self, key: u64) -> usize {
        if !self.direct.is_empty() {
            return self.direct[key as usize];
        }
        if let Ok(at) = self.ends.binary_search_by_key(&key, |&(key, _)| key) {
            return self.ends[at].1;
        }
        match self.ranges.get(self.ranges.partition_point(|(keys, _)| *keys.end() < key)) {
            Some((keys, entry)) if keys.contains(&key) => *entry,
            _ => ABSENT,
        }
    }

    /// The entries of the cells from index `first` on.
    fn look_up(&self, classes: ValuesView<'_>, first: usize, entries: &mut [usize]) {
        fn each<T: Number>(index: &Index, classes: &[T], entries: &mut [usize]) {
            for (entry, class) in entries.iter_mut().zip(classes) {
                *entry = index.entry(class.to_key());
            }
        }
        with_view!(classes, view => {
            each(self, &view.as_slice().expect("an owned grid has no gaps")[first..], entries)
        });
    }
}
