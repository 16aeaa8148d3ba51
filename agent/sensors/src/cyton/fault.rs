use std::{io, path::PathBuf};

/// Why the board gave no recording.
#[derive(Debug, thiserror::Error)]
pub enum Fault {
    #[error("The Cyton's channels are set to {0:?}. Name one or more of 1 to 8, each once.")]
    Channels(Vec<u8>),
    #[error("The Cyton dongle is unplugged. Plug it in.")]
    Unplugged,
    #[error("The Cyton dongle is held by another program. Close the OpenBCI GUI, or whatever else uses it.")]
    Busy,
    #[error("The Cyton's port {} cannot be used: {error}. Check the path in the configuration.", path.display())]
    Port { path: PathBuf, error: io::Error },
    #[error("The Cyton dongle answers but the board does not. Switch the board to PC.")]
    BoardOff,
    #[error("The Cyton dongle does not answer. Switch the dongle to GPIO 6 and the board to PC.")]
    Silent,
    #[error("The device at {} does not answer as a Cyton. Check the path in the configuration.", .0.display())]
    NotACyton(PathBuf),
    #[error(
        "The Cyton answers but its amplifier does not. Charge the battery, and switch the board off and on."
    )]
    Amplifier,
    #[error("The Cyton did not confirm its settings. Switch the board off and on.")]
    Refused,
    #[error("The Cyton has stopped sending. Check its switch and its battery.")]
    Stopped,
    #[error("The Cyton's radio lost {lost} of {samples} samples. Move the dongle nearer to the board.")]
    Lossy { lost: usize, samples: usize },
    #[error("The stroke lies outside the time that the Cyton's recording covers. Leave out long pauses.")]
    OutOfStep,
}
