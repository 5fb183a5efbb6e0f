//! The intercom: "announce that …", "tell Emma …", "call the kids for dinner" and the reply to one. What follows the
//! address is the message, and is never read as a command. A place that is not there must never become everywhere.

use std::time::Duration;

use super::{
    addressee::{self, Addressee},
    command::Command,
    sentence::{opened, pause_before, quote, trim},
    tag::Tag,
    time,
};
use crate::{
    home::words::Word,
    language::{Focus, Read, Situation, english::EN},
    plan::{Action, Missing, Rejection, Step},
};

/// No address has more words.
const LONGEST_ADDRESS: usize = 9;

struct Message {
    to: Addressee,
    text: String,
    delay: Option<Duration>,
}

/// Whether the words ask for a message to be passed on, so that nothing in them is to be read in any other way.
pub(crate) fn is_message(text: &str, words: &[Word], situation: &Situation) -> bool {
    read(text, words, situation).is_some()
}

/// `words` are `all` without their politeness, which may be the message itself: "reply okay".
pub(crate) fn whole(text: &str, all: &[Word], words: &[Word], situation: &Situation) -> Option<Read<Command>> {
    match read(text, words, situation)? {
        Err(Rejection::Missing(_)) if EN.announce.courtesies.strip_end(all).is_some() => {
            read(text, opened(all), situation)
        }
        message => Some(message),
    }
}

pub(crate) fn read(text: &str, words: &[Word], situation: &Situation) -> Option<Read<Command>> {
    let (delay, words) = match delay(words, situation) {
        Some((delay, rest)) => (Some(delay), opened(rest)),
        None => (None, words),
    };
    let readers = [reply, announcement, summons, told, told_afterwards];
    let message = readers.into_iter().find_map(|reader| reader(text, words, situation))?;
    Some(message.and_then(|message| {
        if message.text.is_empty() {
            return Err(Rejection::Missing(Missing::Message));
        }
        let action = match message.to {
            Addressee::Everyone => Action::Announce(message.text),
            Addressee::Person(name) => Action::Announce(format!("{name}, {}", message.text)),
            Addressee::Rooms(areas) => Action::AnnounceIn(areas, message.text),
            Addressee::Sender => Action::Reply(message.text),
            Addressee::Away => return Err(Rejection::Because("They aren't home, and I can't send messages.")),
        };
        Ok(Command {
            steps: vec![Step { delay: message.delay.or(delay), ..action.into() }],
            focus: Some(Focus::other()),
        })
    }))
}

/// The "in ten minutes" or "at 7" with which `words` start, and what follows.
fn delay<'w>(words: &'w [Word], situation: &Situation) -> Option<(Duration, &'w [Word])> {
    match time::tag(words, situation)? {
        (Tag::Delay(delay, _), length) => Some((delay, &words[length..])),
        _ => None,
    }
}

/// `words` follow the address. A time is the message's own unless it comes before it.
fn message(text: &str, to: Addressee, words: &[Word], situation: &Situation) -> Read<Message> {
    let is_someone = |spared: &[Word]| {
        let is_a_name = matches!(spared, [_, rest @ ..] if EN.announce.message_links.starts(rest));
        longest_address(text, spared, situation).is_some() || (is_a_name && to == Addressee::Everyone)
    };
    if EN.media.except.strip(words).is_some_and(is_someone) {
        return Err(Rejection::Because("I can't leave anyone out. Name the rooms that should hear it."));
    }
    let leads_to_it = |rest: &[Word]| {
        rest.is_empty() || EN.announce.message_links.starts(rest) || pause_before(text, words, words.len() - rest.len())
    };
    let is_vague = |(tag, length): (Tag, usize)| {
        matches!(tag, Tag::Vague(_)) && EN.announce.message_links.starts(&words[length..])
    };
    let (delay, words) = match delay(words, situation).filter(|(_, rest)| leads_to_it(rest)) {
        Some((delay, rest)) => (Some(delay), rest),
        None if time::tag(words, situation).is_some_and(is_vague) => {
            return Err(Rejection::Because("Say that again with a time, such as in ten minutes."));
        }
        None => (None, words),
    };
    let words = EN.announce.message_links.strip(words).unwrap_or(words);
    Ok(Message { to, text: quote(text, words), delay })
}

