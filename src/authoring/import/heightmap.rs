//! Heightmaps: terrain as a grid of samples, in a PNG, an EXR or a bare `.r16`.
//!
//! Such a file does not say how large its terrain is. So it becomes a heightfield one metre wide,
//! on which the largest integer sample, or a float of 1, is one metre high. An object's `size`
//! scales that, and resizing terrain reads and builds nothing again.

use std::io::Cursor;
use std::sync::Arc;

use exr::prelude::{FlatSamples, MetaData, ReadChannels, ReadLayers};
use glam::{DVec2, DVec3, Vec3Swizzles};
use voxwing_runtime::geometry::Heightfield;

use super::{Format, Model, Raster, Result};
use crate::FileError;
use crate::files::limits::HEIGHT_SAMPLES;

/// The names that programs give to an EXR's channel of heights, the likeliest first.
const HEIGHT_CHANNELS: [&str; 5] = ["Y", "R", "Z", "V", "height"];

/// An imported heightmap.
#[derive(Debug)]
pub struct Heightmap {
    pub field: Arc<Heightfield>,
    pub precision: Precision,
}

/// How a file stores each height.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Precision {
    Bits(u8),
    Float,
}

impl Heightmap {
    /// A size to start from: a metre between samples, and hills an eighth as high as the map is
    /// long. Floats that reach well beyond 1 are taken to be metres already.
    pub fn usual_size(&self) -> DVec3 {
        let sides = (self.field.samples() - 1).as_dvec2();
        let bounds = self.field.bounds();
        let is_in_metres = bounds.max.y.max(-bounds.min.y) > 2.0;
        let height = if is_in_metres { 1.0 } else { (sides.max_element() / 8.0).ceil() };
        DVec3::new(sides.x, height, sides.y)
    }

    /// Metres from one sample to the next, in X and in Z, on terrain of this size.
    pub fn spacing(&self, size: DVec3) -> DVec2 {
        size.xz().abs() / (self.field.samples() - 1).as_dvec2()
    }

    /// Such as "513 × 513, 16-bit".
    pub fn describe(&self) -> String {
        let [columns, rows] = self.field.samples().to_array();
        match self.precision {
            Precision::Bits(bits) => format!("{columns} × {rows}, {bits}-bit"),
            Precision::Float => format!("{columns} × {rows}, floating point"),
        }
    }
}

pub(super) fn read(bytes: &[u8], raster: Raster) -> Result<Model> {
    let heightmap = Some(match raster {
        Raster::R16 => read_r16(bytes)?,
        Raster::Png => read_png(bytes)?,
        Raster::Exr => read_exr(bytes)?,
    });
    Ok(Model { heightmap, ..Model::empty(Format::Heightmap(raster)) })
}

/// A square of little-endian `u16`, with no header.
fn read_r16(bytes: &[u8]) -> Result<Heightmap> {
    let (samples, _) = bytes.as_chunks();
    let side = HEIGHT_SAMPLES.check(samples.len())?.isqrt();
    if 2 * side * side != bytes.len() {
        return Err(FileError::new(
            format!("its {} bytes are not a square of 16-bit samples", bytes.len()),
            "Export it again as 16 bits with equal sides, or as a PNG, which may have any sides",
        ));
    }
    let heights = samples.iter().map(|&pair| f32::from(u16::from_le_bytes(pair)) / 65535.0);
    heightmap(side, heights.collect(), Precision::Bits(16))
}

fn read_png(bytes: &[u8]) -> Result<Heightmap> {
    let unreadable = |error: png::DecodingError| damaged("PNG", &error);
    let mut decoder = png::Decoder::new(Cursor::new(bytes));
    // Palettes, and samples of under 8 bits, become 8 bits.
    decoder.set_transformations(png::Transformations::EXPAND);
    let mut reader = decoder.read_info().map_err(unreadable)?;
    let (columns, rows) = reader.info().size();
    HEIGHT_SAMPLES.check((columns as usize).saturating_mul(rows as usize))?;
    let mut pixels = vec![0; reader.output_buffer_size().unwrap_or_default()];
    let frame = reader.next_frame(&mut pixels).map_err(unreadable)?;

    let (bits, channels) = (frame.bit_depth as u8, frame.color_type.samples());
    let pixels = pixels[..frame.buffer_size()].chunks_exact(channels * usize::from(bits / 8));
    let channel = |index: usize| {
        pixels.clone().map(move |pixel| match bits {
            16 => f32::from(u16::from_be_bytes([pixel[2 * index], pixel[2 * index + 1]])) / 65535.0,
            _ => f32::from(pixel[index]) / 255.0,
        })
    };
    let heights: Vec<f32> = channel(0).collect();
    if channels >= 3 {
        check_grey(&heights, [channel(1), channel(2)])?;
    }
    heightmap(frame.width as usize, heights, Precision::Bits(bits))
}

