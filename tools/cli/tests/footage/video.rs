use std::{
    fs::{self, Permissions},
    os::unix::fs::PermissionsExt,
};

use serde_json::json;

use crate::{card::Card, eval, inspect, tacit};

const NOON: &str = "-metadata creation_time=2024-05-06T12:00:00Z";

fn video(seconds: u32, options: &str, ending: &str) -> Vec<u8> {
    Card::ffmpeg(&format!("-f lavfi -i testsrc2=s=160x120:r=5:d={seconds} -c:v mpeg4 -g 5 {options}"), ending)
}

#[test]
fn a_video_tells_its_time_by_its_makers_habit() {
    let card = Card::new();
    let apple =
        "-movflags use_metadata_tags -metadata com.apple.quicktime.creationdate=2024-05-01T08:00:00+0800";
    for (options, ending, captured) in [
        (NOON.to_owned(), "mp4", json!("2024-05-06T12:00:00+00:00")),
        (NOON.to_owned(), "mkv", json!("2024-05-06T12:00:00+00:00")),
        (format!("{NOON} -metadata:s:v handler_name=GoPro"), "mp4", json!("2024-05-06T12:00:00")),
        (format!("{NOON} {apple}"), "mov", json!("2024-05-01T08:00:00+08:00")),
        (String::new(), "avi", json!(null)),
        (String::new(), "ts", json!(null)),
    ] {
        // To ffmpeg this name would be an option, or a protocol.
        let report = inspect(&card.write(&format!("-concat:a|b.{ending}"), video(4, &options, ending)));
        assert_eq!([&report["captured"], &report["width"]], [&captured, &json!(160)], "{report}");
    }
}

#[test]
fn a_video_filmed_on_its_side_has_its_upright_size() {
    let mut bytes = video(1, NOON, "mp4");
    let matrix = bytes.windows(4).rposition(|name| name == b"tkhd").unwrap() + 44;
    let quarter_turn = [0, 0x1_0000, 0, -0x1_0000, 0].map(i32::to_be_bytes).concat();
    bytes[matrix..matrix + quarter_turn.len()].copy_from_slice(&quarter_turn);
    let card = Card::new();
    let report = inspect(&card.write("upright.mp4", bytes));
    assert_eq!([&report["width"], &report["height"]], [120, 160]);
}

#[test]
fn a_cut_video_is_named_wherever_its_index_is() {
    let card = Card::new();
    for (name, options, ending) in
        [("end", "", "mp4"), ("front", "-movflags faststart", "mp4"), ("mkv", "", "mkv")]
    {
        let bytes = video(20, &format!("{NOON} {options}"), ending);
        card.write(&format!("{name}.{ending}"), &bytes[..bytes.len() / 2]);
    }
    let whole = card.write("whole.mp4", video(4, NOON, "mp4"));
    fs::set_permissions(whole, Permissions::from_mode(0o600)).unwrap();
    let evaluation = eval(card.path(), &[]);
    evaluation.skipped(&[("end.mp4", "cut short"), ("front.mp4", "cut short"), ("mkv.mkv", "cut short")]);
    assert_eq!(evaluation.scenes(), [["whole.mp4"]]);
}

#[test]
fn chapters_follow_each_other_and_one_after_a_gap_is_refused() {
    // Four seconds each, from eight seconds before the day ends.
    let (card, bytes) = (Card::new(), video(4, "-metadata creation_time=2024-05-07T03:59:52Z", "mp4"));
    for name in ["GH010007", "GH020007", "GH030007", "GH050007", "GP010008"] {
        card.write(&format!("DCIM/100GOPRO/{name}.MP4"), &bytes);
    }
    let evaluation = eval(&card.path().join("DCIM/100GOPRO"), &[]);
    evaluation.skipped(&[("GH050007.MP4", "chapter 4 of its"), ("GP010008.MP4", "chapter 1 of its")]);
    assert_eq!(evaluation.scenes(), [&["GH010007.MP4", "GH020007.MP4"][..], &["GH030007.MP4"]]);
}

#[test]
fn a_videos_clock_can_be_declared() {
    let card = Card::new();
    card.write("video.mp4", video(1, NOON, "mp4"));
    card.write("photo.png", crate::card::place(1, 0).png(&[crate::card::at(6, 120)]));
    let first = |options: &[&str]| eval(card.path(), options).scenes()[0][0].to_owned();
    assert_eq!(first(&["--zone=+02:00"]), "photo.png");
    assert_eq!(first(&["--zone=+02:00", "--video-clock=local"]), "video.mp4");
}

#[test]
fn a_pupil_recording_shows_only_frames_that_were_looked_at() {
    let card = Card::new();
    card.write("world.mp4", video(8, "", "mp4"));
    card.write("info.player.json", r#"{"start_time_system_s": 1714996800.5}"#);
    assert_eq!(inspect(&card.path().join("world.mp4"))["captured"], "2024-05-06T12:00:00+00:00");
    // The first of four steps is too near the scene's start to be shown.
    for (frames, shown) in [("16,18", 1), ("1,3", 0)] {
        let table = format!(
            "id,start_timestamp,duration,start_frame_index,end_frame_index\n1,-355.3,218.4,{frames}\n"
        );
        card.write("exports/000/fixations.csv", table);
        let evaluation = eval(card.path(), &[]);
        evaluation.skipped(&[]);
        assert_eq!(evaluation.summary["order"], shown);
    }
    assert_eq!(inspect(&card.path().join("exports/000/fixations.csv"))["key_frames"], json!([2]));
}

#[test]
fn ffmpeg_runs_without_privilege_and_its_absence_is_explained() {
    let card = Card::new();
    fs::set_permissions(card.path(), Permissions::from_mode(0o755)).unwrap();
    let file = card.write("video.mp4", b"\0\0\0\x18ftypisom");
    let error = || {
        let output = tacit().env("PATH", card.path()).arg("inspect").arg(&file).output().unwrap();
        String::from_utf8(output.stdout).unwrap()
    };
    assert!(error().contains("Install the package ffmpeg"));
    let script = "#!/bin/sh\necho \"ids $(/usr/bin/id -u) $(/usr/bin/id -g), $(ulimit -v) kB\" >&2; exit 1\n";
    fs::set_permissions(card.write("ffprobe", script), Permissions::from_mode(0o755)).unwrap();
    let ids = match (nix::unistd::geteuid().as_raw(), nix::unistd::getegid().as_raw()) {
        (0, _) => (65534, 65534),
        own => own,
    };
    assert!(error().contains(&format!("ids {} {}, 4194304 kB", ids.0, ids.1)), "{}", error());
}
