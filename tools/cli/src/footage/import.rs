//! Files to scenes, on every core.

use std::{
    collections::HashSet,
    path::{Path, PathBuf},
};

use anyhow::{Result, ensure};
use jiff::{Timestamp, tz::TimeZone};
use rayon::prelude::*;
use tacit_factors::recall::{Day, Frame, Scene, Shot, Stay, paper};

use super::{
    FRAME, Method, Options, PICTURE, Skipped, Summary,
    catalogue::{self, Sample},
    clock::Clock,
    decoder::{Decoders, Shape},
    reel::{Cut, Reel},
    walk,
};
use crate::measure::progress;

/// Frames that are divided into scenes at once: eight hours of a wearable camera.
const WINDOW: usize = 1024;
/// Frames, and pictures, that are made side by side before any is handed on.
const FRAMES_AT_ONCE: usize = 256;
const PICTURES_AT_ONCE: usize = 16;
const PAPER_FRAME: Shape =
    Shape { width: paper::WIDTH, height: paper::HEIGHT, band: 0.0, undistorted: false };

/// A scene, with the file of each of its frames and of its picture.
pub struct Found<'a> {
    pub scene: Scene,
    pub files: Vec<&'a Path>,
    pub shown: Option<&'a Path>,
}

/// Hands over the scenes in the order of time. Files from before `oldest` are skipped.
pub fn find(
    paths: &[PathBuf],
    options: &Options,
    oldest: Option<Day>,
    mut keep: impl FnMut(Found) -> Result<()>,
) -> Result<Summary> {
    let zone = options.zone.clone().unwrap_or_else(TimeZone::system);
    let clock = Clock { zone, video: options.video_clock, now: Timestamp::now(), oldest };
    let (decoders, mut summary) = (Decoders::default(), Summary::default());
    let files = walk::files(paths, &mut summary.skipped)?;
    let bar = progress("Reading dates", files.len());
    let items = catalogue::items(files, &decoders, &clock, &bar, &mut summary.skipped);
    drop(bar);
    let mut samples: Vec<_> =
        items.iter().flat_map(|item| item.samples(&decoders, &mut summary.skipped)).collect();
    samples.retain(|sample| !clock.is_stale(sample.moment));
    samples.sort_by_key(|sample| sample.moment);

    let mut run = Run { decoders: &decoders, summary: &mut summary, keep: &mut keep };
    match options.method {
        Method::Default => run.through(&samples, [FRAME], |[rgb]| Frame::of(&rgb), Stay::divide, WINDOW)?,
        Method::Paper => {
            ensure!(
                samples.len() <= paper::MAX_FRAMES,
                "the paper's method takes at most {} frames, and these are {}. Leave out --method",
                paper::MAX_FRAMES,
                samples.len()
            );
            let describe = |[large, small]: [Vec<u8>; 2]| paper::Features::of(&large, Frame::of(&small));
            run.through(&samples, [PAPER_FRAME, FRAME], describe, paper::divide, usize::MAX)?;
        }
    }
    summary.skipped.sort_by(|a, b| a.file.cmp(&b.file));
    summary.skipped.dedup_by(|a, b| a.file == b.file);
    Ok(summary)
}

struct Run<'a> {
    decoders: &'a Decoders,
    summary: &'a mut Summary,
    keep: &'a mut dyn FnMut(Found) -> Result<()>,
}

impl Run<'_> {
    fn through<F: Send, const N: usize>(
        &mut self,
        samples: &[Sample],
        shapes: [Shape; N],
        describe: impl Fn([Vec<u8>; N]) -> F + Sync,
        divide: fn(&[Shot<F>]) -> Vec<Stay>,
        window: usize,
    ) -> Result<()> {
        let (bar, decoders) = (progress("Finding scenes", samples.len()), self.decoders);
        let (mut reel, mut videos) = (Reel::new(divide, window), HashSet::new());
        for batch in samples.chunks(FRAMES_AT_ONCE) {
            let describe = |sample: &Sample| {
                bar.inc(1);
                decoders.render(&sample.item.open()?, sample.source, shapes).map(&describe)
            };
            let frames: Vec<_> = batch.par_iter().with_max_len(1).map(describe).collect();
            for (sample @ &Sample { item, moment, fixated, .. }, frame) in batch.iter().zip(frames) {
                match frame {
                    Ok(frame) => {
                        match item.duration_s {
                            None => self.summary.photos += 1,
                            Some(_) => self.summary.videos += usize::from(videos.insert(&item.path)),
                        }
                        self.hand_over(reel.push(Shot { moment, fixated, frame }, sample))?;
                    }
                    Err(error) => self.summary.skipped.push(Skipped::new(&item.path, error)),
                }
            }
        }
        self.hand_over(reel.finish())
    }

    fn hand_over(&mut self, mut cuts: Vec<Cut<&Sample>>) -> Result<()> {
        let decoders = self.decoders;
        let picture = |sample: &&Sample| {
            let [rgb] = decoders.render(&sample.item.open().ok()?, sample.source, [PICTURE]).ok()?;
            rgb.try_into().ok()
        };
        while !cuts.is_empty() {
            let some = cuts.par_drain(..cuts.len().min(PICTURES_AT_ONCE));
            for (scene, samples, shown) in some.map(|cut| cut.develop(picture)).collect::<Vec<_>>() {
                let files: Vec<_> = samples.iter().map(|sample| sample.item.path.as_path()).collect();
                self.summary.scenes += 1;
                (self.keep)(Found { scene, shown: shown.map(|at| files[at]), files })?;
            }
        }
        Ok(())
    }
}
