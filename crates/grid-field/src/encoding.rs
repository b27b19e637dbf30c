//! How levels become the numbers of an answer.

use bytemuck::{cast_slice, cast_slice_mut};
use fearless_simd::prelude::*;
use fearless_simd::{f32x16, f64x8, u32x16};
use grid_core::internal::simd;
use grid_core::{Error, Number, dispatch};

use crate::level::{Gap, LANES, Level, Levels, with_levels};
use crate::scale::Scale;

/// The cells that are converted at a time where that takes a buffer, which stays in the cache.
const PART: usize = 256;

/// What the cells of an answer hold.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Content {
    /// The levels unchanged: a [`Field`](crate::Field)'s, or distances that are sure to fit.
    Levels,
    /// Indices of cells, which come as integer levels, with −1 for infinity.
    Indices,
    /// Distances. An integer type must hold each exactly.
    Distances(Scale),
    /// Minus each distance, where that is not 0. The other cells keep what they hold.
    Depths(Scale),
}

/// Writes levels into cells of one number type. That type is erased, so that each kernel is
/// compiled once.
#[derive(Clone, Copy)]
pub(crate) struct Encoding {
    pub(crate) content: Content,
    pub(crate) cell_bytes: usize,
    write: fn(Content, Levels, &mut [u8], usize) -> Result<(), Error>,
}

impl Encoding {
    pub(crate) fn new<T: Number>(content: Content) -> Self {
        Self { content, cell_bytes: size_of::<T>(), write: write::<T> }
    }

    /// Whether a distance of 0 leaves its cell as it is.
    pub(crate) fn keeps_cells(&self) -> bool {
        matches!(self.content, Content::Depths(_))
    }

    /// Writes `levels` into cells that lie `step` apart, from the start of `bytes`.
    #[inline]
    pub(crate) fn write(&self, levels: Levels, bytes: &mut [u8], step: usize) -> Result<(), Error> {
        (self.write)(self.content, levels, bytes, step)
    }
}

fn write<T: Number>(
    content: Content,
    levels: Levels,
    bytes: &mut [u8],
    step: usize,
) -> Result<(), Error> {
    let (cells, len) = (cast_slice_mut::<u8, T>(bytes), levels.len());
    let is_depth = matches!(content, Content::Depths(_));
    if step == 1 && !is_depth {
        return encode(content, levels, &mut cells[..len]);
    }
    let mut part = [T::default(); PART];
    for start in (0..len).step_by(PART) {
        let part = &mut part[..PART.min(len - start)];
        encode(content, levels.slice(start..start + part.len()), part)?;
        let (cells, part) = (cells[start * step..].iter_mut(), part.iter());
        let deepen = |(cell, &depth): (&mut T, &T)| {
            *cell = if depth == T::default() { *cell } else { negate(depth) };
        };
        match (is_depth, step) {
            (true, 1) => cells.zip(part).for_each(deepen),
            (true, _) => cells.step_by(step).zip(part).for_each(deepen),
            (false, _) => cells.step_by(step).zip(part).for_each(|(cell, &value)| *cell = value),
        }
    }
    Ok(())
}

fn encode<T: Number>(content: Content, levels: Levels, cells: &mut [T]) -> Result<(), Error> {
    match content {
        Content::Levels | Content::Indices => with_levels!(levels, levels => resize(levels, cells)),
        Content::Distances(scale) | Content::Depths(scale) => match (T::IS_FLOAT, size_of::<T>()) {
            (true, 4) => singles(levels, scale, cast_slice_mut(cells)),
            (true, _) => doubles(levels, scale, cast_slice_mut(cells)),
            (false, _) => return integers(levels, scale, cells),
        },
    }
    Ok(())
}

/// As `as` converts. A key is the value plus a constant, so this compiles to a plain cast.
#[inline(always)]
fn integer<T: Number>(value: u64) -> T {
    T::from_key(T::default().to_key().wrapping_add(value))
}

#[inline(always)]
fn negate<T: Number>(value: T) -> T {
    if T::IS_FLOAT {
        T::from_f64(-value.to_f64())
    } else {
        integer(T::default().to_key().wrapping_sub(value.to_key()))
    }
}

fn resize<L: Level, T: Number>(levels: &[L], cells: &mut [T]) {
    if size_of::<L>() == size_of::<T>() && L::IS_FLOAT == T::IS_FLOAT {
        return cells.copy_from_slice(cast_slice(levels));
    }
    for (cell, &level) in cells.iter_mut().zip(levels) {
        *cell = integer(if level == L::HIGHEST { u64::MAX } else { level.to_u64() });
    }
}

fn integers<T: Number>(levels: Levels, scale: Scale, cells: &mut [T]) -> Result<(), Error> {
    let room = T::HIGHEST.to_key() - T::default().to_key();
    if scale.is_identity() && highest_count(levels).is_some_and(|highest| highest <= room) {
        return encode(Content::Levels, levels, cells);
    }
    let mut fits = true;
    by_doubles(levels, scale, cells, |cell, distance| {
        *cell = T::from_f64(distance);
        fits &= cell.to_f64() == distance;
    });
    if fits { Ok(()) } else { Err(cannot_hold::<T>("every distance")) }
}

