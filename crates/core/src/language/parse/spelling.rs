//! Brings a sentence's words to the home's own spelling: "bed room", "nightlight", "lounge", and slips of one letter.
//! A word that the home or the grammar already knows is never replaced.

use super::{
    aside::is_order,
    sentence::{join, pause_before, trim},
    tag::{Tag, Verb},
    time,
};
use crate::{
    home::{
        Names,
        words::{self, Word},
    },
    language::{
        Situation,
        english::{self, EN, TABLES},
    },
};

const LONGEST_STUTTER: usize = 3;

pub(crate) fn mend(text: &str, words: &[Word], near_misses: bool, situation: &Situation) -> Vec<Word> {
    let names = &situation.home.names;
    let words = unstuttered(swapped(text, without_opener(text, words), names));
    let mut mended = Vec::new();
    let mut at = 0;
    while at < words.len() {
        let rest = &words[at..];
        let slip = || near_miss(&rest[0], names).filter(|_| near_misses);
        let Some((text, length)) = contraction(text, rest, names)
            .or_else(|| pronoun_one(&words[..at], rest, names))
            .or_else(|| numbered(&words[..at], rest, names))
            .or_else(|| front_door(rest, names))
            .or_else(|| misspelt_no(&words[..at], rest))
            .or_else(|| misspelt_off(&words[..at], rest))
            .or_else(|| misheard_light(&words[..at], rest, names))
            .or_else(|| misheard_timer(&words[..at], rest))
            .or_else(|| joined(rest, names))
            .or_else(|| synonym(rest, names))
            .or_else(|| split(&rest[0], names))
            .or_else(slip)
        else {
            mended.push(rest[0].clone());
            at += 1;
            continue;
        };
        let span = rest[0].span.start..rest[length - 1].span.end;
        mended.extend(text.split(' ').map(|text| Word { text: text.into(), span: span.clone() }));
        at += length;
    }
    mended
}

/// The "3" of "kitchen spots 1 and 3" is "kitchen spots 3", and no level.
fn numbered(before: &[Word], rest: &[Word], names: &Names) -> Option<(String, usize)> {
    let noun = before.iter().rposition(|word| word.number().is_none() && !EN.common.and.has(&word.text))?;
    let (name, listed) = before.split_at(noun + 1);
    let is_one = |word: &Word| word.number().is_some() && names.has_pair(&name[noun].stem(), &word.text);
    let follows_and = EN.common.and.strip_end(listed).is_some();
    let has_a_unit =
        matches!(english::senses(&rest[1..]).next(), Some((Tag::Unit(_), _))) || time::duration(rest).is_some();
    if !(is_one(listed.first()?) && is_one(&rest[0]) && (follows_and || EN.common.and.starts(&rest[1..]))) || has_a_unit
    {
        return None;
    }
    let start = (1..=noun).rfind(|&at| !names.has_pair(&name[at - 1].stem(), &name[at].stem())).unwrap_or(0);
    let link = if follows_and { Vec::new() } else { EN.common.and.words() };
    Some((join(&[&link, &name[start..], &rest[..1]].concat()), 1))
}

/// "Right, switch it off" is not about the right lamp.
fn without_opener<'w>(text: &str, words: &'w [Word]) -> &'w [Word] {
    let stands_apart = |rest: &&[Word]| {
        let names_its_own = is_order(rest) && (EN.aside.pronouns.within(rest) || EN.common.articles.within(rest));
        !trim(rest).is_empty() && (pause_before(text, words, 1) || names_its_own)
    };
    EN.spelling.openers_like_names.strip(words).filter(stands_apart).unwrap_or(words)
}

/// Without hesitations and oaths, and with slang and fractions as the grammar spells them.
fn swapped(text: &str, mut words: &[Word], names: &Names) -> Vec<Word> {
    let mut kept = Vec::new();
    while let [word, after @ ..] = words {
        let swap = TABLES.swaps.iter().find_map(|(phrases, other)| Some((other.as_str(), phrases.strip(words)?)));
        let swap = swap.filter(|(_, rest)| !in_home(&join(&words[..words.len() - rest.len()]), names));
        let fraction = || {
            let written = text.get(word.span.start..after.first()?.span.end)?;
            Some((TABLES.written_fractions.get(written)?.as_str(), &after[1..]))
        };
        let (other, rest) = swap.or_else(fraction).unwrap_or((&word.text, after));
        let span = word.span.start..words[words.len() - rest.len() - 1].span.end;
        kept.extend(other.split_whitespace().map(|text| Word { text: text.into(), span: span.clone() }));
        words = rest;
    }
    kept
}

