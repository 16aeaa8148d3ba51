//! `--gallery`: every scene as a PNG.

mod quizzes;
mod scenes;

use std::fs;
use std::path::Path;

use anyhow::{Context, Result};
use tacit_screen::wire::Panel;

pub use scenes::exhibits;

use crate::renderer::{self, Renderer};

pub fn write(folder: &Path, panel: Panel) -> Result<()> {
    fs::create_dir_all(folder).with_context(|| format!("cannot make the folder {}", folder.display()))?;
    for (name, scene, finger) in exhibits(panel) {
        // Afresh for each, as in an attempt.
        let mut renderer = Renderer::new(panel)?;
        let mut frame = vec![0; panel.frame_bytes()];
        renderer.update(&mut frame, Some(scene), &finger)?;
        let path = folder.join(name).with_extension("png");
        fs::write(&path, png(&frame, panel)?).with_context(|| format!("cannot write {}", path.display()))?;
    }
    Ok(())
}

pub fn parse_size(text: &str) -> Result<Panel> {
    let panel = text.split_once('x').and_then(|(width, height)| {
        Some(Panel { width: width.parse().ok()?, height: height.parse().ok()?, quarter_turns: 0 })
    });
    let panel = panel.context("give a width and a height in pixels, such as 1920x1080")?;
    renderer::check(panel)?;
    Ok(panel)
}

fn png(frame: &[u8], panel: Panel) -> Result<Vec<u8>> {
    let pixels: Vec<_> =
        frame.as_chunks().0.iter().map(|&[blue, green, red, _]| [red, green, blue]).collect();
    let mut file = Vec::new();
    let mut encoder = png::Encoder::new(&mut file, panel.width, panel.height);
    encoder.set_color(png::ColorType::Rgb);
    let mut writer = encoder.write_header()?;
    writer.write_image_data(pixels.as_flattened())?;
    writer.finish()?;
    Ok(file)
}
