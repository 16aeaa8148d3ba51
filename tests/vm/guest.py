"""A throw-away virtual machine: root's commands, keys, touches and screenshots."""

import base64
import json
import os
import socket
import subprocess
import tempfile
import time
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import Any, TypeVar

from strokes import Stroke

CHECKOUT = Path(__file__).resolve().parents[2]
TARGET = CHECKOUT / os.environ.get("TACIT_TARGET", "target")
# Under software emulation everything is some twenty times slower.
PATIENCE_S = 45
TOUCH_RANGE = 32767
KEYS = {" ": "spc", "\n": "ret", "-": "minus", "/": "slash", ".": "dot", ";": "semicolon", "=": "equal"}
SHIFTED = {"_": "minus", "@": "2", "&": "7"}

T = TypeVar("T")


def wait_for(what: Callable[[], T], failure: Callable[[], str], seconds: float = PATIENCE_S) -> T:
    deadline = time.monotonic() + seconds
    while not (result := what()):
        if time.monotonic() > deadline:
            raise AssertionError(failure())
        time.sleep(0.05)
    return result


class Channel:
    """QEMU's monitor and its guest agent speak the same JSON."""

    def __init__(self, path: Path) -> None:
        self.socket = socket.socket(socket.AF_UNIX)
        self.socket.settimeout(8 * PATIENCE_S)
        wait_for(lambda: self.socket.connect_ex(str(path)) == 0, lambda: "QEMU did not start")
        self.lines = self.socket.makefile("rb")

    def call(self, command: str, arguments: dict[str, Any] | None = None) -> Any:
        self.socket.sendall(json.dumps({"execute": command, "arguments": arguments or {}}).encode() + b"\n")
        for line in self.lines:
            reply = json.loads(line)
            if "error" in reply:
                raise RuntimeError(reply["error"]["desc"])
            if "return" in reply:
                return reply["return"]
        raise RuntimeError("QEMU has gone")

    def close(self) -> None:
        self.lines.close()
        self.socket.close()

    def await_event(self, event: str) -> None:
        if not any(json.loads(line).get("event") == event for line in self.lines):
            raise RuntimeError("QEMU has gone")


@dataclass
class Picture:
    width: int
    height: int
    # Red, green and blue, row by row.
    pixels: bytes

    def share_of(self, colour: str) -> float:
        return 3 * self.pixels.count(bytes.fromhex(colour)) / len(self.pixels)


