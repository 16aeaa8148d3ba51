//! Live capture from the devices of one attempt.

mod kernel;
mod socket;
mod sys;

use std::{io, time::Duration};

use futures_util::future::select_all;
use tacit_factors::pattern::Stroke;
use tokio::time::{Instant, timeout_at};

use self::{kernel::Kernel, socket::Socket};
pub(crate) use self::{kernel::read_events, sys::watch};
use super::{
    Decoder, Description, Device, Event, Glimpse, Report, Source, Spoiled, Traced, Tracer, Transform,
};
use crate::keyboard::Key;

/// The open devices of one attempt. Dropping it gives them back.
pub struct Panel {
    lift_tolerance: Duration,
    open: Vec<(Device, Link)>,
}

pub enum Input {
    /// And its touch-down, since the zero of the monotonic clock.
    Stroke(Stroke, Duration),
    /// A tap or a swipe.
    Slight(Stroke),
    Spoiled(Spoiled),
    /// Nothing has ended, but [`Panel::glimpse`] may have changed.
    Moved,
    /// A key was pressed on a keyboard that shares its event node with the pad. The grab keeps Ctrl-C from
    /// the terminal, so any key that is not wanted stands for it.
    Key(Key),
}

#[derive(Debug, thiserror::Error)]
#[error("The {} \"{}\" {}.", device.kind.name(), device.name, explain(error))]
pub struct PanelError {
    device: Box<Device>,
    error: io::Error,
}

fn explain(error: &io::Error) -> String {
    match (error.kind(), error.raw_os_error()) {
        (io::ErrorKind::NotFound | io::ErrorKind::UnexpectedEof, _) | (_, Some(libc::ENODEV)) => {
            "is gone. Plug it in again".to_owned()
        }
        (io::ErrorKind::ResourceBusy, _) => "is held by another program".to_owned(),
        _ => format!("cannot be read: {error}"),
    }
}

enum Link {
    Kernel(Box<Kernel>),
    Socket(Box<Socket>),
}

impl Panel {
    pub fn new(lift_tolerance: Duration) -> Self {
        Self { lift_tolerance, open: Vec::new() }
    }

    pub fn glimpse(&mut self, device: &Device) -> Glimpse<'_> {
        let reader =
            self.open.iter_mut().find(|(open, _)| open == device).and_then(|(_, link)| link.reader());
        reader.map(|reader| reader.tracer.glimpse()).unwrap_or_default()
    }

    /// Makes `devices` the open ones: opens those that are new, and lets go of the rest. One that fails does
    /// not keep the others from working, so it is an error only if none is left.
    pub async fn hold(&mut self, devices: &[Device]) -> Result<(), PanelError> {
        self.open.retain(|(device, _)| devices.contains(device));
        let mut failure = None;
        for device in devices {
            if self.open.iter().all(|(open, _)| open != device) {
                match Link::open(
                    device,
                    Reading { transform: device.transform, lift_tolerance: self.lift_tolerance },
                )
                .await
                {
                    Ok(link) => self.open.push((device.clone(), link)),
                    Err(error) => failure = Some(PanelError { device: Box::new(device.clone()), error }),
                }
            }
        }
        failure.filter(|_| self.open.is_empty()).map_or(Ok(()), Err)
    }

    /// Whether [`Self::next`] is waiting for a stroke, or only for a cancel. A socket is told which.
    pub fn want_stroke(&mut self, wanted: bool) {
        for (_, link) in &mut self.open {
            if let Link::Socket(socket) = link {
                socket.wanted = wanted;
            }
        }
    }

    /// Waits for the next thing that the person does, on whichever device. Safe to cancel.
    pub async fn next(&mut self) -> Result<(Device, Input), PanelError> {
        loop {
            if self.open.is_empty() {
                return std::future::pending().await;
            }
            let (input, index, _) =
                select_all(self.open.iter_mut().map(|(_, link)| Box::pin(link.next()))).await;
            match input {
                Ok(input) => return Ok((self.open[index].0.clone(), input)),
                Err(error) => {
                    let (device, _) = self.open.remove(index);
                    if self.open.is_empty() {
                        return Err(PanelError { device: Box::new(device), error });
                    }
                }
            }
        }
    }
}

impl Link {
    async fn open(device: &Device, reading: Reading) -> io::Result<Self> {
        Ok(match &device.source {
            Source::Hardware(node) | Source::Virtual(node) => {
                Self::Kernel(Box::new(Kernel::open(device, node, reading).await?))
            }
            Source::Socket(path) => Self::Socket(Box::new(Socket::open(path, reading).await?)),
        })
    }

    async fn next(&mut self) -> io::Result<Input> {
        if let Some(deadline) = self.reader().and_then(|reader| reader.waits_until) {
            if let Ok(input) = timeout_at(deadline, self.read()).await {
                return input;
            }
            self.reader().into_iter().for_each(Reader::stop_waiting);
        }
        self.read().await
    }

    fn reader(&mut self) -> Option<&mut Reader> {
        match self {
            Self::Kernel(kernel) => kernel.reader(),
            Self::Socket(socket) => socket.reader.as_mut(),
        }
    }

    async fn read(&mut self) -> io::Result<Input> {
        match self {
            Self::Kernel(kernel) => kernel.next().await,
            Self::Socket(socket) => socket.next().await,
        }
    }
}

/// How a device's events are to be read.
#[derive(Clone, Copy)]
struct Reading {
    transform: Transform,
    lift_tolerance: Duration,
}

/// Events in, strokes out.
struct Reader {
    decoder: Decoder,
    tracer: Tracer,
    lift_tolerance: Duration,
    /// For a lifted finger to come back.
    waits_until: Option<Instant>,
    moved: bool,
}

impl Reader {
    fn new(description: &Description, Reading { transform, lift_tolerance }: Reading) -> io::Result<Self> {
        let parts = Decoder::new(description).zip(Tracer::new(description, transform, lift_tolerance));
        let (decoder, tracer) = parts.ok_or_else(|| io::Error::other("it reports no position"))?;
        Ok(Self { decoder, tracer, lift_tolerance, waits_until: None, moved: false })
    }

    /// Returns whether this event says that others were lost.
    fn push(&mut self, event: Event) -> bool {
        let Some(report) = self.decoder.push(event) else { return false };
        self.tracer.push(&report);
        self.moved = true;
        self.waits_until = self
            .tracer
            .is_waiting()
            .then(|| self.waits_until.unwrap_or_else(|| Instant::now() + self.lift_tolerance));
        matches!(report, Report::Dropped)
    }

    fn stop_waiting(&mut self) {
        self.tracer.stop_waiting();
        self.waits_until = None;
    }

    /// A movement is worth telling only once the reader has `caught_up` with the device.
    fn pop(&mut self, caught_up: bool) -> Option<Input> {
        match self.tracer.pop() {
            Some(Traced::Stroke(stroke, down)) => Some(Input::Stroke(stroke, down)),
            Some(Traced::Slight(stroke)) => Some(Input::Slight(stroke)),
            Some(Traced::Spoiled(why)) => Some(Input::Spoiled(why)),
            None => (caught_up && std::mem::take(&mut self.moved)).then_some(Input::Moved),
        }
    }
}
