//! Yesterday and the day before, as visits to places that are each seen once.

use std::{f32::consts::PI, fs::File, io::BufWriter, path::Path};

use anyhow::{Context, Result};
use fastrand::Rng;
use jiff::{SignedDuration, ZonedDateTime};
use tacit_factors::recall::{Look, Moment, Picture, Scene};

use super::eye::Colours;

const VISITS_A_DAY: usize = 16;
const PHOTOS_A_VISIT: usize = 8;
const PHOTO_INTERVAL: SignedDuration = SignedDuration::from_secs(30);
/// A place is this many panels across and down, each striped at its own angle.
const PANELS: [usize; 2] = [5, 4];

pub struct Days {
    /// In the order of their visits.
    places: Vec<Place>,
}

struct Place {
    panels: Vec<Stripes>,
    colours: Colours,
}

#[derive(Clone, Copy)]
struct Stripes {
    /// The sine and cosine of their angle.
    direction: (f32, f32),
    /// In pixels.
    width: f32,
    colours: [[u8; 3]; 2],
}

impl Days {
    pub fn new(seed: u64) -> Self {
        let mut random = Rng::with_seed(seed);
        Self { places: (0..2 * VISITS_A_DAY).map(|_| Place::new(&mut random)).collect() }
    }

    /// As an import would find them.
    pub fn scenes(&self) -> Result<Vec<Scene>> {
        let moment = |time: ZonedDateTime| Moment::new(time.timestamp().as_second(), time.offset().seconds());
        let scene = |(visit, place): (usize, &Place)| {
            let picture = Picture::try_from(place.photo(0))?;
            let (start, end) = (moment(time_of(visit, 0)?)?, moment(time_of(visit, PHOTOS_A_VISIT - 1)?)?);
            Ok(Scene { start, end, look: Look::of(&picture), picture: Some(picture) })
        };
        self.places.iter().enumerate().map(scene).collect()
    }

    /// As a camera would leave them.
    pub fn write_photos(&self, folder: &Path) -> Result<()> {
        std::fs::create_dir_all(folder).with_context(|| format!("cannot make {}", folder.display()))?;
        for (visit, place) in self.places.iter().enumerate() {
            for photo in 0..PHOTOS_A_VISIT {
                let path = folder.join(format!("IMG_{:04}.png", visit * PHOTOS_A_VISIT + photo));
                let file = File::create(&path).with_context(|| format!("cannot write {}", path.display()))?;
                let mut info = png::Info::with_size(Picture::WIDTH as u32, Picture::HEIGHT as u32);
                (info.color_type, info.exif_metadata) =
                    (png::ColorType::Rgb, Some(exif(&time_of(visit, photo)?).into()));
                let mut writer = png::Encoder::with_info(BufWriter::new(file), info)?.write_header()?;
                writer.write_image_data(&place.photo(photo))?;
                writer.finish()?;
            }
        }
        Ok(())
    }

    /// The visit that a picture is from.
    pub(super) fn recognise(&self, colours: &Colours) -> usize {
        (0..self.places.len())
            .max_by_key(|&visit| self.places[visit].colours.shared_with(colours))
            .unwrap_or(0)
    }

    pub(super) fn is_on_last_day(visit: usize) -> bool {
        visit >= VISITS_A_DAY
    }
}

impl Place {
    fn new(random: &mut Rng) -> Self {
        // Dark and light ones, so that every stripe has an edge.
        let palette =
            [20..110, 20..110, 140..250, 140..250].map(|range| [0; 3].map(|_| random.u8(range.clone())));
        let panel = |_| {
            let colours = [palette[random.usize(..2)], palette[random.usize(2..4)]];
            Stripes { direction: (PI * random.f32()).sin_cos(), width: 6.0 + 18.0 * random.f32(), colours }
        };
        let mut place =
            Self { panels: (0..PANELS[0] * PANELS[1]).map(panel).collect(), colours: Colours::default() };
        place.colours = Colours::of(place.photo(0).as_chunks().0.iter().copied());
        place
    }

    /// The wearer turns a little from each photo to the next.
    fn photo(&self, number: usize) -> Vec<u8> {
        let pixel = |index: usize| {
            let (x, y) = ((index + number) % Picture::WIDTH, index / Picture::WIDTH);
            let panel = y * PANELS[1] / Picture::HEIGHT * PANELS[0] + x * PANELS[0] / Picture::WIDTH;
            let Stripes { direction: (sine, cosine), width, colours } = self.panels[panel];
            colours[((x as f32 * cosine + y as f32 * sine) / width).rem_euclid(2.0) as usize % 2]
        };
        (0..Picture::WIDTH * Picture::HEIGHT).flat_map(pixel).collect()
    }
}

/// Each day's walk starts at ten. Before 04:00, "today" is still the day before.
fn time_of(visit: usize, photo: usize) -> Result<ZonedDateTime> {
    let today = ZonedDateTime::now().datetime().checked_sub(SignedDuration::from_hours(4))?.date();
    let day =
        if Days::is_on_last_day(visit) { today.yesterday()? } else { today.yesterday()?.yesterday()? };
    let start = day.at(10, 0, 0, 0).to_zoned_datetime(jiff::tz::TimeZone::system())?;
    Ok(start.checked_add(PHOTO_INTERVAL * (visit % VISITS_A_DAY * PHOTOS_A_VISIT + photo) as i32)?)
}

/// A TIFF header, a directory that points to the Exif directory, and there the time and its offset.
fn exif(time: &ZonedDateTime) -> Vec<u8> {
    const LONG: u16 = 4;
    const TEXT: u16 = 2;
    let directory = |fields: &[(u16, u16, u32, u32)]| {
        let field = |&(tag, kind, count, value): &(u16, u16, u32, u32)| {
            [&tag.to_le_bytes()[..], &kind.to_le_bytes(), &count.to_le_bytes(), &value.to_le_bytes()].concat()
        };
        [vec![fields.len() as u8, 0], fields.iter().flat_map(field).collect(), vec![0; 4]].concat()
    };
    let text = time.strftime("%Y:%m:%d %H:%M:%S\0%:z\0").to_string();
    let own = directory(&[(0x9003, TEXT, 20, 56), (0x9011, TEXT, 7, 76)]);
    [&b"II*\0\x08\0\0\0"[..], &directory(&[(0x8769, LONG, 1, 26)]), &own, text.as_bytes()].concat()
}
