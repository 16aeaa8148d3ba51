use zeroize::Zeroizing;

use super::{
    Fault, Layout, Matcher, Take, activity::Activity, clean::Clean, contact, frames::Frames, paper, synergy,
};

/// A take from working electrodes, as one matcher sees it. It is a secret.
pub struct Analysis {
    pub(super) layout: Layout,
    pub(super) matcher: Matcher,
    pub(super) activity: Activity,
    pub(super) features: Zeroizing<Vec<f32>>,
    pub(super) course: synergy::Course,
}

impl Analysis {
    pub fn of(take: &Take, matcher: Matcher) -> Result<Self, Fault> {
        let Take { signal, stroke } = take;
        let clean = Clean::of(signal)?;
        let mut frames = Frames::of(&clean);
        frames.note_quiet(stroke.as_ref().map_or(0, |stroke| stroke.start), clean.channels);
        let activity = Activity::of(&frames, clean.channels, stroke.as_ref())?;
        let span =
            stroke.as_ref().map_or(0..signal.samples(), |span| span.start..span.end.min(signal.samples()));
        let levels = contact::measure(signal, &span, &clean, &frames, activity.is_steady);
        contact::check(&levels, activity.is_steady)?;
        let features = match matcher {
            Matcher::Synergy => synergy::features(&clean, &frames),
            Matcher::PaperOcsvm | Matcher::PaperLof => paper::features(signal),
        };
        let course = synergy::Course::of(&frames, clean.channels);
        if !(activity.swing.is_finite()
            && course.swing.is_finite()
            && features.iter().all(|value| value.is_finite()))
        {
            return Err(Fault::OutOfRange);
        }
        Ok(Self { layout: signal.layout().clone(), matcher, activity, features, course })
    }

    pub fn layout(&self) -> &Layout {
        &self.layout
    }
}
