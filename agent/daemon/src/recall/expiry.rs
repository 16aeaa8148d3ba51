//! Scenes go when their days are over, whether or not their owner comes back.

use std::{
    sync::Arc,
    time::{Duration, SystemTime},
};

use tacit_factors::{Factor, recall::challenge::Asked};
use tacit_protocol::Error;

use super::calendar;
use crate::{
    accounts::Account,
    agent::{Agent, sentence},
    memory,
    store::Record,
};

const HOUR: Duration = Duration::from_secs(3600);
const GLANCE: Duration = Duration::from_secs(120);

pub async fn expire_hourly(agent: Arc<Agent>) {
    agent.store.keeper.ready().await;
    loop {
        // By the store's own names, so that a deleted account's pictures go too.
        let users = agent
            .store
            .users_with(&[Record::Takes(Factor::Recall), Record::Asked])
            .unwrap_or_default()
            .into_iter();
        let accounts = users.map(|(name, uid)| Account::former(name, uid));
        for account in accounts {
            if let Err(error) = agent.expire_scenes(&account).await {
                tracing::warn!(user = ?account.name, "Old scenes may remain: {}", sentence(&error));
            }
            memory::note_use();
        }
        // By the wall clock, since a timer stands still while the machine sleeps.
        let swept = SystemTime::now();
        while swept.elapsed().is_ok_and(|since| since < HOUR - GLANCE) {
            tokio::time::sleep(GLANCE).await;
        }
    }
}

impl Agent {
    async fn expire_scenes(&self, account: &Account) -> Result<(), Error> {
        let _one_writer = self.store.writer().await;
        let (settings, today) = (self.recall_settings(), calendar::today()?);
        // A day more, for a change of zone. This is for pictures whose records do not open.
        self.store.drop_pictures_older_than(account, 24 * HOUR * (u32::from(settings.days) + 1))?;
        let (pool, before) = (self.store.pool(account)?.unwrap_or_default(), self.store.asked(account)?);
        if pool.periods().any(|period| period.day() < settings.oldest_kept(today)) {
            // Scenes that do not open cannot be told from old ones.
            self.shelve(account, self.store.album(account).unwrap_or_default(), before).await?;
            let is_empty = self.enrolled_pool(account)?.periods().next().is_none();
            // Someone who has nothing else is no longer enrolled.
            if is_empty && Factor::ALL.iter().filter(|&&factor| self.store.has(account, factor)).count() == 1
            {
                self.store.remove(account, &[Factor::Recall])?;
            }
            return Ok(());
        }
        let mut asked = before.clone();
        asked.expire(&settings, today);
        if asked == Asked::default() {
            self.store.drop_asked(account);
        } else if asked != before {
            self.store.save_asked(account, &asked).await?;
        }
        Ok(())
    }
}
