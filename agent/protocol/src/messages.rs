use serde::{Deserialize, Serialize};
use zbus::{DBusError, DeserializeDict, SerializeDict, Type};

/// What PAM says of an authentication. The agent takes these as hints, which can only count against the caller.
#[derive(Clone, Debug, Default, SerializeDict, DeserializeDict, Type)]
#[zbus(signature = "a{sv}")]
pub struct Request {
    pub user: String,
    pub service: String,
    pub second_factor: Option<bool>,
    pub remote_host: Option<String>,
    pub remote_user: Option<String>,
    pub tty: Option<String>,
    /// Seconds until the caller gives up.
    pub timeout: Option<u32>,
}

/// Never a score.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, Type)]
pub struct Answer {
    pub outcome: Outcome,
    /// One line for the person, or empty.
    pub message: String,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, Type)]
#[serde(rename_all = "kebab-case")]
#[zbus(signature = "s")]
pub enum Outcome {
    /// An attempt could start now.
    Ready,
    Granted,
    /// The policy asks no second factor of this request. It is never the answer to another kind.
    Waived,
    /// Every stroke of a verification passed. It lets nobody in.
    Verified,
    /// The stroke was judged, or the seat was asked twice at once.
    Refused,
    /// Locked out, or a password is due.
    Off,
    /// This user does not use Tacit, as far as this caller may know.
    NotEnrolled,
    /// Nothing was judged. An outcome from a newer agent reads as this.
    #[serde(other)]
    Unavailable,
}

impl Outcome {
    /// As the bus carries it.
    pub fn name(self) -> &'static str {
        match self {
            Self::Ready => "ready",
            Self::Granted => "granted",
            Self::Waived => "waived",
            Self::Verified => "verified",
            Self::Refused => "refused",
            Self::Off => "off",
            Self::NotEnrolled => "not-enrolled",
            Self::Unavailable => "unavailable",
        }
    }
}

/// Sent to the caller alone while its call is under way.
#[derive(Clone, Debug, Serialize, Deserialize, Type)]
pub struct Prompt {
    pub text: String,
    /// The takes kept and the takes wanted. Both are 0 outside an enrolment.
    pub done: u32,
    pub wanted: u32,
}

/// Who enrols or verifies, and where.
#[derive(Clone, Default, SerializeDict, DeserializeDict, Type)]
#[zbus(signature = "a{sv}")]
pub struct Sitting {
    pub user: String,
    pub seat: Option<String>,
    /// A device's id or name.
    pub device: Option<String>,
    /// Do without the screen.
    pub gridless: Option<bool>,
    /// From root only: these stand in for the device.
    pub strokes: Option<Vec<WireStroke>>,
    /// From root only: these stand in for the Cyton.
    pub signals: Option<Vec<WireSignal>>,
    /// From root only: these stand in for the microphone.
    pub sounds: Option<Vec<WireSound>>,
    /// What the voice is enrolled with.
    pub syllable: Option<String>,
    /// Whether the user agrees to the inaudible tone. Without it, what they said before stands.
    pub tone: Option<bool>,
    /// Whether someone is watching the levels, and should be given time to.
    pub watched: Option<bool>,
}

/// A sensor's level, sent to the caller alone several times a second while it enrols.
#[derive(Clone, Debug, Serialize, Deserialize, Type)]
pub struct Level {
    /// How full a bar should be, from 0 to 1.
    pub share: f64,
    pub text: String,
}

/// One take of `Record`, sent to its caller alone.
#[derive(Default, SerializeDict, DeserializeDict, Type)]
#[zbus(signature = "a{sv}")]
pub struct Recorded {
    pub stroke: WireStroke,
    pub signal: Option<WireSignal>,
    /// The signal's samples at touch-down and at the lift.
    pub signal_stroke: Option<(u32, u32)>,
    pub sound: Option<WireSound>,
    /// Under the tone: whether its echo showed lips, and what it measured.
    pub live: Option<bool>,
    pub echo: Option<String>,
}

pub fn wire_sample(sample: [f32; 4]) -> (f64, f64, f64, f64) {
    sample.map(f64::from).into()
}

/// Samples of time in ms, x, y and pressure.
pub type WireStroke = Vec<(f64, f64, f64, f64)>;
/// The rate in Hz, the channels' numbers, and microvolts for each channel, sample after sample.
pub type WireSignal = (u32, Vec<u8>, Vec<f64>);
/// The rate in Hz, and samples of one channel, where 1 is full scale.
pub type WireSound = (u32, Vec<f64>);

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, Type)]
#[serde(rename_all = "kebab-case")]
#[zbus(signature = "s")]
pub enum EnrollMode {
    /// Fails if the factor is enrolled.
    New,
    /// More takes of the same secret, on this device or another.
    Add,
    /// A new secret. The old one stays until the new one is complete.
    Replace,
}

/// Each holds a sentence for the person.
#[derive(Debug, DBusError)]
#[zbus(prefix = "org.tacit.Error")]
pub enum Error {
    /// The caller may not do this.
    Denied(String),
    /// It cannot be done now, or on this machine.
    Unavailable(String),
    /// The request makes no sense as given.
    Invalid(String),
    /// The person's takes were not good enough.
    Refused(String),
    /// The person said no.
    Cancelled(String),
    #[zbus(error)]
    Bus(zbus::Error),
}
