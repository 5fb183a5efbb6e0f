//! Gives each word its part in the sentence. Names may hold any word ("Play Corner", "Red Lamp"),
//! so a sentence has several readings, which are tried from the most to the least literal about names.

use std::{ops::Range, time::Duration};

use serde::Deserialize;

use super::time;
use crate::{
    home::{Scale, words::Word},
    language::{
        Read, Situation,
        english::{self, EN},
    },
    plan::{Missing, Rejection, colour::Rgb},
};

const LONGEST_NAME: usize = 8;
const MOST_READINGS: usize = 10;

#[derive(Debug, Clone, Copy, PartialEq, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Tag {
    Noun,
    Verb(Verb),
    Particle(Particle),
    /// "brighter", with its direction.
    Comparative(Property, i8),
    /// "dark", with the direction of its remedy.
    Feeling(Property, i8),
    Property(Property),
    Number(f64),
    #[serde(skip)]
    Unit(Unit),
    /// A percentage in words.
    Level(f64),
    /// How large a step is, against the usual one.
    Degree(f64),
    Fully,
    Colour(Rgb),
    White(u32),
    Another,
    #[serde(skip)]
    State(&'static str),
    Compare(i8),
    /// "warmest"
    Most(Property, i8),
    Ask(Ask),
    Be,
    ItIs,
    Relative,
    Too,
    All,
    Everything,
    /// `true` for everyone, `false` for anyone.
    Person(bool),
    Nobody,
    Here,
    Everywhere,
    Pronoun,
    Same,
    Article,
    Preposition(Preposition),
    And,
    Or,
    But,
    Except,
    Not,
    /// "no", "I mean": what follows replaces what came before.
    Correction,
    Now,
    /// "in ten minutes", "at 7". The number is there if it might be a value instead.
    #[serde(skip)]
    Delay(Duration, Option<f64>),
    /// "for half an hour", "until 7"
    #[serde(skip)]
    Span(Duration),
    /// "ten minutes", with no word that says whether it is a wait or a span.
    #[serde(skip)]
    Length(Duration),
    #[serde(skip)]
    Vague(Vague),
    /// "heat" or "cool" beside a number, as the thermostat's mode.
    #[serde(skip)]
    Mode(&'static str),
    /// "between 68 and 74"
    Range(f64, f64),
    Filler,
}

/// A time that is too vague to keep: "in a bit", "tomorrow", "for a while".
#[derive(Debug, Clone, Copy, PartialEq)]
#[rustfmt::skip]
pub(crate) enum Vague { Soon, Day, Length }

#[derive(Debug, Clone, Copy, PartialEq, Deserialize)]
#[serde(rename_all = "snake_case")]
#[rustfmt::skip]
pub(crate) enum Verb {
    Turn, Set, Make, Want, Ensure, On, Off, Toggle, Light, Start, Stop, Open, Close, Lock, Unlock, Pause, Resume, Next,
    Previous, Mute, Unmute, Send, Dock, Clean, Mow, Water, Press, Arm, Disarm, Locate, Oscillate, Tilt, Leave,
    Adjust(Option<Property>, i8),
}

#[derive(Debug, Clone, Copy, PartialEq, Deserialize)]
#[serde(rename_all = "snake_case")]
#[rustfmt::skip]
pub(crate) enum Property { Brightness, Colour, White, Temperature, Target, Volume, Speed, Position, Tilt, Humidity, Battery }

#[derive(Debug, Clone, Copy, PartialEq, Deserialize)]
#[serde(rename_all = "snake_case")]
#[rustfmt::skip]
pub(crate) enum Particle { On, Off, Up, Down }

#[derive(Debug, Clone, Copy, PartialEq)]
#[rustfmt::skip]
pub(crate) enum Unit { Percent, Degrees(Option<Scale>), Kelvin }

#[derive(Debug, Clone, Copy, PartialEq, Deserialize)]
#[serde(rename_all = "snake_case")]
#[rustfmt::skip]
pub(crate) enum Preposition { To, At, By, From, Other }

#[derive(Debug, Clone, Copy, PartialEq, Deserialize)]
#[serde(rename_all = "snake_case")]
#[rustfmt::skip]
pub(crate) enum Ask { What, Which, HowMany, Where, Who }

#[derive(Debug, Clone, Copy)]
pub(crate) struct Token<'a> {
    pub(crate) tag: Tag,
    pub(crate) words: &'a [Word],
}

