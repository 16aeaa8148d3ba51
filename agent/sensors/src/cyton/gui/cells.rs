//! The cells of a row and the numbers in them. An evaluation reads tens of millions, so nothing allocates.

/// A `u32` of up to seven digits and these powers of ten are exact in an `f32`, so one division rounds rightly.
const POWERS_OF_TEN: [f32; 8] = [1.0, 1e1, 1e2, 1e3, 1e4, 1e5, 1e6, 1e7];
/// How much of a bad cell a message shows.
const MAX_QUOTED_CHARS: usize = 40;

#[derive(Clone, Copy)]
pub(super) enum Separator {
    Byte(u8),
    /// Where the locale has decimal commas, the GUI up to version 4 writes `0, 4215,74, 6637,71`.
    CommaAndSpace,
}

impl Separator {
    pub(super) fn of(row: &str) -> Self {
        let has_decimal_comma =
            |cell: &str| cell.contains(',') && Marks::default().number(cell.as_bytes()).is_some();
        let count = |wanted: u8| row.bytes().filter(|&byte| byte == wanted).count();
        // Every cell may hold a decimal comma.
        match [b'\t', b';', b'|'].into_iter().find(|&byte| 2 * count(byte) > count(b',')) {
            Some(byte) => Self::Byte(byte),
            None if row.split(", ").nth(1).is_some_and(has_decimal_comma) => Self::CommaAndSpace,
            None => Self::Byte(b','),
        }
    }
}

/// Each without its quotes.
#[derive(Clone)]
pub(super) struct Cells<'a> {
    rest: Option<&'a [u8]>,
    separator: Separator,
}

impl<'a> Cells<'a> {
    pub(super) fn new(row: &'a str, separator: Separator) -> Self {
        Self { rest: Some(row.as_bytes()), separator }
    }

    /// Takes the next cell if it is a short decimal, as nearly all are, in one pass over its bytes.
    #[inline]
    pub(super) fn next_short_number(&mut self, marks: &mut Marks) -> Option<f32> {
        let (rest, Separator::Byte(separator)) = (self.rest?, self.separator) else { return None };
        let mut at = usize::from(*rest.first()? == b' ');
        let negative = *rest.get(at)? == b'-';
        at += usize::from(negative);
        let mut whole = 0_u32;
        let mut digits = |at: &mut usize| {
            let start = *at;
            while let Some(digit @ 0..=9) = rest.get(*at).map(|byte| byte.wrapping_sub(b'0')) {
                whole = whole.wrapping_mul(10).wrapping_add(digit.into());
                *at += 1;
            }
            *at - start
        };
        let before = digits(&mut at);
        let has_point = rest.get(at) == Some(&b'.');
        at += usize::from(has_point);
        let after = if has_point { digits(&mut at) } else { 0 };
        if !(1..POWERS_OF_TEN.len()).contains(&(before + after))
            || rest.get(at).is_some_and(|&end| end != separator)
        {
            return None;
        }
        self.rest = rest.get(at + 1..);
        marks.point |= has_point;
        Some(f32::from_bits((whole as f32 / POWERS_OF_TEN[after]).to_bits() | u32::from(negative) << 31))
    }
}

impl<'a> Iterator for Cells<'a> {
    type Item = &'a [u8];

    #[inline]
    fn next(&mut self) -> Option<&'a [u8]> {
        let mut rest = self.rest?;
        while let [b' ', tail @ ..] = rest {
            rest = tail;
        }
        let mut quoted = None;
        if let [b'"', tail @ ..] = rest
            && let Some(end) = tail.iter().position(|&byte| byte == b'"')
        {
            (quoted, rest) = (Some(&tail[..end]), &tail[end + 1..]);
        }
        let end = match self.separator {
            Separator::Byte(separator) => rest.iter().position(|&byte| byte == separator),
            Separator::CommaAndSpace => rest.windows(2).position(|pair| pair == b", "),
        };
        self.rest = end.map(|end| &rest[end + 1..]);
        Some(quoted.unwrap_or(&rest[..end.unwrap_or(rest.len())]))
    }
}

/// The decimal marks seen so far. With both in one file, `1,234` could be either of two numbers.
#[derive(Default)]
pub(super) struct Marks {
    point: bool,
    comma: bool,
}

impl Marks {
    pub(super) fn are_mixed(&self) -> bool {
        self.point && self.comma
    }

    pub(super) fn number(&mut self, cell: &[u8]) -> Option<f32> {
        let text = str::from_utf8(cell).ok()?.trim();
        let comma = text.contains(',');
        let value: f32 = if comma { text.replace(',', ".").parse() } else { text.parse() }.ok()?;
        self.point |= text.contains('.');
        self.comma |= comma;
        value.is_finite().then_some(value)
    }
}

pub(super) fn is_blank(row: &str) -> bool {
    row.chars().all(|letter| letter.is_whitespace() || ",;|\"\u{1a}".contains(letter))
}

pub(super) fn quote(cell: &[u8]) -> String {
    String::from_utf8_lossy(cell).trim().chars().take(MAX_QUOTED_CHARS).collect()
}
