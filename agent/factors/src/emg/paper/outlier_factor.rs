//! Breunig's local outlier factor. Every distance comes in squared.

/// Half of a full enrolment.
const NEIGHBOURS: usize = 5;
/// Keeps the density of identical takes finite.
const LEAST_REACH: f64 = 1e-10;

pub(super) struct OutlierFactor {
    neighbours: usize,
    /// For each take, the distance to the farthest of its neighbours.
    radii: Vec<f64>,
    densities: Vec<f64>,
}

impl OutlierFactor {
    pub fn fit(among: &[Vec<f64>]) -> Self {
        let neighbours = NEIGHBOURS.min(among.len() - 1);
        let nearest = among.iter().enumerate().map(|(own, squares)| nearest(squares, neighbours, Some(own)));
        let nearest: Vec<_> = nearest.collect();
        let radii: Vec<_> = nearest.iter().map(|nearest| nearest[neighbours - 1].1).collect();
        Self {
            neighbours,
            densities: nearest.iter().map(|nearest| density(nearest, &radii)).collect(),
            radii,
        }
    }

    /// About 1 among the takes, and more outside them.
    pub fn factor(&self, squares: &[f64]) -> f64 {
        let nearest = nearest(squares, self.neighbours, None);
        let theirs =
            nearest.iter().map(|&(take, _)| self.densities[take]).sum::<f64>() / nearest.len() as f64;
        theirs / density(&nearest, &self.radii)
    }
}

/// Takes and their distances, nearest first.
fn nearest(squares: &[f64], count: usize, except: Option<usize>) -> Vec<(usize, f64)> {
    let others = squares.iter().map(|square| square.sqrt()).enumerate();
    let mut others: Vec<_> = others.filter(|&(take, _)| Some(take) != except).collect();
    others.sort_by(|one, other| one.1.total_cmp(&other.1));
    others.truncate(count);
    others
}

fn density(nearest: &[(usize, f64)], radii: &[f64]) -> f64 {
    let reach: f64 = nearest.iter().map(|&(take, distance)| distance.max(radii[take])).sum();
    1.0 / (reach / nearest.len() as f64 + LEAST_REACH)
}
