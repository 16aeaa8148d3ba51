//! Finding out, at enrolment, whether this machine can carry the inaudible tone.

use tacit_factors::liveness::Band;
use tacit_protocol::Error;
use tacit_sensors::audio::{Audio, Cause, Fault};

use super::Enrolling;
use crate::{
    agent::{in_background, unavailable},
    store::{Tone, Voice},
};

impl Enrolling<'_> {
    /// Only once the user has agreed. What they can mend in a moment, such as headphones, is an error.
    pub(super) async fn measure_tone(&self, audio: &Audio) -> Result<Tone, Error> {
        let unfit = |fault: &Fault| match fault.cause {
            Cause::NoSpeaker | Cause::Unprotected | Cause::Unsupported => Ok(Tone::Unfit(fault.to_string())),
            _ => Err(unavailable(fault)),
        };
        if let Err(fault) = audio.tone() {
            return unfit(fault);
        }
        self.agent.tone_pause.wait().await;
        self.call.say("Measuring the inaudible tone. Keep still and quiet for two seconds.").await;
        let sounding = self.agent.tone_pause.sound();
        let probe = audio.probe().await;
        drop(sounding);
        match probe {
            Ok(sound) => in_background(sound, |sound| Band::from_probe(&sound))
                .await
                .map(|band| band.map_or_else(|why| Tone::Unfit(why.to_string()), Tone::Works)),
            Err(fault) => unfit(&fault),
        }
    }

    /// It needs no takes, and so no microphone.
    pub(super) async fn withdraw_tone(&self) -> Result<String, Error> {
        let Self { agent, account, .. } = *self;
        let stored = || {
            let voice = agent.store.voice(account)?;
            voice.ok_or_else(|| Error::Invalid(format!("{} has not enrolled a voice.", account.name)))
        };
        self.authorise(stored).await?;
        let save = async {
            Ok(agent.store.save_voice(account, &Voice { tone: Tone::Declined, ..stored()? }).await?)
        };
        self.store(false, save).await?;
        Ok(format!("The tone will not play again. {}", self.explain(&Tone::Declined)?))
    }

    /// What the tone means for this user, in a sentence or two.
    pub(super) fn explain(&self, tone: &Tone) -> Result<String, Error> {
        let allowed = self.agent.config()?.voice.without_liveness;
        let carried = tone.band().map(|band| format!("This machine carries the tone, {band}."));
        let consequence = tone.lack().map(|lack| match allowed.get() {
            0.0 => format!(
                "{lack}\nUntil then it does not count, unless an administrator sets bits_without_liveness."
            ),
            _ => format!("{lack}\nUntil then it counts for up to {allowed}, and so does a recording of it."),
        });
        Ok(carried.into_iter().chain(consequence).collect::<Vec<_>>().join(" "))
    }
}
