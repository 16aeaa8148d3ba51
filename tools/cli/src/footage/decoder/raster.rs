//! A decoded picture, made small and upright.

use anyhow::{Result, ensure};
use fast_image_resize::{
    FilterType, PixelType, ResizeAlg, ResizeOptions, Resizer,
    images::{Image, ImageRef},
};

use super::wire::Shape;

/// Above a phone's 64-megapixel mode.
pub const MAX_PIXELS: u64 = 80_000_000;

pub fn within_limit(width: u32, height: u32) -> Result<()> {
    ensure!(width > 0 && height > 0, "the picture has no size");
    ensure!(
        u64::from(width) * u64::from(height) <= MAX_PIXELS,
        "the picture is {width}x{height}, over the limit of {} million pixels. Scale it down",
        MAX_PIXELS / 1_000_000
    );
    Ok(())
}

/// EXIF's, from 1 to 8. Any other number is upright.
#[derive(Clone, Copy, Default)]
pub struct Orientation(pub u32);

impl Orientation {
    /// From stored to upright, or back.
    pub fn turn<T>(self, (x, y): (T, T)) -> (T, T) {
        if matches!(self.0, 5..=8) { (y, x) } else { (x, y) }
    }

    /// Where an upright pixel lies in a stored picture of this size.
    fn stored(self, upright: (usize, usize), (width, height): (usize, usize)) -> usize {
        let (x, y) = self.turn(upright);
        let x = if matches!(self.0, 2 | 3 | 7 | 8) { width - 1 - x } else { x };
        let y = if matches!(self.0, 3 | 4 | 6 | 7) { height - 1 - y } else { y };
        y * width + x
    }
}

pub struct Raster {
    pub width: u32,
    pub height: u32,
    pub rgba: Vec<u8>,
    pub orientation: Orientation,
}

impl Raster {
    pub fn render(&self, shape: &Shape) -> Result<Vec<u8>> {
        let whole = (f64::from(self.width), f64::from(self.height));
        let (width, height) = self.orientation.turn(whole);
        let mut part = (width, height * (1.0 - 2.0 * shape.band));
        if shape.undistorted {
            let proportion = shape.width as f64 / shape.height as f64;
            part = (part.0.min(part.1 * proportion), part.1.min(part.0 / proportion));
        }
        let part = self.orientation.turn(part);
        let options = ResizeOptions::new()
            .resize_alg(ResizeAlg::Convolution(FilterType::Hamming))
            .use_alpha(false)
            .crop((whole.0 - part.0) / 2.0, (whole.1 - part.1) / 2.0, part.0, part.1);
        let size = self.orientation.turn((shape.width, shape.height));
        let mut small = Image::new(size.0 as u32, size.1 as u32, PixelType::U8x4);
        let source = ImageRef::new(self.width, self.height, &self.rgba, PixelType::U8x4)?;
        Resizer::new().resize(&source, &mut small, &options)?;

        let (pixels, _) = small.buffer().as_chunks::<4>();
        let mut rgb = vec![0; 3 * pixels.len()];
        for (y, row) in rgb.as_chunks_mut::<3>().0.chunks_mut(shape.width).enumerate() {
            for (x, pixel) in row.iter_mut().enumerate() {
                let [red, green, blue, _] = pixels[self.orientation.stored((x, y), size)];
                *pixel = [red, green, blue];
            }
        }
        Ok(rgb)
    }
}
