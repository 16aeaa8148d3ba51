//! The forearm in an attempt: whether it can be sensed, and what a take of it says.

mod recorder;

use std::sync::Arc;

use futures_util::{
    FutureExt,
    future::{BoxFuture, Shared},
};
pub use recorder::{Lost, Recorder};
use tacit_factors::{
    Bits, Factor,
    emg::{self, Fingerprint, Layout, Take, Template},
};
use tacit_protocol::Error;
use tacit_sensors::cyton::{Fault, Gain, Settings};
use tokio::sync::watch;

use crate::{
    accounts::Account,
    agent::{Agent, in_background, sentence, unavailable},
    attempt::Tried,
    learn::{Candidate, OfForearm},
    store::{Edition, Forearm, Record, Stamp},
};

const REPLAYED: &str =
    "The Cyton sent a recording that Tacit has had before. Someone may be using its radio channel.";

/// What a forearm's stored takes say, and what would show one of them being sent again.
pub struct Known {
    pub template: Template,
    stored: Vec<Fingerprint>,
    enrolment: Arc<Forearm>,
}

/// Every try of an attempt awaits the same one. The error is a sentence.
pub type Knowing = Shared<BoxFuture<'static, Result<Arc<Known>, String>>>;

/// Most machines have one forearm, and deriving its template is a third of an attempt's work. An edition names a
/// file by its inode, so it is never another user's.
#[derive(Default)]
pub struct LastForearm {
    known: watch::Sender<Option<((Edition, Layout), Knowing)>>,
    takes: watch::Sender<Option<(Stamp, Arc<Forearm>)>>,
}

/// Likewise, by the stamp of the file that they came from.
#[derive(Default)]
pub struct LastPrints(watch::Sender<Option<(Stamp, Arc<[Fingerprint]>)>>);

impl Agent {
    /// The configured board, if it is at `seat` and its dongle is there. Nothing is opened.
    pub fn cyton_at(&self, seat: &str) -> Result<(Settings, Layout), Error> {
        let emg = &self.config()?.emg;
        let path = emg.port.clone().filter(|_| emg.seat == seat).ok_or_else(|| {
            unavailable("No Cyton is set up at this seat. Name its port under [emg] in the configuration.")
        })?;
        let settings =
            Settings { path, channels: emg.channels.clone(), gain: Gain::new(emg.gain).unwrap_or_default() };
        let layout = settings.layout().map_err(unavailable)?;
        if settings.is_plugged_in() { Ok((settings, layout)) } else { Err(unavailable(Fault::Unplugged)) }
    }

    /// Every prompt needs it, and it is the largest file to decode.
    pub fn stored_forearm(&self, account: &Account) -> Result<Option<Arc<Forearm>>, Error> {
        let stamp = self.store.stamp(account, Record::Takes(Factor::Emg));
        if let Some((_, forearm)) =
            self.last_forearm.takes.borrow().as_ref().filter(|(last, _)| stamp.is_some() && *last == stamp)
        {
            return Ok(Some(forearm.clone()));
        }
        let forearm = self.store.forearm(account)?.map(Arc::new);
        Ok(forearm
            .inspect(|forearm| _ = self.last_forearm.takes.send_replace(Some((stamp, forearm.clone())))))
    }

    /// The board at `seat`, if `forearm` was enrolled with its channels.
    pub fn cyton_for(&self, forearm: &Forearm, seat: &str) -> Result<Settings, Error> {
        let (settings, layout) = self.cyton_at(seat)?;
        forearm_takes(forearm, &layout).map(|_| settings)
    }

