//! How well each electrode touches the skin: the board drives a small current through it, and the voltage tells.

use std::{f64::consts::TAU, ops::Range};

use tacit_factors::emg::{Signal, railed_channels};

use super::{
    Board, Fault, Known, Stream,
    dialogue::{Command, Dialogue, Firmware},
};

/// The firmware's test current, and the resistor in series with each pin.
const MICROAMPERES: f64 = 0.006;
const SERIES_OHMS: f64 = 2200.0;
/// The tone is 31.25 Hz, from the oscillator that also times the samples.
const SAMPLES_A_CYCLE: f64 = 8.0;
/// A quarter of a second for the electrodes to settle, then 32 whole cycles.
const MEASURED: Range<usize> = 64..320;

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Impedance {
    pub channel: u8,
    /// Of the electrodes on the P and the N pin. Infinite where the channel is railed, as when one is off.
    pub ohms: [f32; 2],
}

impl Stream {
    /// Measures every electrode, which takes some seconds, and gives the stream back without the tone.
    pub async fn impedance(self) -> Result<(Self, Vec<Impedance>), Fault> {
        let (known, mut board) = (self.known(), self.board);
        // The first firmware takes only one byte at a time. There the next start ends the tone.
        board.port.farewell = if known.firmware == Firmware::V1 { b"s" } else { b"sd" };
        let mut positive = restart(board, known, [true, false]).await?;
        let positive_ohms = ohms(&positive.record(MEASURED).await?);
        let mut negative = restart(positive.board, known, [false, true]).await?;
        let negative_ohms = ohms(&negative.record(MEASURED).await?);
        let mut stream = restart(negative.board, known, [false, false]).await?;
        stream.board.port.farewell = b"s";

        let pins = positive_ohms.into_iter().zip(negative_ohms);
        let channels = stream.board.layout.channels.iter().zip(pins);
        let impedances = channels.map(|(&channel, ohms)| Impedance { channel, ohms: ohms.into() }).collect();
        Ok((stream, impedances))
    }
}

/// A board confirms its settings only while it is stopped.
async fn restart(board: Board, known: Known, pins: [bool; 2]) -> Result<Stream, Fault> {
    let commands: Vec<_> = board
        .layout
        .channels
        .iter()
        .map(|&channel| Command::lead_off(known.firmware, channel, pins))
        .collect();
    let mut dialogue = Dialogue::new(&board.port);
    dialogue.stop().await?;
    dialogue.in_turn(known.firmware, &commands).await?;
    Stream::begin(board, known)
}

/// For each channel, by OpenBCI's formula: the tone's amplitude over the current, less the resistor.
fn ohms(signal: &Signal) -> Vec<f32> {
    let (channels, railed) = (&signal.layout().channels, railed_channels(signal));
    let of_channel = |(index, channel)| {
        if railed.contains(channel) {
            return f32::INFINITY;
        }
        (tone_uv(signal.channel(index), signal.samples()) / MICROAMPERES - SERIES_OHMS).max(0.0) as f32
    };
    channels.iter().enumerate().map(of_channel).collect()
}

/// One bin of a Fourier transform. The Hann window keeps out the offset, its drift and the mains.
fn tone_uv(values: impl Iterator<Item = f32>, samples: usize) -> f64 {
    let (mut real, mut imaginary) = (0.0, 0.0);
    for (index, value) in values.enumerate() {
        let windowed = f64::from(value) * (1.0 - (TAU * index as f64 / samples as f64).cos());
        let (sine, cosine) = (TAU * index as f64 / SAMPLES_A_CYCLE).sin_cos();
        (real, imaginary) = (real + windowed * cosine, imaginary + windowed * sine);
    }
    2.0 * f64::hypot(real, imaginary) / samples as f64
}
