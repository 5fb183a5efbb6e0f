//! Those who can say what a sentence means; `order` has who is asked first. Nothing here changes the home.

mod answer;
mod cache;
mod consult;
mod lists;
mod locale;
mod mood;
mod order;
mod recognised;
mod recogniser;
mod spoken;
mod taught;
mod tidy;
mod translator;

use std::{
    collections::HashMap,
    sync::{Arc, OnceLock},
    time::Duration,
};

use serde::Deserialize;
use tokio::sync::watch;

use crate::{
    claude::Claude,
    hass::Client,
    home::{AreaId, EntityId, Privacy},
    language::{self, Control, Focus, Meaning, Pattern, Sentences, Situation},
    plan::Rejection,
    reply::Wording,
    store::Store,
    turn::Events,
};
pub(crate) use answer::Answer;
use cache::Cache;
pub(crate) use consult::Inquiry;
pub(crate) use locale::Language;
pub(crate) use mood::Mood;
pub(crate) use order::Understanding;
use recogniser::Recogniser;
use translator::Translator;

#[derive(Debug, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub(crate) struct Settings {
    mode: Mode,
    pub(crate) language: Language,
    sentences_wait_ms: Wait,
}

impl Default for Settings {
    fn default() -> Self {
        Self {
            mode: Mode::default(),
            language: Language::default(),
            sentences_wait_ms: Wait(Duration::from_millis(150)),
        }
    }
}

#[derive(Debug, Clone, Copy, Deserialize)]
#[serde(try_from = "i64")]
struct Wait(Duration);

impl TryFrom<i64> for Wait {
    type Error = &'static str;

    fn try_from(ms: i64) -> Result<Self, Self::Error> {
        (1..=8000).contains(&ms).then(|| Self(Duration::from_millis(ms as u64))).ok_or("must be from 1 to 8000")
    }
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Deserialize)]
#[serde(rename_all = "kebab-case")]
enum Mode {
    #[default]
    Auto,
    ClaudeFirst,
    Local,
}

pub(crate) struct Understander {
    hass: Client,
    mode: Mode,
    patterns: Vec<Pattern>,
    /// Each taught sentence, in plain form, with the command that it means.
    sentences: watch::Sender<HashMap<String, String>>,
    claude: Option<Claude>,
    cache: Cache,
    translator: Translator,
    recogniser: Recogniser,
    /// Outside English, the sentences that hearing listens for.
    spoken: OnceLock<Arc<Sentences>>,
}

/// A sentence, and what the conversation adds to it.
#[derive(Clone, Copy, Default)]
pub(crate) struct Request<'a> {
    pub(crate) text: &'a str,
    pub(crate) area: Option<&'a AreaId>,
    pub(crate) focus: &'a [Focus],
    /// What was picked in answer to "which one?".
    pub(crate) chosen: &'a [EntityId],
    pub(crate) earlier: &'a [(String, String)],
    /// The last reply was a question of Claude's.
    pub(crate) answers_claude: bool,
    /// The last reply was a question, so a yes or a no is its answer and nothing else.
    pub(crate) answering: bool,
}

impl Understander {
    pub(crate) fn new(
        hass: Client,
        settings: &Settings,
        patterns: Vec<Pattern>,
        claude: Option<Claude>,
        store: Store,
        events: Events,
    ) -> Self {
        let claude = claude.filter(|_| settings.mode != Mode::Local);
        let translator = Translator::new(settings.language.clone(), store);
        Self {
            recogniser: Recogniser::start(hass.clone(), events, &settings.language, settings.sentences_wait_ms.0),
            hass,
            mode: settings.mode,
            patterns,
            sentences: watch::Sender::default(),
            claude,
            cache: Cache::default(),
            translator,
            spoken: OnceLock::new(),
        }
    }

    pub(crate) fn has_pattern(&self, text: &str) -> bool {
        self.pattern(text).is_some() || self.taught_command(text).is_some()
    }

    fn pattern(&self, text: &str) -> Option<Meaning> {
        self.patterns.iter().find_map(|pattern| pattern.read(text))
    }

    /// What the words say to the rules just as they stand, with no near miss and no guess.
    pub(crate) fn rules(&self, request: Request) -> Result<Meaning, Rejection> {
        let foreign = Some(&self.translator.language).filter(|language| !language.is_english());
        if let Some(control) = foreign.and_then(|language| language.control(request.text)) {
            return Ok(Meaning::Control(control));
        }
        match self.in_situation(request, |situation| language::read(request.text, situation)) {
            // An English yes may mean something else in another language.
            Ok(Meaning::Control(Control::Yes)) if foreign.is_some() => Err(Rejection::NotUnderstood),
            read => read,
        }
    }

    pub(crate) fn in_situation<T>(&self, request: Request, read: impl FnOnce(&Situation) -> T) -> T {
        let (Request { area, focus, chosen, .. }, home) = (request, self.hass.home());
        read(&Situation { home: &home, area, now: &home.now(), focus, chosen })
    }

    /// What an answer to "which one?" picks.
    pub(crate) fn pick(&self, text: &str, choices: &[EntityId]) -> Option<Vec<EntityId>> {
        let pick = |text: &str| language::pick(text, choices, &self.hass.home());
        pick(text).or_else(|| pick(&self.translator.language.bare(text)?))
    }

    /// Whether the text is only a way to say "stop".
    pub(crate) fn is_stop(&self, text: &str) -> bool {
        let language = &self.translator.language;
        language::is_stop(text) || (!language.is_english() && matches!(language.control(text), Some(Control::No)))
    }

    /// Whether the text only asks to hear the last reply again.
    pub(crate) fn asks_to_repeat(&self, Request { text, focus, .. }: Request) -> bool {
        let language = &self.translator.language;
        let asks =
            if language.is_english() { language::asks_to_repeat(text, focus) } else { language.asks_to_repeat(text) };
        asks && !self.has_pattern(text)
    }

    pub(crate) async fn wording(&self) -> Wording {
        self.translator.wording().await
    }

    /// Someone has begun to speak, so Home Assistant's recognition is worth warming.
    pub(crate) fn expect_a_sentence(&self) {
        self.recogniser.expect_a_sentence();
    }

    /// Drops the plans that are kept by their words.
    pub(crate) fn forget(&self) {
        self.cache.clear();
    }

    /// Claude, if it may be sent anything now.
    fn claude(&self) -> Option<&Claude> {
        self.claude.as_ref().filter(|_| self.hass.controls().privacy != Privacy::Enhanced)
    }
}
