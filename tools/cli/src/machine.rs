//! The files of this machine, or of one whose disk is mounted somewhere.

use std::{
    fs::{self, File, TryLockError},
    io::{self, Read},
    path::{Component, Path, PathBuf},
    time::{Duration, Instant},
};

use anyhow::{Context, ensure};
use tacit_stacks::{LOCAL, Tree, VENDOR};

/// A thousand times a stock PAM file.
const MAX_BYTES: u64 = 1 << 20;
/// The kernel's limit.
const MOST_LINKS: usize = 40;
const TURN: Duration = Duration::from_secs(3);
const MODULE: &str = "security/pam_tacit.so";

#[derive(clap::Args)]
pub struct Machine {
    /// Work on the system that is mounted here, as from a rescue disk or in an image
    #[arg(long, value_name = "DIR", default_value = "/")]
    root: PathBuf,
    /// The folder that holds tacit.toml and tacit.d [default: etc/tacit under the root]
    #[arg(long, value_name = "DIR", env = "TACIT_CONFIG")]
    config: Option<PathBuf>,
}

impl Machine {
    pub fn is_this_one(&self) -> bool {
        self.root.canonicalize().is_ok_and(|root| root == Path::new("/"))
    }

    pub fn config(&self) -> PathBuf {
        self.config.clone().unwrap_or_else(|| self.path(tacit_settings::FOLDER))
    }

    /// Follows links as that system would, so that an absolute one does not lead into this one.
    pub fn path(&self, path: impl AsRef<Path>) -> PathBuf {
        let (mut found, mut rest, mut links) = (self.root.clone(), path.as_ref().to_owned(), 0);
        loop {
            let mut parts = rest.components();
            match parts.next() {
                None => return found,
                Some(Component::RootDir) => found.clone_from(&self.root),
                Some(Component::ParentDir) if found != self.root => _ = found.pop(),
                Some(Component::Normal(name)) => found.push(name),
                Some(_) => {}
            }
            rest = parts.as_path().to_owned();
            if let Some(target) = found.read_link().ok().filter(|_| found != self.root && links < MOST_LINKS)
            {
                (rest, links) = (target.join(rest), links + 1);
                found.pop();
            }
        }
    }

    /// Held while the PAM files are read and changed, so that two commands take turns. Any user can hold it, so it
    /// is awaited only for a while.
    pub fn lock(&self) -> Option<File> {
        let (folder, start) = (File::open(self.path(LOCAL)).ok()?, Instant::now());
        while matches!(folder.try_lock(), Err(TryLockError::WouldBlock)) && start.elapsed() < TURN {
            std::thread::sleep(TURN / 100);
        }
        Some(folder)
    }

    pub fn stacks(&self) -> anyhow::Result<Tree> {
        ensure!(
            [LOCAL, VENDOR].iter().any(|folder| self.path(folder).is_dir()),
            "There is no {LOCAL} under {}. Is the system's root mounted there?",
            self.root.display()
        );
        let mut tree = Tree::default();
        for (folder, files) in [(LOCAL, &mut tree.local), (VENDOR, &mut tree.vendor)] {
            for entry in self.list(folder)? {
                let (Ok(name), path) =
                    (entry.file_name().into_string(), self.path(Path::new(folder).join(entry.file_name())))
                else {
                    continue;
                };
                if name.starts_with('.') || !path.is_file() {
                    continue;
                }
                let mut bytes = Vec::new();
                let read =
                    File::open(&path).and_then(|file| file.take(MAX_BYTES + 1).read_to_end(&mut bytes));
                // What is that large is no stack, and must not keep anyone from `disable`.
                if read.with_context(|| format!("cannot read {}", path.display()))? as u64 <= MAX_BYTES {
                    tree.links.extend((folder == LOCAL && entry.path().is_symlink()).then(|| name.clone()));
                    files.insert(name, bytes);
                }
            }
        }
        Ok(tree)
    }

    /// Wherever a distribution's libpam looks.
    pub fn module(&self) -> Option<PathBuf> {
        let multiarch = self
            .list("usr/lib")
            .unwrap_or_default()
            .into_iter()
            .map(|entry| Path::new("usr/lib").join(entry.file_name()));
        let mut folders =
            ["usr/lib64", "usr/lib", "lib64", "lib"].map(PathBuf::from).into_iter().chain(multiarch);
        folders.find_map(|folder| Some(self.path(folder.join(MODULE))).filter(|module| module.is_file()))
    }

    /// Arch's stock stack names pam_systemd_home whether or not it has any.
    pub fn has_homed_users(&self) -> bool {
        let has = |folder, ending| {
            self.list(folder)
                .is_ok_and(|entries| entries.iter().any(|entry| entry.path().extension() == Some(ending)))
        };
        has("var/lib/systemd/home", "identity".as_ref())
            || has("home", "home".as_ref())
            || has("home", "homedir".as_ref())
    }

    /// Empty if there is no such folder.
    fn list(&self, folder: &str) -> anyhow::Result<Vec<fs::DirEntry>> {
        let folder = self.path(folder);
        match fs::read_dir(&folder) {
            Err(error) if error.kind() == io::ErrorKind::NotFound => Ok(Vec::new()),
            entries => entries
                .and_then(Iterator::collect)
                .with_context(|| format!("cannot list {}", folder.display())),
        }
    }
}
