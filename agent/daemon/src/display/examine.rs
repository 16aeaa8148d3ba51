//! Whether the screen could be shown, without showing it.

use std::path::Path;

use tacit_policy::DisplaySetting;
use tacit_protocol::report::Finding;

use super::{SCREEN_USER, Wish, output::Output, renderer};
use crate::agent::{Agent, in_background};

impl Agent {
    pub async fn examine_display(&self) -> Option<Finding> {
        let found = |problem: String, fix| Some(Finding::new("display", problem, fix));
        let setting = self.config().ok()?.display.clone();
        if setting == DisplaySetting::None {
            return None;
        }
        if nix::unistd::geteuid().is_root() && self.account(SCREEN_USER).await.is_err() {
            return found(format!("The screen's user, {SCREEN_USER}, is missing."), "sudo systemd-sysusers");
        }
        if !renderer::program().is_ok_and(|program| Path::is_file(&program)) {
            return found("The program tacit-screen is missing.".to_owned(), "Reinstall Tacit.");
        }
        if matches!(setting, DisplaySetting::File(_)) {
            return None;
        }
        let error =
            in_background(Wish::default(), |wish| Output::choose(&wish).map(drop)).await.ok()?.err()?;
        found(
            format!("Tacit's screen cannot be shown, so every attempt is gridless: {error}."),
            "Connect a display with a kernel (DRM) driver, or set display = 'none' under [screen].",
        )
    }
}
