//! Tells a maze whose corridors are spaces from a grid whose cells are spaced apart.

use super::characters;
use crate::read::legend::{Alphabet, Token};
use crate::read::lex::{Text, is_blank};
use crate::read::options::ReadOptions;
use crate::{Error, Layer, Warning};

/// Lines in which a space would be a cell.
pub(super) struct Maze {
    cols: usize,
    /// Whether every line below the titles is a comment, or has that many cells.
    pub(super) is_rectangle: bool,
    /// Whether an obstacle touches another cell, as it never does where cells are spaced apart.
    pub(super) is_certain: bool,
    /// Whether its last column is only spaces, which an editor does not show.
    ends_in_spaces: bool,
}

impl Maze {
    /// Looks at those of `lines` that are only cells and spaces. It is `None` if they have another
    /// reading, or may as well be rows of numbers with one missing.
    pub(super) fn of(
        lines: &mut dyn Iterator<Item = &str>,
        alphabet: &Alphabet<'_>,
    ) -> Option<Self> {
        let with_space = alphabet.with_space();
        let is_row = |line: &&str| with_space.are_cells(line);
        let mut rows =
            lines.filter(|line| !is_blank(line)).skip_while(|line| !is_row(line)).peekable();
        let first = *rows.peek()?;
        let (first_words, first_len) =
            (first.split_whitespace().count(), first.trim().chars().count());
        let (mut shortest, mut widest) = (usize::MAX, 0);
        let (mut is_spaced, mut is_unbroken) = (true, true);
        let (mut is_certain, mut is_drawn) = (false, false);
        let (mut has_other_lines, mut has_right_wall) = (false, true);
        let is_obstacle = |cell| alphabet.character(cell) == Some(Token::Obstacle);
        for row in rows {
            if !is_row(&row) {
                has_other_lines |= !row.starts_with('#');
                continue;
            }
            has_right_wall &= row.trim_end().ends_with(is_obstacle)
                && row.trim_end().chars().count() == first.trim_end().chars().count();
            shortest = shortest.min(row.chars().count());
            widest = widest.max(row.trim_end().chars().count());
            let words = row.split_whitespace();
            let count = words.clone().count();
            is_spaced &= count == first_words && !words.clone().any(|word| alphabet.is_word(word));
            is_unbroken &= count == 1 && row.trim().chars().count() == first_len;
            is_certain |=
                { words }.any(|word| word.chars().nth(1).is_some() && word.contains(is_obstacle));
            is_drawn |=
                !row.contains([' ', '.']) || row.contains(|c| !matches!(c, '0'..='9' | '.' | ' '));
        }
        let is_rectangle = widest <= shortest && !has_other_lines;
        let cols = match (widest <= shortest, has_right_wall) {
            // Spaces outside the wall are only padding.
            (true, true) => widest,
            (true, false) => shortest,
            (false, _) => first.chars().count(),
        };
        let is_maze = alphabet.is_cell(' ') || !is_spaced && !is_unbroken && is_drawn;
        is_maze.then_some(Self { cols, is_rectangle, is_certain, ends_in_spaces: cols > widest })
    }

    /// Reads `content`, a part of `text`, with a space for 0.
    pub(super) fn read(
        &self,
        text: &Text<'_>,
        content: &str,
        alphabet: &Alphabet<'_>,
        options: &ReadOptions,
    ) -> Result<Layer, Error> {
        let mut layer =
            characters::read(text, content, self.cols, &alphabet.with_space(), options)?;
        if !self.is_certain && !alphabet.is_cell(' ') {
            layer.warnings.push(Warning::new(
                "each space was read as a cell of 0, as the rows are ragged otherwise; \
                 if spaces only stand between cells, write . for each open one",
            ));
        }
        if self.ends_in_spaces {
            let message =
                "the spaces that end every line were read as cells; delete them if they are not";
            layer.warnings.push(Warning::new(message));
        }
        layer.guesses.push("a space is a cell".into());
        Ok(layer)
    }
}
