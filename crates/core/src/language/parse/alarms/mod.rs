//! Sentences about alarm clocks, reminders and repeating commands. They come before the grammar of devices, so that
//! "my alarm" never arms the house, and a reminder's words never run.

mod answers;
mod clocks;
mod commands;
mod manage;
mod phrase;
mod reminders;
mod repeats;
mod times;

use super::{
    aside::is_order,
    days,
    follow_up::Gist,
    search::{only_reads, strictly},
    sentence::{is_question, opened, pause_before, trim},
    timer_talk,
};
use crate::{
    home::words::Word,
    language::{
        Control, Focus, Meaning, Read, Situation,
        english::{self, EN},
    },
    plan::{
        Action, AlarmAction, AlarmChoice, AlarmKind, Draft, Lean, Plan, Purpose, Rejection, Step, TimerAction, When,
    },
};
pub use answers::{RingAnswer, answer_about_alarms, answer_to_ringing};
use manage::Said;
use times::{Hours, Times};

/// It bounds the work on any text.
const MOST_CUTS: usize = 6;
/// Before this hour, people have not slept yet, and "tomorrow" is today.
const NIGHT_ENDS: i8 = 4;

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

/// "No, I meant an alarm" takes back the timer that was just set.
fn mistaken_timer(actions: &[AlarmAction], all: &[Word], situation: &Situation) -> Option<Step> {
    let timer = timer_talk::last(situation).filter(|_| situation.focus[0].question.is_none())?;
    let meant = EN.when.corrections.strip_all(opened(all));
    let says_meant = EN.control.trailing_corrections.within(&all[..all.len() - meant.len()]);
    (matches!(actions, [AlarmAction::Set(_)])
        && says_meant
        && EN.common.articles.starts(meant)
        && !EN.alarms.another.within(meant))
    .then(|| Action::Timer(TimerAction::Cancel(timer.clone())).into())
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

/// The steps of what stands beside the request, of which a remark has none. `None` if it could limit the request.
fn beside(text: &str, words: &[Word], situation: &Situation) -> Option<Vec<Step>> {
    let cuts: Vec<_> =
        (1..words.len()).filter(|&at| pause_before(text, words, at) || EN.aside.links.starts(&words[at..])).collect();
    let pieces = [0].iter().chain(&cuts).zip(cuts.iter().chain([&words.len()]).copied().collect::<Vec<_>>());
    let bare = |words: &'_ [Word]| trim(EN.aside.reasons.strip_all(EN.aside.links.strip_all(words))).to_vec();
    let is_a_remark = |piece: &[Word]| {
        let is_a_statement = EN.aside.subjects.starts(piece)
            || EN.aside.occasions.is(piece)
            || EN.alarms.remarks.starts(piece)
            || (EN.alarms.kinds_of_day.strip_end(piece).is_some()
                && !is_order(piece)
                && !piece.iter().any(|word| english::kind_named(&word.text).is_some()));
        let asks_for_more = is_order(piece) || is_question(piece) || EN.alarms.cues.within(piece) && !is_a_statement;
        let limits = EN.alarms.limits.within(piece);
        let is_stated = is_a_statement || EN.aside.copulas.within(piece) || EN.alarms.has.within(piece);
        piece.is_empty() || (!limits && is_stated && (is_a_statement || !asks_for_more))
    };
    let remarks: Vec<_> = pieces.map(|(&start, end)| (start..end, is_a_remark(&bare(&words[start..end])))).collect();
    let mut asked = remarks.iter().filter(|(_, is_a_remark)| !is_a_remark).map(|(span, _)| span);
    let Some(first) = asked.next() else { return Some(Vec::new()) };
    let words = EN
        .sentence
        .joins
        .strip_all(EN.aside.links.strip_all(&words[first.start..asked.next_back().unwrap_or(first).end]));
    match strictly(text, words, situation) {
        Ok(Meaning::Do { plan, .. }) if !only_reads(&plan) => Some(plan.steps),
        _ => None,
    }
}

/// "I've got a flight on Friday, so wake me at 5" is for Friday, and "I'm off next week, so no alarms" for that week.
fn take_day(action: &mut AlarmAction, remark: &[Word], situation: &Situation) {
    let is_new = matches!(action, AlarmAction::Set(_));
    let when = match action {
        AlarmAction::Move(..) | AlarmAction::Shift(..) if EN.alarms.of_other_times.within(remark) => return,
        AlarmAction::Set(Draft { when, .. }) | AlarmAction::Move(_, when) => when,
        AlarmAction::Cancel(choice) | AlarmAction::Skip(choice) | AlarmAction::Shift(choice, _)
            if choice.kind == AlarmKind::Clock =>
        {
            &mut choice.when
        }
        _ => return,
    };
    let day = |words| days::date(words, situation.now).map(|(day, _)| (day, None));
    let stretch = |words| {
        let mut times = Times::default();
        times
            .take(words, Hours::AfterAt, situation)
            .filter(|_| !is_new && EN.alarms.near.within(remark) && !EN.alarms.of_other_times.within(remark))?;
        Some((times.current.date?, times.current.last))
    };
    let days = (0..remark.len()).find_map(|at| day(&remark[at..]).or_else(|| stretch(&remark[at..])));
    let is_open = when.date.is_none() && when.repeat.is_none() && when.delay.is_none();
    if let Some((first, last)) = days.filter(|&(first, last)| is_open && last.unwrap_or(first) > situation.now.date()) {
        (when.date, when.last) = (Some(first), last.or(when.last));
    }
}

/// What else a sentence says may show which is meant.
fn heed(action: &mut AlarmAction, all: &[Word], before: &[Word]) {
    match action {
        AlarmAction::Set(Draft { when, lean, .. }) if EN.alarms.nap.within(all) && when.date.is_none() => {
            *lean = Lean::Daytime
        }
        // In "I've rung Gran, cancel that reminder", "that" need not be the latest.
        AlarmAction::Cancel(choice) if choice.kind == AlarmKind::Reminder && EN.alarms.done.starts(opened(before)) => {
            choice.latest &= EN.control.changes_of_mind.within(before)
        }
        _ => {}
    }
}

fn in_the_small_hours(mut actions: Vec<AlarmAction>, words: &[Word], situation: &Situation) -> Vec<AlarmAction> {
    let today = situation.now.date();
    let mend = |when: &mut When| {
        let is_still_to_come = when.time.is_none_or(|time| time.hour % 12 >= NIGHT_ENDS && time.hour < 12);
        if when.date.is_some() && when.date == today.tomorrow().ok() && when.repeat.is_none() && is_still_to_come {
            (when.date, when.is_after_midnight) = (Some(today), true);
        }
    };
    let applies = situation.now.hour() < NIGHT_ENDS && EN.time.tomorrow.within(words);
    for action in actions.iter_mut().filter(|_| applies) {
        match action {
            AlarmAction::Set(Draft { purpose: Purpose::Wake { .. }, when, .. }) => mend(when),
            other => other
                .choice_mut()
                .filter(|choice| choice.kind == AlarmKind::Clock)
                .into_iter()
                .for_each(|choice| mend(&mut choice.when)),
        }
    }
    actions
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
