//! Gives a kernel the columns of a grid as its rows.

use grid_core::internal::{Buffer, for_each, ones, transpose_block};
use grid_core::{Error, Mask};

use crate::level::WORD;

/// With fewer columns, a block of bits would be mostly padding.
const NARROW: usize = 8;

pub(super) fn mask(mask: &Mask) -> Result<Mask, Error> {
    let shape = mask.shape();
    if shape.cols() < NARROW {
        return bit_by_bit(mask);
    }
    let stride = shape.rows().div_ceil(WORD);
    let mut columns = Buffer::zeroed(shape.cols() * stride)?;
    for_each(shape.area(), columns.chunks_mut(WORD * stride).enumerate(), |(word, columns)| {
        for at in 0..stride {
            let mut block = std::array::from_fn(|row| mask.row_word(at * WORD + row, word));
            transpose_block(&mut block);
            columns[at..].iter_mut().step_by(stride).zip(block).for_each(|(to, bits)| *to = bits);
        }
        Ok::<_, Error>(())
    })?;
    Mask::from_row_words(shape.transposed(), |col, words| {
        words.copy_from_slice(&columns[col * stride..][..stride]);
    })
}

fn bit_by_bit(mask: &Mask) -> Result<Mask, Error> {
    let (shape, mut transposed) = (mask.shape(), Mask::empty(mask.shape().transposed()));
    let words = transposed.words_mut()?;
    if shape.cols() == 1 {
        // Rows are not padded, so a column has the same bits as a row.
        words[..mask.words().len()].copy_from_slice(mask.words());
        return Ok(transposed);
    }
    for (position, &word) in mask.words().iter().enumerate() {
        for lane in ones(word) {
            let cell = shape.cell_at(position * WORD + lane);
            let index = cell.col * shape.rows() + cell.row;
            words[index / WORD] |= 1 << (index % WORD);
        }
    }
    Ok(transposed)
}
