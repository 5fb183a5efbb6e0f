//! What the words so far promise, at a pause that may not be the end. Only a certain reading counts here, and it runs
//! at once only if it is complete and can be put back exactly.

use crate::{
    home::{EntityId, Home},
    language::{self, Focus, Meaning, Situation},
    plan::{
        Action, Answer, Call, CallOutcome, Checked, CheckedPlan, Outcome, Plan, Policy, Progress, Query, Rejection,
        Step, StepOutcome, Verdict,
    },
    reply,
};

#[derive(Debug, Default)]
pub struct AtPause {
    /// More words must follow.
    pub unfinished: bool,
    /// What will be said if these are all the words, and all goes well.
    pub likely_reply: Option<String>,
    pub command: Option<EarlyCommand>,
}

/// A command that may run before the speaker has surely finished.
#[derive(Debug)]
pub struct EarlyCommand {
    pub plan: CheckedPlan,
    pub focus: Option<Focus>,
}

pub fn at_pause(text: &str, situation: &Situation, policy: &Policy) -> AtPause {
    let (home, trails_off) = (situation.home, language::trails_off(text));
    let (plan, focus) = match language::read(text, situation) {
        Ok(Meaning::Do { plan, focus, .. }) if plan.calls().next().is_none() || !trails_off => (plan, focus),
        Ok(Meaning::Control(_) | Meaning::Say(..)) => return AtPause::default(),
        Err(Rejection::Missing(_)) => return AtPause { unfinished: true, ..AtPause::default() },
        _ => return AtPause { unfinished: trails_off, ..AtPause::default() },
    };
    match plan.check(home, policy) {
        Ok(Checked::Ready(plan)) => {
            let likely_reply =
                hoped_for(plan.plan(), home).map(|outcome| reply::outcome(&outcome, home, situation.now));
            let at_once = plan.is_harmless(home) && !language::names_only_a_place(text, home);
            AtPause { unfinished: false, likely_reply, command: at_once.then_some(EarlyCommand { plan, focus }) }
        }
        Ok(Checked::NeedsYes(plan)) => {
            AtPause { likely_reply: Some(reply::confirmation(&plan, home)), ..AtPause::default() }
        }
        Err(_) => AtPause::default(),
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

#[cfg(test)]
mod tests {
    use super::*;
    use crate::home::fixture;

    #[track_caller]
    fn check(sentences: &str, expected: &str) {
        let (home, area) = (fixture::home(), "living_room".into());
        let situation = Situation { home: &home, area: Some(&area), now: &home.now(), focus: &[], chosen: &[] };
        for text in sentences.split('|') {
            let decided = match at_pause(text, &situation, &Policy::default()) {
                AtPause { command: Some(_), .. } => "act",
                AtPause { unfinished: true, .. } => "wait longer",
                AtPause { likely_reply: Some(_), .. } => "prepare the reply",
                _ => "wait",
            };
            assert_eq!(decided, expected, "{text}");
        }
    }

    #[test]
    fn a_whole_command_that_can_be_put_back_acts_at_the_pause() {
        check("Turn on the porch light.|dim the floor lamp|pause the kitchen speaker", "act");
    }

    #[test]
    fn any_other_command_waits_for_the_end() {
        check("turn off the aquarium plug|unlock the front door|is the porch light on", "prepare the reply");
        check("turn on the kitchen", "prepare the reply");
        check("turn on the porch light in an hour|never mind|who wrote Hamlet", "wait");
    }

    #[test]
    fn a_near_miss_or_a_guess_never_acts_early() {
        check("turn on the porsh light|flurble the porch light on", "wait");
    }

    #[test]
    fn a_sentence_that_cannot_stop_there_gets_more_time() {
        check("set the floor lamp to|turn on the porch light and|set a timer", "wait longer");
    }
}
