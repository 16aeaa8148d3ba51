//! The largest group of takes that agree, so that no single take of an enrolment, not even the first, decides what
//! the secret is.

pub struct Consensus<Take> {
    /// Each with its group, which takes share if they agree, directly or through others.
    takes: Vec<(Take, usize)>,
    /// The first group to have reached the largest size.
    kept_group: usize,
}

impl<Take> Default for Consensus<Take> {
    fn default() -> Self {
        Self { takes: Vec::new(), kept_group: 0 }
    }
}

impl<Take> Consensus<Take> {
    /// Merges every group that `newest` agrees with into its own. Returns whether that is now the kept one.
    pub fn join(&mut self, newest: Take, agree: impl Fn(&Take, &Take) -> bool) -> bool {
        let (kept, own) = (self.kept().count(), self.takes.len());
        let agreeing = self.takes.iter().filter(|(other, _)| agree(&newest, other));
        let merged: Vec<_> = agreeing.map(|&(_, group)| group).collect();
        for (_, group) in self.takes.iter_mut().filter(|(_, group)| merged.contains(group)) {
            *group = own;
        }
        self.takes.push((newest, own));
        if self.takes.iter().filter(|&&(_, group)| group == own).count() > kept {
            self.kept_group = own;
        }
        self.kept_group == own
    }

    /// In the order in which they came.
    pub fn kept(&self) -> impl Iterator<Item = &Take> {
        self.takes.iter().filter(|&&(_, group)| group == self.kept_group).map(|(take, _)| take)
    }
}
