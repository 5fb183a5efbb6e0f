//! Hearing with the home in mind: which sentences are scored against an utterance, given its free transcript.
//! It runs on Whisper's thread and changes nothing. A clear command in the usual words costs no more decoding.

use super::{
    Assistant,
    judge::{Judge, LEAD, REACH, Sense},
};
use crate::{
    error::Result,
    home::{AreaId, words},
    language::{self, Focus, Proposals, Situation},
    transcribe::Scorer,
    understand::Request,
};

/// With another meaning this close, a command is listened to again; and if one still is, it is dropped.
const CLOSE: f32 = 2.0;
const STILL_CLOSE: f32 = 1.0;
/// Noise hides the end of "off", and Whisper is then surer of "on" than it should be.
const CLOSE_OPPOSITE: f32 = 3.5;

/// What a conversation adds to an utterance.
pub(super) struct Reviewer {
    pub(super) assistant: Assistant,
    pub(super) area: Option<AreaId>,
    pub(super) focus: Vec<Focus>,
}

impl Reviewer {
    /// The words to go by, or `None` if it is too unclear what was said.
    pub(super) fn review(&self, scorer: &mut Scorer) -> Result<Option<String>> {
        let words = match (self.choose(scorer)?, &scorer.first_look) {
            (Some(second), Some(first)) => self.with(|judge| judge.reconcile(first, second)),
            // Turning the noise down takes the end of a last "off" with it.
            (Some(first), None) if scorer.is_noisy && self.may_end_in_off(&first) => None,
            (words, _) => words,
        };
        let free = Request { text: &scorer.free.text, area: self.area.as_ref(), ..Request::default() };
        let is_kept = words.as_deref() != Some(free.text) && self.assistant.0.understander.blocking_may_be_own(free);
        Ok(if is_kept { Some(free.text.into()) } else { words })
    }

    fn choose(&self, scorer: &mut Scorer) -> Result<Option<String>> {
        let free = scorer.free.clone();
        let sense = self.with(|judge| judge.sense(&free.text));
        // "Set the lamp to…" must not be finished as "set the lamp to two".
        if self.assistant.0.understander.has_pattern(&free.text)
            || (sense == Sense::Unknown && language::dangles(&free.text))
        {
            return Ok(Some(free.text));
        }
        match sense {
            Sense::Unknown | Sense::Absent => {
                let race = scorer.race(&self.near(&free.text), REACH, LEAD)?;
                let winner = self.with(|judge| judge.winner(&free, &race));
                Ok(winner.or((scorer.first_look.is_some() || scorer.is_sure).then_some(free.text)))
            }
            Sense::Acts(_) if self.is_in_doubt(scorer)? => Ok(None),
            _ => Ok(Some(free.text)),
        }
    }

    /// Whether something else may have been said than the command that was heard.
    fn is_in_doubt(&self, scorer: &mut Scorer) -> Result<bool> {
        let (free, is_second_look) = (scorer.free.clone(), scorer.first_look.is_some());
        if scorer.is_noisy && language::points_at_one(&free.text) && self.with(|judge| judge.calls(&free.text)) {
            return Ok(true);
        }
        let mut opposites = scorer.close_calls(CLOSE_OPPOSITE);
        opposites.retain(|other| !is_second_look || scorer.is_noisy && language::brings_an_off(&free.text, other));
        opposites.extend(scorer.close_calls(CLOSE));
        if self.with(|judge| judge.any_opposite(&free.text, &opposites)) {
            return Ok(true);
        }
        let close = if is_second_look { STILL_CLOSE } else { CLOSE };
        if self.with(|judge| judge.any_rival(&free.text, &scorer.close_calls(close))) {
            let race = scorer.race(&self.near(&free.text), close, close)?;
            if self.with(|judge| judge.is_contested(&free, &race, close)) {
                return Ok(true);
            }
        }
        let usual = self.with(|judge| Proposals::usual(judge.situation.home));
        if usual.has(&free.text) {
            return Ok(false);
        }
        let race = scorer.race(&usual, REACH, LEAD)?;
        // Many an odd command has no usual form, so two looks that agree will do, if it names its target.
        let is_vague =
            |judge: &Judge| judge.calls(&free.text) && language::names_nothing(&free.text, judge.situation.home);
        let needs_support = !scorer.is_sure && (!is_second_look || self.with(is_vague));
        Ok(self.with(|judge| judge.may_be_another(&free, &race) || needs_support && !judge.is_borne_out(&free, &race)))
    }

    fn may_end_in_off(&self, text: &str) -> bool {
        words::split(text).last().is_some_and(|last| last.text == "on")
            && self.with(|judge| judge.calls(text))
            && !self.assistant.0.understander.has_pattern(text)
    }

    fn near(&self, heard: &str) -> Proposals {
        self.with(|judge| Proposals::near(heard, judge.situation.home))
    }

    /// The home is held only for the judging, never while Whisper works.
    fn with<T>(&self, ask: impl FnOnce(&Judge) -> T) -> T {
        let home = self.assistant.hass().home();
        let (now, area) = (home.now(), self.area.as_ref());
        let situation = Situation { home: &home, area, now: &now, focus: &self.focus, chosen: &[] };
        ask(&Judge { situation })
    }
}
