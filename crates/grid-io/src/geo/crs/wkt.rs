//! Well-known text: `KEYWORD["name", 1.5, CHILD[…]]`.

use grid_core::Ellipsoid;

use super::system::{Axes, letters};

/// Real systems nest about six deep.
const MOST_DEPTH: usize = 16;

#[derive(Debug, Default)]
pub(super) struct Wkt<'a> {
    keyword: &'a str,
    /// The names, words and numbers among its items.
    values: Vec<&'a str>,
    children: Vec<Self>,
}

impl<'a> Wkt<'a> {
    pub(super) fn parse(text: &'a str) -> Option<Self> {
        let (keyword, items) = text.split_once('[')?;
        Self::parse_items(keyword, items, MOST_DEPTH).map(|(node, _)| node)
    }

    /// Reads past the closing bracket, and also returns what follows it.
    fn parse_items(keyword: &'a str, mut rest: &'a str, depth: usize) -> Option<(Self, &'a str)> {
        let mut node = Self { keyword: keyword.trim(), ..Self::default() };
        loop {
            rest = rest.trim_start_matches(|c: char| c == ',' || c.is_whitespace());
            let (word, after) = rest.split_at(rest.find(['"', ',', '[', ']'])?);
            rest = &after[1..];
            match after.as_bytes()[0] {
                b'"' => {
                    let name;
                    (name, rest) = rest.split_once('"')?;
                    node.values.push(name);
                }
                b'[' => {
                    let child;
                    (child, rest) = Self::parse_items(word, rest, depth.checked_sub(1)?)?;
                    node.children.push(child);
                }
                end => {
                    node.values.extend(Some(word.trim()).filter(|word| !word.is_empty()));
                    if end == b']' {
                        return Some((node, rest));
                    }
                }
            }
        }
    }

    pub(super) fn is(&self, keywords: &[&str]) -> bool {
        keywords.iter().any(|keyword| self.keyword.eq_ignore_ascii_case(keyword))
    }

    pub(super) fn children(&self, keywords: &[&str]) -> impl Iterator<Item = &Self> {
        self.children.iter().filter(|child| child.is(keywords))
    }

    pub(super) fn child(&self, keywords: &[&str]) -> Option<&Self> {
        self.children.iter().find(|child| child.is(keywords))
    }

    pub(super) fn name(&self) -> &'a str {
        self.values.first().unwrap_or(&"")
    }

    pub(super) fn values(&self) -> &[&'a str] {
        &self.values
    }

    pub(super) fn number(&self, position: usize) -> Option<f64> {
        self.values.get(position)?.parse().ok().filter(|number: &f64| number.is_finite())
    }

    pub(super) fn epsg(&self) -> Option<u16> {
        let authority = self.child(&["AUTHORITY", "ID"])?;
        authority
            .name()
            .eq_ignore_ascii_case("EPSG")
            .then(|| authority.values.get(1)?.parse().ok())?
    }

    /// The system itself, without any heights or shift of datum that are joined to it.
    pub(super) fn horizontal(&self) -> &Self {
        let wraps = self.is(&["COMPD_CS", "COMPOUNDCRS", "BOUNDCRS", "SOURCECRS"]);
        self.children.first().filter(|_| wraps).map_or(self, Self::horizontal)
    }

    /// The metres in the unit of the heights that are joined to the system, if any are.
    pub(super) fn height_unit(&self) -> Option<f64> {
        if !self.is(&["VERT_CS", "VERTCS", "VERTCRS"]) {
            return self.children.iter().find_map(Self::height_unit);
        }
        if let Axes::Lengths { metres: metres @ 1e-9..1e9 } = self.axes() {
            Some(metres)
        } else {
            None
        }
    }

    /// The first ellipsoid at any depth, which is the system's own.
    pub(super) fn ellipsoid(&self) -> Option<Ellipsoid> {
        if !self.is(&["SPHEROID", "ELLIPSOID"]) {
            return self.children.iter().find_map(Self::ellipsoid);
        }
        let metres = self.child(&["LENGTHUNIT"]).and_then(|unit| unit.number(1)).unwrap_or(1.0);
        // A sphere's inverse flattening is written as 0.
        let flattening = self.number(2).filter(|&inverse| inverse != 0.0).map_or(0.0, f64::recip);
        // An asteroid may be flatter than an ellipsoid here can be. Its size still counts.
        Ellipsoid::new(self.number(1)? * metres, flattening.clamp(0.0, 0.1)).ok()
    }

    pub(super) fn axes(&self) -> Axes {
        const UNITS: &[&str] = &["UNIT", "LENGTHUNIT", "ANGLEUNIT"];
        let unit = self.child(UNITS).or_else(|| self.child(&["AXIS"])?.child(UNITS));
        let Some(size) = unit.and_then(|unit| unit.number(1)) else { return Axes::Unknown };
        if !self.is(&["GEOGCS", "GEOGCRS", "GEODCRS"]) {
            Axes::Lengths { metres: size }
        } else if (size.to_degrees() - 1.0).abs() < 1e-6 {
            Axes::Degrees
        } else {
            Axes::Unknown
        }
    }
}

/// Whether two names differ only in letter case, spaces and punctuation.
pub(super) fn same_name(one: &str, other: &str) -> bool {
    letters(one) == letters(other)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_name_may_hold_any_punctuation() {
        let wkt = Wkt::parse("A [ \"x, [y]\" ,\n 2.5, B[\"EPSG\", 7], ID[\"epsg\",\"9\"] ] more")
            .unwrap();
        assert_eq!((wkt.name(), wkt.number(1), wkt.epsg()), ("x, [y]", Some(2.5), Some(9)));
        assert_eq!(wkt.child(&["b"]).unwrap().values(), ["EPSG", "7"]);
    }

    #[test]
    fn unfinished_or_deep_text_is_not_taken() {
        for text in ["", "A[", "A[\"b]", "A[B[1]", &"A[".repeat(100_000)] {
            assert!(Wkt::parse(text).is_none());
        }
    }
}
