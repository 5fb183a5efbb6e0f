//! A turn that Claude understood: plan, execute, verify, and repair once. Claude's own words are spoken only as an
//! answer or a question, and never in place of the bridge's report.

use serde_json::json;

use super::{Attempt, Pending, Turn};
use crate::{
    language::Meaning,
    phrase::Phrase,
    plan::{ACCESS_REFUSAL, Answer, Ending, Outcome, Plan, Rejection, StepOutcome},
    reply,
    turn::{CallRecord, UnderstoodBy},
    understand::Mood,
};

impl Turn<'_> {
    pub(super) async fn follow_claude(&mut self, planned: Result<Plan, Rejection>) {
        let attempt = match planned {
            Ok(plan) => self.attempt(self.without_swept_openers(plan), None).await,
            // These are Claude's own last word, and no fault in a plan that it could mend.
            Err(declined @ Rejection::Fixed(Phrase::NotFound | Phrase::Refused)) => return self.reject(declined),
            Err(rejection) => Attempt::Rejected(rejection),
        };
        match attempt {
            // Asked again, Claude would only pick one of them.
            Attempt::Rejected(Rejection::SeveralOpenings) => self.reject(Rejection::SeveralOpenings),
            Attempt::Rejected(rejection) => self.replan(rejection).await,
            Attempt::Ran(plan, outcome) if !self.context.dry_run && plan.has_unforeseen_failure(&outcome) => {
                self.repair(&plan, outcome).await;
            }
            attempt => self.conclude_with_answer(attempt).await,
        }
    }

    /// Speaks Claude's answer or question, behind words of the bridge's own wherever it could pass for a report.
    pub(super) fn relay(&mut self, ending: Ending, words: String) {
        let lead = match (ending, self.mood()) {
            (Ending::Clarify, _) => {
                self.conversation.wait_for(Pending::ForClaude);
                Phrase::BeforeAnything
            }
            (Ending::Answered, Mood::Unsure) => Phrase::Unchanged,
            (Ending::Answered, _) => return self.say(ending, words),
            _ => return self.record.end(ending, words),
        };
        self.say(ending, format!("{} {words}", self.wording.fixed(lead)));
    }

    fn mood(&self) -> Mood {
        self.parts.understander.mood(self.conversation.current(None))
    }

    fn without_swept_openers(&self, plan: Plan) -> Plan {
        self.with_home(|home| plan.without_swept_openers(self.conversation.current(None).text, home))
    }

    /// The plan failed its check, so nothing has happened yet.
    async fn replan(&mut self, rejection: Rejection) {
        let problem = match &rejection {
            // The reply would give its name away.
            Rejection::NotExposed { entity } => format!("{entity} is not listed."),
            other => self.with_home(|home| reply::rejection(other, home)),
        };
        // Asked again, Claude would do only part of it, or switch something else that is within the room's limits.
        let is_final = rejection == ACCESS_REFUSAL;
        let again = if is_final { None } else { self.ask_again(format!("Nothing was done. {problem}")).await };
        let attempt = match again {
            Some(Ok(Meaning::Do { plan, .. })) => self.attempt(self.without_swept_openers(plan), None).await,
            Some(Ok(Meaning::Say(ending @ (Ending::Answered | Ending::Clarify), words))) => {
                return self.relay(ending, words);
            }
            _ => Attempt::Rejected(rejection),
        };
        if matches!(attempt, Attempt::Rejected(_))
            && let Ok(Meaning::Do { plan, .. }) =
                self.parts.understander.rules(self.conversation.current(self.area.as_ref()))
        {
            self.record.understood_by = Some(UnderstoodBy::Rules);
            return self.carry_out(plan, None, None).await;
        }
        self.conclude_with_answer(attempt).await;
    }

    /// Part of the plan failed. Unless a second one gets further, the first outcome stands.
    async fn repair(&mut self, first: &Plan, outcome: Outcome) {
        let told = self.with_home(|home| reply::outcome(&outcome, home, &home.now()));
        let plan = match self.ask_again(format!("{told} {}", json!(CallRecord::all(&outcome)))).await {
            Some(Ok(Meaning::Do { plan, .. })) => self.with_home(|home| plan.without_repeats(first, &outcome, home)),
            _ => return self.report(&outcome, None),
        };
        match self.attempt(self.without_swept_openers(plan), None).await {
            Attempt::Ran(plan, more) => self.conclude_with_answer(Attempt::Ran(plan, outcome.then(more))).await,
            Attempt::Rejected(_) => self.report(&outcome, None),
            Attempt::NeedsYes(plan) => {
                self.report(&outcome, None);
                let (told, calls) = (std::mem::take(&mut self.record.reply), std::mem::take(&mut self.record.calls));
                self.conclude(Attempt::NeedsYes(plan), None);
                self.record.reply = format!("{told} {}", self.record.reply);
                self.record.calls.splice(..0, calls);
            }
        }
    }

    async fn ask_again(&mut self, problem: String) -> Option<Result<Meaning, Rejection>> {
        let began = tokio::time::Instant::now();
        let request = self.conversation.current(self.area.as_ref());
        let meaning = self.parts.understander.repair(request, problem, &mut self.inquiry).await;
        self.record.timings_ms.understand += began.elapsed();
        if let Some(Ok(Meaning::Do { focus, .. })) = &meaning {
            self.conversation.attend_to(focus.clone());
        }
        meaning
    }

    /// Has Claude put what was fetched into words. If it cannot, the bridge reads it out itself.
    async fn conclude_with_answer(&mut self, attempt: Attempt) {
        let Attempt::Ran(_, outcome) = attempt else { return self.conclude(attempt, None) };
        self.report(&outcome, None);
        let understander = &self.parts.understander;
        let results: Vec<_> = outcome.steps.iter().filter_map(fetched).collect();
        let from_script =
            outcome.steps.iter().any(|step| matches!(step, StepOutcome::Called(_)) && fetched(step).is_some());
        let asked = from_script || self.mood() != Mood::Ordering;
        if results.is_empty() || !asked || !self.record.outcome.is_success() {
            return;
        }
        let (began, request) = (tokio::time::Instant::now(), self.conversation.current(self.area.as_ref()));
        let words = understander.explain(request, results.join(" ; "), &mut self.inquiry).await;
        self.record.timings_ms.understand += began.elapsed();
        let Some(words) = words else { return };
        let mut rest = outcome;
        rest.steps.retain(|step| !matches!(step, StepOutcome::Answered(..)) || fetched(step).is_none());
        if rest.steps.is_empty() {
            return self.relay(Ending::Answered, words);
        }
        let told = self.with_home(|home| self.wording.outcome(&rest, home));
        self.record.reply = format!("{told} {} {words}", self.wording.fixed(Phrase::ResultIs));
    }
}

/// What a step brought back that the states do not hold.
fn fetched(step: &StepOutcome) -> Option<String> {
    let (entities, found) = match step {
        StepOutcome::Called(called) => (
            json!(called.call.entities),
            called.returned.clone().filter(|result| !result.is_null() && *result != json!({}))?,
        ),
        StepOutcome::Answered(query, answer) => (json!(query.entities()), answered(answer)?),
        _ => return None,
    };
    Some(format!("{entities}: {found}"))
}

fn answered(answer: &Answer) -> Option<serde_json::Value> {
    Some(match answer {
        Answer::FromHome | Answer::Drawn(_) => return None,
        Answer::Items(items) => json!(items),
        Answer::Forecast(periods) => {
            let row = |it: &crate::plan::Period| {
                json!({"date": it.date.to_string(), "hour": it.hour, "condition": it.condition, "high": it.high,
                    "low": it.low, "rain_percent": it.rain_chance, "wind": it.wind})
            };
            periods.iter().map(row).collect()
        }
        Answer::Events(events) => {
            let time = |event: &crate::plan::Event| (!event.is_all_day).then(|| event.start.strftime("%R").to_string());
            events.iter().map(|event| json!([event.title, event.start.date().to_string(), time(event)])).collect()
        }
    })
}
