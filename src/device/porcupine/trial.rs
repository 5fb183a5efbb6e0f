//! Starts the engine once in a process of its own, before the bridge does. The library crashes on an empty keyword
//! file or a cut-off model, and prints its reasons on standard output; neither must happen in the bridge.

use std::{
    io::Write,
    process::{Command, ExitCode, Stdio},
    time::Duration,
};

use super::{files::Recipe, library::Engine};
use crate::error::{Error, Result};

/// Holds the recipe, in the process that is to try it.
const VARIABLE: &str = "VOICE_BRIDGE_PORCUPINE_TRIAL";
const DEADLINE: Duration = Duration::from_secs(30);

pub(super) fn pass(recipe: &Recipe) -> Result<()> {
    let run = || {
        let mut trial = Command::new(std::env::current_exe()?);
        trial.env(VARIABLE, serde_json::to_string(recipe)?).stdin(Stdio::null()).output()
    };
    let ended = run().map_err(|cause| Error::new(format!("cannot try it out: {cause}"), "raise the process limits"))?;
    if ended.status.success() {
        return Ok(());
    }
    let stderr = String::from_utf8_lossy(&ended.stderr);
    let Ok((what, help)) = serde_json::from_str::<(String, String)>(stderr.lines().last().unwrap_or_default()) else {
        let what = format!("it crashed on {} and {}", recipe.keyword.display(), recipe.model.display());
        return Err(Error::new(what, "one of them is empty or cut off: fetch it again"));
    };
    let printed = String::from_utf8_lossy(&ended.stdout);
    let reason = printed.split_once("[ERROR] ").and_then(|(_, rest)| rest.split(char::is_control).next());
    let reason = reason.filter(|reason| recipe.key.as_ref().is_none_or(|key| !reason.contains(key)));
    Err(Error::new(reason.map_or_else(|| what.clone(), |reason| format!("{what}: {reason}")), help))
}

/// The exit status, if this process is a trial.
pub(crate) fn run_if_asked() -> Option<ExitCode> {
    let recipe: Recipe = serde_json::from_str(&std::env::var(VARIABLE).ok()?).ok()?;
    let (done, result) = std::sync::mpsc::channel();
    std::thread::spawn(move || done.send(Engine::start(&recipe).map(drop)));
    let late = |_| Err(Error::new("it did not start in time", "check that this machine can reach Picovoice"));
    let Err(error) = result.recv_timeout(DEADLINE).unwrap_or_else(late) else { return Some(ExitCode::SUCCESS) };
    let _ = writeln!(std::io::stderr(), "\n{}", serde_json::json!([error.what, error.help]));
    Some(ExitCode::FAILURE)
}
