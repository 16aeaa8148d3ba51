//! An enrolment that learns, as the agent keeps one.

use std::rc::Rc;

use tacit_factors::{
    Bits, Calibration, Factor,
    learning::{self, Support},
};

use crate::measure::method::Method;

pub struct Learner<'a, M: Method> {
    factor: Factor,
    method: &'a M,
    enrolled: &'a [&'a M::Features],
    pub learnt: Vec<&'a M::Features>,
    /// From the enrolment's takes alone.
    first: Rc<M::Template>,
    blends: Option<Rc<[M::Template; 2]>>,
}

impl<M: Method> Clone for Learner<'_, M> {
    fn clone(&self) -> Self {
        Self { learnt: self.learnt.clone(), first: self.first.clone(), blends: self.blends.clone(), ..*self }
    }
}

impl<'a, M: Method> Learner<'a, M> {
    /// `None` if the enrolment is unusable.
    pub fn new(factor: Factor, method: &'a M, enrolled: &'a [&'a M::Features]) -> Option<Self> {
        let first = Rc::new(method.enrol(enrolled).ok()?);
        Some(Self { factor, method, enrolled, learnt: Vec::new(), first, blends: None })
    }

    /// The same enrolment, had it learnt just these takes.
    pub fn having(&self, learnt: Vec<&'a M::Features>) -> Self {
        let derive = |takes: Vec<&&_>| self.method.enrol(&Vec::from_iter(takes.into_iter().copied())).ok();
        let blends = learning::blends(self.factor, self.enrolled, &learnt)
            .and_then(|[one, other]| Some(Rc::new([derive(one)?, derive(other)?])));
        Self { learnt, first: self.first.clone(), blends, ..*self }
    }

    pub fn evidence(&self, take: Option<&M::Features>, calibration: &Calibration) -> Option<Bits> {
        Some(self.weigh(take?, calibration)?.own)
    }

    /// Puts the take of a granted attempt to the rule. Returns whether it was learnt.
    pub fn offer(&mut self, take: Option<&'a M::Features>, calibration: &Calibration, others: Bits) -> bool {
        let is_lesson = |Weighed { own, enrolled, is_doubted }| {
            !is_doubted && learning::is_lesson(self.factor, Support { own, enrolled, others })
        };
        let Some(take) = take.filter(|take| self.weigh(take, calibration).is_some_and(is_lesson)) else {
            return false;
        };
        *self = self.having([&self.learnt[..], &[take]].concat());
        true
    }

    fn weigh(&self, take: &M::Features, calibration: &Calibration) -> Option<Weighed> {
        let scores = self.method.scores(&self.first, take)?;
        let (enrolled, is_doubted) = (scores.evidence(calibration)?, scores.ceiling.is_some());
        let bits = |template| self.method.scores(template, take)?.evidence(calibration);
        let blends = self.blends.as_deref().filter(|_| !is_doubted);
        let blended = blends.and_then(|[one, other]| Some([bits(one)?, bits(other)?]));
        Some(Weighed { own: learning::evidence(enrolled, blended), enrolled, is_doubted })
    }
}

struct Weighed {
    own: Bits,
    enrolled: Bits,
    is_doubted: bool,
}