/// "Reply that I'm coming"
fn reply(text: &str, words: &[Word], situation: &Situation) -> Option<Read<Message>> {
    let rest = EN.announce.replies.strip(words).filter(|_| !EN.announce.other_media.within(words))?;
    let Some(named) = EN.common.to.strip(rest) else { return Some(message(text, Addressee::Sender, rest, situation)) };
    let (to, rest) = address(text, named, situation)?;
    Some(message(text, to, rest, situation))
}

/// "Announce that …", "broadcast to the kitchen …", "make an announcement"
fn announcement(text: &str, words: &[Word], situation: &Situation) -> Option<Read<Message>> {
    let is_only_with_an_address = !EN.announce.verbs.starts(words);
    let rest = EN.announce.verbs.strip(words).or_else(|| EN.announce.addressed_verbs.strip(words))?;
    let (early, rest) = match delay(rest, situation).filter(|(_, rest)| EN.announce.towards.starts(rest)) {
        Some((delay, rest)) => (Some(delay), rest),
        None => (None, rest),
    };
    let towards = EN.announce.towards.strip(rest);
    let addressed = address(text, towards.unwrap_or(rest), situation).filter(|(to, after)| {
        // "Announce kitchen is closed" is a message, and "announce upstairs that …" is not.
        let is_everywhere = *to == Addressee::Everyone && EN.announce.everywhere.starts(rest);
        let is_a_recipient = EN.announce.to_someone.strip_end(&words[..words.len() - rest.len()]).is_some();
        let is_a_floor = EN.announce.floors.starts(rest) && !EN.aside.copulas.starts(after);
        towards.is_some() || is_a_floor || is_everywhere || is_a_recipient || EN.common.that.starts(after)
    });
    let is_a_time = time::tag(rest, situation).is_some();
    let message = match addressed.or_else(|| address_at_the_end(text, rest, situation).filter(|_| towards.is_none())) {
        // Nobody in the house is sent a text.
        Some((Addressee::Person(_), _)) if is_only_with_an_address && !EN.announce.say.starts(words) => return None,
        // "In the kitchen and the dungeon" must not be read out in the kitchen.
        Some((_, rest)) if EN.common.and_or.starts(rest) => Err(Rejection::Because("I don't know that room.")),
        Some((to, rest)) => message(text, to, rest, situation),
        None if is_only_with_an_address => return None,
        None if !is_a_time && towards.is_some_and(|named| EN.common.that.within(named)) => {
            Err(Rejection::Because("I don't know that room."))
        }
        None => message(text, Addressee::Everyone, rest, situation),
    };
    Some(message.map(|message| Message { delay: message.delay.or(early), ..message }))
}

/// "Announce dinner is ready to the kids' room". After "that", and after "in", a place is part of the message.
fn address_at_the_end<'w>(text: &str, words: &'w [Word], situation: &Situation) -> Option<(Addressee, &'w [Word])> {
    let mut splits = EN.common.to.splits(words).filter(|(message, _)| {
        !message.is_empty() && !EN.common.that.starts(message) && !EN.announce.movements.within(message)
    });
    splits.find_map(|(message, named)| Some((addressee::read(text, named, situation)?, message)))
}

