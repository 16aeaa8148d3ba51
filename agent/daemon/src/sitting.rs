//! Where the takes of an enrolment or a verification come from: a seat's devices, or root's files.

use std::fmt::Display;

use tacit_factors::{
    Factor,
    emg::{Layout, Signal},
    pattern::{Sample, Stroke},
    voice::Sound,
};
use tacit_protocol::{Error, Request, Sitting};
use tacit_sensors::touch::Device;

use crate::{
    accounts::Account,
    admission::seat_taken,
    agent::{Agent, unavailable},
    call::Call,
    logind::Session,
    polkit::Action,
};

/// Far more than an enrolment keeps.
const MAX_RECORDINGS: usize = 1000;

/// What polkit must allow before this sitting. Using a seat from elsewhere is for administrators.
pub fn action_for(sitting: &Sitting, account: &Account, call: &Call) -> Action {
    if sitting.seat.is_some() { Action::ManageAny } else { Action::on(account, call) }
}

/// The recordings that root has sent in place of sensors.
pub struct Sent {
    pub strokes: Vec<Stroke>,
    pub signals: Vec<Signal>,
    pub sounds: Vec<Sound>,
}

impl Sent {
    pub fn from(Sitting { strokes, signals, sounds, .. }: &Sitting, call: &Call) -> Result<Self, Error> {
        if !call.is_root() && (strokes.is_some() || signals.is_some() || sounds.is_some()) {
            return Err(Error::Denied("Only root may use recordings in place of a device.".to_owned()));
        }
        let narrow = |values: &[f64]| values.iter().map(|&value| value as f32).collect();
        let sample = |&(t_ms, x, y, pressure): &(f64, f64, f64, f64)| Sample {
            t_ms: t_ms as f32,
            x: x as f32,
            y: y as f32,
            pressure: pressure as f32,
        };
        Ok(Self {
            strokes: each(strokes, |samples| Stroke::new(samples.iter().map(sample).collect()))?,
            signals: each(signals, |(rate_hz, channels, microvolts)| {
                let layout = Layout { rate_hz: *rate_hz, channels: channels.clone() };
                Signal::new(layout, Signal::DEFAULT_FULL_SCALE_UV, narrow(microvolts))
            })?,
            sounds: each(sounds, |(rate_hz, samples)| Sound::new(*rate_hz, narrow(samples)))?,
        })
    }

    /// Those that there are recordings of.
    pub fn factors(&self) -> Vec<Factor> {
        let counts = [
            (Factor::Pattern, self.strokes.len()),
            (Factor::Emg, self.signals.len()),
            (Factor::Voice, self.sounds.len()),
        ];
        counts.into_iter().filter(|&(_, count)| count > 0).map(|(factor, _)| factor).collect()
    }
}

fn each<Wire, Recording, Flaw: Display>(
    sent: &Option<Vec<Wire>>,
    read: impl Fn(&Wire) -> Result<Recording, Flaw>,
) -> Result<Vec<Recording>, Error> {
    if sent.as_ref().is_some_and(|sent| !(1..=MAX_RECORDINGS).contains(&sent.len())) {
        return Err(Error::Invalid(format!("Give from 1 to {MAX_RECORDINGS} recordings.")));
    }
    let recordings = sent.iter().flatten().map(read).collect::<Result<_, _>>();
    recordings.map_err(|flaw| Error::Invalid(format!("Bad recording: {flaw}.")))
}

/// Whether `device` is the one that the sitting names, if it names one.
pub fn is_named(sitting: &Sitting, device: &Device) -> bool {
    sitting.device.as_ref().is_none_or(|named| [&device.id, &device.name].contains(&named))
}

impl Agent {
    /// The seat can change hands while polkit asks, or between strokes.
    pub async fn check_still_at(
        &self,
        seat: &str,
        sitting: &Sitting,
        account: &Account,
        call: &Call,
    ) -> Result<(), Error> {
        match self.seat_for(sitting, account, call).await {
            Ok(now) if now == seat => Ok(()),
            _ => Err(seat_taken()),
        }
    }

    /// The seat that the sitting names, or else the one that the caller is at.
    pub async fn seat_for(&self, sitting: &Sitting, account: &Account, call: &Call) -> Result<String, Error> {
        if let Some(named) = &sitting.seat {
            let seats: Vec<_> =
                self.logind.seats().await.map_err(unavailable)?.into_iter().map(|seat| seat.id).collect();
            return match seats.contains(named) {
                true => Ok(named.clone()),
                false => Err(Error::Invalid(format!(
                    "There is no seat called {named:?}. There is: {}.",
                    seats.join(", ")
                ))),
            };
        }
        // sudo's child is root through and through. Under most terminals it has no session, or one without a seat.
        let adrift = |session: Option<Session>| {
            session.is_none_or(|session| session.seat.is_none() && !session.remote)
        };
        if call.is_root() && adrift(self.logind.session_of(call.pid).await.map_err(unavailable)?) {
            let seats = self.logind.seats().await.map_err(unavailable)?;
            let theirs = seats
                .iter()
                .find(|seat| seat.active.as_ref().is_some_and(|active| active.uid == account.uid));
            return Ok(theirs
                .or(seats.first())
                .ok_or_else(|| unavailable("This machine has no seat."))?
                .id
                .clone());
        }
        let caller = self.origin(call, &Request::default()).await?.admit(account, |_| true);
        let caller = caller.map_err(|why| {
            unavailable(format!("{why} An administrator can name the seat to use, as in --seat seat0."))
        })?;
        Ok(caller.seat().to_owned())
    }
}
