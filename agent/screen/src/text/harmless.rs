//! Which characters stand for themselves, and what is shown for the rest.

use unicode_properties::{GeneralCategory, GeneralCategoryGroup, UnicodeGeneralCategory};

/// Enough for Vietnamese, Thai, Hebrew and the Indic scripts.
pub const MOST_MARKS: usize = 3;

/// One character, or a run of one that cannot stand for itself.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Run {
    pub character: char,
    pub count: usize,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Piece {
    Shown(char),
    /// Drawn on a badge, which no text can imitate.
    Escape(String),
    /// Drawn on a brighter one.
    Cut(String),
}

/// Takes runs from either end of a text, so that its middle is never read.
pub struct Runs<'text>(pub &'text str);

/// The words as a shell would need them typed.
pub fn command_line(words: &[String]) -> String {
    let is_plain = |byte: u8| byte.is_ascii_alphanumeric() || b"_@%+=:,./-".contains(&byte);
    let mut line = String::new();
    for word in words {
        if !word.is_empty() && word.bytes().all(is_plain) {
            line.push_str(word);
        } else {
            line.extend(["'", &word.replace('\'', r"'\''"), "'"]);
        }
        line.push(' ');
    }
    line.pop();
    line
}

/// A piece for each run. In `exact` text nothing is invisible, and nothing is drawn over an ASCII character.
pub fn pieces(runs: &[Run], exact: bool, has_glyph: impl Fn(char) -> bool) -> Vec<Piece> {
    // The character that a mark or a joiner would attach to, and how many it already bears.
    let mut base: Option<(char, usize)> = None;
    let piece = |(index, &run): (usize, &Run)| {
        let Run { character, count } = run;
        let shown = match character {
            _ if count > 1 => false,
            ' ' => index > 0 && index + 1 < runs.len(),
            _ if is_joiner(character) => !exact && base.is_some_and(|(base, _)| !base.is_ascii()),
            _ if is_invisible(character) => false,
            _ if is_mark(character) => {
                base.is_some_and(|(base, _)| !base.is_ascii() || (!exact && base.is_ascii_alphabetic()))
                    && has_glyph(character)
            }
            _ => has_glyph(character),
        };
        base = match base {
            _ if !shown => None,
            Some((base, borne)) if is_mark(character) || is_joiner(character) => {
                (borne + 1 < MOST_MARKS).then_some((base, borne + 1))
            }
            _ => Some((character, 0)),
        };
        if shown { Piece::Shown(character) } else { Piece::Escape(escape(run)) }
    };
    runs.iter().enumerate().map(piece).collect()
}

/// Persian, the Indic scripts and emoji cannot be written without these.
pub fn is_joiner(character: char) -> bool {
    matches!(character, '\u{200c}' | '\u{200d}' | '\u{fe0f}')
}

pub fn is_invisible(character: char) -> bool {
    // Letters, marks and symbols that Unicode says to ignore by default, or that are blank by design.
    let is_blank = matches!(u32::from(character),
        0x34f | 0x115f | 0x1160 | 0x17b4 | 0x17b5 | 0x180b..=0x180f | 0x2800 | 0x3164 | 0xfe00..=0xfe0f | 0xffa0
        | 0xfffc | 0x1d159 | 0xe0100..=0xe01ef);
    let group = character.general_category_group();
    is_blank || matches!(group, GeneralCategoryGroup::Other | GeneralCategoryGroup::Separator)
}

/// Whether it is drawn over the character before it.
pub fn is_mark(character: char) -> bool {
    matches!(character.general_category(), GeneralCategory::NonspacingMark | GeneralCategory::EnclosingMark)
}

/// With commas between the thousands.
pub fn grouped(number: usize) -> String {
    if number < 1000 {
        number.to_string()
    } else {
        format!("{},{:03}", grouped(number / 1000), number % 1000)
    }
}

fn escape(Run { character, count }: Run) -> String {
    let name = match character {
        ' ' => "space".to_owned(),
        '\n' | '\r' | '\t' => character.escape_default().to_string(),
        _ => format!("U+{:04X}", u32::from(character)),
    };
    if count == 1 { name } else { format!("{name}×{}", grouped(count)) }
}

impl<'text> Runs<'text> {
    fn take(&mut self, character: char, past_one: &'text str, past_all: impl Fn() -> &'text str) -> Run {
        let rest = if is_invisible(character) || is_mark(character) { past_all() } else { past_one };
        let count = (self.0.len() - rest.len()) / character.len_utf8();
        self.0 = rest;
        Run { character, count }
    }
}

impl Iterator for Runs<'_> {
    type Item = Run;

    fn next(&mut self) -> Option<Run> {
        let mut rest = self.0.chars();
        let character = rest.next()?;
        Some(self.take(character, rest.as_str(), || rest.as_str().trim_start_matches(character)))
    }
}

impl DoubleEndedIterator for Runs<'_> {
    fn next_back(&mut self) -> Option<Run> {
        let mut rest = self.0.chars();
        let character = rest.next_back()?;
        Some(self.take(character, rest.as_str(), || rest.as_str().trim_end_matches(character)))
    }
}
