//! The tables of tags at the end of a TIFF, one for each page, and the header that points to them.

use std::io::{Seek, Write};

use crate::geo::crs::geokeys::GeoKeys;
use crate::tiff::{field_type, tag};
use crate::write::target::Sink;
use crate::{Error, Georeference};

/// Room for either header. It also aligns the values, for readers that map the file.
pub(super) const HEADER_BYTES: u64 = 64;

pub(super) struct Directory {
    fields: Vec<Field>,
    strip_lengths: Vec<u64>,
}

#[derive(Clone)]
struct Field {
    tag: u16,
    field_type: u16,
    count: usize,
    bytes: Vec<u8>,
}

impl Directory {
    /// The strips follow the header, one after another.
    pub(super) fn new(strip_lengths: Vec<u64>) -> Self {
        Self { fields: Vec::new(), strip_lengths }
    }

    fn add<const N: usize>(
        &mut self,
        tag: u16,
        field_type: u16,
        values: impl Iterator<Item = [u8; N]>,
    ) {
        let bytes: Vec<u8> = values.flatten().collect();
        if !bytes.is_empty() {
            self.fields.push(Field { tag, field_type, count: bytes.len() / N, bytes });
        }
    }

    pub(super) fn add_shorts(&mut self, tag: u16, values: &[u16]) {
        self.add(tag, field_type::SHORT, values.iter().map(|value| value.to_le_bytes()));
    }

    pub(super) fn add_longs(&mut self, tag: u16, values: &[u64]) {
        if values.iter().all(|&value| u32::try_from(value).is_ok()) {
            self.add(
                tag,
                field_type::LONG,
                values.iter().map(|&value| (value as u32).to_le_bytes()),
            );
        } else {
            self.add(tag, field_type::LONG8, values.iter().map(|value| value.to_le_bytes()));
        }
    }

    pub(super) fn add_fraction(&mut self, tag: u16, [over, under]: [u32; 2]) {
        let bytes = (u64::from(under) << 32 | u64::from(over)).to_le_bytes();
        self.add(tag, field_type::RATIONAL, [bytes].into_iter());
    }

    fn add_doubles(&mut self, tag: u16, values: &[f64]) {
        self.add(tag, field_type::DOUBLE, values.iter().map(|value| value.to_le_bytes()));
    }

    pub(super) fn add_text(&mut self, tag: u16, text: &[u8]) {
        let end = text.last().is_some_and(|&last| last != 0).then_some(&0);
        self.add(tag, field_type::ASCII, text.iter().chain(end).map(|&byte| [byte]));
    }

    pub(super) fn add_georeference(&mut self, georeference: &Georeference) {
        let keys = georeference.crs().and_then(GeoKeys::of).unwrap_or_default();
        let [mut x, x_per_col, x_per_row, mut y, y_per_col, y_per_row] = georeference.transform();
        if keys.pixel_is_point() {
            x += (x_per_col + x_per_row) / 2.0;
            y += (y_per_col + y_per_row) / 2.0;
        }
        if x_per_row == 0.0 && y_per_col == 0.0 && x_per_col > 0.0 && y_per_row < 0.0 {
            self.add_doubles(tag::PIXEL_SCALE, &[x_per_col, -y_per_row, 0.0]);
            self.add_doubles(tag::TIEPOINTS, &[0.0, 0.0, 0.0, x, y, 0.0]);
        } else {
            let matrix = [
                [x_per_col, x_per_row, 0.0, x],
                [y_per_col, y_per_row, 0.0, y],
                [0.0; 4],
                [0.0, 0.0, 0.0, 1.0],
            ];
            self.add_doubles(tag::TRANSFORMATION, matrix.as_flattened());
        }
        self.add_shorts(GeoKeys::DIRECTORY_TAG, &keys.directory);
        self.add_doubles(GeoKeys::DOUBLES_TAG, &keys.doubles);
        self.add_text(GeoKeys::ASCII_TAG, &keys.ascii);
    }

    /// Writes a directory for each of so many `pages` at `end`, and the header that points to the first.
    /// Past 4 GiB it is BigTIFF.
    pub(super) fn finish(
        self,
        pages: usize,
        mut end: u64,
        out: &mut Sink<'_>,
    ) -> Result<(), Error> {
        let most_bytes: usize = self.fields.iter().map(|field| field.bytes.len() + 64).sum();
        let most_bytes = pages * (most_bytes + 128) + 16 * self.strip_lengths.len();
        let is_big = end + most_bytes as u64 > u32::MAX.into();
        let (magic, count_bytes, word): (&[u8], _, _) =
            if is_big { (b"II+\0\x08\0\0\0", 8, 8) } else { (b"II*\0", 2, 4) };
        let sized = |number: u64, bytes: usize| number.to_le_bytes()[..bytes].to_vec();

        out.write_all(&[0; 8][..(end.next_multiple_of(8) - end) as usize])?;
        end = end.next_multiple_of(8);
        let (first, mut start) = (end, HEADER_BYTES);
        for (number, lengths) in
            self.strip_lengths.chunks(self.strip_lengths.len() / pages).enumerate()
        {
            let mut page = Self { fields: self.fields.clone(), strip_lengths: Vec::new() };
            page.fields.retain(|field| number == 0 || field.tag != tag::DESCRIPTION);
            let starts = lengths.iter().map(|length| {
                start += length;
                start - length
            });
            page.add_longs(tag::STRIP_OFFSETS, &Vec::from_iter(starts));
            page.add_longs(tag::STRIP_BYTE_COUNTS, lengths);
            page.fields.sort_unstable_by_key(|field| field.tag);

            // The values that do not fit their entries follow the table.
            let table_bytes =
                (count_bytes + page.fields.len() * (4 + 2 * word) + word).next_multiple_of(8);
            let (mut tail, mut table) = (Vec::new(), sized(page.fields.len() as u64, count_bytes));
            for Field { tag, field_type, count, mut bytes } in page.fields {
                if bytes.len() > word {
                    let offset = end + (table_bytes + tail.len()) as u64;
                    tail.append(&mut bytes);
                    tail.resize(tail.len().next_multiple_of(8), 0);
                    bytes = sized(offset, word);
                }
                bytes.resize(word, 0);
                table.extend([tag.to_le_bytes(), field_type.to_le_bytes()].as_flattened());
                table.extend([sized(count as u64, word), bytes].concat());
            }
            end += (table_bytes + tail.len()) as u64;
            table.extend(sized(if number + 1 < pages { end } else { 0 }, word));
            table.resize(table_bytes, 0);
            out.write_all(&[table, tail].concat())?;
        }
        out.rewind()?;
        Ok(out.write_all(&[magic, &sized(first, word)].concat())?)
    }
}
