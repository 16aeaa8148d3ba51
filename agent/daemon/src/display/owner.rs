//! The thread that takes the display, shows frames on it, and gives it back.

use std::{
    fs::File,
    io,
    os::unix::fs::FileExt,
    path::{Path, PathBuf},
    sync::mpsc::{Receiver, RecvTimeoutError},
    time::{Duration, Instant},
};

use tacit_protocol::Error;
use tacit_screen::{
    Finger, Scene,
    wire::{Message, Panel},
};
use tokio::{runtime::Handle, sync::oneshot};

use super::{
    SEAT, Wish,
    output::Output,
    renderer::Renderer,
    scanout::Scanout,
    terminal::{LateSwitch, Left, Terminal, patiently},
};
use crate::{
    agent::unavailable,
    logind::{Logind, Session},
};

/// How soon Esc and a switch of terminal are noticed.
const POLL: Duration = Duration::from_millis(10);
/// From the agent, which speaks four times a second.
const LONGEST_SILENCE: Duration = Duration::from_secs(3);
/// The first frame may have to load fonts from a cold disk. The display is not yet taken then.
const FIRST_FRAME: Duration = Duration::from_secs(5);
const NEXT_FRAME: Duration = Duration::from_secs(2);
const LOGIND_PATIENCE: Duration = Duration::from_secs(2);
/// GDM has taken up to 7 s to ask for the terminal after a grant.
const HAND_OVER: Duration = Duration::from_secs(9);
/// The frame in a file that stands in for the display.
const FILE_PANEL: Panel = Panel { width: 800, height: 480, quarter_turns: 0 };

pub(super) enum Command {
    Show(Option<Box<Scene>>, Finger),
    /// Leaves the last scene up for a while, and then goes.
    Close {
        pause: Duration,
        hand_over: bool,
    },
}

pub(super) struct Owner {
    pub(super) wish: Wish,
    pub(super) file: Option<PathBuf>,
    /// For the renderer, where we are root.
    pub(super) uid: Option<u32>,
    pub(super) scene: Scene,
    /// What was in front when the scene was made.
    pub(super) covered: Option<Session>,
    pub(super) inbox: Receiver<Command>,
    pub(super) logind: Logind,
    pub(super) runtime: Handle,
}

enum Parting {
    Closed { hand_over: bool },
    Cancelled,
}

impl Owner {
    /// `end` is sent when the display is no longer ours, and is `Ok` only if the screen was up until it was closed.
    /// The terminal may be kept for longer.
    pub(super) fn run(
        self,
        announce: oneshot::Sender<Panel>,
        end: oneshot::Sender<Result<(), Error>>,
    ) -> Option<LateSwitch> {
        let mut terminal = None;
        let parting = match &self.file {
            Some(path) => self.show_in_file(path, announce),
            None => self.show_on_display(&mut terminal, announce),
        };
        let linger = if matches!(parting, Ok(Parting::Closed { hand_over: true })) {
            HAND_OVER
        } else {
            Duration::ZERO
        };
        _ = end.send(match parting {
            Ok(Parting::Closed { .. }) => Ok(()),
            Ok(Parting::Cancelled) => Err(Error::Cancelled("Cancelled.".to_owned())),
            Err(error) => Err(unavailable(format!("The screen cannot be shown: {error}."))),
        });
        match terminal?.give_back(linger) {
            Ok(Left::Back) => self.await_logind(self.covered.is_some()),
            Ok(Left::Elsewhere) => {}
            Ok(Left::NeverCame(late)) => return Some(late),
            Err(error) => {
                tracing::error!("The terminal was not given back, so systemd must recover it: {error}");
                std::process::exit(1);
            }
        }
        None
    }

