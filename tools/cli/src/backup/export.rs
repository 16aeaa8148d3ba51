use std::{
    fs::File,
    io::BufWriter,
    path::{Path, PathBuf},
};

use age::{Encryptor, Recipient};
use anyhow::{Context, anyhow, ensure};
use tacit_protocol::{ClientError, Error, MAX_BUNDLE_BYTES, read_sealed};

use super::{Summary, archive, passphrase};
use crate::{
    Global,
    agent::{self, User},
    exit::Exit,
};

#[derive(clap::Args)]
#[command(after_help = "\
Needs root. The file is encrypted with age, and holds the pattern, the forearm, the voice, what they have learnt and the
phrase. Whoever can decrypt it knows the pattern. Recall's scenes, which last for days, are left out.

Examples:
  sudo tacit export mine.age                          Asks for a passphrase
  sudo tacit export all.age --all --recipient age1...")]
pub struct Arguments {
    /// It must not exist
    file: PathBuf,
    /// Everyone who is enrolled
    #[arg(long, conflicts_with = "user")]
    all: bool,
    #[command(flatten)]
    user: User,
    /// Encrypt to this age public key, in place of a passphrase. May be repeated
    #[arg(long, short, value_name = "KEY", conflicts_with = "passphrase_file")]
    recipient: Vec<String>,
    /// Take the passphrase from this file's first line
    #[arg(long, value_name = "FILE")]
    passphrase_file: Option<PathBuf>,
}

pub fn run(arguments: &Arguments, global: &Global) -> anyhow::Result<Exit> {
    let (path, mut summary) = (&arguments.file, Summary::default());
    ensure!(path.symlink_metadata().is_err(), "{} exists already. Name a new file.", path.display());
    agent::require_root("export")?;
    let mut users =
        agent::status(&if arguments.all { String::new() } else { arguments.user.name()? }, global)?.users;
    for user in users.extract_if(.., |user| {
        user.orphan || (arguments.all && user.enrolments.is_empty() && user.recall.is_some())
    }) {
        let why = if user.orphan { "no account has that name and uid" } else { "only recall is enrolled" };
        summary.warnings.push(format!("{} is left out, since {why}.", user.name));
    }
    if users.is_empty() {
        return Err(
            ClientError::Agent(Error::Unavailable("Nobody has an enrolment to export.".to_owned())).into()
        );
    }
    let folder = path.parent().filter(|folder| *folder != Path::new("")).unwrap_or(Path::new("."));
    let unwritable = || format!("cannot write {}", path.display());
    let file = tempfile::NamedTempFile::new_in(folder).with_context(unwritable)?;
    let mut out = arguments.encryptor()?.wrap_output(BufWriter::new(file))?;
    archive::write_header(&mut out)?;
    for user in users {
        match agent::ask(global, async |agent| agent.export(&user.name).await) {
            Ok(bundle) => archive::write_user(&mut out, &user.name, &read_sealed(bundle, MAX_BUNDLE_BYTES)?)
                .with_context(unwritable)?,
            Err(error) if arguments.all && matches!(error.downcast_ref(), Some(ClientError::Agent(_))) => {
                summary.errors.push(format!("{} is left out. {error}", user.name));
                continue;
            }
            Err(error) => return Err(error),
        }
        summary
            .warnings
            .extend(user.recall.map(|_| format!("{}'s scenes for recall are left out.", user.name)));
        summary.users.push(user.name);
    }
    if !summary.users.is_empty() {
        let keep = || {
            let file = out.finish()?.into_inner()?;
            file.as_file().sync_all()?;
            file.persist_noclobber(path)?;
            File::open(folder)?.sync_all()
        };
        keep().with_context(unwritable)?;
        summary.messages.push(format!("Exported {} to {}.", summary.users.join(", "), path.display()));
    }
    summary.report(global)
}

impl Arguments {
    fn encryptor(&self) -> anyhow::Result<Encryptor> {
        if self.recipient.is_empty() {
            return passphrase(self.passphrase_file.as_deref(), true, "--recipient")
                .map(Encryptor::with_user_passphrase);
        }
        #[allow(deprecated, reason = "these are the keys that age-keygen makes by default")]
        let parse = |key: &String| -> anyhow::Result<Box<dyn Recipient>> {
            match (key.trim().parse::<age::x25519::Recipient>(), key.trim().parse::<age::pq::Recipient>()) {
                (Ok(key), _) => Ok(Box::new(key)),
                (_, Ok(key)) => Ok(Box::new(key)),
                // It is not quoted, since it may be the secret key.
                _ => Err(anyhow!("A recipient is a public key from age-keygen, which starts with age1.")),
            }
        };
        let recipients = self.recipient.iter().map(parse).collect::<anyhow::Result<Vec<_>>>()?;
        Ok(Encryptor::with_recipients(recipients.iter().map(AsRef::as_ref))?)
    }
}
