//! Which of a card's PCM devices are microphones and speakers. Only their names say.

/// A line of `/proc/asound/pcm`.
#[derive(Debug, PartialEq, Eq)]
pub(super) struct Listed<'a> {
    pub(super) card: u32,
    pub(super) device: u32,
    pub(super) name: &'a str,
    pub(super) plays: bool,
    records: bool,
}

/// Links to other equipment, and an amplifier's report of what it plays.
const NOT_ACOUSTIC: [&str; 10] = [
    "hdmi",
    "displayport",
    "hda digital",
    "iec958",
    "spdif",
    "bluetooth",
    "modem",
    "echo",
    "feedback",
    "smartamp",
];
/// A second path to the same microphone, at a low rate or through another converter.
const SECOND_INPUTS: [&str; 2] = ["16k", "alt analog"];
const OTHER_OUTPUTS: [&str; 5] = ["deep", "jack", "headphone", "headset", "alt analog"];

pub(super) fn parse(list: &str) -> Vec<Listed<'_>> {
    list.lines().filter_map(Listed::parse).collect()
}

impl<'a> Listed<'a> {
    fn parse(line: &'a str) -> Option<Self> {
        let (numbers, rest) = line.split_once(": ")?;
        let (card, device) = numbers.split_once('-')?;
        let has = |stream| rest.split(" : ").skip(2).any(|field| field.starts_with(stream));
        Some(Self {
            card: card.parse().ok()?,
            device: device.parse().ok()?,
            name: rest.split(" : ").next()?.trim_end_matches(" (*)"),
            plays: has("playback"),
            records: has("capture"),
        })
    }

    fn is_acoustic(&self) -> bool {
        // An HDA codec calls its S/PDIF device "ALC892 Digital".
        !mentions(self.name, &NOT_ACOUSTIC) && !self.name.ends_with(" Digital")
    }

    pub(super) fn is_microphone(&self) -> bool {
        self.records && self.is_acoustic() && !mentions(self.name, &SECOND_INPUTS)
    }
}

/// Where a laptop has such a device, its analogue input is only the headset's socket.
pub(super) fn is_array(name: &str) -> bool {
    mentions(name, &["dmic", "pdm", "microphone"])
}

/// The device of this card that most likely reaches a speaker. The controls have the last word.
pub(super) fn speaker<'a>(list: &'a [Listed<'a>], card: u32) -> Option<&'a Listed<'a>> {
    let outputs = list.iter().filter(|pcm| pcm.card == card && pcm.plays && pcm.is_acoustic());
    outputs
        .filter(|pcm| !mentions(pcm.name, &OTHER_OUTPUTS))
        .min_by_key(|pcm| (!mentions(pcm.name, &["speaker"]), pcm.device))
}

/// The words are in lower case.
pub(super) fn mentions(name: &str, words: &[&str]) -> bool {
    let name = name.to_ascii_lowercase();
    words.iter().any(|word| name.contains(word))
}

#[cfg(test)]
mod tests {
    use super::*;

    /// A graphics card, Intel's DSP, SoundWire, plain HDA, AMD's microphones and a loopback.
    const LIST: &str = "\
00-03: HDMI 0 : HDMI 0 : playback 1
01-00: HDA Analog (*) :  : playback 1 : capture 1
01-01: HDA Digital (*) :  : playback 1 : capture 1
01-03: HDMI1 (*) :  : playback 1
01-06: DMIC (*) :  : capture 1
01-07: DMIC16kHz (*) :  : capture 1
01-31: HDA Analog Deep Buffer (*) :  : playback 1
02-00: Jack Out (*) :  : playback 1
02-02: Speaker (*) :  : playback 1
02-03: Amp feedback (*) :  : capture 1
02-04: Microphone (*) :  : capture 1
03-00: ALC892 Analog : ALC892 Analog : playback 1 : capture 1
03-01: ALC892 Digital : ALC892 Digital : playback 1
03-02: ALC892 Alt Analog : ALC892 Alt Analog : capture 1
04-00: DMIC capture dmic-hifi-0 :  : capture 1
05-00: Loopback PCM : Loopback PCM : playback 8 : capture 8
not a device
";

    #[test]
    fn only_inputs_that_hear_the_room_are_microphones() {
        let microphones: Vec<_> = (parse(LIST).iter().filter(|pcm| pcm.is_microphone()))
            .map(|pcm| (pcm.card, pcm.device, is_array(pcm.name)))
            .collect();
        let expected =
            [(1, 0, false), (1, 6, true), (2, 4, true), (3, 0, false), (4, 0, true), (5, 0, false)];
        assert_eq!(microphones, expected);
    }

    #[test]
    fn a_display_or_a_headphone_socket_is_never_the_speaker() {
        let list = parse(LIST);
        let devices: Vec<_> = (0..6).map(|card| speaker(&list, card).map(|pcm| pcm.device)).collect();
        assert_eq!(devices, [None, Some(0), Some(2), Some(0), None, Some(0)]);
    }
}
