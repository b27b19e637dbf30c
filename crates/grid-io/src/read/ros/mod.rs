//! ROS maps: a YAML file and the image that it names, by the rules of Nav2's map server.

mod yaml;

use std::path::{Path, PathBuf};

use grid_core::Mask;

use self::yaml::Keys;
use super::decoder::Decoder;
use super::image;
use super::input::Input;
use super::options::{ReadOptions, Unknown};
use crate::error::quoted;
use crate::read::image::pixels::{Image, Pixel};
use crate::read::lex::{LOST, Text, lines};
use crate::{Error, Format, Georeference, Layer, Point, Warning};

/// The codes of a cell beside its values from 0 to 100.
const OCCUPIED: u8 = 101;
const UNKNOWN: u8 = 102;
/// The grey in which map savers write unexplored cells.
const UNEXPLORED_GREY: f64 = 205.0;

pub(super) const DECODER: Decoder = Decoder {
    format: Format::Ros,
    extensions: &["yaml", "yml"],
    recognises: |head| {
        let head = Text::of_head(head);
        let has = |key| lines(&head).any(|line| line.starts_with(key));
        (has("image:") && has("resolution:"))
            || (head.contains("occupied_thresh") && head.contains("image"))
    },
    read,
};

#[derive(Clone, Copy, PartialEq)]
enum Mode {
    Trinary,
    Scale,
    Raw,
}

struct Metadata {
    image: PathBuf,
    resolution: f64,
    origin: Point,
    /// NaN if the file says so.
    yaw: f64,
    negate: bool,
    occupied_thresh: f64,
    free_thresh: f64,
    mode: Mode,
}

fn read(input: &Input, options: &ReadOptions) -> Result<Layer, Error> {
    if input.len() > yaml::LONGEST {
        return Err(Error::invalid("the file is too long to be a ROS map's YAML")
            .with_mend("name the .yaml file that the map saver wrote"));
    }
    input.parse_text(|text| read_described(text, input, options))
}

/// Reads the image that the YAML in `text` describes.
fn read_described(text: &Text<'_>, input: &Input, options: &ReadOptions) -> Result<Layer, Error> {
    let metadata = Metadata::parse(text.as_str())?;
    let path = input.path().and_then(Path::parent).unwrap_or(Path::new("")).join(&metadata.image);
    let name = metadata.image.to_string_lossy();
    if name.contains(LOST) && !path.exists() {
        return Err(Error::invalid(format!(
            "the path of its image, {}, has lost a letter",
            quoted(&*name)
        )));
    }
    let file = Input::open(&path, &options.monitor).map_err(|error| {
        let yaml = input.path().map_or("the YAML".into(), Path::to_string_lossy);
        error.with_mend(format!(
            "correct the image that {yaml} names, which is relative to its folder"
        ))
    });
    let image = file.and_then(|file| image::decode(&file, options));
    let image = image.map_err(|error| error.in_file(&path))?;

    let mut layer = metadata.occupancy(&image, options.unknown.unwrap_or_default())?;
    let yaw = if metadata.yaw.is_nan() { 0.0 } else { metadata.yaw };
    let place = Georeference::ros(layer.shape(), metadata.origin, metadata.resolution, yaw)?;
    layer.georeference = Some(place);
    let doubts = [metadata.other_greys(&image), metadata.odd_yaw()];
    layer.warnings.extend(doubts.into_iter().flatten().map(Warning::new));
    layer.warnings.extend(image.warnings.into_iter().map(|warning| warning.in_file(&path)));
    layer.guesses.extend(text.guess());
    layer.files.push(path);
    Ok(layer)
}