/// Works out each distance in `f64`, and lets `store` put it in its cell.
fn by_doubles<T>(
    levels: Levels,
    scale: Scale,
    cells: &mut [T],
    mut store: impl FnMut(&mut T, f64),
) {
    let mut part = [0.0; PART];
    for (start, cells) in (0..).step_by(PART).zip(cells.chunks_mut(PART)) {
        let part = &mut part[..cells.len()];
        doubles(levels.slice(start..start + part.len()), scale, part);
        cells.iter_mut().zip(&*part).for_each(|(cell, &distance)| store(cell, distance));
    }
}

/// It names no value, as threads would race to give theirs.
pub(crate) fn cannot_hold<T: Number>(what: &str) -> Error {
    let problem =
        format!("is of {}, which cannot hold {what} exactly; use a wider type or a float", T::NAME);
    Error::bad_option("target", problem)
}

/// The highest of `levels`, if they are all finite integers.
fn highest_count(levels: Levels) -> Option<u64> {
    #[inline(always)]
    fn highest<L: Level>(levels: &[L]) -> Option<u64> {
        let highest = levels.iter().copied().fold(L::default(), L::greater);
        (highest < L::HIGHEST).then(|| highest.to_u64())
    }
    dispatch!(simd::level(), _ => match levels {
        Levels::U16(levels) => highest(levels),
        Levels::U32(levels) => highest(levels),
        Levels::U64(levels) => highest(levels),
        Levels::F64(_) => None,
    })
}

/// Converts levels to `f64`, with a true infinity.
#[inline(always)]
pub(crate) fn widen<L: Number>(levels: &[L], cells: &mut [f64]) {
    for (cell, &level) in cells.iter_mut().zip(levels) {
        *cell = if level == L::HIGHEST { f64::INFINITY } else { level.to_f64() };
    }
}

fn doubles(levels: Levels, scale: Scale, cells: &mut [f64]) {
    dispatch!(simd::level(), _ => {
        for (start, cells) in (0..).step_by(PART).zip(cells.chunks_mut(PART)) {
            with_levels!(levels, levels => widen(&levels[start..], cells));
            scale.apply_precisely(cells);
        }
    });
}

fn singles(levels: Levels, scale: Scale, cells: &mut [f32]) {
    let (factor, root) = match scale {
        Scale::Linear(unit) => (unit, false),
        Scale::Root(unit) => (unit, true),
        Scale::Square(unit) => (unit * unit, false),
        Scale::Arc(_) => {
            return by_doubles(levels, scale, cells, |cell, distance| *cell = distance as f32);
        }
    };
    match levels {
        Levels::U16(levels) if factor == 1.0 => in_cells(levels, root, cells),
        Levels::U32(levels) if factor == 1.0 => in_cells(levels, root, cells),
        _ => with_levels!(levels, levels => in_map_units(levels, factor, root, cells)),
    }
}

fn in_cells<G: Gap>(levels: &[G], root: bool, cells: &mut [f32]) {
    dispatch!(simd::level(), simd => {
        let infinity = f32x16::splat(simd, f32::INFINITY);
        by_arrays(levels, cells, #[inline(always)] |levels: &[G; LANES]| {
            let levels = u32x16::from_fn(simd, |lane| levels[lane].into());
            let floats = levels.simd_eq(G::HIGHEST.into()).select(infinity, levels.to_float());
            if root { floats.sqrt() } else { floats }.to_array()
        });
    });
}

/// Works in `f64`, so that three cells of 0.05 give the `f32` that is nearest to 0.15.
fn in_map_units<L: Level>(levels: &[L], factor: f64, root: bool, cells: &mut [f32]) {
    dispatch!(simd::level(), simd => {
        let infinity = f64x8::splat(simd, f64::INFINITY);
        by_arrays(levels, cells, #[inline(always)] |levels: &[L; 8]| {
            let levels = f64x8::from_fn(simd, |lane| levels[lane].to_f64());
            let levels = levels.simd_eq(L::HIGHEST.to_f64()).select(infinity, levels);
            let (low, high) = (if root { levels.sqrt() } else { levels } * factor).split();
            low.narrow(high).to_array()
        });
    });
}

/// Converts `N` levels at a time.
#[inline(always)]
fn by_arrays<L: Level, const N: usize>(
    levels: &[L],
    cells: &mut [f32],
    convert: impl Fn(&[L; N]) -> [f32; N],
) {
    let ((levels, last_levels), (cells, last_cells)) = (levels.as_chunks(), cells.as_chunks_mut());
    for (cells, levels) in cells.iter_mut().zip(levels) {
        *cells = convert(levels);
    }
    if !last_levels.is_empty() {
        let mut padded = [L::default(); N];
        padded[..last_levels.len()].copy_from_slice(last_levels);
        last_cells.copy_from_slice(&convert(&padded)[..last_levels.len()]);
    }
}
