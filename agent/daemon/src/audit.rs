//! The audit trail: one entry for each call that asks to be let in or changes something. No entry holds dots, a
//! syllable, a recording or a score.

use std::{
    collections::HashMap,
    sync::{Mutex, PoisonError},
    time::{Duration, Instant},
};

use tacit_protocol::{Answer, Error, Outcome, Request};
use tracing_subscriber::{layer::SubscriberExt, util::SubscriberInitExt};

use crate::{admission::describe, agent::sentence, call::Call};

/// Of what any program can cause at no cost. Past its own limit the journal would drop grants too.
const MOST_A_MINUTE: u32 = 30;
/// Of a name that a caller chose.
const MAX_CHARACTERS: usize = 64;

/// What a call has found out so far.
#[derive(Default)]
pub struct Trail {
    /// Only of an account that exists: what is typed as a user's name may be a password.
    pub user: Option<String>,
    pub seat: Option<String>,
    pub profile: Option<String>,
    pub reasons: Vec<String>,
}

#[derive(Default)]
pub struct Audit(Mutex<Option<Minute>>);

struct Minute {
    start: Instant,
    /// By the caller's uid and, for root, the user.
    counts: HashMap<(u32, Option<String>), u32>,
}

/// To the journal with its fields, or else to standard error.
pub fn start_logging(journal: bool) {
    let journal = journal.then(tracing_journald::layer).and_then(Result::ok);
    let journal = journal.map(|layer| layer.with_field_prefix(Some("TACIT".to_owned())));
    let plain =
        tracing_subscriber::fmt::layer().without_time().with_target(false).with_writer(std::io::stderr);
    let plain = journal.is_none().then_some(plain);
    tracing_subscriber::registry()
        .with(tracing::level_filters::LevelFilter::INFO)
        .with(journal)
        .with(plain)
        .init();
}

impl Audit {
    pub fn request(&self, call: &Call, request: &Request, answer: &Answer) {
        let is_second_factor = request.second_factor == Some(true);
        let (outcome, is_free) = match answer.outcome {
            Outcome::Ready => return,
            _ if call.pid == std::process::id() => return,
            Outcome::NotEnrolled if !is_second_factor || call.trail().user.is_none() => return,
            Outcome::Granted | Outcome::Refused => (answer.outcome.name(), false),
            Outcome::Waived => (answer.outcome.name(), !call.is_root()),
            other => (other.name(), true),
        };
        let action = if is_second_factor { "second-factor" } else { "unlock" };
        self.write(call, action, &request.service, outcome, is_free);
    }

    pub fn verification(&self, call: &Call, action: &str, user: &str, result: &Result<Answer, Error>) {
        match result {
            Ok(answer) => {
                call.trail().user = Some(clip(user));
                self.write(call, action, "", answer.outcome.name(), false);
            }
            Err(_) => self.change(call, action, user, result),
        }
    }

    pub fn change<T>(&self, call: &Call, action: &str, user: &str, result: &Result<T, Error>) {
        call.trail().user = Some(clip(user)).filter(|user| !user.is_empty());
        let outcome = match result {
            Ok(_) => "done",
            Err(Error::Denied(_)) => "denied",
            Err(Error::Cancelled(_)) => "cancelled",
            // Why takes were refused can describe the pattern.
            Err(Error::Refused(_)) => "refused",
            Err(_) => "failed",
        };
        if let Err(error @ (Error::Denied(_) | Error::Unavailable(_) | Error::Bus(_))) = result {
            call.note(sentence(error));
        }
        self.write(call, action, "", outcome, result.is_err() || action == "password");
    }

    fn write(&self, call: &Call, action: &str, service: &str, outcome: &str, is_free: bool) {
        let Trail { user, seat, profile, mut reasons } = std::mem::take(&mut *call.trail());
        match is_free.then(|| self.count(call, user.clone())) {
            Some(MOST_A_MINUTE) => reasons.push("More like this are left out for up to a minute.".to_owned()),
            Some(MOST_A_MINUTE..) => return,
            _ => {}
        }
        let (service, reason) = (clip(service), reasons.join(" "));
        let (program, login_uid) = describe(call.pid);
        let about = [&service, user.as_deref().unwrap_or_default()].map(|name| match name {
            "" => String::new(),
            name => format!(" {name:?}"),
        });
        tracing::info!(
            audit = 1,
            action,
            user,
            service = Some(&service).filter(|service| !service.is_empty()),
            outcome,
            reason = Some(&reason).filter(|reason| !reason.is_empty()),
            seat,
            profile,
            caller_uid = call.uid,
            caller_pid = call.pid,
            caller = program,
            login_uid,
            "{}",
            format!("{action}{}: {outcome}. {}", about.concat(), reason.replace(char::is_control, " "))
                .trim_end(),
        );
    }

    fn count(&self, call: &Call, user: Option<String>) -> u32 {
        let mut minute = self.0.lock().unwrap_or_else(PoisonError::into_inner);
        minute.take_if(|minute| minute.start.elapsed() > Duration::from_secs(60));
        let minute = minute.get_or_insert_with(|| Minute { start: Instant::now(), counts: HashMap::new() });
        let count = minute.counts.entry((call.uid, user.filter(|_| call.is_root()))).or_default();
        *count += 1;
        *count
    }
}

fn clip(name: &str) -> String {
    name.chars().take(MAX_CHARACTERS).collect()
}
