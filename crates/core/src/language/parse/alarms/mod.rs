//! Sentences about alarm clocks, reminders and repeating commands. They come before the grammar of devices, so that
//! "my alarm" never arms the house, and a reminder's words never run.

mod answers;
mod clocks;
mod commands;
mod manage;
mod phrase;
mod remarks;
mod reminders;
mod repeats;
mod times;

use super::{
    aside::is_order,
    follow_up::Gist,
    sentence::{is_question, opened, pause_before, trim},
};
use crate::{
    home::words::Word,
    language::{Control, Focus, Meaning, Read, Situation, english::EN},
    plan::{Action, AlarmAction, AlarmChoice, AlarmKind, Draft, Plan, Purpose, Rejection, Step, When},
};
pub use answers::{RingAnswer, answer_about_alarms, answer_to_ringing};
use manage::Said;
use remarks::{beside, heed, in_the_small_hours, mistaken_timer, take_day};
use times::{Hours, Times};

/// It bounds the work on any text.
const MOST_CUTS: usize = 6;

/// `all` are the words with their politeness. Remarks and other commands may stand before and after the request.
pub(crate) fn read(text: &str, all: &[Word], situation: &Situation) -> Option<Read<Meaning>> {
    // "Never mind, delete that alarm" cancels it once.
    let cancels = |rest: &&[Word]| EN.alarms.cancel.starts(trim(rest));
    let all = EN.control.changes_of_mind.strip(all).filter(cancels).unwrap_or(all);
    let is_about_one = EN.alarms.cues.within(all) || last(situation).is_some();
    let actions = || Some(commands::read(text, all, situation)?.map(meaning));
    let of_a_command = || EN.repeats.cues.within(all).then(actions)?;
    let found = || amid_others(text, all, situation).or_else(|| after_a_stray_word(text, all, situation));
    is_about_one.then(found).flatten().or_else(of_a_command)
}

/// The end of the wake word may be heard as a word: "but wake me at 7". Only setting one is safe enough to take so.
fn after_a_stray_word(text: &str, all: &[Word], situation: &Situation) -> Option<Read<Meaning>> {
    let (first, rest) = all.split_at_checked(1)?;
    let aside = &EN.aside;
    let bearing = [&aside.denials, &aside.subjects, &aside.conditions, &aside.reporting, &aside.timings, &aside.verbs];
    let bears_on_it = bearing.iter().any(|phrases| phrases.starts(all))
        || is_question(all)
        || is_order(all)
        || first[0].number().is_some()
        || situation.home.names.has_word(&first[0].stem());
    let asks_for_one = EN.alarms.after_stray_word.starts(rest);
    let meaning = (asks_for_one && (!bears_on_it || EN.alarms.idle_first_words.is(first)))
        .then(|| amid_others(text, rest, situation))??
        .ok()?;
    let Meaning::Do { plan, .. } = &meaning else { return None };
    plan.steps.iter().all(|step| matches!(step.action, Action::Alarm(AlarmAction::Set(_)))).then_some(Ok(meaning))
}

fn amid_others(text: &str, all: &[Word], situation: &Situation) -> Option<Read<Meaning>> {
    let is_cut = |at: &usize| {
        pause_before(text, all, *at)
            || (EN.alarms.cuts.starts(&all[*at..]) && !EN.alarms.before_no_cut.has(&all[at - 1].text))
    };
    let cuts: Vec<_> = (1..all.len()).filter(is_cut).take(MOST_CUTS).collect();
    let ends: Vec<_> = [all.len()].into_iter().chain(cuts.iter().rev().copied()).collect();
    let mut spans = [0]
        .iter()
        .chain(&cuts)
        .flat_map(|&start| ends.iter().filter(move |&&end| end > start).map(move |&end| start..end));
    let (span, actions) = spans.find_map(|span| {
        let words = &all[span.clone()];
        // A piece alone may be about anything, so only the whole can follow the last turn up.
        let situation = if EN.alarms.cues.within(words) || span.end == all.len() {
            *situation
        } else {
            Situation { focus: &[], ..*situation }
        };
        Some((
            span.clone(),
            request(text, if span.start > 0 { EN.aside.links.strip_all(words) } else { words }, &situation)?,
        ))
    })?;
    let (mut before, after) = (&all[..span.start], &all[span.end..]);
    let mut actions = match actions {
        Ok(actions) => actions,
        Err(rejection) => return Some(Err(rejection)),
    };
    if is_taken_back(text, all) {
        return Some(Ok(Meaning::Control(Control::No)));
    }
    // "The bins go out tonight, remind me at 7"
    if let [AlarmAction::Set(draft @ Draft { purpose: Purpose::Remind { words: None, .. }, .. })] = &mut actions[..]
        && !trim(before).is_empty()
    {
        *draft = reminders::fill(text, std::mem::take(&mut before), draft, situation)?;
    }
    let (first, then) = (beside(text, before, situation)?, beside(text, after, situation)?);
    // In "wake me at 7 and open the blinds", the blinds may be for then or for now.
    let starts_something =
        then.iter().filter(|step| step.delay.is_none()).filter_map(Step::call).any(|call| !call.is_ending());
    if starts_something && matches!(actions.last(), Some(AlarmAction::Set(Draft { purpose: Purpose::Wake { .. }, .. })))
    {
        return Some(Err(Rejection::Because("Say the alarm and the command one at a time, each with its own time.")));
    }
    for (remark, _) in [(before, &first), (after, &then)].into_iter().filter(|(_, steps)| steps.is_empty()) {
        actions.iter_mut().for_each(|action| take_day(action, remark, situation));
    }
    actions.iter_mut().for_each(|action| heed(action, all, before));
    let mistaken = Vec::from_iter(mistaken_timer(&actions, all, situation));
    let Meaning::Do { plan, focus, reply } = meaning(in_the_small_hours(actions, all, situation)) else { return None };
    Some(Ok(Meaning::Do { plan: Plan { steps: [mistaken, first, plan.steps, then].concat() }, focus, reply }))
}

