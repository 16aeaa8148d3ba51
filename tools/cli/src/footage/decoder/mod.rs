//! Photos and video are parsed only in children without privilege, which are handed one open file at a time.

mod child;
mod ffmpeg;
mod photo;
mod raster;
mod wire;

use std::{
    env,
    fs::{File, Permissions},
    io::{self, Seek},
    os::{
        fd::OwnedFd,
        unix::{
            fs::{MetadataExt, PermissionsExt},
            net::UnixStream,
        },
    },
    process::{Child, Command, Stdio},
    sync::Mutex,
    time::Duration,
};

use anyhow::{Context, Result, anyhow, bail, ensure};
pub use child::{Arguments, is_video, run};
use rustix::process::{Pid, Signal, geteuid, kill_process_group};
use wire::{Answer, Job};
pub use wire::{Facts, Shape, Source};

/// For one job. Listing a long video's frames reads all of it, perhaps from a slow card.
const PATIENCE: Duration = Duration::from_secs(300);
const MAX_DURATION_S: f64 = 48.0 * 3600.0;
const CONFUSED: &str = "the decoder gave a senseless answer, so the file may be damaged";

/// As many children as there are threads that ask.
#[derive(Default)]
pub struct Decoders {
    idle: Mutex<Vec<Decoder>>,
    /// The one group that root's children keep, to open a camera.
    group: Option<u32>,
}

impl Decoders {
    pub fn in_group(group: u32) -> Self {
        Self { idle: Mutex::default(), group: Some(group) }
    }

    pub fn probe(&self, file: &File) -> Result<Facts> {
        let Answer::Facts(facts) = self.ask(&Job::Probe, file)? else { bail!(CONFUSED) };
        ensure!(
            facts.duration_s.is_none_or(|seconds| (0.0..=MAX_DURATION_S).contains(&seconds)),
            "the video is longer than 48 hours, the most that Tacit reads"
        );
        Ok(facts)
    }

    pub fn frame_times(&self, file: &File) -> Result<Vec<f64>> {
        let Answer::FrameTimes(times) = self.ask(&Job::FrameTimes, file)? else { bail!(CONFUSED) };
        Ok(times)
    }

    /// RGB in each of the shapes.
    pub fn render<const N: usize>(
        &self,
        file: &File,
        source: Source,
        shapes: [Shape; N],
    ) -> Result<[Vec<u8>; N]> {
        let job = Job::Render(source, shapes.to_vec());
        let Answer::Pixels(images) = self.ask(&job, file)? else { bail!(CONFUSED) };
        let images: [_; N] = images.try_into().ok().context(CONFUSED)?;
        let sizes = shapes.iter().map(|shape| 3 * shape.width * shape.height);
        ensure!(images.iter().map(|image| image.len()).eq(sizes), CONFUSED);
        Ok(images.map(|image| image.into_vec()))
    }

    fn ask(&self, job: &Job, file: &File) -> Result<Answer> {
        let idle = || self.idle.lock().expect("nothing panics under the lock");
        let waiting = idle().pop();
        let decoder = waiting.map_or_else(|| Decoder::start(self.group), Ok).context("no decoder starts")?;
        let answer = wire::send_job(&decoder.socket, job, file)
            .and_then(|()| wire::receive_answer(&decoder.socket))
            .map_err(|_| anyhow!("the decoder stopped or ran out of time, so the file may be damaged"))?;
        idle().push(decoder);
        match answer {
            Answer::Refused(cause) => bail!(cause.replace(char::is_control, " ")),
            answer => Ok(answer),
        }
    }
}

/// ffmpeg seeks only in a file that it opens itself, so a video that only root may read is copied to a file
/// without a name. None where the video will do as it is.
pub fn readable_copy(mut video: &File) -> Result<Option<File>> {
    if !geteuid().is_root() || video.metadata()?.mode() & 0o004 != 0 {
        return Ok(None);
    }
    let mut copy = || {
        // Not /tmp, which is often memory.
        let mut copy = tempfile::tempfile_in("/var/tmp")?;
        video.rewind()?;
        io::copy(&mut video, &mut copy)?;
        copy.set_permissions(Permissions::from_mode(0o444))?;
        io::Result::Ok(Some(copy))
    };
    copy().context("only root may read the video, and it cannot be copied to /var/tmp for the decoder")
}

struct Decoder {
    child: Child,
    socket: UnixStream,
}

impl Decoder {
    fn start(group: Option<u32>) -> io::Result<Self> {
        let (socket, theirs) = UnixStream::pair()?;
        socket.set_read_timeout(Some(PATIENCE))?;
        let child = Command::new("/proc/self/exe")
            .arg("decode")
            .args(group.map(|group| format!("--group={group}")))
            .env_clear()
            .envs(env::var_os("PATH").map(|path| ("PATH", path)))
            .current_dir("/")
            .stdin(OwnedFd::from(theirs))
            .stdout(Stdio::null())
            .stderr(Stdio::null())
            .spawn()?;
        Ok(Self { child, socket })
    }
}

impl Drop for Decoder {
    fn drop(&mut self) {
        // The group holds its ffmpeg, if one is running.
        _ = kill_process_group(Pid::from_child(&self.child), Signal::KILL);
        _ = self.child.kill();
        _ = self.child.wait();
    }
}
