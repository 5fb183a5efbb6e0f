//! A command that repeats: "every day at 7, turn on the coffee maker". What is left without its times is read as any
//! other command.

use super::times::{Hours, Times};
use crate::{
    home::words::Word,
    language::{
        Meaning, Read, Situation,
        english::EN,
        parse::{
            clock,
            search::{only_reads, strictly},
            sentence::{is_question, trim},
        },
    },
    plan::{AlarmAction, AlarmChoice, AlarmKind, Call, Draft, Lean, Plan, Purpose, Rejection, Repeat, TimeOfDay, When},
};

pub(super) fn read(text: &str, words: &[Word], situation: &Situation) -> Option<Read<Vec<AlarmAction>>> {
    let words = trim(words);
    if is_question(words) || EN.calendar.nouns.strip_end(words).is_some() || EN.alarms.in_a_calendar.within(words) {
        return None;
    }
    let spanned = with_a_length(words);
    let words = spanned.as_deref().unwrap_or(words);
    let ended = EN.alarms.no_longer.strip(words);
    let (times, rest, has_lost_on) = split(EN.alarms.schedule.strip_all(ended.unwrap_or(words)), situation)?;
    let when = times.current.clone();
    // A title or a message may have "every day" in it.
    let is_quoted =
        [&EN.announce.verbs, &EN.media.play].iter().any(|verbs| verbs.starts(&rest)) || EN.common.list.within(words);
    let is_in_a_message = EN.common.that.splits(words).any(|(_, message)| EN.repeats.every.within(message));
    if is_quoted && (!when.has_a_time() || is_in_a_message) {
        return None;
    }
    let rest = EN.alarms.from_now_on.remove_from(&rest);
    let command = |words: &[Word]| match strictly(text, words, situation) {
        Ok(Meaning::Do { plan, .. }) if !only_reads(&plan) => Some(Ok(plan)),
        Err(Rejection::NotUnderstood) | Ok(_) => None,
        Err(rejection) => Some(Err(rejection)),
    };
    let with_on = || command(&[&rest[..], &EN.common.on.words()].concat()).filter(|_| has_lost_on);
    let plan = match command(&rest).or_else(with_on)? {
        Ok(plan) => plan,
        Err(rejection) => return (!rejection.is_doubt()).then_some(Err(rejection)),
    };
    if ended.is_some() {
        let choice = AlarmChoice { entities: plan.named(), when, all: true, ..AlarmChoice::of(AlarmKind::Command) };
        return (!choice.entities.is_empty()).then(|| Ok(vec![AlarmAction::Cancel(choice)]));
    }
    let has_another_time = EN.time.until.within(&rest)
        || plan.steps.iter().any(|step| step.delay.is_some()) && plan.steps.iter().all(|step| step.lasts.is_none());
    if has_another_time || (when.is_weekday && matches!(when.repeat, Some(Repeat::Monthly(_)))) {
        return Some(Err(Rejection::OutOfScope("I can repeat a command at one time of day. Say each by itself.")));
    }
    let set = |when: When| {
        AlarmAction::Set(Draft { lean: lean(&plan, &when), purpose: Purpose::Run(plan.clone()), when, area: None })
    };
    Some(Ok(times.each().into_iter().map(set).collect()))
}

/// "From 4 pm to 11" as "at 4 pm for 420 minutes".
fn with_a_length(words: &[Word]) -> Option<Vec<Word>> {
    EN.when.span_from.splits(words).find_map(|(before, from)| {
        let (start, rest) = clock::time_of_day(from)?;
        let (end, after) = clock::time_of_day(EN.when.span_to.strip(rest)?)?;
        // "At 8 and 9" is twice.
        if EN.common.at.starts(&words[before.len()..])
            && EN.common.and.starts(rest)
            && !EN.common.off.starts(&rest[1..])
        {
            return None;
        }
        let minutes = |time: TimeOfDay| 60 * i32::from(time.hour) + i32::from(time.minute);
        let length =
            (minutes(end) - minutes(start)).rem_euclid(if start.is_exact && end.is_exact { 24 * 60 } else { 12 * 60 });
        let count = vec![Word { text: length.to_string(), span: 0..0 }];
        let span = [EN.when.for_.words(), count, EN.days.minute.words()].concat();
        Some([before, &EN.common.at.words(), &from[..from.len() - rest.len()], &span, after].concat())
    })
}

/// Things are switched off after breakfast and at bedtime alike.
fn lean(plan: &Plan, when: &When) -> Lean {
    let only_ends = plan.calls().next().is_some() && plan.calls().all(Call::is_ending);
    match when.time.map(|time| time.hour) {
        Some(5..12) if only_ends => Lean::Neither,
        _ => Lean::Clock,
    }
}

/// The times, the other words, and whether the times took an "on" that may have been the command's.
fn split(mut words: &[Word], situation: &Situation) -> Option<(Times, Vec<Word>, bool)> {
    let (mut times, mut others, mut has_lost_on) = (Times::default(), Vec::new(), false);
    let mut follows_a_time = true;
    while let [word, after @ ..] = words {
        let mut more = times.clone();
        let taken = more.take(words, Hours::AfterAt, situation);
        // One word amid the command is part of a name: "the night light", "my daily mix".
        let stands_apart = |rest: &&[Word]| {
            let is_repeat = more.current.repeat != times.current.repeat;
            let is_last = rest.is_empty() || EN.when.at.starts(rest);
            words.len() - rest.len() > 1
                || (follows_a_time && !times.is_empty())
                || (is_repeat && (is_last || others.is_empty()))
        };
        words = match taken.filter(stands_apart) {
            Some(rest) => {
                has_lost_on |= EN.common.on.starts(words);
                (times, follows_a_time) = (more, true);
                rest
            }
            None => {
                others.push(word.clone());
                follows_a_time = false;
                after
            }
        };
    }
    (times.current.repeat.is_some() && !others.is_empty()).then_some((times, others, has_lost_on))
}