/// One request, with nothing beside it but politeness.
fn request(text: &str, all: &[Word], situation: &Situation) -> Option<Read<Vec<AlarmAction>>> {
    let polite = trim(all);
    if let Some(length) = answers::snooze(polite) {
        return Some(Ok(vec![AlarmAction::Snooze(length)]));
    }
    let follows_another =
        matches!(situation.focus.first(), Some(Focus { gist: Some(Gist::Timer(_) | Gist::Command(_)), .. }));
    if let Some(length) = answers::more_time(polite).filter(|_| !follows_another) {
        return Some(Ok(vec![AlarmAction::MoreTime(length)]));
    }
    if let Some(just_set) = last(situation).filter(|last| last.latest && EN.alarms.unwanted.is(polite)) {
        return Some(Ok(vec![AlarmAction::Cancel(just_set.clone())]));
    }
    if EN.alarms.awake.spans(polite) {
        return Some(Ok(vec![AlarmAction::Dismiss]));
    }
    // "No alarm tomorrow" corrects nothing.
    let denies = EN.common.no.starts(polite) && EN.alarms.noun.starts(&polite[1..]) && !pause_before(text, polite, 1);
    let corrected = if denies { polite } else { opened(EN.when.corrections.strip_all(polite)) };
    let is_a_correction =
        corrected.len() < polite.len() || EN.when.corrections.starts(EN.politeness.interjections.strip_all(all));
    let mut times = Times::default();
    let words = opened(times.take_all(corrected, Hours::AfterAt, situation));
    let postponed = manage::postponed(words);
    let words = postponed.as_deref().unwrap_or(words);
    let said = Said { text, times: &times, situation };
    let one = |action: Option<AlarmAction>| action.map(|action| Ok(vec![action]));
    if is_question(words)
        && !EN.alarms.set.starts(words)
        && !EN.sentence.follow_ups.starts(words)
        && !EN.alarms.change.starts(words)
    {
        let told =
            || reminders::set(text, all, situation).or_else(|| clocks::set(text, words, &times, situation).map(Ok));
        return one(said.ask(words)).or_else(|| EN.alarms.tell_me.starts(words).then(told)?);
    }
    let set = || {
        let actions = clocks::set(text, words, &times, situation)?;
        if clocks::lacks_their_room(words, &actions, situation) {
            return Some(Err(Rejection::Because(
                "I don't know where they sleep. Set an alarm for each room by its name.",
            )));
        }
        // "No, wake me at 8"
        Some(Ok(match (&actions[..], last(situation)) {
            ([AlarmAction::Set(draft)], Some(last))
                if is_a_correction && last.latest && last.kind == AlarmKind::Clock && draft.when.has_a_time() =>
            {
                vec![AlarmAction::Move(last.clone(), When { is_a_correction, ..draft.when.clone() })]
            }
            _ => actions,
        }))
    };
    one(said.resume(words))
        .or_else(|| one(said.end(words)))
        .or_else(|| one(said.ask(words)))
        .or_else(|| reminders::set(text, EN.when.corrections.strip_all(all), situation))
        .or_else(|| one(said.change(words)))
        .or_else(set)
        .or_else(|| one(clocks::lie_in(words, &times, situation)))
        .or_else(|| one(said.follow_up(corrected, is_a_correction)))
}

/// A reminder may end in any word, so it takes a pause or a whole phrase to take one back.
fn is_taken_back(text: &str, all: &[Word]) -> bool {
    let words = EN.control.after_retraction.strip_all_from_end(trim(all));
    if EN.control.changes_of_mind.is(words) {
        return false;
    }
    let is_set_off = |rest: &[Word]| pause_before(text, words, rest.len());
    EN.control
        .changes_of_mind
        .strip_end(words)
        .is_some_and(|rest| is_set_off(rest) || EN.alarms.may_end_words.strip_end(words).is_none())
        || EN.control.retractions.strip_end(words).is_some_and(is_set_off)
}

/// The alarms that the last turn was about.
fn last<'a>(situation: &Situation<'a>) -> Option<&'a AlarmChoice> {
    if let Some(Gist::Alarm(choice)) = &situation.focus.first()?.gist { Some(choice) } else { None }
}

fn meaning(actions: Vec<AlarmAction>) -> Meaning {
    let latest = |kind| AlarmChoice { latest: true, ..AlarmChoice::of(kind) };
    let choice = match actions.last() {
        Some(AlarmAction::Set(draft)) => Some(latest(draft.purpose.kind())),
        Some(AlarmAction::Move(choice, _) | AlarmAction::Shift(choice, _)) => Some(latest(choice.kind)),
        Some(AlarmAction::List(choice)) => Some(AlarmChoice { all: false, ..choice.clone() }),
        _ => None,
    };
    let focus = choice
        .map_or_else(Focus::other, |choice| Focus { gist: Some(Gist::Alarm(Box::new(choice))), ..Focus::other() });
    Meaning::Do { plan: Plan::of(actions.into_iter().map(Action::Alarm)), focus: Some(focus), reply: None }
}
