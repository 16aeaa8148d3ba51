//! What the whole-system tests share: a simulated world, PAM stacks in it, and the programs that use them.

mod root;
mod run;

use std::{
    fs,
    ops::{Deref, DerefMut},
    os::unix::{fs::PermissionsExt, process::CommandExt},
    path::PathBuf,
    process::Command,
};

use nix::{
    sys::signal::{Signal, kill},
    unistd::{Pid, Uid, User, geteuid},
};
pub use root::{FAMILIES, Root};
pub use run::{Run, Running};
pub use tacit_factors::Factor;
use tacit_protocol::report;
use tacit_sim::{Person, Setup, World};
use tempfile::TempDir;

pub const SUCCESS: i32 = 0;
pub const AUTH_ERR: i32 = 7;
pub const AUTHINFO_UNAVAIL: i32 = 9;
pub const MAXTRIES: i32 = 11;

pub const PASSWORD: &str = "correct horse";
/// The three lines that the manual gives, each with the password where it belongs.
pub const ENTER: &str = "auth [success=done auth_err=die default=ignore] TACIT\nauth required PASSWORD";
pub const NOW: &str = "auth [success=done default=ignore] TACIT start=now\nauth required PASSWORD";
pub const SECOND_FACTOR: &str = "auth required PASSWORD\nauth [success=ok default=bad] TACIT second-factor";
/// Shows the module's own code.
pub const ALONE: &str = "auth required TACIT start=now";

pub const STANDARD: &str = "[[rule]]\nservices = ['tacit', 'sudo']\nprofile = 'standard'\n";

/// Under root the owner is `nobody`, so that root's callers and the owner's own can be told apart.
const NOBODY: u32 = 65534;

/// Ends a test that only root can run.
#[macro_export]
macro_rules! needs_root {
    () => {
        if !$crate::is_root() {
            return eprintln!("skipped: needs root");
        }
    };
}

pub fn is_root() -> bool {
    geteuid().is_root()
}

/// Where `make test` has built the programs.
pub fn binaries() -> PathBuf {
    std::env::current_exe().unwrap().ancestors().nth(2).unwrap().to_owned()
}

pub struct Rig(
    World,
    #[allow(dead_code, reason = "it holds the programs that the world runs")] Option<TempDir>,
);

impl Rig {
    pub fn unenrolled() -> Self {
        Self::with_programs(None)
    }

    /// Unenrolled, with the file `frame` for a display, and `rule` at the end of the service's rule.
    pub fn with_screen(rule: &str) -> Self {
        // The renderer runs as another user, to whom the checkout may be closed.
        let programs =
            tempfile::Builder::new().permissions(fs::Permissions::from_mode(0o755)).tempdir().unwrap();
        let mut copy = Command::new("cp");
        copy.current_dir(binaries()).args(["tacitd", "tacit-screen", "libpam_tacit.so"]).arg(programs.path());
        assert!(copy.status().unwrap().success());
        let mut rig = Self::with_programs(Some(programs));
        rig.aim_at_grid(true);
        rig.configure_screen(rule);
        rig
    }

    pub fn configure_screen(&mut self, rule: &str) {
        let screen = format!("[screen]\ndisplay = '{}'", self.path("frame").display());
        let profiles = "[profile.dots]\nbits = -8\n[profile.named]\nbits = -8\nscreen = true";
        self.configure(&format!("{screen}\n{profiles}\n[[rule]]\nservices = ['tacit', 'sudo']\n{rule}"));
    }

    fn with_programs(programs: Option<TempDir>) -> Self {
        let user =
            User::from_uid(if is_root() { Uid::from_raw(NOBODY) } else { geteuid() }).unwrap().unwrap();
        let setup = Setup {
            binaries: programs.as_ref().map_or_else(binaries, |copies| copies.path().to_owned()),
            user: user.name,
            uid: user.uid.as_raw(),
            profile: "quick",
            seed: 1,
            reset: false,
        };
        let rig = Self(World::start(setup).expect("`make test` builds what this needs"), programs);
        // Copies, since the checkout may be closed to the owner.
        fs::remove_file(rig.path("pam_tacit.so")).unwrap();
        fs::copy(binaries().join("libpam_tacit.so"), rig.path("pam_tacit.so")).unwrap();
        rig.write("check-password", &format!("[ \"$(tr -d '\\0')\" = '{PASSWORD}' ]")).unwrap();
        rig.stack(ALONE);
        rig
    }

    pub fn new() -> Self {
        let rig = Self::unenrolled();
        rig.enrol(Factor::Pattern).unwrap();
        rig
    }

    /// With the pattern and `factors` enrolled, under the profile `standard`.
    pub fn standard(factors: &[Factor]) -> Self {
        let mut rig = Self::new();
        rig.configure(STANDARD);
        factors.iter().for_each(|&factor| rig.enrol(factor).unwrap());
        rig
    }

