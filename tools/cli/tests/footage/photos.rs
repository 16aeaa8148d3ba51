use std::{fs, os::unix::fs::symlink, process::Command};

use exif::{Tag, Value};
use serde_json::json;

use crate::{
    card::{Card, at, place, taken, text, with_exif},
    eval, inspect, tacit,
};

fn jpeg(size: &str) -> Vec<u8> {
    Card::ffmpeg(&format!("-f lavfi -i testsrc2=s={size} -frames:v 1 -update 1"), "jpg")
}

#[test]
fn a_photo_tells_its_time_and_upright_size() {
    let (card, jpeg, time) = (Card::new(), jpeg("1280x800"), taken("2024:05:06 07:08:09"));
    for (fields, captured, width) in [
        (vec![time.clone()], json!("2024-05-06T07:08:09"), 1280),
        (
            vec![time.clone(), text(Tag::OffsetTimeOriginal, "-03:30")],
            json!("2024-05-06T07:08:09-03:30"),
            1280,
        ),
        (vec![time, (Tag::Orientation, Value::Short(vec![6]))], json!("2024-05-06T07:08:09"), 800),
        (vec![taken("0000:00:00 00:00:00")], json!(null), 1280),
        (vec![text(Tag::DateTime, "2024:05:06 07:08:09")], json!(null), 1280),
    ] {
        let report = inspect(&card.write("photo.JPG", with_exif(&jpeg, &fields)));
        assert_eq!((&report["captured"], &report["width"]), (&captured, &json!(width)), "{report}");
        assert_eq!(report["height"], 1280 + 800 - width);
    }
}

#[test]
fn bad_files_are_named_with_their_causes_and_the_rest_are_read() {
    let (card, jpeg) = (Card::new(), jpeg("320x240"));
    card.walk(6, &[1, 2], place);
    let good = with_exif(&jpeg, &[at(6, 50)]);
    let mut huge = good.clone();
    let frame = huge.windows(2).position(|pair| pair == b"\xff\xc0").unwrap();
    huge[frame + 5..frame + 9].fill(0xf0);
    let png = place(1, 0).png(&[at(6, 51)]);
    let bad = [
        ("cut.jpg", good[..good.len() / 2].to_vec(), "cut short"),
        ("cut.png", png[..png.len() / 2].to_vec(), "cut short"),
        ("huge.jpg", huge, "61680x61680, over the limit of 80 million pixels"),
        ("empty.jpg", Vec::new(), "empty"),
        ("text.jpg", b"not a picture".to_vec(), "no JPEG, PNG or video"),
        ("list.mp4", b"ffconcat version 1.0\nfile other.mp4\n".to_vec(), "no JPEG, PNG or video"),
        ("phone.heic", b"\0\0\0\x18ftypheic\0\0\0\0".to_vec(), "HEIF"),
        ("undated.jpg", jpeg.clone(), "does not say when"),
        ("factory.jpg", with_exif(&jpeg, &[taken("1998:03:02 10:00:00")]), "never set"),
        ("reset.jpg", with_exif(&jpeg, &[taken("2016:01:01 00:10:00")]), "never set"),
        ("future.jpg", with_exif(&jpeg, &[taken("2150:05:06 10:00:00")]), "future"),
        ("z/copy.png", fs::read(card.path().join("6-0-1-0.png")).unwrap(), "a copy of"),
    ];
    let paths = bad.each_ref().map(|(name, bytes, _)| card.write(name, bytes));
    assert!(Command::new("mkfifo").arg(card.path().join("pipe.jpg")).status().unwrap().success());
    symlink("gone", card.path().join("link.jpg")).unwrap();

    let evaluation = eval(card.path(), &[]);
    let mut expected = bad.each_ref().map(|&(name, _, cause)| (name, cause)).to_vec();
    expected.extend([("pipe.jpg", "not a plain file"), ("link.jpg", "No such file")]);
    evaluation.skipped(&expected);
    assert_eq!(evaluation.scenes().iter().map(Vec::len).collect::<Vec<_>>(), [6, 6]);
    assert_eq!(evaluation.rows.len(), 12 + expected.len());
    assert!(paths.iter().zip(&bad).all(|(path, (_, bytes, _))| fs::read(path).unwrap() == *bytes));
}

