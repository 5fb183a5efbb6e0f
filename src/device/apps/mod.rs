//! Opens, closes and looks for this machine's desktop applications. A request only picks one from the list, so no
//! spoken word reaches a command line, and nothing is started through a shell.

mod catalogue;
mod processes;
mod settings;
mod windows;

use std::{process::Stdio, sync::Arc, time::Duration};

use rustix::process::{Pid, Signal, kill_process};
use tokio::{
    process::Command,
    sync::Mutex,
    time::{Instant, sleep},
};

use crate::{
    error::Result,
    home::Application,
    plan::{AppSeen, AppVerb},
};
pub(crate) use catalogue::MOST_APPLICATIONS;
use catalogue::Program;
pub(crate) use settings::Settings;

/// A program with no display or a missing library has given up by then.
const SETTLING: Duration = Duration::from_millis(800);
const POLITE_WAIT: Duration = Duration::from_secs(3);
const SIGNAL_WAIT: Duration = Duration::from_millis(1500);
const LOOK_EVERY: Duration = Duration::from_millis(100);

#[derive(Clone)]
pub(crate) struct Desktop(Arc<[Slot]>);

struct Slot {
    program: Program,
    /// The process that we started, which may since have become another program. One request at a time holds it.
    started: Mutex<Option<tokio::process::Child>>,
}

impl Desktop {
    /// `None` unless the settings turn applications on.
    pub(crate) fn find(settings: &Settings) -> Result<Option<Self>> {
        let programs = settings.enabled.then(|| catalogue::gather(settings, catalogue::folders())).transpose()?;
        let slot = |program| Slot { program, started: Mutex::default() };
        Ok(programs.map(|programs| Self(programs.into_iter().map(slot).collect())))
    }

    pub(crate) fn applications(&self) -> Vec<Application> {
        self.0.iter().map(|slot| slot.program.application.clone()).collect()
    }

    pub(crate) async fn obey(&self, verb: AppVerb, id: &str) -> AppSeen {
        let Some(slot) = self.0.iter().find(|slot| slot.program.application.id == id) else { return AppSeen::Failed };
        let mut app = Watched { program: &slot.program, started: &mut *slot.started.lock().await, wrapped: Vec::new() };
        match (verb, app.is_running().await) {
            (AppVerb::Open, false) => app.open().await,
            (AppVerb::Close, true) => app.close().await,
            (_, true) => AppSeen::Running,
            (_, false) => AppSeen::NotRunning,
        }
    }
}

struct Watched<'a> {
    program: &'a Program,
    started: &'a mut Option<tokio::process::Child>,
    /// What its start script runs, which may outlive that script.
    wrapped: Vec<Pid>,
}

impl Watched<'_> {
    fn processes(&mut self) -> Vec<Pid> {
        let alive = self.started.as_mut().and_then(|child| child.try_wait().ok()?.is_none().then(|| child.id())?);
        let started = alive.and_then(|id| Pid::from_raw(id.try_into().ok()?));
        let own: Vec<Pid> = processes::running(&self.program.command).into_iter().chain(started).collect();
        self.wrapped.retain(|&pid| processes::is_alive(pid));
        for pid in own.iter().copied().flat_map(processes::wrapped_by) {
            if !self.wrapped.contains(&pid) {
                self.wrapped.push(pid);
            }
        }
        own.into_iter().chain(self.wrapped.iter().copied()).collect()
    }

    async fn is_running(&mut self) -> bool {
        !self.processes().is_empty() || !windows::of(&[], &self.program.classes).await.is_empty()
    }

    async fn open(&mut self) -> AppSeen {
        let Program { command, folder, application, .. } = self.program;
        let mut launch = Command::new(&command[0]);
        // In a group of its own, it outlives a Ctrl-C that is meant for the bridge.
        launch.args(&command[1..]).process_group(0).stdin(Stdio::null()).stdout(Stdio::null()).stderr(Stdio::null());
        launch.env_clear().envs(std::env::vars_os().filter(|(name, _)| !is_ours(&name.to_string_lossy())));
        if let Some(folder) = folder {
            launch.current_dir(folder);
        }
        let child = match launch.spawn() {
            Ok(child) => self.started.insert(child),
            Err(cause) => {
                tracing::warn!("cannot start {}: {cause}; check that {} is installed", application.name, command[0]);
                return AppSeen::Failed;
            }
        };
        sleep(SETTLING).await;
        match child.try_wait() {
            _ if self.is_running().await => AppSeen::Opened,
            Ok(Some(status)) if status.success() => AppSeen::Started,
            _ => {
                tracing::warn!("{} ended at once; run voice-bridge in the desktop's session", application.name);
                AppSeen::Failed
            }
        }
    }

    /// A window's own claim to a process is never acted on, since a sandbox numbers them differently.
    async fn close(&mut self) -> AppSeen {
        let windows = windows::of(&self.processes(), &self.program.classes).await;
        futures_util::future::join_all(windows.iter().map(|id| windows::ask_to_close(id))).await;
        if !windows.is_empty() && self.ends_within(POLITE_WAIT).await {
            return AppSeen::Closed;
        }
        for signal in [Signal::TERM, Signal::KILL] {
            self.processes().into_iter().for_each(|pid| _ = kill_process(pid, signal));
            if self.ends_within(SIGNAL_WAIT).await {
                return AppSeen::Closed;
            }
        }
        AppSeen::Failed
    }

    async fn ends_within(&mut self, wait: Duration) -> bool {
        let deadline = Instant::now() + wait;
        while self.is_running().await {
            if Instant::now() + LOOK_EVERY > deadline {
                return false;
            }
            sleep(LOOK_EVERY).await;
        }
        true
    }
}

/// The bridge's settings hold secrets, and systemd's variables are for the bridge alone.
fn is_ours(variable: &str) -> bool {
    let prefixes =
        ["VOICE_BRIDGE_", "HA_", "CLAUDE_", "ANTHROPIC_", "PORCUPINE_", "SUPERVISOR_", "NOTIFY_SOCKET", "WATCHDOG_"];
    prefixes.iter().any(|prefix| variable.starts_with(prefix))
}
