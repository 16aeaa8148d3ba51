//! The agent's end of a recording that runs on a thread.

use std::{
    ops::Range,
    sync::{
        Arc,
        atomic::{AtomicBool, Ordering},
    },
    time::Duration,
};

use tacit_factors::{liveness::Challenge, voice::Sound};
use tokio::{
    sync::mpsc::{UnboundedReceiver, UnboundedSender, unbounded_channel},
    time::{Instant, timeout_at},
};

use super::{Card, Cause, Fault, Side, spawn};

/// Twice the longest recording.
const DEADLINE: Duration = Duration::from_secs(15);

pub enum Event {
    /// Ask for the syllable at once.
    SpeakNow,
    /// Of the voice in dBFS, ten times a second after the prompt. The tone is no part of it.
    Level(f32),
    /// The last event. Both devices are closed.
    Done(Result<Heard, Fault>),
}

pub struct Heard {
    /// It starts with the first sample of the challenge's tone.
    pub sound: Sound,
    pub challenge: Option<Challenge>,
    /// Where the cue to speak is in the sound, if it was played.
    pub cue_s: Option<Range<f32>>,
}

/// Dropping it ramps the tone down, and the devices close a quarter of a second later.
pub struct Listening {
    card: Card,
    events: UnboundedReceiver<Event>,
    is_cancelled: Arc<AtomicBool>,
    deadline: Instant,
}

/// The thread's end.
pub(super) struct Listener {
    events: UnboundedSender<Event>,
    is_cancelled: Arc<AtomicBool>,
}

impl Listening {
    pub(super) fn start(
        card: &Card,
        work: impl FnOnce(&Card, &Listener) -> Result<Heard, Fault> + Send + 'static,
    ) -> Self {
        let ((sender, events), is_cancelled) = (unbounded_channel(), Arc::default());
        let listener = Listener { events: sender.clone(), is_cancelled: Arc::clone(&is_cancelled) };
        let run = move |card| listener.tell(Event::Done(work(&card, &listener)));
        if let Err(fault) = spawn(card, Side::Microphone, run) {
            sender.send(Event::Done(Err(fault))).ok();
        }
        Self { card: card.clone(), events, is_cancelled, deadline: Instant::now() + DEADLINE }
    }

    /// Safe to cancel.
    pub async fn next(&mut self) -> Event {
        timeout_at(self.deadline, self.events.recv()).await.ok().flatten().unwrap_or_else(|| {
            self.is_cancelled.store(true, Ordering::Relaxed);
            Event::Done(Err(self.card.fault(Side::Microphone, Cause::Stalled)))
        })
    }

    /// Returns when the tone has ramped down and both devices are closed.
    pub async fn cancel(self) {
        self.is_cancelled.store(true, Ordering::Relaxed);
        self.finish().await.ok();
    }

    pub(super) async fn finish(mut self) -> Result<Heard, Fault> {
        loop {
            if let Event::Done(result) = self.next().await {
                return result;
            }
        }
    }
}

impl Drop for Listening {
    fn drop(&mut self) {
        self.is_cancelled.store(true, Ordering::Relaxed);
    }
}

impl Listener {
    /// An event that nobody waits for is dropped, which wipes its sound.
    pub(super) fn tell(&self, event: Event) {
        self.events.send(event).ok();
    }

    pub(super) fn is_cancelled(&self) -> bool {
        self.is_cancelled.load(Ordering::Relaxed)
    }
}
