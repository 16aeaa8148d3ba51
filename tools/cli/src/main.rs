//! `tacit`: enrols people, reports on them, and measures the matchers.
#![forbid(unsafe_code)]

mod agent;
mod backup;
mod devices;
mod doctor;
mod enroll;
mod exit;
mod footage;
mod generate;
mod inspect;
mod log;
mod machine;
mod manage;
mod measure;
mod output;
mod phrase;
mod policy;
mod prompter;
mod recall;
mod record;
mod services;
mod setup;
mod sitting;
mod status;
mod systemd;
mod terminal;
mod verify;

use std::{path::PathBuf, process::ExitCode};

use clap::{Parser, Subcommand};

use crate::exit::Exit;

/// Unlock Linux by how you draw a pattern and say a syllable.
#[derive(Parser)]
#[command(version, after_help = exit::HELP)]
struct Arguments {
    #[command(subcommand)]
    command: Command,
    #[command(flatten)]
    global: Global,
}

#[derive(clap::Args)]
#[command(next_help_heading = "Options of every command")]
struct Global {
    /// Print JSON for programs to read
    #[arg(long, global = true)]
    json: bool,
    /// Find the agent on this socket instead of the system bus
    #[arg(long, global = true, value_name = "PATH", env = "TACIT_BUS")]
    bus: Option<PathBuf>,
}

#[derive(Subcommand)]
enum Command {
    /// Find the devices, enrol, pass once, and choose where Tacit is on
    Setup(setup::Arguments),
    /// Turn Tacit on for sudo, a login screen or a locker
    Enable(services::enable::Arguments),
    /// Take Tacit's lines out of PAM
    Disable(services::disable::Arguments),
    /// Look for anything that keeps Tacit from working, and say how to fix it
    Doctor(doctor::Arguments),
    /// Teach Tacit your pattern, your voice or your forearm
    #[command(visible_alias = "enrol")]
    Enroll(enroll::Arguments),
    /// Try an enrolment, without unlocking anything
    Verify(verify::Arguments),
    /// Show what is enrolled, the tries left, and where Tacit is on
    Status(status::Arguments),
    /// Choose the phrase and colour that prove Tacit's screen to you
    Phrase(phrase::Arguments),
    /// Import what a wearable camera saw, for Tacit to ask about
    Recall(recall::Arguments),
    /// Delete an enrolment
    Remove(manage::RemoveArguments),
    /// Go back to your enrolment, and forget what Tacit has learnt since
    Restore(manage::RestoreArguments),
    /// Turn Tacit back on after failed tries
    Reset(manage::ResetArguments),
    /// List the devices that can draw, the microphones and the Cyton
    #[command(after_help = "Examples:\n  tacit devices\n  tacit devices --json")]
    Devices,
    /// Check, explain or reload the policy
    #[command(subcommand)]
    Policy(policy::Command),
    /// Show who asked for what, the outcome and why
    Log(log::Arguments),
    /// Save enrolments to an encrypted file, for a backup or a new machine
    Export(backup::export::Arguments),
    /// Bring back enrolments from such a file
    Import(backup::import::Arguments),
    /// Save takes from the sensors as files, to measure Tacit on your own people
    Record(record::Arguments),
    /// Describe recordings
    Inspect(inspect::Arguments),
    /// Measure a matcher's error rates on a corpus
    Eval(measure::Eval),
    /// Fit a matcher's constants to corpora
    Fit(measure::FitArgs),
    /// Write the manual pages and the shells' completions
    #[command(hide = true)]
    Generate(generate::Arguments),
    /// The child that decodes photos and video
    #[command(hide = true)]
    Decode(footage::decoder::Arguments),
}

fn main() -> ExitCode {
    let Arguments { command, global } = Arguments::parse();
    let result = match &command {
        Command::Setup(arguments) => setup::run(arguments, &global),
        Command::Enable(arguments) => services::enable::run(arguments, &global),
        Command::Disable(arguments) => services::disable::run(arguments, &global),
        Command::Doctor(arguments) => doctor::run(arguments, &global),
        Command::Log(arguments) => log::run(arguments, &global),
        Command::Export(arguments) => backup::export::run(arguments, &global),
        Command::Import(arguments) => backup::import::run(arguments, &global),
        Command::Generate(arguments) => generate::run(arguments),
        Command::Enroll(arguments) => enroll::run(arguments, &global),
        Command::Verify(arguments) => verify::run(arguments, &global),
        Command::Status(arguments) => status::run(arguments, &global),
        Command::Phrase(arguments) => phrase::run(arguments, &global),
        Command::Recall(arguments) => recall::run(arguments, &global),
        Command::Remove(arguments) => manage::remove(arguments, &global),
        Command::Restore(arguments) => manage::restore(arguments, &global),
        Command::Reset(arguments) => manage::reset(arguments, &global),
        Command::Devices => devices::run(&global),
        Command::Policy(command) => policy::run(command, &global),
        Command::Record(arguments) => record::run(arguments, &global),
        Command::Inspect(arguments) => inspect::run(arguments, &global),
        Command::Eval(arguments) => arguments.run(global.json).map(|()| Exit::Done),
        Command::Decode(arguments) => footage::decoder::run(arguments),
        Command::Fit(arguments) => measure::fit(arguments, global.json).map(|()| Exit::Done),
    };
    ExitCode::from(result.unwrap_or_else(|error| Exit::report(&error, global.json)) as u8)
}
