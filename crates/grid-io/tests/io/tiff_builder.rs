//! A plain, slow TIFF encoder for every layout that is read.

use std::collections::BTreeMap;
use std::io::Read;

use grid_core::Shape;
use grid_core::internal::testing::Dice;

#[derive(Clone, Debug)]
pub(crate) enum Tag {
    Shorts(Vec<u16>),
    Longs(Vec<u32>),
    Doubles(Vec<f64>),
    Text(&'static str),
}

#[derive(Clone, Debug)]
pub(crate) struct Tiff {
    pub shape: Shape,
    /// Each band's values, as bits.
    pub bands: Vec<Vec<u64>>,
    pub bits: usize,
    pub sample_format: u16,
    pub compression: u16,
    pub predictor: u16,
    pub is_big_endian: bool,
    pub is_bigtiff: bool,
    pub is_planar: bool,
    pub block_rows: usize,
    pub tile_cols: Option<usize>,
    /// Blocks to store as these bytes.
    pub blocks: BTreeMap<usize, Vec<u8>>,
    /// They replace any that would be there.
    pub tags: BTreeMap<u16, Tag>,
}

impl Tiff {
    /// One strip of bytes.
    pub(crate) fn new(rows: usize, values: &[u64]) -> Self {
        Self {
            shape: Shape::new(rows, values.len() / rows).unwrap(),
            bands: vec![values.into()],
            bits: 8,
            sample_format: 1,
            compression: 1,
            predictor: 1,
            is_big_endian: false,
            is_bigtiff: false,
            is_planar: false,
            block_rows: rows,
            tile_cols: None,
            blocks: BTreeMap::new(),
            tags: BTreeMap::new(),
        }
    }

    pub(crate) fn random(dice: &mut Dice, shape: Shape) -> Self {
        let sample_format = dice.pick(&[1, 2, 3]);
        let widths: &[usize] =
            if sample_format == 3 { &[32, 64] } else { &[1, 4, 8, 8, 12, 16, 16, 31, 32, 47, 64] };
        let (bits, compression) = (dice.pick(widths), dice.pick(&[1, 5, 8, 32773, 50000]));
        let predictors = if [1, 32773].contains(&compression) || ![8, 16, 32, 64].contains(&bits) {
            1
        } else {
            sample_format.max(2)
        };
        let bands = (0..dice.pick(&[1, 1, 3]))
            .map(|_| shape.cells().map(|_| dice.bits() >> (64 - bits)).collect())
            .collect();
        Self {
            bands,
            bits,
            sample_format,
            compression,
            predictor: 1 + dice.below(predictors.into()) as u16,
            is_big_endian: dice.chance(0.5),
            is_bigtiff: dice.chance(0.5),
            is_planar: dice.chance(0.5),
            block_rows: dice.pick(&[1, 16, 48, 1024]),
            tile_cols: dice.pick(&[None, Some(16), Some(64)]),
            ..Self::new(shape.rows(), &vec![0; shape.area()])
        }
    }

    pub(crate) fn with(mut self, tag: u16, value: Tag) -> Self {
        self.tags.insert(tag, value);
        self
    }

    /// What a band's bits stand for, with `None` for NaN.
    pub(crate) fn expected(&self, band: usize) -> Vec<Option<f64>> {
        let unused = 64 - self.bits;
        let value = |&bits: &u64| match (self.sample_format, self.bits) {
            (1, _) => bits as f64,
            (2, _) => ((bits << unused).cast_signed() >> unused) as f64,
            (_, 32) => f32::from_bits(bits as u32).into(),
            _ => f64::from_bits(bits),
        };
        self.bands[band]
            .iter()
            .map(value)
            .map(|value| Some(value).filter(|v| !v.is_nan()))
            .collect()
    }

    fn number(&self, value: u64, bytes: usize) -> Vec<u8> {
        if self.is_big_endian {
            value.to_be_bytes()[8 - bytes..].into()
        } else {
            value.to_le_bytes()[..bytes].into()
        }
    }

    fn row_bytes(&self, mut values: Vec<u64>, stride: usize) -> Vec<u8> {
        if self.predictor == 3 {
            let byte = |place| values.iter().map(move |value| (value >> (8 * place)) as u8);
            let mut bytes: Vec<u8> = (0..self.bits / 8).rev().flat_map(byte).collect();
            (stride..bytes.len())
                .rev()
                .for_each(|at| bytes[at] = bytes[at].wrapping_sub(bytes[at - stride]));
            return bytes;
        }
        if self.predictor == 2 {
            (stride..values.len())
                .rev()
                .for_each(|at| values[at] = values[at].wrapping_sub(values[at - stride]));
        }
        if self.bits.is_multiple_of(8) {
            return values.iter().flat_map(|&value| self.number(value, self.bits / 8)).collect();
        }
        let bits: Vec<u8> = values
            .iter()
            .flat_map(|value| (0..self.bits).rev().map(move |bit| (value >> bit & 1) as u8))
            .collect();
        bits.chunks(8)
            .map(|byte| byte.iter().zip((0..8).rev()).map(|(bit, place)| bit << place).sum())
            .collect()
    }

