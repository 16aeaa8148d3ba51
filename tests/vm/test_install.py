"""From a machine without Tacit to an unlocked one and back, as the README says, each on a new guest with a TPM."""

import json
import time
import unittest

import strokes
from guest import Console, Guest, wait_for
from machine import OFFER
from screens import GRID, OTHER, PATTERN, TACIT

LONG_S = 600
PAM_FILES = "cd /etc/pam.d; ls -A | xargs stat -c '%n %a %U'; sha256sum *"
PACKAGE = "/build/debian/tacit_*-%d_*.deb"
IS_LOCKED = "pgrep -x swaylock"
PLAYBOOK = """
- hosts: localhost
  connection: local
  roles:
    - role: tacit
      tacit_package: /root/tacit.deb
      tacit_config: "[lockout]\\ntries = 3\\n"
      tacit_services: [login, {name: sudo, profile: quick}]
"""


class Installing(unittest.TestCase):
    def boot(self):
        self.vm = Guest(tpm=True)
        self.addCleanup(self.vm.stop)
        self.console = Console(self.vm, 1)
        self.vm.write("/etc/sudoers.d/always-ask", "Defaults timestamp_timeout=0")
        self.stock = self.vm.sh(PAM_FILES)
        self.console.log_in("alice")

    def until(self, condition):
        wait_for(lambda: self.vm.holds(condition), lambda: f"never: {condition}\n{self.console.text()}", 90)

    def sudo(self, command, is_awaited=True):
        """With the password, which must work at every step."""
        self.console.start(f"sudo {command}")
        self.console.expect("assword")
        self.vm.type("alice\n")
        if is_awaited:
            wait_for(lambda: "exit=" in self.console.text(), self.console.text, LONG_S)
            self.assertEqual(self.console.status(), 0, self.console.text())

    def await_screen(self):
        self.until(f"[ $(fgconsole) = {TACIT} ] && ls -l /proc/$(pidof tacitd)/fd | grep /dev/input")

    def set_up_tacit(self, chosen):
        self.sudo("tacit setup", is_awaited=False)
        self.await_screen()
        for take in range(11):
            self.vm.touch(strokes.through(PATTERN, GRID, take))
        self.console.expect("Now pass once")
        self.await_screen()
        self.vm.touch(strokes.through(PATTERN, GRID, 99))
        for service in ("sudo", "polkit-1", "swaylock", "login", "gdm-password", "lightdm", "sddm", "greetd"):
            self.assertIn("someone who knows your dots", self.console.expect(f"Use Tacit for {service}?"))
            if service == "polkit-1":
                self.until(f"[ $(fgconsole) != {TACIT} ]")
                self.vm.keep_screenshot("setup")
            self.vm.type("quick\n" if service == chosen else "\n")
        self.assertEqual(self.console.status(), 0, self.console.text())

    def unlocks(self, dots=PATTERN):
        self.console.start("sudo true")
        screen = self.console.expect("assword")
        if OFFER not in screen:
            self.fail(screen + self.vm.sh("journalctl -b | grep -v qemu-ga | grep -i tacit | tail"))
        self.vm.type("\n")
        self.console.expect("Draw your pattern")
        self.vm.touch(strokes.through(dots, GRID, 98))
        if "Sorry, try again" in self.console.expect("exit=", "Sorry, try again"):
            self.vm.type("alice\n")
            self.assertEqual(self.console.status(), 0)
            return False
        return self.console.status() == 0

    def assert_it_survives_a_reboot(self):
        self.assertEqual([self.unlocks(OTHER), self.unlocks()], [False, True])
        self.assertEqual(self.vm.sh("tacit doctor; cd /var/lib/tacit; echo key*"), "key.tpm\n")
        self.vm.reboot()
        self.console.log_in("alice")
        self.assertTrue(self.unlocks())
        self.sudo("true")

    def lock_sway(self):
        self.vm.write("/etc/sway-test", "swaybg_command -\nxwayland disable\nexec swaylock -u")
        Console(self.vm, 4).log_in("alice")
        self.vm.type("WLR_RENDERER=pixman sway -c /etc/sway-test\n")
        self.until("grep pam_tacit $(pgrep -x swaylock | sed 's|.*|/proc/&/maps|')")

    def upgrade_under_a_locker(self, upgrade):
        for answer in ("", "alice"):
            self.lock_sway()
            agent = self.vm.sh("pidof tacitd")
            self.vm.sh(upgrade, seconds=LONG_S)
            self.vm.sh("grep 'pam_tacit.so.*(deleted)' $(pgrep -x swaylock | sed 's|.*|/proc/&/maps|')")
            self.assertNotEqual(self.vm.sh("tacit status --user alice >/dev/null; pidof tacitd"), agent)
            self.vm.press("shift")
            time.sleep(2)
            self.vm.type(f"{answer}\n")
            if not answer:
                self.await_screen()
                self.vm.touch(strokes.through(PATTERN, GRID, 97))
            self.until(f"! {IS_LOCKED} && [ $(fgconsole) != {TACIT} ]")
            self.vm.sh("pkill -KILL -t tty4; sleep 2; chvt 1; printf '\\033c' >/dev/tty4; systemctl restart getty@tty4")
        self.assertTrue(self.unlocks())

    def assert_it_is_gone(self):
        self.assertEqual(self.vm.sh(PAM_FILES), self.stock)
        self.assertFalse(self.vm.holds("pidof tacitd || ls /usr/lib/*/security/pam_tacit.so || command -v tacit"))
        self.sudo("true")
        self.vm.sh("test -s /var/lib/tacit/users/1000-alice/pattern")

    def test_a_package_is_installed_set_up_upgraded_and_removed(self):
        self.boot()
        self.vm.sh(f"cp {PACKAGE % 1} /home/alice/tacit.deb")
        self.sudo("apt install ./tacit.deb")
        self.assertEqual((self.vm.sh(PAM_FILES), self.vm.holds("pidof tacitd")), (self.stock, False))
        self.vm.sh("man -w tacit tacit-enable tacitd pam_tacit tacit.toml")
        self.set_up_tacit(chosen="swaylock")
        self.sudo("tacit enable sudo polkit --profile quick")
        self.assert_it_survives_a_reboot()
        self.upgrade_under_a_locker(f"apt-get install -y --reinstall {PACKAGE % 2}")

        self.vm.sh("logger --journald <<<$'TACIT_AUDIT=1\\nTACIT_OUTCOME=forged'")
        entries = [json.loads(line) for line in self.vm.sh("tacit log --json --service sudo -n 2").splitlines()]
        told = {key: entries[-1][key] for key in ("user", "outcome", "reason", "caller", "login_uid")}
        expected = {"outcome": "granted", "reason": "Recognised by pattern.", "caller": "sudo", "login_uid": 1000}
        self.assertEqual(told, {"user": "alice"} | expected)
        log = self.vm.sh("tacit log")
        self.assertEqual(("refused: unlock sudo for alice" in log, "forged" in log), (True, False), log)

        self.sudo("apt remove -y tacit")
        self.assert_it_is_gone()
        self.vm.sh("apt-get purge -y tacit; ! ls -d /var/lib/tacit /etc/tacit", seconds=LONG_S)

    def test_a_clone_is_installed_set_up_upgraded_and_removed(self):
        self.boot()
        # The guest has no compiler, so the host's build stands for the clone's.
        self.vm.sh(
            """git config --system safe.directory '*'; git clone -q file:///src /home/alice/tacit
            cd /build/release; mkdir -p /home/alice/tacit/target/release
            cp -r tacit tacitd tacit-screen libpam_tacit.so share .built /home/alice/tacit/target/release""",
            seconds=LONG_S,
        )
        self.sudo("make -C tacit install")
        self.vm.sh("umount /src /build")
        self.set_up_tacit(chosen="swaylock")
        self.sudo("tacit enable sudo --profile quick")
        self.assert_it_survives_a_reboot()
        self.upgrade_under_a_locker("make -C /home/alice/tacit install")
        self.sudo("make -C tacit uninstall")
        self.assert_it_is_gone()

    def test_the_store_stays_with_its_tpm_and_an_export_moves(self):
        self.boot()
        self.vm.sh(f"dpkg -i {PACKAGE % 1}", seconds=LONG_S)
        self.set_up_tacit(chosen="sudo")
        # As an update of the firmware, the boot loader and the kernel would.
        self.vm.sh(f"for pcr in 0 1 2 4 7 11; do tpm2_pcrextend $pcr:sha256={'1' * 64}; done; systemctl restart tacitd")
        self.vm.sh("tacit export /root/alice.age --user alice --passphrase-file /etc/hostname", seconds=LONG_S)
        self.assertTrue(self.unlocks())
        for change in ("--enable", "--disable"):
            update = f"DEBIAN_FRONTEND=noninteractive pam-auth-update {change} fprintd"
            has_reader = self.vm.sh(f"{update} && tacit doctor && grep -c fprintd /etc/pam.d/common-auth", check=False)
            self.assertEqual((has_reader, self.unlocks()), ("1\n" if change == "--enable" else "0\n", True))
        carried = self.vm.sh("tar -czC / var/lib/tacit root/alice.age | base64")
        self.vm.stop()

        self.boot()
        self.vm.sh("base64 -d | tar -xzC /", stdin=carried)
        self.vm.sh(f"dpkg -i {PACKAGE % 1}; tacit enable sudo --profile quick", seconds=LONG_S)
        self.assertIn("the key is lost, so enrol again", self.vm.sh("tacit status --user alice"))
        self.sudo("true")
        self.assertNotIn(OFFER, self.console.text())
        self.vm.sh("tacit remove --all; tacit import /root/alice.age --passphrase-file /etc/hostname", seconds=LONG_S)
        self.assertTrue(self.unlocks())
        self.assertEqual(self.vm.sh("tacit doctor; ls /var/lib/tacit/key.tpm"), "/var/lib/tacit/key.tpm\n")

    def test_the_ansible_role_changes_nothing_the_second_time(self):
        self.boot()
        self.vm.write("/root/play.yml", PLAYBOOK)
        self.vm.sh(f"cp {PACKAGE % 1} /root/tacit.deb")
        play = "HOME=/root LC_ALL=C.UTF-8 ANSIBLE_ROLES_PATH=/src/etc/ansible/roles ansible-playbook /root/play.yml"
        first, second = (self.vm.sh(f"{play} </dev/null", seconds=2 * LONG_S) for _ in range(2))
        self.assertEqual(("changed=0" in first, "changed=0" in second), (False, True), first + second)
        self.assertEqual(json.loads(self.vm.sh("tacit doctor --json"))["services"].keys(), {"login", "sudo", "sudo-i"})
        self.assertIn("3 in a row", self.vm.sh("tacit policy explain --user alice --service sudo --factors pattern"))
        self.sudo("true")
