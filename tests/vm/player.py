"""Runs in the guest. Makes the uinput device in ./device, and plays whatever is written to ./frames.

Writing to the event node would not do, since a grab shuts that out too.
"""

import fcntl
import json
import os
import struct
import time
from pathlib import Path

# From linux/uinput.h.
DEV_CREATE, DEV_SETUP, ABS_SETUP = 0x5501, 0x405C5503, 0x401C5504
SET_TYPE, SET_PROPERTY = 0x40045564, 0x4004556E
SET_CODE = {1: 0x40045565, 2: 0x40045566, 3: 0x40045567, 5: 0x4004556D}
ABS, SLOT, RANGE = 3, 0x2F, 2000


def create() -> int:
    device = json.loads(Path("device").read_text())
    uinput = os.open("/dev/uinput", os.O_WRONLY)
    for event_type, codes in device["codes"].items():
        fcntl.ioctl(uinput, SET_TYPE, int(event_type))
        for code in codes:
            fcntl.ioctl(uinput, SET_CODE[int(event_type)], code)
            if int(event_type) == ABS:
                fcntl.ioctl(uinput, ABS_SETUP, struct.pack("H6i", code, 0, 0, 4 if code == SLOT else RANGE, 0, 0, 20))
    for bit in range(8):
        if device["properties"] >> bit & 1:
            fcntl.ioctl(uinput, SET_PROPERTY, bit)
    fcntl.ioctl(uinput, DEV_SETUP, struct.pack("4H80sI", *device["identity"], 1, device["name"].encode(), 0))
    fcntl.ioctl(uinput, DEV_CREATE)
    return uinput


def main() -> None:
    uinput = create()
    while True:
        frames = json.loads(Path("frames").read_text())
        start = time.monotonic()
        for t_ms, events in frames:
            due = start + t_ms / 1e3
            time.sleep(max(0, due - time.monotonic()))
            # The kernel keeps a recent time that it is given, however late an emulated machine runs.
            stamp = divmod(int(due * 1e6), 1_000_000)
            os.write(uinput, b"".join(struct.pack("llHHi", *stamp, *event) for event in [*events, (0, 0, 0)]))
        Path("done").write_text("")


if __name__ == "__main__":
    main()
