use std::{fs, process::Command};

use super::*;

const CODES: [&str; 6] = ["success", "success", "success", "auth_err", "ignore", "maxtries"];
const KEYWORDS: [&str; 5] = ["required", "requisite", "Sufficient", "optional", "[required]"];
const ACTIONS: [&str; 10] = ["ok", "ok", "done", "ignore", "bad", "die", "reset", "1", "2", "3"];

/// Includes lead only to files of a higher number.
fn random_file(dice: &mut fastrand::Rng, number: usize) -> String {
    let line = |_| {
        let (code, other) = (CODES[dice.usize(..6)], CODES[dice.usize(..6)]);
        let [one, two, rest] = [(); 3].map(|()| ACTIONS[dice.usize(..10)]);
        match dice.u8(..10) {
            kind @ ..2 if number < 2 => {
                format!(
                    "auth {} FOLDER{}\n",
                    ["include", "substack"][usize::from(kind)],
                    dice.usize(number + 1..3)
                )
            }
            ..6 => {
                format!("AUTH\t{} \\ \n pam_debug.so auth={code} # a comment \\\n", KEYWORDS[dice.usize(..5)])
            }
            _ => format!("-auth [success = {one} {other}={two} default={rest}] pam_debug.so auth={code}\n"),
        }
    };
    (0..1 + number % 2 + 2 * usize::from(number == 0)).map(line).collect()
}

#[test]
fn random_stacks_pass_and_fail_as_they_do_in_real_libpam() {
    let driver = std::env::current_exe().unwrap().ancestors().nth(3).unwrap().join("pam-driver");
    let (folder, mut dice, mut passes) = (tempfile::tempdir().unwrap(), fastrand::Rng::with_seed(1), 0);
    fs::write(folder.path().join("other"), "").unwrap();
    for _ in 0..1000 {
        let (files, mut tree) = ([0, 1, 2].map(|number| random_file(&mut dice, number)), Tree::default());
        for (number, file) in files.iter().enumerate() {
            tree.local.insert(number.to_string(), file.replace("FOLDER", "").into_bytes());
            let real = file.replace("FOLDER", &format!("{}/", folder.path().display()));
            fs::write(folder.path().join(number.to_string()), real).unwrap();
        }
        let stack = Stack::of(&tree, "0").unwrap();
        let answer = |index: usize| &stack.0[index].call.as_ref().unwrap().0.arguments[0]["auth=".len()..];
        let run = stack.run(|index| Code::named(answer(index)).unwrap());

        let real = Command::new(&driver).arg(folder.path()).args(["0", "nobody"]).output();
        let real = real.expect("`make test` builds the driver");
        let called = String::from_utf8(real.stdout).unwrap().matches("message: auth=").count();
        assert_eq!((run.passed, run.calls.len()), (real.status.success(), called), "{files:#?}");
        passes += usize::from(run.passed);
    }
    assert!((200..800).contains(&passes), "{passes}");
}
