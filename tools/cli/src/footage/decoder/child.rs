//! `tacit decode`: gives up what it can, then answers jobs on the socket that is its standard input.

use std::{
    fs::File,
    io,
    os::{
        fd::AsFd,
        unix::{fs::FileExt, net::UnixStream},
    },
};

use anyhow::{Result, bail};
use nix::unistd::{Gid, Uid, geteuid, setgid, setgroups, setsid, setuid};
use rustix::process::{Resource, Rlimit, getrlimit, setrlimit};
use serde_bytes::ByteBuf;

use super::{
    ffmpeg, photo,
    wire::{self, Answer, Job, Source},
};
use crate::exit::Exit;

/// The kernel's id for those who have none.
const NOBODY: u32 = 65534;
/// Address space. The largest picture takes under 1 GiB, and ffmpeg's libraries about as much.
const MAX_MEMORY_BYTES: u64 = 4 << 30;
const TRANSPORT_SYNC: u8 = 0x47;

#[derive(clap::Args)]
pub struct Arguments {
    #[arg(long)]
    group: Option<u32>,
}

pub fn run(arguments: &Arguments) -> Result<Exit> {
    let socket = UnixStream::from(io::stdin().as_fd().try_clone_to_owned()?);
    let confined = confine(arguments.group);
    while let Some((job, file)) = wire::receive_job(&socket)? {
        let answer = match &confined {
            Ok(()) => answer(job, &file).unwrap_or_else(|error| Answer::Refused(format!("{error:#}"))),
            Err(error) => Answer::Refused(format!("the decoder cannot give up its privileges: {error}")),
        };
        wire::send_answer(&socket, &answer)?;
    }
    Ok(Exit::Done)
}

fn confine(group: Option<u32>) -> Result<()> {
    // Without the terminal, it can neither type there nor be ended by the Ctrl-C that ends a recording.
    setsid()?;
    for (resource, most) in [(Resource::As, MAX_MEMORY_BYTES), (Resource::Core, 0), (Resource::Fsize, 0)] {
        let most = Some(getrlimit(resource).current.map_or(most, |already| already.min(most)));
        setrlimit(resource, Rlimit { current: most, maximum: most })?;
    }
    rustix::thread::set_no_new_privs(true)?;
    if geteuid().is_root() {
        setgroups(group.filter(|&group| group != 0).map(Gid::from_raw).as_slice())?;
        setgid(Gid::from_raw(NOBODY))?;
        setuid(Uid::from_raw(NOBODY))?;
    }
    Ok(())
}

fn answer(job: Job, file: &File) -> Result<Answer> {
    Ok(match job {
        Job::Probe if is_video(file)? => Answer::Facts(ffmpeg::probe(file)?),
        Job::Probe => Answer::Facts(photo::probe(file)?),
        Job::FrameTimes => Answer::FrameTimes(ffmpeg::frame_times(file)?),
        Job::Render(source, shapes) => {
            let raster = match source {
                Source::Photo => photo::decode(file, &shapes)?,
                Source::Near(second) => ffmpeg::frame(file, second, false)?,
                Source::Exactly(second) => ffmpeg::frame(file, second, true)?,
                Source::Camera => ffmpeg::snapshot(file)?,
            };
            let images = shapes.iter().map(|shape| raster.render(shape).map(ByteBuf::from));
            Answer::Pixels(images.collect::<Result<_>>()?)
        }
    })
}

/// By its first bytes, whatever its name.
pub fn is_video(file: &File) -> Result<bool> {
    let mut start = [0; 400];
    if file.read_at(&mut start, 0)? == 0 {
        bail!("the file is empty");
    }
    let packets = |first: usize, size: usize| (0..3).all(|n| start[first + n * size] == TRANSPORT_SYNC);
    Ok(match (&start[..4], &start[4..8], &start[8..12]) {
        ([0xff, 0xd8, ..] | b"\x89PNG", ..) => false,
        (_, b"ftyp", b"heic" | b"heix" | b"mif1" | b"avif" | b"crx ") => {
            bail!("Tacit does not read HEIF, AVIF or raw photos. Set the camera to JPEG, or convert them")
        }
        (_, b"ftyp" | b"moov" | b"mdat" | b"wide" | b"free" | b"skip", _) => true,
        (b"\x1a\x45\xdf\xa3", ..) | (b"RIFF", _, b"AVI ") => true,
        _ => packets(0, 188) || packets(4, 192),
    })
}
