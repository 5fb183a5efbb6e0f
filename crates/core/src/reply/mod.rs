//! An `Outcome` as a sentence fit to be spoken. It names what it is about, and claims only what was seen.

#[macro_use]
mod book;

mod alarm_times;
mod alarms;
mod answers;
mod applications;
mod calendar;
mod calls;
mod foreign;
mod foreign_answers;
mod guess;
mod house;
mod later;
mod lists;
mod pack;
mod parts;
mod phrase;
mod phrasebook;
mod reckoning;
mod refusals;
mod schedule;
mod tree;
mod usual;
mod weather;
mod wording;

use jiff::ZonedDateTime;

use crate::{
    home::Home,
    phrase::Phrase,
    plan::{Action, Outcome, Plan, Query, Risk, Step, StepOutcome, Unconfirmed, Verdict, Volume},
};
pub use alarm_times::repeat;
pub use alarms::command;
pub use pack::Pack;
pub use parts::{MOST_PARTS, parts};
pub use phrase::name;
use phrase::{list, sentence};
pub use phrasebook::{Phrasebook, from_stored, phrasebook, to_stored};
pub use refusals::rejection;
pub use tree::{conditions, tree};
pub use usual::usual;
pub use wording::Wording;

/// Whether the home's states already show what the calls did.
#[derive(Clone, Copy, PartialEq)]
enum States {
    After,
    Before,
}

pub fn outcome(outcome: &Outcome, home: &Home, now: &ZonedDateTime) -> String {
    describe(outcome, home, now, States::After)
}

/// What will be said once the calls have been sent, if every device does exactly as it is told.
pub fn hoped_for(outcome: &Outcome, home: &Home, now: &ZonedDateTime) -> String {
    describe(outcome, home, now, States::Before)
}

fn describe(outcome: &Outcome, home: &Home, now: &ZonedDateTime, states: States) -> String {
    let called =
        outcome.steps.iter().filter_map(|step| if let StepOutcome::Called(call) = step { Some(call) } else { None });
    let mut sentences = calls::report(lists::joined(called).iter(), home, states);
    let mut planned = Vec::new();
    for step in &outcome.steps {
        let text = match step {
            StepOutcome::Called(_) | StepOutcome::Needless => continue,
            StepOutcome::Skipped(step) | StepOutcome::Planned(step) if step.is_fallback() || step.is_remark() => {
                continue;
            }
            StepOutcome::Scheduled { step, .. } if step.is_fallback() && step.delay.is_none() => {
                say!("step.otherwise", deed = deed(step, home))
            }
            StepOutcome::Planned(step) => {
                planned.push(intention(step, home));
                continue;
            }
            StepOutcome::Answered(query, answer) => answers::answer(query, answer, home, now),
            StepOutcome::Alarm(outcome) => alarms::report(outcome, home, now),
            StepOutcome::Timer(timer) => schedule::report(timer, home, now),
            StepOutcome::HandedOver { reply: Some(reply), .. } => reply.clone(),
            StepOutcome::HandedOver { verdict: Verdict::Unconfirmed, .. } => Phrase::Unanswered.english().into(),
            StepOutcome::HandedOver { .. } => say!("step.hand_over_failed"),
            StepOutcome::Application(step, seen) => applications::report(step, *seen),
            StepOutcome::Volume(percent) => say!("step.volume", percent),
            StepOutcome::Announced => Phrase::Announced.english().into(),
            StepOutcome::Scheduled { step, due, .. } => {
                say!("step.scheduled", deed = deed(step, home), when = phrase::when(*due, now))
            }
            StepOutcome::Skipped(step) => {
                let unmet = step.conditions.iter().find(|condition| condition.holds(home) != Some(true));
                let because =
                    unmet.map(|condition| say!("step.because", facts = answers::facts(&condition.readings, home)));
                say!("step.skipped", deed = deed(step, home), because = because.unwrap_or_default())
            }
            StepOutcome::Unheard => Phrase::Unheard.english().into(),
            StepOutcome::Broke(how) => how.clone(),
        };
        sentences.push(text);
    }
    sentences.extend((!planned.is_empty()).then(|| say!("step.planned", deeds = list(planned, "and"))));
    sentences.dedup();
    sentences.into_iter().map(sentence).collect::<Vec<_>>().join(" ")
}

/// Asks for the second yes.
pub fn confirmation(plan: &Unconfirmed, home: &Home) -> String {
    let question = say!("confirm.question", deed = intention(&plan.opening, home));
    let reason = match &plan.risk {
        Risk::Empties => return question,
        Risk::Unseen => say!("confirm.unseen"),
        Risk::Opens(id) | Risk::Disarms(id) | Risk::Listed(id) if Some(id) == plan.subject() => return question,
        Risk::Opens(id) if id.is_program() => say!("confirm.starts", name = name(id, home)),
        Risk::Opens(id) => say!("confirm.opens", name = name(id, home)),
        Risk::Disarms(id) => say!("confirm.disarms", name = name(id, home)),
        Risk::Listed(id) => say!("confirm.changes", name = name(id, home)),
    };
    format!("{reason}. {question}")
}

/// What a plan does, to follow "I didn't" or "I'll".
pub fn purpose(plan: &Plan, home: &Home) -> String {
    let deeds: Vec<_> = plan.steps.iter().filter(|step| !step.is_remark()).map(|step| deed(step, home)).collect();
    if deeds.is_empty() { say!("step.unreadable") } else { list(deeds, "and") }
}

fn intention(step: &Step, home: &Home) -> String {
    deed(step, home) + &timing(step, home).map(|when| format!(" {when}")).unwrap_or_default()
}

fn timing(step: &Step, home: &Home) -> Option<String> {
    let (delay, now) = (step.delay?, home.now());
    // A wait that is not a whole number of seconds was said as a time of day.
    Some(match delay.subsec_nanos() {
        0 => say!("time.within", length = phrase::duration(delay)),
        _ => phrase::when(now.timestamp() + delay, &now),
    })
}

fn deed(step: &Step, home: &Home) -> String {
    match &step.action {
        Action::Call(call) => calls::deed(call, &phrase::subject(&call.entities, home).text, home),
        Action::Alarm(action) => alarms::deed(action, home),
        Action::Timer(action) => schedule::deed(action),
        Action::Announce(text) => say!("step.announce", text),
        Action::AnnounceIn(areas, text) => {
            let room = phrase::summary(areas.iter().map(|id| phrase::area(id, home)).collect(), 3);
            say!("name.in_room", name = say!("step.announce", text), room)
        }
        Action::Reply(text) => say!("step.reply", text),
        Action::Query(Query::Left(ids)) => say!("step.leave", names = phrase::named(ids, home).text),
        Action::Query(_) => say!("step.answer"),
        Action::Application(step) => applications::deed(step),
        Action::Volume(Volume::To(percent)) => say!("step.set_volume", percent),
        Action::Volume(Volume::Up) => say!("step.volume_up"),
        Action::Volume(Volume::Down) => say!("step.volume_down"),
        Action::HandOver(_) => say!("step.hand_over"),
    }
}
