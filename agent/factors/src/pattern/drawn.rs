use super::{Dots, Stroke};

/// One try at a pattern.
pub struct Drawn {
    pub stroke: Stroke,
    /// The dots that it joined, where a grid was shown. Otherwise its shape stands for them.
    pub dots: Option<Dots>,
}

impl Drawn {
    /// `to_grid` takes the stroke's points to a grid that spans 0 to 1. The way to the first dot is left out, since
    /// a finger on a touchpad has to look for it. `None` if the dots are too few.
    pub fn on_grid(stroke: &Stroke, to_grid: impl Fn([f32; 2]) -> [f32; 2]) -> Option<Self> {
        let points = || stroke.points().map(&to_grid);
        let dots = Dots::along(points()).complete()?;
        let first = points().position(|point| Dots::touched([point]).contains(&true))?;
        Some(Self { stroke: Stroke::new(stroke.samples()[first..].to_vec()).ok()?, dots: Some(dots) })
    }
}

impl From<Stroke> for Drawn {
    fn from(stroke: Stroke) -> Self {
        Self { stroke, dots: None }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::pattern::Sample;

    fn through(points: &[[f32; 2]]) -> Option<Drawn> {
        let samples = (0..).zip(points).map(|(step, &[x, y])| Sample {
            t_ms: step as f32 * 100.0,
            x,
            y,
            pressure: 0.0,
        });
        Drawn::on_grid(&Stroke::new(samples.collect()).unwrap(), |point| point.map(|sixths| sixths / 6.0))
    }

    #[test]
    fn a_stroke_on_the_grid_starts_at_its_first_dot() {
        let drawn = through(&[[2.0, 2.0], [1.0, 1.0], [5.0, 1.0], [3.0, 3.0]]).unwrap();
        assert_eq!(drawn.dots.as_ref().unwrap().numbers(), [1, 2, 3, 5]);
        assert_eq!((drawn.stroke.samples()[0].x, drawn.stroke.duration_ms()), (1.0, 200.0));
    }

    #[test]
    fn three_dots_are_no_try() {
        assert!(through(&[[1.0, 1.0], [5.0, 1.0]]).is_none());
    }
}
