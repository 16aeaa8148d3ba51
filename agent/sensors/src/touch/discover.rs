//! Finds devices through udev without opening them: closing an event node takes the kernel tens of milliseconds.

use std::{ffi::OsStr, io};

use evdev::BusType;

use super::{Device, Kind, Source, Transform};

pub(crate) const DEFAULT_SEAT: &str = "seat0";
/// Buses that never leave the case. SPI and RMI are 0x1c and 0x1d in the kernel's `input.h`.
const INNER_BUSES: [BusType; 5] =
    [BusType::BUS_I8042, BusType::BUS_I2C, BusType::BUS_HOST, BusType(0x1c), BusType(0x1d)];

/// Every device that can draw, on any seat, virtual ones included.
pub fn discover() -> io::Result<Vec<Device>> {
    let mut enumerator = udev::Enumerator::new()?;
    enumerator.match_subsystem("input")?;
    enumerator.match_sysname("event*")?;
    let mut devices: Vec<_> = enumerator.scan_devices()?.filter_map(|node| describe(&node)).collect();
    devices.sort_by(|one, other| (one.kind, &one.id).cmp(&(other.kind, &other.id)));
    Ok(devices)
}

/// What is behind an open event node now. Event numbers are reused as soon as a device goes.
pub(super) fn identify(device_number: libc::dev_t) -> io::Result<Option<Device>> {
    Ok(describe(&udev::Device::from_devnum(udev::DeviceType::Character, device_number)?))
}

fn describe(node: &udev::Device) -> Option<Device> {
    let property = |name| node.property_value(name).and_then(OsStr::to_str);
    let flag = |name| property(name).is_some_and(|value| value != "0");
    let kind = match () {
        () if flag("LIBINPUT_IGNORE_DEVICE") || flag("ID_INPUT_TABLET_PAD") => return None,
        () if flag("ID_INPUT_TOUCHSCREEN") => Kind::Touchscreen,
        () if flag("ID_INPUT_TOUCHPAD") => Kind::Touchpad,
        () if flag("ID_INPUT_TABLET") => Kind::Pen,
        () if flag("ID_INPUT_MOUSE") => Kind::Mouse,
        () => return None,
    };
    let input = node.parent()?;
    let attribute = |name| plain(input.attribute_value(name).unwrap_or_default());
    let (name, bus) = (attribute("name"), attribute("id/bustype"));
    let path = node.devnode()?.to_owned();
    // The origin is part of the identity, so that a virtual copy never meets a real device's takes.
    let (origin, source) = match is_virtual(node) {
        true => ("virtual:", Source::Virtual(path)),
        false => ("", Source::Hardware(path)),
    };
    let built_in = match property("ID_INPUT_TOUCHPAD_INTEGRATION").or(property("ID_INTEGRATION")) {
        Some(integration) => integration == "internal",
        None => {
            u16::from_str_radix(&bus, 16).is_ok_and(|bus| INNER_BUSES.contains(&BusType(bus)))
                || is_soldered(node)
        }
    };
    Some(Device {
        id: format!(
            "{origin}{}:{bus}:{}:{}:{name}",
            kind.name(),
            attribute("id/vendor"),
            attribute("id/product")
        ),
        name,
        kind,
        seat: property("ID_SEAT").unwrap_or(DEFAULT_SEAT).to_owned(),
        built_in,
        transform: property("LIBINPUT_CALIBRATION_MATRIX")
            .and_then(Transform::parse)
            .unwrap_or(Transform::IDENTITY),
        quarter_turns: None,
        output: property("WL_OUTPUT").map(str::to_owned),
        source,
    })
}

pub(crate) fn is_virtual(node: &udev::Device) -> bool {
    node.devpath().as_encoded_bytes().starts_with(b"/devices/virtual/")
}

fn is_soldered(node: &udev::Device) -> bool {
    let port = node.parent_with_subsystem_devtype("usb", "usb_device").ok().flatten();
    port.is_some_and(|port| port.attribute_value("removable").is_some_and(|removable| removable == "fixed"))
}

/// A device chooses its own name, which then reaches terminals and logs.
pub(crate) fn plain(text: &OsStr) -> String {
    let text = text.to_string_lossy();
    text.trim()
        .chars()
        .map(|c| if c.escape_debug().len() == 1 || c.is_ascii_graphic() { c } else { '?' })
        .collect()
}
