use std::io::{self, IsTerminal, stderr};

use tacit_factors::Factor;
use tacit_protocol::{EnrollMode, Sitting};

use crate::{
    Global,
    agent::{self, PasswordPrompt},
    exit::Exit,
    output,
    prompter::Prompter,
    sitting::Where,
    terminal,
};

const ABOUT_THE_TONE: &str = "\
To tell you from a recording, Tacit can play a tone of 18 to 20.5 kHz while you speak, and listen for the echo of your
lips. It is quiet, lasts at most 3 s, and never goes to headphones. Children and pets may hear it.";

#[derive(clap::Args)]
#[command(after_help = "\
pattern   Join at least four of nine dots in one stroke, about ten times. Tacit shows the dots on a screen of its own;
          without a display, imagine them.
voice     Say one syllable five times. One that starts with closed lips is best: ma, bo, pi or mu.
emg       Have your electrodes checked, then draw your pattern ten times while a Cyton records your forearm.
recall    Is enrolled from a wearable camera: see tacit recall --help.

Examples:
  tacit enroll                                Enrol your pattern; asks for your password
  tacit enroll --add                          The same pattern on another device
  tacit enroll voice                          Add your voice
  tacit enroll voice --add --syllable bo      A second syllable; Tacit then asks for either
  tacit enroll emg --add                      A second sitting, with the electrodes put on afresh
  sudo tacit enroll --user bob --seat seat0   Enrol bob at this machine, from SSH
  sudo tacit enroll --from takes/*.evemu      Enrol from recordings")]
pub struct Arguments {
    /// What to enrol: pattern, voice or emg
    #[arg(default_value = "pattern")]
    factor: Factor,
    /// Add takes to what is enrolled
    #[arg(long, conflicts_with = "replace")]
    add: bool,
    /// Replace what is enrolled. The old takes stay until the new ones are complete
    #[arg(long)]
    replace: bool,
    /// The syllable to say, in any script [default: ma, or with --add the first one enrolled]
    #[arg(long, value_name = "TEXT")]
    syllable: Option<String>,
    /// Agree to the inaudible tone that tells a voice from a recording [default: ask]
    #[arg(long, conflicts_with = "no_tone")]
    tone: bool,
    /// Never play that tone
    #[arg(long)]
    no_tone: bool,
    #[command(flatten)]
    place: Where,
}

pub fn run(arguments: &Arguments, global: &Global) -> anyhow::Result<Exit> {
    let mode = match arguments {
        Arguments { add: true, .. } => EnrollMode::Add,
        Arguments { replace: true, .. } => EnrollMode::Replace,
        _ => EnrollMode::New,
    };
    let for_voice = arguments.tone || arguments.no_tone || arguments.syllable.is_some();
    anyhow::ensure!(
        arguments.factor == Factor::Voice || !for_voice,
        "--syllable, --tone and --no-tone go with: tacit enroll voice"
    );
    let sitting = arguments.place.sitting()?;
    let sitting =
        Sitting { syllable: arguments.syllable.clone(), tone: arguments.agrees_to_tone()?, ..sitting };
    let _prompt = PasswordPrompt::offer(global);
    output::done(&take(arguments.factor, mode, &sitting, global)?, global)
}

/// Returns the agent's sentence on what it stored.
pub fn take(factor: Factor, mode: EnrollMode, sitting: &Sitting, global: &Global) -> anyhow::Result<String> {
    let sitting = Sitting { watched: Some(stderr().is_terminal()), ..sitting.clone() };
    agent::ask(global, async |agent| {
        let prompter = Prompter::default();
        let (show, meter) = (|prompt| prompter.show(prompt), |levels| prompter.meter(levels));
        agent.enroll(factor.name(), mode, &sitting, show, meter).await
    })
}

/// `None` if there is nobody to ask.
pub fn ask_about_tone() -> io::Result<Option<bool>> {
    terminal::is_attended()
        .then(|| terminal::agrees(&format!("{ABOUT_THE_TONE}\nMay Tacit play it?")))
        .transpose()
}

impl Arguments {
    /// `None` leaves an earlier answer standing, and without one means no.
    fn agrees_to_tone(&self) -> io::Result<Option<bool>> {
        match self {
            Self { tone: true, .. } | Self { no_tone: true, .. } => Ok(Some(self.tone)),
            Self { factor: Factor::Voice, add: false, .. } => ask_about_tone(),
            _ => Ok(None),
        }
    }
}
