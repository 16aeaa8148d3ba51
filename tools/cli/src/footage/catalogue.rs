//! From the files' headers to the frames worth decoding, in the order in which they were taken.

use std::{
    fs::File,
    path::{Path, PathBuf},
};

use anyhow::{Context, Result, ensure};
use indicatif::ProgressBar;
use rayon::{iter::Either, prelude::*};
use tacit_factors::recall::Moment;

use super::{
    Skipped,
    clock::{self, Clock},
    decoder::{self, Decoders, Facts, Source},
    numbering, pupil, walk,
};

/// As often as a wearable camera takes a photo.
const STEP_S: f64 = 30.0;
/// A short video is sampled more closely, to have about this many frames.
const FEW_FRAMES: f64 = 24.0;
const LEAST_STEP_S: f64 = 2.0;

/// A photo or a video.
pub struct Item {
    pub path: PathBuf,
    pub start: Moment,
    /// None for a photo.
    pub duration_s: Option<f64>,
    bytes: u64,
    copy: Option<File>,
}

/// A frame to decode.
pub struct Sample<'a> {
    pub item: &'a Item,
    pub source: Source,
    pub moment: Moment,
    pub fixated: Option<bool>,
}

/// With the copy that the decoder was given instead, if it needed one.
pub fn probe(path: &Path, decoders: &Decoders) -> Result<(Facts, Option<File>)> {
    let file = walk::open(path)?;
    let copy = if decoder::is_video(&file)? { decoder::readable_copy(&file)? } else { None };
    let mut facts = decoders.probe(copy.as_ref().unwrap_or(&file))?;
    facts.stamp = pupil::stamp(path).or(facts.stamp);
    Ok((facts, copy))
}

/// By time, without copies or whatever has no believable time.
pub fn items(
    files: Vec<PathBuf>,
    decoders: &Decoders,
    clock: &Clock,
    bar: &ProgressBar,
    skipped: &mut Vec<Skipped>,
) -> Vec<Item> {
    let read = |path: PathBuf| {
        bar.inc(1);
        let read = || {
            let (facts, copy) = probe(&path, decoders)?;
            anyhow::Ok((clock.place(facts.stamp)?, facts.duration_s, path.metadata()?.len(), copy))
        };
        let (start, duration_s, bytes, copy) = read().map_err(|error| Skipped::new(&path, error))?;
        Ok(Item { path, start, duration_s, bytes, copy })
    };
    let (mut items, unread): (Vec<_>, Vec<_>) = files
        .into_par_iter()
        .map(read)
        .partition_map(|item: Result<Item, Skipped>| item.map_or_else(Either::Right, Either::Left));
    skipped.extend(unread);

    let causes = chapters(&mut items);
    drop_with(causes, &mut items, skipped);
    let causes = set_back(&items);
    drop_with(causes, &mut items, skipped);
    items.sort_by_key(|item| item.start);
    let causes = items.iter().enumerate().map(|(at, item)| needless(item, &items[..at], clock)).collect();
    drop_with(causes, &mut items, skipped);
    items
}

fn drop_with(causes: Vec<Option<String>>, items: &mut Vec<Item>, skipped: &mut Vec<Skipped>) {
    let mut causes = causes.into_iter();
    items.retain(|item| {
        causes.next().flatten().map(|cause| skipped.push(Skipped::new(&item.path, cause))).is_none()
    });
}

