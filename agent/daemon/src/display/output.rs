//! Chooses the display to draw on.

use std::{
    fs::File,
    io,
    os::fd::{AsFd, BorrowedFd},
    path::{Path, PathBuf},
};

use drm::control::{
    Device as _, Mode, ModeTypeFlags,
    connector::{self, Interface, State},
    crtc,
};
use tacit_screen::wire::Panel;
use tacit_sensors::touch::Device;

use super::SEAT;

const INTERNAL: [Interface; 4] =
    [Interface::EmbeddedDisplayPort, Interface::LVDS, Interface::DSI, Interface::DPI];
/// The values of the connector's "panel orientation", by the clockwise turns that make the panel upright.
const ORIENTATIONS: [&str; 4] = ["Normal", "Left Side Up", "Upside Down", "Right Side Up"];

/// What the device that will be drawn on says of its display.
#[derive(Default)]
pub struct Wish {
    name: Option<String>,
    built_in: Option<bool>,
    quarter_turns: Option<u8>,
}

pub(super) struct Output {
    pub(super) card: PathBuf,
    pub(super) connector: connector::Handle,
    pub(super) crtc: crtc::Handle,
    pub(super) mode: Mode,
    pub(super) panel: Panel,
    name: String,
    internal: bool,
    lit: bool,
}

pub(super) struct Card(File);

impl Wish {
    pub fn of(device: &Device) -> Self {
        let on_display = device.kind.is_direct();
        Self {
            name: device.output.clone(),
            built_in: on_display.then_some(device.built_in),
            quarter_turns: device.quarter_turns.filter(|_| on_display),
        }
    }

    /// Higher is better.
    fn rank(&self, name: &str, internal: bool, lit: bool) -> [bool; 4] {
        [self.name.as_deref() == Some(name), self.built_in == Some(internal), lit, internal]
    }
}

impl Output {
    pub(super) fn choose(wish: &Wish) -> io::Result<Self> {
        let mut enumerator = udev::Enumerator::new()?;
        enumerator.match_subsystem("drm")?;
        enumerator.match_sysname("card*")?;
        let cards = enumerator
            .scan_devices()?
            .filter(|card| card.property_value("ID_SEAT").is_none_or(|seat| seat == SEAT));
        // A card that only renders has no connectors to list.
        let outputs = cards.filter_map(|card| Self::all_on(card.devnode()?).ok()).flatten();
        let best = outputs
            .min_by_key(|output| std::cmp::Reverse(wish.rank(&output.name, output.internal, output.lit)));
        let mut best = best.ok_or_else(|| io::Error::other("no display is connected"))?;
        best.panel.quarter_turns = wish.quarter_turns.unwrap_or(best.panel.quarter_turns);
        Ok(best)
    }

    fn all_on(path: &Path) -> io::Result<Vec<Self>> {
        let card = Card::open(path)?;
        let resources = card.resource_handles()?;
        let describe = |&handle| {
            let connector = card
                .get_connector(handle, false)
                .ok()
                .filter(|connector| connector.state() != State::Disconnected)?;
            let current =
                connector.current_encoder().and_then(|encoder| card.get_encoder(encoder).ok()?.crtc());
            let possible = |&encoder| {
                resources.filter_crtcs(card.get_encoder(encoder).ok()?.possible_crtcs()).first().copied()
            };
            // Keeping the mode that is set spares the monitor a second of darkness.
            let lit = current.and_then(|crtc| card.get_crtc(crtc).ok()?.mode());
            let preferred = connector
                .modes()
                .iter()
                .min_by_key(|mode| !mode.mode_type().contains(ModeTypeFlags::PREFERRED));
            let mode = lit.or(preferred.copied())?;
            Some(Self {
                card: path.to_owned(),
                connector: handle,
                crtc: current.or_else(|| connector.encoders().iter().find_map(possible))?,
                mode,
                panel: Panel {
                    width: mode.size().0.into(),
                    height: mode.size().1.into(),
                    quarter_turns: card.orientation(handle).unwrap_or(0),
                },
                name: connector.to_string(),
                internal: INTERNAL.contains(&connector.interface()),
                lit: lit.is_some(),
            })
        };
        Ok(resources.connectors().iter().filter_map(describe).collect())
    }
}

impl Card {
    pub(super) fn open(path: &Path) -> io::Result<Self> {
        File::options().read(true).write(true).open(path).map(Self)
    }

    fn orientation(&self, connector: connector::Handle) -> Option<u8> {
        self.get_properties(connector).ok()?.iter().find_map(|(&property, &value)| {
            let property = self
                .get_property(property)
                .ok()
                .filter(|property| property.name() == c"panel orientation")?;
            let name = property.value_type().convert_value(value).as_enum()?.name().to_str().ok()?;
            ORIENTATIONS.iter().position(|&known| known == name).map(|turns| turns as u8)
        })
    }
}

impl AsFd for Card {
    fn as_fd(&self) -> BorrowedFd<'_> {
        self.0.as_fd()
    }
}

impl drm::Device for Card {}
impl drm::control::Device for Card {}

#[cfg(test)]
mod tests {
    use super::*;

    /// Name, whether it is internal, and whether it is lit.
    fn chosen(wish: &Wish, outputs: [(&'static str, bool, bool); 3]) -> &'static str {
        outputs
            .into_iter()
            .min_by_key(|&(name, internal, lit)| std::cmp::Reverse(wish.rank(name, internal, lit)))
            .unwrap()
            .0
    }

    #[test]
    fn a_touchscreen_gets_its_own_display_and_a_touchpad_one_that_is_lit() {
        let desk = |panel_lit| [("DP-1", false, true), ("eDP-1", true, panel_lit), ("DP-2", false, true)];
        let touchscreen = |built_in| Wish { built_in: Some(built_in), ..Wish::default() };
        assert_eq!(chosen(&touchscreen(true), desk(false)), "eDP-1");
        assert_eq!(chosen(&touchscreen(false), desk(true)), "DP-1");
        assert_eq!(chosen(&Wish { name: Some("DP-2".to_owned()), ..touchscreen(true) }, desk(true)), "DP-2");
        assert_eq!(chosen(&Wish::default(), desk(true)), "eDP-1");
        assert_eq!(chosen(&Wish::default(), desk(false)), "DP-1");
    }
}
