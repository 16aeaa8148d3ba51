"""Races `tacit eval` against the Python reference matchers, and `tacit inspect` against Praat.

BASELINES holds emg/reference.py and voice/reference.py. They and praat-parselmouth need their packages installed.
"""

import os
import resource
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from pathlib import Path

# The least of this many runs, so that compiling and cold files count against neither side.
RUNS = 3
# It prints its own CPU time, to leave out the start of Python.
PRAAT = """
import sys, time, parselmouth
start = time.process_time()
for path in sys.argv[1:]:
    sound = parselmouth.Sound(path)
    sound.to_pitch_ac(0.01, 75), sound.to_formant_burg(0.01, 5, 5500, 0.025, 50)
print(time.process_time() - start)
"""


def run(scratch: str, *command: str | Path) -> tuple[float, bytes]:
    """Its CPU time and its output. Spinning threads would inflate NumPy's, so it gets one."""
    quiet = {"OMP_NUM_THREADS": "1", "OPENBLAS_NUM_THREADS": "1", "NUMBA_CACHE_DIR": scratch}
    before = resource.getrusage(resource.RUSAGE_CHILDREN)
    output = subprocess.check_output(command, env=os.environ | quiet | {"PYTHONDONTWRITEBYTECODE": "1"})
    after = resource.getrusage(resource.RUSAGE_CHILDREN)
    return after.ru_utime + after.ru_stime - before.ru_utime - before.ru_stime, output


def races(tacit: str, data: Path, baselines: Path) -> Iterator[tuple[str, float, float, float]]:
    """What was timed, our seconds, the peer's, and the most that our share of those may be."""
    with tempfile.TemporaryDirectory() as scratch:
        constants, scores = f"{scratch}/constants.npz", f"{scratch}/scores.csv"

        def least(*command: str | Path) -> float:
            return min(run(scratch, *command)[0] for _ in range(RUNS))

        for factor, learn, source, corpus, limit in [
            ("emg", "fit", "myoreadings", "myodisco", 1 / 5),
            ("voice", "train", "asc-words", "asc-mono", 1 / 3),
        ]:
            reference, manifest = baselines / factor / "reference.py", data / factor / corpus / "manifest.csv"
            run(scratch, sys.executable, reference, learn, constants, data / factor / source / "manifest.csv")
            theirs = least(sys.executable, reference, "score", constants, manifest, scores)
            ours = least(tacit, "eval", factor, manifest, "--scores", scores)
            yield f"tacit eval {factor}, on {corpus}", ours, theirs, limit

        vowels = sorted((data / "voice/hillenbrand").glob("*.flac"))
        praat = min(float(run(scratch, sys.executable, "-c", PRAAT, *vowels)[1]) for _ in range(RUNS))
        yield f"tacit inspect, on {len(vowels)} vowels", least(tacit, "inspect", "--json", *vowels), praat, 1 / 2
