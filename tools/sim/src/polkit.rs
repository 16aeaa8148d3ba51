//! A stand-in for polkit, and for the person at its dialog.

use std::{collections::HashMap, time::Duration};

use zbus::{Connection, OwnedVariant, interface};

use crate::logind::Shared;

const ALLOW_USER_INTERACTION: u32 = 1;

/// What happens when polkit is asked.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Password {
    /// The person types an administrator's password.
    Typed,
    /// They type their own, and are no administrator.
    OwnOnly,
    Wrong,
    /// polkit remembers an earlier one, and asks nothing.
    Kept,
    /// The dialog will open, and this then becomes `Shown`.
    Awaited,
    /// The dialog stays open until this changes.
    Shown,
}

pub(crate) async fn serve(bus: &Connection, machine: &Shared) -> zbus::Result<()> {
    bus.object_server().at("/org/freedesktop/PolicyKit1/Authority", Authority(machine.clone())).await?;
    bus.request_name("org.freedesktop.PolicyKit1").await
}

struct Authority(Shared);

#[interface(name = "org.freedesktop.PolicyKit1.Authority")]
impl Authority {
    /// Returns whether it is authorised, and whether a password could change that.
    async fn check_authorization(
        &self,
        subject: (String, HashMap<String, OwnedVariant>),
        action: &str,
        _details: HashMap<String, String>,
        flags: u32,
        _cancellation: &str,
    ) -> ((bool, bool, HashMap<String, String>),) {
        let may_ask = flags & ALLOW_USER_INTERACTION != 0;
        let authorised = loop {
            let password = self.0.get().polkit;
            match password {
                Password::Kept => break true,
                _ if !may_ask || subject.0 != "system-bus-name" => break false,
                Password::Typed => break true,
                Password::OwnOnly => break action == "org.tacit.manage-own",
                Password::Wrong => break false,
                Password::Awaited => self.0.get().polkit = Password::Shown,
                Password::Shown => tokio::time::sleep(Duration::from_millis(5)).await,
            }
        };
        ((authorised, !authorised && !may_ask, HashMap::new()),)
    }
}
