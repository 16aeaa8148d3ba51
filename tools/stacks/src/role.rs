//! What is known of each module. Of one that is not known, anything is expected.

use crate::{Code, Mode, syntax::Call};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Role {
    Tacit(Mode),
    Password,
    /// A finger, a face, a key or a card.
    Token,
    /// Lets by or bars, whatever is typed, and can be asked twice.
    Gate,
    /// Lets root by.
    Root,
    /// Gives the session its environment, groups or capabilities, which a grant must not skip.
    Credentials,
    /// Counts a wrong password.
    Tally,
    Fixed(Code),
    Unknown,
}

/// They take the answer that an earlier module was given. The rest need `try_first_pass`.
const SHARE_THE_PROMPT: [&str; 5] = ["pam_unix", "pam_sss", "pam_systemd_home", "pam_extrausers", "pam_ldap"];

/// Their accounts can use Tacit. The agent cannot tell whether another source has locked one.
pub const SHOW_A_HASH: [&str; 5] = ["pam_unix", "pam_tcb", "pam_extrausers", "pam_systemd_home", "pam_ldap"];

impl Role {
    pub fn of(call: &Call, service: &str) -> Self {
        match call.module().trim_start_matches("lib").trim_start_matches("pam_") {
            "tacit" if call.has("second-factor") => Self::Tacit(Mode::SecondFactor),
            "tacit" => Self::Tacit(Mode::InsteadOfPassword),
            "sss" if call.has("try_cert_auth") || call.has("require_cert_auth") => Self::Token,
            "unix" | "sss" | "systemd_home" | "extrausers" | "ldap" | "krb5" | "winbind" | "tcb"
            | "userdb" | "pwdfile" => Self::Password,
            "fprintd" | "howdy" | "u2f" | "pkcs11" | "p11" | "poldi" | "usb" | "yubico" => Self::Token,
            "faillock" if call.has("authfail") => Self::Tally,
            "succeed_if" => of_service(call, service).map_or(Self::Gate, Self::Fixed),
            "faillock" | "nologin" | "shells" | "securetty" | "access" | "listfile" | "wheel"
            | "usertype" | "localuser" => Self::Gate,
            "rootok" => Self::Root,
            "env" | "group" | "cap" => Self::Credentials,
            "deny" => Self::Fixed(Code::AUTH_ERR),
            "faildelay" | "warn" | "kwallet5" | "kwallet6" => Self::Fixed(Code::IGNORE),
            // These only keep the password for the session.
            "permit" | "gnome_keyring" | "ecryptfs" | "fscrypt" | "mount" | "zfs_key" => {
                Self::Fixed(Code::SUCCESS)
            }
            _ => Self::Unknown,
        }
    }
}

/// Calls with the same question get the same answer. faillock asks one before the password and after it.
pub fn question(call: &Call) -> Vec<&str> {
    let manner = |word: &&str| {
        call.module() == "pam_faillock"
            && ["preauth", "authsucc", "silent", "audit", "no_log_info"].contains(word)
    };
    [call.module()]
        .into_iter()
        .chain(call.arguments.iter().map(String::as_str).filter(|word| !manner(word)))
        .collect()
}

pub fn asks_again(call: &Call) -> bool {
    call.has("prompt_always")
        || !(SHARE_THE_PROMPT.contains(&call.module())
            || call.has("try_first_pass")
            || call.has("use_first_pass"))
}

/// What the module makes of the password beside checking it.
pub fn uses_password_for(call: &Call) -> Option<&'static str> {
    match call.module() {
        "pam_ecryptfs" | "pam_fscrypt" | "pam_mount" | "pam_zfs_key" | "pam_systemd_home" => {
            Some("open the home folder")
        }
        "pam_krb5" => Some("get a Kerberos ticket"),
        _ => None,
    }
}

/// The answer of a test of the service's name alone.
fn of_service(call: &Call, service: &str) -> Option<Code> {
    let words = call.arguments.iter().map(String::as_str).filter(|word| !word.starts_with("quiet"));
    let holds = match Vec::from_iter(words)[..] {
        ["service", "=", name] => name == service,
        ["service", "!=", name] => name != service,
        ["service", test @ ("in" | "notin"), names] => {
            names.split(':').any(|name| name == service) == (test == "in")
        }
        _ => return None,
    };
    Some(if holds { Code::SUCCESS } else { Code::AUTH_ERR })
}
