//! Takes Tacit out of a file, whoever put it there. This never refuses, since it is how people get back in.

use crate::{
    Tree,
    control::Control,
    marks::{self, ADDED, WAS_INCLUDE},
    proof::{are_alike, can_pass, is_open, password_decides},
    stack::Stack,
    syntax::{self, Entry},
};

/// What takes the place of each `auth` line that goes.
#[derive(Clone, Copy)]
enum Filler {
    Nothing,
    Idle,
    Permit,
    Deny,
}

impl Tree {
    /// `name` is a file of the administrator's folder.
    pub fn disable(&mut self, name: &str) {
        let Some(file) = self.local.get(name) else { return };
        if without_tacit(name, file, Filler::Nothing).as_ref() == Some(file) {
            return;
        }
        let filled = |filler| self.with(name, without_tacit(name, file, filler));
        let services = [self.includers(name), vec![name]].concat();
        // Nothing can be said of a stack that cannot be read.
        let for_all = |one: &Self, other: &Self, holds: &dyn Fn(&Stack, &Stack) -> bool| {
            services.iter().all(|service| match (Stack::of(one, service), Stack::of(other, service)) {
                (Ok(one), Ok(other)) => holds(&one, &other),
                _ => true,
            })
        };
        let works = |stack: &Stack| password_decides(stack) == Ok(true);
        let is_no_worse =
            |one: &Self, other: &Self| for_all(one, other, &|one, other| works(one) || !works(other));
        let (mut best, idle, permit) =
            (filled(Filler::Nothing), filled(Filler::Idle), filled(Filler::Permit));
        // A line that was put under a jump without counting it has broken the password, and must simply go.
        if !for_all(&best, &idle, &are_alike) && is_no_worse(&idle, &best) {
            best = idle;
        }
        // A second factor's success may have been the only way past a pam_deny.
        if !is_no_worse(&best, &permit)
            && for_all(&permit, &best, &|permit, best| works(permit) || are_alike(permit, best))
        {
            best = permit;
        }
        // Tacit may have been all that checked anyone.
        let deny = filled(Filler::Deny);
        let opens = !for_all(self, &best, &|before, after| is_open(before) || !is_open(after));
        *self = if opens && is_no_worse(&deny, &best) { deny } else { best };
    }

    /// Whom the service lets in while Tacit is away, where that is nobody or everybody.
    pub fn extreme(&self, service: &str) -> Option<&'static str> {
        let stack = Stack::of(self, service).ok()?;
        (!can_pass(&stack)).then_some("nobody").or(is_open(&stack).then_some("anybody"))
    }

    pub fn disable_all(&mut self) {
        Vec::from_iter(self.local.keys().cloned()).iter().for_each(|name| self.disable(name));
    }
}

/// The rows that name the module, sound or not, each line's together.
pub(crate) fn tacit_lines(file: &[u8]) -> impl Iterator<Item = syntax::Line> {
    let rows = syntax::rows(file);
    let names_module = move |row: usize| {
        let row = String::from_utf8_lossy(rows[row]);
        let words = row
            .split('#')
            .next()
            .unwrap_or_default()
            .split(|letter: char| letter.is_whitespace() || "[]\\".contains(letter));
        { words }.any(|word| {
            ["pam_tacit.so", "libpam_tacit.so"].contains(&word.rsplit('/').next().unwrap_or_default())
        })
    };
    syntax::lines(file).into_iter().filter(move |line| line.rows.clone().any(&names_module))
}

/// `None` for a copy of a package's file that nobody has changed.
fn without_tacit(name: &str, file: &[u8], filler: Filler) -> Option<Vec<u8>> {
    let fill = |control: Option<&Control>| match (filler, control) {
        (Filler::Nothing, _) => None,
        (Filler::Permit, Some(control)) => {
            Some(format!("auth {control} pam_permit.so # in place of a second factor"))
        }
        (Filler::Deny, Some(control)) => {
            Some(format!("auth {control} pam_deny.so # in place of Tacit, or anyone could pass"))
        }
        _ => {
            Some("auth [default=ignore] pam_deny.so # does nothing; a jump above counts this line".to_owned())
        }
    };
    let mut rows = Vec::from_iter(syntax::rows(file).into_iter().map(|row| Some(row.to_vec())));
    for line in tacit_lines(file) {
        let control = if let Entry::Call(call) = &line.entry { Some(&call.control) } else { None };
        rows[line.rows.clone()].fill(None);
        rows[line.rows.start] = fill(control).filter(|_| line.is_auth).map(String::into_bytes);
    }
    for row in &mut rows {
        let text = row.as_deref().unwrap_or_default();
        if text.trim_ascii_end().ends_with(ADDED.as_bytes()) {
            *row = fill(None).map(String::into_bytes);
        } else if let Some(include) = text
            .strip_suffix(WAS_INCLUDE.as_bytes())
            .and_then(|row| marks::reword(row, "substack", "include"))
        {
            *row = Some(include);
        }
    }
    let header = rows[0].take_if(|row| marks::is_copy_header(row));
    let file = Vec::from_iter(rows.into_iter().flatten()).join(&b'\n');
    (header != Some(marks::copy_header(name, &file))).then_some(file)
}
