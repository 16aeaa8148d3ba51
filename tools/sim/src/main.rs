//! `tacit-sim`: try Tacit, or a program that uses PAM, with no hardware and no root.
#![forbid(unsafe_code)]

mod serve;

use std::{
    env,
    ffi::OsString,
    fs,
    os::unix::process::ExitStatusExt,
    path::{Path, PathBuf},
    process::ExitCode,
};

use anyhow::{Context, Result};
use clap::{Parser, Subcommand};
use nix::{
    sys::signal::{Signal, kill},
    unistd::{Pid, User, geteuid},
};
use tacit_factors::Factor;
use tacit_screen::Target;
use tacit_sim::{
    Pacing, People, Person, Setup, World,
    recall::{Days, Frame},
    recording,
};
use tokio::signal::unix::{SignalKind, signal};

/// As `env` and `timeout` exit when they, and not their command, have failed.
const OWN_FAILURE: u8 = 125;

/// Simulated people and devices around Tacit's real module and agent.
#[derive(Parser)]
#[command(version)]
struct Arguments {
    #[command(subcommand)]
    command: Command,
}

#[derive(Subcommand)]
enum Command {
    /// Run a command beside a private bus and agent, with you enrolled
    Run(Run),
    /// Inside `run`, change who is at the machine
    As { person: Person },
    /// Write generated strokes to a file, as evemu-record would
    #[command(after_help = "Example:\n  tacit-sim draw --seed 7 --count 10 takes.evemu")]
    Draw(Draw),
    /// Write two generated days as photos, for `tacit recall import`
    Days {
        /// The same seed gives the same days
        #[arg(long)]
        seed: u64,
        #[arg(value_name = "DIR")]
        folder: PathBuf,
    },
    /// Print where to touch a virtual machine's screen, to answer a question about those days
    #[command(
        after_help = "Each line is a choice's number or `submit`, then x and y in shares of the screen."
    )]
    Answer {
        #[arg(long)]
        seed: u64,
        #[arg(value_name = "SCREENSHOT.ppm")]
        screenshot: PathBuf,
    },
    /// Be a Cyton at a virtual machine's serial port
    #[command(
        after_help = "Each line of input is played 0.2 s later: an EMG file, or the seed of a generated forearm."
    )]
    Cyton {
        /// The Unix socket at the port's far end
        socket: PathBuf,
    },
    /// Be the room on device 1 of an ALSA loopback card
    #[command(
        after_help = "Each line of input is spoken at once: a sound file, or the seed of a generated voice."
    )]
    Room {
        #[arg(default_value = "Loopback")]
        card: String,
    },
}

#[derive(clap::Args)]
#[command(after_help = "\
The command is given:
  TACIT_PAM_DIR   a folder for pam_start_confdir, with the service `tacit`
  TACIT_BUS       the private bus, where `tacit` then finds the agent
  TACIT_CONFIG    the agent's configuration folder, for `tacit policy check`
  TACIT_SIM_DIR   the simulation's folder, with agent.log

The exit status is the command's, or 125 if the simulation could not start.

Examples:
  tacit-sim run -- tacit verify
  tacit-sim run --as watcher --unpaced -- bash")]
struct Run {
    /// Who answers Tacit's prompts
    #[arg(long = "as", value_name = "PERSON", default_value = "owner")]
    person: Person,
    /// What to enrol, with commas between. The profile is standard, or quick for a pattern alone [default: pattern,emg,voice]
    #[arg(long, value_name = "LIST", value_delimiter = ',')]
    factors: Vec<Factor>,
    /// Deliver input without waiting, for timing
    #[arg(long)]
    unpaced: bool,
    /// Clear the lockout, and put back the pictures that were used, before every try
    #[arg(long)]
    reset: bool,
    /// The same seed gives the same people [default: random]
    #[arg(long)]
    seed: Option<u64>,
    #[arg(required = true, last = true)]
    command: Vec<OsString>,
}

#[derive(clap::Args)]
struct Draw {
    /// Who draws
    #[arg(long = "as", value_name = "PERSON", default_value = "owner")]
    person: Person,
    /// The same seed gives the same people
    #[arg(long)]
    seed: u64,
    #[arg(long, default_value_t = 1, value_parser = clap::value_parser!(u16).range(1..=1000))]
    count: u16,
    #[arg(value_name = "FILE.evemu")]
    file: PathBuf,
}

