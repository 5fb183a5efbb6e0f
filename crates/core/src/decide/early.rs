//! What the words so far promise, at a pause that may not be the end. Only a certain reading may run before the usual wait.

use super::{choose, sense::changes_something};
use crate::{
    home::{EntityId, Home},
    language::{self, Meaning, Proposals, Situation},
    plan::{
        Action, Answer, Call, CallOutcome, Checked, CheckedPlan, Outcome, Plan, Policy, Progress, Query, Rejection,
        Step, StepOutcome, Timer, TimerAction, TimerOutcome, Verdict,
    },
    reply,
};

/// What it would cost to take the words before a pause for all.
#[derive(Debug, Clone, Copy, Default, PartialEq)]
pub enum Words {
    /// A question, or a command that can be put back exactly.
    Harmless,
    /// Any other command that later words could amend.
    Lasting,
    /// A command whose target more words often change, as in "turn off the plug… in the garage", or whose stakes are
    /// not known yet.
    Extendable,
    /// A command with no way back, such as a script.
    Final,
    /// A yes, a no, or other words that nothing may follow.
    #[default]
    Other,
    /// Nothing but a refusal or a question could come of them, and more words may help.
    Unclear,
    /// More words must follow.
    Unfinished,
}

#[derive(Debug, Default)]
pub struct AtPause {
    pub words: Words,
    /// What will be said if these are all the words, and all goes well.
    pub likely_reply: Option<String>,
}

impl From<Words> for AtPause {
    fn from(words: Words) -> Self {
        Self { words, likely_reply: None }
    }
}

pub fn at_pause(text: &str, situation: &Situation, policy: &Policy) -> AtPause {
    let (home, trails_off) = (situation.home, language::trails_off(text));
    let plan = match language::read(text, situation) {
        Ok(Meaning::Do { plan, .. }) if plan.steps.iter().any(is_unfinished) => return Words::Unfinished.into(),
        Ok(Meaning::Do { plan, .. }) if !changes_something(&plan) || !trails_off => plan,
        Ok(Meaning::Control(_) | Meaning::Say(..)) => return AtPause::default(),
        Err(Rejection::Missing(_)) => return Words::Unfinished.into(),
        _ if trails_off || Proposals::usual(home).only_begins_with(text) => return Words::Unfinished.into(),
        _ => {
            let reading = choose(language::readings(text, situation));
            return match reading.meaning {
                _ if reading.is_guess => Words::Unclear,
                Ok(Meaning::Do { plan, .. }) if plan.has_no_way_back() => Words::Final,
                Ok(_) => Words::Extendable,
                Err(_) => Words::Unclear,
            }
            .into();
        }
    };
    match plan.check(home, policy) {
        Ok(Checked::Ready(plan)) => {
            let likely_reply =
                hoped_for(plan.plan(), home).map(|outcome| reply::hoped_for(&outcome, home, situation.now));
            AtPause { words: stakes(text, &plan, home), likely_reply }
        }
        Ok(Checked::NeedsYes(plan)) => {
            AtPause { likely_reply: Some(reply::confirmation(&plan, home)), ..AtPause::default() }
        }
        Err(_) => AtPause::default(),
    }
}

fn is_unfinished(step: &Step) -> bool {
    matches!(&step.action, Action::Alarm(action) if action.is_unfinished())
}

