"""bench.py RELEASE PAM-DRIVER [DATA BASELINES]

Times Tacit beside its baselines, in one run. Exits 1 if a target is missed.
"""

import os
import shutil
import signal
import statistics
import subprocess
import sys
import time
from collections.abc import Callable
from pathlib import Path

import bench_corpora
import bench_recall

ROUNDS = 200
# The store must be on a disk, and /tmp often is not.
DISK = "/var/tmp"


class Table:
    missed = False

    def row(self, what: str, value: float, unit: str, limit: float | None = None) -> None:
        verdict = "" if limit is None else f"at most {limit:.3g}: {'met' if value <= limit else 'MISSED'}"
        self.missed |= limit is not None and value > limit
        print(f"{what:<58}{value:9.3f} {unit:<3} {verdict}")


class Bench(Table):
    """Inside the simulator."""

    def __init__(self, driver: str) -> None:
        self.driver = driver
        self.folder = Path(os.environ["TACIT_SIM_DIR"])
        self.user = subprocess.check_output(["id", "-un"], text=True).strip()
        module = f"{self.folder}/pam_tacit.so bus={self.folder}/bus"
        stack = f"auth [success=done auth_err=die default=ignore] {module}\nauth required pam_permit.so\n"
        shutil.copytree(self.folder / "pam", self.folder / "enter")
        (self.folder / "enter/tacit").write_text(stack)

    def drive(self, *arguments: str) -> tuple[int, float]:
        """The result, and the time from pam_start to pam_end in a fresh process."""
        run = subprocess.run([self.driver, *arguments], capture_output=True, text=True, check=False)
        return run.returncode, float(run.stdout.split("ms: ")[1].split()[0])

    def pam(self, stacks: str, *options: str) -> tuple[int, float]:
        return self.drive(*options, str(self.folder / stacks), "tacit", self.user)

    def agent(self) -> int:
        siblings = Path(f"/proc/{os.getppid()}/task/{os.getppid()}/children").read_text().split()
        return next(int(pid) for pid in siblings if Path(f"/proc/{pid}/comm").read_text() == "tacitd\n")

    def transactions(self, limit: float | None) -> None:
        cases: dict[str, Callable[[], tuple[int, float]]] = {
            "a whole transaction, start=now": lambda: self.pam("pam"),
            "a whole transaction, start=enter": lambda: self.pam("enter", "-a", ""),
            "what Tacit adds to a typed password": lambda: self.pam("enter", "-a", "typed"),
        }
        hashes: list[float] = []
        times: dict[str, list[float]] = {name: [] for name in cases}
        # Interleaved, so that all meet the same load.
        for _ in range(ROUNDS):
            hashes.append(self.drive("-y")[1])
            for name, case in cases.items():
                result, ms = case()
                times[name] += [ms] if result == 0 else []
        yescrypt = statistics.median(hashes)
        self.row("one yescrypt hash", yescrypt, "ms")
        for name, passed in times.items():
            self.row(f"{name} ({len(passed)} passed)", statistics.median(passed), "ms")
            self.row(
                "  as a share of the hash",
                statistics.median(passed) / yescrypt,
                "",
                limit if "start=now" in name else None,
            )

    def verdicts(self) -> None:
        """Until the caller's process has ended."""
        waits, typed = [], []
        for _ in range(ROUNDS // 2):
            if self.pam("pam")[0] == 0:
                waits.append(1e3 * (time.monotonic() - float((self.folder / "heard").read_text())))
            typed.append(self.pam("enter", "-a", "typed")[1])
        self.row(f"from the end of capture to the verdict ({len(waits)} passed)", statistics.median(waits), "ms", 20)
        self.row("what Tacit adds to a typed password", statistics.median(typed), "ms")

    def challenges(self) -> None:
        """The agent makes the display's file once the try and the challenge are on disk, and the pictures read."""
        frame, ready, shown = self.folder / "frame", [], []
        for _ in range(ROUNDS // 4):
            frame.unlink(missing_ok=True)
            command = [self.driver, str(self.folder / "pam"), "tacit", self.user]
            with subprocess.Popen(command, stdout=subprocess.DEVNULL) as attempt:
                times = []
                for has_come in (frame.exists, lambda: frame.stat().st_size > 0):
                    while attempt.poll() is None and not has_come():
                        time.sleep(2e-4)
                    times.append(time.monotonic())
                    if attempt.returncode is not None:
                        break
            if attempt.returncode == 0 and len(times) == 2:
                drawn = float((self.folder / "drawn").read_text())
                ready.append(1e3 * (times[0] - drawn))
                shown.append(1e3 * (times[1] - drawn))
        self.row(
            f"from the stroke until a challenge is ready ({len(ready)} passed)", statistics.median(ready), "ms", 20
        )
        self.row("  and until a screen, started for it, has drawn it", statistics.median(shown), "ms")
        typed = [self.pam("enter", "-a", "typed")[1] for _ in range(ROUNDS // 4)]
        self.row("what Tacit adds to a typed password", statistics.median(typed), "ms")

    def commands(self, *commands: str) -> None:
        for command in commands:
            times = []
            for _ in range(20):
                start = time.perf_counter()
                subprocess.run(["tacit", *command.split()], capture_output=True, check=False)
                times.append(1e3 * (time.perf_counter() - start))
            self.row(f"tacit {command}, the whole process", statistics.median(times), "ms")

    def screen(self, release: str) -> None:
        output = subprocess.check_output([f"{release}/examples/bench", f"{release}/tacit-screen"], text=True)
        figures = {name: [float(number) for number in rest] for name, *rest in map(str.split, output.splitlines())}
        self.row("the screen: from its start to the first 1080p frame", figures["first_frame_ms"][0], "ms", 30)
        self.row("the screen: a trail update at 4K", figures["trail_update_ms"][0], "ms", 2)
        self.row("the screen: peak memory", figures["memory_mb"][0], "MB", figures["memory_mb"][1])

    def agent_at_rest(self, limit: float | None) -> None:
        time.sleep(2)
        status = Path(f"/proc/{self.agent()}/status").read_text()
        self.row(
            "the idle agent's resident memory, after all that",
            int(status.split("VmRSS:")[1].split()[0]) / 1e3,
            "MB",
            limit,
        )
        self.row("  of which its own, and not program files", int(status.split("RssAnon:")[1].split()[0]) / 1e3, "MB")

    def frozen_agent(self) -> None:
        os.kill(self.agent(), signal.SIGSTOP)
        worst = max(self.pam("enter", "-a", "typed")[1] for _ in range(5))
        os.kill(self.agent(), signal.SIGCONT)
        self.row("a password's longest wait for a frozen agent", worst, "ms", 500)


def in_simulator(release: str, driver: str, factors: str) -> bool:
    bench = Bench(driver)
    if factors == "pattern":
        bench.transactions(1 / 8)
        bench.commands("status", "devices", "verify", "enroll --replace")
    elif factors == "pattern,emg":
        bench.transactions(1 / 4)
        bench.commands("status", "verify", "enroll emg --replace")
    elif factors == "pattern,recall":
        bench.challenges()
        bench.commands("recall status")
    else:
        bench.verdicts()
        bench.commands("status", "enroll voice --replace --tone")
    bench.agent_at_rest(10 if factors == "pattern" else None)
    if factors == "pattern":
        bench.frozen_agent()
        bench.screen(release)
    return bench.missed


def main() -> int:
    release, driver, *rest = sys.argv[1:]
    if "TACIT_SIM_DIR" in os.environ:
        return int(in_simulator(release, driver, rest[0]))
    filesystem = subprocess.check_output(["stat", "-f", "-c", "%T", DISK], text=True).strip()
    if filesystem in ("tmpfs", "ramfs"):
        sys.exit(f"{DISK} is not on a disk, so the flush would not be timed.")
    print(f"Medians, with the store on {filesystem}.")
    table = Table()
    for factors in ["pattern", "pattern,emg", "pattern,voice", "pattern,recall"]:
        print(f"\nWith {factors}", flush=True)
        reset = ["--reset"] if "recall" in factors else []
        simulator = [f"{release}/tacit-sim", "run", f"--factors={factors}", "--unpaced", *reset, "--"]
        command = [*simulator, sys.executable, "-B", sys.argv[0], release, driver, factors]
        table.missed |= subprocess.call(command, env=os.environ | {"TMPDIR": DISK}) != 0
    if len(rest) != 2:
        print("\nGive DATA=DIR and BASELINES=DIR to time eval and inspect beside Python and Praat too.")
        return int(table.missed)
    print("\nOn the corpora, in CPU time", flush=True)
    for what, ours, theirs, limit in bench_corpora.races(f"{release}/tacit", Path(rest[0]), Path(rest[1])):
        table.row(what, ours, "s")
        table.row(f"  as a share of its peer's {theirs:.2f} s", ours / theirs, "", limit)
    for row in bench_recall.rows(release, Path(rest[0]), Path(rest[1])):
        table.row(*row)
    sys.stdout.flush()
    praat = [sys.executable, Path(__file__).with_name("praat_check.py"), f"{release}/tacit"]
    table.missed |= subprocess.call([*map(str, praat), f"{rest[0]}/voice/hillenbrand"]) != 0
    return int(table.missed)


if __name__ == "__main__":
    sys.exit(main())
