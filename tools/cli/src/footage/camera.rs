//! A V4L2 camera to scenes. It is opened for each picture, and rests in between.

use std::{
    fs::File,
    os::unix::fs::{FileTypeExt, MetadataExt},
    path::PathBuf,
    sync::mpsc::{self, Receiver},
    thread,
    time::{Duration, Instant},
};

use anyhow::{Context, Result, ensure};
use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};
use jiff::{Timestamp, tz::TimeZone};
use nix::sys::signal::{SigSet, Signal};
use tacit_factors::recall::{Frame, Picture, Scene, Shot, Stay};

use super::{
    FRAME, PICTURE, Skipped, Summary, clock,
    decoder::{Decoders, Source},
    reel::{Cut, Reel},
};

/// Frames that wait, each with its picture, to be divided into scenes: two hours at the usual interval.
const WINDOW: usize = 240;
/// A camera that fails this often in a row has gone.
const FAILURES: usize = 5;

#[derive(clap::Args)]
pub struct Camera {
    /// The V4L2 camera
    #[arg(long, value_name = "PATH", default_value = "/dev/video0")]
    device: PathBuf,
    /// Seconds from one picture to the next
    #[arg(long, value_name = "SECONDS", default_value = "30", value_parser = seconds)]
    interval: Duration,
    /// Stop after this many seconds [default: at Ctrl-C]
    #[arg(long, value_name = "SECONDS", value_parser = seconds)]
    duration: Option<Duration>,
}

fn seconds(text: &str) -> Result<Duration> {
    let seconds = text.parse().ok().filter(|seconds| (0.1..=1e6).contains(seconds));
    Ok(Duration::from_secs_f64(seconds.context("give seconds, from 0.1 to a million")?))
}

/// Ends at Ctrl-C, SIGTERM or SIGHUP, provided that no other thread is there yet to receive them.
pub fn record(camera: &Camera, mut keep: impl FnMut(Scene) -> Result<()>) -> Result<Summary> {
    let name = || camera.device.to_string_lossy().escape_debug().to_string();
    let device = camera.device.metadata().with_context(|| format!("there is no camera at {}", name()))?;
    ensure!(
        device.file_type().is_char_device(),
        "{} is no camera. For a file, use tacit recall import",
        name()
    );
    let (decoders, interrupted) = (Decoders::in_group(device.gid()), interruptions()?);
    let take = || {
        let file = File::open(&camera.device)?;
        let [small, picture] = decoders.render(&file, Source::Camera, [FRAME, PICTURE])?;
        let moment = clock::moment(Timestamp::now(), &TimeZone::system())?;
        anyhow::Ok((Shot { moment, fixated: None, frame: Frame::of(&small) }, Picture::try_from(picture)?))
    };
    let (mut reel, mut summary, mut scenes) = (Reel::new(Stay::divide, WINDOW), Summary::default(), 0);
    let mut hand_over = |cuts: Vec<Cut<Picture>>| {
        scenes += cuts.len();
        cuts.into_iter().try_for_each(|cut| keep(cut.develop(|picture| Some(picture.clone())).0))
    };
    let style = ProgressStyle::with_template("Recording until Ctrl-C: {pos} pictures in {elapsed_precise}")?;
    let bar = ProgressBar::no_length().with_style(style).with_finish(ProgressFinish::AndClear);
    let (began, mut failures, mut last) = (Instant::now(), 0, None);
    while failures < FAILURES {
        let next = Instant::now() + camera.interval;
        match take() {
            // The system's clock was set back.
            Ok((shot, _)) if Some(shot.moment) < last => {}
            Ok((shot, picture)) => {
                (summary.photos, failures, last) = (summary.photos + 1, 0, Some(shot.moment));
                bar.inc(1);
                hand_over(reel.push(shot, picture))?;
            }
            Err(error) if summary.photos == 0 => return Err(error.context(name())),
            Err(error) => {
                failures += 1;
                summary.skipped.extend((failures == FAILURES).then(|| Skipped::new(&camera.device, error)));
            }
        }
        let over = camera.duration.is_some_and(|duration| next.max(Instant::now()) >= began + duration);
        if over || interrupted.recv_timeout(next.saturating_duration_since(Instant::now())).is_ok() {
            break;
        }
    }
    hand_over(reel.finish())?;
    Ok(Summary { scenes, ..summary })
}

/// The first signal is told here. A second one ends the program, for a camera that hangs.
fn interruptions() -> Result<Receiver<()>> {
    let signals = SigSet::from_iter([Signal::SIGINT, Signal::SIGTERM, Signal::SIGHUP]);
    signals.thread_block()?;
    let (sender, receiver) = mpsc::channel();
    thread::spawn(move || {
        _ = signals.wait();
        _ = sender.send(());
        _ = signals.thread_unblock();
        loop {
            thread::park();
        }
    });
    Ok(receiver)
}
