//! Text to shapes. Any text may be hostile, so all of it goes one way: made harmless, fitted to its box, drawn.

mod block;
mod fit;
mod fonts;
mod harmless;
#[cfg(test)]
mod tests;

pub use block::Block;
pub use fit::Style;
pub use fonts::{Face, Fonts};
pub use harmless::command_line;
