//! Sorts a clause's tokens into its slots. A token that fits none, or disagrees with another, rejects the clause.

use super::Clause;
use crate::{
    language::{
        Read,
        english::EN,
        ground::operate::Value,
        parse::{
            aside::is_gerund,
            description::Noun,
            tag::{Particle, Preposition, Property, Tag, Token, Unit, Verb},
        },
    },
    plan::Rejection,
};

/// A token with its neighbours.
#[derive(Clone, Copy)]
struct Around<'a> {
    tokens: &'a [Token<'a>],
    at: usize,
    token: Token<'a>,
    /// The nearest before it that is no article.
    before: Option<Tag>,
    next: Option<Tag>,
}

impl<'a> Around<'a> {
    fn new(tokens: &'a [Token<'a>], at: usize) -> Self {
        let before = tokens[..at].iter().map(|token| token.tag).rfind(|tag| *tag != Tag::Article);
        Self { tokens, at, token: tokens[at], before, next: tokens.get(at + 1).map(|token| token.tag) }
    }
}

fn fill<T: PartialEq>(slot: &mut Option<T>, value: T) -> Read<()> {
    match slot.replace(value) {
        Some(earlier) if Some(&earlier) != slot.as_ref() => Err(Rejection::NotUnderstood),
        _ => Ok(()),
    }
}

/// The "all" of "all these turn off the lights" is no part of what follows the verb. It is mostly a misheard name.
fn has_stray_quantifier(tokens: &[Token]) -> bool {
    let [Token { tag: Tag::All, .. }, rest @ ..] = tokens else { return false };
    let mut tags = rest.iter().map(|token| token.tag).skip_while(|tag| matches!(tag, Tag::Article | Tag::Pronoun));
    matches!(tags.next(), Some(Tag::Verb(_))) && tags.any(|tag| tag == Tag::Noun)
}

impl Clause {
    pub(crate) fn read(tokens: &[Token]) -> Read<Self> {
        let mut clause =
            Self { words: tokens.iter().flat_map(|token| token.words).cloned().collect(), ..Self::default() };
        let tokens: Vec<_> = tokens.iter().copied().filter(|token| token.tag != Tag::Filler).collect();
        if has_stray_quantifier(&tokens) {
            return Err(Rejection::NotUnderstood);
        }
        let mut at = 0;
        while at < tokens.len() {
            at += clause.take(&tokens, at)?;
        }
        // "Set the volume at 7" has no time in it.
        let bare_time =
            tokens.iter().find_map(|token| if let Tag::Delay(_, number) = token.tag { number } else { None });
        if let Some(number) = bare_time.filter(|_| clause.verb == Some(Verb::Set) && !clause.has_setting()) {
            (clause.delay, clause.values) = (None, vec![Value::Number(number, None)]);
        }
        // "Hall light very dim, ten percent" complains of nothing.
        let is_told = tokens.iter().any(|token| matches!(token.tag, Tag::Be | Tag::ItIs));
        if clause.complaint && !is_told && matches!(clause.values[..], [Value::Number(_, Some(Unit::Percent))]) {
            (clause.complaint, clause.is_statement, clause.direction) = (false, false, None);
        }
        // A warmer white has fewer kelvin.
        if clause.property == Some(Property::White) && (clause.is_thermal || clause.says(&EN.clause.warmth)) {
            clause.direction = clause.direction.map(|sign| -sign);
        }
        Ok(clause)
    }