/// Tries each reading until one gives a result, or fails for a reason that another reading must not talk away.
pub(crate) fn try_readings<T>(words: &[Word], situation: &Situation, read: impl Fn(&[Token]) -> Read<T>) -> Read<T> {
    let mut failure = Rejection::NotUnderstood;
    for names in readings(words, situation).iter().take(MOST_READINGS) {
        match read(&tag(words, names, situation)) {
            Err(Rejection::Missing(missing @ (Missing::Length | Missing::Time))) => {
                return Err(Rejection::Missing(missing));
            }
            Err(rejection) if rejection.is_doubt() || matches!(rejection, Rejection::NotExposed { .. }) => {
                if clarity(&rejection) > clarity(&failure) {
                    failure = rejection;
                }
            }
            result => return result,
        }
    }
    Err(failure)
}

fn clarity(rejection: &Rejection) -> u8 {
    match rejection {
        Rejection::NotUnderstood => 0,
        Rejection::UnknownName { .. } => 1,
        Rejection::WrongKind { .. } => 2,
        Rejection::NotExposed { .. } => 4,
        _ => 3,
    }
}

/// Each reading is the set of words that it takes to be names, whatever else they could mean.
fn readings(words: &[Word], situation: &Situation) -> Vec<Vec<Range<usize>>> {
    let names = &situation.home.names;
    let stems: Vec<_> = words.iter().map(Word::stem).collect();
    let plain = of_each_word(words, situation);
    // No name may swallow a "don't".
    let open = |at: usize| plain[at] != Tag::Not && (names.has_word(&stems[at]) || EN.common.the.has(&stems[at]));
    let mut whole = Vec::new();
    let mut at = 0;
    while at < words.len() {
        let reach = (at..words.len()).take(LONGEST_NAME).take_while(|&at| open(at)).count();
        let key = |end: usize| {
            stems[at..end].iter().filter(|stem| !EN.common.the.has(stem)).cloned().collect::<Vec<_>>().join(" ")
        };
        let end = (at + 1..=at + reach)
            .rev()
            .find(|&end| ![at, end - 1].iter().any(|&at| EN.common.the.has(&stems[at])) && names.is_whole(&key(end)));
        whole.extend(end.map(|end| at..end).filter(|span| plain[span.clone()].iter().any(|tag| *tag != Tag::Noun)));
        at = end.unwrap_or(at + 1);
    }
    let mut readings = vec![whole.clone()];
    if whole.len() > 1 {
        readings.extend(whole.iter().map(|left_out| whole.iter().filter(|span| *span != left_out).cloned().collect()));
    }
    readings.extend((!whole.is_empty()).then(Vec::new));
    // Part of a name: "the night light" for "Kids Night Light".
    let grammatical = |tag: Tag| {
        matches!(tag, Tag::Noun | Tag::Article | Tag::Preposition(_) | Tag::Particle(Particle::On | Particle::Off))
    };
    // The 3 of "spot 3" is no level where there is a "Kitchen Spot 3".
    let is_numbered = |&at: &usize| {
        matches!(plain[at - 1..], [Tag::Noun, Tag::Number(_), ..])
            && !matches!(plain.get(at + 1), Some(Tag::Unit(_)))
            && names.has_pair(&stems[at - 1], &stems[at])
    };
    let numbers: Vec<_> = (1..words.len()).filter(is_numbered).collect();
    let parts = (0..words.len())
        .filter(|at| !numbers.contains(at))
        .filter(|&at| at == 0 || plain[at - 1] != Tag::Pronoun || plain[at] != Tag::Filler)
        .filter(|&at| {
            !matches!(plain[at], Tag::Number(_))
                || at > 0 && plain[at - 1] == Tag::Noun
                || words[at].span.len() == words[at].text.len()
        })
        .filter(|&at| open(at) && !grammatical(plain[at]) && !whole.iter().any(|span| span.contains(&at)));
    readings.extend(parts.map(|at| whole.iter().cloned().chain(std::iter::once(at..at + 1)).collect()));
    readings.iter_mut().for_each(|reading| reading.extend(numbers.iter().map(|&at| at..at + 1)));
    readings
}