/// "Turn the, turn the lamp off". A title may repeat itself, and so may "no no" and a number.
fn unstuttered(mut words: Vec<Word>) -> Vec<Word> {
    if EN.media.play.within(&words) {
        return words;
    }
    for length in 1..=LONGEST_STUTTER {
        let repeats = |pair: &[Word]| {
            let (first, second) = pair.split_at(length);
            join(first) == join(second) && first.iter().all(|word| EN.spelling.stuttered.has(&word.text))
        };
        while let Some(at) = words.windows(2 * length).position(repeats) {
            words.drain(at..at + length);
        }
    }
    words
}

fn in_home(phrase: &str, names: &Names) -> bool {
    match phrase.split_once(' ') {
        Some((first, second)) => names.has_pair(&words::stem(first), &words::stem(second)),
        None => names.has_word(&words::stem(phrase)),
    }
}

fn is_strange(word: &Word, names: &Names) -> bool {
    let text = &word.text;
    word.number().is_none() && !in_home(text, names) && !english::is_known(text) && english::kind_named(text).is_none()
}

/// In "the door's locked", the "'s" is no plural and no owner.
fn contraction(text: &str, words: &[Word], names: &Names) -> Option<(String, usize)> {
    let [word, next, ..] = words else { return None };
    let written = text.get(word.span.clone())?.to_lowercase();
    let stem = word.text.strip_suffix('s').filter(|_| written.ends_with("'s") || written.ends_with("’s"))?;
    let predicate = match english::senses(&words[1..]).next() {
        Some((tag, _)) => matches!(
            tag,
            Tag::State(_)
                | Tag::Particle(_)
                | Tag::Feeling(..)
                | Tag::Verb(Verb::Open)
                | Tag::Not
                | Tag::Everywhere
                | Tag::Preposition(_)
                | Tag::Degree(_)
                | Tag::Be
        ),
        None => {
            EN.spelling.predicates.has(&next.text)
                || EN.spelling.participle_endings.iter().any(|ending| next.text.ends_with(ending))
        }
    };
    let says_how = matches!(english::senses(&words[1..]).next(), Some((Tag::Too, length)) if length + 1 < words.len());
    let predicate = predicate || says_how || EN.spelling.after_is.has(&next.text);
    (predicate
        && !english::is_known(&word.text)
        && !names.has_pair(&word.stem(), &next.stem())
        && english::kind_named(&next.text).is_none())
    .then(|| (format!("{stem} {}", EN.common.is.first()), 1))
}

/// In a home with nothing called so, the front door is the door in the entry.
fn front_door(words: &[Word], names: &Names) -> Option<(String, usize)> {
    EN.spelling.front_door.strip(words).filter(|_| !in_home(EN.spelling.front_door.first(), names))?;
    EN.spelling.entries.iter().find(|room| names.place(room).is_some()).map(|room| (room.into(), 1))
}

/// After a pause, Whisper may write "no, the hall" as "know the hall". The verb would have a subject before it.
fn misspelt_no(before: &[Word], words: &[Word]) -> Option<(String, usize)> {
    let ([_, _, .., last], [word, next, ..]) = (before, words) else { return None };
    let has_subject = EN.spelling.before_know.has(&last.text);
    (EN.common.know.has(&word.text) && !has_subject && EN.common.articles.has(&next.text))
        .then(|| (EN.common.no.first().into(), 1))
}

/// Whisper may write "turn the lamp off" with one f. After "all" or "half", the "of" is only unfinished.
fn misspelt_off(before: &[Word], words: &[Word]) -> Option<(String, usize)> {
    let ([_, _, .., last], [word]) = (before, words) else { return None };
    let lacks_it = EN.spelling.switching.within(before) && !EN.spelling.particles.within(before);
    let is_a_share = last.number().is_some() || EN.spelling.shares.has(&last.text);
    (EN.common.of.has(&word.text) && lacks_it && !is_a_share).then(|| (EN.common.off.first().into(), 1))
}

