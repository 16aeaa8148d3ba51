//! Manual pages and completions, from the same definition as `--help`.

use std::{fs, path::PathBuf};

use clap::CommandFactory;
use clap_complete::{Generator, Shell};

use crate::exit::Exit;

#[derive(clap::Args)]
pub struct Arguments {
    /// Stands for /usr/share
    folder: PathBuf,
}

pub fn run(Arguments { folder }: &Arguments) -> anyhow::Result<Exit> {
    let made = |name| fs::create_dir_all(folder.join(name)).map(|()| folder.join(name));
    clap_mangen::generate_to(crate::Arguments::command(), made("man/man1")?)?;
    let mut command = crate::Arguments::command().bin_name("tacit");
    command.build();
    for (shell, place, name) in [
        (Shell::Bash, "bash-completion/completions", "tacit"),
        (Shell::Zsh, "zsh/site-functions", "_tacit"),
        (Shell::Fish, "fish/vendor_completions.d", "tacit.fish"),
    ] {
        shell.try_generate(&command, &mut fs::File::create(made(place)?.join(name))?)?;
    }
    Ok(Exit::Done)
}
