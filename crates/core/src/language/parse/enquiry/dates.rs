//! Days until a date or a feast, the day that one falls on, and the time in another place.
//! An event in the home's calendar is not read here.

use jiff::{
    ToSpan, ZonedDateTime,
    civil::{Date, Weekday},
    tz::TimeZone,
};
use serde::Deserialize;

use super::{Said, WORDS, longest, named};
use crate::{
    home::words::Word,
    language::{
        english::{EN, Phrases},
        parse::{days, sentence::join, time},
    },
    reckon::{AboutDay, Reckoning},
};

const REGIONS: [&str; 8] = ["Europe", "America", "Asia", "Australia", "Africa", "Pacific", "Atlantic", "Indian"];

/// `en.toml` says what each field is.
#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct Feast {
    name: String,
    said: Phrases,
    on: Rule,
    #[serde(default)]
    only: Vec<String>,
}

#[derive(Deserialize)]
#[serde(untagged)]
enum Rule {
    Fixed(i8, i8),
    Nth(i8, i8, i8),
    AfterEaster(i64),
}

impl Rule {
    fn date(&self, year: i16) -> Option<Date> {
        match *self {
            Self::Fixed(month, day) => Date::new(year, month, day).ok(),
            Self::Nth(month, nth, weekday) => Date::new(year, month, 1)
                .ok()?
                .nth_weekday_of_month(nth, Weekday::from_monday_one_offset(weekday).ok()?)
                .ok(),
            Self::AfterEaster(days) => easter(year)?.checked_add(days.days()).ok(),
        }
    }
}

/// Western Easter, by the computus of Meeus, Jones and Butcher.
fn easter(year: i16) -> Option<Date> {
    let (golden, century, rest) = (i64::from(year % 19), i64::from(year / 100), i64::from(year % 100));
    let lunar = (century - (century + 8) / 25 + 1) / 3;
    let to_full_moon = (19 * golden + century - century / 4 - lunar + 15) % 30;
    let to_sunday = (32 + 2 * (century % 4) + 2 * (rest / 4) - to_full_moon - rest % 4) % 7;
    let late = (golden + 11 * to_full_moon + 22 * to_sunday) / 451;
    Date::new(year, 3, 22).ok()?.checked_add((to_full_moon + to_sunday - 7 * late).days()).ok()
}

pub(super) fn read(said: Said) -> Option<Reckoning> {
    let lists = &EN.dates;
    let words = lists.endings.strip_all_from_end(lists.starts.strip_all(said.words));
    let asks = [
        (&lists.days_until, AboutDay::DaysUntil),
        (&lists.weeks_until, AboutDay::WeeksUntil),
        (&lists.which_day, AboutDay::Date),
    ];
    let earlier = match said.reckoning().filter(|_| said.follows) {
        Some(Reckoning::Day { asked, .. }) => Some((*asked, words)),
        Some(Reckoning::TimeIn { .. }) => {
            return time_in(lists.links.strip_all(words), said).or_else(|| elsewhere(words, said));
        }
        _ => None,
    };
    // "Tomorrow's date"
    let last = || lists.which_day.strip_end(words).map(|day| (AboutDay::Date, day));
    let about_a_day = longest(words, asks).or_else(last).or(earlier).and_then(|(asked, rest)| {
        let day = lists.links.strip_all(rest);
        if asked == AboutDay::DaysInMonth
            || (asked == AboutDay::DaysUntil && month(day, said).is_some() && !lists.until.within(rest))
        {
            return month(day, said).map(|first| Reckoning::day(first, None, AboutDay::DaysInMonth));
        }
        let today = said.situation.now.date();
        // The words before it may be part of it: "in 10 days".
        let plain = || {
            (0..=rest.len() - day.len())
                .find_map(|at| date(&rest[at..], said))
                .or_else(|| month(day, said).filter(|first| *first > today))
        };
        match feast(day, said) {
            Some((date, name)) => Some(Reckoning::day(date, Some(name), asked)),
            None if lists.only_of_feasts.starts(words) => None,
            None => plain()
                .filter(|date| *date != today || asked != AboutDay::Date || !EN.topics.today.within(rest))
                .map(|date| Reckoning::day(date, None, asked)),
        }
    });
    about_a_day.or_else(|| elsewhere(words, said))
}

