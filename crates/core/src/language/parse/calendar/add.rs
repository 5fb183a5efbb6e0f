//! An event to add. Nothing takes one off again, so what is missing or past is asked for and never made up.

use jiff::{
    ToSpan,
    civil::{DateTime, Time},
};

use super::{Part, When, all, as_written, named};
use crate::{
    home::{Entity, words::Word},
    language::{
        Focus, Read, Situation,
        english::{self, EN},
        ground::resolve::{ids, prefer},
        parse::{
            aside::is_order,
            command::Command,
            lists,
            sentence::{is_question, trim},
            time,
        },
    },
    plan::{Action, Event, Missing, Rejection},
};

const CREATE_EVENT: u64 = 1;
const LONGEST_NAME: usize = 3;
const LONGEST_TITLE: usize = 12;

/// A request, less its verb and its "to the family calendar".
struct Request<'w> {
    words: Vec<Word>,
    calendar: &'w [Word],
}

pub(crate) fn read(text: &str, words: &[Word], situation: &Situation) -> Option<Read<Command>> {
    if EN.calendar.changes.starts(words) && (mention(words).is_some() || EN.calendar.events.within(words)) {
        return Some(Err(Rejection::OutOfScope("I can add an event to the calendar, but I can't move or remove one.")));
    }
    let request = with_a_calendar(words).or_else(|| with_none(words, situation))?;
    let (when, left) = When::take(&request.words, situation.now);
    let title = title(&left);
    let is_no_title = title.len() > LONGEST_TITLE
        || EN.aside.denials.within(title)
        || EN.conditional.starts.within(title)
        || is_question(title)
        || mention(title).is_some()
        || lists::is_a_command(title, situation);
    if is_no_title {
        return None;
    }
    if time::repeats(&request.words) {
        return Some(Err(Rejection::OutOfScope("I can only add an event that happens once.")));
    }
    let command = || {
        let calendar = calendar(request.calendar, situation)?;
        let (start, end, is_all_day) = moments(&when, title, situation.now.datetime())?;
        let title = Some(as_written(text, title)).filter(|title| !title.is_empty());
        let title = title.ok_or(Rejection::Missing(Missing::EventTitle))?;
        let event = Event { calendar: calendar.id.clone(), title, start, end, is_all_day, location: None };
        Ok(Command { steps: vec![Action::Call(event.call()).into()], focus: Some(Focus::other()) })
    };
    Some(command())
}

/// What stands before "to the family calendar", the name in it, and what follows.
fn mention(words: &[Word]) -> Option<(&[Word], &[Word], &[Word])> {
    let (start, after) = EN.calendar.nouns.splits(words).find(|(start, _)| EN.calendar.links.within(start))?;
    let (before, name) = EN.calendar.links.splits(start).next_back()?;
    let name = EN.common.articles.strip_all(name);
    (name.len() <= LONGEST_NAME).then_some((EN.calendar.beside_link.strip_all_from_end(before), name, after))
}

fn with_a_calendar(words: &[Word]) -> Option<Request<'_>> {
    let (before, calendar, after) = mention(words)?;
    // "I've got the dentist on Friday, so put that in the diary"
    let told = || {
        let told = EN.calendar.verbs.strip_end(EN.lists.that_item.strip_end(before)?)?;
        let told = EN.politeness.openers.strip_all_from_end(EN.common.please.strip_all_from_end(told));
        Some(EN.aside.links.strip_all_from_end(told)).filter(|told| !told.is_empty())
    };
    let (start, end) = match (EN.calendar.verbs.strip(before), before) {
        (_, []) => (EN.calendar.verbs.strip(trim(after))?, &[][..]),
        (verb, _) => (told().or(verb)?, after),
    };
    // The answer to "at what time?" may be a bare number.
    let at = end.last().filter(|_| matches!(end, [word] if word.number().is_some())).map(|_| EN.common.at.words());
    Some(Request { words: [start, &at.unwrap_or_default(), end].concat(), calendar })
}

