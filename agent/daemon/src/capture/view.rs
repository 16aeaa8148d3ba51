//! The screen during a capture: where touches fall on it, and what it is told of them.

use tacit_factors::pattern::{Dots, Drawn, Sample, Stroke};
use tacit_protocol::Error;
use tacit_screen::{Board, Finger, Layout, Point, Purpose, Quiz, Scene, Stage, Surface, Target};
use tacit_sensors::touch::{Device, Glimpse, Kind, Transform};

use crate::{
    accounts::Account,
    agent::{Agent, sentence},
    display::{Screen, Wish},
    logind::Session,
};

pub struct View {
    pub(super) screen: Screen,
    scene: Scene,
    shows_trail: bool,
    /// The touch on show, by when it began, and how many of its samples have been sent.
    sent: Option<(i64, usize)>,
    /// What stays lit and marked between movements.
    finger: Finger,
}

/// Says what the screen is for, given the session that it covers.
pub type Purposing<'a> = dyn Fn(Option<&Session>) -> Purpose + Sync + 'a;

/// How the screen opens.
pub struct Opening<'a> {
    pub account: &'a Account,
    pub purpose: &'a Purposing<'a>,
    pub stage: Stage,
    pub grid: bool,
    pub trail: bool,
    pub tries_left: Option<u32>,
}

impl Agent {
    /// Takes the screen for the first of `devices`, which is a touchscreen if any is.
    pub async fn view(&self, seat: &str, devices: &[Device], opening: Opening<'_>) -> Result<View, Error> {
        self.view_of(seat, devices, opening, None).await
    }

    /// The same, with pictures from its first frame.
    pub async fn view_of(
        &self,
        seat: &str,
        devices: &[Device],
        opening: Opening<'_>,
        quiz: Option<Quiz>,
    ) -> Result<View, Error> {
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
            quiz,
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
        Ok(View { screen, scene, shows_trail: trail, sent: None, finger: Finger::default() })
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
        let (place, grid) = (self.placer(device), self.layout().grid);
        let hover = glimpse.hover.map(&place);
        let place = |sample: &Sample| place([sample.x, sample.y]);
        let visible = if self.shows_trail && !self.has_quiz() { samples } else { &[] };
        let pointer = samples.last().map(place).or(hover);
        let lit =
            Dots::touched(visible.iter().filter(|_| self.scene.grid).map(|sample| grid.share(place(sample))));
        let trail = visible.iter().skip(from.unwrap_or(0)).map(place).collect();
        let pointer = pointer
            .filter(|_| device.kind != Kind::Touchscreen)
            .map(|point| point.map(|share| share.clamp(0.0, 1.0)));
        self.finger = Finger { lit, pointer, ..Finger::default() };
        self.screen.show(None, Finger { clear: from.is_none(), trail, ..self.finger.clone() });
    }

    pub(super) fn has_quiz(&self) -> bool {
        self.scene.quiz.is_some()
    }

    /// A finger on a pad must not cancel by lifting on its way to a picture.
    pub(super) fn is_on_cancel(&self, device: &Device, touch: &Stroke) -> bool {
        device.kind.is_direct()
            && self.end_of(device, touch).is_some_and(|end| self.layout().cancel.contains(end))
    }

    pub(super) fn target_of(&self, device: &Device, touch: &Stroke) -> Option<Target> {
        self.board()?.target_at(self.end_of(device, touch)?)
    }

    /// `None` if the stroke joins too few dots to be a try.
    pub(super) fn read(&self, device: &Device, stroke: Stroke) -> Option<Drawn> {
        if !self.scene.grid {
            return Some(stroke.into());
        }
        let (place, grid) = (self.placer(device), self.layout().grid);
        Drawn::on_grid(&stroke, |point| grid.share(place(point)))
    }

    /// A touch counts where it ends, since a tap that comes within the lift tolerance is part of the stroke before it.
    fn end_of(&self, device: &Device, touch: &Stroke) -> Option<Point> {
        touch.samples().last().map(|sample| self.placer(device)([sample.x, sample.y]))
    }

    /// Where each point of the device lies on the upright screen. A touchpad or a mouse stands for the grid.
    fn placer(&self, device: &Device) -> impl Fn(Point) -> Point + use<> {
        let (grid, is_direct) = (self.layout().grid, device.kind.is_direct());
        let turns = if device.quarter_turns.is_some() { 0 } else { self.screen.panel.quarter_turns };
        let turn = Transform::IDENTITY.turned(turns);
        move |point| if is_direct { turn.apply(point) } else { grid.at(point) }
    }

    fn layout(&self) -> Layout {
        let (width, height) = self.screen.panel.upright();
        self.board().map_or_else(|| Layout::new(width, height), |board| Layout::of(board.regions))
    }

    fn board(&self) -> Option<Board> {
        let (width, height) = self.screen.panel.upright();
        self.scene.quiz.as_ref().map(|quiz| Board::new(width, height, quiz.form, quiz.pictures.len()))
    }
}
