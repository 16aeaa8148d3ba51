//! Three embedded fonts, and the system's once some text needs a character that those lack.

use std::collections::{BTreeSet, HashMap};
use std::rc::Rc;
use std::sync::Arc;

use cosmic_text::fontdb::{self, Database, FaceInfo, ID, Source};
use cosmic_text::skrifa::{FontRef, GlyphId, MetadataProvider};
use cosmic_text::{
    CacheKey, CacheKeyFlags, Fallback, FontSystem, PlatformFallback, SwashCache, SwashContent, Weight,
};
use tacit_screen::Rect;
use unicode_script::UnicodeScript;

use crate::paint::Sprite;

/// In the order of [`Face`].
const EMBEDDED: [&[u8]; 3] = [
    include_bytes!("../../fonts/sans.otf"),
    include_bytes!("../../fonts/mono.ttf"),
    include_bytes!("../../fonts/heading.otf"),
];
/// More scripts than any honest request mixes. Each font costs time and memory.
const MOST_BORROWED: usize = 6;
/// The screen has no environment to learn one from.
const LOCALE: &str = "en";
/// Ahead of the text fonts, several of which have outlines for a few emoji.
const EMOJI: &str = "Noto Color Emoji";

#[derive(Clone, Copy, PartialEq)]
pub enum Face {
    Sans,
    Mono,
    Heading,
}

pub struct Fonts {
    /// Holds only the fonts in use, since it tries every one of them on a character that it lacks.
    pub(super) shaper: FontSystem,
    embedded: Vec<Font>,
    installed: Option<Database>,
    /// The installed font for each character that was looked for.
    borrowed: HashMap<char, Option<Font>>,
    rasteriser: SwashCache,
    sprites: HashMap<CacheKey, Option<Rc<Sprite>>>,
}

#[derive(Clone, PartialEq)]
pub(super) struct Font {
    id: ID,
    pub family: Rc<str>,
}

impl Fonts {
    pub fn new() -> Self {
        let mut database = Database::new();
        for data in EMBEDDED {
            database.load_font_source(Source::Binary(Arc::new(data)));
        }
        let embedded = database.faces().map(Font::of).collect();
        Self {
            shaper: FontSystem::new_with_locale_and_db(LOCALE.to_owned(), database),
            embedded,
            installed: None,
            borrowed: HashMap::new(),
            rasteriser: SwashCache::new(),
            sprites: HashMap::new(),
        }
    }

    /// As on a machine with no fonts.
    #[cfg(test)]
    pub fn embedded_only() -> Self {
        Self { installed: Some(Database::new()), ..Self::new() }
    }

    /// Looks among the system's fonts for those of `characters` that are new to us.
    pub(super) fn prepare(&mut self, characters: impl Iterator<Item = char>) {
        let mut missing: BTreeSet<char> = characters
            .filter(|character| {
                !self.borrowed.contains_key(character) && self.font_for(*character, Face::Sans).is_none()
            })
            .collect();
        if missing.is_empty() {
            return;
        }
        let installed = self.installed.take().unwrap_or_else(|| {
            let mut database = Database::new();
            database.load_system_fonts();
            database
        });
        for face in best_first(&installed, &missing) {
            let glyphs = installed.with_face_data(face.id, |data, index| {
                let map = FontRef::from_index(data, index).ok()?.charmap();
                Some(Vec::from_iter(missing.iter().filter_map(|&wanted| Some((wanted, map.map(wanted)?)))))
            });
            for (character, glyph) in glyphs.flatten().unwrap_or_default() {
                let Some(font) = self.adopt(face) else { break };
                if self.leaves_ink(font.id, glyph) {
                    missing.remove(&character);
                    self.borrowed.insert(character, Some(font));
                }
            }
            if missing.is_empty() {
                break;
            }
        }
        self.borrowed.extend(missing.into_iter().map(|character| (character, None)));
        self.installed = Some(installed);
    }

    pub(super) fn font_for(&self, character: char, face: Face) -> Option<&Font> {
        let embedded = [face, Face::Sans, Face::Mono].map(|face| &self.embedded[face as usize]);
        if character.is_ascii() {
            return Some(embedded[0]);
        }
        embedded
            .into_iter()
            .find(|font| self.has(font, character))
            .or_else(|| self.borrowed.get(&character)?.as_ref())
    }

    pub(super) fn has(&self, font: &Font, character: char) -> bool {
        let glyph = |data: &[u8], index| FontRef::from_index(data, index).ok()?.charmap().map(character);
        self.shaper.db().with_face_data(font.id, glyph).flatten().is_some()
    }

    pub(super) fn sprite(&mut self, key: CacheKey) -> Option<Rc<Sprite>> {
        let rasterise = || {
            let image = self.rasteriser.get_image_uncached(&mut self.shaper, key)?;
            let place = image.placement;
            let corner = [place.left as f32, -place.top as f32];
            Some(Rc::new(Sprite {
                bounds: Rect::sized(corner, [place.width as f32, place.height as f32]),
                coloured: image.content == SwashContent::Color,
                data: image.data,
            }))
        };
        self.sprites.entry(key).or_insert_with(rasterise).clone()
    }

    /// Gives the shaper an installed font, as a family of its own so that asking by name gets exactly it.
    fn adopt(&mut self, face: &FaceInfo) -> Option<Font> {
        let known = |known: &&FaceInfo| known.post_script_name == face.post_script_name;
        let has_room = self.shaper.db().len() < EMBEDDED.len() + MOST_BORROWED;
        if has_room && !self.shaper.db().faces().any(|face| known(&face)) {
            self.shaper.db_mut().push_face_info(FaceInfo {
                families: vec![(face.post_script_name.clone(), fontdb::Language::English_UnitedStates)],
                weight: Weight::NORMAL,
                style: fontdb::Style::Normal,
                ..face.clone()
            });
        }
        self.shaper.db().faces().find(known).map(Font::of)
    }

    /// A font may list a character and draw nothing for it, or draw it in a format that we cannot.
    fn leaves_ink(&mut self, font: ID, glyph: GlyphId) -> bool {
        let (key, ..) = CacheKey::new(
            font,
            glyph.to_u32() as u16,
            16.0,
            (0.0, 0.0),
            Weight::NORMAL,
            CacheKeyFlags::DISABLE_HINTING,
        );
        self.sprite(key).is_some_and(|sprite| sprite.data.iter().any(|&byte| byte > 0))
    }
}

impl Font {
    fn of(face: &FaceInfo) -> Self {
        Self { id: face.id, family: face.post_script_name.as_str().into() }
    }
}

/// The usual fonts for these characters' scripts, then the rest; upright and regular before other styles.
fn best_first<'fonts>(installed: &'fonts Database, characters: &BTreeSet<char>) -> Vec<&'fonts FaceInfo> {
    let mut scripts: Vec<_> = characters.iter().map(UnicodeScript::script).collect();
    scripts.dedup();
    let usual = scripts.into_iter().flat_map(|script| PlatformFallback.script_fallback(script, LOCALE));
    let usual: Vec<_> = [&EMOJI].into_iter().chain(usual).chain(PlatformFallback.common_fallback()).collect();
    let mut faces: Vec<_> = installed.faces().collect();
    faces.sort_by_cached_key(|face| {
        let rank = usual.iter().position(|usual| face.families.iter().any(|(family, _)| family == *usual));
        let unusual_style = (face.style != fontdb::Style::Normal, face.weight.0.abs_diff(Weight::NORMAL.0));
        (rank.unwrap_or(usize::MAX), unusual_style, face.post_script_name.clone())
    });
    faces
}
