//! The lines above the values, such as `ncols 5` or GRASS's `cols: 5`.

use grid_core::internal::setting;
use grid_core::{Shape, message};

use super::body::ValueSyntax;
use crate::Error;
use crate::error::quoted;
use crate::read::lex::{LOST, Skipped, Text, is_blank, lines, parse_value};
use crate::read::options::ReadOptions;

/// Each field by all of its names, ESRI's first.
type Names = &'static [&'static str];

const COLS: Names = &["ncols", "cols"];
const ROWS: Names = &["nrows", "rows"];
const LEFT: Names = &["xllcorner", "west"];
const BOTTOM: Names = &["yllcorner", "south"];
const RIGHT: Names = &["east"];
const TOP: Names = &["north"];
const LEFT_CENTRE: Names = &["xllcenter", "xllcentre"];
const BOTTOM_CENTRE: Names = &["yllcenter", "yllcentre"];
const WIDTH: Names = &["cellsize", "dx", "xdim"];
const HEIGHT: Names = &["cellsize", "dy", "ydim"];
const NODATA: Names = &["nodata_value", "nodata", "null"];
const MULTIPLIER: Names = &["multiplier"];
const UNUSED: Names = &["type", "byteorder"];

const ALL: &[Names] = &[
    COLS,
    ROWS,
    LEFT,
    BOTTOM,
    RIGHT,
    TOP,
    LEFT_CENTRE,
    BOTTOM_CENTRE,
    WIDTH,
    HEIGHT,
    NODATA,
    MULTIPLIER,
    UNUSED,
];

#[derive(Default)]
pub(super) struct Header<'a> {
    fields: Vec<Field<'a>>,
    /// Whether a comma follows a name, as it does once a spreadsheet has saved the file.
    commas_separate: bool,
    pub skipped: Skipped<'a>,
}

#[derive(Clone, Copy)]
struct Field<'a> {
    name: &'a str,
    value: &'a str,
}

fn is_among(names: Names, word: &str) -> bool {
    names.iter().any(|name| name.eq_ignore_ascii_case(word))
}

fn is_padding(character: char) -> bool {
    character.is_whitespace() || "\"',;|:=".contains(character)
}

impl<'a> Header<'a> {
    /// The header, and the text from the first line of values on.
    pub(super) fn split(text: &'a str) -> (Self, &'a str) {
        let mut header = Self::default();
        for line in lines(text).filter(|line| !is_blank(line)) {
            let content = line.trim_start_matches(is_padding);
            // A lost character may be a no-break space. It stays with the value, which it makes an error.
            let name_end = content.find(|character| is_padding(character) || character == LOST);
            let (name, rest) = content.split_at(name_end.unwrap_or(content.len()));
            // Below the header, a line with a number in it is values, however it starts.
            let is_values = || {
                let is_value = |word| word == "*" || parse_value(word).is_some();
                let is_nodata = header.get(NODATA).is_some_and(|nodata| nodata.value == name);
                let is_comment = name.starts_with('#');
                is_value(name)
                    || is_nodata
                    || !is_comment && header.gives_shape() && rest.split(is_padding).any(is_value)
            };
            if ALL.iter().any(|names| is_among(names, name)) && header.fields.len() < 4 * ALL.len()
            {
                header.commas_separate |= rest.trim_start_matches(['"', ' ']).starts_with(',');
                header.fields.push(Field { name, value: rest.trim_matches(is_padding) });
            } else if is_values() {
                return (header, &text[line.as_ptr().addr() - text.as_ptr().addr()..]);
            } else if !content.is_empty() {
                header.skipped.add(line);
            }
        }
        (header, &text[text.len()..])
    }

    /// Whether this is surely the header of a grid. A plain one may have `rows` and `cols` too.
    pub(super) fn gives_shape(&self) -> bool {
        let is_placed = [LEFT, LEFT_CENTRE, WIDTH].iter().any(|names| self.get(names).is_some());
        is_placed && self.get(ROWS).is_some() && self.get(COLS).is_some()
    }

    /// GRASS writes 0 and 180 with no letter, so any one edge that has a letter settles it.
    pub(super) fn is_in_degrees(&self) -> bool {
        let mut edges = [TOP, BOTTOM, LEFT, RIGHT].into_iter().filter_map(|edge| self.get(edge));
        edges.any(|edge| degrees(edge.value).is_some())
    }

