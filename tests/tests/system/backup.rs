//! `tacit export` and `tacit import`.

use std::{fs, os::unix::fs::PermissionsExt};

use age::secrecy::ExposeSecret;
use tacit_sim::Person;
use tacit_tests::*;

struct Safe {
    folder: tempfile::TempDir,
    key: age::pq::Identity,
}

impl Safe {
    fn new() -> Self {
        let safe = Self { folder: tempfile::tempdir().unwrap(), key: age::pq::Identity::generate() };
        fs::write(
            safe.path("key"),
            format!("\u{feff}# a comment\r\n{}\r\n", safe.key.to_string().expose_secret()),
        )
        .unwrap();
        safe
    }

    fn path(&self, name: &str) -> String {
        self.folder.path().join(name).display().to_string()
    }

    fn export(&self, rig: &Rig, more: &[&str]) -> Run {
        rig.sudo_tacit(
            &[&["export", &self.path("out"), "-r", &self.key.to_public().to_string()], more].concat(),
        )
    }

    fn import(&self, rig: &Rig, more: &[&str]) -> Run {
        rig.sudo_tacit(&[&["import", &self.path("out"), "-i", &self.path("key")], more].concat())
    }

    fn put(&self, plain: &[u8]) {
        fs::write(self.path("out"), age::encrypt(&self.key.to_public(), plain).unwrap()).unwrap();
    }
}

fn enrolled(rig: &Rig) -> Vec<(String, usize, usize)> {
    rig.status().enrolments.into_iter().map(|one| (one.factor, one.takes, one.learnt)).collect()
}

#[test]
fn every_factor_moves_to_a_machine_with_another_key() {
    needs_root!();
    let (old, mut new, safe) = (Rig::standard(&[Factor::Emg, Factor::Voice]), Rig::unenrolled(), Safe::new());
    safe.export(&old, &["--all"]).is(0, "Exported nobody to");
    assert_eq!(fs::metadata(safe.path("out")).unwrap().permissions().mode() & 0o077, 0);
    safe.export(&old, &[]).is(2, "exists already");
    new.configure(STANDARD);
    // Each simulated machine has a sound card of its own.
    let run = safe.import(&new, &[]);
    run.is(0, "Imported nobody's pattern and emg and voice.").is(0, "tacit enroll voice --replace");
    assert_eq!(run.text.matches("warning").count(), 1, "{run}");
    assert_eq!(enrolled(&new), enrolled(&old));
    new.assert_owner_passes();
    new.with(Person::Stranger).pam(&[]).fails();
}

#[test]
fn an_export_of_format_1_imports_whole() {
    needs_root!();
    let (rig, safe) = (Rig::unenrolled(), Safe::new());
    safe.put(include_bytes!("../../fixtures/export-1"));
    safe.import(&rig, &["--user", "root", "--as", "nobody"]).is(0, "");
    let expected = [("pattern", 10, 0), ("emg", 10, 0), ("voice", 5, 0)];
    assert_eq!(enrolled(&rig), expected.map(|(factor, takes, learnt)| (factor.to_owned(), takes, learnt)));
    assert!(rig.stored("phrase").exists());
}

#[test]
fn a_passphrase_works_as_a_file_saves_it_and_other_hardware_is_warned_of() {
    needs_root!();
    let (old, mut new, safe) = (Rig::new(), Rig::unenrolled(), Safe::new());
    let with = |rig: &Rig, verb, passphrase| {
        fs::write(safe.path("phrase"), passphrase).unwrap();
        rig.sudo_tacit(&[verb, &safe.path("out"), "--passphrase-file", &safe.path("phrase")])
    };
    old.sudo_tacit(&["export", &safe.path("out")]).is(2, "Without a terminal");
    with(&old, "export", "\n").is(2, "is empty");
    with(&old, "export", "open sesame").is(0, "");
    with(&new, "import", "open barley").is(2, "not its passphrase");
    new.configure("[[device]]\nname = 'Simulated touchpad'\nignore = true");
    with(&new, "import", "\u{feff}open sesame\r\n")
        .is(0, "works only on \"Simulated touchpad\", which is not here");
}

#[test]
fn nothing_is_replaced_unasked_or_by_a_damaged_file() {
    needs_root!();
    let (rig, safe) = (Rig::new(), Safe::new());
    safe.export(&rig, &[]).is(0, "");
    rig.enrol(Factor::Voice).unwrap();
    let (before, sound) = (enrolled(&rig), fs::read(safe.path("out")).unwrap());
    safe.import(&rig, &[]).is(3, "give --replace");
    safe.import(&rig, &["--user", "bob"]).is(2, "has no enrolment of");
    safe.import(&rig, &["--user", "nobody", "--as", "bob"]).is(3, "no user called");
    for (file, cause) in
        [(&sound[..sound.len() - 1], "damaged"), (&sound[..40], "no export"), (b"", "no export")]
    {
        fs::write(safe.path("out"), file).unwrap();
        safe.import(&rig, &["--replace"]).is(2, cause);
    }
    for (plain, code, cause) in [
        (&b"a letter"[..], 2, "no export of Tacit's"),
        (b"TACIT-EXPORT\0\x02\0", 2, "newer Tacit"),
        (b"TACIT-EXPORT\0\x01\0\xff\xff\xff\xff", 2, "damaged"),
        (b"TACIT-EXPORT\0\x01\0\x06\0\0\0nobody\x06\0\0\0\0\0\0\0\0\0", 3, "part of the export is damaged"),
    ] {
        safe.put(plain);
        safe.import(&rig, &["--replace"]).is(code, cause);
    }
    assert_eq!(enrolled(&rig), before);
    fs::write(safe.path("out"), sound).unwrap();
    safe.import(&rig, &["--replace"]).is(0, "The voice that was enrolled here is removed.");
    assert_eq!(enrolled(&rig), before[..1]);

    let (voice_alone, safe) = (Rig::unenrolled(), Safe::new());
    voice_alone.enrol(Factor::Voice).unwrap();
    safe.export(&voice_alone, &[]).is(0, "");
    safe.import(&rig, &["--replace"]).is(3, "has no pattern to put");
}

#[test]
fn only_root_may_export_and_a_backup_with_a_gap_says_so() {
    needs_root!();
    let (rig, safe) = (Rig::new(), Safe::new());
    let mut call = std::process::Command::new("dbus-send");
    call.arg(format!("--bus=unix:path={}", rig.path("bus").display()))
        .args(["--print-reply", "--dest=org.tacit.Agent1"]);
    call.args(["/org/tacit/Agent1", "org.tacit.Agent1.Export", "string:nobody"]);
    Run::of(std::os::unix::process::CommandExt::uid(&mut call, rig.setup().uid))
        .is(1, "Only root may export");

    rig.write("etc/passwd", "nobody:x:65534:0::/:/bin/sh\nbob:x:4242:0::/:/bin/sh\n").unwrap();
    rig.tacit(&["enroll", "--user", "bob"]).is(0, "");
    fs::write(rig.stored("pattern"), "x").unwrap();
    safe.export(&rig, &["--all"]).is(3, "nobody is left out").is(3, "Exported bob to");
}
