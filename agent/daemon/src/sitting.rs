//! Where the strokes of an enrolment or a verification come from: a seat's devices, or root's files.

use tacit_factors::pattern::{Sample, Stroke};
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
const MAX_STROKES: usize = 1000;

/// What polkit must allow before this sitting. Using a seat from elsewhere is for administrators.
pub fn action_for(sitting: &Sitting, account: &Account, call: &Call) -> Action {
    if sitting.seat.is_some() { Action::ManageAny } else { Action::on(account, call) }
}

/// The strokes that root has sent in place of a device.
pub fn sent_strokes(sitting: &Sitting, call: &Call) -> Result<Option<Vec<Stroke>>, Error> {
    let Some(strokes) = &sitting.strokes else { return Ok(None) };
    if !call.is_root() {
        return Err(Error::Denied("Only root may use recordings in place of a device.".to_owned()));
    }
    if !(1..=MAX_STROKES).contains(&strokes.len()) {
        return Err(Error::Invalid(format!("Give from 1 to {MAX_STROKES} strokes.")));
    }
    let sample = |&(t_ms, x, y, pressure): &(f64, f64, f64, f64)| Sample {
        t_ms: t_ms as f32,
        x: x as f32,
        y: y as f32,
        pressure: pressure as f32,
    };
    let strokes = strokes.iter().map(|samples| Stroke::new(samples.iter().map(sample).collect()));
    strokes
        .collect::<Result<_, _>>()
        .map(Some)
        .map_err(|error| Error::Invalid(format!("Bad recording: {error}.")))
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
        let caller = self.origin(call, &Request::default()).await?.admit(account, true);
        let caller = caller.map_err(|why| {
            unavailable(format!("{why} An administrator can name the seat to use, as in --seat seat0."))
        })?;
        Ok(caller.seat().to_owned())
    }
}
