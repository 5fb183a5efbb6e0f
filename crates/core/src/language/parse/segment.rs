//! Splits a command into clauses, each of which acts or spares: "the lamp and the fan off", "except the porch".
//! A denial that it cannot place rejects the command.

use super::{
    clause::Clause,
    description::{Description, Noun},
    share::{joined, share_actions, share_nouns, share_times},
    tag::{Particle, Preposition, Tag, Token, Unit, Verb},
};
use crate::{
    home::Home,
    language::{
        Read,
        english::{self, EN},
        ground::operate::Operation,
    },
    plan::Rejection,
};

#[derive(Debug, Clone, Copy, PartialEq)]
pub(crate) enum Role {
    Act,
    /// "except the porch", "leave the fan on", "don't open the garage"
    Spare,
}

#[derive(Debug, Clone)]
pub(crate) struct Part {
    pub(crate) role: Role,
    pub(crate) clause: Clause,
    /// It said what to do itself.
    pub(super) own_action: bool,
    pub(super) own_verb: bool,
    /// It starts with an article, so it is a noun phrase of its own.
    pub(super) own_article: bool,
    /// It has a "don't" of its own.
    denies: bool,
}

pub(crate) fn parts<'a>(tokens: &[Token<'a>], home: &Home) -> Read<Vec<Part>> {
    let mut parts: Vec<Part> = Vec::new();
    let mut denied = false;
    let ensuring = tokens.first().filter(|token| EN.clause.ensuring.within(token.words));
    for (link, tokens) in split(tokens) {
        // "Keep the porch light on for an hour" and "keep the door locked" ask for something.
        let insists = parts.is_empty()
            && tokens.iter().any(|token| match token.tag {
                Tag::Span(_) | Tag::State("locked" | "closed") | Tag::Unit(Unit::Percent) => true,
                Tag::Number(_) | Tag::Range(..) | Tag::Level(_) => EN.segment.keeping.starts(tokens[0].words),
                _ => false,
            });
        let as_order = |token: &Token<'a>| Token {
            tag: if insists && token.tag == Tag::Verb(Verb::Leave) { Tag::Verb(Verb::Ensure) } else { token.tag },
            ..*token
        };
        // "Make sure the door is locked and the garage is shut"
        let goes_on = link == Some(Tag::And) && tokens.iter().any(|token| token.tag == Tag::Be);
        let verb = ensuring.filter(|_| goes_on).copied();
        let mut clause = Clause::read(&verb.into_iter().chain(tokens.iter().map(as_order)).collect::<Vec<_>>())?;
        if clause.is_blank() && clause.delay.or(clause.span).is_none() {
            // "… but not now"
            if link == Some(Tag::Except) && !tokens.is_empty() {
                return Err(Rejection::NotUnderstood);
            }
            continue;
        }
        // "Shut the TV off and get the lights too"
        if clause.verb == Some(Verb::Ensure) && clause.same && !clause.has_action() && !parts.is_empty() {
            clause.verb = None;
        }
        let previous = parts.last();
        let own_action = clause.has_action();
        // "Don't turn on the lamp, turn on the fan"
        let echoes = link.is_none()
            && previous.is_some_and(|part| {
                part.clause.verb.is_some()
                    && (part.clause.verb, part.clause.particle) == (clause.verb, clause.particle)
                    && part.denies
            });
        let denies = clause.negated;
        let fresh_start = echoes || link == Some(Tag::But) || tokens.first().is_some_and(says_just);
        // "Don't open the door and turn off the alarm" may forbid both, so it does.
        denied = clause.negated || (denied && !fresh_start);
        clause.negated = denied;
        let continues = !own_action && clause.verb.is_none() && previous.is_some_and(|part| part.role == Role::Spare);
        let excepted = link == Some(Tag::Except) || (link == Some(Tag::But) && !own_action && clause.verb.is_none());
        let spare = denied || excepted || continues || clause.verb == Some(Verb::Leave);
        // Only "not" can deny a thing with no verb, as in "the lamp, not the fan".
        let is_stray =
            denies && previous.is_some() && clause.verb.is_none() && (own_action || !clause.says(&EN.common.not));
        if is_stray || (link == Some(Tag::Except) && denies) {
            return Err(Rejection::NotUnderstood);
        }
        let only_states = clause.is_statement && !own_action && !spare;
        if only_states || (link == Some(Tag::Or) && !spare) || (link == Some(Tag::Except) && previous.is_none()) {
            return Err(Rejection::NotUnderstood);
        }
        let (own_verb, own_article) =
            (clause.verb.is_some(), tokens.first().is_some_and(|token| token.tag == Tag::Article));
        parts.push(Part {
            role: if spare { Role::Spare } else { Role::Act },
            clause,
            own_action,
            own_verb,
            own_article,
            denies,
        });
    }
    // "The light, the hall one" says which, and names no second thing.
    let is_listed = tokens.iter().any(|token| matches!(token.tag, Tag::And | Tag::But | Tag::Except | Tag::Not));
    if let [first, second] = &parts[..]
        && !is_listed
        && first.own_action
        && !second.own_action
        && !second.own_verb
        && narrows(&first.clause, &second.clause, home)
    {
        let second = parts.remove(1);
        correct(&mut parts, &second.clause, home)?;
    }
    if denies_what_it_asks(&parts) {
        return Err(Rejection::NotUnderstood);
    }
    for at in 1..parts.len() {
        // In "I need some light, open the blinds", the wish is a reason.
        let wish = &parts[at - 1];
        let is_reason = wish.clause.verb == Some(Verb::Want) && !wish.own_action && wish.clause.names_light();
        parts[at - 1].clause.complaint |=
            is_reason && parts[at].own_verb && parts[at - 1].clause.says(&EN.clause.indefinite);
        parts[at - 1].clause.phrase.listed = joined(&parts, at) && !parts[at].own_action
            || parts[at - 1].clause.verb.is_some() && !parts[at - 1].own_action;
    }
    // "On for ten minutes, then turn it off" says twice how it ends.
    parts.dedup_by(|end, start| {
        let ends = matches!(end.clause.operation(), Ok(Some(Operation::Off | Operation::Do(Verb::Stop | Verb::Close))));
        let is_bare = end.clause.phrase.is_empty() && end.clause.delay.is_none() && end.role == Role::Act;
        start.clause.span.is_some() && ends && is_bare
    });
    share_times(&mut parts);
    // A complaint beside a command is only its reason, though it may say where.
    if parts.iter().any(|part| !part.clause.complaint && part.own_action) {
        let reasons: Vec<_> = parts.extract_if(.., |part| part.clause.complaint && part.role == Role::Act).collect();
        for part in &mut parts {
            for reason in &reasons {
                part.clause.follow_remedy(&reason.clause, home);
                let phrase = &mut part.clause.phrase;
                if phrase.is_empty() {
                    *phrase = reason.clause.phrase.clone();
                    phrase.pronoun |= EN.clause.about_that.within(&reason.clause.words);
                    part.clause.property = part.clause.property.or(reason
                        .clause
                        .property
                        .filter(|_| part.clause.particle.is_none() && part.clause.has_setting()));
                } else if Description::new(phrase, home).places.is_empty() {
                    // "The heating" is the house's, but not in "it's chilly in here, turn up the heating".
                    let is_heating = Description::new(phrase, home).kind.is_some_and(|kind| kind.is("heating"));
                    phrase.here |= is_heating && reason.clause.phrase.here;
                    // A room that the home does not have is kept too, and is then not found.
                    let described = Description::new(&reason.clause.phrase, home);
                    let is_placed = described.kind.is_none() && reason.clause.says(&EN.common.in_);
                    let unknown = described
                        .free
                        .iter()
                        .filter(|_| is_placed)
                        .map(|noun| Noun { qualifies: true, ..(*noun).clone() });
                    phrase.nouns.extend(described.place_nouns().chain(unknown));
                }
            }
        }
    }
    share_actions(&mut parts);
    share_nouns(&mut parts, home);
    Ok(parts)
}