    /// Takes the token at `at`, with any that belong to it, and returns how many that was.
    fn take(&mut self, tokens: &[Token], at: usize) -> Read<usize> {
        let around = Around::new(tokens, at);
        let Around { token, before, next, .. } = around;
        let names_rooms = tokens.get(at + 1).is_some_and(|next| EN.noun.rooms.has(&next.words[0].stem()));
        // In "very dim, ten percent" and "make it bright, 90 percent", the number is a level and no step.
        let describes = matches!(token.tag, Tag::Feeling(..) | Tag::Verb(Verb::Adjust(Some(_), _)))
            && (before == Some(Tag::Too)
                || matches!(self.verb, Some(Verb::Make | Verb::Want | Verb::Set | Verb::Turn)));
        if describes && tokens[at..].iter().any(|later| matches!(later.tag, Tag::Number(_))) {
            self.marker = self.marker.or(Some(Preposition::To));
        }
        match token.tag {
            _ if matches!(next, Some(Tag::Colour(_))) && EN.clause.shades.is(token.words) => {}
            Tag::Particle(particle) => self.take_particle(particle, around)?,
            Tag::Number(_) | Tag::Unit(_) | Tag::Level(_) | Tag::Colour(_) | Tag::White(_) => {
                return self.take_amount(around);
            }
            Tag::Mode(mode) => self.values.push(Value::Mode(mode)),
            Tag::Range(low, high) => self.values.push(Value::Range(low, high)),
            // "Another one" is no colour.
            Tag::Another if !self.says(&EN.clause.about_colour) => return Err(Rejection::NotUnderstood),
            Tag::Another => self.values.push(Value::AnotherColour),
            Tag::Comparative(property, sign) => self.take_direction(Some(property), sign)?,
            // "Set the lamp to warm"
            Tag::Feeling(Property::Temperature, sign) | Tag::Verb(Verb::Adjust(Some(Property::Temperature), sign))
                if self.names_light() =>
            {
                let warm = (sign > 0) == matches!(token.tag, Tag::Verb(_));
                self.values.push(Value::White(if warm { 2700 } else { 4000 }));
            }
            Tag::Feeling(property, remedy) => self.take_feeling(property, remedy, around)?,
            // With no verb before it, "garage door open" may as well be a question.
            Tag::Verb(Verb::Open) if self.verb.is_none() && before == Some(Tag::Noun) && next.is_none() => {
                return Err(Rejection::NotUnderstood);
            }
            // "Thanks for turning it off" and "some of the lights" ask for nothing that can be done.
            Tag::Verb(_) if is_gerund(&token.words[0]) && matches!(before, Some(Tag::Preposition(_))) => {
                return Err(Rejection::NotUnderstood);
            }
            Tag::Article if self.says(&EN.clause.some_of) => {
                return Err(Rejection::NotUnderstood);
            }
            Tag::Verb(verb) => self.take_verb(verb)?,
            Tag::Property(property) => self.take_property(property)?,
            Tag::Degree(degree) => self.degree = Some(degree),
            Tag::Fully => self.fully = true,
            Tag::Relative => return self.take_relative(next).map(|()| 2),
            Tag::State(word @ ("occupied" | "clear")) if names_rooms => {
                self.occupied = Some(word == "occupied");
                return Ok(2);
            }
            Tag::State(word) => self.take_state(word, Token { tag: Tag::Noun, ..token })?,
            Tag::Too if next.is_none() => self.same = true,
            Tag::Too if EN.clause.intensifiers.is(token.words) && (self.verb.is_some() || self.particle.is_some()) => {}
            Tag::Be | Tag::ItIs | Tag::Too => self.is_statement = true,
            Tag::Same => self.same = true,
            Tag::Not => self.negated = true,
            Tag::Now => self.now = true,
            Tag::Delay(wait, _) => fill(&mut self.delay, wait)?,
            Tag::Span(length) => fill(&mut self.span, length)?,
            _ if self.phrase.take(token) => {}
            _ => return Err(Rejection::NotUnderstood),
        }
        Ok(1)
    }

    fn take_particle(&mut self, particle: Particle, Around { tokens, at, token, before, next }: Around) -> Read<()> {
        let after_to = before == Some(Tag::Preposition(Preposition::To));
        match particle {
            // "Out on the patio" and "up in the loft" only say where.
            _ if self.only_says_where(particle, tokens, at) => Ok(()),
            // "Drop in on the kitchen"
            Particle::On if tokens[..at].last().is_some_and(|token| EN.common.in_.is(token.words)) => {
                Err(Rejection::NotUnderstood)
            }
            // "Put the heating on 21"
            Particle::On
                if matches!(next, Some(Tag::Number(_) | Tag::Level(_)))
                    && matches!(before, Some(Tag::Noun | Tag::Pronoun)) =>
            {
                Ok(())
            }
            // "on the first floor", "on the TV"
            Particle::On if self.is_preposition(tokens, at) => {
                self.phrase.take(Token { tag: Tag::Preposition(Preposition::Other), ..token });
                Ok(())
            }
            // "Take two degrees off the heating"
            Particle::Off if matches!(before, Some(Tag::Unit(_) | Tag::Degree(_))) && next == Some(Tag::Article) => {
                fill(&mut self.direction, -1)
            }
            // "Set the vacuum off cleaning" starts it.
            Particle::Off if EN.common.set.has(&self.words[0].text) && !after_to && next.is_some() => {
                Err(Rejection::NotUnderstood)
            }
            Particle::Up => fill(&mut self.direction, 1),
            Particle::Down => fill(&mut self.direction, -1),
            Particle::On | Particle::Off => fill(&mut self.particle, particle),
        }
    }

