"""Strokes to play in the guest: a real person's from a corpus, or generated ones."""

import csv
import itertools
import math
import random
import subprocess
import tempfile
from dataclasses import dataclass
from pathlib import Path

# Time in ms, and x and y from 0 to 1.
Stroke = list[tuple[float, float, float]]

ENROLMENT = 10
SIMULATED_RANGE = 4095


@dataclass
class Person:
    source: str
    takes: list[Stroke]
    later: list[Stroke]
    other_shapes: list[Stroke]


def from_corpus(data: Path) -> Person:
    """The first person in the manifest who enrols, whoever that is."""
    corpus = (data / "pattern" if (data / "pattern").is_dir() else data) / "pen-polylines"

    def table(path: Path) -> list[dict[str, str]]:
        return list(csv.DictReader(path.read_text().splitlines()))

    def read(rows: list[dict[str, str]]) -> list[Stroke]:
        return [[(float(r["t_ms"]), float(r["x"]), float(r["y"])) for r in table(corpus / row["path"])] for row in rows]

    rows = table(corpus / "manifest.csv")
    first = next(row for row in rows if row["role"] == "enrol")
    own = [row for row in rows if (row["subject"], row["secret"]) == (first["subject"], first["secret"])]
    others = [row for row in rows if row["secret"] != first["secret"]]
    others.sort(key=lambda row: row["subject"] != first["subject"])
    takes, later = ([row for row in own if row["role"] == role] for role in ("enrol", "probe"))
    return Person(f"{first['subject']}'s {first['secret']}", read(takes), read(later), read(others[:100:10]))


def generated(simulator: Path) -> Person:
    def draw(person: str, count: int) -> list[Stroke]:
        with tempfile.NamedTemporaryFile("r") as file:
            subprocess.run([simulator, "draw", "--seed=1", f"--as={person}", f"--count={count}", file.name], check=True)
            return parse_simulated(file.read())

    own = draw("owner", 2 * ENROLMENT)
    return Person("generated strokes", own[:ENROLMENT], own[ENROLMENT:], draw("stranger", 10))


def parse_simulated(text: str) -> list[Stroke]:
    strokes: list[Stroke] = []
    state = {"0035": 0.0, "0036": 0.0, "0039": -1.0}
    start = 0.0
    for _, seconds, kind, code, value in (line.split() for line in text.splitlines() if line.startswith("E:")):
        if (kind, code) == ("0003", "0039") and int(value) >= 0:
            strokes.append([])
            start = float(seconds)
        if kind == "0003":
            state[code] = int(value)
        elif kind == "0000" and state["0039"] >= 0:
            x, y = state["0035"] / SIMULATED_RANGE, state["0036"] / SIMULATED_RANGE
            strokes[-1].append((1e3 * (float(seconds) - start), x, y))
    return strokes


def through(dots: list[int], box: tuple[float, float, float, float], seed: int) -> Stroke:
    """A generated stroke over the grid that fills `box`: left, top, width and height."""
    chance = random.Random(seed)
    cells = [[(cell + 0.5) / 3 + chance.uniform(-0.01, 0.01) for cell in divmod(dot - 1, 3)] for dot in dots]
    points = [(box[0] + column * box[2], box[1] + row * box[3]) for row, column in cells]
    stroke: Stroke = [(0.0, *points[0])]
    for (x0, y0), (x1, y1) in itertools.pairwise(points):
        for step in range(1, 13):
            along = (1 - math.cos(math.pi * step / 12)) / 2
            stroke.append((stroke[-1][0] + 25, x0 + along * (x1 - x0), y0 + along * (y1 - y0)))
    return stroke
