//! `wake FILE...`: where a wake word fires in each recording, through both stages as in a room.
//! One bad file must not hide the results of the rest.

use std::{path::PathBuf, sync::Arc, time::Duration};

use serde_json::json;
use tokio::{runtime::Handle, task::block_in_place};

use super::{block_on, print, report};
use crate::{
    config::Config,
    device::{audio, porcupine::Porcupine},
    error::{Error, Result},
    listen::{Candidate, Listener, Settings, WakeWord, WakeWords},
    models::Store,
    room::{ListenerHandle, Wake},
    transcribe::Transcriber,
    turn::{Events, Part},
};

pub(super) fn run(config: &Config, files: &[PathBuf], json: bool) -> Result<bool> {
    if config.wake.is_off() {
        return Err(Error::usage("wake.word is none, so there is nothing to find", "name a word with --wake-word"));
    }
    let finder = Finder::new(load(config, &Events::default())?, Some(config));
    block_on(async { Ok(show(finder, files, json)) })
}

/// Whether all the files could be read.
fn show(mut finder: Finder, files: &[PathBuf], json: bool) -> bool {
    let mut all_read = true;
    for path in files {
        let file = path.to_string_lossy();
        let found = audio::read_file(path).map(|recording| finder.find_in(&recording));
        all_read &= found.is_ok();
        match found {
            Ok(found) if json => {
                let (seconds, words): (Vec<_>, Vec<_>) =
                    found.into_iter().map(|(time, word)| (time.as_millis() as f64 / 1e3, word)).unzip();
                let (file, seconds, words) = (json!(file), json!(seconds), json!(words));
                print(format_args!(r#"{{"file":{file},"detections":{seconds},"words":{words}}}"#));
            }
            Err(error) if json => {
                print(format_args!(r#"{{"file":{},"error":{}}}"#, json!(file), json!(error.to_string())))
            }
            Ok(found) if found.is_empty() => print(format_args!("{file}: no wake word")),
            Ok(found) => {
                let shown = |(time, word): &(Duration, String)| match finder.words.names().count() {
                    1 => format!("{:.2} s", time.as_secs_f64()),
                    _ => format!("{word} at {:.2} s", time.as_secs_f64()),
                };
                print(format_args!("{file}: {}", found.iter().map(shown).collect::<Vec<_>>().join(", ")));
            }
            Err(error) => report(&error),
        }
    }
    all_read
}

/// Finds wake words in recordings. It blocks, and must be used inside [`block_on`].
pub(super) struct Finder<'a> {
    pub(super) words: WakeWords,
    /// Taken when Whisper is first needed.
    unloaded: Option<&'a Config>,
    whisper: Option<Transcriber>,
}

impl<'a> Finder<'a> {
    /// With no settings for Whisper, it has one stage.
    pub(super) fn new(words: WakeWords, whisper: Option<&'a Config>) -> Self {
        Self { words, unloaded: whisper.filter(|config| !config.whisper.is_remote()), whisper: None }
    }

    pub(super) fn find_in(&mut self, recording: &[f32]) -> Vec<(Duration, String)> {
        self.words.find_in(recording, |Candidate { sound, spellings, floor, .. }| {
            if let Some(config) = self.unloaded.take() {
                let warn = |error: &Error| tracing::warn!("wake words are not checked: {error}");
                self.whisper = super::transcribe::load(config).inspect_err(warn).ok();
            }
            let (transcriber, runtime) = (self.whisper.as_ref()?, Handle::try_current().ok()?);
            block_in_place(|| runtime.block_on(transcriber.spot(sound, spellings, floor)))
        })
    }
}

/// If Porcupine cannot start, or stops later, the built-in engine listens and `Part::WakeWord` has the reason.
pub(super) fn load(config: &Config, events: &Events) -> Result<WakeWords> {
    let settings = &config.wake;
    if settings.words.iter().any(|word| settings.wants_porcupine(word)) {
        events.report(Part::WakeWord, None);
    }
    settings
        .words
        .iter()
        .map(|word| load_one(word, settings, config, events))
        .collect::<Result<_>>()
        .map(WakeWords::new)
}

/// Starts a listener whose wake words can be changed while it runs.
pub(super) fn start_listener(listener: Listener, config: &Arc<Config>, events: &Events) -> Result<ListenerHandle> {
    let (listener, configured) = (ListenerHandle::start(listener)?, Wake::of(&config.wake));
    let (config, events, own_words) = (config.clone(), events.clone(), configured.words.clone());
    listener.follow_wake_choice(configured, move |wake| {
        events.report(Part::WakeWord, None);
        let sensitivity = wake.sensitivity.try_into().unwrap_or_default();
        let load = |word: &String| {
            load_one(word, &config.wake.for_choice(own_words.contains(word), sensitivity), &config, &events)
        };
        let words = wake.words.iter().map(load).collect::<Result<_>>().map(WakeWords::new);
        words.inspect_err(|error| events.report(Part::WakeWord, Some(error.clone())))
    });
    Ok(listener)
}

fn load_one(word: &str, settings: &Settings, config: &Config, events: &Events) -> Result<WakeWord> {
    let (models_dir, own) = (config.models_dir()?, settings.built_in_for(word).to_owned());
    let files = Store::new(&models_dir).wake_word(&own)?;
    let built_in = WakeWord::new(&own, settings.sensitivity, &files.tflite, files.json.as_deref())?;
    let built_in = if files.is_eager { built_in.with_stricter_cutoff() } else { built_in };
    if !settings.wants_porcupine(word) {
        return Ok(built_in);
    }
    let events = events.clone();
    let fall_back = move |error: Error| {
        let what = format!("the built-in engine listens for {own}, as Porcupine failed: {}", error.what);
        events.report(Part::WakeWord, Some(Error::new(what, error.help)));
    };
    Ok(match Porcupine::load(word, settings, &models_dir, fall_back.clone()).map_err(fall_back) {
        Ok(porcupine) => built_in.fallback_for(word.into(), porcupine),
        Err(()) => built_in,
    })
}
