//! How values are laid along a palette, chosen so that most cells can be told apart.

use grid_core::internal::TOLERANCE;

use super::colour::{Palette, Rgb};
use super::ticks::{multiples, spelled, ticks};

/// About how many values are sorted to choose a scale.
const SAMPLE: usize = 1 << 15;
/// A linear or logarithmic scale serves if the middle 80% of the cells take this share of it.
const LEAST_SPREAD: f64 = 0.3;
/// Up to this many distinct values can each have a step of the palette and a label.
const MOST_STEPS: usize = 12;
const QUANTILES: usize = 32;
/// The share of a large map that a corridor's scale covers.
const CORRIDOR_SHARE: f64 = 0.3;
/// With fewer distinct values than this, a corridor's scale covers them all.
const FEW_VALUES: usize = 200;

#[derive(Clone, Debug)]
pub(super) struct Scale {
    /// The values at evenly spaced positions, rising. There is at least one.
    breaks: Vec<f64>,
    kind: Kind,
    palette: Palette,
}

#[derive(Clone, Copy, Debug, PartialEq)]
enum Kind {
    Linear {
        is_whole: bool,
    },
    Logarithmic,
    /// The breaks are all the values that there are.
    Steps,
    /// Histogram equalisation: as many cells lie between each two breaks.
    Quantiles,
    /// Quantiles of the lowest values alone, closest together at the very lowest.
    Lowest,
}

/// What a scale is chosen from.
struct Sample {
    /// Evenly picked values, with the lowest and the highest.
    sorted: Vec<f64>,
    /// Every value, if there are no more than [`MOST_STEPS`]. Otherwise more than that many.
    distinct: Vec<f64>,
    is_whole: bool,
}

impl Sample {
    fn of(values: impl Iterator<Item = f64> + Clone) -> Option<Self> {
        let finite = values.filter(|value| value.is_finite());
        let (mut low, mut high, mut count) = (f64::INFINITY, f64::NEG_INFINITY, 0);
        let (mut distinct, mut is_whole) = (Vec::new(), true);
        for value in finite.clone() {
            (low, high, count) = (low.min(value), high.max(value), count + 1);
            is_whole &= value == value as i64 as f64;
            if distinct.len() <= MOST_STEPS && !distinct.contains(&value) {
                distinct.push(value);
            }
        }
        let mut sorted = Vec::from_iter(finite.step_by((count / SAMPLE) | 1).chain([low, high]));
        sorted.sort_unstable_by(f64::total_cmp);
        distinct.sort_unstable_by(f64::total_cmp);
        (count > 0).then_some(Self { sorted, distinct, is_whole })
    }

    fn quantile(&self, share: f64) -> f64 {
        self.sorted[(share * (self.sorted.len() - 1) as f64).round() as usize]
    }

    /// Rising `values` without those that differ from the last only by rounding.
    fn told_apart(&self, values: impl IntoIterator<Item = f64>) -> Vec<f64> {
        let (mut values, typical) = (Vec::from_iter(values), self.quantile(0.5).abs());
        values.dedup_by(|next, last| *next - *last <= TOLERANCE * last.abs().max(typical));
        values
    }

    /// The values at the shares that `share_at` gives for evenly spaced positions.
    fn breaks(&self, share_at: impl Fn(f64) -> f64) -> Vec<f64> {
        self.told_apart(
            (0..=QUANTILES).map(|at| self.quantile(share_at(at as f64 / QUANTILES as f64))),
        )
    }

    fn linear(&self, palette: Palette) -> Scale {
        let breaks = self.told_apart([self.quantile(0.0), self.quantile(1.0)]);
        Scale { breaks, kind: Kind::Linear { is_whole: self.is_whole }, palette }
    }

    /// The plainest scale that spreads the cells over the palette.
    fn fitted(self, palette: Palette) -> Scale {
        let spreads = |scale: &Scale| {
            scale.position(self.quantile(0.9)) - scale.position(self.quantile(0.1)) >= LEAST_SPREAD
        };
        let linear = self.linear(palette);
        let logarithmic = Scale { kind: Kind::Logarithmic, ..linear.clone() };
        if linear.breaks.len() == 1 || spreads(&linear) {
            linear
        } else if self.distinct.len() <= MOST_STEPS {
            Scale { breaks: self.told_apart(self.distinct.clone()), kind: Kind::Steps, palette }
        } else if linear.breaks[0] > 0.0 && spreads(&logarithmic) {
            logarithmic
        } else {
            Scale { breaks: self.breaks(|position| position), kind: Kind::Quantiles, palette }
        }
    }
}

