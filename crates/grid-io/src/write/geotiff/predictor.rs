//! TIFF's predictors, which turn smooth rows into small differences that compress well (TIFF 6.0,
//! section 14, and Adobe's Technical Note 3).

use crate::sample::Sample;

/// The value of the tag for samples of this type.
pub(super) fn code<T: Sample>() -> u16 {
    if T::IS_FLOAT { 3 } else { 2 }
}

/// Replaces each row of `cols` little-endian samples by its differences.
pub(super) fn apply<T: Sample>(samples: &mut [T], cols: usize) {
    let (size, mut before) = (size_of::<T>(), Vec::<u8>::new());
    for row in samples.chunks_mut(cols).map(bytemuck::cast_slice_mut::<T, u8>) {
        before.resize(row.len(), 0);
        if T::IS_FLOAT {
            // The bytes are sorted into planes, the most significant first.
            for (plane, byte) in before.chunks_mut(cols).zip((0..size).rev()) {
                plane
                    .iter_mut()
                    .zip(row.chunks_exact(size))
                    .for_each(|(to, from)| *to = from[byte]);
            }
            row[0] = before[0];
            for (to, pair) in row[1..].iter_mut().zip(before.windows(2)) {
                *to = pair[1].wrapping_sub(pair[0]);
            }
        } else {
            before.copy_from_slice(row);
            let pairs = before[size..].chunks_exact(size).zip(before.chunks_exact(size));
            for (to, (own, last)) in row[size..].chunks_exact_mut(size).zip(pairs) {
                to.copy_from_slice(&whole(own).wrapping_sub(whole(last)).to_le_bytes()[..size]);
            }
        }
    }
}

#[inline(always)]
fn whole(bytes: &[u8]) -> u64 {
    let mut all = [0; 8];
    all[..bytes.len()].copy_from_slice(bytes);
    u64::from_le_bytes(all)
}
