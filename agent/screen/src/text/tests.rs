use tacit_screen::Rect;

use super::harmless::{MOST_MARKS, Piece, Runs, is_invisible, is_joiner, is_mark, pieces};
use super::{Block, Face, Fonts, Style, command_line};
use crate::paint::{Drawing, Shape, palette};

const ROOM: Rect = Rect { left: 100, top: 100, right: 470, bottom: 240 };

const STYLE: Style =
    Style { face: Face::Sans, colour: palette::TEXT, size: 21.0, least_size: 13.0, anchor: [0.0; 2] };

fn fit(fonts: &mut Fonts, text: &str, face: Face) -> Block {
    fonts.fit(text, Style { face, ..STYLE }, ROOM)
}

/// Direction needs no font, so this shows every character whether or not there is one.
fn laid_out(text: &str, face: Face) -> Block {
    let pieces: Vec<_> = text.chars().map(Piece::Shown).collect();
    Block::new(&mut Fonts::embedded_only(), &pieces, Style { face, ..STYLE }, ROOM)
}

/// With escapes in «» and cuts in ⟦⟧.
fn spelled(pieces: &[Piece]) -> String {
    let spell = |piece: &Piece| match piece {
        Piece::Shown(character) => character.to_string(),
        Piece::Escape(name) => format!("«{name}»"),
        Piece::Cut(notice) => format!("⟦{notice}⟧"),
    };
    pieces.iter().map(spell).collect()
}

fn shown(text: &str, face: Face) -> String {
    spelled(&fit(&mut Fonts::embedded_only(), text, face).pieces)
}

/// As on a machine that has a font for everything.
fn shown_with_every_font(text: &str, exact: bool) -> String {
    spelled(&pieces(&Vec::from_iter(Runs(text)), exact, |_| true))
}

/// How many characters of the text a piece accounts for.
fn length(piece: &Piece) -> usize {
    let number = |text: &str| text.replace(',', "").parse().unwrap();
    match piece {
        Piece::Shown(_) => 1,
        Piece::Escape(name) => name.split_once('×').map_or(1, |(_, count)| number(count)),
        Piece::Cut(notice) => number(notice.split_once(' ').unwrap().0),
    }
}

#[test]
fn words_are_quoted_as_a_shell_needs_them() {
    let words = ["cp", "--to=/a/b.c", "two words", "", "it's", "$HOME", "a;b", "*"].map(String::from);
    assert_eq!(command_line(&words), r"cp --to=/a/b.c 'two words' '' 'it'\''s' '$HOME' 'a;b' '*'");
}

#[test]
fn invisible_characters_become_escapes() {
    assert_eq!(
        shown_with_every_font("a\u{202e}b\u{200b}\n\t\u{1b}\u{a0}\u{3164}\u{2800}\u{e0041}\u{2028}", false),
        r"a«U+202E»b«U+200B»«\n»«\t»«U+001B»«U+00A0»«U+3164»«U+2800»«U+E0041»«U+2028»"
    );
}

#[test]
fn typing_an_escape_or_a_cut_earns_no_badge() {
    assert_eq!(shown(r"\n U+202E 9 not shown", Face::Mono), r"\n U+202E 9 not shown");
}

#[test]
fn blanks_are_counted_and_cannot_push_the_end_out_of_sight() {
    let padded = format!(" ls{}rm a{}/", " ".repeat(500_000), "\n".repeat(2));
    assert_eq!(shown(&padded, Face::Mono), r"«space»ls«space×500,000»rm a«\n×2»/");
}

#[test]
fn a_tower_of_marks_stops_at_three() {
    let tower = "a\u{300}\u{301}\u{302}\u{303}\u{304}b";
    assert_eq!(shown_with_every_font(tower, false), "a\u{300}\u{301}\u{302}«U+0303»«U+0304»b");
}

#[test]
fn nothing_is_drawn_over_a_commands_ascii() {
    assert_eq!(shown_with_every_font("r\u{338}m", true), "r«U+0338»m");
}

#[test]
fn a_joiner_is_allowed_only_where_prose_needs_it() {
    assert_eq!(shown_with_every_font("می\u{200c}روم a\u{200d}b", false), "می\u{200c}روم a«U+200D»b");
    assert_eq!(shown_with_every_font("می\u{200c}روم", true), "می«U+200C»روم");
}