/// After the first half of a light's name, Whisper may write a rhyme. "The kitchen white" stays, as a room can be made so.
fn misheard_light(before: &[Word], words: &[Word], names: &Names) -> Option<(String, usize)> {
    let (last, (word, rest)) = (before.last()?.stem(), words.split_first()?);
    let is_half = names.has_pair(&last, EN.common.light.first())
        && !names.has_pair(&last, &word.stem())
        && !names.is_whole(&last)
        && names.place(&last).is_none();
    let names_more = rest.first().is_some_and(|next| english::kind_named(&next.text).is_some());
    let switches = EN.spelling.switching.within(before) && EN.spelling.on_or_off.within(&[before, rest].concat());
    (EN.spelling.rhymes_with_light.has(&word.text) && is_half && switches && !names_more)
        .then(|| (EN.common.light.first().into(), 1))
}

/// "Timer for" runs together, and Whisper may write "set a time of 5 minutes".
fn misheard_timer(before: &[Word], words: &[Word]) -> Option<(String, usize)> {
    let length = EN.spelling.misheard_timer.strip(words)?;
    let is_set =
        EN.spelling.sets_timer.strip(before).is_some_and(|rest| EN.spelling.before_timer.strip_all(rest).is_empty());
    (is_set && time::duration(length).is_some()).then(|| (EN.spelling.timer_for.first().into(), 2))
}

/// "The left one" has no number in it.
fn pronoun_one(before: &[Word], words: &[Word], names: &Names) -> Option<(String, usize)> {
    let ([_, .., last], [one, rest @ ..]) = (before, words) else { return None };
    let is_spelt = one.text == "1" && one.span.len() > 1;
    let counts = || time::duration(words).is_some() || matches!(english::senses(rest).next(), Some((Tag::Unit(_), _)));
    let is_named = || {
        english::is_known(&last.text) || english::kind_named(&last.text).is_some() || names.has_pair(&last.stem(), "1")
    };
    // "The one over the sink"
    let is_room = EN.noun.rooms.has(&last.text) && !names.has_pair(&last.stem(), "1");
    let is_placed = EN.common.the.has(&last.text) && english::senses(rest).next().is_some();
    (is_spelt && !counts() && (is_placed || is_room || !is_named())).then(|| (EN.common.ones.first().into(), 1))
}

fn joined(words: &[Word], names: &Names) -> Option<(String, usize)> {
    let [first, second, ..] = words else { return None };
    let whole = format!("{}{}", first.text, second.text);
    let grammatical = english::is_known(&first.text)
        && english::is_known(&second.text)
        && !EN.spelling.second_halves.has(&second.text);
    let wanted = in_home(&whole, names) || EN.spelling.one_word.has(&whole);
    (wanted && !grammatical && second.number().is_none() && !names.has_pair(&first.stem(), &second.stem()))
        .then_some((whole, 2))
}

fn split(word: &Word, names: &Names) -> Option<(String, usize)> {
    let cuts = (2..word.text.len().saturating_sub(1).min(20)).filter(|_| is_strange(word, names));
    let mut pairs = cuts.map(|at| format!("{} {}", &word.text[..at], &word.text[at..]));
    pairs.find(|pair| in_home(pair, names)).map(|pair| (pair, 1))
}

fn synonym(words: &[Word], names: &Names) -> Option<(String, usize)> {
    TABLES.synonyms.iter().find_map(|group| {
        let length = words.len() - group.strip(words)?.len();
        let said: Vec<_> = words[..length].iter().map(|word| word.text.as_str()).collect();
        let own = group.iter().find(|phrase| in_home(phrase, names)).filter(|_| !in_home(&said.join(" "), names))?;
        Some((own.into(), length))
    })
}

/// Only where one name alone is that near, and starts the same: "right" must never become "night".
fn near_miss(word: &Word, names: &Names) -> Option<(String, usize)> {
    let stem = word.stem();
    if stem.len() < 5 || !is_strange(word, names) {
        return None;
    }
    let slack = if stem.len() >= 9 { 2 } else { 1 };
    let close = |name: &&str| {
        name.len() >= 4
            && name[..1] == stem[..1]
            && name.len().abs_diff(stem.len()) <= slack
            && !english::is_known(name)
            && strsim::osa_distance(name, &stem) <= slack
    };
    match names.words().filter(close).collect::<Vec<_>>().as_slice() {
        [only] => Some((format!("{only}{}", if stem == word.text { "" } else { "s" }), 1)),
        _ => None,
    }
}
