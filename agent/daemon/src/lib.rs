//! `tacitd`: checks who is asking, captures what they do, and answers under the policy.

mod accounts;
mod admission;
mod agent;
mod approve;
mod attempt;
mod audit;
mod backup;
mod call;
mod capture;
mod devices;
mod display;
mod enrol;
mod explain;
mod forearm;
mod health;
mod holders;
mod holds;
mod learn;
mod logind;
mod manage;
mod memory;
mod policy;
mod polkit;
mod prospects;
mod quota;
mod recall;
mod seats;
mod service;
mod sitting;
mod status;
mod store;
mod verify;
mod voice;
mod waiver;
mod warm_up;
mod watchdog;

use std::{
    path::{Path, PathBuf},
    sync::Arc,
};

use anyhow::{Context, bail};
use clap::Parser;
use tacit_protocol::{NAME, PATH, STATE, SYSTEM_BUS};
use zbus::{connection::Builder, fdo::RequestNameFlags};

use crate::{
    accounts::Accounts,
    agent::Agent,
    policy::Policy,
    service::Service,
    store::{Store, Tpm},
};

/// Tacit's agent. systemd starts it; people use `tacit`.
#[derive(Parser)]
#[command(name = "tacitd", version)]
struct Arguments {
    /// The folder that holds tacit.toml and tacit.d
    #[arg(long, value_name = "DIR", default_value = tacit_settings::FOLDER)]
    config: PathBuf,
    /// The folder that holds the sealed store
    #[arg(long, value_name = "DIR", default_value = STATE)]
    state: PathBuf,
    /// The socket of the bus on which callers, logind and polkit are found
    #[arg(long, value_name = "PATH", default_value = SYSTEM_BUS)]
    bus: PathBuf,
    /// A folder whose passwd, shadow and group files stand in for the system's accounts
    #[arg(long, value_name = "DIR")]
    accounts: Option<PathBuf>,
    /// The TPM that seals the store's key [default: /dev/tpmrm0 for the system's store, and otherwise none]
    #[arg(long, value_name = "DEVICE")]
    tpm: Option<PathBuf>,
    /// Only give back a display that a dead agent had taken
    #[arg(long)]
    recover: bool,
}

#[tokio::main(flavor = "current_thread")]
pub async fn run() -> anyhow::Result<()> {
    let arguments = Arguments::parse();
    if arguments.recover {
        return display::recover().context("cannot give the display back");
    }
    display::block_release_signal()?;
    let is_the_systems = arguments.bus == Path::new(SYSTEM_BUS);
    audit::start_logging(is_the_systems);

    let policy = Policy::load(arguments.config);
    let tpm = arguments.tpm.or((arguments.state == Path::new(STATE)).then(|| "/dev/tpmrm0".into()));
    let store = Store::open(&arguments.state, tpm.map(Tpm))?;
    let accounts = arguments.accounts.map_or(Accounts::System, Accounts::Files);

    let socket = std::os::unix::net::UnixStream::connect(&arguments.bus)
        .with_context(|| format!("cannot reach the bus at {}", arguments.bus.display()))?;
    let bus = Builder::unix_stream(socket).build().await?;
    let agent = Arc::new(Agent::new(&bus, policy, accounts, store));
    let watch = agent.seats.watch(&bus).await?;
    bus.object_server().at(PATH, Service(agent.clone())).await?;
    bus.request_name_with_flags(NAME, RequestNameFlags::DO_NOT_QUEUE)
        .await
        .with_context(|| format!("cannot take the name {NAME}. Is another tacitd running?"))?;
    // Only now is it certain that no other agent is showing its screen.
    if is_the_systems && let Err(error) = display::recover() {
        tracing::error!("The last agent's terminal could not be given back: {error}");
    }
    tokio::spawn(agent.store.keeper.clone().consult_tpm());
    tokio::spawn(holders::watch(agent.clone()));
    if is_the_systems {
        tokio::spawn(warm_up::check_once(agent.clone(), bus.clone()));
    }
    tokio::spawn(watchdog::feed());
    tokio::spawn(learn::take_lessons(agent.clone()));
    tokio::spawn(recall::expire_hourly(agent.clone()));
    tokio::spawn(memory::trim_when_idle());
    watch.await;
    bail!("the bus has gone")
}
