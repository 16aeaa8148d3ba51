use tacit_factors::Factor;
use tacit_protocol::report::Device;

use crate::{
    Global, agent,
    exit::Exit,
    output::{self, line},
};

pub fn list(global: &Global) -> anyhow::Result<Vec<Device>> {
    Ok(serde_json::from_str(&agent::ask(global, async |agent| agent.devices().await)?)?)
}

/// What it can record, unless it cannot be used.
pub fn factor_of(device: &Device) -> Option<Factor> {
    let factor = match &device.kind[..] {
        "microphone" => Factor::Voice,
        "EMG board" => Factor::Emg,
        _ => Factor::Pattern,
    };
    device.unusable.is_none().then_some(factor)
}

pub fn run(global: &Global) -> anyhow::Result<Exit> {
    let devices = list(global)?;
    if global.json {
        output::json(&devices)?;
        return Ok(Exit::Done);
    }
    if devices.is_empty() {
        line("There is no touchscreen, touchpad, pen, mouse or microphone.")?;
    }
    for Device { id, name, kind, seat, built_in, unusable } in devices {
        line(format!("{name}\n  {}{kind} at {seat}\n  id: {id}", if built_in { "built-in " } else { "" }))?;
        unusable.iter().try_for_each(|why| line(format!("  not used: {why}")))?;
    }
    Ok(Exit::Done)
}