    pub(super) fn shape(&self, text: &Text<'_>, options: &ReadOptions) -> Result<Shape, Error> {
        let count = |names| match self.required(text, names)? {
            whole if whole >= 0.0 && whole.fract() == 0.0 => Ok(whole as usize),
            other => Err(Error::invalid(format!("{} is {other}, not a count", names[0]))
                .with_mend("correct it")),
        };
        options.shape(count(ROWS)?, count(COLS)?)
    }

    /// In GDAL's order.
    pub(super) fn transform(&self, text: &Text<'_>, shape: Shape) -> Result<[f64; 6], Error> {
        let (rows, cols) = (shape.rows() as f64, shape.cols() as f64);
        let (left, top, width, height) = if let Some(top) = self.number(text, TOP)? {
            let (left, right) = (self.required(text, LEFT)?, self.required(text, RIGHT)?);
            let round_the_world = if self.is_in_degrees() && right <= left { 360.0 } else { 0.0 };
            let bottom = self.required(text, BOTTOM)?;
            (left, top, (right + round_the_world - left) / cols, (top - bottom) / rows)
        } else {
            let (width, height) = (self.required(text, WIDTH)?, self.required(text, HEIGHT)?);
            let edge = |corner, centre, side: f64| match self.number(text, centre)? {
                Some(centre) => Ok(centre - side / 2.0),
                None => self.required(text, corner),
            };
            let bottom = edge(BOTTOM, BOTTOM_CENTRE, height)?;
            (edge(LEFT, LEFT_CENTRE, width)?, bottom + rows * height, width, height)
        };
        if width <= 0.0 || height <= 0.0 {
            let cause = format!(
                "its header gives cells of {width} by {height}, and a size must be positive"
            );
            return Err(Error::invalid(cause).with_mend("correct the header"));
        }
        Ok([left, width, 0.0, top, 0.0, -height])
    }

    pub(super) fn syntax(&self, text: &Text<'_>) -> Result<ValueSyntax<'a>, Error> {
        let nodata = self.get(NODATA).map(|field| field.value);
        // Any word may stand for no-data, but a number beside a lost character is no such word.
        if nodata.is_some_and(|word| word.contains(LOST)) {
            self.number(text, NODATA)?;
        }
        Ok(ValueSyntax {
            commas_separate: self.commas_separate,
            nodata: nodata.and_then(parse_value).filter(|nodata| !nodata.is_nan()),
            nodata_word: nodata.filter(|word| parse_value(word).is_none()).unwrap_or("*"),
            multiplier: self.number(text, MULTIPLIER)?.unwrap_or(1.0),
        })
    }

    fn get(&self, names: Names) -> Option<Field<'a>> {
        self.fields.iter().copied().find(|field| is_among(names, field.name))
    }

    fn number(&self, text: &Text<'_>, names: Names) -> Result<Option<f64>, Error> {
        let mut found = None;
        for &Field { name, value } in self.fields.iter().filter(|field| is_among(names, field.name))
        {
            let wrong = |cause| {
                Error::invalid(cause).at(text.place_of(name)).with_mend("correct the header")
            };
            let number =
                parse_value(value).or_else(|| degrees(value)).filter(|number| number.is_finite());
            let number = number
                .ok_or_else(|| wrong(format!("{name} is {}, not a number", quoted(value))))?;
            if let Some(earlier) = found.replace(number).filter(|&earlier| earlier != number) {
                return Err(wrong(format!(
                    "{name} is {number}, but an earlier line gives {earlier}"
                )));
            }
        }
        Ok(found)
    }

    fn required(&self, text: &Text<'_>, names: Names) -> Result<f64, Error> {
        self.number(text, names)?.ok_or_else(|| {
            Error::invalid(format!(
                "its header has no {}",
                names[..names.len().min(2)].join(" or ")
            ))
            .with_mend(message![
                "add that line, or for bare numbers give ",
                setting("format").to_text("text")
            ])
        })
    }
}

/// GRASS's `45:30:15N` or `120W`.
fn degrees(value: &str) -> Option<f64> {
    let digits = value.strip_suffix(['N', 'S', 'E', 'W', 'n', 's', 'e', 'w'])?;
    let sign = if value.ends_with(['S', 'W', 's', 'w']) { -1.0 } else { 1.0 };
    let parts = digits.splitn(3, ':').zip([1.0, 60.0, 3600.0]);
    parts.map(|(part, per_degree)| Some(sign * part.parse::<f64>().ok()? / per_degree)).sum()
}
