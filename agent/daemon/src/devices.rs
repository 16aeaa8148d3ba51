//! The devices that the configuration and the lid let the agent use.

use tacit_policy::DeviceSettings;
use tacit_protocol::Error;
use tacit_sensors::touch::{self, Device, Source, Transform};

use crate::agent::{Agent, unavailable};

#[derive(Clone)]
pub struct Found {
    pub device: Device,
    pub unusable: Option<Unusable>,
}

#[derive(Clone, Copy, Debug, thiserror::Error)]
pub enum Unusable {
    #[error("the configuration ignores it")]
    Ignored,
    #[error("it is virtual, and no [[device]] in the configuration names it with allow_virtual = true")]
    Virtual,
    #[error("the lid is shut")]
    LidShut,
}

impl Agent {
    /// Every device that can draw, as the configuration adjusts it.
    pub async fn devices(&self) -> Result<Vec<Found>, Error> {
        let named = &self.config()?.devices;
        let mut devices =
            touch::discover().map_err(|error| unavailable(format!("udev cannot list devices: {error}.")))?;
        devices.extend(
            named.iter().filter_map(|(name, settings)| Device::at_socket(name, settings.socket.as_ref()?)),
        );

        let unnamed = DeviceSettings::default();
        let adjust = |device: Device| {
            let settings = named.get(&device.name).unwrap_or(&unnamed);
            Found::new(device, settings)
        };
        let mut found: Vec<_> = devices.into_iter().map(adjust).collect();
        let covered = |found: &Found| found.device.built_in && found.unusable.is_none();
        if found.iter().any(covered) && self.logind.lid_is_shut().await.map_err(unavailable)? {
            found
                .iter_mut()
                .filter(|found| covered(found))
                .for_each(|found| found.unusable = Some(Unusable::LidShut));
        }
        Ok(found)
    }
}

/// The usable devices at `seat` that are `wanted`. If there is none, the error says why; `absent` is what it
/// says if none was even found.
pub fn usable(
    found: Vec<Found>,
    seat: &str,
    wanted: impl Fn(&Device) -> bool,
    absent: &str,
) -> Result<Vec<Device>, Error> {
    let here = found.into_iter().filter(|found| found.device.seat == seat && wanted(&found.device));
    let (usable, unusable): (Vec<_>, Vec<_>) = here.partition(|found| found.unusable.is_none());
    match unusable.first() {
        _ if !usable.is_empty() => Ok(usable.into_iter().map(|found| found.device).collect()),
        Some(Found { device, unusable: Some(why) }) => Err(unavailable(format!(
            "Tacit cannot use the {} \"{}\": {why}.",
            device.kind.name(),
            device.name
        ))),
        _ => Err(unavailable(absent)),
    }
}

impl Found {
    fn new(mut device: Device, settings: &DeviceSettings) -> Self {
        device.built_in = settings.built_in.unwrap_or(device.built_in);
        device.transform = settings
            .calibration
            .map_or(device.transform, Transform)
            .turned(settings.quarter_turns.unwrap_or(0));
        device.quarter_turns = settings.quarter_turns;
        device.output = settings.output.clone().or(device.output);
        let unusable = Unusable::of(Some(settings), matches!(device.source, Source::Virtual(_)));
        Self { device, unusable }
    }
}

impl Unusable {
    /// By the configuration alone.
    pub fn of(settings: Option<&DeviceSettings>, is_virtual: bool) -> Option<Self> {
        match settings {
            Some(DeviceSettings { ignore: true, .. }) => Some(Self::Ignored),
            Some(DeviceSettings { allow_virtual: true, .. }) => None,
            _ => is_virtual.then_some(Self::Virtual),
        }
    }
}
