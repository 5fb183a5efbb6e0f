//! The shape of a whole sentence: is it about the conversation, a question, a condition or a command.
//! Once a sentence has turned into a question, nothing after that point can change the home.

use super::{
    afterthought, alarms, announce, applications,
    command::Command,
    control, ellipsis, limits, media, own_volume, search,
    statement::{ask, statements},
    time,
};
use crate::{
    home::words::Word,
    language::{
        Control, Focus, Meaning, Read, Situation,
        english::{EN, Phrases, TABLES},
    },
    plan::{Action, Ending, Plan, Rejection, Step},
};

/// Without the politeness at either end.
pub(crate) fn trim(words: &[Word]) -> &[Word] {
    let mut words = opened(words);
    while let Some(rest) = EN.politeness.closers.strip_end(words).or_else(|| EN.politeness.endearments.strip_end(words))
    {
        words = rest;
    }
    words
}

/// Without the politeness at the start.
pub(crate) fn opened(mut words: &[Word]) -> &[Word] {
    let lists = [&EN.politeness.openers, &EN.politeness.interjections];
    while let Some(rest) = lists.iter().filter_map(|list| list.strip(words)).min_by_key(|rest| rest.len()) {
        words = rest;
    }
    words
}

/// As `trim`, but "play Rocket Man" and "play Thank You" keep their last words.
fn trim_in<'w>(text: &str, all: &'w [Word]) -> &'w [Word] {
    let (words, trimmed) = (opened(all), trim(all));
    let ends_a_title = EN.media.play.starts(words) && !pause_before(text, words, trimmed.len());
    let after = &words[trimmed.len()..];
    let named = after.iter().take_while(|word| super::media_place::is_capitalised(text, word)).count();
    let tail = EN.politeness.endearments.strip(after).or(Some(&after[named..])).filter(|_| ends_a_title);
    tail.map_or(trimmed, |rest| &words[..words.len() - rest.len()])
}

/// Whether a comma or the like stands before the word at `at`.
pub(crate) fn pause_before(text: &str, words: &[Word], at: usize) -> bool {
    let pair = words.get(at.wrapping_sub(1)).zip(words.get(at)).filter(|(before, _)| !before.span.is_empty());
    let gap = pair.and_then(|(before, word)| text.get(before.span.end..word.span.start));
    gap.is_some_and(|gap| {
        gap.contains([',', '.', ';', ':', '!', '?', '…', '—', '–', '(', ')'])
            || gap.contains(" -")
            || gap.contains("--")
    })
}

pub(crate) fn join(words: &[Word]) -> String {
    words.iter().map(|word| word.text.as_str()).collect::<Vec<_>>().join(" ")
}

/// These words as they stand in the text.
pub(crate) fn quote(text: &str, words: &[Word]) -> String {
    let ends = words.first().zip(words.last()).filter(|(first, last)| !first.span.is_empty() && !last.span.is_empty());
    ends.and_then(|(first, last)| text.get(first.span.start..last.span.end)).map_or_else(|| join(words), Into::into)
}

pub(crate) fn read(text: &str, all: &[Word], situation: &Situation) -> Read<Meaning> {
    // The assistant holds the last reply, and answers before the rules if there is one.
    if ellipsis::is_repeat(all, situation.focus) {
        return Ok(Meaning::Say(Ending::Answered, "I have nothing to repeat.".into()));
    }
    let words = trim(all);
    if let Some(meaning) = ellipsis::asked_again(text, words, situation) {
        return Ok(meaning);
    }
    let meaning = match ellipsis::the_other(words, situation).transpose()? {
        Some((named, chosen)) => read_alone(text, &named, &Situation { chosen: &chosen, ..*situation }),
        None => read_alone(text, all, situation),
    };
    match meaning {
        Ok(Meaning::Do { plan, focus, reply }) if search::only_reads(&plan) => {
            let query =
                if let [Step { action: Action::Query(query), .. }] = &plan.steps[..] { Some(query) } else { None };
            let focus = Some(Focus::asking(focus, words, query, situation));
            Ok(Meaning::Do { plan, focus, reply })
        }
        Err(rejection) if rejection.is_doubt() => {
            let greeting = TABLES.greetings.iter().find(|(phrases, _)| phrases.is(words));
            let greeting = greeting.map(|(_, reply)| Meaning::Say(Ending::Answered, reply.clone()));
            greeting.or_else(|| ellipsis::with_another_subject(text, words, situation)).ok_or(rejection)
        }
        meaning => meaning,
    }
}

