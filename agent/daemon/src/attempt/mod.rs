//! An attempt: request, caller check, profile, capture, evidence, verdict.

mod judge;
mod kit;
mod tries;

pub use judge::Tried;
pub use kit::Kit;
use tacit_policy::{Door, Grant, Off, Plan, Rule, Shortfall, Usable};
use tacit_protocol::{Answer, Error, Outcome, Request};
use tacit_sensors::touch::Device;
pub use tries::{Manner, Tries};

use crate::{
    accounts::{Account, Password},
    admission::{LocalCaller, seat_taken},
    agent::{Agent, now, sentence, unavailable},
    approve::{Approval, no_screen},
    call::Call,
    devices::Found,
    holders::Tenure,
    store::Patterns,
};

/// Why an attempt ended without a verdict.
pub enum Stop {
    NotEnrolled,
    /// Nothing is shown to the caller: Tacit is not for this service, or not for someone who is elsewhere.
    Quietly(String),
    Off(Off),
    Because(Error),
}

/// One user's attempt under one profile.
pub struct Attempt<'a> {
    pub agent: &'a Agent,
    pub account: Account,
    pub patterns: Patterns,
    /// Empty until [`Self::equip`].
    pub kit: Kit,
    pub rule: Rule,
    pub door: Door,
}

/// What is on this machine for a user. A fault in it is told only to a caller who is admitted.
struct Enrolled {
    account: Account,
    tenure: Result<Tenure, Error>,
    patterns: Result<Option<Patterns>, Error>,
    devices: Result<Vec<Found>, Error>,
}

/// A request that has passed every check, and could start.
struct Admitted<'a> {
    attempt: Attempt<'a>,
    caller: LocalCaller,
    devices: Vec<Device>,
}

impl Agent {
    pub async fn check(&self, call: &Call, request: &Request) -> Answer {
        if let Some(waived) = self.waive(call, request).await {
            return waived;
        }
        match self.prepare(call, request).await {
            Ok(_) => Answer { outcome: Outcome::Ready, message: String::new() },
            Err(stop) => stop.into_answer(call),
        }
    }

    pub async fn authenticate(&self, call: &Call, request: &Request) -> Answer {
        if let Some(waived) = self.waive(call, request).await {
            return waived;
        }
        self.run(call, request).await.unwrap_or_else(|stop| stop.into_answer(call))
    }

    async fn run(&self, call: &Call, request: &Request) -> Result<Answer, Stop> {
        let Admitted { attempt, caller, devices } = self.prepare(call, request).await?;
        let seat = caller.seat();
        // Every check is made again while we wait, so that a lock, a removal or a switch of user takes effect.
        let look = || async {
            match self.admit(call, request).await {
                Ok(now) if now.caller.seat() != seat => Err(seat_taken()),
                Ok(now) if now.attempt.rule != attempt.rule => Err(unavailable("Another rule applies now.")),
                Ok(now)
                    if now.attempt.patterns != attempt.patterns
                        || self.store.edition(&attempt.account) != attempt.kit.edition =>
                {
                    Err(unavailable("The enrolment has changed."))
                }
                Err(Stop::Quietly(_)) => Err(seat_taken()),
                now => Ok(now?.devices),
            }
        };
        let approval = Approval { attempt: &attempt, call, request };
        Ok(self.answer_at(seat, call, approval.run(seat, &devices, look)).await?)
    }

    async fn prepare(&self, call: &Call, request: &Request) -> Result<Admitted<'_>, Stop> {
        let mut admitted = self.admit(call, request).await?;
        let Admitted { attempt, caller, .. } = &mut admitted;
        call.trail().seat = Some(caller.seat().to_owned());
        call.trail().profile = Some(attempt.rule.profile.name().to_owned());
        attempt.equip(caller.seat())?;
        attempt.check_armed()?;
        if caller.is_at_login_screen()
            && self.lockout().guards_first_login(attempt.door)
            && !self.logind.is_logged_in(attempt.account.uid).await.map_err(unavailable)?
        {
            return Err(Stop::Off(Off::FirstLogin));
        }
        Ok(admitted)
    }

    /// Leaves out the lockout, since a try that is under way has already been charged.
    async fn admit(&self, call: &Call, request: &Request) -> Result<Admitted<'_>, Stop> {
        // logind answers while the store is read. Its failure matters only if the user is enrolled.
        let origin = async { Ok(self.origin(call, request).await) };
        let (origin, Enrolled { account, tenure, patterns, devices }) =
            tokio::try_join!(origin, self.enrolled(call, request))?;
        let person = self.person(&account, Some(&request.service)).await;
        let config = self.config();
        let rule_at =
            |seat: &str| config.as_ref().map(|config| config.rule_for(&request.service, &person, seat));
        let other_users = |seat: &str| matches!(rule_at(seat), Ok(Some(rule)) if rule.other_users);
        let caller = origin?.admit(&account, other_users).map_err(|why| Stop::Quietly(why.to_string()))?;
        let rule = rule_at(caller.seat())
            .map_err(|_| unavailable("Tacit's configuration has an error. To see it, run: tacit status"))?;
        let rule =
            rule.ok_or_else(|| Stop::Quietly("No rule turns Tacit on for this service.".to_owned()))?;

        self.polkit.check_not_asking_through(&request.service)?;
        let door = if request.second_factor == Some(true) { Door::SecondFactor } else { door_of(call) };
        let patterns = patterns?
            .ok_or_else(|| unavailable(format!("Tacit is unavailable: {}.", Shortfall::NoPattern)))?;
        let attempt =
            Attempt { agent: self, account, patterns, kit: Kit::default(), rule: rule.clone(), door };
        attempt.check_password_is_set()?;
        // Beside the password an enrolment lets nobody in, and a doubt would shut its owner out.
        if door != Door::SecondFactor {
            tenure?.require()?;
        }
        self.seats.check_not_paused(caller.seat())?;
        if rule.profile.needs_screen() && !self.could_take_screen(caller.seat()) {
            return Err(no_screen(rule).into());
        }
        let devices = attempt.patterns.devices_among(devices?, caller.seat())?;
        Ok(Admitted { attempt, caller, devices })
    }

    async fn enrolled(&self, call: &Call, request: &Request) -> Result<Enrolled, Stop> {
        let account =
            self.accounts.find(&request.user).await.map_err(|error| Stop::Quietly(error.to_string()))?;
        call.trail().user = account.as_ref().map(|account| account.name.clone());
        // With an empty password, an empty answer is the password and must reach the next module.
        let account = account
            .filter(|account| {
                call.may_ask_about(account)
                    && account.password != Password::Empty
                    && self.store.is_enrolled(account)
            })
            .ok_or(Stop::NotEnrolled)?;
        // In place of the password, a wait for the TPM would hold that up.
        if request.second_factor == Some(true) {
            self.store.keeper.ready().await;
        }
        let tenure = self.tenure(&account);
        if matches!(tenure, Ok(Tenure::Anothers)) {
            return Err(Stop::NotEnrolled);
        }
        self.store.mark_enrolled(&account);
        Ok(Enrolled {
            tenure,
            patterns: self.store.patterns(&account).map_err(Error::from),
            devices: self.devices().await,
            account,
        })
    }
}

