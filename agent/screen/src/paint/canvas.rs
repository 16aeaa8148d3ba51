//! The frame, addressed as the person sees it however the panel is turned.

use tacit_screen::Rect;
use tacit_screen::wire::{BYTES_PER_PIXEL, Panel};

/// 0xRRGGBB.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Rgb(pub u32);

/// Blue, green, red and an unused byte.
pub type Pixel = [u8; BYTES_PER_PIXEL];

pub struct Canvas<'frame> {
    panel: Panel,
    pixels: &'frame mut [Pixel],
}

impl Rgb {
    pub fn pixel(self) -> Pixel {
        self.0.to_le_bytes()
    }
}

impl<'frame> Canvas<'frame> {
    pub fn new(panel: Panel, frame: &'frame mut [u8]) -> Self {
        Self { panel, pixels: frame.as_chunks_mut().0 }
    }

    /// Where an upright rectangle lies on the panel.
    pub fn on_panel(&self, upright: Rect) -> Rect {
        let (width, height) = (self.panel.width as i32, self.panel.height as i32);
        let Rect { left, top, right, bottom } = upright;
        match self.panel.quarter_turns {
            0 => upright,
            1 => Rect { left: top, top: height - right, right: bottom, bottom: height - left },
            2 => {
                Rect { left: width - right, top: height - bottom, right: width - left, bottom: height - top }
            }
            _ => Rect { left: width - bottom, top: left, right: width - top, bottom: right },
        }
    }

    pub fn fill(&mut self, rect: Rect, colour: Rgb) {
        let rect = self.on_panel(rect);
        for row in rect.top..rect.bottom {
            let start = self.index(rect.left, row);
            self.pixels[start..][..rect.width() as usize].fill(colour.pixel());
        }
    }

    pub fn blend(&mut self, x: i32, y: i32, colour: Pixel, opacity: u8) {
        if opacity == 0 {
            return;
        }
        let place = self.on_panel(Rect { left: x, top: y, right: x + 1, bottom: y + 1 });
        let pixel = &mut self.pixels[self.index(place.left, place.top)];
        *pixel = mix(*pixel, colour, opacity);
    }

    fn index(&self, column: i32, row: i32) -> usize {
        row as usize * self.panel.width as usize + column as usize
    }
}

pub(super) fn mix(under: Pixel, over: Pixel, opacity: u8) -> Pixel {
    let opacity = u16::from(opacity);
    std::array::from_fn(|channel| {
        ((u16::from(over[channel]) * opacity + u16::from(under[channel]) * (255 - opacity) + 127) / 255) as u8
    })
}
