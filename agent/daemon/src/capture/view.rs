//! The screen during a capture: where touches fall on it, and what it is told of them.

use tacit_factors::pattern::{Dots, Drawn, Sample, Stroke};
use tacit_protocol::Error;
use tacit_screen::{Finger, Layout, Point, Purpose, Scene, Stage, Surface};
use tacit_sensors::touch::{Device, Glimpse, Kind, Transform};

use crate::{
    accounts::Account,
    agent::{Agent, sentence},
    display::{Screen, Wish},
    logind::Session,
};

pub struct View {
    pub(super) screen: Screen,
    layout: Layout,
    scene: Scene,
    shows_trail: bool,
    /// The touch on show, by when it began, and how many of its samples have been sent.
    sent: Option<(i64, usize)>,
    /// What stays lit and marked between movements.
    finger: Finger,
}

/// How the screen opens.
pub struct Opening<'a> {
    pub account: &'a Account,
    pub purpose: &'a (dyn Fn(Option<&Session>) -> Purpose + Sync),
    pub stage: Stage,
    pub grid: bool,
    pub trail: bool,
    pub tries_left: Option<u32>,
}

impl Agent {
    /// Takes the screen for the first of `devices`, which is a touchscreen if any is.
    pub async fn view(&self, seat: &str, devices: &[Device], opening: Opening<'_>) -> Result<View, Error> {
        let Opening { account, purpose, stage, grid, trail, tries_left } = opening;
        let surface = match devices.first().map(|device| device.kind) {
            Some(Kind::Touchscreen | Kind::Pen) | None => Surface::Screen,
            Some(Kind::Touchpad) => Surface::Touchpad,
            Some(Kind::Mouse) => Surface::Mouse,
        };
        let mut scene = Scene {
            user: account.name.clone(),
            purpose: Purpose::Verify,
            greeting: None,
            stage,
            remark: None,
            syllable: None,
            surface,
            grid,
            seconds_left: None,
            tries_left,
        };
        let complete = |covered: Option<&Session>| {
            let is_theirs =
                covered.is_some_and(|session| session.uid == account.uid && !session.login_screen);
            scene.greeting = self.store.greeting(account).ok().flatten().filter(|_| is_theirs);
            scene.purpose = purpose(covered);
            scene.clone()
        };
        let screen =
            self.take_screen(seat, devices.first().map(Wish::of).unwrap_or_default(), complete).await;
        let screen = screen.inspect_err(|error| tracing::info!("No screen: {}", sentence(error)))?;
        let (width, height) = screen.panel.upright();
        Ok(View {
            screen,
            layout: Layout::new(width, height),
            scene,
            shows_trail: trail,
            sent: None,
            finger: Finger::default(),
        })
    }
}

impl View {
    /// Waits for the screen to go by itself, which without a screen is never. Safe to cancel.
    pub(super) async fn ended(view: &mut Option<Self>) -> Error {
        let Some(shown) = view else { return std::future::pending().await };
        let error = shown.screen.ended().await;
        *view = None;
        error
    }

    pub(super) fn restage(&mut self, change: impl FnOnce(&mut Scene)) {
        let before = self.scene.clone();
        change(&mut self.scene);
        self.screen.show((self.scene != before).then(|| self.scene.clone()), self.finger.clone());
    }

    /// The trail goes when the finger lifts, so a pattern never stays on show.
    pub(super) fn track(&mut self, device: &Device, glimpse: &Glimpse<'_>) {
        let (began, samples) = glimpse.touch.unwrap_or((0, &[]));
        let from = self
            .sent
            .filter(|&(shown, count)| shown == began && count <= samples.len())
            .map(|(_, count)| count);
        self.sent = glimpse.touch.map(|_| (began, samples.len()));
        let place = |sample: &Sample| self.place(device, [sample.x, sample.y]);
        let visible = if self.shows_trail { samples } else { &[] };
        let pointer = samples.last().map(place).or(glimpse.hover.map(|point| self.place(device, point)));
        let lit = Dots::touched(
            visible.iter().filter(|_| self.scene.grid).map(|sample| self.layout.grid.share(place(sample))),
        );
        let trail = visible.iter().skip(from.unwrap_or(0)).map(place).collect();
        let pointer = pointer
            .filter(|_| device.kind != Kind::Touchscreen)
            .map(|point| point.map(|share| share.clamp(0.0, 1.0)));
        self.finger = Finger { lit, pointer, ..Finger::default() };
        self.screen.show(None, Finger { clear: from.is_none(), trail, ..self.finger.clone() });
    }

    /// By where it ends, since a tap that comes within the lift tolerance is part of the stroke before it.
    pub(super) fn is_on_cancel(&self, device: &Device, touch: &Stroke) -> bool {
        touch
            .samples()
            .last()
            .is_some_and(|sample| self.layout.cancel.contains(self.place(device, [sample.x, sample.y])))
    }

    /// `None` if the stroke joins too few dots to be a try.
    pub(super) fn read(&self, device: &Device, stroke: Stroke) -> Option<Drawn> {
        if !self.scene.grid {
            return Some(stroke.into());
        }
        Drawn::on_grid(&stroke, |point| self.layout.grid.share(self.place(device, point)))
    }

    /// Where a point of the device lies on the upright screen. A touchpad or a mouse stands for the grid.
    fn place(&self, device: &Device, point: Point) -> Point {
        match device.quarter_turns {
            _ if !device.kind.is_direct() => self.layout.grid.at(point),
            Some(_) => point,
            None => Transform::IDENTITY.turned(self.screen.panel.quarter_turns).apply(point),
        }
    }
}
