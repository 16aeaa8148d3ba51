//! The memory that is shared with the agent.

#![allow(unsafe_code)]

use std::fs::File;

use anyhow::{Context, Result, ensure};
use memmap2::{MmapMut, MmapOptions};

pub fn map(file: &File, bytes: usize) -> Result<MmapMut> {
    let length = file.metadata()?.len();
    ensure!(
        length == bytes as u64,
        "standard output holds {length} bytes, but the panel's frame needs {bytes}"
    );
    // SAFETY: the agent, which alone shares this file, never resizes it and reads it only between our messages.
    unsafe { MmapOptions::new().len(bytes).populate().map_mut(file) }
        .context("standard output cannot be mapped for reading and writing")
}
