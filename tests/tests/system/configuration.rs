//! The agent and its configuration files.

use std::{fs, os::unix::fs::PermissionsExt};

use tacit_tests::*;

#[test]
fn a_bad_configuration_leaves_tacit_unavailable_and_says_where() {
    let mut rig = Rig::new();
    rig.configure("[[rule]]\nservices = ['tacit']\nprofile = 'quik'\n");
    rig.pam(&[]).is(AUTHINFO_UNAVAIL, "configuration has an error");
    let error = "test.toml:3: there is no profile called \"quik\". Did you mean quick?";
    for verb in ["status", "devices", "verify"] {
        rig.tacit(&[verb]).is(3, error);
    }
    assert!(fs::read_to_string(rig.path("agent.log")).unwrap().contains(error));
}

#[test]
fn a_file_that_others_can_change_is_not_believed() {
    let mut rig = Rig::new();
    for name in ["etc/tacit.toml", "etc/tacit.d", "etc"] {
        let before = fs::metadata(rig.path(name)).unwrap().permissions();
        fs::set_permissions(rig.path(name), fs::Permissions::from_mode(0o777)).unwrap();
        rig.start_agent().unwrap();
        rig.pam(&[]).is(AUTHINFO_UNAVAIL, "configuration has an error");
        rig.tacit(&["status"]).is(3, &format!("{name}: someone other than root can change it"));
        fs::set_permissions(rig.path(name), before).unwrap();
    }
}

#[test]
fn drop_ins_are_read_as_editors_save_them_and_their_leavings_are_not() {
    let mut rig = Rig::new();
    for leaving in [".test.toml", "test.toml~", "test.toml.dpkg-old"] {
        rig.write(&format!("etc/tacit.d/{leaving}"), "nonsense").unwrap();
    }
    rig.configure("\u{feff}[[rule]]\r\nservices = [\"unnamed\"]\r\nprofile = \"quick\"\r\n");
    Run::of(&mut rig.driver("unnamed", rig.user(), &[])).is(SUCCESS, "");
}

#[test]
fn a_profile_out_of_a_patterns_reach_is_unavailable_and_says_what_to_do() {
    let mut rig = Rig::new();
    rig.configure("[[rule]]\nservices = ['tacit']\nprofile = 'standard'");
    rig.pam(&[]).is(AUTHINFO_UNAVAIL, "the profile standard needs more than your pattern");
    rig.tacit(&["status"]).is(0, "because the profile standard needs more");
    rig.tacit(&["verify"]).is(0, "under the profile quick");
    rig.tacit(&["verify", "--service", "tacit"]).is(3, "needs more");
}

#[test]
fn a_device_can_be_turned_or_ignored() {
    let mut rig = Rig::new();
    let device = |setting| format!("[[device]]\nname = '{}'\n{setting}", tacit_sim::PAD);
    rig.configure(&device("rotate = 90"));
    rig.pam(&[]).is(AUTH_ERR, "Not recognised");
    rig.configure(&device("rotate = 90\ncalibration = [0, 1, 0, -1, 0, 1]"));
    rig.pam(&[]).is(SUCCESS, "");
    rig.configure(&device("ignore = true"));
    rig.pam(&[]).is(AUTHINFO_UNAVAIL, "the configuration ignores it");
    rig.tacit(&["devices"]).is(0, "not used: the configuration ignores it");
}
