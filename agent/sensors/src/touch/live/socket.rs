//! A device behind a Unix socket. The far end sends evemu's text, and is sent a newline whenever a stroke is wanted.

use std::{io, path::Path};

use tokio::{
    io::{AsyncBufReadExt, AsyncReadExt, AsyncWriteExt, BufReader},
    net::UnixStream,
};

use super::{Input, Reader, Reading};
use crate::{keyboard::Key, touch::evemu::Parser};

const MAX_LINE_BYTES: usize = 1024;

pub(super) struct Socket {
    stream: BufReader<UnixStream>,
    line: Vec<u8>,
    parser: Parser,
    reading: Reading,
    /// Made at the first event, which ends the description.
    pub(super) reader: Option<Reader>,
    pub(super) wanted: bool,
    asked: bool,
}

impl Socket {
    pub(super) async fn open(path: &Path, reading: Reading) -> io::Result<Self> {
        let stream = BufReader::new(UnixStream::connect(path).await?);
        Ok(Self {
            stream,
            line: Vec::new(),
            parser: Parser::default(),
            reading,
            reader: None,
            wanted: true,
            asked: false,
        })
    }

    pub(super) async fn next(&mut self) -> io::Result<Input> {
        if self.wanted && !self.asked {
            self.stream.write_all(b"\n").await?;
            self.asked = true;
        }
        loop {
            let caught_up = self.stream.buffer().is_empty();
            if let Some(input) = self.reader.as_mut().and_then(|reader| reader.pop(caught_up)) {
                self.asked &= matches!(input, Input::Moved);
                return Ok(input);
            }
            let room = MAX_LINE_BYTES - self.line.len();
            (&mut self.stream).take(room as u64).read_until(b'\n', &mut self.line).await?;
            if !self.line.ends_with(b"\n") {
                return Err(io::ErrorKind::UnexpectedEof.into());
            }
            let event = self.parser.line(&String::from_utf8_lossy(&self.line)).map_err(io::Error::other)?;
            self.line.clear();
            if let Some(key) = event.as_ref().and_then(Key::pressed_in) {
                return Ok(Input::Key(key));
            }
            if let Some(event) = event {
                let reader = match &mut self.reader {
                    Some(reader) => reader,
                    none => none.insert(Reader::new(self.parser.description(), self.reading)?),
                };
                reader.push(event);
            }
        }
    }
}
