//! Shapes to pixels. A pixel's value never depends on which rectangle is being repainted, so that an update
//! leaves no seam.

mod canvas;
pub mod palette;
mod photo;
mod shape;
mod stroke;
mod trail;

pub use canvas::{Canvas, Rgb};
pub use shape::{Drawing, Shape, Sprite};
pub use stroke::Stroke;
pub use trail::Trail;