fn narrows(first: &Clause, second: &Clause, home: &Home) -> bool {
    let (wide, narrow) = (Description::new(&first.phrase, home), Description::new(&second.phrase, home));
    let is_bare = wide.kind.is_some() && wide.places.is_empty() && wide.free.is_empty();
    is_bare
        && (narrow.kind.is_none() || narrow.kind == wide.kind || first.names_light() && second.says(&EN.noun.lights))
}

/// Whether a denial that names no thing follows a command: "… not now", "… but not too bright", "… leave it".
/// Only another plain operation is safely kept out that way: "turn it down, don't turn it off".
fn denies_what_it_asks(parts: &[Part]) -> bool {
    let operation = |part: &Part| part.clause.operation().ok().flatten();
    parts.iter().enumerate().any(|(at, part)| {
        let mut asked = parts[..at].iter().filter(|earlier| earlier.role == Role::Act).map(operation).peekable();
        let is_bare = part.role == Role::Spare && part.clause.phrase.is_empty() && asked.peek().is_some();
        let forbids_another = match operation(part) {
            _ if part.clause.verb == Some(Verb::Leave) && part.clause.particle == Some(Particle::On) => {
                Some(Operation::Off)
            }
            forbidden => forbidden.filter(|own| matches!(own, Operation::Off | Operation::Do(Verb::Lock))),
        };
        let adjusts = |own: Option<Operation>| matches!(own, Some(Operation::Set(..) | Operation::Adjust(..)));
        is_bare
            && match forbids_another {
                Some(Operation::Off) => !asked.all(adjusts),
                Some(Operation::Do(verb)) => {
                    asked.any(|own| own != Some(Operation::Do(Verb::Close)) || verb != Verb::Lock)
                }
                _ => true,
            }
    })
}

