//! A program under test, and what it printed.

use std::{
    fmt,
    io::{BufRead, BufReader, PipeReader, Read, pipe},
    process::{Child, Command, Stdio},
};

use nix::{
    sys::signal::{Signal, kill},
    unistd::Pid,
};

pub struct Running {
    child: Child,
    output: BufReader<PipeReader>,
    text: String,
}

/// `text` is standard output and standard error together.
pub struct Run {
    pub code: i32,
    pub text: String,
}

impl Running {
    pub fn start(command: &mut Command) -> Self {
        let (output, input) = pipe().unwrap();
        let child = command.stdin(Stdio::null()).stdout(input.try_clone().unwrap()).stderr(input).spawn();
        // The command holds our ends of the pipe until it is given others.
        command.stdout(Stdio::null()).stderr(Stdio::null());
        Self {
            child: child.expect("`make test` builds what this needs"),
            output: BufReader::new(output),
            text: String::new(),
        }
    }

    /// Waits for a line that holds `text`.
    #[must_use]
    pub fn until(mut self, text: &str) -> Self {
        loop {
            let start = self.text.len();
            assert!(
                self.output.read_line(&mut self.text).unwrap() > 0,
                "it ended without {text:?}:\n{}",
                self.text
            );
            if self.text[start..].contains(text) {
                return self;
            }
        }
    }

    pub fn text(&self) -> &str {
        &self.text
    }

    #[must_use]
    pub fn signal(self, signal: Signal) -> Self {
        kill(Pid::from_raw(self.child.id().cast_signed()), signal).unwrap();
        self
    }

    pub fn finish(mut self) -> Run {
        self.output.read_to_string(&mut self.text).unwrap();
        Run { code: self.child.wait().unwrap().code().unwrap_or(-1), text: self.text }
    }
}

impl Run {
    pub fn of(command: &mut Command) -> Self {
        Running::start(command).finish()
    }

    /// What follows `label` on each of the driver's lines that start with it.
    pub fn lines(&self, label: &str) -> Vec<&str> {
        self.text.lines().filter_map(|line| line.strip_prefix(label)?.strip_prefix(": ")).collect()
    }

    pub fn results(&self) -> Vec<i32> {
        self.lines("result").into_iter().map(|code| code.parse().unwrap()).collect()
    }

    /// Asserts the exit status, and that `text` was printed.
    #[track_caller]
    pub fn is(&self, code: i32, text: &str) -> &Self {
        assert!(self.code == code && self.text.contains(text), "expected {code} with {text:?}, got {self}");
        self
    }

    #[track_caller]
    pub fn fails(&self) -> &Self {
        assert!((1..32).contains(&self.code), "expected a PAM failure, got {self}");
        self
    }

    #[track_caller]
    pub fn shows_nothing(&self) -> &Self {
        assert!(self.lines("message").is_empty(), "expected no message, got {self}");
        self
    }
}

impl fmt::Display for Run {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "exit status {}:\n{}", self.code, self.text)
    }
}