pub fn door_of(call: &Call) -> Door {
    if call.is_root() { Door::Root } else { Door::Own }
}

impl Attempt<'_> {
    /// Reads the other factors that the rule can use.
    fn equip(&mut self, seat: &str) -> Result<Plan, Error> {
        self.kit = self
            .agent
            .kit(&self.account, &self.patterns, Some(seat), |factor| self.rule.profile.uses(factor));
        self.plan(&self.kit.usable)
    }

    pub fn plan(&self, usable: &Usable) -> Result<Plan, Error> {
        let plan = self.agent.config()?.plan(&self.rule.profile, usable);
        plan.map_err(|shortfall| unavailable(format!("Tacit is unavailable: {shortfall}.")))
    }

    fn check_password_is_set(&self) -> Result<(), Error> {
        match self.account.password {
            Password::Set => Ok(()),
            _ => Err(unavailable("Tacit is off for an account whose password is locked or empty.")),
        }
    }

    pub fn check_armed(&self) -> Result<(), Stop> {
        self.check_password_is_set()?;
        self.agent
            .store
            .ledger(&self.account)
            .map_err(Error::from)?
            .tries_left(self.door, &self.agent.lockout(), now())
            .map_err(Stop::Off)?;
        Ok(())
    }

    /// `None` once Tacit is off.
    pub fn tries_left(&self) -> Option<u32> {
        self.agent.store.ledger(&self.account).ok()?.tries_left(self.door, &self.agent.lockout(), now()).ok()
    }

    /// The only place where [`Outcome::Granted`] is said.
    pub fn answer(&self, grant: Option<Grant>, advice: &[String]) -> Result<Answer, Error> {
        let mut ledger = self.agent.store.ledger(&self.account)?;
        if let Some(grant) = grant {
            ledger.refund(&grant);
            self.agent.store.write_ledger(&self.account, &ledger)?;
            self.agent.store.set_passed(&self.account, true);
            return Ok(Answer { outcome: Outcome::Granted, message: String::new() });
        }
        let next = match ledger.tries_left(self.door, &self.agent.lockout(), now()) {
            Ok(1) => "1 try left.".to_owned(),
            Ok(tries) => format!("{tries} tries left."),
            Err(off) => format!("{off} To see what falls short, run: tacit verify --practice"),
        };
        let sentences = [&["Not recognised.".to_owned()], advice, &[next]].concat();
        Ok(Answer { outcome: Outcome::Refused, message: sentences.join(" ") })
    }
}

impl Stop {
    fn into_answer(self, call: &Call) -> Answer {
        let (outcome, shown, cause) = match self {
            Self::NotEnrolled => return Answer { outcome: Outcome::NotEnrolled, message: String::new() },
            Self::Quietly(cause) => (Outcome::Unavailable, false, cause),
            Self::Off(off) => (Outcome::Off, true, off.to_string()),
            Self::Because(Error::Refused(cause)) => (Outcome::Refused, true, cause),
            Self::Because(error) => (Outcome::Unavailable, true, sentence(&error)),
        };
        call.note(&cause);
        Answer { outcome, message: if shown { cause } else { String::new() } }
    }
}

impl From<Error> for Stop {
    fn from(error: Error) -> Self {
        Self::Because(error)
    }
}

impl From<Stop> for Error {
    fn from(stop: Stop) -> Self {
        match stop {
            Stop::NotEnrolled => unavailable("Nothing is enrolled. Run: tacit enroll"),
            Stop::Quietly(cause) => Self::Unavailable(cause),
            Stop::Off(off) => unavailable(off),
            Stop::Because(error) => error,
        }
    }
}