    pub fn user(&self) -> &str {
        &self.setup().user
    }

    pub fn uid(&self) -> String {
        self.setup().uid.to_string()
    }

    /// Makes `lines` the service `tacit`, and `sudo`, `polkit-1` and `unnamed` too.
    pub fn stack(&self, lines: &str) -> &Self {
        let module = format!("{0}pam_tacit.so bus={0}bus state={0}state", self.path("").display());
        let password =
            format!("pam_exec.so quiet expose_authtok /bin/sh {}", self.path("check-password").display());
        for service in ["tacit", "sudo", "polkit-1", "unnamed"] {
            let lines = lines.replace("PASSWORD", &password).replace("TACIT", &module);
            self.write(&format!("pam/{service}"), &format!("{lines}\n")).unwrap();
        }
        self
    }

    /// Adds a drop-in, and restarts the agent.
    pub fn configure(&mut self, text: &str) {
        self.write("etc/tacit.d/test.toml", text).unwrap();
        self.start_agent().unwrap();
    }

    pub fn with(&self, person: Person) -> &Self {
        self.seat(person).unwrap();
        self
    }

    /// `pam-driver`, as whoever runs the tests.
    pub fn driver(&self, service: &str, user: &str, options: &[&str]) -> Command {
        let mut command = Command::new(binaries().join("../pam-driver"));
        command.args(options).arg(self.path("pam")).args([service, user]);
        command
    }

    pub fn start_pam(&self, options: &[&str]) -> Running {
        Running::start(&mut self.driver("tacit", self.user(), options))
    }

    pub fn pam(&self, options: &[&str]) -> Run {
        self.start_pam(options).finish()
    }

    /// The owner passes nearly always, so a second try settles it.
    #[track_caller]
    pub fn assert_owner_passes(&self) -> Run {
        let run = self.with(Person::Owner).pam(&["-t", "2"]);
        run.is(SUCCESS, "");
        run
    }

    /// An attempt that is waiting for its stroke.
    pub fn waiting(&self, options: &[&str]) -> Running {
        self.with(Person::Nobody).start_pam(options).until("Draw your pattern")
    }

    pub fn lock_out(&self) {
        let run = self.stack(ALONE).with(Person::Stranger).pam(&["-t", "6"]);
        assert_eq!(run.results(), [AUTH_ERR, AUTH_ERR, AUTH_ERR, AUTH_ERR, AUTH_ERR, MAXTRIES], "{run}");
        self.with(Person::Owner);
    }

    /// `tacit`, as the owner.
    pub fn start_tacit(&self, arguments: &[&str]) -> Running {
        if !self.path("tacit").exists() {
            // By a child, since a file that any thread here has open for writing cannot be run.
            assert!(
                Command::new("cp")
                    .arg(binaries().join("tacit"))
                    .arg(self.path("tacit"))
                    .status()
                    .unwrap()
                    .success()
            );
        }
        Running::start(
            Command::new(self.path("tacit"))
                .args(arguments)
                .env("TACIT_BUS", self.path("bus"))
                .uid(self.setup().uid),
        )
    }

    pub fn tacit(&self, arguments: &[&str]) -> Run {
        self.start_tacit(arguments).finish()
    }

    /// `tacit`, as sudo would run it for the owner.
    pub fn sudo_tacit(&self, arguments: &[&str]) -> Run {
        Run::of(
            Command::new(binaries().join("tacit"))
                .args(arguments)
                .env("TACIT_BUS", self.path("bus"))
                .env("SUDO_USER", self.user()),
        )
    }

    pub fn status(&self) -> report::User {
        let status = self.ask(async |agent| agent.status(self.user()).await).unwrap();
        serde_json::from_str::<report::Status>(&status).unwrap().users.remove(0)
    }

    /// For the callers that [`Self::pam`] stands for.
    pub fn tries_left(&self) -> u32 {
        let lockout = self.status().lockout.unwrap();
        if is_root() { lockout.root_callers.tries_left } else { lockout.own_callers.tries_left }
    }

    pub fn stored(&self, name: &str) -> PathBuf {
        self.path(&format!("state/users/{}-{}/{name}", self.uid(), self.user()))
    }

    pub fn signal_agent(&self, signal: Signal) {
        kill(Pid::from_raw(self.agent_pid().unwrap().cast_signed()), signal).unwrap();
    }
}

impl Default for Rig {
    fn default() -> Self {
        Self::new()
    }
}

impl Deref for Rig {
    type Target = World;

    fn deref(&self) -> &World {
        &self.0
    }
}

impl DerefMut for Rig {
    fn deref_mut(&mut self) -> &mut World {
        &mut self.0
    }
}
