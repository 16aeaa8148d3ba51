//! `tacit policy explain`.

use std::io;

use clap::builder::NonEmptyStringValueParser;
use tacit_factors::Factor;
use tacit_protocol::explanation::{Attempt, Explanation, Lockout, Profile, Step};

use crate::{
    Global,
    agent::{self, PasswordPrompt, User},
    exit::Exit,
    output::{self, line, row},
};

const CAVEAT: &str = "\
The rates are forecasts from other people's recordings, mostly made in one sitting. No impostor there had
practised copying the owner.";

#[derive(clap::Args)]
#[command(after_help = "\
Describes the policy that is in force, with the user's enrolment and the sensors that are present.

Examples:
  tacit policy explain --service sudo
  sudo tacit policy explain --user bob --service gdm-password --factors pattern,voice")]
pub struct Arguments {
    #[command(flatten)]
    user: User,
    /// The name of its file in /etc/pam.d
    #[arg(long, value_name = "NAME", value_parser = NonEmptyStringValueParser::new())]
    service: String,
    /// [default: where the user's pattern is enrolled, or seat0]
    #[arg(long, value_name = "SEAT", value_parser = NonEmptyStringValueParser::new())]
    seat: Option<String>,
    /// Suppose that the user had enrolled these, and that their sensors worked
    #[arg(long, value_name = "LIST", value_delimiter = ',')]
    factors: Vec<Factor>,
}

pub fn run(Arguments { user, service, seat, factors }: &Arguments, global: &Global) -> anyhow::Result<Exit> {
    let (name, seat) = (user.name()?, seat.as_deref().unwrap_or_default());
    let factors: Vec<_> = factors.iter().map(|factor| factor.name()).collect();
    let _prompt = user.is_named().then(|| PasswordPrompt::offer(global));
    let reply = agent::ask(global, async |agent| agent.explain(&name, service, seat, &factors).await)?;
    let explanation: Explanation = serde_json::from_str(&reply)?;
    if global.json { output::json(&explanation) } else { describe(&explanation) }?;
    Ok(Exit::Done)
}

fn describe(explanation: &Explanation) -> io::Result<()> {
    let Explanation { user, service, seat, rule, profile, unavailable, attempt, lockout, .. } = explanation;
    line(format!("{}, for {} at {}", service.escape_debug(), user.escape_debug(), seat.escape_debug()))?;
    row("rule", rule.as_deref().unwrap_or("none covers this, so Tacit is off"))?;
    match profile {
        Some(profile) => row("profile", &needs(profile))?,
        None if rule.is_some() && unavailable.is_none() => row("profile", "off")?,
        None => {}
    }
    unavailable.iter().try_for_each(|why| row("now", why))?;
    if let Some(attempt) = attempt {
        steps(attempt).and_then(|()| odds(attempt, lockout))?;
        row("password", &password(lockout))?;
    }
    let beside_password =
        match (explanation.second_factor_waived, attempt, explanation.second_factor_waived_if_remote) {
            (true, _, true) => "the password alone passes",
            (true, _, false) => "the password alone passes here, and nothing does from elsewhere",
            (false, Some(_), true) => "asked here; from elsewhere the password alone passes",
            (false, Some(_), false) => "asked here, and refused from elsewhere",
            (false, None, true) => "refused here; from elsewhere the password alone passes",
            (false, None, false) => "refused, whatever is typed",
        };
    line(format!("Where PAM has a second-factor line: {beside_password}."))?;
    let Lockout { tries, first_wait_s, longest_wait_s, .. } = lockout;
    attempt.iter().try_for_each(|_| {
        line(format!("There is no lockout there: from failure {tries} on, each wait doubles from {first_wait_s} s to {longest_wait_s} s."))?;
        line(CAVEAT)
    })
}

fn needs(Profile { name, bits }: &Profile) -> String {
    let rounded = (bits * 10.0).round() / 10.0;
    match *bits {
        ..=0.0 => format!("{name}: the dots, and {rounded} bits"),
        _ => format!("{name}: the dots, and {rounded} bits (one in {})", (bits.exp2() * 10.0).round() / 10.0),
    }
}

fn steps(Attempt { steps, screen, time_limit_s, .. }: &Attempt) -> io::Result<()> {
    let place = if *screen { "on Tacit's screen" } else { "gridless" };
    row("asks", &format!("the pattern, {place}, within {time_limit_s} s"))?;
    for Step { factor, required, with_the_stroke } in
        steps.iter().filter(|step| step.factor != Factor::Pattern.name())
    {
        let text = match (with_the_stroke, required) {
            (true, true) => format!("{factor}, during the stroke; it must speak for the user"),
            (true, false) => format!("{factor}, during the stroke"),
            (false, true) => format!("then {factor}, which must speak for the user"),
            (false, false) => format!("then {factor}, only if it could decide"),
        };
        row("", &text)?;
    }
    Ok(())
}

fn odds(attempt: &Attempt, lockout: &Lockout) -> io::Result<()> {
    let Attempt { owner, owner_later, impostor, impostor_at_most, with_recording, .. } = attempt;
    let later =
        owner_later.map(|later| format!(" on the day of enrolment, and {} on a later one", percent(later)));
    row("owner", &format!("should pass {} of tries{}", percent(*owner), later.unwrap_or_default()))?;
    let bound = |most: f64| {
        if most < 0.995 { format!(" (promised: at most {})", percent(most)) } else { String::new() }
    };
    let in_a_row = format!("the {} before the lockout", lockout.tries.min(lockout.total_failures));
    let in_all = format!("the {} between two passwords", lockout.total_failures);
    row("impostor", "who knows the dots gets in with a chance of")?;
    for (tries, chance, most) in [
        ("one try", impostor.each_try, impostor_at_most.each_try),
        (&in_a_row, impostor.before_lockout, impostor_at_most.before_lockout),
        (&in_all, impostor.between_passwords, impostor_at_most.between_passwords),
    ] {
        row("", &format!("  {} in {tries}{}", percent(chance), bound(most)))?;
    }
    with_recording.iter().try_for_each(|chances| {
        row(
            "",
            &format!(
                "  {} in {in_a_row}, with a recording of the owner's voice",
                percent(chances.before_lockout)
            ),
        )
    })
}

fn password(lockout: &Lockout) -> String {
    let Lockout { tries, total_failures, password_every_hours, .. } = lockout;
    let also = [
        (lockout.password_after_boot, ", after a restart"),
        (lockout.password_at_first_login, ", at a first login"),
    ];
    let also: String = also.into_iter().filter(|&(is_set, _)| is_set).map(|(_, text)| text).collect();
    format!(
        "is due every {password_every_hours} h{also}, and after failures: {tries} in a row or {total_failures} in all"
    )
}

/// No corpus is large enough to vouch for less than one in ten thousand.
pub fn percent(share: f64) -> String {
    match 100.0 * share {
        ..0.01 => "under 0.01%".to_owned(),
        percent @ ..1.0 => format!("{percent:.2}%"),
        percent @ ..10.0 => format!("{percent:.1}%"),
        percent @ ..99.0 => format!("{percent:.0}%"),
        _ => "over 99%".to_owned(),
    }
}