pub(crate) fn tag<'a>(words: &'a [Word], names: &[Range<usize>], situation: &Situation) -> Vec<Token<'a>> {
    let mut tokens: Vec<Token> = Vec::new();
    let mut at = 0;
    while at < words.len() {
        let (tag, length) = if names.iter().any(|name| name.contains(&at)) {
            (if EN.common.the.has(&words[at].text) { Tag::Article } else { Tag::Noun }, 1)
        } else {
            let end = names.iter().map(|name| name.start).filter(|&start| start > at).min().unwrap_or(words.len());
            let before = tokens.iter().rev().map(|token| token.tag).find(|tag| *tag != Tag::Filler);
            sense(&words[at..end], before, situation)
        };
        tokens.push(Token { tag, words: &words[at..at + length] });
        at += length;
    }
    tokens
}

/// The tag of each word, where none is taken for a name.
pub(crate) fn of_each_word(words: &[Word], situation: &Situation) -> Vec<Tag> {
    tag(words, &[], situation).iter().flat_map(|token| vec![token.tag; token.words.len()]).collect()
}

fn sense(words: &[Word], before: Option<Tag>, situation: &Situation) -> (Tag, usize) {
    if let Some(found) = time::tag(words, situation) {
        return found;
    }
    if let (None, Some((number, length))) = (english::senses(words).next(), time::number(words)) {
        return (Tag::Number(number), length);
    }
    let stems: Vec<_> = words.iter().take(3).map(Word::stem).collect();
    let kind = english::kind_at(&stems.iter().map(String::as_str).collect::<Vec<_>>()).map(|(_, length)| length);
    let next = words.get(1).and_then(|_| english::senses(&words[1..]).next()).map(|(tag, _)| tag);
    let starts_clause = matches!(
        before,
        None | Some(
            Tag::And
                | Tag::Or
                | Tag::But
                | Tag::Not
                | Tag::Now
                | Tag::Same
                | Tag::Delay(..)
                | Tag::Span(_)
                | Tag::Verb(Verb::Ensure)
        )
    );
    let has_object = matches!(next, Some(Tag::Article | Tag::Pronoun | Tag::All | Tag::Everything));
    let after_determiner = matches!(before, Some(Tag::Article | Tag::All));
    let after_next = words.get(2..).and_then(|rest| english::senses(rest).next()).map(|(tag, _)| tag);
    let is_in_a_name = || situation.home.names.has_word(&stems[0]);
    let leads_a_name = || {
        stems
            .get(1)
            .is_some_and(|noun| english::kind_named(noun).is_some() && situation.home.names.has_pair(&stems[0], noun))
    };
    let fits = |&(tag, length): &(Tag, usize)| match tag {
        // "lock", "light", "switch", "heat" and "vacuum" are things unless they stand where only a verb can.
        Tag::Verb(Verb::Turn) if kind.is_some() && !starts_clause => {
            !after_determiner && words.len() > 2 && matches!(next, Some(Tag::Particle(_) | Tag::Pronoun))
        }
        // "The boot room", "pump off"
        Tag::Verb(Verb::Turn) if after_determiner => false,
        Tag::Verb(Verb::Turn) if kind.is_some() || is_in_a_name() => {
            has_object
                || (matches!(next, Some(Tag::Particle(_)))
                    && words.len() > 2
                    && !matches!(after_next, Some(Tag::Preposition(_) | Tag::And | Tag::Filler)))
                || EN.command.needs_no_object.has(&words[0].text)
        }
        // "The bar lights", "the little lamp"
        Tag::Except => !after_determiner && before.is_some() && (has_object || !is_in_a_name()) || length > 1,
        Tag::Degree(_) | Tag::Too | Tag::Fully if after_determiner && length == 1 && next.is_none() => words.len() == 1,
        // "Turn it down some", but "some light".
        Tag::Degree(_) if EN.common.articles.has(&words[0].text) && length == 1 => {
            matches!(before, Some(Tag::Particle(Particle::Up | Particle::Down))) && (words.len() == 1 || next.is_some())
        }
        // "Heat lamp on"
        Tag::Verb(_) if length == 1 && leads_a_name() => false,
        Tag::Verb(Verb::Water) => starts_clause && kind == Some(1),
        Tag::Verb(_) if kind.is_some() => starts_clause || (has_object && !after_determiner),
        Tag::Verb(Verb::Turn) if EN.common.power.has(&words[0].text) => starts_clause,
        // "dim", "warm" and "cool" describe when they follow "is" or "too".
        Tag::Verb(Verb::Adjust(Some(_), _)) => {
            !matches!(before, Some(Tag::Be | Tag::ItIs | Tag::Too | Tag::Ask(_) | Tag::Degree(_)))
        }
        Tag::Colour(_) => {
            !EN.common.light.has(&words[0].text)
                || matches!(before, Some(Tag::Preposition(_) | Tag::Noun | Tag::Pronoun))
        }
        // "All of us" are no devices.
        Tag::All => EN.tag.people_after_all.strip(&words[length..]).is_none(),
        // The "all" of "turn it all the way up" says how far.
        Tag::Everything => !english::senses(&words[length - 1..]).any(|(tag, own)| tag == Tag::Fully && own > 1),
        // "The candle light" is a device.
        Tag::White(_) if length == 2 && EN.common.light.has(&words[1].text) => !after_determiner,
        Tag::ItIs => {
            match next {
                // "its brightness", "shut its fan off"
                Some(tag) => !matches!(tag, Tag::Property(_) | Tag::Level(_) | Tag::Verb(Verb::Dock)),
                None if words.get(1).is_some_and(|next| next.number().is_some()) => true,
                None => !matches!(before, Some(Tag::Verb(_) | Tag::Particle(_))),
            }
        }
        Tag::Correction if EN.common.rather.has(&words[0].text) => !matches!(before, Some(Tag::Be | Tag::ItIs)),
        // "Turn it back on", but "the back door".
        Tag::Filler if EN.common.back.has(&words[0].text) => {
            words.get(1).is_none_or(|word| next.is_some() && english::kind_named(&word.text).is_none())
        }
        Tag::Verb(Verb::Leave) if EN.tag.gerunds.has(&words[0].text) => has_object,
        // "The whole light" is how Whisper writes "the hall light".
        Tag::Filler if EN.common.whole.has(&words[0].text) => {
            words.get(1).is_none_or(|next| english::kind_named(&next.text).is_none_or(|kind| kind.plural() != "lights"))
        }
        Tag::Here => !(EN.common.room.has(&words[0].text) && before == Some(Tag::Noun)),
        Tag::Unit(_) => {
            matches!(before, Some(Tag::Number(_) | Tag::Level(_) | Tag::Article | Tag::Ask(_)))
                || words[0].text.len() > 1
        }
        _ => kind.is_none_or(|kind| length >= kind),
    };
    match english::senses(words).find(fits) {
        // "set the lights lower"
        Some((Tag::Verb(Verb::Adjust(None, -1)), 1))
            if EN.common.lower.has(&words[0].text) && !starts_clause && !has_object =>
        {
            (Tag::Particle(Particle::Down), 1)
        }
        // "The light over the sink"
        Some((Tag::Compare(_), 1)) if next == Some(Tag::Article) => (Tag::Preposition(Preposition::Other), 1),
        // "The lights, just the floor lamp"
        Some((Tag::Filler, 1))
            if EN.segment.only.has(&words[0].text) && before == Some(Tag::Noun) && next == Some(Tag::Article) =>
        {
            (Tag::Correction, 1)
        }
        Some(found) => found,
        None => {
            time::number(words).map_or((Tag::Noun, kind.unwrap_or(1)), |(number, length)| (Tag::Number(number), length))
        }
    }
}
