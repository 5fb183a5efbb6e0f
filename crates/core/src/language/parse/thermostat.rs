//! What stands beside a temperature: "heat" or "cool" as its mode, and a second number that makes it a range.

use super::tag::{Particle, Preposition, Property, Tag, Token, Unit, Verb};
use crate::{
    home::{Entity, Home},
    language::english::{self, EN},
};

pub(crate) fn settle<'w>(tokens: Vec<Token<'w>>, home: &Home) -> Vec<Token<'w>> {
    let has_number = tokens.iter().any(|token| matches!(token.tag, Tag::Number(_)));
    let (mut settled, mut rest) = (Vec::new(), &tokens[..]);
    while let [token, after @ ..] = rest {
        let found =
            range(rest).or_else(|| span(rest, &tokens, home)).or_else(|| mode(rest, &settled)).filter(|_| has_number);
        let (tag, after) = found.unwrap_or((token.tag, after));
        settled.push(Token { tag, ..*token });
        rest = after;
    }
    settled
}

/// "Between 68 and 74", "to 68 to 74"
fn range<'a, 'w>(tokens: &'a [Token<'w>]) -> Option<(Tag, &'a [Token<'w>])> {
    let number = |tokens: &'a [Token<'w>]| match tokens {
        [Token { tag: Tag::Number(number), .. }, Token { tag: Tag::Unit(_), .. }, rest @ ..]
        | [Token { tag: Tag::Number(number), .. }, rest @ ..] => Some((*number, rest)),
        _ => None,
    };
    let is_to = |token: &Token| token.tag == Tag::Preposition(Preposition::To);
    let (first, rest) = tokens.split_first()?;
    // "Heat to 67 and cool to 73"
    if let (true, [to, rest @ ..]) = (EN.command.heating.is(first.words), rest)
        && let Some((low, [and, cool, also_to, rest @ ..])) = number(rest)
        && let Some((high, rest)) = number(rest)
        && is_to(to)
        && and.tag == Tag::And
        && EN.command.cooling.is(cool.words)
        && is_to(also_to)
        && low < high
    {
        return Some((Tag::Range(low, high), rest));
    }
    let says_between = EN.command.between.is(first.words);
    let (low, rest) = number(rest).filter(|_| says_between || is_to(first))?;
    let (link, rest) = rest.split_first()?;
    let (high, rest) = number(rest).filter(|_| is_to(link) || (says_between && link.tag == Tag::And))?;
    (low < high || says_between).then_some((Tag::Range(low.min(high), low.max(high)), rest))
}

/// "From 67 to 73" is a range where a thermostat keeps one, unless it is a change from where that now stands.
fn span<'a, 'w>(tokens: &'a [Token<'w>], all: &[Token], home: &Home) -> Option<(Tag, &'a [Token<'w>])> {
    let (from, rest) = tokens.split_first().filter(|(from, _)| from.tag == Tag::Preposition(Preposition::From))?;
    let as_to = [&[Token { tag: Tag::Preposition(Preposition::To), ..*from }], rest].concat();
    let (range @ Tag::Range(low, _), after) = range(&as_to)? else { return None };
    let is_about_warmth = all.iter().any(|token| {
        matches!(token.tag, Tag::Property(Property::Temperature) | Tag::Unit(Unit::Degrees(_)))
            || english::kind_named(&token.words[0].text).is_some_and(|kind| kind.is("thermostats"))
    });
    let moves = all.iter().any(|token| matches!(token.tag, Tag::Verb(Verb::Adjust(..)) | Tag::Particle(Particle::Up)));
    let keeps = all.iter().any(|token| EN.segment.keeping.is(token.words) || EN.command.between.is(token.words));
    let has_a_range = |unit: &Entity| unit.state.number("target_temp_low").is_some_and(|now| keeps || now != low);
    (is_about_warmth && !moves && home.exposed("climate").any(has_a_range))
        .then(|| (range, &tokens[tokens.len() - after.len()..]))
}

/// "To heat 70", "72 cool", "to 70 on heat"
fn mode<'a, 'w>(tokens: &'a [Token<'w>], before: &[Token]) -> Option<(Tag, &'a [Token<'w>])> {
    let after_number = before.last().is_some_and(|token| matches!(token.tag, Tag::Number(_) | Tag::Unit(_)));
    let is_link = |token: &Token| matches!(token.tag, Tag::Preposition(_) | Tag::Particle(Particle::On));
    let names_a_thing = before.iter().any(|token| matches!(token.tag, Tag::Noun | Tag::Pronoun));
    let (word, rest) = match tokens {
        [link, word, rest @ ..] if is_link(link) && (names_a_thing || after_number) => (word, rest),
        [word, rest @ ..] if after_number => (word, rest),
        _ => return None,
    };
    let modes = [(&EN.command.heating, "heat"), (&EN.command.cooling, "cool")];
    let (_, mode) = modes.into_iter().find(|(phrases, _)| phrases.is(word.words))?;
    match rest {
        [label, rest @ ..] if EN.command.mode.is(label.words) => Some((Tag::Mode(mode), rest)),
        [Token { tag: Tag::Noun | Tag::Article | Tag::Pronoun, .. }, ..] => None,
        _ => Some((Tag::Mode(mode), rest)),
    }
}
