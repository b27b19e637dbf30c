//! Small grids, drawn in text. Each function gives `None` for a grid that would not fit a screen.

use std::fmt::Write;

use anstyle::Style;
use grid_core::{Cell, Mask, Shape};
use grid_job::arrow_towards;
use grid_paths::Ends;

use crate::terminal::{BAD, FAINT, GOOD, NOTABLE};

const MOST_ROWS: usize = 40;
const MOST_WIDTH: usize = 100;
pub(super) const MOST_CELLS: usize = MOST_ROWS * MOST_WIDTH / 2;

struct Glyph {
    text: String,
    style: Style,
    /// Drawn on either side.
    brackets: [char; 2],
}

impl Glyph {
    fn new(text: impl Into<String>, style: Style) -> Self {
        Self { text: text.into(), style, brackets: [' '; 2] }
    }
}

/// The walls and any hazards, with the ends as S and G, and a route between them as arrows.
pub(crate) fn terrain(
    walls: &Mask,
    hazards: Option<&Mask>,
    ends: Option<Ends>,
    route: &[Cell],
) -> Option<String> {
    let glyph = |cell| {
        let (wall, hazard) = (walls.contains(cell), hazards.is_some_and(|it| it.contains(cell)));
        let style = if wall || hazard { BAD.bold() } else { GOOD };
        let away = |from: usize, to: usize| to as isize - from as isize;
        match route.windows(2).find(|step| step[0] == cell) {
            _ if ends.is_some_and(|ends| ends.start == cell) => Glyph::new("S", style),
            _ if ends.is_some_and(|ends| ends.goal == cell) => Glyph::new("G", style),
            Some(_) if hazard => Glyph::new("X", style),
            Some(step) => Glyph::new(
                arrow_towards([away(cell.row, step[1].row), away(cell.col, step[1].col)]),
                style,
            ),
            None if wall => Glyph::new("#", Style::new()),
            None if hazard => Glyph::new("x", BAD),
            None => Glyph::new(".", FAINT),
        }
    };
    let grid = lay_out(walls.shape(), glyph)?;
    let keys = [('#', "wall"), ('x', "hazard"), ('X', "hazard crossed")];
    let keys = keys.into_iter().filter(|&(mark, _)| grid.contains(mark));
    let keys = Vec::from_iter(keys.map(|(mark, meaning)| format!("{mark} {meaning}")));
    Some(with_key(grid, &keys.join("   ")))
}

/// A label in each open cell. The route is in square brackets, or round ones where it is `marked`.
pub(crate) fn labelled(
    walls: &Mask,
    label: impl Fn(Cell) -> String,
    route: &[Cell],
    marked: &[Cell],
    mark: &str,
) -> Option<String> {
    let glyph = |cell| match (marked.contains(&cell), route.contains(&cell)) {
        (true, _) => Glyph { brackets: ['(', ')'], ..Glyph::new(label(cell), NOTABLE) },
        (_, true) => Glyph { brackets: ['[', ']'], ..Glyph::new(label(cell), GOOD) },
        _ if walls.contains(cell) => Glyph::new("#", FAINT),
        _ => Glyph::new(label(cell), Style::new()),
    };
    let key = match (route, marked) {
        ([], _) => String::new(),
        (_, []) => "[ ] route".into(),
        _ => format!("[ ] route   ( ) {mark}"),
    };
    Some(with_key(lay_out(walls.shape(), glyph)?, &key))
}

fn with_key(grid: String, key: &str) -> String {
    if key.is_empty() { grid } else { format!("{grid}\n  {FAINT}{key}{FAINT:#}\n") }
}

fn lay_out(shape: Shape, glyph: impl Fn(Cell) -> Glyph) -> Option<String> {
    if shape.is_volume() || shape.rows() > MOST_ROWS || 2 * shape.cols() > MOST_WIDTH {
        return None;
    }
    let glyphs = Vec::from_iter(shape.cells().map(glyph));
    let bracketed = glyphs.iter().any(|glyph| glyph.brackets != [' '; 2]);
    let text = |glyph: &Glyph| match glyph.brackets {
        [open, close] if bracketed => format!("{open}{}{close}", glyph.text),
        _ => format!("{} ", glyph.text),
    };
    let width = glyphs.iter().map(|glyph| text(glyph).chars().count()).max()?;
    if 2 + width * shape.cols() > MOST_WIDTH {
        return None;
    }
    let mut drawing = String::new();
    for row in glyphs.chunks(shape.cols()) {
        drawing.push_str("  ");
        for (col, glyph) in row.iter().enumerate() {
            let (style, padded) = (glyph.style, format!("{:>width$}", text(glyph)));
            let padded = if col + 1 == row.len() { padded.trim_end() } else { &padded };
            write!(drawing, "{style}{padded}{style:#}").ok()?;
        }
        drawing.push('\n');
    }
    Some(drawing)
}

/// The first entry of each column is its name.
pub(super) fn table(columns: &[Vec<String>]) -> String {
    let width = |column: &Vec<String>| column.iter().map(|entry| entry.chars().count()).max();
    let widths = Vec::from_iter(columns.iter().filter_map(width));
    let line = |row: usize| {
        let entries = columns.iter().zip(&widths);
        let line = String::from_iter(entries.map(|(it, &width)| format!("  {:>width$}", it[row])));
        if row == 0 { format!("{FAINT}{line}{FAINT:#}\n") } else { line + "\n" }
    };
    (0..columns.first().map_or(0, Vec::len)).map(line).collect()
}
