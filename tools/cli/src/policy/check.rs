//! `tacit policy check`, which needs neither the agent nor root.

use std::path::{Path, PathBuf};

use anyhow::{anyhow, ensure};
use nix::unistd::{Group, User};
use tacit_policy::Name;
use tacit_settings::{Files, is_drop_in};
use tacit_stacks::{LOCAL, VENDOR};

use crate::{Global, exit::Exit, output};

/// Where logind keeps a file for each seat. The first is always there.
const SEATS: &str = "/run/systemd/seats";

#[derive(clap::Args)]
#[command(after_help = "\
A file is checked with the installed ones, as if it had been copied in: tacit.toml in place of the main file, and any
other into tacit.d. The exit status is 2 after an error, and 0 after warnings alone.

Examples:
  tacit policy check
  tacit policy check laptops.toml
  tacit policy check ./etc/tacit")]
pub struct Arguments {
    /// Files to try, or one folder that holds a whole configuration [default: what is installed]
    #[arg(value_name = "PATH")]
    paths: Vec<PathBuf>,
    /// The folder that holds the installed tacit.toml and tacit.d
    #[arg(long, value_name = "DIR", env = "TACIT_CONFIG", default_value = tacit_settings::FOLDER)]
    config: PathBuf,
}

pub fn run(Arguments { paths, config }: &Arguments, global: &Global) -> anyhow::Result<Exit> {
    let (folder, drafts) = match &paths[..] {
        [folder] if folder.is_dir() => (folder, &[][..]),
        drafts => (config, drafts),
    };
    let files = if paths.is_empty() { Files::trusted(folder) } else { Files::with_drafts(folder, drafts) };
    // These errors are whole sentences, with their causes in them.
    let parsed = files.and_then(|files| Ok((files.parse()?, files)));
    let (config, files) = parsed.map_err(|error| anyhow!("{error}"))?;
    let read: Vec<_> = files.paths().collect();
    ensure!(!read.is_empty(), "{} holds no tacit.toml and no tacit.d/*.toml.", folder.display());

    let ignored = drafts.iter().filter(|draft| !is_drop_in(draft));
    let ignored =
        ignored.map(|draft| format!("{}: the agent reads only NAME.toml. Rename it.", draft.display()));
    let warnings: Vec<_> = ignored.chain(config.warnings(exists).iter().map(ToString::to_string)).collect();
    if global.json {
        output::json(&serde_json::json!({ "files": read, "warnings": warnings }))?;
    } else {
        warnings.iter().try_for_each(|warning| output::line(format!("warning: {warning}")))?;
        output::line(format!("No errors in {}.", read.join(", ")))?;
    }
    Ok(Exit::Done)
}

/// A lookup that fails says nothing against a name.
pub fn exists(name: Name) -> bool {
    match name {
        Name::Service(service) => {
            [LOCAL, VENDOR].iter().any(|folder| Path::new("/").join(folder).join(service).exists())
        }
        Name::User(user) => {
            User::from_name(user).map_or(true, |found| found.is_some_and(|found| found.name == user))
        }
        Name::Group(group) => !matches!(Group::from_name(group), Ok(None)),
        Name::Seat(seat) => seat == "seat0" || Path::new(SEATS).join(seat).exists(),
    }
}
