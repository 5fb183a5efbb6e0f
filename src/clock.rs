//! Reads the machine's clocks. What their readings mean is in the core.

use std::{sync::LazyLock, time::Duration};

use jiff::Timestamp;
pub(crate) use voice_bridge_core::clock::{Countdown, Now};

#[cfg(target_os = "linux")]
const UPTIME: libc::clockid_t = libc::CLOCK_BOOTTIME;
#[cfg(not(target_os = "linux"))]
const UPTIME: libc::clockid_t = libc::CLOCK_MONOTONIC;

static BOOT: LazyLock<Option<String>> =
    LazyLock::new(|| std::fs::read_to_string("/proc/sys/kernel/random/boot_id").ok().map(|id| id.trim().into()));

pub(crate) fn now() -> Now {
    // SAFETY: all zeroes is a valid `timespec`, and the call writes to nothing else.
    let time = unsafe {
        let mut time: libc::timespec = std::mem::zeroed();
        libc::clock_gettime(UPTIME, &mut time);
        time
    };
    let uptime = Duration::new(time.tv_sec as u64, time.tv_nsec as u32);
    Now { wall: Timestamp::now(), uptime, boot: BOOT.as_deref() }
}
