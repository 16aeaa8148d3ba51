"""Display managers and GNOME. Their prompts are found in the journal, through the module's debug."""

import time

from machine import ENTER
from screens import CONFIG, ScreenTest

# A whole desktop under software emulation.
SLOW_S = 150


class Greeters(ScreenTest):
    def setUp(self):
        super().setUp()
        self.mark()

    def mark(self):
        """What the journal holds so far no longer counts."""
        self.vm.sh("rm -f /run/cursor; journalctl -n 1 --cursor-file /run/cursor")

    def logged(self, pattern):
        return f"journalctl --after-cursor $(cat /run/cursor) | grep -v qemu-ga | grep -E '{pattern}'"

    def opened(self, service):
        return self.logged(f"{service}:session.: session opened for user alice")

    def await_prompt(self, service, nudge=lambda: None):
        """`nudge` is repeated until the greeter is awake enough to start PAM."""
        deadline = time.monotonic() + SLOW_S
        while time.monotonic() < deadline:
            nudge()
            for _ in range(12):
                time.sleep(1)
                if self.vm.holds(self.logged(f"pam_tacit.{service}:auth.*Ready|tacitd.*pauses.*{service}")):
                    time.sleep(4)
                    return self.mark()
        self.vm.keep_screenshot("failure")
        self.fail(f"{service} never asked")

    def start(self, unit, program):
        self.vm.sh(f"echo {program} >/etc/X11/default-display-manager; tacit reset --user alice")
        self.mark()
        self.vm.sh(f"systemctl reset-failed; systemctl restart {unit}")
        self.addCleanup(self.vm.sh, f"systemctl stop {unit}", check=False)

    def test_lightdm(self):
        self.vm.enable("lightdm", f"{ENTER} debug")
        self.vm.write("/usr/share/xsessions/xterm.desktop", "[Desktop Entry]\nName=xterm\nExec=xterm")
        self.vm.write("/etc/lightdm/lightdm.conf", "[Seat:*]\nuser-session=xterm\ngreeter-hide-users=false")

        def ask():
            self.start("lightdm", "/usr/sbin/lightdm")
            self.await_prompt("lightdm")

        self.type_password_again = lambda: (self.await_prompt("lightdm"), self.vm.type("alice\n"))
        self.assert_both_ways_in(ask, self.opened("lightdm"), lambda: None, "lightdm")

    def test_greetd(self):
        self.vm.enable("login", f"{ENTER} debug")
        config = '[terminal]\nvt = 7\n[default_session]\ncommand = "/usr/sbin/agreety --cmd /bin/sh"\nuser = "_greetd"'
        self.vm.write("/etc/greetd/config.toml", config)

        def give_name():
            self.until("tr -s ' ' </dev/vcs7 | grep 'login: $'")
            self.await_prompt("greetd", lambda: self.vm.type("alice\n"))

        def ask():
            self.start("greetd", "/usr/sbin/greetd")
            give_name()

        self.type_password_again = lambda: (give_name(), self.vm.type("alice\n"))
        self.assert_both_ways_in(ask, self.opened("greetd"), lambda: None, "greetd")

    def test_sddm(self):
        self.vm.enable("sddm")
        self.vm.write("/usr/share/xsessions/xterm.desktop", "[Desktop Entry]\nName=xterm\nExec=xterm")
        self.vm.write("/etc/sddm.conf", "[General]\nInputMethod=\n[X11]\nMinimumVT=7")
        self.vm.write("/var/lib/sddm/state.conf", "[Last]\nUser=alice\nSession=/usr/share/xsessions/xterm.desktop")

        def ask():
            self.start("sddm", "/usr/bin/sddm")
            self.until(self.logged("Message received from greeter: Connect"), SLOW_S)
            time.sleep(25)

        self.assert_both_ways_in(ask, self.opened("sddm"), lambda: None, "sddm")

    def test_gdm_login_and_unlock_and_gnomes_polkit_dialog(self):
        self.vm.enable("gdm-password", f"{ENTER} debug")
        self.vm.enable("polkit-1", f"{ENTER} debug trigger=.")
        self.vm.write("/etc/gdm3/greeter.dconf-defaults", "[org/gnome/desktop/interface]\nenable-animations=false")
        # GDM wants the first terminal, where the other tests have a shell.
        self.vm.sh("systemctl stop getty@tty1")
        self.addCleanup(self.vm.sh, "pkill -KILL -u alice; sleep 2")

        def await_shell():
            self.until(self.logged("gnome-shell.*Registering session with GDM"), SLOW_S)

        def start():
            self.start("gdm3", "/usr/sbin/gdm3")
            await_shell()

        def choose_alice():
            self.await_prompt("gdm-password", lambda: self.vm.type("\n"))

        def log_out():
            if not logins:
                self.vm.sh("systemctl stop gdm3; pkill -KILL -u alice")
                start()
            logins.append(True)

        logins = []
        start()
        self.type_password_again = lambda: (choose_alice(), self.vm.type("alice\n"))
        self.assert_both_ways_in(choose_alice, self.opened("gdm-password"), log_out, "gdm-login")
        await_shell()

        session = "$(loginctl show-seat seat0 -P ActiveSession)"
        is_unlocked = f"loginctl show-session {session} -P LockedHint | grep no"

        def lock():
            self.vm.sh(f"tacit reset --user alice; loginctl lock-session {session}")
            self.until(f"loginctl show-session {session} -P LockedHint | grep yes")
            self.mark()
            self.await_prompt("gdm-password", lambda: self.vm.press("spc"))

        self.type_password_again = lambda: (self.await_prompt("gdm-password"), self.vm.type("alice\n"))
        self.assert_both_ways_in(lock, is_unlocked, lambda: None, "gdm-unlock")

        for way in ("stroke", "password"):
            self.vm.sh("rm -f /run/in; tacit reset --user alice")
            if way == "password":
                self.vm.configure(CONFIG % "true" + "screen = true")
            self.mark()
            self.vm.sh("systemd-run -M alice@ --user sh -c 'pkexec touch /run/in; true'")
            self.await_prompt("polkit-1")
            self.vm.keep_screenshot("gnome-polkit")
            self.vm.type(".\n")
            self.await_grab()
            if way == "stroke":
                self.draw()
            else:
                self.vm.keep_screenshot("polkit")
                self.tap_cancel()
                self.await_prompt("polkit-1")
                self.vm.type("alice\n")
            self.until("test -e /run/in")
