//! Questions about events: what is on, what is next, whether someone is free, and when one is.

use jiff::{ToSpan, civil::Time};

use super::{When, all, as_written, named};
use crate::{
    home::{Entity, words::Word},
    language::{
        Focus, Meaning, Read, Situation,
        english::{self, EN, TABLES},
        ground::resolve::ids,
        parse::{
            limits::is_person,
            sentence::{is_question, trim},
            time::duration,
        },
    },
    plan::{Action, CalendarAsk, CalendarQuery, Plan, Query},
};

const WEEK: u16 = 7;
/// A search reaches next year's birthday.
const YEAR: u16 = 366;
const LONGEST_SEARCH: usize = 5;

/// A question that is plainly about the calendar.
pub(crate) fn ask(text: &str, words: &[Word], situation: &Situation) -> Option<Read<Query>> {
    let (when, left) = When::take(words, situation.now);
    let (calendar, subject) = (&EN.calendar, subject(&left));
    let has_noun = calendar.nouns.within(&left) || calendar.events.within(&left) || calendar.plans.within(&left);
    let is_own_name = !named(&subject, situation).is_empty();
    let is_of_anyone =
        is_own_name || subject.iter().all(|word| is_person(word, situation) || calendar.kin.has(&word.text));
    let is_about_a_day = match () {
        () if !is_of_anyone => false,
        () if calendar.free.within(&left) || calendar.busy.within(&left) => {
            when.is_said() || subject.is_empty() && calendar.we.within(&left)
        }
        () if calendar.has_on.strip_end(words).is_some() => {
            EN.lists.asks_for_all.within(words) && calendar.we.within(words) == subject.is_empty()
        }
        () if calendar.next.within(&left) => subject.is_empty(),
        // "What's it doing tomorrow?" is about the weather.
        () => {
            (when.is_said() || calendar.my_day.within(&left))
                && calendar.about_a_day.within(words)
                && !calendar.weather.within(&left)
        }
    };
    let is_other = calendar.about_other_things.within(&subject)
        || (!calendar.nouns.within(&left) && subject.iter().any(is_a_kind));
    let has_a_subject = !subject.is_empty() && !is_of_anyone;
    let is_other = is_other || subject.len() > LONGEST_SEARCH || (has_a_subject && calendar.how_to.starts(words));
    ((has_noun || is_about_a_day) && !is_other).then(|| query(text, words, &when, &subject, situation))
}

/// "When is the dentist?" may be about anything, so this is tried only once no rule has read it.
pub(crate) fn search(text: &str, words: &[Word], situation: &Situation) -> Option<Meaning> {
    let words = EN.question.whether.strip_all(trim(EN.question.openers.strip_all(trim(words))));
    let words = EN.calendar.remind_me.strip_all(words);
    let (when, left) = When::take(words, situation.now);
    let subject = subject(&left);
    let asks_when = !matches!(form(words), CalendarAsk::What | CalendarAsk::Any | CalendarAsk::Free);
    let is_about_a_device = subject.iter().any(is_a_kind) && EN.calendar.about_devices.within(words);
    let is_tagged = |at| english::senses(&subject[at..]).next().is_some();
    let asks_whether = is_question(words)
        && when.is_said()
        && EN.calendar.whether.starts(words)
        && !subject.iter().any(is_a_kind)
        && !(0..subject.len()).any(is_tagged)
        && !EN.calendar.weather.within(words);
    let is_other = is_about_a_device
        || EN.calendar.about_other_things.within(words)
        || EN.calendar.past.starts(words)
        || duration(&subject).is_some_and(|(_, rest)| rest.is_empty())
        || TABLES.sun.values().any(|names| names.within(&subject));
    if !(asks_when || asks_whether) || is_other || !(1..=LONGEST_SEARCH).contains(&subject.len()) {
        return None;
    }
    let query = query(text, words, &when, &subject, situation).ok()?;
    let focus = Focus::asking(None, words, Some(&query), situation);
    Some(Meaning::Do { plan: Plan::of([Action::Query(query)]), focus: Some(focus), reply: None })
}

