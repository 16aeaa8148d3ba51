//! Measures the `tacit-screen` whose path is its argument, over the real wire.

#[path = "../tests/screen/agent.rs"]
mod agent;

use std::fs;
use std::time::Instant;

use anyhow::{Context, Result, ensure};
use tacit_screen::wire::{Message, Panel};
use tacit_screen::{Finger, Layout};

use agent::Screen;

const SMALL: Panel = Panel { width: 800, height: 480, quarter_turns: 0 };
const FULL_HD: Panel = Panel { width: 1920, height: 1080, quarter_turns: 0 };
const ULTRA_HD: Panel = Panel { width: 3840, height: 2160, quarter_turns: 0 };
const STARTS: usize = 21;
/// A second's stroke, as a touchscreen at 60 Hz reports it.
const SAMPLES: usize = 60;
const STROKES: usize = 10;

fn main() -> Result<()> {
    let program = std::env::args().nth(1).context("give the path of tacit-screen")?;
    let mut starts = Vec::new();
    for _ in 0..STARTS {
        let began = Instant::now();
        let screen = open(&program, FULL_HD)?;
        starts.push(milliseconds(began));
        close(screen)?;
    }
    println!("first_frame_ms {:.2}", median(starts));

    let mut memory = Vec::new();
    for panel in [SMALL, FULL_HD, ULTRA_HD] {
        let mut screen = open(&program, panel)?;
        let updates = draw(&mut screen, panel)?;
        if panel == ULTRA_HD {
            println!("trail_update_ms {:.3}", median(updates));
        }
        memory.push((peak_megabytes(&screen)?, 3.0 * panel.frame_bytes() as f64 / 1e6 + 15.0));
        close(screen)?;
    }
    // Of the size that has least to spare.
    memory.sort_by(|one, other| (one.1 - one.0).total_cmp(&(other.1 - other.0)));
    println!("memory_mb {:.1} {:.1}", memory[0].0, memory[0].1);
    Ok(())
}

fn open(program: &str, panel: Panel) -> Result<Screen> {
    let mut screen = Screen::start(program, &agent::frame(panel.frame_bytes())?)?;
    let scene = agent::approving(&["sudo", "apt", "install", "--yes", "ripgrep"]);
    screen.show(&Message { panel, scene: Some(scene), finger: Finger::default() })?;
    Ok(screen)
}

fn close(screen: Screen) -> Result<()> {
    let (code, error) = screen.finish()?;
    ensure!(code == Some(0), "{error}");
    Ok(())
}

/// Circles the grid, lighting dots as it goes, and returns the time of each update.
fn draw(screen: &mut Screen, panel: Panel) -> Result<Vec<f64>> {
    let grid = Layout::new(panel.width, panel.height).grid;
    let update = |sample: usize| {
        let angle = sample as f32 / SAMPLES as f32 * std::f32::consts::TAU;
        let point = grid.at([angle.cos(), angle.sin()].map(|offset| 0.5 + 0.4 * offset));
        let lit = std::array::from_fn(|dot| dot * SAMPLES < sample * 9);
        let finger = Finger { clear: sample == 0, trail: vec![point], lit, pointer: Some(point) };
        let began = Instant::now();
        screen.show(&Message { panel, scene: None, finger })?;
        Ok(milliseconds(began))
    };
    (0..STROKES).flat_map(|_| 0..SAMPLES).map(update).collect()
}

/// With the shared frame and the program's own pages.
fn peak_megabytes(screen: &Screen) -> Result<f64> {
    let status = fs::read_to_string(format!("/proc/{}/status", screen.child.id()))?;
    let peak = status.lines().find_map(|line| line.strip_prefix("VmHWM:")?.strip_suffix("kB"));
    Ok(peak.context("the kernel gives no peak")?.trim().parse::<f64>()? * 1024.0 / 1e6)
}

fn milliseconds(since: Instant) -> f64 {
    since.elapsed().as_secs_f64() * 1e3
}

fn median(mut values: Vec<f64>) -> f64 {
    values.sort_by(f64::total_cmp);
    values[values.len() / 2]
}
