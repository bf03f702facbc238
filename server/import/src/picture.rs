//! Posters and stills.

use std::io::Cursor;

use image::{DynamicImage, ImageDecoder, ImageFormat, ImageReader, codecs::jpeg::JpegEncoder};

pub const LARGEST_BYTES: usize = 10 << 20;
const MOST_PIXELS: u64 = 50_000_000;
const JPEG_QUALITY: u8 = 85;

/// Reads the header alone, so a file that would unpack to gigabytes costs nothing to refuse.
fn open(bytes: &[u8]) -> Result<(ImageFormat, impl ImageDecoder), String> {
    if bytes.len() >= LARGEST_BYTES {
        return Err("it is 10 MB or more".to_owned());
    }
    let format = (image::guess_format(bytes).ok().filter(ImageFormat::reading_enabled))
        .ok_or("it is not a JPEG, PNG or WebP file")?;
    let decoder =
        ImageReader::with_format(Cursor::new(bytes), format).into_decoder().map_err(damaged)?;
    let (width, height) = decoder.dimensions();
    if u64::from(width) * u64::from(height) > MOST_PIXELS {
        return Err("it has over 50 million pixels".to_owned());
    }
    Ok((format, decoder))
}

fn damaged(error: image::ImageError) -> String {
    format!("it is damaged ({error})")
}

/// Checks the header, and gives the media type.
pub fn media_type(bytes: &[u8]) -> Result<&'static str, String> {
    open(bytes).map(|(format, _)| format.to_mime_type())
}

/// The right way up.
fn decode(bytes: &[u8]) -> Result<DynamicImage, String> {
    let (_, mut decoder) = open(bytes)?;
    let orientation = decoder.orientation().map_err(damaged)?;
    let mut image = DynamicImage::from_decoder(decoder).map_err(damaged)?;
    image.apply_orientation(orientation);
    Ok(image)
}

/// Red, green and blue for each pixel of the picture squeezed into a square, if it can be read.
pub fn thumbnail(bytes: &[u8], side: u32) -> Option<Vec<u8>> {
    Some(decode(bytes).ok()?.thumbnail_exact(side, side).into_rgb8().into_raw())
}

/// A JPEG of that width, or `None` if the picture is no wider or cannot be read.
pub fn narrowed(bytes: &[u8], width: u32) -> Option<Vec<u8>> {
    let (its_width, _) = open(bytes).ok()?.1.dimensions();
    (its_width > width).then(|| fitted(bytes, [width, u32::MAX]).ok()).flatten()
}

/// A JPEG no larger than `[width, height]`, with none of the file's metadata.
pub fn fitted(bytes: &[u8], [width, height]: [u32; 2]) -> Result<Vec<u8>, String> {
    let mut image = decode(bytes)?;
    if image.width() > width || image.height() > height {
        image = image.thumbnail(width, height);
    }
    let mut jpeg = Vec::new();
    image
        .into_rgb8()
        .write_with_encoder(JpegEncoder::new_with_quality(&mut jpeg, JPEG_QUALITY))
        .map_err(damaged)?;
    Ok(jpeg)
}
