//! Numbers for people.

pub use grid_core::internal::in_full;
use grid_core::internal::needs_exponent;

/// Four significant digits or two decimals, whichever says more.
pub fn rounded(value: f64) -> String {
    match value.abs() {
        f64::INFINITY => if value > 0.0 { "infinite" } else { "minus infinity" }.into(),
        0.0 => "0".into(),
        size if needs_exponent(size) => {
            format!("{:e}", format!("{value:.3e}").parse().unwrap_or(value))
        }
        size => to_within(value, (size / 1000.0).min(0.01)),
    }
}

/// A column of numbers with the same decimals: those that its largest would be [`rounded`] to, or
/// fewer if they are all zeros.
pub fn aligned(values: &[f64]) -> Vec<String> {
    let ordinary = |value: &f64| *value > 0.0 && !needs_exponent(*value);
    let largest = values.iter().copied().filter(ordinary).fold(0.0, f64::max);
    let decimals = values.iter().copied().filter(ordinary).filter_map(|value| {
        Some(to_within(value, (largest / 1000.0).min(0.01)).split_once('.')?.1.len())
    });
    let decimals = decimals.max().unwrap_or(0);
    let spelled =
        |value| if ordinary(value) { format!("{value:.decimals$}") } else { rounded(*value) };
    values.iter().map(spelled).collect()
}

/// With as many decimals as it takes to tell apart values that differ by `step`.
pub fn to_within(value: f64, step: f64) -> String {
    let decimals = (-step.log10() - 1e-9).ceil().clamp(0.0, 17.0) as usize;
    (format!("{value:.decimals$}").parse().unwrap_or(value) + 0.0).to_string()
}

/// Three significant digits that are not above `value`, so that they can be asked for as a limit.
pub fn at_most(value: f64) -> String {
    if !value.is_normal() {
        return exact(value);
    }
    let step = 10f64.powf(value.log10().floor() - 2.0);
    let below = (value * (1.0 + 1e-12) / step).floor() * step;
    exact(format!("{below:.2e}").parse().unwrap_or(value))
}

/// Two numbers, [`rounded`] unless that would make them look the same.
pub fn told_apart(values: [f64; 2]) -> [String; 2] {
    let finer = (4..=16).map(|digits| {
        values.map(|value| in_full(format!("{value:.digits$e}").parse().unwrap_or(value)))
    });
    let mut spellings = [values.map(rounded)].into_iter().chain(finer);
    spellings.find(|[first, second]| first != second).unwrap_or_else(|| values.map(rounded))
}

/// As its file would have it: a value that could be an `f32` has that type's digits.
pub fn exact(value: f64) -> String {
    let ordinary = !needs_exponent(value);
    let single = f64::from(value as f32) == value && (value.fract() != 0.0 || !ordinary);
    match (ordinary, single) {
        (true, true) => (value as f32).to_string(),
        (false, true) => format!("{:e}", value as f32),
        (_, false) => in_full(value),
    }
}

/// Seconds, as a walker would say them.
pub fn duration(seconds: f64) -> String {
    let minutes = (seconds / 60.0).round();
    match seconds {
        _ if !(120.0..1e9).contains(&seconds) => format!("{} s", rounded(seconds)),
        _ if minutes < 60.0 => format!("{minutes} min"),
        _ => format!("{} h {} min", (minutes / 60.0).floor(), minutes % 60.0),
    }
}

/// `text` for a title. Numbers from 1,000 up are whole and have commas, and long lengths are in km.
pub(crate) fn in_round_figures(text: &str) -> String {
    let (mut words, mut result) = (text.split(' ').peekable(), Vec::new());
    while let Some(word) = words.next() {
        let digits = word.trim_end_matches(',');
        let Some(number) = digits.parse::<f64>().ok().filter(|it| (1e3..1e15).contains(it)) else {
            result.push(word.into());
            continue;
        };
        result.push(match words.next_if(|unit| number >= 1e4 && matches!(*unit, "m" | "m,")) {
            Some(unit) if number < 1e5 => format!("{} k{unit}", to_within(number / 1e3, 0.1)),
            Some(unit) => format!("{} k{unit}", with_commas((number / 1e3).round() as u64)),
            None => with_commas(number.round() as u64) + &word[digits.len()..],
        });
    }
    result.join(" ")
}

fn with_commas(number: u64) -> String {
    match number / 1000 {
        0 => number.to_string(),
        thousands => format!("{},{:03}", with_commas(thousands), number % 1000),
    }
}

/// A count with its noun.
pub fn counted(count: usize, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn numbers_are_short_but_whole_ones_are_never_cut() {
        let values = [0.570088, 17.7249, 2629.9196, 33_554_435.0, 0.15000000000000002, 1.23456e-7];
        assert_eq!(
            values.map(rounded),
            ["0.5701", "17.72", "2629.92", "33554435", "0.15", "1.235e-7"]
        );
        assert_eq!(to_within(-0.0001, 0.005), "0");
    }

    #[test]
    fn a_title_has_round_figures() {
        assert_eq!(in_round_figures("Shortest route: 32588912.34 m"), "Shortest route: 32,589 km");
        assert_eq!(
            in_round_figures("length 12345.6 m, climb 1040.4 m, cost 2000000.7, 3.25 m"),
            "length 12.3 km, climb 1,040 m, cost 2,000,001, 3.25 m"
        );
    }

    #[test]
    fn a_duration_is_rounded_before_it_is_split() {
        assert_eq!([61.5, 1500.0, 7190.0].map(duration), ["61.5 s", "25 min", "2 h 0 min"]);
    }

    #[test]
    fn a_column_shares_its_decimals() {
        assert_eq!(aligned(&[0.05, 2.82843, f64::INFINITY]), ["0.050", "2.828", "infinite"]);
        assert_eq!(aligned(&[1.0, 20.0]), ["1", "20"]);
    }

    #[test]
    fn numbers_that_differ_look_different() {
        assert_eq!(told_apart([0.8, 0.93536]), ["0.8", "0.9354"]);
        assert_eq!(told_apart([0.884590, 0.8846]), ["0.88459", "0.8846"]);
    }

    #[test]
    fn a_suggested_limit_can_be_met() {
        assert_eq!([0.5699, 0.35, 1299.0, 0.0].map(at_most), ["0.569", "0.35", "1290", "0"]);
    }

    #[test]
    fn a_value_is_spelled_as_its_file_had_it() {
        let values = [0.1f32.into(), 0.1, f32::MIN.into(), 4_294_967_296.0, -9999.0];
        assert_eq!(values.map(exact), ["0.1", "0.1", "-3.4028235e38", "4294967296", "-9999"]);
    }
}