impl Scale {
    /// A linear scale over the finite `values`, if there are any.
    pub(super) fn linear(
        values: impl Iterator<Item = f64> + Clone,
        palette: Palette,
    ) -> Option<Self> {
        Some(Sample::of(values)?.linear(palette))
    }

    /// The scale that suits the finite `values`, if there are any.
    pub(super) fn fitted(
        values: impl Iterator<Item = f64> + Clone,
        palette: Palette,
    ) -> Option<Self> {
        Some(Sample::of(values)?.fitted(palette))
    }

    /// A scale that spends its colours on the lowest of the finite `values`.
    pub(super) fn of_lowest(values: impl Iterator<Item = f64> + Clone) -> Option<Self> {
        let (sample, palette) = (Sample::of(values)?, Palette::Reversed);
        let breaks = sample.breaks(|position| CORRIDOR_SHARE * position * position);
        if breaks.len() == 1 || sample.told_apart(sample.sorted.clone()).len() < FEW_VALUES {
            return Some(sample.fitted(palette));
        }
        Some(Self { breaks, kind: Kind::Lowest, palette })
    }

    /// From 0 at the lowest value to 1 at the highest.
    pub(super) fn position(&self, value: f64) -> f64 {
        let last = self.breaks.len() - 1;
        if last == 0 {
            return 0.5;
        }
        // Halving keeps the difference of any two values finite.
        let stretch =
            |x: f64| if self.kind == Kind::Logarithmic { libm::log10(x) } else { x / 2.0 };
        let above = self.breaks.partition_point(|&at| at < value).clamp(1, last);
        let [low, high] = [above - 1, above].map(|at| stretch(self.breaks[at]));
        let share = if high > low { (stretch(value) - low) / (high - low) } else { 0.0 };
        ((above - 1) as f64 + share.clamp(0.0, 1.0)) / last as f64
    }

    pub(super) fn colour(&self, value: f64) -> Rgb {
        self.colour_at(self.position(value))
    }

    pub(super) fn colour_at(&self, position: f64) -> Rgb {
        self.palette.colour(position, if self.breaks[0] < 0.0 { self.position(0.0) } else { 0.0 })
    }

    /// The colour `along` the legend's bar, from 0 to 1.
    pub(super) fn bar_colour(&self, along: f64) -> Rgb {
        let count = self.breaks.len();
        match self.kind {
            Kind::Steps => {
                self.colour(self.breaks[((along * count as f64) as usize).min(count - 1)])
            }
            _ => self.colour_at(along),
        }
    }

    /// The labels of the legend's bar, and how far along it each stands.
    pub(super) fn bar_labels(&self) -> Vec<(f64, String)> {
        let count = self.breaks.len();
        let (low, high) = (self.breaks[0], self.breaks[count - 1]);
        let values = match self.kind {
            Kind::Steps => {
                let label = |(at, name)| ((at as f64 + 0.5) / count as f64, name);
                return distinct_names(&self.breaks).into_iter().enumerate().map(label).collect();
            }
            Kind::Linear { is_whole } => {
                let most = if is_whole { high - low } else { f64::INFINITY };
                let has_long_labels = low.abs().max(high.abs()) >= 1e5;
                ticks(low, high, most.min(if has_long_labels { 5.0 } else { 8.0 }))
            }
            Kind::Logarithmic => logarithmic_ticks(low, high),
            Kind::Quantiles | Kind::Lowest => {
                let mut values =
                    [0, 1, 2, 3, 4].map(|at| self.breaks[at * (count - 1) / 4]).to_vec();
                values.dedup();
                let mut names = distinct_names(&values);
                if let (Kind::Lowest, Some(last)) = (self.kind, names.last_mut()) {
                    last.insert_str(0, "≥ ");
                }
                values.into_iter().zip(names).collect()
            }
        };
        values.into_iter().map(|(value, label)| (self.position(value), label)).collect()
    }