class Guest:
    """The checkout is at /src and the build at /build, both read-only. Writes to the disk are discarded."""

    def __init__(self, tpm: bool = False) -> None:
        self.folder = tempfile.TemporaryDirectory(prefix="tacit-vm-")
        run, image = Path(self.folder.name), TARGET / "vm"
        program, environment = ["qemu-system-x86_64"], dict(os.environ)
        if (unpacked := image / "qemu").exists():
            libraries = unpacked / "usr/lib/x86_64-linux-gnu"
            environment["LD_LIBRARY_PATH"] = f"{libraries}:{unpacked}/lib/x86_64-linux-gnu"
            environment["QEMU_MODULE_DIR"] = f"{libraries}/qemu"
            program = (
                f"{unpacked}/usr/bin/{program[0]} -L {unpacked}/usr/share/qemu -L {unpacked}/usr/share/seabios".split()
            )
        options = f"""
            -accel tcg -nic none -M q35 -cpu Nehalem -smp 2 -m 3072 -display none -vga std
            -kernel {image}/vmlinuz -initrd {image}/initrd -serial file:{image}/console.log
            -drive file={image}/root.img,format=raw,if=virtio,snapshot=on
            -qmp unix:{run}/monitor,server=on,wait=off
            -device virtio-serial -chardev socket,id=agent,path={run}/agent,server=on,wait=off
            -device virtserialport,chardev=agent,name=org.qemu.guest_agent.0
            -device virtio-rng-pci -device virtio-multitouch-pci -device qemu-xhci
            -virtfs local,path={CHECKOUT},mount_tag=src,security_model=none,readonly=on
            -virtfs local,path={TARGET},mount_tag=build,security_model=none,readonly=on
        """
        if tpm:
            # Each guest gets a new one, which ends with it.
            swtpm = f"swtpm socket --tpm2 --tpmstate dir={run} --ctrl type=unixio,path={run}/tpm --terminate --daemon"
            subprocess.run(swtpm.split(), check=True)
            options += f"-chardev socket,id=tpm,path={run}/tpm -tpmdev emulator,id=tpm,chardev=tpm"
            options += " -device tpm-tis,tpmdev=tpm"
        kernel = "systemd.unit=multi-user.target rw console=ttyS0 quiet mitigations=off systemd.default_device_timeout_sec=600"
        self.qemu = subprocess.Popen([*program, *options.split(), "-append", kernel], env=environment)
        self.channels: list[Channel] = []
        try:
            self.monitor = Channel(run / "monitor")
            self.monitor.call("qmp_capabilities")
            self.agent = Channel(run / "agent")
            self.channels = [self.monitor, self.agent]
            self.settle()
            self.write("/etc/profile.d/ended.sh", 'ended() { echo "exit=$?"; }')
        except BaseException:
            self.stop()
            raise

    def settle(self) -> None:
        self.sh("systemctl is-system-running --wait; udevadm settle", check=False, seconds=4 * PATIENCE_S)
        self.sh("for tag in src build; do mount -m -t 9p -o trans=virtio,msize=512000 $tag /$tag; done")

    def reboot(self) -> None:
        self.sh("systemd-run -q --on-active=2 --timer-property=AccuracySec=1ms systemctl reboot")
        self.monitor.await_event("RESET")
        self.settle()

    def stop(self) -> None:
        self.qemu.kill()
        self.qemu.wait()
        for channel in self.channels:
            channel.close()
        self.folder.cleanup()

    def sh(self, script: str, check: bool = True, stdin: str = "", seconds: float = PATIENCE_S) -> str:
        """Runs as root, outside any session. Returns standard output and standard error."""
        request = {"path": "/bin/bash", "arg": ["-c", f"exec 2>&1; {script}"], "capture-output": True}
        if stdin:
            request["input-data"] = base64.b64encode(stdin.encode()).decode()
        pid = self.agent.call("guest-exec", request)["pid"]

        def ended() -> Any:
            status = self.agent.call("guest-exec-status", {"pid": pid})
            return status["exited"] and status

        status = wait_for(ended, lambda: f"{script} never ended", seconds)
        output = base64.b64decode(status.get("out-data", "")).decode(errors="replace")
        if check and status.get("exitcode") != 0:
            raise AssertionError(f"{script} failed:\n{output}")
        return output

    def holds(self, condition: str) -> bool:
        return self.sh(f"({condition}) &>/dev/null && echo yes", check=False) == "yes\n"

    def write(self, path: str, text: str) -> None:
        self.sh(f"install -Dm644 /dev/stdin {path}", stdin=text + "\n")

    def screenshot(self) -> Picture:
        path = Path(self.folder.name) / "shot.ppm"
        self.monitor.call("screendump", {"filename": str(path)})
        _, size, _, pixels = path.read_bytes().split(b"\n", 3)
        width, height = map(int, size.split())
        return Picture(width, height, pixels)

    def keep_screenshot(self, name: str) -> None:
        """For a person to look at."""
        self.monitor.call("screendump", {"filename": str(TARGET / f"vm/{name}.png"), "format": "png"})

    def press(self, *keys: str) -> None:
        chord = [{"type": "qcode", "data": key} for key in keys]
        self.monitor.call("send-key", {"keys": chord, "hold-time": 10})
        time.sleep(0.03)

    def type(self, text: str) -> None:
        for letter in text:
            if letter in SHIFTED or letter.isupper():
                self.press("shift", SHIFTED.get(letter, letter.lower()))
            else:
                self.press(KEYS.get(letter, letter))

    def finger(self, phase: str, x: float = 0, y: float = 0) -> None:
        """One frame on the touchscreen. The phase is begin, update or end."""

        def event(kind: str, axis: str = "x", value: float = 0) -> dict[str, Any]:
            data = {"type": kind, "slot": 0, "tracking-id": -1 if phase == "end" else 1, "axis": axis}
            return {"type": "mtt", "data": data | {"value": round(value * TOUCH_RANGE)}}

        events = [event(phase), {"type": "btn", "data": {"button": "touch", "down": phase != "end"}}]
        if phase != "end":
            events += [event("data", "x", x), event("data", "y", y)]
        self.monitor.call("input-send-event", {"events": events})

    def touch(self, stroke: Stroke) -> None:
        """Draws on the touchscreen with the stroke's own timing."""
        start = time.monotonic()
        for index, (t_ms, x, y) in enumerate(stroke):
            time.sleep(max(0, start + t_ms / 1e3 - time.monotonic()))
            self.finger("update" if index else "begin", x, y)
        self.finger("end")


class Console:
    """A text console, used through its keyboard and read off its screen."""

    def __init__(self, guest: Guest, number: int) -> None:
        self.guest, self.number = guest, number

    def text(self) -> str:
        # Lines are padded, so a wrapped sentence comes out whole.
        return " ".join(self.guest.sh(f"cat /dev/vcs{self.number}").split())

    def expect(self, *texts: str) -> str:
        """Waits for any of the texts, and returns the screen."""

        def shown() -> str:
            screen = self.text()
            return screen if any(text in screen for text in texts) else ""

        return wait_for(shown, lambda: f"expected {texts} on: {self.text()}")

    def log_in(self, user: str) -> None:
        self.guest.sh(f"chvt {self.number}")
        self.expect("login:")
        self.guest.type(f"{user}\n")
        self.expect("Password")
        self.guest.type(f"{user}\n")
        self.expect(f"{user}@guest:")

    def start(self, command: str) -> None:
        """When it ends, the screen shows `exit=` and its status."""
        self.guest.sh(f"printf '\\033c' >/dev/tty{self.number}")
        self.guest.type(f"{command}; ended\n")

    def status(self) -> int:
        return int(self.expect("exit=").split("exit=")[-1].split()[0])