fn stakes(text: &str, checked: &CheckedPlan, home: &Home) -> Words {
    use TimerAction::{Cancel, ListDelayed, Start, Status};
    let plan = checked.plan();
    let can_be_amended = plan.steps.iter().all(|step| match &step.action {
        Action::Alarm(own) => own.only_reads(),
        Action::Timer(own) => matches!(own, Start { .. } | Cancel(_) | Status(_) | ListDelayed),
        other => matches!(other, Action::Call(_) | Action::Query(_)),
    });
    let targets: Vec<_> = plan.calls().flat_map(|call| &call.entities).filter_map(|id| home.entity(id)).collect();
    // A question may end in "to" or "at", and so may half of one.
    let may_go_on = language::dangles(text) || (!targets.is_empty() && language::names_only_a_place(text, home));
    if plan.has_no_way_back() {
        Words::Final
    } else if !can_be_amended || may_go_on {
        Words::Extendable
    } else if checked.is_harmless(home) {
        Words::Harmless
    } else if targets.iter().any(|target| language::may_name_another(text, target, home)) {
        Words::Extendable
    } else {
        Words::Lasting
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
            Some(StepOutcome::Called(CallOutcome::new(call.clone(), devices)))
        }
        Action::Query(query @ (Query::Read(_) | Query::Test { .. } | Query::Count(..) | Query::Time | Query::Date)) => {
            Some(StepOutcome::Answered(query.clone(), Answer::FromHome))
        }
        Action::Query(query @ Query::Reckon(reckoning)) if reckoning.draws().is_empty() => {
            Some(StepOutcome::Answered(query.clone(), Answer::Drawn(Vec::new())))
        }
        Action::Timer(TimerAction::Start { length, name }) => {
            let timer = Timer { name: name.clone(), length: *length, left: *length, ..Timer::default() };
            Some(StepOutcome::Timer(TimerOutcome::Started(timer)))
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

    /// The sentences are model-written.
    #[track_caller]
    fn check(sentences: &str, expected: Words) {
        let (home, area) = (fixture::home(), "living_room".into());
        let situation = Situation { home: &home, area: Some(&area), now: &home.now(), focus: &[], chosen: &[] };
        for text in sentences.split('|') {
            let AtPause { words, likely_reply } = at_pause(text, &situation, &Policy::default());
            assert_eq!(words, expected, "{text}");
            assert!(likely_reply.is_some() || words != Words::Lasting, "{text}");
        }
    }

    #[test]
    fn a_question_and_a_command_that_can_be_put_back_are_harmless() {
        check(
            "Turn on the porch light.|dim the floor lamp|pause the kitchen speaker|close the blinds",
            Words::Harmless,
        );
        check("set the thermostat to 21|set a timer for 5 minutes|is the porch light on", Words::Harmless);
        check("turn off the aquarium plug in an hour", Words::Harmless);
    }

    #[test]
    fn a_plug_a_lock_and_a_list_are_lasting() {
        check("turn off the aquarium plug|lock the back door|add milk to the shopping list", Words::Lasting);
    }

    #[test]
    fn an_alarm_may_always_go_on_and_a_question_about_one_is_harmless() {
        check("wake me at 7|remind me at 5 to call Sam|cancel my alarm", Words::Extendable);
        check("set an alarm|remind me to call Sam|remind me at 5", Words::Unfinished);
        check("what time is my alarm", Words::Harmless);
    }

    #[test]
    fn a_script_and_an_announcement_are_final() {
        check("run the good night script|announce that dinner is ready", Words::Final);
        check("run the good night script in ten minutes", Words::Harmless);
    }

    #[test]
    fn a_target_that_is_not_named_in_full_may_go_on() {
        check("turn on the kitchen|turn off all the lights|turn off the aquarium", Words::Extendable);
    }

    #[test]
    fn a_question_about_opening_the_house_waits_for_the_end() {
        check("unlock the front door|never mind", Words::Other);
    }

    #[test]
    fn a_near_miss_and_what_later_words_could_not_amend_get_the_usual_wait() {
        check("turn on the porsh light|add 5 minutes to the timer", Words::Extendable);
    }

    #[test]
    fn a_guess_and_a_refusal_leave_time_for_more_words() {
        check("flurble the porch light on|who wrote Hamlet", Words::Unclear);
    }

    #[test]
    fn a_sentence_that_cannot_stop_there_gets_more_time() {
        check("set the floor lamp to|turn on the porch light and|set a timer", Words::Unfinished);
        check("set a timer for an hour and|unlock|what is", Words::Unfinished);
    }
}
