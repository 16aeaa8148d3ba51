//! The colours. None carries a meaning that a word or a shape does not carry too.

use tacit_screen::Colour;

use super::Rgb;

pub const BACKGROUND: Rgb = Rgb(0x0e1117);
pub const CARD: Rgb = Rgb(0x191e28);
pub const BUTTON: Rgb = Rgb(0x272e3c);
/// Outlines, and steps that are still to come.
pub const FAINT: Rgb = Rgb(0x566075);
pub const MUTED: Rgb = Rgb(0xa3adbf);
pub const TEXT: Rgb = Rgb(0xf1f4f9);
/// Where the owner's own colour is not known. It is none of those that they can choose.
pub const ACCENT: Rgb = Rgb(0xc9d6ea);
pub const GOOD: Rgb = Rgb(0x7fd9a5);
pub const CAUTION: Rgb = Rgb(0xf5c877);
pub const BADGE: Rgb = Rgb(0x4d4128);

pub fn chosen(colour: Colour) -> Rgb {
    Rgb(match colour {
        Colour::Blue => 0x78b4ff,
        Colour::Green => 0x6fdc8c,
        Colour::Yellow => 0xf4e063,
        Colour::Orange => 0xffa057,
        Colour::Pink => 0xff94c8,
        Colour::Purple => 0xb898ff,
    })
}

/// A dark shade of `colour`, to lie behind it.
pub fn tint(colour: Rgb) -> Rgb {
    Rgb(u32::from_le_bytes(super::canvas::mix(CARD.pixel(), colour.pixel(), 40)))
}
