//! What stands beside a request for an alarm or a reminder, and what it says about which is meant and when.

use super::times::{Hours, Times};
use crate::{
    home::words::Word,
    language::{
        Meaning, Situation,
        english::{self, EN},
        parse::{
            aside::is_order,
            days,
            search::{only_reads, strictly},
            sentence::{is_question, opened, pause_before, trim},
            timer_talk,
        },
    },
    plan::{Action, AlarmAction, AlarmKind, Draft, Lean, Purpose, Step, TimerAction, When},
};

/// Before this hour, people have not slept yet, and "tomorrow" is today.
const NIGHT_ENDS: i8 = 4;

/// The steps of what stands beside the request, of which a remark has none. `None` if it could limit the request.
pub(super) fn beside(text: &str, words: &[Word], situation: &Situation) -> Option<Vec<Step>> {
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
pub(super) fn take_day(action: &mut AlarmAction, remark: &[Word], situation: &Situation) {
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
        match times.current {
            When { date: Some(first), last, .. } => Some((first, last)),
            // It is to be back on the day of "until Tuesday".
            When { last, .. } => Some((situation.now.date(), last?.yesterday().ok())),
        }
    };
    let days = (0..remark.len()).find_map(|at| day(&remark[at..]).or_else(|| stretch(&remark[at..])));
    let is_open = when.date.is_none() && when.repeat.is_none() && when.delay.is_none();
    if let Some((first, last)) = days.filter(|&(first, last)| is_open && last.unwrap_or(first) > situation.now.date()) {
        (when.date, when.last) = (Some(first), last.or(when.last));
    }
}

/// What else a sentence says may show which is meant.
pub(super) fn heed(action: &mut AlarmAction, all: &[Word], before: &[Word]) {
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

pub(super) fn in_the_small_hours(
    mut actions: Vec<AlarmAction>,
    words: &[Word],
    situation: &Situation,
) -> Vec<AlarmAction> {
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

/// "No, I meant an alarm" takes back the timer that was just set.
pub(super) fn mistaken_timer(actions: &[AlarmAction], all: &[Word], situation: &Situation) -> Option<Step> {
    let timer = timer_talk::last(situation).filter(|_| situation.focus[0].question.is_none())?;
    let meant = EN.when.corrections.strip_all(opened(all));
    let says_meant = EN.control.trailing_corrections.within(&all[..all.len() - meant.len()]);
    (matches!(actions, [AlarmAction::Set(_)])
        && says_meant
        && EN.common.articles.starts(meant)
        && !EN.alarms.another.within(meant))
    .then(|| Action::Timer(TimerAction::Cancel(timer.clone())).into())
}
