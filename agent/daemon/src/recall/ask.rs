//! A challenge in an attempt.

use std::time::Duration;

use tacit_factors::{
    Bits,
    recall::challenge::{Asked, Challenge, Dice, Format, Marks, Round},
};
use tacit_protocol::Error;
use tacit_screen::{Form, Quiz, Stage};
use tacit_sensors::touch::Device;
use tokio::{sync::watch, time::Instant};

use super::calendar;
use crate::{
    accounts::Account,
    agent::{Agent, random, sentence, unavailable},
    capture::{Capture, Gesture, Opening, Purposing},
};

/// What a stroke should leave of the caller's time.
pub const ONE_GO: Duration = Duration::from_secs(12);
/// For all rounds, where the caller would wait longer.
const LONGEST: Duration = Duration::from_secs(60);
/// Kept back from the caller's deadline, for the result and for giving the display back.
const CLOSING: Duration = Duration::from_secs(3);

/// A user's record as it was when the challenge on the screen was drawn. The first mark spends that challenge on disk,
/// and what is then left of each kind of picture would tell its answer, while that can still be changed.
#[derive(Default)]
pub struct OnShow(watch::Sender<Option<(u32, Asked)>>);

struct Showing<'a>(&'a OnShow);

impl Drop for Showing<'_> {
    fn drop(&mut self) {
        self.0.0.send_replace(None);
    }
}

impl Agent {
    /// The record from which anything that a caller can learn must be worked out.
    pub(super) fn asked_for_telling(&self, account: &Account) -> Result<Asked, Error> {
        let on_show = self.on_show.0.borrow().clone().filter(|(uid, _)| *uid == account.uid);
        Ok(on_show.map_or_else(|| self.store.asked(account), |(_, asked)| Ok(asked))?)
    }
}

pub struct Asking<'a> {
    pub agent: &'a Agent,
    pub account: &'a Account,
    pub seat: &'a str,
    /// For a screen that is taken only now.
    pub purpose: &'a Purposing<'a>,
    /// When the caller gives up.
    pub deadline: Option<Instant>,
}

impl Asking<'_> {
    /// The try must have been charged, and its dots be right. The inner error is why no picture was shown. Once one
    /// has been, there is evidence, or an error that ends the attempt with the try lost.
    pub async fn ask<Look>(
        &self,
        needed: Bits,
        capture: &mut Capture<'_>,
        look: impl Fn() -> Look,
    ) -> Result<Result<Bits, String>, Error>
    where
        Look: Future<Output = Result<Vec<Device>, Error>>,
    {
        let (challenge, quizzes, _on_show) = match capture.meanwhile(self.draw(needed), &look).await? {
            Ok(drawn) => drawn,
            Err(error) => return Ok(Err(sentence(&error))),
        };
        if !capture.has_screen() {
            let Self { agent, account, purpose, .. } = *self;
            let opening =
                Opening { account, purpose, stage: Stage::Draw, grid: false, trail: false, tries_left: None };
            let devices = look().await?;
            let view = agent.view_of(self.seat, &devices, opening, quizzes.first().cloned());
            match capture.meanwhile(view, &look).await? {
                Ok(view) => capture.adopt(view),
                Err(error) => return Ok(Err(sentence(&error))),
            }
        }
        let submitted = self.answer(&challenge, quizzes, capture, look).await?;
        capture.show_quiz(None);
        if submitted.len() == challenge.rounds().len() {
            capture.keeping_input(self.amend(Asked::settle)).await?;
        }
        Ok(Ok(challenge.evidence(&submitted)))
    }

    /// It is on disk when this returns.
    async fn draw(&self, needed: Bits) -> Result<(Challenge, Vec<Quiz>, Showing<'_>), Error> {
        let Self { agent, account, .. } = *self;
        let _one_writer = agent.store.writer().await;
        let (pool, before) = (agent.enrolled_pool(account)?, agent.store.asked(account)?);
        let (mut asked, dice) = (before.clone(), Dice::new(&random()?));
        let wanted = (needed, self.end() - Instant::now());
        let challenge = asked.draw(&pool, &agent.config()?.recall, calendar::today()?, wanted, dice);
        let challenge =
            challenge.ok_or_else(|| unavailable("There was too little time left for pictures."))?;
        let mut quizzes = Vec::new();
        for (number, round) in (1..).zip(challenge.rounds()) {
            quizzes.push(Quiz {
                form: match round.format {
                    Format::YesNo => Form::YesNo,
                    Format::Select => Form::Select,
                    Format::Pair => Form::Pair,
                    Format::Order => Form::Order,
                },
                when: calendar::when(round.period),
                pictures: agent.store.pictures(account, &round.pictures()).await?,
                marked: Vec::new(),
                complete: false,
                round: [number, challenge.rounds().len() as u32],
            });
        }
        if asked != before {
            agent.store.save_asked(account, &asked).await?;
        }
        agent.on_show.0.send_replace(Some((account.uid, asked)));
        Ok((challenge, quizzes, Showing(&agent.on_show)))
    }

    /// The rounds that were submitted in time.
    async fn answer<Look>(
        &self,
        challenge: &Challenge,
        quizzes: Vec<Quiz>,
        capture: &mut Capture<'_>,
        look: impl Fn() -> Look,
    ) -> Result<Vec<Marks>, Error>
    where
        Look: Future<Output = Result<Vec<Device>, Error>>,
    {
        let (deadline, mut keyboards) = (self.end(), self.agent.keyboards(self.seat).await?);
        let (mut submitted, mut is_begun) = (Vec::new(), false);
        for (round, quiz) in challenge.rounds().iter().zip(quizzes) {
            let mut marks = Marks::new(round.format, quiz.pictures.len());
            capture.show_quiz(Some(quiz));
            loop {
                match capture.gesture(&mut keyboards, deadline, &look).await? {
                    None => return Ok(submitted),
                    Some(Gesture::Submit) if marks.is_complete() => break,
                    Some(Gesture::Submit) => {}
                    Some(Gesture::Undo) => marks.undo(),
                    Some(Gesture::Toggle(choice)) => marks.toggle(choice),
                }
                // On disk before the mark is seen, so that no crash lets this challenge be answered again.
                if !is_begun && !marks.marked().is_empty() {
                    capture.keeping_input(self.amend(Asked::withdraw)).await?;
                    self.agent
                        .store
                        .drop_pictures(self.account, challenge.rounds().iter().flat_map(Round::pictures));
                    is_begun = true;
                }
                capture.show_marks(marks.marked(), marks.is_complete());
            }
            submitted.push(marks);
        }
        Ok(submitted)
    }

    async fn amend(&self, change: fn(&mut Asked)) -> Result<(), Error> {
        let Self { agent, account, .. } = *self;
        let _one_writer = agent.store.writer().await;
        // Recall may have been removed meanwhile, and must then leave nothing behind.
        agent.enrolled_pool(account)?;
        let mut asked = agent.store.asked(account)?;
        change(&mut asked);
        Ok(agent.store.save_asked(account, &asked).await?)
    }

    fn end(&self) -> Instant {
        let longest = Instant::now() + LONGEST;
        self.deadline.map_or(longest, |deadline| longest.min(deadline - CLOSING))
    }
}
