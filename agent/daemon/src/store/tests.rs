use tacit_factors::pattern::{Drawn, Matcher};
use tacit_policy::{Door, Off, UnixTime};
use tacit_screen::Colour;

use super::*;

/// A released format must open for ever, so a fixture is never made again. Its strokes are generated.
#[test]
fn a_store_of_format_1_opens_whole() {
    let folder = tempfile::tempdir().unwrap();
    let state = folder.path().join("state");
    let store = Store::open(&state).unwrap();
    for file in ["key", "users/1000-alice/pattern", "users/1000-alice/phrase", "users/1000-alice/tries"] {
        let fixture = Path::new(env!("CARGO_MANIFEST_DIR")).join("fixtures/store-1").join(file);
        disk::create(&state.join(file), &fs::read(fixture).unwrap()).unwrap();
    }
    let alice = Account { name: "alice".to_owned(), uid: 1000, password: Password::Set };

    let patterns = store.patterns(&alice).unwrap().unwrap();
    let takes = patterns.only(Some("QEMU Virtio MultiTouch")).unwrap();
    assert_eq!(patterns.dots.as_ref().unwrap().numbers(), [2, 7, 6, 1, 8, 3]);
    assert_eq!((takes.on_grid.len(), takes.gridless.len()), (6, 5));
    let drawn = Drawn::from(takes.gridless[0].clone());
    assert!(patterns.template(&takes.device_id, &drawn, Matcher::default()).unwrap().has_dots_of(&drawn));

    let greeting = store.greeting(&alice).unwrap().unwrap();
    assert_eq!((greeting.phrase.as_str(), greeting.colour), ("A heron on the roof", Colour::Orange));

    let tries_at = |time| store.ledger(&alice).unwrap().tries_left(Door::Root, UnixTime(time));
    assert_eq!([tries_at(1_798_900_000), tries_at(1_799_900_000)], [Ok(5), Err(Off::PasswordDue)]);
}
