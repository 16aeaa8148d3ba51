"""Real sudo, su and polkit, with real logind."""

from machine import ENTER, OFFER, GuestTest


class Sudo(GuestTest):
    def test_the_owners_other_strokes_grant_sudo(self):
        grants = 0
        for stroke in self.person.later:
            self.vm.sh("tacit reset --user alice")
            self.ask_for_tacit()
            self.vm.touch(stroke)
            grants += self.granted()
        print(f"{grants} of {len(self.person.later)} granted ({self.person.source}) ", end="", flush=True)
        self.assertGreaterEqual(2 * grants, len(self.person.later))

    def test_another_shape_never_does(self):
        # However well it is drawn.
        self.vm.configure('[profile.dots]\nbits = -8\n[[rule]]\nservices = ["sudo"]\nprofile = "dots"')
        for stroke in self.person.other_shapes:
            self.vm.sh("tacit reset --user alice")
            self.ask_for_tacit()
            self.vm.touch(stroke)
            self.assertFalse(self.granted())
            self.assertEqual(self.vm.tries_left(), 4)

    def test_five_failures_turn_tacit_off_until_a_password_and_faillock_counts_none(self):
        stack = [
            "auth requisite pam_faillock.so preauth",
            ENTER,
            "auth sufficient pam_unix.so",
            "auth [default=die] pam_faillock.so authfail",
            "@include common-account",
            "@include common-session-noninteractive",
        ]
        self.vm.write("/etc/pam.d/sudo", "\n".join(stack))
        self.lock_out()
        self.assertNotIn("SVC", self.vm.sh("faillock --user alice").replace("TTY", "SVC"))
        self.vm.sh("systemctl restart tacitd")

        self.vm.write("/etc/sudoers.d/no-password", "alice ALL=(ALL) NOPASSWD: /usr/bin/id")
        self.console.start("sudo id")
        self.assertEqual((self.console.status(), self.vm.tries_left()), (0, 0))

        screen = self.assert_password_works()
        self.assertIn("Tacit is off after 5 failed tries", screen)
        self.assertNotIn(OFFER, screen)
        self.assert_owner_is_let_in()

    def test_the_password_works_with_the_agent_running_frozen_and_stopped(self):
        self.assert_password_works(OFFER)
        for command in ["pkill -STOP tacitd", "pkill -CONT tacitd; systemctl stop tacitd"]:
            self.vm.sh(command)
            self.assertNotIn("Tacit", self.assert_password_works())

    def test_ctrl_c_returns_to_the_prompt(self):
        self.ask_for_tacit()
        self.vm.press("ctrl", "c")
        self.console.expect(f"Sorry, try again. {OFFER}")
        self.vm.type("alice\n")
        self.assertEqual((self.console.status(), self.vm.tries_left()), (0, 5))

    def test_under_second_factor_neither_passes_alone(self):
        self.vm.sh("cp /root/pam.d/sudo /etc/pam.d")
        self.vm.sh(
            "sed -i '/^@include common-auth/a auth [success=ok default=bad] pam_tacit.so second-factor' /etc/pam.d/sudo"
        )
        self.vm.configure('[profile.dots]\nbits = -8\n[[rule]]\nservices = ["sudo"]\nprofile = "dots"')

        def passes(password, stroke):
            self.console.start("sudo true")
            self.console.expect("password for alice")
            self.vm.type(f"{password}\n")
            if "Draw" in self.console.expect("Draw your pattern", "Sorry"):
                self.vm.touch(stroke)
            return self.granted()

        own, other = self.person.takes[0], self.person.other_shapes[0]
        self.assertEqual([passes("alice", other), passes("", own), passes("alice", own)], [False, False, True])

    def test_a_locked_account_is_unavailable(self):
        self.vm.sh("passwd -ql alice")
        self.console.start("sudo true")
        self.assertNotIn(OFFER, self.console.expect("password for alice"))
        self.vm.type("\n")
        self.assertFalse(self.granted())
        self.assertIn("password is locked", self.console.text())

    def test_another_users_su_is_unavailable(self):
        self.vm.enable("su")
        self.assertIn(OFFER, self.assert_password_works(command="su alice -c true"))
        as_bob = "echo | setpriv --reuid bob --regid bob --init-groups su alice -c true"
        self.assertEqual(self.vm.sh(as_bob, check=False).strip(), "Password: su: Authentication failure")

    def test_sudo_over_ssh_is_unavailable_and_sudo_in_a_local_tmux_is_not(self):
        self.vm.allow_ssh()
        self.assertNotIn("Tacit", self.assert_password_works(command="ssh -t localhost sudo true"))
        self.ask_for_tacit("tmux new sudo true")
        self.vm.press("ctrl", "c")
        self.console.expect("Sorry, try again")
        self.vm.type("alice\n")
        self.assertEqual(self.console.status(), 0)

    def test_a_pattern_cannot_authorise_its_own_enrolment(self):
        self.vm.enable("polkit-1")
        self.console.start("pkexec true")
        self.console.expect(OFFER)
        self.vm.press("ctrl", "c")
        self.vm.sh("pkill -x pkexec", check=False)

        self.console.start("tacit enroll --replace")
        self.assertIn("needs the password", self.console.expect("Password:"))
        self.vm.type("\n")
        self.vm.touch(self.person.takes[0])
        self.assertEqual(self.console.status(), 4)

    def test_an_administrator_enrols_someone_else_at_a_named_seat(self):
        self.vm.sh("systemd-run -q --unit enrol-bob tacit enroll --gridless --user bob --seat seat0")
        self.vm.sh("until journalctl -u enrol-bob | grep -q Draw; do sleep 0.2; done")
        for take in self.person.takes:
            self.vm.touch(take)
        self.vm.sh("until tacit status --user bob | grep -q '10 takes'; do sleep 0.2; done")

    def test_sleep_cancels(self):
        self.vm.write(
            "/run/systemd/system/systemd-suspend.service.d/stay.conf", "[Service]\nExecStart=\nExecStart=true"
        )
        self.vm.sh("systemctl daemon-reload")
        self.ask_for_tacit()
        self.vm.sh("systemctl suspend -i")
        self.console.expect("going to sleep")
        self.assertFalse(self.granted())

    def test_the_unit_is_tightly_sandboxed(self):
        verdict = self.vm.sh("systemd-analyze security --threshold=25 tacitd.service | tail -n 1; exit $PIPESTATUS")
        print(verdict.strip(), end=" ", flush=True)

    def test_a_password_change_keeps_the_enrolment_and_an_account_made_anew_does_not_inherit_it(self):
        self.vm.sh("useradd -u 1500 carol; echo carol:one | chpasswd")
        self.addCleanup(self.vm.sh, "userdel carol")
        self.vm.sh("tacit export /run/a.age --user alice --passphrase-file /etc/hostname", seconds=200)
        self.vm.sh("tacit import /run/a.age --user alice --as carol --passphrase-file /etc/hostname", seconds=200)
        for change in (
            "echo carol:two | chpasswd",
            "yes Tw0-more-words | passwd carol",
            "useradd dave; userdel dave",
            "usermod -p $(openssl passwd -6 three) carol",
        ):
            self.assertIn("10 takes", self.vm.sh(f"{change}; tacit status --user carol"), change)
        self.assertIn("--orphan 1500-carol", self.vm.sh("userdel carol; tacit doctor", check=False))
        status = self.vm.sh("useradd -u 1500 carol; echo carol:two | chpasswd; tacit status --user carol")
        self.assertEqual(("An earlier account" in status, "takes" in status), (True, False))
