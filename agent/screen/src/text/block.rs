//! Harmless pieces, shaped into lines and drawn.

use cosmic_text::{
    Align, Attrs, Buffer, CacheKeyFlags, Family, LayoutGlyph, LayoutRun, Metrics, Shaping, Wrap,
};
use tacit_screen::Rect;

use super::fonts::Font;
use super::harmless::{self, Piece};
use super::{Face, Fonts, Style};
use crate::paint::{Drawing, Rgb, Shape, palette};

const NO_BREAK_SPACE: &str = "\u{a0}";
const MAY_BREAK: char = '\u{200b}';
const NO_BREAK: char = '\u{2060}';
/// What lies between these two has no effect on the order of the text around it.
const ISOLATE: char = '\u{2066}';
const END_ISOLATE: char = '\u{2069}';

pub struct Block {
    pub(super) pieces: Vec<Piece>,
    pub(super) buffer: Buffer,
    looks: Vec<Look>,
    style: Style,
    room: Rect,
}

#[derive(Clone, Copy, PartialEq)]
enum Look {
    Plain,
    /// Not ASCII, in a command. It is underlined, since it may be the double of a letter or a quote.
    Foreign,
    Escape,
    Cut,
}

struct Span {
    text: String,
    font: Font,
    look: Look,
}

impl Block {
    pub(super) fn new(fonts: &mut Fonts, pieces: &[Piece], style: Style, room: Rect) -> Self {
        let spans = spans(fonts, pieces, style);
        let plain = Attrs::new().cache_key_flags(CacheKeyFlags::DISABLE_HINTING);
        let attributed = spans.iter().enumerate().map(|(index, span)| {
            (span.text.as_str(), plain.clone().family(Family::Name(&span.font.family)).metadata(index))
        });
        let mut buffer = Buffer::new_empty(Metrics::new(style.size, style.line_height()));
        buffer.set_wrap(Wrap::WordOrGlyph);
        buffer.set_size(Some(room.width() as f32), None);
        buffer.set_rich_text(attributed, &plain, Shaping::Advanced, Some(Align::Left));
        buffer.shape_until_scroll(&mut fonts.shaper, false);
        Self {
            pieces: pieces.to_vec(),
            buffer,
            looks: spans.iter().map(|span| span.look).collect(),
            style,
            room,
        }
    }

    pub fn is_cut(&self) -> bool {
        self.pieces.iter().any(|piece| matches!(piece, Piece::Cut(_)))
    }

    /// The part of its box that it takes.
    pub fn bounds(&self) -> Rect {
        let (width, height) = self.size();
        Rect::sized(self.corner(width, height), [width, height])
    }

    /// The middle of each line that ends within a word, as a distance from the top of the screen.
    pub fn broken_words(&self) -> Vec<f32> {
        let lines: Vec<_> = self.buffer.layout_runs().collect();
        let is_broken = |pair: &&[LayoutRun]| {
            let end = pair[0].glyphs.iter().map(|glyph| glyph.end).max().unwrap_or(0);
            let (before, after) = pair[0].text.split_at(end);
            let mut sides = [before.chars().rfind(is_seen), after.chars().find(is_seen)].into_iter();
            sides.all(|side| side != Some(' '))
        };
        let top = self.bounds().top as f32;
        lines
            .windows(2)
            .filter(is_broken)
            .map(|pair| top + pair[0].line_top + pair[0].line_height / 2.0)
            .collect()
    }

    /// Nothing is drawn outside the box, or far outside its own line.
    pub fn draw(&self, fonts: &mut Fonts, drawing: &mut Drawing) {
        let (em, height) = (self.style.size, self.size().1);
        for line in self.buffer.layout_runs() {
            let [left, top] = self.corner(line.line_w, height);
            let row = |x: f32, width: f32| Rect::sized([x, top + line.line_top], [width, line.line_height]);
            let clip = row(self.room.left as f32, self.room.width() as f32)
                .inset(0, (-0.15 * em) as i32)
                .intersection(self.room);
            // Every font shares one baseline, whatever its own ascent.
            let baseline = (top + line.line_top + line.line_height / 2.0 + 0.36 * em).round();
            for glyphs in line.glyphs.chunk_by(|one, next| one.metadata == next.metadata) {
                let from = glyphs.iter().map(|glyph| glyph.x).fold(f32::MAX, f32::min);
                let extent = row(left + from, glyphs.iter().map(|glyph| glyph.w).sum()).intersection(clip);
                let colour = self.decorate(drawing, glyphs, extent);
                for glyph in glyphs.iter().map(|glyph| glyph.physical((left, baseline), 1.0)) {
                    let sprite = fonts.sprite(glyph.cache_key);
                    drawing.shapes.extend(sprite.map(|sprite| Shape::Glyph {
                        sprite,
                        origin: [glyph.x, glyph.y],
                        clip,
                        colour,
                    }));
                }
            }
        }
    }

