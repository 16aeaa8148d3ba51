//! Turns a device's events into frames: who is touching where, at each SYN_REPORT.

use evdev::{AbsoluteAxisCode as Axis, EventType, KeyCode, RelativeAxisCode, SynchronizationCode as Sync};

use super::{Description, Protocol};

/// More contacts than any device tracks; the rest are ignored.
const MAX_CONTACTS: usize = 64;
/// `MT_TOOL_PALM` in the kernel's `input.h`.
const TOOL_PALM: i32 = 2;
const SEVERAL_FINGERS: [KeyCode; 4] = [
    KeyCode::BTN_TOOL_DOUBLETAP,
    KeyCode::BTN_TOOL_TRIPLETAP,
    KeyCode::BTN_TOOL_QUADTAP,
    KeyCode::BTN_TOOL_QUINTTAP,
];

/// The kernel's `input_event`.
#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Event {
    pub time_us: i64,
    pub kind: EventType,
    pub code: u16,
    pub value: i32,
}

/// One contact in one frame, in the device's units.
#[derive(Clone, Copy, Default)]
pub struct Touch {
    /// The same for as long as the contact lasts, and never used again.
    pub id: u64,
    pub x: i32,
    pub y: i32,
    pub pressure: i32,
    pub palm: bool,
    /// Tracked, but off the surface.
    pub hovering: bool,
}

#[derive(Default)]
pub struct Frame {
    pub time_us: i64,
    pub touches: Vec<Touch>,
    /// Several fingers are down on a device that cannot tell them apart.
    pub crowded: bool,
    /// Where a pen or a mouse is, whether or not it is down.
    pub pointer: Option<Touch>,
}

pub enum Report<'a> {
    Frame(&'a Frame),
    /// The kernel's queue overflowed, and an unknown number of events is gone.
    Dropped,
}

pub struct Decoder {
    protocol: Protocol,
    semi_mt: bool,
    /// It has a position while nothing touches.
    hovers: bool,
    /// The key that means "touching". Without one, pressure does.
    touch_key: Option<KeyCode>,
    /// Type B's slots, or the one position of the protocols without slots. Values outlive a contact, since
    /// the kernel does not repeat them for the next.
    slots: Vec<Slot>,
    slot: usize,
    /// Type A's contacts so far in this frame.
    listed: Vec<Touch>,
    held: Vec<KeyCode>,
    /// The device has signalled a lift in some way, whatever else still says that a finger is down.
    released: bool,
    dropping: bool,
    last_id: u64,
    frame: Frame,
}

#[derive(Clone, Copy, Default)]
struct Slot {
    tracking_id: Option<i32>,
    touch: Touch,
}

impl Decoder {
    /// `None` for a device that cannot draw.
    pub fn new(description: &Description) -> Option<Self> {
        let protocol = description.protocol()?;
        let by_pressure = description.range(Axis::ABS_PRESSURE).is_some() && protocol != Protocol::Mouse;
        Some(Self {
            protocol,
            semi_mt: description.semi_mt,
            hovers: description.has_key(KeyCode::BTN_TOOL_PEN) || !description.has_key(KeyCode::BTN_TOUCH),
            touch_key: match protocol {
                Protocol::Mouse => Some(KeyCode::BTN_LEFT),
                _ if description.has_key(KeyCode::BTN_TOUCH) => Some(KeyCode::BTN_TOUCH),
                _ => (!by_pressure).then_some(KeyCode::BTN_LEFT),
            },
            slots: vec![Slot::default(); if protocol == Protocol::TypeB { MAX_CONTACTS } else { 1 }],
            slot: 0,
            listed: Vec::new(),
            held: Vec::new(),
            released: false,
            dropping: false,
            last_id: 0,
            frame: Frame::default(),
        })
    }

