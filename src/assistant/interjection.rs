//! What a few words mean that were said over a reply or something that rings. They are no turn: an answer among them is
//! heard again in full, so nothing here can be a yes.

use std::time::Duration;

use tokio::time::Instant;

use super::{Assistant, Pending};
use crate::{
    language::{self, Control, Meaning, RingAnswer},
    transcribe::Transcriber,
    turn::Context,
    understand::Request,
};

/// As in "stop the timer".
const LONGEST_STOP_WORDS: usize = 3;

#[derive(Debug, Clone, Copy, PartialEq)]
pub(crate) enum Interjection {
    Stop,
    No,
    /// A yes, or one of the choices that the open question offers.
    Answer,
    /// These three mean something only to what rings: "I'm up", "thanks" and "five more minutes".
    Dismiss,
    Heard,
    Snooze(Option<Duration>),
}

impl Assistant {
    pub(crate) async fn overhear(
        &self,
        transcriber: &Transcriber,
        speech: Vec<f32>,
        context: &Context,
    ) -> Option<Interjection> {
        let (heard, understander) = (transcriber.interjection(speech).await.ok()??, &self.0.understander);
        let text = heard.text();
        let is_chosen = |pending: &Pending| match pending {
            Pending::Choice(choices) | Pending::Delayed(choices) => understander.pick(text, choices).is_some(),
            Pending::Timer(timers) => language::pick_timer(text, timers).is_some(),
            Pending::Yes(_) | Pending::Guess(_) | Pending::Alarm(_) | Pending::Rest | Pending::ForClaude => false,
        };
        match understander.rules(Request { text, ..Request::default() }) {
            _ if understander.is_stop(text) => Some(Interjection::Stop),
            Ok(Meaning::Control(Control::No)) => Some(Interjection::No),
            Ok(Meaning::Control(Control::Yes)) => Some(Interjection::Answer),
            _ if self.0.conversations.awaits(&context.conversation, Instant::now(), is_chosen) => {
                Some(Interjection::Answer)
            }
            _ => language::answer_to_ringing(text).map(|answer| match answer {
                RingAnswer::Stop => Interjection::Dismiss,
                RingAnswer::Heard => Interjection::Heard,
                RingAnswer::Snooze(length) => Interjection::Snooze(length),
            }),
        }
    }

    /// Whether a part of `reply`, heard alone, would stop it.
    pub(crate) fn mentions_stop(&self, reply: &str) -> bool {
        let words: Vec<_> = reply.split_whitespace().collect();
        let mut parts = (1..=LONGEST_STOP_WORDS).flat_map(|length| words.windows(length));
        reply.to_lowercase().contains("stop") || parts.any(|part| self.0.understander.is_stop(&part.join(" ")))
    }

    pub(crate) fn drop_question(&self, context: &Context) {
        self.0.conversations.drop_question(&context.conversation);
    }
}