/// "Schedule a meeting with Tom", "add dentist on Friday at 3"
fn with_none<'w>(words: &'w [Word], situation: &Situation) -> Option<Request<'w>> {
    let rest = EN.calendar.verbs.strip(words)?;
    let (when, left) = When::take(rest, situation.now);
    let is_a_device = |word: &Word| {
        english::kind_named(&word.text).is_some() && !EN.calendar.nouns.has(&word.text)
            || situation.home.named_with(&word.stem()).any(|entity| {
                matches!(entity.domain(), "scene" | "script" | "vacuum")
                    && entity.spoken.iter().any(|name| name.len() == 1)
            })
    };
    let is_other =
        EN.calendar.about_other_things.within(&left) || left.iter().any(is_a_device) || is_order(title(&left));
    let is_an_event = match EN.calendar.plain_verbs.starts(words) {
        true => EN.calendar.events.within(&left) || (when.days.is_some() && !lists::is_goods(title(&left))),
        false => EN.calendar.events.within(&left) && (when.is_said() || EN.calendar.blank.within(&left)),
    };
    (is_an_event && !is_other && all(situation).is_ok()).then(|| Request { words: rest.to_vec(), calendar: &[] })
}

fn title(mut words: &[Word]) -> &[Word] {
    loop {
        let bare = EN.calendar.before_title.strip_all(EN.calendar.blank.strip_all(words));
        let bare = EN.calendar.after_title.strip_all_from_end(bare);
        let bare = EN.common.new.strip(bare).filter(|rest| EN.calendar.events.starts(rest)).unwrap_or(bare);
        // "An appointment" alone says nothing, and "an appointment with Tom" does.
        let bare = EN
            .calendar
            .events
            .strip(bare)
            .filter(|rest| rest.is_empty() || EN.calendar.naming.starts(rest))
            .unwrap_or(bare);
        if bare.len() == words.len() {
            return words;
        }
        words = bare;
    }
}

fn calendar<'a>(name: &[Word], situation: &Situation<'a>) -> Read<&'a Entity> {
    let mut found = named(name, situation);
    if found.is_empty() {
        if !name.is_empty() && !EN.calendar.usual.spans(name) {
            return Err(Rejection::UnknownName { heard: format!("{} calendar", super::super::sentence::join(name)) });
        }
        found = all(situation)?;
    }
    let is_called = |calendar: &Entity, names: &english::Phrases| names.iter().any(|word| calendar.has_word(word));
    prefer(&mut found, |calendar| situation.chosen.contains(&calendar.id));
    prefer(&mut found, |calendar| calendar.supports(CREATE_EVENT));
    prefer(&mut found, |calendar| !is_called(calendar, &EN.calendar.special));
    prefer(&mut found, |calendar| is_called(calendar, &EN.calendar.usual));
    match found[..] {
        [calendar] => Ok(calendar),
        _ => Err(Rejection::Ambiguous { choices: ids(&found) }),
    }
}

/// The start, the end, and whether it is for whole days.
fn moments(when: &When, title: &[Word], now: DateTime) -> Read<(DateTime, DateTime, bool)> {
    let usual = [(&EN.calendar.early, Part::Morning), (&EN.calendar.late, Part::Evening)];
    let usual = usual.into_iter().find(|(words, _)| words.within(title)).map(|(_, part)| part);
    let Some((start, end)) = when.times(usual) else {
        let (first, last) =
            when.days.filter(|(first, _)| *first >= now.date()).ok_or(Rejection::Missing(Missing::Time))?;
        let is_short = when.length.is_some_and(|length| length.as_secs() < 86_400) || when.end.is_some();
        let has_an_hour = is_short || when.part.is_some() || usual.is_some() || EN.calendar.timed.within(title);
        if has_an_hour && !when.is_all_day && first == last {
            return Err(Rejection::Missing(Missing::EventHour));
        }
        if when.is_some_time_in_a_month() {
            return Err(Rejection::Missing(Missing::Time));
        }
        let end = when.length.filter(|_| !is_short).map(|length| DateTime::from(first).saturating_add(length).date());
        return Ok((first.into(), end.unwrap_or(last.saturating_add(1.day())).into(), true));
    };
    let today = now.date();
    let (first, last) = when.days.unwrap_or((today, today));
    let mut start = first.to_datetime(start);
    // On a Friday evening, "Friday at 9 am" is next week's.
    if start <= now && super::super::days::weekday(EN.common.on.strip_all(&when.day_words)).is_some() {
        start = start.saturating_add(1.week());
    }
    // "Next week at 3" does not say which day.
    if start <= now || (first != last && end.is_none()) {
        return Err(Rejection::Missing(Missing::Time));
    }
    let until = |end: Time| {
        start.date().max(last).saturating_add(i32::from(end <= start.time() && first == last).days()).to_datetime(end)
    };
    let length = when.length.filter(|length| !length.is_zero());
    let end = end.map(until).or(length.map(|length| start.saturating_add(length)));
    Ok((start, end.unwrap_or(start.saturating_add(1.hour())), false))
}