fn date(words: &[Word], said: Said) -> Option<Date> {
    let (now, lists) = (said.situation.now, &EN.dates);
    let ago = || {
        let (length, _) = time::duration(lists.ago.strip_end(words)?).filter(|(_, rest)| rest.is_empty())?;
        Some(-((length.as_secs() / 86_400) as i64))
    };
    let ahead = match () {
        () if lists.yesterday.is(words) => Some(-1),
        () if EN.time.tomorrow.is(words) => Some(1),
        () if lists.weekend.is(words) => Some(now.weekday().until(Weekday::Saturday).into()),
        () => ago(),
    };
    let next_from =
        |now: &ZonedDateTime| days::date(words, now).filter(|(_, rest)| rest.is_empty()).map(|(date, _)| date);
    let latest = || {
        let starts = [1.week(), 1.month(), 1.year()].into_iter().filter_map(|back| now.checked_sub(back).ok());
        starts.filter_map(|start| next_from(&start.tomorrow().ok()?)).find(|date| *date <= now.date())
    };
    let named = || is_past(said).then(latest).flatten().or_else(|| next_from(now));
    ahead.and_then(|ahead| now.date().checked_add(jiff::Span::new().try_days(ahead).ok()?).ok()).or_else(named)
}

/// The next first day of the month that these words name, unless it is this month.
fn month(words: &[Word], said: Said) -> Option<Date> {
    let first = said.situation.now.date().first_of_month();
    let mut months = (0..12).filter_map(|ahead| first.checked_add(ahead.months()).ok());
    let name = join(words);
    months.find(|month| EN.dates.this_month.is(words) || month.strftime("%B").to_string().eq_ignore_ascii_case(&name))
}

fn feast(words: &[Word], said: Said) -> Option<(Date, String)> {
    let (today, country) = (said.situation.now.date(), said.situation.home.locale.country());
    let is_kept_here = |feast: &&Feast| feast.only.is_empty() || feast.only.iter().any(|own| own == country);
    let (feast, rest) = longest(words, WORDS.feasts.iter().filter(is_kept_here).map(|feast| (&feast.said, feast)))?;
    let year = match EN.dates.links.strip_all(rest) {
        [] => None,
        [year] => Some(year.text.parse().ok().filter(|year| (1900..2200).contains(year))?),
        rest if EN.dates.this_year.is(rest) => Some(today.year()),
        rest if EN.dates.next_year.is(rest) => Some(today.year() + 1),
        _ => return None,
    };
    let mut near = (-1..2).filter_map(|ahead| feast.on.date(today.year() + ahead));
    let nearest = if is_past(said) { near.rfind(|date| *date <= today) } else { near.find(|date| *date >= today) };
    Some((year.map_or(nearest, |year| feast.on.date(year))?, feast.name.clone()))
}

fn is_past(said: Said) -> bool {
    EN.dates.past.within(said.words) && !EN.dates.to_come.within(said.words)
}

/// "What time is it in Tokyo?"
fn elsewhere(words: &[Word], said: Said) -> Option<Reckoning> {
    let place = EN.dates.the_time.strip(words).or_else(|| EN.common.time.strip_end(words))?;
    let place = EN.dates.links.strip_all(place);
    // Either half of "Orlando, Florida" will do, and the town is the surer.
    let halves = (1..place.len()).rev().map(|at| &place[..at]).chain((1..place.len()).map(|at| &place[at..]));
    let is_two_names = place.len() <= 4 && !EN.dates.links.within(place);
    time_in(place, said).or_else(|| halves.filter(|_| is_two_names).find_map(|half| time_in(half, said)))
}

fn time_in(words: &[Word], said: Said) -> Option<Reckoning> {
    let name = join(words);
    let listed = named(words, &WORDS.zones).filter(|(_, rest)| rest.is_empty()).map(|(zone, _)| zone.to_owned());
    let mut own = REGIONS.iter().map(|region| format!("{region}/{}", name.replace(' ', "_")));
    let is_a_room = said.situation.home.names.place(&name).is_some();
    let zone = listed.or_else(|| own.find(|zone| TimeZone::get(zone).is_ok())).filter(|_| !is_a_room)?;
    let capitalised = |word: &Word| match word.text.len() {
        ..=2 => word.text.to_uppercase(),
        _ => word.text[..1].to_uppercase() + &word.text[1..],
    };
    Some(Reckoning::TimeIn { zone, place: words.iter().map(capitalised).collect::<Vec<_>>().join(" ") })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn easter_falls_as_the_churches_have_it() {
        for date in ["2000-04-23", "2024-03-31", "2025-04-20", "2027-03-28", "2038-04-25", "2049-04-18"] {
            let date: Date = date.parse().unwrap();
            assert_eq!(easter(date.year()), Some(date));
        }
    }

    #[test]
    fn every_zone_and_feast_exists() {
        WORDS.zones.keys().for_each(|zone| assert!(TimeZone::get(zone).is_ok(), "{zone}"));
        WORDS.feasts.iter().for_each(|feast| assert!(feast.on.date(2030).is_some(), "{}", feast.name));
    }
}
