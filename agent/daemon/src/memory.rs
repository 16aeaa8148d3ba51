//! Gives freed memory back once the agent is idle. An attempt's sound and takes would otherwise stay in its heap.

use std::time::Duration;

use tokio::{sync::Notify, time::timeout};

/// Calls come in bursts, and the next of a burst would only have to ask for the pages again.
const IDLE: Duration = Duration::from_secs(1);

static USED: Notify = Notify::const_new();

pub fn note_use() {
    USED.notify_one();
}

pub async fn trim_when_idle() {
    loop {
        USED.notified().await;
        while timeout(IDLE, USED.notified()).await.is_ok() {}
        #[cfg(target_env = "gnu")]
        #[allow(unsafe_code)]
        // SAFETY: it takes no pointer, and locks the heap as any allocation does.
        unsafe {
            libc::malloc_trim(0)
        };
    }
}
