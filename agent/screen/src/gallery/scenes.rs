//! The scenes that the gallery shows, and that the tests go through.

use tacit_screen::wire::Panel;
use tacit_screen::{
    Action, Area, Colour, Finger, Greeting, Layout, Purpose, Scene, Stage, Strength, Surface,
};

use super::quizzes::quizzes;

/// A file name, and the message to draw.
type Exhibit = (&'static str, Scene, Finger);

pub fn exhibits(panel: Panel) -> Vec<Exhibit> {
    let (width, height) = panel.upright();
    let drawing = stroke(Layout::new(width, height).grid);
    let idle = Finger { clear: true, ..Finger::default() };
    let pointing = Finger { pointer: drawing.trail.last().copied(), ..drawing.clone() };
    let hovering = Finger { pointer: pointing.pointer, ..idle.clone() };
    let moving = [
        ("command", greeted(sudo(), "Kettle on, feet up", Colour::Blue), drawing.clone()),
        ("touchpad", Scene { surface: Surface::Touchpad, ..sudo() }, pointing.clone()),
        ("touchpad-trail-hidden", Scene { surface: Surface::Touchpad, ..sudo() }, hovering),
        ("mouse", Scene { surface: Surface::Mouse, ..asking("swaylock", Action::Unlock) }, pointing),
        ("grid-hidden", Scene { grid: false, ..sudo() }, drawing),
    ];
    let still = requests().into_iter().chain(enrolment()).chain(scripts()).chain(hostile());
    let recall = quizzes().map(|(name, quiz)| {
        let scene = Scene { quiz: Some(quiz), ..sudo() };
        match name {
            "recall-touchpad" => {
                let pointing = Finger { pointer: Some([0.4, 0.55]), ..idle.clone() };
                let log_in = asking("gdm-password", Action::LogIn);
                (name, Scene { surface: Surface::Touchpad, quiz: scene.quiz, ..log_in }, pointing)
            }
            "recall-review" => (name, Scene { purpose: Purpose::Verify, ..scene }, idle.clone()),
            _ => (name, greeted(scene, "Mind the heron", Colour::Green), idle.clone()),
        }
    });
    moving.into_iter().chain(still.map(|(name, scene)| (name, scene, idle.clone()))).chain(recall).collect()
}

fn requests() -> Vec<(&'static str, Scene)> {
    let long = [
        "sudo",
        "rsync",
        "--archive",
        "--delete",
        "--exclude",
        "*.tmp",
        "--rsh",
        "ssh -p 2222",
        "--suffix",
        "",
        "/home/ada/Pictures/Ada's holiday/",
        "backup@attic.example.org:/srv/backups/laptop/pictures/2026/",
    ];
    let remark = Some("The right shape, but not drawn in your usual way.".to_owned());
    vec![
        ("log-in", asking("gdm-password", Action::LogIn)),
        ("unlock", greeted(asking("swaylock", Action::Unlock), "Mind the heron", Colour::Green)),
        ("unknown-action", greeted(asking("polkit-1", Action::Unknown), "Marmalade at noon", Colour::Orange)),
        ("command-long", running(&long)),
        ("missed", Scene { stage: Stage::Missed, tries_left: Some(1), seconds_left: Some(4), ..sudo() }),
        ("voice-still", Scene { stage: Stage::Still, seconds_left: None, ..sudo() }),
        ("voice-speak", Scene { stage: Stage::Speak, seconds_left: None, ..sudo() }),
        (
            "voice-syllable",
            Scene { stage: Stage::Speak, seconds_left: None, syllable: Some("bo".to_owned()), ..sudo() },
        ),
        ("recognised", Scene { stage: Stage::Recognised, ..sudo() }),
        ("refused", Scene { stage: Stage::Refused, ..sudo() }),
        (
            "verify",
            Scene { purpose: Purpose::Verify, remark, tries_left: None, seconds_left: Some(150), ..sudo() },
        ),
    ]
}

fn enrolment() -> Vec<(&'static str, Scene)> {
    let at = |stage| Scene { purpose: Purpose::Enrol, stage, tries_left: None, ..sudo() };
    let repeat = |done, strength| at(Stage::Repeat { done, wanted: 11, strength });
    let remark = Some("Those were other dots, so they are now your pattern. Draw it again.".to_owned());
    vec![
        ("enrol-choose", at(Stage::Choose)),
        ("enrol-weak", Scene { remark, ..repeat(1, Some(Strength::Weak)) }),
        ("enrol-fair", repeat(2, Some(Strength::Fair))),
        ("enrol-strong", greeted(repeat(4, Some(Strength::Strong)), "Plums in the icebox", Colour::Purple)),
        ("enrol-grid-hidden", Scene { grid: false, ..repeat(8, None) }),
        ("enrol-confirm", at(Stage::Confirm { done: 10, wanted: 11 })),
        ("enrol-done", at(Stage::Enrolled)),
        (
            "enrol-forearm",
            Scene {
                purpose: Purpose::EnrolForearm,
                ..at(Stage::Repeat { done: 3, wanted: 10, strength: None })
            },
        ),
    ]
}

fn scripts() -> Vec<(&'static str, Scene)> {
    let scene = |user: &str, phrase, colour, files: [&str; 2]| {
        greeted(
            Scene { user: user.to_owned(), ..running(&["sudo", "cp", files[0], files[1]]) },
            phrase,
            colour,
        )
    };
    vec![
        (
            "script-arabic-hebrew",
            scene("ليلى", "صباح الخير يا قمر", Colour::Yellow, ["/srv/تقرير", "/srv/גיבוי"]),
        ),
        (
            "script-devanagari",
            scene("प्रिया", "नमस्ते, चाय तैयार है", Colour::Orange, ["हिन्दी.txt", "/srv/दस्तावेज़"]),
        ),
        ("script-cjk", scene("美咲", "おかえりなさい、今日も一日", Colour::Pink, ["报告.pdf", "/srv/문서"])),
        ("script-emoji", scene("Zoë Ψαρρά", "Чай готов 🫖 ❤️ 👩‍🚀", Colour::Green, ["🎉.png", "/srv/Việt"])),
    ]
}

fn hostile() -> Vec<(&'static str, Scene)> {
    let tower: String = ('\u{300}'..='\u{308}').collect();
    let everywhere = |text: &str, words: &[&str]| Scene {
        user: text.to_owned(),
        purpose: Purpose::Approve { service: text.to_owned(), action: command(words) },
        remark: Some(text.to_owned()),
        ..greeted(sudo(), text, Colour::Pink)
    };
    let invisible =
        ["sudo", "cat", "a\u{202e}txt.sh", "\u{1b}[2K\r", "r\u{200b}m", "/\u{435}tc", "\u{10fffd}"];
    let padded = format!("ls{};{}rm -rf /", " ".repeat(5000), "\n".repeat(300));
    let long = format!("echo {}; rm -rf /", "all is well ".repeat(20_000));
    vec![
        ("hostile-invisible", everywhere("ada\u{202e}\0\nService sudo", &invisible)),
        (
            "hostile-blanks",
            everywhere(&format!("ada{}root ", " ".repeat(200)), &["sudo", "sh", "-c", &padded]),
        ),
        ("hostile-marks", everywhere(&format!("a{tower}da"), &["sudo", &format!("r{tower}m"), "-rf", "/"])),
        (
            "hostile-long",
            everywhere(&format!("start{}end", "W".repeat(100_000)), &["sudo", "sh", "-c", &long]),
        ),
    ]
}

fn asking(service: &str, action: Action) -> Scene {
    Scene {
        user: "ada".to_owned(),
        purpose: Purpose::Approve { service: service.to_owned(), action },
        greeting: None,
        stage: Stage::Draw,
        remark: None,
        syllable: None,
        quiz: None,
        surface: Surface::Screen,
        grid: true,
        seconds_left: Some(24),
        tries_left: Some(3),
    }
}

fn command(words: &[&str]) -> Action {
    Action::Command(words.iter().map(|&word| word.to_owned()).collect())
}

fn running(words: &[&str]) -> Scene {
    asking("sudo", command(words))
}

fn sudo() -> Scene {
    running(&["sudo", "apt", "install", "--yes", "ripgrep"])
}

fn greeted(scene: Scene, phrase: &str, colour: Colour) -> Scene {
    Scene { greeting: Some(Greeting { phrase: phrase.to_owned(), colour }), ..scene }
}

/// A finger that has joined five dots and is on its way to a sixth.
fn stroke(grid: Area) -> Finger {
    let mut path = vec![[0.17, 0.83], [0.14, 0.44], [0.53, 0.07], [0.49, 0.55], [0.92, 0.46], [0.8, 0.72]];
    // Cutting each corner over and over rounds it as a hand does.
    for _ in 0..4 {
        let between = |pair: &[[f32; 2]]| {
            [0.25, 0.75]
                .map(|share| [0, 1].map(|axis| pair[0][axis] + share * (pair[1][axis] - pair[0][axis])))
        };
        let inner = path.windows(2).flat_map(between);
        path = path.first().copied().into_iter().chain(inner).chain(path.last().copied()).collect();
    }
    Finger {
        clear: true,
        trail: path.into_iter().map(|point| grid.at(point)).collect(),
        lit: std::array::from_fn(|dot| [6, 3, 1, 4, 5].contains(&dot)),
        pointer: None,
    }
}
