//! A package by itself, because the last pass of the optimiser follows the program's profile. So the agent's own code
//! can be built for size, and the matchers that it links still for speed.

fn main() -> anyhow::Result<()> {
    tacit_daemon::run()
}
