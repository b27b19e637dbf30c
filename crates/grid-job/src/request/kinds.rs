//! The kinds of value that options take: how each is written, typed in Python, and checked.

use std::str::FromStr;

use grid_core::internal::Element;
use grid_core::internal::{reserve, setting};
use grid_core::with_view;
use grid_core::{Cell, CellSize, message};
use grid_io::{Burn, CostTable, Crs, Extent, Legend, Nodata, Point, ValueList};

use super::source::{Source, Table};
use super::spec::{Form, Syntax};
use super::types::{BurnOption, CellSides, End, SlopeRule};
use super::value::Value;
use crate::error::{Error, Result};
use crate::words::Word;

/// A kind of value. The error of `parse` says what the value must be.
pub(super) struct Kind<T> {
    pub(super) syntax: Syntax,
    pub(super) parse: fn(&Value) -> Result<T>,
}

impl<T> Kind<T> {
    const fn new(
        form: Form,
        placeholder: &'static str,
        python: &'static str,
        parse: fn(&Value) -> Result<T>,
    ) -> Self {
        Self { syntax: Syntax { form, placeholder, python, repeats: false }, parse }
    }

    const fn repeating(mut self) -> Self {
        self.syntax.repeats = true;
        self
    }
}

fn must<T>(value: Option<T>, need: &str) -> Result<T> {
    value.ok_or_else(|| Error::invalid(need))
}

/// Parses each item of a sequence, which may have millions.
fn each<T>(value: &Value, parse: impl Fn(&Value) -> Result<T>) -> Result<Vec<T>> {
    let mut all = Vec::new();
    reserve(&mut all, value.items().len())?;
    for item in value.items() {
        all.push(parse(&item)?);
    }
    Ok(all)
}

pub(super) const SWITCH: Kind<bool> = Kind::new(Form::Switch, "", "bool", |value| match *value {
    Value::Switch(on) => Ok(on),
    _ => Err(Error::invalid("it must be True or False")),
});

/// One of a few words.
pub(super) const fn choice<T: Word>(placeholder: &'static str) -> Kind<T> {
    Kind::new(Form::Choice(T::spellings), placeholder, "", |value| {
        let need = || Error::invalid(format!("it must be one of {}", T::spellings().join(", ")));
        T::from_word(&value.text()).ok_or_else(need)
    })
}

/// A length, a cost or a factor.
pub(super) const fn amount(placeholder: &'static str) -> Kind<f64> {
    Kind::new(Form::Number, placeholder, "float", |value| {
        let amount = value.finite().filter(|&amount| amount >= 0.0).map(f64::abs);
        must(amount, "it must be a finite number, 0 or more, with no unit")
    })
}

fn number(value: &Value) -> Result<f64> {
    must(value.parse(), "it must be a number")
}

/// A value that a cell may hold.
pub(super) const CELL_VALUE: Kind<f64> = Kind::new(Form::Text, "V", "float", number);

pub(super) const fn count<T: FromStr>() -> Kind<T> {
    Kind::new(Form::Number, "N", "int", |value| {
        must(value.parse(), "it must be a whole number, 0 or more")
    })
}

pub(super) const fn from_one_to<const MOST: usize>() -> Kind<usize> {
    Kind::new(Form::Number, "N", "int", |value| {
        let number = value.parse().filter(|number| (1..=MOST).contains(number));
        must(number, &format!("it must be a whole number from 1 to {MOST}"))
    })
}

pub(super) const NUMBERS: Kind<Vec<f64>> = Kind::new(Form::Text, "N,…", "Numbers", |value| {
    each(value, |item| must(item.finite(), "they must be finite numbers"))
});

/// One end, or a sequence of them. `parse` gets no numbers for a value that is something else.
fn ends(value: &Value, parse: fn(&[f64]) -> Result<End>) -> Result<Vec<End>> {
    let of_value = |value: &Value| parse(&value.numbers().unwrap_or_default());
    match (value, value.items().next()) {
        (Value::Rows(rows), Some(Value::List(_))) => {
            let (mut all, mut numbers) = (Vec::new(), Vec::new());
            reserve(&mut all, rows.shape().rows())?;
            with_view!(rows.view(), view => for row in view.rows() {
                numbers.clear();
                numbers.extend(row.iter().map(|number| number.to_f64()));
                all.push(parse(if numbers.iter().all(|it| it.is_finite()) { &numbers } else { &[] })?);
            });
            Ok(all)
        }
        (_, Some(Value::List(_))) => each(value, of_value),
        _ => Ok(vec![of_value(value)?]),
    }
}

