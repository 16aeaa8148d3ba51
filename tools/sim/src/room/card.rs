//! The simulated sound card, and the handles by which a test directs the room behind it.

use std::{
    sync::{Condvar, Mutex, MutexGuard},
    time::Duration,
};

use fastrand::Rng;
use tacit_factors::voice::Sound;

use super::{
    Flaw, Scene,
    acoustics::{Laptop, Room},
};
use crate::Pacing;

/// From a prompt to the voice. Most people are near the first.
const QUICKEST_S: f32 = 0.3;
const SLOWEST_S: f32 = 1.2;

pub struct SoundCard {
    stage: Mutex<Stage>,
    answered: Condvar,
}

pub(super) struct Stage {
    pub(super) laptop: Laptop,
    pub(super) pacing: Pacing,
    pub(super) flaw: Option<Flaw>,
    scene: Scene,
    reaction_s: Option<f32>,
    /// To one prompt. The inner None keeps quiet.
    pub(super) answer: Option<Option<Sound>>,
    habit: Option<Box<dyn FnMut() -> Option<Sound> + Send>>,
    random: Rng,
    /// Of the last time that each side ran, with its rate.
    pub(super) played: (u32, Vec<f32>),
    pub(super) heard: (u32, Vec<f32>),
}

impl SoundCard {
    /// The seed fixes the laptop and its room. It starts unpaced and flawless, with a person in front of it.
    pub fn new(seed: u64) -> Self {
        let mut random = Rng::with_seed(seed);
        let stage = Stage {
            laptop: Laptop::new(&mut random),
            pacing: Pacing::Unpaced,
            flaw: None,
            scene: Scene::Person,
            reaction_s: None,
            answer: None,
            habit: None,
            random,
            played: Default::default(),
            heard: Default::default(),
        };
        Self { stage: Mutex::new(stage), answered: Condvar::new() }
    }

    pub fn pace(&self, pacing: Pacing) {
        self.lock().pacing = pacing;
    }

    pub fn set_flaw(&self, flaw: Option<Flaw>) {
        self.lock().flaw = flaw;
    }

    /// From the next recording on.
    pub fn stage(&self, scene: Scene) {
        self.lock().scene = scene;
    }

    /// Fixes the time from a prompt to the voice, which otherwise varies as a person's does.
    pub fn react_in(&self, seconds: Option<f32>) {
        self.lock().reaction_s = seconds;
    }

    /// Answers one prompt, with this sound or with silence. Unpaced, the room's clock waits for it at the prompt.
    /// On the socket it may come before the prompt too.
    pub fn say(&self, sound: Option<&Sound>) {
        self.lock().answer = Some(sound.cloned());
        self.answered.notify_all();
    }

    /// Answers each prompt on the socket that [`Self::say`] has not. `habit` must not use this card.
    pub fn answer_with(&self, habit: impl FnMut() -> Option<Sound> + Send + 'static) {
        self.lock().habit = Some(Box::new(habit));
    }

    /// All that the microphone gave when it was last open, which is what an eavesdropper would keep.
    pub fn last_heard(&self) -> Option<Sound> {
        let (rate_hz, samples) = self.lock().heard.clone();
        Sound::new(rate_hz, samples).ok()
    }

    /// All that left the speaker when it was last open on the socket.
    pub fn last_played(&self) -> Option<Sound> {
        let (rate_hz, samples) = self.lock().played.clone();
        Sound::new(rate_hz, samples).ok()
    }

    pub(super) fn lock(&self) -> MutexGuard<'_, Stage> {
        self.stage.lock().expect("no holder panics")
    }

    pub(super) fn wait_for_answer(&self, limit: Duration) {
        drop(self.answered.wait_timeout_while(self.lock(), limit, |stage| stage.answer.is_none()));
    }
}

impl Stage {
    pub(super) fn new_room(&mut self, laptop: &Laptop, rate_hz: u32) -> Room {
        self.heard = (rate_hz, Vec::new());
        Room::new(laptop, &self.scene, rate_hz, self.random.fork())
    }

    /// Has whoever answers unasked do so. An injected recording speaks when it spoke before.
    pub(super) fn prompt(&mut self) {
        match (&self.scene, &mut self.habit, &self.answer) {
            (Scene::Injection(_), _, _) => self.answer = Some(None),
            (_, Some(habit), None) => self.answer = Some(habit()),
            _ => {}
        }
    }

    /// Returns whether there was an answer to pass to the room.
    pub(super) fn deliver(&mut self, room: &mut Room) -> bool {
        let Some(answer) = self.answer.take() else { return false };
        if let Some(sound) = answer {
            let usual_s = QUICKEST_S + (SLOWEST_S - QUICKEST_S) * self.random.f32().powi(2);
            room.say(&sound, self.reaction_s.unwrap_or(usual_s));
        }
        true
    }
}
