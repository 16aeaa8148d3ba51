//! The real program, as the agent and a person run it.

mod agent;
mod gallery;
mod serve;

const PROGRAM: &str = env!("CARGO_BIN_EXE_tacit-screen");