fn cell(indices: &[f64]) -> Result<End> {
    let need = "write a row and a column, such as 3,14, or in a volume a slice and those";
    must(matches!(indices.len(), 2 | 3).then_some(()), need)?;
    if indices.iter().any(|index| *index < 0.0 || index.fract() != 0.0) {
        return Err(Error::invalid(message![
            "rows and columns are whole numbers from 0; for the map's coordinates, use ",
            setting("start_xy"),
            " and ",
            setting("goal_xy"),
        ]));
    }
    let at = |axis: usize| indices[axis] as usize;
    Ok(End::Cell(if indices.len() == 2 {
        Cell::new(at(0), at(1))
    } else {
        Cell::in_slice(at(0), at(1), at(2))
    }))
}

fn point(numbers: &[f64]) -> Result<Point> {
    must(numbers.try_into().ok(), "write two numbers, such as -7,2.5")
        .map(|[x, y]: [f64; 2]| Point::new(x, y))
}

pub(super) const CELLS: Kind<Vec<End>> =
    Kind::new(Form::Text, "ROW,COL", "Cells", |value| ends(value, cell)).repeating();

pub(super) const POINTS: Kind<Vec<End>> =
    Kind::new(Form::Text, "X,Y", "Points", |value| ends(value, |it| point(it).map(End::Point)))
        .repeating();

pub(super) const LON_LATS: Kind<Vec<End>> = Kind::new(Form::Text, "LON,LAT", "Points", |value| {
    ends(value, |it| point(it).map(End::LonLat))
})
.repeating();

pub(super) const BOUNDS: Kind<Extent> =
    Kind::new(Form::Text, "XMIN,YMIN,XMAX,YMAX", "tuple[float, float, float, float]", |value| {
        let sides = must(value.tuple(), "write four numbers: XMIN,YMIN,XMAX,YMAX")?;
        let [left, bottom, right, top] = sides;
        Ok(Extent::new(Point::new(left, bottom), Point::new(right, top))?)
    });

/// From the width, the height and the depth, or the first few.
fn cell_sides(sides: Option<Vec<f64>>) -> Result<CellSides> {
    let sides = sides.unwrap_or_default();
    let size = match sides[..] {
        [side] => CellSize::square(side).ok(),
        [width, height] => CellSize::new(width, height).ok(),
        [width, height, depth] => CellSize::cuboid(width, height, depth).ok(),
        _ => None,
    };
    let need = "a cell's size is up to three numbers from 1e-100 to 1e100, such as 0.05 or 30,20";
    must(size.map(|size| CellSides { size, count: sides.len() }), need)
}

pub(super) const CELL_SIZE: Kind<CellSides> =
    Kind::new(Form::Text, "W[,H[,D]]", "float | tuple[float, float]", |value| {
        cell_sides(value.numbers())
    });

pub(super) const SAMPLING: Kind<CellSides> =
    Kind::new(Form::Text, "N,…", "float | Numbers", |value| {
        cell_sides(value.numbers().map(|sides| sides.into_iter().rev().collect()))
    });

pub(super) const NODATA: Kind<Nodata> =
    Kind::new(Form::Text, "V", r#"float | Literal["none"]"#, |value| {
        let none = value.text().eq_ignore_ascii_case("none").then_some(Nodata::None);
        must(value.parse().map(Nodata::Value).or(none), "it must be a number, or the word none")
    });

pub(super) const VALUE_LIST: Kind<ValueList> =
    Kind::new(Form::Text, "LIST", "ValueList", |value| match value {
        Value::List(_) | Value::Rows(_) => value.items().map(|item| number(&item)).collect(),
        _ => Ok(value.text().parse()?),
    });

pub(super) const CRS: Kind<Crs> =
    Kind::new(Form::Text, "EPSG:N", "str | int", |value| Ok(value.text().parse()?));

/// A space is a character like any other here, so nothing is trimmed.
pub(super) const LEGENDS: Kind<Vec<Legend>> =
    Kind::new(Form::Text, "CHARS=V", "str | Sequence[str]", |value| {
        each(value, |item| match item {
            Value::Text(text) => Ok(text.parse()?),
            _ => Err(Error::invalid("write characters and their meaning, such as a..z=1..26")),
        })
    })
    .repeating();

