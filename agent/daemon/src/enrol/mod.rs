//! Enrolment. Nothing is written until every take is in, so one that fails leaves the old one whole.

mod electrodes;
mod forearm;
mod on_screen;
mod pattern;
mod record;
mod sitter;
mod tone;
mod voice;

use tacit_factors::Factor;
use tacit_policy::{Door, Ledger};
use tacit_protocol::{EnrollMode, Error, Sitting};

use crate::{
    accounts::Account,
    agent::{Agent, now},
    call::Call,
    recall::HOW_TO_IMPORT,
    sitting::{Sent, action_for},
};

/// One call to enrol one factor.
#[derive(Clone, Copy)]
struct Enrolling<'a> {
    agent: &'a Agent,
    call: &'a Call,
    account: &'a Account,
    mode: EnrollMode,
    sitting: &'a Sitting,
    seat: &'a str,
}

impl Agent {
    pub async fn enrol(
        &self,
        call: &Call,
        factor: Factor,
        mode: EnrollMode,
        sitting: &Sitting,
    ) -> Result<String, Error> {
        let account = &self.holder(&sitting.user).await?;
        let sent = Sent::from(sitting, call)?;
        if let Some(other) = sent.factors().into_iter().find(|&sent| sent != factor) {
            return Err(Error::Invalid(format!("Those are recordings for: tacit enroll {other}")));
        }
        let seat = &match sitting.seat {
            None if !sent.factors().is_empty() => "seat0".to_owned(),
            _ => self.seat_for(sitting, account, call).await?,
        };
        let enrolling = Enrolling { agent: self, call, account, mode, sitting, seat };
        call.note(format!("{mode:?}: {factor}."));
        match factor {
            Factor::Pattern => enrolling.pattern(sent.strokes).await,
            Factor::Emg => enrolling.forearm(sent.signals).await,
            Factor::Voice => enrolling.voice(sent.sounds).await,
            Factor::Recall => Err(Error::Invalid(format!(
                "Recall is enrolled from a wearable camera's footage. {HOW_TO_IMPORT}"
            ))),
        }
    }
}

impl Enrolling<'_> {
    /// Asks for the password, and returns what the new takes will join. A user learns of their own mistake first.
    async fn authorise<T>(&self, starting_point: impl Fn() -> Result<T, Error>) -> Result<T, Error> {
        let Self { agent, call, account, sitting, .. } = *self;
        // A ledger that does not open is an error too, so it is never written over.
        let start = || agent.store.ledger(account).map_err(Error::from).and_then(|_| starting_point());
        if call.may_ask_about(account) {
            start()?;
        }
        agent.polkit.require(call, action_for(sitting, account, call)).await?;
        start()
    }

    async fn check_seat(&self) -> Result<(), Error> {
        self.agent.check_still_at(self.seat, self.sitting, self.account, self.call).await
    }

    /// Runs `save`. The password that allowed this counts as typed, and a `new_secret` starts with no failures.
    async fn store(
        &self,
        new_secret: bool,
        save: impl Future<Output = Result<(), Error>>,
    ) -> Result<(), Error> {
        let Self { agent, account, .. } = *self;
        let _one_writer = agent.store.writer().await;
        agent.store.ledger(account)?;
        save.await?;
        agent.last_forearm.forget();
        let mut ledger = if new_secret { Ledger::armed(now()) } else { agent.store.ledger(account)? };
        ledger.note_password(Door::Root, now());
        agent.store.write_ledger_durably(account, ledger).await?;
        agent.store.confirm_holder(account);
        if new_secret {
            agent.store.set_passed(account, false);
        }
        agent.store.mark_enrolled(account);
        Ok(())
    }

    /// Whether `mode` suits what is stored. `more` is what --add would add.
    fn check_mode(&self, thing: &str, is_enrolled: bool, more: &str) -> Result<(), Error> {
        let user = &self.account.name;
        match (self.mode, is_enrolled) {
            (EnrollMode::Add, false) => {
                Err(Error::Invalid(format!("{user} has no {thing} to add to. Enrol without --add.")))
            }
            (EnrollMode::New, true) => Err(Error::Invalid(format!(
                "{user} already has a {thing}. Use --add for {more}, or --replace for a new {thing}."
            ))),
            _ => Ok(()),
        }
    }
}

fn check_unchanged<T: PartialEq>(before: &T, now: &T) -> Result<(), Error> {
    if before == now { Ok(()) } else { Err(refused("The enrolment was changed meanwhile. Enrol again.")) }
}

fn refused(cause: impl ToString) -> Error {
    Error::Refused(cause.to_string())
}
