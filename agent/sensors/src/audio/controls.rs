//! What a card's switches and jacks allow. Drivers agree on their names and on nothing else.

use super::{
    Bus, Card, Cause, Control, Fault, Side,
    link::Link,
    purpose::{is_array, mentions},
};

/// Asahi's driver has the first or the second, for the daemon that watches the voice coils.
const PROTECTION: [&str; 2] = ["speaker volume unlock", "speaker protection interface"];
/// The start of the card ids of Apple Silicon and of T2 Macs.
const APPLE: &str = "Apple";
const SPEAKERS: [&str; 2] = ["speaker", "spk"];
const EARS: [&str; 3] = ["headphone", "headset", "line out"];

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Output {
    Cue,
    Tone,
}

pub(super) fn check_microphone(card: &Card, link: &mut dyn Link) -> Result<(), Fault> {
    let is_array = card.port(Side::Microphone).is_some_and(|port| is_array(&port.name));
    check(card, link, Side::Microphone, |controls| {
        is_microphone_muted(controls, is_array).then_some(Cause::Muted)
    })
}

pub(super) fn check_speaker(card: &Card, link: &mut dyn Link, output: Output) -> Result<(), Fault> {
    if card.port(Side::Speaker).is_some_and(|port| port.card_id.starts_with(APPLE)) {
        return Err(card.fault(Side::Speaker, Cause::Unprotected));
    }
    check(card, link, Side::Speaker, |controls| objection(controls, output, card.bus))
}

fn check(
    card: &Card,
    link: &mut dyn Link,
    side: Side,
    objection: impl FnOnce(&[Control]) -> Option<Cause>,
) -> Result<(), Fault> {
    let state = link.state(side).map_err(|cause| card.fault(side, cause))?;
    let cause = objection(&state.controls).or((!state.is_free).then_some(Cause::Busy));
    cause.map_or(Ok(()), |cause| Err(card.fault(side, cause)))
}

/// The switch that the desktop's mute key turns, or failing that all of them.
fn is_microphone_muted(controls: &[Control], is_array: bool) -> bool {
    let switches = || controls.iter().filter(|control| control.name.ends_with("Capture Switch"));
    let own = switches().find(|switch| match is_array {
        true => mentions(&switch.name, &["dmic"]),
        false => switch.name == "Capture Switch",
    });
    own.map_or_else(|| are_all_off(switches()), |switch| !switch.is_on)
}

fn objection(controls: &[Control], output: Output, bus: Bus) -> Option<Cause> {
    let named = |words: &'static [&str]| controls.iter().filter(|control| mentions(&control.name, words));
    let speakers = || named(&SPEAKERS).filter(|control| !mentions(&control.name, &["pc speaker"]));
    match () {
        () if named(&PROTECTION).next().is_some() => Some(Cause::Unprotected),
        () if output == Output::Tone && has_headphones(controls) => Some(Cause::Headphones),
        () if are_all_off(named(&["master playback switch"])) => Some(Cause::Muted),
        () if output == Output::Cue => None,
        () if bus != Bus::Virtual && speakers().next().is_none() => Some(Cause::NoSpeaker),
        () => {
            are_all_off(speakers().filter(|control| control.name.ends_with("Switch"))).then_some(Cause::Muted)
        }
    }
}

/// A phantom jack cannot sense a plug, and always reads as on. That counts only where it is for headphones.
pub(super) fn has_headphones(controls: &[Control]) -> bool {
    let mut jacks = controls.iter().filter(|control| control.is_on && control.name.ends_with(" Jack"));
    jacks.any(|jack| match jack.name.contains("Phantom") {
        true => jack.name.ends_with("Headphone Phantom Jack"),
        false => mentions(&jack.name, &EARS),
    })
}

/// False if there are none.
fn are_all_off<'a>(switches: impl Iterator<Item = &'a Control>) -> bool {
    switches.map(|switch| !switch.is_on).reduce(|one, other| one && other).unwrap_or(false)
}

#[cfg(test)]
mod tests {
    use super::*;

    /// A name that starts with `!` is off.
    fn controls(names: &str) -> Vec<Control> {
        let control = |name: &str| Control { name: name.replace('!', ""), is_on: !name.starts_with('!') };
        names.split(", ").map(control).collect()
    }

    #[test]
    fn a_microphone_is_muted_by_its_own_switch_and_not_by_its_neighbours() {
        for (names, is_array, is_muted) in [
            ("!Capture Switch, Capture Switch", false, true),
            ("Capture Switch, !Capture Switch, !Dmic0 Capture Switch", false, false),
            ("!Capture Switch, Dmic0 Capture Switch", true, false),
            ("Capture Switch, !Dmic0 Capture Switch, Dmic1 2nd Capture Switch", true, true),
            ("!Mic Capture Switch, Mic Playback Switch", false, true),
            ("!Master Playback Switch", true, false),
        ] {
            assert_eq!(is_microphone_muted(&controls(names), is_array), is_muted, "{names}");
        }
    }

    #[test]
    fn the_tone_needs_a_speaker_that_is_known_to_be_the_only_way_out() {
        for (names, expected) in [
            ("Speaker Phantom Jack, !Headphone Jack, Headset Mic Phantom Jack, Mic Jack", None),
            ("Speaker Playback Switch, !Bass Speaker Playback Switch, HDMI/DP,pcm=3 Jack", None),
            ("Speaker Switch, Headphone Jack Switch, !Headphone Jack", None),
            ("!Speaker Playback Switch, Headphone Jack", Some(Cause::Headphones)),
            ("Speaker Phantom Jack, Headphone Mic Jack", Some(Cause::Headphones)),
            ("Speaker Phantom Jack, Dock Line Out Jack", Some(Cause::Headphones)),
            ("Speaker Phantom Jack, Front Headphone Phantom Jack", Some(Cause::Headphones)),
            ("!Master Playback Switch, Speaker Playback Switch", Some(Cause::Muted)),
            ("Master Playback Switch, !Speaker Playback Switch", Some(Cause::Muted)),
            ("Line Out Phantom Jack, PC Speaker Playback Switch", Some(Cause::NoSpeaker)),
            ("Speaker Switch, Speaker Volume Unlock", Some(Cause::Unprotected)),
        ] {
            assert_eq!(objection(&controls(names), Output::Tone, Bus::Internal), expected, "{names}");
        }
    }
}
