"""Capture from the kernel's own input devices."""

import json

from guest import wait_for
from machine import OFFER, GuestTest
from uinput import LID, MOUSE, PEN, SWITCH, TOUCHPAD, Kind, Virtual

TOUCHSCREEN = "QEMU Virtio MultiTouch"
# These tests are of capture, so the shape alone decides.
DOTS = '[profile.dots]\nbits = -8\n[[rule]]\nservices = ["sudo"]\nprofile = "dots"\ntime_limit = 40\n'


def allowed(name):
    return f'[[device]]\nname = "{name}"\nallow_virtual = true\n'


class Devices(GuestTest):
    def setUp(self):
        super().setUp()
        self.vm.configure(DOTS)

    def add(self, device):
        self.vm.sh(
            "rm -f /run/add; systemctl reset-failed; systemd-run -q --unit add -p StandardError=truncate:/run/add tacit enroll --gridless --add --user alice"
        )
        self.vm.sh("until grep -qs Draw /run/add; do sleep 0.2; done")
        for take in self.person.takes:
            device.draw(take)
        wait_for(lambda: len(self.vm.status()["enrolments"]) == 2, lambda: self.vm.sh("cat /run/add"))

    def overheard(self):
        """Starts another reader of the touchscreen. Returns what tells how many events it has been sent."""
        node = self.vm.sh(f"grep -l '{TOUCHSCREEN}' /sys/class/input/event*/device/name | cut -d/ -f5").strip()
        pid = self.vm.sh(f"exec 3</dev/input/{node}; setsid cat <&3 &>/run/overheard & echo $!").strip()
        self.addCleanup(self.vm.sh, f"kill {pid}")
        return lambda: int(self.vm.sh("stat -c %s /run/overheard"))

    def test_a_virtual_device_that_the_configuration_does_not_name_is_refused(self):
        self.vm.configure(DOTS + allowed("Pad"))
        with Virtual(self.vm, "Pad", TOUCHPAD) as pad:
            self.add(pad)
            self.vm.configure(DOTS)
            self.assertIn("it is virtual", self.vm.sh("tacit enroll --add --user alice --device Pad", check=False))
            self.ask_for_tacit()
            pad.draw(self.person.takes[0])
            self.vm.press("ctrl", "c")
            self.assertFalse(self.granted())
        self.assertEqual(self.vm.tries_left(), 5)

    def test_a_virtual_copy_of_the_enrolled_touchscreen_is_not_that_touchscreen(self):
        self.vm.configure(DOTS + allowed(TOUCHSCREEN))
        real = next(
            device for device in json.loads(self.vm.sh("tacit devices --json")) if device["name"] == TOUCHSCREEN
        )
        identity = tuple(int(number, 16) for number in real["id"].split(":")[1:4])
        screen = Kind(TOUCHPAD.codes, 2, TOUCHPAD.down, TOUCHPAD.up, TOUCHPAD.position)
        with Virtual(self.vm, TOUCHSCREEN, screen, identity) as copy:
            self.assertIn(f"virtual:{real['id']}", self.vm.sh("tacit devices"))
            self.ask_for_tacit()
            copy.draw(self.person.takes[0])
            self.vm.press("ctrl", "c")
            self.assertFalse(self.granted())

    def test_a_touchpad_a_pen_and_a_mouse_each_draw_when_plugged_in_during_the_attempt(self):
        for name, kind in [("touchpad", TOUCHPAD), ("pen", PEN), ("mouse", MOUSE)]:
            with self.subTest(name):
                self.vm.configure(DOTS + allowed(name))
                with Virtual(self.vm, name, kind) as device:
                    self.add(device)
                self.assertIn(f"virtual:{name}:", self.vm.status()["enrolments"][1]["device_id"])
                self.ask_for_tacit()
                with Virtual(self.vm, name, kind) as device:
                    self.vm.sh(
                        "until [ $(ls -l /proc/$(pidof tacitd)/fd | grep -c /dev/input) = 2 ]; do sleep 0.2; done"
                    )
                    device.draw(self.person.takes[1])
                    self.assertTrue(self.granted())
                self.vm.sh(f"tacit remove --user alice --device {name}")

    def test_nobody_else_sees_the_stroke_and_the_device_is_given_back(self):
        heard = self.overheard()
        self.ask_for_tacit()
        self.vm.touch(self.person.takes[0])
        self.assertEqual((self.granted(), heard()), (True, 0))
        self.vm.touch(self.person.takes[0])
        self.assertGreater(heard(), 0)
        self.assertNotIn("/dev/input", self.vm.sh("ls -l /proc/$(pidof tacitd)/fd"))

    def test_a_finger_that_was_down_first_is_seen_to_lift(self):
        heard = self.overheard()
        self.vm.finger("begin", 0.5, 0.5)
        self.ask_for_tacit()
        before = heard()
        self.vm.finger("end")
        self.console.expect("began before Tacit was ready")
        after = heard()
        self.vm.touch(self.person.takes[0])
        self.assertTrue(self.granted())
        self.assertTrue(before < after == heard())

    def test_a_cancel_in_mid_touch_hides_the_rest_of_that_touch(self):
        heard = self.overheard()
        self.ask_for_tacit()
        self.vm.finger("begin", 0.5, 0.5)
        self.vm.press("ctrl", "c")
        self.console.expect("Sorry")
        self.vm.finger("update", 0.6, 0.6)
        self.vm.finger("end")
        self.assertEqual((self.granted(), heard()), (False, 0))

    def test_lost_events_ask_for_the_stroke_again_at_no_cost(self):
        self.console.start("tacit verify")
        self.console.expect("Draw your pattern")
        # Or the watchdog would end the agent that this test holds still.
        self.vm.sh("systemctl service-watchdogs no; pkill -STOP tacitd")
        self.addCleanup(self.vm.sh, "systemctl service-watchdogs yes")
        self.vm.touch([(0, n % 100 / 100, n % 70 / 70) for n in range(1500)])
        self.vm.sh("pkill -CONT tacitd")
        self.console.expect("was lost")
        self.assertEqual(self.vm.tries_left(), 5)
        self.vm.touch(self.person.takes[0])
        self.assertEqual(self.console.status(), 0)

    def test_an_agent_that_hangs_does_not_keep_the_device(self):
        heard = self.overheard()
        self.ask_for_tacit()
        self.vm.sh("pid=$(pidof tacitd); kill -STOP $pid; while [ -e /proc/$pid ]; do sleep 0.1; done")
        self.vm.touch(self.person.takes[0])
        self.assertGreater(heard(), 0)
        self.assertFalse(self.granted())

    def test_a_step_of_the_wall_clock_does_not_touch_the_stroke(self):
        self.ask_for_tacit()
        self.vm.sh("setsid sh -c 'sleep 0.5; date -s -2min' </dev/null &>/dev/null &")
        self.vm.touch([(3 * t_ms, x, y) for t_ms, x, y in self.person.takes[0]])
        self.assertTrue(self.granted())
        self.vm.sh("date -s +2min")

    def test_a_shut_lid_makes_a_built_in_device_absent(self):
        self.vm.write(
            "/etc/systemd/logind.conf.d/lid.conf", "[Login]\nHandleLidSwitch=ignore\nHandleLidSwitchDocked=ignore"
        )
        self.vm.sh("systemctl reload systemd-logind")
        self.vm.configure(DOTS + f'[[device]]\nname = "{TOUCHSCREEN}"\nbuilt_in = true')
        with Virtual(self.vm, "Lid Switch", LID) as lid:
            self.ask_for_tacit()
            lid.play([(0, [(SWITCH, 0, 1)])])
            self.console.expect("the lid is shut")
            self.assertFalse(self.granted())
            self.assertNotIn(OFFER, self.assert_password_works())
            lid.play([(0, [(SWITCH, 0, 0)])])
            self.assert_password_works(OFFER)
