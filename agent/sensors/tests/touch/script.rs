//! Writes evemu's text for made-up devices.

use std::fmt::Write;

use tacit_sensors::touch::Recording;

pub const ABS_X: u16 = 0x00;
pub const ABS_Y: u16 = 0x01;
pub const PRESSURE: u16 = 0x18;
pub const SLOT: u16 = 0x2f;
pub const MT_X: u16 = 0x35;
pub const MT_Y: u16 = 0x36;
pub const TOOL: u16 = 0x37;
pub const ID: u16 = 0x39;
pub const DISTANCE: u16 = 0x3b;
pub const BTN_LEFT: u16 = 0x110;
pub const BTN_PEN: u16 = 0x140;
pub const BTN_TOUCH: u16 = 0x14a;
pub const BTN_DOUBLETAP: u16 = 0x14d;

pub struct Script {
    pub text: String,
    ms: i64,
}

/// A zigzag in 30 steps, from (100, 100) to (400, 700).
pub fn zigzag() -> impl Iterator<Item = (i32, i32)> {
    (0..=30).map(|step| match step {
        0..=10 => (100 + 60 * step, 100),
        11..=20 => (700 - 60 * (step - 10), 100 + 60 * (step - 10)),
        _ => (100 + 30 * (step - 20), 700),
    })
}

impl Script {
    /// Every axis runs from 0 to 1000.
    pub fn device(properties: u8, axes: &[u16], keys: &[u16]) -> Self {
        let mut text = format!("N: Made up\nP: {properties:02x} 00\n");
        let mut bitmap = [0u8; 96];
        keys.iter().for_each(|&key| bitmap[usize::from(key / 8)] |= 1 << (key % 8));
        for line in bitmap.chunks(8) {
            writeln!(text, "B: 01{}", line.iter().map(|byte| format!(" {byte:02x}")).collect::<String>())
                .unwrap();
        }
        axes.iter().for_each(|axis| writeln!(text, "A: {axis:02x} 0 1000 0 0").unwrap());
        Self { text, ms: 0 }
    }

    pub fn type_b() -> Self {
        Self::device(0, &[ABS_X, ABS_Y, SLOT, MT_X, MT_Y, ID], &[BTN_TOUCH])
    }

    pub fn event(&mut self, kind: u16, code: u16, value: i32) -> &mut Self {
        writeln!(
            self.text,
            "E: {}.{:06} {kind:04x} {code:04x} {value:04}",
            self.ms / 1000,
            self.ms % 1000 * 1000
        )
        .unwrap();
        self
    }

    pub fn abs(&mut self, code: u16, value: i32) -> &mut Self {
        self.event(3, code, value)
    }

    pub fn key(&mut self, code: u16, value: i32) -> &mut Self {
        self.event(1, code, value)
    }

    pub fn at(&mut self, (x, y): (i32, i32)) -> &mut Self {
        self.abs(MT_X, x).abs(MT_Y, y)
    }

    pub fn wait(&mut self, ms: i64) -> &mut Self {
        self.ms += ms;
        self
    }

    /// Ends the frame. The next comes 10 ms later.
    pub fn sync(&mut self) -> &mut Self {
        self.event(0, 0, 0).wait(10)
    }

    /// The zigzag, with `each` called before every frame ends.
    pub fn draw(&mut self, mut each: impl FnMut(&mut Self, usize, (i32, i32))) -> &mut Self {
        for (step, point) in zigzag().enumerate() {
            each(self, step, point);
            self.sync();
        }
        self
    }

    /// The zigzag by one type B finger in slot 0, with `meanwhile` called before every frame ends.
    pub fn finger(&mut self, mut meanwhile: impl FnMut(&mut Self, usize)) -> &mut Self {
        self.abs(SLOT, 0).abs(ID, 7).key(BTN_TOUCH, 1);
        self.draw(|script, step, point| meanwhile(script.abs(SLOT, 0).at(point), step))
            .abs(SLOT, 0)
            .abs(ID, -1)
            .sync()
    }

    pub fn read(&self) -> Recording {
        Recording::from_evemu(&self.text).unwrap()
    }

    /// Time, x and y of the one stroke, in ms and device units.
    pub fn stroke(&self) -> Vec<[i32; 3]> {
        let stroke = self.read().into_stroke().unwrap_or_else(|error| panic!("{error}"));
        stroke
            .samples()
            .iter()
            .map(|sample| [sample.t_ms, sample.x * 1e3, sample.y * 1e3].map(|value| value.round() as i32))
            .collect()
    }

    pub fn refusal(&self) -> String {
        self.read().into_stroke().err().expect("there should be no stroke").to_string()
    }
}

/// The zigzag as a stroke, held until the frame that lacks it.
pub fn expected() -> Vec<[i32; 3]> {
    (0..).zip(zigzag().chain([(400, 700)])).map(|(step, (x, y))| [10 * step, x, y]).collect()
}
