"""A voice through ALSA's loopback card, with the simulated room adding the tone's echo."""

import base64
from pathlib import Path

import recordings
from machine import GuestTest

CONFIG = """
[[device]]
name = "Loopback Loopback PCM"
allow_virtual = true
[[rule]]
services = ["sudo"]
profile = "standard"
time_limit = 40
"""
# Whenever the agent says to speak, the room is given the first line of /run/say.
ROOM = """
dbus-monitor --system member=Prompt | while read -r line; do
    case $line in *Say*now*) read -r sound </run/say; echo "$sound" ;; esac
done | tacit-sim room
"""


class InARoom(GuestTest):
    def setUp(self):
        super().setUp()
        self.voices = recordings.of("voice", "asc-mono")
        self.vm.configure(CONFIG)
        self.vm.write("/run/room", ROOM)
        self.vm.sh("cp /build/release/tacit-sim /usr/local/bin; systemd-run -q --unit room --nice=-10 bash /run/room")
        self.addCleanup(self.vm.sh, "systemctl stop room")

    def say_next(self, voice):
        if not voice.isdigit():
            self.vm.sh("base64 -d >/run/voice.flac", stdin=base64.b64encode(Path(voice).read_bytes()).decode())
        self.vm.write("/run/say", voice if voice.isdigit() else "/run/voice.flac")

    def enrol(self):
        self.say_next(self.voices.takes[0])
        self.console.start("tacit enroll voice")
        self.console.expect("May Tacit play it?")
        self.vm.type("y\n")
        self.console.expect("Password:")
        self.vm.type("alice\n")
        for done, take in enumerate(self.voices.takes[1:5], 1):
            self.console.expect(f" {done}/5")
            self.say_next(take)
        self.assertEqual(self.console.status(), 0, self.console.text())
        self.assertNotIn("needs the inaudible tone", self.console.expect("This machine carries the tone"))

    def passes(self, stroke, voice):
        """None if the stroke decided by itself."""
        self.vm.sh("tacit reset --user alice")
        self.say_next(voice)
        self.ask_for_tacit()
        self.vm.touch(stroke)
        asked = "Say your syllable now" in self.console.expect("exit=", "Sorry, try again")
        granted = self.granted()
        return granted if asked else None

    def test_the_owners_voice_grants_sudo_and_another_under_the_same_stroke_does_not(self):
        mixer = self.vm.sh("amixer -c Loopback contents | grep -A2 Volume")
        self.enrol()
        strokes = [stroke for stroke in self.person.later if self.passes(stroke, self.voices.later[0]) is not None][:5]
        own = [self.passes(stroke, voice) for stroke, voice in zip(strokes, self.voices.later, strict=False)]
        others = [self.passes(stroke, voice) for stroke, voice in zip(strokes, self.voices.others, strict=False)]
        print(f"own {own}, others {others}; ", end="", flush=True)
        self.assertGreaterEqual(own.count(True), 3)
        self.assertEqual((others.count(True), others.count(False) >= 3), (0, True))
        self.assertEqual(self.vm.sh("amixer -c Loopback contents | grep -A2 Volume"), mixer)
        self.assertFalse(self.vm.holds("ls -l /proc/$(pidof tacitd)/fd | grep /dev/snd"))

    def test_a_loopback_card_counts_only_if_the_configuration_names_it(self):
        self.vm.configure("")
        self.assertIn("it is virtual", self.vm.sh("tacit enroll voice --user alice", check=False))
