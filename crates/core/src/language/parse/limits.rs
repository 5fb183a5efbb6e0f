//! What limits a whole command, and so must never be lost: a denial at its end, a questioning tone, and a time that
//! is too vague to keep.

use super::{
    aside::is_order,
    media_place::is_capitalised,
    sentence::pause_before,
    tag::{self, Particle, Tag, Token, Vague, Verb},
};
use crate::{
    home::{
        Area,
        words::{self, Word},
    },
    language::{
        Read, Situation,
        english::{self, EN},
    },
    plan::{Missing, Rejection},
};

/// "Turn on the heater, no wait". `words` are `all` without their politeness.
pub(crate) fn is_taken_back(text: &str, all: &[Word], words: &[Word], is_message: bool) -> bool {
    let words = EN.control.after_retraction.strip_all_from_end(words);
    // A title or a message may end in any word, so there it takes a pause as well.
    let is_quoted = is_message || EN.media.play.starts(words);
    let is_set_off = |rest: &[Word]| pause_before(text, words, rest.len());
    let plainly = EN.control.changes_of_mind.strip_end(words).is_some_and(|rest| {
        let is_a_title = is_quoted && words.get(rest.len()).is_some_and(|word| is_capitalised(text, word));
        !(is_message || is_a_title) || is_set_off(rest)
    });
    // "Turn the vacuum to stop" has no command before its last word.
    let briefly = EN.control.retractions.strip_end(words).is_some_and(|rest| {
        let is_a_verb_too = EN.control.stop.is(&words[rest.len()..])
            && rest.last().is_some_and(|word| !EN.paraphrase.ways.has(&word.text) || EN.common.to.has(&word.text));
        !rest.is_empty() && !is_a_verb_too && (!is_quoted || is_set_off(rest))
    });
    // "If you don't mind" is only polite.
    plainly || briefly || (words.is_empty() && EN.control.changes_of_mind.strip_end(all).is_some())
}

/// "Porch light on?" has no verb, and only its question mark tells it from an order.
pub(crate) fn is_asked_by_tone(text: &str, all: &[Word], words: &[Word], situation: &Situation) -> bool {
    if !text.trim_end().ends_with('?')
        || EN.politeness.interjections.strip_all(all).len() != words.len()
        || all.last().is_none_or(|word| text[word.span.end..].trim() != "?")
    {
        return false;
    }
    let tags = tag::of_each_word(words, situation);
    let only_names =
        |tag: &Tag| matches!(tag, Tag::Noun | Tag::Article | Tag::All | Tag::Everything | Tag::Preposition(_));
    let is_state = |tag: &Tag| matches!(tag, Tag::Particle(Particle::On | Particle::Off));
    tags.first().is_some_and(only_names)
        && tags.iter().any(is_state)
        && tags.iter().all(|tag| only_names(tag) || is_state(tag))
        && !EN.common.please.within(all)
}

/// "I'm done with the kettle" and "curtains, please" ask for no answer, as "kitchen temperature, please" does.
pub(crate) fn is_no_bare_question(text: &str, words: &[Word]) -> bool {
    let measures =
        (0..words.len()).any(|at| matches!(english::senses(&words[at..]).next(), Some((Tag::Property(_), _))));
    let is_topic =
        [&EN.topics.weather, &EN.topics.date, &EN.common.time, &EN.calendar.nouns, &EN.lists.names, &EN.timers.status]
            .iter()
            .any(|list| list.within(words));
    let is_request = EN.common.please.within(&words::split(text)) || EN.sentence.give_me.starts(words);
    EN.spelling.on_or_off.strip_end(words).is_some_and(|rest| rest.len() == 1)
        || EN.aside.subjects.starts(words)
        || EN.aside.occasions.is(words)
        || (is_request && !measures && !is_topic)
}

/// "Jack, turn the light off" is said to Jack, and "let me put the kettle on" to nobody.
pub(crate) fn is_not_for_the_bridge(text: &str, words: &[Word], situation: &Situation) -> bool {
    let told = EN.command.telling.strip(words).unwrap_or(words);
    let is_called = |name: &Word| {
        name.text == name.stem()
            && (is_order(&told[1..]) || EN.common.to.starts(&told[1..]) && told.len() < words.len())
    };
    let to_a_person =
        told.len() > 2 && (pause_before(text, told, 1) || is_called(&told[0])) && is_person(&told[0], situation);
    let all = words::split(text);
    let thinks_aloud =
        EN.command.no_orders.starts(words) || EN.command.no_orders.starts(EN.politeness.interjections.strip_all(&all));
    to_a_person || thinks_aloud || EN.command.said_to_a_person.within(words)
}

pub(crate) fn is_person(word: &Word, situation: &Situation) -> bool {
    let (home, stem) = (situation.home, word.stem());
    let owns =
        |(_, area): (_, &Area)| area.name.contains(['\'', '’']) && words::stems(&area.name).first() == Some(&stem);
    home.names.has_word(&stem)
        && (home.named_with(&stem).any(|entity| entity.domain() == "person") || home.layout.areas.iter().any(owns))
}

/// The tokens with every time in them made exact, and what must be asked for if one cannot be.
/// The answer to that question comes after the sentence, so an exact time settles a vague one before it.
pub(crate) fn settle_times<'w>(tokens: &[Token<'w>]) -> Read<(Vec<Token<'w>>, Option<Missing>)> {
    let has = |test: fn(Tag) -> bool| tokens.iter().any(|token| test(token.tag));
    let ends = has(|tag| {
        matches!(tag, Tag::Particle(Particle::Off) | Tag::Verb(Verb::Off | Verb::Stop | Verb::Close | Verb::Lock))
    });
    let (mut settled, mut open, mut unsettled) = (Vec::<Token>::new(), None, None);
    for &token in tokens {
        let felt = settled.iter().rev().take(4).any(|token| matches!(token.tag, Tag::Feeling(..)));
        let tag = match (token.tag, open) {
            // "It's cold tonight"
            (Tag::Vague(Vague::Day), _) if felt && EN.aside.present_times.is(token.words) => continue,
            (Tag::Vague(vague), _) => {
                unsettled = unsettled.or(open.replace(vague));
                continue;
            }
            (Tag::And | Tag::But, _) => {
                unsettled = unsettled.or(open.take());
                token.tag
            }
            (Tag::Length(wait) | Tag::Delay(wait, _), Some(Vague::Soon)) => Tag::Delay(wait, None),
            (Tag::Length(length), Some(Vague::Length)) => Tag::Span(length),
            // "Sprinklers on, ten minutes" is for so long, but "TV off, ten minutes" may be after so long.
            (Tag::Length(length), None) if !ends => Tag::Span(length),
            (Tag::Length(_), _) | (Tag::Delay(..), Some(Vague::Day)) => return Err(Rejection::NotUnderstood),
            (tag, _) => tag,
        };
        if matches!((tag, open), (Tag::Span(_), Some(Vague::Length)) | (Tag::Delay(..), Some(Vague::Soon))) {
            open = None;
        }
        settled.push(Token { tag, ..token });
    }
    // Whoever pauses something "for a moment" will say when to go on.
    let only_pauses = has(|tag| matches!(tag, Tag::Verb(Verb::Pause | Verb::Mute))) && !has(|tag| tag == Tag::And);
    let missing = match unsettled.or(open) {
        Some(Vague::Length) => Some(Missing::Length).filter(|_| !only_pauses),
        vague => vague.map(|_| Missing::Time),
    };
    Ok((settled, missing))
}
