//! `wake FILE...`: where the wake word fires in each recording.
//! One bad file must not hide the results of the rest.

use std::path::PathBuf;

use serde_json::json;

use super::{print, report};
use crate::{
    config::Config,
    device::{audio, porcupine::Porcupine},
    error::{Error, Result},
    listen::WakeWord,
    models::Store,
    turn::{Events, Part},
};

pub(super) fn run(config: &Config, files: &[PathBuf], json: bool) -> Result<bool> {
    if config.wake.is_off() {
        return Err(Error::usage("wake.word is none, so there is nothing to find", "name a word with --wake-word"));
    }
    let mut wake_word = load(config)?;
    let mut all_read = true;
    for path in files {
        let file = path.to_string_lossy();
        let times = audio::read_file(path).map(|recording| wake_word.find_in(&recording));
        let seconds = times.map(|times| times.iter().map(|time| time.as_millis() as f64 / 1e3).collect::<Vec<_>>());
        all_read &= seconds.is_ok();
        match seconds {
            Ok(seconds) if json => print(format_args!(r#"{{"file":{},"detections":{}}}"#, json!(file), json!(seconds))),
            Err(error) if json => {
                print(format_args!(r#"{{"file":{},"error":{}}}"#, json!(file), json!(error.to_string())))
            }
            Ok(seconds) if seconds.is_empty() => print(format_args!("{file}: no wake word")),
            Ok(seconds) => {
                let times: Vec<_> = seconds.iter().map(|seconds| format!("{seconds:.2} s")).collect();
                print(format_args!("{file}: {}", times.join(", ")));
            }
            Err(error) => report(&error),
        }
    }
    Ok(all_read)
}

pub(super) fn load(config: &Config) -> Result<WakeWord> {
    load_reporting(config, &Events::default())
}

/// If Porcupine cannot start, or stops later, the built-in engine listens and `Part::WakeWord` has the reason.
pub(super) fn load_reporting(config: &Config, events: &Events) -> Result<WakeWord> {
    let settings = &config.wake;
    if settings.is_off() {
        return Ok(WakeWord::default());
    }
    let (models_dir, word) = (config.models_dir()?, settings.built_in_word().to_owned());
    let files = Store::new(&models_dir).wake_word(&word)?;
    let built_in = WakeWord::new(&word, settings.sensitivity, &files.tflite, files.json.as_deref())?;
    let built_in = if files.is_eager { built_in.with_stricter_cutoff() } else { built_in };
    if !settings.wants_porcupine() {
        return Ok(built_in);
    }
    events.report(Part::WakeWord, None);
    let events = events.clone();
    let fall_back = move |error: Error| {
        let what = format!("the built-in engine listens for {word}, as Porcupine failed: {}", error.what);
        events.report(Part::WakeWord, Some(Error::new(what, error.help)));
    };
    Ok(match Porcupine::load(settings, &models_dir, fall_back.clone()).map_err(fall_back) {
        Ok(porcupine) => built_in.fallback_for(format!("{} with Porcupine", settings.word), porcupine),
        Err(()) => built_in,
    })
}
