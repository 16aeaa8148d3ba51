//! Live capture from the devices of one attempt.

mod kernel;
mod socket;
mod sys;

use std::io;

use futures_util::future::select_all;
use tacit_factors::pattern::Stroke;

use self::{kernel::Kernel, socket::Socket};
use super::{Decoder, Description, Device, Event, Report, Source, Spoiled, Traced, Tracer, Transform};

/// The open devices of one attempt. Dropping it gives them back.
#[derive(Default)]
pub struct Panel {
    open: Vec<(Device, Link)>,
}

pub enum Input {
    Stroke(Stroke),
    Spoiled(Spoiled),
    /// A key was pressed on a keyboard that shares its event node with the pad. The grab keeps Ctrl-C from
    /// the terminal, so any key stands for it.
    Key,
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
    /// Makes `devices` the open ones: opens those that are new, and lets go of the rest. One that fails does
    /// not keep the others from working, so it is an error only if none is left.
    pub async fn hold(&mut self, devices: &[Device]) -> Result<(), PanelError> {
        self.open.retain(|(device, _)| devices.contains(device));
        let mut failure = None;
        for device in devices {
            if self.open.iter().all(|(open, _)| open != device) {
                match Link::open(device).await {
                    Ok(link) => self.open.push((device.clone(), link)),
                    Err(error) => failure = Some(PanelError { device: Box::new(device.clone()), error }),
                }
            }
        }
        failure.filter(|_| self.open.is_empty()).map_or(Ok(()), Err)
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
    async fn open(device: &Device) -> io::Result<Self> {
        Ok(match &device.source {
            Source::Hardware(node) | Source::Virtual(node) => {
                Self::Kernel(Box::new(Kernel::open(device, node).await?))
            }
            Source::Socket(path) => Self::Socket(Box::new(Socket::open(path, device.transform).await?)),
        })
    }

    async fn next(&mut self) -> io::Result<Input> {
        match self {
            Self::Kernel(kernel) => kernel.next().await,
            Self::Socket(socket) => socket.next().await,
        }
    }
}

/// Events in, strokes out.
struct Reader {
    decoder: Decoder,
    tracer: Tracer,
}

impl Reader {
    fn new(description: &Description, transform: Transform) -> io::Result<Self> {
        let parts = Decoder::new(description).zip(Tracer::new(description, transform));
        let (decoder, tracer) = parts.ok_or_else(|| io::Error::other("it reports no position"))?;
        Ok(Self { decoder, tracer })
    }

    /// Returns whether this event says that others were lost.
    fn push(&mut self, event: Event) -> bool {
        let report = self.decoder.push(event);
        report.iter().for_each(|report| self.tracer.push(report));
        matches!(report, Some(Report::Dropped))
    }

    fn pop(&mut self) -> Option<Input> {
        self.tracer.pop().map(|traced| match traced {
            Traced::Stroke(stroke) => Input::Stroke(stroke),
            Traced::Spoiled(why) => Input::Spoiled(why),
        })
    }
}
