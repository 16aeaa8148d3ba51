"""A Cyton behind the guest's FTDI driver."""

import subprocess
import time
from pathlib import Path

import recordings
from guest import TARGET, wait_for
from machine import OFFER, GuestTest

PORTS = "/dev/serial/by-id"
CONFIG = """
[emg]
port = "%s"
[[rule]]
services = ["sudo"]
profile = "standard"
time_limit = 40
"""
# From a line to the simulator until its touch-down.
LEAD_S = 0.2


class WithACyton(GuestTest):
    def setUp(self):
        super().setUp()
        self.forearms = recordings.of("emg", "myodisco")
        self.plug()
        self.addCleanup(self.unplug)
        self.vm.configure(CONFIG % self.vm.sh(f"ls {PORTS}/*").strip())
        if self.vm.holds("test -d /root/forearm"):
            self.vm.sh("cp -a /root/forearm/. /var/lib/tacit")
        else:
            self.enrol()

    def plug(self):
        socket = Path(self.vm.folder.name) / "ftdi"
        address = {"type": "unix", "data": {"path": str(socket)}}
        backend = {"type": "socket", "data": {"addr": address, "server": True, "wait": False}}
        self.vm.monitor.call("chardev-add", {"id": "ftdi", "backend": backend})
        self.board = subprocess.Popen([TARGET / "release/tacit-sim", "cyton", socket], stdin=subprocess.PIPE, bufsize=0)
        device = {"driver": "usb-serial", "id": "dongle", "chardev": "ftdi", "always-plugged": True, "serial": "CYTON"}
        self.vm.monitor.call("device_add", device)
        wait_for(lambda: self.vm.holds(f"ls {PORTS}/*"), lambda: "the dongle never appeared")

    def unplug(self):
        self.vm.monitor.call("device_del", {"id": "dongle"})
        wait_for(lambda: not self.vm.holds(f"ls {PORTS}/*"), lambda: "the dongle never went")
        self.board.communicate()
        self.vm.monitor.call("chardev-remove", {"id": "ftdi"})

    def draw_with(self, stroke, forearm):
        """The two were recorded apart, so the forearm is played from the stroke's start and then rests."""
        time.sleep(1.5)
        self.board.stdin.write(f"{forearm}\n".encode())
        time.sleep(LEAD_S)
        self.vm.touch(stroke)

    def enrol(self):
        self.console.start("tacit enroll emg --gridless")
        self.console.expect("Password:")
        self.vm.type("alice\n")
        self.assertIn("Channel 8: ", self.console.expect("Make a fist"))
        self.console.expect("channel 8")
        self.vm.keep_screenshot("electrodes")
        for done, (stroke, forearm) in enumerate(zip(self.person.takes, self.forearms.takes, strict=False)):
            self.console.expect(f" {done}/10")
            self.draw_with(stroke, forearm)
        self.assertEqual(self.console.status(), 0, self.console.text())
        self.vm.sh("cp -a /var/lib/tacit /root/forearm")

    def passes(self, stroke, forearm):
        self.vm.sh("tacit reset --user alice")
        self.ask_for_tacit()
        # The first start after the agent's own resets the board.
        time.sleep(3)
        self.draw_with(stroke, forearm)
        return self.granted()

    def test_the_owners_forearm_grants_sudo_and_another_under_the_same_stroke_does_not(self):
        strokes = self.person.later[:5]
        own = [self.passes(stroke, forearm) for stroke, forearm in zip(strokes, self.forearms.later, strict=False)]
        others = [self.passes(stroke, forearm) for stroke, forearm in zip(strokes, self.forearms.others, strict=False)]
        print(f"own {sum(own)} of {len(own)}, others {sum(others)} of {len(others)}; ", end="", flush=True)
        self.assertGreaterEqual(sum(own), 4)
        self.assertEqual(sum(others), 0)
        self.assertEqual(self.vm.sh("cat /sys/bus/usb-serial/devices/*/latency_timer"), "1\n")

    def test_unplugging_ends_the_attempt_and_the_next_works_once_it_is_back(self):
        self.ask_for_tacit()
        time.sleep(3)
        self.unplug()
        self.console.expect("The Cyton dongle is unplugged")
        self.assertNotIn(OFFER, self.console.expect("Sorry, try again").split("Sorry")[1])
        self.give_up()
        self.assertEqual(self.vm.tries_left(), 5)
        self.plug()
        self.assertTrue(
            any(self.passes(*pair) for pair in zip(self.person.later[:3], self.forearms.later, strict=False))
        )
