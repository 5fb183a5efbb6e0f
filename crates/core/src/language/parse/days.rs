//! A day of the calendar, as people say it. What is said without a year or a month is the next such day.

use jiff::{
    Span, ToSpan, ZonedDateTime,
    civil::{Date, Weekday},
};

use crate::{home::words::Word, language::english::EN};

/// The day with which `words` start, and what follows it. A weekday that is today's means today.
pub(crate) fn date<'w>(words: &'w [Word], now: &ZonedDateTime) -> Option<(Date, &'w [Word])> {
    let (words, today) = (EN.common.on.strip(words).unwrap_or(words), now.date());
    counted(words, today)
        .or_else(|| beside_a_day(words, today))
        .or_else(|| in_a_month(after_weekday(words), today))
        .or_else(|| named(words, today))
}

/// The first day and the last of "Friday to Monday", and what follows. A month that is said once is that of both.
pub(crate) fn range<'w>(words: &'w [Word], now: &ZonedDateTime) -> Option<(Date, Date, &'w [Word])> {
    let link = |words| EN.calendar.range_links.strip(words);
    let has_a_month =
        |words: &[Word], rest: &[Word]| (0..words.len() - rest.len()).any(|at| month(&words[at..]).is_some());
    let month_last = || {
        let said = EN.common.the.strip_all(after_weekday(EN.common.on.strip_all(words)));
        let (day, rest) = ordinal(said).or_else(|| cardinal(said))?;
        let end = after_weekday(link(rest)?);
        let (last, rest) = in_a_month(end, now.date()).filter(|(_, rest)| has_a_month(end, rest))?;
        let month = if day <= last.day() { last } else { last.checked_sub(1.month()).ok()? };
        Some((Date::new(month.year(), month.month(), day).ok()?, last, rest))
    };
    let ends_there = |(.., rest): &(Date, Date, &[Word])| ordinal(rest).or_else(|| cardinal(rest)).is_none();
    month_last().filter(ends_there).or_else(|| {
        let (first, rest) = date(words, now)?;
        let end = link(rest)?;
        // In "March 3 until 5", the five is an hour.
        let bare = || {
            let (day, after) =
                cardinal(end).filter(|(day, _)| *day > first.day().max(12) && has_a_month(words, rest))?;
            let is_a_range = !EN.common.and.starts(rest) && after.first().is_none_or(|word| word.number().is_none());
            Some((Date::new(first.year(), first.month(), day).ok().filter(|_| is_a_range)?, after))
        };
        let (last, rest) = in_a_month(after_weekday(end), first).or_else(|| date(end, now)).or_else(bare)?;
        // The Monday of "Friday to Monday" is the one after that Friday.
        Some((first, if last < first { last.saturating_add(1.week()) } else { last }, rest))
    })
}

fn after_weekday(words: &[Word]) -> &[Word] {
    weekday(words).map_or(words, |(_, rest)| rest)
}

/// "The day before the 10th" and "two weeks after Friday".
fn beside_a_day(words: &[Word], today: Date) -> Option<(Date, &[Word])> {
    let (length, rest) = EN.days.the_day.strip(words).map(|rest| (1.day(), rest)).or_else(|| length(words))?;
    let (length, day) =
        EN.days.before.strip(rest).map(|day| (-length, day)).or_else(|| Some((length, EN.days.after.strip(rest)?)))?;
    let (day, rest) = in_a_month(after_weekday(day), today).or_else(|| named(day, today))?;
    Some((day.checked_add(length).ok()?, rest))
}

/// "Friday", or "Friday's", and what follows it.
pub(crate) fn weekday(words: &[Word]) -> Option<(Weekday, &[Word])> {
    let (word, rest) = words.split_first()?;
    let name = word.text.strip_suffix('s').filter(|_| is_possessive(word)).unwrap_or(&word.text);
    Some((weekday_named(name)?, rest))
}

pub(crate) fn weekday_named(name: &str) -> Option<Weekday> {
    Weekday::from_monday_zero_offset(EN.time.weekdays.iter().position(|day| day == name)? as i8).ok()
}

/// A word's text has lost its apostrophe, and its span has not.
pub(crate) fn is_possessive(word: &Word) -> bool {
    word.text.ends_with('s') && word.span.len() > word.text.len()
}

/// "Tomorrow", "next Friday" and "Friday next week".
fn named(words: &[Word], today: Date) -> Option<(Date, &[Word])> {
    let ahead = |days: i8, rest| Some((today.checked_add(days.days()).ok()?, rest));
    let near = [(&EN.days.after_tomorrow, 2), (&EN.time.tomorrow, 1), (&EN.days.today, 0)];
    if let Some((days, rest)) = near.into_iter().find_map(|(names, days)| Some((days, names.strip(words)?))) {
        return ahead(days, rest);
    }
    let in_next_week = |day: Weekday| 7 - today.weekday().to_monday_zero_offset() + day.to_monday_zero_offset();
    if let Some((day, rest)) = EN.days.next_week.strip(words).map(|rest| EN.common.on.strip_all(rest)).and_then(weekday)
    {
        return ahead(in_next_week(day), rest);
    }
    let next = EN.days.next.strip(words);
    let (day, rest) = weekday(next.or(EN.days.this.strip(words)).unwrap_or(words))?;
    match (EN.days.next_week.strip(rest), today.weekday().until(day)) {
        (Some(rest), _) => ahead(in_next_week(day), rest),
        // Nobody calls today or tomorrow "next Friday".
        (None, days @ 0..=1) if next.is_some() => ahead(days + 7, rest),
        (None, days) => ahead(days, rest),
    }
}

