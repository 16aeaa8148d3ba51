//! A user's pattern as the store keeps it: the takes themselves, so that a better matcher needs no new enrolment.

use serde::{Deserialize, Serialize};
use tacit_factors::pattern::{Dots, Drawn, Matcher, Stroke, Template};
use tacit_protocol::Error;
use tacit_sensors::touch::Device;

use crate::{
    agent::unavailable,
    devices::{self, Found},
};

/// Of each kind, on each device. The matchers use the newest ten; the oldest make way past this.
const MAX_TAKES: usize = 30;
const MAX_DEVICES: usize = 16;

/// The layout of these types is part of the store's format.
#[derive(Default, PartialEq, Serialize, Deserialize)]
pub struct Patterns {
    /// Known once the pattern has been drawn on the grid.
    pub dots: Option<Dots>,
    pub devices: Vec<Takes>,
}

/// A hand moves differently on each device, so each has its own takes of the one pattern.
#[derive(PartialEq, Serialize, Deserialize)]
pub struct Takes {
    pub device_id: String,
    pub device_name: String,
    pub on_grid: Vec<Stroke>,
    pub gridless: Vec<Stroke>,
}

/// What one enrolment has collected.
pub struct Taken {
    pub device: Device,
    pub dots: Option<Dots>,
    pub on_grid: Vec<Stroke>,
    pub gridless: Vec<Stroke>,
}

impl Patterns {
    pub fn on(&self, device_id: &str) -> Option<&Takes> {
        self.devices.iter().find(|takes| takes.device_id == device_id)
    }

    /// The device with this id or name, which may be left out where only one is enrolled.
    pub fn only(&self, named: Option<&str>) -> Result<&Takes, Error> {
        let mut found = self
            .devices
            .iter()
            .filter(|takes| named.is_none_or(|named| named == takes.device_id || named == takes.device_name));
        found.next().filter(|_| found.next().is_none()).ok_or_else(|| {
            let ids: Vec<_> = self.devices.iter().map(|takes| format!("{:?}", takes.device_id)).collect();
            Error::Invalid(format!(
                "Say which enrolled device, with --device and one of: {}.",
                ids.join(", ")
            ))
        })
    }

    /// The usable ones that the pattern is enrolled on.
    pub fn devices_among(&self, found: Vec<Found>, seat: &str) -> Result<Vec<Device>, Error> {
        let absent = "The device that you enrolled your pattern on is not connected.";
        devices::usable(found, seat, |device| self.on(&device.id).is_some(), absent)
    }

    pub fn all_takes(&self) -> Vec<Stroke> {
        self.devices.iter().flat_map(|takes| takes.on_grid.iter().chain(&takes.gridless)).cloned().collect()
    }

    /// Takes that were drawn as `drawn` was, with or without the grid, go last and so count most.
    pub fn takes_for(&self, device_id: &str, drawn: &Drawn) -> Vec<Stroke> {
        let mut kinds = self.on(device_id).map_or([&[][..]; 2], |takes| [&takes.on_grid, &takes.gridless]);
        kinds.rotate_left(drawn.dots.is_some().into());
        kinds.concat()
    }

    pub fn template(&self, device_id: &str, drawn: &Drawn, matcher: Matcher) -> Result<Template, Error> {
        let template = Template::derive(&self.takes_for(device_id, drawn), matcher);
        let template = template.map(|template| template.with_dots(self.dots.clone()));
        template.map_err(|error| unavailable(format!("The enrolment cannot be used: {error}. Enrol again.")))
    }

    pub fn add(&mut self, Taken { device, dots, on_grid, gridless }: Taken) -> Result<(), Error> {
        let index = self.devices.iter().position(|takes| takes.device_id == device.id).unwrap_or_else(|| {
            self.devices.push(Takes {
                device_id: device.id,
                device_name: device.name,
                on_grid: Vec::new(),
                gridless: Vec::new(),
            });
            self.devices.len() - 1
        });
        let takes = &mut self.devices[index];
        for (kept, new) in [(&mut takes.on_grid, on_grid), (&mut takes.gridless, gridless)] {
            kept.extend(new);
            kept.drain(..kept.len().saturating_sub(MAX_TAKES));
        }
        self.dots = self.dots.take().or(dots);
        if self.devices.len() > MAX_DEVICES {
            return Err(Error::Invalid(format!(
                "A pattern can be on at most {MAX_DEVICES} devices. Remove one first."
            )));
        }
        Ok(())
    }
}
