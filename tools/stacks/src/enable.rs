//! Finds a place for Tacit's line that can be proved safe. Only the service's own file is changed, so pam-auth-update
//! and authselect, which rewrite the shared ones, leave it alone.

use crate::{
    Code, Flaw, Mode, Place, Service, StackError, Tree,
    control::Action,
    marks::{self, ADDED, WAS_INCLUDE},
    proof::{are_alike, give_the_same_credentials, prove, tacit_steps},
    role::{Role, asks_again, question},
    stack::Stack,
    syntax::{self, Call, Entry, Line, quote},
    tree::local_path,
};

#[derive(Debug, PartialEq, Eq)]
pub enum Enabled {
    /// By this call, or an earlier one.
    ByOwnLine,
    /// By a line that someone wrote, which is left as it is.
    Already(Place),
}

#[derive(Debug, PartialEq, Eq, thiserror::Error)]
pub enum Refusal {
    #[error(transparent)]
    Unreadable(#[from] StackError),
    #[error("no place in its stack is safe, since {0}")]
    Unsafe(#[from] Flaw),
    #[error("its file is a link, so a change would reach other services or be lost")]
    Link,
    #[error("Tacit is its second factor, which this would weaken. If you mean that, disable it first")]
    WouldWeaken,
    #[error("it includes {0}, which is another line of Tacit's. Disable that one first")]
    Inherits(Place),
    #[error("it takes one answer, and {} would ask for a second. Give that module try_first_pass", .0.escape_debug())]
    AsksAgain(String),
    #[error("the change would alter the service {}, which includes its file", .0.escape_debug())]
    Alters(String),
    #[error(
        "Tacit steps aside for polkit while it asks for a password itself, so it cannot be a second factor there"
    )]
    Polkit,
}

/// A place for the lines, in the service's own file.
#[derive(Clone, Copy)]
struct Spot {
    row: usize,
    /// The row of an `include` to make a `substack`, so that a `sufficient` inside it ends no more than that.
    encloses: Option<usize>,
}

struct Draft<'a> {
    /// Without any line of the service's own.
    base: &'a Tree,
    service: &'a Service,
    mode: Mode,
    stack: Stack,
    file: &'a [u8],
    /// Whether other services may include the file.
    is_shared: bool,
}

impl Tree {
    /// Changes nothing if it refuses.
    pub fn enable(&mut self, service: &Service, mode: Mode) -> Result<Enabled, Refusal> {
        let name = &service.name;
        if mode == Mode::SecondFactor && name == "polkit-1" {
            return Err(Refusal::Polkit);
        }
        let present = self.use_by(name)?;
        if mode == Mode::InsteadOfPassword && present.as_ref().is_some_and(|present| present.mode != mode) {
            return Err(Refusal::WouldWeaken);
        }
        let is_sound = |tree: &Self| {
            tree.use_by(name)
                .ok()
                .flatten()
                .filter(|found| found.mode == mode && tree.faults_of(name).is_empty())
        };
        if let Some(found) = is_sound(self).filter(|found| !found.was_added) {
            return Ok(Enabled::Already(found.place));
        }
        if self.links.contains(name) {
            return Err(Refusal::Link);
        }
        let mut base = self.clone();
        base.disable(name);
        let stack = Stack::of(&base, name)?;
        if let Some(&inherited) = tacit_steps(&stack).first() {
            let found = is_sound(&base).ok_or_else(|| Refusal::Inherits(stack.0[inherited].place.clone()))?;
            *self = base;
            return Ok(Enabled::Already(found.place));
        }
        let first_password = stack.calls().find(|&(.., role)| role == Role::Password);
        if let Some((_, call, _)) = first_password.filter(|(_, call, _)| asks_again(call))
            && service.answers_once
            && mode == Mode::InsteadOfPassword
        {
            return Err(Refusal::AsksAgain(call.module().to_owned()));
        }
        let (_, file) = base.find(name).ok_or(StackError::NoFile)?;
        // A locker that is installed later may include login, and must not gain a second factor.
        let is_shared = name == "login" || mode == Mode::SecondFactor || !base.includers(name).is_empty();
        let draft = Draft { base: &base, service, mode, stack, file, is_shared };
        let mut first_refusal = None;
        for spot in draft.spots() {
            match draft.at(spot) {
                Ok(tree) => {
                    *self = tree;
                    return Ok(Enabled::ByOwnLine);
                }
                Err(refusal) => first_refusal = first_refusal.or(Some(refusal)),
            }
        }
        Err(first_refusal.unwrap_or(Flaw::NoPassword.into()))
    }

    /// The other services whose stacks have lines of this file.
    pub fn includers(&self, name: &str) -> Vec<&str> {
        let (own, path) = (local_path(name), self.find(name).map(|(path, _)| path));
        let includes = |other: &&str| {
            let is_named = |line: Line| match line.entry {
                Entry::Include(file) | Entry::Substack(file) => {
                    line.is_auth && [name, &own].contains(&&*file)
                }
                _ => false,
            };
            let is_inside = |stack: Stack| stack.0.iter().any(|step| Some(&step.place.path) == path.as_ref());
            self.find(other).is_some_and(|(_, file)| syntax::lines(file).into_iter().any(is_named))
                || Stack::of(self, other).is_ok_and(is_inside)
        };
        self.names().into_iter().filter(|&other| other != name).filter(includes).collect()
    }
}

