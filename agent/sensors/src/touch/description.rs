use std::collections::{BTreeMap, BTreeSet};

use evdev::{AbsoluteAxisCode as Axis, KeyCode};

/// What a device can report, as the kernel or a recording's header states it.
#[derive(Clone, Debug, Default)]
pub struct Description {
    pub name: String,
    pub axes: BTreeMap<u16, Range>,
    pub keys: BTreeSet<u16>,
    /// With two fingers down it reports the corners of a box, not the fingers.
    pub semi_mt: bool,
    /// It reports motion rather than position.
    pub relative: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Range {
    pub min: i32,
    pub max: i32,
}

/// How a device reports contacts; see the kernel's `multi-touch-protocol.rst`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Protocol {
    /// Slots with tracking ids; only changes are sent.
    TypeB,
    /// Every frame lists every contact, in no fixed order.
    TypeA,
    /// One position: old touchpads, resistive screens, pens, and the tablets of virtual machines.
    Single,
    /// Motion, which draws while the left button is held.
    Mouse,
}

impl Description {
    /// `None` for a device that cannot draw.
    pub fn protocol(&self) -> Option<Protocol> {
        let has = |axis| self.range(axis).is_some();
        if has(Axis::ABS_MT_POSITION_X) && has(Axis::ABS_MT_POSITION_Y) {
            let slotted = self.axes.contains_key(&Axis::ABS_MT_SLOT.0);
            Some(if slotted { Protocol::TypeB } else { Protocol::TypeA })
        } else if has(Axis::ABS_X) && has(Axis::ABS_Y) {
            Some(Protocol::Single)
        } else {
            (self.relative && self.has_key(KeyCode::BTN_LEFT)).then_some(Protocol::Mouse)
        }
    }

    pub(super) fn range(&self, axis: Axis) -> Option<Range> {
        self.axes.get(&axis.0).copied().filter(|range| range.min < range.max)
    }

    pub(super) fn has_key(&self, key: KeyCode) -> bool {
        self.keys.contains(&key.0)
    }
}

impl Range {
    /// Where `value` lies, from 0 at the minimum to 1 at the maximum.
    pub(super) fn share(self, value: i32) -> f32 {
        ((f64::from(value) - f64::from(self.min)) / (f64::from(self.max) - f64::from(self.min))) as f32
    }
}

impl Protocol {
    pub fn name(self) -> &'static str {
        match self {
            Self::TypeB => "B",
            Self::TypeA => "A",
            Self::Single => "single",
            Self::Mouse => "mouse",
        }
    }
}
