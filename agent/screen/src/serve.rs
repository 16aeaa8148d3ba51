//! `--serve`: the screen's end of the wire.

use std::fs::File;
use std::io::{self, BufRead, BufReader, ErrorKind, Write};
use std::os::fd::AsFd;
use std::os::unix::net::UnixStream;

use anyhow::{Context, Result, ensure};
use tacit_screen::wire::{MAX_MESSAGE_BYTES, Message};

use crate::frame;
use crate::renderer::Renderer;

pub fn run() -> Result<()> {
    let socket = UnixStream::from(io::stdin().as_fd().try_clone_to_owned()?);
    socket.local_addr().context("standard input is not a Unix socket; --serve is for tacitd to run")?;
    let output = File::from(io::stdout().as_fd().try_clone_to_owned()?);
    match serve(&socket, &output) {
        Err(error) if error.downcast_ref().is_some_and(agent_has_gone) => Ok(()),
        outcome => outcome,
    }
}

fn serve(mut socket: &UnixStream, output: &File) -> Result<()> {
    let mut input = BufReader::new(socket);
    let mut next = receive(&mut input)?;
    let Some(Message { panel, .. }) = next else { return Ok(()) };
    let mut renderer = Renderer::new(panel)?;
    let mut frame = frame::map(output, panel.frame_bytes())?;
    while let Some(message) = next {
        ensure!(message.panel == panel, "the panel changed between messages");
        let damage = renderer.update(&mut frame, message.scene, &message.finger)?;
        socket.write_all(&damage.encode())?;
        next = receive(&mut input)?;
    }
    Ok(())
}

/// `None` at the end of the input.
fn receive(input: &mut impl BufRead) -> Result<Option<Message>> {
    if input.fill_buf()?.is_empty() {
        return Ok(None);
    }
    let mut length = [0; 4];
    input.read_exact(&mut length).context("a message is cut short")?;
    let length = u32::from_le_bytes(length) as usize;
    ensure!(
        length <= MAX_MESSAGE_BYTES,
        "a message of {length} bytes is over the limit of {MAX_MESSAGE_BYTES}"
    );
    let mut body = vec![0; length];
    input.read_exact(&mut body).context("a message is cut short")?;
    let (message, rest) = postcard::take_from_bytes(&body).context("a message is malformed")?;
    ensure!(rest.is_empty(), "a message is malformed: {} bytes follow its end", rest.len());
    Ok(Some(message))
}

/// An attempt may end while a frame is being drawn.
fn agent_has_gone(error: &io::Error) -> bool {
    matches!(error.kind(), ErrorKind::BrokenPipe | ErrorKind::ConnectionReset)
}
