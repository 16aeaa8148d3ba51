//! Keeps the Cyton streaming beside whatever else an attempt does, and cuts a take for each stroke.

use std::{ops::Range, time::Duration};

use tacit_factors::emg::Take;
use tacit_protocol::Error;
use tacit_sensors::{
    cyton::{self, Board, Fault, Node, Settings, Stream},
    touch::Device,
};
use tokio::{
    sync::{mpsc, oneshot},
    task::JoinHandle,
    time::Instant,
};

use crate::{
    agent::{Agent, sentence, unavailable},
    capture::{Capture, Touched},
};

const TOO_SOON: &str = "The Cyton was still starting. Draw again.";
const NOT_USB: &str = "The Cyton's port is not a USB serial device, and [emg] in the configuration does not have allow_virtual = true.";

type Cut = (Range<Duration>, oneshot::Sender<Result<cyton::Capture, Fault>>);

/// Dropping it stops the board and closes its port.
pub struct Recorder {
    cuts: mpsc::Sender<Cut>,
    /// Ends only when the board fails.
    task: JoinHandle<Error>,
}

/// The board has failed, or keeps failing.
pub struct Lost {
    pub why: String,
    /// A stroke that was drawn meanwhile.
    pub touched: Option<Touched>,
}

impl Agent {
    /// Only the first start after the agent's own resets the board.
    pub fn start_cyton(&self, settings: Settings) -> impl Future<Output = Result<Stream, Error>> + use<> {
        let known = self.cyton.clone();
        let allow_virtual = self.config().is_ok_and(|config| config.emg.allow_virtual);
        async move {
            let board = Board::open(&settings).await.map_err(unavailable)?;
            if board.node() != Node::Usb && !allow_virtual {
                return Err(unavailable(NOT_USB));
            }
            let before = *known.borrow();
            let stream = board.start(before).await.map_err(unavailable)?;
            known.send_replace(Some(stream.known()));
            Ok(stream)
        }
    }
}

impl Recorder {
    /// Returns at once, so that nobody waits for the board to start.
    pub fn new(start: impl Future<Output = Result<Stream, Error>> + Send + 'static) -> Self {
        let (cuts, asked) = mpsc::channel(1);
        let task = tokio::spawn(async move {
            match start.await {
                Ok(stream) => unavailable(serve(stream, asked).await),
                Err(error) => error,
            }
        });
        Self { cuts, task }
    }

    /// As [`Capture::stroke`], with the forearm's take. A stroke that the stream does not cover is asked for again.
    /// Not to be called again once the board is [`Lost`].
    pub async fn stroke<Look>(
        &mut self,
        capture: &mut Capture<'_>,
        deadline: Instant,
        look: impl Fn() -> Look,
    ) -> Result<Result<(Touched, Take), Lost>, Error>
    where
        Look: Future<Output = Result<Vec<Device>, Error>>,
    {
        let mut has_faltered = false;
        loop {
            let touched = tokio::select! {
                biased;
                why = self.failure() => return Ok(Err(Lost { why, touched: None })),
                touched = capture.stroke(deadline - Instant::now(), &look) => touched?,
            };
            let (reply, cut) = oneshot::channel();
            let cut = async {
                self.cuts.send((touched.span.clone(), reply)).await.ok()?;
                cut.await.ok()
            };
            match capture.meanwhile(cut, &look).await? {
                Some(Ok(cyton::Capture::Take(take))) => return Ok(Ok((touched, take))),
                Some(Ok(cyton::Capture::TooLate)) => capture.remark(TOO_SOON).await,
                Some(Err(fault)) if std::mem::replace(&mut has_faltered, true) => {
                    return Ok(Err(Lost { why: fault.to_string(), touched: Some(touched) }));
                }
                Some(Err(fault)) => capture.remark(format!("{fault} Then draw again.")).await,
                None => return Ok(Err(Lost { why: self.failure().await, touched: Some(touched) })),
            }
        }
    }

    async fn failure(&mut self) -> String {
        (&mut self.task).await.map_or_else(|error| error.to_string(), |error| sentence(&error))
    }
}

impl Drop for Recorder {
    fn drop(&mut self) {
        self.task.abort();
    }
}

async fn serve(mut stream: Stream, mut asked: mpsc::Receiver<Cut>) -> Fault {
    loop {
        let result = tokio::select! {
            biased;
            Some((span, reply)) = asked.recv() => match stream.take(span).await {
                cut @ (Ok(_) | Err(Fault::Lossy { .. } | Fault::OutOfStep)) => reply.send(cut).or(Ok(())),
                Err(fault) => Err(fault),
            },
            pumped = stream.pump() => pumped,
        };
        if let Err(fault) = result {
            return fault;
        }
    }
}