    /// "Make it bright" and "bright the lights" ask for the thing that "too bright" complains of.
    fn take_feeling(&mut self, property: Property, remedy: i8, Around { token, next, .. }: Around) -> Read<()> {
        let is_one_word = token.words.len() == 1;
        self.complaint = self.verb.is_none() && !(is_one_word && next == Some(Tag::Article));
        if self.complaint && is_one_word && !self.is_statement && self.degree.is_none() {
            return Err(Rejection::NotUnderstood);
        }
        self.take_direction(Some(property), if self.complaint { remedy } else { -remedy })
    }

    /// Returns how many tokens the amount has.
    fn take_amount(&mut self, Around { tokens, at, token, before, next }: Around) -> Read<usize> {
        let adjacent = tokens[..at].last().map(|token| token.tag);
        let unit = if let Some(Tag::Unit(unit)) = next { Some(unit) } else { None };
        let says_one =
            token.words[0].text == "1" && token.words[0].span.len() > 1 && unit.is_none() && next != Some(Tag::Noun);
        let as_noun = Token { tag: Tag::Noun, ..token };
        match token.tag {
            // "from blue to white": only where it ends up matters.
            _ if before == Some(Tag::Preposition(Preposition::From)) => {}
            // "that one", "the next one"
            Tag::Number(_)
                if says_one && matches!(adjacent, Some(Tag::Pronoun | Tag::Verb(Verb::Next | Verb::Previous))) => {}
            // "One lamp" and "two of the spots" do not say which, and "on around six" is a time.
            Tag::Number(_) if unit.is_none() && self.is_no_value(tokens, at) => return Err(Rejection::NotUnderstood),
            Tag::Number(_) if unit.is_none() && self.is_part_of_name(tokens, at) => _ = self.phrase.take(as_noun),
            Tag::Number(number) => self.take_value(Value::Number(number, unit), before),
            // "a degree"
            Tag::Unit(unit @ Unit::Degrees(_)) if adjacent == Some(Tag::Article) => {
                self.take_value(Value::Number(1.0, Some(unit)), Some(Tag::Preposition(Preposition::By)));
                return Ok(1);
            }
            // "half a degree"
            Tag::Level(level)
                if next == Some(Tag::Article)
                    && matches!(tokens.get(at + 2), Some(Token { tag: Tag::Unit(_), .. })) =>
            {
                self.take_value(Value::Number(level / 100.0, Some(Unit::Degrees(None))), before);
                return Ok(3);
            }
            // "The red lamp" is a name, but "I want red light" is a wish.
            Tag::Colour(_) | Tag::White(_) | Tag::Level(_)
                if next == Some(Tag::Noun) && self.is_attribute(tokens, at) =>
            {
                _ = self.phrase.take(as_noun)
            }
            Tag::Level(level) => self.take_value(Value::Level(level), before),
            Tag::Colour(rgb) => self.values.push(Value::Colour(rgb)),
            Tag::White(kelvin) => self.values.push(Value::White(kelvin)),
            _ => return Err(Rejection::NotUnderstood),
        }
        Ok(1 + usize::from(unit.is_some()))
    }

    pub(crate) fn names_light(&self) -> bool {
        self.verb.is_some() && self.phrase.nouns.iter().any(|noun| EN.noun.lights.has(&noun.stem))
    }

