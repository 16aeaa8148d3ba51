//! A user's pattern as the store keeps it: the takes themselves, so that a better matcher needs no new enrolment.

use serde::{Deserialize, Serialize};
use tacit_factors::pattern::{Matcher, Stroke, Template};
use tacit_protocol::Error;
use tacit_sensors::touch::Device;

use crate::agent::unavailable;

/// On each device. The matchers use the newest ten; the oldest make way past this.
const MAX_TAKES: usize = 30;
const MAX_DEVICES: usize = 16;

/// The layout of these types is part of the store's format.
#[derive(Default, PartialEq, Serialize, Deserialize)]
pub struct Patterns {
    pub devices: Vec<Takes>,
}

/// A hand moves differently on each device, so each has its own takes of the one pattern.
#[derive(PartialEq, Serialize, Deserialize)]
pub struct Takes {
    pub device_id: String,
    pub device_name: String,
    pub strokes: Vec<Stroke>,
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

    pub fn all_takes(&self) -> Vec<Stroke> {
        self.devices.iter().flat_map(|takes| &takes.strokes).cloned().collect()
    }

    pub fn template(&self, device_id: &str, matcher: Matcher) -> Result<Template, Error> {
        let takes = self.on(device_id).map_or(&[][..], |takes| &takes.strokes);
        Template::derive(takes, matcher)
            .map_err(|error| unavailable(format!("The enrolment cannot be used: {error}. Enrol again.")))
    }

    pub fn add(&mut self, device: &Device, strokes: Vec<Stroke>) -> Result<(), Error> {
        let index = self.devices.iter().position(|takes| takes.device_id == device.id).unwrap_or_else(|| {
            self.devices.push(Takes {
                device_id: device.id.clone(),
                device_name: device.name.clone(),
                strokes: Vec::new(),
            });
            self.devices.len() - 1
        });
        let takes = &mut self.devices[index].strokes;
        takes.extend(strokes);
        takes.drain(..takes.len().saturating_sub(MAX_TAKES));
        if self.devices.len() > MAX_DEVICES {
            return Err(Error::Invalid(format!(
                "A pattern can be on at most {MAX_DEVICES} devices. Remove one first."
            )));
        }
        Ok(())
    }
}
