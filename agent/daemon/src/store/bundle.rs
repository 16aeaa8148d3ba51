//! One user's enrolment, unsealed, as an export carries it.

use serde::{Deserialize, Serialize};
use tacit_factors::{
    Factor,
    emg::{Layout, Take},
    pattern::Stroke,
};
use tacit_screen::Greeting;

use super::{Forearm, Learnt, Patterns, Record, Store, StoreError, StrokeKind, Voice};
use crate::accounts::Account;

/// Recall is left out: its scenes last for days, and an old copy would bring back pictures that have been shown.
/// The layout of this type is part of the export's format.
#[derive(Serialize, Deserialize)]
pub struct Bundle {
    pub patterns: Option<Patterns>,
    pub forearm: Option<Forearm>,
    pub voice: Option<Voice>,
    greeting: Option<Greeting>,
    learnt_strokes: Learnt<StrokeKind, Stroke>,
    learnt_forearms: Learnt<Layout, Take>,
}

impl Bundle {
    pub const FACTORS: [Factor; 3] = [Factor::Pattern, Factor::Emg, Factor::Voice];

    pub fn has(&self, factor: Factor) -> bool {
        match factor {
            Factor::Pattern => self.patterns.is_some(),
            Factor::Emg => self.forearm.is_some(),
            Factor::Voice => self.voice.is_some(),
            Factor::Recall => false,
        }
    }
}

impl Store {
    pub fn bundle(&self, account: &Account) -> Result<Bundle, StoreError> {
        Ok(Bundle {
            patterns: self.patterns(account)?,
            forearm: self.forearm(account)?,
            voice: self.voice(account)?,
            greeting: self.greeting(account)?,
            learnt_strokes: self.learnt(account, Factor::Pattern),
            learnt_forearms: self.learnt(account, Factor::Emg),
        })
    }

    /// Each factor is written over the old one, so at no moment is the user without a pattern. Returns sentences on
    /// any old files that did not open.
    pub async fn save_bundle(&self, account: &Account, bundle: &Bundle) -> Result<String, StoreError> {
        let mut kept = String::new();
        for record in Bundle::FACTORS.map(Record::Takes).into_iter().chain([Record::Greeting, Record::Ledger])
        {
            kept.extend(self.set_aside_if_damaged(account, record)?);
        }
        if let Some(patterns) = &bundle.patterns {
            self.save_patterns(account, patterns).await?;
            self.write_learnt(account, Factor::Pattern, &bundle.learnt_strokes)?;
        }
        if let Some(forearm) = &bundle.forearm {
            self.save_forearm(account, forearm).await?;
            self.write_learnt(account, Factor::Emg, &bundle.learnt_forearms)?;
        }
        if let Some(voice) = &bundle.voice {
            self.save_voice(account, voice).await?;
        }
        self.save_greeting(account, &bundle.greeting).await?;
        let outdated = Vec::from_iter(Bundle::FACTORS.into_iter().filter(|&factor| !bundle.has(factor)));
        Ok(kept + &self.remove(account, &outdated)?)
    }
}
