//! What the words so far promise, at a pause that may not be the end. It changes nothing.

use std::time::Duration;

use tokio::time::Instant;

use super::{Assistant, Recognition};
use crate::{
    home::{EntityId, Home},
    language::{self, Focus, Meaning, Situation},
    plan::{
        Action, Answer, Call, CallOutcome, CheckedPlan, Outcome, Plan, Progress, Query, Rejection, Step, StepOutcome,
        Verdict,
    },
    reply,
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
    pub(super) heard_in: Duration,
    pub(super) last_word: Instant,
    pub(super) plan: CheckedPlan,
    pub(super) focus: Option<Focus>,
}

impl Assistant {
    pub(crate) async fn speculate(&self, heard: &Recognition, context: &Context) -> Speculation {
        let asking = self.0.conversations.is_asking(&context.conversation) || self.awaits_yes(heard, context);
        match &heard.words {
            // Over REST, `ready` is what brings the states up to date.
            Ok(Some(text))
                if !asking
                    && self.hass().synced()
                    && self.hass().ready().await.is_ok()
                    && self.hass().controls().enabled =>
            {
                let speculation = self.read_ahead(text, heard, context);
                let (area, focus) =
                    (context.area_in(&self.hass().home()), self.0.conversations.focus(&context.conversation));
                let request = Request { text, area: area.as_ref(), focus: &focus, ..Request::default() };
                // Asking now also leaves the answer in Home Assistant's cache, for when the turn asks.
                if !self.0.understander.is_soon_ruled_out_as_own(request).await {
                    return Speculation::default();
                }
                if !speculation.unfinished {
                    self.0.understander.warm_claude_for(request);
                }
                speculation
            }
            _ => Speculation::default(),
        }
    }

    /// Whether the rules can read these words as they stand.
    pub(crate) fn makes_sense(&self, text: &str, context: &Context) -> bool {
        let area = context.area_in(&self.hass().home());
        let focus = self.0.conversations.focus(&context.conversation);
        self.0.understander.rules(Request { text, area: area.as_ref(), focus: &focus, ..Request::default() }).is_ok()
    }

    /// The rules' reading, or `None` if it is not theirs that counts.
    pub(super) fn guess(
        &self,
        text: &str,
        focus: &[Focus],
        home: &Home,
        context: &Context,
    ) -> Option<Result<Meaning, Rejection>> {
        let area = context.area_in(home);
        let read =
            || language::read(text, &Situation { home, area: area.as_ref(), now: &home.now(), focus, chosen: &[] });
        self.0.understander.rules_come_first(text).then(read)
    }

    /// Whether the words are one of the user's own Home Assistant sentences, or it did not say.
    pub(super) async fn may_be_own(&self, text: &str, context: &Context) -> bool {
        let area = context.area_in(&self.hass().home());
        self.0.understander.may_be_own(Request { text, area: area.as_ref(), ..Request::default() }).await
    }

    fn read_ahead(&self, text: &str, heard: &Recognition, context: &Context) -> Speculation {
        let earlier = self.0.conversations.focus(&context.conversation);
        let home = self.hass().home();
        let (plan, focus) = match self.guess(text, &earlier, &home, context) {
            Some(Ok(Meaning::Do { plan, focus, .. }))
                if plan.calls().next().is_none() || !language::trails_off(text) =>
            {
                (plan, focus)
            }
            Some(Ok(Meaning::Control(_) | Meaning::Say(..))) => return Speculation::default(),
            Some(Err(Rejection::Missing(_))) => return Speculation { unfinished: true, ..Speculation::default() },
            _ => return Speculation { unfinished: language::trails_off(text), ..Speculation::default() },
        };
        let checked = plan.check(&home, &self.0.policy(context, &home)).ok().filter(|_| !context.dry_run);
        let plan = match checked.map(|checked| checked.given_yes(None)) {
            Some(Ok(plan)) => plan,
            Some(Err(unconfirmed)) => {
                return Speculation {
                    likely_reply: Some(reply::confirmation(&unconfirmed, &home)),
                    ..Default::default()
                };
            }
            None => return Speculation::default(),
        };
        let likely_reply = hoped_for(plan.plan(), &home).map(|outcome| reply::outcome(&outcome, &home, &home.now()));
        let at_once = plan.is_harmless(&home) && !language::names_only_a_place(text, &home);
        let (heard_in, last_word) = (heard.took, heard.last_word);
        let harmless = at_once.then(|| Harmless { text: text.into(), heard_in, last_word, plan, focus });
        Speculation { unfinished: false, likely_reply, harmless }
    }
}

/// The outcome if every device obeys. Only its words are of use, and only until there is a real one.
fn hoped_for(plan: &Plan, home: &Home) -> Option<Outcome> {
    let of_step = |step: &Step| match &step.action {
        _ if step.delay.is_some() || !step.conditions.is_empty() => None,
        Action::Call(call) => {
            let devices = call.entities.iter().flat_map(|id| home.devices(id));
            let devices =
                devices.map(|id| Some((id.clone(), hoped_verdict(call, &id, home)?))).collect::<Option<_>>()?;
            Some(StepOutcome::Called(CallOutcome { call: call.clone(), devices, before: Vec::new(), returned: None }))
        }
        Action::Query(query @ (Query::Read(_) | Query::Test { .. } | Query::Count(..) | Query::Time | Query::Date)) => {
            Some(StepOutcome::Answered(query.clone(), Answer::FromHome))
        }
        _ => None,
    };
    Some(Outcome { steps: plan.steps.iter().map(of_step).collect::<Option<_>>()? })
}

fn hoped_verdict(call: &Call, device: &EntityId, home: &Home) -> Option<Verdict> {
    let state = &home.entity(device)?.state;
    Some(match call.progress(state, state) {
        Progress::Unobservable => Verdict::Started,
        Progress::Reached if call.is_absolute() => Verdict::Already,
        _ if call.domain() == "cover" => Verdict::InProgress,
        _ => Verdict::Verified,
    })
}
