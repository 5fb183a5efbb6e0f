//! Questions about the home's state, and the same grammar for the "if" of a command. Neither can change anything.

use super::{
    description::{Description, Noun, Phrase},
    follow_up::Gist,
    tag::{self, Ask, Particle, Preposition, Property, Tag, Token, Unit, Verb},
};
use crate::{
    home::words::Word,
    language::{Focus, Read, Situation, english::EN, ground::measure},
    plan::{Condition, Form, Quantifier, Query, Reading, Rejection, Test},
};

/// A question's slots.
#[derive(Debug, Clone, Default)]
pub(crate) struct Asked {
    pub(crate) ask: Option<Ask>,
    pub(crate) property: Option<Property>,
    pub(crate) test: Option<Test>,
    quantifier: Option<Quantifier>,
    /// It is about anyone, everyone or nobody.
    pub(crate) about_people: bool,
    pub(crate) says_home: bool,
    /// It asks "how", or about a level, so a number is the answer.
    pub(crate) wants_level: bool,
    /// It asks for the highest or the lowest.
    pub(crate) most: Option<i8>,
    plain_answer: bool,
    negated: bool,
    repeats: bool,
    pub(crate) phrase: Phrase,
}

impl Asked {
    fn read(tokens: &[Token], situation: &Situation) -> Read<Self> {
        let mut asked = Self::default();
        let tokens: Vec<_> = tokens.iter().copied().filter(|token| token.tag != Tag::Filler).collect();
        let mut tests = Vec::new();
        let mut maybe_on = false;
        let mut at = 0;
        while let Some(&token) = tokens.get(at) {
            let tag = |at: usize| tokens.get(at).map(|token| token.tag);
            let (before, next, word) = (tag(at.wrapping_sub(1)), tag(at + 1), token.words[0].text.as_str());
            let mut is = |state: &str| tests.push(Test::Is(state.into()));
            at += 1;
            match token.tag {
                // "Is there a window open?"
                Tag::Be if token.words.len() == 2 && next == Some(Tag::Article) => {
                    asked.quantifier = Some(Quantifier::Any)
                }
                // "Did someone leave a window open?"
                Tag::Article if asked.ask.is_none() && next == Some(Tag::Noun) && EN.question.one_of_any.has(word) => {
                    asked.quantifier.get_or_insert(Quantifier::Any);
                    asked.phrase.take(token);
                }
                Tag::Ask(ask) => {
                    (asked.ask, asked.about_people, asked.wants_level) =
                        (Some(ask), ask == Ask::Who, EN.common.how.has(word))
                }
                Tag::Particle(Particle::On)
                    if matches!(next, Some(Tag::Article | Tag::Noun)) && before != Some(Tag::Verb(Verb::Turn)) =>
                {
                    maybe_on |= asked.ask != Some(Ask::What) || !asked.phrase.nouns.is_empty();
                    asked.phrase.take(Token { tag: Tag::Preposition(Preposition::Other), ..token });
                }
                // "What's the battery on?", "how warm is it down in the cellar?", "what's the vacuum up to?"
                Tag::Particle(Particle::Off)
                    if EN.common.out.has(word) && asked.property == Some(Property::Temperature) && next.is_none() =>
                {
                    asked.phrase.nouns.push(Noun::new(EN.aside.outdoors.first()))
                }
                Tag::Particle(_) | Tag::State("running")
                    if asked.property.is_some() && asked.ask == Some(Ask::What) => {}
                Tag::Particle(Particle::Up | Particle::Down)
                    if matches!(next, Some(Tag::Preposition(Preposition::To))) => {}
                Tag::Particle(Particle::On) => is("on"),
                Tag::Particle(Particle::Off) => is(if EN.common.out.has(word) { "away" } else { "off" }),
                Tag::Particle(Particle::Up) | Tag::Verb(Verb::Open) => is("open"),
                Tag::Particle(Particle::Down) | Tag::Verb(Verb::Close) => is("closed"),
                // "Did I forget to close it?" would turn a yes or no round, so the state alone is given.
                Tag::Noun if EN.question.forgetting.has(word) => asked.plain_answer = true,
                Tag::Verb(Verb::Lock) => is("locked"),
                Tag::Verb(Verb::Unlock) => is("unlocked"),
                Tag::Verb(Verb::Arm) => is("armed"),
                Tag::Verb(Verb::Dock) => is("docked"),
                Tag::State(state) => is(state),
                Tag::Level(_)
                    if EN.common.low.has(word)
                        && !matches!(before, Some(Tag::Ask(_) | Tag::Particle(Particle::On))) =>
                {
                    is("low")
                }
                Tag::Level(_) => asked.wants_level = true,
                Tag::Fully if next == Some(Tag::Verb(Verb::Open)) => {
                    tests.push(Test::Above(99.0));
                    at += 1;
                }
                // "Are the kitchen and hall lights on?", "which is warmer, the study or the hall?"
                Tag::And | Tag::Or if at > 1 && before == Some(Tag::Noun) => {
                    asked.phrase.listed = true;
                    asked.quantifier = Some(if token.tag == Tag::And { Quantifier::All } else { Quantifier::Any });
                }
                Tag::Comparative(Property::Temperature, _) => asked.property = Some(Property::Temperature),
                // A reply is in the home's own scale.
                Tag::Unit(Unit::Degrees(Some(scale))) if tests.is_empty() && scale != situation.home.locale.scale => {
                    return Err(Rejection::NotUnderstood);
                }
                Tag::Verb(Verb::Set) if matches!(asked.property, None | Some(Property::Temperature)) => {
                    asked.property = Some(Property::Target)
                }
                Tag::Verb(Verb::Turn | Verb::Leave | Verb::Ensure | Verb::Set)
                | Tag::Be
                | Tag::Relative
                | Tag::Too
                | Tag::Fully => {}
                Tag::Property(Property::Temperature) if asked.property == Some(Property::Target) => {}
                Tag::Property(property) | Tag::Feeling(property, _) | Tag::Verb(Verb::Adjust(Some(property), _)) => {
                    asked.property = Some(property)
                }
                Tag::Most(property, sign) => (asked.property, asked.most) = (Some(property), Some(sign)),
                Tag::Colour(_) => asked.property = Some(Property::Colour),
                Tag::Unit(Unit::Degrees(_)) => asked.property = asked.property.or(Some(Property::Temperature)),
                Tag::Unit(Unit::Percent) => {}
                Tag::Compare(sign) => {
                    let Some(Tag::Number(number)) = next else { return Err(Rejection::NotUnderstood) };
                    let number = in_home_units(number, tag(at + 1), situation);
                    tests.push(if sign > 0 { Test::Above(number) } else { Test::Below(number) });
                    if EN.question.compares_warmth.has(word) {
                        asked.property = Some(Property::Temperature);
                    }
                    at += 1;
                }
                Tag::Number(number)
                    if matches!(next, Some(Tag::Unit(_)))
                        || matches!(before, Some(Tag::Be | Tag::ItIs | Tag::Preposition(_))) =>
                {
                    tests.push(Test::Equals(in_home_units(number, next, situation)));
                }
                Tag::Number(_) => _ = asked.phrase.take(Token { tag: Tag::Noun, ..token }),
                Tag::Person(false)
                    if matches!(next, Some(Tag::Verb(_)))
                        || tokens.get(at).is_some_and(|next| {
                            EN.question.idle.has(&next.words[0].text) && !EN.common.still.has(&next.words[0].text)
                        }) => {}
                Tag::Person(every) => {
                    (asked.about_people, asked.quantifier) =
                        (true, Some(if every { Quantifier::All } else { Quantifier::Any }))
                }
                Tag::Nobody => (asked.about_people, asked.quantifier) = (true, Some(Quantifier::None)),
                Tag::Correction if EN.common.no.has(word) => asked.quantifier = Some(Quantifier::None),
                Tag::All | Tag::Everything => {
                    asked.quantifier = Some(if EN.question.any.has(word) { Quantifier::Any } else { Quantifier::All });
                    asked.phrase.take(token);
                }
                Tag::Everywhere => (asked.says_home, asked.phrase.everywhere) = (true, true),
                // "Isn't the door locked?" asks the same as "is the door locked?".
                Tag::Not => asked.negated = at > 1,
                Tag::Same | Tag::And if at == 1 => asked.repeats = true,
                Tag::ItIs => asked.phrase.pronoun = true,
                Tag::Noun
                    if token.words.len() == 1
                        && EN.question.idle.has(word)
                        && !(situation.home.names.has_word(word) && next == Some(Tag::Noun)) => {}
                _ if asked.phrase.take(token) => {}
                _ => return Err(Rejection::NotUnderstood),
            }
        }
        // "Is it running low?"
        if tests.contains(&Test::Is("low".into())) {
            tests.retain(|test| *test != Test::Is("running".into()));
        }
        tests.dedup();
        let mismatched =
            asked.property.is_some() && tests.iter().any(|test| matches!(test, Test::Is(state) if state != "low"));
        // "What's 350 Fahrenheit in Celsius?" is about no device.
        let only_counts = matches!(tests[..], [Test::Equals(_)]) && asked.phrase.is_empty() && !asked.phrase.pronoun;
        if tests.len() > 1 || mismatched || only_counts {
            return Err(Rejection::NotUnderstood);
        }
        let wants_state = asked.property.is_none() && !asked.about_people && !matches!(asked.ask, Some(Ask::Where));
        asked.test = tests.pop().or((maybe_on && wants_state).then(|| Test::Is("on".into())));
        // "Is it above 20 in the study?"
        let compares = matches!(asked.test, Some(Test::Above(_) | Test::Below(_)))
            && asked.property.is_none()
            && asked.phrase.pronoun;
        if compares
            && (!asked.phrase.is_empty() || situation.focus.is_empty())
            && Description::new(&asked.phrase, situation.home).is_place_only()
        {
            asked.property = Some(Property::Temperature);
        }
        Ok(asked)
    }

