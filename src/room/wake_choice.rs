//! Changes a room's wake words while it listens, wherever its listener is.
//! Only a built-in word or one of the listener's own settings can be chosen, so a choice never names a file.

use std::time::Duration;

use serde::{Deserialize, Serialize};
use tokio::{sync::watch, time::timeout};

use super::{Input, ListenerHandle, key};
use crate::{
    error::Result,
    listen::{self, MOST_WORDS, Sensitivity, WakeWords},
    models::{self, Kind},
};

/// A node says what it listens for as soon as it has joined, unless it is of an older release.
const REPORT_WAIT: Duration = Duration::from_secs(2);
/// A model may have to be fetched.
const LOAD_AGAIN_AFTER: Duration = Duration::from_secs(60);
const MOST_WORD_BYTES: usize = 1_024;

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub(crate) struct Wake {
    pub(crate) words: Vec<String>,
    pub(crate) sensitivity: f32,
}

#[derive(Clone, Default)]
pub(crate) struct WakeChoice {
    /// What the settings of the listener's machine say, once that is known.
    pub(super) configured: watch::Sender<Option<Wake>>,
    pub(crate) wanted: watch::Sender<Option<Wake>>,
}

impl Wake {
    pub(crate) fn of(settings: &listen::Settings) -> Self {
        let built_in = models::built_in(Kind::WakeWord);
        let usual = |word: &String| built_in.iter().find(|own| **own == key(word)).unwrap_or(word).clone();
        Self { words: settings.words.iter().map(usual).collect(), sensitivity: settings.sensitivity.value() }
    }

    /// The words that a listener with these settings can be given.
    pub(crate) fn choices(&self) -> Vec<String> {
        let mut choices = models::built_in(Kind::WakeWord);
        choices.retain(|word| !self.words.contains(word));
        choices.extend(self.words.iter().cloned());
        choices
    }

    pub(crate) fn allows(&self, other: &Self) -> bool {
        let choices = self.choices();
        other.is_sound() && other.words.iter().all(|word| choices.contains(word))
    }

    fn is_sound(&self) -> bool {
        let are_few = self.words.len() <= MOST_WORDS && self.words.iter().all(|word| word.len() <= MOST_WORD_BYTES);
        are_few && Sensitivity::try_from(self.sensitivity).is_ok()
    }
}

impl WakeChoice {
    pub(crate) fn configured(&self) -> Option<Wake> {
        self.configured.borrow().clone()
    }

    pub(crate) fn report(&self, configured: Wake) {
        self.configured.send_replace(Some(configured).filter(Wake::is_sound));
    }

    pub(crate) async fn until_configured(&self) {
        let mut configured = self.configured.subscribe();
        let _ = timeout(REPORT_WAIT, async { configured.wait_for(Option::is_some).await.is_ok() }).await;
    }
}

impl ListenerHandle {
    /// For a listener on this machine. `load` may block, and reports its own faults; the old words stay meanwhile.
    pub(crate) fn follow_wake_choice(
        &self,
        configured: Wake,
        load: impl Fn(&Wake) -> Result<WakeWords> + Clone + Send + 'static,
    ) {
        self.wake.report(configured.clone());
        let (mut wanted, input) = (self.wake.wanted.subscribe(), self.input.downgrade());
        let mut loaded = configured.clone();
        tokio::spawn(async move {
            while wanted.changed().await.is_ok() {
                let next = wanted.borrow_and_update().clone();
                let Some(next) = next.filter(|next| *next != loaded && configured.allows(next)) else { continue };
                let (load, own) = (load.clone(), next.clone());
                let Ok(Ok(words)) = tokio::task::spawn_blocking(move || load(&own)).await else {
                    let _ = timeout(LOAD_AGAIN_AFTER, wanted.changed()).await;
                    wanted.mark_changed();
                    continue;
                };
                let Some(input) = input.upgrade() else { return };
                let _ = input.send(Input::WakeWords(words.into())).await;
                let names = if next.words.is_empty() { "the button".into() } else { next.words.join(" or ") };
                tracing::info!("now listening for {names}, with a sensitivity of {}", next.sensitivity);
                loaded = next;
            }
        });
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_choice_is_built_in_or_the_listeners_own() {
        let own = Wake::of(&toml::from_str("word = ['Okay Nabu', '/models/My Word.tflite']").unwrap());
        assert_eq!(own.words, ["okay_nabu", "/models/My Word.tflite"]);
        let allows = |words: &[&str], sensitivity| {
            own.allows(&Wake { words: words.iter().map(|word| word.to_string()).collect(), sensitivity })
        };
        assert!(allows(&["alexa", "/models/My Word.tflite"], 1.0) && allows(&[], 0.5));
        assert!(!allows(&["/models/other.tflite"], 0.5) && !allows(&["alexa"; 4], 0.5) && !allows(&[], f32::NAN));
    }
}
