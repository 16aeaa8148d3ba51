//! The first request after a boot would wait for the disk, udev, NSS and logind, perhaps for longer than the module does.

use std::sync::Arc;

use tacit_protocol::{NAME, PATH, Request};
use zbus::Connection;

use crate::agent::Agent;

/// So the agent makes that request itself. A check opens no device and costs no try.
pub async fn check_once(agent: Arc<Agent>, bus: Connection) {
    agent.store.keeper.ready().await;
    if let Some((user, _)) = agent.store.users().unwrap_or_default().into_iter().next() {
        let request = Request { user, service: "login".to_owned(), ..Request::default() };
        _ = bus.call_method(Some(NAME), PATH, Some(NAME), "Check", &(request,)).await;
    }
}
