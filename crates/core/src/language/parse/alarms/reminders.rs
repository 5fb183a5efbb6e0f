//! Setting a reminder. Its words are kept as they were said, and are never read as a command.

use super::{
    phrase::{place, room_of},
    times::{Hours, Times},
};
use crate::{
    home::{AreaId, words::Word},
    language::{
        Read, Situation,
        english::EN,
        parse::{
            clock, days,
            sentence::{opened, pause_before, quote},
        },
    },
    plan::{AlarmAction, Draft, Lean, Purpose, Rejection, Repeat, When},
};

const LONGEST_PERSON: usize = 3;

/// What stands before a reminder's words.
#[derive(Default)]
struct Head {
    times: Times,
    person: Option<String>,
    area: Option<AreaId>,
    /// It has "a reminder", after which "for 5" is a time.
    has_noun: bool,
    /// Its verb means a reminder only with a time and something to do: "tell me at 5 to…".
    is_loose: bool,
}

pub(super) fn set(text: &str, words: &[Word], situation: &Situation) -> Option<Read<Vec<AlarmAction>>> {
    let (mut head, rest) = (0..words.len()).find_map(|at| head(text, words, at, situation))?;
    let rest = without_closers(text, rest);
    let (rest, further) = further(text, rest, &head.times, situation);
    let link = EN.reminders.links.strip(rest);
    if link.is_none()
        && head.times.is_empty()
        && EN.reminders.questions.starts(rest)
        && !(EN.reminders.events.starts(rest) && EN.common.to.within(rest))
    {
        return None;
    }
    let is_a_statement = EN.reminders.statement_links.starts(rest);
    let said = take_times(text, link.unwrap_or(rest), &mut head, is_a_statement, situation)?;
    let is_about_waking = EN.reminders.make_sure.splits(words).any(|(_, deed)| EN.alarms.rising.starts(deed));
    if is_about_waking
        || head.is_loose
            && !(head.times.current.has_a_time()
                && (link.is_some() || EN.reminders.make_sure.within(words))
                && said.is_some())
    {
        return None;
    }
    let is_monthly = |when: &When| when.is_weekday && matches!(when.repeat, Some(Repeat::Monthly(_) | Repeat::Yearly));
    let is_unread = head.times.current.repeat.is_none() && !is_a_statement && EN.reminders.unread_repeats.within(rest);
    if is_monthly(&head.times.current) || is_unread {
        return Some(Err(Rejection::OutOfScope("I can repeat by the hour, the day, the week, the month or the year.")));
    }
    if matches!(head.times.current.repeat, Some(Repeat::Minutes(_))) && has_hours_of_the_day(rest) {
        return Some(Err(Rejection::OutOfScope("I can't keep a repeat to some hours of the day. Say each time.")));
    }
    let is_timed = head.times.current.has_a_time();
    if is_timed && link.is_none() && EN.reminders.unread_times.starts(rest) && EN.common.to.within(rest) {
        return Some(Err(Rejection::Because("I didn't follow when that is. Say the day and the time.")));
    }
    let set = |(when, said): (When, Option<String>)| {
        let when = When { last: when.last.filter(|_| when.repeat.is_some()), ..when };
        let purpose = Purpose::Remind { words: said, person: head.person.clone() };
        AlarmAction::Set(Draft { purpose, lean: lean(words, &when), when, area: head.area.clone() })
    };
    let first = head.times.each().into_iter().map(|when| (when, said.clone()));
    Some(Ok(first.chain(further).map(set).collect()))
}

/// "Until 8" or "between 9 and 5", at the end or before the reminder's words.
fn has_hours_of_the_day(words: &[Word]) -> bool {
    let starts = EN.calendar.from.splits(words).filter_map(|(_, start)| {
        let (first, end) = EN.calendar.range_links.splits(start).next()?;
        clock::time_of_day(first).map(|_| end)
    });
    let ends = starts.chain(EN.when.until.splits(words).map(|(_, end)| end));
    ends.filter_map(clock::time_of_day).any(|(_, rest)| rest.is_empty() || EN.reminders.next_links.starts(rest))
}

