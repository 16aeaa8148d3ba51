//! One direction of a raw ALSA device, in floats.

use std::{
    thread,
    time::{Duration, Instant},
};

use alsa::{
    Direction, PCM, ValueOr,
    pcm::{self, Access, HwParams},
};
use zeroize::Zeroizing;

use super::Format;
use crate::audio::{Cause, duplex::STALL};

const PERIOD_US: u32 = 20_000;
/// The card gives as much of it as it can.
const BUFFER_US: u32 = 1_000_000;
/// A cancel is noticed this soon, even if the card has stopped.
const WAIT_MS: u32 = 50;
const DRAIN_STEP: Duration = Duration::from_millis(5);

pub struct Pcm {
    pcm: PCM,
    format: Format,
    /// 4 or 2.
    sample_bytes: usize,
    /// As long as the card's buffer.
    bytes: Zeroizing<Vec<u8>>,
}

impl Pcm {
    /// Never waits for a busy device, and never resamples. It gets as near to `channels` as it can.
    pub fn open(
        card_id: &str,
        device: u32,
        direction: Direction,
        rate_hz: u32,
        channels: u32,
    ) -> Result<Self, Cause> {
        // With every argument given, none is taken from the environment or the configuration's defaults.
        let pcm = PCM::new(&format!("hw:CARD={card_id},DEV={device},SUBDEV=0"), direction, true)?;
        Self::configure(pcm, rate_hz, channels)
    }

    fn configure(pcm: PCM, rate_hz: u32, channels: u32) -> Result<Self, Cause> {
        let (format, sample_bytes) =
            negotiate(&pcm, rate_hz, channels).map_err(|error| match error.errno() {
                libc::EINVAL => Cause::Unsupported,
                _ => error.into(),
            })?;
        let software = pcm.sw_params_current()?;
        // Only `start` starts it.
        software.set_start_threshold(software.get_boundary()?)?;
        software.set_avail_min(format.period as pcm::Frames)?;
        pcm.sw_params(&software)?;
        drop(software);
        let bytes = Zeroizing::new(vec![0; format.buffer * format.channels * sample_bytes]);
        Ok(Self { pcm, format, sample_bytes, bytes })
    }

    /// A configuration file can give the name `hw` to anything.
    pub(super) fn is_hardware(&self, card_number: u32, device: u32) -> Result<bool, Cause> {
        let info = self.pcm.info()?;
        let is_raw = self.pcm.get_type()? == pcm::Type::Hw;
        Ok(is_raw && u32::try_from(info.get_card()) == Ok(card_number) && info.get_device() == device)
    }

    pub fn format(&self) -> Format {
        self.format
    }

    pub fn start(&mut self) -> Result<(), Cause> {
        Ok(self.pcm.start()?)
    }

    /// Waits briefly for a period, fills the start of `frames`, interleaved, and returns how many samples that is.
    pub fn read(&mut self, frames: &mut [f32]) -> Result<usize, Cause> {
        self.pcm.wait(Some(WAIT_MS))?;
        let room = self.bytes.len().min(frames.len() * self.sample_bytes);
        let count = moved(self.pcm.io_bytes().readi(&mut self.bytes[..room]))? * self.format.channels;
        let frames = frames[..count].iter_mut();
        match self.sample_bytes {
            4 => frames.zip(self.bytes.as_chunks().0).for_each(|(sample, bytes)| {
                *sample = i32::from_ne_bytes(*bytes) as f32 / -(i32::MIN as f32);
            }),
            _ => frames.zip(self.bytes.as_chunks().0).for_each(|(sample, bytes)| {
                *sample = f32::from(i16::from_ne_bytes(*bytes)) / -f32::from(i16::MIN);
            }),
        }
        Ok(count)
    }