impl Draft<'_> {
    /// The best first: as near to the password as can be.
    fn spots(&self) -> Vec<Spot> {
        let passwords = self.stack.calls().filter(|&(.., role)| role == Role::Password);
        let rows = Vec::from_iter(passwords.map(|(step, ..)| step.own_row));
        let lines = Vec::from_iter(syntax::lines(self.file).into_iter().filter(|line| line.is_auth));
        let mut spots = Vec::new();
        if let Some(last) = lines.iter().find(|line| Some(&line.rows.start) == rows.last())
            && self.mode == Mode::SecondFactor
        {
            spots.push(Spot { row: last.rows.end, encloses: None });
            if matches!(last.entry, Entry::Include(_)) && last.rows.len() == 1 {
                spots.push(Spot { row: last.rows.end, encloses: Some(last.rows.start) });
            }
        }
        let above = lines.iter().rev().filter(|line| Some(&line.rows.start) <= rows.first());
        spots.extend(above.map(|line| Spot { row: line.rows.start, encloses: None }));
        spots
    }

    /// Repeats above Tacit's line each gate that the proof finds skipped.
    fn at(&self, spot: Spot) -> Result<Tree, Refusal> {
        let name = &self.service.name;
        let below = Vec::from_iter(self.stack.calls().filter(|(step, ..)| step.own_row >= spot.row));
        // One that only some users meet is left out, since a copy would give its credentials to all.
        let is_met_by_all = |call| {
            let with = self
                .write(spot, [copy(call, Role::Credentials)].into_iter())
                .map(|tree| Stack::of(&tree, name));
            matches!(with, Ok(Ok(with)) if give_the_same_credentials(&with, &self.stack))
        };
        let mut repeated = Vec::from_iter(below.iter().map(|&(_, call, role)| {
            role == Role::Credentials && self.mode == Mode::InsteadOfPassword && is_met_by_all(call)
        }));
        let tree = loop {
            let copies = below.iter().zip(&repeated).filter(|(_, is_repeated)| **is_repeated);
            let tree = self.write(spot, copies.map(|(&(_, call, role), _)| copy(call, role)))?;
            let Err(flaw) = prove(&Stack::of(&tree, name)?, &self.stack, self.mode) else { break tree };
            let Flaw::Skips { place, .. } = &flaw else { return Err(flaw.into()) };
            let skipped = below.iter().find(|(step, _, role)| step.place == *place && *role == Role::Gate);
            let first_alike = below.iter().position(|(_, call, _)| {
                skipped.is_some_and(|(_, gate, _)| question(call) == question(gate))
            });
            let index = first_alike.filter(|&index| !repeated[index]).ok_or(flaw.clone())?;
            repeated[index] = true;
        };
        for other in self.base.includers(name) {
            if let (Ok(before), after) = (Stack::of(self.base, other), Stack::of(&tree, other))
                && !after.is_ok_and(|after| are_alike(&before, &after))
            {
                return Err(Refusal::Alters(other.to_owned()));
            }
        }
        Ok(tree)
    }

    fn write(&self, spot: Spot, copies: impl Iterator<Item = String>) -> Result<Tree, Refusal> {
        let name = &self.service.name;
        let mut added: Vec<String> = Vec::new();
        copies.for_each(|copy| added.extend((!added.contains(&copy)).then_some(copy)));
        let trigger = self.service.trigger.map(|trigger| format!(" trigger={trigger}")).unwrap_or_default();
        let ours = match self.mode {
            Mode::InsteadOfPassword => {
                format!("[success=done auth_err=die default=ignore] pam_tacit.so{trigger}")
            }
            Mode::SecondFactor => "[success=ok default=bad] pam_tacit.so second-factor".to_owned(),
        };
        match self.is_shared {
            // The last line does nothing. If Tacit's is deleted by hand, the jump takes it and not the password.
            true => added.extend([
                format!("[success=1 default=ignore] pam_succeed_if.so quiet service != {name}"),
                ours,
                "[default=ignore] pam_deny.so".to_owned(),
            ]),
            false => added.push(ours),
        }
        let mut rows = Vec::from_iter(syntax::rows(self.file).into_iter().map(<[u8]>::to_vec));
        if let Some(row) = spot.encloses {
            let enclosed = marks::reword(&rows[row], "include", "substack").ok_or(Flaw::Skippable)?;
            rows[row] = [&enclosed, WAS_INCLUDE.as_bytes()].concat();
        }
        rows.splice(spot.row..spot.row, added.iter().map(|line| format!("auth {line}{ADDED}").into_bytes()));
        if !self.base.local.contains_key(name) {
            rows.insert(0, marks::copy_header(name, self.file));
        }
        Ok(self.base.with(name, Some(rows.join(&b'\n'))))
    }
}

fn copy(call: &Call, role: Role) -> String {
    let control = match (role, call.control.action(Code::AUTH_ERR)) {
        (Role::Credentials, _) => "[default=ignore]",
        (_, Action::Die) => "requisite",
        _ => "required",
    };
    let mut words = question(call);
    // The original still tells the user, and still clears the count after a right password.
    if call.module() == "pam_faillock" {
        words.splice(1..1, ["preauth", "silent"]);
    }
    words[0] = &call.path;
    format!("{control} {}", Vec::from_iter(words.into_iter().map(quote)).join(" "))
}
