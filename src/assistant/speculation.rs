//! Whether the words before a pause are the rules' to read ahead. It changes nothing.

use super::{Assistant, Recognition};
use crate::{
    decide::{self, AtPause, Words},
    language::{self, Situation},
    turn::Context,
    understand::Request,
};

/// So few words are likelier the beginning of a command than a sentence for Claude.
const FRAGMENT: usize = 2;

impl Assistant {
    pub(crate) async fn speculate(&self, heard: &Recognition, context: &Context) -> AtPause {
        let (understander, hass) = (&self.0.understander, self.hass());
        let is_asking = self.is_asking(context) || self.awaits_yes(heard, context);
        // Over REST, `ready` is what brings the states up to date.
        if is_asking || !hass.synced() || hass.ready().await.is_err() || !hass.controls().enabled {
            return AtPause::default();
        }
        let Ok(Some(text)) = &heard.words else { return Words::Unclear.into() };
        let (area, focus) = (context.area_in(&hass.home()), self.0.conversations.focus(&context.conversation));
        let request = Request { text, area: area.as_ref(), focus: &focus, ..Request::default() };
        let read_ahead =
            |situation: &Situation| decide::at_pause(text, situation, &self.0.policy(context, situation.home));
        let mut ahead = match understander.rules_come_first(text) {
            true => understander.in_situation(request, read_ahead),
            // "An" cannot end an English sentence, and ends many German ones.
            false if language::trails_off(text) && !understander.is_whole_sentence(text) => Words::Unfinished.into(),
            false => Words::Extendable.into(),
        };
        if ahead.words == Words::Unclear
            && text.split_whitespace().count() > FRAGMENT
            && understander.would_send(request)
        {
            ahead.words = Words::Extendable;
        }
        // Asking now also leaves the answer in Home Assistant's cache, for when the turn asks.
        if !understander.is_soon_ruled_out_as_own(request).await {
            // An automation has no way back.
            ahead = Words::Final.into();
        } else if ahead.words != Words::Unfinished {
            understander.warm_claude_for(request);
        }
        let may_act = !matches!(ahead.words, Words::Unfinished | Words::Unclear);
        if context.dry_run && may_act { AtPause::default() } else { ahead }
    }

    /// Whether the rules can read these words as they stand.
    pub(crate) fn makes_sense(&self, text: &str, context: &Context) -> bool {
        let area = context.area_in(&self.hass().home());
        let focus = self.0.conversations.focus(&context.conversation);
        self.0.understander.rules(Request { text, area: area.as_ref(), focus: &focus, ..Request::default() }).is_ok()
    }
}
