//! What each factor that learns must say of its takes.

use std::sync::Arc;

use serde::{Serialize, de::DeserializeOwned};
use tacit_factors::{
    Bits, Factor,
    emg::{self, Layout},
    pattern::{self, Stroke},
};
use tacit_policy::Config;

use crate::store::{Forearm, StrokeKind};

/// One take of a try, with the enrolment that it was compared with.
pub trait Specimen: Send + Sync + 'static {
    const FACTOR: Factor;
    /// Only takes of one kind are compared.
    type Kind: PartialEq + Serialize + DeserializeOwned + Send;
    type Take: Clone + Serialize + DeserializeOwned + Send;

    fn kind(&self) -> Self::Kind;

    fn take(&self) -> &Self::Take;

    fn enrolment(&self) -> &[Self::Take];

    /// What the take earns against a template of `takes`.
    fn weigh(&self, takes: &[Self::Take], config: &Config) -> Option<Bits>;
}

pub struct OfPattern {
    pub kind: StrokeKind,
    pub stroke: Stroke,
    pub enrolment: Vec<Stroke>,
}

pub struct OfForearm {
    pub take: emg::Take,
    pub enrolment: Arc<Forearm>,
}

impl Specimen for OfPattern {
    const FACTOR: Factor = Factor::Pattern;
    type Kind = StrokeKind;
    type Take = Stroke;

    fn kind(&self) -> StrokeKind {
        self.kind.clone()
    }

    fn take(&self) -> &Stroke {
        &self.stroke
    }

    fn enrolment(&self) -> &[Stroke] {
        &self.enrolment
    }

    fn weigh(&self, takes: &[Stroke], Config { pattern: settings, .. }: &Config) -> Option<Bits> {
        let template = pattern::Template::derive(takes, settings.matcher).ok()?;
        template.with_calibration(settings.calibration()).evidence(&self.stroke)
    }
}

impl Specimen for OfForearm {
    const FACTOR: Factor = Factor::Emg;
    type Kind = Layout;
    type Take = emg::Take;

    fn kind(&self) -> Layout {
        self.take.signal.layout().clone()
    }

    fn take(&self) -> &emg::Take {
        &self.take
    }

    fn enrolment(&self) -> &[emg::Take] {
        self.enrolment.with(self.take.signal.layout())
    }

    fn weigh(&self, takes: &[emg::Take], Config { emg: settings, .. }: &Config) -> Option<Bits> {
        let template = emg::Template::derive(takes, settings.matcher).ok()?;
        let calibration = settings.calibration(template.layout().channels.len());
        Some(template.with_calibration(calibration).evidence(&self.take).ok()?.bits)
    }
}
