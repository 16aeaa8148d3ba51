//! Generated places, and the files that a camera would make of them.

use std::{
    fs,
    io::Cursor,
    path::{Path, PathBuf},
    process::Command,
};

use exif::{Field, In, Tag, Value, experimental::Writer};
use fastrand::Rng;
use tempfile::TempDir;

const SIZE: (usize, usize) = (160, 120);

pub struct Image {
    pub size: (usize, usize),
    pub pixels: Vec<[u8; 3]>,
}

/// Slanted bars in the place's own colours, seen from `step` pixels to the right.
pub fn place(seed: u64, step: usize) -> Image {
    let mut random = Rng::with_seed(seed);
    let tint = [0.0, 1.0, 2.0].map(|third: f32| 1.0 + 0.3 * (1.4 * seed as f32 + 2.1 * third).cos());
    let palette = [50.0, 80.0, 150.0, 190.0].map(|level| tint.map(|tint| (level * tint) as u8));
    let panel = |_| {
        (
            (std::f32::consts::PI * random.f32()).sin_cos(),
            3.0 + 4.0 * random.f32(),
            random.usize(..2),
            random.usize(2..4),
        )
    };
    let panels: Vec<_> = (0..12 * 8).map(panel).collect();
    let pixel = |at: usize| {
        let (x, y) = (at % SIZE.0 + step, at / SIZE.0);
        let ((sine, cosine), width, dark, light) = panels[y / 16 * 12 + x / 16 % 12];
        palette
            [if ((x as f32 * cosine + y as f32 * sine) / width).rem_euclid(2.0) < 1.0 { dark } else { light }]
    };
    Image { size: SIZE, pixels: (0..SIZE.0 * SIZE.1).map(pixel).collect() }
}

impl Image {
    pub fn lit(self, light: impl Fn([f32; 3]) -> [f32; 3]) -> Self {
        let pixels =
            self.pixels.iter().map(|pixel| light(pixel.map(f32::from)).map(|value| value as u8)).collect();
        Self { pixels, ..self }
    }

    pub fn png(&self, fields: &[(Tag, Value)]) -> Vec<u8> {
        let mut info = png::Info::with_size(self.size.0 as u32, self.size.1 as u32);
        info.color_type = png::ColorType::Rgb;
        info.exif_metadata = (!fields.is_empty()).then(|| tiff(fields).into());
        let mut bytes = Vec::new();
        let mut encoder = png::Encoder::with_info(&mut bytes, info).unwrap();
        encoder.set_compression(png::Compression::Fastest);
        encoder.write_header().unwrap().write_image_data(self.pixels.as_flattened()).unwrap();
        bytes
    }
}

pub fn text(tag: Tag, text: &str) -> (Tag, Value) {
    (tag, Value::Ascii(vec![text.into()]))
}

pub fn taken(time: &str) -> (Tag, Value) {
    text(Tag::DateTimeOriginal, time)
}

/// On a day of May 2024, this many half minutes after noon.
pub fn at(day: usize, tick: usize) -> (Tag, Value) {
    taken(&format!("2024:05:{day:02} {}:{:02}:{:02}", 12 + tick / 120, tick / 2 % 60, tick % 2 * 30))
}

fn tiff(fields: &[(Tag, Value)]) -> Vec<u8> {
    let field = |(tag, value): &(Tag, Value)| Field { tag: *tag, ifd_num: In::PRIMARY, value: value.clone() };
    let fields: Vec<_> = fields.iter().map(field).collect();
    let (mut writer, mut bytes) = (Writer::new(), Cursor::new(Vec::new()));
    fields.iter().for_each(|field| writer.push_field(field));
    writer.write(&mut bytes, false).unwrap();
    bytes.into_inner()
}

pub fn with_exif(jpeg: &[u8], fields: &[(Tag, Value)]) -> Vec<u8> {
    let tiff = tiff(fields);
    [&jpeg[..2], b"\xff\xe1", &(tiff.len() as u16 + 8).to_be_bytes(), b"Exif\0\0", &tiff, &jpeg[2..]].concat()
}

pub struct Card(TempDir);

impl Card {
    pub fn new() -> Self {
        Self(TempDir::new().unwrap())
    }

    pub fn path(&self) -> &Path {
        self.0.path()
    }

    pub fn write(&self, name: &str, bytes: impl AsRef<[u8]>) -> PathBuf {
        let path = self.path().join(name);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(&path, bytes).unwrap();
        path
    }

    /// Six photos of each place, named `DAY-VISIT-PLACE-PHOTO.png`.
    pub fn walk(&self, day: usize, places: &[u64], photo: impl Fn(u64, usize) -> Image) {
        for (visit, &seed) in places.iter().enumerate() {
            for step in 0..6 {
                let png = photo(seed, step).png(&[at(day, 6 * visit + step)]);
                self.write(&format!("{day}-{visit}-{seed}-{step}.png"), png);
            }
        }
    }

    /// What ffmpeg makes of these arguments, in a file with this ending.
    pub fn ffmpeg(arguments: &str, ending: &str) -> Vec<u8> {
        let file = tempfile::Builder::new().suffix(&format!(".{ending}")).tempfile().unwrap();
        let mut command = Command::new("ffmpeg");
        command.args(["-v", "error", "-nostdin", "-y"]).args(arguments.split_whitespace()).arg(file.path());
        assert!(command.status().expect("the tests need ffmpeg").success());
        fs::read(file).unwrap()
    }
}
