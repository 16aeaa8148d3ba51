use tacit_sensors::audio::{Control, Side, State};

/// When a flaw that comes in mid-recording does: the tone has begun, and the prompt has not come.
pub(super) const STRIKES_S: f32 = 1.0;

/// What can be wrong or odd about the card on the socket.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Flaw {
    Busy(Side),
    /// By its mixer switch.
    Muted(Side),
    /// The microphone gives zeros, and no control says why.
    NoSignal,
    Headphones,
    /// Plugged in while the tone plays.
    LateHeadphones,
    /// The speakers rely on software, as Apple Silicon's do.
    Unprotected,
    /// The speaker gives out far below the tone.
    Dull,
    Overrun,
    Vanishes,
    /// It stays open, and gives no more sound.
    Stalls,
    /// Four channels, of which the first two have no microphone and rest far from zero.
    DeadChannels,
    /// It runs at this rate alone.
    Rate(u32),
}

/// The controls of an ordinary HDA laptop, `time_s` into a recording.
pub(super) fn state(flaw: Option<Flaw>, side: Side, time_s: f32) -> State {
    let has = |this| flaw == Some(this);
    let controls = [
        ("Capture Switch", !has(Flaw::Muted(Side::Microphone))),
        ("Master Playback Switch", !has(Flaw::Muted(Side::Speaker))),
        ("Speaker Phantom Jack", true),
        ("Headphone Jack", has(Flaw::Headphones) || has(Flaw::LateHeadphones) && time_s >= STRIKES_S),
    ];
    let controls =
        controls.into_iter().chain(has(Flaw::Unprotected).then_some(("Speaker Volume Unlock", true)));
    State {
        is_free: !has(Flaw::Busy(side)),
        controls: controls.map(|(name, is_on)| Control { name: name.to_owned(), is_on }).collect(),
    }
}
