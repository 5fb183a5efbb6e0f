//! An `Outcome` as a sentence fit to be spoken. It names what it is about, and claims only what was seen.

mod answers;
mod applications;
mod calls;
mod foreign;
mod foreign_answers;
mod guess;
mod later;
mod pack;
mod phrase;
mod phrasebook;
mod refusals;
mod schedule;
mod tree;
mod wording;

use jiff::ZonedDateTime;

use crate::{
    home::Home,
    plan::{Action, Outcome, Plan, Query, Risk, Step, StepOutcome, Unconfirmed, Verdict, Volume},
};
pub use later::NO_SPEAKER;
pub use pack::Pack;
pub use phrase::name;
use phrase::{list, sentence};
pub use phrasebook::{PHRASES, phrasebook};
pub use refusals::rejection;
pub use tree::tree;
pub use wording::Wording;

pub fn outcome(outcome: &Outcome, home: &Home, now: &ZonedDateTime) -> String {
    let called =
        outcome.steps.iter().filter_map(|step| if let StepOutcome::Called(call) = step { Some(call) } else { None });
    let mut sentences = calls::report(called, home);
    let mut planned = Vec::new();
    for step in &outcome.steps {
        let text = match step {
            StepOutcome::Called(_) | StepOutcome::Needless => continue,
            StepOutcome::Skipped(step) | StepOutcome::Planned(step) if step.is_fallback() || step.is_remark() => {
                continue;
            }
            StepOutcome::Scheduled { step, .. } if step.is_fallback() && step.delay.is_none() => {
                format!("Otherwise I'll {}.", deed(step, home))
            }
            StepOutcome::Planned(step) => {
                planned.push(intention(step, home));
                continue;
            }
            StepOutcome::Answered(query, answer) => answers::answer(query, answer, home, now),
            StepOutcome::Timer(timer) => schedule::report(timer, home, now),
            StepOutcome::HandedOver { reply: Some(reply), .. } => reply.clone(),
            StepOutcome::HandedOver { verdict: Verdict::Unconfirmed, .. } => phrasebook::UNANSWERED.into(),
            StepOutcome::HandedOver { .. } => "Home Assistant couldn't run that.".into(),
            StepOutcome::Application(step, seen) => applications::report(step, *seen),
            StepOutcome::Volume(percent) => format!("My volume is {percent} percent."),
            StepOutcome::Announced => "I'm announcing it.".into(),
            StepOutcome::Scheduled { step, due, .. } => {
                format!("I'll {} {}.", deed(step, home), phrase::when(*due, now))
            }
            StepOutcome::Skipped(step) => {
                let unmet = step.conditions.iter().find(|condition| condition.holds(home) != Some(true));
                let because = unmet.map(|condition| format!(", because {}", answers::facts(&condition.readings, home)));
                format!("I didn't {}{}.", deed(step, home), because.unwrap_or_default())
            }
            StepOutcome::Broke(how) => how.clone(),
        };
        sentences.push(text);
    }
    sentences.extend((!planned.is_empty()).then(|| format!("I would {}.", list(planned, "and"))));
    sentences.dedup();
    sentences.into_iter().map(sentence).collect::<Vec<_>>().join(" ")
}

/// Asks for the second yes.
pub fn confirmation(plan: &Unconfirmed, home: &Home) -> String {
    let question = format!("Should I {}?", intention(&plan.opening, home));
    let reason = match &plan.risk {
        Risk::Unseen => "I can't see whether that opens the house".into(),
        Risk::Opens(id) | Risk::Disarms(id) | Risk::Listed(id) if Some(id) == plan.subject() => return question,
        Risk::Opens(id) if id.is_program() => format!("That starts {}", name(id, home)),
        Risk::Opens(id) => format!("That can open {}", name(id, home)),
        Risk::Disarms(id) => format!("That can disarm {}", name(id, home)),
        Risk::Listed(id) => format!("That can change {}", name(id, home)),
    };
    format!("{reason}. {question}")
}

/// What a plan does, to follow "I didn't" or "I'll".
pub fn purpose(plan: &Plan, home: &Home) -> String {
    let deeds: Vec<_> = plan.steps.iter().filter(|step| !step.is_remark()).map(|step| deed(step, home)).collect();
    if deeds.is_empty() { "run a command that I can no longer read".into() } else { list(deeds, "and") }
}

fn intention(step: &Step, home: &Home) -> String {
    deed(step, home) + &timing(step, home).map(|when| format!(" {when}")).unwrap_or_default()
}

fn timing(step: &Step, home: &Home) -> Option<String> {
    let (delay, now) = (step.delay?, home.now());
    // A wait that is not a whole number of seconds was said as a time of day.
    Some(match delay.subsec_nanos() {
        0 => format!("in {}", phrase::duration(delay)),
        _ => phrase::when(now.timestamp() + delay, &now),
    })
}

fn deed(step: &Step, home: &Home) -> String {
    match &step.action {
        Action::Call(call) => calls::deed(call, &phrase::subject(&call.entities, home).text, home),
        Action::Timer(action) => schedule::deed(action),
        Action::Announce(text) | Action::AnnounceIn(_, text) => format!("announce \"{text}\""),
        Action::Query(Query::Left(ids)) => format!("leave {} alone", phrase::named(ids, home).text),
        Action::Query(_) => "answer that".into(),
        Action::Application(step) => applications::deed(step),
        Action::Volume(Volume::To(percent)) => format!("set my volume to {percent} percent"),
        Action::Volume(Volume::Up) => "turn my volume up".into(),
        Action::Volume(Volume::Down) => "turn my volume down".into(),
        Action::HandOver(_) => "hand that over to Home Assistant".into(),
    }
}
