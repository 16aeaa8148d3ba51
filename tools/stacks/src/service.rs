//! What is known of each program that calls PAM.

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Kind {
    Command,
    Locker,
    /// It starts a session.
    Login,
    /// Which is treated as a login too.
    Unknown,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Service {
    pub name: String,
    pub kind: Kind,
    /// What starts Tacit, where the program ignores an empty answer.
    pub trigger: Option<&'static str>,
    /// The program gives up if a second module asks for the password.
    pub answers_once: bool,
}

const COMMANDS: [&str; 3] = ["sudo", "sudo-i", "polkit-1"];
const LOCKERS: [&str; 6] = ["kde", "swaylock", "hyprlock", "i3lock", "xscreensaver", "phosh"];
const LOGINS: [&str; 5] = ["login", "gdm-password", "lightdm", "sddm", "greetd"];
const REMOTE: [&str; 5] = ["sshd", "remote", "cockpit", "vsftpd", "xrdp-sesman"];

impl Service {
    /// By the name of its file or of its program. The error is why Tacit is not for it.
    pub fn named(name: &str) -> Result<Self, &'static str> {
        let name = Self::file_of(name);
        let is_plain = |byte: u8| byte.is_ascii_alphanumeric() || b"-_.@+".contains(&byte);
        let is_shared = ["common-", "system-"].iter().any(|start| name.starts_with(start))
            || name.ends_with("-auth")
            || ["other", "postlogin"].contains(&&*name);
        let kind = match &*name {
            _ if name.is_empty() || name.starts_with('.') || !name.bytes().all(is_plain) => {
                return Err("a service is named as its file in /etc/pam.d is");
            }
            _ if is_shared => {
                return Err(
                    "many services share that file, and another program rewrites it. Name each service",
                );
            }
            name if REMOTE.contains(&name) => {
                return Err("its users are elsewhere, and Tacit serves only those at the machine");
            }
            name if COMMANDS.contains(&name) || ["su", "su-l", "doas"].contains(&name) => Kind::Command,
            name if LOCKERS.contains(&name) => Kind::Locker,
            name if LOGINS.contains(&name) => Kind::Login,
            _ => Kind::Unknown,
        };
        let trigger = match &*name {
            "polkit-1" => Some("."),
            "phosh" => Some("0"),
            _ => None,
        };
        Ok(Self { kind, trigger, answers_once: name == "swaylock", name })
    }

    pub fn file_of(name: &str) -> String {
        let name = name.to_ascii_lowercase();
        match &*name {
            "gdm" | "gdm3" | "gnome" => "gdm-password",
            "polkit" | "pkexec" => "polkit-1",
            "kscreenlocker" => "kde",
            name => name,
        }
        .to_owned()
    }

    /// Another file that the same program uses.
    pub fn companion(name: &str) -> Option<&'static str> {
        [("sudo", "sudo-i"), ("su", "su-l")]
            .into_iter()
            .find(|&(main, _)| main == name)
            .map(|(_, other)| other)
    }

    /// Those that the shipped policy names.
    pub fn usual() -> impl Iterator<Item = &'static str> {
        COMMANDS.into_iter().chain(LOCKERS).chain(LOGINS)
    }

    /// For someone who does not know it by its name.
    pub fn description(&self) -> &'static str {
        match (&*self.name, self.kind) {
            ("polkit-1", _) => "the desktop's password dialogs",
            ("login", _) => "logging in on a text console",
            ("gdm-password", _) => "GNOME's login and lock screens",
            (_, Kind::Command) => "running a command as someone else",
            (_, Kind::Locker) => "a lock screen",
            (_, Kind::Login | Kind::Unknown) => "a login screen",
        }
    }

    pub fn may_start_a_session(&self) -> bool {
        self.kind >= Kind::Login
    }
}
