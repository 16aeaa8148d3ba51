//! The real driver against the simulated board.

mod faults;
mod forearms;
mod starting;
mod takes;

use std::time::Duration;

use fastrand::Rng;
use tacit_factors::emg::{Layout, Signal, Take};
use tacit_sensors::cyton::{Board, Capture, Fault, Gain, Known, Settings, Stream};
use tacit_sim::cyton::{Act, Conditions, Cyton};
use tempfile::TempDir;

/// The samples of a stroke.
const LENGTH: usize = 300;

struct Bench {
    cyton: Cyton,
    settings: Settings,
    _folder: TempDir,
}

impl Bench {
    fn new(channels: &[u8], conditions: impl FnOnce(&mut Conditions)) -> Self {
        let (folder, cyton) = (tempfile::tempdir().unwrap(), Cyton::new(1).unwrap());
        let settings = Settings {
            path: folder.path().join("cyton"),
            channels: channels.to_vec(),
            gain: Gain::default(),
        };
        cyton.alter(conditions);
        cyton.plug(&settings.path).unwrap();
        Self { cyton, settings, _folder: folder }
    }

    async fn start(&self, known: Option<Known>) -> Result<Stream, Fault> {
        Board::open(&self.settings).await?.start(known).await
    }

    /// The board runs ahead of the clock through two acts, so that a busy machine delays no packet of the second.
    async fn take(&self, stream: &mut Stream) -> Result<Take, Fault> {
        self.cyton.perform(marked());
        let down = self.cyton.perform(marked());
        taken(stream, down).await
    }
}

async fn taken(stream: &mut Stream, down: Duration) -> Result<Take, Fault> {
    match stream.take(down..down + marked().duration()).await? {
        Capture::Take(take) => Ok(take),
        Capture::TooLate => panic!("the stream began long before the stroke"),
    }
}

/// Noise of a millivolt, different on each channel.
fn marks() -> Signal {
    let mut random = Rng::with_seed(7);
    let values = (0..8 * LENGTH).map(|_| 2000.0 * random.f32() - 1000.0).collect();
    Signal::new(Layout { rate_hz: 250, channels: (1..=8).collect() }, 187_500.0, values).unwrap()
}

fn marked() -> Act {
    Act::recorded(&marks())
}

fn column(signal: &Signal, index: usize) -> Vec<f32> {
    signal.channel(index).collect()
}

/// Where the marks begin in `take`, and how many of the steps between their samples it has, on its worst channel.
fn find_marks(take: &Take) -> (usize, usize) {
    let steps = |values: Vec<f32>| values.windows(2).map(|pair| pair[1] - pair[0]).collect::<Vec<_>>();
    let found = |(index, &channel): (usize, &u8)| {
        let (got, sent) =
            (steps(column(&take.signal, index)), steps(column(&marks(), usize::from(channel) - 1)));
        let same =
            |at: usize| got[at..].iter().zip(&sent).filter(|(got, sent)| (*got - *sent).abs() < 0.5).count();
        (0..got.len()).map(|at| (at, same(at))).max_by_key(|&(_, same)| same).unwrap()
    };
    take.signal.layout().channels.iter().enumerate().map(found).min_by_key(|&(_, same)| same).unwrap()
}

/// Most of the marks suffice, since a busy machine can move the stroke by the time that `b` takes to arrive.
fn holds_marks(take: &Take) -> bool {
    find_marks(take).1 > LENGTH / 2
}
