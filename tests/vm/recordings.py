"""Forearms and voices to play in the guest: real people's from the corpora, or the seeds of generated ones."""

import csv
import os
from dataclasses import dataclass
from pathlib import Path

# More than any test plays.
GENERATED = 30


@dataclass
class Recordings:
    """Each is a line for `tacit-sim cyton` or `tacit-sim room`."""

    takes: list[str]
    later: list[str]
    others: list[str]


def of(factor: str, corpus: str) -> Recordings:
    """The first person in the manifest who enrols, whoever that is, and a probe each from the others."""
    data = os.environ.get("TACIT_DATA")
    if not data:
        return Recordings(["1"] * GENERATED, ["1"] * GENERATED, [str(seed) for seed in range(2, GENERATED)])
    folder = Path(data).resolve() / factor / corpus
    rows = list(csv.DictReader((folder / "manifest.csv").read_text().splitlines()))
    first = next(row for row in rows if row["role"] == "enrol")
    rows = [row for row in rows if row["secret"] == first["secret"]]
    own = [row for row in rows if row["subject"] == first["subject"]]
    others = {row["subject"]: row for row in rows if row["role"] == "probe" and row["subject"] != first["subject"]}

    def paths(chosen: list[dict[str, str]], role: str) -> list[str]:
        return [str(folder / row["path"]) for row in chosen if row["role"] == role]

    return Recordings(paths(own, "enrol"), paths(own, "probe"), paths(list(others.values()), "probe"))
