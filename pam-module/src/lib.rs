//! `pam_tacit.so`: asks the agent, relays its prompts, and returns its verdict.
//!
//! It is a guest in setuid processes. It reads no environment, starts no thread, writes to neither stdout nor
//! stderr, and leaves nothing open between calls.

mod agent;
mod handle;
mod interrupt;
mod witness;

use std::{
    ffi::CStr,
    sync::Once,
    time::{Duration, Instant},
};

use pam::{
    constants::{PamFlag, PamResultCode, PamResultCode::*},
    module::{PamHandle, PamHooks},
};
use tacit_protocol::{
    Answer, MODULE_BANNER, Outcome, Request,
    options::{Mode, Options},
};

use crate::{
    agent::{Failure, Link, PasswordReport},
    handle::Handle,
    witness::Witness,
};

struct Tacit;
pam::pam_hooks!(Tacit);

impl PamHooks for Tacit {
    fn sm_authenticate(handle: &mut PamHandle, arguments: Vec<&CStr>, _: PamFlag) -> PamResultCode {
        // This library has its own copy of the standard library, so the host's hook is untouched.
        static QUIET_PANICS: Once = Once::new();
        QUIET_PANICS.call_once(|| std::panic::set_hook(Box::new(|_| {})));

        let mut handle = Handle::new(handle);
        let options = match Options::parse(&arguments) {
            Ok(options) => options,
            Err(problem) => {
                handle.log(libc::LOG_ERR, &problem);
                return PAM_AUTHINFO_UNAVAIL;
            }
        };
        let Some(request) = handle.request(&options) else { return PAM_AUTHINFO_UNAVAIL };
        let mut transaction = Transaction { handle, options, request };
        let code = match transaction.options.mode {
            Mode::Enter => transaction.offer(),
            Mode::Now => transaction.start_now(),
            Mode::SecondFactor => match transaction.attempt(Link::default()).ok() {
                Some(Outcome::Waived) => PAM_SUCCESS,
                outcome => code_for(outcome),
            },
        };
        transaction.handle.set_granted(code == PAM_SUCCESS);
        code
    }

    /// Without a grant, success here would end the stack early and skip other modules' credentials.
    fn sm_setcred(handle: &mut PamHandle, arguments: Vec<&CStr>, _: PamFlag) -> PamResultCode {
        let second_factor =
            Options::parse(&arguments).is_ok_and(|options| options.mode == Mode::SecondFactor);
        if second_factor || Handle::new(handle).granted() { PAM_SUCCESS } else { PAM_IGNORE }
    }
}

struct Transaction<'a> {
    handle: Handle<'a>,
    options: Options,
    request: Request,
}

impl Transaction<'_> {
    /// Asks for the password, and starts only if the answer asks for Tacit.
    fn offer(&mut self) -> PamResultCode {
        let started = Instant::now();
        let mut link = Link::default();
        let answer = link.check(&self.options, &self.request);
        let report = PasswordReport::new(&self.options, &self.request, started.elapsed());
        let outcome = match self.conclude(answer) {
            Err(_) if self.options.was_enrolled(&self.request.user) => Outcome::Unavailable,
            Ok(Outcome::NotEnrolled) | Err(_) => return PAM_AUTHINFO_UNAVAIL,
            Ok(outcome) => outcome,
        };
        let prompt = (outcome == Outcome::Ready).then(|| self.options.prompt());
        match self.handle.answer_is(prompt.as_deref(), |answer| self.options.starts(answer)) {
            // Giving up at our prompt is no wrong password, and the next module could get no answer either.
            None => PAM_AUTH_ERR,
            Some(false) => {
                Witness::of_typed_password(&mut self.handle, report);
                PAM_AUTHINFO_UNAVAIL
            }
            // The stack must end here, or the empty answer would count as a wrong password.
            Some(true) => {
                self.handle.forget_answer();
                let granted = outcome == Outcome::Ready && matches!(self.attempt(link), Ok(Outcome::Granted));
                if granted { PAM_SUCCESS } else { PAM_AUTH_ERR }
            }
        }
    }

    fn start_now(&mut self) -> PamResultCode {
        let outcome = self.attempt(Link::default());
        if !matches!(outcome, Ok(Outcome::Granted | Outcome::NotEnrolled) | Err(Failure::Agent(_))) {
            let report = PasswordReport::new(&self.options, &self.request, Duration::ZERO);
            Witness::of_later_prompts(&mut self.handle, report);
        }
        code_for(outcome.ok())
    }

    fn attempt(&mut self, link: Link) -> Result<Outcome, Failure> {
        let answer = link.authenticate(&self.options, &self.request, |prompt| self.handle.tell(&prompt.text));
        let outcome = self.conclude(answer)?;
        if outcome == Outcome::Granted {
            Witness::dismiss(&mut self.handle);
        }
        Ok(outcome)
    }

    /// Shows the agent's line, or logs why there is none.
    fn conclude(&self, answer: Result<Answer, Failure>) -> Result<Outcome, Failure> {
        match &answer {
            Ok(answer) if self.options.debug => {
                self.handle.log(libc::LOG_DEBUG, &format!("{MODULE_BANNER}{:?}: {answer:?}", self.request))
            }
            Ok(_) => {}
            Err(failure) => self.handle.log(libc::LOG_NOTICE, &failure.to_string()),
        }
        let Answer { outcome, message } = answer?;
        if !message.is_empty() {
            self.handle.tell(&message);
        }
        Ok(outcome)
    }
}

fn code_for(outcome: Option<Outcome>) -> PamResultCode {
    match outcome {
        Some(Outcome::Granted) => PAM_SUCCESS,
        Some(Outcome::Refused) => PAM_AUTH_ERR,
        Some(Outcome::Off) => PAM_MAXTRIES,
        _ => PAM_AUTHINFO_UNAVAIL,
    }
}
