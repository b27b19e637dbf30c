//! Round numbers for axes and scales, and how they are spelled.

/// The least of 1, 2 or 5 times a power of ten that is at least `least`.
pub(super) fn round_step(least: f64) -> f64 {
    let power = libm::exp10(libm::log10(least).floor());
    let mut steps = [1.0, 2.0, 5.0].into_iter().map(|digit| digit * power);
    steps.find(|&step| step >= least * (1.0 - 1e-9)).unwrap_or(10.0 * power)
}

/// The multiples of `step` from `low` to `high`, each with its label.
pub(super) fn multiples(low: f64, high: f64, step: f64) -> Vec<(f64, String)> {
    const MOST: usize = 64;
    let first = (low / step - 1e-9).ceil();
    let values = (0..MOST).map(|count| (first + count as f64) * step);
    let mut ticks = Vec::from_iter(
        values.take_while(|&value| value <= high + 1e-9 * step).map(|at| (at, spelled(at, 12))),
    );
    ticks.dedup_by(|a, b| a.1 == b.1);
    ticks
}

/// At most about `count` round numbers from `low` to `high`.
pub(super) fn ticks(low: f64, high: f64, count: f64) -> Vec<(f64, String)> {
    if high > low {
        multiples(low, high, round_step(high / count - low / count))
    } else {
        vec![(low, spelled(low, 4))]
    }
}

/// `value` to so many significant `digits`, though a whole part is never cut short.
pub(super) fn spelled(value: f64, digits: usize) -> String {
    let rounded: f64 = format!("{value:.*e}", digits - 1).parse().unwrap_or(value);
    let text = match rounded.abs() {
        0.0 => "0".into(),
        f64::INFINITY => if value > 0.0 { "∞" } else { "-∞" }.into(),
        size if !(1e-4..1e8).contains(&size) => format!("{rounded:e}"),
        size if size >= libm::exp10(digits as f64) => format!("{value:.0}"),
        _ => rounded.to_string(),
    };
    text.replace('-', "−")
}

#[cfg(test)]
mod tests {
    use super::*;

    fn labels(low: f64, high: f64) -> Vec<String> {
        ticks(low, high, 5.0).into_iter().map(|(_, label)| label).collect()
    }

    #[test]
    fn ticks_are_round_and_inside() {
        assert_eq!(labels(0.05, 0.7), ["0.2", "0.4", "0.6"]);
        assert_eq!(labels(-12.0, 10.0), ["−10", "−5", "0", "5", "10"]);
        assert_eq!(labels(3.0, 3.0), ["3"]);
        assert_eq!(labels(0.0, 1e12).last().unwrap(), "1e12");
        assert!(labels(1e300, 1e300 * (1.0 + 1e-15)).len() <= 1);
    }

    #[test]
    fn numbers_are_short() {
        assert_eq!([1234.56, 0.04567, 2.0].map(|x| spelled(x, 2)), ["1235", "0.046", "2"]);
    }
}
