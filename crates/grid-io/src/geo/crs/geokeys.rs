//! GeoKeys, by which a GeoTIFF declares its CRS (OGC GeoTIFF 1.1).

pub(super) const GEOGRAPHIC_CRS: u16 = 2048;
pub(super) const GEOGRAPHIC_CITATION: u16 = 2049;
pub(super) const USER_DEFINED: u16 = 32767;

/// The three tags that hold the keys.
#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct GeoKeys {
    /// A header, then four numbers a key: its id, the tag that holds its value (or 0), a count,
    /// and a position in that tag (or the value).
    pub directory: Vec<u16>,
    pub doubles: Vec<f64>,
    pub ascii: Vec<u8>,
}

impl GeoKeys {
    pub(crate) const DIRECTORY_TAG: u16 = 34735;
    pub(crate) const DOUBLES_TAG: u16 = 34736;
    pub(crate) const ASCII_TAG: u16 = 34737;

    pub(super) fn entries(&self) -> impl Iterator<Item = &[u16; 4]> {
        let count = self.directory.get(3).copied().unwrap_or(0);
        self.directory.as_chunks().0.iter().skip(1).take(count.into())
    }

    /// The count and the position of a key whose value is in `tag`.
    fn find(&self, id: u16, tag: u16) -> Option<(usize, u16)> {
        let [_, _, count, position] = *self.entries().find(|entry| entry[..2] == [id, tag])?;
        Some((count.into(), position))
    }

    /// `None` also where the key says "undefined" or "user-defined".
    pub(super) fn code(&self, id: u16) -> Option<u16> {
        self.find(id, 0).map(|(_, code)| code).filter(|&code| code != 0 && code != USER_DEFINED)
    }

    pub(super) fn numbers(&self, id: u16) -> Option<&[f64]> {
        let (count, position) = self.find(id, Self::DOUBLES_TAG)?;
        self.doubles.get(position.into()..)?.get(..count)
    }

    pub(super) fn number(&self, id: u16) -> Option<f64> {
        self.numbers(id)?.first().copied()
    }

    pub(super) fn text(&self, id: u16) -> Option<String> {
        let (count, position) = self.find(id, Self::ASCII_TAG)?;
        let rest = self.ascii.get(position.into()..)?;
        let text = String::from_utf8_lossy(&rest[..count.min(rest.len())]);
        Some(text.trim_end_matches(['|', '\0']).into())
    }
}

/// A citation is a bare name, or fields such as `GCS Name = …|Datum = …`.
pub(super) fn first_name(citation: &str) -> &str {
    let field = citation.split(['|', '\n', '"']).next().unwrap_or_default();
    field.split_once(" = ").map_or(field, |(_, name)| name)
}
