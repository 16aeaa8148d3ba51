//! Puts frames on a display, as its DRM master.

use std::{io, time::Duration};

use drm::{
    Device as _,
    buffer::{Buffer, DrmFourcc},
    control::{ClipRect, Device as _, dumbbuffer::DumbBuffer, framebuffer},
};
use tacit_screen::wire::{BYTES_PER_PIXEL, Damage};

use super::{
    output::{Card, Output},
    renderer::Renderer,
    terminal::patiently,
};

/// For the desktop to give up the card once its terminal has gone to the back.
const MASTER_PATIENCE: Duration = Duration::from_secs(2);

/// Dropping it blanks the display and gives up the card, which must happen before the terminal is left.
pub(super) struct Scanout {
    card: Card,
    buffer: DumbBuffer,
    framebuffer: framebuffer::Handle,
}

impl Scanout {
    pub(super) fn start(output: &Output, renderer: &Renderer) -> io::Result<Self> {
        // Whoever opens a card that has no master becomes it, and so needs no CAP_SYS_ADMIN.
        let as_master =
            || Card::open(&output.card).map(|card| card.acquire_master_lock().is_ok().then_some(card));
        let card = patiently(MASTER_PATIENCE, as_master)?;
        let (width, height) = (output.panel.width, output.panel.height);
        let buffer = card.create_dumb_buffer((width, height), DrmFourcc::Xrgb8888, 32)?;
        let framebuffer = card.add_framebuffer(&buffer, 24, 32)?;
        let mut scanout = Self { card, buffer, framebuffer };
        scanout.update(renderer, Damage { x: 0, y: 0, width, height })?;
        scanout.card.set_crtc(
            output.crtc,
            Some(framebuffer),
            (0, 0),
            &[output.connector],
            Some(output.mode),
        )?;
        scanout.uncover(output);
        Ok(scanout)
    }

    /// The renderer never maps the card's memory: a mapping of its own would keep us master after we had died.
    pub(super) fn update(
        &mut self,
        renderer: &Renderer,
        Damage { x, y, width, height }: Damage,
    ) -> io::Result<()> {
        if width == 0 || height == 0 {
            return Ok(());
        }
        let pitch = self.buffer.pitch() as usize;
        let mut pixels = self.card.map_dumb_buffer(&mut self.buffer)?;
        for row in y..y + height {
            let start = row as usize * pitch + x as usize * BYTES_PER_PIXEL;
            renderer.read(x, row, &mut pixels[start..][..width as usize * BYTES_PER_PIXEL])?;
        }
        drop(pixels);
        self.flush(&[ClipRect::new(x as u16, y as u16, (x + width) as u16, (y + height) as u16)]);
        Ok(())
    }

    /// The desktop's cursor and overlays would stay above us. Not every card has them, so failure is no error.
    fn uncover(&self, output: &Output) {
        #[allow(deprecated, reason = "its replacement needs atomic mode setting, which not every driver has")]
        let _ = self.card.set_cursor::<DumbBuffer>(output.crtc, None);
        for plane in self.card.plane_handles().unwrap_or_default() {
            if self.card.get_plane(plane).is_ok_and(|plane| plane.crtc() == Some(output.crtc)) {
                _ = self.card.set_plane(plane, output.crtc, None, 0, (0, 0, 0, 0), (0, 0, 0, 0));
            }
        }
    }

    /// Only displays that do not scan memory by themselves support this.
    fn flush(&self, changed: &[ClipRect]) {
        _ = self.card.dirty_framebuffer(self.framebuffer, changed);
    }
}

impl Drop for Scanout {
    fn drop(&mut self) {
        _ = self.card.map_dumb_buffer(&mut self.buffer).map(|mut pixels| pixels.fill(0));
        self.flush(&[]);
        _ = self.card.release_master_lock();
    }
}