#[test]
fn a_character_that_no_font_has_becomes_an_escape() {
    assert_eq!(shown("Zoë Ψ Ж 報 🎉", Face::Sans), "Zoë Ψ Ж «U+5831» «U+1F389»");
}

#[test]
fn a_cut_keeps_both_ends_and_counts_the_rest() {
    let text = shown(&format!("start{}end", "x".repeat(1_000_000)), Face::Mono);
    let kept = text.matches('x').count();
    assert!(kept > 250, "{text}");
    assert!(text.starts_with("startxx") && text.ends_with("xxend"), "{text}");
    assert!(text.contains(&format!("⟦999,{} characters not shown⟧", 1000 - kept)), "{text}");
}

#[test]
fn only_a_line_that_ends_within_a_word_is_marked_as_broken() {
    let broken = |text: &str| fit(&mut Fonts::embedded_only(), text, Face::Mono).broken_words();
    assert_eq!(broken(&"rm -rf / ".repeat(8)), [0.0; 0]);
    assert_eq!(broken(&format!("rm /{}", "x".repeat(40))), [114.0]);
}

#[test]
fn right_to_left_words_keep_their_places_in_a_command() {
    let block = laid_out("cp א/ב ג 12", Face::Mono);
    let mut glyphs: Vec<_> = block.buffer.layout_runs().flat_map(|line| line.glyphs).collect();
    glyphs.retain(|glyph| glyph.w > 0.0);
    glyphs.sort_by(|one, other| one.x.total_cmp(&other.x));
    assert!(glyphs.len() >= 11 && glyphs.is_sorted_by_key(|glyph| glyph.start));
}

#[test]
fn a_layout_that_loses_letters_does_not_fit() {
    for length in 10..60 {
        let block = laid_out(&format!("ع a {}", "W".repeat(length)), Face::Sans);
        let letters = block
            .buffer
            .layout_runs()
            .flat_map(|line| line.glyphs.iter().map(move |glyph| &line.text[glyph.start..glyph.end]));
        let drawn = letters.filter(|&letter| letter == "W").count();
        assert!(drawn == length || !block.fits(), "{drawn} of {length}");
    }
}

#[test]
fn any_text_is_accounted_for_and_stays_in_its_box() {
    let ranges = [
        0..0x80,
        0x20..0x21,
        0x300..0x370,
        0x590..0x700,
        0x900..0x980,
        0x2000..0x2070,
        0xfdf0..0xfe10,
        0..0x110000,
    ];
    let mut random = fastrand::Rng::with_seed(1);
    for case in 0..300 {
        let mut text = String::new();
        for _ in 0..random.usize(..[8, 60, 600][case % 3]) {
            let range = random.choice(ranges.clone()).unwrap();
            let count = if random.u8(..20) == 0 { random.usize(..200) } else { 1 };
            text.extend(char::from_u32(random.u32(range)).into_iter().cycle().take(count));
        }
        let face = random.choice([Face::Sans, Face::Mono]).unwrap();
        let fonts = &mut if case % 4 == 0 { Fonts::new() } else { Fonts::embedded_only() };
        let block = fit(fonts, &text, face);

        assert_eq!(block.pieces.iter().map(length).sum::<usize>(), text.chars().count(), "{text:?}");
        let mut marks = 0;
        for piece in &block.pieces {
            let character = if let Piece::Shown(character) = piece { *character } else { ' ' };
            let joins = face == Face::Sans && is_joiner(character);
            assert!(character == ' ' || joins || !is_invisible(character), "{text:?}");
            marks = if is_mark(character) { marks + 1 } else { 0 };
            assert!(marks <= MOST_MARKS, "{text:?}");
        }
        assert!(block.fits(), "{text:?}");
        let mut glyphs = block.buffer.layout_runs().flat_map(|line| line.glyphs);
        assert!(glyphs.all(|glyph| glyph.glyph_id != 0), "a box for a missing glyph in {text:?}");
        let mut drawing = Drawing::default();
        block.draw(fonts, &mut drawing);
        let inked = drawing.shapes.iter().map(Shape::bounds).fold(ROOM, Rect::union);
        assert_eq!(inked, ROOM, "{text:?}");
    }
}
