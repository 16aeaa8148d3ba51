//! A simulated Cyton on a pty, for other software to talk to, until standard input ends.

use std::{io, path::PathBuf};

use clap::Parser;
use tacit_sensors::file::read_emg;
use tacit_sim::{
    Pacing,
    cyton::{Act, Cyton},
};

/// Each line of standard input names an EMG file for the board to play.
#[derive(Parser)]
struct Arguments {
    /// Where to make the link to the port
    link: PathBuf,
    #[arg(long)]
    daisy: bool,
    /// Leave the board switched off
    #[arg(long)]
    off: bool,
}

fn main() -> anyhow::Result<()> {
    let Arguments { link, daisy, off } = Arguments::parse();
    let cyton = Cyton::new(0)?;
    cyton.alter(|board| (board.pacing, board.daisy, board.switched_on) = (Pacing::RealTime, daisy, !off));
    cyton.plug(&link)?;
    println!("{}", link.canonicalize()?.display());
    for line in io::stdin().lines() {
        cyton.perform(Act::recorded(&read_emg(line?.as_ref())?));
    }
    Ok(())
}