fn main() -> ExitCode {
    let result = match Arguments::parse().command {
        Command::Run(arguments) => run(&arguments),
        Command::As { person } => seat(person).map(|()| 0),
        Command::Draw(arguments) => draw(&arguments).map(|()| 0),
        Command::Days { seed, folder } => Days::new(seed).write_photos(&folder).map(|()| 0),
        Command::Answer { seed, screenshot } => answer(seed, &screenshot).map(|()| 0),
        Command::Cyton { socket } => serve::cyton(&socket).map(|()| 0),
        Command::Room { card } => serve::room(&card).map(|()| 0),
    };
    ExitCode::from(result.unwrap_or_else(|error| {
        eprintln!("tacit-sim: {error:#}");
        OWN_FAILURE
    }))
}

fn run(arguments: &Run) -> Result<u8> {
    let runtime = tokio::runtime::Builder::new_current_thread().enable_all().build()?;
    // From here on, these signals go to the command, and we stay to clean up.
    let listen = |kind| runtime.block_on(async { signal(kind) });
    let (mut interrupt, mut terminate, mut hangup) =
        (listen(SignalKind::interrupt())?, listen(SignalKind::terminate())?, listen(SignalKind::hangup())?);

    let binaries = env::current_exe()?.with_file_name("");
    let user = User::from_uid(geteuid())?.context("your uid has no name, which the bus and PAM need")?;
    let sensed = [Factor::Pattern, Factor::Emg, Factor::Voice];
    let factors = if arguments.factors.is_empty() { &sensed[..] } else { &arguments.factors };
    let mut world = World::start(Setup {
        binaries: binaries.clone(),
        user: user.name,
        uid: user.uid.as_raw(),
        profile: if factors.iter().all(|&factor| factor == Factor::Pattern) { "quick" } else { "standard" },
        seed: arguments.seed.unwrap_or_else(|| fastrand::u64(..)),
        reset: arguments.reset,
    })?;
    // Every profile needs the pattern.
    for &factor in sensed.iter().filter(|&&factor| factor == Factor::Pattern || factors.contains(&factor)) {
        world.enrol(factor).with_context(|| format!("cannot enrol the simulated {factor}"))?;
    }
    if factors.contains(&Factor::Recall) {
        world.enrol_recall().context("cannot import the simulated days")?;
    }
    if factors.contains(&Factor::Voice) {
        world.rely_on_voice();
    }
    world.seat(arguments.person)?;
    world.pace(if arguments.unpaced { Pacing::Unpaced } else { Pacing::RealTime });

    let path = env::var_os("PATH").unwrap_or_default();
    let mut command = tokio::process::Command::new(&arguments.command[0]);
    command
        .args(&arguments.command[1..])
        .env("PATH", env::join_paths([binaries].into_iter().chain(env::split_paths(&path)))?);
    command
        .env("TACIT_PAM_DIR", world.path("pam"))
        .env("TACIT_BUS", world.path("bus"))
        .env("TACIT_CONFIG", world.path("etc"))
        .env("TACIT_SIM_DIR", world.path(""));
    // Or `tacit` would speak of whoever ran sudo, who has no account here.
    command.env_remove("SUDO_USER");
    runtime.block_on(async {
        let mut child = command.spawn().with_context(|| format!("cannot run {:?}", arguments.command[0]))?;
        let pid = Pid::from_raw(child.id().context("the command has no process")?.cast_signed());
        loop {
            let signal = tokio::select! {
                status = child.wait() => {
                    let status = status?;
                    return Ok(status.code().or(status.signal().map(|signal| 128 + signal)).unwrap_or(1) as u8);
                }
                _ = interrupt.recv() => Signal::SIGINT,
                _ = terminate.recv() => Signal::SIGTERM,
                _ = hangup.recv() => Signal::SIGHUP,
            };
            kill(pid, signal)?;
        }
    })
}

fn seat(person: Person) -> Result<()> {
    let folder = env::var_os("TACIT_SIM_DIR").context("this works only inside `tacit-sim run`")?;
    World::seat_in(folder.as_ref(), person)
}

fn draw(Draw { person, seed, count, file }: &Draw) -> Result<()> {
    let mut people = People::new(*seed);
    let strokes: Vec<_> = (0..*count).filter_map(|_| people.stroke_by(*person)).collect();
    fs::write(file, recording(&strokes)).with_context(|| format!("cannot write {}", file.display()))
}

fn answer(seed: u64, screenshot: &Path) -> Result<()> {
    let bytes = fs::read(screenshot).with_context(|| format!("cannot read {}", screenshot.display()))?;
    let frame = Frame::of_screenshot(&bytes).context("the screenshot is not a binary PPM")?;
    let sight = frame.sight().context("the screenshot shows no unmarked pictures")?;
    for target in Days::new(seed).answer(Person::Owner, &sight, &mut fastrand::Rng::new()) {
        let [x, y] = sight.board.middle_of(target);
        let name =
            if let Target::Choice(choice) = target { (choice + 1).to_string() } else { "submit".to_owned() };
        println!("{name} {x} {y}");
    }
    Ok(())
}
