//! A line's control: what each answer of its module does to the stack.

/// In libpam's order.
#[rustfmt::skip]
const NAMES: [&str; 32] = [
    "success", "open_err", "symbol_err", "service_err", "system_err", "buf_err", "perm_denied", "auth_err",
    "cred_insufficient", "authinfo_unavail", "user_unknown", "maxtries", "new_authtok_reqd", "acct_expired",
    "session_err", "cred_unavail", "cred_expired", "cred_err", "no_module_data", "conv_err", "authtok_err",
    "authtok_recover_err", "authtok_lock_busy", "authtok_disable_aging", "try_again", "ignore", "abort",
    "authtok_expired", "module_unknown", "bad_item", "conv_again", "incomplete",
];

/// A module's answer.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Code(u8);

impl Code {
    pub const SUCCESS: Self = Self(0);
    pub const AUTH_ERR: Self = Self(7);
    pub const UNAVAILABLE: Self = Self(9);
    pub const IGNORE: Self = Self(25);
    pub const MODULE_UNKNOWN: Self = Self(28);

    pub fn named(name: &str) -> Option<Self> {
        NAMES.iter().position(|known| *known == name).map(|index| Self(index as u8))
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Action {
    Ignore,
    Ok,
    Done,
    Bad,
    Die,
    Reset,
    Jump(usize),
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Control {
    text: String,
    /// A later pair wins.
    named: Vec<(Code, Action)>,
    default: Action,
}

impl Control {
    /// A keyword, or what stands between brackets.
    pub fn parse(text: &str) -> Option<Self> {
        // The keywords also name new_authtok_reqd, which only account modules return.
        let pairs = match text.to_ascii_lowercase().as_str() {
            "required" => "success=ok ignore=ignore default=bad",
            "requisite" => "success=ok ignore=ignore default=die",
            "sufficient" => "success=done default=ignore",
            "optional" => "success=ok default=ignore",
            _ => text,
        };
        let (mut named, mut default) = (Vec::new(), None);
        let spaced = pairs.replace('=', " = ");
        for pair in Vec::from_iter(spaced.split_ascii_whitespace()).chunks(3) {
            let [value, "=", action] = *pair else { return None };
            let action = match action {
                "ignore" => Action::Ignore,
                "ok" => Action::Ok,
                "done" => Action::Done,
                "bad" => Action::Bad,
                "die" => Action::Die,
                "reset" => Action::Reset,
                _ if action.starts_with('+') => return None,
                lines => Action::Jump(lines.parse::<u16>().ok().filter(|&lines| lines > 0)?.into()),
            };
            match value {
                "default" => default = default.or(Some(action)),
                _ => named.push((Code::named(value)?, action)),
            }
        }
        Some(Self { text: text.to_owned(), named, default: default.unwrap_or(Action::Bad) })
    }

    pub fn action(&self, code: Code) -> Action {
        self.named.iter().rev().find(|(named, _)| *named == code).map_or(self.default, |&(_, action)| action)
    }

    pub fn named_codes(&self) -> impl Iterator<Item = Code> {
        self.named.iter().map(|&(code, _)| code)
    }
}

impl std::fmt::Display for Control {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        if self.text.contains('=') { write!(f, "[{}]", self.text) } else { f.write_str(&self.text) }
    }
}
