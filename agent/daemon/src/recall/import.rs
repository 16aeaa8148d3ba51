//! `tacit recall import` and `record`. The caller has decoded the footage; only pixels and times arrive here.

use std::{io, os::fd::OwnedFd};

use ring::digest::{SHA256, digest};
use tacit_factors::recall::{
    Look, Picture, Scene,
    challenge::{Album, Merged, PictureId, Pool},
};
use tacit_protocol::{Error, read_sealed};

use super::{calendar, plural};
use crate::{
    accounts::Account,
    agent::{Agent, in_background},
    call::Call,
    polkit::Action,
};

/// A full album, with room for each scene's times.
const MOST_BYTES: usize = Album::MOST_PICTURES * Picture::BYTES + Album::MOST_SCENES * (Look::MAX_BYTES + 64);

type Sent = Vec<Scene<(PictureId, Picture)>>;

impl Agent {
    /// Whoever supplies footage knows the answers. It leaves the lockout alone, since root may import on a timer.
    pub async fn import_scenes(&self, call: &Call, user: &str, scenes: OwnedFd) -> Result<String, Error> {
        let account = &self.holder(user).await?;
        self.polkit.require(call, Action::on(account, call)).await?;
        // One at a time, which bounds the memory that imports take.
        let _one_writer = self.store.writer().await;
        let sent = in_background(scenes, read).await??;
        let (today, settings) = (calendar::today()?, self.config()?.recall.clone());
        let (count, kept_days) = (sent.len(), settings.oldest_kept(today)..=today);
        let sent: Sent = sent.into_iter().filter(|scene| kept_days.contains(&scene.day())).collect();
        if sent.is_empty() {
            return Err(Error::Invalid(format!(
                "No scene is from the last {} days. If the footage is that recent, check the camera's clock.",
                settings.days
            )));
        }
        let stale = count - sent.len();

        // The pool comes first, since it may be what makes the store's key.
        if self.store.pool(account)?.is_none() {
            self.store.save_pool(account, &Pool::default()).await?;
        }
        let (mut album, mut asked) = (self.store.album(account)?, self.store.asked(account)?);
        let (mut new, mut known, mut pictures) = (0, 0, Vec::new());
        for scene in sent {
            let scene = scene.map_picture(|(id, picture)| {
                pictures.push((id, picture));
                Some(id)
            });
            let had_picture = scene.picture.is_some();
            if album.merge(scene, &mut asked) == Merged::New {
                new += 1;
            } else {
                known += 1;
                pictures.truncate(pictures.len() - usize::from(had_picture));
            }
        }
        for (id, picture) in &pictures {
            self.store.save_picture(account, *id, picture).await?;
        }
        self.shelve(account, album, asked).await?;
        self.store.mark_enrolled(account);
        self.store.confirm_holder(account);
        call.note(format!("{}.", plural(new, "new scene")));

        let known = (known > 0).then(|| format!(" {known} had been imported before."));
        let stale = (stale > 0).then(|| format!(" {stale} lay outside the last {} days.", settings.days));
        let notes: String = [known, stale].into_iter().flatten().collect();
        Ok(format!("Stored {}.{notes} {}", plural(new, "new scene"), self.challenges_left(account)))
    }

    pub(super) fn challenges_left(&self, account: &Account) -> String {
        format!("Recall has {}.", self.recall_report(account, None).unwrap_or_default())
    }
}

fn read(scenes: OwnedFd) -> Result<Sent, Error> {
    let invalid = |cause: &str| Error::Invalid(format!("The scenes cannot be read: {cause}."));
    let too_many = || {
        invalid(&format!("the limit is {} scenes, and {} pictures", Album::MOST_SCENES, Album::MOST_PICTURES))
    };
    let bytes = read_sealed(scenes, MOST_BYTES).map_err(|error| match error.kind() {
        io::ErrorKind::FileTooLarge => too_many(),
        _ => invalid(&error.to_string()),
    })?;
    let scenes: Vec<Scene> = postcard::from_bytes(&bytes)
        .map_err(|_| invalid("they are damaged, or from another version of tacit"))?;
    let pictures = scenes.iter().filter(|scene| scene.picture.is_some()).count();
    if scenes.len() > Album::MOST_SCENES || pictures > Album::MOST_PICTURES {
        return Err(too_many());
    }
    let identify = |picture: Picture| {
        let id = digest(&SHA256, picture.rgb()).as_ref().first_chunk().copied().map(u64::from_le_bytes)?;
        Some((PictureId(id), picture))
    };
    Ok(scenes.into_iter().map(|scene| scene.map_picture(identify)).collect())
}
