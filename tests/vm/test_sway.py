"""The screen above a running compositor and its locker."""

import shlex
import time

from guest import Console, wait_for
from screens import CONFIG, OTHER, ScreenTest

WINDOW, LOCK = "aa00aa", "00aa55"
IS_LOCKED = "pgrep -x swaylock"


class UnderSway(ScreenTest):
    def setUp(self):
        super().setUp()
        self.vm.write("/etc/sway-test", "default_border none\nswaybg_command -\nxwayland disable")
        self.vm.sh("rm -f /run/in /tmp/events /run/user/1000/sway-ipc*")
        Console(self.vm, 4).log_in("alice")
        self.vm.type("WLR_RENDERER=pixman sway -c /etc/sway-test\n")
        self.addCleanup(self.vm.sh, "pkill -KILL -x 'swaylock|wev|aplay|foot'; pkill -KILL -t tty4; sleep 1; chvt 1")
        self.until("ls /run/user/1000/sway-ipc*")
        self.vm.write("/etc/pam.d/swaylock", "@include common-auth")
        self.vm.enable("swaylock")

    def run_in_sway(self, command):
        self.vm.sh(f"swaymsg -s /run/user/1000/sway-ipc* -- exec {shlex.quote(command)}")

    def await_colour(self, colour):
        wait_for(lambda: self.vm.screenshot().share_of(colour) > 0.4, lambda: f"the display never turned {colour}")

    def in_a_terminal(self, command):
        self.run_in_sway(f"foot -o colors.background={WINDOW} {command}")
        self.await_colour(WINDOW)

    def lock(self):
        self.run_in_sway(f"swaylock -u -c {LOCK}")
        self.await_colour(LOCK)
        self.wake_keyboard()

    def sudo(self, program="sudo"):
        self.in_a_terminal(f"{program} touch /run/in")
        self.wake_keyboard()

    def wake_keyboard(self):
        """After any return to its terminal, even by chvt, sway drops the first keys."""
        self.vm.press("shift")
        time.sleep(2)

    def type_password_again(self):
        time.sleep(2)
        self.wake_keyboard()
        super().type_password_again()

    def forget(self):
        self.vm.sh("rm /run/in; while pidof foot; do sleep 0.1; done; tacit reset --user alice")

    def watch_input(self):
        self.run_in_sway("stdbuf -oL wev >/tmp/events")
        self.until("grep 'keyboard.*enter' /tmp/events")

    def count(self, event):
        return int(self.vm.sh(f"grep -c '{event}' /tmp/events", check=False))

    def assert_input_works(self):
        keys, touches = self.count("sym: k "), self.count("wl_touch. down")

        def arrived():
            self.vm.type("k")
            self.vm.touch([(0, 0.9, 0.5), (50, 0.9, 0.5)])
            return self.count("sym: k ") > keys and self.count("wl_touch. down") > touches

        wait_for(arrived, lambda: "the desktop gets no keys or no touches", 10)

    def test_sudo_and_sudo_rs_with_the_screen(self):
        for program in ("sudo", "/usr/lib/cargo/bin/sudo"):
            with self.subTest(program):
                self.assert_both_ways_in(lambda p=program: self.sudo(p), "test -e /run/in", self.forget, "sudo")

    def test_a_gridless_sudo_leaves_the_desktop_and_its_sound_alone(self):
        self.vm.configure(CONFIG % "false")
        self.run_in_sway("aplay -q -D plughw:Loopback /dev/zero")
        self.until("grep RUNNING /proc/asound/Loopback/pcm0p/sub0/status")
        for way in ("stroke", "password"):
            self.sudo()
            self.vm.type("\n")
            self.await_grab()
            self.assertEqual(self.vm.sh("fgconsole"), "4\n")
            self.vm.sh("setpriv --reuid alice --regid alice --init-groups test -w /dev/snd/timer")
            if way == "stroke":
                self.draw()
            else:
                self.vm.press("ctrl", "c")
                self.type_password_again()
            self.until("test -e /run/in")
            self.forget()
        self.vm.sh("grep RUNNING /proc/asound/Loopback/pcm0p/sub0/status")

    def test_swaylock(self):
        self.assert_both_ways_in(self.lock, f"! {IS_LOCKED}", lambda: None, "swaylock")

    def test_under_swaylock_alone_a_password_rearms_tacit(self):
        self.lock()
        self.vm.type("\n")
        self.await_screen()
        for left in (4, 3, 2, 1, 0):
            self.draw(OTHER)
            wait_for(lambda n=left: self.vm.tries_left() == n, lambda: "the stroke was not judged")
        self.await_return()
        self.type_password_again()
        self.until(f"! {IS_LOCKED}")
        self.lock()
        self.vm.type("\n")
        self.await_screen()
        self.draw()
        self.until(f"! {IS_LOCKED}")

    def test_a_sudo_that_waits_unseen_is_never_granted_by_a_stroke_meant_for_the_locker(self):
        self.vm.configure(CONFIG % "false")
        self.lock()
        for first in ("sudo", "locker"):
            self.vm.sh("tacit reset --user alice")
            steps = [lambda: self.run_in_sway("echo | sudo -S touch /run/in"), lambda: self.vm.type("\n")]
            steps[first == "locker"]()
            self.await_grab()
            steps[first == "sudo"]()
            self.until("! ls -l /proc/$(pidof tacitd)/fd | grep /dev/input")
            self.draw()
            self.await_return()
            time.sleep(4)
            self.assertTrue(self.vm.holds(f"{IS_LOCKED} && ! test -e /run/in"))

    def test_fifty_take_overs_leave_the_desktop_as_it_was(self):
        self.in_a_terminal("sleep infinity")
        self.watch_input()
        windows = "swaymsg -s /run/user/1000/sway-ipc* -t get_tree | grep -E '\"(app_id|focused|width|height)\"'"
        before = self.vm.sh(windows)
        for turn in range(50):
            self.vm.sh("tacit reset --user alice; rm -f /run/in")
            self.run_in_sway("echo | sudo -S touch /run/in")
            if turn % 2:
                taken = "until read -r n </sys/class/tty/tty0/active; [ $n = tty63 ]; do :; done"
                self.vm.sh(f"timeout 30 sh -c '{taken}' && pkill -KILL -x sudo")
            else:
                self.await_screen()
                [self.draw, self.tap_cancel, lambda: self.vm.press("esc")][turn % 3]()
            self.until("! pidof sudo tacit-screen && [ $(fgconsole) = 4 ] && ! test -e /run/tacit/terminal")
            self.assertEqual(self.vm.holds("test -e /run/in"), turn % 6 == 0)
        self.assertEqual((self.vm.sh(windows), self.count("wl_touch. down")), (before, 0))
        self.vm.keep_screenshot("after-fifty")
        self.await_colour(WINDOW)
        self.assert_input_works()

    def test_after_a_kill_or_a_freeze_the_desktop_is_back_within_five_seconds_and_still_locked(self):
        self.in_a_terminal("sleep infinity")
        self.watch_input()
        for program, signal in [(p, s) for p in ("tacitd", "tacit-screen") for s in ("KILL", "STOP")]:
            with self.subTest(f"{program} {signal}"):
                self.vm.sh("systemctl reset-failed; systemctl start tacitd; tacit reset --user alice")
                touches, frames = self.count("wl_touch. down"), []
                self.lock()
                self.vm.type("\n")
                frames += [self.vm.screenshot().share_of(WINDOW) for _ in range(20)]
                self.await_screen()
                self.vm.touch([(0, 0.6, 0.3), (100, 0.7, 0.5), (200, 0.9, 0.3)])
                self.vm.sh(f"pkill -{signal} -x {program}")
                start = time.monotonic()
                while (frame := self.vm.screenshot()).share_of(LOCK) < 0.5 and time.monotonic() < start + 20:
                    frames.append(frame.share_of(WINDOW))
                took = time.monotonic() - start
                print(f"{program} {signal} {took:.1f} s, {len(frames)} frames; ", end="", flush=True)
                self.assertLess(took, 5)
                self.assertEqual((max(frames), self.vm.holds(IS_LOCKED)), (0, True))
                self.type_password_again()
                self.until(f"! {IS_LOCKED}")
                self.assertEqual(self.count("wl_touch. down"), touches)
                self.assert_input_works()

    def test_a_recovery_that_hangs_too_is_finished_by_the_next_agent(self):
        drop_in = "/run/systemd/system/tacitd.service.d/hang.conf"
        self.vm.write(drop_in, "[Service]\nExecStopPost=\nExecStopPost=/bin/sleep infinity")
        self.vm.sh("systemctl daemon-reload")
        self.addCleanup(self.vm.sh, f"rm {drop_in}; systemctl daemon-reload")
        self.lock()
        self.vm.type("\n")
        self.await_screen()
        self.vm.sh("pkill -KILL -x tacitd")
        self.await_colour(LOCK)
        self.type_password_again()
        self.until(f"! {IS_LOCKED}")
