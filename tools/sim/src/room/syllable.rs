//! What a written syllable asks of a mouth: one consonant, then one vowel.

/// F1 to F3 of a, e, i, o and u for men, in hertz (Peterson and Barney, 1952).
const VOWELS: [(char, [f32; 3]); 5] = [
    ('a', [730.0, 1_090.0, 2_440.0]),
    ('e', [530.0, 1_840.0, 2_480.0]),
    ('i', [270.0, 2_290.0, 3_010.0]),
    ('o', [570.0, 840.0, 2_410.0]),
    ('u', [300.0, 870.0, 2_240.0]),
];
/// Where the formants start when the lips, or else the tongue, have closed the mouth.
const LIPS_HZ: [f32; 3] = [250.0, 900.0, 2_150.0];
const TONGUE_HZ: [f32; 3] = [250.0, 1_750.0, 2_650.0];

pub(super) struct Syllable {
    pub(super) closure_hz: [f32; 3],
    pub(super) vowel_hz: [f32; 3],
    /// From the start of voicing to the mouth's opening. Below zero, breath comes first.
    pub(super) hum_s: f32,
    /// The hum's amplitude against the vowel's.
    pub(super) hum: f32,
    pub(super) has_burst: bool,
}

impl Syllable {
    /// Text with no Latin vowel gets one by its characters, so that it is always said alike.
    pub(super) fn new(text: &str) -> Self {
        let text = text.to_lowercase();
        let written = text.chars().find_map(|letter| VOWELS.iter().find(|(vowel, _)| *vowel == letter));
        let (_, vowel_hz) =
            *written.unwrap_or(&VOWELS[text.bytes().map(usize::from).sum::<usize>() % VOWELS.len()]);
        let first = text.chars().next().unwrap_or_default();
        let (hum_s, hum, has_burst) = match first {
            'm' | 'n' | 'l' | 'r' | 'w' | 'v' => (0.09, 0.6, false),
            'b' | 'd' | 'g' => (0.03, 0.25, true),
            'p' | 't' | 'k' => (-0.05, 1.0, true),
            _ => (0.0, 1.0, false),
        };
        Self {
            closure_hz: if "mbpwvf".contains(first) { LIPS_HZ } else { TONGUE_HZ },
            vowel_hz,
            hum_s,
            hum,
            has_burst,
        }
    }
}
