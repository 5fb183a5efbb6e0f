//! `wake FILE...`: where the wake word fires in each recording.
//! One bad file must not hide the results of the rest.

use std::path::PathBuf;

use serde_json::json;

use super::{print, report};
use crate::{audio, config::Config, error::Result, listen::WakeWord, models::Store};

pub(super) fn run(config: &Config, files: &[PathBuf], json: bool) -> Result<bool> {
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
    let files = Store::new(config.models_dir()?).wake_word(&config.wake.word)?;
    WakeWord::new(&config.wake, &files.tflite, files.json.as_deref())
}