/// "In 3 days", "two weeks from today" and "a week on Friday".
fn counted(words: &[Word], today: Date) -> Option<(Date, &[Word])> {
    let within = EN.common.in_.strip(words);
    let (length, rest) = length(within.unwrap_or(words))?;
    let (from, rest) = match named(EN.days.counted_from.strip_all(rest), today) {
        Some(from) => from,
        None if within.is_some() => (today, EN.time.after_delay.strip_all(rest)),
        None => (today, EN.time.hence.strip(rest)?),
    };
    Some((from.checked_add(length).ok()?, rest))
}

/// "3 days", "a fortnight" and "a couple of months".
pub(crate) fn length(words: &[Word]) -> Option<(Span, &[Word])> {
    let (first, rest) = words.split_first()?;
    let (count, rest) = match EN.days.couple.strip(words) {
        Some(rest) => (2, rest),
        None if EN.days.one.has(&first.text) => (1, rest),
        None => (first.text.parse::<i16>().ok().filter(|count| (1..1000).contains(count))?, rest),
    };
    let units = [
        (&EN.days.day, count.days()),
        (&EN.days.week, count.weeks()),
        (&EN.days.fortnight, (2 * count).weeks()),
        (&EN.days.month, count.months()),
    ];
    units.into_iter().find_map(|(names, length)| Some((length, names.strip(rest)?)))
}

/// "The 14th", "the 14th of March" and "March 14, 2027".
fn in_a_month(words: &[Word], today: Date) -> Option<(Date, &[Word])> {
    let has_article = EN.common.the.starts(words);
    let (month, day, rest) = match month(words) {
        Some((month, rest)) => {
            let rest = EN.common.the.strip_all(rest);
            let (day, rest) = ordinal(rest).or_else(|| cardinal(rest))?;
            (Some(month), day, rest)
        }
        None => {
            let words = EN.common.the.strip_all(words);
            let (day, rest) = ordinal(words).or_else(|| cardinal(words))?;
            match month(EN.common.of.strip_all(rest)) {
                Some((month, rest)) => (Some(month), day, rest),
                None => (None, ordinal(words).filter(|_| has_article)?.0, rest),
            }
        }
    };
    let year = rest.first().and_then(|word| word.text.parse().ok()).filter(|year| (2000..2200).contains(year));
    if let Some((year, month)) = year.zip(month) {
        return Some((Date::new(year, month, day).ok()?, &rest[1..]));
    }
    // The 29th of February may be eight years away.
    let months = today.first_of_month().series(1.month()).take(8 * 12 + 1);
    let mut dates = months
        .filter(|first| month.is_none_or(|month| first.month() == month))
        .filter_map(|first| Date::new(first.year(), first.month(), day).ok());
    Some((dates.find(|&date| date >= today)?, rest))
}

pub(crate) fn month(words: &[Word]) -> Option<(i8, &[Word])> {
    let (word, rest) = words.split_first()?;
    Some((EN.days.months.iter().position(|month| month == word.text)? as i8 + 1, rest))
}

fn cardinal(words: &[Word]) -> Option<(i8, &[Word])> {
    let (word, rest) = words.split_first()?;
    Some((word.text.parse().ok().filter(|day| (1..=31).contains(day))?, rest))
}

/// "14th", "fourteenth" and "twenty first".
pub(crate) fn ordinal(words: &[Word]) -> Option<(i8, &[Word])> {
    fn spelt(words: &[Word]) -> Option<(i8, &[Word])> {
        let (word, rest) = words.split_first()?;
        let at = EN.days.ordinals.iter().position(|own| own == word.text).map(|at| at as i8 + 1);
        Some((at.or(EN.days.thirtieth.has(&word.text).then_some(30))?, rest))
    }
    let Some((number, rest)) = cardinal(words) else { return spelt(words) };
    match spelt(rest) {
        Some((units @ 1..=9, rest)) if matches!(number, 20 | 30) => Some((number + units, rest)),
        _ => Some((number, EN.days.ordinal_endings.strip(rest)?)),
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::home::words::split;

    #[test]
    fn a_day_is_the_next_one_that_fits() {
        let friday: ZonedDateTime = "2026-03-06T18:10:00+00:00[UTC]".parse().unwrap();
        let check = |texts: &str, expected: &str| {
            for text in texts.split('|') {
                let read = date(&split(text), &friday).filter(|(_, rest)| rest.is_empty()).map(|(day, _)| day);
                assert_eq!(read.map(|day| day.to_string()).unwrap_or_default(), expected, "{text}");
            }
        };
        check("today|Friday|this Friday|the 6th|March 6", "2026-03-06");
        check("the day after tomorrow|on Sunday|in 2 days|in a couple of days|two days from now", "2026-03-08");
        check("next Friday|in a week|a week today|Friday next week|Friday the 13th|13 March", "2026-03-13");
        check("a week on Saturday|next Saturday|March the fourteenth|the 14th of March 2026", "2026-03-14");
        check("the twenty-first|on the 21st|the day before the 22nd|a week after March 14", "2026-03-21");
        check("the 3rd|April third|in 4 weeks", "2026-04-03");
        check("February 29th", "2028-02-29");
        check("the 31st of April|the 40th|14|third|Fridays|a week", "");
    }
}
