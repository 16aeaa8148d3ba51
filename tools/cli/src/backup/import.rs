use std::{
    fs::File,
    io::{BufReader, Seek},
    os::fd::AsFd,
    path::PathBuf,
};

use age::{DecryptError, Decryptor, Identity, IdentityFile, stream::StreamReader};
use anyhow::{Context, anyhow, bail, ensure};
use tacit_protocol::{ClientError, report::Enrolment, sealed};
use tacit_sensors::file::read_text;
use zeroize::Zeroizing;

use super::{Summary, archive, passphrase};
use crate::{Global, agent, exit::Exit};

#[derive(clap::Args)]
#[command(after_help = "\
Needs root. Each enrolment goes to the account of the same name, whatever its uid here. Import only a file that you
trust: whoever made it can unlock those accounts.

Examples:
  sudo tacit import mine.age
  sudo tacit import all.age --identity key.txt --user bob --as robert")]
pub struct Arguments {
    /// From tacit export
    file: PathBuf,
    /// Only this user's enrolment [default: all that the file holds]
    #[arg(long, value_name = "NAME")]
    user: Option<String>,
    /// Give that enrolment to this account
    #[arg(long = "as", value_name = "NAME", requires = "user")]
    account: Option<String>,
    /// Replace what is enrolled here
    #[arg(long)]
    replace: bool,
    /// Decrypt with the secret keys in this file from age-keygen
    #[arg(long, short, value_name = "FILE", conflicts_with = "passphrase_file")]
    identity: Option<PathBuf>,
    /// Take the passphrase from this file's first line
    #[arg(long, value_name = "FILE")]
    passphrase_file: Option<PathBuf>,
}

pub fn run(arguments: &Arguments, global: &Global) -> anyhow::Result<Exit> {
    agent::require_root("import")?;
    let unreadable = || format!("cannot import {}", arguments.file.display());
    let mut plain = BufReader::new(arguments.decrypt().with_context(unreadable)?);
    // The whole file is checked before anything changes.
    let mut names = Vec::new();
    let list = |name, _: &[u8]| {
        names.push(name);
        Ok(())
    };
    archive::read(&mut plain, list).with_context(unreadable)?;
    if let Some(user) = &arguments.user {
        ensure!(
            names.contains(user),
            "{} has no enrolment of {user:?}. It has: {names:?}.",
            arguments.file.display()
        );
    }
    plain.rewind().with_context(unreadable)?;
    let mut summary = Summary::default();
    archive::read(plain, |name, bundle| {
        if arguments.user.as_ref().is_some_and(|user| *user != name) {
            return Ok(());
        }
        let (name, bundle) =
            (arguments.account.clone().unwrap_or(name), sealed(|file| file.write_all(bundle))?);
        match agent::ask(global, async |agent| agent.import(&name, bundle.as_fd(), arguments.replace).await) {
            Ok(message) => summary.messages.push(message),
            Err(error) if matches!(error.downcast_ref(), Some(ClientError::Agent(_))) => {
                summary.errors.push(format!("{name} was not imported. {error}"));
                return Ok(());
            }
            Err(error) => return Err(error),
        }
        let enrolments = agent::status(&name, global)?.users.remove(0).enrolments;
        summary.warnings.extend(
            enrolments.iter().filter(|enrolment| !enrolment.present).map(|absent| warning(&name, absent)),
        );
        summary.users.push(name);
        Ok(())
    })?;
    summary.report(global)
}

fn warning(user: &str, Enrolment { factor, device, .. }: &Enrolment) -> String {
    let mode = if factor == "voice" { "--replace" } else { "--add" };
    format!(
        "{user}'s {factor} works only on \"{device}\", which is not here. For this machine's hardware, run: tacit enroll {factor} {mode}"
    )
}

impl Arguments {
    fn decrypt(&self) -> anyhow::Result<StreamReader<BufReader<File>>> {
        let decryptor = Decryptor::new_buffered(BufReader::new(File::open(&self.file)?));
        let decryptor =
            decryptor.map_err(|_| anyhow!("it is no export of Tacit's, or its start is damaged"))?;
        let identities: Vec<Box<dyn Identity + Send + Sync>> = match (&self.identity, decryptor.is_scrypt()) {
            (None, true) => {
                let passphrase =
                    passphrase(self.passphrase_file.as_deref(), false, "export to a --recipient")?;
                let mut identity = age::scrypt::Identity::new(passphrase);
                // 4 GiB. age's own limit follows this machine's speed, and would refuse a faster one's export.
                identity.set_max_work_factor(22);
                vec![Box::new(identity)]
            }
            (Some(file), false) => {
                IdentityFile::from_buffer(Zeroizing::new(read_text(file)?).as_bytes())?.into_identities()?
            }
            (None, false) => bail!("it is encrypted to a key. Give --identity"),
            (Some(_), true) => bail!("it is encrypted with a passphrase. Leave out --identity"),
        };
        decryptor.decrypt(identities.iter().map(|identity| &**identity as _)).map_err(|error| match error {
            DecryptError::DecryptionFailed
            | DecryptError::KeyDecryptionFailed
            | DecryptError::NoMatchingKeys => {
                anyhow!("that is not its passphrase or key")
            }
            other => other.into(),
        })
    }
}