    fn take_verb(&mut self, verb: Verb) -> Read<()> {
        if let Verb::Adjust(property, sign) = verb {
            self.take_direction(property, sign)?;
        }
        match self.verb {
            // "… when I leave"
            Some(_) if verb == Verb::Leave && !self.phrase.is_empty() => return Err(Rejection::NotUnderstood),
            // "skip back", "return to the previous track"
            Some(Verb::Next | Verb::Dock) if verb == Verb::Previous => self.verb = Some(verb),
            Some(Verb::Previous) if verb == Verb::Dock => self.verb = Some(verb),
            Some(Verb::Set | Verb::Turn) if verb == Verb::Start => return Err(Rejection::NotUnderstood),
            Some(Verb::Tilt) if matches!(verb, Verb::Open | Verb::Close) => {
                self.values.push(Value::Level(if verb == Verb::Open { 100.0 } else { 1.0 }))
            }
            // "Hit play", "send it to clean the hall"
            Some(Verb::Send | Verb::Press) => self.verb = Some(verb),
            Some(earlier) if earlier.is_weak() && !(verb.is_weak() && earlier == Verb::Start) => self.verb = Some(verb),
            Some(Verb::Leave) | Some(Verb::Start) => {}
            _ => fill(&mut self.verb, verb)?,
        }
        Ok(())
    }

    fn take_direction(&mut self, property: Option<Property>, sign: i8) -> Read<()> {
        self.is_thermal |= property == Some(Property::Temperature);
        property.map_or(Ok(()), |property| self.take_property(property))?;
        fill(&mut self.direction, sign)
    }

    fn take_property(&mut self, property: Property) -> Read<()> {
        use Property::*;
        match (self.property, property) {
            (Some(Colour | White), Temperature) | (Some(Temperature), Colour | White) => self.property = Some(White),
            (_, Target) => fill(&mut self.property, Temperature)?,
            _ => fill(&mut self.property, property)?,
        }
        Ok(())
    }

    fn take_value(&mut self, value: Value, before: Option<Tag>) {
        self.values.push(value);
        if let Some(Tag::Preposition(marker)) = before {
            self.marker = Some(marker);
        }
    }

    fn take_relative(&mut self, next: Option<Tag>) -> Read<()> {
        match next {
            Some(Tag::State(word @ ("occupied" | "clear"))) => {
                self.phrase.nouns.retain(|noun| !EN.common.room.has(&noun.stem));
                self.occupied = Some(word == "occupied");
            }
            Some(Tag::State(word)) => self.in_state = Some(word),
            Some(Tag::Particle(Particle::On)) => self.in_state = Some("on"),
            Some(Tag::Particle(Particle::Off)) => self.in_state = Some("off"),
            Some(Tag::Verb(Verb::Open)) => self.in_state = Some("open"),
            _ => return Err(Rejection::NotUnderstood),
        }
        Ok(())
    }

    /// "I want the door locked", "set the coffee maker running", "stop playing", "arm away"
    fn take_state(&mut self, word: &str, as_noun: Token) -> Read<()> {
        let verb = match (self.verb, word) {
            (Some(Verb::Stop | Verb::Pause | Verb::Start | Verb::Resume), "playing") => {
                self.phrase.nouns.push(Noun::new(EN.common.music.first()));
                return Ok(());
            }
            (Some(Verb::Arm | Verb::Leave), _) | (_, "away") => {
                self.phrase.take(as_noun);
                return Ok(());
            }
            (Some(Verb::Tilt), "closed") => return self.take_verb(Verb::Close),
            (Some(verb), _) if !verb.is_weak() => return Err(Rejection::NotUnderstood),
            (Some(_), "closed") => Verb::Close,
            (Some(_), "open") => Verb::Open,
            (Some(_), "locked") => Verb::Lock,
            (Some(_), "unlocked") => Verb::Unlock,
            (Some(_), "running" | "on") => Verb::Start,
            (Some(_), "paused") => Verb::Pause,
            (Some(_), "muted") => Verb::Mute,
            _ => return Err(Rejection::NotUnderstood),
        };
        (self.verb, self.is_statement) = (Some(verb), false);
        Ok(())
    }

    fn only_says_where(&self, particle: Particle, tokens: &[Token], at: usize) -> bool {
        let leads_a_place = tokens.get(at + 1).is_some_and(|next| EN.common.on_or_in.is(next.words))
            && matches!(tokens.get(at + 2).map(|token| token.tag), Some(Tag::Article | Tag::Noun | Tag::Here));
        let is_direction = matches!(particle, Particle::Up | Particle::Down) || EN.common.out.is(tokens[at].words);
        let is_decided = self.complaint || self.particle.is_some() || !self.values.is_empty();
        leads_a_place
            && is_direction
            && (is_decided || matches!(self.verb, Some(Verb::Off | Verb::On | Verb::Lock | Verb::Pause)))
    }

