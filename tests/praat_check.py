"""Compares `tacit inspect` with Praat on Hillenbrand's vowels, in error and in processor time.

pip install numpy praat-parselmouth
python3 tests/praat_check.py target/release/tacit DIR/voice/hillenbrand
"""

import csv
import json
import resource
import subprocess
import sys
import time
from pathlib import Path

import numpy as np
import parselmouth

COLUMNS = ("f0", "f1", "f2", "f3")
# In points of percent.
TOLERANCE = 0.3
LEAST_SPEED = 2

# For each file, the four frequencies at its steady state; and the seconds of processor time.
Measured = tuple[list[list[float]], float]


def by_tacit(tacit: str, files: list[Path], times: list[float]) -> Measured:
    """Starting, decoding and writing JSON are all counted."""
    lines = subprocess.run([tacit, "inspect", "--json", *files], capture_output=True, check=True).stdout.splitlines()
    used = resource.getrusage(resource.RUSAGE_CHILDREN)
    moments = [json.loads(line)["track"][round(100 * at)] for line, at in zip(lines, times, strict=True)]
    found = [[moment["f0_hz"] or 0, *moment["formants_hz"], 0, 0, 0][:4] for moment in moments]
    return found, used.ru_utime + used.ru_stime


def by_praat(files: list[Path], times: list[float]) -> Measured:
    """Only the analysis is counted."""
    found, seconds = [], 0.0
    for file, at in zip(files, times, strict=True):
        sound, start = parselmouth.Sound(str(file)), time.process_time()
        pitch, formants = sound.to_pitch_ac(0.01, 75), sound.to_formant_burg(0.01, 5, 5500, 0.025, 50)
        seconds += time.process_time() - start
        found.append([pitch.get_value_at_time(at), *(formants.get_value_at_time(number, at) for number in (1, 2, 3))])
    return found, seconds


def main() -> None:
    if len(sys.argv) != 3:
        sys.exit(__doc__)
    folder = Path(sys.argv[2])
    rows = [row for row in csv.DictReader((folder / "truth.csv").read_text().splitlines()) if row["time"]]
    files, times = [folder / row["file"] for row in rows], [float(row["time"]) for row in rows]
    truth = np.array([[float(row[column] or "nan") for column in COLUMNS] for row in rows])
    medians, seconds = {}, {}
    for name, (found, used) in {"Tacit": by_tacit(sys.argv[1], files, times), "Praat": by_praat(files, times)}.items():
        errors = 100 * np.abs(np.nan_to_num(found) / truth - 1)
        medians[name], seconds[name] = np.nanmedian(errors, axis=0), used
        gross = 100 * np.sum(errors > 20, axis=0) / np.sum(np.isfinite(errors), axis=0)
        print(f"{name}: F0 to F3, median error {medians[name].round(2)}%, off by over a fifth {gross.round(1)}%,")
        print(f"  {1000 * used / len(files):.2f} ms a file")
    if np.any(medians["Tacit"] > medians["Praat"] + TOLERANCE) or LEAST_SPEED * seconds["Tacit"] > seconds["Praat"]:
        sys.exit(f"Tacit should be within {TOLERANCE} points of Praat, at {LEAST_SPEED} times its speed.")


if __name__ == "__main__":
    main()