/// "Tell the kitchen that …", "let Emma know …", "ask Jack to …"
fn told(text: &str, words: &[Word], situation: &Situation) -> Option<Read<Message>> {
    let named =
        [&EN.announce.tell, &EN.announce.let_, &EN.announce.send].iter().find_map(|verbs| verbs.strip(words))?;
    let (to, rest) = address(text, named, situation)?;
    let rest = if EN.announce.let_.starts(words) { EN.common.know.strip(rest)? } else { rest };
    let rest = if EN.announce.send.starts(words) { EN.announce.a_message.strip(rest)? } else { rest };
    // "Tell it to stop" and "tell them to close" may be about devices.
    let is_about_devices = situation.focus.first().is_some_and(|last| !last.entities.is_empty());
    if EN.common.and_or.starts(rest) || (to == Addressee::Sender && is_about_devices && EN.common.to.starts(rest)) {
        return None;
    }
    let asks = EN.announce.ask.starts(words) && !EN.announce.message_links.starts(rest) && !rest.is_empty();
    Some(message(text, to, rest, situation).map(|message| match asks && message.delay.is_none() {
        true => Message { text: format!("{} {}", EN.announce.asking.first(), message.text), ..message },
        false => message,
    }))
}

/// "Dinner's ready, tell the kids"
fn told_afterwards(text: &str, words: &[Word], situation: &Situation) -> Option<Read<Message>> {
    let at = (2..words.len()).rfind(|&at| pause_before(text, words, at))?;
    let (said, request) = (&words[..at], trim(&words[at..]));
    let is_a_statement = EN.aside.copulas.within(said) || EN.aside.subjects.starts(said);
    let message = told(text, request, situation).filter(|_| is_a_statement)?.ok()?;
    message.text.is_empty().then(|| Ok(Message { text: quote(text, said), ..message }))
}

/// "Call the kids for dinner", "call Emma down". With neither, it is a phone call.
fn summons(text: &str, words: &[Word], situation: &Situation) -> Option<Read<Message>> {
    let (to, rest) = address(text, EN.announce.call.strip(words).or_else(|| EN.announce.get.strip(words))?, situation)?;
    let (must_come, rest) = EN.announce.to_come.strip(rest).map_or((false, rest), |rest| (true, rest));
    if let Some(rest) = EN.announce.and_say.strip(rest).filter(|_| !matches!(to, Addressee::Person(_))) {
        return Some(message(text, to, rest, situation));
    }
    let purpose = EN.announce.directions.strip_all(rest);
    let is_for_a_meal = EN.announce.for_or_to.strip(purpose).is_some_and(|what| EN.announce.occasions.spans(what));
    let is_somewhere = EN.common.to.strip(purpose).and_then(|place| addressee::read(text, place, situation));
    let is_called = matches!(is_somewhere, Some(Addressee::Rooms(_))) || (purpose.is_empty() && !rest.is_empty());
    // "Get the kids up" and "get the lounge down" call nobody.
    let is_called = must_come || is_for_a_meal || (is_called && !EN.announce.get.starts(words));
    let text = format!("{} {}", EN.announce.come.first(), quote(text, rest));
    (is_called && to != Addressee::Sender).then_some(Ok(Message { to, text, delay: None }))
}

/// The address with which `words` start, and what follows it. "Jack, no, Emma to come down" is for Emma.
fn address<'w>(text: &str, words: &'w [Word], situation: &Situation) -> Option<(Addressee, &'w [Word])> {
    let (to, rest) = longest_address(text, words, situation)?;
    let meant = Some(EN.tag.corrections.strip_all(rest)).filter(|meant| {
        meant.len() < rest.len() && (EN.common.no.starts(rest) || pause_before(text, words, words.len() - meant.len()))
    });
    let corrected = meant.and_then(|meant| longest_address(text, meant, situation));
    corrected.filter(|(_, message)| EN.announce.message_links.starts(message)).or(Some((to, rest)))
}

fn longest_address<'w>(text: &str, words: &'w [Word], situation: &Situation) -> Option<(Addressee, &'w [Word])> {
    (1..=words.len().min(LONGEST_ADDRESS)).rev().find_map(|length| {
        let (name, rest) = words.split_at(length);
        let to = addressee::read(text, name, situation)?;
        // "Tell the kitchen lights to turn off"
        let is_set_off = rest.is_empty() || pause_before(text, words, length);
        (is_set_off || !addressee::goes_on_to_a_device(name, rest, situation)).then_some((to, rest))
    })
}