fn read_exr(bytes: &[u8]) -> Result<Heightmap> {
    let unreadable = |error: exr::error::Error| damaged("EXR", &error);
    for header in &MetaData::read_from_buffered(bytes, false).map_err(unreadable)?.headers {
        // Every channel is unpacked, and up to four are ordinary.
        let weight = header.channels.list.len().div_ceil(4);
        HEIGHT_SAMPLES.check(header.layer_size.area().saturating_mul(weight))?;
    }
    let finest = exr::image::read::read().no_deep_data().largest_resolution_level();
    let reader = finest.all_channels().first_valid_layer().all_attributes().non_parallel();
    let layer = reader.from_buffered(Cursor::new(bytes)).map_err(unreadable)?.layer_data;

    let channels = &layer.channel_data.list;
    let named = |wanted: &str| {
        // The names of a layer's channels begin with its own, as in `terrain.R`.
        let is_wanted = |name: String| name.rsplit('.').next() == Some(wanted);
        channels.iter().find(|it| is_wanted(it.name.to_string())).map(|it| &it.sample_data)
    };
    let only = (channels.len() == 1).then(|| &channels[0].sample_data);
    let samples = only.or(HEIGHT_CHANNELS.into_iter().find_map(named)).ok_or_else(|| {
        FileError::new("none of its channels is named for heights", "Export it with one channel")
    })?;
    let (heights, precision): (Vec<f32>, _) = match samples {
        FlatSamples::U32(whole) => {
            let share = |&sample: &u32| (f64::from(sample) / f64::from(u32::MAX)) as f32;
            (whole.iter().map(share).collect(), Precision::Bits(32))
        }
        floats => (floats.values_as_f32().collect(), Precision::Float),
    };
    if let (None, Some(green), Some(blue), Precision::Float) =
        (named("Y"), named("G"), named("B"), precision)
    {
        check_grey(&heights, [green.values_as_f32(), blue.values_as_f32()])?;
    }
    heightmap(layer.size.width(), heights, precision)
}

/// Green and blue must each repeat the red, or be unused. Otherwise this is a photograph, or packs
/// each height into three channels, and its red alone would be a wrong terrain.
fn check_grey(red: &[f32], others: [impl Iterator<Item = f32>; 2]) -> Result<()> {
    /// Dithering and colour profiles leave grey a few steps in 255 off.
    const TOLERANCE: f32 = 0.02;
    for channel in others {
        let (mut first, mut varies, mut differs) = (None, false, false);
        for (value, red) in channel.zip(red) {
            varies |= value != *first.get_or_insert(value);
            differs |= (value - red).abs() > TOLERANCE * red.abs().max(1.0);
        }
        if varies && differs {
            let cause = "this picture is in colour, and a heightmap is grey";
            return Err(FileError::new(cause, "Export the heights as 16-bit greyscale"));
        }
    }
    Ok(())
}

fn damaged(format: &str, error: &dyn std::fmt::Display) -> FileError {
    let cause = error.to_string();
    let cause = format!("it cannot be read as {format}: {}", cause.trim_end_matches('.'));
    FileError::new(cause, "Export it again")
}

fn heightmap(columns: usize, heights: Vec<f32>, precision: Precision) -> Result<Heightmap> {
    /// Surveys mark their holes by numbers such as -3.4e38.
    const HIGHEST: f32 = 1e9;
    if let Some(index) = heights.iter().position(|it| !(-HIGHEST..=HIGHEST).contains(it)) {
        let (column, row) = (index % columns + 1, index / columns + 1);
        let cause = format!("the height at column {column}, row {row} is {:e}", heights[index]);
        return Err(FileError::new(cause, "Fill the map's holes, and export it again"));
    }
    let field = Heightfield::new(columns as u32, heights, DVec2::ONE).map_err(|_| {
        FileError::new("a heightmap needs two or more samples each way", "Export a larger one")
    })?;
    Ok(Heightmap { field: Arc::new(field), precision })
}

#[cfg(test)]
mod tests {
    use exr::prelude::{Image, SpecificChannels, Vec2, WritableImage};
    use glam::UVec2;
    use png::{BitDepth, ColorType};

    use super::*;
    use crate::import::tests::import;

    /// Two rows of three, in fifths of the full height.
    const FIFTHS: [u8; 6] = [0, 1, 2, 3, 4, 5];