fn source(value: &Value) -> Result<Source> {
    match value {
        Value::Source(source) => Ok(source.clone()),
        Value::Text(path) => Ok(Source::File(path.into())),
        _ => Err(Error::invalid("it must be a map, or a file's path")),
    }
}

pub(super) const LAYER: Kind<Source> = Kind::new(Form::Input, "FILE", "MapLike", source);

pub(super) const LAYERS: Kind<Vec<Source>> =
    Kind::new(Form::Input, "FILE", "MapLike | Sequence[MapLike]", |value| each(value, source))
        .repeating();

/// A file to write, which the command keeps itself.
pub(super) const OUTPUT: Kind<()> = Kind::new(Form::Output, "FILE", "", |_| Ok(()));

pub(super) const OUTPUTS: Kind<()> = OUTPUT.repeating();

/// A file, or pairs of a class and its rate.
pub(super) const COST_TABLE: Kind<Table<CostTable>> = Kind::new(
    Form::Input,
    "FILE",
    r#"Mapping[float, float | Literal["wall"]] | FilePath"#,
    |value| {
        let add = |table: CostTable, row: Value| match &Vec::from_iter(row.items())[..] {
            [class, rate] => {
                let rate = if rate.text() == "wall" { f64::INFINITY } else { rate.parse()? };
                Some(match class.parse() {
                    Some(class) => table.rate(class, rate),
                    None => table.named(&class.text(), rate),
                })
            }
            _ => None,
        };
        let given = || value.items().try_fold(CostTable::new(), add).map(Table::Given);
        let table = source(value).ok().map(Table::File).or_else(given);
        must(table, r#"give a dict from each class to its rate or "wall", or a file's path"#)
    },
);

pub(super) const FIELD: Kind<String> = Kind::new(Form::Text, "FIELD", "str", |value| {
    must(Some(value.text()).filter(|name| !name.is_empty()), "it must be a field's name")
});

fn burn(value: &Value) -> Result<BurnOption> {
    let parts = match value {
        Value::Text(text) => {
            let (file, rates) =
                must(text.rsplit_once('='), "write FILE=RATE, FILE=FIELD or FILE=FIELD:TABLE")?;
            [file]
                .into_iter()
                .chain(rates.splitn(2, ':'))
                .map(|part| Value::Text(part.into()))
                .collect()
        }
        _ => Vec::from_iter(value.items()),
    };
    let ([layer, rates] | [layer, rates, _]) = &parts[..] else {
        return Err(Error::invalid(
            "give a layer and a rate, or a layer, a field and perhaps a table",
        ));
    };
    let table = parts.get(2).map(COST_TABLE.parse).transpose()?;
    let rate =
        if rates.text().eq_ignore_ascii_case("wall") { Some(f64::INFINITY) } else { rates.parse() };
    let rates =
        rate.filter(|_| table.is_none()).map_or_else(|| Burn::Field(rates.text()), Burn::Rate);
    Ok(BurnOption { source: source(layer)?, rates, table })
}

pub(super) const BURNS: Kind<Vec<BurnOption>> =
    Kind::new(Form::Text, "FILE=RATE", "Sequence[Burn]", |value| each(value, burn)).repeating();

pub(super) const SLOPE_RULE: Kind<SlopeRule> = Kind::new(
    Form::Text,
    "RULE",
    r#"Literal["length", "tobler", "grass"] | FilePath | Sequence[tuple[float, float]]"#,
    |value| match (&*value.text().to_ascii_lowercase(), source(value).ok()) {
        ("length", _) => Ok(SlopeRule::Length),
        ("tobler", _) => Ok(SlopeRule::Tobler),
        ("grass", _) => Ok(SlopeRule::Grass),
        (_, None) => each(value, |row| must(row.tuple(), "each row must be a grade and a factor"))
            .map(|rows| SlopeRule::Table(Table::Given(rows))),
        // A misspelt word is not taken for a file that is missing.
        (_, Some(Source::File(path))) if path.extension().is_none() && !path.exists() => {
            Err(Error::invalid("it must be length, tobler, grass, or a CSV file of grade,factor"))
        }
        (_, Some(file)) => Ok(SlopeRule::Table(Table::File(file))),
    },
);
