//! What a service tells systemd: that it is ready, alive or stopping, and how it is doing.
//! Each call does nothing unless systemd has asked for it.

use std::{sync::Once, time::Duration};

use sd_notify::NotifyState;

/// Asked for again and again while starting, which may take a download.
const MORE_TIME: NotifyState = NotifyState::ExtendTimeoutUsec(60_000_000);

/// How often to give a sign of life.
pub(crate) fn watchdog_period() -> Duration {
    let period = sd_notify::watchdog_enabled().map_or(Duration::MAX, |limit| limit / 4);
    period.clamp(Duration::from_millis(50), Duration::from_secs(20))
}

pub(crate) fn still_starting() {
    notify(&[MORE_TIME]);
}

pub(crate) fn ready() {
    notify(&[NotifyState::Ready]);
}

pub(crate) fn feed_watchdog() {
    notify(&[NotifyState::Watchdog]);
}

pub(crate) fn status(text: &str) {
    // A line break would begin another of the protocol's commands.
    notify(&[NotifyState::Status(&text.replace(char::is_control, " "))]);
}

pub(crate) fn stopping() {
    notify(&[NotifyState::Stopping, MORE_TIME]);
}

fn notify(states: &[NotifyState]) {
    static WARNED: Once = Once::new();
    if let Err(cause) = sd_notify::notify(states) {
        WARNED.call_once(|| tracing::warn!("cannot write to NOTIFY_SOCKET: {cause}; check the unit's restrictions"));
    }
}
