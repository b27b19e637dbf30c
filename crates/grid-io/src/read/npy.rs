//! NumPy's `.npy` files.
//!
//! The header is parsed here, since the `npyz` crate refuses those that Python 2 wrote.

use grid_core::internal::{Buffer, Meter, PARALLEL_CELLS, for_each};
use grid_core::{Grid, Monitor, Number, Shape, Stage, Values};

use super::decoder::Decoder;
use super::input::Input;
use super::options::ReadOptions;
use crate::error::quoted;
use crate::geo::region::Size;
use crate::raster::window::Window;
use crate::sample::{SampleType, call_as};
use crate::{Error, Format, Layer, Placement, Warning};

const MAGIC: &[u8] = b"\x93NUMPY";
/// NumPy itself refuses a header of over 10,000 bytes.
const LONGEST_HEADER: usize = 1 << 16;

pub(super) const DECODER: Decoder = Decoder {
    format: Format::Npy,
    extensions: &["npy"],
    recognises: |head| head.starts_with(MAGIC),
    read,
};

struct Header {
    /// Such as `u1`, without the byte order.
    dtype: String,
    swapped: bool,
    fortran_order: bool,
    window: Window,
    /// The slices of a volume.
    slices: Option<usize>,
    /// The one of them that is read alone.
    slice: Option<usize>,
    /// Where the values start.
    end: usize,
}

fn read(input: &Input, options: &ReadOptions) -> Result<Layer, Error> {
    let header = Header::read(input, options)?;
    let sample_type =
        SampleType::of_dtype(&header.dtype).ok_or_else(|| bad_dtype(&header.dtype))?;
    call_as!(sample_type, read_as(input, &header, &options.monitor))
}

fn bad_dtype(dtype: &str) -> Error {
    Error::invalid(format!("the dtype {} is not bool, an integer, f4 or f8", quoted(dtype)))
        .with_mend("convert the array with astype before saving it")
}

fn read_as<T: Number>(input: &Input, header: &Header, monitor: &Monitor) -> Result<Layer, Error> {
    let Window { whole, shape, .. } = header.window;
    let cells = whole.rows.saturating_mul(whole.cols).saturating_mul(header.slices.unwrap_or(1));
    let end = cells.saturating_mul(size_of::<T>()).saturating_add(header.end);
    input.require(end)?;
    let mut values = Buffer::<T>::zeroed(shape.area())?;
    read_window(input, header, bytemuck::cast_slice_mut(&mut values), monitor)?;
    if header.swapped {
        values.iter_mut().for_each(|value| bytemuck::bytes_of_mut(value).reverse());
    }
    if header.fortran_order {
        values = by_rows(&values, shape, monitor)?;
    }
    let mut layer = Layer::new(Format::Npy, Values::from(Grid::from_buffer(shape, values)?));
    (layer.window, layer.slice) = (header.window, header.slice);
    if end < input.len() {
        let extra = input.len() - end;
        layer.warnings.push(Warning::new(format!("{extra} bytes after the array were not read")));
    }
    Ok(layer)
}

/// Fills `target` with the values of the window, in the file's order.
fn read_window(
    input: &Input,
    header: &Header,
    target: &mut [u8],
    monitor: &Monitor,
) -> Result<(), Error> {
    let window = header.window;
    let (lines, span, stride) = match header.fortran_order {
        false => (window.rows(), window.cols(), window.whole.cols),
        true => (window.cols(), window.rows(), window.whole.rows),
    };
    let value_bytes = target.len() / window.shape.area();
    let skipped = header.slice.unwrap_or(0) * window.whole.rows;
    let offset = |line: usize| header.end + ((skipped + line) * stride + span.start) * value_bytes;
    if span.len() == stride {
        return input.read_into(offset(lines.start), target);
    }
    let meter = Meter::new(monitor, Stage::Reading, window.shape.area());
    for (line, bytes) in lines.zip(target.chunks_mut(span.len() * value_bytes)) {
        input.read_quietly(offset(line), bytes)?;
        meter.advance(span.len())?;
    }
    Ok(())
}

