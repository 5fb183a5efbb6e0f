//! The packaged service, for which `sudo voice-bridge setup` and `doctor` act as its own user.
//! So they meet the permissions that it meets, and leave nothing in its folders that it cannot write.

use std::{
    io,
    path::Path,
    process::{Command, Stdio},
};

use crate::error::{Error, Result};

pub(super) const NAME: &str = "voice-bridge";
pub(super) const SETTINGS: &str = "/etc/voice-bridge/config.toml";
const DATA: &str = "/var/lib/voice-bridge";
const UNIT_FOLDERS: [&str; 2] = ["/lib/systemd/system", "/etc/systemd/system"];
const MAX_ACCOUNTS_BYTES: u64 = 16 << 20;

#[derive(Clone, Copy)]
pub(super) struct Service {
    pub(super) user: u32,
    pub(super) group: u32,
    /// Whether root gave the command.
    pub(super) by_root: bool,
}

impl Service {
    /// `None` unless it has a unit and a user. A container has only the user.
    pub(super) fn installed() -> Option<Self> {
        UNIT_FOLDERS.iter().find(|folder| Path::new(folder).join("voice-bridge.service").exists())?;
        let account = accounts("/etc/passwd").into_iter().find(|fields| fields[0] == NAME)?;
        let by_root = rustix::process::geteuid().is_root();
        Some(Self { user: account[2].parse().ok()?, group: account[3].parse().ok()?, by_root })
    }

    /// Becomes its user, with its groups and its unit's folders. Call it before any thread is started.
    pub(super) fn enter(self) -> Result<()> {
        // SAFETY: there is no other thread to read the environment.
        unsafe {
            std::env::set_var("HOME", DATA);
            std::env::set_var("XDG_DATA_HOME", "/var/lib");
            for own in ["XDG_CACHE_HOME", "XDG_CONFIG_HOME", "XDG_RUNTIME_DIR", "TMPDIR"] {
                std::env::remove_var(own);
            }
        }
        if !self.by_root {
            return Ok(());
        }
        let groups = accounts("/etc/group").into_iter().filter(|fields| fields[3].split(',').any(|user| user == NAME));
        let groups: Vec<_> = groups.filter_map(|fields| fields[2].parse().ok()).chain([self.group]).collect();
        if !Path::new(DATA).exists() {
            // systemd would make it at the first start, which may be yet to come.
            let made = std::fs::create_dir_all(DATA)
                .and_then(|()| std::fs::set_permissions(DATA, std::os::unix::fs::PermissionsExt::from_mode(0o750)))
                .and_then(|()| std::os::unix::fs::chown(DATA, Some(self.user), Some(self.group)));
            made.map_err(|cause| Error::file("create", DATA.as_ref(), &cause))?;
        }
        // SAFETY: `groups` outlives the call that reads it.
        unsafe {
            checked(libc::setgroups(groups.len() as _, groups.as_ptr()))?;
            checked(libc::setgid(self.group))?;
        }
        act_as(self.user)
    }

    /// For what only root may do: read the files that it names, write the settings, and restart the service.
    pub(super) fn as_root<T>(self, work: impl FnOnce() -> Result<T>) -> Result<T> {
        if !self.by_root {
            return work();
        }
        act_as(0)?;
        let result = work();
        act_as(self.user)?;
        result
    }

    /// Returns whether there is a systemd to ask. It does not wait for the start, which may include a download.
    pub(super) fn restart(self) -> Result<bool> {
        if !Path::new("/run/systemd/system").is_dir() {
            return Ok(false);
        }
        let systemctl = |arguments: &[&str]| {
            let ended = Command::new("systemctl").args(arguments).arg(NAME).stdin(Stdio::null()).output();
            let why = match ended {
                Ok(ended) if ended.status.success() => return Ok(()),
                Ok(ended) => String::from_utf8_lossy(&ended.stderr).trim().to_owned(),
                Err(cause) => cause.to_string(),
            };
            Err(Error::new(format!("cannot start the service: {why}"), "see `systemctl status voice-bridge`"))
        };
        self.as_root(|| systemctl(&["restart", "--no-block"]).map(|()| true))
    }
}

/// The lines of `/etc/passwd` or `/etc/group`, each with at least four fields.
pub(super) fn accounts(path: &str) -> Vec<Vec<String>> {
    let bytes = crate::files::read(path.as_ref(), MAX_ACCOUNTS_BYTES).unwrap_or_default();
    let fields = |line: &str| line.split(':').map(String::from).collect::<Vec<_>>();
    String::from_utf8_lossy(&bytes).lines().map(fields).filter(|fields| fields.len() >= 4).collect()
}

/// Root stays the saved user, so it can be had back, but not by any program that this one starts.
fn act_as(user: u32) -> Result<()> {
    // SAFETY: these take no pointer, and libc applies them to every thread.
    #[cfg(target_os = "linux")]
    return checked(unsafe { libc::setresuid(user, user, 0) });
    #[cfg(not(target_os = "linux"))]
    return checked(unsafe { libc::seteuid(user) });
}

fn checked(status: libc::c_int) -> Result<()> {
    let what = || format!("cannot act as the user {NAME}: {}", io::Error::last_os_error());
    if status == 0 { Ok(()) } else { Err(Error::new(what(), "run this with sudo, or as that user")) }
}