/// Later chapters repeat the first one's time, so each is moved to the end of the one before it.
fn chapters(items: &mut [Item]) -> Vec<Option<String>> {
    let videos = items.iter().enumerate().filter(|(_, item)| item.duration_s.is_some());
    let mut chapters: Vec<_> =
        videos.filter_map(|(at, item)| Some((numbering::chapter(&item.path)?, at))).collect();
    chapters.sort();
    let (mut causes, mut starts) = (vec![None; items.len()], Vec::new());
    for recording in chapters.chunk_by(|(a, _), (b, _)| a.recording == b.recording) {
        let (first, mut next, mut elapsed_s) = (items[recording[0].1].start, 1, 0.0);
        for &(ref chapter, at) in recording {
            if chapter.number > next {
                causes[at] = Some(format!(
                    "chapter {next} of its recording is missing or unreadable, so its time is unknown"
                ));
            } else if chapter.number == next {
                starts.extend(clock::later(first, elapsed_s).ok().map(|start| (at, start)));
                (next, elapsed_s) = (next + 1, elapsed_s + items[at].duration_s.unwrap_or_default());
            }
        }
    }
    starts.into_iter().for_each(|(at, start)| items[at].start = start.max(items[at].start));
    causes
}

fn set_back(items: &[Item]) -> Vec<Option<String>> {
    let named: Vec<_> = items.iter().map(|item| (item.path.as_path(), item.start)).collect();
    let cause = |item: &Item| {
        let shown = clock::shown(item.start);
        format!(
            "it is dated {shown}, out of turn with the files numbered next to it: the clock went backward"
        )
    };
    items.iter().zip(numbering::out_of_turn(&named)).map(|(item, stray)| stray.then(|| cause(item))).collect()
}

fn needless(item: &Item, earlier: &[Item], clock: &Clock) -> Option<String> {
    if clock::later(item.start, item.duration_s.unwrap_or_default()).is_ok_and(|end| clock.is_stale(end)) {
        let shown = clock::shown(item.start);
        return Some(format!(
            "it is dated {shown}, too old to ask about. If it is newer, set the camera's clock"
        ));
    }
    let mut together = earlier.iter().rev().take_while(|other| other.start == item.start);
    let original = together.find(|other| other.bytes == item.bytes)?;
    Some(format!("it is a copy of {}", original.path.to_string_lossy().escape_debug()))
}

impl Item {
    pub fn open(&self) -> Result<File> {
        self.copy.as_ref().map_or_else(|| walk::open(&self.path), |copy| Ok(copy.try_clone()?))
    }

    /// A video gives a frame for each step: that of its longest fixation, where they are known.
    pub fn samples(&self, decoders: &Decoders, skipped: &mut Vec<Skipped>) -> Vec<Sample<'_>> {
        let Some(duration_s) = self.duration_s else {
            return vec![Sample { item: self, source: Source::Photo, moment: self.start, fixated: None }];
        };
        let steps = (duration_s / (duration_s / FEW_FRAMES).clamp(LEAST_STEP_S, STEP_S)).round().max(1.0);
        let fixations = pupil::fixations_of(&self.path).and_then(|path| {
            self.fixations(&path, decoders).map_err(|error| skipped.push(Skipped::new(&path, error))).ok()
        });
        let sample = |step: u32| {
            let [from, middle, to] =
                [0.0, 0.5, 1.0].map(|part| (f64::from(step) + part) * duration_s / steps);
            let within = fixations.iter().flatten().filter(|(second, _)| (from..to).contains(second));
            let longest = within.max_by(|a, b| a.1.total_cmp(&b.1)).map(|&(second, _)| second);
            Some(Sample {
                item: self,
                source: longest.map_or(Source::Near(middle), Source::Exactly),
                moment: clock::later(self.start, longest.unwrap_or(middle)).ok()?,
                fixated: fixations.as_ref().map(|_| longest.is_some()),
            })
        };
        (0..steps as u32).filter_map(sample).collect()
    }

    /// The second and the length of each.
    fn fixations(&self, path: &Path, decoders: &Decoders) -> Result<Vec<(f64, f64)>> {
        let (fixations, times) = (pupil::fixations(path)?, decoders.frame_times(&self.open()?)?);
        ensure!(!fixations.is_empty(), "it holds no fixations");
        let timed = fixations.iter().map(|it| Some((*times.get(it.frame)?, it.duration_ms)));
        timed.collect::<Option<_>>().context("it names frames that the video lacks, so it is another video's")
    }
}