    pub(super) fn fits(&self) -> bool {
        let (width, height) = self.size();
        width <= self.room.width() as f32 && height <= self.room.height() as f32 && self.is_whole()
    }

    /// The shaper can lose a line when it breaks a word that runs against its paragraph's direction.
    fn is_whole(&self) -> bool {
        let text = self.buffer.lines.first().map_or("", |line| line.text());
        let mut has_glyph = vec![false; text.len()];
        for glyph in self.buffer.layout_runs().flat_map(|line| line.glyphs) {
            has_glyph[glyph.start..glyph.end].fill(true);
        }
        text.char_indices().all(|(index, character)| has_glyph[index] || harmless::is_invisible(character))
    }

    /// Draws what lies behind one span's glyphs, and returns their colour.
    fn decorate(&self, drawing: &mut Drawing, glyphs: &[LayoutGlyph], extent: Rect) -> Rgb {
        let hair = (self.style.size / 14.0).ceil() as i32;
        let (badge, colour) = match self.looks[glyphs[0].metadata] {
            Look::Plain => return self.style.colour,
            Look::Foreign => {
                let underline = Rect { top: extent.bottom - hair, ..extent };
                drawing.shapes.push(Shape::Fill(underline, palette::CAUTION));
                return self.style.colour;
            }
            Look::Escape => (palette::BADGE, palette::CAUTION),
            Look::Cut => (palette::CAUTION, palette::BACKGROUND),
        };
        drawing.card(extent.inset(hair, (hair / 2).max(1)), 3 * hair, badge);
        colour
    }

    fn size(&self) -> (f32, f32) {
        self.buffer
            .layout_runs()
            .fold((0.0, 0.0), |(width, height), line| (line.line_w.max(width), height + line.line_height))
    }

    fn corner(&self, width: f32, height: f32) -> [f32; 2] {
        let ([x, y], [across, down]) = (self.room.at(self.style.anchor), self.style.anchor);
        [(x - across * width).round(), (y - down * height).round()]
    }
}

fn spans(fonts: &Fonts, pieces: &[Piece], style: Style) -> Vec<Span> {
    let own = |face| fonts.font_for(' ', face).expect("ASCII is embedded");
    let mut spans: Vec<Span> = Vec::new();
    for piece in pieces {
        let (text, look) = match piece {
            Piece::Escape(name) => (badge(name), Look::Escape),
            Piece::Cut(notice) => (badge(notice), Look::Cut),
            // A path or an option is broken only if it is longer than a line.
            Piece::Shown(shown) if style.is_exact() && shown.is_ascii_punctuation() => {
                (format!("{shown}{NO_BREAK}"), Look::Plain)
            }
            Piece::Shown(shown) if style.is_exact() && !shown.is_ascii() => {
                (shown.to_string(), Look::Foreign)
            }
            Piece::Shown(shown) => (shown.to_string(), Look::Plain),
        };
        let Piece::Shown(character) = *piece else {
            spans.push(Span { text, font: own(Face::Sans).clone(), look });
            continue;
        };
        // A mark or a joiner works only in the font of the letter before it.
        let attaches = |font| {
            harmless::is_joiner(character) || (harmless::is_mark(character) && fonts.has(font, character))
        };
        let font = spans.last().map(|span| &span.font).filter(|font| attaches(font));
        let font = font.or_else(|| fonts.font_for(character, style.face)).unwrap_or(own(style.face)).clone();
        match spans.last_mut() {
            Some(span) if span.font == font && span.look == look => span.text.push_str(&text),
            last => {
                // Otherwise the two may be one cluster, which the shaper would look for in one font.
                if let Some(span) =
                    last.filter(|span| span.font != font && span.look == look && !span.text.ends_with(' '))
                {
                    span.text.push(NO_BREAK);
                }
                spans.push(Span { text, font, look });
            }
        }
    }
    for span in spans.iter_mut().filter(|span| span.look == Look::Foreign) {
        span.text = format!("{ISOLATE}{}{END_ISOLATE}", span.text);
    }
    spans
}

fn badge(words: &str) -> String {
    let padded = format!(" {words} ").replace(' ', NO_BREAK_SPACE);
    format!("{MAY_BREAK}{ISOLATE}{padded}{END_ISOLATE}{MAY_BREAK}")
}

/// Whether it is not one of our own instructions to the shaper.
fn is_seen(character: &char) -> bool {
    ![MAY_BREAK, NO_BREAK, ISOLATE, END_ISOLATE].contains(character)
}