#[test]
fn clutter_and_links_change_nothing() {
    let card = Card::new();
    card.walk(6, &[1, 2], place);
    let clean = eval(card.path(), &[]);
    for name in ["GOPR0001.THM", "GL010001.LRV", "._6-0-1-0.png", ".Trashes/old.png", "THMBNL/C0001T01.JPG"] {
        card.write(name, place(9, 0).png(&[at(6, 3)]));
    }
    symlink(".", card.path().join("loop")).unwrap();
    symlink("6-0-1-0.png", card.path().join("again.png")).unwrap();
    let cluttered = eval(card.path(), &[]);
    cluttered.skipped(&[]);
    assert_eq!(cluttered.rows, clean.rows);
}

#[test]
fn a_day_ends_at_four_in_the_morning() {
    let card = Card::new();
    let times = ["06 23:58", "07 00:02", "07 03:58", "07 03:59", "07 04:00"];
    for (name, time) in ["a", "b", "c", "d", "e"].iter().zip(times) {
        card.write(&format!("{name}.png"), place(1, 0).png(&[taken(&format!("2024:05:{time}:00"))]));
    }
    assert_eq!(eval(card.path(), &[]).scenes(), [&["a.png", "b.png"][..], &["c.png", "d.png"], &["e.png"]]);
}

#[test]
fn the_zone_places_only_photos_that_have_no_offset() {
    let card = Card::new();
    card.write("local.png", place(1, 0).png(&[at(6, 0)]));
    card.write("utc.png", place(1, 0).png(&[at(6, 0), text(Tag::OffsetTimeOriginal, "+00:00")]));
    assert_eq!(eval(card.path(), &["--zone", "+09:00"]).scenes(), [["local.png"], ["utc.png"]]);
    assert_eq!(eval(card.path(), &["--zone", "-09:00"]).scenes(), [["utc.png"], ["local.png"]]);
}

#[test]
fn photos_from_a_clock_that_went_backward_are_skipped() {
    let card = Card::new();
    for (number, tick) in (20..28).chain([2, 3]).enumerate() {
        card.write(&format!("DCIM/100CANON/IMG_{number:04}.PNG"), place(1, number).png(&[at(6, tick)]));
    }
    eval(card.path(), &[]).skipped(&[("IMG_0008.PNG", "went backward"), ("IMG_0009.PNG", "went backward")]);
}

#[test]
fn damage_anywhere_in_a_photo_costs_only_that_photo() {
    let (card, jpeg, mut random) = (Card::new(), jpeg("160x120"), fastrand::Rng::with_seed(1));
    for tick in 0..120 {
        let mut bytes =
            if tick % 2 == 0 { with_exif(&jpeg, &[at(6, tick)]) } else { place(1, 0).png(&[at(6, tick)]) };
        for _ in 0..3 {
            let at = random.usize(..if tick % 3 == 0 { bytes.len() } else { 400 });
            bytes[at] = random.u8(..);
        }
        card.write(&format!("damaged-{tick}.jpg"), bytes);
    }
    card.walk(20, &[1], place);
    let evaluation = eval(card.path(), &[]);
    assert_eq!(evaluation.rows.len(), 126);
    assert!(evaluation.rows.iter().all(|row| row.scene.is_some() || row.file.starts_with("damaged")));
}

#[test]
fn the_table_is_never_written_over_a_photo() {
    let (card, png) = (Card::new(), place(1, 0).png(&[at(6, 0)]));
    let photo = card.write("=photo.png", &png);
    let status = tacit()
        .args(["eval", "recall"])
        .arg(card.path())
        .arg("--scenes")
        .arg(&photo)
        .output()
        .unwrap()
        .status;
    assert_eq!((status.code(), fs::read(photo).unwrap()), (Some(2), png));
    assert_eq!(eval(card.path(), &[]).rows[0].file, "./=photo.png");
}