/// Each run of tokens, with the word that joined it to the one before.
fn split<'a, 'w>(tokens: &'a [Token<'w>]) -> Vec<(Option<Tag>, &'a [Token<'w>])> {
    let mut runs = Vec::new();
    let (mut start, mut link) = (0, None);
    for (at, token) in tokens.iter().enumerate() {
        let run = &tokens[start..at];
        let has = |test: fn(Tag) -> bool| run.iter().any(|token| test(token.tag));
        let names = has(|tag| matches!(tag, Tag::Noun | Tag::Pronoun | Tag::Everything));
        let run = run
            .get(usize::from(run.first().is_some_and(|token| token.tag == Tag::Particle(Particle::On)))..)
            .unwrap_or(run);
        let has = |test: fn(Tag) -> bool| run.iter().any(|token| test(token.tag));
        let acts = has(|tag| {
            matches!(tag, Tag::Particle(_) | Tag::Number(_))
                || matches!(tag, Tag::Verb(verb) if !matches!(verb, Verb::Want | Verb::Ensure))
        });
        let (before, next) = (run.last().map(|token| token.tag), tokens.get(at + 1).map(|token| token.tag));
        let joins = matches!(token.tag, Tag::And | Tag::Or | Tag::But | Tag::Except);
        // Commas are not to be trusted, so a clause also ends where the next one plainly begins.
        let begins = match token.tag {
            Tag::Verb(_) if has(|tag| matches!(tag, Tag::Feeling(..))) => true,
            Tag::Verb(verb) => {
                let takes_object = matches!(next, Some(Tag::Article | Tag::Particle(_) | Tag::Pronoun | Tag::All));
                let continues =
                    matches!(before, Some(Tag::Preposition(Preposition::To) | Tag::Not)) || verb == Verb::Dock;
                names && acts && takes_object && !continues && !(verb == Verb::Open && next != Some(Tag::Article))
            }
            Tag::ItIs => names && acts,
            Tag::Be | Tag::Feeling(..) => names && acts && EN.segment.subjects.has(&token.words[0].text),
            Tag::Not => names && acts,
            Tag::Delay(..) => names && acts && EN.common.wait.has(&token.words[0].text),
            // "Fan on, lamp off"
            Tag::Noun
                if names && matches!(before, Some(Tag::Particle(_))) && !has(|tag| matches!(tag, Tag::Verb(_))) =>
            {
                let nouns = tokens[at..].iter().take_while(|token| token.tag == Tag::Noun).count();
                let is_device = english::kind_named(&tokens[at + nouns - 1].words[0].text).is_some();
                is_device && matches!(tokens.get(at + nouns).map(|token| token.tag), Some(Tag::Particle(_)))
            }
            Tag::Filler => says_just(token) && names && acts && matches!(next, Some(Tag::Verb(_))),
            Tag::Article => {
                before == Some(Tag::Noun)
                    && next == Some(Tag::Noun)
                    && EN.common.the.has(&token.words[0].text)
                    && !is_name_inside(tokens, at)
                    && !EN.segment.chores.has(&tokens[at - 1].words[0].text)
            }
            _ => false,
        };
        if joins || begins {
            runs.push((link, &tokens[start..at]));
            link = if joins {
                Some(token.tag).filter(|_| !run.is_empty() || token.tag != Tag::And).or(link)
            } else {
                None
            };
            start = at + usize::from(joins);
        }
    }
    runs.push((link, &tokens[start..]));
    runs
}

fn says_just(token: &Token) -> bool {
    EN.segment.only.has(&token.words[0].text)
}

/// The "the" of a name such as "Start the Day", whose first word is a noun only because it is in that name.
fn is_name_inside(tokens: &[Token], at: usize) -> bool {
    english::is_known(&tokens[at - 1].words[0].text) && english::kind_named(&tokens[at - 1].words[0].text).is_none()
}

/// Applies "no, the bedroom" or "I mean 50 percent" to the last part.
pub(crate) fn correct(parts: &mut [Part], correction: &Clause, home: &Home) -> Read<()> {
    let clause = &mut parts.last_mut().ok_or(Rejection::NotUnderstood)?.clause;
    // "In five minutes, no, ten" corrects the time, but does not say in what unit.
    if correction.has_bare_number() && clause.delay.or(clause.span).is_some() {
        return Err(Rejection::NotUnderstood);
    }
    if correction.has_action() {
        clause.correct_action(correction);
    }
    if !correction.phrase.is_empty() {
        let (old, new) = (Description::new(&clause.phrase, home), Description::new(&correction.phrase, home));
        let key: Vec<_> = correction.phrase.nouns.iter().map(|noun| noun.stem.as_str()).collect();
        let is_name = !new.is_place_only() && home.names.is_whole(&key.join(" "));
        let mut phrase = correction.phrase.clone();
        if new.kind.is_none() && !is_name {
            phrase.nouns.splice(..0, old.kind_nouns.iter().map(|noun| Noun::new(&noun.said)));
        } else if new.places.is_empty() && new.free.is_empty() && !is_name {
            phrase.nouns.extend(old.place_nouns());
        }
        clause.phrase = phrase;
    }
    (clause.delay, clause.span) = (correction.delay.or(clause.delay), correction.span.or(clause.span));
    Ok(())
}
