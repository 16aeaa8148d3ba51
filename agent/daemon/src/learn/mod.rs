//! Templates that follow their owner. What was learnt can only add evidence, so it is consulted only for a try that
//! is short, and a lesson is taken only after the caller has its answer.

mod specimen;

use std::{sync::Arc, time::Duration};

use futures_util::{FutureExt, future::BoxFuture};
pub use specimen::{OfForearm, OfPattern, Specimen};
use tacit_factors::{
    Bits, Factor,
    learning::{self, Support},
};
use tacit_policy::{Grant, Judgement, Tally};
use tacit_protocol::Error;
use tokio::sync::{Mutex, mpsc};

use crate::{
    accounts::Account,
    agent::{Agent, in_background, sentence},
    attempt::Attempt,
    memory,
    store::Edition,
};

/// Grants come seconds apart, and a lesson takes milliseconds. Past this many waiting, new ones are dropped.
const BACKLOG: usize = 32;
/// Lets the caller finish first, which a lesson would otherwise slow by a fifth.
const PAUSE: Duration = Duration::from_millis(50);

/// A take that its enrolment has scored, and that no gate doubted.
pub struct Candidate<S> {
    specimen: Arc<S>,
    /// What it earned against the enrolment alone.
    enrolled: Bits,
}

/// Of one try.
#[derive(Default)]
pub struct Candidates {
    pub stroke: Option<Candidate<OfPattern>>,
    pub forearm: Option<Candidate<OfForearm>>,
}

type Lesson = Box<dyn for<'a> FnOnce(&'a Agent) -> BoxFuture<'a, Result<(), Error>> + Send>;

pub struct Lessons {
    sender: mpsc::Sender<Lesson>,
    receiver: Mutex<mpsc::Receiver<Lesson>>,
}

impl<S: Specimen> Candidate<S> {
    pub fn new(specimen: S, enrolled: Bits) -> Self {
        Self { specimen: Arc::new(specimen), enrolled }
    }

    /// With what was learnt.
    async fn evidence(&self, agent: &Agent, account: &Account) -> Result<Bits, Error> {
        let (config, enrolled) = (agent.config()?, self.enrolled);
        if !config.learning.contains(&S::FACTOR) || !agent.store.has_learnt(account, S::FACTOR) {
            return Ok(enrolled);
        }
        let learnt = agent.store.learnt::<_, S::Take>(account, S::FACTOR).into_takes(&self.specimen.kind());
        in_background(self.specimen.clone(), move |specimen| {
            let weigh = |takes: Vec<&S::Take>| {
                specimen.weigh(&takes.into_iter().cloned().collect::<Vec<_>>(), &config)
            };
            let blends = learning::blends(S::FACTOR, specimen.enrolment(), &learnt);
            learning::evidence(enrolled, blends.and_then(|[one, other]| Some([weigh(one)?, weigh(other)?])))
        })
        .await
    }

    async fn learn(
        self,
        agent: &Agent,
        account: Account,
        edition: Edition,
        others: Bits,
    ) -> Result<(), Error> {
        let is_lesson =
            |own| learning::is_lesson(S::FACTOR, Support { own, enrolled: self.enrolled, others });
        if !agent.config()?.learning.contains(&S::FACTOR)
            || !(is_lesson(self.enrolled) || is_lesson(self.evidence(agent, &account).await?))
        {
            return Ok(());
        }
        let _one_writer = agent.store.writer().await;
        if agent.store.edition(&account) == edition {
            let mut learnt = agent.store.learnt(&account, S::FACTOR);
            learnt.add(S::FACTOR, self.specimen.kind(), self.specimen.take().clone());
            agent.store.write_learnt(&account, S::FACTOR, &learnt)?;
            if S::FACTOR == Factor::Emg {
                agent.learnt_prints(&account);
            }
        }
        Ok(())
    }
}

impl Attempt<'_> {
    /// Wrong dots take as long here as right ones.
    pub async fn add_learnt(
        &self,
        Candidates { stroke, forearm }: &Candidates,
        tally: &mut Tally,
    ) -> Result<(), Error> {
        if let Some(stroke) = stroke.as_ref().filter(|_| tally.judge() != Judgement::Passed) {
            tally.raise(Factor::Pattern, stroke.evidence(self.agent, &self.account).await?);
        }
        if let Some(forearm) = forearm.as_ref().filter(|_| tally.judge() != Judgement::Passed) {
            tally.raise(Factor::Emg, forearm.evidence(self.agent, &self.account).await?);
        }
        Ok(())
    }

    /// To be sent once the grant stands. Nothing but a grant makes any.
    pub fn lessons(&self, grant: &Grant, Candidates { stroke, forearm }: Candidates) -> Vec<Lesson> {
        let stroke = stroke.and_then(|stroke| self.lesson(grant, stroke));
        stroke.into_iter().chain(forearm.and_then(|forearm| self.lesson(grant, forearm))).collect()
    }

    fn lesson<S: Specimen>(&self, grant: &Grant, candidate: Candidate<S>) -> Option<Lesson> {
        let (account, edition, others) =
            (self.account.clone(), self.kit.edition.clone(), grant.support_for(S::FACTOR)?);
        Some(Box::new(move |agent| candidate.learn(agent, account, edition, others).boxed()))
    }
}

impl Lessons {
    pub fn new() -> Self {
        let (sender, receiver) = mpsc::channel(BACKLOG);
        Self { sender, receiver: Mutex::new(receiver) }
    }

    pub fn send(&self, lessons: Vec<Lesson>) {
        lessons.into_iter().for_each(|lesson| _ = self.sender.try_send(lesson));
    }
}

/// Runs for as long as the agent does.
pub async fn take_lessons(agent: Arc<Agent>) {
    let mut lessons = agent.lessons.receiver.lock().await;
    let mut waiting = Vec::new();
    while lessons.recv_many(&mut waiting, BACKLOG).await > 0 {
        tokio::time::sleep(PAUSE).await;
        for lesson in waiting.drain(..) {
            if let Err(error) = lesson(&agent).await {
                tracing::warn!("A take could not be learnt. {}", sentence(&error));
            }
        }
        memory::note_use();
    }
}
