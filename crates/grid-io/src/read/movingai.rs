//! The maps of the Moving AI pathfinding benchmarks.

use grid_core::internal::{Buffer, CELLS_PER_REPORT, Meter};
use grid_core::{Cell, Grid, GridView, Mask, Stage};

use super::decoder::Decoder;
use super::input::Input;
use super::options::ReadOptions;
use crate::error::{cut_short, quoted};
use crate::read::lex::{Text, is_blank, lines};
use crate::{Error, Format, Georeference, Layer, Place};

pub(super) const DECODER: Decoder = Decoder {
    format: Format::MovingAi,
    // Character grids are called .map too, so only the header tells.
    extensions: &["3dmap"],
    recognises: |head| {
        let head = Text::of_head(head).to_ascii_lowercase();
        let start = lines(&head).filter(|line| !is_blank(line) && !line.starts_with('#')).take(4);
        let keys = Vec::from_iter(start.filter_map(|line| line.split_whitespace().next()));
        head.trim_start().starts_with("type octile")
            || keys.first() == Some(&"voxel")
            || ["height", "width", "map"].iter().all(|key| keys.contains(key))
    },
    read: |input, options| input.parse_text(|text| read(text, input, options)),
};

fn read(text: &Text<'_>, input: &Input, options: &ReadOptions) -> Result<Layer, Error> {
    let mut lines = lines(text.as_str()).map(str::trim).filter(|line| !is_blank(line));
    let is_voxels =
        |line: &str| line.get(..5).is_some_and(|word| word.eq_ignore_ascii_case("voxel"));
    if lines.clone().find(|line| !line.starts_with('#')).is_some_and(is_voxels) {
        return read_voxels(&mut lines.filter(|line| !line.starts_with('#')), text, options);
    }
    let [height, width] = read_header(&mut lines, text)?;
    let shape = options.shape(height, width)?;
    input.require(shape.area())?;

    let meter = Meter::new(&options.monitor, Stage::Reading, height);
    let mut marks = Buffer::<u8>::zeroed(shape.area())?;
    for (row, marks) in marks.chunks_mut(width).enumerate() {
        let line =
            lines.next().ok_or_else(|| cut_short(format!("it has {row} of its {height} rows")))?;
        if !line.is_ascii() {
            let (col, stray) =
                line.char_indices().find(|(_, mark)| !mark.is_ascii()).unwrap_or_default();
            return Err(Error::invalid(format!("{} is not a cell", quoted(stray.to_string())))
                .at(Place::LineAndCell { line: text.line_of(line), cell: Cell::new(row, col) })
                .with_mend("use . for open ground and @ for an obstacle"));
        }
        if line.len() != width {
            return Err(Error::invalid(format!(
                "this row's width is {}, and the header says {width}",
                line.len()
            ))
            .at(text.place_of(line))
            .with_mend("correct the header, or download the map again"));
        }
        marks.copy_from_slice(line.as_bytes());
        meter.advance(1)?;
    }
    if let Some(extra) = lines.next() {
        return Err(Error::invalid(format!("there are more rows than the header's {height}"))
            .at(text.place_of(extra))
            .with_mend("correct the height"));
    }

    let mut layer = Layer::new(Format::MovingAi, Grid::<u8>::zeros(shape)?);
    let is_obstacle = |&mark: &u8| (mark != b'.') & (mark != b'G') & (mark != b'S');
    layer.obstacles = Mask::matching(GridView::new(shape, &marks)?, is_obstacle)?;
    layer.georeference = Some(Georeference::pixels(shape));
    layer.guesses.extend(text.guess());
    Ok(layer)
}

/// A `.3dmap`: the line `voxel X Y Z`, and then `x y z` of each obstacle.
fn read_voxels<'a>(
    lines: &mut dyn Iterator<Item = &'a str>,
    text: &Text<'_>,
    options: &ReadOptions,
) -> Result<Layer, Error> {
    let three = |numbers: &str, line: &'a str| {
        let mut fields = numbers.split([' ', '\t', ',', ';']).filter(|field| !field.is_empty());
        match [(); 4].map(|()| fields.next().map(str::parse::<usize>)) {
            [Some(Ok(x)), Some(Ok(y)), Some(Ok(z)), None] => Ok((z, y, x)),
            _ => Err(Error::invalid(format!("{} does not give three whole numbers", quoted(line)))
                .at(text.place_of(line))
                .with_mend("write voxel X Y Z, and then a line of x y z for each obstacle")),
        }
    };
    let header = lines.next().unwrap_or_default();
    let (slices, rows, cols) = three(&header["voxel".len()..], header)?;
    let shape = options.volume(slices, rows, cols)?;
    let mut layer = Layer::new(Format::MovingAi, Grid::<u8>::zeros(shape)?);
    for (count, line) in lines.enumerate() {
        let cell = Cell::from(three(line, line)?);
        if !shape.contains(cell) {
            return Err(Error::invalid(format!("{} is outside {}", quoted(line), quoted(header)))
                .at(text.place_of(line))
                .with_mend("count from 0, or correct the header"));
        }
        layer.obstacles.set(cell, true)?;
        if count % CELLS_PER_REPORT == 0 {
            options.monitor.report(Stage::Reading, 0, 1)?;
        }
    }
    layer.guesses.extend(text.guess());
    Ok(layer)
}

/// The height and the width. This takes the lines up to `map`.
fn read_header<'a>(
    lines: &mut impl Iterator<Item = &'a str>,
    text: &Text<'_>,
) -> Result<[usize; 2], Error> {
    let mend =
        "start the file with the lines type octile, height N, width N and map, or voxel X Y Z";
    let (mut height, mut width) = (None, None);
    for line in lines.filter(|line| !line.starts_with('#')) {
        let (key, value) = line.split_once(char::is_whitespace).unwrap_or((line, ""));
        let is = |word: &str| key.eq_ignore_ascii_case(word);
        match (value.trim().parse().ok(), height.zip(width)) {
            (_, Some((height, width))) if is("map") => return Ok([height, width]),
            (side @ Some(_), _) if is("height") => height = side,
            (side @ Some(_), _) if is("width") => width = side,
            _ if is("type") => {}
            _ => {
                let cause = format!("{} does not belong here in the header", quoted(line));
                return Err(Error::invalid(cause).at(text.place_of(line)).with_mend(mend));
            }
        }
    }
    Err(cut_short("it ends in the header"))
}
