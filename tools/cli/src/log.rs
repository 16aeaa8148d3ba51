//! `tacit log`: the audit trail, out of the journal.

use std::{
    collections::VecDeque,
    io::{self, BufRead, BufReader},
    process::{Command, Stdio},
};

use anyhow::{Context, ensure};
use jiff::{Timestamp, tz::TimeZone};
use nix::unistd::{Uid, User, geteuid};
use serde::Serialize;
use serde_json::Value;

use crate::{
    Global,
    exit::Exit,
    output::{self, harmless},
    systemd::UNIT,
};

#[derive(clap::Args)]
#[command(after_help = "\
Needs root, or a group that may read the system's journal. With --json it prints an object a line.

Examples:
  sudo tacit log
  sudo tacit log --user bob --since yesterday
  sudo tacit log --outcome refused --follow")]
pub struct Arguments {
    /// Only what is about this user
    #[arg(long, value_name = "NAME")]
    user: Option<String>,
    /// Only this service's requests
    #[arg(long, value_name = "NAME")]
    service: Option<String>,
    /// Only granted, refused, waived, off, unavailable, verified, done, denied and so on
    #[arg(long, value_name = "WORD")]
    outcome: Option<String>,
    /// From this time on, such as today, -2h or 2027-01-31
    #[arg(long, value_name = "TIME", allow_hyphen_values = true)]
    since: Option<String>,
    /// Only the latest so many [default: 50, or all with --since]
    #[arg(long, short = 'n', value_name = "COUNT")]
    lines: Option<usize>,
    /// Wait for more
    #[arg(long, short)]
    follow: bool,
}

#[derive(Serialize)]
struct Entry {
    time: String,
    action: Option<String>,
    user: Option<String>,
    service: Option<String>,
    outcome: Option<String>,
    reason: Option<String>,
    seat: Option<String>,
    profile: Option<String>,
    caller: Option<String>,
    caller_uid: Option<u32>,
    caller_pid: Option<u32>,
    login_uid: Option<u32>,
}

pub fn run(arguments: &Arguments, global: &Global) -> anyhow::Result<Exit> {
    let Arguments { user, service, outcome, since, lines, follow } = arguments;
    let option = |name, value: &Option<String>| value.as_ref().map(|value| format!("{name}={value}"));
    let lines = lines.or(since.is_none().then_some(50));
    // With --since, some versions of journalctl count lines from the oldest.
    let (lines, kept) =
        if since.is_some() && !follow { (None, lines) } else { (lines.map(|lines| lines.to_string()), None) };
    let mut journal = Command::new("journalctl")
        // The journal itself sets the fields that start with an underscore, so no user can forge an entry.
        .args(["--system", "--output=json", "--all", "--quiet", "_UID=0", "TACIT_AUDIT=1"])
        .arg(format!("_SYSTEMD_UNIT={UNIT}"))
        .args(
            [option("TACIT_USER", user), option("TACIT_SERVICE", service), option("TACIT_OUTCOME", outcome)]
                .into_iter()
                .flatten(),
        )
        .args(
            [option("--since", since), option("--lines", &lines), follow.then(|| "--follow".to_owned())]
                .into_iter()
                .flatten(),
        )
        .stdout(Stdio::piped())
        .spawn()
        .context("cannot run journalctl")?;
    let records = BufReader::new(journal.stdout.take().context("journalctl has no output")?).lines();
    let (zone, mut count) = (TimeZone::system(), 0);
    let mut show = |record: io::Result<String>| {
        let entry = Entry::of(&serde_json::from_str(&record?)?, &zone);
        count += 1;
        anyhow::Ok(if global.json { output::json(&entry) } else { output::line(entry.line()) }?)
    };
    let shown = match kept {
        None => { records }.try_for_each(&mut show),
        Some(kept) => {
            let mut latest = VecDeque::new();
            for record in records {
                latest.push_back(record);
                latest.drain(..latest.len().saturating_sub(kept));
            }
            latest.into_iter().try_for_each(&mut show)
        }
    };
    shown.inspect_err(|_| _ = journal.kill())?;
    let advice = if geteuid().is_root() { "" } else { " If you may not read it, run the command with sudo." };
    ensure!(journal.wait()?.success(), "The journal could not be read.{advice}");
    if count == 0 {
        eprintln!("The journal has no such entry.{advice}");
    }
    Ok(Exit::Done)
}

impl Entry {
    fn of(record: &Value, zone: &TimeZone) -> Self {
        let text = |name: &str| match &record[name] {
            Value::String(text) => Some(text.clone()),
            // What is not printable comes as bytes.
            bytes => serde_json::from_value::<Vec<u8>>(bytes.clone())
                .ok()
                .map(|bytes| String::from_utf8_lossy(&bytes).into_owned()),
        };
        let field = |name: &str| text(&format!("TACIT_{name}"));
        let number = |name| field(name)?.parse().ok();
        let time = text("__REALTIME_TIMESTAMP")
            .and_then(|time| Timestamp::from_microsecond(time.parse().ok()?).ok());
        Self {
            time: time.unwrap_or_default().to_zoned_datetime(zone.clone()).strftime("%FT%T%:z").to_string(),
            action: field("ACTION"),
            user: field("USER"),
            service: field("SERVICE"),
            outcome: field("OUTCOME"),
            reason: field("REASON"),
            seat: field("SEAT"),
            profile: field("PROFILE"),
            caller: field("CALLER"),
            caller_uid: number("CALLER_UID"),
            caller_pid: number("CALLER_PID"),
            login_uid: number("LOGIN_UID"),
        }
    }

    fn line(&self) -> String {
        // A caller chooses these names, so one that could pass for more of the line is quoted.
        let word = |before: &str, name: &Option<String>| match name {
            Some(name) if name.chars().all(|letter| letter.is_alphanumeric() || "-_.@".contains(letter)) => {
                format!("{before}{name}")
            }
            Some(name) => format!("{before}{name:?}"),
            None => String::new(),
        };
        let asker = self.login_uid.or(self.caller_uid).map(|uid| {
            User::from_uid(Uid::from_raw(uid)).ok().flatten().map_or(uid.to_string(), |user| user.name)
        });
        let parts = [
            word(" ", &self.outcome),
            word(": ", &self.action),
            word(" ", &self.service),
            word(" for ", &self.user),
            word(" under ", &self.profile),
            word(", asked by ", &asker),
            word(" through ", &self.caller),
        ];
        let reason = harmless(self.reason.as_deref().unwrap_or_default());
        format!("{}{}. {reason}", self.time, parts.concat()).trim_end().to_owned()
    }
}