/// Parts "to call Mum and at 7 to run the bath", or "to eat at 6 and to leave at 7", into the first reminder's words,
/// and the times and words of the others.
fn further<'w>(
    text: &str,
    words: &'w [Word],
    times: &Times,
    situation: &Situation,
) -> (&'w [Word], Vec<(When, Option<String>)>) {
    let timed = |words: &[Word], times: &Times| {
        let mut head = Head { times: times.clone(), ..Head::default() };
        let said = take_times(text, EN.reminders.links.strip(words).unwrap_or(words), &mut head, false, situation)??;
        head.times.current.has_a_time().then_some((head.times, said))
    };
    let next = EN.common.and.splits(words).find_map(|(first, rest)| {
        // "And again at 8" is the same one.
        let is_again = EN.when.and_another.strip(&words[first.len()..]).is_some_and(|after| after.len() < rest.len());
        let (so_far, _) = timed(first, times).filter(|_| !is_again)?;
        let mut own = Times::default();
        let rest = own.take_all(rest, Hours::AfterAt, situation);
        let is_another = match own.current.has_a_time() {
            true => EN.reminders.next_links.starts(rest),
            false => !times.current.has_a_time() && !EN.reminders.other_requests.starts(opened(rest)),
        };
        timed(rest, &own).filter(|_| is_another)?;
        Some((first, so_far, own, rest))
    });
    let Some((first, mut so_far, own, rest)) = next else { return (words, Vec::new()) };
    let (second, others) = further(text, rest, &own, situation);
    let second = timed(second, &own).and_then(|(own, said)| {
        so_far.push(own.current);
        Some((so_far.each().pop()?, Some(said)))
    });
    (first, second.into_iter().chain(others).collect())
}

/// Fills in what a reminder lacks from other words: an answer, or what was said before "remind me".
pub(super) fn fill(text: &str, words: &[Word], draft: &Draft, situation: &Situation) -> Option<Draft> {
    let Purpose::Remind { person, .. } = &draft.purpose else { return None };
    let words = without_closers(text, EN.reminders.before_words.strip_all(opened(words)));
    let mut head = Head::default();
    head.times.current = draft.when.clone();
    let words = head.times.take_all(words, Hours::AfterAt, situation);
    let said = take_times(text, EN.reminders.links.strip(words).unwrap_or(words), &mut head, false, situation)?;
    let (purpose, when) = (Purpose::Remind { words: said, person: person.clone() }, head.times.only()?);
    Some(Draft { purpose, lean: lean(words, &when), when, area: draft.area.clone() })
}

/// "Every Tuesday at 7" is in the evening if it is for dinner.
fn lean(words: &[Word], when: &When) -> Lean {
    let is_for_another_day = when.repeat.is_some() || when.date.is_some();
    let is_late = EN.reminders.evening_things.within(words) && !EN.reminders.morning_things.within(words);
    if is_late && is_for_another_day { Lean::Evening } else { Lean::Daytime }
}

/// The head whose verb or noun is at `at`, and what follows it.
fn head<'w>(text: &str, words: &'w [Word], at: usize, situation: &Situation) -> Option<(Head, &'w [Word])> {
    let (before, from) = words.split_at(at);
    let (noun, loose) =
        (EN.reminders.one.strip(from), EN.reminders.loose_verbs.strip(from).or(EN.reminders.make_sure.strip(from)));
    let (own, other) = (EN.reminders.remind_me.strip(from), EN.reminders.remind.strip(from));
    let mut rest = own.or(noun).or(other).or(loose)?;
    let mut head = Head { has_noun: noun.is_some(), is_loose: own.or(noun).or(other).is_none(), ..Head::default() };
    let mut before = opened(head.times.take_all(opened(EN.common.and.strip_all(before)), Hours::AfterAt, situation));
    if head.has_noun {
        before = EN.reminders.before_noun.strip_all(EN.alarms.set.strip(before).unwrap_or(before));
        before = head.times.take_all(before, Hours::Bare, situation);
    }
    if !before.is_empty() {
        return None;
    }
    let hours = if head.has_noun { Hours::AfterFor } else { Hours::AfterAt };
    if own.or(noun).is_none() && other.is_some() {
        rest = take_person(text, rest, &mut head, situation)?;
    }
    loop {
        // The "to" of "to 5" would be the link's.
        let timed = (!EN.reminders.links.starts(rest) || !EN.common.to.starts(rest))
            .then(|| head.times.take(rest, hours, situation));
        let person = EN
            .when
            .for_
            .strip(rest)
            .filter(|name| head.has_noun && name.first().is_some_and(|name| is_person(name, situation)));
        rest = match (timed.flatten().or(EN.reminders.idle.strip(rest)), place_at(rest, situation), person) {
            (Some(after), ..) => after,
            (None, Some((area, after)), _) => {
                head.area = Some(area);
                after
            }
            (None, None, Some(name)) => take_person(text, name, &mut head, situation)?,
            (None, None, None) => return Some((head, rest)),
        };
    }
}

fn place_at<'w>(words: &'w [Word], situation: &Situation) -> Option<(AreaId, &'w [Word])> {
    place(EN.common.articles.strip_all(EN.common.in_.strip(words)?), situation)
}

fn is_person(name: &Word, situation: &Situation) -> bool {
    let is_known = situation.home.named_with(&name.stem()).any(|entity| entity.domain() == "person");
    (is_known || room_of(name, situation).is_some()) && !days::is_possessive(name)
}

