//! Measuring the voice.

use anyhow::{Result, bail};

use super::{EvalArgs, FitArgs};

pub fn eval(_args: &EvalArgs, _json: bool) -> Result<()> {
    bail!("voice has no matcher")
}

pub fn fit(_args: &FitArgs, _json: bool) -> Result<()> {
    bail!("voice has no matcher")
}
