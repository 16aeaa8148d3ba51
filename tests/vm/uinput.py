"""Virtual kernel input devices in the guest, each held by a player.py."""

import json
from dataclasses import dataclass, field
from typing import Self

from guest import Guest
from strokes import Stroke

KEY, REL, ABS, SWITCH = 1, 2, 3, 5
BTN_LEFT, BTN_RIGHT, BTN_PEN, BTN_FINGER, BTN_TOUCH = 0x110, 0x111, 0x140, 0x145, 0x14A
SLOT, MT_X, MT_Y, TRACKING_ID = 0x2F, 0x35, 0x36, 0x39
RANGE = 2000

# Type, code and value.
Event = tuple[int, int, int]


@dataclass
class Kind:
    codes: dict[int, list[int]]
    properties: int = 0
    down: list[Event] = field(default_factory=list)
    up: list[Event] = field(default_factory=list)
    # The type and codes of x and y.
    position: tuple[int, int, int] = (ABS, 0, 1)


TOUCHPAD = Kind(
    {KEY: [BTN_LEFT, BTN_FINGER, BTN_TOUCH], ABS: [0, 1, SLOT, MT_X, MT_Y, TRACKING_ID]},
    properties=1,
    down=[(ABS, TRACKING_ID, 1), (KEY, BTN_TOUCH, 1), (KEY, BTN_FINGER, 1)],
    up=[(ABS, TRACKING_ID, -1), (KEY, BTN_TOUCH, 0), (KEY, BTN_FINGER, 0)],
    position=(ABS, MT_X, MT_Y),
)
# It hovers between strokes.
PEN = Kind({KEY: [BTN_PEN, BTN_TOUCH], ABS: [0, 1]}, 2, [(KEY, BTN_PEN, 1), (KEY, BTN_TOUCH, 1)], [(KEY, BTN_TOUCH, 0)])
MOUSE = Kind({KEY: [BTN_LEFT, BTN_RIGHT], REL: [0, 1]}, 0, [(KEY, BTN_LEFT, 1)], [(KEY, BTN_LEFT, 0)], (REL, 0, 1))
LID = Kind({SWITCH: [0]})


class Virtual:
    """Plugged in for as long as its `with` block lasts."""

    def __init__(self, guest: Guest, name: str, kind: Kind, identity: tuple[int, int, int] = (3, 1, 1)) -> None:
        self.guest, self.kind = guest, kind
        self.description = {"name": name, "identity": identity, "properties": kind.properties, "codes": kind.codes}

    def __enter__(self) -> Self:
        self.folder = self.guest.sh("mktemp -d").strip()
        self.guest.write(f"{self.folder}/device", json.dumps(self.description))
        start = (
            f"cd {self.folder}; mkfifo frames done; setsid python3 /src/tests/vm/player.py </dev/null &>log & echo $!"
        )
        self.pid = self.guest.sh(start).strip()
        self.play([])
        self.guest.sh("udevadm settle")
        return self

    def __exit__(self, *_: object) -> None:
        self.guest.sh(f"kill {self.pid}; while [ -e /proc/{self.pid} ]; do sleep 0.1; done; udevadm settle")

    def play(self, frames: list[tuple[float, list[Event]]]) -> None:
        """Each frame has its time in ms."""
        self.guest.sh(f"cd {self.folder}; cat >frames; cat done", stdin=json.dumps(frames))

    def draw(self, stroke: Stroke) -> None:
        event_type, *axes = self.kind.position
        frames: list[tuple[float, list[Event]]] = []
        origin = [round(RANGE * value) for value in stroke[0][1:]] if event_type == REL else [0, 0]
        for t_ms, *place in stroke:
            units = [round(RANGE * value) for value in place]
            moves = [(event_type, axes[n], units[n] - origin[n]) for n in (0, 1)]
            frames.append((t_ms, moves if frames else self.kind.down + moves))
            origin = units if event_type == REL else origin
        self.play([*frames, (stroke[-1][0], self.kind.up)])
