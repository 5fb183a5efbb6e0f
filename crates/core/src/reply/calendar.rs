//! What is on the calendar, and an event that was added. A reply always says the day and the time that it means.

use jiff::{
    ToSpan, ZonedDateTime,
    civil::{Date, Time},
};

use super::phrase::{self, amount, summary};
use crate::{
    home::Home,
    plan::{CalendarAsk, CalendarQuery, Call, Event, Verdict},
};

const MOST_EVENTS: usize = 7;

pub(super) fn deed(call: &Call, home: &Home) -> String {
    let (title, calendar, when) = parts(call, home);
    say!("calendar.add", title, calendar, when)
}

pub(super) fn added(call: &Call, verdict: &Verdict, home: &Home) -> String {
    let (title, calendar, when) = parts(call, home);
    match verdict {
        Verdict::Already => say!("calendar.already", title, calendar, when),
        _ => say!("calendar.added", title, calendar, when),
    }
}

fn parts(call: &Call, home: &Home) -> (String, String, String) {
    let said = |event: Event| {
        let has_own_length = event.end != event.start.saturating_add(1.hour());
        let when = when(&event, has_own_length, &home.now());
        (event.title, phrase::subject(&call.entities, home).text, when)
    };
    Event::of(call).map(said).unwrap_or_default()
}

pub(super) fn answer(query: &CalendarQuery, events: &[Event], now: &ZonedDateTime) -> String {
    use CalendarAsk::*;
    let span = span(query, now);
    let all = || summary(events.iter().map(|event| entry(event, query, now)).collect(), MOST_EVENTS);
    let Some(first) = events.first() else {
        let none = match (&query.about, query.asks) {
            (Some(about), When | Until | DaysUntil | Next) => say!("calendar.not_found", about),
            (None, Next) if query.days > 1 => say!("calendar.none_coming"),
            (_, Free) => say!("calendar.free", span),
            (Some(about), _) => say!("calendar.nothing_for", about, span),
            (None, _) => say!("calendar.none", span),
        };
        return if query.asks == Any { say!("answer.no", why = none) } else { none };
    };
    let (title, days) = (&first.title, (first.start.date() - now.date()).get_days());
    let place = first.location.as_ref().map(|location| say!("calendar.place", location)).unwrap_or_default();
    let when = when(first, query.asks == Until, now) + &place;
    match query.asks {
        Next => say!("calendar.next", title, when),
        DaysUntil if days > 0 => say!("calendar.days_until", title, when, days = amount(days.into(), "d")),
        When | Until | DaysUntil => say!("calendar.is", title, when),
        Free if events.iter().all(|event| event.is_all_day) => say!("calendar.only_all_day", span, events = all()),
        Free => say!("answer.no", why = say!("calendar.events", span, events = all())),
        Any => say!("answer.yes", why = say!("calendar.events", span, events = all())),
        What => say!("calendar.events", span, events = all()),
    }
}

/// An event among others. The sentence has said the day already, if there is only one.
fn entry(event: &Event, query: &CalendarQuery, now: &ZonedDateTime) -> String {
    let on = (query.days > 1).then(|| day(event.start.date().max(query.first_day(now.datetime())), now));
    let at = (!event.is_all_day).then(|| say!("calendar.at", time = clock(event.start.time())));
    [event.title.clone()].into_iter().chain(on).chain(at).collect::<Vec<_>>().join(" ")
}

fn when(event: &Event, says_end: bool, now: &ZonedDateTime) -> String {
    let (first, start) = (event.start.date().max(now.date()), clock(event.start.time()));
    let rest = match event.is_all_day {
        true if event.last_day() > first => until(event.last_day(), now),
        true => say!("calendar.all_day"),
        false if says_end => say!("calendar.from_to", start, end = clock(event.end.time())),
        false => say!("calendar.at", time = start),
    };
    format!("{}{} {rest}", day(first, now), if event.is_all_day { "," } else { "" })
}

fn span(query: &CalendarQuery, now: &ZonedDateTime) -> String {
    let first = query.first_day(now.datetime());
    let days = match query.days {
        0 | 1 => day(first, now),
        days @ 7.. if query.day == 0 => say!("calendar.next_days", days),
        days => {
            let last = first.saturating_add(i64::from(days - 1).days());
            say!("calendar.days", first = day(first, now), until = until(last, now))
        }
    };
    let time = |minutes: u16| Time::MIN.wrapping_add(i64::from(minutes).minutes());
    match query.hours.map(|(from, to)| (time(from), time(to))) {
        Some((from, to)) if from == Time::MIN => format!("{days} {}", say!("calendar.until", end = clock(to))),
        Some((from, to)) => format!("{days} {}", say!("calendar.from_to", start = clock(from), end = clock(to))),
        None => days,
    }
}

