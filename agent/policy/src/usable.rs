use tacit_factors::{Bits, Factor};

/// What a user has enrolled, and how much of it this machine can sense now.
#[derive(Clone, Debug, Default)]
pub struct Usable {
    pub factors: Vec<Factor>,
    /// Whether the tone that shows a voice to be live can be played.
    pub tone: bool,
    /// Of the forearm.
    pub channels: usize,
    /// The most that a challenge could earn from the scenes that are left.
    pub recall: Bits,
    /// Enrolled factors that are missing or hampered, each with a sentence on why.
    pub absent: Vec<(Factor, String)>,
}

impl Usable {
    /// With no tone, and nothing absent.
    pub fn only(factors: &[Factor]) -> Self {
        Self { factors: factors.to_vec(), ..Self::default() }
    }

    pub fn lose(&mut self, factor: Factor, why: impl ToString) {
        self.factors.retain(|&kept| kept != factor);
        self.absent.push((factor, why.to_string()));
    }

    /// Makes all that concerns `factor` as it is in `earlier`.
    pub fn restore(&mut self, factor: Factor, earlier: &Self) {
        self.factors.retain(|&kept| kept != factor);
        self.factors.extend(earlier.factors.iter().filter(|&&had| had == factor));
        self.absent.retain(|(of, _)| *of != factor);
        self.absent.extend(earlier.absent.iter().filter(|(of, _)| *of == factor).cloned());
        self.tone = if factor == Factor::Voice { earlier.tone } else { self.tone };
    }

    /// A voice may still count, where an administrator has allowed that.
    pub fn lose_tone(&mut self, why: impl ToString) {
        self.tone = false;
        self.absent.push((Factor::Voice, why.to_string()));
    }
}
