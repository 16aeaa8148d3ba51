"""Races `tacit eval` against the Python reference matchers.

BASELINES holds emg/reference.py and voice/reference.py. They need NumPy, SciPy, Numba and soundfile.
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


def run(scratch: str, *command: str | Path) -> float:
    """Its CPU time. Spinning threads would inflate NumPy's, so it gets one."""
    quiet = {"OMP_NUM_THREADS": "1", "OPENBLAS_NUM_THREADS": "1", "NUMBA_CACHE_DIR": scratch}
    before = resource.getrusage(resource.RUSAGE_CHILDREN)
    subprocess.check_output(command, env=os.environ | quiet | {"PYTHONDONTWRITEBYTECODE": "1"})
    after = resource.getrusage(resource.RUSAGE_CHILDREN)
    return after.ru_utime + after.ru_stime - before.ru_utime - before.ru_stime


def races(tacit: str, data: Path, baselines: Path) -> Iterator[tuple[str, float, float, float]]:
    """What was timed, our seconds, the peer's, and the most that our share of those may be."""
    with tempfile.TemporaryDirectory() as scratch:
        constants, scores = f"{scratch}/constants.npz", f"{scratch}/scores.csv"

        def least(*command: str | Path) -> float:
            return min(run(scratch, *command) for _ in range(RUNS))

        for factor, learn, source, corpus, limit in [
            ("emg", "fit", "myoreadings", "myodisco", 1 / 5),
            ("voice", "train", "asc-words", "asc-mono", 1 / 3),
        ]:
            reference, manifest = baselines / factor / "reference.py", data / factor / corpus / "manifest.csv"
            run(scratch, sys.executable, reference, learn, constants, data / factor / source / "manifest.csv")
            theirs = least(sys.executable, reference, "score", constants, manifest, scores)
            ours = least(tacit, "eval", factor, manifest, "--scores", scores)
            yield f"tacit eval {factor}, on {corpus}", ours, theirs, limit
