/// Random bytes from the operating system, spent eight to a roll. There are enough for one draw.
pub struct Dice(std::vec::IntoIter<u64>);

impl Dice {
    pub const BYTES: usize = 256;

    pub fn new(random: &[u8; Self::BYTES]) -> Self {
        Self(Vec::from_iter(random.as_chunks().0.iter().copied().map(u64::from_le_bytes)).into_iter())
    }

    /// Uniform below `bound`, to within one part in 2^50.
    pub(super) fn roll(&mut self, bound: usize) -> usize {
        (self.0.next().expect("a draw rolls once for each picture, and once more") % bound as u64) as usize
    }

    pub(super) fn take<T>(&mut self, from: &mut Vec<T>) -> T {
        from.swap_remove(self.roll(from.len()))
    }
}