    /// Fills in "and the bedroom?" from the question before it.
    fn continuing(self, situation: &Situation) -> Read<Self> {
        match situation.focus.first() {
            Some(Focus { gist: Some(Gist::Question(earlier)), kind, .. })
                if self.repeats && self.test.is_none() && self.property.is_none() =>
            {
                let mut phrase = self.phrase;
                if Description::new(&phrase, situation.home).is_place_only() {
                    phrase.nouns.splice(..0, kind.iter().cloned());
                }
                Ok(Self { phrase, ..(**earlier).clone() })
            }
            _ => Ok(self),
        }
    }

    pub(crate) fn state(&self) -> Option<&str> {
        if let Some(Test::Is(state)) = &self.test { Some(state) } else { None }
    }

    pub(crate) fn is_survey(&self) -> bool {
        self.quantifier.is_some() || matches!(self.ask, Some(Ask::Which | Ask::HowMany))
    }

    fn condition(&self, readings: Vec<Reading>, test: Test) -> Condition {
        // "Are the windows open?" is yes for one, and "are the windows closed?" only for all.
        let secure =
            matches!(&test, Test::Is(state) if matches!(state.as_str(), "off" | "closed" | "locked" | "clear"));
        let quantifier =
            self.quantifier.unwrap_or(if secure != self.negated { Quantifier::All } else { Quantifier::Any });
        let test = match (self.negated, test) {
            (true, Test::Is(state)) => Test::IsNot(state),
            (true, Test::Above(limit)) => Test::Below(limit + 1e-6),
            (true, Test::Below(limit)) => Test::Above(limit - 1e-6),
            (true, Test::Equals(value)) => {
                return Condition { readings, test: Test::Equals(value), quantifier: Quantifier::None };
            }
            (_, test) => test,
        };
        Condition { readings, test, quantifier }
    }

