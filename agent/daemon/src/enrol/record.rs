//! `tacit record`: an enrolment's sitting whose takes go to root, and never to the store.

use futures_util::future::OptionFuture;
use tacit_factors::{
    Factor,
    emg::{Analysis, Take},
    liveness::Band,
};
use tacit_protocol::{EnrollMode, Error, Prompt, Recorded, Sitting, wire_sample};
use tacit_screen::{Purpose, Stage};
use tacit_sensors::{audio::Audio, touch::Device};
use tokio::time::Instant;

use super::{Enrolling, refused, sitter::TIME_LIMIT, voice::NO_MICROPHONE};
use crate::{
    agent::{Agent, unavailable},
    call::Call,
    capture::{Capture, Opening, Touched, whereabouts},
    devices,
    forearm::Recorder,
    sitting::is_named,
    store::Tone,
    voice::{Heard, Hearing},
};

/// More than anyone will sit through.
const MAX_TAKES: u32 = 200;
/// Unusable recordings in a row, before the sitting ends.
const MOST_MISSES: usize = 5;
const NO_DEVICE: &str = "There is no such device to draw on at this seat. To list them, run: tacit devices";

/// What is open beside the device that draws.
struct Sensors {
    recorder: Option<Recorder>,
    audio: Option<(Audio, Option<Band>)>,
}

impl Agent {
    /// Each take is a stroke, with those of `factors` that are named, or else with all that have a sensor.
    pub async fn record(
        &self,
        call: &Call,
        factors: &[Factor],
        takes: u32,
        sitting: &Sitting,
    ) -> Result<(), Error> {
        call.require_root("record")?;
        if !(1..=MAX_TAKES).contains(&takes) {
            return Err(Error::Invalid(format!("Ask for 1 to {MAX_TAKES} takes.")));
        }
        let account = &self.account(&sitting.user).await?;
        let seat = &self.seat_for(sitting, account, call).await?;
        let sitting = Enrolling { agent: self, call, account, mode: EnrollMode::New, sitting, seat };
        call.note(format!("Up to {takes} takes at {seat}."));
        self.alone_at(seat, call, sitting.send_takes(factors, takes)).await
    }
}

impl Enrolling<'_> {
    async fn send_takes(&self, factors: &[Factor], wanted: u32) -> Result<(), Error> {
        let Self { agent, call, account, sitting, seat, .. } = *self;
        let (syllable, devices) = (self.syllable(None)?, self.drawing_devices().await?);
        let mut sensors = self.open_sensors(factors).await?;
        let purpose = &|_: Option<&_>| Purpose::Record;
        let opening =
            Opening { account, purpose, stage: Stage::Draw, grid: true, trail: true, tries_left: None };
        let wants_screen = sitting.gridless != Some(true) && agent.could_take_screen(seat);
        let view = OptionFuture::from(wants_screen.then(|| agent.view(seat, &devices, opening))).await;
        let rule = agent.config()?.most_patient_rule_for(&agent.person(account, None).await, seat);
        let mut capture = Capture::open(call, &devices, view.and_then(Result::ok), &rule).await?;

        let (mut done, mut misses) = (0, 0);
        while done < wanted {
            call.show(Prompt { text: format!("Draw your pattern {}.", whereabouts(&devices)), done, wanted })
                .await;
            capture.restage(|scene| scene.stage = Stage::Repeat { done, wanted, strength: None });
            match self.one_take(&mut sensors, &mut capture, &syllable).await? {
                Ok(recorded) => {
                    call.send(recorded).await?;
                    (done, misses) = (done + 1, 0);
                }
                Err(why) if misses == MOST_MISSES => {
                    return Err(refused(format!("Too many takes failed. {why}")));
                }
                Err(why) => {
                    misses += 1;
                    capture.remark(why).await;
                }
            }
        }
        Ok(())
    }

    async fn drawing_devices(&self) -> Result<Vec<Device>, Error> {
        self.check_seat().await?;
        devices::usable(
            self.agent.devices().await?,
            self.seat,
            |device| is_named(self.sitting, device),
            NO_DEVICE,
        )
    }

    async fn open_sensors(&self, factors: &[Factor]) -> Result<Sensors, Error> {
        let Self { agent, seat, .. } = *self;
        let wants = |factor, is_there| factors.contains(&factor) || (factors.is_empty() && is_there);
        let (cyton, card) = (agent.cyton_at(seat), agent.card_at(seat, |_| true, NO_MICROPHONE));
        let mut sensors = Sensors { recorder: None, audio: None };
        if wants(Factor::Emg, cyton.is_ok()) {
            let stream = self.check_electrodes(agent.start_cyton(cyton?.0)).await?;
            sensors.recorder = Some(Recorder::new(std::future::ready(Ok(stream))));
        }
        if wants(Factor::Voice, card.is_ok()) {
            let audio = Audio::open(&card?).await.map_err(unavailable)?;
            let tone =
                OptionFuture::from((self.sitting.tone == Some(true)).then(|| self.measure_tone(&audio)))
                    .await;
            let band = match tone.transpose()? {
                Some(Tone::Unfit(why)) => return Err(unavailable(why)),
                tone => tone.and_then(|tone| tone.band()),
            };
            sensors.audio = Some((audio, band));
        }
        Ok(sensors)
    }

    /// The inner error says why an attempt would not have used this one either.
    async fn one_take(
        &self,
        Sensors { recorder, audio }: &mut Sensors,
        capture: &mut Capture<'_>,
        syllable: &str,
    ) -> Result<Result<Recorded, String>, Error> {
        let look = || self.drawing_devices();
        let (Touched { drawn, .. }, take) = match recorder {
            Some(recorder) => {
                let stroke = recorder.stroke(capture, Instant::now() + TIME_LIMIT, look).await?;
                stroke.map(|(touched, take)| (touched, Some(take))).map_err(|lost| unavailable(lost.why))?
            }
            None => (capture.stroke(TIME_LIMIT, look).await?, None),
        };
        capture.restage(|scene| scene.remark = None);
        let samples = drawn.stroke.samples().iter();
        let stroke =
            samples.map(|sample| wire_sample([sample.t_ms, sample.x, sample.y, sample.pressure])).collect();
        let mut recorded = Recorded { stroke, ..Recorded::default() };
        let widen = |values: &[f32]| values.iter().map(|&value| value.into()).collect();
        if let Some(take @ Take { signal, stroke }) = &take {
            if let Err(fault) = Analysis::of(take, self.agent.config()?.emg.matcher) {
                return Ok(Err(fault.to_string()));
            }
            let layout = signal.layout();
            recorded.signal = Some((layout.rate_hz, layout.channels.clone(), widen(signal.microvolts())));
            recorded.signal_stroke = stroke.as_ref().map(|stroke| (stroke.start as u32, stroke.end as u32));
        }
        if let Some((audio, band)) = audio {
            let hearing = Hearing { agent: self.agent, audio, band: *band, cue: false };
            let Heard { sound, figures, .. } = match hearing.ask(Some(syllable), None, capture, look).await? {
                Ok(heard) => match heard.failure().filter(|why| why.is_timing()) {
                    Some(mistimed) => return Ok(Err(mistimed.to_string())),
                    None => heard,
                },
                Err(why) => return Ok(Err(why)),
            };
            recorded.sound = Some((sound.rate_hz(), widen(sound.samples())));
            recorded.live = figures.as_ref().map(|figures| figures.verdict().is_ok());
            recorded.echo = figures.map(|figures| figures.to_string());
        }
        Ok(Ok(recorded))
    }
}
