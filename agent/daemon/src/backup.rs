//! The agent's part of `tacit export` and `tacit import`. The caller does the encryption.

use std::{fs::File, io, os::fd::OwnedFd};

use tacit_factors::{Factor, emg, pattern, voice};
use tacit_policy::Ledger;
use tacit_protocol::{Error, MAX_BUNDLE_BYTES, read_sealed, sealed};

use crate::{
    agent::{Agent, in_background, now, unavailable},
    call::Call,
    holders::Tenure,
    store::Bundle,
};

impl Agent {
    /// For root alone, since a password may replace a pattern but must not reveal it.
    pub async fn export(&self, call: &Call, user: &str) -> Result<File, Error> {
        call.require_root("export")?;
        let account = self.holder(user).await?;
        let _one_writer = self.store.writer().await;
        let bundle = self.store.bundle(&account)?;
        if !Bundle::FACTORS.into_iter().any(|factor| bundle.has(factor)) {
            return Err(unavailable(format!("{} has no pattern, forearm or voice enrolled.", account.name)));
        }
        let write =
            |bundle| sealed(|file| postcard::to_io(&bundle, file).map(drop).map_err(io::Error::other));
        in_background(bundle, write).await?.map_err(unavailable)
    }

    pub async fn import(
        &self,
        call: &Call,
        user: &str,
        bundle: OwnedFd,
        replace: bool,
    ) -> Result<String, Error> {
        call.require_root("import")?;
        let account = self.account(user).await?;
        let _one_writer = self.store.writer().await;
        let bundle = in_background(bundle, read).await.ok().flatten();
        let bundle =
            bundle.ok_or_else(|| Error::Invalid(format!("{user}'s part of the export is damaged.")))?;
        let is_enrolled = Bundle::FACTORS.into_iter().any(|factor| self.store.has(&account, factor));
        if is_enrolled && !replace {
            return Err(Error::Invalid(format!(
                "{user} is already enrolled. To replace that, give --replace."
            )));
        }
        if !bundle.has(Factor::Pattern) && self.store.has(&account, Factor::Pattern) {
            return Err(Error::Invalid(format!("The export has no pattern to put in place of {user}'s.")));
        }
        let was_enrolled =
            Vec::from_iter(Factor::ALL.iter().filter(|&&factor| self.store.has(&account, factor)));
        // Scenes that may be another account's must not join the new enrolment.
        let mut kept = String::new();
        if self.tenure(&account)? != Tenure::Theirs {
            kept = self.store.remove(&account, &[Factor::Recall])?;
        }
        kept += &self.store.save_bundle(&account, &bundle).await?;
        self.last_forearm.forget();
        self.store.confirm_holder(&account);
        self.store.set_passed(&account, false);
        self.store.write_ledger_durably(&account, Ledger::armed(now())).await?;
        self.store.mark_enrolled(&account);
        for gone in was_enrolled.into_iter().filter(|&&factor| !self.store.has(&account, factor)) {
            kept += &format!(" The {gone} that was enrolled here is removed.");
        }
        let factors = Bundle::FACTORS.into_iter().filter(|&factor| bundle.has(factor));
        let names = Vec::from_iter(factors.map(|factor| factor.name()));
        Ok(format!("Imported {}'s {}.{kept}", account.name, names.join(" and ")))
    }
}

/// `None` unless every factor in it gives a template, so that nothing sound is replaced by what cannot be used.
fn read(bundle: OwnedFd) -> Option<Bundle> {
    let bundle: Bundle = postcard::from_bytes(&read_sealed(bundle, MAX_BUNDLE_BYTES).ok()?).ok()?;
    for takes in bundle.patterns.iter().flat_map(|patterns| &patterns.devices) {
        pattern::Template::derive(
            &[&takes.on_grid[..], &takes.gridless].concat(),
            pattern::Matcher::default(),
        )
        .ok()?;
    }
    for (_, takes) in bundle.forearm.iter().flat_map(|forearm| forearm.groups()) {
        emg::Template::derive(takes, emg::Matcher::default()).ok()?;
    }
    for syllable in bundle.voice.iter().flat_map(|voice| &voice.syllables) {
        syllable.template(voice::Matcher::default()).ok()?;
    }
    Bundle::FACTORS.into_iter().any(|factor| bundle.has(factor)).then_some(bundle)
}
