use std::io;

use tacit_protocol::{ClientError, Error};

use crate::output;

pub const HELP: &str = "\
Examples:
  sudo tacit setup           Enrol, and turn Tacit on
  sudo tacit doctor          Find out why it does not work
  tacit verify --practice    Try it, at no cost
  tacit status               See where Tacit is on for you

Exit status:
  0  done
  1  not recognised, or the strokes were refused; doctor found a problem; disable left a line
  2  a bad command line or file
  3  unavailable: no agent, device or enrolment, or Tacit is off
  4  not allowed";

#[derive(Clone, Copy)]
pub enum Exit {
    Done = 0,
    Refused = 1,
    /// As clap exits for a bad command line.
    BadInput = 2,
    Unavailable = 3,
    Denied = 4,
}

impl Exit {
    pub fn report(error: &anyhow::Error, json: bool) -> Self {
        // Whoever was reading, such as `head`, has all that they wanted.
        if error.downcast_ref::<io::Error>().is_some_and(|error| error.kind() == io::ErrorKind::BrokenPipe) {
            return Self::Done;
        }
        let client = error.downcast_ref::<ClientError>();
        let message = client.map_or_else(|| format!("{error:#}"), ClientError::to_string);
        if json {
            _ = output::json(&serde_json::json!({ "error": message }));
        }
        eprintln!("tacit: {message}");
        match client {
            Some(ClientError::Agent(Error::Refused(_))) => Self::Refused,
            Some(ClientError::Agent(Error::Denied(_))) => Self::Denied,
            Some(ClientError::Agent(Error::Invalid(_))) | None => Self::BadInput,
            Some(_) => Self::Unavailable,
        }
    }
}

pub fn denied(sentences: String) -> anyhow::Error {
    ClientError::Agent(Error::Denied(sentences)).into()
}
