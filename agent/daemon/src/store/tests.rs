use tacit_factors::{
    Bits, emg,
    pattern::{Drawn, Matcher},
    recall::{
        Day,
        challenge::{Dice, Format, Marks, PictureId, Settings},
    },
    voice,
};
use tacit_policy::{Door, Lockout, Now, Off, UnixTime};
use tacit_screen::Colour;

use super::*;

/// A released format must open for ever, so a fixture is never made again. Its takes are generated.
fn fixture<const N: usize>(name: &str, user: &str, records: [&str; N]) -> (Store, tempfile::TempDir) {
    let folder = tempfile::tempdir().unwrap();
    let state = folder.path().join("state");
    let store = Store::open(&state, None).unwrap();
    for file in records.map(|record| format!("users/{user}/{record}")).into_iter().chain(["key".to_owned()]) {
        let fixture = Path::new(env!("CARGO_MANIFEST_DIR")).join("fixtures").join(name).join(&file);
        disk::create(&state.join(file), &fs::read(fixture).unwrap()).unwrap();
    }
    (store, folder)
}

#[test]
fn a_store_of_format_1_opens_whole() {
    let (store, _folder) = fixture("store-1", "1000-alice", ["pattern", "phrase", "tries"]);
    let alice = Account::former("alice".to_owned(), 1000);

    let patterns = store.patterns(&alice).unwrap().unwrap();
    let takes = patterns.only(Some("QEMU Virtio MultiTouch")).unwrap();
    assert_eq!(patterns.dots.as_ref().unwrap().numbers(), [2, 7, 6, 1, 8, 3]);
    assert_eq!((takes.on_grid.len(), takes.gridless.len()), (6, 5));
    let drawn = Drawn::from(takes.gridless[0].clone());
    assert!(patterns.template(&takes.device_id, &drawn, Matcher::default()).unwrap().has_dots_of(&drawn));

    let greeting = store.greeting(&alice).unwrap().unwrap();
    assert_eq!((greeting.phrase.as_str(), greeting.colour), ("A heron on the roof", Colour::Orange));

    let tries_at = |time| {
        let now = Now { time: UnixTime(time), boot: Some(1) };
        store.ledger(&alice).unwrap().tries_left(Door::Root, &Lockout::default(), now)
    };
    assert_eq!(
        [tries_at(1_798_900_000), tries_at(1_799_900_000)],
        [Ok(5), Err(Off::PasswordDue { hours: 72 })]
    );
}

#[test]
fn a_forearm_and_a_voice_of_format_1_open_whole() {
    let (store, _folder) = fixture("store-1-emg-voice", "0-root", ["emg", "emg-recent", "voice"]);
    let root = Account::former("root".to_owned(), 0);

    let forearm = store.forearm(&root).unwrap().unwrap();
    let takes = forearm.with(&emg::Layout { rate_hz: 250, channels: vec![1, 3, 5, 7] });
    assert_eq!((takes.len(), store.recent(&root).0.len()), (10, 1));
    assert!(takes[0].stroke.is_some() && emg::Template::derive(takes, emg::Matcher::default()).is_ok());

    let Voice { card_name, tone, syllables, .. } = store.voice(&root).unwrap().unwrap();
    assert!(card_name == "Simulated sound card" && matches!(tone, Tone::Works(_)));
    assert_eq!((syllables.len(), &syllables[0].text[..], syllables[0].count()), (1, "ba", 5));
    assert!(syllables[0].template(voice::Matcher::default()).is_ok());
}

#[test]
fn learnt_takes_and_the_boot_of_the_last_password_of_format_1_open_whole() {
    let (store, _folder) = fixture("store-1-learnt", "0-root", ["pattern-learnt", "emg-learnt", "tries"]);
    let root = Account::former("root".to_owned(), 0);

    let strokes = store.learnt::<StrokeKind, tacit_factors::pattern::Stroke>(&root, Factor::Pattern);
    assert_eq!(strokes.count(|(device_id, on_grid)| device_id.contains("Simulated") && !on_grid), 1);
    let layout = emg::Layout { rate_hz: 250, channels: (1..=8).collect() };
    let takes = store.learnt::<_, emg::Take>(&root, Factor::Emg).into_takes(&layout);
    assert!(takes.len() == 1 && takes[0].stroke.is_some());

    let (ledger, now) = (store.ledger(&root).unwrap(), Now { time: UnixTime(1_798_910_000), boot: Some(1) });
    let tries = |password_after_boot| {
        ledger.tries_left(Door::Root, &Lockout { password_after_boot, ..Lockout::default() }, now)
    };
    assert_eq!([tries(false), tries(true)], [Ok(5), Err(Off::Boot)]);
}

#[tokio::test]
async fn recall_of_format_1_opens_whole() {
    let records = ["recall", "recall-asked", "recall-scenes", "recall-pictures/0000000000000001"];
    let (store, _folder) = fixture("store-1-recall", "0-root", records);
    let root = Account::former("root".to_owned(), 0);
    let (pool, mut asked) = (store.pool(&root).unwrap().unwrap(), store.asked(&root).unwrap());
    let album = store.album(&root).unwrap();
    assert!(album.cards().count() == 4 && album.pool(&asked).periods().eq(pool.periods()));

    let (wanted, dice) = ((Bits::ZERO, std::time::Duration::MAX), Dice::new(&[1; Dice::BYTES]));
    let pending = asked.draw(&pool, &Settings::default(), Day(20_820), wanted, dice).unwrap();
    let [round] = pending.rounds() else { panic!("the fixture has one round") };
    assert_eq!((round.format, round.pictures()), (Format::Order, [1, 4, 3, 2].map(PictureId).to_vec()));
    let mut marks = Marks::new(round.format, 4);
    [0, 3, 2, 1].into_iter().for_each(|choice| marks.toggle(choice));
    assert!(pending.evidence(&[marks]).get() > 3.0);

    let picture = store.pictures(&root, &[PictureId(1)]).await.unwrap().remove(0).0;
    assert_eq!((picture.len(), &picture[..4]), (256 * 192 * 3, &[0, 1, 2, 3][..]));
}

#[test]
fn the_record_of_an_account_of_format_1_opens_whole() {
    let (store, _folder) = fixture("store-1-account", "0-root", ["account"]);
    let holder = store.holder(&Account::former("root".to_owned(), 0)).unwrap().unwrap();
    assert!(holder.has_passed && holder.whereabouts == Whereabouts::Here && holder.marks.list.is_some());
    assert_eq!(holder.marks.hash, crate::accounts::Marks::new(b"!$simulated$password", Path::new("/")).hash);
}
