"""The policy against real logind, NSS and systemd, and `tacit record` on a real input device."""

from machine import OFFER, GuestTest

SECOND_FACTOR = "sed -i '/^@include common-auth/a auth [success=ok default=bad] pam_tacit.so second-factor'"


class Policy(GuestTest):
    def reload(self, text):
        self.vm.write("/etc/tacit/tacit.d/20-test.toml", text)
        return self.vm.holds("systemctl reload tacitd")

    def test_a_groups_rule_applies_after_a_reload_and_outlasts_a_bad_file(self):
        self.vm.sh("groupadd -f shy; gpasswd -M '' shy")
        self.assertTrue(
            self.reload('[[rule]]\nservices = ["sudo"]\ngroups = ["shy"]\nseats = ["seat0"]\nprofile = "off"')
        )
        self.assertNotIn("warning", self.vm.sh("tacit policy check"))
        self.assert_password_works(OFFER)
        self.vm.sh("gpasswd -a alice shy")
        self.assertFalse(self.reload("nonsense"))
        self.assertNotIn(OFFER, self.assert_password_works())
        self.assertIn("20-test.toml:1", self.vm.sh("tacit policy explain --user alice --service sudo"))

    def test_a_second_factor_is_waived_over_ssh_only_if_the_policy_says_so_and_never_at_the_seat(self):
        self.vm.allow_ssh()
        self.vm.sh(f"cp /root/pam.d/sudo /etc/pam.d; {SECOND_FACTOR} /etc/pam.d/sudo")
        self.console.start("ssh -t localhost sudo true")
        self.console.expect("password for alice")
        self.vm.type("alice\n")
        self.assertFalse(self.granted())

        self.assertTrue(self.reload('[second_factor]\nremote = "password"'))
        self.assert_password_works(command="ssh -t localhost sudo true")
        self.vm.write("/etc/sudoers.d/rhost", "Defaults pam_rhost")
        self.addCleanup(self.vm.sh, "rm /etc/sudoers.d/rhost")
        self.console.start("sudo true")
        self.console.expect("password for alice")
        self.vm.type("alice\n")
        self.assertFalse(self.granted())

    def test_only_a_first_login_needs_the_password(self):
        self.vm.enable("login")
        self.assertTrue(
            self.reload('[lockout]\npassword_at_first_login = true\n[[rule]]\nservices = ["login"]\nprofile = "quick"')
        )
        check = (
            "busctl call org.tacit.Agent1 /org/tacit/Agent1 org.tacit.Agent1 Check 'a{sv}' 2"
            " user s alice service s login"
        )
        self.vm.sh("chvt 5")
        self.assertIn('"ready"', self.vm.sh(check))
        self.vm.sh(
            "loginctl terminate-user alice; while loginctl list-sessions | grep -q 'alice.*seat0'; do sleep 1; done"
        )
        self.assertIn("Your first login needs your password.", self.vm.sh(check))

    def test_what_is_recorded_belongs_to_whoever_ran_sudo_and_can_be_measured(self):
        self.console.start("sudo tacit record study --subject ada --takes 11 --factors pattern --gridless")
        self.console.expect(OFFER)
        self.vm.type("alice\n")
        self.console.expect("Draw your pattern")
        for stroke in [*self.person.takes, self.person.later[0]]:
            self.vm.touch(stroke)
        self.assertEqual(self.console.status(), 0, self.console.text())
        measure = "su alice -c 'cd; tacit eval pattern study/pattern/manifest.csv --scores scores.csv; rm -r study'"
        self.assertIn("1 trials, 0 of them unusable", self.vm.sh(measure))