    fn show_on_display(
        &self,
        terminal: &mut Option<Terminal>,
        announce: oneshot::Sender<Panel>,
    ) -> io::Result<Parting> {
        let output = Output::choose(&self.wish)?;
        let mut renderer = self.first_frame(output.panel)?;
        let terminal = terminal.insert(Terminal::open()?);
        // The first frame took time. It must not appear unwanted, or over someone else's session.
        if announce.is_closed() || self.in_front().as_ref() != Some(&self.covered) {
            return Ok(Parting::Cancelled);
        }
        terminal.take()?;
        self.await_logind(false);
        let mut scanout = Scanout::start(&output, &renderer)?;
        _ = announce.send(output.panel);
        self.relay(
            output.panel,
            || terminal.is_cancelled(),
            |message| {
                let damage = renderer.draw(message, NEXT_FRAME)?;
                scanout.update(&renderer, damage)
            },
        )
    }

    fn show_in_file(&self, path: &Path, announce: oneshot::Sender<Panel>) -> io::Result<Parting> {
        let file = File::create(path)?;
        let mut renderer = self.first_frame(FILE_PANEL)?;
        let mut frame = vec![0; FILE_PANEL.frame_bytes()];
        let mut save =
            |renderer: &Renderer| renderer.read(0, 0, &mut frame).and_then(|()| file.write_all_at(&frame, 0));
        save(&renderer)?;
        _ = announce.send(FILE_PANEL);
        let parting = self.relay(
            FILE_PANEL,
            || Ok(false),
            |message| renderer.draw(message, NEXT_FRAME).and_then(|_| save(&renderer)),
        );
        file.set_len(0).and(parting)
    }

    fn first_frame(&self, panel: Panel) -> io::Result<Renderer> {
        let mut renderer = Renderer::start(panel, self.uid)?;
        renderer.draw(
            &Message { panel, scene: Some(self.scene.clone()), finger: Finger::default() },
            FIRST_FRAME,
        )?;
        Ok(renderer)
    }

    fn relay(
        &self,
        panel: Panel,
        mut is_cancelled: impl FnMut() -> io::Result<bool>,
        mut draw: impl FnMut(&Message) -> io::Result<()>,
    ) -> io::Result<Parting> {
        let mut heard = Instant::now();
        while !is_cancelled()? {
            let first = match self.inbox.recv_timeout(POLL) {
                Ok(command) => command,
                Err(RecvTimeoutError::Timeout) if heard.elapsed() < LONGEST_SILENCE => continue,
                Err(RecvTimeoutError::Timeout) => {
                    return Err(io::Error::other("the agent has stopped drawing"));
                }
                Err(RecvTimeoutError::Disconnected) => break,
            };
            // Whatever came during the last frame goes into one, so a slow display never falls behind.
            let mut message = Message { panel, scene: None, finger: Finger::default() };
            let mut close = None;
            for command in [first].into_iter().chain(self.inbox.try_iter()) {
                match command {
                    Command::Show(scene, finger) => message.absorb(scene.map(|scene| *scene), finger),
                    Command::Close { pause, hand_over } => close = Some((pause, hand_over)),
                }
            }
            draw(&message)?;
            heard = Instant::now();
            if let Some((pause, hand_over)) = close {
                while !is_cancelled()? {
                    if heard.elapsed() >= pause {
                        return Ok(Parting::Closed { hand_over });
                    }
                    std::thread::sleep(POLL);
                }
                break;
            }
        }
        Ok(Parting::Cancelled)
    }

    /// A second switch before logind has seen the first can leave the desktop's devices paused.
    fn await_logind(&self, session_in_front: bool) {
        let has_seen = || self.in_front().is_some_and(|active| active.is_some() == session_in_front);
        _ = patiently(LOGIND_PATIENCE, || Ok(has_seen().then_some(())));
    }

    /// `None` if logind does not answer.
    fn in_front(&self) -> Option<Option<Session>> {
        self.runtime.block_on(async {
            tokio::time::timeout(LOGIND_PATIENCE, self.logind.active_at(SEAT)).await.ok()?.ok()
        })
    }
}
