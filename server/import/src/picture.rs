//! Posters and stills.

use std::io::Cursor;

use image::{
    DynamicImage, ImageDecoder, ImageFormat, ImageReader, RgbImage, RgbaImage,
    codecs::jpeg::JpegEncoder,
};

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
    if format == ImageFormat::Jpeg && !jpeg_ends(bytes) {
        return Err("it is cut short".to_owned());
    }
    Ok((format, decoder))
}

/// The decoder fills what is missing with grey. Segments are skipped by their lengths, as one may
/// hold a thumbnail with an end of its own.
fn jpeg_ends(mut bytes: &[u8]) -> bool {
    const START_OF_SCAN: u8 = 0xda;
    const END_OF_IMAGE: [u8; 2] = [0xff, 0xd9];
    while let [0xff, marker, high, low, ..] = *bytes
        && marker != START_OF_SCAN
    {
        let length = match marker {
            0xff => 1,
            0xd8 => 2,
            _ => 2 + usize::from(u16::from_be_bytes([high, low])),
        };
        bytes = bytes.get(length..).unwrap_or_default();
    }
    bytes.array_windows().rev().any(|pair| *pair == END_OF_IMAGE)
}

/// JPEG has no transparency, and what lies under a clear pixel is mostly black.
fn on_white(image: DynamicImage) -> RgbImage {
    if !image.has_alpha() {
        return image.into_rgb8();
    }
    let mut paper = RgbaImage::from_pixel(image.width(), image.height(), [255; 4].into());
    image::imageops::overlay(&mut paper, &image.into_rgba8(), 0, 0);
    DynamicImage::from(paper).into_rgb8()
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
    on_white(image)
        .write_with_encoder(JpegEncoder::new_with_quality(&mut jpeg, JPEG_QUALITY))
        .map_err(damaged)?;
    Ok(jpeg)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn what_is_clear_turns_white_and_a_jpeg_that_is_cut_off_is_refused() {
        let mut png = Cursor::new(Vec::new());
        RgbaImage::from_fn(64, 64, |x, y| {
            [(x * y) as u8, 0, 0, if x < 32 { 0 } else { 255 }].into()
        })
        .write_to(&mut png, ImageFormat::Png)
        .unwrap();
        let jpeg = fitted(png.get_ref(), [64, 64]).unwrap();
        assert_eq!(decode(&jpeg).unwrap().into_rgb8()[(0, 0)].0, [255; 3]);
        assert_eq!(media_type(&[&jpeg[..], b"a trailer"].concat()), Ok("image/jpeg"));
        assert_eq!(media_type(&jpeg[..jpeg.len() - 100]), Err("it is cut short".to_owned()));
    }
}
