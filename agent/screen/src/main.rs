//! `tacit-screen`: a scene in, pixels out.

mod frame;
mod gallery;
mod paint;
mod renderer;
mod serve;
mod text;
mod view;

use std::path::PathBuf;
use std::process::ExitCode;

use clap::{ArgGroup, Parser};
use tacit_screen::wire::Panel;

const EXAMPLES: &str = "Examples:
  tacit-screen --gallery scenes                    every scene at 1920x1080
  tacit-screen --gallery small --size 800x480      as on a seven-inch panel
  tacit-screen --gallery tablet --size 1080x1920   in portrait";

/// Draws Tacit's private screen: a scene in, pixels out.
#[derive(Parser)]
#[command(version, after_help = EXAMPLES, arg_required_else_help = true, group(ArgGroup::new("mode").required(true)))]
struct Arguments {
    /// Write every scene to DIR as a PNG, with no display
    #[arg(long, value_name = "DIR", group = "mode")]
    gallery: Option<PathBuf>,
    /// The size of the gallery's pictures, in pixels
    #[arg(long, value_name = "WxH", default_value = "1920x1080", value_parser = gallery::parse_size, conflicts_with = "serve")]
    size: Panel,
    /// Draw for tacitd, which passes a socket as standard input and the frame as standard output
    #[arg(long, group = "mode")]
    serve: bool,
}

fn main() -> ExitCode {
    let arguments = Arguments::parse();
    let outcome = match arguments.gallery {
        Some(folder) => gallery::write(&folder, arguments.size),
        None => serve::run(),
    };
    if let Err(error) = outcome {
        eprintln!("tacit-screen: {error:#}");
        return ExitCode::FAILURE;
    }
    ExitCode::SUCCESS
}
