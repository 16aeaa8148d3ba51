//! Reads WAV and FLAC files.

use std::{
    fs::File,
    io::{self, Cursor, Read},
    panic::{AssertUnwindSafe, catch_unwind},
    path::Path,
};

use symphonia::{
    core::{
        codecs::audio::AudioDecoderOptions,
        errors::Error,
        formats::{FormatOptions, FormatReader, TrackType},
        io::{MediaSourceStream, MediaSourceStreamOptions},
    },
    default::{
        formats::{FlacReader, WavReader},
        get_codecs,
    },
};
use tacit_factors::voice::{Sound, SoundError};
use zeroize::Zeroizing;

use crate::file::{FileError, Problem};

/// A minute of four channels of 32 bits at 48 kHz is 44 MiB.
pub const MAX_SOUND_BYTES: u64 = 64 << 20;
pub const MAX_SOUND_SECONDS: u64 = 60;
/// FLAC packs silence so tightly that a small file could otherwise fill the memory.
const MAX_SAMPLES: usize = 32 << 20;

#[derive(Debug, thiserror::Error)]
enum Unreadable {
    #[error("the file is larger than {} MiB, the most that Tacit reads", MAX_SOUND_BYTES >> 20)]
    TooLarge,
    #[error("the recording is longer than {MAX_SOUND_SECONDS} s, the most that Tacit reads. Trim it")]
    TooLong,
    #[error("the recording has over {} million samples. Keep fewer channels", MAX_SAMPLES >> 20)]
    TooManySamples,
    #[error("the file is neither WAV nor FLAC, whatever its name says. Convert it to one of them")]
    Foreign,
    #[error("the file is cut short or damaged. Copy or record it again")]
    Cut,
    #[error("the file is damaged ({0}). Copy or record it again")]
    Damaged(String),
    #[error("Tacit does not read this encoding ({0}). Convert it to PCM WAV or to FLAC")]
    Encoding(&'static str),
    #[error(transparent)]
    Sound(#[from] SoundError),
}

impl From<Error> for Unreadable {
    fn from(error: Error) -> Self {
        match error {
            Error::IoError(_) => Self::Cut,
            Error::Unsupported(what) => Self::Encoding(what),
            other => Self::Damaged(other.to_string()),
        }
    }
}

impl From<Unreadable> for io::Error {
    fn from(unreadable: Unreadable) -> Self {
        Self::new(io::ErrorKind::InvalidData, unreadable)
    }
}

/// The liveliest channel of a WAV or FLAC file, at the file's own rate and otherwise untouched.
pub fn read_sound(path: &Path) -> Result<Sound, FileError> {
    sound(path).map_err(|error| FileError { path: path.to_owned(), problem: Problem::Io(error) })
}

fn sound(path: &Path) -> io::Result<Sound> {
    let file = File::open(path)?;
    let size = file.metadata()?.len();
    if size > MAX_SOUND_BYTES {
        return Err(Unreadable::TooLarge.into());
    }
    // A pipe or a device states no size.
    let mut bytes = Zeroizing::new(Vec::with_capacity(size as usize + 1));
    if file.take(MAX_SOUND_BYTES + 1).read_to_end(&mut bytes)? as u64 > MAX_SOUND_BYTES {
        return Err(Unreadable::TooLarge.into());
    }
    // The decoder has assertions that a damaged header can trip.
    let decoded = catch_unwind(AssertUnwindSafe(|| decode(&bytes)));
    Ok(decoded.unwrap_or_else(|_| Err(Unreadable::Damaged("its header makes no sense".into())))?)
}

fn decode(bytes: &[u8]) -> Result<Sound, Unreadable> {
    let mut reader = reader(bytes)?;
    let track = reader.default_track(TrackType::Audio).ok_or(SoundError::Empty)?;
    let format = track.codec_params.as_ref().and_then(|format| format.audio()).ok_or(SoundError::Empty)?;
    let rate_hz = format.sample_rate.unwrap_or(0);
    // A rate that no sound may have is named before anything is sized by it.
    Sound::new(rate_hz, vec![0.0])?;
    let most_frames = MAX_SOUND_SECONDS * u64::from(rate_hz);
    // A recorder that writes to a pipe cannot state the length, and puts nothing or nearly 2 GiB there.
    let streamed = |frames: &u64| bytes.starts_with(b"RIFF") && *frames >= 1 << 26;
    let stated_frames = track.num_frames.filter(|frames| !streamed(frames));
    if stated_frames.is_some_and(|frames| frames > most_frames) {
        return Err(Unreadable::TooLong);
    }
    let mut decoder = get_codecs().make_audio_decoder(format, &AudioDecoderOptions::default())?;
    let count = format.channels.as_ref().map_or(1, |channels| channels.count().max(1));
    let room = (stated_frames.unwrap_or(0) as usize * count).min(MAX_SAMPLES);
    let mut interleaved = Zeroizing::new(Vec::<f32>::with_capacity(room));
    loop {
        let packet = match reader.next_packet() {
            Ok(Some(packet)) => packet,
            Ok(None) | Err(Error::IoError(_)) => break,
            Err(error) => return Err(error.into()),
        };
        let block = decoder.decode(&packet)?;
        if block.num_planes() != count {
            return Err(Unreadable::Damaged("its number of channels changes".into()));
        }
        let (start, end) = (interleaved.len(), interleaved.len() + block.samples_interleaved());
        if (end / count) as u64 > most_frames {
            return Err(Unreadable::TooLong);
        }
        if end > MAX_SAMPLES {
            return Err(Unreadable::TooManySamples);
        }
        interleaved.resize(end, 0.0);
        block.copy_to_slice_interleaved(&mut interleaved[start..]);
    }
    if stated_frames.is_some_and(|frames| ((interleaved.len() / count) as u64) < frames) {
        return Err(Unreadable::Cut);
    }
    Ok(Sound::new(rate_hz, liveliest(&interleaved, count))?)
}

fn reader(bytes: &[u8]) -> Result<Box<dyn FormatReader + '_>, Unreadable> {
    let stream = MediaSourceStream::new(Box::new(Cursor::new(bytes)), MediaSourceStreamOptions::default());
    match bytes.first_chunk() {
        Some(b"RIFF") if bytes.get(8..12).is_none_or(|form| form == b"WAVE") => {
            Ok(Box::new(WavReader::try_new(stream, FormatOptions::default())?))
        }
        Some(b"fLaC") => Ok(Box::new(FlacReader::try_new(stream, FormatOptions::default())?)),
        _ if bytes.is_empty() => Err(SoundError::Empty.into()),
        _ => Err(Unreadable::Foreign),
    }
}

/// The channel that varies most. An array's dead channels sit at a steady offset, and averaging live ones
/// would cancel whatever reaches them out of phase.
fn liveliest(interleaved: &[f32], count: usize) -> Vec<f32> {
    if count == 1 {
        return interleaved.to_vec();
    }
    let channel = |number| interleaved.iter().skip(number).step_by(count).copied();
    let variation = |number| {
        let mean = channel(number).map(f64::from).sum::<f64>() / (interleaved.len() / count) as f64;
        channel(number).map(|sample| (f64::from(sample) - mean).powi(2)).sum::<f64>()
    };
    let variations = (0..count).rev().map(|number| (number, variation(number)));
    channel(variations.max_by(|a, b| a.1.total_cmp(&b.1)).map_or(0, |(number, _)| number)).collect()
}
