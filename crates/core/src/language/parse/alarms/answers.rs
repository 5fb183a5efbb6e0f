//! What is said back: to an alarm that rings, and to a question about one.

use std::time::Duration;

use super::{
    meaning,
    phrase::Phrase,
    reminders,
    times::{Hours, Times},
};
use crate::{
    home::words::{self, Word},
    language::{
        Control, Meaning, Situation,
        english::EN,
        parse::{
            follow_up,
            search::certain,
            sentence::{is_question, opened, trim},
            time,
        },
    },
    plan::{Action, Alarm, AlarmAction, AlarmResult, Draft, Lack, Purpose, TimeOfDay, When},
};

/// Nobody answers at such length, and it bounds the work on any text.
const MOST_WORDS: usize = 60;

#[derive(Debug, Clone, Copy, PartialEq)]
pub enum RingAnswer {
    Stop,
    /// "Okay" or "thanks", which are enough for a reminder, and which a sleeper's radio could say.
    Heard,
    Snooze(Option<Duration>),
}

/// What the text means while something rings.
pub fn answer_to_ringing(text: &str) -> Option<RingAnswer> {
    let all = Some(words::split(text)).filter(|words| words.len() <= MOST_WORDS)?;
    let words = trim(&all);
    let stops = [&EN.control.stop_ringing, &EN.control.stop, &EN.alarms.awake, &EN.alarms.hush];
    let unstopped = stops.iter().chain(&stops).fold(words, |words, list| opened(list.strip_all(words)));
    if !words.is_empty() && unstopped.is_empty() && !EN.timers.timer.within(words) {
        Some(RingAnswer::Stop)
    } else if EN.alarms.not_yet.is(words) {
        Some(RingAnswer::Snooze(None))
    } else if EN.reminders.heard.spans(&all) || EN.reminders.heard.spans(words) {
        Some(RingAnswer::Heard)
    } else {
        let after_in = || length(EN.when.within.strip(words)?).map(Some);
        snooze(words).or_else(|| more_time(words).map(Some)).or_else(after_in).map(RingAnswer::Snooze)
    }
}

/// "Snooze", with how long if that is said.
pub(super) fn snooze(words: &[Word]) -> Option<Option<Duration>> {
    let rest = EN.alarms.snoozing.remove_from(EN.alarms.snooze.strip(words)?);
    if rest.is_empty() || EN.alarms.a_while.is(&rest) { Some(None) } else { length(&rest).map(Some) }
}

/// "Five more minutes" and "give me another ten".
pub(super) fn more_time(words: &[Word]) -> Option<Duration> {
    let said = EN.alarms.give_me.strip_all(words);
    let has_unit = EN.days.minute.within(said) || EN.days.hour.within(said) || said.len() < words.len();
    length(&EN.alarms.more.remove_from(said)).filter(|_| EN.alarms.more.within(said) && has_unit)
}

/// A bare number is of minutes.
fn length(words: &[Word]) -> Option<Duration> {
    let in_minutes = [words, &EN.days.minute.words()].concat();
    let whole = |words: &[Word]| time::duration(words).filter(|(_, rest)| rest.is_empty()).map(|(length, _)| length);
    whole(words).or_else(|| whole(&in_minutes))
}

/// The action that a question was about, with what the text adds to it. `None` if the text is no answer.
pub fn answer_about_alarms(question: &AlarmResult, text: &str, situation: &Situation) -> Option<Meaning> {
    let all = Some(words::split(text)).filter(|words| words.len() <= MOST_WORDS)?;
    // It drops what was being asked about, and no alarm that is set already.
    if EN.control.changes_of_mind.spans(trim(&all)) || EN.control.changes_of_mind.spans(&all) {
        return Some(Meaning::Control(Control::No));
    }
    let action = match question {
        AlarmResult::Which(action, alarms) => {
            let mut action = action.clone();
            action.choice_mut()?.ids = pick(text, &all, alarms, situation)?;
            action
        }
        AlarmResult::Asks(AlarmAction::Set(draft), Lack::Words) => {
            AlarmAction::Set(with_words(text, &all, draft, situation)?)
        }
        AlarmResult::Asks(AlarmAction::Set(draft), lack) => {
            let (when, draft) = (with_time(&all, &draft.when, *lack, situation)?, draft.clone());
            AlarmAction::Set(Draft { when, ..draft })
        }
        AlarmResult::Asks(AlarmAction::Move(choice, when), lack) => {
            AlarmAction::Move(choice.clone(), with_time(&all, when, *lack, situation)?)
        }
        AlarmResult::Asks(AlarmAction::Shift(choice, _), lack) => {
            AlarmAction::Move(choice.clone(), with_time(&all, &When::default(), *lack, situation)?)
        }
        _ => return None,
    };
    Some(meaning(super::in_the_small_hours(vec![action], &all, situation)))
}

