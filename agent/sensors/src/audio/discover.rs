//! Finds cards through udev and `/proc`, without opening them.

use std::{ffi::OsStr, fs, io, path::PathBuf};

use super::{
    Bus, Card,
    card::{Port, Source},
    purpose::{self, Listed},
};
use crate::touch::{DEFAULT_SEAT, plain};

/// Parts of the paths of cards whose sound a program supplies: ALSA's own test drivers, and USB without a wire.
const VIRTUAL_PATHS: [&str; 7] =
    ["/devices/virtual/", "/snd_aloop.", "/snd_dummy.", "/pcmtest", "/vhci_hcd", "/dummy_hcd", "/gadget"];

/// Every microphone, on any seat, virtual ones included. The likeliest to be the machine's own comes first.
pub fn discover() -> io::Result<Vec<Card>> {
    let list = match fs::read("/proc/asound/pcm") {
        Err(error) if error.kind() == io::ErrorKind::NotFound => return Ok(Vec::new()),
        list => list?,
    };
    let mut enumerator = udev::Enumerator::new()?;
    enumerator.match_subsystem("sound")?;
    enumerator.match_sysname("card*")?;
    let boards: Vec<_> = enumerator.scan_devices()?.filter_map(|node| Board::describe(&node)).collect();
    Ok(pair(&boards, &purpose::parse(&String::from_utf8_lossy(&list))))
}

/// Whether the port's card number and id still mean the card that was found. Both are reused once it goes.
pub(super) fn is_present(port: &Port) -> bool {
    fs::read_to_string(port.syspath.join("id")).is_ok_and(|id| id.trim_end() == port.card_id)
}

/// What ALSA calls a card.
struct Board {
    number: u32,
    id: String,
    name: String,
    syspath: PathBuf,
    /// Where it is attached, and for USB what it claims to be.
    place: String,
    seat: String,
    bus: Bus,
}

impl Board {
    fn describe(node: &udev::Device) -> Option<Self> {
        let property = |name| node.property_value(name).map(plain);
        let id = node.attribute_value("id")?.to_str()?;
        // It goes into a name that alsa-lib parses.
        if !id.bytes().all(|byte| byte.is_ascii_alphanumeric() || b"_-".contains(&byte)) {
            return None;
        }
        let devpath = plain(node.devpath());
        let usb = node.parent_with_subsystem_devtype("usb", "usb_device").ok()?;
        let claim = |name| usb.as_ref().and_then(|usb| usb.attribute_value(name)).map(plain);
        let bus = match usb {
            _ if VIRTUAL_PATHS.iter().any(|part| devpath.contains(part)) => Bus::Virtual,
            Some(_) => Bus::Usb,
            None => Bus::Internal,
        };
        // udev's path leaves out bus numbers, which follow the order of probing.
        let path = property("ID_PATH").or_else(|| Some(devpath.rsplit_once("/sound/")?.0.to_owned()))?;
        Some(Self {
            number: node.sysname().to_str()?.strip_prefix("card")?.parse().ok()?,
            id: id.to_owned(),
            name: claim("product").unwrap_or_else(|| id.to_owned()),
            syspath: node.syspath().to_owned(),
            place: [Some(path), claim("idVendor"), claim("idProduct")]
                .into_iter()
                .flatten()
                .collect::<Vec<_>>()
                .join(":"),
            seat: property("ID_SEAT").unwrap_or_else(|| DEFAULT_SEAT.to_owned()),
            bus,
        })
    }

    fn port(&self, pcm: &Listed) -> Port {
        Port {
            card_id: self.id.clone(),
            card_name: self.name.clone(),
            card_number: self.number,
            syspath: self.syspath.clone(),
            device: pcm.device,
            name: plain(OsStr::new(pcm.name)),
        }
    }

