//! What cameras' file names say about time: the chapters of one recording, and the order of photos.

use std::path::Path;

use tacit_factors::recall::Moment;

/// A clock that is corrected by less than this leaves the order of scenes as it was.
const SET_BACK_S: i64 = 120;

/// A part of a GoPro recording. They sort by recording, and then in the order in which they were filmed.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
pub struct Chapter<'a> {
    /// The folder and the recording's number.
    pub recording: (&'a Path, u32),
    /// From 1.
    pub number: u32,
}

/// GH010042 is followed by GH020042, and on older models GOPR0042 by GP010042.
pub fn chapter(path: &Path) -> Option<Chapter<'_>> {
    let (folder, prefix, recording) = numbered(path)?;
    let number = match prefix.to_ascii_uppercase().split_at_checked(2)? {
        ("GO", "PR") => 1,
        ("GP", number) => number.parse::<u32>().ok()? + 1,
        ("GH" | "GX" | "GS", number) => number.parse().ok()?,
        _ => return None,
    };
    Some(Chapter { recording: (folder, recording), number })
}

/// Four characters and four digits, as the DCF standard has it.
fn numbered(path: &Path) -> Option<(&Path, &str, u32)> {
    let (prefix, digits) = path.file_stem()?.to_str().filter(|stem| stem.len() == 8)?.split_at_checked(4)?;
    Some((path.parent()?, prefix, digits.parse().ok()?))
}

/// For photos in the order of their names, whether each one's time goes against the camera's count.
pub fn out_of_turn(photos: &[(&Path, Moment)]) -> Vec<bool> {
    let follows = |(first, _): &(&Path, Moment), (second, _): &(&Path, Moment)| {
        let next = numbered(first).map(|(folder, prefix, number)| (folder, prefix, number + 1));
        next.is_some() && next == numbered(second)
    };
    let judge = |run: &[(&Path, Moment)]| {
        let times: Vec<_> = run.iter().map(|(_, moment)| moment.unix_s()).collect();
        let stretches: Vec<_> = times.chunk_by(|first, second| *second >= first - SET_BACK_S).collect();
        // Numbers that keep going against the times were not given by the camera.
        if stretches.len() > 2 + times.len() / 20 {
            return vec![false; times.len()];
        }
        // The longest stretch is believed, and whatever falls in before or after it.
        let longest = stretches.iter().rev().max_by_key(|stretch| stretch.len()).expect("a run is not empty");
        let start = stretches.iter().take_while(|it| !std::ptr::eq(**it, *longest)).map(|it| it.len()).sum();
        let (first, last) = (longest[0] + SET_BACK_S, longest[longest.len() - 1] - SET_BACK_S);
        let strays = |(at, &time): (usize, &i64)| {
            (at < start && time > first) || (at >= start + longest.len() && time < last)
        };
        times.iter().enumerate().map(strays).collect()
    };
    photos.chunk_by(follows).flat_map(judge).collect()
}
