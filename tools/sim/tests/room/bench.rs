use std::{
    ops::Range,
    os::unix::net::UnixListener,
    sync::{Arc, mpsc},
    thread,
    time::Duration,
};

use fastrand::Rng;
use tacit_factors::{
    liveness::{Band, Challenge, Figures, judge},
    voice::{Sound, Utterance},
};
use tacit_sensors::audio::{Audio, Card, Event, Fault, Heard, Listening};
use tacit_sim::room::{SoundCard, Speaker};
use tempfile::TempDir;

pub const SYLLABLES: [&str; 5] = ["ma", "ba", "bo", "mi", "pu"];

/// A laptop, its owner, and the agent's end of its card.
pub struct Bench {
    pub room: Arc<SoundCard>,
    pub card: Card,
    owner: Speaker,
    random: Rng,
    hang_ups: mpsc::Receiver<()>,
    _folder: TempDir,
}

impl Bench {
    pub fn new(seed: u64) -> Self {
        let (room, folder) = (Arc::new(SoundCard::new(seed)), tempfile::tempdir().unwrap());
        let path = folder.path().join("card");
        let (listener, far_end) = (UnixListener::bind(&path).unwrap(), Arc::clone(&room));
        let (hung_up, hang_ups) = mpsc::channel();
        thread::spawn(move || {
            for agent in listener.incoming() {
                far_end.serve(agent.unwrap()).ok();
                hung_up.send(()).ok();
            }
        });
        let (owner, random) = (Speaker::new(seed), Rng::with_seed(!seed));
        Self { room, card: Card::socket(&path), owner, random, hang_ups, _folder: folder }
    }

    pub async fn audio(&self) -> Audio {
        Audio::open(&self.card).await.unwrap()
    }

    /// As enrolment finds it.
    pub async fn band(&self) -> Band {
        Band::from_probe(&self.audio().await.probe().await.unwrap()).unwrap()
    }

    pub fn challenge(&mut self, band: Band) -> Challenge {
        Challenge::draw(band, &std::array::from_fn(|_| self.random.u8(..)))
    }

    pub fn syllable(&mut self) -> Sound {
        self.owner.say(self.random.choice(SYLLABLES).unwrap(), &mut self.random)
    }

    /// The owner's voice answers, however the scene makes it.
    pub async fn listen(&mut self, band: Option<Band>, cue: bool) -> Result<Heard, Fault> {
        let (syllable, challenge) = (self.syllable(), band.map(|band| self.challenge(band)));
        self.room.say(Some(&syllable));
        finish(self.audio().await.listen(challenge, cue)).await
    }

    pub async fn attempt(&mut self, band: Band) -> Figures {
        figures(&self.listen(Some(band), false).await.unwrap())
    }

    /// Returns when the agent has closed the card this many more times.
    pub fn wait_for_hang_ups(&self, count: usize) {
        (0..count).for_each(|_| self.hang_ups.recv_timeout(Duration::from_secs(60)).unwrap());
    }
}

pub fn loudest_band() -> Band {
    Band::new(18_000, 20_500, -20).unwrap()
}

pub async fn finish(mut listening: Listening) -> Result<Heard, Fault> {
    loop {
        if let Event::Done(result) = listening.next().await {
            return result;
        }
    }
}

pub fn figures(heard: &Heard) -> Figures {
    judge(heard.challenge.as_ref().unwrap(), &heard.sound, voiced_s(&heard.sound))
}

pub fn seconds(sound: &Sound) -> f32 {
    sound.samples().len() as f32 / sound.rate_hz() as f32
}

pub fn voiced_s(sound: &Sound) -> Range<f32> {
    Utterance::of(sound).unwrap().voiced_s()
}