    fn is_preposition(&self, tokens: &[Token], at: usize) -> bool {
        let tag = |at: usize| tokens.get(at).map(|token| token.tag);
        let leads_phrase = matches!(tag(at + 1), Some(Tag::Article | Tag::Noun | Tag::All));
        let follows_verb = at > 0
            && (matches!(tag(at - 1), Some(Tag::Verb(Verb::Turn | Verb::Toggle)))
                || EN.clause.cutting.is(tokens[at - 1].words));
        let says_otherwise = |(other, token): (usize, &Token)| match token.tag {
            Tag::Particle(Particle::On) => {
                other != at && (self.particle.is_some() || !matches!(tag(other + 1), Some(Tag::Article | Tag::Noun)))
            }
            Tag::Verb(verb) => !matches!(verb, Verb::Turn | Verb::Want | Verb::Ensure | Verb::Leave | Verb::Toggle),
            Tag::Particle(_)
            | Tag::Property(_)
            | Tag::Comparative(..)
            | Tag::Feeling(..)
            | Tag::Unit(_)
            | Tag::Colour(_) => true,
            _ => false,
        };
        // With no verb, "the light on the porch" only names a thing.
        let only_names = self.verb.is_none() && tag(at + 1) == Some(Tag::Article);
        leads_phrase && !follows_verb && (only_names || tokens.iter().enumerate().any(says_otherwise))
    }

    fn is_no_value(&self, tokens: &[Token], at: usize) -> bool {
        let (before, next) = (tokens[..at].last(), tokens.get(at + 1));
        let word = &tokens[at].words[0];
        let leads =
            before.is_some_and(|token| matches!(token.tag, Tag::Particle(Particle::On | Particle::Off) | Tag::Verb(_)));
        let counts = next.is_some_and(|next| {
            EN.common.of.is(next.words) || (next.tag == Tag::Noun && word.span.len() > word.text.len())
        });
        (leads && counts) || (self.particle.is_some() && before.is_some_and(|token| EN.clause.around.is(token.words)))
    }

    /// The 2 of "turn on lamp 2", but not the 72 of "thermostat 72".
    fn is_part_of_name(&self, tokens: &[Token], at: usize) -> bool {
        let tag = |at: usize| tokens.get(at).map(|token| token.tag);
        let says_what_to_do = |(other, token): (usize, &Token)| match token.tag {
            Tag::Verb(verb) => !verb.is_weak() || verb == Verb::Start,
            Tag::Particle(particle) => matches!(particle, Particle::On | Particle::Off) || other > at,
            Tag::Number(_) => other > at,
            Tag::Level(_) | Tag::Colour(_) | Tag::White(_) | Tag::Comparative(..) => true,
            _ => false,
        };
        let marked = matches!(
            tag(at.wrapping_sub(1)),
            Some(Tag::Preposition(Preposition::To | Preposition::At | Preposition::By))
        );
        let after_noun = tag(at.wrapping_sub(1)) == Some(Tag::Noun);
        let is_station = tokens[..at].last().is_some_and(|token| EN.noun.numbered.strip_end(token.words).is_some());
        is_station
            || !marked
                && (tag(at + 1) == Some(Tag::Noun) || (after_noun && tokens.iter().enumerate().any(says_what_to_do)))
    }

    fn is_attribute(&self, tokens: &[Token], at: usize) -> bool {
        let before = tokens[..at].last().map(|token| token.tag);
        let is_value = matches!(before, None | Some(Tag::Noun | Tag::Preposition(Preposition::To | Preposition::At)));
        let wished = self.verb == Some(Verb::Want)
            && tokens[..at].last().is_some_and(|token| !EN.common.the.has(&token.words[0].text));
        let an_order = before.is_none() && tokens.len() == 2 && matches!(tokens[at].tag, Tag::Level(_));
        !(wished || an_order || (is_value && before.is_some()))
    }
}