    fn packed(&self, raw: &[u8]) -> Vec<u8> {
        match self.compression {
            5 => weezl::encode::Encoder::with_tiff_size_switch(weezl::BitOrder::Msb, 8)
                .encode(raw)
                .unwrap(),
            8 => {
                let mut packed = Vec::new();
                flate2::read::ZlibEncoder::new(raw, flate2::Compression::fast())
                    .read_to_end(&mut packed)
                    .unwrap();
                packed
            }
            32773 => raw
                .chunks(5)
                .flat_map(|run| match run {
                    [first, _, ..] if run.iter().all(|byte| byte == first) => {
                        vec![(257 - run.len()) as u8, *first]
                    }
                    _ => [&[run.len() as u8 - 1], run].concat(),
                })
                .collect(),
            50000 => {
                ruzstd::encoding::compress_to_vec(raw, ruzstd::encoding::CompressionLevel::Fastest)
            }
            _ => raw.into(),
        }
    }

    fn block(&self, bands: &[Vec<u64>], top: usize, left: usize) -> Vec<u8> {
        let (rows, cols) = (self.shape.rows(), self.shape.cols());
        let bottom = if self.tile_cols.is_some() {
            top + self.block_rows
        } else {
            rows.min(top + self.block_rows)
        };
        let row = |row| {
            let cell = |col| {
                bands.iter().map(
                    move |band| if row < rows && col < cols { band[row * cols + col] } else { 0 },
                )
            };
            self.row_bytes(
                (left..left + self.tile_cols.unwrap_or(cols)).flat_map(cell).collect(),
                bands.len(),
            )
        };
        self.packed(&Vec::from_iter((top..bottom).flat_map(row)))
    }

    pub(crate) fn bytes(&self) -> Vec<u8> {
        let (mut file, mut offsets, mut lengths) = (vec![0; 16], Vec::new(), Vec::new());
        let (rows, cols) = (self.shape.rows(), self.shape.cols());
        for bands in self.bands.chunks(if self.is_planar { 1 } else { self.bands.len() }) {
            for top in (0..rows).step_by(self.block_rows) {
                for left in (0..cols).step_by(self.tile_cols.unwrap_or(cols)) {
                    let block = self
                        .blocks
                        .get(&offsets.len())
                        .cloned()
                        .unwrap_or_else(|| self.block(bands, top, left));
                    offsets.push(file.len() as u32);
                    lengths.push(block.len() as u32);
                    file.extend(block);
                }
            }
        }
        let long = |value| Tag::Longs(vec![value as u32]);
        let mut tags = BTreeMap::from([
            (256, long(cols)),
            (257, long(rows)),
            (258, Tag::Shorts(vec![self.bits as u16; self.bands.len()])),
            (259, Tag::Shorts(vec![self.compression])),
            (277, long(self.bands.len())),
            (284, long(1 + usize::from(self.is_planar))),
            (317, Tag::Shorts(vec![self.predictor])),
            (339, Tag::Shorts(vec![self.sample_format; self.bands.len()])),
        ]);
        let blocks = [long(self.block_rows), Tag::Longs(offsets), Tag::Longs(lengths)];
        tags.extend(
            if self.tile_cols.is_some() { [323, 324, 325] } else { [278, 273, 279] }
                .into_iter()
                .zip(blocks),
        );
        tags.extend(self.tile_cols.map(|cols| (322, long(cols))));
        tags.extend(self.tags.clone());
        self.finish(file, tags)
    }

    fn finish(&self, mut file: Vec<u8>, tags: BTreeMap<u16, Tag>) -> Vec<u8> {
        let (version, count_bytes, word) = if self.is_bigtiff { (43, 8, 8) } else { (42, 2, 4) };
        let mut table = self.number(tags.len() as u64, count_bytes);
        for (tag, value) in tags {
            let (field_type, size, values): (_, _, Vec<u64>) = match value {
                Tag::Shorts(values) => (3, 2, values.into_iter().map(u64::from).collect()),
                Tag::Longs(values) => (4, 4, values.into_iter().map(u64::from).collect()),
                Tag::Doubles(values) => (12, 8, values.into_iter().map(f64::to_bits).collect()),
                Tag::Text(text) => (2, 1, text.bytes().chain([0]).map(u64::from).collect()),
            };
            let mut bytes =
                Vec::from_iter(values.iter().flat_map(|&value| self.number(value, size)));
            if bytes.len() > word {
                let offset = self.number(file.len() as u64, word);
                file.extend(std::mem::replace(&mut bytes, offset));
            }
            bytes.resize(word, 0);
            table.extend(
                [
                    self.number(tag.into(), 2),
                    self.number(field_type, 2),
                    self.number(values.len() as u64, word),
                    bytes,
                ]
                .concat(),
            );
        }
        let order = if self.is_big_endian { b"MM" } else { b"II" };
        file[..6].copy_from_slice(
            &[order.to_vec(), self.number(version, 2), self.number(8, 2)].concat(),
        );
        let table_offset = self.number(file.len() as u64, word);
        file[word..2 * word].copy_from_slice(&table_offset);
        [file, table, vec![0; word]].concat()
    }
}