/// Reverses the axes of `columns`, in tiles so that each cache line is fetched once.
fn by_rows<T: Number>(columns: &[T], shape: Shape, monitor: &Monitor) -> Result<Buffer<T>, Error> {
    const TILE: usize = 32;
    // A volume is a flat transpose for each of its rows.
    let (first, middle) = shape.depth().map_or((shape.rows(), 1), |slices| (slices, shape.rows()));
    let (width, plane) = (shape.cols(), middle * shape.cols());
    let band_planes = TILE.max(PARALLEL_CELLS / plane);
    let meter = Meter::new(monitor, Stage::Reading, shape.area());
    let mut rows = Buffer::zeroed(shape.area())?;
    let bands = rows.chunks_mut(band_planes.saturating_mul(plane)).zip((0..).step_by(band_planes));
    for_each(shape.area(), bands, |(band, top)| {
        for line in 0..middle {
            for left in (0..width).step_by(TILE) {
                for (at, cells) in (top..).zip(band.chunks_mut(plane)) {
                    let cells = cells[line * width..][left..width].iter_mut().take(TILE);
                    for (col, cell) in (left..).zip(cells) {
                        *cell = columns[(col * middle + line) * first + at];
                    }
                }
            }
        }
        meter.advance(band.len())
    })?;
    Ok(rows)
}

impl Header {
    fn read(input: &Input, options: &ReadOptions) -> Result<Self, Error> {
        let damaged = || {
            Error::invalid("the NPY header is damaged").with_mend("save it again with numpy.save")
        };
        let (start, len) = match *input.head().strip_prefix(MAGIC).ok_or_else(damaged)? {
            [1, _, a, b, ..] => (10, usize::from(u16::from_le_bytes([a, b]))),
            [2 | 3, _, a, b, c, d, ..] => (12, u32::from_le_bytes([a, b, c, d]) as usize),
            _ => return Err(damaged()),
        };
        if len > LONGEST_HEADER {
            return Err(damaged());
        }
        let mut text = vec![0; len];
        input.read_into(start, &mut text)?;
        let text = String::from_utf8_lossy(&text).replace('"', "'").replace(' ', "");
        let after = |key: &str| Ok(text.split_once(&format!("'{key}':")).ok_or_else(damaged)?.1);
        let enclosed = |key, open, close| -> Result<Option<&str>, Error> {
            let rest: Result<&str, Error> = after(key);
            Ok(rest?.strip_prefix(open).and_then(|rest| Some(rest.split_once(close)?.0)))
        };

        let descr = enclosed("descr", '\'', '\'')?.ok_or_else(|| bad_dtype("structured"))?;
        let fortran_order = match after("fortran_order")? {
            rest if rest.starts_with("True") => true,
            rest if rest.starts_with("False") => false,
            _ => return Err(damaged()),
        };
        let sides = enclosed("shape", '(', ')')?.ok_or_else(damaged)?;
        // Python 2 wrote an L after a long integer.
        let side = |side: &str| side.trim_end_matches('L').parse().map_err(|_| damaged());
        let parsed: Vec<usize> = sides.split_terminator(',').map(side).collect::<Result<_, _>>()?;
        let (&[rows, cols] | &[_, rows, cols]) = parsed.as_slice() else {
            let sides = sides.replace(',', ", ");
            let cause =
                format!("the array's shape is ({sides}), and a map has two dimensions or three");
            return Err(Error::invalid(cause).with_mend("reshape it, or save one slice of it"));
        };
        let (slices, grid) =
            ((parsed.len() == 3).then(|| parsed[0]), Placement::pixels(Size { rows, cols }));
        let window = match slices {
            // Its slices are interleaved, so all are read.
            Some(slices) if fortran_order => {
                Window::all_of(options.for_whole().volume(slices, rows, cols)?)
            }
            Some(slices) => options.window_of_volume(slices, &grid)?,
            None => options.window(&grid)?,
        };
        Ok(Self {
            dtype: descr.trim_start_matches(['<', '>', '|', '=']).into(),
            swapped: descr.starts_with(if cfg!(target_endian = "little") { '>' } else { '<' }),
            fortran_order,
            window,
            slices,
            slice: options.slice.filter(|_| slices.is_some() && !fortran_order),
            end: start + len,
        })
    }
}