    fn focus(&self, readings: &[Reading], situation: &Situation) -> Focus {
        let entities = readings.iter().map(|reading| reading.entity.clone()).collect();
        Focus::new(entities, Gist::Question(Box::new(self.clone())), &Description::new(&self.phrase, situation.home))
    }
}

fn in_home_units(number: f64, unit: Option<Tag>, situation: &Situation) -> f64 {
    match unit {
        Some(Tag::Unit(Unit::Degrees(Some(scale)))) => scale.convert(number, situation.home.locale.scale),
        _ => number,
    }
}

pub(crate) fn read(words: &[Word], situation: &Situation) -> Read<(Query, Focus)> {
    if EN.conversation.how_to.starts(words) || EN.question.about_no_state.starts(words) {
        return Err(Rejection::NotUnderstood);
    }
    let words = EN.question.or_not.strip_end(words).unwrap_or(words);
    let Some((before, after)) = EN.question.either_state.splits(words).next() else {
        return read_as(words, false, situation);
    };
    // "Is it on or off?" asks for the state, of whatever can be in the first of the two.
    read_as(&[&words[..=before.len()], after].concat(), true, situation)
        .or_else(|_| read_as(&[before, after].concat(), true, situation))
}

fn read_as(words: &[Word], plain_answer: bool, situation: &Situation) -> Read<(Query, Focus)> {
    tag::try_readings(words, situation, |tokens| {
        let mut asked = Asked::read(tokens, situation)?.continuing(situation)?;
        asked.plain_answer |= plain_answer;
        let measure::Subject { readings, test, noun } = measure::subject(&asked, situation)?;
        let mut focus = asked.focus(&readings, situation);
        let query = match (test.filter(|_| !asked.plain_answer), &readings[..]) {
            (_, [list]) if list.entity.domain() == "todo" => Query::List(list.entity.clone()),
            (None, _)
                if asked.ask == Some(Ask::HowMany)
                    && noun != "devices"
                    && readings.iter().all(|reading| reading.number(situation.home).is_none()) =>
            {
                Query::Count(focus.entities.clone(), noun.into())
            }
            (None, _) => Query::Read(readings),
            (Some(test), _) => {
                let form = match asked.ask {
                    Some(Ask::HowMany) => Form::HowMany,
                    Some(_) => Form::Which,
                    None => Form::YesNo,
                };
                let condition = asked.condition(readings, test);
                // After "which lights are on?", "them" are those that are.
                let passing = condition
                    .readings
                    .iter()
                    .filter(|reading| reading.passes(&condition.test, situation.home) == Some(true));
                let passing: Vec<_> = passing.map(|reading| reading.entity.clone()).collect();
                if !passing.is_empty() && asked.quantifier != Some(Quantifier::All) {
                    focus.entities = passing;
                }
                Query::Test { condition, form, noun: noun.into() }
            }
        };
        Ok((query, focus))
    })
}

/// With what it is about, and the places that it names.
pub(crate) fn condition(words: &[Word], negate: bool, situation: &Situation) -> Read<(Condition, Focus, Vec<Noun>)> {
    tag::try_readings(words, situation, |tokens| {
        let asked = Asked::read(tokens, situation)?;
        let measure::Subject { readings, test, .. } = measure::subject(&asked, situation)?;
        let focus = asked.focus(&readings, situation);
        let mut condition =
            asked.condition(readings, test.filter(|_| asked.ask.is_none()).ok_or(Rejection::NotUnderstood)?);
        if negate {
            condition = match (condition.quantifier, condition.test.clone()) {
                (Quantifier::Any, _) => Condition { quantifier: Quantifier::None, ..condition },
                (Quantifier::None, _) => Condition { quantifier: Quantifier::Any, ..condition },
                (Quantifier::All, Test::Is(state)) => {
                    Condition { quantifier: Quantifier::Any, test: Test::IsNot(state), ..condition }
                }
                _ => return Err(Rejection::NotUnderstood),
            };
        }
        Ok((condition, focus, Description::new(&asked.phrase, situation.home).place_nouns().collect()))
    })
}
