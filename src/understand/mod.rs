//! Who is asked what a sentence means, and in what order. It changes nothing, so it may run on a guess.

mod guess;

use serde::Deserialize;

use crate::{
    claude::{Answer, Claude, Question},
    hass::Client,
    home::{AreaId, EntityId},
    plan::{Ending, Rejection},
    rules::{self, Focus, Meaning, Pattern, Situation},
    turn::UnderstoodBy,
};

#[derive(Debug, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub(crate) struct Settings {
    mode: Mode,
    pub(crate) language: Language,
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Deserialize)]
#[serde(rename_all = "kebab-case")]
enum Mode {
    #[default]
    Auto,
    ClaudeFirst,
    Local,
}

/// A language code such as `en`; a region after it is dropped.
#[derive(Debug, Clone, Deserialize)]
#[serde(try_from = "String")]
pub(crate) struct Language(pub(crate) String);

impl Default for Language {
    fn default() -> Self {
        Self("en".into())
    }
}

impl TryFrom<String> for Language {
    type Error = &'static str;

    fn try_from(text: String) -> Result<Self, Self::Error> {
        let code = text.split(['-', '_']).next().unwrap_or_default().to_lowercase();
        let valid = matches!(code.len(), 2 | 3) && code.bytes().all(|byte| byte.is_ascii_lowercase());
        valid.then_some(Self(code)).ok_or("it is not a language code such as en")
    }
}

pub(crate) struct Understander {
    hass: Client,
    mode: Mode,
    patterns: Vec<Pattern>,
    claude: Option<Claude>,
}

/// A sentence, and what the conversation adds to it.
#[derive(Clone, Copy)]
pub(crate) struct Request<'a> {
    pub(crate) text: &'a str,
    pub(crate) area: Option<&'a AreaId>,
    pub(crate) focus: &'a [Focus],
    /// What was picked in answer to "which one?".
    pub(crate) chosen: &'a [EntityId],
    pub(crate) earlier: &'a [(String, String)],
}

pub(crate) type Understanding = (UnderstoodBy, Result<Meaning, Rejection>);

impl Understander {
    pub(crate) fn new(hass: Client, settings: &Settings, patterns: Vec<Pattern>, claude: Option<Claude>) -> Self {
        Self { hass, mode: settings.mode, patterns, claude: claude.filter(|_| settings.mode != Mode::Local) }
    }

    pub(crate) async fn understand(&self, request: Request<'_>) -> Understanding {
        if let Some(meaning) = self.patterns.iter().find_map(|pattern| pattern.read(request.text)) {
            return (UnderstoodBy::Pattern, Ok(meaning));
        }
        let certain = self.rules(request, false);
        let in_doubt = certain.as_ref().is_err_and(Rejection::is_doubt);
        // Yes, no, stop and undo are about the conversation, which only the bridge holds.
        let ask_claude = match self.mode {
            Mode::ClaudeFirst => !matches!(certain, Ok(Meaning::Control(_))) && request.chosen.is_empty(),
            _ => in_doubt,
        };
        if let Some(claude) = self.claude.as_ref().filter(|_| ask_claude) {
            match claude.send(&self.question(claude, request)).await {
                Ok(answer) => return (UnderstoodBy::Claude, Ok(meaning(answer))),
                Err(error) => tracing::warn!("{error}"),
            }
        }
        let near_miss =
            in_doubt.then(|| self.rules(request, true)).filter(|read| !read.as_ref().is_err_and(Rejection::is_doubt));
        (UnderstoodBy::Rules, near_miss.unwrap_or(certain))
    }

    pub(crate) fn has_pattern(&self, text: &str) -> bool {
        self.patterns.iter().any(|pattern| pattern.read(text).is_some())
    }

    pub(crate) fn rules(
        &self,
        Request { text, area, focus, chosen, .. }: Request,
        near_misses: bool,
    ) -> Result<Meaning, Rejection> {
        let home = self.hass.home();
        let now = home.now();
        rules::read(text, &Situation { home: &home, area, now: &now, focus, chosen, near_misses })
    }

    fn question(&self, claude: &Claude, Request { text, area, earlier, .. }: Request) -> serde_json::Value {
        let home = self.hass.home();
        let now = home.now();
        claude.request(&Question { text, home: &home, area, now: &now, earlier })
    }
}

fn meaning(answer: Answer) -> Meaning {
    match answer {
        Answer::Plan(plan) => Meaning::Do { focus: Some(Focus::on(&plan)), plan, reply: None },
        Answer::Says(text) => Meaning::Say(Ending::Answered, text),
        Answer::Asks(text) => Meaning::Say(Ending::Clarify, text),
        Answer::Declines(text) => Meaning::Say(Ending::Refused, text),
    }
}