/// "And swimming?", "what about Sarah?"
pub(crate) fn about_another(text: &str, words: &[Word], earlier: &Query, situation: &Situation) -> Option<Query> {
    let (Query::Calendar(earlier), subject) = (earlier, subject(words)) else { return None };
    let is_a_place = |word: &Word| situation.home.names.place(&word.stem()).is_some();
    let is_plain = (1..=LONGEST_SEARCH).contains(&subject.len())
        && !subject.iter().any(|word| is_a_kind(word) || is_a_place(word));
    let (calendars, about) = scope(text, words, &subject, situation).ok()?;
    is_plain.then(|| Query::Calendar(CalendarQuery { entities: ids(&calendars), about, ..earlier.clone() }))
}

fn is_a_kind(word: &Word) -> bool {
    english::kind_named(&word.text).is_some()
}

/// The words that may be in an event's title or a calendar's name.
fn subject(words: &[Word]) -> Vec<Word> {
    let calendar = &EN.calendar;
    let lists = [
        &calendar.asks_days_until,
        &calendar.asks_when,
        &calendar.my_day,
        &calendar.next,
        &calendar.nouns,
        &calendar.events,
        &calendar.plans,
        &calendar.free,
        &calendar.busy,
        &calendar.ends,
        &calendar.frame,
    ];
    lists.into_iter().fold(words.to_vec(), |words, phrases| phrases.remove_from(&words))
}

fn form(words: &[Word]) -> CalendarAsk {
    let calendar = &EN.calendar;
    match () {
        () if calendar.asks_days_until.starts(words) => CalendarAsk::DaysUntil,
        () if calendar.free.within(words) => CalendarAsk::Free,
        () if calendar.asks_when.starts(words) && calendar.ends.within(words) => CalendarAsk::Until,
        () if calendar.asks_when.starts(words) => CalendarAsk::When,
        () if calendar.whether.starts(words) => CalendarAsk::Any,
        () => CalendarAsk::What,
    }
}

/// The calendars to read, and the words to look for in them.
fn scope<'a>(
    text: &str,
    words: &[Word],
    subject: &[Word],
    situation: &Situation<'a>,
) -> Read<(Vec<&'a Entity>, Option<String>)> {
    // A person's events may be on any calendar, unless theirs is asked for.
    let is_anyones = subject.iter().all(|word| is_person(word, situation)) && !EN.calendar.nouns.within(words);
    match named(subject, situation) {
        own if !own.is_empty() && !is_anyones => Ok((own, None)),
        _ if EN.calendar.usual.spans(subject) => Ok((all(situation)?, None)),
        _ => Ok((all(situation)?, Some(as_written(text, subject)).filter(|about| !about.is_empty()))),
    }
}

fn query(text: &str, words: &[Word], when: &When, subject: &[Word], situation: &Situation) -> Read<Query> {
    use CalendarAsk::*;
    let (calendars, about) = scope(text, words, subject, situation)?;
    let (today, left) = (situation.now.date(), super::When::take(words, situation.now).1);
    let asks = match form(&left) {
        What | When if EN.calendar.just_next.within(&left) && about.is_none() => Next,
        When | Until if subject.is_empty() => What,
        asks => asks,
    };
    let is_a_search = matches!(asks, When | Until | DaysUntil | Next) || about.is_some() && asks != Free;
    let (day, days) = match when.days {
        Some((first, last)) => ((first - today).get_days().max(0), (last - first).get_days() + 1),
        None if when.is_said() || asks == Free || EN.calendar.my_day.within(&left) => (0, 1),
        None => (0, if is_a_search { YEAR } else { WEEK }.into()),
    };
    let asks =
        if matches!(asks, What | Any) && about.is_some() && !when.is_said() && !EN.calendar.about_a_day.within(&left) {
            When
        } else {
            asks
        };
    let at_an_hour = when.times(None).map(|(start, end)| match end {
        Some(end) => (start, end),
        None if EN.calendar.after.within(words) => (start, Time::MAX),
        None => (start, start.saturating_add(1.hour())),
    });
    let until = || Some((Time::MIN, super::When { start: when.end, end: None, ..when.clone() }.times(None)?.0));
    let hours = at_an_hour.or_else(until).or(when.part.map(super::Part::hours));
    // The last moment of a day counts as its end.
    let minutes = |time: Time| (time.duration_since(Time::MIN).as_secs() as u32).div_ceil(60) as u16;
    let hours = hours.map(|(from, until)| (minutes(from), minutes(until)));
    let count = |days: i32| days.clamp(0, 10 * i32::from(YEAR)) as u16;
    Ok(Query::Calendar(CalendarQuery {
        entities: ids(&calendars),
        day: count(day),
        days: count(days),
        hours,
        about,
        asks,
    }))
}
