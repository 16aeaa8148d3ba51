"""Taking the display from a text console, and giving it back."""

from machine import OFFER
from screens import OTHER, ScreenTest


class OnAConsole(ScreenTest):
    def ask(self):
        self.console.start("sudo true")
        self.console.expect(OFFER)
        self.vm.type("\n")
        self.await_screen()

    def test_login(self):
        self.vm.enable("login")

        def ask():
            self.vm.sh("chvt 2")
            self.type_name()

        def leave():
            self.vm.sh("pkill -KILL -t tty2; sleep 2")

        self.type_password_again = lambda: (self.type_name(), self.vm.type("alice\n"))
        self.assert_both_ways_in(ask, "pgrep -t tty2 -u alice bash", leave, "login")

    def type_name(self):
        self.until("tr -s ' ' </dev/vcs2 | grep 'login: $'")
        self.vm.type("alice\n")
        self.until("tr -s ' ' </dev/vcs2 | grep 'Password[^:]*: $'")

    def test_a_miss_gets_another_go_on_the_same_screen(self):
        self.ask()
        self.draw(OTHER)
        self.until("tacit status --user alice | grep '4 left'")
        self.vm.keep_screenshot("missed")
        self.draw()
        self.assertEqual((self.console.status(), self.vm.tries_left()), (0, 5))

    def test_esc_returns_to_the_password_and_starts_a_pause(self):
        self.ask()
        self.vm.type("typed blind")
        self.vm.press("esc")
        screen = self.console.expect("pauses for a few seconds after a cancel")
        self.assertNotIn("blind", screen)
        self.vm.type("alice\n")
        self.assertEqual((self.console.status(), self.vm.tries_left()), (0, 5))

    def test_a_switch_away_cancels_and_is_not_undone(self):
        self.ask()
        self.vm.press("ctrl", "alt", "f3")
        self.console.expect("Cancelled.")
        self.await_return()
        self.assertEqual(self.vm.sh("fgconsole; chvt 1"), "3\n")
        self.give_up()

    def test_a_display_that_is_busy_makes_the_attempt_gridless(self):
        holder = self.vm.sh("exec 3<>/dev/dri/card0; setsid sleep 600 </dev/null &>/dev/null & echo $!").strip()
        self.addCleanup(self.vm.sh, f"kill {holder}")
        self.ask_for_tacit()
        self.assertEqual(self.vm.sh("fgconsole"), "1\n")
        self.draw()
        self.assertEqual(self.console.status(), 0)

    def test_over_ssh_nothing_is_shown(self):
        self.vm.allow_ssh()
        self.console.start("ssh -t localhost sudo true")
        self.console.expect("assword")
        self.vm.type("\n")
        self.assertNotIn("Tacit", self.console.expect("Sorry"))
        self.assertNotIn("tty63", self.vm.sh("ls -l /proc/$(pidof tacitd)/fd"))
        self.give_up()
