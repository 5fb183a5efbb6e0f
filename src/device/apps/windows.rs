//! Asks an X11 window manager about its windows, through `wmctrl`. Without either, there are none.

use std::{process::Stdio, time::Duration};

use rustix::process::Pid;
use tokio::{process::Command, time::timeout};

const WAIT: Duration = Duration::from_secs(1);

/// The ids of the windows that belong to these processes, or have one of these classes.
pub(super) async fn of(processes: &[Pid], classes: &[String]) -> Vec<String> {
    let window = |line: &str| {
        let [id, _desktop, pid, class] = line.split_whitespace().take(4).collect::<Vec<_>>()[..] else { return None };
        // The column is the instance, a dot and the class, and either may hold dots itself.
        let class = format!(".{}.", class.to_lowercase());
        let has_class = |own: &String| class.starts_with(&format!(".{own}.")) || class.ends_with(&format!(".{own}."));
        let is_owned = processes.iter().any(|own| own.as_raw_nonzero().to_string() == pid);
        (is_owned || classes.iter().any(has_class)).then(|| id.to_owned())
    };
    wmctrl(&["-lpx"]).await.unwrap_or_default().lines().filter_map(window).collect()
}

pub(super) async fn ask_to_close(id: &str) {
    wmctrl(&["-ic", id]).await;
}

async fn wmctrl(arguments: &[&str]) -> Option<String> {
    let output = Command::new("wmctrl").args(arguments).stdin(Stdio::null()).kill_on_drop(true).output();
    Some(String::from_utf8_lossy(&timeout(WAIT, output).await.ok()?.ok()?.stdout).into_owned())
}