    /// Adds what `take` says.
    pub fn weigh_forearm(
        &self,
        account: &Account,
        Known { template, stored, enrolment }: &Known,
        take: &Take,
        Tried { tally, advice, findings, candidates }: &mut Tried,
    ) {
        let evidence = match template.evidence(take) {
            Ok(evidence) => evidence,
            Err(emg::Fault::OutOfRange) => return tally.spoil(),
            Err(fault) => return advice.push(fault.to_string()),
        };
        let (fingerprint, mut recent) = (Fingerprint::of(take), self.store.recent(account));
        if fingerprint.is_replay(stored, &recent.0)
            || fingerprint.is_replay(&self.learnt_prints(account), &[])
        {
            tracing::warn!(user = ?account.name, "{REPLAYED}");
            tally.add_forearm(Bits::FLOOR);
            return findings.push(REPLAYED.to_owned());
        }
        // Even one that earns nothing now, since what is learnt later may make it worth replaying.
        recent.note(fingerprint);
        if let Err(error) = self.store.write_recent(account, &recent) {
            tally.add_forearm(evidence.bits.at_most(Bits::ZERO));
            return findings
                .push(format!("The forearm earns nothing while a repeat of it could not be known. {error}"));
        }
        let specimen = || OfForearm { take: take.clone(), enrolment: enrolment.clone() };
        candidates.forearm = evidence.doubt.is_none().then(|| Candidate::new(specimen(), evidence.bits));
        tally.add_forearm(evidence.bits);
        findings.extend(evidence.doubt.map(|doubt| doubt.to_string()));
    }

    /// Of the forearm's learnt takes. A lesson asks for them too, so that the next attempt finds them ready.
    pub fn learnt_prints(&self, account: &Account) -> Arc<[Fingerprint]> {
        let stamp = self.store.stamp(account, Record::Learnt(Factor::Emg));
        if let Some((_, prints)) = self.last_prints.0.borrow().as_ref().filter(|(last, _)| *last == stamp) {
            return prints.clone();
        }
        let prints: Arc<[_]> =
            self.store.learnt::<Layout, Take>(account, Factor::Emg).takes().map(Fingerprint::of).collect();
        self.last_prints.0.send_replace(Some((stamp, prints.clone())));
        prints
    }

    /// For takes of `layout`. It is worked out on another thread, while the person draws.
    pub fn know_forearm(&self, forearm: &Arc<Forearm>, edition: &Edition, layout: Layout) -> Knowing {
        let source = (edition.clone(), layout.clone());
        if let Some((_, knowing)) =
            self.last_forearm.known.borrow().as_ref().filter(|(last, _)| *last == source)
        {
            return knowing.clone();
        }
        let settings = self.config().map(|config| config.emg.clone()).unwrap_or_default();
        let known = in_background(forearm.clone(), move |forearm| {
            let takes = forearm_takes(&forearm, &layout)?;
            let template = Template::derive(takes, settings.matcher).map_err(|error| {
                unavailable(format!(
                    "The forearm's enrolment cannot be used: {error}. Run: tacit enroll emg --replace"
                ))
            })?;
            let template = template.with_calibration(settings.calibration(layout.channels.len()));
            Ok(Arc::new(Known {
                template,
                stored: takes.iter().map(Fingerprint::of).collect(),
                enrolment: forearm.clone(),
            }))
        });
        let knowing = known.map(|known| known.flatten().map_err(|error| sentence(&error))).boxed().shared();
        self.last_forearm.known.send_replace(Some((source, knowing.clone())));
        knowing
    }
}

impl LastForearm {
    pub fn forget(&self) {
        self.known.send_replace(None);
        self.takes.send_replace(None);
    }
}

fn forearm_takes<'a>(forearm: &'a Forearm, layout: &Layout) -> Result<&'a [Take], Error> {
    Some(forearm.with(layout)).filter(|takes| !takes.is_empty()).ok_or_else(|| {
        let enrolled: Vec<_> = forearm.groups().map(|(layout, _)| layout.to_string()).collect();
        unavailable(format!(
            "Your forearm is enrolled with {}, not with {layout}. Run: tacit enroll emg",
            enrolled.join(" and with ")
        ))
    })
}
