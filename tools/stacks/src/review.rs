//! What a machine's stacks do with Tacit, and what is wrong with that.

use std::ffi::CString;

use tacit_protocol::options::Options;

use crate::{
    Flaw, Mode, Place, StackError, Tree,
    disable::tacit_lines,
    marks::{self, ADDED},
    proof::{can_pass, password_decides, prove, tacit_steps},
    role::{Role, asks_again, uses_password_for},
    stack::Stack,
    syntax::{self, Call, Entry},
    tree::local_path,
};

/// The line of Tacit's that a service meets first.
#[derive(Debug, PartialEq, Eq)]
pub struct Use {
    pub mode: Mode,
    pub place: Place,
    /// By `enable`, for this service.
    pub was_added: bool,
}

#[derive(Debug, PartialEq, Eq, thiserror::Error)]
pub enum Fault {
    #[error(transparent)]
    Unreadable(StackError),
    #[error("it asks Tacit twice, at {0} and at {1}")]
    Doubled(Place, Place),
    #[error(transparent)]
    Unsafe(Flaw),
    #[error("the module turns itself off at {0}: {1}")]
    BadOption(Place, String),
    #[error("{0} names the module outside an auth line")]
    NotAuth(Place),
    #[error("its file is a copy of a package's, which has since changed")]
    StaleCopy,
}

/// What the rest of a stack means for those who use Tacit there.
#[derive(Debug, Default, PartialEq, Eq)]
pub struct Needs {
    /// Modules that want the password itself, each with its purpose.
    pub password: Vec<(String, &'static str)>,
    /// A module for fingers, keys or cards that comes after Tacit's prompt.
    pub token: Option<String>,
    /// A module that asks for the password again.
    pub second_prompt: Option<String>,
    /// A module for a directory whose accounts cannot use Tacit.
    pub directory: Option<String>,
}

impl Tree {
    pub fn use_by(&self, service: &str) -> Result<Option<Use>, StackError> {
        let stack = Stack::of(self, service)?;
        if !stack.calls().any(|(.., role)| matches!(role, Role::Tacit(_))) {
            return Ok(None);
        }
        let steps = tacit_steps(&stack);
        let is_second = steps.iter().any(|&index| stack.role(index) == Some(Role::Tacit(Mode::SecondFactor)));
        // Whatever its options say, that is what a line is if the password cannot do without it.
        let is_second = is_second || (!can_pass(&stack) && password_decides(&stack) == Ok(true));
        Ok(steps.first().map(|&index| {
            let place = stack.0[index].place.clone();
            let own = self.local.get(service).filter(|_| place.path == local_path(service));
            let was_added =
                own.is_some_and(|file| syntax::rows(file)[place.line - 1].ends_with(ADDED.as_bytes()));
            Use {
                mode: if is_second { Mode::SecondFactor } else { Mode::InsteadOfPassword },
                place,
                was_added,
            }
        }))
    }

    /// The files that name the module, or hold anything that `enable` left.
    pub fn touched(&self) -> Vec<&str> {
        let is_touched = |name: &&str| {
            let file = self.find(name).map_or(&[][..], |(_, file)| file);
            tacit_lines(file).next().is_some()
                || syntax::rows(file).iter().any(|row| row.ends_with(ADDED.as_bytes()))
        };
        self.names().into_iter().filter(is_touched).collect()
    }

    pub fn faults_of(&self, service: &str) -> Vec<Fault> {
        let Some((path, file)) = self.find(service) else { return Vec::new() };
        let mut faults = Vec::new();
        for line in tacit_lines(file) {
            let place = Place { path: path.clone(), line: line.rows.start + 1 };
            match line.entry {
                _ if !line.is_auth => faults.push(Fault::NotAuth(place)),
                Entry::Call(call) => faults.extend(bad_option(call).map(|why| Fault::BadOption(place, why))),
                _ => {}
            }
        }
        let header = syntax::rows(file)[0];
        if marks::is_copy_header(header)
            && self.vendor.get(service).is_none_or(|original| marks::copy_header(service, original) != header)
        {
            faults.push(Fault::StaleCopy);
        }
        let (stack, mode) = match (Stack::of(self, service), self.use_by(service)) {
            (Ok(stack), Ok(Some(found))) => (stack, found.mode),
            (Err(error), _) if tacit_lines(file).next().is_some() => {
                faults.push(Fault::Unreadable(error));
                return faults;
            }
            _ => return faults,
        };
        if let [one, other, ..] = tacit_steps(&stack)[..] {
            faults.push(Fault::Doubled(stack.0[one].place.clone(), stack.0[other].place.clone()));
            return faults;
        }
        let mut plain = self.clone();
        plain.disable_all();
        let proved = Stack::of(&plain, service).map(|without| prove(&stack, &without, mode));
        faults.extend(proved.ok().and_then(Result::err).map(Fault::Unsafe));
        faults
    }

    pub fn needs_of(&self, service: &str) -> Needs {
        let Ok(stack) = Stack::of(self, service) else { return Needs::default() };
        let ours = tacit_steps(&stack).first().map_or(stack.0.len(), |&index| index);
        let later = || stack.0[ours..].iter().filter_map(|step| step.call.as_ref());
        let first = |wanted| later().find(|(_, role)| *role == wanted).map(|(call, _)| call);
        let password = stack
            .calls()
            .filter_map(|(_, call, _)| Some((call.module().to_owned(), uses_password_for(call)?)));
        Needs {
            password: password.collect(),
            directory: later()
                .map(|(call, _)| call.module())
                .find(|module| ["pam_sss", "pam_winbind"].contains(module))
                .map(str::to_owned),
            token: first(Role::Token).map(|call| call.module().to_owned()),
            second_prompt: first(Role::Password)
                .filter(|call| asks_again(call))
                .map(|call| call.module().to_owned()),
        }
    }
}

fn bad_option(call: Call) -> Option<String> {
    let arguments = Vec::from_iter(call.arguments.into_iter().flat_map(CString::new));
    Options::parse(&Vec::from_iter(arguments.iter().map(CString::as_c_str))).err()
}
