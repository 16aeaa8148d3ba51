//! What `tacit policy explain` reports. It opens no device and costs no try.

use tacit_factors::Factor;
use tacit_policy::{Config, Door, Odds, Plan, Rule, Standing};
use tacit_protocol::{Error, explanation};

use crate::{
    accounts::{Account, Password},
    agent::{Agent, in_background, now, sentence},
    call::Call,
    holders::Tenure,
    polkit::Action,
    status::{seat_of, unknown_group},
};

impl Agent {
    /// With `supposed` factors, as if those were enrolled and their sensors worked.
    pub async fn explain(
        &self,
        call: &Call,
        (user, service, seat): (&str, &str, Option<&str>),
        supposed: &[Factor],
    ) -> Result<explanation::Explanation, Error> {
        let account = self.account(user).await?;
        if !call.may_ask_about(&account) {
            self.polkit.require(call, Action::ManageAny).await?;
        }
        let (patterns, devices) = (self.store.patterns(&account)?.unwrap_or_default(), self.devices().await?);
        let seat = &seat.unwrap_or_else(|| seat_of(&patterns, &devices)).to_owned()[..];
        let (config, person) = (self.config()?, self.person(&account, Some(service)).await);
        let clause = config.clause_for(service, &person, seat);
        let unenrolled = supposed.is_empty() && self.is_surely_unenrolled(&account);
        let is_waived =
            |seat, remote| config.waiver(service, &person, seat, Standing { unenrolled, remote }).is_some();
        let mut explanation = explanation::Explanation {
            user: account.name.clone(),
            service: service.to_owned(),
            seat: seat.to_owned(),
            rule: clause.map(|clause| clause.place.to_string()),
            profile: None,
            unavailable: None,
            attempt: None,
            lockout: lockout(&config),
            second_factor_waived: is_waived(Some(seat), false),
            second_factor_waived_if_remote: is_waived(None, true),
        };
        explanation.unavailable = clause.and_then(|clause| clause.doubt(&person)).map(unknown_group);
        let Some(rule) = config.rule_for(service, &person, seat) else { return Ok(explanation) };
        let profile = &rule.profile;
        explanation.profile =
            Some(explanation::Profile { name: profile.name().to_owned(), bits: profile.threshold().get() });
        let usable = match supposed {
            [] => self.kit(&account, &patterns, Some(seat), |factor| profile.uses(factor)).usable,
            factors => config.fully_equipped(factors),
        };
        match config.plan(profile, &usable) {
            Err(shortfall) => explanation.unavailable = Some(format!("Tacit is unavailable: {shortfall}.")),
            Ok(plan) => {
                let odds = in_background((config.clone(), plan.clone()), move |(config, plan)| {
                    config.odds(&plan, &usable)
                });
                let screen = rule.wants_screen(service) && self.could_take_screen(seat);
                explanation.attempt = Some(attempt(rule, &plan, screen, odds.await?, &explanation.lockout));
                explanation.unavailable = match profile.needs_screen() && !screen {
                    true => Some(
                        "The profile needs Tacit's screen, which cannot be shown at this seat.".to_owned(),
                    ),
                    false if supposed.is_empty() => {
                        let absent =
                            patterns.devices_among(devices, seat).err().map(|error| sentence(&error));
                        self.why_off(&account).or(absent)
                    }
                    false => None,
                };
            }
        }
        Ok(explanation)
    }

    fn why_off(&self, account: &Account) -> Option<String> {
        if account.password != Password::Set {
            return Some("Tacit is off for an account whose password is locked or empty.".to_owned());
        }
        if let Err(error) = self.tenure(account).and_then(Tenure::require) {
            return Some(sentence(&error));
        }
        let ledger = match self.store.ledger(account) {
            Ok(ledger) => ledger,
            Err(error) => return Some(error.to_string()),
        };
        // Which door a service uses depends on how its program runs.
        match [Door::Root, Door::Own].map(|door| ledger.tries_left(door, &self.lockout(), now()).err()) {
            [Some(off), Some(_)] => Some(off.to_string()),
            [Some(off), None] => Some(format!("For sudo and login, but not for lockers: {off}")),
            [None, off] => off.map(|off| format!("For lockers: {off}")),
        }
    }
}

fn attempt(
    rule: &Rule,
    plan: &Plan,
    screen: bool,
    odds: Odds,
    lockout: &explanation::Lockout,
) -> explanation::Attempt {
    // One impostor's tries are more alike than chance would have them, so this errs on the high side.
    let within = |tries: u32, each_try: f64| 1.0 - (1.0 - each_try).powf(tries.into());
    let chances = |each_try| explanation::Chances {
        each_try,
        before_lockout: within(lockout.tries.min(lockout.total_failures), each_try),
        between_passwords: within(lockout.total_failures, each_try),
    };
    let step = |factor: Factor| explanation::Step {
        factor: factor.name().to_owned(),
        required: factor == Factor::Pattern || rule.profile.requires(factor),
        with_the_stroke: factor.comes_with_the_stroke(),
    };
    explanation::Attempt {
        steps: plan.factors().map(step).collect(),
        screen,
        time_limit_s: rule.time_limit.as_secs(),
        owner: odds.owner,
        owner_later: odds.owner_later,
        impostor: chances(odds.impostor),
        impostor_at_most: chances(odds.promised),
        with_recording: odds.with_recording.map(chances),
    }
}

fn lockout(Config { lockout, .. }: &Config) -> explanation::Lockout {
    explanation::Lockout {
        tries: lockout.tries,
        total_failures: lockout.total_failures,
        password_every_hours: lockout.password_every_hours,
        password_after_boot: lockout.password_after_boot,
        password_at_first_login: lockout.password_at_first_login,
        first_wait_s: lockout.first_wait_s,
        longest_wait_s: lockout.longest_wait_s,
    }
}
