//! `tacit-sim run`, as its users see it.

use std::process::Command;

use tacit_tests::*;

fn simulate(options: &[&str], script: &str) -> Run {
    let mut command = Command::new(binaries().join("tacit-sim"));
    command.args(["run", "--unpaced"]).args(options).args(["--", "sh", "-c", script]);
    Run::of(command.env("DRIVER", binaries().join("../pam-driver")))
}

/// How many of 100 tries pass, ten in each of ten worlds.
fn passes(person: &str) -> usize {
    let world = |seed: u32| {
        let options = ["--as", person, "--factors", "pattern", "--reset", "--seed", &seed.to_string()];
        let run = simulate(&options, "$DRIVER -n 10 $TACIT_PAM_DIR tacit $(id -un)");
        assert_eq!(
            run.results().iter().filter(|code| [SUCCESS, AUTH_ERR].contains(code)).count(),
            10,
            "{run}"
        );
        run.results().iter().filter(|&&code| code == SUCCESS).count()
    };
    (0..10).map(world).sum()
}

#[test]
fn the_owner_passes_a_watcher_seldom_and_a_stranger_never() {
    let [owner, watcher, replay, stranger] = ["owner", "watcher", "replay", "stranger"].map(passes);
    assert!(
        owner >= 95 && watcher <= 20 && replay <= 20 && stranger == 0,
        "{owner} {watcher} {replay} {stranger}"
    );
}

#[test]
fn with_a_voice_the_owner_speaks_and_passes_and_a_loudspeaker_or_an_injection_never_does() {
    let script = "for person in owner replay injection; do
        tacit-sim as $person; $DRIVER -n 10 $TACIT_PAM_DIR tacit $(id -un); done";
    let run = simulate(&["--factors", "pattern,voice", "--reset", "--seed", "1"], script);
    let (results, asked) = (run.results(), run.text.matches("The microphone is on").count());
    // Every impostor is asked, and the owner at least until two strokes have been learnt.
    assert!(asked >= 22 && results[..10].iter().filter(|&&code| code == SUCCESS).count() >= 8, "{run}");
    assert_eq!(results[10..], [AUTH_ERR; 20], "{run}");
}

#[test]
fn it_returns_the_commands_status_and_cleans_up() {
    let run = simulate(&[], "echo folder: $TACIT_SIM_DIR; exit 42");
    assert!(!std::path::Path::new(run.is(42, "").lines("folder")[0]).exists());
    simulate(&[], "kill -TERM $PPID; exec sleep 60").is(143, "");
}

#[test]
fn the_demo_runs() {
    simulate(&["--seed", "1"], concat!(env!("CARGO_MANIFEST_DIR"), "/../tools/demo.sh $DRIVER"))
        .is(0, "5. The owner draws again.");
}

#[test]
fn inspect_reads_what_draw_writes_and_goes_on_past_a_bad_file() {
    let script = "cd $TACIT_SIM_DIR; tacit-sim draw --seed 1 --count 3 a.evemu; printf 't_ms,x,y\\n5,1,2\\n9,3,4.5' >b.csv
        tacit inspect --json a.evemu missing.csv b.csv";
    let run = simulate(&[], script);
    let objects: Vec<serde_json::Value> =
        run.is(2, "").text.lines().map(|line| serde_json::from_str(line).unwrap()).collect();
    assert_eq!(objects[0]["contacts"].as_array().unwrap().len(), 3);
    assert!(objects[1]["error"].as_str().unwrap().starts_with("missing.csv: No such file"));
    let contact = serde_json::json!({ "start": [1, 2], "end": [3, 4.5], "duration_ms": 4.0, "lifted": true, "palm": false });
    assert_eq!(objects[2]["contacts"][0], contact);
}
