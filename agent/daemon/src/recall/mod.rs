//! Recall: importing scenes, asking about them, and letting them go.

mod ask;
mod calendar;
mod expiry;
mod import;
mod review;

pub use ask::{Asking, ONE_GO, OnShow};
pub use expiry::expire_hourly;
use tacit_factors::{
    Bits, Factor,
    recall::{
        Picture,
        challenge::{Album, Asked, Pool, Settings},
    },
};
use tacit_protocol::{Error, report};

use crate::{
    accounts::Account,
    agent::{Agent, in_background, unavailable},
};

pub const HOW_TO_IMPORT: &str = "Run: tacit recall import PATH";
/// What `status` counts challenges by, where the scenes reach it: enough for a stroke that says little.
const TYPICAL_SHORTFALL: Bits = Bits::new(3.0).unwrap();

const _: () = assert!(
    Picture::WIDTH == tacit_screen::Picture::WIDTH && Picture::HEIGHT == tacit_screen::Picture::HEIGHT
);

impl Agent {
    /// The most that a challenge could earn now, or `None` for a user without recall.
    pub fn most_from_recall(&self, account: &Account, seat: Option<&str>) -> Result<Option<Bits>, Error> {
        let Some(pool) = self.store.pool(account)? else { return Ok(None) };
        if !seat.is_some_and(|seat| self.could_take_screen(seat)) {
            return Err(unavailable(
                "Recall needs Tacit's screen, and there is no display that it may use here.",
            ));
        }
        let most = self.asked_for_telling(account)?.most(&pool, &self.config()?.recall, calendar::today()?);
        if most <= Bits::ZERO {
            return Err(unavailable(format!("Recall has too few fresh scenes. {HOW_TO_IMPORT}")));
        }
        Ok(Some(most))
    }

    /// `None` for a user without recall.
    pub fn recall_report(&self, account: &Account, problem: Option<String>) -> Option<report::Recall> {
        let counted = || {
            let (pool, asked) = (self.store.pool(account).ok()??, self.asked_for_telling(account).ok()?);
            let (settings, today) = (self.recall_settings(), calendar::today().ok()?);
            let each = asked.most(&pool, &settings, today).at_most(TYPICAL_SHORTFALL);
            let (pictures, challenges) = asked.left(&pool, &settings, today, each);
            let (challenges, bits_each) = (if each > Bits::ZERO { challenges } else { 0 }, each.get());
            let when = pool.periods().map(calendar::when);
            let footage = when.map(|when| format!("{}: {}", when.day, when.hours.to_lowercase())).collect();
            Some(report::Recall { footage, pictures, challenges, bits_each, problem: None })
        };
        self.store
            .has(account, Factor::Recall)
            .then(|| report::Recall { problem, ..counted().unwrap_or_default() })
    }

    /// Saves an album that has changed, with all that follows from it. The caller holds the store's writer.
    async fn shelve(&self, account: &Account, mut album: Album, mut asked: Asked) -> Result<(), Error> {
        let (settings, today) = (self.recall_settings(), calendar::today()?);
        asked.expire(&settings, today);
        album.tidy(settings.oldest_kept(today), &asked);
        let compare = |(album, asked): (Album, Asked)| (album.pool(&asked), album, asked);
        let (pool, album, asked) = in_background((album, asked), compare).await?;
        // In this order, a crash leaves no record of a picture that has gone, and revives none that was struck out.
        self.store.save_asked(account, &asked).await?;
        self.store.save_pool(account, &pool).await?;
        self.store.save_album(account, &album).await?;
        Ok(self.store.keep_pictures(account, album.cards().map(|card| card.id))?)
    }

    /// Scenes expire even while the configuration has an error.
    pub fn recall_settings(&self) -> Settings {
        self.config().map(|config| config.recall.clone()).unwrap_or_default()
    }

    fn enrolled_pool(&self, account: &Account) -> Result<Pool, Error> {
        let absent =
            || unavailable(format!("{} has not enrolled {}. {HOW_TO_IMPORT}", account.name, Factor::Recall));
        self.store.pool(account)?.ok_or_else(absent)
    }
}

fn plural(count: usize, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}
