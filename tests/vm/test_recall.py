"""Pictures after a stroke, on a real display, touchscreen, keyboard and camera. The days are generated."""

import subprocess
from pathlib import Path

from guest import TARGET, wait_for
from machine import OFFER
from screens import TACIT, ScreenTest

SEED = "--seed=1"
# The colour that alice has chosen.
ORANGE = "ffa057"
# These tests are of the pictures, so the dots and a right answer decide.
CONFIG = """
[recall]
formats = ["%s"]
[profile.pictures]
bits = -8
factors = ["pattern", "recall"]
required = ["recall"]
[[rule]]
services = ["sudo"]
profile = "pictures"
screen = %s
time_limit = 40
"""

Touch = tuple[str, float, float]


class Recall(ScreenTest):
    def setUp(self) -> None:
        super().setUp()
        if not self.vm.holds("test -d /root/with-recall"):
            self.vm.sh(f"/build/release/tacit-sim days {SEED} /home/alice/card; chmod -R a+rX /home/alice/card")
            self.with_password("tacit recall import card")
            self.console.expect("new scenes")
            self.vm.sh("cp -a /var/lib/tacit /root/with-recall")
        self.vm.sh("rm -rf /var/lib/tacit/*; cp -a /root/with-recall/. /var/lib/tacit")

    def with_password(self, command: str) -> None:
        self.console.start(command)
        wait_for(lambda: "Password:" in self.console.text(), self.console.text, 180)
        self.vm.type("alice\n")

    def ask(self, form: str, on_screen: bool = False) -> None:
        self.vm.configure(CONFIG % (form, str(on_screen).lower()))
        self.console.start("sudo true")
        self.console.expect(OFFER)
        self.vm.type("\n")
        if on_screen:
            self.await_screen()
        else:
            self.console.expect("Draw your pattern")
        self.draw()

    def remembered(self) -> list[Touch]:
        """What the owner would touch, from a screenshot alone."""

        def look() -> list[Touch]:
            self.vm.screenshot()
            command = [TARGET / "release/tacit-sim", "answer", SEED, Path(self.vm.folder.name) / "shot.ppm"]
            lines = subprocess.run(list(map(str, command)), capture_output=True, text=True, check=False).stdout
            return [(name, float(x), float(y)) for name, x, y in map(str.split, lines.splitlines())]

        return wait_for(look, lambda: f"no pictures were shown: {self.console.text()}")

    def tap(self, touches: list[Touch]) -> None:
        for _, x, y in touches:
            self.vm.touch([(0, x, y), (60, x, y)])

    def await_lit(self, button: Touch) -> None:
        def is_lit() -> bool:
            shot = self.vm.screenshot()
            start = 3 * (int(button[2] * shot.height) * shot.width + int(button[1] * shot.width))
            return shot.pixels[start : start + 3].hex() == ORANGE

        wait_for(is_lit, lambda: "the button never lit")

    def test_each_format_is_answered_by_touch_and_grants_sudo(self) -> None:
        for form, on_screen in [("select", False), ("order", True), ("pair", False), ("yes-no", True)]:
            self.ask(form, on_screen)
            *marks, submit = self.remembered()
            self.tap(marks)
            self.await_lit(submit)
            self.vm.keep_screenshot(f"recall-{form}")
            self.tap([submit])
            self.assertEqual((self.console.status(), self.vm.tries_left()), (0, 5), form)
            self.await_return()

    def test_a_wrong_answer_does_not(self) -> None:
        self.ask("order")
        *marks, submit = self.remembered()
        self.tap([*reversed(marks), submit])
        self.assertNotIn("ecall", self.console.expect("Not recognised. 4 tries left."))
        self.assertFalse(self.granted())

    def test_esc_keeps_the_challenge_and_the_keyboard_answers_it(self) -> None:
        self.ask("order")
        first = self.remembered()
        self.vm.press("esc")
        self.console.expect("Cancelled.")
        self.give_up()
        self.assertEqual(self.vm.tries_left(), 4)
        self.ask("order")
        self.assertEqual(self.remembered(), first)
        self.until("[ $(ls -l /proc/$(pidof tacitd)/fd | grep -c /dev/input) -ge 2 ]")
        for key in ["left", first[1][0], "backspace", *(name for name, _, _ in first[:-1]), "ret"]:
            self.vm.press(key)
        self.assertEqual(self.console.status(), 0, self.console.text())

    def test_review_strikes_out_a_picture(self) -> None:
        count = "ls /var/lib/tacit/users/*-alice/recall-pictures | wc -l"
        before = int(self.vm.sh(count))
        self.with_password("tacit recall review")
        self.await_screen()
        first, submit = self.remembered()
        self.tap([first])
        self.vm.keep_screenshot("recall-review")
        self.tap([submit])
        self.until(f"[ $({count}) = {before - 1} ]")
        self.vm.press("esc")
        self.until(f"[ $(fgconsole) != {TACIT} ]")
        self.console.expect("Cancelled.")

    def test_record_samples_the_camera(self) -> None:
        self.with_password("tacit recall record --interval 1 --duration 30")
        self.assertEqual(self.console.status(), 0, self.console.text())
        self.assertRegex(self.console.text(), "Stored [1-9][0-9]* new scene")
        self.assertEqual(len(self.vm.status()["recall"]["footage"]), 3)
