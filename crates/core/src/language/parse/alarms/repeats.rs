//! How often: "every day", "on Mondays and Fridays", "Monday to Friday", "every other week", "on school nights".

use jiff::civil::Weekday;

use crate::{
    home::words::Word,
    language::{
        english::EN,
        parse::{days, time},
    },
    plan::{DayPart, Repeat, When},
};

/// From Sunday to Thursday.
const SCHOOL_NIGHTS: u8 = 0b100_1111;

/// Some days of the week.
#[derive(Clone, Copy, Default)]
struct Weekdays {
    days: u8,
    /// They are more than one day's name, and so repeat with no "every".
    are_several: bool,
    part: Option<DayPart>,
}

/// The repeat with which `words` start, and what follows it.
pub(super) fn read(words: &[Word]) -> Option<(When, &[Word])> {
    let every = |repeat, part, rest| Some((When { repeat: Some(repeat), part, ..When::default() }, rest));
    if let Some((repeat, rest)) = weekday_of_the_month(words) {
        return every(repeat, None, rest);
    }
    let adverbs = [
        (&EN.repeats.daily, Repeat::Days(1), None),
        (&EN.repeats.mornings, Repeat::Days(1), Some(DayPart::Morning)),
        (&EN.repeats.evenings, Repeat::Days(1), Some(DayPart::Later)),
        (&EN.repeats.nightly, Repeat::Days(1), Some(DayPart::Night)),
        (&EN.repeats.hourly, Repeat::Minutes(60), None),
        (&EN.repeats.weekly, Repeat::Weeks { days: 0, every: 1 }, None),
        (&EN.repeats.fortnightly, Repeat::Weeks { days: 0, every: 2 }, None),
        (&EN.repeats.month_ends, Repeat::Monthly(31), None),
        (&EN.repeats.monthly, Repeat::Monthly(0), None),
        (&EN.repeats.yearly, Repeat::Yearly, None),
    ];
    if let Some((repeat, part, rest)) =
        adverbs.into_iter().find_map(|(names, repeat, part)| Some((repeat, part, names.strip(words)?)))
    {
        return every(repeat, part, rest);
    }
    let Some(said) = EN.repeats.every.strip(words) else {
        let (days, rest) = weekdays(words).filter(|(days, _)| days.are_several)?;
        return every(Repeat::weekly(days.days), days.part, rest);
    };
    let number = said.first().and_then(|word| word.text.parse().ok()).filter(|count| (1..=99).contains(count));
    let (count, unit) = match (EN.repeats.other.strip(said), number) {
        (Some(unit), _) => (2, unit),
        (None, Some(count)) => (count, &said[1..]),
        (None, None) => (1, said),
    };
    if let Some((Weekdays { days, part, .. }, rest)) = weekdays(unit) {
        return every(if count == 1 { Repeat::weekly(days) } else { Repeat::Weeks { days, every: count } }, part, rest);
    }
    let units = [
        (&EN.days.day, Repeat::Days(count), None),
        (&EN.when.morning, Repeat::Days(count), Some(DayPart::Morning)),
        (&EN.when.evening, Repeat::Days(count), Some(DayPart::Later)),
        (&EN.when.night, Repeat::Days(count), Some(DayPart::Night)),
        (&EN.days.week, Repeat::Weeks { days: 0, every: count }, None),
        (&EN.days.fortnight, Repeat::Weeks { days: 0, every: 2 * count }, None),
    ];
    if let Some((repeat, part, rest)) =
        units.into_iter().find_map(|(names, repeat, part)| Some((repeat, part, names.strip(unit)?)))
    {
        return every(repeat, part, rest);
    }
    let one =
        |names: &crate::language::english::Phrases, minutes| Some((u64::from(count) * minutes, names.strip(unit)?));
    let length = time::duration(said).map(|(length, rest)| (length.as_secs() / 60, rest));
    let (minutes, rest) = length.or_else(|| one(&EN.days.hour, 60)).or_else(|| one(&EN.days.minute, 1))?;
    every(Repeat::Minutes(minutes.try_into().ok()?), None, rest)
}

/// "On the first Monday of every month" and "every last Friday of the month".
fn weekday_of_the_month(words: &[Word]) -> Option<(Repeat, &[Word])> {
    let said = EN.common.the.strip_all(EN.repeats.between_days.strip_all(words));
    let nth = days::ordinal(said).filter(|(nth, _)| *nth <= 4);
    let (nth, rest) = nth.or_else(|| Some((-1, EN.days.last.strip(said)?)))?;
    let (day, rest) = days::weekday(rest)?;
    Some((Repeat::MonthlyOn { nth, day: Repeat::bit(day) }, EN.days.of_the_month.strip(rest)?))
}

/// What follows "except" or "not". "But Sunday" leaves that day out, and "but only on Sunday" does not.
pub(super) fn after_except(words: &[Word]) -> Option<&[Word]> {
    let rest = EN.when.except.strip(words)?;
    (!(EN.common.but.is(&words[..words.len() - rest.len()]) && EN.repeats.before_days.starts(rest))).then_some(rest)
}

/// The days after an "except", where "the weekend" is every one.
pub(super) fn spared(words: &[Word]) -> Option<(u8, &[Word])> {
    let weekend = || Some((Repeat::WEEKEND, EN.repeats.the_weekend.strip(words)?));
    weekdays(words).map(|(own, rest)| (own.days, rest)).or_else(weekend)
}

/// The list of days with which `words` start, and what follows it.
fn weekdays(words: &[Word]) -> Option<(Weekdays, &[Word])> {
    let (mut all, mut rest) = item(EN.repeats.before_days.strip_all(words))?;
    while let Some((more, after)) = item(EN.repeats.between_days.strip_all(rest)) {
        (all, rest) = (Weekdays { days: all.days | more.days, are_several: true, part: all.part.or(more.part) }, after);
    }
    Some((all, rest))
}

fn item(words: &[Word]) -> Option<(Weekdays, &[Word])> {
    let groups = [
        (&EN.repeats.weekdays, Repeat::WEEKDAYS, None),
        (&EN.repeats.weekends, Repeat::WEEKEND, None),
        (&EN.repeats.weeknights, Repeat::WEEKDAYS, Some(DayPart::Night)),
        (&EN.repeats.school_nights, SCHOOL_NIGHTS, Some(DayPart::Night)),
    ];
    if let Some((days, part, rest)) =
        groups.into_iter().find_map(|(names, days, part)| Some((days, part, names.strip(words)?)))
    {
        return Some((Weekdays { days, are_several: true, part }, rest));
    }
    let (first, is_plural, rest) = day(words)?;
    let Some((last, _, rest)) = EN.repeats.through.strip(rest).and_then(day) else {
        // "Monday mornings"
        let are_several = is_plural
            || [&EN.repeats.mornings, &EN.repeats.evenings, &EN.repeats.nightly].iter().any(|parts| parts.starts(rest));
        return Some((Weekdays { days: Repeat::bit(first), are_several, part: None }, rest));
    };
    let days = first.cycle_forward().take(first.until(last) as usize + 1).map(Repeat::bit).sum();
    Some((Weekdays { days, are_several: true, part: None }, rest))
}

/// With whether it is in the plural.
fn day(words: &[Word]) -> Option<(Weekday, bool, &[Word])> {
    let plural = || Some((days::weekday_named(words.first()?.text.strip_suffix('s')?)?, true, &words[1..]));
    days::weekday(words).map(|(day, rest)| (day, false, rest)).or_else(plural)
}
