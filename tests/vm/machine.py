"""The guest as the tests find it: Tacit installed, and alice logged in on the first console and enrolled."""

import atexit
import functools
import itertools
import json
import os
import unittest
from pathlib import Path
from typing import Any

import strokes
from guest import TARGET, Console, Guest

ENTER = "auth [success=done auth_err=die default=ignore] pam_tacit.so"
OFFER = "Password (or Enter for Tacit):"
CONFIG = """
[[rule]]
services = ["sudo", "su", "polkit-1"]
profile = "quick"
time_limit = 40
"""


class Machine(Guest):
    def __init__(self) -> None:
        super().__init__()
        atexit.register(self.stop)
        data = os.environ.get("TACIT_DATA")
        self.person = strokes.from_corpus(Path(data)) if data else strokes.generated(TARGET / "release/tacit-sim")
        self.console = Console(self, 1)
        # The guest has no compiler, so the build is taken as it is.
        self.sh("make -C /src install CARGO_TARGET_DIR=/build --assume-old=/build/release/.built")
        self.write("/etc/tacit/tacit.d/10-guest.toml", CONFIG)
        self.write("/etc/sudoers.d/always-ask", "Defaults timestamp_timeout=0")
        self.sh("systemctl enable --now tacitd; cp -n /usr/lib/pam.d/polkit-1 /etc/pam.d; cp -a /etc/pam.d /root")
        self.console.log_in("alice")

        self.console.start("tacit enroll --gridless")
        self.console.expect("Password:")
        self.type("alice\n")
        self.console.expect("Draw your pattern")
        for take in self.person.takes:
            self.touch(take)
        assert self.console.status() == 0, self.console.text()
        self.sh("cp -a /var/lib/tacit /root/enrolled")

    def restore(self) -> None:
        self.sh("""
            pkill -CONT tacitd; systemctl stop tacitd; pkill -KILL -t tty1 -x 'sudo|su|tacit|pkexec|ssh|tmux.*'
            chvt 1; passwd -qu alice; faillock --user alice --reset; cp -a /root/pam.d /etc
            rm -rf /var/lib/tacit /etc/tacit/tacit.d/20-test.toml; cp -a /root/enrolled /var/lib/tacit
            systemctl reset-failed; systemctl start tacitd getty@tty1
        """)
        # GDM and SDDM take the first terminal for themselves.
        if not self.holds("pgrep -t tty1 -u alice -x bash"):
            self.console.log_in("alice")

    def configure(self, text: str) -> None:
        self.write("/etc/tacit/tacit.d/20-test.toml", text)
        self.sh("systemctl reset-failed; systemctl restart tacitd")

    def enable(self, service: str, line: str = ENTER) -> None:
        self.sh(f"sed -i '/^@include common-auth/i {line}' /etc/pam.d/{service}")

    def allow_ssh(self) -> None:
        self.sh("""su alice -c 'yes | ssh-keygen -qt ed25519 -N "" -f ~/.ssh/id_ed25519; cd ~/.ssh
            cp id_ed25519.pub authorized_keys; ssh-keyscan localhost >known_hosts'""")

    def status(self) -> Any:
        return json.loads(self.sh("tacit status --json --user alice"))["users"][0]

    def tries_left(self) -> int:
        return int(self.status()["lockout"]["root_callers"]["tries_left"])


@functools.cache
def machine() -> Machine:
    return Machine()


class GuestTest(unittest.TestCase):
    """One guest serves every test. Each starts with Tacit enabled for sudo."""

    def setUp(self) -> None:
        self.vm = machine()
        self.console, self.person = self.vm.console, self.vm.person
        self.vm.restore()
        self.vm.enable("sudo")

    def ask_for_tacit(self, command: str = "sudo true") -> None:
        self.console.start(command)
        self.console.expect(OFFER)
        self.vm.type("\n")
        self.console.expect("Draw your pattern")

    def granted(self) -> bool:
        """Whether the stroke let sudo through. If not, sudo is ended."""
        if "Sorry, try again" not in self.console.expect("exit=", "Sorry, try again"):
            return self.console.status() == 0
        self.give_up()
        return False

    def give_up(self) -> None:
        self.vm.press("ctrl", "d")
        self.assertNotEqual(self.console.status(), 0)

    def assert_owner_is_let_in(self, command: str = "sudo true") -> None:
        """A real person does not pass every time."""
        for stroke in itertools.islice(self.person.later, 4):
            self.ask_for_tacit(command)
            self.vm.touch(stroke)
            if self.granted():
                return
        self.fail("four of the owner's strokes were refused")

    def assert_password_works(self, prompt: str = "assword", command: str = "sudo true") -> str:
        """Returns what the screen showed before the password."""
        self.console.start(command)
        screen = self.console.expect(prompt)
        self.vm.type("alice\n")
        self.assertEqual(self.console.status(), 0, self.console.text())
        return screen

    def lock_out(self) -> None:
        for stroke in self.person.other_shapes[:5]:
            self.ask_for_tacit()
            self.vm.touch(stroke)
            self.assertFalse(self.granted())