    fn png(color: ColorType, depth: BitDepth, pixel: impl Fn(u8) -> Vec<u8>) -> Vec<u8> {
        let mut bytes = Vec::new();
        let mut encoder = png::Encoder::new(&mut bytes, 3, 2);
        encoder.set_color(color);
        encoder.set_depth(depth);
        if color == ColorType::Indexed {
            encoder.set_palette(FIFTHS.map(|it| [51 * (5 - it); 3]).concat());
        }
        encoder.write_header().unwrap().write_image_data(&FIFTHS.map(pixel).concat()).unwrap();
        bytes
    }

    fn exr(pixel: impl Fn(f32) -> (f32, f32, f32) + Sync) -> Vec<u8> {
        let at = |Vec2(x, y): Vec2<usize>| pixel(f32::from(FIFTHS[x + 3 * y]) / 5.0);
        let mut bytes = Cursor::new(Vec::new());
        let image = Image::from_channels((3, 2), SpecificChannels::rgb(at));
        image.write().to_buffered(&mut bytes).unwrap();
        bytes.into_inner()
    }

    #[test]
    fn every_way_of_saving_gives_the_same_terrain() {
        let deep = |fifths: u8| (13107 * u16::from(fifths)).to_be_bytes().to_vec();
        for (name, bytes) in [
            ("a.png", png(ColorType::Grayscale, BitDepth::Eight, |it| vec![51 * it])),
            ("a.PNG", png(ColorType::Grayscale, BitDepth::Sixteen, deep)),
            ("a.png", png(ColorType::GrayscaleAlpha, BitDepth::Eight, |it| vec![51 * it, it])),
            ("a.png", png(ColorType::Rgb, BitDepth::Sixteen, |it| deep(it).repeat(3))),
            ("a.png", png(ColorType::Rgba, BitDepth::Eight, |it| vec![51 * it, 0, 0, 255])),
            ("a.png", png(ColorType::Indexed, BitDepth::Eight, |it| vec![5 - it])),
            ("a.exr", exr(|it| (it, it, it))),
            ("a.exr", exr(|it| (it, 0.0, 0.0))),
        ] {
            let model = import(name, bytes).unwrap();
            let field = &model.heightmap().unwrap().field;
            for (index, fifths) in (0..).zip(FIFTHS) {
                let (column, row) = (index % 3, index / 3);
                let [x, z] = [f64::from(column) / 2.0 - 0.5, f64::from(row) - 0.5];
                let expected = DVec3::new(x, f64::from(fifths) / 5.0, z);
                assert!(field.vertex(UVec2::new(column, row)).distance(expected) < 1e-6, "{name}");
            }
        }
    }

    #[test]
    fn an_r16_is_little_endian_and_floats_may_be_metres() {
        let model = import("a.r16", [0, 0, 255, 255, 1, 0, 0, 1]).unwrap();
        let field = &model.heightmap().unwrap().field;
        let heights = [(1, 0), (0, 1), (1, 1)].map(|at| field.vertex(at.into()).y * 65535.0);
        assert_eq!(heights.map(f64::round), [65535.0, 1.0, 256.0]);

        let survey = import("a.exr", exr(|it| (1000.0 * it - 200.0, 0.0, 0.0))).unwrap();
        let survey = survey.heightmap().unwrap();
        assert_eq!((survey.usual_size().y, survey.field.bounds().min.y), (1.0, -200.0));
    }

    #[test]
    fn what_would_be_a_wrong_terrain_is_refused() {
        let packed = png(ColorType::Rgb, BitDepth::Eight, |it| vec![1, 134 + it, 40 * it]);
        for (name, bytes, words) in [
            ("a.png", packed, "in colour"),
            ("a.exr", exr(|it| (it, 1.0 - it, it)), "in colour"),
            (
                "a.exr",
                exr(|it| (if it > 0.7 { f32::NAN } else { it }, 0.0, 0.0)),
                "column 2, row 2",
            ),
            ("a.r16", vec![0; 12], "not a square"),
            ("a.r16", vec![0; 9], "not a square"),
            ("a.r16", vec![0; 2], "two or more"),
            ("a.png", b"GIF89a, renamed".to_vec(), "cannot be read as PNG"),
        ] {
            let error = import(name, bytes).unwrap_err().to_string();
            assert!(error.starts_with(name) && error.contains(words), "{error}");
        }
    }

    #[test]
    fn damaged_files_never_panic() {
        let grey = png(ColorType::Grayscale, BitDepth::Eight, |it| vec![it]);
        for (name, sample) in [("a.png", grey), ("a.exr", exr(|it| (it, it, it)))] {
            crate::fuzz::survives_damage(&sample, |damaged| import(name, damaged).is_ok());
        }
    }
}