impl Metadata {
    fn parse(text: &str) -> Result<Self, Error> {
        let keys = Keys::parse(text)?;
        let image = keys.required("image", "map.pgm")?.text("the path of an image", |path| {
            (!matches!(path, "" | "~")).then(|| path.into())
        })?;
        let resolution = keys
            .required("resolution", "0.05")?
            .number("a cell's side in metres, above 0", |side| (1e-100..=1e100).contains(side))?;
        let is_placed =
            |[x, y, yaw]: &[f64; 3]| x.is_finite() && y.is_finite() && !yaw.is_infinite();
        let [x, y, yaw] = keys
            .required("origin", "[0, 0, 0]")?
            .numbers("three numbers: [x, y, yaw]", is_placed)?;
        let negate = keys.required("negate", "0")?.text("0 or 1", |word| {
            match word.to_lowercase().as_str() {
                "0" | "0.0" | "false" | "no" | "off" => Some(false),
                "1" | "1.0" | "true" | "yes" | "on" => Some(true),
                _ => None,
            }
        })?;
        let occupied_thresh = keys
            .required("occupied_thresh", "0.65")?
            .number("a share from 0 to 1", |share| (0.0..=1.0).contains(share))?;
        let free_thresh = keys
            .required("free_thresh", "0.196")?
            .number("a share from 0 to occupied_thresh", |share| {
                (0.0..=occupied_thresh).contains(share)
            })?;
        let mode = keys.optional("mode")?.map(|mode| {
            mode.text("trinary, scale or raw", |word| match word.to_lowercase().as_str() {
                "trinary" => Some(Mode::Trinary),
                "scale" => Some(Mode::Scale),
                "raw" => Some(Mode::Raw),
                _ => None,
            })
        });
        let mode = mode.transpose()?.unwrap_or(Mode::Trinary);
        Ok(Self {
            image,
            resolution,
            origin: Point::new(x, y),
            yaw,
            negate,
            occupied_thresh,
            free_thresh,
            mode,
        })
    }

    /// The value or code of an opaque pixel of `grey`, from 0 to 255.
    fn code(&self, grey: f64) -> u8 {
        let share = if self.negate { grey } else { 255.0 - grey } / 255.0;
        let (free, occupied) = (self.free_thresh, self.occupied_thresh);
        match self.mode {
            Mode::Raw => match grey.round() as u8 {
                value @ 0..100 => value,
                100 => OCCUPIED,
                _ => UNKNOWN,
            },
            // Humble's saver writes this grey for unknown, and then a threshold by which it is free.
            Mode::Trinary if grey == UNEXPLORED_GREY && !self.negate => UNKNOWN,
            _ if share <= free => 0,
            _ if share >= occupied => OCCUPIED,
            Mode::Scale => (100.0 * (share - free) / (occupied - free)).round_ties_even() as u8,
            Mode::Trinary => UNKNOWN,
        }
    }

    /// The codes of the levels from 0 to `white`.
    fn codes(&self, white: u32) -> Vec<u8> {
        (0..=white).map(|level| self.code(f64::from(level) * 255.0 / f64::from(white))).collect()
    }

    /// Whether `pixel` is unknown whatever its colour.
    fn is_hidden(&self, pixel: Pixel) -> bool {
        self.mode != Mode::Raw && !pixel.is_opaque()
    }

    fn occupancy(&self, image: &Image, unknown: Unknown) -> Result<Layer, Error> {
        let by_luma = self.codes(image.white().into());
        let mut codes = image
            .map(|pixel| if self.is_hidden(pixel) { UNKNOWN } else { by_luma[luma(pixel)] })?;
        let last_obstacle = if unknown == Unknown::Free { OCCUPIED } else { UNKNOWN };
        let obstacles =
            Mask::matching(&codes, |&code| (code >= OCCUPIED) & (code <= last_obstacle))?;
        for code in codes.as_mut_slice() {
            *code = if *code == UNKNOWN { 0 } else { (*code).min(100) };
        }
        Ok(Layer { obstacles, ..Layer::new(Format::Ros, codes) })
    }

    /// The warning for colours that older map servers read otherwise.
    fn other_greys(&self, image: &Image) -> Option<String> {
        if !image.has_colour() {
            return None;
        }
        let white = u32::from(image.white());
        let (by_luma, by_sum) = (self.codes(white), self.codes(3 * white));
        let differs = image.any(|pixel| {
            let is_read = !pixel.is_grey() && !self.is_hidden(pixel);
            is_read && by_luma[luma(pixel)] != by_sum[pixel.sum() as usize]
        });
        let message = "its colours were read by their luma, as Nav2 has done since Jazzy, and ROS 1 \
                       and Humble read some cells otherwise; save the image in grey to make them agree";
        differs.then(|| message.into())
    }

    fn odd_yaw(&self) -> Option<String> {
        match self.yaw {
            0.0 => None,
            yaw if yaw.is_nan() => {
                Some("the origin's yaw is not a number, and was read as 0".into())
            }
            yaw => Some(format!(
                "the origin's yaw of {yaw} turns the map here, but Nav2's costmap ignores it"
            )),
        }
    }
}

/// The grey level of `pixel`, with the weights of ITU-R BT.601.
fn luma(pixel: Pixel) -> usize {
    let [red, green, blue] = pixel.rgb.map(usize::from);
    (299 * red + 587 * green + 114 * blue + 500) / 1000
}