    /// Queues one channel as the first two. Any others stay silent.
    pub fn write(&mut self, samples: &[f32]) -> Result<(), Cause> {
        let (frame_bytes, deadline) = (self.format.channels * self.sample_bytes, Instant::now() + STALL);
        for samples in samples.chunks(self.format.buffer) {
            for (&sample, frame) in samples.iter().zip(self.bytes.chunks_exact_mut(frame_bytes)) {
                match self.sample_bytes {
                    4 => pair(frame, ((sample * -(i32::MIN as f32)) as i32).to_ne_bytes()),
                    _ => pair(frame, ((sample * -f32::from(i16::MIN)).round() as i16).to_ne_bytes()),
                }
            }
            let mut rest = &self.bytes[..samples.len() * frame_bytes];
            loop {
                rest = &rest[moved(self.pcm.io_bytes().writei(rest))? * frame_bytes..];
                match () {
                    () if rest.is_empty() => break,
                    () if Instant::now() > deadline => return Err(Cause::Stalled),
                    () => self.pcm.wait(Some(WAIT_MS))?,
                };
            }
        }
        Ok(())
    }

    /// Returns when all has been played but the last `silent` frames. It keeps adding silence, because a card
    /// that runs dry plays on into what its buffer held before.
    pub(super) fn drain(&mut self, mut silent: usize) -> Result<(), Cause> {
        let (silence, deadline) = (vec![0.0; self.format.buffer], Instant::now() + STALL);
        while Instant::now() < deadline {
            let (room, queued) = self.pcm.avail_delay()?;
            if queued <= silent as pcm::Frames {
                return Ok(());
            }
            let room = usize::try_from(room).unwrap_or(0).min(silence.len());
            self.write(&silence[..room])?;
            silent += room;
            thread::sleep(DRAIN_STEP);
        }
        Err(Cause::Stalled)
    }
}

/// Leaves the device prepared. Returns a sample's width in bytes too.
fn negotiate(pcm: &PCM, rate_hz: u32, channels: u32) -> alsa::Result<(Format, usize)> {
    let hardware = HwParams::any(pcm)?;
    hardware.set_rate_resample(false)?;
    hardware.set_access(Access::RWInterleaved)?;
    hardware.set_rate(rate_hz, ValueOr::Nearest)?;
    let is_wide = hardware.test_format(pcm::Format::s32()).is_ok();
    hardware.set_format(if is_wide { pcm::Format::s32() } else { pcm::Format::s16() })?;
    let channels = hardware.set_channels_near(channels)? as usize;
    // The period comes first: a buffer chosen first can leave only long ones.
    hardware.set_period_time_near(PERIOD_US, ValueOr::Nearest)?;
    hardware.set_buffer_time_near(BUFFER_US, ValueOr::Nearest)?;
    pcm.hw_params(&hardware)?;
    let (buffer, period) = pcm.get_params()?;
    Ok((Format { channels, period: period as usize, buffer: buffer as usize }, if is_wide { 4 } else { 2 }))
}

/// A transfer that would have waited has moved no frames.
fn moved(result: alsa::Result<usize>) -> alsa::Result<usize> {
    result
        .or_else(|error| if matches!(error.errno(), libc::EAGAIN | libc::EINTR) { Ok(0) } else { Err(error) })
}

fn pair<const BYTES: usize>(frame: &mut [u8], sample: [u8; BYTES]) {
    frame.as_chunks_mut().0.iter_mut().take(2).for_each(|channel| *channel = sample);
}

#[cfg(test)]
mod tests {
    use std::fs;

    use super::*;

    #[test]
    fn what_is_written_reaches_the_first_two_channels_and_no_other() {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("played");
        let device = PCM::new(&format!("file:FILE={},FORMAT=raw", path.display()), Direction::Playback, true);
        let mut pcm = Pcm::configure(device.unwrap(), 44_100, 3).unwrap();
        pcm.write(&[0.5, -0.25]).unwrap();
        pcm.start().unwrap();
        drop(pcm);
        let bytes = fs::read(path).unwrap();
        let played: Vec<_> = bytes.as_chunks().0.iter().map(|&sample| i32::from_ne_bytes(sample)).collect();
        assert_eq!(played, [1 << 30, 1 << 30, 0, -1 << 29, -1 << 29, 0]);
    }
}