fn take_person<'w>(text: &str, words: &'w [Word], head: &mut Head, situation: &Situation) -> Option<&'w [Word]> {
    let ends = |rest: &[Word]| {
        rest.is_empty()
            || EN.reminders.links.starts(rest)
            || (EN.aside.subjects.starts(rest) && rest.len() < words.len())
            || place_at(rest, situation).is_some()
            || Times::default().take(rest, Hours::AfterAt, situation).is_some()
    };
    // "Remind at 5 to…"
    let length = (0..=words.len().min(LONGEST_PERSON)).find(|&length| ends(&words[length..]))?;
    let (name, rest) = words.split_at(length);
    head.person = (length > 0).then(|| quote(text, name));
    head.area = match EN.common.articles.strip_all(name) {
        [name] => room_of(name, situation),
        _ => None,
    };
    Some(rest)
}

/// "Buy honey" keeps its last word, and "buy milk, honey" does not.
fn without_closers<'w>(text: &str, mut words: &'w [Word]) -> &'w [Word] {
    loop {
        let set_off = |rest: &&[Word]| rest.is_empty() || pause_before(text, words, rest.len());
        let any = EN.politeness.closers.strip_end(words).or(EN.politeness.endearments.strip_end(words));
        match EN.reminders.closers.strip_end(words).or(any.filter(set_off)) {
            Some(rest) => words = rest,
            None => return words,
        }
    }
}

/// Moves the times in `words` to the head, and gives the words that are left. The outer `None` is for a sentence
/// that goes on to something else.
fn take_times(
    text: &str,
    words: &[Word],
    head: &mut Head,
    is_a_statement: bool,
    situation: &Situation,
) -> Option<Option<String>> {
    let goes_on = |(_, rest): (&[Word], &[Word])| EN.reminders.other_requests.starts(opened(rest));
    if EN.sentence.joins.splits(words).any(goes_on) {
        return None;
    }
    let was_timed = head.times.current.has_a_time();
    // In "book a table for Friday" and "cancel my Friday class", the day is the table's and the class's.
    let may_begin = |at: &usize| {
        let is_bound = at.checked_sub(1).is_some_and(|before| EN.reminders.binding.has(&words[before].text));
        !is_bound && !days::is_possessive(&words[*at]) && !EN.reminders.no_first_time.starts(&words[*at..])
    };
    let places = || (0..words.len()).filter(may_begin);
    let at_the_end = |hours| {
        places().find_map(|at| {
            let mut times = head.times.clone();
            let rest = times.take_all(&words[at..], hours, situation);
            let is_all = rest.len() < words.len() - at && without_reason(text, words, rest).is_empty();
            let adds = !was_timed
                || (!is_a_statement && times.current != head.times.current)
                || times.current.repeat != head.times.current.repeat;
            (is_all && adds).then_some((times, &words[..at], &words[..0]))
        })
    };
    let in_the_middle = || {
        places().filter(|_| !was_timed).find_map(|at| {
            let mut times = head.times.clone();
            let rest = times.take_all(&words[at..], Hours::AfterAt, situation);
            times.current.has_a_time().then_some((times, &words[..at], rest))
        })
    };
    let is_timed = |(times, ..): &(Times, _, _)| times.current.has_a_time();
    let after_for = || {
        at_the_end(Hours::AfterFor).filter(|(times, ..)| head.has_noun && !was_timed && times.current.time.is_some())
    };
    let last = at_the_end(Hours::AfterAt);
    let found = last.clone().filter(is_timed).or_else(after_for).or_else(in_the_middle).or(last);
    let (times, mut before, after) = found.unwrap_or((head.times.clone(), words, &[]));
    head.times = times;
    if let Some((deed, _)) = EN.reminders.events.splits(before).next().filter(|_| !head.times.current.has_a_time()) {
        head.times.current.is_an_event = true;
        before = if deed.is_empty() { EN.common.to.splits(before).last().map_or(deed, |(_, deed)| deed) } else { deed };
    }
    let parts = [without_closers(text, before), after]
        .into_iter()
        .filter(|part| !part.is_empty() && !EN.reminders.no_words.is(part));
    let said = parts.map(|part| quote(text, part)).collect::<Vec<_>>().join(" ");
    let words = said.split(|c: char| c.is_control() || c.is_whitespace()).filter(|word| !word.is_empty());
    Some(Some(Vec::from_iter(words).join(" ")).filter(|said| !said.is_empty()))
}

/// Nothing, if `rest` only says why: "…at 7, because it's bin day".
fn without_reason<'w>(text: &str, words: &[Word], rest: &'w [Word]) -> &'w [Word] {
    let is_a_remark = pause_before(text, words, words.len() - rest.len()) && EN.aside.subjects.starts(rest);
    if is_a_remark || EN.reminders.reasons.starts(rest) { &[] } else { rest }
}
