//! PAM stacks: reading them as libpam does, proving what Tacit's line does to them, and editing them. No I/O.
//!
//! A [`Tree`] is a machine's PAM files. [`Tree::enable`] and [`Tree::disable`] change it, and [`Tree::review`] says
//! what is wrong with it. A proof runs a stack for every combination of its modules' answers.
#![forbid(unsafe_code)]

mod cases;
mod control;
mod disable;
mod enable;
mod marks;
mod proof;
mod review;
mod role;
mod service;
mod stack;
mod syntax;
mod tree;

use control::Code;
pub use enable::{Enabled, Refusal};
pub use proof::Flaw;
pub use review::{Fault, Needs, Use};
pub use service::{Kind, Service};
pub use stack::{Place, StackError};
pub use tree::{LOCAL, Tree, VENDOR};

/// What Tacit is to a service.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Mode {
    InsteadOfPassword,
    SecondFactor,
}
