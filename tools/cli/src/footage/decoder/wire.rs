//! What passes between the command and its decoder: a job with an open file one way, facts or pixels the other.

use std::{
    fs::File,
    io::{self, IoSlice, IoSliceMut, Read, Write},
    mem::MaybeUninit,
    os::{fd::AsFd, unix::net::UnixStream},
};

use rustix::net::{
    RecvAncillaryBuffer, RecvAncillaryMessage, RecvFlags, SendAncillaryBuffer, SendAncillaryMessage,
    SendFlags, recvmsg, sendmsg,
};
use serde::{Deserialize, Serialize, de::DeserializeOwned};
use serde_bytes::ByteBuf;

use crate::footage::clock::Stamp;

/// Enough for the times of a day of video frames.
const MAX_MESSAGE_BYTES: usize = 32 << 20;
const CONTROL_BYTES: usize = rustix::cmsg_space!(ScmRights(1));

#[derive(Serialize, Deserialize)]
pub enum Job {
    Probe,
    FrameTimes,
    Render(Source, Vec<Shape>),
}

#[derive(Serialize, Deserialize)]
pub enum Answer {
    Facts(Facts),
    /// In seconds from the first frame.
    FrameTimes(Vec<f64>),
    /// Upright RGB, in each shape that was asked for.
    Pixels(Vec<ByteBuf>),
    /// The cause.
    Refused(String),
}

#[derive(Clone, Copy, Serialize, Deserialize)]
pub enum Source {
    Photo,
    /// The last frame up to this second that decodes by itself.
    Near(f64),
    Exactly(f64),
    Camera,
}

#[derive(Clone, Copy, Serialize, Deserialize)]
pub struct Shape {
    pub width: usize,
    pub height: usize,
    /// The share of the height that is cut from the top, and again from the bottom.
    pub band: f64,
    /// Whether it is cropped to keep its proportions, or else stretched.
    pub undistorted: bool,
}

#[derive(Serialize, Deserialize)]
pub struct Facts {
    pub stamp: Option<Stamp>,
    /// Upright.
    pub width: u32,
    pub height: u32,
    /// None for a photo.
    pub duration_s: Option<f64>,
}

pub fn send_job(socket: &UnixStream, job: &Job, file: &File) -> io::Result<()> {
    let (files, mut space) = ([file.as_fd()], [MaybeUninit::uninit(); CONTROL_BYTES]);
    let mut control = SendAncillaryBuffer::new(&mut space);
    control.push(SendAncillaryMessage::ScmRights(&files));
    // A job is far smaller than the socket's buffer, so it goes whole.
    sendmsg(socket, &[IoSlice::new(&framed(job)?)], &mut control, SendFlags::NOSIGNAL)?;
    Ok(())
}

/// None once the command has gone.
pub fn receive_job(socket: &UnixStream) -> io::Result<Option<(Job, File)>> {
    let (mut length, mut space) = ([0; 4], [MaybeUninit::uninit(); CONTROL_BYTES]);
    let mut control = RecvAncillaryBuffer::new(&mut space);
    recvmsg(socket, &mut [IoSliceMut::new(&mut length)], &mut control, RecvFlags::CMSG_CLOEXEC)?;
    let Some(RecvAncillaryMessage::ScmRights(mut files)) = control.drain().next() else { return Ok(None) };
    files.next().map(|file| Ok((body(socket, length)?, file.into()))).transpose()
}

pub fn send_answer(mut socket: &UnixStream, answer: &Answer) -> io::Result<()> {
    socket.write_all(&framed(answer)?)
}

pub fn receive_answer(mut socket: &UnixStream) -> io::Result<Answer> {
    let mut length = [0; 4];
    socket.read_exact(&mut length)?;
    body(socket, length)
}

fn framed(message: &impl Serialize) -> io::Result<Vec<u8>> {
    let mut bytes = postcard::to_extend(message, vec![0; 4]).map_err(io::Error::other)?;
    let length = (bytes.len() - 4) as u32;
    bytes[..4].copy_from_slice(&length.to_le_bytes());
    Ok(bytes)
}

fn body<T: DeserializeOwned>(mut socket: &UnixStream, length: [u8; 4]) -> io::Result<T> {
    let length = u32::from_le_bytes(length) as usize;
    if length > MAX_MESSAGE_BYTES {
        return Err(io::ErrorKind::InvalidData.into());
    }
    let mut bytes = vec![0; length];
    socket.read_exact(&mut bytes)?;
    postcard::from_bytes(&bytes).map_err(io::Error::other)
}
