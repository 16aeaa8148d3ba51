//! `tacit-screen`: a scene in, pixels out.

mod frame;
mod paint;
mod renderer;
mod serve;

use clap::Parser;

#[derive(Parser)]
#[command(version)]
struct Arguments {
    /// Draw for tacitd
    #[arg(long, required = true)]
    serve: bool,
}

fn main() -> anyhow::Result<()> {
    Arguments::parse();
    serve::run()
}