    /// Round numbers for contours, spread along the scale, each with its label.
    pub(super) fn levels(&self) -> Vec<(f64, String)> {
        let (low, high) = (self.breaks[0], self.breaks[self.breaks.len() - 1]);
        let mut levels = match self.kind {
            Kind::Linear { .. } => ticks(low, high, 14.0),
            Kind::Logarithmic => logarithmic_ticks(low, high),
            Kind::Steps => Vec::new(),
            Kind::Quantiles | Kind::Lowest => {
                let shares = Vec::from_iter(self.breaks.iter().step_by(3));
                shares.windows(2).flat_map(|pair| ticks(*pair[0], *pair[1], 2.5).pop()).collect()
            }
        };
        levels.retain(|&(level, _)| low < level && level < high);
        levels.dedup();
        levels
    }

    /// What the legend calls this kind of scale.
    pub(super) fn description(&self) -> String {
        match self.kind {
            Kind::Linear { .. } => "linear scale".into(),
            Kind::Logarithmic => "logarithmic scale".into(),
            Kind::Steps => "a colour for each value".into(),
            Kind::Quantiles => "scale by quantiles".into(),
            Kind::Lowest => format!("quantiles of the lowest {:.0}%", 100.0 * CORRIDOR_SHARE),
        }
    }
}

/// Powers of ten, with 2 and 5 times each if there is room.
fn logarithmic_ticks(low: f64, high: f64) -> Vec<(f64, String)> {
    let (first, last) = (libm::log10(low), libm::log10(high));
    let digits: &[f64] = if last - first < 3.1 { &[1.0, 2.0, 5.0] } else { &[1.0] };
    let powers = multiples(first.floor(), last, ((last - first) / 6.0).ceil().max(1.0));
    let values =
        powers.iter().flat_map(|(power, _)| digits.iter().map(|digit| digit * libm::exp10(*power)));
    values
        .filter(|value| (low..=high).contains(value))
        .map(|value| (value, spelled(value, 3)))
        .collect()
}

/// Rising `values`, with as few digits as tell them apart. What is 0 but for rounding reads as 0.
fn distinct_names(values: &[f64]) -> Vec<String> {
    let noise = TOLERANCE * values.get(1).map_or(0.0, |second| second.abs());
    let names = |digits| {
        let name = |&value: &f64| spelled(if value.abs() < noise { 0.0 } else { value }, digits);
        Vec::from_iter(values.iter().map(name))
    };
    let differ = |names: &Vec<String>| names.windows(2).all(|pair| pair[0] != pair[1]);
    (3..10).map(names).find(differ).unwrap_or_else(|| names(10))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn fitted(value: impl Fn(f64) -> f64 + Clone) -> Scale {
        let values = (0..100_000).map(|at| f64::from(at) / 99_999.0).map(value);
        Scale::fitted(values, Palette::Sequential).unwrap()
    }

    fn labels(scale: &Scale) -> Vec<String> {
        scale.bar_labels().into_iter().map(|(_, label)| label).collect()
    }

    #[test]
    fn the_plainest_scale_that_spreads_the_cells_is_chosen() {
        assert_eq!(fitted(|share| 5.0 + share).description(), "linear scale");
        let skewed = fitted(|share| libm::exp10(if share > 0.95 { 2.5 } else { 2.0 * share }));
        assert_eq!(skewed.description(), "logarithmic scale");
        assert_eq!(labels(&skewed), ["1", "2", "5", "10", "20", "50", "100", "200"]);

        let land_cover =
            fitted(|share| if share == 1.0 { 200.0 } else { (1.0 + 3.0 * share).floor() });
        assert_eq!(labels(&land_cover), ["1", "2", "3", "200"]);
        assert_eq!(land_cover.position(2.0), 1.0 / 3.0);

        let outliers = fitted(|share| if share > 0.99 { 1e6 } else { share });
        assert_eq!(outliers.description(), "scale by quantiles");
        assert!((outliers.position(0.5) - 0.5).abs() < 0.01);
    }

    #[test]
    fn a_corridor_takes_half_of_the_colours_for_its_best_tenth() {
        let costs = (0..10_000).map(|at| 100.0 + f64::from(at).powi(3) / 5e7);
        let scale = Scale::of_lowest(costs.clone()).unwrap();
        assert!(scale.position(costs.clone().nth(1000).unwrap()) > 0.5);
        assert_eq!(labels(&scale)[0], "100");
    }

    #[test]
    fn rounding_gets_no_colours() {
        let flat = fitted(|share| 7.0 + 1e-13 * share);
        assert_eq!(flat.position(7.0), flat.position(7.0 + 1e-13));
    }
}
