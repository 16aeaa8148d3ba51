//! JPEG and PNG, and the time and orientation in their EXIF.

use std::{
    fs::File,
    io::{BufRead, BufReader, Cursor, Read, Seek},
};

use anyhow::{Context, Result, anyhow, bail, ensure};
use exif::{Exif, In, Tag, Value};
use jiff::civil::DateTime;
use zune_jpeg::{
    JpegDecoder, JpegScale,
    zune_core::{colorspace::ColorSpace, options::DecoderOptions},
};

use super::{
    raster::{Orientation, Raster, within_limit},
    wire::{Facts, Shape},
};
use crate::footage::clock::Stamp;

const MAX_FILE_BYTES: u64 = 256 << 20;
const JPEG: &[u8] = b"\xff\xd8";
const PNG: &[u8] = b"\x89PNG";

/// From the headers alone.
pub fn probe(file: &File) -> Result<Facts> {
    let mut reader = BufReader::new(file);
    reader.rewind()?;
    let size = match reader.fill_buf()? {
        start if start.starts_with(JPEG) => {
            let mut decoder = JpegDecoder::new_with_options(&mut reader, jpeg_options());
            decoder.decode_headers().map_err(damaged)?;
            decoder.dimensions().map_or((0, 0), |(width, height)| (width as u32, height as u32))
        }
        start if start.starts_with(PNG) => {
            png::Decoder::new(&mut reader).read_header_info().map_err(damaged)?.size()
        }
        _ => bail!("the file is no JPEG, PNG or video"),
    };
    within_limit(size.0, size.1)?;
    ensure!(
        file.metadata()?.len() <= MAX_FILE_BYTES,
        "the photo is larger than {} MiB, the most that Tacit reads",
        MAX_FILE_BYTES >> 20
    );
    reader.rewind()?;
    let exif = read_exif(&mut reader);
    let (width, height) = orientation(exif.as_ref()).turn(size);
    Ok(Facts { stamp: exif.as_ref().and_then(stamp), width, height, duration_s: None })
}

/// At no more than the size that the shapes need, where the format allows that.
pub fn decode(mut file: &File, shapes: &[Shape]) -> Result<Raster> {
    let mut bytes = Vec::with_capacity(file.metadata()?.len().min(MAX_FILE_BYTES) as usize + 1);
    file.rewind()?;
    file.take(MAX_FILE_BYTES).read_to_end(&mut bytes)?;
    let orientation = orientation(read_exif(&mut Cursor::new(&bytes)).as_ref());
    if bytes.starts_with(JPEG) { jpeg(&bytes, orientation, shapes) } else { png(&bytes, orientation) }
}

fn jpeg_options() -> DecoderOptions {
    let most = u16::MAX.into();
    DecoderOptions::default().set_max_width(most).set_max_height(most)
}

fn jpeg(bytes: &[u8], orientation: Orientation, shapes: &[Shape]) -> Result<Raster> {
    let mut stream = Cursor::new(bytes);
    let mut decoder = JpegDecoder::new_with_options(&mut stream, jpeg_options());
    decoder.decode_headers().map_err(damaged)?;
    // The decoder pads every other kind to four bytes a pixel.
    let is_rgb = decoder.input_colorspace() == Some(ColorSpace::RGB);
    let (width, height) = decoder.dimensions().unwrap_or_default();
    within_limit(width as u32, height as u32)?;
    // The decoder would fill in what is missing with grey.
    let scans = &bytes[stream.position() as usize..];
    ensure!(scans.windows(2).rev().any(|pair| pair == b"\xff\xd9"), "the photo is cut short. Copy it again");

    let (width, height) = orientation.turn((width, height));
    let spare = shapes.iter().map(|shape| (width / shape.width).min(height / shape.height)).min();
    let scale = match spare.unwrap_or_default() {
        8.. => Some(JpegScale::Eighth),
        4.. => Some(JpegScale::Quarter),
        _ => None,
    };
    let options = jpeg_options().jpeg_set_scale(scale).jpeg_set_out_colorspace(if is_rgb {
        ColorSpace::RGB
    } else {
        ColorSpace::RGBA
    });
    let mut decoder = JpegDecoder::new_with_options(Cursor::new(bytes), options);
    let mut rgba = decoder.decode().map_err(damaged)?;
    if is_rgb {
        rgba = rgba.as_chunks().0.iter().flat_map(|&[red, green, blue]| [red, green, blue, 0]).collect();
    }
    let (width, height) = decoder.output_dimensions().unwrap_or_default();
    Ok(Raster { width: width as u32, height: height as u32, rgba, orientation })
}

pub fn png(bytes: &[u8], orientation: Orientation) -> Result<Raster> {
    let mut decoder = png::Decoder::new(Cursor::new(bytes));
    let (width, height) = decoder.read_header_info().map_err(damaged)?.size();
    within_limit(width, height)?;
    decoder.set_transformations(png::Transformations::ALPHA | png::Transformations::STRIP_16);
    let mut reader = decoder.read_info().map_err(damaged)?;
    let mut rgba = vec![0; reader.output_buffer_size().context("the picture is too large")?];
    if reader.next_frame(&mut rgba).map_err(damaged)?.color_type == png::ColorType::GrayscaleAlpha {
        rgba = rgba.as_chunks().0.iter().flat_map(|&[grey, alpha]| [grey, grey, grey, alpha]).collect();
    }
    Ok(Raster { width, height, rgba, orientation })
}

fn damaged(error: impl ToString) -> anyhow::Error {
    anyhow!("the photo is damaged or cut short ({})", error.to_string().trim())
}

/// A fault in one field, such as a maker's note that an editor moved, does not cost the others.
fn read_exif(reader: &mut (impl BufRead + Seek)) -> Option<Exif> {
    let exif = exif::Reader::new().continue_on_error(true).read_from_container(reader);
    exif.or_else(|error| error.distill_partial_result(drop)).ok()
}

fn orientation(exif: Option<&Exif>) -> Orientation {
    let field = exif.and_then(|exif| exif.get_field(Tag::Orientation, In::PRIMARY));
    Orientation(field.and_then(|field| field.value.get_uint(0)).unwrap_or_default())
}

/// Not from `DateTime`, which an editor sets to the time of saving.
fn stamp(exif: &Exif) -> Option<Stamp> {
    let text = |tag| match &exif.get_field(tag, In::PRIMARY)?.value {
        Value::Ascii(texts) => texts.first(),
        _ => None,
    };
    let read = |(time, offset)| {
        let mut read = exif::DateTime::from_ascii(text(time)?).ok()?;
        _ = text(offset).map(|offset| read.parse_offset(offset));
        let [month, day, hour, minute, second] =
            [read.month, read.day, read.hour, read.minute, read.second].map(u8::cast_signed);
        let time = DateTime::new(read.year.cast_signed(), month, day, hour, minute, second, 0).ok()?;
        Some(Stamp::local(time, read.offset.map(|minutes| 60 * i32::from(minutes))))
    };
    [(Tag::DateTimeOriginal, Tag::OffsetTimeOriginal), (Tag::DateTimeDigitized, Tag::OffsetTimeDigitized)]
        .into_iter()
        .find_map(read)
}
