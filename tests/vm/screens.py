"""What the tests of Tacit's own screen share."""

import time
from collections.abc import Callable

import strokes
from guest import wait_for
from machine import GuestTest

# Where the screen's layout puts them on the guest's 1280x800 display.
GRID = (0.5875, 0.236, 0.3825, 0.612)
CANCEL = (0.1, 0.89)
PATTERN = [2, 7, 6, 1, 8, 3]
OTHER = [4, 3, 8, 1, 6]
TACIT = 63
# These tests are of the screen and its callers, so the dots alone decide.
CONFIG = """
[profile.dots]
bits = -8
[[rule]]
services = ["sudo"]
profile = "dots"
screen = %s
time_limit = 40
[[rule]]
services = ["login", "polkit-1", "swaylock", "lightdm", "gdm-password", "sddm", "greetd", "kde"]
profile = "dots"
time_limit = 40
"""


class ScreenTest(GuestTest):
    """Alice is enrolled on the grid, and sudo takes the screen."""

    def setUp(self) -> None:
        super().setUp()
        if not self.vm.holds("test -d /root/on-grid"):
            self.enrol()
        self.vm.sh("rm -rf /var/lib/tacit/*; cp -a /root/on-grid/. /var/lib/tacit")
        self.vm.configure(CONFIG % "true")

    def enrol(self) -> None:
        self.vm.sh("systemd-run -q --unit on-grid tacit enroll --replace --user alice")
        self.await_screen()
        for take in range(11):
            if take in (0, 2, 6, 10):
                time.sleep(1)
                self.vm.keep_screenshot(f"enrol-{take}")
            self.vm.touch(strokes.through(PATTERN, GRID, take))
        self.until("tacit status --user alice | grep '11 takes'")
        self.vm.sh("echo 'A heron on the roof' | tacit phrase --user alice --colour orange")
        self.vm.sh("cp -a /var/lib/tacit /root/on-grid")

    def until(self, condition: str, seconds: float = 60) -> None:
        def failure() -> str:
            self.vm.keep_screenshot("failure")
            return f"never: {condition}\n{self.vm.sh('journalctl | grep -v qemu-ga | tail -n 12')}"

        wait_for(lambda: self.vm.holds(condition), failure, seconds)

    def await_grab(self) -> None:
        self.until("ls -l /proc/$(pidof tacitd)/fd | grep /dev/input")

    def await_screen(self) -> None:
        self.until(f"[ $(fgconsole) = {TACIT} ]")
        self.await_grab()

    def await_return(self) -> None:
        self.until(f"[ $(fgconsole) != {TACIT} ] && ! pidof tacit-screen")

    def draw(self, dots: list[int] = PATTERN) -> None:
        self.vm.touch(strokes.through(dots, GRID, 99))

    def tap_cancel(self) -> None:
        self.vm.touch([(0, *CANCEL), (60, *CANCEL)])

    def assert_both_ways_in(
        self, ask: Callable[[], object], is_in: str, leave: Callable[[], object], name: str
    ) -> None:
        """`ask` ends at the password prompt. `is_in` holds once the caller has let alice in."""
        for way in ("stroke", "password"):
            ask()
            self.assertFalse(self.vm.holds(is_in))
            self.vm.type("\n")
            self.await_screen()
            if way == "stroke":
                self.vm.keep_screenshot(name)
                self.draw()
            else:
                self.tap_cancel()
                self.await_return()
                self.type_password_again()
            self.until(is_in)
            self.await_return()
            leave()

    def type_password_again(self) -> None:
        time.sleep(4)
        self.vm.type("alice\n")
