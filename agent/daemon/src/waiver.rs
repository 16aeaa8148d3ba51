//! Requests for a second factor that the policy lets by on the password alone.

use tacit_policy::{SecondFactor, Standing, Waiver};
use tacit_protocol::{Answer, Outcome, Request};

use crate::{admission::Origin, agent::Agent, call::Call};

impl Agent {
    /// The only place where [`Outcome::Waived`] is said. Any fault or doubt gives `None`.
    pub async fn waive(&self, call: &Call, request: &Request) -> Option<Answer> {
        if request.second_factor != Some(true) || self.config().ok()?.second_factor == SecondFactor::default()
        {
            return None;
        }
        let waiver = self.waiver(call, request).await?;
        call.trail().user = Some(request.user.clone());
        call.note(format!("The policy lets {} users by on the password.", waiver.ground()));
        Some(Answer { outcome: Outcome::Waived, message: String::new() })
    }

    async fn waiver(&self, call: &Call, request: &Request) -> Option<Waiver> {
        let account =
            self.accounts.find(&request.user).await.ok()?.filter(|account| call.may_ask_about(account))?;
        // Taken together, so that a reload cannot come between the rules and the groups that they name.
        let (config, person) = (self.config().ok()?, self.person(&account, Some(&request.service)).await);
        let origin = self.origin(call, request).await.ok();
        let standing = Standing {
            unenrolled: self.is_surely_unenrolled(&account),
            remote: origin.as_ref().is_some_and(Origin::is_surely_remote),
        };
        config.waiver(&request.service, &person, origin.as_ref().and_then(Origin::sure_seat), standing)
    }
}
