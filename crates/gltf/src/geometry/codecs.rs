//! The alpha of PNG and WebP images.

use std::io::Cursor;

use glam::UVec2;

use super::alpha::Alpha;
use crate::budget::Meter;
use crate::error::{Result, invalid, one_line};

pub(super) fn png(bytes: &[u8], meter: &Meter) -> Result<Alpha> {
    let broken = |cause: png::DecodingError| {
        invalid!("its PNG is damaged: {}", one_line(&cause.to_string()))
    };
    let mut decoder = png::Decoder::new(Cursor::new(bytes));
    // This gives a palette or a colour key its alpha too.
    decoder.set_transformations(png::Transformations::normalize_to_color8());
    decoder.set_ignore_text_chunk(true);
    decoder.set_ignore_iccp_chunk(true);
    let mut reader = decoder.read_info().map_err(broken)?;
    let channels = reader.output_color_type().0.samples();
    alpha_of(reader.info().size().into(), channels, meter, |pixels| {
        reader.next_frame(pixels).map(drop).map_err(broken)
    })
}

pub(super) fn webp(bytes: &[u8], meter: &Meter) -> Result<Alpha> {
    let broken = |cause: image_webp::DecodingError| {
        invalid!("its WebP is damaged: {}", one_line(&cause.to_string()))
    };
    let mut decoder = image_webp::WebPDecoder::new(Cursor::new(bytes)).map_err(broken)?;
    // It has no one alpha, and the decoder panics on some damaged frames.
    if decoder.is_animated() {
        return Err(invalid!("its WebP is animated; save it as a still image"));
    }
    let channels = if decoder.has_alpha() { 4 } else { 3 };
    alpha_of(decoder.dimensions().into(), channels, meter, |pixels| {
        decoder.read_image(pixels).map_err(broken)
    })
}

/// Alpha is the last of two or of four channels, which `fill` decodes.
fn alpha_of(
    size: UVec2,
    channels: usize,
    meter: &Meter,
    fill: impl FnOnce(&mut [u8]) -> Result<()>,
) -> Result<Alpha> {
    if channels % 2 == 1 {
        return Ok(None);
    }
    let mut pixels =
        meter.zeros(size.as_u64vec2().element_product().saturating_mul(channels as u64))?;
    fill(&mut pixels)?;
    Ok(Some((size, pixels.chunks_exact(channels).map(|pixel| pixel[channels - 1]).collect())))
}
