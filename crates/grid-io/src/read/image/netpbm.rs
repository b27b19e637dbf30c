//! PBM, PGM and PPM images, as text or binary. Levels stay as the file has them, and a PBM's are 0
//! for black and 255 for white.

use grid_core::Stage;
use grid_core::internal::Meter;

use super::errors::{damaged, require_bytes};
use super::pixels::{Image, Samples, unpack};
use crate::error::{cut_short, quoted};
use crate::read::options::ReadOptions;
use crate::{Error, Warning};

/// The samples between two reports of progress.
const BLOCK: usize = 1 << 16;

pub(super) fn recognises(head: &[u8]) -> bool {
    let [b'P', b'1'..=b'6', rest @ ..] = head else { return false };
    let after = skip_space(rest);
    after.len() < rest.len() && after.first().is_none_or(u8::is_ascii_digit)
}

/// Whether what starts like a PBM is a grid of numbers whose rows are labelled P1, P2 and so on.
pub(super) fn is_labelled_text(head: &[u8]) -> bool {
    let [b'P', first @ (b'1' | b'4'), ..] = *head else { return false };
    let second_line = skip_comment(head).trim_ascii_start();
    second_line.starts_with(&[b'P', first + 1]) && head.is_ascii()
}

/// Passes over white space and comments.
fn skip_space(mut bytes: &[u8]) -> &[u8] {
    loop {
        bytes = bytes.trim_ascii_start();
        if !bytes.starts_with(b"#") {
            return bytes;
        }
        bytes = skip_comment(bytes);
    }
}

fn skip_comment(bytes: &[u8]) -> &[u8] {
    &bytes[memchr::memchr2(b'\n', b'\r', bytes).unwrap_or(bytes.len())..]
}

fn take_number(bytes: &mut &[u8]) -> Result<usize, Error> {
    let start = skip_space(bytes);
    let word;
    (word, *bytes) = start.split_at(
        start.iter().take_while(|&&byte| !byte.is_ascii_whitespace() && byte != b'#').count(),
    );
    let digit = |number: usize, &byte: &u8| {
        number.checked_mul(10)?.checked_add(char::from(byte).to_digit(10)? as usize)
    };
    match word.iter().try_fold(0, digit) {
        _ if word.is_empty() => Err(cut_short("it ends before its last number")),
        Some(number) => Ok(number),
        None => Err(damaged("Netpbm", format!("{} is not a whole number", quoted(word)))),
    }
}

pub(super) fn decode(bytes: &[u8], options: &ReadOptions) -> Result<Image, Error> {
    let (kind, mut rest) = (bytes[1], &bytes[2..]);
    let (width, height) = (take_number(&mut rest)?, take_number(&mut rest)?);
    let shape = options.shape(height, width)?;
    let max = if matches!(kind, b'1' | b'4') { 255 } else { take_number(&mut rest)? };
    let max = u16::try_from(max).ok().filter(|&max| max > 0);
    let max = max.ok_or_else(|| damaged("Netpbm", "its highest level is not from 1 to 65535"))?;
    let samples = Samples { channels: if matches!(kind, b'3' | b'6') { 3 } else { 1 }, max };
    let needed = match kind {
        b'1' => shape.area(),
        b'2' | b'3' => shape.area().saturating_mul(2 * samples.channels),
        b'4' => height * width.div_ceil(8),
        _ => shape.area().saturating_mul(samples.pixel_bytes()),
    };
    if kind >= b'4' {
        rest = raster(rest, needed);
    }
    require_bytes(rest, needed, shape)?;

    let mut image = Image::new(shape, samples)?;
    let meter = Meter::new(&options.monitor, Stage::Reading, image.bytes.len());
    // Each row of a binary PBM starts on a new byte.
    let block_bytes = if kind == b'4' { width } else { BLOCK * samples.sample_bytes() };
    for block in image.bytes.chunks_mut(block_bytes) {
        match kind {
            b'1' => take_digits(&mut rest, block)?,
            b'2' | b'3' => take_decimals(&mut rest, samples, block)?,
            b'4' => take_bits(&mut rest, block),
            _ => take_bytes(&mut rest, samples, block)?,
        }
        meter.advance(block.len())?;
    }
    if !skip_space(rest).is_empty() {
        let message = format!("{} bytes after the image were not read", rest.len());
        image.warnings.push(Warning::new(message));
    }
    Ok(image)
}

/// The pixels of a plain PBM, which need no space between them.
fn take_digits(rest: &mut &[u8], block: &mut [u8]) -> Result<(), Error> {
    for level in block {
        *rest = skip_space(rest);
        *level = match rest.split_off_first() {
            Some(b'0') => 255,
            Some(b'1') => 0,
            Some(&other) => {
                return Err(damaged("PBM", format!("{} is not 0 or 1", quoted([other]))));
            }
            None => return Err(cut_short("it ends before its last pixel")),
        };
    }
    Ok(())
}

fn take_bits(rest: &mut &[u8], row: &mut [u8]) {
    let packed;
    (packed, *rest) = rest.split_at(row.len().div_ceil(8));
    unpack(packed, 1, row);
    row.iter_mut().for_each(|level| *level = if *level == 1 { 0 } else { 255 });
}

fn take_decimals(rest: &mut &[u8], samples: Samples, block: &mut [u8]) -> Result<(), Error> {
    for slot in block.chunks_exact_mut(samples.sample_bytes()) {
        let sample = u16::try_from(take_number(rest)?).ok().filter(|&sample| sample <= samples.max);
        let bytes = sample.ok_or_else(|| too_bright(samples))?.to_be_bytes();
        slot.copy_from_slice(&bytes[2 - slot.len()..]);
    }
    Ok(())
}

fn take_bytes(rest: &mut &[u8], samples: Samples, block: &mut [u8]) -> Result<(), Error> {
    let taken;
    (taken, *rest) = rest.split_at(block.len());
    block.copy_from_slice(taken);
    let highest = &samples.max.to_be_bytes()[2 - samples.sample_bytes()..];
    let is_full_range = matches!(samples.max, 255 | u16::MAX);
    if !is_full_range && taken.chunks(highest.len()).any(|sample| sample > highest) {
        return Err(too_bright(samples));
    }
    Ok(())
}

fn too_bright(samples: Samples) -> Error {
    damaged("Netpbm", format!("a pixel is above its highest level, {}", samples.max))
}

/// Where the `needed` bytes of pixels start, given what follows the header's last number.
///
/// The format puts one byte of white space between, but some writers put a comment or a CRLF. Those
/// bytes are valid pixels too, so they are skipped only if the file is longer by just their length.
fn raster(after_header: &[u8], needed: usize) -> &[u8] {
    let line_end =
        if after_header.starts_with(b"#") { skip_comment(after_header) } else { after_header };
    let standard = line_end.get(1..).unwrap_or_default();
    let Some(surplus) = standard.len().checked_sub(needed) else { return standard };
    let (before, after) = (&standard[..surplus], &standard[needed..]);
    let ends_header = before.ends_with(b"\n") && skip_space(before).is_empty();
    let is_doubtful = before == after && line_end[0] != b'\r';
    if ends_header && !is_doubtful { &standard[surplus..] } else { standard }
}