fn until(last: Date, now: &ZonedDateTime) -> String {
    say!("calendar.until", end = day(last, now).trim_start_matches("on "))
}

/// A weekday alone is one of the next six days.
fn day(date: Date, now: &ZonedDateTime) -> String {
    match (date - now.date()).get_days() {
        0..7 => phrase::day(date, now),
        _ => date.strftime(&say!("calendar.date")).to_string(),
    }
}

fn clock(time: Time) -> String {
    time.strftime(&if time.minute() == 0 { say!("time.hour") } else { say!("time.clock") }).to_string()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{
        home::fixture,
        language::{Meaning, Situation, readings},
        plan::{Action, Query},
    };

    const EVENTS: [(&str, &str, &str); 6] = [
        ("Dental check-up", "2026-03-07T09:15", "2026-03-07T10:00"),
        ("Ben swimming", "2026-03-08T16:30", "2026-03-08T17:15"),
        ("Recycling", "2026-03-06", "2026-03-07"),
        ("Grandma visits", "2026-03-10", "2026-03-13"),
        ("Ada's birthday", "2026-04-02", "2026-04-03"),
        ("Book club", "2026-03-06T20:00", "2026-03-06T22:00"),
    ];

    /// On a Friday evening. The sentences are model-written.
    #[track_caller]
    fn check(sentences: &str, expected: &str) {
        let (home, now) = (fixture::home(), "2026-03-06T18:10:00+00:00[UTC]".parse::<ZonedDateTime>().unwrap());
        let situation = Situation { home: &home, area: None, now: &now, focus: &[], chosen: &[] };
        for text in sentences.split(" | ") {
            let Ok(Meaning::Do { plan, .. }) = readings(text, &situation).remove(0).meaning else { panic!("{text}") };
            let Action::Query(Query::Calendar(query)) = &plan.steps[0].action else { panic!("{text}") };
            let event = |(title, start, end): (&str, &str, &str)| Event {
                calendar: "calendar.family".into(),
                title: title.into(),
                start: start.parse().unwrap(),
                end: end.parse().unwrap(),
                is_all_day: start.len() == 10,
                location: None,
            };
            let (from, until) = query.window(now.datetime());
            let events = EVENTS.map(event).into_iter().filter(|event| event.start < until && event.end > from);
            let events = query.select(events.collect(), &home, now.datetime());
            assert_eq!(answer(query, &events, &now), expected, "{text}");
        }
    }

    #[test]
    fn an_event_is_found_by_its_words() {
        check(
            "when is the dentist | what time's my dentist appointment | when am I seeing the dentist",
            "Dental check-up is tomorrow at 9:15 AM",
        );
        check("when does Ben have swimming | what day is Ben's swim lesson", "Ben swimming is on Sunday at 4:30 PM");
        check("what time does swimming finish", "Ben swimming is on Sunday from 4:30 PM to 5:15 PM");
        check("when is Grandma coming", "Grandma visits is on Tuesday, until Thursday");
        check("how many days until Ada's birthday", "Ada's birthday is in 27 days, on Thursday, April 2, all day");
        check("when is Ben's birthday", "I can't find Ben's birthday on the calendar");
        check("when is Grandad coming", "I can't find Grandad on the calendar");
    }

    #[test]
    fn a_day_or_a_part_of_one_is_read_out() {
        check("what's on tomorrow | what have we got on Saturday", "tomorrow you have Dental check-up at 9:15 AM");
        check(
            "what are we doing this weekend",
            "tomorrow until Sunday you have Dental check-up tomorrow at 9:15 AM and Ben swimming on Sunday at 4:30 PM",
        );
        check("what's next | what's my next appointment", "Next is Book club, today at 8 PM");
        check("has Ben got anything on tomorrow", "No, there is nothing for Ben on the calendar tomorrow");
    }

    #[test]
    fn only_an_event_with_a_time_makes_someone_busy() {
        check(
            "am I free tomorrow afternoon",
            "Yes, you're free. There is nothing on the calendar tomorrow from 12 PM to 6 PM",
        );
        check("are we free on Sunday at 4", "No, on Sunday from 4 PM to 5 PM you have Ben swimming at 4:30 PM");
        check("am I free on Wednesday", "Nothing is at a set time on Wednesday, but you have Grandma visits");
    }
}
