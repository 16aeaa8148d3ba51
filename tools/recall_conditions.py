"""Changes the second day of recall corpora, as other light or another way of wearing the camera would.

usage: recall_conditions.py TACIT CORPORA SCRATCH

Each corpus has day1/, day2/ and a truth.csv with the columns file and place. For each condition this prints how many
of the scenes offered for selection show a place that was seen on both days. Needs OpenCV.
"""

import csv
import shutil
import subprocess
import sys
from collections.abc import Callable
from pathlib import Path
from typing import Any

import cv2
import numpy as np

# Blue, green and red, from 0 to 1.
Image = Any
RANDOM = np.random.default_rng(0)


def grey(image: Image) -> Image:
    return np.repeat((image @ np.array([0.114, 0.587, 0.299]))[..., None], 3, axis=2)


def noisy(image: Image, deviation: float) -> Image:
    """Grain of the same coarseness whatever the picture's size."""
    return image + cv2.resize(RANDOM.normal(0, deviation, (96, 128)), image.shape[1::-1])[..., None]


def moved(image: Image, degrees: float, zoom: float, right: float, down: float) -> Image:
    height, width = image.shape[:2]
    matrix = cv2.getRotationMatrix2D((width / 2, height / 2), degrees, zoom)
    matrix[:, 2] += (right * width, down * height)
    return cv2.warpAffine(image, matrix, (width, height), borderMode=cv2.BORDER_REFLECT)


def lamplit(image: Image) -> Image:
    """What was brightest, as the sky, goes dark, and the rest lies in pools of warm light."""
    size = image.shape[1::-1]
    sky = cv2.GaussianBlur(np.clip((image[..., 0] - 0.65) * 6, 0, 1), (0, 0), size[0] / 200)
    pools = cv2.resize(RANDOM.uniform(0.25, 1.5, (3, 4)), size, interpolation=cv2.INTER_CUBIC)
    lit = image**0.7 * (pools * (1 - 0.92 * sky))[..., None] * np.array([0.45, 0.7, 0.9])
    return noisy(cv2.GaussianBlur(lit, (0, 0), size[0] / 250), 0.015)


def equalised(image: Image) -> Image:
    levels = (np.clip(grey(image)[..., 0], 0, 1) * 255).astype(np.uint8)
    return np.repeat(cv2.createCLAHE(4, (4, 4)).apply(levels)[..., None] / 255, 3, axis=2)


CONDITIONS: dict[str, Callable[[Image], Image]] = {
    "as recorded": lambda image: image,
    "darkened": lambda image: noisy(0.4 * image, 0.008),
    "gamma 0.5": lambda image: image**0.5,
    "gamma 1.8": lambda image: image**1.8,
    "warm": lambda image: image * np.array([0.7, 0.95, 1.15]),
    "cool": lambda image: image * np.array([1.2, 1.0, 0.8]),
    "grey": grey,
    "noisy": lambda image: noisy(image, 0.04),
    "cropped": lambda image: moved(image, 0, 1.25, 0, 0),
    "shifted": lambda image: moved(image, 0, 1.1, 0.15, 0.06),
    "tilted": lambda image: moved(image, 10, 1.1, 0, 0),
    "lamplit": lamplit,
    "grey night": lambda image: equalised(lamplit(moved(image, 3, 1.1, -0.08, 0))),
}


def copy_changed(photo: Path, copy: Path, change: Callable[[Image], Image]) -> None:
    """The copy keeps the EXIF segment, which has the time."""
    original, pixels = photo.read_bytes(), np.asarray(cv2.imread(str(photo)))
    start = original.index(b"Exif\0\0") - 4
    exif = original[start : start + 2 + int.from_bytes(original[start + 2 : start + 4], "big")]
    changed = (np.clip(change(pixels / 255), 0, 1) * 255).round().astype(np.uint8)
    copy.write_bytes(original[:2] + exif + cv2.imencode(".jpg", changed)[1].tobytes()[2:])


def read(table: Path) -> list[dict[str, str]]:
    return list(csv.DictReader(table.read_text().splitlines()))


def unfair_share(truth: Path, scenes: Path) -> str:
    places = {row["file"]: row["place"] for row in read(truth)}
    first, second = ({place for file, place in places.items() if file.startswith(day)} for day in ("day1", "day2"))
    offered = [places[row["file"]] for row in read(scenes) if row["select"] == "1"]
    return f"{sum(place in first & second for place in offered)} of {len(offered)}"


def main() -> None:
    tacit, corpora, scratch = (Path(argument).absolute() for argument in sys.argv[1:])
    folders = sorted(truth.parent for truth in corpora.glob("*/truth.csv"))
    print("| Second day |", " | ".join(folder.name for folder in folders), "|")
    print("|---" * (len(folders) + 1) + "|")
    for name, change in CONDITIONS.items():
        cells = []
        for folder in folders:
            copy, scenes = scratch / name / folder.name, scratch / name / f"{folder.name}.csv"
            shutil.copytree(folder, copy, dirs_exist_ok=True, copy_function=shutil.copyfile)
            for photo in sorted(folder.glob("day2/*.jpg")) if name != "as recorded" else []:
                copy_changed(photo, copy / "day2" / photo.name, change)
            subprocess.run([tacit, "eval", "recall", copy, "--scenes", scenes], check=True, capture_output=True)
            cells.append(unfair_share(folder / "truth.csv", scenes))
        print(f"| {name} |", " | ".join(cells), "|", flush=True)


if __name__ == "__main__":
    main()
