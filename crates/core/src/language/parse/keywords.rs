//! The last resort for a command: the one device that a sentence names, with the words that say what to do, and
//! nothing else. "Reckon we could get the pendant a touch brighter" is "pendant a touch brighter".
//! It is only ever a guess, and none is made of a sentence that denies, delays, excepts or tells a story.

use super::{
    aside::{Thing, things},
    sentence::{is_question, trim},
    tag::{self, Particle, Preposition, Tag, Token, Verb},
    time,
};
use crate::{
    home::words::Word,
    language::{Situation, english::EN},
};

pub(crate) fn command(words: &[Word], situation: &Situation) -> Option<Vec<Word>> {
    let words = trim(words);
    let things = things(words, situation);
    let (devices, places): (Vec<&Thing>, Vec<_>) = things.iter().partition(|thing| !thing.is_place);
    let [device] = devices[..] else { return None };
    let is_named = |at: usize| things.iter().any(|thing| (thing.at..thing.at + thing.words.len()).contains(&at));
    let mut tokens = Vec::new();
    let mut at = 0;
    for token in tag::tag(words, &[], situation) {
        tokens.push(Token { tag: if is_named(at) { Tag::Noun } else { token.tag }, ..token });
        at += token.words.len();
    }
    let others: Vec<_> = (0..words.len()).filter(|&at| !is_named(at)).map(|at| words[at].clone()).collect();
    if places.len() > 1 || is_limited(&others, &tokens) || may_be_elsewhere(words, device, &is_named, situation) {
        return None;
    }
    let ends_device = |token: &Token| token.words.last() == device.words.last();
    let said = |at: usize| says_what_to_do(&tokens, at, &ends_device).then_some(tokens[at].words);
    let asked: Vec<_> = (0..tokens.len()).filter_map(said).flatten().cloned().collect();
    let place = places.first().map(|place| [&EN.common.in_.words(), place.words].concat()).unwrap_or_default();
    let keywords = &EN.keywords;
    let is_left_on = keywords.left.within(&others) && keywords.running.within(&others);
    let lead = match () {
        () if is_left_on && keywords.running.remove_from(&asked).is_empty() => {
            return Some([device.words, &place, &EN.common.off.words()].concat());
        }
        () if asked.is_empty() || keywords.left.within(&others) => return None,
        () if tokens.iter().any(|token| matches!(token.tag, Tag::Verb(_)) && asked.starts_with(token.words)) => {
            tokens.iter().find(|token| asked.starts_with(token.words))?.words.len()
        }
        () => 0,
    };
    Some([&asked[..lead], &EN.common.the.words(), device.words, &place, &asked[lead..]].concat())
}

fn is_limited(others: &[Word], tokens: &[Token]) -> bool {
    let aside = &EN.aside;
    let unleft = EN.keywords.left.remove_from(others);
    let bars = [
        &aside.timings,
        &aside.limits,
        &aside.reporting,
        &aside.second_thoughts,
        &EN.keywords.narrative,
        &EN.misheard.household,
    ];
    let is_closed = |token: &Token| {
        matches!(
            token.tag,
            Tag::Except
                | Tag::Or
                | Tag::Correction
                | Tag::Delay(..)
                | Tag::Span(_)
                | Tag::Length(_)
                | Tag::Vague(_)
                | Tag::All
                | Tag::And
                | Tag::Verb(Verb::Leave)
        )
    };
    (is_question(others) && !EN.keywords.polite_questions.starts(others))
        || aside.denials.within(&aside.harmless_denials.remove_from(others))
        || time::is_time_word(&aside.present_times.remove_from(others))
        || bars.iter().any(|list| list.within(&unleft))
        || tokens.iter().any(is_closed)
}

/// Whether an unknown word may tell this device from the one that is meant: "barn door", "in the attic", "and the toaster".
fn may_be_elsewhere(words: &[Word], device: &Thing, is_named: &dyn Fn(usize) -> bool, situation: &Situation) -> bool {
    let tags = tag::of_each_word(words, situation);
    let is_strange = |at: usize| tags.get(at) == Some(&Tag::Noun) && !is_named(at);
    let mut links = EN.keywords.before_a_name.splits(words);
    let names_more = links.any(|(_, rest)| is_strange(words.len() - rest.len()));
    names_more
        || device.at.checked_sub(1).is_some_and(|at| {
            matches!(tags[at], Tag::Colour(_) | Tag::White(_) | Tag::Level(_) | Tag::Number(_))
                || (is_strange(at) && !EN.aside.subjects.has(&words[at].text))
        })
}

fn says_what_to_do(tokens: &[Token], at: usize, ends_device: &dyn Fn(&Token) -> bool) -> bool {
    let before = tokens[..at].iter().rfind(|token| !matches!(token.tag, Tag::Filler | Tag::Same));
    let (last, next) = (before.map(|token| token.tag), tokens.get(at + 1).map(|token| token.tag));
    let describes = matches!(last, Some(Tag::Be | Tag::ItIs | Tag::Too | Tag::Article));
    let follows_object = before.is_some_and(ends_device) || last == Some(Tag::Pronoun);
    match tokens[at].tag {
        Tag::Verb(Verb::Turn | Verb::Set | Verb::Make | Verb::Want | Verb::Ensure | Verb::Leave | Verb::Send) => false,
        // A verb is told from a noun by its object, or by ending the sentence.
        Tag::Verb(_) => !describes && (matches!(next, Some(Tag::Article | Tag::Pronoun)) || (next.is_none() && at > 0)),
        Tag::Particle(Particle::On) if matches!(next, Some(Tag::Article | Tag::Noun)) => {
            last == Some(Tag::Verb(Verb::Turn))
        }
        Tag::Particle(_) => follows_object || last == Some(Tag::Verb(Verb::Turn)),
        Tag::Comparative(..) | Tag::Colour(_) | Tag::White(_) | Tag::Level(_) | Tag::Fully => {
            !describes || last == Some(Tag::Article)
        }
        Tag::Degree(_) => matches!(next, Some(Tag::Comparative(..))) || matches!(last, Some(Tag::Particle(_))),
        Tag::Too => matches!(next, Some(Tag::Feeling(..))) && EN.clause.excess.within(tokens[at].words),
        Tag::Feeling(..) => {
            tokens[at].words.len() > 1 || (last == Some(Tag::Too) && says_what_to_do(tokens, at - 1, ends_device))
        }
        Tag::Preposition(Preposition::To | Preposition::At | Preposition::By) => matches!(next, Some(Tag::Number(_))),
        Tag::Number(_) | Tag::Unit(_) => true,
        Tag::State("running" | "closed" | "locked" | "charging") => before.is_some_and(ends_device),
        _ => false,
    }
}
