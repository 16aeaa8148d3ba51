//! `tacit recall review`: the owner strikes out pictures.

use std::time::Duration;

use tacit_factors::recall::challenge::{Album, Asked, Card, Format, Marks};
use tacit_policy::{Profile, Rule};
use tacit_protocol::{Error, Sitting};
use tacit_screen::{Form, Purpose, Quiz, Stage, When};
use tacit_sensors::touch::Device;
use tokio::time::Instant;

use super::plural;
use crate::{
    accounts::Account,
    agent::{Agent, unavailable},
    call::Call,
    capture::{Capture, Gesture, Opening},
    logind::Session,
    sitting::action_for,
};

/// After this long without a touch, the pictures are not left on show.
const PATIENCE: Duration = Duration::from_secs(60);

struct Review<'a> {
    agent: &'a Agent,
    call: &'a Call,
    account: &'a Account,
    sitting: &'a Sitting,
    seat: &'a str,
}

impl Agent {
    pub async fn review_scenes(&self, call: &Call, sitting: &Sitting) -> Result<String, Error> {
        let account = &self.holder(&sitting.user).await?;
        let seat = &self.seat_for(sitting, account, call).await?;
        if call.may_ask_about(account) {
            self.enrolled_pool(account)?;
        }
        self.polkit.require(call, action_for(sitting, account, call)).await?;
        let struck =
            self.alone_at(seat, call, Review { agent: self, call, account, sitting, seat }.run()).await?;
        Ok(format!("Struck out {}. {}", plural(struck, "picture"), self.challenges_left(account)))
    }
}

impl Review<'_> {
    /// Each page's marks take effect when it is submitted.
    async fn run(self) -> Result<usize, Error> {
        let Self { agent, account, seat, .. } = self;
        let devices = self.devices().await?;
        let purpose = &|_: Option<&Session>| Purpose::Verify;
        if !agent.could_take_screen(seat) {
            return Err(unavailable(
                "Pictures are shown only on Tacit's screen, and there is no display that it may use.",
            ));
        }
        let mut cards = self.amend(|album, asked| asked.note_review(album.cards())).await?;
        if cards.is_empty() {
            return Err(unavailable("There are no pictures to review."));
        }
        // The order of their digests tells a watcher nothing of their times.
        cards.sort_by_key(|card| card.id);
        let opening =
            Opening { account, purpose, stage: Stage::Draw, grid: false, trail: false, tries_left: None };
        let first = self.page(&cards, 0).await?;
        let view = agent.view_of(seat, &devices, opening, Some(first)).await?;
        let mut capture =
            Capture::open(self.call, &devices, Some(view), &Rule::with(Profile::quick())).await?;
        let (mut keyboards, mut struck, look) = (agent.keyboards(seat).await?, 0, || self.devices());
        for (index, page) in cards.chunks(Quiz::MOST_PICTURES).enumerate() {
            capture.show_quiz(Some(self.page(&cards, index).await?));
            let mut marks = Marks::new(Format::Select, page.len());
            loop {
                match capture.gesture(&mut keyboards, Instant::now() + PATIENCE, look).await? {
                    None => {
                        return Err(unavailable(
                            "Nothing was touched for a minute, so the review has ended.",
                        ));
                    }
                    Some(Gesture::Submit) => break,
                    Some(Gesture::Undo) => marks.undo(),
                    Some(Gesture::Toggle(choice)) => marks.toggle(choice),
                }
                capture.show_marks(marks.marked(), true);
            }
            let marked: Vec<_> = marks.marked().iter().map(|&choice| page[usize::from(choice)]).collect();
            if !marked.is_empty() {
                capture.meanwhile(self.amend(|_, asked| asked.strike_out(&marked)), look).await??;
                struck += marked.len();
            }
        }
        _ = capture.close(Duration::ZERO, false).await;
        Ok(struck)
    }

    async fn page(&self, cards: &[Card], index: usize) -> Result<Quiz, Error> {
        let ids: Vec<_> = cards
            .iter()
            .skip(index * Quiz::MOST_PICTURES)
            .take(Quiz::MOST_PICTURES)
            .map(|card| card.id)
            .collect();
        Ok(Quiz {
            form: Form::Review,
            when: When::default(),
            pictures: self.agent.store.pictures(self.account, &ids).await?,
            marked: Vec::new(),
            complete: true,
            round: [index + 1, cards.len().div_ceil(Quiz::MOST_PICTURES)].map(|count| count as u32),
        })
    }

    /// The keyboard will do if there is none.
    async fn devices(&self) -> Result<Vec<Device>, Error> {
        self.agent.check_still_at(self.seat, self.sitting, self.account, self.call).await?;
        let usable = self.agent.devices().await?.into_iter().filter(|found| found.unusable.is_none());
        Ok(usable.map(|found| found.device).filter(|device| device.seat == self.seat).collect())
    }

    /// Returns the pictures that are left.
    async fn amend(&self, change: impl FnOnce(&Album, &mut Asked)) -> Result<Vec<Card>, Error> {
        let Self { agent, account, .. } = *self;
        let _one_writer = agent.store.writer().await;
        agent.enrolled_pool(account)?;
        let (album, mut asked) = (agent.store.album(account)?, agent.store.asked(account)?);
        change(&album, &mut asked);
        agent.shelve(account, album, asked).await?;
        Ok(agent.store.album(account)?.cards().collect())
    }
}
