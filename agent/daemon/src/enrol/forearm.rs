//! Enrolling the forearm: the electrode check, and then the pattern once more, ten times.

use tacit_factors::emg::{Enrolment, Layout, Offer, Signal, Take};
use tacit_protocol::{EnrollMode, Error, Prompt};
use tacit_screen::{Purpose, Stage};
use tacit_sensors::cyton::Settings;
use tokio::time::Instant;

use super::{
    Enrolling, check_unchanged, refused,
    sitter::{FAREWELL, TIME_LIMIT},
};
use crate::{
    agent::unavailable,
    capture::{Capture, Opening, Touched, whereabouts},
    devices,
    forearm::Recorder,
    sitting::is_named,
    store::{Forearm, Patterns},
};

/// Strokes of another pattern, before the enrolment fails.
const MOST_MISSES: usize = 5;
const ABSENT: &str = "The device that you enrolled your pattern on is not connected.";

impl Enrolling<'_> {
    pub(super) async fn forearm(self, sent: Vec<Signal>) -> Result<String, Error> {
        let Self { agent, call, account, seat, .. } = self;
        let (cyton, layout) = match sent.first() {
            Some(signal) => (None, signal.layout().clone()),
            None => agent.cyton_at(seat).map(|(settings, layout)| (Some(settings), layout))?,
        };
        let before = self.authorise(|| self.forearm_so_far(&layout)).await?;
        let mut enrolment = Enrolment::new(before.1.with(&layout));
        match cyton {
            Some(settings) => {
                agent.alone_at(seat, call, self.forearm_drawn(settings, &before.0, &mut enrolment)).await?;
            }
            None => {
                for (signal, number) in sent.into_iter().zip(1..) {
                    if let Offer::Again(hint) =
                        enrolment.offer(Take { signal, stroke: None }).map_err(refused)?
                    {
                        call.say(format!("Recording {number} was set aside. {hint}")).await;
                    }
                }
            }
        }
        let takes = enrolment.finish().map_err(refused)?;
        let count = takes.len();
        self.store(false, async {
            let mut now = self.forearm_so_far(&layout)?;
            check_unchanged(&before, &now)?;
            now.1.add(&layout, takes)?;
            Ok(agent.store.save_forearm(account, &now.1).await?)
        })
        .await?;
        let unused = match agent.cyton_at(seat) {
            Ok((_, wired)) if wired != layout => format!(" They are not used while the Cyton gives {wired}."),
            _ => String::new(),
        };
        Ok(format!("Stored {count} takes of {}'s forearm, with {layout}.{unused}", account.name))
    }

    /// The pattern, and what the new takes join.
    fn forearm_so_far(&self, layout: &Layout) -> Result<(Patterns, Forearm), Error> {
        let patterns = self.agent.store.patterns(self.account)?.ok_or_else(|| {
            unavailable("The forearm is recorded as it draws your pattern. First run: tacit enroll pattern")
        })?;
        let mut forearm = self.agent.store.forearm(self.account)?.unwrap_or_default();
        let thing = format!("forearm enrolment with {layout}");
        self.check_mode(&thing, !forearm.with(layout).is_empty(), "another sitting")?;
        if self.mode == EnrollMode::Replace {
            forearm.forget(layout);
        }
        Ok((patterns, forearm))
    }

    /// Where there is a grid, half of the takes are drawn without it, as in the pattern's own enrolment.
    async fn forearm_drawn(
        &self,
        settings: Settings,
        patterns: &Patterns,
        enrolment: &mut Enrolment,
    ) -> Result<(), Error> {
        let Self { agent, call, account, sitting, seat, .. } = *self;
        let look = || async {
            self.check_seat().await?;
            let enrolled = |device: &_| is_named(sitting, device) && patterns.on(&device.id).is_some();
            devices::usable(agent.devices().await?, seat, enrolled, ABSENT)
        };
        look().await?;
        let stream = self.check_electrodes(agent.start_cyton(settings)).await?;
        let mut recorder = Recorder::new(std::future::ready(Ok(stream)));

        let (config, devices) = (agent.config()?, look().await?);
        let stage =
            |(done, wanted)| Stage::Repeat { done: done as u32, wanted: wanted as u32, strength: None };
        let mut view = None;
        if patterns.dots.is_some() && sitting.gridless != Some(true) && agent.could_take_screen(seat) {
            let (purpose, stage) = (&|_: Option<&_>| Purpose::EnrolForearm, stage(enrolment.progress()));
            let opening = Opening { account, purpose, stage, grid: true, trail: true, tries_left: None };
            view = agent.view(seat, &devices, opening).await.ok();
        }
        let rule = config.most_patient_rule_for(&agent.person(account, None).await, seat);
        let mut capture = Capture::open(call, &devices, view, &rule).await?;
        let mut text = format!("Rest your arm, then draw your pattern {}.", whereabouts(&devices));
        let mut misses = 0;
        while !enrolment.is_complete() {
            let (done, wanted) = enrolment.progress();
            call.show(Prompt { text, done: done as u32, wanted: wanted as u32 }).await;
            let stroke = recorder.stroke(&mut capture, Instant::now() + TIME_LIMIT, look).await?;
            let (Touched { device, drawn, .. }, take) = stroke.map_err(|lost| unavailable(lost.why))?;
            let remark = if patterns.template(&device.id, &drawn, config.pattern.matcher)?.has_dots_of(&drawn)
            {
                match enrolment.offer(take).map_err(refused)? {
                    Offer::Kept => None,
                    Offer::Again(hint) => Some(hint.to_string()),
                }
            } else if misses < MOST_MISSES {
                misses += 1;
                Some("That is not the pattern that you enrolled. Draw that one.".to_owned())
            } else {
                return Err(refused("Too many strokes were not the enrolled pattern."));
            };
            text = remark.clone().unwrap_or_else(|| "Rest, then draw it again.".to_owned());
            let progress = enrolment.progress();
            capture.restage(|scene| {
                (scene.stage, scene.grid, scene.remark) =
                    (stage(progress), 2 * progress.0 < progress.1, remark);
            });
        }
        capture.restage(|scene| scene.stage = Stage::Enrolled);
        drop(capture.close(FAREWELL, false));
        Ok(())
    }
}
