//! The charge, and what the stroke and the forearm say.

use futures_util::future::OptionFuture;
use tacit_factors::{Factor, emg::Take, pattern::Drawn};
use tacit_policy::{Judgement, Plan, Tally};
use tacit_protocol::Error;

use super::Attempt;
use crate::{
    agent::{now, unavailable},
    forearm::Knowing,
    learn::{Candidate, Candidates, OfPattern},
};

pub struct Tried {
    pub tally: Tally,
    /// What went wrong with a sensor or its use, which says nothing of who was there.
    pub advice: Vec<String>,
    /// Why a factor fell short. They would coach an impostor, so they are only for practice and the log.
    pub findings: Vec<String>,
    pub candidates: Candidates,
}

impl Tried {
    /// For the audit trail.
    pub fn reason(&self) -> String {
        let heard = Factor::ALL.iter().filter(|&&factor| self.tally.counted(factor).is_some());
        let heard = Vec::from_iter(heard.map(|factor| factor.name())).join(" and ");
        let judgement = match self.tally.judge() {
            Judgement::Passed => format!("Recognised by {heard}."),
            Judgement::WrongDots => "The wrong shape.".to_owned(),
            Judgement::WeakEvidence => format!("Too little evidence from {heard}."),
        };
        [&[judgement], &self.advice[..], &self.findings].concat().join(" ")
    }
}

impl Attempt<'_> {
    /// Charges a try on disk, unless it is practice, and only then compares.
    pub async fn judge(
        &self,
        plan: &Plan,
        device_id: &str,
        drawn: &Drawn,
        forearm: Option<(&Take, Knowing)>,
        practice: bool,
    ) -> Result<Tried, Error> {
        let Self { agent, account, .. } = self;
        let settings = &agent.config()?.pattern;
        let charge = || {
            agent.store.ledger(account)?.charge(self.door, plan, &agent.lockout(), now()).map_err(unavailable)
        };
        let charge = (!practice).then(charge).transpose()?;
        let commit =
            charge.map(|charge| charge.commit(|ledger| agent.store.write_ledger_durably(account, ledger)));
        // The template is derived while the disk flushes.
        let (charged, pattern) = tokio::join!(biased; OptionFuture::from(commit), async { self.patterns.template(device_id, drawn, settings.matcher) });
        let pattern = pattern.map(|template| template.with_calibration(settings.calibration()));
        let tally = match charged.transpose()? {
            Some(charged) => charged.compare(&pattern?, drawn),
            None => plan.rehearse(&pattern?, drawn),
        };
        let stroke = tally.counted(Factor::Pattern).map(|enrolled| {
            let (kind, enrolment) =
                ((device_id.to_owned(), drawn.dots.is_some()), self.patterns.takes_for(device_id, drawn));
            Candidate::new(OfPattern { kind, stroke: drawn.stroke.clone(), enrolment }, enrolled)
        });
        let candidates = Candidates { stroke, forearm: None };
        let mut tried = Tried { tally, advice: Vec::new(), findings: Vec::new(), candidates };
        if let Some((take, known)) = forearm {
            match known.await {
                Ok(known) => agent.weigh_forearm(account, &known, take, &mut tried),
                Err(why) => tried.advice.push(why),
            }
        }
        self.add_learnt(&tried.candidates, &mut tried.tally).await?;
        Ok(tried)
    }
}
