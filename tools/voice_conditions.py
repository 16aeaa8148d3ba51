"""Writes a corpus of 16 kHz voices as it would sound under another condition.

pip install numpy scipy soundfile
python3 tools/voice_conditions.py DIR/voice OUT

OUT/CONDITION/CORPUS gets a manifest and its recordings, for `tacit eval voice` and `tacit fit voice`.
"""

import csv
import shutil
import sys
import zlib
from collections import defaultdict
from collections.abc import Sequence
from pathlib import Path

import numpy as np
import soundfile
from numpy.typing import NDArray
from scipy import signal

Samples = NDArray[np.float64]

RATE_HZ = 16_000
CORPORA = ("asc-mono", "fsgdd")
NOISE_BELOW_DB = 15
# A thin laptop microphone, as decibels at each frequency.
MIC_DB = {0: -24, 100: -12, 200: -4, 400: 0, 900: -3, 1800: 1, 3000: 6, 4500: 2, 6000: -3, 8000: -12}
DECAY_S = 0.4
DIRECT_DB = 6
# `eq` matches spectra in bands of 250 Hz, and then hides each recorder's own hiss.
EQ_WINDOW = 64
EQ_NOISE_BELOW_DB = 30


def read(path: Path) -> Samples:
    samples, rate_hz = soundfile.read(path)
    if rate_hz != RATE_HZ or samples.ndim != 1:
        sys.exit(f"{path} is not one channel at {RATE_HZ} Hz.")
    return np.asarray(samples)


def pink(length: int, random: np.random.Generator) -> Samples:
    white = np.fft.rfft(random.standard_normal(32_768))
    hertz = np.linspace(0, RATE_HZ / 2, len(white)).clip(min=50)
    return np.resize(np.fft.irfft(white / np.sqrt(hertz)), length)


def in_noise(voice: Samples, noise: Samples, below_db: float) -> Samples:
    """The voice's level is that of its 20 ms blocks within 20 dB of the loudest."""
    blocks = np.square(np.resize(voice, (len(voice) // 320, 320))).mean(axis=1)
    level = blocks[blocks >= blocks.max() / 100].mean()
    return np.asarray(voice + (noise - noise.mean()) / noise.std() * np.sqrt(level) * 10 ** (-below_db / 20))


def equalised(voice: Samples, hertz: Sequence[float] | Samples, decibels: Sequence[float] | Samples) -> Samples:
    padded = 2 ** (len(voice) + 512).bit_length()
    gains = 10 ** (np.interp(np.fft.rfftfreq(padded, 1 / RATE_HZ), hertz, decibels) / 20)
    return np.fft.irfft(gains * np.fft.rfft(voice, padded))[: len(voice)]


def in_room(voice: Samples, random: np.random.Generator) -> Samples:
    times = np.arange(int(DECAY_S * RATE_HZ)) / RATE_HZ
    tail = np.where(times > 0.002, random.standard_normal(len(times)) * 1e-3 ** (times / DECAY_S), 0)
    echo = signal.fftconvolve(voice, tail / np.linalg.norm(tail))[: len(voice)]
    return np.asarray(voice + echo * 10 ** (-DIRECT_DB / 20))


def probe_under(condition: str, voice: Samples, noises: list[Samples], random: np.random.Generator) -> Samples:
    if condition == "mic":
        return equalised(voice, list(MIC_DB), list(MIC_DB.values()))
    if condition == "room":
        return in_room(voice, random)
    choice = random.integers(len(noises) + 1)
    if choice == len(noises):
        return in_noise(voice, pink(len(voice), random), NOISE_BELOW_DB)
    start = random.integers(len(noises[choice]) - len(voice))
    return in_noise(voice, noises[choice][start : start + len(voice)], NOISE_BELOW_DB)


def corrections(subjects: list[str], voices: list[Samples]) -> dict[str, Samples]:
    """The decibels that bring each subject's long-term spectrum to the mean of everybody's."""
    spectra = defaultdict(list)
    for subject, voice in zip(subjects, voices, strict=True):
        _, power = signal.welch(voice, nperseg=EQ_WINDOW, detrend=False)
        spectra[subject].append(10 * np.log10(power / power.sum() + 1e-12))
    own = {subject: np.mean(each, axis=0) for subject, each in spectra.items()}
    return {subject: np.mean(list(own.values()), axis=0) - spectrum for subject, spectrum in own.items()}


def write(manifest: Path, noises: list[Samples], out: Path) -> None:
    rows = list(csv.DictReader(manifest.read_text().splitlines()))
    voices = [read(manifest.parent / row["path"]) for row in rows]
    decibels = corrections([row["subject"] for row in rows], voices)
    for condition in ("eq", "noise", "mic", "room"):
        folder = out / condition / manifest.parent.name
        for row, voice in zip(rows, voices, strict=True):
            random = np.random.default_rng(zlib.crc32(row["path"].encode()))
            if condition == "eq":
                voice = equalised(voice, np.linspace(0, RATE_HZ / 2, EQ_WINDOW // 2 + 1), decibels[row["subject"]])
                voice = in_noise(voice, pink(len(voice), random), EQ_NOISE_BELOW_DB)
            elif row["role"] == "probe":
                voice = probe_under(condition, voice, noises, random)
            (folder / row["path"]).parent.mkdir(parents=True, exist_ok=True)
            soundfile.write(folder / row["path"], voice.clip(-1, 1), RATE_HZ)
        shutil.copyfile(manifest, folder / "manifest.csv")


def main() -> None:
    if len(sys.argv) != 3:
        sys.exit(__doc__)
    data, out = map(Path, sys.argv[1:])
    noises = [read(path) for path in sorted(data.glob("noise/*.flac"))]
    for corpus in CORPORA:
        write(data / corpus / "manifest.csv", noises, out)


if __name__ == "__main__":
    main()