fn with_time(words: &[Word], old: &When, lack: Lack, situation: &Situation) -> Option<When> {
    let said = EN.alarms.before_answer.strip_all(trim(EN.when.corrections.strip_all(words)));
    let said = EN.alarms.after_name.strip_all_from_end(opened(said));
    let times = Times::default().with(said, Hours::Bare, situation);
    // "Twenty" alone is no hour to most people.
    let minutes =
        length(said).filter(|_| said.len() == 1 && said[0].number().is_some_and(|n| (13.0..100.0).contains(&n)));
    let new = minutes.map(|wait| When { delay: Some(wait), ..When::default() }).or_else(|| times?.only())?;
    let mut when = old.corrected_by(&new);
    if let Some(TimeOfDay { hour, is_exact, .. }) =
        when.time.as_mut().filter(|_| new.time.is_none() && new.part.is_some())
    {
        (*hour, *is_exact) = ((*hour + 11) % 12 + 1, false);
    }
    if new.time.is_some() && new.part.is_none() && lack == Lack::Future {
        when.part = None;
    }
    Some(when)
}

/// Whatever is said is what to be reminded of, a command too, unless it asks something or calls it off.
fn with_words(text: &str, words: &[Word], draft: &Draft, situation: &Situation) -> Option<Draft> {
    let is_about_the_talk = match certain(text, words, situation) {
        Ok(Meaning::Control(_)) => true,
        Ok(Meaning::Do { plan, .. }) => plan.steps.iter().any(|step| matches!(step.action, Action::Alarm(_))),
        _ => false,
    };
    let filled = reminders::fill(text, words, draft, situation).filter(|filled| filled != draft)?;
    (!is_about_the_talk && (!is_question(trim(words)) || !EN.reminders.questions.starts(trim(words)))).then_some(filled)
}

fn pick(text: &str, all: &[Word], alarms: &[Alarm], situation: &Situation) -> Option<Vec<i64>> {
    let (words, ids) = (trim(all), Vec::from_iter(alarms.iter().map(|alarm| alarm.id)));
    let bare = EN.follow_up.padding.remove_from(words);
    if EN.follow_up.every.is(&bare) || (ids.len() == 1 && EN.control.yes.spans(&EN.politeness.thanks.remove_from(all)))
    {
        return Some(ids);
    }
    let places = [
        (&EN.alarms.first, 0),
        (&EN.alarms.second, 1),
        (&EN.alarms.third, 2),
        (&EN.alarms.last, ids.len().checked_sub(1)?),
    ];
    if let Some((_, at)) = places.into_iter().find(|(names, _)| names.is(&bare)) {
        return Some(vec![*ids.get(at)?]);
    }
    let kind = alarms.first()?.kind();
    let named = EN.alarms.one.strip_end(words).filter(|rest| !rest.is_empty()).unwrap_or(words);
    let named = EN.alarms.the_one.strip_all(named);
    let begun = Phrase { kind: Some(kind), ..Phrase::default() };
    let read =
        |words: &[Word]| begun.clone().read(text, words, &EN.alarms.changing, situation)?.choice(None, situation);
    let choice = read(named).or_else(|| read(&[&EN.alarms.before_name.words(), named].concat()))?;
    let zone = situation.now.time_zone();
    let runs_it = |alarm: &Alarm| match &alarm.purpose {
        Purpose::Run(plan) => follow_up::pick(text, &plan.named(), situation.home).is_some(),
        _ => false,
    };
    let picked = alarms.iter().filter(|alarm| (choice.is_specific() && choice.fits(alarm, zone)) || runs_it(alarm));
    Some(picked.map(|alarm| alarm.id).collect::<Vec<_>>()).filter(|picked| picked.len() == 1)
}
