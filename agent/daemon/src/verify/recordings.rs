//! Verifying root's files in place of the sensors.

use tacit_factors::{Bits, Factor, emg::Take};
use tacit_protocol::{Answer, Error, Outcome, Sitting};

use super::Verification;
use crate::{agent::unavailable, sitting::Sent, voice::weigh_recording};

/// What a forearm or a voice must earn when it is verified by itself. Someone else does so once in four tries
/// at the very most, and the accuracy figures are given at this level.
const ALONE: Bits = Bits::new(2.0).unwrap();

impl Verification<'_> {
    /// Each stroke is a try, with the forearm and the voice of the same number.
    pub(super) async fn of_recordings(&mut self, sitting: &Sitting, sent: Sent) -> Result<Answer, Error> {
        let (attempt, Sent { strokes, signals, sounds }) = (self.attempt, &sent);
        let (agent, kit) = (attempt.agent, &attempt.kit);
        if let Some(factor) = sent.factors().into_iter().find(|factor| !kit.usable.factors.contains(factor)) {
            let why = kit.usable.absent.iter().find(|(absent, _)| *absent == factor);
            return Err(unavailable(
                why.map_or(format!("Run: tacit enroll {factor}"), |(_, why)| why.clone()),
            ));
        }
        if strokes.is_empty() {
            return self.of_each_alone(sent).await;
        }
        if [signals.len(), sounds.len()].iter().any(|count| ![0, strokes.len()].contains(count)) {
            return Err(Error::Invalid(
                "Give as many recordings of each other factor as strokes.".to_owned(),
            ));
        }
        let plan = attempt.plan(&kit.usable)?;
        let device_id = &attempt.patterns.only(sitting.device.as_deref())?.device_id;
        for (index, stroke) in strokes.iter().enumerate() {
            self.check_armed()?;
            let take = signals.get(index).map(|signal| Take { signal: signal.clone(), stroke: None });
            let take = take.as_ref().zip(kit.forearm.as_ref()).filter(|_| plan.uses(Factor::Emg));
            let take = take.map(|(take, forearm)| {
                (take, agent.know_forearm(forearm, &kit.edition, take.signal.layout().clone()))
            });
            let mut tried =
                attempt.judge(&plan, device_id, &stroke.clone().into(), take, self.practice).await?;
            if let Some((voice, sound)) = kit.voice.as_ref().zip(sounds.get(index))
                && tried.tally.next() == Some(Factor::Voice)
            {
                match weigh_recording(agent, voice, sound).await? {
                    Ok(bits) => tried.tally.add_voice(bits, None),
                    Err(flaw) => tried.advice.push(flaw),
                }
            }
            let (_, remark) = self.settle(tried)?;
            self.call.say(remark).await;
        }
        Ok(self.summary())
    }

    /// It costs no try, since without a stroke it is none.
    async fn of_each_alone(&mut self, Sent { signals, sounds, .. }: Sent) -> Result<Answer, Error> {
        let (agent, kit) = (self.attempt.agent, &self.attempt.kit);
        let mut results = Vec::new();
        for (forearm, signal) in kit.forearm.iter().cycle().zip(signals) {
            let known = agent
                .know_forearm(forearm, &kit.edition, signal.layout().clone())
                .await
                .map_err(unavailable)?;
            let evidence =
                known.template.evidence(&Take { signal, stroke: None }).map_err(|fault| fault.to_string());
            results.push(
                evidence.and_then(|said| said.doubt.map_or(Ok(said.bits), |doubt| Err(doubt.to_string()))),
            );
        }
        for (voice, sound) in kit.voice.iter().cycle().zip(&sounds) {
            results.push(weigh_recording(agent, voice, sound).await?);
        }
        for result in &results {
            match result {
                Ok(bits) if *bits >= ALONE => self.call.say("Recognised.").await,
                Ok(_) => self.call.say("Not recognised.").await,
                Err(why) => self.call.say(format!("Not recognised. {why}")).await,
            }
        }
        let passed = results.iter().flatten().filter(|&&bits| bits >= ALONE).count();
        Ok(Answer {
            outcome: if passed == results.len() { Outcome::Verified } else { Outcome::Refused },
            message: format!("{passed} of {} reached {ALONE} by themselves.", results.len()),
        })
    }
}