    pub fn push(&mut self, event: Event) -> Option<Report<'_>> {
        match (event.kind, Sync(event.code)) {
            (EventType::SYNCHRONIZATION, Sync::SYN_DROPPED) => {
                self.dropping = true;
                self.listed.clear();
                return Some(Report::Dropped);
            }
            (EventType::SYNCHRONIZATION, Sync::SYN_REPORT) if self.dropping => self.dropping = false,
            _ if self.dropping => {}
            (EventType::SYNCHRONIZATION, Sync::SYN_REPORT) => {
                return Some(Report::Frame(self.close_frame(event.time_us)));
            }
            (EventType::SYNCHRONIZATION, Sync::SYN_MT_REPORT) => self.close_contact(),
            (EventType::KEY, _) => self.key(KeyCode(event.code), event.value != 0),
            (EventType::ABSOLUTE, _) => self.absolute(Axis(event.code), event.value),
            (EventType::RELATIVE, _) => self.relative(RelativeAxisCode(event.code), event.value),
            _ => {}
        }
        None
    }

    fn key(&mut self, key: KeyCode, down: bool) {
        let touches = Some(key) == self.touch_key;
        if touches {
            self.released = !down;
        }
        self.held.retain(|&held| held != key);
        if down && (touches || SEVERAL_FINGERS.contains(&key)) {
            self.held.push(key);
        }
    }

    fn absolute(&mut self, axis: Axis, value: i32) {
        let multi = matches!(self.protocol, Protocol::TypeA | Protocol::TypeB);
        if axis == Axis::ABS_MT_SLOT && self.protocol == Protocol::TypeB {
            self.slot = usize::try_from(value).unwrap_or(usize::MAX);
        }
        let Some(Slot { tracking_id, touch }) = self.slots.get_mut(self.slot) else { return };
        match (multi, axis) {
            (true, Axis::ABS_MT_POSITION_X) | (false, Axis::ABS_X) => touch.x = value,
            (true, Axis::ABS_MT_POSITION_Y) | (false, Axis::ABS_Y) => touch.y = value,
            (true, Axis::ABS_MT_PRESSURE) => touch.pressure = value,
            (true, Axis::ABS_MT_TOOL_TYPE) => touch.palm = value == TOOL_PALM,
            (true, Axis::ABS_MT_DISTANCE) => touch.hovering = value > 0,
            (false, Axis::ABS_PRESSURE) => {
                if (touch.pressure > 0) != (value > 0) {
                    self.released = value <= 0;
                }
                touch.pressure = value;
            }
            (true, Axis::ABS_MT_TRACKING_ID) if *tracking_id != Some(value) => {
                *tracking_id = (value >= 0).then_some(value);
                self.last_id += 1;
                touch.id = self.last_id;
                self.released &= value < 0;
            }
            _ => {}
        }
        if self.protocol == Protocol::TypeA
            && matches!(axis, Axis::ABS_MT_POSITION_X | Axis::ABS_MT_POSITION_Y)
        {
            *tracking_id = Some(0);
        }
    }

    fn relative(&mut self, axis: RelativeAxisCode, value: i32) {
        let touch = &mut self.slots[0].touch;
        match (self.protocol, axis) {
            (Protocol::Mouse, RelativeAxisCode::REL_X) => touch.x = touch.x.saturating_add(value),
            (Protocol::Mouse, RelativeAxisCode::REL_Y) => touch.y = touch.y.saturating_add(value),
            _ => {}
        }
    }

    fn close_contact(&mut self) {
        if self.protocol == Protocol::TypeA {
            let Slot { tracking_id, touch } = std::mem::take(&mut self.slots[0]);
            if tracking_id.is_some() && self.listed.len() < MAX_CONTACTS {
                self.listed.push(touch);
            }
        }
    }

    fn close_frame(&mut self, time_us: i64) -> &Frame {
        match self.protocol {
            Protocol::TypeB => {
                let tracked = self.slots.iter().filter(|slot| slot.tracking_id.is_some());
                let touches = tracked
                    .map(|Slot { touch, .. }| Touch { hovering: touch.hovering || self.released, ..*touch });
                self.frame.touches.clear();
                self.frame.touches.extend(touches);
            }
            Protocol::TypeA => {
                self.follow_listed();
                std::mem::swap(&mut self.frame.touches, &mut self.listed);
                self.listed.clear();
            }
            Protocol::Single | Protocol::Mouse => {
                let touch = self.slots[0].touch;
                self.frame.pointer = Some(touch).filter(|_| self.hovers);
                let down = self.touch_key.map_or(touch.pressure > 0, |key| self.held.contains(&key));
                self.last_id += u64::from(self.frame.touches.is_empty());
                self.frame.touches.clear();
                self.frame
                    .touches
                    .extend((down && !self.released).then_some(Touch { id: self.last_id, ..touch }));
            }
        }
        let several =
            self.frame.touches.len() > 1 || self.held.iter().any(|key| SEVERAL_FINGERS.contains(key));
        self.frame.crowded = several && (self.semi_mt || self.protocol == Protocol::Single);
        self.frame.time_us = time_us;
        &self.frame
    }

    /// Gives each of type A's contacts the id of the nearest one in the last frame, closest pairs first.
    fn follow_listed(&mut self) {
        let mut pairs = Vec::new();
        for old in &self.frame.touches {
            for (index, new) in self.listed.iter().enumerate() {
                let gap = f64::from(old.x.abs_diff(new.x)).hypot(f64::from(old.y.abs_diff(new.y)));
                pairs.push((gap, old.id, index));
            }
        }
        pairs.sort_by(|one, other| one.0.total_cmp(&other.0));
        self.listed.iter_mut().for_each(|touch| touch.id = 0);
        for (_, id, index) in pairs {
            if self.listed[index].id == 0 && self.listed.iter().all(|touch| touch.id != id) {
                self.listed[index].id = id;
            }
        }
        for touch in self.listed.iter_mut().filter(|touch| touch.id == 0) {
            self.last_id += 1;
            touch.id = self.last_id;
        }
    }
}
