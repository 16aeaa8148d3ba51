//! Enrolling the pattern.

use tacit_factors::{
    Factor,
    pattern::{Enrolment, EnrolmentError, Matcher, Offer, Stroke, Template},
};
use tacit_protocol::{EnrollMode, Error};
use tacit_screen::{Purpose, Stage};
use tacit_sensors::touch::{Device, Kind};

use super::{Enrolling, check_unchanged, on_screen, refused, sitter::Sitter};
use crate::{
    capture::{Capture, Opening, whereabouts},
    devices,
    sitting::is_named,
    store::{Patterns, Taken},
};

const ABSENT: &str =
    "There is no such touchscreen, touchpad, pen or mouse at this seat. To list them, run: tacit devices";

impl Enrolling<'_> {
    pub(super) async fn pattern(self, sent: Vec<Stroke>) -> Result<String, Error> {
        let Self { agent, call, account, mode, sitting, seat } = self;
        let named = || async {
            devices::usable(agent.devices().await?, seat, |device| is_named(sitting, device), ABSENT)
        };
        named().await?;
        let before = self.authorise(|| self.patterns_so_far()).await?;
        let taken = if sent.is_empty() {
            let look = || async { self.check_seat().await.and(named().await) };
            agent.alone_at(seat, call, self.takes_drawn(&before, look)).await?
        } else {
            let enrolment = Enrolment::new(&before.all_takes(), agent.config()?.pattern.allow_guessable);
            Taken {
                device: only_one(named().await?)?,
                dots: None,
                on_grid: Vec::new(),
                gridless: takes_among(enrolment, sent).map_err(refused)?,
            }
        };
        let (count, device) = (taken.on_grid.len() + taken.gridless.len(), taken.device.clone());
        let mut forearm = String::new();
        self.store(mode != EnrollMode::Add, async {
            let mut patterns = self.patterns_so_far()?;
            check_unchanged(&before, &patterns)?;
            let outdates_forearm = mode != EnrollMode::Add && self.outdates_forearm(&taken)?;
            patterns.add(taken)?;
            agent.store.save_patterns(account, &patterns).await?;
            if outdates_forearm {
                let kept = agent.store.remove(account, &[Factor::Emg])?;
                forearm =
                    format!("{kept} The forearm's takes were of the old pattern. Run: tacit enroll emg");
            }
            Ok(())
        })
        .await?;
        Ok(format!(
            "Stored {count} strokes of {}'s pattern for the {} \"{}\".{forearm}",
            account.name,
            device.kind.name(),
            device.name
        ))
    }

    /// What the new takes join. A file that does not open is an error in every mode, so it is never written over.
    fn patterns_so_far(&self) -> Result<Patterns, Error> {
        let stored = self.agent.store.patterns(self.account)?;
        self.check_mode("pattern", stored.is_some(), "more strokes or another device")?;
        Ok(stored.filter(|_| self.mode == EnrollMode::Add).unwrap_or_default())
    }

    /// A forearm fires differently for another shape, and its old takes would then count against the owner.
    fn outdates_forearm(&self, taken: &Taken) -> Result<bool, Error> {
        let store = &self.agent.store;
        let old = store.patterns(self.account)?.unwrap_or_default().all_takes();
        let is_same = |new: Template| old.iter().any(|stroke| new.has_shape_of(stroke));
        let new = Template::derive(&[&taken.on_grid[..], &taken.gridless].concat(), Matcher::default());
        Ok(store.has(self.account, Factor::Emg) && !new.is_ok_and(is_same))
    }

    /// On the screen, if that is wanted and one can be had.
    async fn takes_drawn<Look>(&self, before: &Patterns, look: impl Fn() -> Look) -> Result<Taken, Error>
    where
        Look: Future<Output = Result<Vec<Device>, Error>>,
    {
        let Self { agent, call, account, sitting, seat, .. } = *self;
        let (config, devices, known) = (agent.config()?, look().await?, before.all_takes());
        let rule = config.most_patient_rule_for(&agent.person(account, None).await, seat);
        let mut view = None;
        if sitting.gridless != Some(true) && agent.could_take_screen(seat) {
            let opening = Opening {
                account,
                purpose: &|_| Purpose::Enrol,
                stage: Stage::Choose,
                grid: true,
                trail: true,
                tries_left: None,
            };
            view = agent.view(seat, &devices, opening).await.ok();
        }
        let mut sitter =
            Sitter { call, capture: Capture::open(call, &devices, view, &rule).await?, look, chosen: None };
        if sitter.capture.has_screen() {
            return on_screen::takes(sitter, &known, before.dots.clone(), config.pattern.allow_guessable)
                .await;
        }
        let mut enrolment = Enrolment::new(&known, config.pattern.allow_guessable);
        let mut text =
            format!("Draw your pattern {}, in one stroke, at your usual pace.", whereabouts(&devices));
        while !enrolment.is_complete() {
            let drawn = sitter.ask(text, enrolment.progress()).await?;
            text = match enrolment.offer(drawn.stroke).map_err(refused)? {
                Offer::Kept => "Again.".to_owned(),
                Offer::Again(hint) => hint.to_string(),
            };
        }
        Ok(Taken {
            device: sitter.device()?,
            dots: None,
            on_grid: Vec::new(),
            gridless: enrolment.finish().map_err(refused)?,
        })
    }
}

fn takes_among(mut enrolment: Enrolment, strokes: Vec<Stroke>) -> Result<Vec<Stroke>, EnrolmentError> {
    strokes.into_iter().try_for_each(|stroke| enrolment.offer(stroke).map(drop))?;
    enrolment.finish()
}

/// The device that recordings stand in for. A mouse counts only where there is nothing else.
fn only_one(mut devices: Vec<Device>) -> Result<Device, Error> {
    if devices.iter().any(|device| device.kind != Kind::Mouse) {
        devices.retain(|device| device.kind != Kind::Mouse);
    }
    devices.dedup_by(|one, other| one.id == other.id);
    let [device] = <[Device; 1]>::try_from(devices).map_err(|several| {
        let ids: Vec<_> = several.iter().map(|device| format!("{:?}", device.id)).collect();
        Error::Invalid(format!(
            "Say which device the recordings are for, with --device and one of: {}.",
            ids.join(", ")
        ))
    })?;
    Ok(device)
}
