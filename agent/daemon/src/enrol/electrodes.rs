//! The check before a forearm is enrolled: each electrode's impedance, and each channel's live level.

use std::time::Duration;

use tacit_factors::emg::{self, Contact};
use tacit_protocol::{Error, Level};
use tacit_sensors::cyton::{Impedance, RATE_HZ, Stream};
use tokio::time::{Instant, timeout_at};

use super::{Enrolling, refused};
use crate::agent::unavailable;

const PLACEMENT: &str = "Put each channel's two electrodes 2 cm apart along the forearm that draws, a hand's width \
    below the elbow, with the channels in order round the arm. The ground goes on the bone of the elbow. Mark the \
    places, so that you can find them another day.";
/// The OpenBCI GUI's levels for a warning and an error.
const POOR_OHMS: f32 = 750e3;
const LOOSE_OHMS: f32 = 2500e3;
/// Long enough to rest and to clench, or to press an electrode back on.
const WATCH: Duration = Duration::from_secs(6);
const REFRESH: Duration = Duration::from_millis(125);
/// Measurements, before someone who is watching is told to start again.
const ROUNDS: usize = 6;
/// A bar runs from 1 µV, which is skin at rest, over this many tenfold steps.
const DECADES: f32 = 3.0;

impl Enrolling<'_> {
    /// Someone who is watching the levels is given time to mend a loose electrode.
    pub(super) async fn check_electrodes(
        &self,
        start: impl Future<Output = Result<Stream, Error>>,
    ) -> Result<Stream, Error> {
        let (call, watched) = (self.call, self.sitting.watched == Some(true));
        call.say(PLACEMENT).await;
        let mut stream = start.await?;
        for rounds_left in (0..if watched { ROUNDS } else { 1 }).rev() {
            call.say("Measuring the electrodes. Keep your arm still.").await;
            let impedances;
            (stream, impedances) = stream.impedance().await.map_err(unavailable)?;
            for impedance in &impedances {
                call.say(describe(impedance)).await;
            }
            let loose = impedances.iter().find(|impedance| worst(impedance) > LOOSE_OHMS);
            if loose.is_some() && rounds_left == 0 {
                break;
            }
            if watched {
                let mend = "Press the loose electrodes back on, or add gel.";
                call.say(if loose.is_some() {
                    mend
                } else {
                    "Make a fist, and let go. Every bar should jump."
                })
                .await;
                self.show_levels(&mut stream).await?;
            }
            if loose.is_none() {
                return Ok(stream);
            }
        }
        Err(refused(
            "An electrode is loose. Press it back on or add gel, check the ground, and enrol again. To do without \
             its channel, change channels under [emg] in the configuration.",
        ))
    }

    async fn show_levels(&self, stream: &mut Stream) -> Result<(), Error> {
        let end = Instant::now() + WATCH;
        while Instant::now() < end {
            let refresh = Instant::now() + REFRESH;
            while let Ok(pumped) = timeout_at(refresh, stream.pump()).await {
                pumped.map_err(unavailable)?;
            }
            self.check_seat().await?;
            let levels = stream.latest(RATE_HZ as usize / 2).and_then(|signal| emg::levels(&signal).ok());
            self.call.show_levels(levels.iter().flatten().map(bar).collect()).await;
        }
        self.call.show_levels(Vec::new()).await;
        Ok(())
    }
}

fn worst(impedance: &Impedance) -> f32 {
    impedance.ohms[0].max(impedance.ohms[1])
}

fn describe(impedance: &Impedance) -> String {
    let (channel, [positive, negative]) = (impedance.channel, impedance.ohms.map(|ohms| ohms / 1e3));
    let verdict = match worst(impedance) {
        f32::INFINITY => {
            return format!("Channel {channel}: railed. One of its electrodes, or the ground, is off.");
        }
        ohms if ohms > LOOSE_OHMS => "loose",
        ohms if ohms > POOR_OHMS => "poor. Clean the skin, or add gel",
        _ => "good",
    };
    format!("Channel {channel}: {positive:.0} kΩ on P and {negative:.0} kΩ on N, {verdict}.")
}

fn bar(level: &emg::Level) -> Level {
    let remark = match level.contact {
        Contact::Railed => "railed",
        Contact::Flat => "flat: are its leads touching?",
        Contact::TestSignal => "the board's test signal",
        Contact::Live if level.mains_share > 0.9 => "mostly mains hum: check the ground",
        Contact::Live => "",
    };
    Level {
        share: (level.rms_uv.log10() / DECADES).clamp(0.0, 1.0).into(),
        text: format!("channel {} {:>5.0} µV {remark}", level.channel, level.rms_uv),
    }
}
