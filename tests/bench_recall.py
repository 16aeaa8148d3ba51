"""Times `tacit recall import` in the simulator: against the paper's pipeline, on many photos, and on a long video.

usage: bench_recall.py RELEASE DATA BASELINES

BASELINES holds recall/paper.py, which needs OpenCV and scikit-learn.
"""

import json
import os
import re
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from datetime import datetime, timedelta
from pathlib import Path
from typing import NamedTuple

RUNS = 3
EXIF_TIME = re.compile(rb"\d{4}:\d\d:\d\d \d\d:\d\d:\d\d")
# The two days before today, which begins at 04:00.
FIRST_DAWN = (datetime.now() - timedelta(days=2, hours=4)).replace(hour=4, minute=0, second=0, microsecond=0)


class Cost(NamedTuple):
    cpu_s: float
    wall_s: float
    # Of the largest of the command and its decoders.
    memory_mb: float


def agent_cpu_s() -> float:
    """The simulator's agent is a sibling of this script."""
    for stat in Path("/proc").glob("[0-9]*/stat"):
        try:
            name, rest = stat.read_text().rsplit(")", 1)
        except OSError:
            continue
        if name.endswith("(tacitd") and int(rest.split()[1]) == os.getppid():
            return sum(map(int, rest.split()[11:13])) / os.sysconf("SC_CLK_TCK")
    raise SystemExit("The simulator's agent is not running.")


def measure(tacit: str, folder: str) -> Cost:
    """Runs inside the simulator. The agent's share of the work counts."""
    agent, start = agent_cpu_s(), time.monotonic()
    child = os.posix_spawn(
        tacit, [tacit, "recall", "import", folder], os.environ, file_actions=[(os.POSIX_SPAWN_DUP2, 2, 1)]
    )
    _, status, usage = os.wait4(child, 0)
    if status != 0:
        raise SystemExit("The import failed.")
    cpu_s = usage.ru_utime + usage.ru_stime + agent_cpu_s() - agent
    return Cost(cpu_s, time.monotonic() - start, usage.ru_maxrss / 1024)


def imported(release: str, folder: Path) -> Cost:
    simulator = [f"{release}/tacit-sim", "run", "--factors=pattern", "--unpaced", "--"]
    command = [*simulator, sys.executable, "-B", __file__, f"{release}/tacit", str(folder)]
    result = subprocess.run(command, capture_output=True, text=True, check=False)
    if result.returncode != 0:
        raise SystemExit(result.stderr)
    return Cost(*json.loads(result.stdout))


def card(folder: Path, photos: list[Path], count: int) -> Path:
    """The photos, over and over, spread over the last two days at up to 30 s apart."""
    folder.mkdir()
    each_day = (count + 1) // 2
    for number in range(count):
        day, tick = divmod(number, each_day)
        taken = FIRST_DAWN + timedelta(days=day, seconds=tick * min(30, 80_000 // each_day))
        photo = EXIF_TIME.sub(f"{taken:%Y:%m:%d %H:%M:%S}".encode(), photos[number % len(photos)].read_bytes())
        (folder / f"{number:06}.jpg").write_bytes(photo)
    return folder


def hour_of_video(folder: Path) -> Path:
    """Two seconds of 1080p H.264 at 30 frames a second, copied 1,800 times."""
    clip, video, ffmpeg = folder / "clip.mp4", folder / "hour.mp4", ["ffmpeg", "-v", "error", "-nostdin"]
    source = ["-f", "lavfi", "-i", "testsrc2=s=1920x1080:r=30:d=2"]
    subprocess.check_call([*ffmpeg, *source, "-preset", "veryfast", "-g", "30", "-b:v", "4M", str(clip)])
    date = f"creation_time={(FIRST_DAWN + timedelta(hours=8)).astimezone().isoformat()}"
    loop = ["-stream_loop", "1799", "-i", str(clip)]
    subprocess.check_call([*ffmpeg, *loop, "-c", "copy", "-metadata", date, str(video)])
    return video


def rows(release: str, data: Path, baselines: Path) -> Iterator[tuple[str, float, str, float | None]]:
    """What was measured, its value and unit, and the most that it may be."""
    edub = data / "recall/edub"
    photos = sorted(edub.glob("*/*.jpg"))
    paper = [sys.executable, "-B", str(baselines / "recall/paper.py"), "speed", str(edub)]
    theirs = min(float(subprocess.check_output(paper).split()[0]) for _ in range(RUNS))
    with tempfile.TemporaryDirectory(dir="/var/tmp") as name:
        scratch = Path(name)
        same = card(scratch / "edub", photos, len(photos))
        ours = min(imported(release, same).cpu_s for _ in range(RUNS))
        yield "tacit recall import, on edub", ours, "s", None
        yield f"  as a share of its peer's {theirs:.2f} s", ours / theirs, "", 1 / 2
        few, many = (imported(release, card(scratch / str(count), photos, count)) for count in (2_000, 20_000))
        yield "  20,000 photos", many.cpu_s, "s", None
        yield f"  as a multiple of 2,000's {few.cpu_s:.2f} s", many.cpu_s / few.cpu_s, "", 12
        yield f"  memory, as a multiple of 2,000's {few.memory_mb:.0f} MB", many.memory_mb / few.memory_mb, "", 2
        yield f"  cores in use, of {len(os.sched_getaffinity(0))}", many.cpu_s / many.wall_s, "", None
        video = imported(release, hour_of_video(scratch))
        yield "  an hour of 1080p video", video.cpu_s, "s", None
        yield "  the same, by the clock", video.wall_s, "s", 60


if __name__ == "__main__":
    if "TACIT_SIM_DIR" in os.environ:
        print(json.dumps(measure(*sys.argv[1:])))
    else:
        for what, value, unit, _ in rows(sys.argv[1], Path(sys.argv[2]), Path(sys.argv[3])):
            print(f"{what:50}{value:8.2f} {unit}", flush=True)
