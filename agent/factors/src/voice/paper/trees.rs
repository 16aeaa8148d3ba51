//! Bagged decision trees, for the owner against everybody else.

use fastrand::Rng;
use zeroize::ZeroizeOnDrop;

const TREES: usize = 50;
/// Other people's rows in each bag. Many more would leave the owner's few so little room that no try gets a vote.
const OTHERS_IN_BAG: usize = 48;

pub struct Forest(Vec<Tree>);

enum Tree {
    Leaf { is_owner: bool },
    Fork(Split, Box<[Tree; 2]>),
}

#[derive(ZeroizeOnDrop)]
struct Split {
    feature: usize,
    threshold: f32,
}

/// Features, and whether they are the owner's.
type Row<'a> = (&'a [f32], bool);

impl Forest {
    /// Each side is resampled apart, so that every bag holds some of the owner's rows. Neither is empty.
    pub fn grow(own: &[&[f32]], others: &[&[f32]], random: &mut Rng) -> Self {
        let tree = |_| {
            let mut bag = Vec::new();
            for (rows, count, is_owner) in [(own, own.len(), true), (others, OTHERS_IN_BAG, false)] {
                bag.extend((0..count).map(|_| (rows[random.u32(..rows.len() as u32) as usize], is_owner)));
            }
            Tree::grow(&mut bag, random)
        };
        Self((0..TREES).map(tree).collect())
    }

    /// The share of the trees that say it is the owner.
    pub fn votes(&self, features: &[f32]) -> f32 {
        self.0.iter().filter(|tree| tree.is_owner(features)).count() as f32 / TREES as f32
    }
}

impl Tree {
    /// Until each leaf is pure, or its rows cannot be told apart.
    fn grow(rows: &mut [Row], random: &mut Rng) -> Self {
        let owners = rows.iter().filter(|row| row.1).count();
        let Some(split) =
            (owners > 0 && owners < rows.len()).then(|| Split::best(rows, owners, random)).flatten()
        else {
            return Self::Leaf { is_owner: 2 * owners > rows.len() };
        };
        rows.sort_by_key(|row| split.side(row.0));
        let (low, high) = rows.split_at_mut(rows.partition_point(|row| split.side(row.0) == 0));
        Self::Fork(split, Box::new([Self::grow(low, random), Self::grow(high, random)]))
    }

    fn is_owner(&self, features: &[f32]) -> bool {
        match self {
            Self::Leaf { is_owner } => *is_owner,
            Self::Fork(split, sides) => sides[split.side(features)].is_owner(features),
        }
    }
}

impl Split {
    /// The one that leaves the least Gini impurity. With so few of the owner's rows ties are common, and chance
    /// settles them.
    fn best(rows: &mut [Row], owners: usize, random: &mut Rng) -> Option<Self> {
        let impurity = |owners: usize, count: usize| (owners * (count - owners)) as f32 / count as f32;
        let (mut best, mut least) = (None, f32::INFINITY);
        let mut features: Vec<_> = (0..rows[0].0.len()).collect();
        random.shuffle(&mut features);
        for feature in features {
            rows.sort_by(|one, other| one.0[feature].total_cmp(&other.0[feature]));
            let mut owners_below = 0;
            for (pair, below) in rows.windows(2).zip(1..) {
                owners_below += usize::from(pair[0].1);
                let left =
                    impurity(owners_below, below) + impurity(owners - owners_below, rows.len() - below);
                let threshold = pair[0].0[feature].midpoint(pair[1].0[feature]);
                if left < least && threshold < pair[1].0[feature] {
                    (best, least) = (Some(Self { feature, threshold }), left);
                }
            }
        }
        best
    }

    fn side(&self, features: &[f32]) -> usize {
        usize::from(features[self.feature] > self.threshold)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_forest_votes_for_the_owner_s_region_alone() {
        let mut random = Rng::with_seed(1);
        let others: Vec<_> = (0..300).map(|_| [random.f32(), random.f32()]).collect();
        let own = [[0.48, 0.8], [0.52, 0.82], [0.5, 0.78], [0.49, 0.79], [0.51, 0.81]];
        let others: Vec<_> = others.iter().map(|row| &row[..]).collect();
        let forest = Forest::grow(&own.each_ref().map(|row| &row[..]), &others, &mut random);
        assert!(forest.votes(&[0.5, 0.8]) > 0.9);
        assert_eq!(forest.votes(&[0.1, 0.2]), 0.0);
    }

    #[test]
    fn rows_that_cannot_be_told_apart_go_against_the_owner() {
        assert_eq!(Forest::grow(&[&[1.0]], &[&[1.0]], &mut Rng::with_seed(1)).votes(&[1.0]), 0.0);
    }
}
