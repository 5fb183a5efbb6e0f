//! Whether the words before a pause are the rules' to read ahead. It changes nothing.

use super::{Assistant, Recognition};
use crate::{
    decide::{self, AtPause, EarlyCommand},
    language::{self, Situation},
    turn::Context,
    understand::Request,
};

#[derive(Default)]
pub(crate) struct Speculation {
    /// More words must follow.
    pub(crate) unfinished: bool,
    /// What will be said if these are all the words, and all goes well.
    pub(crate) likely_reply: Option<String>,
    pub(crate) harmless: Option<Harmless>,
}

/// A complete command that may run at once.
pub(crate) struct Harmless {
    pub(super) text: String,
    pub(super) heard: Recognition,
    pub(super) command: EarlyCommand,
}

impl Assistant {
    pub(crate) async fn speculate(&self, heard: &Recognition, context: &Context) -> Speculation {
        let (understander, hass) = (&self.0.understander, self.hass());
        let is_asking = self.is_asking(context) || self.awaits_yes(heard, context);
        let Ok(Some(text)) = &heard.words else { return Speculation::default() };
        // Over REST, `ready` is what brings the states up to date.
        if is_asking || !hass.synced() || hass.ready().await.is_err() || !hass.controls().enabled {
            return Speculation::default();
        }
        let (area, focus) = (context.area_in(&hass.home()), self.0.conversations.focus(&context.conversation));
        let request = Request { text, area: area.as_ref(), focus: &focus, ..Request::default() };
        let read_ahead =
            |situation: &Situation| decide::at_pause(text, situation, &self.0.policy(context, situation.home));
        let AtPause { unfinished, likely_reply, command } = match understander.rules_come_first(text) {
            true => understander.in_situation(request, read_ahead),
            // "An" cannot end an English sentence, and ends many German ones.
            false => AtPause {
                unfinished: language::trails_off(text) && !understander.is_whole_sentence(text),
                ..AtPause::default()
            },
        };
        // Asking now also leaves the answer in Home Assistant's cache, for when the turn asks.
        if !understander.is_soon_ruled_out_as_own(request).await {
            return Speculation::default();
        }
        if !unfinished {
            understander.warm_claude_for(request);
        }
        if context.dry_run {
            return Speculation { unfinished, ..Speculation::default() };
        }
        let harmless = command.map(|command| Harmless { text: text.clone(), heard: heard.clone(), command });
        Speculation { unfinished, likely_reply, harmless }
    }

    /// Whether the rules can read these words as they stand.
    pub(crate) fn makes_sense(&self, text: &str, context: &Context) -> bool {
        let area = context.area_in(&self.hass().home());
        let focus = self.0.conversations.focus(&context.conversation);
        self.0.understander.rules(Request { text, area: area.as_ref(), focus: &focus, ..Request::default() }).is_ok()
    }
}