fn read_alone(text: &str, all: &[Word], situation: &Situation) -> Read<Meaning> {
    let words = trim_in(text, all);
    // A message may hold any words, so no other reader may see them.
    if let Some(message) = announce::whole(text, all, words, situation).filter(|_| !time::repeats(words)) {
        return match limits::is_taken_back(text, all, words, true) {
            true => Ok(Meaning::Control(Control::No)),
            false => message.map(|Command { steps, focus }| Meaning::Do { plan: Plan { steps }, focus, reply: None }),
        };
    }
    let reordered = afterthought::marker_first(text, words);
    let words = reordered.as_deref().unwrap_or(words);
    let says = |phrases: &Phrases| phrases.is(all) || phrases.is(words);
    if let Some((_, reply)) = TABLES.small_talk.iter().find(|(phrases, _)| says(phrases)) {
        return Ok(Meaning::Say(Ending::Answered, reply.clone()));
    }
    // "Sure?" is no yes.
    if text.trim_end().ends_with('?') && EN.control.no_yes_if_asked.is(all) {
        return Err(Rejection::NotUnderstood);
    }
    if !media::is_only_a_title(text, words)
        && let Some(meaning) = alarms::read(text, all, situation)
    {
        return meaning;
    }
    if let Some(action) = control::about_last_timer(words, situation) {
        return Ok(Meaning::plan(Plan::of([Action::Timer(action)])));
    }
    if let Some(control) = control::read(all, words, situation) {
        return Ok(Meaning::Control(control));
    }
    if !is_question(words) && limits::is_taken_back(text, all, words, false) {
        return Ok(Meaning::Control(Control::No));
    }
    if let Some(volume) = own_volume::read(words) {
        return Ok(Meaning::plan(Plan::of([Action::Volume(volume)])));
    }
    let about_devices = match limits::is_asked_by_tone(text, all, words, situation) {
        true => ask(text, words, situation),
        false
            if !is_question(words)
                && !announce::is_message(text, words, situation)
                && !EN.lists.names.within(words)
                && !EN.calendar.nouns.within(words)
                && !EN.media.play.starts(words)
                && limits::is_not_for_the_bridge(text, words, situation) =>
        {
            Err(Rejection::NotUnderstood)
        }
        false => statements(text, words, situation),
    };
    if about_devices.as_ref().is_err_and(Rejection::is_doubt)
        && let Some(meaning) = applications::read(text, words, situation)
    {
        return meaning;
    }
    let Command { steps, focus } = about_devices?;
    Ok(match steps.is_empty() {
        true => Meaning::Say(Ending::Cancelled, "Okay, I won't change anything.".into()),
        false => Meaning::Do { plan: Plan { steps }, focus, reply: None },
    })
}

pub(crate) fn is_question(words: &[Word]) -> bool {
    let starts_so = EN.question.starts.strip(words).is_some() || EN.question.openers.strip(words).is_some();
    let starts_so = starts_so || (EN.common.have.strip(words).is_some() && EN.common.been.within(words));
    let ends_so = EN.question.tags.strip_end(words).is_some_and(|statement| !EN.sentence.joins.within(statement));
    // "Do the floors" and "have the lamp on" are orders.
    let is_order = EN.question.or_orders.starts(words) && !EN.question.participles.within(words);
    (starts_so && !is_order && EN.question.wishes.strip(words).is_none()) || ends_so
}
