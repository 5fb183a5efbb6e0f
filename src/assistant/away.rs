//! Whether a turn can go on with Home Assistant as it is. The bridge's own timers, alarms and kitchen help need none.

use std::{pin::pin, time::Duration};

use tokio::time::timeout;

use super::{Assistant, Pending, Turn};
use crate::{
    language::{self, Control, Meaning},
    plan::{Action, Missing, Plan, Query, Rejection},
    understand::{Request, Understander},
};

/// Long enough for a link that is well, which may know the words as one of the user's own sentences.
const TIMER_WAIT: Duration = Duration::from_secs(1);

impl Assistant {
    pub(crate) fn needs_no_home(&self, text: &str) -> bool {
        language::answer_to_ringing(text).is_some()
            || is_kitchen_help(&self.0.understander, Request { text, ..Request::default() })
            || is_about_timers(&self.0.understander.rules(Request { text, ..Request::default() }))
    }
}

impl Turn<'_> {
    pub(super) async fn has_what_it_needs(&self, text: &str, pending: Option<&Pending>) -> bool {
        let hass = &self.parts.executor.hass;
        let mut ready = pin!(hass.ready());
        let soon = timeout(TIMER_WAIT, &mut ready).await;
        if matches!(soon, Ok(Ok(_))) || (self.context.device.is_none() && self.is_about_timers(text, pending)) {
            return true;
        }
        // The home's country and time zone are worth waiting for, if they have never been read.
        let is_kitchen_help =
            is_kitchen_help(&self.parts.understander, Request { text, ..self.conversation.current(None) });
        if is_kitchen_help && !hass.home().entities().is_empty() {
            return true;
        }
        let ready = match soon {
            Ok(failed) => failed,
            Err(_) => ready.await,
        };
        ready.inspect_err(|error| tracing::warn!("{error}")).is_ok() || is_kitchen_help
    }

    fn is_about_timers(&self, text: &str, pending: Option<&Pending>) -> bool {
        let (understander, last) = (&self.parts.understander, self.conversation.current(None));
        let read = |text: &str| understander.rules(Request { text, ..last });
        match (read(text), pending) {
            _ if understander.has_pattern(text) => false,
            (_, Some(Pending::Timer(timers))) if language::pick_timer(text, timers).is_some() => true,
            (_, Some(Pending::Alarm(_))) => true,
            (Err(_), Some(Pending::Rest)) => is_about_timers(&read(&format!("{} {text}", last.text))),
            (Ok(Meaning::Control(Control::Undo)), None) => {
                self.conversation.undo().is_ok_and(|plan| has_only_timers(&plan))
            }
            (meaning, _) => is_about_timers(&meaning),
        }
    }
}

fn is_kitchen_help(understander: &Understander, request: Request) -> bool {
    let only_reckons =
        |plan: &Plan| plan.steps.iter().all(|step| matches!(step.action, Action::Query(Query::Reckon(_))));
    !understander.has_pattern(request.text)
        && matches!(&understander.by_rules(request).reading.meaning, Ok(Meaning::Do { plan, .. }) if only_reckons(plan))
}

fn is_about_timers(meaning: &Result<Meaning, Rejection>) -> bool {
    match meaning {
        Ok(Meaning::Do { plan, .. }) => has_only_timers(plan),
        other => matches!(other, Err(Rejection::Missing(Missing::Length))),
    }
}

fn has_only_timers(plan: &Plan) -> bool {
    plan.steps
        .iter()
        .all(|step| matches!(step.action, Action::Timer(_) | Action::Alarm(_)) && step.conditions.is_empty())
}