    fn identity(&self, device: u32) -> String {
        if self.bus == Bus::Virtual {
            return format!("virtual:{}:{device}", self.id);
        }
        // Twins become "Generic" and "Generic_1" in whichever order they wake.
        let twin = self.id.rsplit_once('_').filter(|(_, count)| u8::from_str_radix(count, 16).is_ok());
        format!("{}:{device}:{}", twin.map_or(self.id.as_str(), |(stem, _)| stem), self.place)
    }
}

fn pair(boards: &[Board], list: &[Listed]) -> Vec<Card> {
    let speaker_of = |board: &Board| Some(board.port(purpose::speaker(list, board.number)?));
    let card = |pcm: &Listed| {
        let board = boards.iter().find(|board| board.number == pcm.card)?;
        // AMD's microphones are a card of their own. A USB output may be a headset, and nothing tells.
        let built_in = boards.iter().filter(|other| other.bus == Bus::Internal && other.seat == board.seat);
        let speaker = match board.bus {
            Bus::Virtual => pcm.plays.then(|| board.port(pcm)),
            Bus::Internal => [board].into_iter().chain(built_in).find_map(speaker_of),
            Bus::Usb | Bus::Socket => built_in.into_iter().find_map(speaker_of),
        };
        let microphone = board.port(pcm);
        let card = Card {
            id: board.identity(pcm.device),
            name: format!("{} {}", board.name, microphone.name),
            seat: board.seat.clone(),
            bus: board.bus,
            source: Source::Kernel { microphone, speaker },
        };
        Some(((board.bus, !purpose::is_array(pcm.name)), card))
    };
    let mut cards: Vec<_> = list.iter().filter(|pcm| pcm.is_microphone()).filter_map(card).collect();
    cards.sort_by_key(|(rank, _)| *rank);
    cards.into_iter().map(|(_, card)| card).collect()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::audio::Side;

    const LIST: &str = "\
00-00: Loopback PCM : Loopback PCM : playback 8 : capture 8
00-01: Loopback PCM : Loopback PCM : playback 8 : capture 8
01-00: USB Audio : USB Audio : playback 1 : capture 1
02-03: HDMI 0 : HDMI 0 : playback 1
03-00: ALC257 Analog : ALC257 Analog : playback 1 : capture 1
04-00: DMIC capture dmic-hifi-0 :  : capture 1
";

    /// Each card's identity, and its speaker's card and device.
    fn paired(boards: &[(&str, Bus)]) -> Vec<(String, Option<(u32, u32)>)> {
        let board = |(number, &(id, bus)): (u32, &(&str, Bus))| Board {
            number,
            id: id.to_owned(),
            name: id.to_owned(),
            syspath: PathBuf::new(),
            place: format!("slot{number}"),
            seat: DEFAULT_SEAT.to_owned(),
            bus,
        };
        let speaker = |card: &Card| card.port(Side::Speaker).map(|port| (port.card_number, port.device));
        let cards = pair(&(0..).zip(boards).map(board).collect::<Vec<_>>(), &purpose::parse(LIST));
        cards.iter().map(|card| (card.id.clone(), speaker(card))).collect()
    }

    const LAPTOP: [(&str, Bus); 5] = [
        ("Loopback", Bus::Virtual),
        ("Headset", Bus::Usb),
        ("Generic", Bus::Internal),
        ("Generic_1", Bus::Internal),
        ("acp6x", Bus::Internal),
    ];

    #[test]
    fn the_built_in_array_comes_first_and_every_real_microphone_gets_the_built_in_speaker() {
        let expected = [
            ("acp6x:0:slot4", (3, 0)),
            ("Generic:0:slot3", (3, 0)),
            ("Headset:0:slot1", (3, 0)),
            ("virtual:Loopback:0", (0, 0)),
            ("virtual:Loopback:1", (0, 1)),
        ];
        assert_eq!(paired(&LAPTOP), expected.map(|(id, speaker)| (id.to_owned(), Some(speaker))));
    }

    #[test]
    fn a_headset_beside_a_display_and_a_loopback_has_no_speaker() {
        assert_eq!(paired(&LAPTOP[..3])[0], ("Headset:0:slot1".to_owned(), None));
    }
}
